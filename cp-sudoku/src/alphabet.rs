//! The symbols that stand for the values 1 to n.

/// How values are written. The first symbol always stands for 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Alphabet {
    pub(crate) series: Series,
    /// The value 1 is written `0`.
    pub(crate) from_zero: bool,
    pub(crate) lowercase: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Series {
    #[default]
    DigitsThenLetters,
    Letters,
    Numbers,
}

impl Alphabet {
    /// `1` to `9`, then `A`, `B` and so on: the default.
    pub const DIGITS: Self = Self::of(Series::DigitsThenLetters);
    /// `0` to `9`, then `A`, `B` and so on: hexadecimal at 16×16.
    pub const DIGITS_FROM_ZERO: Self = Self { from_zero: true, ..Self::DIGITS };
    /// `A` to `Z`. Larger grids go on in numbers.
    pub const LETTERS: Self = Self::of(Series::Letters);
    /// `1`, `2`, … `10`, `11` and so on.
    pub const NUMBERS: Self = Self::of(Series::Numbers);

    const fn of(series: Series) -> Self {
        Self { series, from_zero: false, lowercase: false }
    }

    /// The symbol for a value, and `.` for 0.
    pub fn symbol(self, value: u8) -> String {
        let mut symbol = String::new();
        self.push_symbol(value, &mut symbol);
        symbol
    }

    pub(crate) fn push_symbol(self, value: u8, text: &mut String) {
        if value == 0 {
            return text.push('.');
        }
        let number = u32::from(value) - u32::from(self.from_zero);
        let digit = match self.series {
            Series::DigitsThenLetters => char::from_digit(number, 36),
            Series::Letters => char::from_digit(number + 9, 36),
            Series::Numbers => None,
        };
        match digit {
            Some(digit) if self.lowercase => text.push(digit),
            Some(digit) => text.push(digit.to_ascii_uppercase()),
            None => text.push_str(&number.to_string()),
        }
    }

    /// The length of the longest symbol in a grid of this size.
    pub(crate) fn width(self, size: usize) -> usize {
        self.symbol(size as u8).len()
    }
}
