//! An agent as one Markdown file. It names its provider, tools and partners, and holds nothing of theirs.

use bobbin_domain::{Agent, AgentId, AgentSpec, Error, ErrorCode, ModelRef, Provider, Result};
use bobbin_domain::{Approval, ToolGrant, from_word, plain, same_name, word};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use ts_rs::TS;

use crate::agents::agent_with_id;
use crate::names::unknown_name;
use crate::{Engine, Upload, front_matter};

const VERSION: u64 = 1;
const GROUPS: [&str; 2] = ["generation", "limits"];
const PARTNERS: [&str; 2] = ["handoffs", "consults"];
const TEMPLATES: [&str; 4] = [
    include_str!("../templates/analyst.md"),
    include_str!("../templates/coder.md"),
    include_str!("../templates/editor.md"),
    include_str!("../templates/researcher.md"),
];

type Fields = Map<String, Value>;

#[derive(Clone, Debug, Serialize, TS)]
pub struct ImportedAgent {
    pub agent: Agent,
    /// Sentences on what it named that is not here.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Template {
    pub name: String,
    pub description: String,
}

/// A list, or one line with commas.
fn list(value: Option<Value>) -> Vec<Value> {
    match value {
        Some(Value::Array(items)) => items,
        Some(Value::Object(pairs)) => {
            pairs.iter().map(|(name, value)| format!("{name}={}", plain(value)).into()).collect()
        }
        Some(line) => plain(&line).split(',').map(str::trim).filter(|item| !item.is_empty()).map(Into::into).collect(),
        None => Vec::new(),
    }
}

/// Writes a `model` that refers to a provider as the two names.
fn name_model(fields: &mut Fields, providers: &[Provider]) {
    if let Some(Ok(ModelRef { provider, model })) = fields.shift_remove("model").map(serde_json::from_value) {
        fields.extend(
            providers
                .iter()
                .find(|known| known.id == provider)
                .map(|known| ("provider".into(), known.name.as_str().into())),
        );
        fields.insert("model".into(), model.into());
    }
}

/// The reverse. Returns the model's name if its provider is not here.
fn find_model(fields: &mut Fields, providers: &[Provider]) -> Option<String> {
    let (provider, model) =
        (fields.remove("provider").map(|name| plain(&name)).unwrap_or_default(), plain(&fields.remove("model")?));
    let Some(provider) = providers.iter().find(|known| same_name(&known.name, &provider)) else { return Some(model) };
    fields.insert("model".into(), json!(ModelRef { provider: provider.id.clone(), model }));
    None
}

fn rules(fields: &mut Fields) -> impl Iterator<Item = &mut Fields> {
    fields.get_mut("guardrails").and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}

fn lower_case(value: &mut Value) {
    match value {
        Value::String(text) => *text = text.trim().to_lowercase(),
        Value::Array(items) => items.iter_mut().for_each(lower_case),
        _ => {}
    }
}

/// `last` is what was set last, and so to blame.
fn spec_from(all: &Value, last: &str) -> Result<AgentSpec> {
    AgentSpec::deserialize(all)
        .map_err(|error| Error::invalid(format!("This agent's {last} is not valid.")).with_detail(error))
}

fn templates() -> impl Iterator<Item = (Fields, String)> {
    TEMPLATES.into_iter().flat_map(|text| front_matter::split("", text))
}

impl Engine {
    pub async fn agent_file(&self, id: &AgentId) -> Result<String> {
        let spec = agent_with_id(&mut self.store.read().await?, id).await?.spec;
        let (agents, providers) = (self.agents().await?, self.providers().await?);
        let (mut all, usual) =
            (json!(AgentSpec { instructions: String::new(), ..spec.clone() }), json!(AgentSpec::default()));
        all["tools"] =
            Fields::from_iter(spec.tools.iter().map(|grant| (grant.tool.clone(), word(&grant.approval).into()))).into();
        for (key, ids) in PARTNERS.into_iter().zip([&spec.handoffs, &spec.consults]) {
            all[key] =
                agents.iter().filter(|agent| ids.contains(&agent.id)).map(|agent| agent.spec.name.as_str()).collect();
        }
        let mut fields = Fields::from_iter([("bobbin".into(), VERSION.into())]);
        for (key, value) in all.as_object().into_iter().flatten() {
            let own = match value.as_object().filter(|_| GROUPS.contains(&key.as_str())) {
                Some(group) => group.iter().map(|(inner, value)| (inner, value, &usual[key][inner])).collect(),
                None => vec![(key, value, &usual[key])],
            };
            let is_set = |(_, value, usual): &(_, &Value, &Value)| value != usual && **value != json!({});
            fields.extend(own.into_iter().filter(is_set).map(|(key, value, _)| (key.clone(), value.clone())));
            if key == "model" {
                name_model(&mut fields, &providers);
            }
        }
        rules(&mut fields).for_each(|rule| name_model(rule, &providers));
        Ok(front_matter::join(&fields, &spec.instructions))
    }

    pub async fn export_agent(&self, id: &AgentId, file: &std::path::Path) -> Result<()> {
        let unsaved =
            |error| Error::new(ErrorCode::Storage, format!("{} cannot be written.", file.display())).with_detail(error);
        std::fs::write(file, self.agent_file(id).await?).map_err(unsaved)
    }

    /// Until the user trusts it, each of its calls asks.
    pub async fn import_agent(&self, upload: Upload) -> Result<ImportedAgent> {
        let (fields, instructions) = front_matter::read(upload).await?;
        let (spec, remarks) = self.spec_of(fields, instructions).await?;
        Ok(ImportedAgent { agent: self.add_agent_like(spec, false).await?, remarks })
    }

    pub fn templates(&self) -> Vec<Template> {
        templates()
            .map(|(fields, _)| Template { name: plain(&fields["name"]), description: plain(&fields["description"]) })
            .collect()
    }

    /// On the default agent's model.
    pub async fn template(&self, name: &str) -> Result<AgentSpec> {
        let template = templates().find(|(fields, _)| same_name(&plain(&fields["name"]), name));
        let (fields, instructions) = template
            .ok_or_else(|| unknown_name("template", name, self.templates().iter().map(|one| one.name.as_str())))?;
        let spec = self.spec_of(fields, instructions).await?.0;
        let (new, agents) = (self.new_agent_spec(None).await?, self.agents().await?);
        let is_taken = agents.iter().any(|agent| agent.spec.colour == spec.colour);
        Ok(AgentSpec { model: new.model, colour: if is_taken { new.colour } else { spec.colour }, ..spec })
    }

    async fn spec_of(&self, mut fields: Fields, instructions: String) -> Result<(AgentSpec, Vec<String>)> {
        if fields.remove("bobbin").and_then(|version| version.as_u64()) > Some(VERSION) {
            return Err(Error::new(
                ErrorCode::NewerData,
                "This agent was exported by a newer Bobbin. Update Bobbin to import it.",
            ));
        }
        let (agents, providers, skills) = (self.agents().await?, self.providers().await?, self.skills().await?);
        let (mut all, mut remarks, mut tools) =
            (json!(AgentSpec { instructions, ..AgentSpec::default() }), Vec::new(), Vec::new());
        let unknown_model = |model| format!("The provider of {model} is not here. Choose a model.");
        remarks.extend(find_model(&mut fields, &providers).map(unknown_model));
        for rule in rules(&mut fields) {
            *rule = std::mem::take(rule).into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect();
            let provider = rule.get("provider").map(plain).unwrap_or_default();
            if let Some(model) = find_model(rule, &providers) {
                // Without a model the question would go to the agent's own, which may be what it guards against.
                rule.insert("model".into(), json!(ModelRef { provider: provider.into(), model: model.clone() }));
                remarks.push(format!(
                    "The provider of {model} is not here. Its guardrail blocks until you choose a model."
                ));
            }
            rule.iter_mut().filter(|(key, _)| *key != "text").for_each(|(_, value)| lower_case(value));
        }
        let mut absent =
            |what: &str, name: &str| remarks.push(format!("There is no {what} {name} here, so it was left out."));
        for item in list(fields.remove("tools")).iter().map(plain) {
            let (name, approval) =
                item.split_once('=').map_or((&*item, None), |(name, approval)| (name, Some(approval)));
            let approval = approval.map(|approval| from_word(&approval.trim().to_lowercase()).unwrap_or(Approval::Ask));
            match self.tool_named(name.trim()).await {
                Ok(usual) => tools.push(ToolGrant { approval: approval.unwrap_or(usual.approval), ..usual }),
                Err(_) => absent("tool", name),
            }
        }
        for key in PARTNERS {
            let id_of = |name: &str| {
                agents.iter().find(|agent| same_name(&agent.spec.name, name)).map(|agent| agent.id.as_str())
            };
            let names = list(fields.remove(key)).into_iter().map(|name| plain(&name));
            all[key] = names
                .filter_map(|name| {
                    id_of(&name).or_else(|| {
                        absent("agent", &name);
                        None
                    })
                })
                .collect();
        }
        let names = list(fields.remove("skills")).into_iter().map(|name| plain(&name).to_lowercase());
        let (here, missing): (Vec<_>, Vec<_>) = names.partition(|name| skills.iter().any(|skill| skill.name == *name));
        missing.iter().for_each(|name| absent("skill", name));
        (all["skills"], all["tools"]) = (json!(here), json!(tools));
        for (key, mut value) in fields {
            match key.as_str() {
                "colour" | "effort" => lower_case(&mut value),
                "name" | "description" => value = plain(&value).into(),
                _ => {}
            }
            let group = GROUPS.into_iter().find(|group| all[group].get(&key).is_some());
            let holder = match group {
                Some(group) => &mut all[group],
                None => &mut all,
            };
            match holder.get_mut(&key) {
                Some(setting) => *setting = value,
                None => {
                    remarks.push(format!("Bobbin has no setting {key}, so it was left out."));
                    continue;
                }
            }
            spec_from(&all, &key)?;
        }
        Ok((spec_from(&all, "front matter")?, remarks))
    }
}
