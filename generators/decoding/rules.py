"""Rules that more than one generator plugs into the loop."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

import torch
from torch import Tensor

from generators.decoding.batch import Rule
from generators.decoding.network import HIDDEN


def no_repeat(size: int, *, unless_in: Sequence[int] = (), only: Callable[[int], bool] = lambda token: True) -> Rule:
    """No run of `size` tokens is written twice, or more often than `unless_in` has it, if `only` holds for its last."""

    def runs(tokens: Sequence[int]) -> list[tuple[int, ...]]:
        return list(zip(*(tokens[shift:] for shift in range(size)), strict=False))

    allowed = Counter(runs(unless_in))

    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        tail = tuple(tokens[len(tokens) - size + 1 :])
        seen = [run for run in runs(tokens) if run[:-1] == tail]
        if banned := [run[-1] for run in seen if seen.count(run) >= allowed[run] and only(run[-1])]:
            scores[banned] = HIDDEN

    return rule


def repetition_penalty(penalty: float) -> Rule:
    """As transformers applies it in beam search: to log-probabilities."""

    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        scores[list(set(tokens))] *= penalty

    return rule


def ban(banned: Collection[int], when: Callable[[Sequence[int]], bool] = lambda tokens: True) -> Rule:
    index = torch.tensor(list(banned), dtype=torch.long)

    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        if when(tokens):
            scores[index] = HIDDEN

    return rule


def ban_pairs(pairs: Collection[tuple[int, int]]) -> Rule:
    """The second token of a pair does not follow its first."""

    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        scores.numpy()[[second for first, second in pairs if first == tokens[-1]]] = HIDDEN

    return rule


def opening(phrases: Sequence[Sequence[int]], start: int, *, then: Sequence[Rule] = ()) -> Rule:
    """The tokens from `start` on begin with one of `phrases`. After it, the rules `then` apply."""

    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        written = list(tokens[start:])
        if any(written[: len(phrase)] == list(phrase) for phrase in phrases):
            for later in then:
                later(tokens, scores)
        else:
            allowed = [phrase[len(written)] for phrase in phrases if list(phrase[: len(written)]) == written]
            kept = scores[allowed].clamp(min=-30)  # even if an earlier rule struck them
            scores.fill_(HIDDEN)[allowed] = kept

    return rule


def veto(objects: Callable[[Sequence[int], int], bool], *, last_resort: Collection[int], tries: int = 20) -> Rule:
    """Strikes the best token while `objects(tokens, token)`: for checks too slow to run on a whole vocabulary.

    After `tries` strikes, only the tokens of `last_resort` are considered. If all of those fail, the best one stands.
    """
    index = torch.tensor(sorted(last_resort))

    def rule(tokens: Sequence[int], scores: Tensor) -> None:
        for _ in range(tries):
            best = int(scores.numpy().argmax())
            if not objects(tokens, best):
                return
            scores[best] = HIDDEN
        ranked = [token for token in index[scores[index].argsort(descending=True)].tolist() if scores[token] > HIDDEN]
        if ranked:
            best = next((token for token in ranked if not objects(tokens, token)), ranked[0])
            score = float(scores[best])
            scores.fill_(HIDDEN)[best] = score

    return rule


def discourage(objects: Callable[[int], bool], nats: float) -> Rule:
    """A penalty on every token that `objects`, which is asked only about those that could be the best."""

    def rule(_: Sequence[int], scores: Tensor) -> None:
        array, seen = scores.numpy(), set()
        while (best := int(array.argmax())) not in seen and objects(best):
            array[best] -= nats
            seen.add(best)

    return rule
