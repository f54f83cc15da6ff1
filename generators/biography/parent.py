"""PARENT (Dhingra et al., 2019) with word-overlap entailment, and PARENT-T (Wang et al., 2020)."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, geometric_mean

Scores = tuple[float, float, float]  # precision, recall, F1
FLOOR = 1e-5


def tokens(text: str) -> list[str]:
    return re.findall(r"\w+|--|[^\w\s]", text.lower())


def parent(text: str, references: Sequence[str], values: Sequence[str], *, table_weight: float = 0.5) -> Scores:
    """Against the reference that gives the best F1."""
    written, in_table = _grams(text), _TableWords(values)
    covered = _table_recall(text, values)
    found = []
    for reference in map(_grams, references):
        precisions, recalls = [], []
        for ours, theirs in zip(written, reference, strict=True):
            shared = ours & theirs
            precisions.append((shared.total() + in_table.weight(ours - shared)) / max(ours.total(), 1))
            recalls.append(in_table.weight(shared) / wanted if (wanted := in_table.weight(theirs)) else 1.0)
        found.append(
            _scores(_over_orders(precisions), _over_orders(recalls) ** (1 - table_weight) * covered**table_weight)
        )
    return max(found, key=lambda scores: scores[2])


def parent_t(text: str, values: Sequence[str]) -> Scores:
    in_table = _TableWords(values)
    precision = _over_orders([in_table.weight(grams) / max(grams.total(), 1) for grams in _grams(text)])
    return _scores(precision, _table_recall(text, values))


def repeated(text: str) -> float:
    """The share of a text's 4-grams that it has had before."""
    grams = _grams(text)[3]
    return 1 - len(grams) / grams.total() if grams else 0.0


class _TableWords:
    def __init__(self, values: Sequence[str]) -> None:
        self.words = set(tokens(" ".join(values)))

    def weight(self, grams: Counter[tuple[str, ...]]) -> float:
        """Counts each n-gram by the share of its words that the table has."""
        return sum(count * sum(word in self.words for word in gram) / len(gram) for gram, count in grams.items())


def _grams(text: str) -> list[Counter[tuple[str, ...]]]:
    found = tokens(text)
    return [Counter(tuple(found[i : i + size]) for i in range(len(found) - size + 1)) for size in (1, 2, 3, 4)]


def _table_recall(text: str, values: Sequence[str]) -> float:
    written = tokens(text)

    def in_order(value: list[str]) -> float:
        longest = [0] * (len(value) + 1)  # of the subsequences in common with each beginning of the value
        for word in written:
            before = longest[:]
            for i, own in enumerate(value, 1):
                longest[i] = before[i - 1] + 1 if own == word else max(before[i], longest[i - 1])
        return longest[-1] / len(value)

    return max(FLOOR, fmean(in_order(tokens(value)) for value in values))


def _over_orders(scores: Sequence[float]) -> float:
    return geometric_mean(max(score, FLOOR) for score in scores)


def _scores(precision: float, recall: float) -> Scores:
    return precision, recall, 2 * precision * recall / (precision + recall)
