//! Puts tool calls together from fragments, whose `index`, `id` and `name` may each be missing, empty or repeated.

use serde_json::Value;

use crate::json::{Fields, arguments_text, is_json};
use crate::reply::Answer;

#[derive(Default)]
pub struct Calls(Vec<Call>);

#[derive(Default)]
struct Call {
    index: Option<u64>,
    given_id: String,
    /// The id that it goes by, once its name is known.
    id: Option<String>,
    arguments: String,
    extra_content: Value,
}

impl Calls {
    pub fn read(&mut self, fragment: &Value, answer: &mut Answer) {
        let function = fragment.get("function").unwrap_or(fragment);
        let index = fragment["index"].as_u64();
        // Mistral's default for an id is the word.
        let id = fragment["id"].some_text().filter(|&id| id != "null");
        let name = function["name"].some_text();
        let arguments = arguments_text(&function["arguments"]);

        let at_index = |call: &Call| index.is_none() || call.index == index;
        let by_id = self.0.iter().rposition(|call| at_index(call) && id == Some(&call.given_id));
        let begins_another = |call: &Call| {
            let has_other_id = id.is_some() && !call.given_id.is_empty();
            name.is_some()
                && call.id.is_some()
                && (has_other_id || !arguments.trim().is_empty() && is_json(&call.arguments))
        };
        let by_place = || self.0.iter().rposition(at_index).filter(|&place| !begins_another(&self.0[place]));
        // Some servers number the fragments, and not the calls.
        let is_bare = id.is_none() && name.is_none() && self.0.last().is_some_and(|last| !is_json(&last.arguments));
        let place = by_id.or_else(by_place).or_else(|| is_bare.then(|| self.0.len() - 1)).unwrap_or_else(|| {
            self.0.push(Call { index, ..Call::default() });
            self.0.len() - 1
        });

        let call = &mut self.0[place];
        if call.given_id.is_empty() {
            call.given_id = id.unwrap_or_default().into();
        }
        if let Some(extra) = fragment.get("extra_content").filter(|extra| !extra.is_null()) {
            call.extra_content = extra.clone();
        }
        call.arguments += &arguments;
        match (&call.id, name) {
            (Some(id), _) => answer.arguments(id, arguments),
            (None, Some(name)) => call.start(name, answer),
            (None, None) => {}
        }
    }

    /// Returns each call's extra content, if any has some.
    pub fn finish(&mut self, answer: &mut Answer) -> Option<Value> {
        // Reported all the same, so that the model is told that there is no such tool.
        let unnamed = self.0.iter_mut().filter(|call| call.id.is_none() && !call.arguments.is_empty());
        unnamed.for_each(|call| call.start("unnamed", answer));
        let has_extras = self.0.iter().any(|call| !call.extra_content.is_null());
        has_extras.then(|| self.0.drain(..).filter(|call| call.id.is_some()).map(|call| call.extra_content).collect())
    }
}

impl Call {
    fn start(&mut self, name: &str, answer: &mut Answer) {
        let id = self.id.insert(answer.start_call(&self.given_id, name));
        answer.arguments(id, &self.arguments);
    }
}
