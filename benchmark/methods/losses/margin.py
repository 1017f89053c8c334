"""The large margin cosine loss, as Xu et al. (2020) print it and as their code computes it."""

from collections.abc import Mapping
from typing import ClassVar, Literal

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize, one_hot

from benchmark.methods.losses.batch import Batch
from benchmark.methods.losses.classification import EarlyStopped
from benchmark.methods.network import Model


class Lmcl(EarlyStopped):
    """Cross-entropy on s (cos θ - m at the true class). It leaves features of unit length.

    That is the paper's form, its Eq. 1. The authors' code, like that of Lin and Xu (2019), takes
    the softmax of the cosines first: the cross-entropy is on s (softmax(cos θ) - m at the true
    class). Its logits are the bare cosines, and its class weights return to unit length after
    every step.
    """

    name = "lmcl"
    paper = "lin2019deepunk"
    added_options: ClassVar[Mapping[str, object]] = {"form": "paper"}
    scale: PositiveFloat = 30.0
    margin: NonNegativeFloat = 0.35
    form: Literal["paper", "authors"] = "paper"

    @property
    def watched_digits(self) -> int:
        # In the authors' form the whole training moves the loss by a few percent.
        return 8 if self.form == "authors" else super().watched_digits

    def compute(self, batch: Batch) -> Tensor:
        unit, weights = normalize(batch.features), self._class_weights(batch.model)
        if self.form == "authors":
            scaled = self.scale * (unit @ weights.T).softmax(1)
        else:
            scaled = self.scale * unit @ normalize(weights).T
        margins = self.scale * self.margin * one_hot(batch.labels, len(weights))
        return cross_entropy(scaled - margins, batch.labels)

    def constrain(self, model: Model) -> None:
        if self.form == "authors":
            for head in self._heads(model):
                head.weight.copy_(normalize(head.weight))

    def read(self, model: Model, features: Tensor) -> dict[str, Tensor]:
        unit = normalize(features)
        logits = self._logit_scale * unit @ normalize(self._class_weights(model)).T
        if self.open_class:
            return {"embeddings": unit, "logits": logits[:, :-1], "open_logits": logits[:, -1]}
        return {"embeddings": unit, "logits": logits}

    def linear_head(self, model: Model) -> tuple[Tensor, Tensor]:
        return self._logit_scale * normalize(model.head.weight), torch.zeros_like(model.head.bias)

    @property
    def _logit_scale(self) -> float:
        return 1.0 if self.form == "authors" else self.scale

    def _heads(self, model: Model) -> list[nn.Linear]:
        return [model.head, model.open_head] if self.open_class else [model.head]

    def _class_weights(self, model: Model) -> Tensor:
        return torch.cat([head.weight for head in self._heads(model)])


class NPlusOneLmcl(Lmcl):
    """`lmcl` with one more class, made of `ood_rows` training rows of held-out classes."""

    name = "n_plus_one_lmcl"
    paper = "xu2020gda"
    open_class = True
    ood_rows: PositiveInt = 2000

    @property
    def outside_rows(self) -> int:
        return self.ood_rows
