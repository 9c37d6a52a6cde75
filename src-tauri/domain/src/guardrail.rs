//! An agent's rules for what goes in, what comes out, and what its tools are given and return.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::limits::{self, check_length};
use crate::{Error, ErrorCode, ModelRef, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Guardrail {
    pub check: Check,
    /// The pattern, or a question to which yes means that the rule acts.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[ts(as = "Option<String>", optional)]
    pub text: String,
    /// Who is asked the question. Otherwise the run's own model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub model: Option<ModelRef>,
    pub stages: Vec<Stage>,
    pub action: GuardAction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    Keys,
    Cards,
    Pattern,
    Question,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Input,
    Output,
    /// A call's arguments, and its result.
    Tools,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GuardAction {
    Block,
    Redact,
}

/// That a rule has acted. On a message of the user's it goes on acting, whichever agent reads that later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Mark {
    pub rule: Guardrail,
    pub stage: Stage,
    pub sentence: String,
}

impl Guardrail {
    pub fn name(&self) -> String {
        match self.check {
            Check::Keys => "keys".into(),
            Check::Cards => "card numbers".into(),
            Check::Pattern | Check::Question => self.text.trim().chars().take(120).collect(),
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_length("A guardrail", &self.text, limits::GUARDRAIL_CHARS)?;
        if self.stages.is_empty() {
            return Err(Error::invalid("A guardrail has to check input, output or tools. Choose at least one."));
        }
        if matches!(self.check, Check::Pattern | Check::Question) && self.text.trim().is_empty() {
            return Err(Error::invalid("A guardrail's pattern or question is empty. Write one."));
        }
        crate::Sieve::new(std::slice::from_ref(self)).map(drop)
    }

    pub fn mark(&self, stage: Stage) -> Mark {
        let did = match (stage, self.action) {
            (Stage::Input, GuardAction::Block) => "kept this message from the model",
            (Stage::Input, GuardAction::Redact) => "redacted this message for the model",
            (Stage::Output, GuardAction::Block) => "blocked the answer",
            (Stage::Output, GuardAction::Redact) => "redacted this answer",
            (Stage::Tools, GuardAction::Block) => "blocked a tool call or its result",
            (Stage::Tools, GuardAction::Redact) => "redacted a tool call or its result",
        };
        Mark { rule: self.clone(), stage, sentence: format!("The guardrail “{}” {did}.", self.name()) }
    }
}

impl Mark {
    pub fn blocks(&self) -> bool {
        self.rule.action == GuardAction::Block
    }

    /// For text that went along with the user's message, and is no message itself.
    pub fn about(self, text: &str) -> Self {
        let did = if self.withholds() { format!("kept {text} from") } else { format!("redacted {text} for") };
        Self { sentence: format!("The guardrail “{}” {did} the model.", self.rule.name()), ..self }
    }

    /// A question cannot point at a part of a message.
    pub fn withholds(&self) -> bool {
        self.stage == Stage::Input && (self.blocks() || self.rule.check == Check::Question)
    }

    pub fn error(&self) -> Error {
        Error::new(ErrorCode::Guardrail, &self.sentence)
    }
}
