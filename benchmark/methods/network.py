"""What encoders build and losses train: a network from texts to features, under a classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor, nn

from benchmark.methods.hardware import Hardware

ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Tokens:
    """The tokens of several texts, end to end: ids or vectors. Every text has at least one."""

    values: Tensor
    lengths: Tensor
    unseen: Tensor | None = None
    """Vectors for the ids that lie past the training vocabulary."""

    @classmethod
    def from_ids(cls, texts: Sequence[Sequence[int]]) -> "Tokens":
        ids = torch.tensor([token for text in texts for token in text], dtype=torch.long)
        return cls(ids, torch.tensor([len(text) for text in texts], dtype=torch.long))

    @classmethod
    def one_each(cls, vectors: Tensor) -> "Tokens":
        return cls(vectors, torch.ones(len(vectors), dtype=torch.long))

    @cached_property
    def starts(self) -> Tensor:
        return self.lengths.cumsum(0) - self.lengths

    @cached_property
    def mask(self) -> Tensor:
        """Texts by positions: true where a token stands."""
        return (torch.arange(int(self.lengths.max())) < self.lengths[:, None]).to(
            self.values.device
        )

    def positions(self, rows: Tensor) -> Tensor:
        """The places in `values` of these texts' tokens."""
        lengths = self.lengths[rows]
        shifts = self.starts[rows] - (lengths.cumsum(0) - lengths)
        return shifts.repeat_interleave(lengths) + torch.arange(int(lengths.sum()))

    def take(self, rows: Tensor, device: torch.device | str = "cpu") -> "Tokens":
        values = self.values.index_select(0, self.positions(rows).to(self.values.device))
        return Tokens(values.to(device), self.lengths[rows], self.unseen)

    def split(self, size: int) -> list["Tokens"]:
        lengths = self.lengths.split(size)
        return list(map(Tokens, self.values.split([int(part.sum()) for part in lengths]), lengths))

    def with_values(self, values: Tensor) -> "Tokens":
        return replace(self, values=values)

    def pad(self, values: Tensor) -> Tensor:
        """Lay out one value a token as texts by positions, with zeros past each text's end."""
        flat = values.new_zeros(self.mask.numel(), *values.shape[1:])
        places = self.mask.flatten().nonzero().squeeze(1)
        return flat.index_copy_(0, places, values).view(*self.mask.shape, *values.shape[1:])


class Network(nn.Module):
    """Three steps: `prepare` runs once per text, and `embed` and `encode` once per batch."""

    width: int
    reads_any_word = False
    """Whether its features tell texts apart even if it `knows` no word of them."""

    def prepare(self, texts: Sequence[str], *, cache: bool = False) -> Tokens:
        """Tokenise, and run any frozen layers. With `cache`, keep slow work on disk."""
        raise NotImplementedError

    def embed(self, tokens: Tokens) -> Tokens:
        """The vectors that an adversarial view perturbs."""
        return tokens.with_values(tokens.values.float())

    def encode(self, vectors: Tokens) -> Tensor:
        raise NotImplementedError

    def forward(self, tokens: Tokens) -> Tensor:
        return self.encode(self.embed(tokens))

    def layers(self, pool: Sequence[str], index: Tensor, *, cache: bool = False) -> Tensor:
        """Each layer's output for the texts of `pool` at `index`, if the encoder `has_layers`."""
        raise NotImplementedError

    def knows(self, text: str) -> bool:
        """Whether the text has any word that means something to this network."""
        return bool(text.strip())

    def save(self, folder: Path) -> None:
        """Write what `Encoder.load` needs, other than the trainable weights."""


class Model(nn.Module):
    """A network and its classifier. Only the network runs in reduced precision."""

    def __init__(self, network: Network, n_classes: int, hardware: Hardware) -> None:
        super().__init__()
        self.network = network
        self.head = nn.Linear(network.width, n_classes)
        self.open_head = nn.Linear(network.width, 1)
        self.owned = nn.ModuleDict()  # the modules from each `Loss.build`
        self.hardware = hardware
        self.to(hardware.device)

    def learned(self) -> dict[str, Tensor]:
        """All that training changes, by the names that `load_state_dict` takes."""
        return trainable(self) | self.owned.state_dict(prefix="owned.")

    def encode(self, vectors: Tokens) -> Tensor:
        with self.hardware.autocast():
            return self.network.encode(vectors).float()


@dataclass(frozen=True)
class Prepared:
    """Labelled rows. `index` says which text of `tokens` each row has."""

    tokens: Tokens
    index: Tensor
    labels: Tensor

    def __len__(self) -> int:
        return len(self.index)

    def take(self, rows: Tensor, device: str) -> tuple[Tokens, Tensor]:
        return self.tokens.take(self.index[rows], device), self.labels[rows].to(device)


def trainable(module: nn.Module) -> dict[str, Tensor]:
    """The parameters that training may change, by name."""
    return {name: weight for name, weight in module.named_parameters() if weight.requires_grad}


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout that takes four random numbers from each 64-bit draw, since drawing is slow."""
    if not training or not rate:
        return values
    draws = torch.empty(-(-values.numel() // 4), dtype=torch.int64, device=values.device)
    noise = draws.random_(-(2**63), None).view(torch.int16)[: values.numel()].view(values.shape)
    kept = noise >= round(rate * 2**16) - 2**15
    return values * kept.to(values.dtype).mul_(1 / (1 - rate))
