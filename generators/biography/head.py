"""The described-cell head: for each output token, a softmax over the table's cells."""

import torch
from torch import Tensor, nn


class CellHead(nn.Module):
    def __init__(self, width: int, inner: int = 128) -> None:
        super().__init__()
        self.cell = nn.Linear(2 * width, inner, bias=False)
        self.token = nn.Linear(width, inner, bias=False)

    def forward(self, encoded: Tensor, markers: Tensor, states: Tensor) -> Tensor:
        """Scores `(batch, tokens, cells)`, before the softmax.

        `encoded` is `(batch, source, width)`, `markers` `(batch, cells, 2)` and `states` `(batch, tokens, width)`.
        """
        rows = torch.arange(len(encoded), device=encoded.device)[:, None, None]
        scores: Tensor = self.token(states) @ self.cell(encoded[rows, markers].flatten(2)).transpose(1, 2)
        return scores
