"""Chooses the sentences that a steered summary draws on, and words them to stand outside their article."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from generators.summary.focus import SPEAKERS, Reading
from generators.summary.topics import Topic, Vector, entropy, topic_model
from generators.text import FUNCTION_WORDS, SENTENCE_END, words, zipf
from generators.wholeness import is_whole

# Tuned on NEWTS train.
TOPICAL = 20.0  # how much more the topic counts than in the regression, at strength 1
EARLY = 2.0  # how much its place counts, for the sentence that says what the article is about
TRIMMED = 0.2  # the share of it that the model tends to leave out
SHORTLIST = 5  # among this many of the best sentences, the summary's topic distribution has a say
SPREAD = 2.0  # how much its entropy counts beside the logarithm of a sentence's worth
OVERLAP = 6.0  # and its overlap with the topic's own
FEWEST_FOR_TWO = 35  # words; a shorter summary leaves out what the article is about

_LEANS_BACK = re.compile(r"\W*(?:But |And )?(?i:he|she|they|it|his|her|their|its|this|these|that|those)\b")
_ASIDE = re.compile(
    r"\?\W*$|\b(left|right|above|below|centre)\)|, (left|right),|\b[Pp]ictured\b|Scroll down|"
    r"^(By|PUBLISHED|UPDATED|Last updated)\b.* \.$"
)
_DATELINE = re.compile(r"^[^.()]{0,40}\((?:CNN\) |[A-Z][\w. ]{1,20}\) ?(?=--|—))[-— ]*|^[^,.:]{1,30}: (?=[A-Z].* \.$)")
_FULL_NAME = re.compile(r"\b([A-Z][a-z]+) ([A-Z][a-z]{3,})\b(?! [A-Z])")


def plan(reading: Reading, topic: Topic, chances: Vector, gain: Vector, *, strength: float, length: float) -> list[int]:
    """Sentences of about `length` words in all, in order.

    `chances` is each word's probability in any summary, and `gain` what the topic adds to it. One early sentence says
    what the article is about. Each of the others brings the most words not yet said, by worth, for its size.
    """
    standing, gain = np.array(list(map(_standing, reading.sentences))), gain * (1 + strength) / 2
    early = np.cumsum(standing == 1).clip(min=1) ** -EARLY  # bylines and captions take no place
    opening = reading.density(chances) * standing**3 * early
    chosen = {int(opening.argmax())} if length >= FEWEST_FOR_TWO else set()
    length += TRIMMED * reading.lengths[list(chosen)].sum()
    aim = topic_model().distribution(" ".join(topic.words))
    worth = (chances + TOPICAL * gain).clip(min=1e-3)
    for turn in range(len(standing) - len(chosen)):
        worth[reading.columns[np.isin(reading.rows, list(chosen))]] = 0
        gains = reading.density(worth) * standing
        shortlist = [index for index in np.argsort(-gains, kind="stable")[:SHORTLIST].tolist() if gains[index]]
        if not shortlist:
            break
        best = max(shortlist, key=lambda i: np.log(gains[i]) + _concentration(reading, {*chosen, i}, aim))
        more = ({best - 1, best} if best and _LEANS_BACK.match(reading.sentences[best]) else {best}) - chosen
        is_full = reading.lengths[list(chosen)].sum() + reading.lengths[list(more)].sum() / 2 > length
        if turn and is_full:
            break
        chosen |= more
    return sorted(chosen)


def _concentration(reading: Reading, chosen: set[int], aim: Vector) -> float:
    shares = topic_model().distribution(" ".join(reading.sentences[index] for index in sorted(chosen)))
    return OVERLAP * float(shares @ aim) - SPREAD * entropy(shares)


def _standing(sentence: str) -> float:
    """The share of its worth that a sentence keeps out of its context."""
    odd = sentence.count('"') % 2 or sentence.count("“") != sentence.count("”")
    half_quoted = odd or re.search("[,.!?]['’]", sentence) and not re.search(r"(?<!\w)['‘]\w", sentence)
    if half_quoted or _ASIDE.search(sentence) or not is_whole(sentence):
        return 0.3
    if SPEAKERS.intersection(words(sentence.lower())) or sentence[0] in "\"'“‘":
        return 0.5
    return 0.7 if _LEANS_BACK.match(sentence) or re.search(r"^(But|And|However|Now)\b| \.$", sentence) else 1


def standalone(sentences: Sequence[str], chosen: Sequence[int]) -> Iterator[str]:
    """The chosen sentences without a dateline or a caption's label, and with each person first named in full."""
    given: dict[str, set[str]] = {}
    for first, last in _FULL_NAME.findall(" ".join(sentences)):
        if zipf(last.lower()) < 4.3 and first.lower() not in FUNCTION_WORDS:
            given.setdefault(last, set()).add(first)
    said: set[str] = set()
    for index in chosen:
        text = (_DATELINE.sub("", sentences[index]) or sentences[index]).removesuffix(" .")
        for last in sorted(given.keys() & set(re.findall(r"\w+", text)) - said):
            first, *others = given[last]
            bare = re.search(rf"(^|\b[a-z]+,? ){last}\b(?! [A-Z])", text)
            is_person = not re.search(rf"\b(in|at|the|from|of|to|near) ({first} )?{last}\b", " ".join(sentences))
            if bare and not others and is_person and f"{first} {last}".lower() not in text.lower():
                text = f"{text[: bare.end(1)]}{first} {text[bare.end(1) :]}"
        said.update(re.findall(r"\w+", text))
        yield text if SENTENCE_END.search(text) else text + "."
