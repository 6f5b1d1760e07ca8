//! Standard output, and colour.

use std::env;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use cp_workbench::Report;
pub use cp_workbench::text::Palette;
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
        Self { buffer, line: Vec::new(), terminal, palette: palette(terminal) }
    }

    pub fn is_terminal(&self) -> bool {
        self.terminal
    }

    pub fn palette(&self) -> Palette {
        self.palette
    }

    pub fn report(&mut self, report: &impl Report, as_json: bool) -> io::Result<()> {
        match as_json {
            true => self.json(report.json().as_bytes()),
            false => self.write_all(report.text(self.palette).as_bytes()),
        }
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
    fn json(&mut self, json: &[u8]) -> io::Result<()> {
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

/// The palette for standard error.
pub fn stderr_palette() -> Palette {
    palette(io::stderr().is_terminal())
}

/// Colour is only for a terminal, and `NO_COLOR` declines it.
fn palette(terminal: bool) -> Palette {
    let declined = || env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let dumb = || env::var_os("TERM").is_some_and(|name| name == "dumb");
    Palette::new(terminal && !declined() && !dumb())
}
