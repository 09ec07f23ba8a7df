import pytest
import torch
from transformers import SmolLM3Config, SmolLM3ForCausalLM

from meetsum.engines import causal


@pytest.fixture
def tiny_readers(tmp_path, monkeypatch):
    """The makers' model with random weights, and ours on the same weights, both in plain floats."""
    monkeypatch.setattr(causal, "float_type", lambda: torch.float32)
    monkeypatch.setattr(causal, "torch_device", lambda: "cpu")
    torch.manual_seed(0)
    sizes = {"vocab_size": 40, "hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 4}
    tokens = dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id"), 0)
    config = SmolLM3Config(**sizes, **tokens, num_attention_heads=4, num_key_value_heads=2, initializer_range=0.3)
    theirs = SmolLM3ForCausalLM(config).eval()
    theirs.save_pretrained(tmp_path, max_shard_size="100KB")
    ours = causal.Causal(tmp_path, lambda weights: lambda x: x @ torch.cat(weights).T)
    ours.config["rope_theta"] = config.rope_parameters["rope_theta"]  # where the published file has it
    return theirs, ours
