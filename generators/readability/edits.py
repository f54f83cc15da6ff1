"""The control features of a rewrite: measured on training pairs, chosen when rewriting."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from generators.readability.levels import rarity
from generators.text import sentences, words

SENTENCE_WORDS = {1: 24, 2: 16, 3: 12, 4: 8}  # about how long a sentence is at each level
SWAP = {1: 0.0, 2: 0.0, 3: 0.5, 4: 1.0}
AIMS = {1: (1.0, 0.85, 0.95), 2: (0.95, 0.75, 0.9)}  # length, likeness and rarity; easier levels go as far as they can


@dataclass(frozen=True)
class Edit:
    sentences: int  # how many the rewrite has
    length: float  # its characters, over the original's
    kept: float  # the share of its words that stand in the original, in order
    rarity: float  # how rare its words are, over the original's

    @classmethod
    def between(cls, original: str, rewrite: str) -> "Edit":
        before, after = words(original.lower()), words(rewrite.lower())
        shared = sum(block.size for block in SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks())
        return cls(
            len(sentences(rewrite)),
            len(rewrite) / len(original),
            shared / max(len(after), 1),
            rarity(rewrite) / rarity(original),
        )


def prompt(sentence: str, edit: Edit | None) -> str:
    """Without an edit, the model goes as far as it can."""
    if not edit:
        return f"easy: {sentence}"
    length, kept, rare = (round(min(share, 1.3) * 20) * 5 for share in (edit.length, edit.kept, edit.rarity))
    return f"{min(edit.sentences, 5)} sentences {length} long {kept} same {rare} hard: {sentence}"


@dataclass(frozen=True)
class Attempt:
    """One way to write a candidate. The pressures are in nats, and tuned on the dev sets."""

    edit: Edit | None
    stop: float = 0.0  # for a full stop, once a sentence is long enough for the level
    swap: float = 0.0  # for the easier equals of a hard word
    steered: bool = False  # by PPLM, toward them
    copy: float = 0.0  # for the original's first word, and for the one that follows there
    hold: float = 0.0  # against a word that is no easier equal of the sentence's, and against skipping one
    banned: frozenset[tuple[int, int]] = frozenset()  # pairs of tokens that the critic faulted in earlier candidates


def attempts(sentence: str, level: int, failures: int = 0) -> list[Attempt]:
    """What to try on a sentence after so many passes have left it as it is: each time, something nearer to it."""
    size, swap, press = len(words(sentence)), SWAP[level], max(0, level - 2) / 2
    parts = min(5, max(1, round(size / SENTENCE_WORDS[level])))
    first = Attempt(Edit(parts, *AIMS[level]) if level in AIMS else None, swap=swap, hold=2)
    reworded = Attempt(Edit(parts, 1.0, 0.65, 0.85), swap=swap, hold=1.5)
    close = Attempt(Edit(parts, 1.05, 0.8, 0.95), stop=1.5 * press, swap=swap, hold=3)
    split = Attempt(Edit(max(2, parts), 1.1, 0.9, 1.0), stop=1 + press, hold=4, copy=1.5)
    rounds = [[replace(first, steered=True)], [first, close]]
    if level == 4 and size >= 14:
        rounds += [[reworded, split], [close, split]]
    elif size >= 20:
        rounds += [[split]]
    return rounds[failures] if failures < len(rounds) else []
