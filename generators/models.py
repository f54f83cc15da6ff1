"""Loads models once, from the Hub by name or from a folder, onto the best device there is."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
import transformers
from safetensors.torch import load_file
from torch import Tensor, nn

from generators.catalog import fetch
from generators.decoding import int8, long_attention
from generators.decoding.adapters import with_adapter
from generators.decoding.network import Network
from generators.errors import ModelError
from generators.storage import asset, load_json

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
if cores := os.environ.get("CPU_CORES"):
    torch.set_num_threads(max(1, int(float(cores))))


@cache
def device() -> torch.device:
    found = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    return torch.device(os.environ.get("STEERLIGHT_DEVICE", found))


def placed(model: Any, *, quantize: bool = True) -> Any:
    """`model` ready for inference: half precision on CUDA, int8 on x86, float32 elsewhere."""
    model.eval().requires_grad_(False)
    if device().type == "cpu" and quantize and int8.supported():
        int8.quantize(model)
        if long_attention.supported(model):
            long_attention.use(model)
    return model.to(device(), torch.bfloat16 if device().type == "cuda" else torch.float32)  # T5 overflows float16


def pretrained(name: str, kind: Any = transformers.AutoModelForSeq2SeqLM) -> tuple[Any, Any]:
    """A model in float32 and its tokenizer, for which markers such as `</s>` in users' text are only text."""
    folder = fetch(name)
    with _loading(name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
        return kind.from_pretrained(folder, dtype=torch.float32), tokenizer


@cache
def _base(name: str, kind: Any = transformers.AutoModelForSeq2SeqLM) -> tuple[Any, Any]:
    model, tokenizer = pretrained(name, kind)
    return placed(model), tokenizer


def _base_of(name: str) -> str:
    return str(load_json(asset(name) / "steerlight.json")["base"])


def merged(name: str) -> tuple[Any, Any]:
    """A float32 copy of a trained asset's base model with its adapter merged in, and its tokenizer."""
    from peft import PeftModel

    model, tokenizer = pretrained(_base_of(name))
    with _loading(name):
        return PeftModel.from_pretrained(model, asset(name), torch_device="cpu").merge_and_unload(), tokenizer


@cache
def base_network(name: str, *, steered_layers: int = 0) -> Network:
    return _network(*_base(name), steered_layers)


def trained(name: str, *kind: Any) -> tuple[Any, Any]:
    """A trained asset's adapter on its base model, whose weights it shares with every other, and its tokenizer."""
    base, tokenizer = _base(_base_of(name), *kind)
    with _loading(name):
        config = json.loads((asset(name) / "adapter_config.json").read_text(encoding="utf-8"))
        weights = load_file(asset(name) / "adapter_model.safetensors")
    return with_adapter(base, weights, scale=config["lora_alpha"] / config["r"]), tokenizer


@cache
def trained_network(name: str, *, steered_layers: int = 0) -> Network:
    return _network(*trained(name), steered_layers)


def _network(model: Any, tokenizer: Any, steered_layers: int) -> Network:
    if steered_layers:
        int8.expect_gradients([model.lm_head, *model.get_decoder().layers[-steered_layers:]])
    return Network(model, tokenizer)


def head_weights(name: str) -> dict[str, Tensor]:
    with _loading(name):
        return load_file(asset(name) / "head.safetensors")


def head(name: str) -> nn.Module:
    """A trained asset's head, where that is one linear layer."""
    weights = head_weights(name)
    outputs, inputs = weights["weight"].shape
    layer = nn.Linear(inputs, outputs)
    layer.load_state_dict(weights)
    found: nn.Module = placed(layer, quantize=False)
    return found


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:
        raise ModelError(
            f"The files of {name} could not be read ({type(error).__name__}). Delete and fetch them again."
        ) from error
