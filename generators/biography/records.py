"""A request for biographies, and what comes back. Importable without torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from generators.biography import keys
from generators.biography.table import MOST_CELLS, Cell, as_cells, read_table
from generators.errors import InputError, check_choice, phrase_list

METHODS = {
    "checked": "Checked (default)",
    "paper": "The paper's method",
    "plain": "Plain T5",
    "penalty": "Repetition penalty",
}


@dataclass(frozen=True)
class BiographyRequest:
    people: tuple[tuple[Cell, ...], ...]
    method: str
    leave_out: frozenset[str]
    include: frozenset[str]

    @classmethod
    def parse(
        cls, *, table: Any = None, cells: Any = None, method: Any = "checked", leave_out: Any = (), include: Any = ()
    ) -> "BiographyRequest":
        """`leave_out` and `include` name keys; contact details, IDs and pay are left out unless included."""
        if (table is None) == (cells is None):
            raise InputError("Give either `table` or `cells`.")
        check_choice("method", method, METHODS)
        people = read_table(table) if cells is None else [as_cells(cells)]
        out, kept = (
            frozenset(map(keys.tight, phrase_list("Keys", names, most=MOST_CELLS))) for names in (leave_out, include)
        )
        return cls(tuple(map(tuple, people)), method, out, kept)

    def why_ignored(self, cell: Cell) -> str:
        """Empty for a cell that is to be stated."""
        if not keys.is_fact(cell.key, cell.value):
            return "no fact"
        if keys.tight(cell.key) in self.leave_out:
            return "left out"
        return "private" if keys.is_private(cell.key, cell.value) and keys.tight(cell.key) not in self.include else ""


@dataclass(frozen=True)
class CellResult:
    key: str
    value: str
    state: str  # stated, unstated or ignored
    reason: str = ""  # why it is ignored
    mentions: int = 0  # how many times the text gives its value


@dataclass(frozen=True)
class Sentence:
    text: str
    cells: tuple[int, ...]  # those that it states, or with the paper's method those that it deleted
    paragraph: int
    attempts: int  # how many times the model wrote it
    from_phrasebook: bool  # no attempt passed the check
    tokens: tuple[str, ...]
    columns: tuple[int, ...]  # the cell that each score is for
    scores: tuple[tuple[float, ...], ...]  # the head's, token by cell


@dataclass(frozen=True)
class Biography:
    name: str
    text: str
    cells: tuple[CellResult, ...]
    sentences: tuple[Sentence, ...]
    method: str
    notice: str
    seconds: float
    done: bool


def joined(sentences: Sequence[Sentence]) -> str:
    found: dict[int, list[str]] = {}
    for sentence in sentences:
        found.setdefault(sentence.paragraph, []).append(sentence.text)
    return "\n\n".join(" ".join(texts) for texts in found.values())
