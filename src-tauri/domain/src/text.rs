/// Such as "1 model" or "2 models".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// A Markdown code block that nothing in `language` or `text` can end early.
pub fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let language = language.split(|c: char| c == '`' || c.is_whitespace()).next().unwrap_or("");
    format!("{fence}{language}\n{}\n{fence}", text.trim_start_matches('\n').trim_end())
}
