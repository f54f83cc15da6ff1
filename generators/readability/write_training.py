"""Trains the writer together with its relation classifier, with the level's bag weighted up in the loss."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoTokenizer, set_seed

from generators.catalog import BART_LARGE
from generators.readability import write_data
from generators.readability.joints import is_fragment
from generators.readability.levels import BANDS, level_of
from generators.readability.prompt import encode, source_tokens, unit_tokens
from generators.readability.relations import NAMES
from generators.readability.rewrite_data import newsela_articles, written_pairs
from generators.storage import read_corpus, save_json
from generators.text import capitalised, paragraphs
from generators.training import IGNORED, Batch, Example, Schedule, Student, collate, fit, padded
from generators.wholeness import has_verb

BAG_WEIGHT = 1.5
CLASSIFIER_WEIGHT = 0.3


class WriterStudent(Student):
    def loss(self, batch: Batch) -> Tensor:
        assert self.head is not None
        losses, output = self.run(batch)
        scores = self.head(output.decoder_hidden_states[-1]).flatten(0, 1)
        relation = nn.functional.cross_entropy(scores, batch["relations"].flatten(), reduction="sum")
        labelled = (batch["relations"] != IGNORED).sum().clamp(min=1)
        return (losses * batch["weights"]).sum() / batch["weights"].sum() + CLASSIFIER_WEIGHT * relation / labelled


def train(data: Path, schedule: Schedule, *, newsela: bool = False, base: str = BART_LARGE) -> None:
    set_seed(schedule.seed)
    rng = random.Random(schedule.seed)
    if newsela:
        articles = newsela_articles(data)
        levelled = [
            (min(level, len(BANDS) - 1), p)
            for texts in articles
            for level, text in enumerate(texts)
            for p in paragraphs(text)
        ]
        pairs = write_data.mined_pairs(paragraph for _, paragraph in levelled)
    else:
        prose = write_data.open_prose(data)
        levelled = list(write_data.by_grade(prose))
        pairs = write_data.mined_pairs(prose)
        pairs += write_data.sentence_pairs(read_corpus(data, "readability/gum", "train"), rng)
    bags = write_data.level_bags(levelled)
    tokenizer = AutoTokenizer.from_pretrained(base, split_special_tokens=True)
    bag_tokens = [{encode(tokenizer, " " + word)[0] for word in bag} for bag in bags]
    whole = [
        pair for pair in pairs if has_verb(pair.first) and not is_fragment(pair.second.connective, pair.second.text)
    ]
    written = write_data.written_pairs() + write_data.mined_pairs(text for pair in written_pairs() for text in pair)
    pairs = write_data.balanced(whole, rng, each=400) + write_data.balanced(written, rng, each=700)
    examples = [_example(tokenizer, pair, bag_tokens, rng) for pair in pairs]
    head = nn.Linear(AutoConfig.from_pretrained(base).d_model, len(NAMES))
    fit(WriterStudent(base, rank=12, head=head), examples, schedule, rate=7e-4, collate=_collate)
    save_json(schedule.out / "bags.json", {"levels": bags})


def _example(tokenizer: Any, pair: write_data.Pair, bags: list[set[int]], rng: random.Random) -> Example:
    first, second = capitalised(pair.first), pair.second
    level = level_of(f"{first}{second.connective} {second.text}.")
    alone, given, structured = rng.random() < 0.05, rng.random() < 0.25, rng.random() < 0.6
    source = source_tokens(
        tokenizer,
        first if given else write_data.as_typed(pair.first, rng),
        [] if alone else write_data.as_typed(second.text, rng),
        relation=pair.relation if structured else None,
        level=level,
    )
    opening = [tokenizer.bos_token_id, *unit_tokens(tokenizer, first)]
    target = [*opening, *([] if alone else unit_tokens(tokenizer, second.worded)), tokenizer.eos_token_id]
    relations = torch.full((len(target),), IGNORED)
    if not alone and not structured:  # with the relation in the input, the classifier would only read it off there
        relations[[len(opening) + 1, -1]] = NAMES.index(pair.relation)  # the states at the unit's first and last token
    weights = [BAG_WEIGHT if token in bags[level] else 1.0 for token in target]
    return {"source": source, "target": target, "relations": relations.tolist(), "weights": weights}


def _collate(examples: Sequence[Example]) -> Batch:
    return collate(examples) | {
        "relations": padded([example["relations"] for example in examples], IGNORED),
        "weights": padded([example["weights"] for example in examples], 0.0),
    }
