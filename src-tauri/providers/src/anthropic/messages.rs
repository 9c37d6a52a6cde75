use std::borrow::Cow;
use std::collections::HashSet;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{is_hosted_call, is_thinking};
use crate::json::Fields;
use crate::prompt::{Call, Content, Draft, IdRule, Picture, Reply, Turn, alternate, carry_on};

#[derive(Serialize)]
pub struct Message<'a> {
    role: &'static str,
    content: Vec<Block<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block<'a> {
    Text {
        text: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        cache_control: Option<&'a Value>,
    },
    ToolUse {
        id: &'a str,
        name: &'a str,
        input: &'a RawValue,
    },
    ToolResult {
        tool_use_id: &'a str,
        content: Content<'a>,
        is_error: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        cache_control: Option<&'a Value>,
    },
    #[serde(untagged)]
    Native(&'a Value),
    #[serde(untagged)]
    Image(Value),
}

fn image(picture: &Picture) -> Value {
    json!({ "type": "image", "source": { "type": "base64", "media_type": picture.media_type, "data": picture.base64() } })
}

fn tool_result<'a>(Call { id, output, images, is_error, .. }: &'a Call) -> Block<'a> {
    // A result that is flagged as an error may hold only text.
    let (text, is_error) = match *is_error && !images.is_empty() {
        true => (format!("The tool failed.\n{output}").into(), false),
        false => (Cow::from(&**output), *is_error),
    };
    let content = Content::new(text, "text", images, image);
    Block::ToolResult { tool_use_id: id, content, is_error, cache_control: None }
}

fn blocks<'a>(reply: &Reply<'a>) -> &'a [Value] {
    reply.native_items("content", |block| block["type"] == "tool_use").unwrap_or_default()
}

/// The history, in which the service's own calls and their results come only in pairs.
pub fn turns<'a>(draft: &mut Draft<'a>) -> Vec<Turn<'a>> {
    let mut turns = draft.turns(IdRule::Common);
    let mut exchanges = turns.split_mut(|turn| matches!(turn, Turn::User(..))).peekable();
    while let Some(exchange) = exchanges.next() {
        if !is_paired(exchange, exchanges.peek().is_none()) {
            exchange.iter_mut().filter_map(Turn::reply_mut).for_each(|reply| reply.native = None);
        }
    }
    turns.retain(|turn| turn.reply().is_none_or(|reply| !reply.is_empty()));
    carry_on(&mut turns);
    alternate(turns, false)
}

/// A pause can part a call from its result, and a stop or a cut can then lose either.
fn is_paired(exchange: &[Turn], goes_on: bool) -> bool {
    let replies = exchange.iter().filter_map(Turn::reply);
    let mut open = HashSet::new();
    for block in replies.clone().flat_map(blocks) {
        if is_hosted_call(block) {
            open.insert(block["id"].text());
        } else if block["tool_use_id"].as_str().is_some_and(|id| !open.remove(id)) {
            return false;
        }
    }
    if let Some(last) = replies.into_iter().next_back().filter(|_| goes_on) {
        open.retain(|&id| blocks(last).iter().all(|block| block["id"] != id));
    }
    open.is_empty()
}

/// Whether the model is in the middle of a turn that it began without thinking, in which it cannot start.
pub fn began_without_thinking(turns: &[Turn]) -> bool {
    let current = turns.iter().rev().map_while(Turn::reply).last();
    current.is_some_and(|first| !blocks(first).first().is_some_and(is_thinking))
}

pub fn has_thinking(turns: &[Turn]) -> bool {
    turns.iter().filter_map(Turn::reply).flat_map(blocks).any(is_thinking)
}

pub fn messages<'a>(turns: &'a [Turn], cache_mark: Option<&'a Value>) -> Vec<Message<'a>> {
    let mut messages: Vec<Message> = Vec::with_capacity(turns.len());
    let mut add = |role, block| match messages.last_mut().filter(|last| last.role == role) {
        Some(last) => last.content.push(block),
        None => messages.push(Message { role, content: vec![block] }),
    };
    for turn in turns {
        let reply = match turn {
            Turn::User(text, images) => {
                images.iter().for_each(|picture| add("user", Block::Image(image(picture))));
                add("user", Block::Text { text, cache_control: None });
                continue;
            }
            Turn::Assistant(reply) => reply,
        };
        let tool_use = |call: &'a Call| Block::ToolUse { id: &call.id, name: &call.name, input: call.arguments };
        let mut calls = reply.calls.iter();
        let native = blocks(reply);
        if native.is_empty() && !reply.text.is_empty() {
            add("assistant", Block::Text { text: &reply.text, cache_control: None });
        }
        for block in native {
            let call = if block["type"] == "tool_use" { calls.next() } else { None };
            add("assistant", call.map_or(Block::Native(block), tool_use));
        }
        calls.for_each(|call| add("assistant", tool_use(call)));
        reply.calls.iter().for_each(|call| add("user", tool_result(call)));
    }
    // The last mark writes the cache. The one before finds the previous call's, however many blocks lie between.
    for message in messages.iter_mut().rev().filter(|message| message.role == "user").take(2) {
        if let Some(Block::Text { cache_control, .. } | Block::ToolResult { cache_control, .. }) =
            message.content.last_mut()
        {
            *cache_control = cache_mark;
        }
    }
    messages
}
