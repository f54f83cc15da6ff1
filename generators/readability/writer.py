"""Writes text from keyphrases, one unit at a time, each opened under the relation asked for."""

import time
from collections.abc import Iterator, Sequence
from functools import cache

from torch import nn

from generators import models
from generators.decoding.network import Network
from generators.decoding.trace import Step
from generators.readability import critic, joints, levels
from generators.readability.joints import Written
from generators.readability.records import Reading, WriteRequest, Writing
from generators.readability.relations import NAMES
from generators.readability.unit_search import next_unit
from generators.text import has_phrase

DOUBTFUL = 0.0  # below these log-odds from the critic, a unit gets a notice


@cache
def load() -> tuple[Network, nn.Module]:
    critic.load()
    network = models.trained_network("writer", steered_layers=12)  # the classifier looks ahead through all
    return network, models.head("writer")


def generate(request: WriteRequest) -> Iterator[Writing]:
    """The text so far, unit by unit. A tree is written once for each of its levels, and the classifier chooses."""
    load()
    began = time.perf_counter()
    upper = {link.gap for link in request.links if link.joins_spans}
    every = {link.gap for link in request.links}
    runs: list[list[Written]] = []
    for gaps in (upper, every - upper) if upper and request.controls.relations and request.pplm else (every,):
        units: list[Written] = []
        for _ in request.keyphrases:
            units.append(next_unit(*load(), request, units, steer=len(units) in gaps))
            yield _record(request, runs[0] if runs else units, time.perf_counter() - began, done=False)
        runs.append(units)

    def agreement(units: Sequence[Written]) -> float:
        return sum(units[link.gap].reading[NAMES.index(link.wording[0])] for link in request.links)

    yield _record(request, max(runs, key=agreement), time.perf_counter() - began, done=True)


def _record(request: WriteRequest, units: Sequence[Written], seconds: float, *, done: bool) -> Writing:
    texts = joints.punctuated(units)
    text = " ".join(texts)
    reached = levels.grade(text)
    missing = [
        phrase
        for own, unit in zip(request.keyphrases, texts, strict=False)
        for phrase in own
        if not has_phrase(unit, phrase)
    ]
    notices = [f"Could not work in: {', '.join(missing)}."] * bool(missing)
    if doubtful := next((number for number, unit in enumerate(units, 1) if unit.odds < DOUBTFUL), None):
        notices.append(f"Unit {doubtful} may not read well. Give it a subject and a verb, or another relation.")
    if done and levels.BANDS[request.level].miss(reached) > 1:
        notices.append("The grade is outside the level's band: the length of the keyphrases' words sets most of it.")
    return Writing(
        text=text,
        units=tuple(texts),
        links=request.links,
        readings=tuple(Reading(NAMES[unit.reading.index(max(unit.reading))], max(unit.reading)) for unit in units[1:]),
        level=request.level,
        grade=round(reached, 2),
        hard_words=tuple(dict.fromkeys(levels.hard_words(text, request.level))),
        steps=tuple(
            step
            for unit, own in zip(units, texts, strict=True)
            for step in (*unit.steps, *[Step(own[-1])] * (own != unit.text))
        ),
        notice=" ".join(notices),
        seconds=seconds,
        done=done,
    )
