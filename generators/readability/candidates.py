"""Writes several rewrites of each sentence, and chooses the one nearest the band that keeps the meaning."""

import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

from generators.decoding import loop, rules
from generators.decoding.batch import Row
from generators.decoding.network import Network
from generators.decoding.pplm import Steering
from generators.decoding.trace import Step
from generators.readability import checks, levels
from generators.readability.bags import level_bag
from generators.readability.edits import edits_for
from generators.readability.prompt import encode
from generators.readability.records import RewriteRequest
from generators.text import words, zipf

PENALTIES = (0.0, 1.5, 3.0, 2.0)  # in nats on a long word, for each edit of a later pass
TERM = 3.0  # a word rarer than this may be a term that has no easy equal, and is never penalised
_STRAIGHT = str.maketrans("“”’", '""\'')
# The model drops a quotation's frame, as in “…,” she said. So it is given only what stands inside.
_FRAMED = re.compile(r'([“"]?)([^“”"]+?)(,[”"] [^“”"]+|[.!?][”"]|\.)')


@dataclass(frozen=True)
class Candidate:
    text: str
    steps: tuple[Step, ...]
    score: float  # its log-probability


def write(
    network: Network, request: RewriteRequest, sentences: Sequence[tuple[str, bool]]
) -> Generator[None, None, list[list[Candidate]]]:
    """Each sentence comes with whether to penalise its long words."""
    tokenizer = network.tokenizer
    steering = [Steering(level_bag(network, request.level), request.pplm)] if request.pplm else []
    sources: list[list[int]] = []
    rows: list[tuple[int, str, str, Row]] = []
    for number, (sentence, press) in enumerate(sentences):
        framed = _FRAMED.fullmatch(sentence)
        before, core, after = (framed[1], framed[2] + ".", framed[3]) if framed else ("", sentence, ".")
        long = {
            encode(tokenizer, " " + word)[0]
            for word in words(core)
            if word.islower() and levels.syllables(word) > 2 and zipf(word) > TERM
        }
        for edit, nats in zip(edits_for(core, request.level), PENALTIES, strict=True):
            source = tokenizer.encode(edit.prompt(core.translate(_STRAIGHT)))
            row = Row(
                tokens=[network.start, tokenizer.bos_token_id],
                stops=frozenset([network.end]),
                limit=int(len(source) * 1.3),
                source=len(sources),
                rules=[rules.no_repeat(4, unless_in=source), rules.penalty(long, nats * press)],
                steering=steering,
                draft=source,
                traced=True,
            )
            sources.append(source)
            rows.append((number, before, after, row))
    yield from loop.decode(network, network.encode(sources), [row for *_, row in rows])
    found: list[dict[str, Candidate]] = [{} for _ in sentences]
    for number, before, after, row in rows:
        if steps := list(loop.trace(network, row, 2)):
            steps[0] = replace(steps[0], token=f" {before}{steps[0].token.lstrip()}")
            steps[-1] = replace(steps[-1], token=last[:-1] + after if (last := steps[-1].token).endswith(".") else last)
            text = checks.in_quotation_style(
                " ".join("".join(step.token for step in steps).split()), sentences[number][0]
            )
            found[number].setdefault(text, Candidate(text, tuple(steps), row.score))
    return [list(own.values()) for own in found]


def choose(
    request: RewriteRequest, sentences: Sequence[tuple[str, str]], found: Sequence[Sequence[Candidate]]
) -> Generator[None, None, list[Candidate | None]]:
    """Each sentence comes after the original that it is, or is part of, which its candidates must follow from."""
    level = request.level
    sound = [
        (number, one)
        for number, (_, sentence) in enumerate(sentences)
        for one in found[number]
        if levels.excess(one.text, level) < levels.excess(sentence, level)
        and not checks.breaks_a_rule(sentence, one.text, request.keep)
    ]
    alike = checks.similarities([(sentences[number][1], one.text) for number, one in sound])
    costs = {
        (number, one): levels.excess(one.text, level)
        + 0.7 * max(0.0, levels.BANDS[level].low - levels.grade(one.text))
        + 10 * (1 - likeness)
        - 0.3 * one.score
        for (number, one), likeness in zip(sound, alike, strict=True)
        if likeness >= checks.LEAST_SIMILARITY
    }
    ranked = sorted(costs, key=costs.__getitem__)
    chosen: dict[int, Candidate] = {}
    # Entailment is the dearest check, so it runs on each sentence's best candidate, and on the next only if that fails.
    while best := {number: one for number, one in reversed(ranked) if number not in chosen}:
        yield
        verdicts = checks.entailed([(*sentences[number], one.text) for number, one in best.items()])
        chosen |= {number: one for (number, one), passed in zip(best.items(), verdicts, strict=True) if passed}
        ranked = [pair for pair in ranked if pair not in best.items()]
    return [chosen.get(number) for number in range(len(sentences))]
