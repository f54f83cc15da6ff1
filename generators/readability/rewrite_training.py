"""Trains the rewriter: BART told, by measured control features, how far to edit a sentence."""

import random
from pathlib import Path

from transformers import AutoTokenizer, set_seed

from generators.catalog import BART
from generators.readability.edits import Edit
from generators.readability.rewrite_data import newsela_pairs, open_pairs
from generators.training import Schedule, Student, fit


def train(data: Path, schedule: Schedule, *, newsela: bool = False, base: str = BART) -> None:
    set_seed(schedule.seed)
    tokenizer = AutoTokenizer.from_pretrained(base, split_special_tokens=True)
    examples = []
    for original, rewrite in newsela_pairs(data) if newsela else open_pairs(data, random.Random(schedule.seed)):
        edit = Edit.between(original, rewrite)
        example = {"source": tokenizer.encode(edit.prompt(original)), "target": tokenizer.encode(" " + rewrite)}
        # Pairs that both split and reword are scarce, and the easiest levels depend on them.
        examples += [example] * (2 if edit.sentences > 2 or edit.sentences == 2 and edit.rarity < 0.92 else 1)
    fit(Student(base, rank=24), examples, schedule, rate=8e-4)
