//! Standard output, and colour.

use std::env;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use serde::Serialize;

/// Buffered standard output. Pass its errors on with `?`, and a closed pipe ends the run quietly.
pub struct Output {
    buffer: BufWriter<Stdout>,
    /// Kept, so that a line of JSON needs no allocation.
    line: Vec<u8>,
    terminal: bool,
    palette: Palette,
}

impl Output {
    pub fn new() -> Self {
        let terminal = io::stdout().is_terminal();
        let buffer = BufWriter::with_capacity(1 << 16, io::stdout());
        Self { buffer, line: Vec::new(), terminal, palette: Palette::on(terminal) }
    }

    pub fn is_terminal(&self) -> bool {
        self.terminal
    }

    pub fn palette(&self) -> Palette {
        self.palette
    }

    /// Writes one line of JSON Lines.
    pub fn json_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        let mut line = std::mem::take(&mut self.line);
        line.clear();
        serde_json::to_writer(&mut line, value)?;
        line.push(b'\n');
        self.json(&line)?;
        self.line = line;
        Ok(())
    }

    /// Writes JSON, and escapes the control characters that JSON allows in a string: DEL and C1.
    pub fn json(&mut self, json: &[u8]) -> io::Result<()> {
        if json.is_ascii() && !json.contains(&0x7f) {
            return self.write_all(json);
        }
        String::from_utf8_lossy(json).chars().try_for_each(|letter| match letter {
            '\x7f'..='\u{9f}' => write!(self, "\\u{:04x}", u32::from(letter)),
            _ => write!(self, "{letter}"),
        })
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer.flush()
    }
}

/// Styles text for a terminal, and leaves it plain elsewhere or under `NO_COLOR`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Palette {
    pub colour: bool,
}

impl Palette {
    pub fn stderr() -> Self {
        Self::on(io::stderr().is_terminal())
    }

    fn on(terminal: bool) -> Self {
        let declined = || env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let dumb = || env::var_os("TERM").is_some_and(|name| name == "dumb");
        Self { colour: terminal && !declined() && !dumb() }
    }

    fn paint(self, code: &str, text: impl Display) -> String {
        if self.colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_string() }
    }

    pub fn bold(self, text: impl Display) -> String {
        self.paint("1", text)
    }

    pub fn dim(self, text: impl Display) -> String {
        self.paint("2", text)
    }

    pub fn good(self, text: impl Display) -> String {
        self.paint("1;32", text)
    }

    pub fn bad(self, text: impl Display) -> String {
        self.paint("1;31", text)
    }
}
