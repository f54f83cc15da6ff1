"""Pairs of units with a signalled relation, mined from prose and read from GUM; and the levels' bags."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from generators.readability.levels import BANDS, level_of
from generators.readability.relations import RELATIONS
from generators.readability.units import PERSONS, Unit, keyphrases, split_units
from generators.storage import asset, read_corpus
from generators.text import FUNCTION_WORDS, NEGATION, lemma, lowered, paragraphs, words, zipf

BAG_SIZE = 300
GUM_NAMES = {relation.rst: name for name, relation in RELATIONS.items()} | {"elaboration-attribute": "elaboration"}
_PLAIN_CLAUSE = re.compile(
    r"(?!.* [,.'])(?!(?:and|but|or|if|when|while|although|because|as|after|what|how|why|which|"
    r"with)\b)[\w$£][\w ,'’%$£-]+"
)
_REPORTING = re.compile(r"\b(?:said|says|told|added|pictured|CNN)\b")


@dataclass(frozen=True)
class Pair:
    first: str
    second: Unit
    relation: str


def open_prose(data: Path) -> list[str]:
    """The paragraphs that the shipped writer learns from."""
    texts = [
        r["article"]
        for name in ("cnndm_train", "bbc_news", "wikinews")
        for r in read_corpus(data, f"summarization/{name}")
    ]
    texts += [
        text for r in read_corpus(data, "readability/onestop_documents", "train") for text in r["levels"].values()
    ]
    texts += [text for r in read_corpus(data, "readability/swipe") for text in (r["complex"], *r["simple"])]
    texts += [r["text"] for r in read_corpus(data, "readability/clear") if r["category"] == "Info"]
    texts += [_detokenised(r["complex"]) for r in read_corpus(data, "readability/wikisplit")]
    texts += [gum_text(r, 0, len(r["edus"])) for r in read_corpus(data, "readability/gum", "train")]
    return [paragraph for text in texts for paragraph in paragraphs(text)]


def _detokenised(text: str) -> str:
    return re.sub(r" (?=[,.;:!?)%]|'s\b|n't\b)|(?<=[($]) ", "", text).replace(" - ", "-").replace(" -- ", "–")


def written_pairs() -> list[Pair]:
    """Our own examples, model-written."""
    lines = (asset("corpus") / "relations.txt").read_text(encoding="utf-8").splitlines()
    units = ((first, Unit(second, connective)) for first, connective, second in (line.split("|") for line in lines))
    return [Pair(first, unit, unit.relation) for first, unit in units if unit.relation and keyphrases(unit.text)]


def mined_pairs(prose: Iterable[str]) -> list[Pair]:
    """Neighbouring units that a connective joins, where the first can stand as a sentence."""
    found = []
    for paragraph in prose:
        for before, units in pairwise([[], *split_units(paragraph)]):
            if len(units) > 1:
                found.append((units[0], units[1]))
            if len(before) == 1:
                found.append((before[0], units[0]))
    pairs = (Pair(first.text, second, second.relation) for first, second in found if second.relation)
    return list(dict.fromkeys(pair for pair in pairs if _is_clean(pair)))


def sentence_pairs(documents: Iterable[dict[str, Any]], rng: random.Random) -> Iterator[Pair]:
    """Pairs of whole sentences that GUM relates without a connective, given one."""
    for left, right, name in gum_pairs(documents):
        openers = [
            connective for connective in RELATIONS[name].connectives if connective[0] == "." and connective[-1] == ","
        ]
        if openers and left.endswith(".") and right.endswith(".") and left[0].isupper() and right[0].isupper():
            pair = Pair(lowered(left[:-1]), Unit(lowered(right[:-1]), rng.choice(openers)), name)
            if _is_clean(pair):
                yield pair


def gum_pairs(documents: Iterable[dict[str, Any]]) -> Iterator[tuple[str, str, str]]:
    """The two spans and our name for the relation, for each node of up to six EDUs that reads as our lists do."""
    for document in documents:
        for node, start, middle, end in nodes(document["tree"]):
            name = GUM_NAMES.get(node["relation"])
            if name and node["nuclearity"] == RELATIONS[name].nuclearity and end - start <= 6:
                yield gum_text(document, start, middle), gum_text(document, middle, end), name


def gum_text(document: dict[str, Any], start: int, end: int) -> str:
    tight = set(document["no_space_before"])
    return "".join(("" if i in tight else " ") + document["edus"][i] for i in range(start, end)).strip()


def nodes(tree: Any) -> Iterator[tuple[dict[str, Any], int, int, int]]:
    """Each node of a GUM tree, with its first EDU, its right side's first, and the one after its last."""

    def edge(node: Any, side: str) -> int:
        while isinstance(node, dict):
            node = node[side]
        return int(node)

    stack = [tree]
    while stack:
        if isinstance(node := stack.pop(), dict):
            yield node, edge(node, "left"), edge(node["right"], "left"), edge(node, "right") + 1
            stack += [node["left"], node["right"]]


def _is_clean(pair: Pair) -> bool:
    return all(
        2 <= len(words(text)) <= 20
        and text.count(",") <= 1
        and _PLAIN_CLAUSE.fullmatch(text)
        and not _REPORTING.search(text)
        and keyphrases(text)
        for text in (pair.first, pair.second.text)
    )


def balanced(pairs: Iterable[Pair], rng: random.Random, *, each: int) -> list[Pair]:
    """Up to `each` pairs a relation, most of them reworded with another connective of the same family."""
    by_relation = defaultdict(list)
    for pair in pairs:
        by_relation[pair.relation].append(pair)
    chosen = []
    for name, group in by_relation.items():
        rng.shuffle(group)
        for pair in (group * (8 if len(group) < each / 20 else 3))[:each]:
            family = next(family for family in RELATIONS[name].families if pair.second.connective in family)
            fixed = pair.second.text.startswith("of ") or rng.random() < 0.25
            chosen.append(pair if fixed else Pair(pair.first, Unit(pair.second.text, rng.choice(family)), name))
    return chosen


def as_typed(text: str, rng: random.Random) -> list[str]:
    """A unit's keyphrases as a person might give them: shorter, fewer, uninflected or out of order.

    Mostly the commonest words are left out: a model that has learned to supply others makes up content.
    """
    pieces: list[str] = []
    for phrase in keyphrases(text):
        for position, word in enumerate(phrase.split()):
            if position and (word[0].isupper() or rng.random() < 0.55):
                pieces[-1] += " " + word
            else:
                pieces.append(word)
    drop, bare = rng.choice((0, 0, 0.6)), rng.choice((0, 0, 0.7))
    kept = []
    for piece in pieces:
        needed = not piece.islower() or NEGATION.search(piece) or PERSONS & set(piece.split())
        if needed or rng.random() >= (drop if piece.isalpha() and zipf(lemma(piece)) > 5.3 else drop / 15):
            kept.append(lemma(piece) if not needed and piece.isalpha() and rng.random() < bare else piece)
    if len(kept) > 1 and rng.random() < 0.12:
        kept.insert(rng.randrange(len(kept)), kept.pop(rng.randrange(len(kept))))
    return kept or pieces


def level_bags(levelled: Iterable[tuple[int, str]]) -> list[list[str]]:
    """Each level's most typical words: PPMI with the level, weighted by the root of the word's count there."""
    counts: list[Counter[str]] = [Counter() for _ in BANDS]
    for level, text in levelled:
        counts[level].update(
            {word for word in words(text) if word.isalpha() and word.islower() and len(word) > 2} - FUNCTION_WORDS
        )
    overall = sum(counts, Counter[str]())
    common = overall.total() / 15_000
    bags = []
    for count in counts:
        ratio = overall.total() / max(count.total(), 1)
        scores = {
            word: math.log(n / overall[word] * ratio) * math.sqrt(n)
            for word, n in sorted(count.items())
            if overall[word] >= common
        }
        bags.append(
            [word for word in sorted(scores, key=scores.__getitem__, reverse=True)[:BAG_SIZE] if scores[word] > 0]
        )
    return bags


def by_grade(prose: Iterable[str]) -> Iterator[tuple[int, str]]:
    return ((level_of(paragraph), paragraph) for paragraph in prose if 20 <= len(words(paragraph)) <= 200)
