//! Numbers, suggestions and users' text, as messages and reports write them.

/// A user's text with each character that would steer a terminal or break a line replaced.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c != '\t' && (c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')), "\u{fffd}")
}

/// `1 error`, `1,868 lookups`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", with_commas(count)),
        _ => format!("{} {noun}s", with_commas(count)),
    }
}

pub fn with_commas(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

/// The candidate that a mistyped word most likely stands for.
pub fn closest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let distances = candidates.map(|candidate| (strsim::damerau_levenshtein(word, candidate), candidate));
    distances.min().filter(|(distance, _)| *distance <= word.len().div_ceil(3)).map(|(_, candidate)| candidate)
}

/// The end of a message about a mistyped word.
pub fn did_you_mean(meant: Option<&str>) -> String {
    meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
}

/// A text for a Mermaid label. That may hold HTML and Markdown, so punctuation is written by its number.
/// Formulas and icons are looked for after that is undone, so a space of no width breaks their markers.
pub fn mermaid_label(text: &str) -> String {
    let escape = |it: char| match it.is_ascii_punctuation() && !matches!(it, '.' | '-' | '@') {
        true => format!("#{};", u32::from(it)),
        false => it.to_string(),
    };
    printable(text).replace('$', "$\u{200b}").replace(":fa-", ":\u{200b}fa-").chars().map(escape).collect()
}
