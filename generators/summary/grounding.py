"""Keeps a summary whole and honest: no name or number that the article lacks, no stutter, an end on a full sentence."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from torch import Tensor

from generators.decoding import rules
from generators.decoding.batch import Rule
from generators.decoding.network import HIDDEN, Network
from generators.text import SENTENCE_END, names_and_numbers, sentences, vocabulary, words, zipf

# A full stop after a title, an initial or a number other than a year may not be a sentence's.
_NOT_THE_END = re.compile(
    r"\b(Mr|Mrs|Ms|Dr|Prof|St|Gen|Sen|Rep|Gov|Lt|Sgt|Col|Capt|No|vs|Jr|Corp|Inc|Jan|Feb|Aug|Sept|Oct|Nov|Dec|[A-Za-z])\.$|\d\.$(?<!\d{4}\.)"
)
_STUTTER = re.compile(
    r"\b(\w{2,})s?[,.]? (?:and |or )?\1s?$|\b(?!that|with|from|than|they|have|will|were|"
    r"more)(\w{4,}?)s?[,.]? \w+[,.]? \2s?$|\b(\w{4,}) of the \3$"
)
_FALSE_STOP = re.compile(r"\b[a-z]{4,}\. [a-z]+$|[.,]\s?[.,]+$")


def no_repeats(network: Network, article: Sequence[int], *, strict: bool = True) -> list[Rule]:
    """A repeat is stopped where a word starts, and later at a name: stopped inside one, the model would misspell it.

    A term that the article repeats may be repeated; if `strict`, only up to five tokens long.
    """

    def starts(pattern: str) -> Callable[[int], bool]:
        return lambda token: bool(re.match(pattern, network.piece(token)))

    markers = [network.tokenizer.bos_token_id, network.tokenizer.pad_token_id, network.tokenizer.unk_token_id]
    return [
        rules.ban(markers),
        rules.no_repeat(3, unless_in=article, only=starts(" [a-z]")),
        *[rules.no_repeat(6, only=starts(" "))] * strict,
    ]


def grounded(network: Network, article: str, tokens: Sequence[int]) -> Rule:
    """A name or number is spelled as in the article, whose `tokens` these are, so one that is begun can be finished."""
    own_tokens, lowered, written = set(tokens), article.lower(), set(words(article))
    whole = written | {re.sub(r"['’]s$|(?<=\d)[a-z]+$", "", word) for word in written}
    pieces = {token: network.piece(token) for token in own_tokens}
    begun, chunk = set(whole), ""
    for token in tokens:
        chunk = pieces[token] if pieces[token].startswith(" ") else chunk + pieces[token]
        begun.update(words(chunk)[-1:])
    known, pairs = vocabulary(article), set(pairwise(tokens))

    def is_foreign(text: str, spellings: set[str]) -> bool:
        """Whether `text` ends in a name or number that is not among `spellings`."""
        last = re.sub(r"['’]s$", "", "".join(words(text)[-1:]))
        if last in spellings:
            return False
        if last.islower() and last[0].isalpha():  # "seven" may stand for "7"
            return bool(names_and_numbers(last) - known)
        return bool(names_and_numbers(text) & vocabulary(last) or re.search("[a-z][A-Z]", last))

    def objects(before_tokens: Sequence[int], token: int) -> bool:
        before, piece = network.text(before_tokens[-12:]), network.piece(token)
        before = "of " + before.split(" ", 1)[-1] if len(before_tokens) > 12 else before
        text = before + piece
        if not piece.isascii():  # perhaps only part of a character
            return (before_tokens[-1], token) not in pairs and not (piece[0] == " " and token in own_tokens)
        if not before and piece.strip().islower() and piece.strip() not in article.split()[:1]:
            return True
        for pattern, own in ((_STUTTER, text.lower() * piece.startswith(" ")), (_FALSE_STOP, text)):
            if (
                (odd := pattern.search(own))
                and odd.group() not in lowered
                and (not piece[-1:].isalnum() or words(own)[-1] in known)
            ):
                return True
        goes_on: object = re.search(r"\w\0\w|\d[,.:]?\0\d|\d\0[,.:]$", f"{before[-2:]}\0{piece}")
        goes_on = goes_on or piece[:1] == "'" and piece != "'s" and text.split()[-1] in article
        if goes_on and len(piece) > 3 and (glued := words(text)[-1]) not in begun and not zipf(glued):
            return True
        if not goes_on and re.search(r"\w$|\d[,.:]$", before) and is_foreign(before, whole):
            return True
        return piece[-1:].isalnum() and is_foreign(text, begun)

    return rules.veto(objects, last_resort=own_tokens)


def whole_length(network: Network, shortest: int, longest: int) -> Rule:
    """The text ends only after a sentence: not before `shortest` tokens, and at the first chance after `longest`."""

    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        tail = network.text(tokens[-4:])
        if len(tokens) < shortest or not SENTENCE_END.search(tail):
            scores[network.end] = HIDDEN
        elif len(tokens) >= longest and ends_sentence(tail):
            scores[network.end] += 100 * opens_sentence(network, scores)

    return rule


def opens_sentence(network: Network, scores: Tensor) -> bool:
    """Whether the best next token ends the text or starts with a capital."""
    best = int(scores.argmax())
    return best == network.end or bool(re.match(r" ['\"]?[A-Z]", network.piece(best)))


def ends_sentence(text: str) -> bool:
    return bool(SENTENCE_END.search(text)) and not _NOT_THE_END.search(text)


def whole_sentences(text: str) -> str:
    """Without a last sentence that the token limit cut short."""
    found = sentences(text)
    return " ".join(found[:-1]) if len(found) > 1 and not SENTENCE_END.search(text) else text
