//! Lengths of time, as people write them.

use std::time::Duration;

pub use cp_workbench::text::duration as show;

/// Reads `500ms`, `10s`, `1.5m` or `2h`. A bare number is in seconds.
pub fn parse(text: &str) -> Result<Duration, String> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let seconds_per_unit = match unit {
        "ms" => Some(0.001),
        "" | "s" | "sec" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    };
    (number.trim().parse::<f64>().ok().zip(seconds_per_unit))
        .and_then(|(number, unit)| Duration::try_from_secs_f64(number * unit).ok())
        .ok_or_else(|| "expected a length of time such as 500ms, 10s or 2m".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_unit_and_refuses_the_rest() {
        for (text, millis) in [("500ms", 500), ("10s", 10_000), ("1.5 m", 90_000), ("2", 2000)] {
            assert_eq!(parse(text), Ok(Duration::from_millis(millis)));
        }
        for text in ["", "s", "-1s", "10 parsecs", "inf", "nan", "1e400"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
