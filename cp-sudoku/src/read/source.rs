//! Bytes to lines: buffering and line endings.

use std::io::{self, ErrorKind, Read};

use super::ReadError;

const CHUNK: usize = 1 << 16;
/// A longer line is refused, so that endless input cannot use up the memory.
const MAX_LINE_BYTES: usize = 1 << 28;
/// The same for UTF-16 and UTF-32, which are held whole.
const MAX_WIDE_BYTES: usize = 1 << 30;

pub(super) struct Source<R> {
    input: R,
    /// `buffer[start..end]` has been read and not used.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    exhausted: bool,
    lines_read: usize,
    has_read_text: bool,
}

impl Source<io::Empty> {
    pub fn of_text(text: String) -> Self {
        Self { end: text.len(), buffer: text.into(), exhausted: true, ..Self::new(io::empty()) }
    }
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            exhausted: false,
            lines_read: 0,
            has_read_text: false,
        }
    }

    /// Looks at the first bytes, and says whether they begin a NumPy file.
    pub fn open(&mut self) -> Result<bool, ReadError> {
        const NOT_TEXT: [(&[u8], &str); 6] = [
            (b"\x89PNG", "a PNG image"),
            (b"\xFF\xD8\xFF", "a JPEG image"),
            (b"GIF8", "a GIF image"),
            (b"%PDF", "a PDF document"),
            (b"PK\x03\x04", "a zip archive (.xlsx and .npz are such: save as .csv or .npy)"),
            (b"\x1F\x8B", "compressed with gzip"),
        ];
        self.fill(6)?;
        let start = &self.buffer[..self.end];
        if let Some((_, what)) = NOT_TEXT.iter().find(|(magic, _)| start.starts_with(magic)) {
            return Err(ReadError::new(
                1,
                1,
                format!("the input is binary, not text: it is {what}"),
            ));
        }
        let is_npy = start.starts_with(b"\x93NUMPY");
        if !cp_text::is_ascii_compatible(start) {
            self.decode_whole()?;
        }
        Ok(is_npy)
    }

    /// UTF-16 and UTF-32 cannot be cut into lines before they are decoded.
    fn decode_whole(&mut self) -> Result<(), ReadError> {
        if self.fill(MAX_WIDE_BYTES)? {
            return Err(self.fault("the input is over 1 GiB of UTF-16 or UTF-32; save it as UTF-8"));
        }
        // A byte left over is a line feed that some tool has appended.
        let stray = usize::from(self.end % 2 == 1 && self.buffer[self.end - 1] == b'\n');
        let text = cp_text::decode(&self.buffer[..self.end - stray]);
        self.buffer = text.ok_or_else(|| self.fault("the input is binary, not text"))?.text.into();
        self.end = self.buffer.len();
        Ok(())
    }

    /// Reads until `wanted` bytes are at hand, and says whether they are.
    fn fill(&mut self, wanted: usize) -> Result<bool, ReadError> {
        while self.end - self.start < wanted && !self.exhausted {
            if self.start > 0 {
                self.buffer.copy_within(self.start..self.end, 0);
                (self.start, self.end) = (0, self.end - self.start);
            }
            if self.buffer.len() < self.end + CHUNK / 2 {
                self.buffer.resize(self.end + CHUNK, 0);
            }
            match self.input.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.exhausted = true,
                Ok(count) => self.end += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(self.fault(format!("cannot read the input: {error}"))),
            }
        }
        Ok(self.end - self.start >= wanted)
    }

    fn fault(&self, cause: impl Into<String>) -> ReadError {
        ReadError::new(self.lines_read + 1, 1, cause)
    }

    /// The next `count` bytes, if the input has as many.
    pub fn bytes(&mut self, count: usize) -> Result<Option<&[u8]>, ReadError> {
        if !self.fill(count)? {
            return Ok(None);
        }
        self.start += count;
        Ok(Some(&self.buffer[self.start - count..self.start]))
    }

    /// The bytes at hand from the start of the next line.
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Reads until a line feed or `enough` bytes are at hand, or the input ends.
    #[inline]
    pub fn await_line(&mut self, enough: usize) -> Result<(), ReadError> {
        while self.end - self.start < enough
            && !self.buffer[self.start..self.end].contains(&b'\n')
            && self.fill(self.end - self.start + 1)?
        {}
        Ok(())
    }

    pub fn is_drained(&self) -> bool {
        self.start == self.end
    }

    /// Passes over whole lines of [`buffered`](Self::buffered), and gives the last one's number.
    pub fn skip_lines(&mut self, lines: usize, bytes: usize) -> usize {
        self.start += bytes;
        self.lines_read += lines;
        self.lines_read
    }

    pub fn has_read_text(&self) -> bool {
        self.has_read_text
    }

    fn byte_at(&mut self, offset: usize) -> Result<Option<u8>, ReadError> {
        let is_there = self.start + offset < self.end || self.fill(offset + 1)?;
        Ok(is_there.then(|| self.buffer[self.start + offset]))
    }

    /// The next line and its number. LF, CRLF and CR all end a line.
    pub fn line(&mut self) -> Result<Option<(usize, String)>, ReadError> {
        let mut length = 0;
        let ending = loop {
            match self.byte_at(length)? {
                None if length == 0 => return Ok(None),
                None => break 0,
                Some(b'\n') => break 1,
                Some(b'\r') => {
                    // CR CR LF is what CRLF becomes when it is converted twice.
                    let doubled = usize::from(self.byte_at(length + 1)? == Some(b'\r'));
                    let with_lf = self.byte_at(length + 1 + doubled)? == Some(b'\n');
                    break if with_lf { 2 + doubled } else { 1 };
                }
                Some(0..=8) if !self.has_read_text => {
                    return Err(self.fault("the input is binary, not text"));
                }
                Some(_) if length > MAX_LINE_BYTES => {
                    return Err(self.fault("the line is longer than 256 MiB"));
                }
                Some(_) => length += 1,
            }
        };
        let bytes = &self.buffer[self.start..][..length];
        let text = cp_text::decode(bytes).ok_or_else(|| self.fault("the line is not text"))?.text;
        self.has_read_text |= text.chars().any(|c| !c.is_whitespace() && c != '\u{FEFF}');
        Ok(Some((self.skip_lines(1, length + ending), text)))
    }
}
