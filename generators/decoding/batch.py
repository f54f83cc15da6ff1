"""Rows, each with its own tokens, cache and controls, and the batch that runs several through the decoder at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from generators.decoding.network import Memory, Network
from generators.decoding.trace import Step

if TYPE_CHECKING:
    from generators.decoding.pplm import Steering

# Changes the next token's scores, `(vocab,)`, in place. It depends on the tokens so far and keeps no state, which is
# what lets a row be forked and rewound.
Rule = Callable[[Sequence[int], Tensor], None]


@dataclass(kw_only=True, eq=False)
class Row:
    tokens: list[int]  # from the decoder's start token on
    stops: frozenset[int]  # decoding pauses after any of these
    limit: int  # or at this many tokens
    source: int = 0  # which source of the memory it reads
    bias: Tensor | None = None  # (source length,), added to cross-attention: a focus, or HIDDEN for a deleted cell
    refocus: Callable[[Sequence[int]], Tensor | None] | None = None  # after each token, a new bias or None
    rules: Sequence[Rule] = ()
    steering: Sequence["Steering"] = ()  # at each token, the first that applies
    draft: Sequence[int] = ()  # a text to guess the coming tokens from; it changes the speed, not the result
    traced: bool = False
    score: float = 0.0  # the summed log-probability of the chosen tokens
    steps: dict[int, Step] = field(default_factory=dict)  # by position in `tokens`
    states: list[Tensor] = field(default_factory=list)  # the decoder's state at each position that is cached
    rivals: Sequence["Row"] = ()  # after a beam search, every hypothesis that ended
    cache: Tensor | None = None  # (layers, 2, heads, positions, head width), while the row is in no batch

    def fork(self) -> "Row":
        return replace(self, tokens=self.tokens[:], steps=dict(self.steps), states=self.states[:])

    def rewind(self, length: int) -> None:
        """Forgets all but the first `length` tokens. Offsets that PPLM added to their cache stay."""
        del self.tokens[length:], self.states[length - 1 :]
        self.steps = {position: step for position, step in self.steps.items() if position < length}


class Batch:
    def __init__(self, network: Network, memory: Memory, rows: Sequence[Row]) -> None:
        self.network, self.sources, self.rows = network, memory, list(rows)
        self.cache = self._empty(len(rows), max(len(row.tokens) for row in rows) + 32)
        self.bias = memory.padding[[row.source for row in rows]]
        for index, row in enumerate(rows):
            if row.cache is not None:
                self.cache[:, :, index, :, : len(row.states)] = row.cache[:, :, :, : len(row.states)]
            if row.bias is not None:
                self.bias[index, : len(row.bias)] += row.bias.to(self.bias)
        self.memory = memory.select([row.source for row in rows])

    def feed(self, feeds: Sequence[Sequence[int]]) -> list[Tensor]:
        """Runs each row's tokens after those it has cached. Returns what `Network.run` does."""
        network, new = self.network, max(map(len, feeds))
        starts = [len(row.states) for row in self.rows]
        length = max(starts) + new
        if length > self.cache.shape[4]:
            self.cache = torch.cat([self.cache, self._empty(len(self.rows), length)], 4)
        tokens = torch.tensor([[*feed, *[0] * (new - len(feed))] for feed in feeds], device=network.device)
        positions = torch.tensor([range(start, start + new) for start in starts], device=network.device)
        slots = positions[:, None, :, None].expand(-1, network.heads, -1, network.head_width)

        def extend(layer: int, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
            all_keys, all_values = self.cache[layer]
            return all_keys.scatter_(2, slots, keys)[:, :, :length], all_values.scatter_(2, slots, values)[
                :, :, :length
            ]

        hidden = network.embed(network.embeddings[tokens], positions)
        return network.run(hidden, positions, length, extend, self.memory, self.bias)

    def refocus(self, index: int) -> bool:
        """Whether the row has asked for a new bias."""
        row = self.rows[index]
        bias = row.refocus(row.tokens) if row.refocus else None
        if bias is not None:
            row.bias = bias
            self.bias[index, : len(bias)] = bias.to(self.bias)
        return bias is not None

    def park(self, index: int, row: Row) -> None:
        """Gives `row` the cache at `index`, so that it can go on in a later batch."""
        row.cache = self.cache[:, :, index, :, : len(row.states)].clone()

    def reorder(self, kept: Sequence[tuple[int, Row]]) -> None:
        """Goes on with these rows, each on the cache at its index."""
        order, before = [index for index, _ in kept], [row.source for row in self.rows]
        self.rows = [row for _, row in kept]
        if order and order != list(range(len(before))):
            self.cache, self.bias = self.cache[:, :, order], self.bias[order]
            if (sources := [row.source for row in self.rows]) != before:
                self.memory = self.sources.select(sources)

    def _empty(self, rows: int, length: int) -> Tensor:
        network = self.network
        return network.embeddings.new_zeros(len(network.layers), 2, rows, network.heads, length, network.head_width)
