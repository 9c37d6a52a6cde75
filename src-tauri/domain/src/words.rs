//! Text as search sees it. The index and every query pass through here, so they always agree.

use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// Accents, and Hebrew and Arabic vowel points: people type words without them. Other scripts' marks are letters.
fn is_optional(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{640}' | '\u{200c}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}')
        || ('\u{591}'..='\u{6ed}').contains(&c) && is_combining_mark(c)
}

/// Scripts without spaces between words, and emoji. Each is a word by itself, and a run of them is a phrase.
fn stands_alone(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2600}'..='\u{27bf}'
        | '\u{3005}'..='\u{3007}' | '\u{3041}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{1f300}'..='\u{1faff}' | '\u{20000}'..='\u{3ffff}')
        && !is_combining_mark(c)
}

/// Hands over each character of the text without its case, width and accents, and where it came from.
fn fold(text: &str, mut take: impl FnMut(char, Range<usize>)) {
    for (at, original) in text.char_indices() {
        let span = at..at + original.len_utf8();
        match original {
            _ if original.is_ascii() => take(original.to_ascii_lowercase(), span),
            // Taken apart, a Korean syllable would be several letters.
            '\u{ac00}'..='\u{d7af}' => take(original, span),
            _ => decompose_compatible(original, |part| {
                for c in part.to_lowercase().filter(|c| !is_optional(*c)) {
                    match c {
                        'ß' => "ss".chars().for_each(|c| take(c, span.clone())),
                        'ı' => take('i', span.clone()),
                        // Unicode does not count a stroke as an accent.
                        'ł' => take('l', span.clone()),
                        'ø' => take('o', span.clone()),
                        'đ' => take('d', span.clone()),
                        // A final form is followed by its usual one in Unicode.
                        'ς' | 'ך' | 'ם' | 'ן' | 'ף' | 'ץ' => {
                            take(char::from_u32(c as u32 + 1).unwrap_or(c), span.clone())
                        }
                        _ => take(c, span.clone()),
                    }
                }
            }),
        }
    }
}

/// Hands over each folded word, and where it stands in the text.
pub fn each(text: &str, mut take: impl FnMut(&str, Range<usize>)) {
    let (mut word, mut place, mut is_closed) = (String::new(), 0..0, false);
    fold(text, |c, span| {
        let (is_mark, is_alone) = if c.is_ascii() { (false, false) } else { (is_combining_mark(c), stands_alone(c)) };
        let is_letter = is_alone || is_mark || c.is_alphanumeric();
        if !word.is_empty() && !is_mark && (is_closed || is_alone || !is_letter) {
            take(&word, place.clone());
            word.clear();
        }
        if is_letter {
            if word.is_empty() {
                (place.start, is_closed) = (span.start, is_alone);
            }
            word.push(c);
            place.end = span.end;
        }
    });
    if !word.is_empty() {
        take(&word, place);
    }
}

/// The folded words, each after a space.
pub fn spaced(text: &str) -> String {
    let mut words = String::with_capacity(text.len() + 1);
    each(text, |word, _| words.extend([" ", word]));
    words
}

/// The whole text folded, with its spaces and punctuation.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut all = String::with_capacity(text.len());
    fold(text, |c, _| all.push(c));
    all
}

/// Where `needle`, which is folded already, stands in the text, also inside a word.
pub fn occurrences(text: &str, needle: &str) -> Vec<Range<usize>> {
    let (mut all, mut spans) = (String::new(), Vec::new());
    fold(text, |c, span| {
        all.push(c);
        spans.resize(all.len(), span);
    });
    let found = all.match_indices(needle).filter(|_| !needle.is_empty());
    found.map(|(at, _)| spans[at].start..spans[at + needle.len() - 1].end).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_that_people_take_for_the_same_are() {
        for (one, other) in [
            ("Ёлка", "елка"),
            ("שָׁלוֹם", "שלום"),
            ("ＣＡＦÉ", "cafe\u{301}"),
            ("Straße", "STRASSE"),
            ("Łódź, Tromsø, Đà Nẵng", "lodz tromso da nang"),
            ("ΟΔΟΣ", "οδός"),
            ("ｶﾞｲﾄﾞ", "ガイド"),
            ("كَتَبَ", "كتب"),
        ] {
            assert_eq!(spaced(one), spaced(other));
        }
        assert_ne!(spaced("かき"), spaced("がき"));
    }

    #[test]
    fn scripts_without_spaces_have_a_word_for_each_character() {
        assert_eq!(spaced("去北京。Rust言語, foo_bar🎉"), " 去 北 京 rust 言 語 foo bar 🎉");
    }

    #[test]
    fn places_are_those_of_the_original() {
        let text = "Ёлка и ЁЛКА, c++";
        let found = |needle| occurrences(text, &folded(needle)).into_iter().map(|at| &text[at]).collect::<Vec<_>>();
        assert_eq!(found("елк"), ["Ёлк", "ЁЛК"]);
        assert_eq!(found("++"), ["++"]);
    }
}
