"""What the estimator makes of some texts, and the one way in which a text is rejected."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal

import numpy as np

from benchmark.core.features import Array
from benchmark.methods.scorers.fitted import UNKNOWN_SCORE

Reason = Literal[
    "blank", "fragment", "unreadable", "out_of_scope_row", "refusal", "question", "score"
]
ACCEPTED = ""
"""What stands in place of a reason for a text that is accepted."""
Rule = Literal["refusal", "question"]
RULES: tuple[Rule, ...] = ("refusal", "question")
"""The reasons that go by a text's wording. Calibration may turn one off."""
_UNSCORED: tuple[Reason, ...] = ("blank", "fragment", "unreadable")


@dataclass(frozen=True)
class Cutoffs:
    """The threshold for one budget, and the limits on what else may reject a text."""

    threshold: float
    nearness_limit: float | None = None
    rules_off: tuple[Rule, ...] = ()


@dataclass(frozen=True)
class Scores:
    """What is known of some texts before a threshold is chosen. Each array has one row per text."""

    values: Array
    """The scores themselves. Higher is more out of domain."""
    classes: Array
    affinities: Array
    """How well each intent fits. A softmax makes probabilities of them."""
    is_given: Array
    """Whether a text copies an in-scope row of the data, so that it is always accepted."""
    sure_reasons: Array
    """Why a text is rejected under every threshold, or else `ACCEPTED`."""
    nearness: Array
    """How near a text lies to the counterexamples."""
    ood_odds: Array
    """The log-odds of the out-of-scope class, or 0 where there is no such class."""
    neighbours: Array
    """The nearest training rows, nearest first. It has no columns if nothing needs them."""
    cosines: Array
    """The similarity to each of those rows."""

    @classmethod
    def joined(cls, parts: Sequence["Scores"]) -> "Scores":
        """Several batches as one. Their neighbours are dropped, since their models may differ."""
        names = {field.name for field in fields(cls)} - {"neighbours", "cosines"}
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
        none = np.empty((len(arrays["values"]), 0))
        return cls(**arrays, neighbours=none, cosines=none)

    @property
    def for_calibration(self) -> Array:
        """The scores that set a threshold. A text that can't be scored uses up the budget."""
        return np.where(np.isin(self.sure_reasons, _UNSCORED), UNKNOWN_SCORE, self.values)

    def reasons(self, cutoffs: Cutoffs) -> Array:
        """Why each text is rejected, or else `ACCEPTED`. The first case that fits decides."""
        is_sure = ~np.isin(self.sure_reasons, [ACCEPTED, *cutoffs.rules_off])
        limit = np.inf if cutoffs.nearness_limit is None else cutoffs.nearness_limit
        return np.select(
            [self.is_given, is_sure, self.nearness > limit, self.values > cutoffs.threshold],
            [ACCEPTED, self.sure_reasons, "out_of_scope_row", "score"],
            ACCEPTED,
        )
