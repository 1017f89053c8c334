"""The final states of a bidirectional LSTM, computed faster on a CPU than `nn.LSTM` does it.

Sentences are packed by time step, so padding costs nothing. Both directions share each matrix
product, all inputs are projected at once, and under autocast the products run in bfloat16 while
gates and cell states stay in float32.
"""

from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence

# The CPU's bfloat16 kernels are compiled once per shape, so token counts are rounded up to this.
TOKEN_BLOCK = 64
# On smaller batches, as on a GPU, `nn.LSTM` is the faster one.
FEWEST_SENTENCES = 32


def final_states(lstm: nn.LSTM, vectors: Tensor, lengths: Tensor) -> Tensor:
    """Each sentence's two final states, joined. `vectors` holds the sentences end to end."""
    if vectors.device.type != "cpu" or len(lengths) < FEWEST_SENTENCES:
        return plain_final_states(lstm, vectors, lengths)
    return packed_final_states(lstm, vectors, lengths)


def plain_final_states(lstm: nn.LSTM, vectors: Tensor, lengths: Tensor) -> Tensor:
    packed = pack_sequence(list(vectors.split(lengths.tolist())), enforce_sorted=False)
    with torch.autocast(vectors.device.type, enabled=False):
        _, (states, _) = lstm(packed)
    return torch.cat(tuple(states), dim=1)


def packed_final_states(lstm: nn.LSTM, vectors: Tensor, lengths: Tensor) -> Tensor:
    dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else vectors.dtype
    order = lengths.argsort(descending=True, stable=True)
    positions, sizes = _by_time_step(lengths, order)
    input_weights, state_weights = _stacked_weights(lstm)
    with torch.autocast("cpu", enabled=False):
        with_bias = nn.functional.pad(vectors.to(dtype), (0, 1), value=1.0)
        inputs = with_bias.index_select(0, positions.flatten()).unflatten(0, positions.shape)
        projected = inputs @ input_weights.to(dtype).mT
        states = _Recurrence.apply(projected, state_weights.to(dtype), sizes)
    return torch.cat(tuple(states), dim=1)[order.argsort()]


def _by_time_step(lengths: Tensor, order: Tensor) -> tuple[Tensor, list[int]]:
    """Which token each direction reads, step after step, and how many sentences each step has."""
    ends = lengths.cumsum(0)[order]
    lengths = lengths[order]
    steps = torch.arange(int(lengths[0]))[:, None]
    running = steps < lengths
    positions = torch.stack([(ends - lengths + steps)[running], (ends - 1 - steps)[running]])
    filler = -positions.shape[1] % TOKEN_BLOCK
    return nn.functional.pad(positions, (0, filler)), running.sum(1).tolist()


def _stacked_weights(lstm: nn.LSTM) -> tuple[Tensor, Tensor]:
    """Both directions' input weights, with the bias as a last column, and their state weights.

    The candidate gate's rows are doubled: tanh(x) = 2 sigmoid(2x) - 1, so one sigmoid serves all.
    """
    directions: Any = lstm.all_weights
    inputs, states, input_bias, state_bias = map(torch.stack, zip(*directions, strict=True))
    scale = torch.tensor([1.0, 1.0, 2.0, 1.0]).repeat_interleave(lstm.hidden_size)[:, None]
    bias = (input_bias + state_bias)[..., None]
    return torch.cat([inputs, bias], dim=2) * scale, states * scale


class _Recurrence(torch.autograd.Function):
    """The loop over time. Sentences come longest first, so each step works on a prefix of them."""

    @staticmethod
    def forward(ctx: Any, projected: Tensor, weights: Tensor, sizes: list[int]) -> Tensor:
        hidden = weights.shape[2]
        states = torch.zeros(2, sizes[0], hidden)
        cell = torch.zeros(2, sizes[0], hidden)
        earlier_states = projected.new_zeros(2, projected.shape[1], hidden)
        transposed = weights.mT.contiguous()
        ctx.steps = []
        for end, size in zip(accumulate(sizes), sizes, strict=True):
            span = slice(end - size, end)
            gates = projected[:, span]
            if span.start:
                earlier = states[:, :size].to(weights.dtype)
                earlier_states[:, span] = earlier
                gates = torch.bmm(earlier, transposed).add_(gates)
            gates = gates.to(torch.float32, copy=True).sigmoid_()
            enter, keep, half_candidate, emit = gates.chunk(4, dim=2)
            candidate = (half_candidate * 2).sub_(1)
            earlier_cell = cell[:, :size]
            cell = (keep * earlier_cell).addcmul_(enter, candidate)
            squashed = (cell * 2).sigmoid_().mul_(2).sub_(1)
            torch.mul(emit, squashed, out=states[:, :size])
            ctx.steps.append((span, gates, candidate, earlier_cell, squashed))
        ctx.save_for_backward(weights, earlier_states)
        return states

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        weights, earlier_states = ctx.saved_tensors
        d_states = gradients[0].clone(memory_format=torch.contiguous_format)
        d_cells = torch.zeros_like(d_states)
        d_projected = weights.new_empty(2, earlier_states.shape[1], weights.shape[1])
        d_projected[:, ctx.steps[-1][0].stop :] = 0
        for span, gates, candidate, earlier_cell, squashed in reversed(ctx.steps):
            size = gates.shape[1]
            d_state, d_cell = d_states[:, :size], d_cells[:, :size]
            enter, keep, _, emit = gates.chunk(4, dim=2)
            d_cell += torch.ops.aten.tanh_backward(d_state * emit, squashed)
            d_gates = torch.empty_like(gates)
            d_enter, d_keep, d_half_candidate, d_emit = d_gates.chunk(4, dim=2)
            torch.mul(d_cell, candidate, out=d_enter)
            torch.mul(d_cell, earlier_cell, out=d_keep)
            torch.mul(d_cell * 2, enter, out=d_half_candidate)
            torch.mul(d_state, squashed, out=d_emit)
            d_cell *= keep
            torch.ops.aten.sigmoid_backward(d_gates, gates, grad_input=d_gates)
            d_projected[:, span] = d_step = d_gates.to(weights.dtype)
            if span.start:
                d_state.copy_(torch.bmm(d_step, weights))
        return d_projected, d_projected.mT @ earlier_states, None
