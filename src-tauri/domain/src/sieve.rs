//! The guardrails that need no model.

use regex::{Captures, Regex, RegexBuilder};
use serde_json::Value;

use crate::{Check, Error, Guardrail, Mark, Message, Part, Result, Stage};

pub const REDACTED: &str = "[redacted]";

/// The forms that the large services give their keys, and private keys and signed tokens in general.
const KEYS: &str = r"(?x)
    (?-u:\b)(?:
        sk-[A-Za-z0-9_-]{16,} | [rs]k_(?:live|test)_[A-Za-z0-9]{16,} | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[A-Za-z0-9_-]{30,}
      | (?:gh[oprsu]|gsk|hf|npm)_[A-Za-z0-9]{20,} | (?:github_pat_|glpat-|xai-|xox[abprs]-|tvly-|pypi-)[A-Za-z0-9_-]{16,}
      | eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}
    )
  | -----BEGIN[A-Z\x20]*PRIVATE\x20KEY[A-Z\x20]*----- (?s:.*?) (?:-----END[A-Z\x20]*-----|\z)";
/// Groups of digits. Which of them are a card's is for its checksum to say.
const DIGITS: &str = r"[0-9](?:[ \u{a0}-]?[0-9]){12,}";

#[derive(Clone, Default)]
pub struct Sieve(Vec<(Guardrail, Option<Regex>)>);

fn is_card(digits: &[u32]) -> bool {
    let weighted = digits.iter().rev().zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    (13..=19).contains(&digits.len())
        && (2..=6).contains(&digits[0])
        && weighted.map(|n| n / 10 + n % 10).sum::<u32>() % 10 == 0
}

/// A card's number often has its expiry or a quantity beside it, so any run of whole groups may be the one.
fn holds_card(groups: &str) -> bool {
    let groups: Vec<_> = groups.split(|c: char| !c.is_ascii_digit()).collect();
    (0..groups.len()).any(|first| {
        let mut digits = Vec::new();
        groups[first..].iter().take(6).take_while(|group| group.len() >= 3).any(|group| {
            digits.extend(group.chars().filter_map(|c| c.to_digit(10)));
            is_card(&digits)
        })
    })
}

impl Sieve {
    pub fn new(rules: &[Guardrail]) -> Result<Self> {
        let compiled = |rule: &Guardrail| {
            let regex = match rule.check {
                Check::Keys => Regex::new(KEYS),
                Check::Cards => Regex::new(DIGITS),
                Check::Pattern => {
                    RegexBuilder::new(&rule.text).case_insensitive(true).multi_line(true).crlf(true).build()
                }
                Check::Question => return Ok((rule.clone(), None)),
            };
            let invalid =
                |error| Error::invalid(format!("{} is not a regular expression.", rule.name())).with_detail(error);
            Ok((rule.clone(), Some(regex.map_err(invalid)?)))
        };
        rules.iter().map(compiled).collect::<Result<_>>().map(Self)
    }

    pub fn rules(&self, stage: Stage) -> impl Iterator<Item = &Guardrail> {
        self.0.iter().map(|(rule, _)| rule).filter(move |rule| rule.stages.contains(&stage))
    }

    pub fn checks(&self, stage: Stage) -> bool {
        self.rules(stage).next().is_some()
    }

    /// Takes out all that matches, whatever the rules' actions, and adds a mark for each rule that did.
    pub fn sift(&self, stage: Stage, text: &mut String, marks: &mut Vec<Mark>) {
        for (rule, regex) in self.0.iter().filter(|(rule, _)| rule.stages.contains(&stage)) {
            let mut has_acted = false;
            let Some(regex) = regex else { continue };
            let sifted = regex.replace_all(text, |found: &Captures| {
                let is_hit = !found[0].is_empty() && (rule.check != Check::Cards || holds_card(&found[0]));
                has_acted |= is_hit;
                if is_hit { REDACTED } else { &found[0] }.to_owned()
            });
            if has_acted {
                *text = sifted.into_owned();
                marks.extend(Some(rule.mark(stage)).filter(|mark| !marks.contains(mark)));
            }
        }
    }

    /// Each value by itself, so that no escape hides a match and the JSON stays whole.
    pub fn sift_arguments(&self, stage: Stage, arguments: &mut String, marks: &mut Vec<Mark>) {
        let Ok(mut parsed) = serde_json::from_str::<Value>(arguments) else {
            return self.sift(stage, arguments, marks);
        };
        let (mut open, mut own) = (vec![&mut parsed], Vec::new());
        while let Some(value) = open.pop() {
            match value {
                Value::Array(items) => open.extend(items),
                Value::Object(fields) => open.extend(fields.values_mut()),
                value => {
                    let mut text = crate::plain(value);
                    self.sift(stage, &mut text, &mut own);
                    if text != crate::plain(value) {
                        *value = text.into();
                    }
                }
            }
        }
        if !own.is_empty() {
            *arguments = parsed.to_string();
        }
        own.retain(|mark| !marks.contains(mark));
        marks.extend(own);
    }

    /// All of a message that a model would read.
    pub fn sift_message(&self, stage: Stage, message: &mut Message) -> Vec<Mark> {
        let mut marks = Vec::new();
        for part in &mut message.parts {
            match part {
                Part::Text { text } | Part::Reasoning { text } => self.sift(stage, text, &mut marks),
                Part::ToolCall(call) => {
                    self.sift_arguments(stage, &mut call.arguments, &mut marks);
                    call.ended_mut().into_iter().for_each(|result| self.sift(stage, &mut result.output, &mut marks));
                }
                _ => {}
            }
        }
        message.native.take_if(|_| !marks.is_empty());
        marks
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::GuardAction;

    fn sieve(check: Check, text: &str) -> Sieve {
        let rule = Guardrail {
            check,
            text: text.into(),
            model: None,
            stages: vec![Stage::Input],
            action: GuardAction::Redact,
        };
        Sieve::new(&[rule]).unwrap()
    }

    fn sifted(check: Check, text: &str) -> String {
        let mut text = text.to_owned();
        sieve(check, "").sift(Stage::Input, &mut text, &mut Vec::new());
        text
    }

    #[test]
    fn card_numbers_go_in_any_grouping_and_other_numbers_stay() {
        for card in ["4111 1111 1111 1111", "4111-1111-1111-1111", "378282246310005", "2 4111111111111111 12"] {
            assert_eq!(sifted(Check::Cards, &format!("卡号{card}。")), "卡号[redacted]。");
        }
        let others = "4111 1111 1111 1112, 1798761600000, +44 20 7946 0958, 4 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1";
        assert_eq!(sifted(Check::Cards, others), others);
    }

    #[test]
    fn keys_go_and_words_that_hold_their_prefix_stay() {
        let key = format!("sk-proj-{}", "a1".repeat(12));
        assert_eq!(
            sifted(Check::Keys, &format!("KEY={key}; a risk-assessment-for-everyone")),
            "KEY=[redacted]; a risk-assessment-for-everyone"
        );
        assert_eq!(
            sifted(Check::Keys, "a -----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- b"),
            "a [redacted] b"
        );
    }

    #[test]
    fn an_escape_does_not_hide_an_argument() {
        let (mut arguments, mut marks) = (r#"{"a":["\u0073ecret plan"],"n":1}"#.to_owned(), Vec::new());
        sieve(Check::Pattern, "SECRET").sift_arguments(Stage::Input, &mut arguments, &mut marks);
        assert_eq!((arguments.as_str(), marks.len()), (r#"{"a":["[redacted] plan"],"n":1}"#, 1));
    }
}
