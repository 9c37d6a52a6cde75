//! Writing text into HTML, and reading back the HTML that this crate wrote.

/// Appends `text` so that it is only ever text, in an element or in a double-quoted attribute.
pub fn escape(html: &mut String, text: &str) {
    let mut written = 0;
    for (at, byte) in text.bytes().enumerate() {
        let entity = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' => "&quot;",
            // A parser would fold a bare one into a following line feed, and patches count characters.
            b'\r' => "&#13;",
            _ => continue,
        };
        html.push_str(&text[written..at]);
        html.push_str(entity);
        written = at + 1;
    }
    html.push_str(&text[written..]);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Token {
    Open,
    Close,
    /// An element that is never patched inside: a void one, or a formula.
    Whole,
    Text,
}

/// Splits our own output, which is well formed and has no bare `<` or `>` outside its tags.
pub fn tokens(mut html: &str) -> impl Iterator<Item = (Token, &str)> {
    std::iter::from_fn(move || {
        let through = |end: &str| html.find(end).map_or(html.len(), |at| at + end.len());
        let (token, length) = match html.as_bytes() {
            [] => return None,
            [b'<', b'/', ..] => (Token::Close, through(">")),
            _ if html.starts_with("<math") => (Token::Whole, through("</math>")),
            _ if ["<br", "<hr", "<input"].iter().any(|tag| html.starts_with(tag)) => (Token::Whole, through(">")),
            [b'<', ..] => (Token::Open, through(">")),
            _ => (Token::Text, html.find('<').unwrap_or(html.len())),
        };
        let (text, rest) = html.split_at(length);
        html = rest;
        Some((token, text))
    })
}

/// The length that the DOM gives to escaped text: UTF-16 units, with an entity as one.
pub fn dom_length(text: &str) -> usize {
    let entities: usize = text.split('&').skip(1).map(|rest| rest.find(';').map_or(0, |at| at + 1)).sum();
    text.encode_utf16().count() - entities
}
