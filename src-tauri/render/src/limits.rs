//! What bounds the time, stack and page size that one message can take. Past a limit the text is still shown, plain.

/// Elements inside one another. A level of a list counts twice: the list and its item.
pub const MAX_DEPTH: usize = 40;

/// Short rows are padded, so without this a few kilobytes could ask for half a million cells.
pub const MAX_TABLE_COLUMNS: usize = 64;

/// Grammars are backtracking regular expressions, which a long line makes slow.
pub const MAX_HIGHLIGHT_LINE_BYTES: usize = 1_000;

/// Of one code block. Depth needs no limit here: syntect stops nesting at 100 levels.
pub const MAX_HIGHLIGHT_BYTES: usize = 512 * 1024;

/// Of all the code in one [`preview`](crate::preview).
pub const PREVIEW_HIGHLIGHT_BYTES: usize = 4 * 1024;

/// Of the LaTeX of one formula.
pub const MAX_MATH_BYTES: usize = 4 * 1024;

/// MathML elements inside one another.
pub const MAX_MATH_DEPTH: usize = 48;

/// Code is laid out in groups of this many lines, so that a new line costs the layout of one group.
/// markdown.css knows the height of a full group.
pub const CODE_GROUP_LINES: usize = 50;

/// For the same reason the outermost blocks of a long message come in groups of this many.
pub const GROUP_BLOCKS: usize = 40;

/// For the same reason a paragraph goes on in a new piece, at the end of a sentence, after this much HTML.
pub const PARAGRAPH_PIECE_BYTES: usize = 4 * 1024;

/// Emphasis, a link or a formula longer than this may show as its source until the answer ends.
pub const LIVE_SPAN_BYTES: usize = 1024;

/// A streaming block that cannot be settled bit by bit (one enormous line, say) is redrawn ever less often past this.
pub const LIVE_OPEN_BYTES: usize = 32 * 1024;
