"""Searches for one unit's wording: beams under its controls, chosen by the critic, and again past a word it faults."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from torch import nn

from generators.decoding import loop, rules
from generators.decoding.attributes import Class
from generators.decoding.batch import Row
from generators.decoding.network import Network
from generators.decoding.pplm import Steering
from generators.readability import constraints, critic, joints, levels
from generators.readability.bags import level_bag
from generators.readability.easier import LIGHT
from generators.readability.joints import Written
from generators.readability.prompt import UNIT_END, encode, source_tokens, unit_tokens
from generators.readability.records import LEVEL_PPLM, WriteRequest
from generators.readability.relations import NAMES
from generators.text import FUNCTION_WORDS, has_phrase, lemmas, words

BEAMS = 4
JUDGED = 4  # of a search's best hypotheses
SEARCHES = 3  # the most for one unit
SOUND = 2.0  # the critic's log-odds at which searching stops
# In mean log-probability, what these cost.
GRADE_WEIGHT = 0.06  # a grade outside the band
PADDING_WEIGHT = 0.15  # a content word that was not given
DOUBT_WEIGHT = 1.0  # a nat of the critic's doubt


def next_unit(
    network: Network, classifier: nn.Module, request: WriteRequest, before: Sequence[Written], *, steer: bool
) -> Written:
    """The first unit is written with the second's keyphrases in sight; a later one, after the sentence so far."""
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

    def search(banned: set[tuple[int, int]]) -> dict[Row, Written]:
        rows = [
            Row(
                tokens=given[:],
                stops=frozenset(encode(tokenizer, UNIT_END)),
                limit=start + len(told) + 40,
                rules=[
                    rules.ban_pairs(banned),
                    *constraints.unit_rules(network, request.keyphrases[: index + 1], group, start, given + told),
                ],
                steering=steering,
                traced=True,
            )
            for group in groups
        ]
        loop.finish(network, memory, rows, beams=BEAMS)
        found = {}
        for row, group in ((rival, group) for own, group in zip(rows, groups, strict=True) for rival in own.rivals):
            text = network.text(row.tokens[start:]).removesuffix(UNIT_END).strip()
            steps = tuple(step for step in loop.trace(network, row, start) if step.token != UNIT_END)
            found[row] = Written(text, joints.connective_of(text, group) if before else "", steps)
        return found

    best, unit = _chosen(network, request, before, search)
    if not before:
        return unit
    reader = Row(tokens=[*best.tokens, network.end], stops=frozenset(), limit=0, source=1)
    loop.read(network, memory, [reader])
    return replace(unit, reading=tuple(classifier(reader.states[-1]).float().softmax(0).tolist()))


def _chosen(
    network: Network,
    request: WriteRequest,
    before: Sequence[Written],
    search: Callable[[set[tuple[int, int]]], dict[Row, Written]],
) -> tuple[Row, Written]:
    """`search` is given the pairs of tokens that it must avoid."""
    context, banned = joints.last_sentence(before), set[tuple[int, int]]()
    phrases = request.keyphrases[len(before) - len(context) : len(before) + 1]
    given = " / ".join(map("; ".join, phrases))
    judged: dict[str, tuple[float, Row, Written]] = {}
    for _ in range(SEARCHES):
        found = {row: unit for row, unit in search(banned).items() if unit.text not in judged}
        merits = {row: _merit(request, before, unit, row.score) for row, unit in found.items()}
        rows = sorted(found, key=merits.__getitem__, reverse=True)
        if not request.controls.critic:
            return rows[0], found[rows[0]]
        texts = {row: " ".join(joints.punctuated([*context, found[row]])) for row in rows[:JUDGED]}
        suspects = set()
        for (row, text), verdict in zip(texts.items(), critic.judge([(given, t) for t in texts.values()]), strict=True):
            merit = merits[row] - DOUBT_WEIGHT * verdict.doubt
            judged[found[row].text] = merit, row, replace(found[row], odds=verdict.odds)
            is_own = verdict.fault >= len(text) - len(found[row].body) - 1
            if is_own and verdict.odds < SOUND:
                suspects.add(verdict.pair(network.tokenizer, text.removesuffix(".") + UNIT_END))
        _, best, unit = max(judged.values(), key=lambda one: one[0])
        suspects -= {pair for phrase in phrases[-1] for pair in pairwise(encode(network.tokenizer, " " + phrase))}
        if unit.odds >= SOUND or suspects <= banned:
            break
        banned |= suspects
    return best, unit


def _merit(request: WriteRequest, before: Sequence[Written], unit: Written, score: float) -> float:
    sentence = " ".join(joints.punctuated([*joints.last_sentence(before), unit]))
    miss = levels.BANDS[request.level].miss(levels.grade(sentence))
    missing = sum(not has_phrase(unit.text, phrase) for phrase in request.keyphrases[len(before)])
    chosen = len(words(unit.body)) + 2  # a long connective's later words cost nothing, so they must not count
    given = Counter(lemmas(" ".join(request.keyphrases[len(before)])))
    padding = sum(n for word, n in (Counter(lemmas(unit.body)) - given).items() if word not in FUNCTION_WORDS | LIGHT)
    hard = sum(levels.syllables(word) > 2 for word in words(unit.connective)) * (request.level >= 3)
    return (
        score / chosen
        - GRADE_WEIGHT * (miss + hard)
        - PADDING_WEIGHT * padding
        - 10 * missing
        - joints.is_fragment(unit.connective, unit.body)
    )
