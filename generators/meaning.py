"""Embeddings of sentences and words, and how an encoder is run on many texts."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from torch import Tensor

from generators import models
from generators.catalog import EMBEDDER

BATCH = 12


@cache
def embedder() -> tuple[Any, Any]:
    model, tokenizer = models.pretrained(EMBEDDER, transformers.AutoModel)
    return models.placed(model), tokenizer


def embed(texts: Sequence[str]) -> NDArray[np.float64]:
    """Unit vectors, `(texts, width)`."""

    def pooled(output: Any, batch: Any) -> Tensor:
        states = output.last_hidden_state.float() * batch.attention_mask[..., None]
        return torch.nn.functional.normalize(states.sum(1))

    return run(*embedder(), texts, pooled)


def word_vectors(words: Sequence[str]) -> NDArray[np.float64]:
    """Unit vectors, `(words, width)`, from the embedder's input table alone, which takes no pass through it."""
    model, tokenizer = embedder()
    pieces = tokenizer(list(words), add_special_tokens=False).input_ids
    tokens, starts = (
        torch.tensor(values, dtype=torch.long, device=model.device)
        for values in ([token for own in pieces for token in own], [0, *accumulate(map(len, pieces[:-1]))])
    )
    means = torch.nn.functional.embedding_bag(tokens, model.get_input_embeddings().weight, starts)
    return torch.nn.functional.normalize(means.float()).cpu().double().numpy()


def run(model: Any, tokenizer: Any, inputs: Sequence[Any], read: Callable[[Any, Any], Tensor]) -> NDArray[np.float64]:
    """Runs inputs of like length together. `read` gets the model's output and the tokenised batch."""
    order = sorted(range(len(inputs)), key=lambda index: len(str(inputs[index])))
    parts = []
    for start in range(0, len(order), BATCH):
        chosen = [inputs[index] for index in order[start : start + BATCH]]
        batch = tokenizer(chosen, padding=True, truncation=True, max_length=512, return_tensors="pt").to(model.device)
        parts.append(read(model(**batch, output_hidden_states=True), batch))
    found: NDArray[np.float64] = torch.cat(parts).cpu().double().numpy()[np.argsort(order)] if parts else np.empty(0)
    return found
