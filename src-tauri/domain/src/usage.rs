use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Tokens as a service counted them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Usage {
    /// All prompt tokens, cached ones included.
    pub input: u64,
    /// All generated tokens, reasoning included.
    pub output: u64,
    /// These two only serve to price a call, and are not kept.
    #[serde(skip)]
    pub cache_read: u64,
    #[serde(skip)]
    pub cache_write: u64,
}

/// What one or more model calls took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Spend {
    /// `None` until a call reports its tokens.
    pub usage: Option<Usage>,
    /// US dollars for the calls whose cost is known; `None` if there is no such call.
    pub cost: Option<f64>,
    /// Calls that `cost` leaves out, because their price or their tokens are unknown.
    pub unpriced_calls: u32,
}

impl Spend {
    pub fn of_call(usage: Option<Usage>, cost: Option<f64>) -> Self {
        Self { usage, cost, unpriced_calls: cost.is_none().into() }
    }

    pub fn add(&mut self, other: &Self) {
        if let Some(more) = other.usage {
            let usage = self.usage.get_or_insert_default();
            usage.input = usage.input.saturating_add(more.input);
            usage.output = usage.output.saturating_add(more.output);
        }
        if let Some(more) = other.cost {
            *self.cost.get_or_insert_default() += more;
        }
        self.unpriced_calls += other.unpriced_calls;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_price_is_not_zero() {
        let usage = Some(Usage { input: 10, output: 5, ..Usage::default() });
        let mut total = Spend::of_call(usage, None);
        assert_eq!(total.cost, None);
        total.add(&Spend::of_call(usage, Some(0.25)));
        assert_eq!((total.cost, total.unpriced_calls, total.usage.unwrap().input), (Some(0.25), 1, 20));
    }
}
