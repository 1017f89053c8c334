"""A bidirectional GRU on sentences that are packed by time step, with its own backward pass.

    reset, keep = sigmoid(the input's share + the state's share)
    candidate   = tanh(the input's share + reset * the state's share)
    state       = keep * state + (1 - keep) * candidate

At a batch of 50, a call to torch costs as much as its element-wise work. So the loops over time
hold only what depends on the step before, and all else is computed for every token at once.

Each token has four sums, side by side: the state's share of the candidate, the two gates, and the
input's share of the candidate. The state adds to the first three and the input to the last three,
so each matrix product reads or writes one slice, and nothing is copied to join them.
"""

from typing import Any

import torch
from torch import Tensor, nn


def gru_states(gru: nn.GRU, vectors: Tensor, positions: Tensor, sizes: list[int]) -> Tensor:
    """Both directions' final states. Only the inputs' projection runs in reduced precision."""
    directions: Any = gru.all_weights
    input_weights, state_weights, input_bias, state_bias = zip(*directions, strict=True)
    hidden, tokens = gru.hidden_size, sum(sizes)
    from_input = [
        nn.functional.linear(vectors.index_select(0, read), weights.to(vectors.dtype))
        for read, weights in zip(positions, input_weights, strict=True)
    ]
    if vectors.dtype != torch.float32:
        from_input = [shares[:tokens].float() for shares in from_input]  # without the filler

    # torch's rows are reset, keep and candidate. The state's candidate moves to the front.
    weights = torch.stack([rows.roll(hidden, dims=0) for rows in state_weights])
    bias = nn.functional.pad(torch.stack(state_bias).roll(hidden, dims=1), (0, hidden))
    bias = bias + nn.functional.pad(torch.stack(input_bias), (hidden, 0))
    earlier = torch.empty(2, tokens, hidden)
    from_state = _StateShares.apply(weights, bias, earlier)
    states: Tensor = _GruSteps.apply(
        from_state, *from_input, weights.detach(), bias.detach(), earlier, sizes
    )
    return states


class _StateShares(torch.autograd.Function):
    """Stands in the graph for `earlier @ weights.mT + bias`, which the loop computes step by step.

    As a node of its own, it is skipped by a pass that asks only for the inputs' gradient.
    """

    @staticmethod
    def forward(ctx: Any, weights: Tensor, bias: Tensor, earlier: Tensor) -> Tensor:
        ctx.earlier = earlier  # the loop has yet to fill it
        return bias.new_zeros(()).expand(2, earlier.shape[1], bias.shape[1])

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        (d_sums,), hidden = gradients, ctx.earlier.shape[2]
        return d_sums[:, :, : 3 * hidden].mT @ ctx.earlier, d_sums.sum(1), None


class _GruSteps(torch.autograd.Function):
    """The loop over time. Sentences come longest first, so each step works on a prefix of them.

    `from_state` holds no values: it gives the sums' shape, and takes their gradient. `forwards` and
    `backwards` are the two directions' input shares. The loop fills `earlier`.
    """

    @staticmethod
    def forward(
        ctx: Any,
        from_state: Tensor,
        forwards: Tensor,
        backwards: Tensor,
        weights: Tensor,
        bias: Tensor,
        earlier: Tensor,
        sizes: list[int],
    ) -> Tensor:
        hidden, transposed = weights.shape[2], weights.mT
        sums = torch.empty(from_state.shape)
        sums[:, :, :hidden] = bias[:, None, :hidden]
        for direction, from_input in enumerate((forwards, backwards)):
            torch.add(from_input, bias[direction, hidden:], out=sums[direction, :, hidden:])

        # Each step turns its own tokens' sums into gates and candidates, in place.
        state_sums, gate_sums = sums[:, :, : 3 * hidden], sums[:, :, hidden : 3 * hidden]
        state_shares, resets, keeps, candidates = sums.chunk(4, dim=2)
        steps = _by_step(
            sizes, earlier, state_sums, gate_sums, state_shares, resets, keeps, candidates
        )
        states = torch.zeros(2, sizes[0], hidden)
        for step, (before, state_sum, gates, state_share, reset, keep, candidate) in enumerate(
            steps
        ):
            state = states.narrow(1, 0, sizes[step])
            before.copy_(state)
            if step:  # the first state is zero
                state_sum.baddbmm_(before, transposed)
            gates.sigmoid_()
            candidate.addcmul_(reset, state_share).tanh_()
            torch.lerp(candidate, before, keep, out=state)
        if any(ctx.needs_input_grad):
            ctx.save_for_backward(weights, keeps, _slopes(sums, earlier))
            ctx.sizes = sizes
        return states

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        weights, keeps, slopes = ctx.saved_tensors
        hidden = weights.shape[2]
        d_states = gradients[0].clone(memory_format=torch.contiguous_format)
        d_parts = torch.empty_like(slopes)
        d_sums = d_parts.flatten(2)
        steps = _by_step(ctx.sizes, keeps, slopes, d_parts, d_sums[:, :, : 3 * hidden])
        for step in reversed(range(len(steps))):
            keep, slope, d_part, d_state_sum = steps[step]
            d_state = d_states.narrow(1, 0, ctx.sizes[step])
            torch.mul(d_state.unsqueeze(2), slope, out=d_part)
            if step:
                torch.addcmul(torch.bmm(d_state_sum, weights), d_state, keep, out=d_state)
        d_forwards, d_backwards = d_sums[:, :, hidden:]
        return d_sums, d_forwards, d_backwards, None, None, None, None


def _by_step(sizes: list[int], *tensors: Tensor) -> list[tuple[Tensor, ...]]:
    """For each time step, every tensor's view of that step's tokens."""
    return list(zip(*(tensor.split(sizes, dim=1) for tensor in tensors), strict=True))


def _slopes(sums: Tensor, earlier_state: Tensor) -> Tensor:
    """The derivatives of each token's new state with respect to its four sums."""
    state_share, reset, keep, candidate = sums.chunk(4, dim=2)
    slopes = reset.new_empty(2, reset.shape[1], 4, reset.shape[2])
    by_state_share, by_reset, by_keep, by_input_share = slopes.unbind(2)
    torch.ops.aten.tanh_backward(1 - keep, candidate, grad_input=by_input_share)
    torch.mul(by_input_share, reset, out=by_state_share)
    torch.ops.aten.sigmoid_backward(by_input_share * state_share, reset, grad_input=by_reset)
    torch.ops.aten.sigmoid_backward(earlier_state - candidate, keep, grad_input=by_keep)
    return slopes
