//! A cursor over FlatZinc text. It reads words and numbers on demand, and keeps no tokens.

use std::ops::Range;

/// What is wrong with the text, and where.
#[derive(Debug)]
pub struct Fault {
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<&'static str>,
}

/// Boxed, so that the results on the hot path stay small.
pub type Result<T> = std::result::Result<T, Box<Fault>>;

#[cold]
pub fn fault(span: Range<usize>, message: impl Into<String>) -> Box<Fault> {
    Box::new(Fault { span, message: message.into(), help: None })
}

impl Fault {
    pub fn help(mut self: Box<Self>, help: &'static str) -> Box<Self> {
        self.help = Some(help);
        self
    }
}

#[derive(Clone, Copy)]
pub enum Number {
    Int(i64),
    Float(f64),
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Always stands at the start of a token, or at the end of the text.
#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
    last_token_end: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut scanner = Self { text, at: 0, last_token_end: 0 };
        scanner.advance_to(0);
        scanner
    }

    pub fn position(&self) -> usize {
        self.at
    }

    /// From `start` to the end of the last token read.
    pub fn span_from(&self, start: usize) -> Range<usize> {
        start..self.last_token_end.max(start)
    }

    /// The place of the word that was read last.
    pub fn last_word(&self, word: &str) -> Range<usize> {
        self.last_token_end - word.len()..self.last_token_end
    }

    pub fn peek(&self) -> Option<u8> {
        self.byte(self.at)
    }

    fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    /// The end of the run of matching bytes that begins at `from`.
    fn run(&self, from: usize, matches: impl Fn(u8) -> bool) -> usize {
        from + self.text.as_bytes()[from..].iter().take_while(|&&byte| matches(byte)).count()
    }

    /// Ends a token, and skips the blanks and comments after it.
    fn advance_to(&mut self, end: usize) {
        (self.at, self.last_token_end) = (end, end);
        loop {
            match self.peek() {
                Some(b' ' | b'\t' | b'\n' | b'\r' | b'\x0c') => self.at += 1,
                Some(b'%') => self.at = self.run(self.at, |byte| !matches!(byte, b'\n' | b'\r')),
                Some(b'/') if self.byte(self.at + 1) == Some(b'*') => {
                    let Some(length) = self.text[self.at + 2..].find("*/") else { return };
                    self.at += length + 4;
                }
                _ => return,
            }
        }
    }

    /// Reads this punctuation, if it comes next.
    #[inline]
    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.text.as_bytes()[self.at..].starts_with(symbol.as_bytes());
        if found {
            self.advance_to(self.at + symbol.len());
        }
        found
    }

    /// Reads this whole word, if it comes next.
    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        !self.byte(self.at + word.len()).is_some_and(in_word) && self.eat(word)
    }

    #[inline]
    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// A fault at the next token.
    #[cold]
    pub fn expected(&self, wanted: &str) -> Box<Fault> {
        let Some(first) = self.text[self.at..].chars().next() else {
            let end = self.last_token_end;
            return fault(end..end, format!("expected {wanted}, but the file ends here"));
        };
        let end = self.run(self.at, in_word).clamp(self.at + first.len_utf8(), self.at + 40);
        let found = self.text[self.at..end].escape_debug();
        fault(self.at..end, format!("expected {wanted}, found `{found}`"))
    }

    /// Reads a name or a keyword, if one comes next.
    pub fn word(&mut self) -> Option<&'a str> {
        self.peek().filter(|&byte| byte.is_ascii_alphabetic() || byte == b'_')?;
        let word = &self.text[self.at..self.run(self.at, in_word)];
        self.advance_to(self.at + word.len());
        Some(word)
    }

    pub fn name(&mut self) -> Result<&'a str> {
        self.word().ok_or_else(|| self.expected("a name"))
    }

    pub fn number(&mut self) -> Result<Number> {
        let start = self.at;
        let negative = self.peek() == Some(b'-');
        let unsigned = start + usize::from(negative || self.peek() == Some(b'+'));
        let (radix, digits) = match self.text.as_bytes()[unsigned..] {
            [b'0', b'x', ..] => (16, unsigned + 2),
            [b'0', b'o', ..] => (8, unsigned + 2),
            _ => (10, unsigned),
        };
        let (mut end, mut magnitude) = (digits, Some(0_u64));
        while let Some(digit) = self.byte(end).and_then(|byte| char::from(byte).to_digit(radix)) {
            magnitude = magnitude
                .and_then(|so_far| so_far.checked_mul(radix.into())?.checked_add(digit.into()));
            end += 1;
        }
        if end == digits {
            return Err(self.expected("a number"));
        }
        let float_end = if radix == 10 { self.float_end(end) } else { end };
        self.advance_to(float_end);
        if float_end > end {
            return Ok(Number::Float(self.text[start..float_end].parse().expect("it was scanned")));
        }
        let value = magnitude.map(|size| if negative { -i128::from(size) } else { size.into() });
        (value.and_then(|value| value.try_into().ok()).map(Number::Int))
            .ok_or_else(|| fault(start..end, "this integer does not fit in 64 bits"))
    }

    /// Where a fraction and an exponent end, if either follows the digits that end at `end`.
    fn float_end(&self, mut end: usize) -> usize {
        let digits_from = |from| self.run(from, |byte| byte.is_ascii_digit());
        if let [b'.', b'0'..=b'9', ..] = self.text.as_bytes()[end..] {
            end = digits_from(end + 1);
        }
        match self.text.as_bytes()[end..] {
            [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
                digits_from(end + 2)
            }
            _ => end,
        }
    }

    pub fn integer(&mut self) -> Result<i64> {
        let start = self.at;
        match self.number()? {
            Number::Int(value) => Ok(value),
            Number::Float(_) => Err(fault(self.span_from(start), "expected an integer")),
        }
    }

    fn skip_string(&mut self) -> Result<()> {
        let mut at = self.at + 1;
        loop {
            match self.byte(at) {
                Some(b'"') => break,
                Some(b'\\') => at += 2,
                Some(b'\n') | None => {
                    return Err(fault(self.at..self.at + 1, "this string has no closing quote"));
                }
                Some(_) => at += 1,
            }
        }
        self.advance_to(at + 1);
        Ok(())
    }

    /// The name that the argument list ahead starts with. It reads nothing.
    pub fn name_argument(&self) -> Option<&'a str> {
        let mut ahead = self.clone();
        ahead.eat("(").then(|| ahead.word())?
    }

    /// The string that the argument list ahead starts with. It reads nothing.
    pub fn string_argument(&self) -> Option<String> {
        let mut ahead = self.clone();
        let start = (ahead.eat("(") && ahead.peek() == Some(b'"')).then_some(ahead.at)?;
        ahead.skip_string().ok()?;
        let mut written = self.text[start + 1..ahead.last_token_end - 1].chars();
        let unescape = || match written.next()? {
            '\\' => written.next().map(|c| if matches!(c, 'n' | 't') { ' ' } else { c }),
            plain => Some(plain),
        };
        Some(std::iter::from_fn(unescape).collect())
    }

    /// Skips one term of any depth, up to the `,`, `;` or closing bracket that ends it.
    pub fn skip_term(&mut self) -> Result<()> {
        let mut depth = 0_usize;
        loop {
            match self.peek() {
                Some(b',' | b';' | b')' | b']' | b'}') if depth == 0 => return Ok(()),
                None | Some(b';' | 0x80..) => return Err(self.expected("a closing bracket")),
                Some(b'"') => self.skip_string()?,
                Some(b'/') => return Err(self.expected("a value")),
                Some(byte) => {
                    depth += usize::from(matches!(byte, b'(' | b'[' | b'{'));
                    depth -= usize::from(matches!(byte, b')' | b']' | b'}'));
                    self.advance_to(self.run(self.at, in_word).max(self.at + 1));
                }
            }
        }
    }

    /// Skips the rest of an argument list, and its closing parenthesis.
    pub fn skip_to_close(&mut self) -> Result<()> {
        self.skip_term()?;
        while self.eat(",") {
            self.skip_term()?;
        }
        self.expect(")")
    }

    /// Skips an argument list, if one comes next.
    pub fn skip_arguments(&mut self) -> Result<()> {
        if self.eat("(") { self.skip_to_close() } else { Ok(()) }
    }

    /// Reads `::` and the annotation's name, if they come next, leaving any arguments unread.
    /// A bare string is an annotation too, and gives an empty name.
    pub fn annotation(&mut self) -> Result<Option<&'a str>> {
        if !self.eat("::") {
            Ok(None)
        } else if self.peek() == Some(b'"') {
            self.skip_string().map(|()| Some(""))
        } else {
            self.name().map(Some)
        }
    }
}
