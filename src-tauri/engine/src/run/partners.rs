//! Other agents as tools: one that takes over the run, and one that is consulted in a run of its own.

use bobbin_domain::{Agent, AgentSpec, Budget, CallState, EventKind, Handoff, Message, Outcome, Recipient};
use bobbin_domain::{Result, Role, Run, RunId, RunStatus, Stage, ToolCall, ToolResult, ToolSpec, limits};
use bobbin_store::{ThreadChange, Writer};
use serde_json::json;

use super::{Journal, Runner};
use crate::runs::author_of;

const NAME_BYTES: usize = 48;

#[derive(Clone)]
pub struct Partner {
    pub tool: ToolSpec,
    pub agent: Agent,
    pub takes_over: bool,
}

/// Those of `agents` that it works with, each under a name of its own.
pub fn partners_of(spec: &AgentSpec, agents: &[Agent]) -> Vec<Partner> {
    let mut partners: Vec<Partner> = Vec::new();
    for (takes_over, ids) in [(true, &spec.handoffs), (false, &spec.consults)] {
        for agent in agents.iter().filter(|agent| ids.contains(&agent.id)) {
            let AgentSpec { name, description, .. } = &agent.spec;
            let snake = name
                .to_lowercase()
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join("_");
            let stem = format!(
                "{}_{}",
                if takes_over { "transfer_to" } else { "ask" },
                &snake[..snake.floor_char_boundary(NAME_BYTES)]
            );
            let mut names = (1..).map(|count| if count == 1 { stem.clone() } else { format!("{stem}_{count}") });
            let is_free =
                |name: &String| spec.grant(name).is_none() && partners.iter().all(|other| other.tool.name != *name);
            let input = json!({ "type": "string", "description": "All that it needs to know. It sees nothing else." });
            let (purpose, parameters) = match takes_over {
                true => (
                    format!("Hands this conversation over to {name}, who goes on with it."),
                    json!({ "type": "object", "properties": {} }),
                ),
                false => (
                    format!("Asks {name}, and returns the answer to you."),
                    json!({ "type": "object", "properties": { "input": input }, "required": ["input"] }),
                ),
            };
            let description = format!("{purpose} {description}").trim_end().into();
            let tool = ToolSpec { name: names.find(is_free).unwrap_or_default(), description, parameters };
            partners.push(Partner { tool, agent: agent.clone(), takes_over });
        }
    }
    partners
}

impl Runner {
    /// Ends the call, or returns the run that will answer it. A handoff takes effect once all calls have ended.
    pub(super) async fn delegate(
        &mut self,
        writer: &mut Writer,
        message: &mut Message,
        index: usize,
        partner: Partner,
    ) -> Result<Option<Runner>> {
        let has_handed_over = handoff_in(message).is_some();
        let call = super::gate::nth_call(message, index);
        let input = call.parsed_arguments().ok().and_then(|arguments| Some(arguments["input"].as_str()?.to_owned()));
        let Agent { id, spec, .. } = &partner.agent;
        let (depth, most) = (limits::CONSULTATION_DEPTH, limits::CONSULTATIONS_PER_RUN);
        let refusal =
            match (author_of(writer, &partner.agent, None).await, input.filter(|input| !input.trim().is_empty())) {
                (Err(error), _) => error.message,
                _ if partner.takes_over && has_handed_over => "Ignored: another agent takes over already.".into(),
                _ if partner.takes_over => {
                    let handoff = Some(Handoff {
                        from: self.agent.clone(),
                        to: id.clone(),
                        name: spec.name.clone(),
                        colour: spec.colour,
                    });
                    let output = json!({ "assistant": spec.name }).to_string();
                    self.journal.end_call(call, ToolResult { handoff, ..ToolResult::new(Outcome::Succeeded, output) });
                    return Ok(None);
                }
                (_, None) => "The arguments are not valid: give the question as the string input.".into(),
                _ if self.lineage.callers.len() >= depth => {
                    format!("Consultations can be at most {depth} deep. Answer by yourself.")
                }
                _ if writer.consultations(self.journal.run.outermost()).await?.len() >= most as usize => {
                    format!("A run can have at most {most} consultations. Answer by yourself.")
                }
                (Ok((author, model)), Some(input)) => {
                    let outer = &self.journal.run;
                    let branch = writer.hidden_branch(&outer.thread_id).await?;
                    writer.append_message(branch, &Message::new(Role::User, input)).await?;
                    let (group, consulted_by, budget) =
                        (outer.group.clone(), Some(outer.outermost().clone()), Budget::of(&spec.limits));
                    let run = Run {
                        group,
                        consulted_by,
                        budget,
                        ..Run::queued(outer.thread_id.clone(), branch, author, model, self.engine.owner()?)
                    };
                    writer.create_run(&run).await?;
                    call.state = CallState::Consulting { run: run.id.clone() };
                    return self.runner_below(writer, run, None).await.map(Some);
                }
            };
        self.journal.end_call(call, ToolResult::new(Outcome::Failed, refusal));
        Ok(None)
    }

    /// Takes up a consultation that waited for the user.
    pub(super) async fn rejoin(&self, writer: &mut Writer, id: &RunId) -> Result<Runner> {
        let mut run = writer.run(id).await?;
        run.advance(RunStatus::Queued)?;
        run.owner = Some(self.engine.owner()?);
        let calls = writer.last_message(run.branch).await?;
        self.runner_below(writer, run, calls).await
    }

    async fn runner_below(&self, writer: &mut Writer, run: Run, calls: Option<Message>) -> Result<Runner> {
        let (agent, spec) = writer.revision(&run.author.revision).await?;
        let journal = Journal::new(&self.engine, run);
        let rules = self.lineage.rules.iter().chain(&self.spec.guardrails);
        let rules = super::guard::passed_on(rules, &[Stage::Input, Stage::Tools], Some(&self.journal.run.model));
        let mut inner = Runner::below(journal, agent, spec, self.lineage.through(&self.agent, rules), &self.stop);
        inner.calls = calls;
        inner.journal.save_status(writer).await.map(|()| inner)
    }

    /// What the consulted agent said last, or why it did not finish.
    pub(super) async fn answer_of(&self, inner: &Run) -> Result<bobbin_tools::Output> {
        let last = self.engine.store.read().await?.last_message(inner.branch).await?;
        let text = last
            .filter(|last| last.role == Role::Assistant && last.counts())
            .map(|last| last.text())
            .unwrap_or_default();
        Ok(match inner.shortfall() {
            Some(why) => bobbin_tools::Output::failure(
                format!("{text}\n[{} did not finish. {why}]", inner.author.agent).trim_start().into(),
            ),
            None => text.into(),
        })
    }

    /// The run goes on as the other agent's, and so does the thread.
    pub(super) async fn hand_over(&mut self, Handoff { to, .. }: Handoff) -> Result<()> {
        let mut writer = self.engine.write().await?;
        let agent = crate::agents::agent_with_id(&mut writer, &to).await?;
        let run = &mut self.journal.run;
        (run.author, run.model) = author_of(&mut writer, &agent, None).await?;
        run.overrides.handed_over = true;
        run.budget = run.budget.within(Budget::of(&agent.spec.limits));
        self.lineage.set_budget(run.budget);
        writer.save_takeover(run).await?;
        let thread = writer.thread(&run.thread_id).await?;
        if thread.branch == run.branch && thread.comparing.is_none() {
            writer
                .change_thread(&thread.id, &ThreadChange::Recipient(Recipient { agent: Some(to), model: None }))
                .await?;
        }
        self.journal.tell(EventKind::AgentUpdated { agent: agent.spec.name.clone() });
        (self.agent, self.spec, self.correction) = (agent.id, agent.spec, None);
        writer.commit().await.map(|()| self.journal.show_status())
    }
}

pub fn handoff_in(message: &Message) -> Option<Handoff> {
    let handoff =
        |call: &ToolCall| if let CallState::Ended(result) = &call.state { result.handoff.clone() } else { None };
    message.tool_calls().find_map(handoff)
}
