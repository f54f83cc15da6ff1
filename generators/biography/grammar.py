"""The sentences that are true to a table: each clause is a phrase of one fact's kind, around that fact's exact value.

`check` finds the clauses of a sentence that the model wrote, or that there are none.
`compose` makes sentences for training.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from generators.biography.facts import Fact, Person
from generators.text import capitalised

_POSSESSIVE = {"he": "his", "she": "her", "they": "their"}
_CHILD = {"he": "son", "she": "daughter", "they": "child"}
_PLURAL = {"is": "are", "was": "were", "has": "have", "teaches": "teach"}
_VOWEL_SOUND = re.compile(
    r"(?!U[nkgrs][iraue]|[Ee]u|one|uni|us)[AEIOUaeiouÉ]|[Hh](onou?r|eir|our)|[FHLMNRSX](?:[A-Z.]{1,2}\b|Sc|Eng|Phil)|8|1[18]\b"
)
NAME = "\0"  # stands for the name in a clause


@dataclass(frozen=True)
class Clause:
    before: str
    fact: Fact
    after: str
    subject: str  # what a further verb could share: NAME, a pronoun, or "" after "her father is …"


def check(sentence: str, person: Person, facts: Sequence[Fact], *, opens: bool) -> list[Clause] | None:
    """The clauses of `sentence`, if it is made of nothing else. A sentence that `opens` a paragraph has the name."""

    def parse(rest: str, done: list[Clause]) -> list[Clause] | None:
        if done and not rest:
            return done
        for fact in facts:
            if all(clause.fact is not fact for clause in done) and _squashed(fact.value) in rest:
                for clause in _clauses(person, fact, done, opens=opens):
                    text = _squashed(clause.before.replace(NAME, person.name) + fact.value + clause.after)
                    if rest.startswith(text) and (found := parse(rest[len(text) :], [*done, clause])):
                        return found
        return None

    return parse(_squashed(sentence), [])


def render(clauses: Sequence[Clause], person: Person) -> str:
    text = ""
    for clause in clauses:
        before = clause.before
        if before.startswith(" and") and (" and " in text or ", " in text[-25:]):
            before = "," + before
        if before.endswith(" a ") and _VOWEL_SOUND.match(clause.fact.value):
            before = before[:-1] + "n "
        text += before.replace(NAME, person.name) + clause.fact.value + clause.after
    return text if text.endswith((".", ".”", "?”", "!”")) else text + "."


def plain_clause(person: Person, fact: Fact, *, opens: bool) -> Clause:
    return next(_clauses(person, fact, [], opens=opens))


def has_pronoun(text: str, person: Person) -> bool:
    return bool({person.pronoun, _POSSESSIVE[person.pronoun], "son", "daughter"} & set(text.lower().split()))


def compose(person: Person, facts: Sequence[Fact], rng: random.Random, *, opens: bool) -> list[Clause]:
    """A sentence that states the first of `facts`, and those after it that read well with it."""
    done: list[Clause] = []
    verbs = 0
    for fact in facts:
        is_tail = bool(done) and done[-1].fact.kind.name in fact.kind.tails
        if done and not is_tail:
            near = done[-1].fact.kind.theme == fact.kind.theme
            apart = {"opening", "death"} & {done[-1].fact.kind.theme, fact.kind.theme} and not near
            same_subject = bool(done[-1].subject) != fact.kind.phrases[0].startswith("@")
            if verbs == 2 or apart or rng.random() > 0.15 + 0.6 * near + (0.2 if near else 0.55) * same_subject:
                break
        verbs += not is_tail
        options = list(_clauses(person, fact, done, opens=opens, usual=True))
        done.append(options[0] if is_tail or rng.random() < 0.6 else rng.choice(options))
    return done


def _clauses(
    person: Person, fact: Fact, done: Sequence[Clause], *, opens: bool, usual: bool = False
) -> Iterator[Clause]:
    """Every way to state `fact` after the clauses `done`, or only the `usual` way for each phrase."""
    last = done[-1] if done else None
    if last and (tail := fact.kind.tails.get(last.fact.kind.name)):
        yield _clause(" ", tail, person, fact, last.subject)
    pronoun, possessive = person.pronoun, _POSSESSIVE[person.pronoun]
    for phrase in fact.kind.phrases:
        if phrase.startswith("@"):
            owner = f" and {possessive}" if last else f"{NAME}'s" if opens else capitalised(possessive)
            yield _clause(owner, phrase[1:], person, fact, "")
            continue
        if last:
            starts = [(" and ", last.subject)] * bool(last.subject) + [(f" and {pronoun} ", pronoun)]
        else:
            starts = [(f"{NAME} ", NAME)] if opens else [(f"{capitalised(pronoun)} ", pronoun)]
        for start, subject in starts[:1] if usual else starts:
            yield _clause(start, phrase, person, fact, subject)


def _clause(start: str, phrase: str, person: Person, fact: Fact, subject: str) -> Clause:
    plural = subject == "they"

    def tensed(match: re.Match[str]) -> str:
        verb, space, rest = match[1].partition(" ")
        return (
            (_PLURAL.get(verb, verb.removesuffix("s")) if plural else verb) + space + rest
            if person.living
            else match[2]
        )

    phrase = phrase.replace("IS ", "[is/was] ")
    phrase = re.sub(r"\[([^/]+)/([^]]+)]", tensed, phrase if person.living else re.sub("^has been", "was", phrase))
    if plural:
        phrase = re.sub(r"^(was|has)\b", lambda match: _PLURAL[match[1]], phrase)
    before, _, after = (
        phrase.replace("@", _POSSESSIVE[person.pronoun]).replace("CHILD", _CHILD[person.pronoun]).partition("{}")
    )
    return Clause(start + before, fact, after, subject)


def _squashed(text: str) -> str:
    """Without what `render` settles by itself: case, spacing, commas, stops, quotation marks, "a" or "an"."""
    return re.sub(r"""[\s,."“”]""", "", re.sub(r"\ban\b", "a", text.lower()))
