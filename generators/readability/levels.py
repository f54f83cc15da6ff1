"""Reading levels: their bands in Flesch-Kincaid grades, and how hard a text or a word is."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

from generators.text import lemma, plain, sentences, words, zipf


@dataclass(frozen=True)
class Band:
    low: float
    high: float
    common: float  # words rarer than this Zipf frequency are hard at this level

    @property
    def label(self) -> str:
        return f"over {self.low:g}" if math.isinf(self.high) else f"{self.low:g} to {self.high:g}"

    def miss(self, grade: float) -> float:
        """How many grades outside the band `grade` is."""
        return max(self.low - grade, grade - self.high, 0)


BANDS = (Band(11, math.inf, 2.5), Band(9, 11, 3.0), Band(7.5, 9, 3.4), Band(6, 7.5, 3.7), Band(4, 6, 4.0))

_SILENT = re.compile(
    r"[^aeiouy]e$|[^aeiouycgsxzh]es$|thes$|[^aeiouytd]ed$|[gq]ues?$|[aeiou][^aeiouy]e(?:ly|ment|ful|less|ness)"
)
_SOUNDED = re.compile(
    r"[^aeiouylrw]le[sd]?$|[^cgstl]i[ao]|iat|[^gq]u[ao]|[aeiouy]ing|iet|[^aeiou]ier|creat[eio]|[dr]eas?$|sms?$|[^aeiou]n't"
)


@lru_cache(maxsize=50_000)
def syllables(word: str) -> int:
    word = plain(word)
    groups = len(re.findall("[aeiouy]+", word))
    return max(1, groups - len(_SILENT.findall(word)) + len(_SOUNDED.findall(word)))


def grade(text: str) -> float:
    """The Flesch-Kincaid grade."""
    found = words(text)
    if not found:
        return 0.0
    count = sum(len(sentences(line)) for line in text.splitlines())
    return 0.39 * len(found) / count + 11.8 * sum(map(syllables, found)) / len(found) - 15.59


def level_of(text: str) -> int:
    measured = grade(text)
    return next((level for level, band in enumerate(BANDS) if measured > band.low), len(BANDS) - 1)


def hard_words(text: str, level: int) -> list[str]:
    """Lower-case words of several syllables that are rare for the level."""
    return [
        word
        for word in words(text)
        if word.isalpha() and word.islower() and syllables(word) > 1 and _ease(word) < BANDS[level].common
    ]


def rarity(text: str) -> float:
    """How rare a text's harder words are: the mean over the rarer half of its lower-case words."""
    scores = sorted(8 - _ease(word) for word in words(text) if word.islower())
    harder = scores[len(scores) // 2 :]
    return sum(harder) / len(harder) if harder else 1.0


def _ease(word: str) -> float:
    return max(zipf(word), zipf(lemma(word)))


def excess(text: str, level: int) -> float:
    """How far above the level a text is, in grades; a hard word counts as half of one."""
    return max(0.0, grade(text) - BANDS[level].high) + 0.5 * len(hard_words(text, level))
