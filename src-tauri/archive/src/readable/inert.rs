//! A Markdown viewer loads images and runs HTML by itself, and an image's address can carry secrets out.

use bobbin_domain::fenced;
use comrak::nodes::{LineColumn, NodeValue};
use comrak::{Arena, Options};

/// Text that was HTML becomes Markdown once it is escaped, and can then hold more.
const MOST_ROUNDS: usize = 4;

/// Plain text as one line of Markdown that shows just that text.
pub fn escaped(text: &str) -> String {
    let mut markdown = String::with_capacity(text.len());
    for c in text.chars() {
        if r"\`*_[]<>#|$~".contains(c) {
            markdown.push('\\');
        }
        markdown.push(if c.is_control() { ' ' } else { c });
    }
    markdown
}

/// The same Markdown, with its images and HTML turned into text, and no block left open. Code is untouched.
pub fn inert(markdown: &str) -> String {
    let mut text = markdown.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "\u{fffd}");
    for _ in 0..MOST_ROUNDS {
        match defused(&text) {
            Defused::Harmless => return bobbin_render::close_open_blocks(text.trim_end()).into_owned(),
            Defused::Changed(changed) => text = changed,
        }
    }
    fenced("markdown", markdown)
}

enum Defused {
    Harmless,
    Changed(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Context {
    Prose,
    Code,
    Html,
}

fn looks_like_tag(rest: &str) -> bool {
    let after_name = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    rest.starts_with(|c: char| c.is_ascii_alphabetic())
        && after_name.starts_with([' ', '\t', '\n', '/'])
        && !rest.starts_with("br/>")
        && !rest.starts_with("br />")
}

fn defused(text: &str) -> Defused {
    if !text.contains('<') && !text.contains("![") {
        return Defused::Harmless;
    }
    // As other programs will read it: without maths, which would hide what is between dollar signs.
    let mut options = Options::default();
    options.extension.table = true;
    let line_starts: Vec<usize> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let offset = |at: LineColumn| (line_starts.get(at.line - 1).unwrap_or(&text.len()) + at.column).min(text.len());
    let (arena, mut contexts, mut is_active) = (Arena::new(), vec![Context::Prose; text.len()], false);
    for node in comrak::parse_document(&arena, text, &options).descendants() {
        let node = node.data();
        let context = match &node.value {
            NodeValue::Code(_) | NodeValue::CodeBlock(_) => Context::Code,
            NodeValue::HtmlInline(tag) if ["<br>", "<br/>", "<br />"].contains(&tag.as_str()) => continue,
            NodeValue::HtmlInline(_) | NodeValue::HtmlBlock(_) => Context::Html,
            NodeValue::Image(_) => {
                is_active = true;
                continue;
            }
            _ => continue,
        };
        is_active |= context == Context::Html;
        let span = offset(node.sourcepos.start).saturating_sub(1)..offset(node.sourcepos.end);
        contexts.get_mut(span).unwrap_or_default().fill(context);
    }

    let mut changed = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match (c, contexts[at]) {
            ('<', Context::Html) => changed.push_str("&lt;"),
            // No tag by CommonMark's rules, but a lenient viewer could take it for one.
            ('<', Context::Prose) if looks_like_tag(&text[at + 1..]) && !text[..at].ends_with('\\') => {
                changed.push_str("&lt;")
            }
            // Also one that is no image here: another message can define its reference.
            ('[', Context::Prose | Context::Html) if text[..at].ends_with('!') => changed.push_str(r"\["),
            _ => changed.push(c),
        }
    }
    if is_active || changed != text { Defused::Changed(changed) } else { Defused::Harmless }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn images_and_html_become_text() {
        assert_eq!(inert("See ![x](https://a.example/?k=1)"), r"See !\[x](https://a.example/?k=1)");
        assert_eq!(inert("<img src=x onerror=ran=1>"), "&lt;img src=x onerror=ran=1>");
        assert_eq!(inert("![x][defined elsewhere]"), r"!\[x][defined elsewhere]");
        assert_eq!(inert("a Vec<String> $<img src=x>$"), "a Vec&lt;String> $&lt;img src=x>$");
        assert_eq!(inert("<div>\n![x](y)\n</div>"), "&lt;div>\n!\\[x](y)\n&lt;/div>");
    }

    #[test]
    fn code_comparisons_and_line_breaks_stay_as_they_are() {
        for markdown in ["`vec![1]` and `<img>`", "```html\n<img src=x>\n![a](b)\n```", "1 < 2<br><https://a.example>"]
        {
            assert_eq!(inert(markdown), markdown);
        }
    }

    #[test]
    fn an_answer_that_was_cut_off_in_code_does_not_swallow_the_next() {
        assert_eq!(inert("```rust\nfn main("), "```rust\nfn main(\n```");
    }
}
