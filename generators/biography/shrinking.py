"""One paragraph being written: after each sentence, the cells that it stated are deleted from cross-attention."""

from collections.abc import Sequence

import torch
from torch import Tensor

from generators.biography import grammar
from generators.biography.head import CellHead
from generators.biography.prompt import Prompt
from generators.biography.records import Sentence
from generators.decoding import loop, rules
from generators.decoding.batch import Row
from generators.decoding.network import HIDDEN, Memory, Network

THRESHOLD = 0.5
PENALTY = 1.9
LONGEST_SENTENCE = 100  # tokens
ATTEMPTS = 3


class Paragraph:
    """Decode `row` up to its pause, then call `review`, until `done`."""

    def __init__(
        self, network: Network, head: CellHead, memory: Memory, source: int, prompt: Prompt, *, number: int, method: str
    ) -> None:
        self.network, self.head, self.memory, self.prompt = network, head, memory, prompt
        self.number, self.method = number, method
        self.shrinks = method in ("checked", "paper")
        self.left = list(range(len(prompt.spans)))  # slots
        self.sentences: list[Sentence] = []
        self.start, self.attempts, self.done = 1, 0, False
        self.row = Row(
            tokens=[network.start],
            stops=frozenset([network.end, prompt.stop] if self.shrinks else [network.end]),
            limit=LONGEST_SENTENCE * (1 if self.shrinks else 3),
            source=source,
            rules=[rules.ban([network.end])]
            if self.shrinks
            else [rules.repetition_penalty(PENALTY)] * (method == "penalty"),
            draft=prompt.source,
        )

    def review(self) -> None:
        self.attempts += 1
        {"checked": self._check, "paper": self._trust_head}.get(self.method, self._take_all)()

    def _check(self) -> None:
        prompt, row, opens = self.prompt, self.row, not self.sentences
        facts = [slot for slot in self.left if slot]
        text = prompt.text(row.tokens[self.start :])
        clauses = grammar.check(text, prompt.person, [prompt.facts[slot - 1] for slot in facts], opens=opens)
        failed = not clauses or row.tokens[-1] != prompt.stop
        if failed:
            proposed = [slot for slot in self._described(self._scores(self.start, len(row.tokens))) if slot]
            row.rewind(self.start)
            if self.attempts < ATTEMPTS:  # again with fewer cells in sight: those the head proposed, then one
                fewer = proposed if self.attempts == 1 and 0 < len(proposed) < len(facts) else facts[:1]
                self._show([0] * opens + fewer)
                return
            clauses = [grammar.plain_clause(prompt.person, prompt.facts[facts[0] - 1], opens=opens)]
            row.tokens += [token for token, _ in prompt.tokens(clauses)]
            loop.read(self.network, self.memory, [row])
        assert clauses
        slots = [0] * opens + [prompt.slot(clause.fact) for clause in clauses]
        frame = " ".join(clause.before for clause in clauses)
        gender = prompt.person.gender_cells if grammar.has_pronoun(frame, prompt.person) else ()
        self._keep(grammar.render(clauses, prompt.person), slots, len(row.tokens), gender, from_phrasebook=failed)

    def _trust_head(self) -> None:
        end = len(self.row.tokens)
        scores = self._scores(self.start, end)
        best = max(self.left, key=lambda slot: float(scores[:, slot].max()))
        self._keep_unchecked(self._described(scores) or [best], end)

    def _take_all(self) -> None:
        """The baselines write a whole paragraph and delete nothing. A cell counts as stated if its value is there."""
        tokens = self.row.tokens
        ends = [i + 1 for i, token in enumerate(tokens) if token == self.prompt.stop]
        for end in [*ends, len(tokens)]:
            if text := self.prompt.text(tokens[self.start : end]).lower():
                values = [self.prompt.person.name, *(fact.value for fact in self.prompt.facts)]
                self._keep_unchecked(
                    [slot for slot, value in enumerate(values) if value.lower().rstrip(".") in text], end
                )
        self.done = True

    def _keep_unchecked(self, slots: Sequence[int], end: int) -> None:
        text, person = self.prompt.text(self.row.tokens[self.start : end]), self.prompt.person
        self._keep(text, slots, end, person.gender_cells if grammar.has_pronoun(text, person) else ())

    def _keep(
        self, text: str, slots: Sequence[int], end: int, gender: tuple[int, ...], *, from_phrasebook: bool = False
    ) -> None:
        prompt = self.prompt
        cells = [prompt.person.name_cells, *(fact.cells for fact in prompt.facts)]
        shown = [slot for slot, indexes in enumerate(cells) if indexes]
        self.sentences.append(
            Sentence(
                text,
                tuple(sorted({*gender, *(cell for slot in slots for cell in cells[slot])})),
                self.number,
                self.attempts,
                from_phrasebook,
                tuple(prompt.pieces(self.row.tokens[self.start : end])),
                tuple(cells[slot][-1] for slot in shown),
                tuple(
                    tuple(round(score, 3) for score in row) for row in self._scores(self.start, end)[:, shown].tolist()
                ),
            )
        )
        self.left = [slot for slot in self.left if slot not in slots]
        self.start, self.attempts, self.done = end, 0, not any(self.left)
        self.row.limit = end + LONGEST_SENTENCE
        self._show(self.left)

    def _show(self, slots: Sequence[int]) -> None:
        self.row.bias = torch.zeros(len(self.prompt.source))
        for slot, span in enumerate(self.prompt.spans):
            if slot not in slots:
                self.row.bias[span.start : span.stop] = HIDDEN

    def _scores(self, start: int, end: int) -> Tensor:
        """The head's `(tokens, slots)` for the tokens from `start` to `end`."""
        states = torch.stack(self.row.states[start - 1 : end - 1])[None]
        markers = torch.tensor([self.prompt.markers], device=states.device)
        scores: Tensor = self.head(self.memory.states[self.row.source][None], markers, states)
        return scores[0].float().softmax(-1).cpu()

    def _described(self, scores: Tensor) -> list[int]:
        peaks = scores.amax(0).tolist()
        return [slot for slot in self.left if peaks[slot] > THRESHOLD]
