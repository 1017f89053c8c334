"""The final states of a bidirectional LSTM or GRU, computed faster on a CPU than torch does it.

Sentences are packed by time step, so padding costs nothing. Both directions share each step's
matrix product, all inputs are projected at once, and under autocast the products run in bfloat16
while gates and cell states stay in float32.
"""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from benchmark.methods.encoders.gru import gru_states
from benchmark.methods.encoders.lstm import lstm_states
from benchmark.methods.encoders.packing import Packing, product_dtype
from benchmark.methods.network import Tokens

RecurrentLayer = nn.LSTM | nn.GRU

# On smaller batches, as on a GPU, torch's own layer is the faster one.
FEWEST_SENTENCES = 32


def final_states(layer: RecurrentLayer, vectors: Tensor, lengths: Tensor) -> Tensor:
    """Return each sentence's two final states, joined. `vectors` has the sentences end to end."""
    if vectors.device.type != "cpu" or len(lengths) < FEWEST_SENTENCES:
        return torch_final_states(layer, vectors, lengths)
    return our_final_states(layer, vectors, lengths)


def torch_final_states(layer: RecurrentLayer, vectors: Tensor, lengths: Tensor) -> Tensor:
    """Compute the final states with torch's layer, on a packed sequence."""
    padded = Tokens(vectors, lengths).pad(vectors)
    packed = pack_padded_sequence(padded, lengths, batch_first=True, enforce_sorted=False)
    with torch.autocast(vectors.device.type, enabled=False):
        _, final = layer(packed)
    states = final[0] if isinstance(layer, nn.LSTM) else final
    return torch.cat(tuple(states), dim=1)


def our_final_states(layer: RecurrentLayer, vectors: Tensor, lengths: Tensor) -> Tensor:
    """Compute the final states with our loop over time."""
    dtype = product_dtype(vectors)
    packing = Packing.of(lengths, dtype)
    with torch.autocast("cpu", enabled=False):
        if isinstance(layer, nn.LSTM):
            states = lstm_states(layer, vectors.to(dtype), packing.positions, packing.sizes)
        else:
            states = gru_states(layer, vectors.to(dtype), packing.positions, packing.sizes)
    return packing.unpack(states)
