//! Where a run stands among those that consult each other.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bobbin_domain::{AgentId, Budget, Guardrail, Run, Usage};

/// A run's budget, and what it and those below it have used. Estimated where a service does not say.
type Tab = Arc<Mutex<(Budget, Usage)>>;

#[derive(Clone, Default)]
pub struct Lineage {
    /// The agents through which this one was reached.
    pub callers: Vec<AgentId>,
    /// Their guardrails on input and on tools, which hold for it too.
    pub rules: Vec<Guardrail>,
    /// Theirs, and then its own.
    tabs: Vec<Tab>,
}

fn open(tab: &Tab) -> MutexGuard<'_, (Budget, Usage)> {
    tab.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Lineage {
    pub fn with_run(mut self, run: &Run) -> Self {
        self.tabs.push(Arc::new(Mutex::new((run.budget, run.spend.usage.unwrap_or_default()))));
        self
    }

    pub fn through(&self, caller: &AgentId, rules: Vec<Guardrail>) -> Self {
        Self { callers: self.callers.iter().chain([caller]).cloned().collect(), rules, tabs: self.tabs.clone() }
    }

    pub fn set_budget(&self, budget: Budget) {
        self.tabs.last().into_iter().for_each(|own| open(own).0 = budget);
    }

    pub fn charge(&self, more: Usage) {
        for mut tab in self.tabs.iter().map(open) {
            tab.1.input = tab.1.input.saturating_add(more.input);
            tab.1.output = tab.1.output.saturating_add(more.output);
        }
    }

    /// The tokens that the tightest budget has left.
    pub fn left(&self) -> Budget {
        let less = |budget: Option<u32>, used| budget.map(|budget| u64::from(budget).saturating_sub(used) as u32);
        self.tabs.iter().map(|tab| *open(tab)).fold(Budget::default(), |least, (budget, used)| {
            let (prompt_tokens, completion_tokens) =
                (less(budget.prompt_tokens, used.input), less(budget.completion_tokens, used.output));
            least.within(Budget { prompt_tokens, completion_tokens, ..budget })
        })
    }
}
