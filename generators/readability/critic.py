"""An entailment model, trained further to tell whether a text is grammatical and says just what it was given."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from generators import meaning, models
from generators.readability.prompt import encode


@dataclass(frozen=True)
class Verdict:
    odds: float  # the log-odds that it is sound: the mean of the whole text's and its most suspect token's
    fault: int  # where in the text the most suspect word or mark starts

    @property
    def doubt(self) -> float:
        """Minus the log-probability that the text is sound."""
        return math.log1p(math.exp(-self.odds))

    def pair(self, tokenizer: Any, text: str) -> tuple[int, int]:
        """The token before the fault and the one at it, as a writer with this tokenizer spells `text`."""
        before = f" {text[: self.fault]}".rstrip()
        tokens = tokenizer.bos_token_id, *encode(tokenizer, before)
        return tokens[-1], encode(tokenizer, f" {text}"[len(before) :])[0]


@cache
def load() -> tuple[Any, Any, nn.Module]:
    model, tokenizer = models.trained("critic", transformers.AutoModelForSequenceClassification)
    return model, tokenizer, models.head("critic")


def odds(model: Any, logits: Tensor) -> Tensor:
    """The log-odds of entailment, `(batch,)`, which is what training bends toward soundness."""
    index, logits = model.config.label2id["entailment"], logits.float()
    return logits[:, index] - logits[:, [other for other in range(logits.shape[1]) if other != index]].logsumexp(1)


def judge(pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
    """For what was given, a sentence or keyphrases, and a text written from it."""
    model, tokenizer, head = load()

    def read(output: Any, batch: Any) -> Tensor:
        in_text = torch.tensor([[part == 1 for part in batch.sequence_ids(i)] for i in range(len(output.logits))])
        faults = head(output.hidden_states[-1])[..., 0].float().cpu().masked_fill(~in_text, -math.inf)
        worst, tokens = faults.max(1)
        ends = [batch.encodings[i].offsets[token][1] for i, token in enumerate(tokens.tolist())]
        return torch.stack([(odds(model, output.logits).cpu() - worst) / 2, torch.tensor(ends).float()], 1)

    found = zip(pairs, meaning.run(model, tokenizer, pairs, read).tolist(), strict=True)
    return [Verdict(mean, len(re.sub(r"(\w+|\W)$", "", text[: int(end)]))) for (_, text), (mean, end) in found]
