"""The focus as a bias on cross-attention: it lies on the best sentences, and leaves each once it is used."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from generators.decoding import rules
from generators.decoding.network import Network
from generators.summary.focus import standard
from generators.summary.grounding import ends_sentence, opens_sentence
from generators.summary.topics import Vector

# At strength 1; tuned on NEWTS train.
LIFT = 0.4  # for the chosen sentences
DEPTH = 3.2  # how far the others are lowered
SLOPE = 0.15  # for each standard deviation of a sentence's score
SPENT = 2.0  # how far a sentence is lowered once it has been used
INSIST = 4.0  # how far all but the core sentence are lowered, while it is owed
INSIST_FROM = 0.5  # the strength from which the core sentence is owed
OPENING = 3  # tokens
USED = 0.2  # the share of a sentence's token pairs that count as having used it
ROOM = 1.9  # the chosen sentences hold this many times the summary's tokens


class Focus:
    def __init__(
        self,
        network: Network,
        passages: Sequence[Sequence[int]],
        scores: Vector,
        *,
        core: int,
        strength: float,
        length: int,
    ) -> None:
        """`core` is the sentence that says most on the topic."""
        strength = min(strength, (1 + strength) / 2)  # hiding more of the article makes the model mix up who said what
        self.network, self.passages, self.strength = network, passages, strength
        leans_back = core and re.match(
            r"\W*(He|She|They|It|His|Her|Their|Its|This|These|That)\b", network.text(passages[core][:3])
        )
        self.wanted = [core - 1, core] if leans_back else [core]
        self.openings: dict[int, list[int]] = {
            index: network.tokenizer.encode(" " + network.text(passages[index]).strip(), add_special_tokens=False)[
                :OPENING
            ]
            for index in self.wanted
        }
        self.lengths = np.array([len(tokens) for tokens in passages])
        self.pairs = [set(pairwise(tokens)) for tokens in passages]
        order = np.argsort(-scores, kind="stable")
        chosen = np.arange(len(scores)) == core
        chosen[order[np.cumsum(self.lengths[order]) - self.lengths[order] < ROOM * length]] = True
        rank = standard(scores).clip(max=3)
        self.by_sentence: Vector = strength * (np.where(chosen, LIFT, -DEPTH) + SLOPE * (rank - rank[chosen].mean()))

    def bias(self, lowered: Vector | float = 0.0) -> Tensor:
        """For each token of the source, with its two markers."""
        return torch.tensor([0.0, *np.repeat(self.by_sentence - self.strength * lowered, self.lengths), 0.0])

    def refocus(self, tokens: Sequence[int]) -> Tensor | None:
        """A new bias after each sentence of the summary."""
        if not ends_sentence(self.network.text(tokens[-4:])):
            return None
        if (owed := self._owed(tokens)) is None:
            return self.bias(SPENT * (2 * self._shares(tokens)).clip(max=1) ** 2)
        others = np.arange(len(self.passages)) != owed
        return self.bias(self.by_sentence / self.strength + np.where(others, INSIST, -LIFT))

    def opening(self, tokens: Sequence[int], scores: Tensor) -> None:
        """An owed sentence starts with its own words. Left to start as it likes, the model bends the facts to fit."""
        for start in range(len(tokens), max(len(tokens) - OPENING, 2), -1):
            if ends_sentence(self.network.text(tokens[max(0, start - 4) : start])):
                owed, written = self._owed(tokens[:start]), list(tokens[start:])
                own = [] if owed is None else self.openings[owed]
                if own[len(written) :] and (
                    written == own[: len(written)] if written else opens_sentence(self.network, scores)
                ):
                    rules.opening([own], start)(tokens, scores)
                return

    def _owed(self, tokens: Sequence[int]) -> int | None:
        """The sentence that must come next, because the summary so far has left it out."""
        shares, text = self._shares(tokens), self.network.text(tokens)
        if self.strength < INSIST_FROM or shares[self.wanted[-1]] >= USED:
            return None
        begun = [f". {self.network.text(self.openings[index]).strip()}" in ". " + text for index in self.wanted]
        return next(
            (index for index, done in zip(self.wanted, begun, strict=True) if not done and shares[index] < USED), None
        )

    def _shares(self, tokens: Sequence[int]) -> Vector:
        written = set(pairwise(tokens))
        return np.array([len(pairs & written) / max(len(pairs), 1) for pairs in self.pairs])
