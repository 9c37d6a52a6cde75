use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{AgentId, ProjectId, ThreadId};

/// A file that the user sent with a message, or gave to an agent or a project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Attachment {
    pub name: String,
    /// The hash under which the store keeps the bytes. `None` if an import named the file, but did not hold it.
    pub file: Option<String>,
    pub media_type: String,
    pub bytes: u64,
}

/// Whom a file was given to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    Thread(ThreadId),
    Agent(AgentId),
    Project(ProjectId),
    Skill(String),
}

/// What was made of a file's bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Reading {
    /// Such as "12 pages".
    pub note: String,
    /// The length of its text, in bytes.
    pub length: u64,
    pub passages: u32,
    /// Why it cannot be read.
    pub problem: Option<String>,
}

/// A stretch of a file's text. In order, a file's passages are all of it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Passage {
    pub file: String,
    pub place: u32,
    /// Such as "page 3".
    pub label: String,
    pub text: String,
}

impl Attachment {
    pub fn is_image(&self) -> bool {
        self.media_type.starts_with("image/")
    }
}

/// Gives each of `added` a name that no other file has, among them or among `taken`.
pub fn name_apart(added: &mut [Attachment], mut taken: Vec<Attachment>) {
    for attachment in added {
        let wanted = attachment.name.clone();
        let (stem, ending) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
        for count in 2.. {
            if taken
                .iter()
                .all(|other| other.file == attachment.file || !crate::same_name(&other.name, &attachment.name))
            {
                break;
            }
            attachment.name = format!("{stem} ({count}){ending}");
        }
        taken.push(attachment.clone());
    }
}

impl Holder {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Thread(id) => id.as_str(),
            Self::Agent(id) => id.as_str(),
            Self::Project(id) => id.as_str(),
            Self::Skill(name) => name,
        }
    }
}

impl Passage {
    /// What a citation of it links to. No model can write such a link.
    pub fn address(&self) -> String {
        format!("passage:{}/{}", self.file, self.place)
    }
}

/// The name as every system accepts it, and without a way out of its folder. It may be empty.
pub fn safe_file_name(name: &str) -> String {
    const MOST_BYTES: usize = 160;
    let words = name.split(|c: char| c.is_whitespace() || c.is_control() || r#"/\:*?"<>|…"#.contains(c));
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let ending = name.rfind('.').filter(|dot| name.len() - dot <= 8).unwrap_or(name.len());
    let stem = &name[..name.floor_char_boundary(MOST_BYTES.min(ending))];
    format!("{stem}{}", &name[ending..]).trim_matches(['.', ' ']).into()
}

#[cfg(test)]
mod tests {
    use super::safe_file_name;

    #[test]
    fn a_name_cannot_steer_its_file_elsewhere_and_keeps_its_ending() {
        assert_eq!(safe_file_name("../../etc: what? 北京.md"), "etc what 北京.md");
        assert_eq!(safe_file_name(&format!("{}.csv", "北".repeat(99))), format!("{}.csv", "北".repeat(53)));
        assert_eq!(safe_file_name("?.."), "");
    }
}
