//! Where an agent's guardrails act: on a prompt, on an answer, and on a tool's arguments and result.

use bobbin_domain::{
    Check, Delta, Guardrail, Mark, Message, ModelRef, Part, REDACTED, Result, Role, Sieve, Stage, ToolCall,
};
use bobbin_store::Durability;

use super::Runner;

const WITHHELD: &str = "[A guardrail has withheld this message.]";

fn withhold(message: &mut Message) {
    message.parts.retain(|part| matches!(part, Part::Guarded(_)));
    message.parts.push(Part::Text { text: WITHHELD.into() });
}

fn fail_if_blocked(marks: &[Mark]) -> Result<()> {
    marks.iter().find(|mark| mark.blocks()).map_or(Ok(()), |mark| Err(mark.error()))
}

/// These rules as another agent follows them. A question is still put to its owner's `model`.
pub(super) fn passed_on<'a>(
    rules: impl IntoIterator<Item = &'a Guardrail>,
    stages: &[Stage],
    model: Option<&ModelRef>,
) -> Vec<Guardrail> {
    let pass = |rule: &Guardrail| Guardrail {
        stages: rule.stages.iter().copied().filter(|stage| stages.contains(stage)).collect(),
        model: rule.model.as_ref().or(model).filter(|_| rule.check == Check::Question).cloned(),
        ..rule.clone()
    };
    rules.into_iter().map(pass).filter(|rule| !rule.stages.is_empty()).collect()
}

impl Runner {
    fn questions(&self, stage: Stage) -> Vec<Guardrail> {
        self.sieve.rules(stage).filter(|rule| rule.check == Check::Question).cloned().collect()
    }

    /// Makes the messages fit to be sent. If they `end_with_question`, a block of that fails the run.
    pub(super) async fn screen(&mut self, mut messages: Vec<&mut Message>, end_with_question: bool) -> Result<()> {
        let question = messages.iter().rposition(|message| message.role == Role::User).filter(|_| end_with_question);
        let marks = self.sift_input(&mut messages, question).await?;
        for (message, marks) in messages.iter().zip(&marks).filter(|(message, _)| message.role == Role::User) {
            if !message.marks().eq(marks) {
                self.save_marks(message, marks).await?;
            }
        }
        question.map_or(Ok(()), |index| fail_if_blocked(&marks[index]))
    }

    /// Returns the rules that act on each message.
    async fn sift_input(&mut self, messages: &mut [&mut Message], question: Option<usize>) -> Result<Vec<Vec<Mark>>> {
        let mut marks = vec![Vec::new(); messages.len()];
        for (index, message) in messages.iter_mut().enumerate() {
            // A block of the question is decided anew: the user may have changed the rule, or the agent.
            let holds = |mark: &&Mark| mark.stage == Stage::Input && !(mark.blocks() && Some(index) == question);
            marks[index] = message.marks().filter(|_| message.role == Role::User).filter(holds).cloned().collect();
            let earlier: Vec<_> = marks[index].iter().map(|mark| mark.rule.clone()).collect();
            if marks[index].iter().any(Mark::withholds) {
                withhold(message);
            } else if !earlier.is_empty() {
                Sieve::new(&earlier)?.sift_message(Stage::Input, message);
            }
            if self.sieve.checks(Stage::Input) {
                marks[index].extend(self.sieve.sift_message(Stage::Input, message));
            }
        }
        // After the patterns, so that no key goes to the model that checks.
        for rule in self.questions(Stage::Input) {
            let is_open = |index: &usize| {
                messages[*index].role == Role::User
                    && messages[*index].text() != WITHHELD
                    && !marks[*index].iter().any(Mark::blocks)
            };
            let open: Vec<_> = (0..messages.len()).filter(is_open).collect();
            let texts: Vec<_> = open.iter().map(|index| messages[*index].text()).collect();
            for (index, _) in
                open.into_iter().zip(self.judge(&rule, Stage::Input, &texts).await?).filter(|(_, is_yes)| *is_yes)
            {
                marks[index].push(rule.mark(Stage::Input));
                withhold(messages[index]);
            }
        }
        for (message, marks) in messages.iter_mut().zip(&marks) {
            if message.role == Role::User && marks.iter().any(Mark::blocks) {
                withhold(message);
            }
        }
        Ok(marks)
    }

    /// For text that goes along with the user's message. The next answer says which rules acted on `what`.
    pub(super) async fn screen_aside(&mut self, message: &mut Message, what: &str) -> Result<Vec<Mark>> {
        let marks = self.sift_input(&mut [message], None).await?.remove(0);
        let marks: Vec<_> = marks.into_iter().map(|mark| mark.about(what)).collect();
        for mark in &marks {
            if !self.marks_aside.contains(mark) {
                self.journal.tell(mark.into());
                self.marks_aside.push(mark.clone());
            }
        }
        self.journal.show();
        Ok(marks)
    }

    /// The user typed them, so a block fails the run.
    pub(super) async fn screen_extra_instructions(&mut self) -> Result<String> {
        let mut extra = Message::new(Role::User, self.journal.run.overrides.instructions.clone());
        if !extra.text().trim().is_empty() {
            fail_if_blocked(&self.screen_aside(&mut extra, "the extra instructions").await?)?;
        }
        Ok(extra.text())
    }

    /// The agent's own rules, those of its callers, and the input rules of those who had the run before it.
    pub(super) async fn gather_rules(&self) -> Result<Sieve> {
        let (run, mut rules) = (&self.journal.run, self.lineage.rules.clone());
        if run.turns > 0 {
            let mut reader = self.engine.store.read().await?;
            let mut revisions: Vec<_> =
                reader.steps(&run.id).await?.into_iter().map(|step| step.author.revision).collect();
            revisions.dedup();
            for revision in revisions.iter().filter(|revision| **revision != run.author.revision) {
                let (_, spec) = reader.revision(revision).await?;
                rules.extend(passed_on(&spec.guardrails, &[Stage::Input], spec.model.as_ref()));
            }
        }
        let mut distinct = self.spec.guardrails.clone();
        for rule in rules {
            if !distinct.contains(&rule) {
                distinct.push(rule);
            }
        }
        Sieve::new(&distinct)
    }

    async fn save_marks(&mut self, message: &Message, marks: &[Mark]) -> Result<()> {
        let mut writer = self.engine.store.write(Durability::Process).await?;
        let mut stored = writer.message(&message.id).await?;
        let is_lifted = |old: &Mark| old.blocks() && !marks.contains(old) && message.marks().any(|seen| seen == old);
        stored.parts.retain(|part| !matches!(part, Part::Guarded(old) if is_lifted(old)));
        for mark in marks.iter().filter(|mark| !message.marks().any(|seen| seen == *mark)) {
            self.add_mark(&mut stored, mark.clone());
        }
        writer.save_message(&stored).await?;
        writer.hold_files(&self.journal.run.thread_id, &stored).await?;
        if stored.is_withheld() {
            self.library.to_lay_out.retain(|file| stored.attachments().all(|withheld| withheld.file != file.file));
        }
        self.journal.commit(writer).await
    }

    pub(super) fn add_mark(&mut self, message: &mut Message, mark: Mark) {
        self.journal.tell((&mark).into());
        if !message.marks().any(|other| *other == mark) {
            message.parts.push(Part::Guarded(mark));
        }
    }

    /// The patterns have had their turn. Returns whether a question's answer means that the whole has to go.
    async fn ask_about(&mut self, stage: Stage, text: String, marks: &mut Vec<Mark>) -> Result<bool> {
        let texts = [text];
        for rule in self.questions(stage) {
            if !marks.iter().any(Mark::blocks) && self.judge(&rule, stage, &texts).await? == [true] {
                marks.push(rule.mark(stage));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Checks an answer that was held back. Returns whether it was changed.
    pub(super) async fn check_output(&mut self, deltas: &mut Vec<Delta>) -> Result<bool> {
        // A citation in mid-sentence must not part a key from its rest.
        let (sources, rest): (Vec<_>, Vec<_>) = deltas.drain(..).partition(|delta| matches!(delta, Delta::Source(_)));
        let (mut checked, mut marks, mut whole) = (Vec::new(), Vec::new(), Vec::new());
        rest.into_iter().chain(sources).for_each(|delta| delta.join(&mut checked));
        for delta in &mut checked {
            if let Delta::Text(text) | Delta::Reasoning(text) = delta {
                self.sieve.sift(Stage::Output, text, &mut marks);
                whole.push(text.clone());
            }
        }
        if self.ask_about(Stage::Output, whole.join("\n\n"), &mut marks).await? {
            checked.retain(|delta| matches!(delta, Delta::CallStarted { .. } | Delta::CallArguments { .. }));
            checked.insert(0, Delta::Text(REDACTED.into()));
        }
        if let Some(block) = marks.iter().find(|mark| mark.blocks()) {
            self.journal.tell(block.into());
            return Err(block.error());
        }
        let is_changed = !marks.is_empty();
        *deltas = checked.into_iter().chain(marks.into_iter().map(|mark| Delta::Guarded(mark.into()))).collect();
        Ok(is_changed)
    }

    /// Redacts the arguments. The error is what the model is told in place of a result.
    pub(super) async fn check_call(&mut self, call: &mut ToolCall, marks: &mut Vec<Mark>) -> Result<(), String> {
        self.sieve.sift_arguments(Stage::Tools, &mut call.arguments, marks);
        let asking = self.ask_about(Stage::Tools, format!("{} {}", call.name, call.arguments), marks).await;
        // Nothing would be left of a call that is redacted whole.
        let is_gone = asking.map_err(|error| error.message)?;
        match marks.iter().find(|mark| mark.blocks()).or(marks.last().filter(|_| is_gone)) {
            Some(mark) => Err(format!("The guardrail “{}” blocked this call. It did nothing.", mark.rule.name())),
            None => Ok(()),
        }
    }

    /// Returns whether the model may have what is left of it.
    pub(super) async fn check_result(&mut self, text: &mut String, marks: &mut Vec<Mark>) -> bool {
        self.sieve.sift(Stage::Tools, text, marks);
        *text = match self.ask_about(Stage::Tools, text.clone(), marks).await {
            Ok(false) if !marks.iter().any(Mark::blocks) => return true,
            Ok(_) => "The tool has run, but a guardrail has withheld its result.".into(),
            Err(error) => format!("The tool has run. {error}"),
        };
        false
    }
}
