use std::fmt;

use bobbin_domain::{Error, Result};

/// `OWNER/REPOSITORY`, or with `:QUANTISATION` one of its GGUF files.
pub struct Name {
    pub repository: String,
    pub quantisation: Option<String>,
}

impl Name {
    /// Also takes the address of the model's page.
    pub fn parse(typed: &str) -> Result<Self> {
        let text = typed.trim().trim_start_matches("https://").trim_end_matches('/');
        let text = ["huggingface.co/", "hf.co/"].iter().find_map(|host| text.strip_prefix(host)).unwrap_or(text);
        let (repository, quantisation) = text.split_once(':').map_or((text, None), |(left, right)| (left, Some(right)));
        let has_two_parts = repository.split_once('/').is_some_and(|(owner, rest)| is_plain(owner) && is_plain(rest));
        if !has_two_parts || !quantisation.is_none_or(is_plain) {
            let advice = "That is not the name of a model at Hugging Face. Give OWNER/REPOSITORY, \
                or OWNER/REPOSITORY:Q4_K_M for one of its GGUF files.";
            return Err(Error::invalid(advice));
        }
        Ok(Self { repository: repository.into(), quantisation: quantisation.map(str::to_uppercase) })
    }
}

/// Whether it is safe as one part of a path or an address.
pub fn is_plain(part: &str) -> bool {
    (1..=200).contains(&part.len())
        && !part.starts_with('.')
        && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.repository)?;
        self.quantisation.iter().try_for_each(|quantisation| write!(out, ":{quantisation}"))
    }
}
