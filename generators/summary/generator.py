"""Writes the unsteered and the steered summary as one batch, and measures their topics."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from generators.decoding import loop
from generators.summary.article import Article
from generators.summary.drafts import drafts, load, prepared, text_of
from generators.summary.records import Passage, Summary, SummaryRequest
from generators.summary.topics import entropy, topic_model
from generators.text import words

FEWEST_WORDS = 40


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
        if request.is_steered:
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
