"""Scorers that reshape the features, and then take the energy of the logits that result."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.special import logsumexp

from benchmark.core.features import Array, Examples, Outputs
from benchmark.methods.scorers.base import Scorer, State

Percentile = Annotated[float, Field(ge=0, le=100)]

# On signed features the kept entries may sum to almost nothing. This keeps ASH-S finite there.
LARGEST_RATIO = 20.0


class _Shaping(Scorer):
    needs_head = True

    def shape(self, state: State, features: Array) -> Array:
        raise NotImplementedError

    def score(self, state: State, rows: Outputs) -> Array:
        assert rows.head is not None
        shaped = self.shape(state, rows.embeddings.astype(np.float64))
        logits = np.asarray(rows.head.logits(Outputs(shaped)), np.float64)
        return np.asarray(-logsumexp(logits, axis=1))


class React(_Shaping):
    """The energy after each feature is capped (Sun et al., 2021).

    It is -logsumexp(W min(h, c) + b), where c is that `percentile` of all training activations.
    """

    name = "react"
    paper = "sun2021react"
    percentile: Percentile = 90.0

    def fit(self, train: Examples, validation: Examples) -> State:
        return {"cap": np.percentile(train.embeddings, [self.percentile])}

    def shape(self, state: State, features: Array) -> Array:
        return np.asarray(np.minimum(features, state["cap"]))


class Ash(_Shaping):
    """The energy after a row's lowest features are zeroed (Djurisic et al., 2023).

    The lowest `percentile` go. ASH-P leaves the rest, ASH-B sets each to the row's earlier sum
    over their count, and ASH-S multiplies them by exp(sum before / sum after). It presumes that
    no feature is negative.
    """

    name = "ash"
    paper = "djurisic2023ash"
    variant: Literal["s", "b", "p"] = "s"
    percentile: Percentile = 65.0

    def shape(self, state: State, features: Array) -> Array:
        width = features.shape[1]
        dropped = min(round(width * self.percentile / 100), width - 1)
        kept = np.ones(features.shape, bool)
        np.put_along_axis(kept, features.argsort(1, kind="stable")[:, :dropped], False, axis=1)
        pruned, before = features * kept, features.sum(1, keepdims=True)
        if self.variant == "p":
            return np.asarray(pruned)
        if self.variant == "b":
            return np.asarray(kept * before / (width - dropped))
        after = pruned.sum(1, keepdims=True)
        ratios = np.divide(before, after, out=np.ones_like(after), where=after != 0)
        return np.asarray(pruned * np.exp(np.minimum(ratios, LARGEST_RATIO)))
