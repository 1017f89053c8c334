"""The BiLSTM of both papers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from benchmark.core import tensorfile
from benchmark.core.features import Array
from benchmark.methods.encoders.base import Encoder, Rate, warn_if_cut
from benchmark.methods.encoders.keras_lstm import KerasLstm
from benchmark.methods.encoders.recurrence import RecurrentLayer, final_states
from benchmark.methods.encoders.vectors import SPREAD, Vectors, open_vectors, vectors_identity
from benchmark.methods.encoders.words import words
from benchmark.methods.network import Network, Tokens, dropout

NO_WORD = ""
"""Stands in for a text without words. It has no pretrained vector."""


class BiLstm(Encoder):
    """One bidirectional recurrent layer over word vectors. Its final states are the features."""

    name = "bilstm"
    stores_words = True
    bf16_on_gpu = False  # cuDNN's recurrent layers would take float16
    added_options: ClassVar[Mapping[str, object]] = {"cell": "lstm", "punctuation": False}
    vectors: str = "minilm"
    train_vectors: bool | None = None
    hidden: PositiveInt = 128
    dropout: Rate = 0.5
    feature_dropout: Rate = 0.0
    max_length: PositiveInt = 128
    cell: Literal["lstm", "gru", "keras_lstm"] = "lstm"
    """The code of Zeng et al. (2021) has a GRU, and that of Xu et al. (2020) Keras's LSTM."""
    punctuation: bool = False
    """Whether commas and full stops are kept, as words."""

    @property
    def trains(self) -> bool:
        return True

    @property
    def cost(self) -> float:
        return 2.0 if self.cell == "keras_lstm" else 1.0

    @property
    def trains_vectors(self) -> bool:
        return self.vectors == "random" if self.train_vectors is None else self.train_vectors

    @property
    def note(self) -> str:
        use = "trained" if self.trains_vectors else "frozen"
        layer = "BiGRU" if self.cell == "gru" else "BiLSTM"
        return f"{layer} word vectors: {Path(self.vectors).name}, {use}."

    def identity(self) -> dict[str, Any]:
        vectors = vectors_identity(self.vectors)
        return super().identity() | {"vectors": vectors, "train_vectors": self.trains_vectors}

    def fetch(self) -> None:
        open_vectors(self.vectors).lookup(["hello"], cache=True)

    def build(self, pool: Sequence[str], train: Array) -> Network:
        vocabulary = _distinct_words([pool[row] for row in train], self.punctuation)
        source = open_vectors(self.vectors)
        # One lookup for the whole pool serves every split of it from the cache.
        listed = _distinct_words(pool, self.punctuation)
        rows = {word: row for row, word in enumerate(listed)}
        table = source.lookup(listed, cache=True)[[rows[word] for word in vocabulary]]
        table = torch.where(table.any(1, keepdim=True), table, SPREAD * torch.randn_like(table))
        return Recurrent(self, source, vocabulary, table)

    def load(self, folder: Path) -> Network:
        tensors, vocabulary = tensorfile.read(folder / "words.safetensors")
        source = open_vectors(self.vectors, folder)
        source.lookup(["hello"])  # read its files now, before a later export replaces them
        return Recurrent(self, source, vocabulary, tensors["table"])


class Recurrent(Network):
    """Only the training vocabulary is a parameter. Other words keep their pretrained vectors."""

    def __init__(self, spec: BiLstm, source: Vectors, vocabulary: list[str], table: Tensor):
        super().__init__()
        self.spec, self.source, self.width = spec, source, 2 * spec.hidden
        self.ids = {word: row for row, word in enumerate(vocabulary)}
        self.table = nn.Parameter(table, requires_grad=spec.trains_vectors)
        self.add_module(spec.cell, _layer(spec, source.width))  # stored weights carry this name

    @property
    def layer(self) -> RecurrentLayer | KerasLstm:
        layer: RecurrentLayer | KerasLstm = getattr(self, self.spec.cell)
        return layer

    def prepare(self, texts: Sequence[str], *, cache: bool = False) -> Tokens:
        sentences = [_sentence(text, self.spec.punctuation) for text in texts]
        limit = self.spec.max_length
        warn_if_cut(sum(len(sentence) > limit for sentence in sentences), limit)
        listed = sorted({word for sentence in sentences for word in sentence})
        if not cache:
            listed = [word for word in listed if word not in self.ids]
        ids = {word: len(self.ids) + row for row, word in enumerate(listed)} | self.ids
        tokens = Tokens.from_ids(
            [[ids[word] for word in sentence[:limit]] for sentence in sentences]
        )
        return Tokens(tokens.values, tokens.lengths, self.source.lookup(listed, cache=cache))

    def embed(self, tokens: Tokens) -> Tokens:
        ids, size = tokens.values, len(self.table)
        vectors = self.table.index_select(0, ids.clamp(max=size - 1))
        if tokens.unseen is not None and (outside := ids >= size).any():
            vectors[outside] = tokens.unseen[ids[outside].cpu() - size].to(vectors.device)
        if self.spec.cell != "keras_lstm":  # that layer drops out its own input
            vectors = dropout(vectors, self.spec.dropout, self.training)
        return tokens.with_values(vectors)

    def encode(self, vectors: Tokens) -> Tensor:
        if isinstance(self.layer, KerasLstm):
            states = self.layer(vectors.values, vectors.lengths)
        else:
            states = final_states(self.layer, vectors.values, vectors.lengths)
        return dropout(states, self.spec.feature_dropout, self.training)

    def knows(self, text: str) -> bool:
        found = words(text)
        return any(word in self.ids for word in found) or bool(self.source.lookup(found).any())

    def save(self, folder: Path) -> None:
        tensorfile.save(folder / "words.safetensors", {"table": self.table}, list(self.ids))
        self.source.save(folder)


def _layer(spec: BiLstm, width: int) -> nn.Module:
    if spec.cell == "keras_lstm":
        return KerasLstm(width, spec.hidden, spec.dropout)
    kind = nn.LSTM if spec.cell == "lstm" else nn.GRU
    return kind(width, spec.hidden, bidirectional=True)


def _sentence(text: str, punctuation: bool) -> list[str]:
    return words(text, punctuation) or [NO_WORD]


def _distinct_words(texts: Sequence[str], punctuation: bool) -> list[str]:
    return sorted({word for text in texts for word in _sentence(text, punctuation)})
