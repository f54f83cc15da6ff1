"""Reads a table into people, each a list of cells. Loads no model."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from generators.biography import grid, keys
from generators.biography.grid import Rows
from generators.biography.phrasebook import known_kinds
from generators.biography.values import MONTHS, spelled_date
from generators.errors import InputError, check_limit, check_text, shown

MOST_CHARACTERS = 1_000_000
MOST_CELLS = 200
MOST_PEOPLE = 500
LONGEST_KEY, LONGEST_VALUE = 100, 2000
_GENERIC = re.compile(
    r"(key|field|attribute|property|label|item|category|fact|parameter|)/(value|detail|data|information|info|content|answer|entry|description|)s?"
)
_ASIDE = re.compile(r"(?i)(note|remark|comment|source|reference|unit)s?")
_NO_PERSON = re.compile(
    r"(?i)(grand |sub)?totals?:?|(\([^()]*\)|\[[^][]*]|[ck]?m|kg|lb|years?|units?|[-%$€£])+"
)  # a row of totals, or of units
_SECTION = re.compile(
    r"(?i)(personal|background|career|professional|contact|other) (details|information|life|history)|\w+ (career|"
    r"service|work|background)|signature"
)


@dataclass(frozen=True)
class Cell:
    key: str
    value: str  # the items of a list stand on a line each


def read_table(text: str) -> list[list[Cell]]:
    check_text("The table", text, characters=MOST_CHARACTERS)
    text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
    text = re.sub(r"(?m)^```\w*$\n?", "", text)  # as a chat or a README wraps it
    people = grid.json_people(text)
    if people is None:
        rows, are_pairs = grid.text_rows(text)
        rows = [row for row in ([cell.strip() for cell in row] for row in rows) if any(row)]
        people = [_pairs(rows)] if are_pairs else _oriented(rows)
    check_limit("people", len(people), MOST_PEOPLE)
    if not people:
        raise InputError("The table has headings but no rows under them.")
    return [as_cells(rows) for rows in people]


def as_cells(pairs: object) -> list[Cell]:
    if not isinstance(pairs, list | tuple) or not pairs:
        raise InputError("The table has no cells. Each needs a key and a value.")
    check_limit("cells for one person", len(pairs), MOST_CELLS)
    cells = []
    for pair in pairs:
        if (
            not isinstance(pair, list | tuple)
            or len(pair) != 2
            or not all(isinstance(part, str | int | float | None) for part in pair)
        ):
            raise InputError(f"A cell must be a [key, value] pair of text, not {shown(pair)}.")
        key, value = (_cleaned("" if part is None else str(part)) for part in pair)
        check_limit(f"characters in the key {shown(key)}", len(key), LONGEST_KEY)
        check_limit(f"characters in the value of {shown(key)}", len(value), LONGEST_VALUE)
        if re.fullmatch(r"[1-5]\d{4}", value) and any(kind.type == "date" for kind in known_kinds(key)):
            raise InputError(
                f"{shown(key)} is {value}, a spreadsheet's day number. Format it as a date and copy it again."
            )
        cells.append(Cell(" ".join(key.split()).rstrip(": "), _plain_date(value)))
    return cells


def _cleaned(text: str) -> str:
    visible = re.sub(r"[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff\ud800-\udfff]", "", unicodedata.normalize("NFC", text))
    return "\n".join(line for raw in visible.split("\n") if (line := " ".join(raw.split())))


def _plain_date(value: str) -> str:
    """A date in figures is spelled out, unless it could be read two ways."""
    if short := re.fullmatch(r"(\d{1,2})[- ]([A-Za-z]{3,4})\.?[- ](\d{4})", value):
        months = (number for number, name in enumerate(MONTHS, 1) if name.lower().startswith(short[2].lower()))
        return spelled_date(int(short[3]), next(months, 0), int(short[1])) or value
    match = re.fullmatch(r"(\d{1,4})([-/.])(\d{1,2})\2(\d{1,4})(?:[ T]0?0:00(?::00)?(?:\.0+)?Z?)?", value)
    if not match:
        return value
    a, b, c = int(match[1]), int(match[3]), int(match[4])
    readings = (
        {spelled_date(a, b, c)}
        if len(match[1]) == 4
        else {spelled_date(c, b, a), spelled_date(c, a, b)}
        if len(match[4]) == 4
        else set()
    )
    readings.discard(None)
    return str(readings.pop()) if len(readings) == 1 else value


def _oriented(rows: Rows) -> list[Rows]:
    """Decides whether the keys run down the first column or along a header row."""
    width = max(map(len, rows), default=0)
    check_limit("columns", width, grid.MOST_COLUMNS)
    used = [column for column in range(width) if any(column < len(row) and row[column] for row in rows)]
    rows = [[row[column] if column < len(row) else "" for column in used] for row in rows]
    filled = [index for index, row in enumerate(rows) if sum(map(bool, row)) > 1]
    if not filled:
        raise InputError("The table has only one column. Each value needs a key beside or above it.")
    top = next((i for i in filled[:5] if sum(map(bool, rows[i])) * 2 > len(used)), filled[0])
    header, body = rows[top], rows[top + 1 :]
    if len(used) == 2 and _GENERIC.fullmatch("/".join(map(keys.key_words, header))):
        return [_pairs(rows[:top] + body)]
    if (
        len(used) == 2
        and not any(keys.is_heading(row[0]) for row in rows)
        and sum(keys.is_heading(row[1]) for row in rows) > max(1, len(rows) / 2)
    ):
        return [_pairs([row[::-1] for row in rows])]
    along = sum(map(keys.is_heading, header[1:])) / (len(used) - 1)
    down = sum(keys.is_heading(row[0]) for row in body) / max(len(body), 1)
    if len(used) == 2 and (
        down >= along and (down or len(body) < 2 or not _is_sheet(header)) or not body and not along
    ):
        return [_pairs(rows)]
    if down > along:  # one person a column
        if aside := next(filter(_ASIDE.fullmatch, header[2:]), None):
            raise InputError(
                f"The column {shown(aside)} is neither the keys nor a person's values. Leave it out of the copy."
            )
        return [_pairs([[row[0], row[column]] for row in rows[top:]]) for column in range(1, len(used))]
    if not along and not keys.is_heading(header[0]):
        raise InputError(
            f"The first row, {shown(', '.join(header))}, does not look like headings. Add a row such as `Name,Role`."
        )
    for column, heading in enumerate(header):
        if not heading and not all(row[column].isdigit() or not row[column] for row in body):
            raise InputError(
                f"Column {used[column] + 1} has values but no heading. Quote values that hold the separator."
            )
    people = (row for row in body if row != header and not _NO_PERSON.fullmatch("".join(row[:1]) or "".join(row)))
    return [[[key, value] for key, value in zip(header, row, strict=True) if key] for row in people]


def _is_sheet(header: Sequence[str]) -> bool:
    """ "Name, Badge colour" heads a sheet, while "Name, Ada Lovelace" is a person's first cell."""
    second = header[1].split()
    return (
        keys.is_one_of(header[0], keys.NAME_KEYS)
        and header[1].isascii()
        and all(word.islower() for word in second[1:] or [header[1][1:]])
    )


def _pairs(rows: Rows) -> Rows:
    """Keys and values. A line alone is a title, a section's heading, or goes on with the value above."""
    pairs: Rows = []
    titles = []
    for row in rows:
        key, value = [*row, ""][:2]
        alone = not value and (len(row) == 1 or not keys.is_heading(key))
        if alone and not pairs:
            titles.append(key)
        elif alone and _SECTION.fullmatch(key):
            continue
        elif pairs and (not key or len(row) == 1 and not keys.is_heading(key)):
            pairs[-1][1] += "\n" + (value or key)
        else:
            pairs.append([key, value])
    named = any(keys.is_one_of(key, keys.OWN_NAME_KEYS + keys.FIRST_NAME_KEYS) for key, _ in pairs)
    names = [title for title in (title.lstrip("# ") for title in titles) if _is_name(title)]
    return [["name", names[0]], *pairs] if names and not named else pairs


def _is_name(title: str) -> bool:
    found = title.split()
    is_heading = re.search(
        r"(?i)\d|\b(table|report|export|list|staff|profile|data|sheet|details|information|curriculum|cv|r[eé]sum[eé]|biography)\b",
        title,
    )
    return 0 < len(found) <= 6 and not is_heading and not found[0].islower() and not found[-1].islower()
