"""Trains T5 with the described-cell head, each cell masked in cross-attention after the sentence that states it."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, AutoTokenizer, set_seed

from generators.biography.facts import PARAGRAPH
from generators.biography.head import CellHead
from generators.biography.prompt import Prompt
from generators.biography.training_data import Paragraph, paragraphs
from generators.catalog import T5
from generators.training import IGNORED, Batch, Example, Schedule, Student, collate, fit, padded

UNMASKED = 0.25  # the share trained without masks, so that the same weights are a fair plain T5
NO_SLOT = -1
NEVER = 10_000


class BiographyStudent(Student):
    def loss(self, batch: Batch) -> Tensor:
        assert self.head is not None
        real, cells, slots = batch["labels"] != IGNORED, batch["markers"][..., 1] > 0, batch["slots"]
        encoded = self.model.get_encoder()(input_ids=batch["input_ids"], attention_mask=batch["attention_mask"])
        deleted = torch.arange(real.shape[1], device=real.device)[:, None] >= batch["deleted_at"][:, None]
        mask = torch.where(deleted, -1e9, 0.0).to(encoded.last_hidden_state.dtype)[:, None]
        losses, output = self.run(batch, encoder_outputs=encoded, attention_mask=mask)
        scores = self.head(encoded.last_hidden_state, batch["markers"], output.decoder_hidden_states[-1])
        log_probs = scores.float().masked_fill(~cells[:, None], -1e9).log_softmax(-1)
        uniform = (log_probs * cells[:, None]).sum(-1) / cells.sum(-1, keepdim=True)
        one_hot = log_probs.gather(2, slots.clamp(min=0)[..., None])[..., 0]
        return ((losses - torch.where(slots == NO_SLOT, uniform, one_hot)) * real).sum() / real.sum()


def train(data: Path, schedule: Schedule, *, base: str = T5) -> None:
    set_seed(schedule.seed)
    rng = random.Random(schedule.seed)
    tokenizer = AutoTokenizer.from_pretrained(base, split_special_tokens=True)
    found = paragraphs(data, rng, invented=min(18_000, schedule.examples or NEVER * 2))
    examples = [_example(tokenizer, paragraph, masked=rng.random() >= UNMASKED) for paragraph in found]
    head = CellHead(AutoConfig.from_pretrained(base).d_model)
    fit(BiographyStudent(base, rank=32, head=head), examples, schedule, rate=2.5e-3, collate=_collate)


def _example(tokenizer: Any, paragraph: Paragraph, *, masked: bool) -> Example:
    person, facts, told = paragraph
    prompt = Prompt(tokenizer, person, facts)
    target: list[tuple[int, int | None]] = []
    deleted_at = [NEVER] * len(prompt.source)  # the target position from which each source token is hidden
    for clauses in told:
        sentence = prompt.tokens(clauses)
        target += sentence
        for position in (
            position for _, slot in sentence if masked and slot is not None for position in prompt.spans[slot]
        ):
            deleted_at[position] = len(target)
    target.append((tokenizer.eos_token_id, None))
    return {
        "source": prompt.source,
        "target": [token for token, _ in target],
        "slots": [NO_SLOT if slot is None else slot for _, slot in target],
        "deleted_at": deleted_at,
        "markers": prompt.markers + [(0, 0)] * (PARAGRAPH - len(facts)),
    }


def _collate(examples: Sequence[Example]) -> Batch:
    return collate(examples) | {
        "slots": padded([example["slots"] for example in examples], NO_SLOT),
        "deleted_at": padded([example["deleted_at"] for example in examples], 0),
        "markers": torch.tensor([example["markers"] for example in examples]),
    }
