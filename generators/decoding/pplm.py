"""PPLM (Dathathri et al., 2020): gradient steps on the cached keys and values, toward an attribute."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor

from generators.decoding.batch import Batch, Row
from generators.decoding.network import Function, Network
from generators.decoding.trace import Candidates, PPLMSettings, Step


class Attribute(Protocol):
    """Something PPLM can steer toward."""

    def wanted(self, tokens: Sequence[int]) -> bool:
        """Whether the token after `tokens` is one to steer."""

    def within_reach(self, tokens: Sequence[int], log_probs: Tensor) -> bool:
        """Whether steering could change the choice."""

    def loss(self, tokens: Sequence[int], log_probs: Tensor, look_ahead: Function) -> Tensor:
        """Minus the log-probability that the next token, `(vocab,)`, has the attribute.

        `look_ahead` gives the decoder's state once it has read the embedding expected under `log_probs`.
        """


@dataclass(frozen=True)
class Steering:
    attribute: Attribute
    settings: PPLMSettings

    def applies(self, row: Row, log_probs: Tensor) -> bool:
        tokens, settings = row.tokens, self.settings
        if not settings.step or len(tokens) < 2 or not self.attribute.wanted(tokens):  # at first, nothing is cached
            return False
        if settings.every_token:
            return True
        # Offsets that pile up on the same positions are what makes PPLM repeat itself.
        recent = (row.steps.get(position) for position in range(len(tokens) - settings.window + 1, len(tokens)))
        return not any(step and step.after for step in recent) and self.attribute.within_reach(tokens, log_probs)


@torch.enable_grad()
def perturb(
    batch: Batch, index: int, layer_input: Callable[[int], Tensor], clean: Tensor, steering: Steering
) -> tuple[Tensor, Step]:
    """The fused log-probabilities of row `index`'s next token, and their record. The offset stays in the cache."""
    network, row, settings = batch.network, batch.rows[index], steering.settings
    position, depth = len(row.tokens) - 1, len(network.layers)
    first = max(0, depth - (settings.layers or depth))
    oldest = max(0, position - settings.window)
    cache = batch.cache[:, :, index : index + 1]
    memory, bias = batch.sources.select([row.source]), batch.bias[index : index + 1]
    clean = clean.to(network.device)

    def forward(offset: Tensor) -> tuple[Tensor, Tensor, list[Tensor]]:
        """The attribute's loss, the next token's log-probabilities, and each layer's keys and values."""
        shifted = cache[first:, ..., :position, :] + torch.nn.functional.pad(offset.to(cache), (0, 0, oldest, 0))
        past = [*cache[:first, ..., : position + 1, :], *shifted]

        def run(hidden: Tensor, at: int, start: int) -> Tensor:
            def extend(layer: int, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
                past[layer] = torch.cat([past[layer], torch.stack([keys, values])], 3)
                return past[layer][0], past[layer][1]

            return network.run(hidden, _at(network, at), at + 1, extend, memory, bias, first=start)[-1][0]

        def look_ahead(log_probs: Tensor) -> Tensor:
            top = log_probs.topk(min(64, len(log_probs)))  # the rest of the mass is negligible, and slow to read
            expected = top.values.softmax(0).to(network.dtype) @ network.embeddings[top.indices]
            return run(network.embed(expected[None, None], _at(network, position + 1)), position + 1, 0)[0]

        log_probs = network.log_probs(run(layer_input(first)[None, None], position, first))[0]
        return steering.attribute.loss(row.tokens, log_probs, look_ahead), log_probs, past

    offset = torch.zeros_like(cache[first:, ..., oldest:position, :], dtype=torch.float32)
    losses = []
    for _ in range(settings.iterations):
        loss, log_probs, _past = forward(offset.requires_grad_())
        (gradient,) = torch.autograd.grad(loss + settings.kl_scale * _kl(log_probs, clean), offset)
        norms = torch.linalg.vector_norm(gradient, dim=(1, 2, 3, 4, 5), keepdim=True).clamp(min=1e-6)
        offset = offset.detach() - settings.step * gradient / norms**settings.gamma
        losses.append(loss.detach())
    loss, log_probs, past = forward(offset)
    cache[first:, ..., : position + 1, :] = torch.stack([pair[..., : position + 1, :] for pair in past[first:]])
    fused = (settings.gm_scale * log_probs + (1 - settings.gm_scale) * clean).log_softmax(0)
    step = Step(
        "",
        likeliest(network, clean),
        likeliest(network, fused),
        max(0.0, float(_kl(fused, clean))),
        tuple(torch.stack([*losses, loss]).neg().exp().tolist()),
        (0.0,) * first + tuple(offset.flatten(1).norm(dim=1).tolist()),
    )
    return fused.cpu(), step


def likeliest(network: Network, log_probs: Tensor) -> Candidates:
    top = log_probs.topk(5)
    tokens = (network.piece(token) or "(end)" for token in top.indices.tolist())
    return tuple(zip(tokens, top.values.exp().tolist(), strict=True))


def _kl(log_p: Tensor, log_q: Tensor) -> Tensor:
    return (log_p.exp() * (log_p - log_q)).sum()


def _at(network: Network, position: int) -> Tensor:
    return torch.full((1, 1), position, device=network.device)
