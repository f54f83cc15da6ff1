"""Loads models once, from the Hub by name or from a folder, onto the best device there is."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
import transformers
from safetensors.torch import load_file
from torch import Tensor

from generators.catalog import fetch
from generators.decoding import int8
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


def placed(model: Any, *, quantize: bool = True, steered_layers: int = 0) -> Any:
    """`model` ready for inference: half precision on CUDA, int8 on x86, float32 elsewhere."""
    model.eval().requires_grad_(False)
    if device().type == "cpu" and quantize and int8.supported():
        int8.quantize(
            model, steered=[model.lm_head, *model.get_decoder().layers[-steered_layers:]] if steered_layers else ()
        )
    return model.to(device(), torch.bfloat16 if device().type == "cuda" else torch.float32)  # T5 overflows float16


def pretrained(name: str, kind: Any = transformers.AutoModelForSeq2SeqLM) -> tuple[Any, Any]:
    """A model in float32 and its tokenizer, for which markers such as `</s>` in users' text are only text."""
    folder = fetch(name)
    with _loading(name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
        return kind.from_pretrained(folder, dtype=torch.float32), tokenizer


def adapted(name: str) -> tuple[Any, Any]:
    """The base model of a trained asset with its adapter merged in, and its tokenizer."""
    from peft import PeftModel

    folder = asset(name)
    model, tokenizer = pretrained(load_json(folder / "steerlight.json")["base"])
    with _loading(name):
        return PeftModel.from_pretrained(model, folder, torch_device="cpu").merge_and_unload(), tokenizer


@cache
def base_network(name: str, *, steered_layers: int = 0) -> Network:
    model, tokenizer = pretrained(name)
    return Network(placed(model, steered_layers=steered_layers), tokenizer)


@cache
def trained_network(name: str, *, steered_layers: int = 0) -> Network:
    model, tokenizer = adapted(name)
    return Network(placed(model, steered_layers=steered_layers), tokenizer)


def head_weights(name: str) -> dict[str, Tensor]:
    with _loading(name):
        return load_file(asset(name) / "head.safetensors")


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:
        raise ModelError(
            f"The files of {name} could not be read ({type(error).__name__}). Delete and fetch them again."
        ) from error
