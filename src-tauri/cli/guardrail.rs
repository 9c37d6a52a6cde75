use bobbin_domain::{Agent, Check, Error, GuardAction, Guardrail, ModelRef, Result, Stage, word};
use bobbin_engine::Engine;

use crate::{input, output};

const EXAMPLES: &str = "\
Examples:
  bobbin guardrail add Helper keys --action redact
  bobbin guardrail add Helper pattern 'project (falcon|heron)' --on input
  bobbin guardrail add Helper question 'Does this give medical advice?' --on output";

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Give an agent a guardrail
    #[command(after_help = EXAMPLES)]
    Add {
        agent: String,
        /// keys, cards, pattern or question
        #[arg(value_parser = input::word::<Check>)]
        check: Check,
        /// The regular expression, or the question to which yes means that it acts
        #[arg(default_value = "", hide_default_value = true, allow_hyphen_values = true)]
        text: String,
        #[arg(long, value_name = "STAGES", value_delimiter = ',', default_value = "input,output,tools", value_parser = input::word::<Stage>)]
        on: Vec<Stage>,
        /// block or redact
        #[arg(long, default_value = "block", value_parser = input::word::<GuardAction>)]
        action: GuardAction,
        /// The model that is asked the question [default: the run's own]
        #[arg(long, value_name = "ID", requires = "provider")]
        model: Option<String>,
        #[arg(long, value_name = "NAME", requires = "model")]
        provider: Option<String>,
    },
    /// List an agent's guardrails
    List {
        agent: String,
        #[arg(long)]
        json: bool,
    },
    /// Remove one, by its number in the list
    Remove { agent: String, number: usize },
}

pub async fn perform(engine: &Engine, verb: Verb) -> Result<()> {
    let (Verb::Add { agent, .. } | Verb::List { agent, .. } | Verb::Remove { agent, .. }) = &verb;
    let Agent { id, mut spec, .. } = engine.agent_named(agent).await?;
    match verb {
        Verb::List { json: true, .. } => return output::json(&spec.guardrails),
        Verb::List { .. } => {
            let stages = |rule: &Guardrail| rule.stages.iter().map(word).collect::<Vec<_>>().join(",");
            let rows = (1..)
                .zip(&spec.guardrails)
                .map(|(number, rule): (u32, _)| [number.to_string(), word(&rule.action), stages(rule), rule.name()]);
            return output::table(rows, "No guardrails.");
        }
        Verb::Add { check, text, on, action, model, provider, .. } => {
            let model = match provider.zip(model) {
                Some((provider, model)) => {
                    Some(ModelRef { provider: engine.provider_named(&provider).await?.id, model })
                }
                None => None,
            };
            spec.guardrails.push(Guardrail { check, text, model, stages: on, action });
        }
        Verb::Remove { number, .. } if (1..=spec.guardrails.len()).contains(&number) => {
            _ = spec.guardrails.remove(number - 1)
        }
        Verb::Remove { number, .. } => return Err(Error::invalid(format!("{} has no guardrail {number}.", spec.name))),
    }
    engine.save_agent(Some(id), spec).await.map(drop)
}
