"""Figures as Markdown tables."""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence


def table(title: str, rows: Mapping[str, Mapping[str, object]], *, digits: int = 2) -> str:
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    lines = [["", *columns], ["---"] * (len(columns) + 1)]
    for name, row in rows.items():
        values = (row.get(column, "") for column in columns)
        lines.append([name, *(f"{value:.{digits}f}" if isinstance(value, float) else str(value) for value in values)])
    return f"{title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def mean(values: Iterable[float]) -> float:
    found = list(values)
    return statistics.fmean(found) if found else math.nan


def percent(values: Iterable[float]) -> str:
    return f"{mean(values):.1%}"


def interval(values: Sequence[float], *, digits: int = 2) -> str:
    """The mean, and half the width of its 95% confidence interval."""
    half = 1.96 * statistics.stdev(values) / math.sqrt(len(values)) if len(values) > 1 else math.nan
    return f"{mean(values):.{digits}f} ± {half:.{digits}f}"
