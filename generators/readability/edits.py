"""The control features of a rewrite: measured on training pairs, chosen when rewriting."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from generators.readability.levels import rarity
from generators.text import sentences, words

_SENTENCE_WORDS = {1: 20, 2: 16, 3: 12, 4: 9}  # about how long a sentence is at each level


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

    def prompt(self, sentence: str) -> str:
        length, kept, rare = (round(min(share, 1.3) * 20) * 5 for share in (self.length, self.kept, self.rarity))
        return f"{min(self.sentences, 5)} sentences {length} long {kept} same {rare} hard: {sentence}"


def edits_for(sentence: str, level: int) -> list[Edit]:
    """The edits worth trying: from a light one to what the level needs, with fewer and with more sentences."""
    parts = min(4, max(1, round(len(words(sentence)) / _SENTENCE_WORDS[level])))
    easier = 0.95 - 0.05 * level
    return [
        Edit(parts, 1.0 if parts > 1 else 0.9, 0.85, 0.95),
        Edit(parts, 0.9, 0.7, easier),
        Edit(max(1, parts - 1), 0.85, 0.75, easier),
        Edit(min(4, parts + 1), 1.0, 0.8, 0.9) if level > 1 else Edit(1, 0.95, 0.9, 0.95),
    ]
