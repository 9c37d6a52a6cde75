use std::borrow::Cow;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    pub sections: Vec<Section>,
    /// Such as "12 pages", "3 sheets" or "412 lines".
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    /// Such as "page 3" or "sheet Q4". Empty for plain text.
    pub label: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// Such as "page 3", "sheet Q4, rows 40–80" or "lines 120–161".
    pub label: String,
    pub text: String,
}

impl Document {
    pub(crate) fn plain(text: String, note: String) -> Self {
        Self { sections: vec![Section { label: String::new(), text }], note }
    }

    /// The whole, with a line such as "[page 3]" before each labelled section.
    pub fn text(&self) -> String {
        self.shown().map(|(_, text)| text).collect()
    }

    /// Pieces of about 1,500 characters and at most 3,000, none across sections, that add up to [`Self::text`].
    pub fn passages(&self) -> Vec<Passage> {
        let mut passages = Vec::new();
        for (label, text) in self.shown() {
            passages.extend(crate::passages::of(label, &text));
        }
        passages
    }

    /// Each section's label, and its share of the whole text.
    fn shown(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        self.sections.iter().enumerate().map(|(index, Section { label, text })| {
            let mut shown = if label.is_empty() { Cow::from(text) } else { format!("[{label}]\n{text}").into() };
            while index + 1 < self.sections.len() && !shown.is_empty() && !shown.ends_with("\n\n") {
                shown.to_mut().push('\n');
            }
            (label.as_str(), shown)
        })
    }
}
