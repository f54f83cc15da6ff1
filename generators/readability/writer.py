"""Writes text from keyphrases, one unit at a time, each opened under the relation asked for."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from torch import nn

from generators import models
from generators.decoding import loop
from generators.decoding.attributes import Class
from generators.decoding.batch import Row
from generators.decoding.network import Network
from generators.decoding.pplm import Steering
from generators.decoding.trace import Step
from generators.readability import constraints, joints, levels
from generators.readability.bags import level_bag
from generators.readability.easier import LIGHT
from generators.readability.joints import Written
from generators.readability.prompt import UNIT_END, encode, source_tokens, unit_tokens
from generators.readability.records import LEVEL_PPLM, Reading, WriteRequest, Writing
from generators.readability.relations import NAMES
from generators.text import FUNCTION_WORDS, has_phrase, lemmas, words

BEAMS = 4
GRADE_WEIGHT = 0.06  # a grade outside the band costs this much mean log-probability
PADDING_WEIGHT = 0.15  # and a content word that was not given, this much


@cache
def load() -> tuple[Network, nn.Module]:
    network = models.trained_network("writer", steered_layers=12)  # the classifier looks ahead through all
    classifier = nn.Linear(network.model.config.d_model, len(NAMES))
    classifier.load_state_dict(models.head_weights("writer"))
    return network, models.placed(classifier, quantize=False)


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
            units.append(_next_unit(request, units, steer=len(units) in gaps))
            yield _record(request, runs[0] if runs else units, time.perf_counter() - began, done=False)
        runs.append(units)

    def agreement(units: Sequence[Written]) -> float:
        return sum(units[link.gap].reading[NAMES.index(link.wording[0])] for link in request.links)

    yield _record(request, max(runs, key=agreement), time.perf_counter() - began, done=True)


def _next_unit(request: WriteRequest, before: Sequence[Written], *, steer: bool) -> Written:
    """The first unit is written with the second's keyphrases in sight; a later one, after the sentence so far."""
    network, classifier = load()
    tokenizer, index = network.tokenizer, len(before)
    context = " ".join(joints.punctuated(joints.last_sentence(before))).removesuffix(".")
    first, second = (context, request.keyphrases[index]) if before else (*request.keyphrases, ())[:2]
    relation = request.links[max(index - 1, 0)].wording[0] if request.links else None
    told, untold = (
        source_tokens(tokenizer, first, second, relation=name, level=request.level)
        for name in (relation if request.controls.structure else None, None)
    )
    memory = network.encode([told, untold] if before else [told])
    given = [network.start, tokenizer.bos_token_id, *(unit_tokens(tokenizer, context) if before else ())]
    start = len(given)
    steering = []
    if before and relation and request.pplm and request.controls.relations and steer:
        steering.append(Steering(Class(classifier, NAMES.index(relation), start), request.pplm))
    if request.pplm and request.controls.vocabulary:
        steering.append(Steering(level_bag(network, request.level), LEVEL_PPLM))
    groups = joints.connective_groups(request, before) if before and request.controls.connectives else [[]]
    rows = [
        Row(
            tokens=given[:],
            stops=frozenset(encode(tokenizer, UNIT_END)),
            limit=start + len(told) + 40,
            rules=constraints.unit_rules(network, request.keyphrases[: index + 1], group, start, given + told),
            steering=steering,
            traced=True,
        )
        for group in groups
    ]
    loop.finish(network, memory, rows, beams=BEAMS)
    candidates = {}
    for row, group in ((rival, group) for own, group in zip(rows, groups, strict=True) for rival in own.rivals):
        text = network.text(row.tokens[start:]).removesuffix(UNIT_END).strip()
        steps = tuple(step for step in loop.trace(network, row, start) if step.token != UNIT_END)
        candidates[row] = Written(text, joints.connective_of(text, group) if before else "", steps)
    best = max(candidates, key=lambda row: _merit(request, before, candidates[row], row.score))
    if not before:
        return candidates[best]
    reader = Row(tokens=[*best.tokens, network.end], stops=frozenset(), limit=0, source=1)
    loop.read(network, memory, [reader])
    return replace(candidates[best], reading=tuple(classifier(reader.states[-1]).float().softmax(0).tolist()))


def _merit(request: WriteRequest, before: Sequence[Written], unit: Written, score: float) -> float:
    sentence = " ".join(joints.punctuated([*joints.last_sentence(before), unit]))
    miss = levels.BANDS[request.level].miss(levels.grade(sentence))
    missing = sum(not has_phrase(unit.text, phrase) for phrase in request.keyphrases[len(before)])
    chosen = len(words(unit.body)) + 2  # a long connective's later words cost nothing, so they must not count
    given = Counter(lemmas(" ".join(request.keyphrases[len(before)])))
    padding = sum(n for word, n in (Counter(lemmas(unit.body)) - given).items() if word not in FUNCTION_WORDS | LIGHT)
    hard = sum(levels.syllables(word) > 2 for word in words(unit.connective)) * (request.level >= 3)
    return score / chosen - GRADE_WEIGHT * (miss + hard) - PADDING_WEIGHT * padding - 10 * missing - unit.is_fragment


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
