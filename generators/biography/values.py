"""Words a cell's value to stand in a sentence: lists, dates, spans and articles. Names are never respelled."""

import calendar
import re
from collections.abc import Callable

from generators.biography.phrasebook import DEGREE, SCHOOL
from generators.text import listed, lowered

MONTHS = "January February March April May June July August September October November December".split()
_MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]}|\\.)?" for name in MONTHS) + ")"
DATE = re.compile(
    rf"(?:(?:c\.|ca\.|circa) ?)?(?:\d{{1,2}}(?:st|nd|rd|th)? {_MONTH},? \d{{1,4}}|{_MONTH} \d{{1,2}}(?:st|nd|rd|"
    rf"th)?,? \d{{3,4}}|"
    rf"\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{2,4}}|(?:{_MONTH} )?\d{{3,4}}(?:(?:/| or |[-–])\d{{1,4}})?|"
    rf"\d{{1,2}}(?= BC))(?: (?:BCE?|AD|CE)\b)?"
)
_TAKES_THE = re.compile(
    r"(United|Netherlands|Philippines|Soviet|Royal|National|Imperial(?! College)|USA?\b|UK\b|U\.[SK]\.)|"
    r"(\w+ ){0,3}(University|Institute|Academy|School|College|Order|Battle|Republic|Kingdom|Society|Ministry|"
    r"Medal|Legion) (of|for)\b|"
    r"[^(,]*\b(Prize|Award|Medal|Cross|Party|Army|Navy|Force|Corps|Empire|Republic|Agency|Society|Council|Service|"
    r"War(?! I)|Wars|Olympics|Fellowship)\b(?!s)"
)
_COUNTRY = re.compile(
    r"USA?|U\.S\.|UK|United \w+|England|Scotland|France|Germany|Italy|Spain|Switzerland|Russia|China|Japan|India|"
    r"Canada|"
    r"Australia|Brazil"
)
_GOES_ON = re.compile(
    r"(Jr|Sr|Inc|Ltd|II|III|IV)\b|\d+(st|nd|rd|th) |\d{4}([-–]\w+)?\W*$|(Duke|Duchess|Earl|Count|Countess|Prince|"
    r"Princess|King|Queen) of|n[eé]e "
)


def spelled_date(year: int, month: int, day: int) -> str | None:
    if 1 <= month <= 12 and year >= 1 and 1 <= day <= calendar.monthrange(year, month)[1]:
        return f"{day} {MONTHS[month - 1]} {year}"
    return None


def tidy(value: str) -> str:
    """A value without what a web page adds: footnote marks, hidden dates, stale ages. List items get a line each."""
    value = re.sub(r"\[(?:\d+|[a-z]|note \d+|citation needed)\]|[\u200b\ufeff]", "", value)
    value = re.sub(r"\(\s*\d{4}-\d\d(?:-\d\d)?\s*\)|\(\s*aged?\s[^)]{0,20}\)", "  ", value)
    value = re.sub(r"\s*,\s+(?=\()", " ", re.sub(r"\(\s+", "(", re.sub(r"\s+\)", ")", value)))
    value = re.sub(r"(?i)^(died (of|from)|buried (in|at)) ", "", value)
    lines = (" ".join(line.split()).strip(",;*• ").removeprefix("--") for line in re.split(r"\n| , ", value))
    return "\n".join(line for line in lines if line and not re.match(r"See \w", line))


def worded(type_: str, value: str) -> str:
    text = _WORDINGS[type_](value)
    return text[:-1] if re.search(r"[a-z]{4}\.$|\)\.$", text) else text


def _pieces(line: str) -> list[str]:
    """A line split at the commas and semicolons outside brackets."""
    return [piece.strip() for piece in re.split(r"[,;] (?![^()]*\))", line) if piece.strip()]


def _items(value: str, goes_on: Callable[[str, str], object] = lambda before, piece: False) -> list[str]:
    if "\n" in value:
        return list(dict.fromkeys(re.sub(r"\n(?=\d{4}[-–]\w+$)", ", ", value, flags=re.M).split("\n")))
    items: list[str] = []
    for piece in _pieces(value):
        if items and (_GOES_ON.match(piece) or goes_on(items[-1], piece)):
            items[-1] += ", " + piece
        else:
            items.append(piece)
    return list(dict.fromkeys(items))


def _list(items: list[str]) -> str:
    """A list that already has its last joint ("Earth, Wind & Fire") keeps its commas."""
    if len(items) > 1 and re.match(r"(and|or|but|including|especially|particularly|among|etc)\b|\w+ & ", items[-1]):
        return ", ".join(items)
    return listed(items)


def _the(item: str) -> str:
    return (
        "the " + item
        if _TAKES_THE.match(item) and not re.match(r"(?i)(the|an?) |[a-z]+ (of|in) the|\d+×", item)
        else item
    )


def _lower(item: str) -> str:
    """Leaves titles ("Head of Sales") and nationalities ("Hungarian engineer") their capitals."""
    import simplemma

    adjective = re.match(r"[A-Z]\w+(an|ish|ese)\b", item)
    is_nationality = adjective and not simplemma.lemmatize(adjective.group(), lang="en").islower()
    return item if is_nationality or re.match(r"\S+ (of |and |de )?[A-Z]|\S+[A-Z]", item) else lowered(item)


def _things(value: str) -> str:
    return _list([_lower(item) for item in _items(value)])


def _ailment(value: str) -> str:
    text = (
        re.sub(r"\b[A-Z][a-z]+\b(?!['’])", lambda word: lowered(word.group()), value)
        if len(value.split()) < 3
        else value
    )
    return re.sub(r"^(?=heart attack|stroke|car |plane |brain tumou?r)", "a ", _things(text))


def _bodies(value: str) -> str:
    def is_where(before: str, piece: str) -> bool:
        """As in "Wadham College, Oxford" and "CERN, Switzerland"."""
        is_town = re.search(SCHOOL, before) and not re.search(SCHOOL, piece) and not piece.isupper()
        return bool(is_town or _COUNTRY.fullmatch(piece) and not _COUNTRY.fullmatch(before))

    return _list([_the(item) for item in _items(value, is_where)])


def _works(value: str) -> str:
    items = _items(value, lambda before, piece: piece[0].islower())
    could_be_one_title = "\n" not in value and all(" " not in item.split(" (")[0] for item in items) and len(items) <= 3
    return value if could_be_one_title else _list(items)


def _date(value: str) -> str:
    value = re.sub(r"\b0(?=\d [A-Z]|\d{3}\b)", "", value.replace("\n", ", "))
    if re.match(r"(?i)(on|in|around|about|before|after|between)\b", value):
        return value[0].lower() + value[1:]
    if circa := re.match(r"(?:c\.|ca\.|circa) ?", value):
        return "around " + value[circa.end() :]
    has_day = re.match(rf"\d{{1,2}}\w* (of )?{_MONTH}|{_MONTH} \d{{1,2}}\b|\d+[-/.]\w+[-/.]\d", value, re.I)
    return ("on " if has_day else "in ") + value


def _span(value: str) -> str:
    def one(span: str) -> str:
        ends = re.split(r"\s*(?:[-–—]|\bto\b)\s*", re.sub(r"(?i)^from ", "", span))
        if len(ends) != 2:
            return span if span.lower().startswith("since") else _date(span)
        return (
            f"since {ends[0]}"
            if re.fullmatch(r"(?i)present|today|now|current|", ends[1])
            else f"from {ends[0]} to {ends[1]}"
        )

    return listed([one(span) for span in re.split(r"\n|(?<=\d{4})[,;] (?![^()]*\))", value)])


def _count(value: str) -> str:
    number, rest = re.split(r"(?<=\d)(?!\d)", value, maxsplit=1)
    rest = re.sub(r"^[:;\n]\s*|^ (?=[A-Z])", ", ", rest).replace("\n", ", ")
    if re.match(r" (child|son|daughter|kid|step|adopt)", rest):
        return number + rest
    return f"{'no' if number == '0' else number} {'child' if number == '1' else 'children'}{rest}"


def _people(value: str) -> str:
    value = re.sub(r"(?<=\()m\. ?(?=\d{4} ?[-–])", "", value)
    for short, long in (("m", "in"), ("div", "divorced"), ("sep", "separated")):
        value = re.sub(rf"(?<=[( ]){short}\. ?(?=\d)", long + " ", value)
    return _list(_items(value, lambda before, piece: piece[0].islower() and not piece.startswith("and ")))


_WORDINGS: dict[str, Callable[[str], str]] = {
    "text": lambda value: listed(value.split("\n")),
    "names": lambda value: _list(_items(value)),
    "people": _people,
    "things": _things,
    "ailment": _ailment,
    "bodies": _bodies,
    "degrees": lambda value: re.sub(rf"(?:\n|[;,] (?:and )?| and (?:a )?)(?={DEGREE})", " and a ", value).replace(
        "\n", ", "
    ),
    "place": lambda value: _the(value.replace("\n", ", ")) if "," not in value else value.replace("\n", ", "),
    "homes": lambda value: listed([line if "," in line else _the(line) for line in value.split("\n")]),
    "places": lambda value: _list([_the(item) for item in _items(value)]),
    "work": lambda value: "“" + value.replace("\n", " ").strip('"“”') + "”",
    "works": _works,
    "date": _date,
    "span": _span,
    "count": _count,
}
