//! Bytes to lines: buffering, encodings and line endings.

use std::io::{ErrorKind, Read};

use super::ReadError;

const CHUNK: usize = 1 << 16;
/// A longer line is refused, so that endless input cannot use up the memory.
const MAX_LINE_BYTES: usize = 1 << 28;

/// The bytes in a code unit, and their order.
#[derive(Clone, Copy)]
struct Encoding {
    unit: usize,
    big_endian: bool,
}

impl Encoding {
    /// By the byte-order mark or, failing that, by where ASCII text has its zero bytes.
    fn of(start: &[u8]) -> Self {
        let (unit, big_endian) = match start {
            [0xFF, 0xFE, 0, 0, ..] => (4, false),
            [0, 0, 0xFE, 0xFF, ..] => (4, true),
            [0xFF, 0xFE, ..] | [1..=127, 0, 1..=127, 0, ..] => (2, false),
            [0xFE, 0xFF, ..] | [0, 1..=127, 0, 1..=127, ..] => (2, true),
            _ => (1, false),
        };
        Self { unit, big_endian }
    }

    fn number(self, unit: &[u8]) -> u32 {
        let shift_in = |number: u32, &byte: &u8| number << 8 | u32::from(byte);
        if self.big_endian { unit.iter().fold(0, shift_in) } else { unit.iter().rfold(0, shift_in) }
    }

    fn decode(self, bytes: &[u8]) -> String {
        if self.unit > 1 {
            // A surrogate pair is never a cell, so it need not be put together.
            let units = bytes.chunks(self.unit).map(|unit| char::from_u32(self.number(unit)));
            return units.map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
        }
        let windows_1252 = |&byte: &u8| match byte {
            0x85 => '…',
            0x95 => '•',
            0x96 | 0x97 => '–',
            0x91..=0x94 => '"',
            _ => char::from(byte),
        };
        str::from_utf8(bytes)
            .map_or_else(|_| bytes.iter().map(windows_1252).collect(), String::from)
    }
}

pub(super) struct Source<R> {
    input: R,
    /// `buffer[start..end]` has been read and not used.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    exhausted: bool,
    encoding: Encoding,
    lines_read: usize,
    has_read_text: bool,
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            exhausted: false,
            encoding: Encoding::of(&[]),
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
        self.encoding = Encoding::of(start);
        Ok(start.starts_with(b"\x93NUMPY"))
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

    /// The bytes at hand from the start of the next line, if ASCII is ASCII in this encoding.
    pub fn buffered(&self) -> &[u8] {
        if self.encoding.unit == 1 { &self.buffer[self.start..self.end] } else { &[] }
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

    /// The code unit that starts this many bytes ahead.
    fn unit_at(&mut self, offset: usize) -> Result<Option<u32>, ReadError> {
        let unit = self.encoding.unit;
        let is_there = self.start + offset + unit <= self.end || self.fill(offset + unit)?;
        Ok(is_there.then(|| self.encoding.number(&self.buffer[self.start + offset..][..unit])))
    }

    /// The next line and its number. LF, CRLF and CR all end a line.
    pub fn line(&mut self) -> Result<Option<(usize, String)>, ReadError> {
        let (unit, mut length) = (self.encoding.unit, 0);
        let ending = loop {
            match self.unit_at(length)? {
                None if length == 0 => return Ok(None),
                None => break 0,
                Some(0x0A) => break unit,
                Some(0x0D) => {
                    // CR CR LF is what CRLF becomes when it is converted twice.
                    let doubled = usize::from(self.unit_at(length + unit)? == Some(0x0D));
                    let with_lf = self.unit_at(length + (1 + doubled) * unit)? == Some(0x0A);
                    break if with_lf { (2 + doubled) * unit } else { unit };
                }
                Some(0..=8) if !self.has_read_text => {
                    return Err(self.fault("the input is binary, not text"));
                }
                Some(_) if length > MAX_LINE_BYTES => {
                    return Err(self.fault("the line is longer than 256 MiB"));
                }
                Some(_) => length += unit,
            }
        };
        let text = self.encoding.decode(&self.buffer[self.start..][..length]);
        self.has_read_text |= text.chars().any(|c| !c.is_whitespace() && c != '\u{FEFF}');
        Ok(Some((self.skip_lines(1, length + ending), text)))
    }
}
