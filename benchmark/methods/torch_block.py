"""A trained network as a block of a pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from benchmark.core.features import Array, Head, Outputs
from benchmark.methods.losses import Loss
from benchmark.methods.network import ROWS_AT_ONCE, Model, Tokens


@dataclass(frozen=True)
class TorchBlock:
    """Reads texts with a model, as a run and a detector both do."""

    model: Model
    classifier: Loss | None
    """The loss that says how to read the model's logits, if they are wanted."""
    with_layers: bool = False
    by_whole_words: bool = False
    """For a detector of format 1, where `tfidf` too rejects a text with no known word."""

    def read(self, texts: Sequence[str]) -> Outputs:
        network, index = self.model.network, torch.arange(len(texts))
        rows = self.outputs(network.prepare(texts), index)
        layers = network.layers(texts, index).numpy() if self.with_layers else None
        return replace(rows, layers=layers, unknown=self.unknown(texts))

    def unknown(self, texts: Sequence[str]) -> Array:
        """For each text, whether its features say nothing, because no word of it is known."""
        network = self.model.network
        is_checked = self.by_whole_words or not network.reads_any_word
        return np.array([is_checked and not network.knows(text) for text in texts], bool)

    @torch.no_grad()
    def outputs(self, tokens: Tokens, index: Tensor, dropout: bool = False) -> Outputs:
        """The outputs for the prepared texts at `index`, in full precision."""
        if not len(index):  # compute one row and drop it, to get arrays of the right widths
            return self.outputs(tokens, torch.zeros(1, dtype=torch.long)).take(slice(0))
        self.model.train(dropout)
        found: dict[str, Any] = {}
        for rows in tokens.lengths[index].argsort(stable=True).split(ROWS_AT_ONCE):
            features = self.model.network(tokens.take(index[rows], self.model.hardware.device))
            for name, values in self.fields(features).items():
                if name not in found:
                    found[name] = np.empty((len(index), *values.shape[1:]), np.float32)
                found[name][rows.numpy()] = values.cpu().numpy()
        return Outputs(**found, head=self.head())

    def fields(self, features: Tensor) -> dict[str, Tensor]:
        """The fields of `Outputs` that come from a batch's features."""
        if self.classifier:
            return self.classifier.read(self.model, features)
        return {"embeddings": features}

    def head(self) -> Head | None:
        if not self.classifier or not self.classifier.has_linear_head:
            return None
        weight, bias = self.classifier.linear_head(self.model)
        return Head(weight.detach().cpu().numpy().copy(), bias.detach().cpu().numpy().copy())

    def save(self, folder: Path) -> None:
        self.model.network.save(folder)

    def weights(self) -> dict[str, Array]:
        """The trained weights. Of the losses' own modules, only the classifier's is among them."""
        learned = self.model.learned()
        names = [name for name in learned if not name.startswith("owned.")]
        if self.classifier:
            prefix = f"owned.{self.classifier.module_key}."
            names += [name for name in learned if name.startswith(prefix)]
        return {name: learned[name].detach().cpu().numpy() for name in names}
