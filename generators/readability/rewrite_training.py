"""Trains the rewriter: BART told, by measured control features, how far to edit a sentence."""

from pathlib import Path

from transformers import AutoTokenizer, set_seed

from generators.catalog import BART_LARGE
from generators.readability.edits import Edit, prompt
from generators.readability.rewrite_data import newsela_pairs, open_pairs, written_pairs
from generators.training import Schedule, Student, fit

UNTOLD = 4  # one in so many of our own examples teaches the prompt without control features


def train(data: Path, schedule: Schedule, *, newsela: bool = False, base: str = BART_LARGE) -> None:
    set_seed(schedule.seed)
    tokenizer = AutoTokenizer.from_pretrained(base, split_special_tokens=True)
    written = written_pairs()
    prompts = [(prompt(original, None), rewrite) for original, rewrite in written[::UNTOLD]]
    del written[::UNTOLD]
    pairs = written + (newsela_pairs(data) if newsela else open_pairs(data))
    prompts += [(prompt(original, Edit.between(original, rewrite)), rewrite) for original, rewrite in pairs]
    examples = [{"source": tokenizer.encode(given), "target": tokenizer.encode(" " + text)} for given, text in prompts]
    fit(Student(base, rank=12), examples, schedule, rate=7e-4)
