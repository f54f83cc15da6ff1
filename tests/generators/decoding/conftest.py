"""Tiny real models, built from a config so that they need no download."""

import pytest
import torch
from transformers import BartConfig, BartForConditionalGeneration, T5Config, T5ForConditionalGeneration


@pytest.fixture(params=["bart", "t5"])
def model(request):
    torch.manual_seed(1)
    if request.param == "bart":
        sizes = {
            f"{side}_{name}": size
            for side in ("encoder", "decoder")
            for name, size in (("layers", 3), ("attention_heads", 4), ("ffn_dim", 64))
        }
        config = BartConfig(vocab_size=96, d_model=32, init_std=0.3, forced_eos_token_id=None, **sizes)
        return BartForConditionalGeneration(config).eval()
    config = T5Config(
        vocab_size=96,
        d_model=32,
        d_kv=8,
        d_ff=64,
        num_layers=3,
        num_heads=4,
        decoder_start_token_id=0,
        initializer_factor=2.0,
    )
    return T5ForConditionalGeneration(config).eval()
