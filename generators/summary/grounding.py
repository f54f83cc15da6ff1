"""Keeps a summary whole and honest: no name or number that the article lacks, no stutter, and an end on a full sentence."""

import re
from collections.abc import Sequence

from torch import Tensor

from generators.decoding import rules
from generators.decoding.batch import Rule
from generators.decoding.network import Network
from generators.text import SENTENCE_END, WORD, names_and_numbers, plain, sentences, vocabulary

_TITLE = re.compile(r"\b(Mr|Mrs|Ms|Dr|Prof|St|Gen|Sen|Rep|Gov|Lt|Sgt|Col|Capt|No|vs|[A-Z])\.$|\d\.$(?<!\d{4}\.)")


def grounded(network: Network, article: str) -> Rule:
    known = vocabulary(article)
    written = {plain(word) for word in WORD.findall(article)} | {word.lower() for word in article.split()}
    beginnings = {word[:size] for word in written for size in range(1, len(word) + 1)}
    doubled = set(re.findall(r"\b(\w+) \1\b", article.lower()))

    def objects(tokens: Sequence[int], token: int) -> bool:
        before, piece = network.text(tokens[-12:]), network.text([token])
        recent = before.split(" ", 1)[-1] if len(tokens) > 12 else before
        text = recent + piece
        last = re.search(r"[^\W_][\w,.:'’]*$", text)
        if not piece[:1].isalnum() and not re.search(r"\d[,.:]$|\ufffd", text):  # the word before is complete
            ended = WORD.findall(recent)[-1:]
            if ended and names_and_numbers(recent) & vocabulary(ended[0]) - known:
                return True
        if (
            (twice := re.search(r"\b(\w+),? (?:and )?\1$", text.lower()))
            and twice[1] not in doubled
            and twice[1] in written
            and len(twice[1]) > 2
        ):
            return True
        if not last or not piece[-1:].isalnum():
            return False
        # A name or number under way must be the beginning of one in the article.
        word = WORD.findall(text)[-1]
        return bool(names_and_numbers(text) & vocabulary(word) - known) and plain(word) not in beginnings

    return rules.veto(objects)


def whole_length(network: Network, shortest: int, longest: int) -> Rule:
    """The text ends only after a sentence: not before `shortest` tokens, and at the first chance after `longest`."""

    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        tail = network.text(tokens[-4:])
        if len(tokens) < shortest or not SENTENCE_END.search(tail):
            scores[network.end] = float("-inf")
        elif (
            len(tokens) >= longest
            and not _TITLE.search(tail)
            and network.text([int(scores.argmax())])[:2].strip().isupper()
        ):
            scores[network.end] = 1.0

    return rule


def whole_sentences(text: str) -> str:
    """Without a last sentence that the token limit cut short."""
    found = sentences(text)
    return " ".join(found[:-1]) if len(found) > 1 and not SENTENCE_END.search(text) else text
