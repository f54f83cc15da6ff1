"""What the writer reads: a level, then each unit as keyphrases among gaps, with or without its relation."""

from collections.abc import Sequence
from typing import Any

UNIT_END = " ."  # one token, and not the one that ends an abbreviation
GAP = " _"  # where words may go; BART-large-CNN has no mask token


def encode(tokenizer: Any, text: str) -> list[int]:
    return list(tokenizer.encode(text, add_special_tokens=False))


def unit_tokens(tokenizer: Any, text: str) -> list[int]:
    return encode(tokenizer, f" {text}{UNIT_END}")


def source_tokens(
    tokenizer: Any, first: str | Sequence[str], second: Sequence[str], *, relation: str | None, level: int
) -> list[int]:
    """`first` is a unit's keyphrases, or its text once that is written. `second` is empty for a unit alone."""

    def masked(phrases: Sequence[str]) -> list[int]:
        (mask,) = encode(tokenizer, GAP)
        tokens = [token for phrase in phrases for token in (mask, *encode(tokenizer, " " + phrase))]
        return [*tokens, mask, *encode(tokenizer, UNIT_END)]

    tokens = encode(tokenizer, f"level {level}:")
    tokens += unit_tokens(tokenizer, first) if isinstance(first, str) else masked(first)
    if second:
        tokens += encode(tokenizer, f" {relation}:" if relation else "") + masked(second)
    return [tokenizer.bos_token_id, *tokens, tokenizer.eos_token_id]
