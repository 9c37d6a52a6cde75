//! The titles of threads.

use unicode_segmentation::UnicodeSegmentation;

const TITLE_LENGTH: usize = 60;

/// The first line with words in it, without Markdown's marks around it.
fn first_line(text: &str) -> String {
    let is_mark = |c: char| c.is_whitespace() || c.is_control() || "#*_`>\"“”\u{feff}".contains(c);
    let mut lines = text.lines().filter(|line| !line.trim_start().starts_with("```"));
    let line = lines.find(|line| line.chars().any(|c| !is_mark(c))).unwrap_or_default().trim_matches(is_mark);
    let words = line.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.take(TITLE_LENGTH + 1).collect::<Vec<_>>().join(" ")
}

/// The title that a thread gets at once.
pub fn title_from(text: &str) -> String {
    let line = first_line(text);
    // A grapheme can be of any length, so the characters are bounded too.
    let line = &line[..line.floor_char_boundary(TITLE_LENGTH * 16)];
    let Some((end, _)) = line.grapheme_indices(true).nth(TITLE_LENGTH) else {
        return if line.is_empty() { "New thread".into() } else { line.into() };
    };
    // At a word's end, where the script has spaces.
    let end = line[..end].rfind(' ').filter(|space| *space > end / 2).unwrap_or(end);
    format!("{}…", &line[..end])
}

/// A weak model answers the message instead, and that is no better title.
pub fn title_in(answer: &str) -> Option<String> {
    let answer = answer.rsplit("</think>").next()?.trim();
    let line = first_line(answer);
    let title = first_line(line.strip_prefix("Title:").unwrap_or(&line)).trim_end_matches(['.', '。']).to_owned();
    let is_title =
        answer.lines().count() == 1 && title.split(' ').count() <= 8 && title.chars().count() <= TITLE_LENGTH;
    (is_title && !title.is_empty()).then_some(title)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_the_first_line_cut_at_a_word() {
        assert_eq!(title_from("\n## Plan a  trip\nto Lisbon"), "Plan a trip");
        assert_eq!(title_from("```rust\nfn main() {}\n```"), "fn main() {}");
        assert_eq!(title_from(&"seven ".repeat(20)), format!("{}…", "seven ".repeat(10).trim_end()));
        assert_eq!(title_from("***"), "New thread");
    }

    #[test]
    fn text_without_spaces_is_cut_between_graphemes() {
        assert_eq!(title_from(&"北京".repeat(50)), format!("{}…", "北京".repeat(30)));
        assert_eq!(title_from(&"🇵🇹".repeat(70)), format!("{}…", "🇵🇹".repeat(60)));
    }

    #[test]
    fn only_a_short_single_line_is_taken_from_the_model() {
        assert_eq!(title_in("<think>hm\nwell</think>\nTitle: \"Lisbon trip.\"").as_deref(), Some("Lisbon trip"));
        assert_eq!(title_in("Sure!\nHere is a plan."), None);
        assert_eq!(title_in("The best time to go to Lisbon is in the spring"), None);
        assert_eq!(title_in(""), None);
    }
}
