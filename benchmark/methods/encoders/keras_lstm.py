"""The bidirectional LSTM of Keras 2.1.4, on which Xu et al. (2020) and Lin and Xu (2019) built.

It differs from torch's in three ways. Its gates are hard sigmoids. It starts from Glorot and
orthogonal weights, with a forget bias of 1. And it drops out its own input: each gate of each
direction draws one mask for a sentence, and keeps it for all of that sentence's words.
"""

import torch
from torch import Tensor, nn

from benchmark.methods.encoders.packing import Packing, product_dtype
from benchmark.methods.network import dropout

DIRECTIONS = 2
GATES = 4
"""Input, forget, output and candidate, in this order."""
FORGET = 1


class KerasLstm(nn.Module):
    """From sentences' vectors, end to end, to each sentence's two final states."""

    def __init__(self, width: int, hidden: int, rate: float) -> None:
        super().__init__()
        self.hidden, self.rate = hidden, rate
        limit = (6 / (width + GATES * hidden)) ** 0.5
        inputs = torch.empty(DIRECTIONS, GATES, width, hidden).uniform_(-limit, limit)
        states = [nn.init.orthogonal_(torch.empty(hidden, GATES * hidden)) for _ in inputs]
        bias = torch.zeros(DIRECTIONS, GATES, hidden)
        bias[:, FORGET] = 1
        self.input_weights, self.bias = nn.Parameter(inputs), nn.Parameter(bias)
        self.state_weights = nn.Parameter(torch.stack(states))

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        dtype = product_dtype(vectors)
        packing = Packing.of(lengths, dtype)
        sentences = torch.arange(len(lengths)).repeat_interleave(lengths).to(vectors.device)
        with torch.autocast(vectors.device.type, enabled=False):
            vectors = vectors.to(dtype)
            projected = [
                self._project(direction, vectors.index_select(0, read), sentences[read])
                for direction, read in enumerate(packing.positions.to(vectors.device))
            ]
            return packing.unpack(self._final_states(torch.stack(projected), packing.sizes))

    def _project(self, direction: int, inputs: Tensor, sentences: Tensor) -> Tensor:
        """What each token adds to one direction's gates, under its sentence's masks."""
        ones = inputs.new_ones(GATES, int(sentences.max()) + 1, inputs.shape[1])
        masks = dropout(ones, self.rate, self.training)
        weights = self.input_weights[direction].to(inputs.dtype)
        biases = self.bias[direction].to(inputs.dtype)
        gates = []
        for mask, weight, bias in zip(masks, weights, biases, strict=True):
            kept = inputs * mask.index_select(0, sentences) if self.training else inputs
            gates.append(torch.addmm(bias, kept, weight))
        return torch.cat(gates, dim=1)

    def _final_states(self, projected: Tensor, sizes: list[int]) -> Tensor:
        """The loop over time. Sentences come longest first, so each step has a prefix of them."""
        weights = self.state_weights.to(projected.dtype)
        state = cell = projected.new_zeros(DIRECTIONS, sizes[0], self.hidden, dtype=torch.float32)
        *steps, _filler = projected.split([*sizes, projected.shape[1] - sum(sizes)], dim=1)
        finished = []
        for step, size in zip(steps, sizes, strict=True):
            state, ended = state.split([size, state.shape[1] - size], dim=1)
            finished.append(ended)
            gates = torch.baddbmm(step, state.to(weights.dtype), weights).float()
            openings, candidate = gates.split(3 * self.hidden, dim=2)
            enter, keep, emit = _hard_sigmoid(openings).chunk(3, dim=2)
            cell = torch.addcmul(keep * cell[:, :size], enter, candidate.tanh())
            state = emit * cell.tanh()
        return torch.cat([state, *reversed(finished)], dim=1)


def _hard_sigmoid(values: Tensor) -> Tensor:
    """0.2 x + 0.5, clipped to [0, 1]. The slope of torch's own is a sixth."""
    return nn.functional.hardsigmoid(1.2 * values)
