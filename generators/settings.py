"""PPLM's settings as a request gives them, with their limits."""

from dataclasses import replace
from typing import Any

from generators.decoding.trace import PAPER, PPLMSettings
from generators.errors import InputError, check_choice, check_flag, check_number, shown

PPLM_LIMITS: dict[str, tuple[float, float]] = {
    "step": (0.0, 10.0),
    "iterations": (1, 10),
    "gamma": (0.0, 1.5),
    "gm_scale": (0.0, 1.0),
    "kl_scale": (0.0, 10.0),
    "window": (1, 50),
    "layers": (0, 12),
}


def pplm_settings(given: Any, default: PPLMSettings) -> PPLMSettings | None:
    """`given` is true, false, "paper", or the settings that differ from the default."""
    if isinstance(given, bool):
        return default if given else None
    if given == "paper":
        return PAPER
    if not isinstance(given, dict):
        raise InputError(f'pplm must be true, false, "paper" or an object of settings, not {shown(given)}.')
    for name, value in given.items():
        check_choice("A PPLM setting", name, [*PPLM_LIMITS, "every_token"])
        if name == "every_token":
            check_flag(name, value)
        else:
            low, high = PPLM_LIMITS[name]
            check_number(name, value, low, high, whole=isinstance(low, int))
    return replace(default, **given)
