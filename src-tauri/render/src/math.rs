//! LaTeX to MathML.

use std::{panic, sync::LazyLock, thread};

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

use crate::limits::{MAX_MATH_BYTES, MAX_MATH_DEPTH};

/// math-core recurses with no limit of its own. This is ample for one level, even unoptimised.
const STACK_PER_LEVEL: usize = 128 * 1024;
const LEVELS_ON_CALLERS_STACK: usize = 8;

/// Commands that models often write and math-core lacks. None repeats its argument, so none can multiply the input.
const MACROS: [(&str, &str); 7] = [
    // math-core cannot draw a box, so a colour that nobody uses marks the row that gets one.
    ("boxed", r"{\color[RGB]{1,2,3}{#1}}"),
    ("euro", r"\text{€}"),
    ("mathds", r"\mathbb{#1}"),
    ("sgn", r"\operatorname{sgn}"),
    ("smash", r"{#1}"),
    ("substack", r"\begin{subarray}{c}#1\end{subarray}"),
    ("textcolor", r"{\color{#1}#2}"),
];
const BOXED_MARK: &str = r#"<mrow style="color:#010203;">"#;

static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
    let macros = MACROS.map(|(name, body)| (name.to_owned(), body.to_owned())).into();
    LatexToMathML::new(MathCoreConfig { macros, allow_unreliable_rendering: true, ..Default::default() })
        .expect("the macros are valid")
});

/// `None` if the LaTeX is wrong, unsupported or past a limit.
pub fn mathml(latex: &str, display: bool) -> Option<String> {
    if latex.len() > MAX_MATH_BYTES {
        return None;
    }
    // No macro can do this, since a macro's argument is read as maths.
    let latex = without_labels(latex).replace(r"\mbox{", r"\text{");
    let display = if display { MathDisplay::Block } else { MathDisplay::Inline };
    let convert = || CONVERTER.convert_with_local_state(&latex, display).ok().map(|result| result.mathml);

    // `\sqrt\sqrt x` nests without braces, so count everything that could open a level.
    let levels = latex.chars().filter(|&c| matches!(c, '\\' | '{' | '^' | '_') || !c.is_ascii()).count();
    let mathml = if levels <= LEVELS_ON_CALLERS_STACK {
        panic::catch_unwind(convert).ok()?
    } else {
        let roomy = thread::Builder::new().stack_size(levels * STACK_PER_LEVEL);
        thread::scope(|scope| roomy.spawn_scoped(scope, convert).ok()?.join().ok())?
    };
    mathml
        .filter(|mathml| is_inert_and_shallow(mathml))
        .map(|mathml| mathml.replace(BOXED_MARK, "<mrow class=\"boxed\">"))
}

/// A label would become an id, which could clash with one of the window's.
fn without_labels(latex: &str) -> String {
    let mut parts = latex.split(r"\label{");
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once('}').map_or(part, |(_, rest)| rest))).collect()
}

fn is_inert_and_shallow(mathml: &str) -> bool {
    let mut depth = 0_usize;
    mathml.split('<').skip(1).all(|rest| {
        let tag = rest.split_once('>').map_or(rest, |(tag, _)| tag);
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.ends_with('/') {
            depth += 1;
        }
        depth <= MAX_MATH_DEPTH && !tag.contains(" href=") && !tag.contains(" id=")
    })
}
