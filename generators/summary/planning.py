"""Chooses the sentences that a steered summary draws on, and words them to stand outside their article."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from generators.summary.focus import SPEAKERS, Reading
from generators.summary.topics import Vector, entropy, topic_model
from generators.summary.trimming import forms
from generators.text import FUNCTION_WORDS, SENTENCE_END, words, zipf
from generators.wholeness import is_whole

# Tuned on NEWTS train.
TOPICAL = 60.0  # how much more the topic counts than in the regression, at strength 1
OPENING = 3  # the sentence that says what the article is about is among the first so many
KEY_WORDS = 4  # the likeliest content words, which stand for the story
SHORTLIST = 5  # among this many of the best forms, the entropy of the summary's topics has a say
SPREAD = 0.75  # how much it counts beside the logarithm of a form's worth

_LEANS_BACK = re.compile(r"\W*(?:But |And )?(?i:he|she|they|it|his|her|their|its|this|these|that|those)\b")
_REFERS_BACK = re.compile(
    r"^The [a-z\d]|\b(also|anyway|too|another|other|meanwhile|such|these|this (?!week|month|year))\b"
)
_ASIDE = re.compile(
    r"\?\W*$|\b(left|right|above|below|centre)\)|, (left|right),|\b[Pp]ictured\b|Scroll down|"
    r"^(By|PUBLISHED|UPDATED|Last updated)\b.* \.$"
)
_DATELINE = re.compile(
    r"^[^.()]{0,40}\((?:CNN\) ?|[A-Z][\w. ]{1,20}\)(?= ?--| ?—|[A-Z]))[-— ]*|"
    r"^[A-Z][\w ,]{2,25} -- (?=[A-Z])|^[^,.:]{1,30}: (?=[A-Z].* \.$)"
)
_FULL_NAME = re.compile(r"\b([A-Z][a-z]+) ([A-Z][a-z]{3,})\b(?! [A-Z])")


def plan(reading: Reading, chances: Vector, gain: Vector, *, strength: float, length: float) -> dict[int, str]:
    """Sentences of about `length` words in all, by index and in order, each whole or trimmed.

    `chances` is each word's probability in any summary, and `gain` what the topic adds to it. One early sentence says
    what the article is about. Each of the others brings the most words not yet said, by worth, for its size.
    """
    standing, gain = _standings(reading.sentences), gain * (1 + strength) / 2
    trimmed = cache(lambda index: forms(_DATELINE.sub("", reading.sentences[index]) or reading.sentences[index]))

    def shortlist(worth: Vector, weights: Vector) -> list[tuple[float, int, str]]:
        best = np.argsort(-reading.density(worth) * weights, kind="stable")[: 2 * SHORTLIST].tolist()
        found = [(reading.density_of(form, worth) * weights[i], i, form) for i in best for form in trimmed(i)]
        return sorted((one for one in found if one[0] > 0), reverse=True)[:SHORTLIST]

    def merit(worth: float, _: int, form: str) -> float:
        return math.log(worth) - SPREAD * entropy(topic_model().distribution(" ".join([*chosen.values(), form])))

    _, lead, opening = shortlist(chances + TOPICAL * gain.clip(min=0), _openings(reading, chances, standing))[0]
    chosen, worth = {lead: opening}, (chances + TOPICAL * gain).clip(min=1e-3)
    while True:
        worth[reading.columns_of(" ".join(chosen.values()))] = standing[list(chosen)] = 0
        if not (found := shortlist(worth, standing)):
            break
        _, best, form = max(found, key=lambda one: merit(*one))
        more = {best: form}
        if best and best - 1 not in chosen and _LEANS_BACK.match(form):
            more[best - 1] = reading.sentences[best - 1]
        size, added = (len(words(" ".join(part.values()))) for part in (chosen, more))
        if len(chosen) > 1 and size + added / 2 > length:
            break
        chosen |= more
    return dict(sorted(chosen.items()))


def _openings(reading: Reading, chances: Vector, standing: Vector) -> Vector:
    """How fit each sentence is to open. After the first, it must name the story's subject and not refer back."""
    place = np.cumsum(standing == 1).clip(min=1)  # bylines and captions take no place
    key = np.argsort(-chances * [word not in FUNCTION_WORDS for word in reading.words], kind="stable")[:KEY_WORDS]
    is_named = reading.total(np.isin(np.arange(len(chances)), key).astype(float)) >= KEY_WORDS / 2
    is_new = [not _REFERS_BACK.search(sentence) for sentence in reading.sentences]
    fitness: Vector = standing**6 / place * ((place == 1) | (place <= OPENING) & is_named & is_new)
    return fitness


def _standings(sentences: Sequence[str]) -> Vector:
    """A sentence that leans back brings the one before it along, and so is no better than that."""
    own = list(map(_standing, sentences))
    leaning = zip(sentences, own, [1.0, *own], strict=False)
    return np.array([min(share, before) if _LEANS_BACK.match(text) else share for text, share, before in leaning])


def _standing(sentence: str) -> float:
    """The share of its worth that a sentence keeps out of its context."""
    odd = sentence.count('"') % 2 or sentence.count("“") != sentence.count("”")
    half_quoted = odd or re.search("[,.!?]['’]", sentence) and not re.search(r"(?<!\w)['‘]\w", sentence)
    if not is_whole(sentence):
        return 0.1
    if half_quoted or _ASIDE.search(sentence):
        return 0.3
    if SPEAKERS.intersection(words(sentence.lower())) or sentence[0] in "\"'“‘":
        return 0.5
    return 0.7 if _LEANS_BACK.match(sentence) or re.search(r"^(But|And|However|Now)\b| \.$", sentence) else 1


def standalone(sentences: Sequence[str], chosen: Iterable[str]) -> Iterator[str]:
    """The chosen sentences without a dateline or a caption's label, and with each person first named in full."""
    given: dict[str, set[str]] = {}
    for first, last in _FULL_NAME.findall(" ".join(sentences)):
        if zipf(last.lower()) < 4.3 and first.lower() not in FUNCTION_WORDS:
            given.setdefault(last, set()).add(first)
    said: set[str] = set()
    for form in chosen:
        text = (_DATELINE.sub("", form) or form).removesuffix(" .")
        for last in sorted(given.keys() & set(re.findall(r"\w+", text)) - said):
            first, *others = given[last]
            bare = re.search(rf"(^|\b[a-z]+,? ){last}\b(?! [A-Z])", text)
            is_person = not re.search(rf"\b(in|at|the|from|of|to|near) ({first} )?{last}\b", " ".join(sentences))
            if bare and not others and is_person and f"{first} {last}".lower() not in text.lower():
                text = f"{text[: bare.end(1)]}{first} {text[bare.end(1) :]}"
        said.update(re.findall(r"\w+", text))
        yield text if SENTENCE_END.search(text) else text + "."
