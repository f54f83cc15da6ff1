"""Paragraphs to learn from: the reference sentences that pass the check, and composed ones for the rest."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from generators.biography import grammar, keys
from generators.biography.facts import PARAGRAPH, Fact, Person, plan
from generators.biography.phrasebook import kinds, plain_kind
from generators.storage import read_corpus
from generators.text import sentences

Paragraph = tuple[Person, list[Fact], list[list[grammar.Clause]]]
_ODD_KEYS = """eye color, hair color, net worth, blood type, favorite food, signature dish, shoe size, status,
language, team, grade, shift, room, desk, era, region, style, stance, reach, division, unit, voice type, batting
style, feast day, gender, patronage, agent, publisher, diocese, call sign, highest ranking, personal best, handicap,
pet, mission, goal, channel, tools, patents, grants, exhibitions, committees, subscribers, total views, caps, wins,
games played, clients served, venerated in, appointed by, wanted by, billed from, nominated by, licensed in,
stationed at, represented by, signed to, beatified, canonized, crowned, knighted, inducted, promoted, captured,
fighting out of, working on, specializing in, editor of, ambassador for, fellow of, patron of, advisor to, available
from, remote, vegetarian, notes, summary"""


def paragraphs(data: Path, rng: random.Random, *, invented: int) -> list[Paragraph]:
    found: list[Paragraph] = []
    for name, passes in (("synthbio", 2), ("infotabs_people_tables", 3)):
        for record in read_corpus(data, f"biography/{name}", "train"):
            for turn in range(passes):
                keep = rng.uniform(0.3, 1) if turn else 1
                cells = {
                    i: (k, v)
                    for i, (k, v) in enumerate(record["cells"])
                    if keys.is_fact(k, v) and (not i or rng.random() < keep)
                }
                person, groups = plan(cells)
                if not person.gender_cells:
                    person = replace(person, pronoun=rng.choice(("he", "she", "they")))
                human = [sentence for text in record["references"] for sentence in sentences(text)]
                found += [(person, facts, list(_told(person, facts, human, rng))) for facts in groups]
    return found + list(_invented(found, rng, invented))


def _told(
    person: Person, facts: list[Fact], human: Sequence[str], rng: random.Random
) -> Iterator[list[grammar.Clause]]:
    """Sentences in the facts' order: a human one wherever one passes the check and states the next fact."""
    left = facts[:]
    while left:
        opens = len(left) == len(facts)
        parses = (grammar.check(_fitted(sentence, person, opens), person, left, opens=opens) for sentence in human)
        fitting = [clauses for clauses in parses if clauses and clauses[0].fact is left[0] and len(clauses) > 1]
        clauses = rng.choice(fitting) if fitting else grammar.compose(person, left, rng, opens=opens)
        left = [fact for fact in left if all(fact is not clause.fact for clause in clauses)]
        yield clauses


def _fitted(sentence: str, person: Person, opens: bool) -> str:
    """A reference sentence with our subject, and its dates day first as in the tables."""
    subjects = "|".join(map(re.escape, [person.name, *person.name.split(), "He", "She", "They"]))
    subject = person.name if opens else person.pronoun
    sentence = re.sub(rf"^(?:{subjects}) ", lambda _: subject + " ", sentence)
    return re.sub(r"([A-Z][a-z]+) 0?(\d{1,2}), (?=\d{4})", r"\2 \1 ", sentence)


def _invented(real: Sequence[Paragraph], rng: random.Random, count: int) -> Iterator[Paragraph]:
    """Tables over the whole phrasebook and over keys it lacks, filled with real values of the right type."""
    pools = defaultdict(list)
    for fact in (fact for _, facts, _ in real for fact in facts):
        pools[fact.kind.type].append(fact.value)
    pools["text"] += [str(rng.randrange(10 ** rng.randint(1, 4))) for _ in range(len(pools["text"]) // 4)]
    nouns = sorted({word for value in pools["things"] for word in re.findall(r"\b[a-z]{4,}\b", value)})
    odd, book = [key.strip() for key in _ODD_KEYS.split(",")], list(kinds().values())
    for _ in range(count):
        size = rng.randint(1, PARAGRAPH)
        chosen = rng.sample(book, size)
        if rng.random() < 0.3:
            chosen += [
                kinds()[name]
                for name in (rng.choice(("occupation", "post")), "employer", "department")
                if rng.random() < 0.6
            ]
        chosen += [kinds()[name] for kind in chosen for name in kind.tails if rng.random() < 0.4]
        for _ in range(rng.choice((0, 0, 1, 2, 3, 6))):
            key = rng.choice(odd) if rng.random() < 0.5 else " ".join(rng.choices(nouns, k=rng.randint(1, 3)))
            chosen.append(plain_kind(key, rng.choice(("1990", "many", "many", "many", "12", "yes"))))
        ordered = sorted(list(dict.fromkeys(chosen))[-size:], key=lambda kind: kind.rank)
        facts = [Fact(kind, rng.choice(pools[kind.type] or pools["things"]), ()) for kind in ordered]
        person = Person("Name", rng.choice(("he", "she", "they", "they")), rng.random() < 0.65)
        yield person, facts, list(_told(person, facts, (), rng))
