"""Requests to write and to rewrite, and what comes back. Importable without torch."""

from dataclasses import dataclass
from typing import Any

from generators.decoding.trace import PPLMSettings, Step
from generators.errors import InputError, check_choice, check_limit, check_number, phrase_list, shown
from generators.readability.levels import BANDS
from generators.readability.structure import Link, from_list, from_tree
from generators.settings import pplm_settings
from generators.text import english_paragraphs, words

MOST_UNITS = 8
MOST_KEYPHRASES = 8  # in a unit
MOST_UNIT_CHARACTERS = 200
MOST_WORDS = 3000
MOST_TERMS = 50
DEFAULT_LEVEL = 3
RELATION_PPLM = PPLMSettings(step=1.0, iterations=3, gamma=1.0, gm_scale=0.95, kl_scale=0.01, layers=2)
LEVEL_PPLM = PPLMSettings(step=0.5, iterations=1, gamma=1.0, gm_scale=0.8, kl_scale=0.1, layers=1, every_token=False)


@dataclass(frozen=True)
class Controls:
    structure: bool = False  # the relation stands in the model's input
    relations: bool = False  # PPLM with the classifier, at each unit's start
    vocabulary: bool = False  # PPLM with the level's bag
    connectives: bool = False  # each unit must open with a connective of its relation
    critic: bool = False  # it chooses among the beams, and has a faulty unit written again


METHODS = {
    "steered": Controls(True, True, True, True, True),
    "plain": Controls(),
    "structure": Controls(structure=True),
    "pplm": Controls(relations=True),
    "vocabulary": Controls(relations=True, vocabulary=True),
}


@dataclass(frozen=True)
class WriteRequest:
    keyphrases: tuple[tuple[str, ...], ...]
    links: tuple[Link, ...]
    level: int
    controls: Controls
    pplm: PPLMSettings | None

    @classmethod
    def parse(
        cls,
        *,
        keyphrases: Any = None,
        relations: Any = None,
        tree: Any = None,
        level: Any = DEFAULT_LEVEL,
        method: Any = "steered",
        pplm: Any = True,
    ) -> "WriteRequest":
        check_number("level", level, 0, len(BANDS) - 1, whole=True)
        check_choice("method", method, METHODS)
        if not isinstance(keyphrases, list | tuple) or not keyphrases:
            raise InputError(f"keyphrases must hold a list of phrases for each unit, not {shown(keyphrases)}.")
        check_limit("units", len(keyphrases), MOST_UNITS)
        units = tuple(phrase_list("Keyphrases of a unit", phrases, most=MOST_KEYPHRASES) for phrases in keyphrases)
        for number, phrases in enumerate(units, 1):
            check_limit(f"characters in unit {number}", len("".join(phrases).encode()), MOST_UNIT_CHARACTERS)
            if not phrases or not all(map(words, phrases)):
                raise InputError(f"Unit {number} needs at least one keyphrase, and each needs a word.")
        if tree is not None and relations:
            raise InputError("Give `relations` or `tree`, not both.")
        links = from_list(relations or [], len(units)) if tree is None else from_tree(tree, len(units))
        return cls(units, links, level, METHODS[method], pplm_settings(pplm, RELATION_PPLM))


@dataclass(frozen=True)
class RewriteRequest:
    paragraphs: tuple[str, ...]
    level: int
    keep: tuple[str, ...]
    pplm: PPLMSettings | None

    @classmethod
    def parse(
        cls, *, text: Any = None, level: Any = DEFAULT_LEVEL, keep: Any = (), pplm: Any = True
    ) -> "RewriteRequest":
        check_number("level", level, 0, len(BANDS) - 1, whole=True)
        paragraphs = english_paragraphs("The text", text, most_words=MOST_WORDS)
        terms = phrase_list("Terms to keep", keep or (), most=MOST_TERMS)
        return cls((text,) if level == 0 else tuple(paragraphs), level, terms, pplm_settings(pplm, LEVEL_PPLM))


@dataclass(frozen=True, kw_only=True)
class Levelled:
    text: str
    level: int  # the one asked for
    grade: float  # the one reached
    hard_words: tuple[str, ...]
    steps: tuple[Step, ...]
    notice: str
    seconds: float
    done: bool


@dataclass(frozen=True)
class Reading:
    """What the relation classifier reads in the text, when it is not told the relation."""

    relation: str
    probability: float


@dataclass(frozen=True, kw_only=True)
class Writing(Levelled):
    units: tuple[str, ...]
    links: tuple[Link, ...]
    readings: tuple[Reading, ...]  # one for each link written so far


@dataclass(frozen=True)
class Change:
    original: str
    text: str
    state: str  # rewritten; easy, so left alone; or kept, because no simpler version passed the checks
    paragraph: int


@dataclass(frozen=True, kw_only=True)
class Rewriting(Levelled):
    sentences: tuple[Change, ...]
    total: int  # sentences in the original
    original_grade: float
