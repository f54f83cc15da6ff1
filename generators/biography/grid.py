"""Text or a file, in any of the forms that a table comes in, as rows of strings."""

import csv
import datetime
import io
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from generators import documents
from generators.biography import wikitext
from generators.biography.keys import is_heading
from generators.errors import InputError, check_limit

Rows = list[list[str]]
DEEPEST = 6
MOST_ROWS, MOST_COLUMNS = 5000, 600
_PAIR = re.compile(
    r"""\s*+(?:[-*•] ++)?([^:=\t,;|"{]{1,60}?)(?:\s*+(?:(?<!\d):(?!//)|(?<=\d):(?=\s)|：|=)| [-–—] )\s*+(.*)"""
)


def file_text(path: Path) -> str:
    """A table file as text that could have been pasted."""
    if path.suffix.lower() != ".xlsx":
        return documents.plain_text(path)
    import openpyxl

    with documents.reading(path, "an Excel workbook"):
        book = openpyxl.load_workbook(documents.checked_archive(path), read_only=True, data_only=True)
        sheets = [rows for sheet in book.worksheets if sheet.sheet_state == "visible" and (rows := _sheet_rows(sheet))]
    # A cover sheet or a sheet of notes has no keys that we know.
    sheets = [rows for rows in sheets if sum(is_heading(cell) for row in rows[:20] for cell in row) > 1] or sheets
    if len(sheets) > 1:
        raise InputError(f"{path.name} has {len(sheets)} sheets with tables. Save the one you want by itself.")
    out = io.StringIO()
    csv.writer(out, delimiter="\t", lineterminator="\n").writerows(row for rows in sheets for row in rows)
    return out.getvalue()


def _sheet_rows(sheet: Any) -> Rows:
    def shown(value: object) -> str:
        if isinstance(value, datetime.datetime) and value.time() == datetime.time():
            return value.date().isoformat()
        return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)

    rows: Rows = []
    sheet.reset_dimensions()
    for row in sheet.iter_rows(values_only=True):
        if any(value is not None for value in row):
            rows.append([shown(value) for value in row])
            check_limit("rows", len(rows), MOST_ROWS)
            check_limit("columns", len(row), MOST_COLUMNS)
    return rows


def json_people(text: str) -> list[Rows] | None:
    """Each person's keys and values, if `text` is JSON or JSON Lines."""
    if not re.match(r'\s*(\{\s*["}\']|\[\s*[\[{\]])(?!\w+\]\])', text):
        return None
    try:
        try:
            found = json.loads(text, object_pairs_hook=_Object)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            found = [json.loads(line, object_pairs_hook=_Object) for line in text.splitlines() if line.strip()]
    except (ValueError, RecursionError) as error:
        raise InputError(f"This looks like JSON but cannot be read: {error}.") from error
    inner = found[0][1] if isinstance(found, _Object) and len(found) == 1 else None
    if isinstance(inner, _Object) or isinstance(inner, list) and not any(isinstance(item, str) for item in inner):
        found = inner  # a wrapper, as in {"people": [...]}
    if isinstance(found, _Object):
        return [_flat(found)]
    if all(isinstance(item, _Object) for item in found):
        if all({key.lower() for key, _ in item} == {"key", "value"} and len(item) == 2 for item in found):
            return [
                [
                    [_json_text(value, 1) for _, value in sorted(item, key=lambda pair: pair[0].lower())]
                    for item in found
                ]
            ]
        return [_flat(item) for item in found]
    if all(isinstance(item, list) and len(item) == 2 for item in found):
        return [[[_json_text(part, 1) for part in item] for item in found]]
    raise InputError("JSON must be an object, a list of objects, or a list of [key, value] pairs.")


class _Object(tuple[tuple[str, Any], ...]):
    """A JSON object that keeps repeated keys."""


def _flat(pairs: _Object, prefix: str = "", depth: int = 1) -> Rows:
    check_limit("levels of nesting in the JSON", depth, DEEPEST)
    rows: Rows = []
    for key, value in pairs:
        name = f"{key} {prefix}" if prefix.lower() == "name" else f"{prefix} {key}".strip()
        rows += _flat(value, name, depth + 1) if isinstance(value, _Object) else [[name, _json_text(value, depth)]]
    return rows


def _json_text(value: Any, depth: int) -> str:
    check_limit("levels of nesting in the JSON", depth, DEEPEST)
    if isinstance(value, _Object):
        first, *rest = [_json_text(inner, depth + 1) for _, inner in value] or [""]
        notes = [f"{key}: {text}" for (key, _), text in zip(value[1:], rest, strict=True) if text]
        return f"{first} ({', '.join(notes)})" if notes else first
    if isinstance(value, list):
        return "\n".join(_json_text(item, depth + 1) for item in value)
    return "" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)


def text_rows(text: str) -> tuple[Rows, bool]:
    """The rows, and whether they are known to be a key and a value each."""
    if wikitext.is_wikitext(text):
        return wikitext.rows(text), True
    lines = [line for line in text.split("\n") if line.strip()]
    check_limit("rows", len(lines), MOST_ROWS)
    if stated := re.match(r'"?sep=(.)"?\n', text):
        return _delimited(text[stated.end() :], stated[1]), False
    if any(re.fullmatch(r"[\s|:-]+", line) and "|" in line and "--" in line for line in lines) or all(
        line.lstrip().startswith("|") for line in lines
    ):
        return [_markdown_row(line) for line in lines if "|" in line and not re.fullmatch(r"[\s|:-]+", line)], False
    tables = [_delimited(text, separator) for separator in "\t;|,"] + [
        [re.split(r" {2,}", line.strip()) for line in lines]
    ]
    best = max(tables, key=_fit)
    pairs = sum(bool(_PAIR.fullmatch(line)) for line in lines)
    if pairs and pairs >= _fit(best)[0]:
        return [_pair(line) for line in lines], True
    if not _fit(best)[0]:
        raise InputError(
            "No table found. Give a line for each fact, such as `occupation: painter`, or paste a spreadsheet."
        )
    return best, False


def _pair(line: str) -> list[str]:
    line = re.sub(r"\*\*(.+?)\*\*", r"\1", line)
    match = _PAIR.fullmatch(line)
    return [match[1], match[2]] if match else [line.strip().lstrip("-*• ")]


def _fit(rows: Rows) -> tuple[float, int]:
    """How well a separator fits: the rows that it splits, with those that then start with a known key counting more."""
    split = [row for row in rows if len(row) > 1 and any(cell.strip() for cell in row)]
    known = sum(any(map(is_heading, row[:3])) for row in split[:50])
    return len(split) + known / 51 * 0.9 if known else len(split) * 0.6, max(
        Counter(map(len, split)).values(), default=0
    )


def _delimited(text: str, separator: str) -> Rows:
    """Rows as CSV has them. A tab-separated copy of a page has quotation marks that quote nothing."""
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        rows = [row for line in text.split("\n") for row in _loose_row(line, separator)]
    if separator == "," and max(map(len, rows), default=0) > 2 and len(next(row for row in rows if len(row) > 1)) == 2:
        return [
            [row[0], ", ".join(filter(None, row[1:]))] if len(row) > 2 else row for row in rows
        ]  # commas nobody quoted
    return rows


def _loose_row(line: str, separator: str) -> Rows:
    try:
        return list(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return [line.split(separator)]


def _markdown_row(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
    unlinked = (re.sub(r"\[([^][]*)]\([^()]*\)", r"\1", cell) for cell in cells)
    return [re.sub(r"<br\s*/?>", "\n", re.sub(r"\*\*|__|`", "", cell)).replace("\\|", "|") for cell in unlinked]
