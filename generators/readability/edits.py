"""The control features of a rewrite: measured on training pairs, chosen when rewriting."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from generators.readability.levels import rarity
from generators.text import sentences, words

SENTENCE_WORDS = {1: 24, 2: 16, 3: 12, 4: 8}  # about how long a sentence is at each level
SWAP = {1: 0.0, 2: 1.0, 3: 2.0, 4: 3.5}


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
    """Without an edit, the model goes as far as it finds safe."""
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
    copy: float = 0.0  # for the original's first word, and for the one that follows there
    wanted: frozenset[str] = frozenset()  # the words that an earlier candidate lost


def attempts(sentence: str, level: int, failures: int = 0) -> list[Attempt]:
    """What to try on a sentence after so many passes have left it as it is. Only a long one gets a third."""
    size, press = len(words(sentence)), max(0, level - 2) / 2
    parts = min(5, max(1, round(size / SENTENCE_WORDS[level])))
    if not failures:
        edit = None if press else Edit(parts, 1.0, 0.9 - 0.1 * level, 1 - 0.05 * level)
        return [Attempt(edit, stop=1.5 * press, swap=SWAP[level])]
    if failures == 1:
        reworded = Attempt(Edit(parts, 1.0, 0.7, 0.85), swap=SWAP[level])
        split = Attempt(Edit(max(2, parts), 1.1, 0.9, 1.0), stop=1 + press, swap=SWAP[level] * (level == 4), copy=2)
        return [reworded, split] if size >= 14 else [reworded]
    last = [Attempt(Edit(2, 1.05, 0.85, 1.0), stop=1, copy=1), Attempt(None, stop=1.5, copy=1)]
    return last if failures == 2 and level == 4 and size >= 18 else []
