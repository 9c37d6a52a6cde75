//! Which of a repository's files to download.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::name::is_plain;
use crate::Fallible;
use crate::convert::{CONFIG, GENERATION_CONFIG, TEMPLATE, TOKENIZER, TOKENIZER_CONFIG};
use crate::shelf::length;

/// In the order in which they are chosen when none is named.
const QUANTISATIONS: [&str; 17] = [
    "Q4_K_M", "Q4_K_S", "Q6_K", "Q8_0", "Q5_K_M", "Q5_K_S", "Q4_0", "Q4_1", "Q5_0", "Q5_1", "Q3_K_L", "Q3_K_M",
    "Q3_K_S", "Q2_K", "BF16", "F16", "FP16",
];

/// A file as the hub lists it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Listed {
    #[serde(rename = "path")]
    pub name: String,
    #[serde(default)]
    pub size: u64,
    /// Git's hash, which for a large file is only that of a pointer.
    pub oid: String,
    pub lfs: Option<Large>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Large {
    /// The SHA-256 of the content.
    pub oid: String,
}

impl Listed {
    /// Where it lies once it is checked.
    pub fn path(&self, folder: &Path) -> PathBuf {
        folder.join(&self.name)
    }

    pub fn partial_path(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.part", self.name))
    }

    pub fn missing(&self, folder: &Path) -> u64 {
        if self.path(folder).exists() { 0 } else { self.size.saturating_sub(length(&self.partial_path(folder))) }
    }

    pub fn is_gguf(&self) -> bool {
        self.name.to_lowercase().ends_with(".gguf")
    }

    fn is_quantised_as(&self, quantisation: &str) -> bool {
        let name = self.name.to_uppercase();
        let stem = name.strip_suffix(".GGUF").and_then(|stem| stem.strip_suffix(quantisation));
        stem.is_some_and(|stem| stem.is_empty() || stem.ends_with(['-', '.', '_']))
    }
}

pub fn choose(mut listed: Vec<Listed>, quantisation: Option<&str>) -> Fallible<Vec<Listed>> {
    listed.retain(|file| is_plain(&file.name));
    let is_weights = |name: &str| {
        let part = name.strip_prefix("model").and_then(|rest| rest.strip_suffix(".safetensors"));
        part.is_some_and(|part| part.is_empty() || part.contains("-of-"))
    };
    if quantisation.is_none() && listed.iter().any(|file| is_weights(&file.name)) {
        let needed = [CONFIG, TOKENIZER, TOKENIZER_CONFIG];
        if let Some(absent) = needed.iter().find(|name| !listed.iter().any(|file| file.name == **name)) {
            return Err(format!("it has no {absent}").into());
        }
        let is_wanted =
            |name| is_weights(name) || needed.contains(&name) || [GENERATION_CONFIG, TEMPLATE].contains(&name);
        return Ok(listed.iter().filter(|file| is_wanted(&file.name)).cloned().collect());
    }
    let find = |quantisation: &str| listed.iter().find(|file| file.is_quantised_as(quantisation));
    let offered: Vec<_> = QUANTISATIONS.into_iter().filter(|each| find(each).is_some()).collect();
    let chosen = quantisation.or(offered.first().copied()).filter(|chosen| offered.contains(chosen)).and_then(find);
    match chosen {
        Some(file) => Ok(vec![file.clone()]),
        None if !offered.is_empty() => {
            Err(format!("the quantisations of it that work are {}", offered.join(", ")).into())
        }
        None if quantisation.is_some() => Err("it has no GGUF file in one piece, of a quantisation that works".into()),
        None => {
            Err("it has neither safetensors weights nor a GGUF file in one piece, of a quantisation that works".into())
        }
    }
}
