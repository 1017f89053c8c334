"""Sentences packed by time step, longest first, so that padding costs nothing."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

# The CPU's bfloat16 kernels are compiled once per shape, so token counts are rounded up to this.
TOKEN_BLOCK = 64


@dataclass(frozen=True)
class Packing:
    """The order in which a bidirectional layer reads a batch's tokens."""

    positions: Tensor
    """Which token each direction reads, step after step. Filler may follow the last step."""
    sizes: list[int]
    """How many sentences each step has."""
    order: Tensor
    """The sentences, longest first."""

    @classmethod
    def of(cls, lengths: Tensor, dtype: torch.dtype) -> "Packing":
        order = lengths.argsort(descending=True, stable=True)
        ends = lengths.cumsum(0)[order]
        lengths = lengths[order]
        steps = torch.arange(int(lengths[0]))[:, None]
        running = steps < lengths
        positions = torch.stack([(ends - lengths + steps)[running], (ends - 1 - steps)[running]])
        if dtype != torch.float32:
            positions = nn.functional.pad(positions, (0, -positions.shape[1] % TOKEN_BLOCK))
        return cls(positions, running.sum(1).tolist(), order)

    def unpack(self, states: Tensor) -> Tensor:
        """Both directions' final states side by side, in the batch's own order."""
        return torch.cat(tuple(states), dim=1)[self.order.argsort()]


def product_dtype(vectors: Tensor) -> torch.dtype:
    """The type in which matrix products run: the CPU's autocast type, or the vectors' own."""
    return torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else vectors.dtype
