//! How much memory a model takes, and how much there is.

use candle_core::quantized::GgmlDType;
use serde::{Deserialize, Serialize};

use crate::model::Shape;

/// The program, the tokenizer, and what is being computed.
const OVERHEAD: u64 = 200_000_000;
/// The conversation that stated memory allows for, and the least window that is offered.
const USUAL_TOKENS: u64 = 4096;
/// Reading more on a CPU would take hours.
const MOST_TOKENS: u64 = 32_768;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Footprint {
    pub weights: u64,
    pub per_token: u64,
    pub trained_window: u64,
}

impl Footprint {
    pub fn of(shape: &Shape, weights: u64) -> Self {
        Self { weights, per_token: shape.cache_bytes_per_token(), trained_window: shape.trained_window as u64 }
    }

    pub fn bytes(self) -> u64 {
        self.weights.saturating_add(OVERHEAD + self.per_token * USUAL_TOKENS.min(self.trained_window))
    }

    pub fn fits(self, memory: u64) -> bool {
        self.bytes() <= share(memory)
    }

    /// As much of the trained window as there is memory for.
    pub fn window(self, memory: u64) -> u32 {
        let tokens = share(memory).saturating_sub(self.weights.saturating_add(OVERHEAD)) / self.per_token.max(1);
        (tokens / 1024 * 1024).clamp(USUAL_TOKENS, MOST_TOKENS).min(self.trained_window) as u32
    }
}

/// The rest is for the system and other programs.
fn share(memory: u64) -> u64 {
    memory / 3 * 2
}

/// This computer's memory, or its container's.
pub fn installed_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return 0 };
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory).min(system.total_memory())
}

pub fn stored_bytes(kind: GgmlDType, weights: usize) -> u64 {
    (weights / kind.block_size()) as u64 * kind.type_size() as u64
}

/// candle widens floats to 32 bits, and keeps a second copy of some kinds, laid out for the processor.
pub fn resident_bytes(matrix: &str, kind: GgmlDType, weights: usize) -> u64 {
    let copy_bits = match kind {
        GgmlDType::F32 | GgmlDType::F16 | GgmlDType::BF16 => return weights as u64 * 4,
        GgmlDType::Q6K if !matrix.starts_with("blk.") => 0,
        GgmlDType::Q4K => 6,
        GgmlDType::Q6K | GgmlDType::Q8_0 => 10,
        _ => 0,
    };
    stored_bytes(kind, weights) + weights as u64 * copy_bits / 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_is_what_both_training_and_memory_allow() {
        let model = Footprint { weights: 5_000_000_000, per_token: 300_000, trained_window: 262_144 };
        assert_eq!([4, 12, 64].map(|gigabytes| model.window(gigabytes * 1_000_000_000)), [4096, 9216, 32_768]);
        assert_eq!(Footprint { trained_window: 2048, ..model }.window(0), 2048);
    }
}
