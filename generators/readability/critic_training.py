"""Trains the critic on model-labelled outputs: whether a text is sound, and which of its words are at fault."""

import random
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer, set_seed

from generators.catalog import ENTAILMENT
from generators.readability.critic import odds
from generators.readability.rewrite_data import written_pairs
from generators.storage import asset
from generators.training import IGNORED, Batch, Example, Schedule, Student, collate, fit

TOKEN_WEIGHT = 5.0


class CriticStudent(Student):
    kind = AutoModelForSequenceClassification
    adapted = ["query_proj", "value_proj", "dense"]

    def loss(self, batch: Batch) -> Tensor:
        assert self.head is not None
        output = self.model(batch["input_ids"], batch["attention_mask"], output_hidden_states=True)
        faults, known = self.head(output.hidden_states[-1])[..., 0].float(), batch["labels"] != IGNORED
        entropy = nn.functional.binary_cross_entropy_with_logits
        by_token = entropy(faults[known], batch["labels"][known].float(), reduction="sum") / known.sum().clamp(min=1)
        return entropy(odds(self.model, output.logits), batch["sound"][:, 0]) + TOKEN_WEIGHT * by_token


def train(data: Path, schedule: Schedule, *, base: str = ENTAILMENT) -> None:
    """The examples ship with the package, so `data` is not read."""
    set_seed(schedule.seed)
    tokenizer = AutoTokenizer.from_pretrained(base, split_special_tokens=True)
    written = written_pairs()  # without these, every thorough rewrite would look suspect
    sound = [(old, new, new) for old, new in random.Random(schedule.seed).sample(written, len(written) // 16)]
    examples = [_example(tokenizer, *labelled) for labelled in dict.fromkeys([*_labelled(), *sound])]
    head = nn.Linear(AutoConfig.from_pretrained(base).hidden_size, 1)
    nn.init.constant_(head.bias, -3.5)  # few tokens are at fault
    fit(CriticStudent(base, rank=16, head=head), examples, schedule, rate=8e-4, collate=_collate)


def _labelled() -> Iterator[tuple[str, str, str]]:
    """What was given, a text, and that text mended: itself if it is sound, and empty if it is past mending."""
    for file in sorted(asset("corpus").glob("judged-*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            given, text, *mended = re.split(" =>(?: |$)", line)
            yield given, text, mended[0] if mended else text
            yield from ((given, sound, sound) for sound in mended if sound)


def _example(tokenizer: Any, given: str, text: str, mended: str) -> Example:
    source = tokenizer.encode(given, text)
    own, right = (tokenizer.encode(one)[1:] for one in (text, mended))
    faults = [0 if mended else IGNORED] * len(own)
    for kind, start, end, _, _ in SequenceMatcher(None, own, right, autojunk=False).get_opcodes():
        if mended and kind != "equal":  # a missing word is the next one's fault
            faults[start : max(end, start + 1)] = [1] * max(end - start, 1)
    return {"source": source, "target": [IGNORED] * (len(source) - len(own)) + faults, "sound": float(text == mended)}


def _collate(examples: Sequence[Example]) -> Batch:
    sound = torch.tensor([[example["sound"]] for example in examples])
    return collate(examples) | {"sound": sound}
