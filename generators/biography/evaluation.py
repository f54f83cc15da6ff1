"""The paper's columns and our own, for its two baselines, its method and our default."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from generators.biography import parent
from generators.biography.generator import generate
from generators.biography.records import METHODS, Biography, BiographyRequest
from generators.reporting import mean, percent, table
from generators.storage import read_corpus
from generators.text import unsupported

SETS = {"SynthBio": "synthbio", "Wikiperson": "wikiperson", "InfoTabS": "infotabs_people_tables"}


def evaluate(data: Path, *, split: str, limit: int | None, texts: list[dict[str, Any]]) -> Iterator[str]:
    for title, name in SETS.items():
        records = read_corpus(data, f"biography/{name}", split)[:limit]
        requests = [BiographyRequest.parse(cells=record["cells"]) for record in records]
        rows = {}
        for method in reversed(METHODS):
            sheet = replace(requests[0], people=tuple(request.people[0] for request in requests), method=method)
            written = list(
                tqdm((one for one in generate(sheet) if one.done), f"{title}, {method}", len(records), leave=False)
            )
            texts += [
                {"set": title, "method": method, "cells": record["cells"], "text": one.text}
                for record, one in zip(records, written, strict=True)
            ]
            rows[METHODS[method]] = _figures(records, written)
        yield table(f"{title} {split}, {len(records)} tables", rows, digits=3)
    yield (
        "All rows share one adapter. A quarter of its examples were trained without masks, which is how the "
        "baselines decode."
    )


def _figures(records: Sequence[dict[str, Any]], written: Sequence[Biography]) -> dict[str, object]:
    values = [
        [value for _, value in record["cells"] if value.strip().lower() not in ("", "none")] for record in records
    ]
    scores = {"PARENT-T": [parent.parent_t(one.text, own) for one, own in zip(written, values, strict=True)]}
    length = mean(len(parent.tokens(one.text)) for one in written)
    figures: dict[str, object] = {}
    if records[0]["references"]:
        scores = {
            "PARENT": [
                parent.parent(one.text, r["references"], own)
                for one, r, own in zip(written, records, values, strict=True)
            ]
        } | scores
    for metric, found in scores.items():
        figures[f"{metric} P / R / F1"] = " / ".join(f"{mean(column):.3f}" for column in zip(*found, strict=True))
    figures["Length"] = f"{length:.0f}"
    if records[0]["references"]:
        human = mean(mean(len(parent.tokens(text)) for text in record["references"]) for record in records)
        figures["Length"] = f"{length:.0f} ({length / human:.2f}×)"
    # The table as it was read, where a date in figures has its month's name.
    sources = [" ".join(f"{cell.key} {cell.value}" for cell in one.cells) for one in written]
    return figures | {
        "Cells stated": percent(
            cell.state == "stated" for one in written for cell in one.cells if cell.state != "ignored"
        ),
        "New name or number": percent(
            bool(unsupported(one.text, source)) for one, source in zip(written, sources, strict=True)
        ),
        "Repeated 4-grams": percent(parent.repeated(one.text) for one in written),
        "From the phrasebook": percent(sentence.from_phrasebook for one in written for sentence in one.sentences),
    }
