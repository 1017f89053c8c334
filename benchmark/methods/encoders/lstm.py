"""A bidirectional LSTM on sentences that are packed by time step, with its own backward pass."""

from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn


def lstm_states(lstm: nn.LSTM, vectors: Tensor, positions: Tensor, sizes: list[int]) -> Tensor:
    """Both directions' final states. `positions` says which vector each reads, step after step."""
    with_bias = nn.functional.pad(vectors, (0, 1), value=1.0)
    inputs = with_bias.index_select(0, positions.flatten()).unflatten(0, positions.shape)
    input_weights, state_weights = (weights.to(inputs.dtype) for weights in _stacked_weights(lstm))
    states: Tensor = _LstmSteps.apply(inputs @ input_weights.mT, state_weights, sizes)
    return states


def _stacked_weights(lstm: nn.LSTM) -> tuple[Tensor, Tensor]:
    """Both directions' input weights, with the bias as a last column, and their state weights.

    The candidate gate's rows are doubled: tanh(x) = 2 sigmoid(2x) - 1, so one sigmoid serves all.
    """
    directions: Any = lstm.all_weights
    inputs, states, input_bias, state_bias = map(torch.stack, zip(*directions, strict=True))
    scale = torch.tensor([1.0, 1.0, 2.0, 1.0]).repeat_interleave(lstm.hidden_size)[:, None]
    # A plain sum hands both biases the same gradient tensor, which clipping would scale twice.
    bias = (input_bias + 1.0 * state_bias)[..., None]
    return torch.cat([inputs, bias], dim=2) * scale, states * scale


class _LstmSteps(torch.autograd.Function):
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
