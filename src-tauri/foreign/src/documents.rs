//! Claude's artifacts and ChatGPT's canvases, which exports hold as a first version and a series of edits.

use std::rc::Rc;

use bobbin_domain::fenced;

use crate::limits::{DOCUMENT, DOCUMENTS};

pub struct Edit {
    /// Empty for the latest document.
    pub id: String,
    pub title: String,
    pub language: String,
    pub target: Target,
    pub text: String,
}

/// What an edit replaces.
pub enum Target {
    All,
    Exact(String),
    Pattern { pattern: String, every: bool },
}

#[derive(Clone, Default)]
pub struct Document {
    pub id: String,
    title: String,
    language: String,
    text: String,
}

/// The documents as they stand on one branch, the latest last.
#[derive(Clone, Default)]
pub struct Documents(Vec<Rc<Document>>);

impl Documents {
    /// The document after the edit. If the edit does not apply, its new text alone, without an id.
    pub fn apply(&mut self, edit: Edit) -> Rc<Document> {
        let place = self.0.iter().rposition(|known| edit.id.is_empty() || known.id == edit.id);
        let old = place.map(|place| self.0[place].clone()).unwrap_or_default();
        let or_old = |new: String, old: &String| if new.is_empty() { old.clone() } else { new };
        let (title, language) = (or_old(edit.title, &old.title), or_old(edit.language, &old.language));
        let edited = match &edit.target {
            Target::All => Some(edit.text.clone()),
            Target::Exact(text) => old.text.contains(text).then(|| old.text.replacen(text, &edit.text, 1)),
            Target::Pattern { pattern, every } => replace(&old.text, pattern, &edit.text, *every),
        };
        let Some(text) = edited else {
            let title = format!("{title} (changed part)").trim_start().to_owned();
            return Rc::new(Document { id: String::new(), title, language, text: edit.text });
        };
        let new = Rc::new(Document { id: or_old(edit.id, &old.id), title, language, text });
        if let Some(place) = place.or((self.0.len() == DOCUMENTS).then_some(0)) {
            self.0.remove(place);
        }
        if new.text.len() <= DOCUMENT {
            self.0.push(new.clone());
        }
        new
    }
}

fn replace(text: &str, pattern: &str, with: &str, every: bool) -> Option<String> {
    let pattern = regex_lite::RegexBuilder::new(pattern).dot_matches_new_line(true).size_limit(1 << 18).build().ok()?;
    let count = pattern.find_iter(text).take(if every { 1000 } else { 1 }).count();
    (count > 0 && count * with.len() <= DOCUMENT)
        .then(|| pattern.replacen(text, count, regex_lite::NoExpand(with)).into_owned())
}

impl Document {
    pub fn markdown(&self) -> String {
        let code = fenced(&self.language, &self.text);
        if self.title.is_empty() { code } else { format!("**{}**\n\n{code}", self.title) }
    }
}
