//! What a user typed to search for, and where it shows in a text.

use std::ops::Range;

use serde::Serialize;
use ts_rs::TS;

use crate::words;

const MOST_WORDS: usize = 64;
const MOST_MARKS: usize = 200;

/// Phrases that all have to be there. Only double quotes mean anything, and they need not be closed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub phrases: Vec<Phrase>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    /// Folded, and at least one.
    pub words: Vec<String>,
    /// Whether its last word may go on.
    pub is_prefix: bool,
}

/// A piece of a text, cut so that it can be shown without being parsed.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Stretch {
    pub text: String,
    pub is_match: bool,
}

impl Query {
    pub fn parse(typed: &str) -> Self {
        let pieces: Vec<_> = typed.split(['"', '“', '”', '„', '«', '»']).collect();
        let (mut phrases, mut left) = (Vec::new(), MOST_WORDS);
        for (index, piece) in pieces.iter().enumerate() {
            let is_quoted = index % 2 == 1;
            for run in piece.split(|c: char| !is_quoted && c.is_whitespace()) {
                let words: Vec<String> = words::spaced(run).split_whitespace().take(left).map(Into::into).collect();
                left -= words.len();
                let Some(last) = words.last() else { continue };
                let is_prefix = (!is_quoted || index + 1 == pieces.len()) && last.chars().nth(1).is_some();
                phrases.push(Phrase { words, is_prefix });
            }
        }
        Self { phrases }
    }

    /// For a question in a model's words, of which any may match. A run without spaces becomes its pairs.
    pub fn loosely(question: &str) -> Self {
        let pairs = |phrase: Phrase| match phrase.words.len() {
            1 => vec![phrase.words],
            _ => phrase.words.windows(2).map(<[_]>::to_vec).collect(),
        };
        let words = Self::parse(question).phrases.into_iter().flat_map(pairs);
        Self { phrases: words.map(|words| Phrase { words, is_prefix: false }).collect() }
    }

    /// The first places in the text that match a phrase, in order and apart.
    pub fn places(&self, text: &str) -> Vec<Range<usize>> {
        let longest = self.phrases.iter().map(|phrase| phrase.words.len()).max().unwrap_or(1);
        let (mut recent, mut places) = (Vec::<(String, usize)>::new(), Vec::<Range<usize>>::new());
        words::each(text, |word, place| {
            if places.len() == MOST_MARKS {
                return;
            }
            recent.drain(..recent.len().saturating_sub(longest - 1));
            recent.push((word.into(), place.start));
            if let Some(start) = self.phrases.iter().filter_map(|phrase| phrase.ending(&recent)).min() {
                let start = std::iter::from_fn(|| places.pop_if(|last| last.end > start))
                    .fold(start, |start, overlapped| start.min(overlapped.start));
                places.push(start..place.end);
            }
        });
        places
    }

    /// About `length` bytes of the text on one line, from a little before its first match.
    pub fn snippet(&self, text: &str, length: usize) -> Vec<Stretch> {
        let places = self.places(text);
        let first = places.first().cloned().unwrap_or_default();
        let mut at = text.floor_char_boundary(first.start.saturating_sub(length / 4));
        if at > 0 {
            at += text[at..first.start].find(' ').map_or(0, |space| space + 1);
        }
        let (start, end) = (at, text.floor_char_boundary(at + length).max(first.end));
        let mut stretches = Vec::new();
        let mut add = |text: &str, is_match| {
            let text = text.replace(|c: char| c.is_whitespace() || c.is_control(), " ");
            stretches.extend((!text.is_empty()).then_some(Stretch { text, is_match }));
        };
        add(if start > 0 { "…" } else { "" }, false);
        for place in places.into_iter().take_while(|place| place.end <= end) {
            add(&text[at..place.start], false);
            add(&text[place.clone()], true);
            at = place.end;
        }
        add(&text[at..end], false);
        add(if end < text.len() { "…" } else { "" }, false);
        stretches
    }
}

impl Phrase {
    /// Where it starts, if these words end with it.
    fn ending(&self, recent: &[(String, usize)]) -> Option<usize> {
        let found = &recent[recent.len().checked_sub(self.words.len())?..];
        let matches = found.iter().zip(&self.words).enumerate().all(|(index, ((word, _), wanted))| {
            word == wanted || self.is_prefix && index + 1 == found.len() && word.starts_with(wanted.as_str())
        });
        matches.then_some(found[0].1)
    }
}

impl Stretch {
    pub fn joined(stretches: &[Self]) -> String {
        stretches.iter().map(|stretch| stretch.text.as_str()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(typed: &str, text: &str) -> String {
        let mark = |part: Stretch| if part.is_match { format!("[{}]", part.text) } else { part.text };
        Query::parse(typed).snippet(text, 40).into_iter().map(mark).collect()
    }

    #[test]
    fn a_snippet_is_cut_from_the_original_around_its_matches() {
        assert_eq!(marked("елк", "Новая\nЁлка!"), "Новая [Ёлка]!");
        assert_eq!(marked("北京", "我想去北京玩"), "我想去[北京]玩");
        assert_eq!(marked("\"red fox\" fox", "red hen, Red **Fox**"), "red hen, [Red **Fox]**");
        assert_eq!(
            marked("pin", &format!("{0}pin {0}", "hayhay ".repeat(9))),
            "…hayhay [pin] hayhay hayhay hayhay hayhay h…"
        );
    }

    #[test]
    fn nothing_that_is_typed_is_syntax() {
        let words =
            |typed| Query::parse(typed).phrases.into_iter().map(|phrase| phrase.words.join("+")).collect::<Vec<_>>();
        assert_eq!(words("NEAR(a* -b) OR ^c:d \"e f"), ["near+a", "b", "or", "c+d", "e+f"]);
        assert_eq!(words("\"\" * %"), [""; 0]);
    }
}
