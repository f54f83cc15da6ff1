"""How written units join: which connectives may open the next one, and the punctuation between them."""

from collections.abc import Sequence
from dataclasses import dataclass

from generators.decoding.trace import Step
from generators.readability.levels import syllables
from generators.readability.records import WriteRequest
from generators.readability.relations import RELATIONS, takes_clause, wording
from generators.readability.wholeness import has_verb
from generators.text import capitalised, words

_EVERY = [c for relation in RELATIONS.values() for c in (*relation.connectives, *(relation.reverse or ("", ()))[1])]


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

    @property
    def body(self) -> str:
        return self.text.removeprefix(wording(self.connective)).strip()

    @property
    def is_fragment(self) -> bool:
        needs_clause = takes_clause(self.connective) and not self.body.startswith("of ")
        return needs_clause and (not has_verb(self.body) or self.body.startswith("to "))


def connective_of(text: str, allowed: Sequence[str]) -> str:
    """The longest connective that `text` opens with, among those `allowed` if there are any."""
    return max((c for c in allowed or _EVERY if (text + " ").startswith(wording(c) + " ")), key=len, default="")


def connective_groups(request: WriteRequest, before: Sequence[Written]) -> list[list[str]]:
    """The connectives that go on with the sentence and those that open one, as far as each kind suits here."""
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

    used = {unit.connective for unit in before}
    fresh = [[c for c in group if c not in used] or group for group in groups if group]
    suited = [[c for c in group if suits(c)] or (group if request.level < 3 else []) for group in fresh]
    return [group for group in suited if group] or fresh


def last_sentence(units: Sequence[Written]) -> Sequence[Written]:
    return units[max((i for i, unit in enumerate(units) if unit.stop_before == "."), default=0) :]


def punctuated(units: Sequence[Written]) -> list[str]:
    stops = [*(unit.stop_before for unit in units[1:]), "."]
    texts = [(unit.text.rstrip(",") + stop).replace("..", ".") for unit, stop in zip(units, stops, strict=False)]
    return [*map(capitalised, texts[:1]), *texts[1:]]
