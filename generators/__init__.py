"""Steerlight for Python callers. Options are those of `steerlight batch`; docs/usage.md lists them."""

from typing import TYPE_CHECKING, Any

from generators.errors import InputError, ModelError, SteerlightError
from generators.tasks import results, stream

if TYPE_CHECKING:
    from generators.biography.records import Biography
    from generators.readability.records import Rewriting, Writing
    from generators.summary.records import Summary

__all__ = ["InputError", "ModelError", "SteerlightError", "biographies", "rewrite", "stream", "summarize", "write"]


def biographies(table: str | None = None, **options: Any) -> "list[Biography]":
    """A biography for each person in the table."""
    return list(results("biography", table=table, **options))


def summarize(article: str, **options: Any) -> "Summary":
    summary: Summary = next(results("summarize", article=article, **options))
    return summary


def write(keyphrases: list[list[str]], **options: Any) -> "Writing":
    writing: Writing = next(results("write", keyphrases=keyphrases, **options))
    return writing


def rewrite(text: str, **options: Any) -> "Rewriting":
    rewriting: Rewriting = next(results("rewrite", text=text, **options))
    return rewriting
