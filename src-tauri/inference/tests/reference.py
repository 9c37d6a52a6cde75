"""Records what transformers computes for small models with made-up weights. src/model/reference.rs compares.

With torch and transformers installed: python reference.py > reference.json
"""

import json

import torch
from transformers import AutoConfig, AutoModelForCausalLM

COMMON = {
    "hidden_size": 128, "intermediate_size": 96, "vocab_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4,
    "num_key_value_heads": 2, "max_position_embeddings": 2048, "rms_norm_eps": 1e-6, "rope_theta": 50000.0,
    "tie_word_embeddings": False,
}
LLAMA3 = {
    "rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
CASES = [
    {"model_type": "llama"},
    {"model_type": "llama", "rope_scaling": LLAMA3, "tie_word_embeddings": True},
    {"model_type": "llama", "rope_scaling": {"rope_type": "linear", "factor": 4.0}},
    {"model_type": "qwen2"},
    {"model_type": "qwen3", "head_dim": 64},
]


def noise(name, count):
    """Between -1 and 1."""
    state = 0
    for byte in name.encode():
        state = (state * 31 + byte) % 2**32
    for _ in range(count):
        state = (state * 1664525 + 1013904223) % 2**32
        yield state / 2**31 - 1


def record(config):
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(**json.loads(json.dumps(config)))).eval()
    for name, weights in model.named_parameters():
        values = torch.tensor(list(noise(name, weights.numel()))).reshape(weights.shape)
        # Three levels survive quantisation unchanged.
        weights.data = 1 + values / 2 if "norm" in name else values.round() / (1 if "bias" in name else 8)
    tokens = [int((value + 1) * 16) for value in noise("tokens", 300)]
    logits = model(torch.tensor([tokens])).logits[0, -1].tolist()
    return json.dumps({"config": config, "logits": [round(logit, 2) for logit in logits]})


print("[\n" + ",\n".join(record(COMMON | case) for case in CASES) + "\n]")
