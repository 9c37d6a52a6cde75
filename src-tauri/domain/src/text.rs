/// Such as "1 model" or "2 models".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Such as "12 B", "270 MB" or "1.5 GB".
pub fn size_in_words(bytes: u64) -> String {
    let units = [(1_000_000_000, "GB"), (1_000_000, "MB"), (1_000, "kB")];
    match units.into_iter().find(|(unit, _)| bytes >= *unit) {
        Some((unit, name)) => format!("{} {name}", (bytes as f64 / unit as f64 * 10.0).round() / 10.0),
        None => format!("{bytes} B"),
    }
}

/// On one line, with one space for each run of white space and control characters, and none at the ends.
pub fn single_spaced(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// A Markdown code block that nothing in `language` or `text` can end early.
pub fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let language = language.split(|c: char| c == '`' || c.is_whitespace()).next().unwrap_or("");
    format!("{fence}{language}\n{}\n{fence}", text.trim_start_matches('\n').trim_end())
}
