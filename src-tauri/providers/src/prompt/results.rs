//! Calls and what they returned, in the places that a service has for them.

use std::borrow::Cow;

use bobbin_domain::{CallState, ToolCall};
use serde_json::value::RawValue;

use super::names::tool_name;
use super::sight::{Sight, returned_by};
use super::{IMAGE, Picture, Reply, Turn};

/// A call with its result.
pub struct Call<'a> {
    /// No other call in the request has it.
    pub id: Cow<'a, str>,
    pub name: Cow<'a, str>,
    /// An object.
    pub arguments: &'a RawValue,
    /// Never blank.
    pub output: Cow<'a, str>,
    pub images: Vec<Picture<'a>>,
    pub is_error: bool,
}

pub fn call_with_result<'a>(id: Cow<'a, str>, call: &'a ToolCall, sight: &Sight<'a>) -> Call<'a> {
    let object = |text| serde_json::from_str::<&RawValue>(text).ok().filter(|raw| raw.get().starts_with('{'));
    let arguments = object(&call.arguments).or_else(|| object("{}")).expect("{} is an object");
    let (output, is_error) = match &call.state {
        CallState::Ended(result) => (Cow::from(&result.output), result.is_error()),
        _ => (call.result().into_owned().output.into(), true),
    };
    let (images, note) = sight.show(returned_by(call));
    let output = match (output.trim_start().is_empty(), note) {
        (false, None) => output,
        (false, Some(note)) => format!("{output}\n\n{note}").into(),
        (true, Some(note)) => note.into(),
        (true, None) => if images.is_empty() { "(No output.)" } else { IMAGE }.into(),
    };
    Call { id, name: tool_name(&call.name), arguments, output, images, is_error }
}

/// For a model whose template has no place for calls, and would drop them unseen.
pub fn told_as_text<'a>(reply: &Reply<'a>) -> [Turn<'a>; 2] {
    let (mut asked, mut answered) = (reply.text.to_string(), String::new());
    for Call { name, arguments, output, .. } in &reply.calls {
        asked += &format!("\n\n(I used the tool {name} with {arguments}.)");
        answered += &format!("\n\nThe tool {name} answered:\n{output}");
    }
    let images = reply.calls.iter().flat_map(|call| call.images.iter().copied()).collect();
    [
        Turn::Assistant(Reply::saying(asked.trim_start().to_owned())),
        Turn::User(answered.trim_start().to_owned().into(), images),
    ]
}

/// For a service that takes images only from the user. They follow a reply's last result, since nothing may part
/// its results.
pub fn images_after_results(turns: Vec<Turn<'_>>) -> Vec<Turn<'_>> {
    let mut moved = Vec::with_capacity(turns.len());
    for mut turn in turns {
        let (mut images, mut origins) = (Vec::new(), Vec::new());
        let calls = turn.reply_mut().into_iter().flat_map(|reply| &mut reply.calls).zip(1..);
        for (call, number) in calls.filter(|(call, _)| !call.images.is_empty()) {
            origins.push(format!("{} from call {number} ({})", call.images.len(), call.name));
            images.append(&mut call.images);
        }
        moved.push(turn);
        if !images.is_empty() {
            let caption = format!("(These images are part of the tool results above: {}.)", origins.join(", then "));
            moved.push(Turn::User(caption.into(), images));
        }
    }
    moved
}
