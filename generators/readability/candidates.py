"""Writes several rewrites of each sentence, and chooses the one nearest the band that keeps the meaning."""

import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

from generators.decoding import loop
from generators.decoding.batch import Row
from generators.decoding.network import Network
from generators.decoding.pplm import Steering
from generators.decoding.trace import Step
from generators.readability import checks, critic, levels
from generators.readability.bags import easier_bag
from generators.readability.edits import Attempt, prompt
from generators.readability.prompt import encode
from generators.readability.records import RewriteRequest
from generators.readability.rewording import rewording_rules

# Tuned on the dev sets.
SOUND, LEAST_ODDS = 2.5, 1.5  # the critic's log-odds at which a candidate stands, and below which none does
LENIENCE, LAST_LENIENCE = {1: 0.0, 2: 0.0, 3: 0.1, 4: 0.25}, 0.3  # in log-odds, for each grade gained
TOO_EASY, DOUBT = 0.5, 12.0  # in grades: what a grade under the band costs, and a nat of the critic's doubt
_STRAIGHT = str.maketrans("“”’", '""\'')
# The model drops a label or a quotation's frame, as in “…,” she said. So it is given only what stands inside.
_FRAMED = re.compile(r'([^“”"]+: [“"]|[^“”",]{1,40}: (?=[A-Z])|[“"]?)([^“”"]+?)(,[”"] [^“”"]+|\.[”"]|\.)')


@dataclass(frozen=True)
class Candidate:
    text: str
    steps: tuple[Step, ...]


Judged = tuple[Candidate, critic.Verdict]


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
                steering=[Steering(bag, request.pplm)] if request.pplm and bag and attempt.steered else [],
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
            found[number].setdefault(text, Candidate(text, tuple(steps)))
    return [list(own.values()) for own in found]


def judged(
    request: RewriteRequest, sentences: Sequence[str], found: Sequence[Sequence[Candidate]]
) -> list[list[Judged]]:
    """Each sentence's candidates that are easier and keep the rules, with the critic's verdict."""

    def hardness(text: str) -> tuple[float, float]:
        return levels.excess(text, request.level), levels.rarity(text)

    fit = [
        (number, one)
        for number, sentence in enumerate(sentences)
        for one in found[number]
        if hardness(one.text) < hardness(sentence) and not checks.breaks_a_rule(sentence, one.text, request.keep)
    ]
    kept: list[list[Judged]] = [[] for _ in sentences]
    for (number, one), verdict in zip(fit, critic.judge([(sentences[n], one.text) for n, one in fit]), strict=True):
        kept[number].append((one, verdict))
    return kept


def choose(sentence: str, found: Sequence[Judged], level: int, *, is_last: bool) -> Candidate | None:
    """The more grades a candidate gains, the less sure the critic need be, and least if no more are to come."""

    def passes(one: Candidate, verdict: critic.Verdict) -> bool:
        gain = levels.excess(sentence, level) - levels.excess(one.text, level)
        return verdict.odds >= max(LEAST_ODDS, SOUND - (LAST_LENIENCE if is_last else LENIENCE[level]) * gain)

    def cost(one: Candidate, verdict: critic.Verdict) -> float:
        too_easy = max(0.0, levels.BANDS[level].low - levels.grade(one.text))
        return levels.excess(one.text, level) + TOO_EASY * too_easy + DOUBT * verdict.doubt

    passed = [pair for pair in found if passes(*pair)]
    return min(passed, key=lambda pair: cost(*pair))[0] if passed else None
