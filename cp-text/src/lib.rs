//! Turns a file's bytes into text, for every reader in cpkit.
//!
//! Unicode is recognised by the rules of YAML 1.2, section 5.2. What is not Unicode is not guessed
//! at: a file of a few short names is too little for statistics, which take `Šárka` for Cyrillic.

use encoding_rs::{Encoding, WINDOWS_1252};
use rlsp_yaml_parser::encoding::{self as unicode, EncodingError};

/// A file's text.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decoded {
    /// Without any byte-order mark.
    pub text: String,
    /// If it was read as Windows-1252, the offset in `text` of the first character that was not
    /// UTF-8. Any bytes pass for that code page, so a reader that keeps the text should warn.
    pub legacy_at: Option<usize>,
}

/// Reads UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, or else Windows-1252, in which
/// spreadsheets save plain "CSV". `None` for damaged UTF-16, UTF-32 or marked UTF-8.
///
/// ```
/// let decoded = cp_text::decode(b"Zo\xEB").unwrap();
/// assert_eq!((&*decoded.text, decoded.legacy_at), ("Zoë", Some(2)));
/// ```
pub fn decode(bytes: &[u8]) -> Option<Decoded> {
    match unicode::decode(bytes) {
        Err(EncodingError::InvalidBytes) => {
            let (text, _, is_malformed) = WINDOWS_1252.decode(bytes);
            // Each byte has become one character.
            let legacy_at = text.char_indices().nth(Encoding::utf8_valid_up_to(bytes)).map(|c| c.0);
            (!is_malformed).then(|| Decoded { text: text.into_owned(), legacy_at })
        }
        text => text.ok().map(|text| Decoded { text, legacy_at: None }),
    }
}

/// Whether a file that starts with these bytes (four, if it has as many) writes ASCII as ASCII. If
/// so, a stream can be cut at its line ends, and only the lines that need it decoded.
pub fn is_ascii_compatible(start: &[u8]) -> bool {
    unicode::detect_encoding(start) == unicode::Encoding::Utf8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unicode_needs_no_mark() {
        let text = "a,Zoë,Łódź,東京,🙂\r\n";
        for marked in [text.to_owned(), format!("\u{feff}{text}")] {
            let (units, points) = (marked.encode_utf16(), marked.chars().map(u32::from));
            let forms: [Vec<u8>; 5] = [
                marked.clone().into(),
                units.clone().flat_map(u16::to_le_bytes).collect(),
                units.flat_map(u16::to_be_bytes).collect(),
                points.clone().flat_map(u32::to_le_bytes).collect(),
                points.flat_map(u32::to_be_bytes).collect(),
            ];
            for bytes in forms {
                assert_eq!(decode(&bytes), Some(Decoded { text: text.into(), legacy_at: None }));
            }
        }
    }

    #[test]
    fn short_western_names_are_windows_1252() {
        let names = "Zoë;José;Müller;Åsa;Søren;Ærø;Çelik;João;Iñigo;Þór;Guðrún;Œuvre;Šárka;Straße;é;\
            £5;5 €;25°C;m²;1\u{a0}234;“a”;O’Neil;Jääskeläinen;Ïle;µg;… • –;Ñu;ÅÄÖ;Ýr;Žižek;¿Qué?";
        for one in names.split(';') {
            for text in
                names.split(';').map(|other| format!("{one},1\n{other}")).chain([one.into()])
            {
                assert_eq!(decode(&WINDOWS_1252.encode(&text).0).unwrap().text, text);
            }
        }
    }

    #[test]
    fn a_corrupt_byte_in_utf8_is_pointed_at() {
        let Decoded { text, legacy_at } = decode(b"Zo\xC3\xAB,Jos\xFF,Ana").unwrap();
        assert_eq!(&text[legacy_at.unwrap()..], "ÿ,Ana");
    }

    #[test]
    fn broken_unicode_is_refused() {
        for bytes in [&b"\xFF\xFEa\0b"[..], b"\xFF\xFE\0\xD8a\0", b"\xEF\xBB\xBFZo\xEB"] {
            assert_eq!(decode(bytes), None);
        }
    }
}
