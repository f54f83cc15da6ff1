"""Steering on NEWTS, against summaries that people wrote for each topic; and the thesis's table on CNN/DailyMail."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rouge_score.rouge_scorer import RougeScorer
from tqdm import tqdm

from generators.decoding import loop
from generators.reporting import interval, mean, percent, table
from generators.storage import read_corpus
from generators.summary.drafts import Prepared, drafts, text_of
from generators.summary.records import SummaryRequest
from generators.summary.topics import entropy, topic_model
from generators.text import lemmas, sentences, unsupported

CONDITIONS: dict[str, dict[str, Any]] = {
    "Unsteered": {"strength": 0},
    "PPLM alone": {"focus": False},
    "Focus alone": {"pplm": None},
    "Both (default)": {},
}


def evaluate(data: Path, *, split: str, limit: int | None, texts: list[dict[str, Any]]) -> Iterator[str]:
    newts = read_corpus(data, "summarization/newts_test" if split == "test" else "summarization/newts_train_partial")
    yield _newts(newts[: limit or 300], texts)
    news = read_corpus(data, f"summarization/cnndm_{split}")
    for outlet in sorted({record.get("outlet", "all") for record in news}):
        yield _thesis(outlet, [record for record in news if record.get("outlet", "all") == outlet][: limit or 50])


def summaries(requests: Sequence[SummaryRequest]) -> list[str]:
    """Several summaries of one article, as one batch of the generator's own rows."""
    source = Prepared(requests[0].article)
    memory, found = drafts(source, requests)
    loop.finish(source.network, memory, [draft.row for draft in found])
    return [text_of(source.network, draft.row) for draft in found]


def topical_figures(text: str, record: dict[str, Any], index: int) -> dict[str, float]:
    own, other = record["topics"][index], record["topics"][1 - index]
    rouge = RougeScorer(["rouge1"], use_stemmer=True)
    to_own, to_other = (100 * rouge.score(topic["summary"], text)["rouge1"].fmeasure for topic in (own, other))
    found, wanted = lemmas(text), set(lemmas(" ".join(own["words"])))
    return {
        "ROUGE-1": to_own,
        "Own minus other": to_own - to_other,
        "Topic words, %": 100 * mean(word in wanted for word in found),
        "Entropy": entropy(topic_model().distribution(text)),
        "Words": len(found),
        "New name or number, %": 100 * bool(unsupported(text, record["article"])),
    }


def _newts(records: Sequence[dict[str, Any]], texts: list[dict[str, Any]]) -> str:
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for record in tqdm(records, "NEWTS", leave=False):
        asked = [SummaryRequest.parse(article=record["article"], words=topic["words"]) for topic in record["topics"]]
        plain, *steered = summaries(
            [
                replace(asked[0], strength=0),
                *(replace(one, **change) for change in list(CONDITIONS.values())[1:] for one in asked),
            ]
        )
        written = dict(zip(CONDITIONS, [[plain, plain], steered[:2], steered[2:4], steered[4:]], strict=True))
        texts.append({"id": record["id"], "words": [topic["words"] for topic in record["topics"]], **written})
        for name, pair in (written | {"People": [topic["summary"] for topic in record["topics"]]}).items():
            both = [topical_figures(text, record, index) for index, text in enumerate(pair)]
            for column in list(both[0])[
                2 * (name == "People") :
            ]:  # an article is the unit, as its two topics are not independent
                figures[name][column].append(mean(one[column] for one in both))
    for name, base in (("Both (default)", "Unsteered"), ("Both (default)", "Focus alone"), ("PPLM alone", "Unsteered")):
        figures[f"{name} − {base}"] = {
            c: [a - b for a, b in zip(v, figures[base][c], strict=True)] for c, v in figures[name].items()
        }
    rows = {name: {column: interval(values) for column, values in row.items()} for name, row in figures.items()}
    return table(f"NEWTS, {len(records)} articles with two topics each; means with 95% intervals", rows)


def _thesis(outlet: str, records: Sequence[dict[str, Any]]) -> str:
    rouge = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)
    written: dict[str, list[str]] = defaultdict(list)
    for record in tqdm(records, outlet, leave=False):
        request = SummaryRequest.parse(article=record["article"])
        for name, text in zip(
            CONDITIONS, summaries([replace(request, **change) for change in CONDITIONS.values()]), strict=True
        ):
            written[name].append(text)
    rows: dict[str, dict[str, object]] = {}
    for name, own in written.items():
        scores = [
            rouge.score(*("\n".join(sentences(one)) for one in (r["summary"], text)))
            for r, text in zip(records, own, strict=True)
        ]
        rows[name] = {
            label: 100 * mean(s[key].fmeasure for s in scores)
            for label, key in (("ROUGE-1", "rouge1"), ("ROUGE-2", "rouge2"), ("ROUGE-L", "rougeLsum"))
        }
        rows[name]["Entropy"] = mean(entropy(topic_model().distribution(text)) for text in own)
        rows[name]["New name or number"] = percent(
            bool(unsupported(text, r["article"])) for r, text in zip(records, own, strict=True)
        )
    return table(f"CNN/DailyMail ({outlet}), {len(records)} articles, each steered toward its strongest topic", rows)
