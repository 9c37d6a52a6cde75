use serde::Serialize;
use ts_rs::TS;

use crate::memory::{Footprint, installed_memory};

/// A model worth downloading. Its sizes are estimates, until a quote is asked for.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Suggestion {
    /// Its name at the hub.
    pub name: String,
    pub title: String,
    pub note: String,
    pub download_bytes: u64,
    pub memory_bytes: u64,
    pub calls_tools: bool,
    /// Exactly one is, by this computer's memory and cores.
    pub recommended: bool,
    pub fits: bool,
}

struct Entry {
    name: &'static str,
    title: &'static str,
    note: &'static str,
    download_megabytes: u64,
    weights_megabytes: u64,
    cache_bytes_per_token: u64,
    calls_tools: bool,
    /// With fewer, it writes more slowly than people read.
    cores: usize,
}

/// The last one that suits a computer is recommended.
const ENTRIES: [Entry; 6] = [
    Entry {
        name: "HuggingFaceTB/SmolLM2-135M-Instruct",
        title: "SmolLM2 135M",
        note: "Only for trying Bobbin out: it is quick, and mostly wrong.",
        download_megabytes: 272,
        weights_megabytes: 305,
        cache_bytes_per_token: 46_080,
        calls_tools: false,
        cores: 1,
    },
    Entry {
        name: "Qwen/Qwen3-0.6B",
        title: "Qwen3 0.6B",
        note: "For little memory. It thinks before it answers, but knows few facts and often errs.",
        download_megabytes: 1515,
        weights_megabytes: 1040,
        cache_bytes_per_token: 229_376,
        calls_tools: true,
        cores: 1,
    },
    Entry {
        name: "Qwen/Qwen2.5-1.5B-Instruct",
        title: "Qwen2.5 1.5B",
        note: "Simple questions and tool calls, in many languages. It is small, and often errs.",
        download_megabytes: 3095,
        weights_megabytes: 1920,
        cache_bytes_per_token: 57_344,
        calls_tools: true,
        cores: 2,
    },
    Entry {
        name: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
        title: "SmolLM2 1.7B",
        note: "Simple questions, rewriting and summaries, in English. It is small, and often errs.",
        download_megabytes: 3425,
        weights_megabytes: 2273,
        cache_bytes_per_token: 393_216,
        calls_tools: false,
        cores: 2,
    },
    Entry {
        name: "Qwen/Qwen3-4B-Instruct-2507",
        title: "Qwen3 4B Instruct",
        note: "Everyday questions and tools, in many languages. Far weaker than a hosted model.",
        download_megabytes: 8057,
        weights_megabytes: 5160,
        cache_bytes_per_token: 294_912,
        calls_tools: true,
        cores: 4,
    },
    Entry {
        name: "Qwen/Qwen3-8B-GGUF:Q4_K_M",
        title: "Qwen3 8B",
        note: "The ablest here, and the slowest: it thinks before it answers. Weaker than a hosted model.",
        download_megabytes: 5028,
        weights_megabytes: 11_200,
        cache_bytes_per_token: 294_912,
        calls_tools: true,
        cores: 12,
    },
];

/// Asks nothing of the network.
pub fn suggestions() -> Vec<Suggestion> {
    suggestions_for(installed_memory(), candle_core::utils::get_num_threads())
}

fn suggestions_for(memory: u64, cores: usize) -> Vec<Suggestion> {
    let footprint = |entry: &Entry| Footprint {
        weights: entry.weights_megabytes * 1_000_000,
        per_token: entry.cache_bytes_per_token,
        trained_window: u64::MAX,
    };
    let best = ENTRIES.iter().rposition(|entry| entry.cores <= cores && footprint(entry).fits(memory));
    let suggest = |(index, entry): (usize, &Entry)| Suggestion {
        name: entry.name.into(),
        title: entry.title.into(),
        note: entry.note.into(),
        download_bytes: entry.download_megabytes * 1_000_000,
        memory_bytes: footprint(entry).bytes(),
        calls_tools: entry.calls_tools,
        recommended: index == best.unwrap_or(0),
        fits: footprint(entry).fits(memory),
    };
    ENTRIES.iter().enumerate().map(suggest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_model_is_recommended_by_memory_and_cores() {
        let expected = [
            (0, 1, "SmolLM2 135M"),
            (4, 1, "Qwen3 0.6B"),
            (4, 8, "Qwen2.5 1.5B"),
            (8, 8, "SmolLM2 1.7B"),
            (64, 2, "SmolLM2 1.7B"),
            (16, 4, "Qwen3 4B Instruct"),
            (32, 16, "Qwen3 8B"),
        ];
        for (gigabytes, cores, title) in expected {
            let recommended = suggestions_for(gigabytes << 30, cores).into_iter().filter(|each| each.recommended);
            assert_eq!(recommended.map(|each| each.title).collect::<Vec<_>>(), [title]);
        }
    }
}
