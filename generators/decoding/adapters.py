"""LoRA adapters that run beside a base model's weights, so that several models share one copy of them in memory."""

import copy
from collections.abc import Mapping
from typing import Any

from torch import Tensor, nn

from generators.decoding.int8 import Int8Linear


class _Adapted(nn.Module):
    weight = None  # T5 looks for this attribute

    def __init__(self, base: nn.Module, down: Tensor, up: Tensor) -> None:
        super().__init__()
        self.base, self.down, self.up = base, down.T.contiguous(), up.T.contiguous()

    def forward(self, rows: Tensor) -> Tensor:
        flat = rows.reshape(-1, rows.shape[-1])
        product: Tensor = self.base.forward(flat).addmm(flat @ self.down, self.up)
        return product.view(*rows.shape[:-1], -1)


def with_adapter(base: Any, weights: Mapping[str, Tensor], *, scale: float) -> Any:
    """A model that shares all of `base`, which stays as it is. `weights` are named as peft saves them."""
    linears = [part for part in base.modules() if isinstance(part, nn.Linear | Int8Linear)]
    model = copy.deepcopy(base, {id(part): part for part in (*linears, *base.parameters(), *base.buffers())})
    like = base.get_input_embeddings().weight
    for key, down in weights.items():
        if key.endswith(".lora_A.weight"):
            path = key.removeprefix("base_model.model.").removesuffix(".lora_A.weight")
            up = weights[key.replace("lora_A", "lora_B")].to(like) * scale
            model.set_submodule(path, _Adapted(model.get_submodule(path), down.to(like), up))
    return model
