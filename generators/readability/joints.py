"""How written units join: which connectives may open the next one, and the punctuation between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from generators.decoding.trace import Step
from generators.readability.levels import syllables
from generators.readability.records import WriteRequest
from generators.readability.relations import RELATIONS, takes_clause, wording
from generators.text import NEGATION, capitalised, words
from generators.wholeness import has_verb

_EVERY = [c for relation in RELATIONS.values() for c in (*relation.connectives, *(relation.reverse or ("", ()))[1])]
_NOT_AFTER_NEGATION = (", whereas", ", provided that", " as long as")


@dataclass(frozen=True)
class Written:
    text: str  # with its connective, without closing punctuation
    connective: str
    steps: tuple[Step, ...]
    reading: tuple[float, ...] = ()  # the classifier's probabilities
    odds: float = math.inf  # the critic's, that its sentence is sound

    @property
    def stop_before(self) -> str:
        """The punctuation that ends the unit before this one."""
        return self.connective[:1].strip() if self.connective else "." * self.text[:1].isupper()

    @property
    def body(self) -> str:
        return self.text.removeprefix(wording(self.connective)).strip()


def is_fragment(connective: str, body: str) -> bool:
    needs_clause = takes_clause(connective) and not body.startswith("of ")
    return needs_clause and (not has_verb(body) or body.startswith("to "))


def connective_of(text: str, allowed: Sequence[str]) -> str:
    """The longest connective that `text` opens with, among those `allowed` if there are any."""
    return max((c for c in allowed or _EVERY if (text + " ").startswith(wording(c) + " ")), key=len, default="")


def connective_groups(request: WriteRequest, before: Sequence[Written]) -> list[list[str]]:
    """The connectives that suit here, in groups that each get a beam search.

    Those that go on with the sentence are apart from those that open one, and those that take a clause from the rest.
    """
    link = request.links[len(before) - 1]
    joining, opening = ([c for c in link.wording[1] if c.startswith(".") == opens] for opens in (False, True))
    if link.joins_spans or len(last_sentence(before)) > 1 or not joining:
        groups = [opening]
    elif any(other.joins_spans for other in request.links):  # a tree's lower level stays within a sentence
        groups = [joining]
    else:  # "This is true if" is a last resort, where "Therefore," is a choice
        groups = [joining, [c for c in opening if c.endswith((",", "Then", "is because"))]]

    def suits(connective: str) -> bool:
        longest = max(map(syllables, words(connective)))
        return longest < 3 if request.level >= 3 else longest > 1 or request.level == 2

    def narrowed(group: list[str]) -> list[str]:
        used, negated = {unit.connective for unit in before}, NEGATION.search(before[-1].text)
        for keeps in (lambda c: not (negated and c in _NOT_AFTER_NEGATION), lambda c: c not in used, suits):
            group = list(filter(keeps, group)) or group
        return group

    split = ([c for c in group if takes_clause(c) == clause] for group in groups for clause in (False, True))
    return [narrowed(group) for group in split if group]


def last_sentence(units: Sequence[Written]) -> Sequence[Written]:
    return units[max((i for i, unit in enumerate(units) if unit.stop_before == "."), default=0) :]


def punctuated(units: Sequence[Written]) -> list[str]:
    stops = [*(unit.stop_before for unit in units[1:]), "."]
    texts = [(unit.text.rstrip(",") + stop).replace("..", ".") for unit, stop in zip(units, stops, strict=False)]
    return [*map(capitalised, texts[:1]), *texts[1:]]
