"""Writes several rewrites of each sentence, and chooses the one nearest the band that keeps the meaning."""

import math
import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

from generators.decoding import loop
from generators.decoding.batch import Row
from generators.decoding.network import Network
from generators.decoding.pplm import Steering
from generators.decoding.trace import Step
from generators.readability import checks, levels
from generators.readability.bags import easier_bag, easier_forms
from generators.readability.edits import Attempt, prompt
from generators.readability.prompt import encode
from generators.readability.records import RewriteRequest
from generators.readability.rewording import rewording_rules
from generators.text import content_words, lemma, words

_STRAIGHT = str.maketrans("“”’", '""\'')
# The model drops a label or a quotation's frame, as in “…,” she said. So it is given only what stands inside.
_FRAMED = re.compile(r'([^“”"]+: [“"]|[^“”",]{1,40}: (?=[A-Z])|[“"]?)([^“”"]+?)(,[”"] [^“”"]+|\.[”"]|\.)')


@dataclass(frozen=True)
class Candidate:
    text: str
    steps: tuple[Step, ...]
    doubts: tuple[float, ...]


def write(
    network: Network, request: RewriteRequest, sentences: Sequence[tuple[str, Sequence[Attempt]]]
) -> Generator[None, None, list[list[Candidate]]]:
    """A candidate for each attempt at each sentence, without doubles."""
    tokenizer = network.tokenizer
    sources: list[list[int]] = []
    rows: list[tuple[int, str, str, Row]] = []
    for number, (sentence, attempts) in enumerate(sentences):
        framed = _FRAMED.fullmatch(sentence)
        before, core, after = (framed[1], framed[2] + ".", framed[3]) if framed else ("", sentence, ".")
        plain = core.translate(_STRAIGHT)
        own, bag = encode(tokenizer, " " + plain), easier_bag(network, core)
        for attempt in attempts:
            row = Row(
                tokens=[network.start, tokenizer.bos_token_id],
                stops=frozenset([network.end]),
                limit=int(len(own) * 1.5) + 12,
                source=len(sources),
                rules=rewording_rules(network, request, core, own, attempt),
                steering=[Steering(bag, request.pplm)] if request.pplm and bag and not attempt.copy else [],
                draft=[tokenizer.bos_token_id, *own, network.end],
                traced=True,
            )
            sources.append(tokenizer.encode(prompt(plain, attempt.edit)))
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
            found[number].setdefault(
                text, Candidate(text, tuple(steps), _doubts(steps, *sentences[number], request.keep))
            )
    return [list(own.values()) for own in found]


def _doubts(
    steps: Sequence[Step], sentence: str, attempts: Sequence[Attempt], keep: Sequence[str]
) -> tuple[float, ...]:
    """For each token, minus its log-probability before any steering or rule.

    Left out are the first, since BART gives much of its mass to a second start marker; the frame; pieces of
    characters; and the easier equals, lost words and terms to keep, which were asked for.
    """
    asked = {" " + form for forms in easier_forms(sentence).values() for form in forms}
    wanted = attempts[0].wanted | content_words(" ".join(keep))
    asked |= {" " + word for word in words(sentence) if lemma(word) in wanted}
    own = (step for step in steps[1:-1] if step.token.isascii() and step.token not in asked)
    return tuple(-math.log(max(dict(step.before).get(step.token, 0), 1e-3)) for step in own)


def choose(
    request: RewriteRequest, sentences: Sequence[tuple[str, str]], found: Sequence[Sequence[Candidate]]
) -> Generator[None, None, list[Candidate | None]]:
    """Each sentence comes after the original that it is, or is part of, which its candidates must follow from."""
    level = request.level

    def hardness(text: str) -> tuple[float, float]:
        return levels.excess(text, level), levels.rarity(text)

    costs = {
        (number, one): levels.excess(one.text, level)
        + 0.7 * max(0.0, levels.BANDS[level].low - levels.grade(one.text))
        + 0.3 * sum(one.doubts)
        for number, (_, sentence) in enumerate(sentences)
        for one in found[number]
        if hardness(one.text) < hardness(sentence)
        and checks.is_fluent(one.doubts)
        and not checks.breaks_a_rule(sentence, one.text, request.keep)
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
