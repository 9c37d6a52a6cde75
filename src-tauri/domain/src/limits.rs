//! Sizes past which Bobbin refuses. `docs/limits.md` lists them.

use std::time::Duration;

use crate::{Attachment, Error, Result, single_spaced};

pub const NAME_CHARS: usize = 256;
pub const DESCRIPTION_CHARS: usize = 512;
pub const INSTRUCTIONS_CHARS: usize = 256_000;
pub const MESSAGE_CHARS: usize = 1_500_000;
/// Ends a stream that never does.
pub const ANSWER_BYTES: usize = 16 << 20;
pub const CALLS_PER_TURN: usize = 128;
pub const TOOLS_PER_AGENT: usize = 128;
/// What a model is sent of a tool's output. The user can see the whole.
pub const OUTPUT_CHARS: usize = 30_000;
pub const ATTACHMENTS_PER_MESSAGE: usize = 20;
/// A message's attachments go to the model whole up to about this many bytes of text. Past it they are searched.
pub const INLINE_BYTES: u64 = 64_000;
pub const FILES_PER_HOLDER: usize = 10_000;
pub const PARTNERS_PER_AGENT: usize = 64;
/// How many agents can stand between the user and a consulted one.
pub const CONSULTATION_DEPTH: usize = 3;
pub const CONSULTATIONS_PER_RUN: u32 = 64;
pub const SIDE_BY_SIDE: usize = 8;
pub const GUARDRAILS_PER_AGENT: usize = 32;
pub const GUARDRAIL_CHARS: usize = 4000;
pub const NOTES_PER_AGENT: u32 = 200;
pub const NOTE_CHARS: usize = 1000;
pub const QUEUED_PER_THREAD: usize = 100;
pub const APPROVAL_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);
pub const TRASH_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub fn check_length(what: &str, text: &str, most: usize) -> Result<()> {
    if text.len() > most && text.chars().nth(most).is_some() {
        return Err(Error::invalid(format!("{what} can hold at most {most} characters. Shorten it.")));
    }
    Ok(())
}

/// A name or title as it is stored: one line, trimmed, not empty.
pub fn clean_name(what: &str, name: &str) -> Result<String> {
    let name = single_spaced(name);
    if name.is_empty() {
        return Err(Error::invalid(format!("{what} cannot be empty.")));
    }
    check_length(what, &name, NAME_CHARS)?;
    Ok(name)
}

pub fn check_message(text: &str) -> Result<()> {
    if text.trim().is_empty() {
        return Err(Error::invalid("The message is empty. Write something first."));
    }
    check_length("A message", text, MESSAGE_CHARS)
}

/// Files alone are a message too.
pub fn check_outgoing(text: &str, attachments: &[Attachment]) -> Result<()> {
    check_attachments(attachments)?;
    if attachments.is_empty() { check_message(text) } else { check_length("A message", text, MESSAGE_CHARS) }
}

pub fn check_attachments(attachments: &[Attachment]) -> Result<()> {
    if attachments.len() > ATTACHMENTS_PER_MESSAGE {
        return Err(Error::invalid(format!("A message can have at most {ATTACHMENTS_PER_MESSAGE} attachments.")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn length_counts_characters_not_bytes() {
        assert!(check_length("It", "北京市", 3).is_ok());
        assert!(check_length("It", "北京市区", 3).is_err());
    }

    #[test]
    fn names_become_one_line() {
        assert_eq!(clean_name("It", " Trip\r\n to\u{1b} Lisbon ").unwrap(), "Trip to Lisbon");
        assert!(clean_name("It", " \n").is_err());
    }
}
