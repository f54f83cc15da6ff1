"""Writes the unsteered and the steered summary as one batch, and measures their topics."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from generators import meaning, models
from generators.catalog import SUMMARIZER
from generators.decoding import loop
from generators.decoding.attributes import Bag
from generators.decoding.batch import Row
from generators.decoding.network import Memory, Network
from generators.decoding.pplm import Steering
from generators.summary import focus, grounding
from generators.summary.article import Article
from generators.summary.attention import Focus
from generators.summary.records import LENGTHS, PPLM, Passage, Summary, SummaryRequest
from generators.summary.topics import Topic, Vector, entropy, topic_model
from generators.text import content_words, lemma, words

WINDOW = 1022  # the tokens that the model can read, between its two markers
FEWEST_WORDS = 40
TOPICAL = 1.75  # how much more the topic counts than in the regression; tuned on NEWTS train
CORE_TOPICAL = 4.0
REACH = 0.01
KEPT_SECONDS = 300


def load() -> Network:
    meaning.embedder()
    return models.base_network(SUMMARIZER, steered_layers=PPLM.layers)


class Prepared:
    """An article measured, tokenised and encoded. Summaries of any topic and strength can share it."""

    def __init__(self, article: Article) -> None:
        self.article, self.network = article, load()
        self.reading = focus.Reading(article)
        spaced = [" " * bool(index) + sentence for index, sentence in enumerate(article.sentences)]
        self.tokens: list[list[int]] = self.network.tokenizer(spaced, add_special_tokens=False).input_ids
        self.grounded = grounding.grounded(self.network, article.text, [token for own in self.tokens for token in own])
        self._encoded: tuple[list[list[int]], Memory] | None = None

    def passages(self, scores: Vector) -> list[int]:
        """The best sentences that fit the model's window, in order."""
        chosen, room = [], WINDOW
        for index in np.argsort(-scores, kind="stable").tolist():
            if len(self.tokens[index]) <= room:
                chosen.append(index)
                room -= len(self.tokens[index])
        return sorted(chosen)

    def encode(self, sources: list[list[int]]) -> Memory:
        encoded = self._encoded
        if not encoded or encoded[0] != sources:
            self._encoded = encoded = (sources, self.network.encode(sources))
        return encoded[1]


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
    network = source.network
    features = {topic: source.reading.features(topic) for topic in {request.topic for request in requests}}
    sources: list[list[int]] = []
    found = []
    for request in requests:
        own = features[request.topic]
        steered = bool(request.strength and (request.focus or request.pplm)) and focus.is_about(own, request.topic)
        focused = steered and request.focus
        scores = focus.scores(own, topical=TOPICAL * (1 + request.strength) / 2 if focused else 0)
        core = int(focus.scores(own, topical=CORE_TOPICAL).argmax())
        read = source.passages(np.where(np.arange(len(scores)) == core, np.inf, scores) if focused else scores)
        tokens = [
            network.tokenizer.bos_token_id,
            *(token for index in read for token in source.tokens[index]),
            network.end,
        ]
        sources += [tokens] * (tokens not in sources)
        # A short article is never padded out.
        shortest, longest = (
            min(size, int(len(tokens) * share)) for size, share in zip(LENGTHS[request.length], (0.2, 0.4), strict=True)
        )
        row = Row(
            tokens=[network.start, tokens[0]],
            stops=frozenset([network.end]),
            limit=longest + 100,
            source=sources.index(tokens),
            rules=[
                *grounding.no_repeats(network, tokens),
                grounding.whole_length(network, shortest, longest),
                source.grounded,
            ],
            draft=tokens,
        )
        bias = np.zeros(len(scores))
        if focused:
            lens = Focus(
                network,
                [source.tokens[index] for index in read],
                scores[read],
                core=read.index(core) if core in read else 0,
                strength=request.strength,
                length=longest,
            )
            row.bias, row.refocus, bias[read] = lens.bias(), lens.refocus, lens.by_sentence
            row.rules = [*row.rules, lens.opening]
        if steered and request.pplm and (bag := _bag(source, request.topic)):
            row.steering = [
                Steering(Bag(bag, reach=REACH), replace(request.pplm, step=request.pplm.step * request.strength**0.5))
            ]
        found.append(Draft(row, read, bias, steered))
    return source.encode(sources), found


def _bag(source: Prepared, topic: Topic) -> list[list[int]]:
    """The topic's words in the forms that the article has them, so that PPLM brings in nothing foreign."""
    wanted = content_words(" ".join(topic.words))
    forms = sorted({word for word in words(source.article.text) if lemma(word) in wanted})
    return [source.network.tokenizer.encode(" " + form, add_special_tokens=False) for form in forms]


def text_of(network: Network, row: Row) -> str:
    return grounding.whole_sentences(" ".join(network.text(row.tokens).split()))


def generate(request: SummaryRequest) -> Iterator[Summary]:
    """The summaries so far as they grow, and last with `done` set and their topics measured."""
    article = request.article
    if len(words(article.text)) < FEWEST_WORDS or len(article.sentences) < 2:
        notice = "This text is too short to summarize, so it stands as it is."
        passages = tuple(Passage(text, not index, True, 0) for index, text in enumerate(article.sentences))
        whole = Summary(
            text=article.text,
            plain=article.text,
            topic=request.topic,
            passages=passages,
            steps=(),
            notice=notice,
            seconds=0,
            done=True,
        )
        yield _measured(whole, article, [], [])
        return
    network = load()
    began = time.perf_counter()
    source = prepared(article)
    memory, (plain, steered) = drafts(source, [replace(request, strength=0), request])
    notices = []
    if not steered.steered:
        steered = plain
        if request.strength and (request.focus or request.pplm):
            notices.append(f"The article says nothing on “{request.topic.name}”, so this is the plain summary.")
    if len(steered.read) < len(article.sentences):
        notices.append(
            f"The article is longer than the model's input: it read the best {len(steered.read)} of "
            f"{len(article.sentences)} sentences."
        )
    steered.row.traced = True
    read, starts = set(steered.read), set(article.paragraph_starts)
    passages = tuple(
        Passage(text, i in starts, i in read, round(float(steered.bias[i]), 2))
        for i, text in enumerate(article.sentences)
    )

    def so_far() -> Summary:
        return Summary(
            text=network.text(steered.row.tokens).strip(),
            plain=network.text(plain.row.tokens).strip(),
            topic=request.topic,
            passages=passages,
            steps=loop.trace(network, steered.row, 2),
            notice=" ".join(notices),
            seconds=time.perf_counter() - began,
            done=False,
        )

    for _ in loop.decode(network, memory, list(dict.fromkeys([plain.row, steered.row]))):
        yield so_far()
    last = replace(so_far(), text=text_of(network, steered.row), plain=text_of(network, plain.row), done=True)
    pieces = [[step.token for step in loop.trace(network, draft.row, 2)] for draft in (plain, steered)]
    yield replace(_measured(last, article, *pieces), seconds=time.perf_counter() - began)


def _measured(summary: Summary, article: Article, plain: Sequence[str], steered: Sequence[str]) -> Summary:
    model = topic_model()
    texts = {"article": article.text, "plain": summary.plain, "steered": summary.text}
    distributions = {name: model.distribution(text) for name, text in texts.items()}

    def growing(pieces: Sequence[str]) -> tuple[float, ...]:
        prefixes = ["".join(pieces[: end + 1]) for end in range(len(pieces))]
        keys = [tuple(model.columns(prefix)) for prefix in prefixes]
        known = {
            key: entropy(model.distribution(prefix)) for key, prefix in dict(zip(keys, prefixes, strict=True)).items()
        }
        return tuple(known[key] for key in keys)

    return replace(
        summary,
        entropy=entropy(distributions["steered"]),
        entropies={name: entropy(shares) for name, shares in distributions.items()},
        topic_names=tuple(topic.name for topic in model.topics),
        distributions={name: tuple(shares.tolist()) for name, shares in distributions.items()},
        entropy_by_token={"plain": growing(plain), "steered": growing(steered)},
    )
