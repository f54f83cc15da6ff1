"""Int8 linear layers for x86 processors, where a decoding step is bound by reading the weights.

They use torch's FBGEMM kernels, and avoid two traps of its dynamic quantization: each row has its own scale, so that
no row depends on its batch, and gradients pass through, so that PPLM works in every layer.
"""

import warnings
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn


def supported() -> bool:
    return "fbgemm" in torch.backends.quantized.supported_engines and bool(torch.cpu.get_capabilities().get("avx2"))


class _Matrix:
    """`weight`, `(outputs, inputs)`, packed for multiplication."""

    def __init__(self, weight: Tensor) -> None:
        # Without VNNI, two products are summed in 16 bits: weights of 7 bits cannot overflow that.
        top = 127 if torch.cpu.get_capabilities().get("avx512_vnni") else 63
        scales = weight.abs().amax(1).clamp(min=1e-8) / top
        with warnings.catch_warnings(action="ignore"):
            quantized = torch.quantize_per_channel(
                weight, scales, torch.zeros(len(weight), dtype=torch.long), 0, torch.qint8
            )
        self.inputs = weight.shape[1]
        self.packed = torch.ops.quantized.linear_prepack(quantized, None)

    def __call__(self, rows: Tensor) -> Tensor:
        scale = rows.abs().amax(-1, keepdim=True).clamp_(min=1e-20)
        multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
        product: Tensor = multiply(rows / scale, 1 / 127, 128, self.packed)
        return product.mul_(scale)

    @cached_property
    def transposed(self) -> "_Matrix":
        return _Matrix(self(torch.eye(self.inputs)))  # far quicker than unpacking


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, matrix: _Matrix) -> Tensor:
        ctx.matrix = matrix
        return matrix(rows)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.matrix.transposed(gradients[0].contiguous()), None


class Int8Linear(nn.Module):
    weight = None  # T5 looks for this attribute

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.matrix = _Matrix(linear.weight.detach())
        self.offset = None if linear.bias is None else linear.bias.detach().clone()

    def forward(self, rows: Tensor) -> Tensor:
        product: Tensor = _Product.apply(rows, self.matrix) if rows.requires_grad else self.matrix(rows)
        return product if self.offset is None else product.add_(self.offset)


def quantize(model: nn.Module) -> None:
    """Replaces every linear layer of `model`."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, Int8Linear(child))
    for weight in model.parameters():
        weight.data = weight.data.clone()  # lets go of the mapped file of float weights


def expect_gradients(modules: Iterable[nn.Module]) -> None:
    """Does now what the first backward pass through `modules` would wait for."""
    for part in (part for module in modules for part in module.modules()):
        if isinstance(part, Int8Linear):
            _ = part.matrix.transposed
