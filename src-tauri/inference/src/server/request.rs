//! A Chat Completions request, and the prompt that it comes to.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Template;
use super::answer::Refusal;
use super::splitter::CALL;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Request {
    messages: Vec<Map<String, Value>>,
    tools: Option<Vec<Value>>,
    tool_choice: Value,
    response_format: Value,
    reasoning_effort: Value,
    chat_template_kwargs: Value,
    #[serde(alias = "max_completion_tokens")]
    pub max_tokens: Option<usize>,
    pub temperature: Option<f32>,
    pub top_p: Option<f32>,
    pub seed: Option<u64>,
}

pub struct Prompt {
    pub text: String,
    /// The end of `text`, where that is already the start of the answer.
    pub opening: &'static str,
    pub has_tools: bool,
}

impl Request {
    pub fn prompt(&self, template: &Template) -> Result<Prompt, Refusal> {
        let mut messages = self.messages.iter().map(plain).collect::<Result<Vec<_>, _>>()?;
        if messages.is_empty() {
            return Err(Refusal::invalid("The request has no messages."));
        }
        self.ask_for_json(&mut messages);
        let tools = self.tools.as_deref().filter(|tools| !tools.is_empty() && self.tool_choice != "none");
        if tools.is_some() && !template.calls_tools {
            return Err(Refusal::invalid("This model does not support tools."));
        }
        let forced = self.tool_choice["function"]["name"].as_str();
        let is_offered = |tool: &&Value| forced.is_none_or(|name| tool["function"]["name"] == name);
        let tools: Option<Vec<_>> = tools.map(|tools| tools.iter().filter(is_offered).collect());
        let must_call = tools.is_some() && (forced.is_some() || self.tool_choice == "required");
        let thinks =
            !must_call && self.reasoning_effort != "none" && self.chat_template_kwargs["enable_thinking"] != false;
        let mut text = (template.render(&messages, tools.as_deref(), thinks))
            .map_err(|error| Refusal::invalid(format!("The model's chat template refused the messages: {error}")))?;
        let opening = if text.trim_end().ends_with("<think>") {
            "<think>"
        } else if must_call {
            text += CALL;
            CALL
        } else {
            ""
        };
        Ok(Prompt { text, opening, has_tools: tools.is_some() })
    }

    /// Sampling is not constrained, so the model is only told.
    fn ask_for_json(&self, messages: &mut Vec<Value>) {
        let wish = match self.response_format["type"].as_str() {
            Some("json_object") => "Answer with JSON only.".into(),
            Some("json_schema") => {
                format!(
                    "Answer with JSON only, matching this schema: {}",
                    self.response_format["json_schema"]["schema"]
                )
            }
            _ => return,
        };
        if messages[0]["role"] == "system" {
            messages[0]["content"] =
                format!("{}\n\n{wish}", messages[0]["content"].as_str().unwrap_or_default()).into();
        } else {
            messages.insert(0, json!({ "role": "system", "content": wish }));
        }
    }
}

/// Templates expect content as one string, and a call's arguments as an object.
fn plain(message: &Map<String, Value>) -> Result<Value, Refusal> {
    let mut message = Value::Object(message.clone());
    message["content"] = match message["content"].take() {
        Value::String(text) => text.into(),
        Value::Array(parts) => {
            let texts: Option<Vec<_>> = parts.iter().map(|part| part["text"].as_str()).collect();
            texts.ok_or_else(|| Refusal::invalid("This model does not support image input."))?.join("\n").into()
        }
        Value::Null => "".into(),
        _ => return Err(Refusal::invalid("A message's content is neither text nor a list of parts.")),
    };
    if message["role"] == "developer" {
        message["role"] = "system".into();
    }
    let calls = message.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten();
    for arguments in calls.filter_map(|call| call.pointer_mut("/function/arguments")) {
        if let Some(parsed) = arguments.as_str().and_then(|text| serde_json::from_str(text).ok()) {
            *arguments = parsed;
        }
    }
    Ok(message)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEMPLATE: &str = "{% if tools %}Use <tool_call>: {{ tools | map(attribute='function') | list | tojson }}{% endif %}\
        {% for message in messages %}[{{ message.role }}]{{ message.content.strip() }}\
        {% for call in message.tool_calls %}{{ call.function.arguments | tojson }}{% endfor %}{% endfor %}\
        [assistant]{% if enable_thinking %}<think>{% endif %}";

    fn prompt(request: Value) -> Result<(String, &'static str), Value> {
        let request: Request = serde_json::from_value(request).unwrap();
        let prompt = request.prompt(&Template::new(TEMPLATE, "", "").unwrap());
        prompt.map(|prompt| (prompt.text, prompt.opening)).map_err(|refusal| refusal.body["error"]["message"].clone())
    }

    #[test]
    fn parts_calls_and_a_forced_tool_reach_the_template_as_it_expects_them() {
        let messages = json!([
            { "role": "user", "content": [{ "type": "text", "text": " a" }, { "type": "text", "text": "b" }] },
            { "role": "assistant", "content": null, "tool_calls": [{ "function": { "arguments": "{\"z\":\"<é>\",\"a\":[1,2]}" } }] },
            { "role": "tool", "content": "3" },
        ]);
        let history = "[user]a\nb[assistant]{\"z\": \"<é>\", \"a\": [1, 2]}[tool]3[assistant]";
        assert_eq!(prompt(json!({ "messages": messages })), Ok((format!("{history}<think>"), "<think>")));
        assert_eq!(prompt(json!({ "messages": messages, "reasoning_effort": "none" })), Ok((history.into(), "")));

        let tools = json!([{ "function": { "name": "add" } }, { "function": { "name": "halve" } }]);
        let forced = prompt(json!({ "messages": messages, "tools": tools, "tool_choice": tools[1] }));
        assert_eq!(forced, Ok((format!("Use <tool_call>: [{{\"name\": \"halve\"}}]{history}{CALL}"), CALL)));
    }

    #[test]
    fn tools_are_refused_for_a_template_without_them() {
        let template = Template::new("{{ messages[0].content }}", "", "").unwrap();
        let request = json!({ "messages": [{ "role": "user" }], "tools": [{ "function": { "name": "add" } }] });
        let refusal = serde_json::from_value::<Request>(request).unwrap().prompt(&template).err().unwrap();
        assert_eq!(refusal.body["error"]["message"], "This model does not support tools.");
    }

    #[test]
    fn a_picture_is_refused() {
        let request = json!({ "messages": [{ "role": "user", "content": [{ "type": "image_url" }] }] });
        assert_eq!(prompt(request), Err("This model does not support image input.".into()));
    }
}
