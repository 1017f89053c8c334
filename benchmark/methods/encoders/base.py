"""The base class of encoders."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from benchmark.core.features import Array
from benchmark.core.spec import Part, Registry
from benchmark.methods import tidier
from benchmark.methods.network import Network, Tokens

log = logging.getLogger(__name__)

Rate = Annotated[float, Field(ge=0, le=0.99)]

ENCODERS: "Registry[Encoder]" = Registry("encoder")


class Encoder(Part):
    """Builds the network that turns texts into features.

    An encoder with nothing to learn need only define `embed`.
    """

    registry: ClassVar["Registry[Encoder]"] = ENCODERS
    has_layers: ClassVar[bool] = False
    stores_words: ClassVar[bool] = False
    """Whether it saves a vocabulary, from which the training texts' words can be read."""
    gives_sparse: ClassVar[bool] = False
    is_one_network: ClassVar[bool] = True
    """Whether its features come from one network, on which a loss can train a classifier."""
    bf16_on_gpu: ClassVar[bool] = True
    lr: ClassVar[float] = 1e-3
    batch_size: ClassVar[int] = 200
    """A loss uses this batch size, and `lr`, unless it sets its own."""
    added_options: ClassVar[Mapping[str, object]] = {"tidy": False}

    tidy: bool = False
    """Drop greetings and thanks from each text, and reject a lone function word or mark."""

    def identity(self) -> dict[str, Any]:
        return super().identity() | ({"tidy": tidier.VERSION} if self.tidy else {})

    @property
    def trains(self) -> bool:
        return False

    @property
    def cost(self) -> float:
        """The rough time to train on one row, where the BiLSTM's is 1. Estimates of work use it."""
        return 1.0

    @property
    def note(self) -> str | None:
        """What every table of this encoder's results should say about it."""
        return None

    def members(self) -> tuple["Encoder", ...]:
        """The encoders whose features make up this one's."""
        return (self,)

    def unread_share(self, texts: Sequence[str]) -> float:
        """The share of these texts' letters that this encoder has no token for."""
        return 0.0

    def fetch(self) -> None:
        """Download what `build` will need, so that a missing model stops a run at its start."""

    def embed(self, texts: Sequence[str]) -> Array:
        """One vector a text, which must not depend on the other texts."""
        raise NotImplementedError

    def build(self, pool: Sequence[str], train: Array) -> Network:
        """A fresh network. It may learn from the texts of `pool` at the indexes `train` alone."""
        return _FixedVectors(self)

    def load(self, folder: Path) -> Network:
        """The network that `Network.save` wrote to this folder."""
        return _FixedVectors(self)


class _FixedVectors(Network):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.width = self.prepare(["hello"]).values.shape[1]

    def prepare(self, texts: Sequence[str], *, cache: bool = False) -> Tokens:
        return Tokens.one_each(torch.tensor(np.asarray(self.encoder.embed(texts), np.float32)))

    def encode(self, vectors: Tokens) -> Tensor:
        return vectors.values


def warn_if_cut(count: int, limit: int) -> None:
    """Say how many texts were longer than the encoder reads."""
    if count:
        log.warning("%d text(s) were cut to the encoder's length of %d tokens", count, limit)
