"""The focus as a bias on cross-attention: it lies on the best sentences, and leaves each once it is used."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from generators.decoding.network import Network
from generators.summary.focus import standard
from generators.summary.grounding import ends_sentence
from generators.summary.topics import Vector
from generators.text import sentences

# At strength 1; tuned on NEWTS train.
LIFT = 0.4  # for the chosen sentences
DEPTH = 3.2  # how far the others are lowered
SLOPE = 0.15  # for each standard deviation of a sentence's score
SPENT = 2.0  # how far a sentence is lowered once it has been used
INSIST = 4.0  # how far all but the core sentence are lowered, while it is owed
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
        self.network, self.strength, self.core = network, strength, core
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

    def __call__(self, tokens: Sequence[int]) -> Tensor | None:
        """A new bias after each sentence of the summary. If the first left out the core, the second is to give it."""
        if not ends_sentence(self.network.text(tokens[-4:])):
            return None
        written = set(pairwise(tokens))
        shares = np.array([len(pairs & written) / max(len(pairs), 1) for pairs in self.pairs])
        if shares[self.core] < USED and len(sentences(self.network.text(tokens))) == 1:
            others = np.arange(len(shares)) != self.core
            return self.bias(np.where(others, self.by_sentence / self.strength + INSIST, -LIFT))
        return self.bias(SPENT * (2 * shares).clip(max=1) ** 2)
