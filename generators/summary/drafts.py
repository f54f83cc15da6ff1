"""Sets up the rows that decode an article's summaries: what each reads, its focus, its rules and its PPLM."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from generators import meaning, models
from generators.catalog import BART_LARGE
from generators.decoding.attributes import Bag
from generators.decoding.batch import Row
from generators.decoding.network import Memory, Network
from generators.decoding.pplm import Steering
from generators.summary import focus, grounding, planning
from generators.summary.article import Article
from generators.summary.attention import INSIST_FROM, Focus
from generators.summary.records import LENGTHS, PPLM, SummaryRequest
from generators.summary.topics import Topic, Vector
from generators.text import content_words, lemma, words

WINDOW = 1022  # the tokens that the model can read, between its two markers
CONTEXT = 200  # the tokens read around a plan that lies outside the unsteered summary's window
PLANNED = 0.75  # words in the plan for each token of the length asked for, which makes both summaries about as long
REACH = 0.01
KEPT_SECONDS = 300


def load() -> Network:
    meaning.embedder()
    return models.base_network(BART_LARGE, steered_layers=PPLM.layers)


class Prepared:
    """An article measured, tokenised and encoded. Summaries of any topic and strength can share it."""

    def __init__(self, article: Article) -> None:
        self.article, self.network = article, load()
        self.reading = focus.Reading(article)
        spaced = [" " * bool(index) + sentence for index, sentence in enumerate(article.sentences)]
        self.tokens: list[list[int]] = self.network.tokenizer(spaced, add_special_tokens=False).input_ids
        self.grounded = grounding.grounded(self.network, article.text, [token for own in self.tokens for token in own])
        self.chances = focus.chances(self.reading.general, "general")
        self._encoded: dict[tuple[int, ...], Memory] = {}

    def passages(self, scores: Vector, room: int) -> list[int]:
        """The best sentences that fit in `room` tokens, in order."""
        chosen = []
        for index in np.argsort(-scores, kind="stable").tolist():
            if len(self.tokens[index]) <= room:
                chosen.append(index)
                room -= len(self.tokens[index])
        return sorted(chosen)

    def encode(self, sources: Sequence[tuple[int, ...]]) -> Memory:
        before = self._encoded
        self._encoded = now = {source: before.get(source) or self.network.encode([source]) for source in sources}
        return Memory.joined(list(now.values()))


_recent: dict[Article, tuple[Prepared, threading.Timer]] = {}


def prepared(article: Article) -> Prepared:
    """Keeps the last article for a few minutes, for a user who changes only the topic or the strength."""
    found = _recent.get(article)
    if not found:
        forget()
        found = _recent[article] = Prepared(article), threading.Timer(KEPT_SECONDS, forget)
        found[1].daemon = True
        found[1].start()
    return found[0]


def forget() -> None:
    for _, timer in list(_recent.values()):
        timer.cancel()
    _recent.clear()


@dataclass(frozen=True)
class Draft:
    """One summary, ready to decode."""

    row: Row
    read: list[int]  # sentences
    bias: Vector  # for each sentence
    steered: bool


def drafts(source: Prepared, requests: Sequence[SummaryRequest]) -> tuple[Memory, list[Draft]]:
    reading = source.reading
    gains = {
        topic: focus.chances(reading.general | reading.topical(topic), "topical") - source.chances
        for topic in {request.topic for request in requests if request.is_steered}
    }
    gains = {topic: gain for topic, gain in gains.items() if focus.is_about(reading, topic, gain)}
    found = [_draft(source, request, gains.get(request.topic) if request.is_steered else None) for request in requests]
    sources = list(dict.fromkeys(tuple(draft.row.draft) for draft in found))
    for draft in found:
        draft.row.source = sources.index(tuple(draft.row.draft))
    return source.encode(sources), found


def _draft(source: Prepared, request: SummaryRequest, gain: Vector | None) -> Draft:
    """`gain` is what the topic adds to each word's chance; without it the summary is unsteered."""
    network, reading = source.network, source.reading
    read = source.passages(reading.density(source.chances), WINDOW)
    size = sum(len(source.tokens[index]) for index in read)
    # A short article is never padded out.
    shortest, longest = (
        min(most, int(size * share)) for most, share in zip(LENGTHS[request.length], (0.2, 0.4), strict=True)
    )
    plan = {}
    if gain is not None and request.focus:
        plan = planning.plan(reading, source.chances, gain, strength=request.strength, length=PLANNED * longest)
        if not set(plan) <= set(read):
            scores = reading.density(source.chances + gain)
            scores[[index - 1 for index in plan if index]] += 10
            scores[list(plan)] += 100
            read = source.passages(scores, min(WINDOW, sum(len(source.tokens[index]) for index in plan) + CONTEXT))
            plan = {index: form for index, form in plan.items() if index in read}
    tokens = [network.tokenizer.bos_token_id, *(token for index in read for token in source.tokens[index]), network.end]
    row = Row(
        tokens=[network.start, tokens[0]],
        stops=frozenset([network.end]),
        limit=longest + 100,
        draft=tokens,
    )
    insists = bool(plan) and request.strength >= INSIST_FROM
    row.rules = grounding.no_repeats(network, tokens, strict=not insists)
    held = [grounding.whole_length(network, shortest, longest), source.grounded]
    bias = np.zeros(len(source.tokens))
    if plan:
        texts = dict(zip(map(read.index, plan), planning.standalone(reading.sentences, plan.values()), strict=True))
        lens = Focus(network, [source.tokens[index] for index in read], texts, strength=request.strength)
        row.bias, row.refocus, bias[read] = lens.bias(), lens.refocus, lens.by_sentence(lens.plan)
        if insists:
            held, row.limit = lens.rules(source.grounded), sum(map(len, lens.own.values())) + 40
    row.rules = [*row.rules, *held]
    if gain is not None and request.pplm and (bag := _bag(source, request.topic)):
        settings = replace(request.pplm, step=request.pplm.step * request.strength**0.5)
        row.steering = [Steering(Bag(bag, reach=REACH), settings)]
    return Draft(row, read, bias, gain is not None)


def _bag(source: Prepared, topic: Topic) -> list[list[int]]:
    """The topic's words in the forms that the article has them, so that PPLM brings in nothing foreign."""
    wanted = content_words(" ".join(topic.words))
    forms = sorted({word for word in words(source.article.text) if lemma(word) in wanted})
    return [source.network.tokenizer.encode(" " + form, add_special_tokens=False) for form in forms]


def text_of(network: Network, row: Row) -> str:
    return grounding.whole_sentences(" ".join(network.text(row.tokens).split()))
