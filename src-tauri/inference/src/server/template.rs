//! A model's own chat template, in the surroundings that the transformers library gives it.

use bobbin_domain::Timestamp;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, Serde};
use minijinja::{Environment, Error, ErrorKind};
use serde_json::{Value, json};

use super::python_json;
use super::splitter::CALL;
use crate::Fallible;

const NAME: &str = "chat";
/// Far more steps than the longest conversation takes, so that only an endless template runs out.
const FUEL: u64 = 50_000_000;

pub struct Template {
    environment: Environment<'static>,
    /// Whether it asks for calls as JSON within `<tool_call>`, the one format that is understood.
    pub calls_tools: bool,
    pub reasons: bool,
}

impl Template {
    pub fn new(source: &str, beginning: &str, end: &str) -> Fallible<Self> {
        let mut template = Self { environment: surroundings(beginning, end)?, calls_tools: false, reasons: false };
        let broken = |error| format!("its chat template does not work: {error}");
        template.environment.add_template_owned(NAME, source.to_owned()).map_err(broken)?;
        let greeting = [json!({ "role": "user", "content": "Hello" })];
        let [thinking, hasty] = [true, false].map(|thinks| template.render(&greeting, None, thinks).map_err(broken));
        // A template that only cleans up earlier thoughts belongs to a model that has none.
        template.reasons = thinking?.contains("<think>") || hasty?.contains("<think>");
        let function =
            json!({ "name": "greet", "description": "", "parameters": { "type": "object", "properties": {} } });
        let offer = template.render(&greeting, Some(&[&json!({ "type": "function", "function": function })]), true);
        template.calls_tools = offer.is_ok_and(|offer| offer.contains(CALL) && !offer.contains("<function="));
        Ok(template)
    }

    pub fn render(&self, messages: &[Value], tools: Option<&[&Value]>, thinks: bool) -> Result<String, Error> {
        let context =
            json!({ "messages": messages, "tools": tools, "add_generation_prompt": true, "enable_thinking": thinks });
        self.environment.get_template(NAME)?.render(Serde(&context))
    }
}

fn surroundings(beginning: &str, end: &str) -> Result<Environment<'static>, Error> {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.set_fuel(Some(FUEL));
    environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    environment.add_global("bos_token", beginning.to_owned());
    environment.add_global("eos_token", end.to_owned());
    environment.add_function("raise_exception", |message: String| Err::<String, _>(failure(message)));
    environment.add_function("strftime_now", |pattern: String| Timestamp::now().local(&pattern));
    // As in Python, or `tools is iterable` would hold when there are none.
    environment.add_test("iterable", |value: minijinja::Value| !value.is_none() && value.try_iter().is_ok());
    environment.add_filter("tojson", |value: minijinja::Value, options: Kwargs| {
        python_json::write(&value, options.get("indent")?).map_err(failure)
    });
    Ok(environment)
}

fn failure(cause: impl ToString) -> Error {
    Error::new(ErrorKind::InvalidOperation, cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abilities_are_read_from_what_the_template_writes() {
        let expected = [
            ("{{ messages[0].content.split('<think>')[-1] }}", false, false),
            ("{% if not enable_thinking %}<think></think>{% endif %}", false, true),
            ("{% if tools is iterable and tools | length %}<tool_call>{% endif %}", true, false),
            ("{% if tools %}<tool_call><function=name>{% endif %}", false, false),
            ("{% if tools %}{{ raise_exception('No <tool_call>.') }}{% endif %}", false, false),
        ];
        for (source, calls_tools, reasons) in expected {
            let template = Template::new(source, "", "").unwrap();
            assert_eq!((template.calls_tools, template.reasons), (calls_tools, reasons), "{source}");
        }
    }
}
