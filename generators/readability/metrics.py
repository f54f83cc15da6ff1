"""Reference-based scores: BLEU-4, ROUGE-L, METEOR, BERTScore and SARI."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import sacrebleu
import torch
import transformers
from nltk.translate.meteor_score import meteor_score
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from torch import Tensor

from generators import models
from generators.reporting import mean

SCORER, SCORER_LAYER = "distilbert/distilroberta-base", 5


def against_references(texts: Sequence[str], references: Sequence[str]) -> dict[str, object]:
    pairs = list(zip(texts, references, strict=True))
    rouge = RougeScorer(["rougeL"], use_stemmer=True)
    meteor: object
    try:
        meteor = 100 * mean(meteor_score([_tokens(reference)], _tokens(text)) for text, reference in pairs)
    except LookupError:
        meteor = "needs `python -m nltk.downloader wordnet`"
    return {
        "BLEU-4": float(sacrebleu.corpus_bleu(list(texts), [list(references)]).score),
        "ROUGE-L": 100 * mean(rouge.score(reference, text)["rougeL"].fmeasure for text, reference in pairs),
        "METEOR": meteor,
        "BERTScore": 100 * mean(_bert_score(text, reference) for text, reference in pairs),
    }


def sari(originals: Sequence[str], texts: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """Corpus-level SARI (Xu et al., 2016) as EASSE defines it: the mean F1 of adding, keeping and deleting n-grams."""
    scores = []
    for size in (1, 2, 3, 4):
        totals = torch.zeros(3, 3)  # for each operation: right, done, wanted
        for original, text, own in zip(originals, texts, references, strict=True):
            before, after = (_grams(one, size, len(own)) for one in (original, text))
            wanted = sum((_grams(reference, size, 1) for reference in own), Counter[tuple[str, ...]]())
            added = [Counter(grams.keys() - before.keys()) for grams in (after, wanted)]
            operations = (added, [before & after, before & wanted], [before - after, before - wanted])
            totals += torch.tensor(
                [[(ours & theirs).total(), ours.total(), theirs.total()] for ours, theirs in operations]
            )
        scores += [2 * right / max(done + wanted_count, 1) for right, done, wanted_count in totals.tolist()]
    return 100 * mean(scores)


def _tokens(text: str) -> list[str]:
    return str(Tokenizer13a()(text.lower())).split()


def _grams(text: str, size: int, times: int) -> Counter[tuple[str, ...]]:
    found = _tokens(text)
    return Counter([tuple(found[i : i + size]) for i in range(len(found) - size + 1)] * times)


@cache
def _scorer() -> tuple[Any, Any]:
    model, tokenizer = models.pretrained(SCORER, transformers.AutoModel)
    return models.placed(model), tokenizer


def _bert_score(text: str, reference: str) -> float:
    """F1 of greedy token matching, without rescaling."""
    model, tokenizer = _scorer()

    def vectors(one: str) -> Tensor:
        states = model(
            **tokenizer(" " + one, return_tensors="pt").to(model.device), output_hidden_states=True
        ).hidden_states
        return torch.nn.functional.normalize(states[SCORER_LAYER][0, 1:-1].float())

    likeness = vectors(text) @ vectors(reference).T
    precision, recall = float(likeness.amax(1).mean()), float(likeness.amax(0).mean())
    return 2 * precision * recall / (precision + recall)
