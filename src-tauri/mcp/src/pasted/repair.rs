//! Undoes what copying does to JSON. Every line keeps its number.

use jsonc_parser::Scanner;
use jsonc_parser::tokens::Token;

/// Leaves only what is inside the first Markdown fence, if there is one.
pub(super) fn unfence(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let is_fence = |line: &&str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
    let Some(fence) = text.lines().position(|line| is_fence(&line)) else { return text };
    // A selection may begin inside the block, and take only the fence that closes it.
    let closes = text.lines().skip(fence).all(|line| is_fence(&line) || !line.contains(':'));
    let first = if closes { 0 } else { fence + 1 };
    "\n".repeat(first) + &text.lines().skip(first).take_while(|line| !is_fence(line)).collect::<Vec<_>>().join("\n")
}

/// Puts braces around a fragment such as `"name": {…},`. The last gets its own line, as a comment may precede it.
pub(super) fn enclose(text: &str) -> String {
    let text = text.trim_end().trim_end_matches([',', ';']);
    let mut scanner = Scanner::new(text, &Default::default());
    let mut tokens = std::iter::from_fn(|| scanner.scan().ok().flatten());
    match tokens.find(|token| !matches!(token, Token::CommentLine(_) | Token::CommentBlock(_))) {
        Some(Token::OpenBrace | Token::OpenBracket) => text.to_owned(),
        _ => format!("{{{text}\n}}"),
    }
}

/// Takes back a word processor's quotes and spaces.
pub(super) fn straighten(text: &str) -> String {
    text.replace(['“', '”', '„'], "\"").replace(['‘', '’'], "'").replace('\u{a0}', " ").replace('\u{200b}', "")
}
