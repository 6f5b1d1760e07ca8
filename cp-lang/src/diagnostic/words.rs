//! Phrases that messages share.

/// The candidate that `word` is most likely a slip for, if any is close.
pub(crate) fn closest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LONGEST_WORD: usize = 64;
    const MOST_CANDIDATES: usize = 10_000;
    let plain = |word: &str| word.to_lowercase().replace('_', "");
    let word = plain(word);
    let allowed = (word.chars().count() + 1) / 3;
    let scored = candidates.into_iter().take(MOST_CANDIDATES).filter_map(|candidate| {
        let comparable = word.len().max(candidate.len()) <= LONGEST_WORD;
        let other = comparable.then(|| plain(candidate))?;
        let abbreviates = word.len() >= 4 && other.starts_with(&word);
        let distance = strsim::osa_distance(&word, &other);
        (distance <= allowed || abbreviates).then_some((distance, candidate))
    });
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// "did you mean `x`?", if a candidate is close.
pub(crate) fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    closest(word, candidates).map(|candidate| format!("did you mean `{candidate}`?"))
}

/// "did you mean `x`?", or else the choices.
pub(crate) fn suggest<'a>(word: &str, choices: impl Iterator<Item = &'a str> + Clone) -> String {
    const MOST_SHOWN: usize = 20;
    did_you_mean(word, choices.clone()).unwrap_or_else(|| {
        let shown: Vec<_> = choices.clone().take(MOST_SHOWN).map(|c| format!("`{c}`")).collect();
        let more = if choices.count() > MOST_SHOWN { ", …" } else { "" };
        match shown.len() {
            0 => "there is none to choose from".to_owned(),
            1 => format!("the only choice is {}", shown[0]),
            _ => format!("the choices are {}{more}", shown.join(", ")),
        }
    })
}

/// "1 row", "2 rows".
pub(crate) fn count(number: usize, noun: &str) -> String {
    match (number, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "index") => format!("{number} indices"),
        (_, "entry") => format!("{number} entries"),
        _ => format!("{number} {noun}s"),
    }
}

/// The text on one line.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The text on one line and in backticks, cut if it is long.
pub(crate) fn quote(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("`{}…`", one_line(&text[..cut])),
        None => format!("`{}`", one_line(text)),
    }
}
