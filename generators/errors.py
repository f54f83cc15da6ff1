"""The errors whose message is meant for the user, and the checks that raise them."""

import re
from collections.abc import Collection
from typing import Any


class SteerlightError(Exception):
    """Something the user can put right. Every interface shows the message and no traceback."""


class InputError(SteerlightError, ValueError):
    """A request is malformed or past a limit."""


class ModelError(SteerlightError):
    """A model or a stored file could not be loaded."""


def shown(value: object) -> str:
    """A bad value, short enough to stand in a message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "…"


def check_number(name: str, value: Any, low: float, high: float, *, whole: bool = False) -> None:
    if isinstance(value, bool) or not isinstance(value, int if whole else int | float) or not low <= value <= high:
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{name} must be {kind} from {low} to {high}, not {shown(value)}.")


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}; not {shown(value)}.")


def check_flag(name: str, value: Any) -> None:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {shown(value)}.")


def check_limit(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise InputError(f"Too many {what}: {count:,}, and the limit is {limit:,}.")


def check_text(name: str, value: Any, *, characters: int) -> None:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text, not {shown(value)}.")
    check_limit(f"characters in {name.lower()}", len(value), characters)
    if not value.strip():
        raise InputError(f"{name} is empty.")
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in set(value)):
        raise InputError(f"{name} holds binary data, not text.")


def phrase_list(name: str, value: Any, *, most: int) -> tuple[str, ...]:
    """Short phrases, given as a list or as one string with commas, semicolons or line breaks."""
    if isinstance(value, str):
        value = re.split(r"[;\n]|,(?!\d{3})", value)
    if not isinstance(value, list | tuple):
        raise InputError(f"{name} must be a list of phrases, not {shown(value)}.")
    phrases = [phrase for phrase in value if not isinstance(phrase, str) or phrase.strip()]
    check_limit(name.lower(), len(phrases), most)
    for phrase in phrases:
        check_text(f"One of the {name.lower()}", phrase, characters=100)
    return tuple(" ".join(phrase.split()) for phrase in phrases)
