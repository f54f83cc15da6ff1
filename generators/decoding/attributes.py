"""What PPLM steers toward: a bag of words, or a classifier's class."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor

from generators.decoding.network import Function


class Bag:
    """Words of any number of tokens. A word that has been written leaves the bag, so none is pushed twice."""

    def __init__(self, words: Sequence[Sequence[int]], *, reach: float = 0.02) -> None:
        """`reach`: a word is within it if it is at least this share as likely as the likeliest token."""
        self.reach = reach
        self.by_first: dict[int, list[tuple[int, ...]]] = {}
        for word in words:
            self.by_first.setdefault(word[0], []).append(tuple(word))

    def next_tokens(self, tokens: Sequence[int]) -> list[int]:
        """The tokens that go on with a word just begun, or else those that begin an unwritten one."""
        spent, going_on = set(), set()
        for start, token in enumerate(tokens):
            for word in self.by_first.get(token, ()):
                written = tuple(tokens[start : start + len(word)])
                if written == word:
                    spent.add(word)
                elif written == word[: len(written)]:
                    going_on.add(word[len(written)])
        gone = {word[0] for word in spent if spent.issuperset(self.by_first[word[0]])}
        return sorted(going_on or self.by_first.keys() - gone)

    def wanted(self, tokens: Sequence[int]) -> bool:
        return len(tokens) < len(self.by_first) or bool(self.next_tokens(tokens))

    def within_reach(self, tokens: Sequence[int], log_probs: Tensor) -> bool:
        scores = log_probs.numpy()
        best = scores.max()
        if best > -math.log1p(self.reach):  # the likeliest token leaves too little for any other
            return False
        return bool(math.log(self.reach) < scores[self.next_tokens(tokens)].max() - best < 0)

    def loss(self, tokens: Sequence[int], log_probs: Tensor, look_ahead: Function) -> Tensor:
        return -log_probs[self.next_tokens(tokens)].logsumexp(0)


@dataclass(frozen=True)
class Class:
    """A class of a classifier that reads the decoder's state at the token in `position`."""

    classifier: Function
    label: int
    position: int

    def wanted(self, tokens: Sequence[int]) -> bool:
        return len(tokens) == self.position

    def within_reach(self, tokens: Sequence[int], log_probs: Tensor) -> bool:
        return True

    def loss(self, tokens: Sequence[int], log_probs: Tensor, look_ahead: Function) -> Tensor:
        return -self.classifier(look_ahead(log_probs)).float().log_softmax(0)[self.label]
