//! Turns a file's bytes into text, for every reader in cpkit.

use rlsp_yaml_parser::encoding::{self as unicode, EncodingError};

/// The text of UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, or else of Windows-1252,
/// in which spreadsheets save plain "CSV". The mark is dropped. `None` for damaged Unicode.
///
/// ```
/// assert_eq!(cp_text::decode(b"Zo\xEB").unwrap(), "Zoë");
/// ```
pub fn decode(bytes: &[u8]) -> Option<String> {
    match unicode::decode(bytes) {
        // The code page is fixed: on short names a statistical detector takes `Šárka` for Cyrillic.
        Err(EncodingError::InvalidBytes) => {
            let (text, _, is_malformed) = encoding_rs::WINDOWS_1252.decode(bytes);
            (!is_malformed).then(|| text.into_owned())
        }
        text => text.ok(),
    }
}

/// Whether a file that starts with these bytes (four, if it has as many) writes ASCII as ASCII. If
/// so, a stream can be cut at its line ends, and only the lines that need it decoded.
pub fn is_ascii_compatible(start: &[u8]) -> bool {
    unicode::detect_encoding(start) == unicode::Encoding::Utf8
}

#[cfg(test)]
mod tests {
    use super::decode;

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
            forms.iter().for_each(|bytes| assert_eq!(decode(bytes).unwrap(), text));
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
                assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(&text).0).unwrap(), text);
            }
        }
    }

    #[test]
    fn broken_unicode_is_refused() {
        for bytes in [&b"\xFF\xFEa\0b"[..], b"\xFF\xFE\0\xD8a\0", b"\xEF\xBB\xBFZo\xEB"] {
            assert_eq!(decode(bytes), None);
        }
    }
}
