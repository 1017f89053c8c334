"""The final states of a bidirectional LSTM or GRU, computed faster on a CPU than torch does it.

Sentences are packed by time step, so padding costs nothing. Both directions share each step's
matrix product, all inputs are projected at once, and under autocast the products run in bfloat16
while gates and cell states stay in float32.
"""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence

from benchmark.methods.encoders.gru import gru_states
from benchmark.methods.encoders.lstm import lstm_states
from benchmark.methods.encoders.packing import Packing, product_dtype

RecurrentLayer = nn.LSTM | nn.GRU

# On smaller batches, as on a GPU, torch's own layer is the faster one.
FEWEST_SENTENCES = 32


def final_states(layer: RecurrentLayer, vectors: Tensor, lengths: Tensor) -> Tensor:
    """Each sentence's two final states, joined. `vectors` holds the sentences end to end."""
    if vectors.device.type != "cpu" or len(lengths) < FEWEST_SENTENCES:
        return plain_final_states(layer, vectors, lengths)
    return packed_final_states(layer, vectors, lengths)


def plain_final_states(layer: RecurrentLayer, vectors: Tensor, lengths: Tensor) -> Tensor:
    """The final states, computed by torch's own layer."""
    packed = pack_sequence(list(vectors.split(lengths.tolist())), enforce_sorted=False)
    with torch.autocast(vectors.device.type, enabled=False):
        _, final = layer(packed)
    states = final[0] if isinstance(layer, nn.LSTM) else final
    return torch.cat(tuple(states), dim=1)


def packed_final_states(layer: RecurrentLayer, vectors: Tensor, lengths: Tensor) -> Tensor:
    """The final states, computed by our own loop over time."""
    dtype = product_dtype(vectors)
    packing = Packing.of(lengths, dtype)
    with torch.autocast("cpu", enabled=False):
        if isinstance(layer, nn.LSTM):
            states = lstm_states(layer, vectors.to(dtype), packing.positions, packing.sizes)
        else:
            states = gru_states(layer, vectors.to(dtype), packing.positions, packing.sizes)
    return packing.unpack(states)
