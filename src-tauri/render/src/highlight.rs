//! Colours for code, a line at a time.

use std::sync::LazyLock;

use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::limits::{MAX_HIGHLIGHT_BYTES, MAX_HIGHLIGHT_LINE_BYTES};
use crate::markup::escape;

static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The class in markdown.css for each kind of scope; the first match wins, and an empty class is plain text.
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    [
        ("comment", "c"),
        ("meta.mapping.key", "f"),
        ("string", "s"),
        ("constant", "n"),
        ("keyword.operator.word", "k"),
        ("keyword.operator", ""),
        ("keyword", "k"),
        ("storage", "k"),
        ("variable.language", "k"),
        ("entity.name.tag", "k"),
        ("entity.name.function", "f"),
        ("variable.function", "f"),
        ("support.function", "f"),
        ("support.macro", "f"),
        ("entity", "t"),
        ("support.type", "t"),
        ("support.class", "t"),
        ("meta.interpolation", ""),
        ("markup.heading", "k"),
        ("markup.inserted", "s"),
        ("markup.deleted", "d"),
        ("meta.diff", "c"),
    ]
    .into_iter()
    .filter_map(|(scope, class)| Some((Scope::new(scope).ok()?, class)))
    .collect()
});

#[derive(Clone)]
struct Parser(ParseState);

// SAFETY: `ParseState` is not `Send` only because Oniguruma's `Region` holds raw pointers. They point to plain heap
// memory that the region alone owns (a clone copies it) and that belongs to no thread.
#[allow(unsafe_code)]
unsafe impl Send for Parser {}

/// Where highlighting stands between two lines of a block.
#[derive(Clone)]
pub struct Highlighter {
    parser: Parser,
    scopes: ScopeStack,
    bytes: usize,
}

impl Highlighter {
    /// `None` for plain text and for languages without a grammar.
    pub fn new(language: &str) -> Option<Self> {
        let language = language.to_ascii_lowercase();
        let token = match language.as_str() {
            "" | "text" | "txt" | "plain" | "plaintext" | "output" => return None,
            "shell" | "console" | "shellscript" => "bash",
            "csharp" => "cs",
            "golang" => "go",
            "jsonc" | "json5" | "jsonl" => "json",
            "jsx" => "tsx",
            "objc" => "objective-c",
            "docker" => "dockerfile",
            other => other,
        };
        let parser = Parser(ParseState::new(GRAMMARS.find_syntax_by_token(token)?));
        Some(Self { parser, scopes: ScopeStack::new(), bytes: 0 })
    }

    /// Appends `line`, which has no line end. Every span it opens is closed again.
    pub fn line(&mut self, html: &mut String, line: &str) {
        self.bytes += line.len() + 1;
        if line.len() > MAX_HIGHLIGHT_LINE_BYTES || self.bytes > MAX_HIGHLIGHT_BYTES {
            return escape(html, line);
        }
        let Some(runs) = self.runs(line) else {
            // The parser's state cannot be trusted now, so the rest of the block stays plain.
            self.bytes = MAX_HIGHLIGHT_BYTES;
            return escape(html, line);
        };
        let mut start = 0;
        for (class, end) in runs {
            if class.is_empty() {
                escape(html, &line[start..end]);
            } else {
                html.extend(["<span class=\"", class, "\">"]);
                escape(html, &line[start..end]);
                html.push_str("</span>");
            }
            start = end;
        }
    }

    /// The class and the end of each stretch of one colour.
    fn runs(&mut self, line: &str) -> Option<Vec<(&'static str, usize)>> {
        let changes = self.parser.0.parse_line(&format!("{line}\n"), &GRAMMARS).ok()?;
        let mut runs: Vec<(&str, usize)> = Vec::new();
        let changes = changes.iter().map(|(at, change)| (line.floor_char_boundary(*at), Some(change)));
        for (end, change) in changes.chain([(line.len(), None)]) {
            if end > runs.last().map_or(0, |run| run.1) {
                let class = self.class();
                runs.pop_if(|run| run.0 == class);
                runs.push((class, end));
            }
            if let Some(change) = change {
                self.scopes.apply(change).ok()?;
            }
        }
        Some(runs)
    }

    fn class(&self) -> &'static str {
        let mut innermost_first = self.scopes.as_slice().iter().rev();
        innermost_first
            .find_map(|&scope| CLASSES.iter().find(|(prefix, _)| prefix.is_prefix_of(scope)))
            .map_or("", |(_, class)| class)
    }
}
