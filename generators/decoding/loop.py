"""The decoding loop: streaming and batched, greedy with drafted tokens or with beams."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from torch import Tensor

from generators.decoding import pplm
from generators.decoding.batch import Batch, Row
from generators.decoding.network import HIDDEN, Memory, Network
from generators.decoding.trace import Step

DRAFT_BUDGET = 32  # about this many positions go through the weights in little more than the time of one


def decode(network: Network, memory: Memory, rows: Sequence[Row], *, beams: int = 1) -> Iterator[None]:
    """Extends `rows` in place until each has paused, yielding after every pass through the decoder."""
    search = _Beams(rows, beams) if beams > 1 else None
    batch = Batch(network, memory, rows)
    while batch.rows:
        room = 0 if search else min(14, max(2, DRAFT_BUDGET // len(batch.rows)))
        drafts = [_draft(row, room) for row in batch.rows]
        pending = [row.tokens[len(row.states) :] for row in batch.rows]
        hidden = batch.feed([given + draft for given, draft in zip(pending, drafts, strict=True)])
        wanted = [(i, len(pending[i]) - 1 + ahead) for i, draft in enumerate(drafts) for ahead in range(len(draft) + 1)]
        states = hidden[-1][[i for i, _ in wanted], [offset for _, offset in wanted]]
        log_probs = network.log_probs(states).cpu().split([len(draft) + 1 for draft in drafts])
        going = []
        for index, row in enumerate(batch.rows):
            row.states += hidden[-1][index, : len(pending[index]) - 1].unbind()
            for ahead, guess in enumerate([*drafts[index], None]):
                inputs = _Position(hidden, index, len(pending[index]) - 1 + ahead)
                scores, step = _scores(batch, row, inputs, log_probs[index][ahead])
                if search:
                    search.offer(index, row, scores, step)
                    break
                token = int(scores.numpy().argmax())
                _append(network, row, token, float(scores[token]), step)
                if _paused(row):
                    batch.park(index, row)
                    break
                # A new bias, like a perturbed cache, outdates the rest of the draft.
                if batch.refocus(index) or token != guess or step and step.after:
                    going.append((index, row))
                    break
        batch.reorder(search.advance(batch) if search else going)
        yield


def finish(network: Network, memory: Memory, rows: Sequence[Row], *, beams: int = 1) -> None:
    for _ in decode(network, memory, rows, beams=beams):
        pass


def read(network: Network, memory: Memory, rows: Sequence[Row]) -> None:
    """Runs the rows' given tokens through the decoder and chooses none, to have their states."""
    batch = Batch(network, memory, rows)
    pending = [row.tokens[len(row.states) : -1] for row in rows]
    states = batch.feed(pending)[-1]
    for index, row in enumerate(rows):
        row.states += states[index, : len(pending[index])].unbind()
        batch.park(index, row)


def trace(network: Network, row: Row, start: int) -> tuple[Step, ...]:
    """The steps of a traced row from position `start` on, without special tokens."""
    steps = (row.steps.get(i) or Step(network.piece(row.tokens[i])) for i in range(start, len(row.tokens)))
    return tuple(step for step in steps if step.token)


class _Position:
    """One position of one row in a pass."""

    def __init__(self, hidden: list[Tensor], index: int, offset: int) -> None:
        self.hidden, self.index, self.offset = hidden, index, offset

    def at(self, layer: int) -> Tensor:
        return self.hidden[layer][self.index, self.offset]


def _scores(batch: Batch, row: Row, position: _Position, clean: Tensor) -> tuple[Tensor, Step | None]:
    row.states.append(position.at(-1))
    steering = next((steering for steering in row.steering if steering.applies(row, clean)), None)
    step: Step | None
    if steering:
        scores, step = pplm.perturb(batch, position.index, position.at, clean, steering)
    else:
        scores, step = clean, Step("", pplm.likeliest(batch.network, clean)) if row.traced else None
    for rule in row.rules:
        rule(row.tokens, scores)
    return scores, step


def _append(network: Network, row: Row, token: int, score: float, step: Step | None) -> None:
    if step:
        # A character can span tokens: the step that completes it gets it whole.
        before, after = (network.text(tail).rstrip("\ufffd") for tail in (row.tokens[-3:], [*row.tokens[-3:], token]))
        row.steps[len(row.tokens)] = replace(step, token=after[len(before) :].lstrip("\ufffd"))
    row.tokens.append(token)
    row.score += score


def _paused(row: Row) -> bool:
    return row.tokens[-1] in row.stops or len(row.tokens) >= row.limit


def _draft(row: Row, room: int) -> list[int]:
    """What follows, in the row's draft text, the longest match of its last tokens."""
    best, start, tokens, text = 0, 0, row.tokens, row.draft
    for end in (i + 1 for i, token in enumerate(text) if token == tokens[-1]):
        size = 1
        while size < min(end, len(tokens), 6) and text[end - 1 - size] == tokens[-1 - size]:
            size += 1
        if size > best:
            best, start = size, end
    return list(text[start : start + min(room, 3 * best, row.limit - len(tokens) - 1)])


class _Beams:
    """A beam search for each row, ranked by mean log-probability. The row ends up as its best hypothesis."""

    def __init__(self, rows: Sequence[Row], width: int) -> None:
        self.width = width
        self.origin = {row: row for row in rows}
        self.starts = {row: (len(row.tokens), row.score) for row in rows}
        self.ended: dict[Row, list[Row]] = {row: [] for row in rows}
        self.offers: dict[Row, list[tuple[float, int, Row, int, Step | None]]] = {}

    def offer(self, index: int, row: Row, scores: Tensor, step: Step | None) -> None:
        top = scores.topk(2 * self.width)
        for score, token in zip(top.values.tolist(), top.indices.tolist(), strict=True):
            if score > HIDDEN:
                self.offers.setdefault(self.origin[row], []).append((score, index, row, token, step))

    def advance(self, batch: Batch) -> list[tuple[int, Row]]:
        going: list[tuple[int, Row]] = []
        for origin, offers in self.offers.items():
            alive: list[tuple[int, Row]] = []
            offers.sort(key=lambda offer: -offer[0] - offer[2].score)
            for rank, (score, index, parent, token, step) in enumerate(offers):
                row = parent.fork()
                _append(batch.network, row, token, score, step)
                if not _paused(row):
                    alive.append((index, row))
                    self.origin[row] = origin
                elif rank < self.width:
                    batch.park(index, row)
                    self.ended[origin].append(row)
                if len(alive) == self.width:
                    break
            if alive and len(self.ended[origin]) < self.width:
                going += alive
            else:
                length, base = self.starts[origin]
                means = [(row.score - base) / (len(row.tokens) - length) for row in self.ended[origin]]
                vars(origin).update(vars(self.ended[origin][means.index(max(means))]), rivals=self.ended[origin])
        self.offers = {}
        return going
