use std::io::{self, ErrorKind, Read};

use bobbin_domain::{ChangeKind, Diff, size_in_words};

use crate::diff::{self, Comparison, Room};
use crate::text::{self, Format};
use crate::{Folder, disk, endings, words};

/// A text is edited in memory.
const LARGEST_TEXT: u64 = 100_000_000;

/// A change to one file that has not been made yet. [`crate::Undo::apply`] makes it.
#[derive(Clone, Debug)]
pub struct Edit {
    path: String,
    pub(crate) base: Option<Base>,
    pub(crate) content: Vec<u8>,
    comparison: Comparison,
}

/// The content that an edit replaces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Base {
    pub hash: blake3::Hash,
    pub size: u64,
}

struct Existing {
    base: Base,
    /// None if it is binary or too large.
    text: Option<(String, Format)>,
}

impl Edit {
    /// Relative to the folder, after links.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn kind(&self) -> ChangeKind {
        if self.base.is_some() { ChangeKind::Changed } else { ChangeKind::Created }
    }

    pub fn diff(&self) -> Diff {
        self.comparison.diff.clone()
    }

    /// The hash of the content that it replaces; empty for a new file.
    pub fn base(&self) -> String {
        self.base.map(|base| base.hash.to_string()).unwrap_or_default()
    }

    /// Lines added and removed, such as "+3 −1".
    pub fn note(&self) -> String {
        match (self.comparison.added, self.comparison.removed) {
            (0, 0) if self.base.is_none() || self.comparison.diff.remark.is_some() => "empty".into(),
            (0, 0) => "no change".into(),
            (added, 0) => format!("+{added}"),
            (0, removed) => format!("−{removed}"),
            (added, removed) => format!("+{added} −{removed}"),
        }
    }

    fn new(path: String, base: Option<Base>, old: &str, new: &str, format: Format) -> Result<Self, String> {
        let content = format.encode(new).map_err(|missing| {
            let encoding = format.name();
            format!("{path} is in {encoding}, which has no “{missing}”. Do without it, or convert the file to UTF-8.")
        })?;
        Ok(Self { path, base, content, comparison: diff::between(old, new, Room::ONE_FILE) })
    }
}

impl Folder {
    /// Plans to give a file this content. One that exists keeps its encoding and line endings.
    pub fn plan_write(&self, path: &str, content: &str) -> Result<Edit, String> {
        match self.target(path)? {
            (name, None) => Edit::new(name, None, "", content, Format::PLAIN),
            (name, Some(Existing { base, text: Some((old, format)) })) => {
                Edit::new(name, Some(base), &old, &endings::rewrite(&old, content), format)
            }
            (name, Some(Existing { base, text: None })) => {
                let mut edit = Edit::new(name, Some(base), "", content, Format::PLAIN)?;
                let lost = format!("This replaces {} that cannot be shown as text.", size_in_words(base.size));
                let remark = &mut edit.comparison.diff.remark;
                *remark = Some(remark.iter().fold(lost, |lost, more| format!("{lost} {more}")));
                Ok(edit)
            }
        }
    }

    /// Plans to replace `old`, which must be there exactly once unless `all` are meant.
    pub fn plan_edit(&self, path: &str, old: &str, new: &str, all: bool) -> Result<Edit, String> {
        let (name, existing) = self.target(path)?;
        let Existing { base, text } = existing.ok_or_else(|| words::failure(&name, &ErrorKind::NotFound.into()))?;
        let too_large =
            || format!("{name} is binary or over {}. Change it with a command.", size_in_words(LARGEST_TEXT));
        let (text, format) = text.ok_or_else(too_large)?;
        if format.encode(&text).map(|bytes| blake3::hash(&bytes)) != Ok(base.hash) {
            return Err(format!("{name} has bytes that an edit as {} would damage. Use a command.", format.name()));
        }
        let matches = check_matches(&name, &endings::to_lf(&text), &endings::to_lf(old), all)?;
        if endings::to_lf(old) == endings::to_lf(new) {
            return Err("The old and the new text are the same, so there is nothing to change.".into());
        }
        if matches.saturating_mul(new.len()) as u64 > LARGEST_TEXT {
            return Err(format!("That would add over {} to {name}. Use a command.", size_in_words(LARGEST_TEXT)));
        }
        Edit::new(name, Some(base), &text, &endings::replace(&text, old, new), format)
    }

    fn target(&self, path: &str) -> Result<(String, Option<Existing>), String> {
        let name = self.resolve(path)?;
        if path.ends_with('/') {
            return Err(format!("{path} names a folder. Name a file: its folders are made as needed."));
        }
        // A hook or a setting written there would later run outside any sandbox.
        if name.split('/').any(|part| part.trim_end_matches(['.', ' ']).eq_ignore_ascii_case(".git")) {
            return Err(format!("{name} belongs to git, and the file tools do not change it. Use a git command."));
        }
        match self.existing(&name) {
            Ok(existing) => Ok((name, Some(existing))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok((name, None)),
            Err(error) => Err(words::failure(&name, &error)),
        }
    }

    fn existing(&self, name: &str) -> io::Result<Existing> {
        let mut file = disk::open_file(&self.dir, name)?;
        check_writable(disk::mode(&file.metadata()?))?;
        let mut bytes = Vec::new();
        file.by_ref().take(LARGEST_TEXT).read_to_end(&mut bytes)?;
        let mut hasher = blake3::Hasher::new();
        hasher.update(&bytes).update_reader(file)?;
        let base = Base { hash: hasher.finalize(), size: hasher.count() };
        Ok(Existing { base, text: (base.size <= LARGEST_TEXT).then(|| text::decode(&bytes)).flatten() })
    }
}

/// Replacing a file needs only the right to its folder, so the system would not refuse.
pub fn check_writable(mode: u32) -> io::Result<()> {
    if mode & 0o200 == 0 { Err(io::Error::other("it is read-only. Ask the user before changing that")) } else { Ok(()) }
}

fn check_matches(name: &str, text: &str, old: &str, all: bool) -> Result<usize, String> {
    let Some(initial) = old.chars().next() else {
        return Err("The old text is empty. Quote the text to replace, or write the whole file.".into());
    };
    let Some(first) = text.find(old) else {
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let hint = if squeezed(text).contains(&squeezed(old)) { ", though it is with other white space" } else { "" };
        return Err(format!("The old text is not in {name}{hint}. Read the file and quote it exactly."));
    };
    let matches = text.matches(old).count();
    // Matches that overlap are as ambiguous as any.
    if !all && text[first + initial.len_utf8()..].contains(old) {
        let times = matches.max(2);
        return Err(format!("The old text is in {name} {times} times. Quote more around it, or replace them all."));
    }
    Ok(matches)
}
