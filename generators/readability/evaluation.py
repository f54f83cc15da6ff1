"""The thesis's two tables, and our own figures for relations, levels and meaning."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from tqdm import tqdm

import generators
from generators.errors import InputError
from generators.readability import levels, metrics, write_data
from generators.readability.bags import level_words
from generators.readability.judge import Judge
from generators.readability.relations import NAMES
from generators.readability.rewrite_data import ASSET_HELD_OUT
from generators.readability.units import keyphrases, split_units
from generators.reporting import mean, percent, table
from generators.storage import read_corpus
from generators.text import capitalised, has_phrase, names_and_numbers, paragraphs, unsupported, vocabulary, words

Texts = list[dict[str, Any]]
Case = tuple[dict[str, Any], str]  # a request's options, and its reference
ABLATIONS = {
    "Plain": "plain",
    "+ structure in the input": "structure",
    "+ PPLM": "pplm",
    "+ PPLM, vocabulary": "vocabulary",
    "Default": "steered",
}


def evaluate(data: Path, *, split: str, limit: int | None, texts: Texts) -> Iterator[str]:
    rng = random.Random(0)
    gum = read_corpus(data, "readability/gum", split)
    prose = [text for r in read_corpus(data, "readability/onestop_documents", split) for text in r["levels"].values()]
    prose += [write_data.gum_text(document, 0, len(document["edus"])) for document in gum]
    pairs = write_data.mined_pairs(paragraph for text in prose for paragraph in paragraphs(text))
    rng.shuffle(pairs)
    lists = [
        _case(
            [p.first, p.second.text],
            f"{capitalised(p.first)}{p.second.connective} {p.second.text}.",
            relations=[p.relation],
        )
        for p in pairs
    ]
    yield _ablations("A list of relations", [case for case in lists if case][: limit or 60], texts)
    yield _ablations("A tree of relations", list(_trees(gum))[: limit or 25], texts)
    yield _relations(data, gum, [case[0] for case in lists if case][-(limit or 20) :], texts)
    yield _grades(data, split, limit, texts)
    asset = read_corpus(data, "readability/asset", split)[: limit or (None if split == "test" else ASSET_HELD_OUT)]
    written = _rewritten([record["complex"] for record in asset], texts)
    score = metrics.sari([record["complex"] for record in asset], written, [record["simple"] for record in asset])
    yield (
        f"SARI on ASSET {split}, {len(asset)} sentences, default level: {score:.1f}. The rewriter learned from "
        "ASSET dev."
    )


def _case(units: Sequence[str], reference: str, **structure: Any) -> Case | None:
    options = {"keyphrases": [keyphrases(unit) for unit in units], "level": levels.level_of(reference), **structure}
    try:
        generators.tasks.parse("write", options)
    except InputError:  # past the limits on keyphrases
        return None
    return options, reference


def _trees(documents: Sequence[dict[str, Any]]) -> Iterator[Case]:
    """GUM's subtrees of depth 2 that are whole sentences and have only our relations."""

    def ours(node: Any, start: int) -> Any:
        if not isinstance(node, dict):
            return node - start
        return node | {
            "relation": write_data.GUM_NAMES.get(node["relation"]),
            "left": ours(node["left"], start),
            "right": ours(node["right"], start),
        }

    for document in documents:
        for node, start, _, end in write_data.nodes(document["tree"]):
            if end - start in (3, 4) and {start, end} <= set(document["sentence_starts"]):
                units = [
                    " ".join(unit.text for own in split_units(edu) for unit in own)
                    for edu in document["edus"][start:end]
                ]
                if case := _case(units, write_data.gum_text(document, start, end), tree=ours(node, start)):
                    yield case


def _ablations(title: str, cases: Sequence[Case], texts: Texts) -> str:
    rows = {}
    for label, method in ABLATIONS.items():
        written = [generators.write(**options, method=method).text for options, _ in tqdm(cases, label, leave=False)]
        texts += [
            {"task": title, "method": method, **options, "text": text}
            for (options, _), text in zip(cases, written, strict=True)
        ]
        recalled = [
            word in words(text)
            for (options, reference), text in zip(cases, written, strict=True)
            for word in set(words(reference)) & set(level_words(options["level"]))
        ]
        rows[label] = metrics.against_references(written, [reference for _, reference in cases]) | {
            "Bag recall": 100 * mean(recalled)
        }
    return table(f"{title}, {len(cases)} texts. The rows are decoding ablations of one model", rows, digits=1)


def _relations(data: Path, gum: Sequence[dict[str, Any]], cases: Sequence[dict[str, Any]], texts: Texts) -> str:
    """Every relation is asked for between the same keyphrases, whichever their own text had."""
    annotated = list(write_data.gum_pairs(read_corpus(data, "readability/gum", "train")))
    news = (paragraph for r in read_corpus(data, "summarization/cnndm_dev") for paragraph in paragraphs(r["article"]))
    mined = write_data.balanced(write_data.mined_pairs(news), random.Random(0), each=300)
    signalled = [(pair.first + pair.second.connective[0].strip(), pair.second.worded, pair.relation) for pair in mined]
    judges = {"GUM and news": Judge(annotated + signalled), "GUM only": Judge(annotated)}
    plain = [generators.write(**options, method="plain") for options in cases]
    verdicts: dict[str, dict[str, list[bool]]] = {}
    present = []
    for name in tqdm(NAMES, "Relations", leave=False):
        written = [generators.write(options["keyphrases"], relations=[name]) for options in cases]
        texts += [
            {"task": "relation", "relation": name, "keyphrases": o["keyphrases"], "text": w.text}
            for o, w in zip(cases, written, strict=True)
        ]
        present += [
            has_phrase(one.text, phrase)
            for o, one in zip(cases, written, strict=True)
            for unit in o["keyphrases"]
            for phrase in unit
        ]
        verdicts[name] = {
            f"{label}, judge of {source}": [
                read == name for read in judge([(one.units[0], one.units[1]) for one in own])
            ]
            for source, judge in judges.items()
            for label, own in (("Default", written), ("Unsteered", plain))
        }
    rows: dict[str, dict[str, object]] = {
        name: {column: percent(found) for column, found in row.items()} for name, row in verdicts.items()
    }
    rows["All"] = {
        column: percent(one for row in verdicts.values() for one in row[column]) for column in verdicts[NAMES[0]]
    }
    held_out = list(write_data.gum_pairs(gum))
    accuracies = (
        f"{source} {percent(map(str.__eq__, judge([pair[:2] for pair in held_out]), [pair[2] for pair in held_out]))}"
        for source, judge in judges.items()
    )
    notes = (
        f"Keyphrases present: {percent(present)}. The judges' own accuracy on {len(held_out)} GUM pairs: "
        f"{', '.join(accuracies)}."
    )
    return table(f"The relation asked for is there, {len(cases)} texts each", rows) + "\n\n" + notes


def _rewritten(originals: Sequence[str], texts: Texts, **options: Any) -> list[str]:
    written = []
    for original in tqdm(originals, "Rewriting", leave=False):
        try:
            written.append(generators.rewrite(original, **options).text)
        except InputError:  # a refused text counts as unchanged
            written.append(original)
    texts += [{"task": "rewrite", **options, "original": a, "text": b} for a, b in zip(originals, written, strict=True)]
    return written


def _grades(data: Path, split: str, limit: int | None, texts: Texts) -> str:
    onestop = [r["levels"].get("advanced", "") for r in read_corpus(data, "readability/onestop_paragraphs", split)]
    tsar = [r["complex"] for r in read_corpus(data, "readability/tsar2025", split)]
    hard = [[text for text in own if levels.grade(text) > 10] for own in (onestop, tsar)]
    originals = [text for own in hard for text in random.Random(0).sample(own, min(len(own), limit or 25))]
    rows: dict[str, dict[str, object]] = {}
    means = []
    for level, band in enumerate(levels.BANDS):
        pairs = list(zip(originals, _rewritten(originals, texts, level=level), strict=True))
        means.append(mean(levels.grade(text) for _, text in pairs))
        rows[f"Level {level}"] = {
            "Band": band.label,
            "Grade": means[-1],
            "Names and numbers kept": percent(
                name in vocabulary(text) for original, text in pairs for name in names_and_numbers(original)
            ),
            "Texts that gain one": percent(bool(unsupported(text, original)) for original, text in pairs),
        }
    falls = ", ".join(f"{a - b:.1f}" for a, b in pairwise(means))
    return table(
        f"OneStop and TSAR {split}, {len(originals)} paragraphs above grade 10; the grade falls by {falls}",
        rows,
        digits=1,
    )
