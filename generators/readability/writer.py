"""Writes text from keyphrases, one unit at a time, each opened under the relation asked for."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from torch import nn

from generators import models
from generators.decoding import loop, rules
from generators.decoding.attributes import Class
from generators.decoding.batch import Row
from generators.decoding.network import Network
from generators.decoding.pplm import Steering
from generators.decoding.trace import Step
from generators.readability import constraints, levels
from generators.readability.bags import level_bag
from generators.readability.prompt import UNIT_END, encode, source_tokens, unit_tokens
from generators.readability.records import LEVEL_PPLM, Reading, WriteRequest, Writing
from generators.readability.relations import NAMES, RELATIONS, takes_clause, wording
from generators.readability.structure import Link
from generators.readability.wholeness import has_verb
from generators.text import capitalised, has_phrase, words

BEAMS = 4
GRADE_WEIGHT = 0.06  # a grade outside the band costs this much mean log-probability
_CONNECTIVES = sorted(
    {
        connective
        for relation in RELATIONS.values()
        for connective in (*relation.connectives, *(relation.reverse or ("", ()))[1])
    },
    key=lambda connective: (-len(connective), connective),
)


@cache
def load() -> tuple[Network, nn.Module]:
    network = models.trained_network("writer", steered_layers=6)  # the classifier looks ahead through all
    classifier = nn.Linear(network.model.config.d_model, len(NAMES))
    classifier.load_state_dict(models.head_weights("writer"))
    return network, models.placed(classifier, quantize=False)


@dataclass(frozen=True)
class Written:
    text: str  # with its connective, without closing punctuation
    connective: str
    steps: tuple[Step, ...]
    reading: tuple[float, ...] = ()  # the classifier's probabilities

    @property
    def stop_before(self) -> str:
        """The punctuation that ends the unit before this one."""
        return self.connective[:1].strip() if self.connective else "." * self.text[:1].isupper()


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
    network, classifier = load()
    tokenizer, controls, index = network.tokenizer, request.controls, len(before)
    phrases = request.keyphrases[index]
    sentence = _last_sentence(before)
    context = capitalised(
        "".join(unit.stop_before * bool(i) + " " + unit.text for i, unit in enumerate(sentence)).strip()
    )
    link = request.links[max(index - 1, 0)] if request.links else None
    first, second = (context, phrases) if before else (phrases, request.keyphrases[1] if link else ())
    told = link.wording[0] if link and controls.structure else None
    sources = [
        source_tokens(tokenizer, first, second, relation=name, level=request.level)
        for name in dict.fromkeys((told, None))
    ]
    memory = network.encode(sources if before else sources[:1])
    given = [network.start, tokenizer.bos_token_id, *(unit_tokens(tokenizer, context) if before else ())]
    start = len(given)
    steering = []
    if before and link and request.pplm and controls.relations and steer:
        steering.append(Steering(Class(classifier, NAMES.index(link.wording[0]), start), request.pplm))
    if request.pplm and controls.vocabulary:
        steering.append(Steering(level_bag(network, request.level), LEVEL_PPLM))
    everything = " ".join(phrase for own in request.keyphrases[: index + 1] for phrase in own)
    shared = [
        rules.ban(tokenizer.all_special_ids),
        rules.no_repeat(3, unless_in=given + sources[0]),
        constraints.nothing_new(network, " ".join(phrases), everything, start),
        constraints.covering(network, phrases, start),
    ]
    groups = (
        _connective_groups(request, link, sentence, {unit.connective for unit in before})
        if before and link and controls.connectives
        else [[]]
    )
    rows = []
    for group in groups:
        openings = [encode(tokenizer, " " + wording(connective)) for connective in group]
        clauses = [opening for opening, c in zip(openings, group, strict=True) if c[0] == "." and takes_clause(c)]
        subject = constraints.subject_first(network, phrases, clauses, start)
        own = [rules.opening(openings, start, then=[*shared, subject])] if group else shared
        stops = frozenset(encode(tokenizer, UNIT_END))
        rows.append(
            Row(
                tokens=given[:],
                stops=stops,
                limit=start + len(sources[0]) + 40,
                rules=own,
                steering=steering,
                traced=True,
            )
        )
    loop.finish(network, memory, rows, beams=BEAMS)

    def as_unit(row: Row, group: Sequence[str]) -> Written:
        text = network.text(row.tokens[start:]).removesuffix(UNIT_END).strip()
        opens = (
            c for c in sorted(group, key=len, reverse=True) or _CONNECTIVES if (text + " ").startswith(wording(c) + " ")
        )
        steps = tuple(step for step in loop.trace(network, row, start) if step.token != UNIT_END)
        return Written(text if before else capitalised(text), next(opens, "") if before else "", steps)

    def merit(candidate: tuple[Row, Written]) -> float:
        row, unit = candidate
        miss = levels.BANDS[request.level].miss(levels.grade(" ".join(_punctuated([*sentence, unit]))))
        missing = sum(not has_phrase(unit.text, phrase) for phrase in phrases)
        body = unit.text.removeprefix(wording(unit.connective)).strip()
        needs_clause = takes_clause(unit.connective) and not body.startswith("of ")
        broken = needs_clause and (not has_verb(body) or body.startswith("to "))
        chosen = len(words(body)) + 2  # a long connective's later words cost nothing, so they must not count
        return row.score / chosen - GRADE_WEIGHT * miss - 10 * missing - broken

    candidates = [
        (rival, as_unit(rival, group)) for row, group in zip(rows, groups, strict=True) for rival in row.rivals
    ]
    row, unit = max(candidates, key=merit)
    if not before:
        return unit
    untold = Row(tokens=[*row.tokens, network.end], stops=frozenset(), limit=0, source=len(sources) - 1)
    loop.read(network, memory, [untold])
    return Written(
        unit.text, unit.connective, unit.steps, tuple(classifier(untold.states[-1]).float().softmax(0).tolist())
    )


def _connective_groups(
    request: WriteRequest, link: Link, sentence: Sequence[Written], used: Collection[str]
) -> list[list[str]]:
    """The connectives that go on with the sentence and those that open one, as far as each kind suits here."""
    joining, opening = ([c for c in link.wording[1] if c.startswith(".") == opens] for opens in (False, True))
    is_tree = any(other.joins_spans for other in request.links)
    if link.joins_spans or len(sentence) > 1:
        groups = [opening]
    else:  # "This is true if" is a last resort, where "However," is a choice
        groups = [
            joining,
            []
            if is_tree and joining
            else [c for c in opening if not joining or c.endswith((",", "Then", "is because"))],
        ]

    def suits(connective: str) -> bool:
        longest = max(map(levels.syllables, words(connective)))
        return longest < 3 if request.level >= 3 else longest > 1 or request.level == 2

    fresh = [[c for c in group if c not in used] or group for group in groups if group]
    suited = [[c for c in group if suits(c)] or (group if request.level < 3 else []) for group in fresh]
    return [group for group in suited if group] or fresh


def _last_sentence(units: Sequence[Written]) -> Sequence[Written]:
    return units[max((i for i, unit in enumerate(units) if unit.stop_before == "."), default=0) :]


def _punctuated(units: Sequence[Written]) -> list[str]:
    stops = [*(unit.stop_before for unit in units[1:]), "."]
    return [(unit.text.rstrip(",") + stop).replace("..", ".") for unit, stop in zip(units, stops, strict=True)]


def _record(request: WriteRequest, units: Sequence[Written], seconds: float, *, done: bool) -> Writing:
    texts = _punctuated(units)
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
