"""A transformers BART or T5 seen as one kind of decoder, whose layers can be run from any depth on any cache.

The modules and weights are the model's own. Only the wiring is here, since transformers' cache cannot hold rows of
different lengths, and its decoder cannot start from a middle layer.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention as attention

Function = Callable[[Tensor], Tensor]
# Takes a layer's index and its new keys and values, and gives all the keys and values to attend to.
Extend = Callable[[int, Tensor, Tensor], tuple[Tensor, Tensor]]
HIDDEN = float("-inf")


@dataclass(frozen=True)
class Attention:
    query: Function
    key: Function
    value: Function
    out: Function
    norm: Function


@dataclass(frozen=True)
class Layer:
    own: Attention
    cross: Attention
    feed_forward: Function  # with its norm and residual


@dataclass(frozen=True)
class Memory:
    """Encoded sources."""

    states: Tensor  # (sources, length, width)
    pairs: list[tuple[Tensor, Tensor]]  # each layer's keys and values, (sources, heads, length, head width)
    padding: Tensor  # (sources, length): 0, or HIDDEN

    def select(self, sources: Sequence[int]) -> "Memory":
        """The memory of each row. Rows that all read one source share it."""
        if list(sources) == list(range(len(self.states))):
            return self
        index: Any = slice(sources[0], sources[0] + 1) if len(set(sources)) == 1 else list(sources)
        return Memory(self.states[index], [(k[index], v[index]) for k, v in self.pairs], self.padding[index])

    @staticmethod
    def joined(parts: Sequence["Memory"]) -> "Memory":
        """Sources that were encoded apart, since their lengths differ or one was kept from before."""
        if len(parts) == 1:
            return parts[0]

        def join(tensors: Iterable[Tensor], axis: int, fill: float = 0.0) -> Tensor:
            """Pads along `axis`."""
            rows = [row for tensor in tensors for row in tensor]
            found: Tensor = rows[0].new_full((len(rows), *max(row.shape for row in rows)), fill)
            for place, row in zip(found, rows, strict=True):
                place.narrow(axis - 1, 0, row.shape[axis - 1]).copy_(row)
            return found

        layers = zip(*(part.pairs for part in parts), strict=True)
        return Memory(
            join((part.states for part in parts), 1),
            [(join((k for k, _ in own), 2), join((v for _, v in own), 2)) for own in layers],
            join((part.padding for part in parts), 1, HIDDEN),
        )


class Network:
    """Holds no state of a request."""

    def __init__(self, model: Any, tokenizer: Any = None) -> None:
        self.model, self.tokenizer = model.eval().requires_grad_(False), tokenizer
        self.decoder = model.get_decoder()
        self.is_t5 = model.config.model_type == "t5"
        self.layers = (
            [_t5_layer(b) for b in self.decoder.block] if self.is_t5 else [_bart_layer(b) for b in self.decoder.layers]
        )
        self.heads: int = model.config.num_heads if self.is_t5 else model.config.decoder_attention_heads
        self.head_width: int = model.config.d_kv if self.is_t5 else model.config.d_model // self.heads
        self.embeddings: Tensor = self.decoder.embed_tokens.weight
        self.device, self.dtype = self.embeddings.device, self.embeddings.dtype
        self.start: int = model.config.decoder_start_token_id
        self.end: int = model.config.eos_token_id
        self.piece = cache(lambda token: self.text([token]))  # one token's text

    def text(self, tokens: Sequence[int]) -> str:
        if self.tokenizer is None:
            return "".join(f" {token}" for token in tokens)
        return str(self.tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False))

    def encode(self, sources: Sequence[Sequence[int]]) -> Memory:
        length = max(map(len, sources))
        tokens = torch.tensor([[*source, *[0] * (length - len(source))] for source in sources], device=self.device)
        real = torch.arange(length, device=self.device) < torch.tensor([[len(s)] for s in sources], device=self.device)
        states = self.model.get_encoder()(input_ids=tokens, attention_mask=real).last_hidden_state
        pairs = [
            (self._split(layer.cross.key(states)).contiguous(), self._split(layer.cross.value(states)).contiguous())
            for layer in self.layers
        ]
        return Memory(states, pairs, torch.where(real, 0.0, HIDDEN).to(self.dtype))

    def embed(self, vectors: Tensor, positions: Tensor) -> Tensor:
        """The first layer's input, from token embeddings `(rows, new, width)` at `positions` `(rows, new)`."""
        if self.is_t5:
            return vectors
        table = self.decoder.embed_positions
        placed = vectors * self.decoder.embed_tokens.embed_scale + table.weight[positions + table.offset]
        embedded: Tensor = self.decoder.layernorm_embedding(placed)
        return embedded

    def run(
        self,
        hidden: Tensor,
        positions: Tensor,
        length: int,
        extend: Extend,
        memory: Memory,
        bias: Tensor,
        *,
        first: int = 0,
    ) -> list[Tensor]:
        """The input of each layer from `first` on, and last the decoder's state; each `(rows, new, width)`.

        `length` is the number of keys that `extend` gives.
        `bias`, `(rows, source length)`, is added to cross-attention.
        """
        rows, new, _ = hidden.shape
        own_bias = self._own_bias(positions, length)
        shared = len(memory.states) < rows  # then the rows' queries go as one, and the source is read once
        cross_bias = bias.repeat_interleave(new, 0)[None, None] if shared else bias[:, None, None]
        scale = 1.0 if self.is_t5 else None
        inputs = []
        for index, layer in enumerate(self.layers[first:], first):
            inputs.append(hidden)
            normed = layer.own.norm(hidden) if self.is_t5 else hidden
            keys, values = extend(index, self._split(layer.own.key(normed)), self._split(layer.own.value(normed)))
            read = attention(self._split(layer.own.query(normed)), keys, values, own_bias, scale=scale)
            hidden = self._add(layer.own, hidden, read)
            query = layer.cross.query(layer.cross.norm(hidden) if self.is_t5 else hidden)
            query = query.reshape(1, rows * new, -1) if shared else query
            read = attention(self._split(query), *memory.pairs[index], cross_bias, scale=scale)
            hidden = layer.feed_forward(self._add(layer.cross, hidden, read))
        return [*inputs, self.decoder.final_layer_norm(hidden) if self.is_t5 else hidden]

    def log_probs(self, states: Tensor) -> Tensor:
        """`(n, vocab)` from decoder states `(n, width)`."""
        if self.is_t5:
            scale = self.model.config.d_model**-0.5 if self.model.config.scale_decoder_outputs else 1.0
            logits: Tensor = self.model.lm_head(states * scale)
        else:
            logits = self.model.lm_head(states) + self.model.final_logits_bias
        return logits.float().log_softmax(-1)

    def _split(self, vectors: Tensor) -> Tensor:
        return vectors.view(*vectors.shape[:2], self.heads, -1).transpose(1, 2)

    def _add(self, block: Attention, hidden: Tensor, read: Tensor) -> Tensor:
        hidden = hidden + block.out(read.transpose(1, 2).reshape(*hidden.shape[:2], -1))
        return hidden if self.is_t5 else block.norm(hidden)

    def _own_bias(self, positions: Tensor, length: int) -> Tensor:
        ahead = torch.arange(length, device=self.device) - positions[..., None]
        causal = torch.where(ahead > 0, HIDDEN, 0.0).to(self.dtype)[:, None]
        if not self.is_t5:
            return causal
        first = self.decoder.block[0].layer[0].SelfAttention
        buckets = first._relative_position_bucket(
            ahead, False, first.relative_attention_num_buckets, first.relative_attention_max_distance
        )
        relative: Tensor = first.relative_attention_bias(buckets).permute(0, 3, 1, 2)
        return (causal + relative).contiguous()


def _t5_layer(block: Any) -> Layer:
    def wired(part: Any, norm: Function) -> Attention:
        return Attention(part.q, part.k, part.v, part.o, norm)

    own, cross, feed_forward = block.layer
    return Layer(wired(own.SelfAttention, own.layer_norm), wired(cross.EncDecAttention, cross.layer_norm), feed_forward)


def _bart_layer(block: Any) -> Layer:
    def wired(part: Any, norm: Function) -> Attention:
        return Attention(part.q_proj, part.k_proj, part.v_proj, part.out_proj, norm)

    return Layer(
        wired(block.self_attn, block.self_attn_layer_norm),
        wired(block.encoder_attn, block.encoder_attn_layer_norm),
        lambda hidden: block.final_layer_norm(hidden + block.fc2(block.activation_fn(block.fc1(hidden)))),
    )
