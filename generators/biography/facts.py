"""Turns a table's cells into a plan: who the person is, and the facts to state, in paragraphs."""

import datetime
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from generators.biography import keys, values
from generators.biography.phrasebook import Kind, kind_of, kinds, plain_kind

PARAGRAPH = 9  # the most facts that the model reads at once
OLDEST = 115  # years
NAMELESS = "This person"
Entry = tuple[str, str, tuple[int, ...]]  # a key, its value, and the cells that they come from

# Cells that qualify another: the office or club with the same number, or (without one) the cell before.
_HEADS = re.compile(r"(office|title|clubs?|team|youthclubs|nationalteam|managerclubs)(\d*)")
_QUALIFIERS = {
    "termstart": "from {}", "termend": "until {}", "term": "{}", "predecessor": "preceded by {}",
    "successor": "succeeded by {}", "president": "under President {}", "primeminister": "under Prime Minister {}",
    "monarch": "under {}", "deputy": "with {} as deputy", "constituency": "for {}",
}  # fmt: skip
_CLUB_QUALIFIER = re.compile(r"(youth|national|manager)?(years|caps|goals)(\d+)")
_FOLLOWERS = {
    "starttime": "from {}", "endtime": "until {}", "pointintime": "{}", "numberofmatchesplayed": "matches played: {}",
    "numberofpointsgoalssetscored": "scored: {}",
}  # fmt: skip


@dataclass(frozen=True)
class Fact:
    kind: Kind
    value: str  # as it must stand in the text
    cells: tuple[int, ...]


@dataclass(frozen=True)
class Person:
    name: str
    pronoun: str  # he, she or they
    living: bool
    name_cells: tuple[int, ...] = ()
    gender_cells: tuple[int, ...] = ()


def plan(cells: dict[int, tuple[str, str]]) -> tuple[Person, list[list[Fact]]]:
    """`cells` holds the keys and values to state, by their index in the table."""
    entries: list[Entry] = [
        (key, tidied, (index,)) for index, (key, value) in cells.items() if (tidied := values.tidy(value))
    ]
    entries = [part for entry in _joined(entries) for part in _life_event(entry)]
    name, name_cells, entries = _name(entries)
    pronoun, gender_cells = _pronoun(entries)
    facts = _facts([entry for entry in entries if entry[2][0] not in gender_cells])
    person = Person(name, pronoun, _is_living(facts), name_cells, gender_cells)
    return person, in_paragraphs(facts)


def in_paragraphs(facts: Sequence[Fact]) -> list[list[Fact]]:
    """Paragraphs of like size, cut between themes where that is possible."""
    rest, found = sorted(facts, key=lambda fact: fact.kind.rank), []
    while len(rest) > PARAGRAPH:
        even = len(rest) / math.ceil(len(rest) / PARAGRAPH)
        cut = min(
            range(3, PARAGRAPH + 1),
            key=lambda i: (
                abs(i - even)
                + 3 * (rest[i].kind.theme == rest[i - 1].kind.theme)
                + 3 * (rest[i - 1].kind.name in rest[i].kind.tails)
            ),
        )
        found.append(rest[:cut])
        rest = rest[cut:]
    return [*found, rest] if rest else found


def _joined(entries: list[Entry]) -> list[Entry]:
    """Joins cells that only make sense together: an office and its term, a label and its value, feet and inches."""
    slots = [keys.tight(key) for key, _, _ in entries]
    place = {slot: index for index, slot in enumerate(slots)}
    heads = {match[2]: index for index, slot in enumerate(slots) if (match := _HEADS.fullmatch(slot))}
    joined = dict(enumerate(entries))
    notes: dict[int, list[str]] = {}

    def absorb(owner: int, index: int, *, key: str | None = None, value: str | None = None) -> None:
        own = joined[owner]
        joined[owner] = (key or own[0], value or own[1], own[2] + joined.pop(index)[2])

    for index, (slot, (key, value, _)) in enumerate(zip(slots, entries, strict=True)):
        if index not in joined:
            continue
        stem = slot.rstrip("0123456789")
        club = _CLUB_QUALIFIER.fullmatch(slot)
        label_slot = slot.replace("statvalue", "statlabel").replace("namedata", "blankname")
        label = place.get(label_slot) if label_slot != slot else None
        owner, note = None, ""
        if stem in _QUALIFIERS and slots.count(slot) == 1:
            owner, note = heads.get(slot[len(stem) :]), _QUALIFIERS[stem]
        elif club:
            owner = place.get({"national": "nationalteam"}.get(club[1], f"{club[1] or ''}clubs") + club[3])
            note = "{}" if club[2] == "years" else f"{club[2]}: {{}}"
        elif slot in _FOLLOWERS:
            owner, note = max((i for i in joined if i < index and slots[i] != "nameid"), default=None), _FOLLOWERS[slot]
        elif label is not None and label in joined:
            absorb(index, label, key=entries[label][1])
        elif unit := re.fullmatch(r"(height|weight)(ft|in|cm|m|lbs?|kg)", slot):
            if unit[2] == "in" and (feet := place.get("heightft", index)) < index:
                absorb(feet, index, value=f"{joined[feet][1]} {value} in")
            else:
                joined[index] = (unit[1], f"{value} {unit[2]}", joined[index][2])
        elif re.fullmatch(r"date of (birth|death)|(birth|death) date", keys.key_words(key)) and "\n" in value:
            joined[index] = ("born" if "birth" in slot else "died", *joined[index][1:])
        if owner is not None and owner in joined:
            notes.setdefault(owner, []).append(note.format(value.replace("\n", " and ")))
            absorb(owner, index)
    return [
        (key, f"{value} ({', '.join(notes[index]).replace(', until', ' until')})" if index in notes else value, cells)
        for index, (key, value, cells) in joined.items()
    ]


def _life_event(entry: Entry) -> Iterator[Entry]:
    """A "Born" or "Died" cell holds a name, a date and a place, or some of them."""
    key, value, cells = entry
    event = {"born": "birth", "birth": "birth", "died": "death", "death": "death"}.get(keys.tight(key))
    if not event:
        yield entry
        return
    date = values.DATE.search(value)
    before, after = (value[: date.start()], value[date.end() :]) if date else ("", value)
    before, after = (
        re.sub(r"^(in|at|on)\b|\b(on|in)$", "", part.strip(" ,;\n")).strip(" ,") for part in (before, after)
    )
    aside = re.match(r"\([^)]*\)|\[[^]]*]", after)
    after = after[aside.end() :].strip(" ,\n") if aside else after
    if before and not (after and event == "birth") and ("," in before or event == "death"):
        before, after = "", f"{before}\n{after}".strip()
    parts = {
        "name": before,
        "date": " ".join(match.group() for match in (date, aside) if match) if date else "",
        "place": after,
    }
    yield from ((f"{event} {part}", text, cells) for part, text in parts.items() if text)


def _name(entries: list[Entry]) -> tuple[str, tuple[int, ...], list[Entry]]:
    def first(*names: str) -> Entry | None:
        return next((entry for name in names for entry in entries if keys.is_one_of(entry[0], (name,))), None)

    whole = first(*keys.NAME_KEYS)
    parts = [part for part in (first(*keys.FIRST_NAME_KEYS), first("middle name"), first(*keys.LAST_NAME_KEYS)) if part]
    used = [whole] if whole and (len(parts) < 2 or keys.is_one_of(whole[0], keys.OWN_NAME_KEYS)) else parts
    if (
        used == [whole]
        and whole
        and len(parts) == 1
        and keys.is_one_of(parts[0][0], keys.LAST_NAME_KEYS)
        and " " not in whole[1]
    ):
        used = [whole, *parts]  # "Name" beside "Surname"
    name = " ".join(value.replace("\n", " ") for _, value, _ in used)
    used += [
        entry for entry in entries if entry not in used and (entry[1] == name or entry in parts and entry[1] in name)
    ]
    cells = tuple(cell for entry in used for cell in entry[2])
    return name or NAMELESS, cells, [entry for entry in entries if entry not in used]


def _pronoun(entries: list[Entry]) -> tuple[str, tuple[int, ...]]:
    """Stated pronouns come before a gender. A cell counts as said by the pronoun only if it agrees with it."""
    patterns = {
        "she": r"she\b.*|f|w|((trans|cis)(gender)? )?(female|woman)",
        "he": r"he\b.*|m|((trans|cis)(gender)? )?(male|man)",
        "they": r"they\b.*|non.?binary|nb|x",
    }
    found = [
        (pronoun, cells[0])
        for name in keys.GENDER_KEYS
        for key, value, cells in entries
        for pronoun, pattern in patterns.items()
        if keys.is_one_of(key, (name,)) and re.fullmatch(pattern, value, re.I)
    ]
    understood = {cell for _, cell in found}
    other_pronouns = any("pronoun" in keys.tight(key) and cells[0] not in understood for key, _, cells in entries)
    chosen = found[0][0] if found and not other_pronouns else "they"
    return chosen, tuple(cell for pronoun, cell in found if pronoun == chosen)


def _facts(entries: list[Entry]) -> list[Fact]:
    """One fact for each kind: repeated keys become a list."""
    groups: dict[Kind, list[Entry]] = {}
    sport = next((value.lower() for key, value, _ in entries if keys.tight(key) == "sport"), None)
    for key, value, cells in entries:
        kind = kind_of(key, value)
        if sport and kind.name == "occupation" and keys.tight(key) == "position":
            kind = plain_kind(key, value)
        elif sport and (kind.name == "country" or kind.name == "events" and value.lower() == sport):
            kind = kinds()["represented" if kind.name == "country" else "sport"]
        groups.setdefault(kind, []).append((key, value, cells))
    facts: dict[str, Fact] = {}
    for kind, group in groups.items():
        value = "\n".join({value.lower(): value for _, value, _ in group}.values())
        if len(group) > 1 and kind.type in ("date", "place", "count"):
            value = value.replace("\n", " or " if kind.theme in ("origins", "death") else " and ")
        kind = (
            kind_of(group[0][0], value)
            if len(group) > 1 and kind.name in ("child", "genre", "parent", "partner")
            else kind
        )
        cells = tuple(cell for _, _, cells in group for cell in cells)
        facts[kind.name + "'" * sum(name.rstrip("'") == kind.name for name in facts)] = Fact(
            kind, values.worded(kind.type, value), cells
        )
    if {"nationality", "occupation"} <= facts.keys() and "(" not in facts["nationality"].value:
        nationality, job = facts.pop("nationality"), facts["occupation"]
        facts["occupation"] = replace(
            job, value=f"{nationality.value} {job.value}", cells=nationality.cells + job.cells
        )
    if {"father", "mother"} <= facts.keys() and "parents" not in facts:
        father, mother = facts.pop("father"), facts.pop("mother")
        facts["parents"] = Fact(kinds()["parents"], f"{father.value} and {mother.value}", father.cells + mother.cells)
    if "occupation" in facts:
        facts["occupation"] = replace(facts["occupation"], value=re.sub(r"(?i)^an? ", "", facts["occupation"].value))
    return list(facts.values())


def _is_living(facts: Sequence[Fact]) -> bool:
    if any(fact.kind.theme == "death" or re.search(r"\b(resting|burial|death)\b", fact.kind.name) for fact in facts):
        return False
    dated = [fact.value for fact in facts if fact.kind.type in ("date", "span") and fact.kind.name in kinds()]
    years = [int(year) for value in dated for year in re.findall(r"\b\d{3,4}\b", value)]
    ancient = any(re.search(r"\b(BCE?|\d+th century)\b", value) and "20th" not in value for value in dated)
    return not ancient and min(years, default=9999) >= datetime.date.today().year - OLDEST
