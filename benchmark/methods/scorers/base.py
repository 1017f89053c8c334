"""The base class of scorers."""

from typing import Any, ClassVar

from benchmark.core.features import Array, Examples, Outputs
from benchmark.core.spec import Part, Registry

State = dict[str, Any]
"""Arrays by name. Built-in scorers may also keep a `Bank` in it."""

SCORERS: "Registry[Scorer]" = Registry("scorer")


class Scorer(Part):
    """Fitted on known-class features; gives each row a score, and higher means more OOD.

    The class attributes declare what it reads beside `embeddings`. A cell that can't supply it is
    refused before training.
    """

    registry: ClassVar["Registry[Scorer]"] = SCORERS

    needs_logits: ClassVar[bool] = False
    needs_open_logits: ClassVar[bool] = False
    needs_head: ClassVar[bool] = False
    """Whether it reads a linear classifier's `rows.head.weight` and `rows.head.bias`."""
    needs_layers: ClassVar[bool] = False
    """Whether it reads a transformer's `rows.layers`."""
    needs_texts: ClassVar[bool] = False
    """Whether it reads `rows.texts`. Every cell can supply them."""
    needs_validation: ClassVar[bool] = False
    """Whether `fit` reads validation rows. If not, an export trains on them."""
    takes_sparse: ClassVar[bool] = False
    """Whether it suits `char_tfidf`: it reads `rows.sparse` too, or reads only logits."""
    by_centroid: ClassVar[bool] = False
    """Whether an accepted row goes to the nearest centroid even where there is a classifier."""

    @property
    def reads_logits(self) -> bool:
        """Whether it reads logits. A scorer overrides this if its options decide that."""
        return self.needs_logits or self.needs_head

    @property
    def skips_sparse(self) -> bool:
        """Whether its options say to read the dense columns alone."""
        return False

    @property
    def reads_layers(self) -> bool:
        return any(member.needs_layers for member in self.members())

    def fit(self, train: Examples, validation: Examples) -> State:
        """The arrays that `score` needs. An exported detector stores them."""
        return {}

    def score(self, state: State, rows: Outputs) -> Array:
        """One finite number a row, which must not depend on the other rows."""
        raise NotImplementedError

    def classify(self, state: State, rows: Outputs) -> Array | None:
        """Each row's class, if this scorer names it and not the classifier."""
        return None

    def native_threshold(self, state: State) -> float | None:
        """The threshold of the rule `native`, if the method has one of its own."""
        return None

    def members(self) -> tuple["Scorer", ...]:
        """The scorers whose needs must be met for this one to run."""
        return (self,)
