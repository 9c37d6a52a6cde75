//! Placed glyphs as words, lines and paragraphs.
//!
//! They stay in the order of drawing, which for nearly every producer is that of reading, column by column.

use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

use super::glyphs::Glyph;

/// In ems: wider than kerning, and narrower than a squeezed space.
const WORD_GAP: f64 = 0.13;
/// Chinese and Japanese are justified by spreading their characters.
const IDEOGRAPH_GAP: f64 = 0.6;
/// Superscripts stay within this many ems of their line.
const LINE_STEP: f64 = 0.6;
const PARAGRAPH_STEP: f64 = 1.65;

pub fn text(glyphs: &[Glyph]) -> String {
    let mut text = String::new();
    let mut above: Option<&Glyph> = None;
    let shares_line =
        |one: &Glyph, next: &Glyph| one.direction.dot(next.direction) > 0.9 && step(one, next) < LINE_STEP;
    for glyphs in glyphs.chunk_by(shares_line) {
        let line = line(glyphs);
        if line.trim().is_empty() {
            continue;
        }
        if above.is_some_and(|above| step(above, &glyphs[0]) > PARAGRAPH_STEP) {
            text.push('\n');
        }
        text += line.trim();
        text.push('\n');
        above = glyphs.first();
    }
    text
}

/// How far apart two glyphs' baselines are, in ems.
fn step(one: &Glyph, other: &Glyph) -> f64 {
    (other.start - one.start).cross(one.direction).abs() / one.size.max(other.size)
}

fn line(glyphs: &[Glyph]) -> String {
    let count = |test: fn(char) -> bool| glyphs.iter().filter(|glyph| glyph.text.starts_with(test)).count();
    let leftward = count(runs_leftward);
    if leftward == 0 {
        return words(glyphs.iter());
    }
    // Hebrew and Arabic are drawn in either order. Reordering them as they appear gives the order of reading back.
    let place = |glyph: &Glyph| glyph.start.to_vec2().dot(glyphs[0].direction);
    let mut sorted = Vec::from_iter(glyphs);
    sorted.sort_by(|one, other| place(one).total_cmp(&place(other)));
    let seen = words(sorted.into_iter());
    let level = if 2 * leftward >= count(char::is_alphabetic) { Level::rtl() } else { Level::ltr() };
    ParagraphBidiInfo::new(&seen, Some(level)).reorder_line(0..seen.len()).into_owned()
}

fn words<'a>(glyphs: impl Iterator<Item = &'a Glyph>) -> String {
    let mut text = String::new();
    let mut before: Option<&Glyph> = None;
    for glyph in glyphs {
        let is_space = glyph.text == " ";
        if (is_space || before.is_some_and(|before| are_apart(before, glyph))) && !text.ends_with(' ') {
            text.push(' ');
        }
        if glyph.text.starts_with(runs_leftward) {
            // A ligature's letters are in reading order already, and the line will be reversed.
            text.extend(glyph.text.chars().rev());
        } else if !is_space {
            text += &glyph.text;
        }
        // An accent has no width, and says nothing of where the next letter belongs.
        if glyph.start != glyph.end {
            before = Some(glyph);
        }
    }
    text
}

fn are_apart(before: &Glyph, glyph: &Glyph) -> bool {
    let is_ideograph = |letter| matches!(letter, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    let are_ideographs = before.text.ends_with(is_ideograph) && glyph.text.starts_with(is_ideograph);
    !(-1.5..=if are_ideographs { IDEOGRAPH_GAP } else { WORD_GAP }).contains(&glyph.gap_after(before))
}

fn runs_leftward(letter: char) -> bool {
    !letter.is_ascii() && matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}
