//! Runs a page's drawing commands, and keeps which letters they put where.

use hayro_interpret::font::{self, GlyphRun};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache, SoftMask,
    TransformExt, interpret_page,
};
use unicode_normalization::UnicodeNormalization;

/// A glyph's own coordinates have this many units to the em.
const EM: f64 = 1000.0;

pub struct Glyph {
    pub text: String,
    pub start: Point,
    pub end: Point,
    /// The way that the line runs, one unit long.
    pub direction: Vec2,
    pub size: f64,
}

#[derive(Default)]
pub struct Drawn {
    pub glyphs: Vec<Glyph>,
    /// The share of the page that images cover.
    pub pictured: f64,
}

pub fn of<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Drawn {
    let (width, height) = page.render_dimensions();
    let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
    let transform = page.initial_transform(false).to_kurbo();
    let mut drawn = Drawn::default();
    interpret_page(page, &mut Context::new(transform, bounds, cache, page.xref(), Default::default()), &mut drawn);
    drawn.pictured /= bounds.area();
    drawn
}

impl Glyph {
    fn new(glyph: &font::Glyph, transform: Affine, mode: WritingMode) -> Self {
        let width = match glyph {
            font::Glyph::Outline(glyph) => glyph.advance_width(),
            font::Glyph::Type3(glyph) => glyph.advance_width(),
        };
        let (ahead, advance) = match mode {
            WritingMode::Horizontal => (Vec2::new(1.0, 0.0), width.map_or(EM / 2.0, f64::from)),
            WritingMode::Vertical => (Vec2::new(0.0, -1.0), EM),
        };
        let start = transform * Point::ZERO;
        Self {
            text: letters(glyph.as_unicode()),
            start,
            end: transform * (ahead * advance).to_point(),
            direction: (transform * ahead.to_point() - start).normalize(),
            size: (transform * Point::new(0.0, EM)).distance(start),
        }
    }

    /// The space after the glyph before, in ems.
    pub fn gap_after(&self, before: &Self) -> f64 {
        (self.start - before.end).dot(self.direction) / self.size.max(before.size)
    }
}

fn letters(unicode: Option<BfString>) -> String {
    let text = match unicode {
        Some(BfString::Char(letter)) => letter.into(),
        Some(BfString::String(text)) => text,
        None => char::REPLACEMENT_CHARACTER.into(),
    };
    match text.chars().next() {
        // Ligatures, Arabic letter forms and radicals look like the letters that a search would ask for.
        Some('\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fd5}') => text.nfkc().collect(),
        _ if text.trim().is_empty() && !text.is_empty() => " ".into(),
        _ if text.contains(char::is_control) => char::REPLACEMENT_CHARACTER.into(),
        _ => text,
    }
}

/// Widens the letters of a spaced-out heading, so that only the gaps between its words remain.
fn close_up(run: &mut [Glyph]) {
    let mut gaps: Vec<_> = run.windows(2).map(|pair| pair[1].gap_after(&pair[0])).collect();
    gaps.sort_by(f64::total_cmp);
    if gaps.len() >= 3 && (0.05..0.4).contains(&gaps[gaps.len() / 4]) {
        run.iter_mut().for_each(|glyph| glyph.end += glyph.direction * glyph.size * gaps[gaps.len() / 4]);
    }
}

impl<'a> Device<'a> for Drawn {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let first = self.glyphs.len();
        let glyphs = run.glyphs().iter();
        self.glyphs.extend(glyphs.map(|it| Glyph::new(it, props.transform * it.transform(), run.writing_mode())));
        // Text that is filled and stroked, or made bold by printing it twice, arrives twice.
        let (earlier, run) = self.glyphs.split_at_mut(first);
        let repeats =
            |(old, new): (&Glyph, &Glyph)| old.text == new.text && old.start.distance(new.start) < 0.08 * new.size;
        let is_repeat = first.checked_sub(run.len()).is_some_and(|at| earlier[at..].iter().zip(&*run).all(repeats));
        if is_repeat { self.glyphs.truncate(first) } else { close_up(run) }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.pictured += props.transform.determinant().abs() * f64::from(image.width()) * f64::from(image.height());
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}
