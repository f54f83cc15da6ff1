"""The pieces that every view is made of. All text from a user or a model goes through `esc`."""

import base64
import csv
import html
import io
import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from generators.tasks import as_json
from generators.text import WORD


def esc(text: object) -> str:
    """Safe in HTML, in an attribute, and in Gradio's templates."""
    return re.sub(r"[{}$`]", lambda match: f"&#{ord(match.group())};", html.escape(str(text)))


def marked(text: str, wanted: Callable[[str], bool], kind: str) -> str:
    parts = re.split(f"({WORD.pattern})", text)
    return "".join(
        f'<mark class="{kind}">{esc(part)}</mark>' if i % 2 and wanted(part) else esc(part)
        for i, part in enumerate(parts)
    )


def card(title: str, body: str, *, hint: str = "", aside: str = "") -> str:
    note = f'<p class="hint">{hint}</p>' if hint else ""
    return f'<section class="card"><header><h3>{esc(title)}</h3><span>{aside}</span></header>{body}{note}</section>'


def folded(title: str, body: str, *, hint: str = "") -> str:
    return f'<details class="card"><summary>{esc(title)}</summary><p class="hint">{hint}</p>{body}</details>'


def placeholder(text: str) -> str:
    return f'<div class="placeholder">{esc(text)}</div>'


def status(text: str, *, notice: str = "", progress: float | None = None) -> str:
    bar = "" if progress is None else f'<progress value="{progress:.3f}"></progress>'
    note = f'<span class="notice">{esc(notice)}</span>' if notice else ""
    return f'<div class="status" role="status"><span>{esc(text)}</span>{bar}{note}</div>'


def download(label: str, name: str, content: str) -> str:
    """A link that holds the file itself, so that the server stores nothing."""
    data = base64.b64encode(content.encode()).decode()
    return f'<a class="action" download="{name}" href="data:application/octet-stream;base64,{data}">↓ {label}</a>'


def actions(name: str, records: Sequence[Any], *extra: str) -> str:
    whole = as_json(list(records))
    copy = f'<button class="action" data-copy="{esc(whole["text"])}">Copy</button>'
    run = download("JSON", f"{name}.json", json.dumps(whole, ensure_ascii=False)) if len(records) == 1 else ""
    return copy + download("Text", f"{name}.txt", whole["text"] + "\n") + run + "".join(extra)


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    """For spreadsheets: with the mark that tells Excel it is UTF-8, and no cell that starts a formula."""
    out = io.StringIO()
    csv.writer(out).writerows(
        ["'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell for cell in row] for row in rows
    )
    return "\ufeff" + out.getvalue()
