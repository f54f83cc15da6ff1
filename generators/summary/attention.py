"""The focus as a bias on cross-attention: for each sentence of the summary, it moves to the plan's next one.

Kept from what it would rather read, the model bends the facts. So rules hold it to the sentence in focus: it starts
with that sentence's words, leaves their order only where it much prefers to, and adds only names and function words.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from generators.decoding import rules
from generators.decoding.batch import Rule
from generators.decoding.network import HIDDEN, Network
from generators.summary.grounding import ends_sentence
from generators.summary.topics import Vector
from generators.text import FUNCTION_WORDS, NEGATION, lemma, lemmas

LIFT = 0.4  # for the sentence whose turn it is
DEPTH = 3.5  # how far the others are lowered at strength 1; tuned on NEWTS train
INSIST_FROM = 0.5  # the strength from which the rules apply
OPENING = 3  # tokens
PULL = 3.0  # in nats, toward the sentence's own next token
USED = 0.5  # the share of a sentence's token pairs that count as having used it
_FREE = {word for word in FUNCTION_WORDS if not NEGATION.match(word)} | {"say"}


class Focus:
    def __init__(
        self, network: Network, source: Sequence[Sequence[int]], plan: Mapping[int, str], *, strength: float
    ) -> None:
        """`source` has the tokens of each sentence that is read. `plan` has the chosen ones by index, in order."""
        self.network, self.lengths, self.plan = network, list(map(len, source)), list(plan)
        self.pairs = {index: set(pairwise(source[index])) for index in plan}
        self.strength = min(strength, 1)  # hiding more of the article makes the model mix up who said what
        self.lemmas = {index: _FREE.union(lemmas(text)) for index, text in plan.items()}
        self.own: dict[int, list[int]] = {
            index: network.tokenizer.encode(" " * (index != self.plan[0]) + text, add_special_tokens=False)
            for index, text in plan.items()
        }
        self._progress = lru_cache(maxsize=1024)(self._next_progress)

    def by_sentence(self, lit: Sequence[int]) -> Vector:
        bias = np.full(len(self.lengths), -DEPTH)
        bias[list(lit)] = LIFT
        scaled: Vector = self.strength * bias
        return scaled

    def bias(self, tokens: Sequence[int] = ()) -> Tensor:
        """For each token of the source, with its two markers."""
        waiting, _ = self._progress(tuple(tokens))
        by_sentence = self.by_sentence(waiting[:1]) * bool(waiting)
        return torch.tensor([0.0, *np.repeat(by_sentence, self.lengths), 0.0])

    def refocus(self, tokens: Sequence[int]) -> Tensor | None:
        return self.bias(tokens) if self._progress(tuple(tokens))[1] == len(tokens) else None

    def rules(self, around: Rule) -> list[Rule]:
        """With these, the summary ends where the plan does. `around` may strike any token that is not forced."""
        own = set[int]().union(*self.own.values())
        return [self._pull, rules.veto(self._strays, last_resort=own), around, self._force]

    def _pull(self, tokens: Sequence[int], scores: Tensor) -> None:
        scores[self._onward(tokens)] += PULL
        scores[self.network.end] = HIDDEN

    def _force(self, tokens: Sequence[int], scores: Tensor) -> None:
        """A sentence's opening, the rest of a word that is begun, the step over a cut, and the end of the text."""
        (waiting, start), onward = self._progress(tuple(tokens)), self._onward(tokens)
        if onward and all(
            re.match(r"[^\W_]|\ufffd", self.network.piece(token)) or (tokens[-1], token) not in self.pairs[waiting[0]]
            for token in onward
        ):
            rules.opening([[token] for token in onward], len(tokens))(tokens, scores)
        else:
            rules.opening([self.own[waiting[0]][:OPENING] if waiting else [self.network.end]], start)(tokens, scores)

    def _onward(self, tokens: Sequence[int]) -> list[int]:
        """The tokens that follow the last two in the sentence in focus."""
        waiting, start = self._progress(tuple(tokens))
        own = self.own[waiting[0]] if waiting else []
        return [own[i + 2] for i, pair in enumerate(pairwise(own[:-1])) if pair == tuple(tokens[start:][-2:])]

    def _strays(self, tokens: Sequence[int], token: int) -> bool:
        """Whether `token` brings a number, or a word other than a name, that the sentence in focus lacks."""
        piece, (waiting, _) = self.network.piece(token), self._progress(tuple(tokens))
        if not waiting or token in self.own[waiting[0]]:
            return False
        is_word = piece.startswith(" ") and piece[1:].islower()
        return piece.strip().isdigit() or is_word and lemma(piece[1:]) not in self.lemmas[waiting[0]]

    def _next_progress(self, tokens: tuple[int, ...]) -> tuple[tuple[int, ...], int]:
        """The plan from the sentence in focus on, and where in `tokens` its turn began."""
        if len(tokens) <= 2:  # the markers
            return tuple(self.plan), 2
        waiting, start = self._progress(tokens[:-1])
        if not waiting:
            return waiting, start
        own = self.own[waiting[0]]
        inside = tokens[-2:] in set(pairwise(own[:-1]))  # as a stop may be, or one before a closing mark
        stops = len(tokens) - start > OPENING and ends_sentence(self.network.text(tokens[-4:]))
        if list(tokens[start:][-4:]) != own[-4:] and (inside or not stops):
            return waiting, start
        written = set(pairwise(tokens))
        pairs = {index: set(pairwise(self.own[index])) for index in waiting[1:]}
        return tuple(i for i, found in pairs.items() if len(found & written) < USED * len(found)), len(tokens)
