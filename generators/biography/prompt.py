"""A paragraph's facts as the model's tokens: `key <SP1> value <SP2>` for each, after the pronoun and the tense.

The name, and any value that is long or that T5 cannot spell, is read and written as one stand-in token. So every value
comes out letter for letter, and no paragraph outgrows the model's input.
"""

from collections.abc import Sequence
from typing import Any

from generators.biography.facts import Fact, Person
from generators.biography.grammar import NAME, Clause

LONGEST_SPELLED = 12  # tokens


class Prompt:
    """Slot 0 is the name, and slot `i + 1` is `facts[i]`."""

    def __init__(self, tokenizer: Any, person: Person, facts: Sequence[Fact]) -> None:
        self.tokenizer, self.person, self.facts = tokenizer, person, facts
        sentinel = tokenizer.convert_tokens_to_ids
        key_end, value_end, self.stop = (sentinel(f"<extra_id_{i}>") for i in (20, 21, 22))
        self.stand_ins: dict[int, str] = {}
        self.values: list[list[int]] = []  # each slot's value
        self.spans: list[range] = []  # each slot's tokens in `source`
        self.markers: list[tuple[int, int]] = []  # where its two markers are
        self.source = self._encode(f"{person.pronoun} {'present' if person.living else 'past'}:")
        for slot, (key, value) in enumerate([("name", person.name), *((fact.kind.name, fact.value) for fact in facts)]):
            tokens = self._encode(value)
            if not slot or len(tokens) > LONGEST_SPELLED or tokenizer.decode(tokens, skip_special_tokens=True) != value:
                tokens = [sentinel(f"<extra_id_{slot}>")]
                self.stand_ins[tokens[0]] = value
            start = len(self.source)
            self.source += [*self._encode(key)[:24], key_end, *tokens, value_end]
            self.values.append(tokens)
            self.spans.append(range(start, len(self.source)))
            self.markers.append((len(self.source) - len(tokens) - 2, len(self.source) - 1))
        self.source.append(tokenizer.eos_token_id)

    def slot(self, fact: Fact) -> int:
        return next(slot for slot, own in enumerate(self.facts, 1) if own is fact)

    def tokens(self, clauses: Sequence[Clause]) -> list[tuple[int, int | None]]:
        """A sentence's tokens, each with the slot whose value it is part of."""
        found: list[tuple[int, int | None]] = []
        for clause in clauses:
            slot = self.slot(clause.fact)
            if clause.before.startswith(NAME):
                found.append((self.values[0][0], 0))
            found += [(token, None) for token in self._encode(clause.before.removeprefix(NAME))]
            found += [(token, slot) for token in self.values[slot]]
            found += [(token, None) for token in self._encode(clause.after)]
        return [*found, (self.stop, None)]

    def pieces(self, tokens: Sequence[int]) -> list[str]:
        """The text of each token."""
        names = self.tokenizer.convert_ids_to_tokens(list(tokens))
        special = set(self.tokenizer.all_special_ids)
        return [
            " " + self.stand_ins[token]
            if token in self.stand_ins
            else "."
            if token == self.stop
            else ""
            if token in special
            else name.replace("▁", " ")
            for token, name in zip(tokens, names, strict=True)
        ]

    def text(self, tokens: Sequence[int]) -> str:
        return " ".join("".join(self.pieces(tokens)).replace(" 's", "'s").replace("..", ".").split())

    def _encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text.strip(), add_special_tokens=False))
