"""An article as sentences, checked to be English prose within the limits. Importable without torch."""

import re
from dataclasses import dataclass
from typing import Any

from generators.text import english_paragraphs, sentences

MOST_WORDS = 20_000
LONGEST_SENTENCE = 600  # characters; a longer run is read in parts


@dataclass(frozen=True)
class Article:
    sentences: tuple[str, ...]
    paragraph_starts: tuple[int, ...]

    @classmethod
    def parse(cls, text: Any) -> "Article":
        found: list[str] = []
        starts = []
        for paragraph in english_paragraphs("The article", text, most_words=MOST_WORDS):
            starts.append(len(found))
            unbroken = re.sub(r"(?<=[\w,]) \. (?=[a-z])", " ", paragraph)  # scraped news has line breaks as " . "
            for sentence in sentences(_without_markdown(unbroken)):
                found += re.findall(rf"\S.{{0,{LONGEST_SENTENCE}}}(?=\s|$)|\S{{1,{LONGEST_SENTENCE}}}", sentence)
        return cls(tuple(found), tuple(starts))

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def _without_markdown(paragraph: str) -> str:
    unlinked = re.sub(r"!?\[([^][]*)]\([^()\s]*\)", r"\1", paragraph)
    return re.sub(r"^(#{1,6}|>|[-*•]) |\*\*", "", unlinked)
