//! Any history, as turns that a service accepts.

use std::borrow::Cow;
use std::collections::HashSet;

use bobbin_domain::{Message, Part, Role};
use serde_json::Value;

use super::names::{IdRule, short_id};
use super::results::{call_with_result, told_as_text};
use super::sight::Sight;
use super::{Call, Draft, Parameter, Picture};

/// What Gemini takes in place of a signature, on a call that it did not write.
pub const UNSIGNED: &str = "skip_thought_signature_validator";

const OPENING: &str = "(The start of this conversation is left out.)";
const CARRY_ON: &str = "Continue.";
const INTERRUPTED: &str = "(Interrupted.)";
const LOOKING: &str = "(I will look at the images.)";
pub const IMAGE: &str = "(An image.)";

pub enum Turn<'a> {
    /// The text is never blank.
    User(Cow<'a, str>, Vec<Picture<'a>>),
    Assistant(Reply<'a>),
}

/// One answer. None in a history is empty.
#[derive(Default)]
pub struct Reply<'a> {
    /// Empty, or not blank.
    pub text: Cow<'a, str>,
    pub calls: Vec<Call<'a>>,
    /// What this model's decoder kept of the answer.
    pub native: Option<&'a Value>,
    parts: &'a [Part],
}

impl<'a> Turn<'a> {
    pub fn reply(&self) -> Option<&Reply<'a>> {
        if let Self::Assistant(reply) = self { Some(reply) } else { None }
    }

    pub fn reply_mut(&mut self) -> Option<&mut Reply<'a>> {
        if let Self::Assistant(reply) = self { Some(reply) } else { None }
    }
}

impl<'a> Reply<'a> {
    pub(super) fn saying(text: impl Into<Cow<'a, str>>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn reasoning(&self) -> Cow<'a, str> {
        let thoughts = self.parts.iter().filter_map(|part| match part {
            Part::Reasoning { text } => Some(text.as_str()),
            _ => None,
        });
        joined(thoughts, "")
    }

    /// Whether the service paused here, to go on in the next reply.
    pub fn is_paused(&self) -> bool {
        self.calls.is_empty()
            && self.native.is_some_and(|native| native["paused"] == true && native["content"][0].is_object())
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.calls.is_empty() && !self.is_paused()
    }

    /// The native list at `key`, if exactly the reply's calls are in it.
    pub fn native_items(&self, key: &str, is_call: impl Fn(&Value) -> bool) -> Option<&'a [Value]> {
        let items = self.native?[key].as_array().filter(|items| !items.is_empty())?;
        (items.iter().filter(|item| is_call(item)).count() == self.calls.len()).then_some(items)
    }
}

impl<'a> Draft<'a> {
    /// The history. It starts with the user, and ends with the user, with calls, or in a pause.
    pub fn turns(&mut self, rule: IdRule) -> Vec<Turn<'a>> {
        let messages = self.prompt.messages;
        let mut turns = Vec::with_capacity(messages.len() + 2);
        let mut ids = HashSet::new();
        let mut echoes = None;
        let sight = Sight::of(self);
        for message in messages {
            let text = text_of(message);
            if message.role == Role::User {
                let (pictures, unseen) = sight.show(message.sights());
                let text = unseen.map_or(text.clone(), |unseen| format!("{text}\n\n{unseen}").into());
                turns.extend((!text.is_empty()).then_some(Turn::User(text, pictures)));
                continue;
            }
            let native = self.native_of(message);
            let is_own = native.is_some() || self.wrote(message);
            let calls = message.tool_calls().map(|call| {
                let mut id = Cow::from(call.id.as_str());
                let mut is_legal = !id.is_empty() && is_own || rule.allows(&id);
                while !(is_legal && ids.insert(id.clone())) {
                    (id, is_legal) = (short_id((&message.id, &id)).into(), true);
                }
                call_with_result(id, call, &sight)
            });
            let native = native.filter(|_| *echoes.get_or_insert_with(|| self.sends(Parameter::ReasoningEcho)));
            let reply = Reply { text, calls: calls.collect(), native, parts: &message.parts };
            if !reply.calls.is_empty() && !self.can_call_tools() {
                turns.extend(told_as_text(&reply));
            } else if !reply.is_empty() {
                turns.push(Turn::Assistant(reply));
            }
        }
        if !matches!(turns.first(), Some(Turn::User(..))) {
            turns.insert(0, Turn::User(OPENING.into(), Vec::new()));
        }
        carry_on(&mut turns);
        turns
    }

    fn native_of(&self, message: &'a Message) -> Option<&'a Value> {
        let native = message.native.as_ref()?;
        let is_ours = native.protocol == self.server.protocol
            && native.model.provider == self.server.provider
            && native.model.model == self.prompt.model.id;
        is_ours.then_some(&native.items)
    }

    fn wrote(&self, message: &Message) -> bool {
        let author = message.author.as_ref();
        author.is_some_and(|author| author.provider == self.server.name && author.model == self.prompt.model.id)
    }
}

/// Ends with a word from the user, where a service would refuse the last reply or take it for the start of its own.
pub fn carry_on(turns: &mut Vec<Turn>) {
    if matches!(turns.last(), Some(Turn::Assistant(reply)) if reply.calls.is_empty() && !reply.is_paused()) {
        turns.push(Turn::User(CARRY_ON.into(), Vec::new()));
    }
}

/// Makes the sides take turns. Results count as the user's turn, and `apart` keeps the user's words out of that turn.
pub fn alternate(turns: Vec<Turn<'_>>, apart: bool) -> Vec<Turn<'_>> {
    let mut alternating = Vec::with_capacity(turns.len());
    for turn in turns {
        match (alternating.last_mut(), &turn) {
            (Some(Turn::User(text, images)), Turn::User(more, more_images)) => {
                images.extend(more_images);
                text.to_mut().extend(["\n\n", more]);
                continue;
            }
            (Some(Turn::Assistant(last)), Turn::User(_, images)) if apart && !last.calls.is_empty() => {
                alternating.push(Turn::Assistant(Reply::saying(if images.is_empty() { INTERRUPTED } else { LOOKING })));
            }
            (_, Turn::Assistant(_)) => carry_on(&mut alternating),
            _ => {}
        }
        alternating.push(turn);
    }
    alternating
}

fn text_of(message: &Message) -> Cow<'_, str> {
    let text = joined(message.texts(), if message.role == Role::User { "\n\n" } else { "" });
    if !text.trim_start().is_empty() {
        text
    } else if message.parts.iter().any(|part| matches!(part, Part::Image(_))) {
        IMAGE.into()
    } else {
        "".into()
    }
}

fn joined<'a>(mut texts: impl Iterator<Item = &'a str>, between: &str) -> Cow<'a, str> {
    let mut all = Cow::from(texts.next().unwrap_or_default());
    texts.for_each(|text| all.to_mut().extend([between, text]));
    all
}
