//! XML and HTML as lines: a run of cell elements is a row, and every other tag ends a line.

use super::placed::Placed;
use super::unwrap::Piece;

/// A tag that is still open after this many characters is no tag.
const MAX_TAG_BYTES: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Markup {
    /// The inside of a tag that goes on over a line end.
    tag: Option<String>,
    /// The cells so far of a row, and the line on which it began.
    row: Option<(usize, Vec<String>)>,
    placed: Placed,
    in_cell: bool,
}

impl Markup {
    pub fn is_idle(&self) -> bool {
        self.tag.is_none() && self.row.is_none() && self.placed.is_empty()
    }

    pub fn claims(&self, text: &str) -> bool {
        let starts_tag =
            |rest: &str| rest.starts_with(|c: char| c.is_alphabetic() || "?!/".contains(c));
        !self.is_idle()
            || text.trim_start().strip_prefix('<').is_some_and(starts_tag)
            || text.contains("</")
            || text.contains("<br")
    }

    pub fn line(&mut self, number: usize, mut text: &str) -> Vec<Piece> {
        let mut pieces = Vec::new();
        while !text.is_empty() {
            if let Some(mut tag) = self.tag.take() {
                let is_comment =
                    tag.starts_with("!--") || (tag.is_empty() && text.starts_with("!--"));
                let Some((inside, rest)) = text.split_once(if is_comment { "-->" } else { ">" })
                else {
                    tag = tag + text + " ";
                    self.tag = (tag.len() < MAX_TAG_BYTES).then_some(tag);
                    break;
                };
                if !is_comment {
                    self.take_tag(number, &(tag + inside), &mut pieces);
                }
                text = rest;
            } else {
                let (content, rest) = text.split_once('<').unwrap_or((text, ""));
                self.take_content(number, content, &mut pieces);
                let data = rest.strip_prefix("![CDATA[");
                self.tag = (content.len() < text.len() && data.is_none()).then(String::new);
                text = data.unwrap_or(rest);
            }
        }
        pieces
    }

    /// The row that was open when the input ended. Placed cells count only in a closed element,
    /// since any that were cut off would pass for blanks.
    pub fn finish(&mut self) -> Option<Piece> {
        self.row.take().map(|(line, cells)| Piece::new(line, 0, cells.join("\t")))
    }

    fn take_content(&mut self, number: usize, content: &str, pieces: &mut Vec<Piece>) {
        let content = content.replace("&nbsp;", " ").replace("&#160;", " ").replace("]]>", "");
        let cell = self.row.as_mut().and_then(|(_, cells)| cells.last_mut());
        match cell.or(self.placed.last_value()) {
            Some(cell) if self.in_cell => *cell += content.trim(),
            _ if content.trim().is_empty() => {}
            _ => pieces.push(Piece::new(number, 0, content)),
        }
    }

    fn take_tag(&mut self, number: usize, tag: &str, pieces: &mut Vec<Piece>) {
        let (is_closing, tag) = (tag.starts_with('/'), tag.trim_start_matches('/'));
        let name = tag.split([' ', '\t', '/']).next().unwrap_or_default().to_lowercase();
        let parts: Vec<&str> = tag.split(['"', '\'']).collect();
        let attributes = parts.chunks_exact(2).map(|pair| {
            (pair[0].trim_end_matches(['=', ' ']).rsplit(' ').next().unwrap_or_default(), pair[1])
        });
        let is_number = |text: &str| text.parse::<u32>().is_ok();
        let is_value = |key: &str| matches!(key, "value" | "val" | "v" | "data-value");
        // A cell that says where it is may be out of order, or have its value anywhere.
        let is_placed = attributes.clone().any(|(key, text)| is_number(text) && !is_value(key));
        let goes_on = is_closing && !self.placed.is_empty();
        if name == "cell"
            && self.row.is_none()
            && (goes_on || self.placed.open(number, attributes.clone()))
        {
            self.in_cell = !is_closing;
        } else if matches!(&*name, "td" | "th") || (name == "cell" && !is_placed) {
            self.in_cell = !is_closing;
            if !is_closing {
                self.row.get_or_insert((number, Vec::new())).1.push(String::new());
            }
        } else if !self.in_cell || matches!(&*name, "tr" | "row" | "table") {
            self.in_cell = false;
            if name != "row" {
                pieces.extend(self.placed.take_rows());
            }
            if let Some((line, cells)) = self.row.take() {
                pieces.push(Piece::new(line, 0, cells.join("\t")));
            }
            if !is_closing && !matches!(&*name, "tr" | "row" | "r" | "line" | "br" | "p" | "div") {
                pieces.push(Piece::aside(number, 0, format!("< {name}")));
            }
            for (key, text) in attributes.clone() {
                if name == "row" && text.len() >= 4 && key != "class" {
                    pieces.push(Piece::new(number, 0, text.to_owned()));
                } else if text.len() >= 16 {
                    pieces.push(Piece::aside(number, 0, format!("< {key}")));
                    pieces.push(Piece { in_list: true, ..Piece::new(number, 0, text.to_owned()) });
                }
            }
        }
        if self.in_cell {
            for (_, value) in attributes.filter(|(key, _)| is_value(key)) {
                self.take_content(number, value, pieces);
            }
            self.in_cell = !(tag.ends_with('/') && matches!(&*name, "td" | "th" | "cell"));
        }
    }
}
