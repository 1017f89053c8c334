"""Rules that choose the score above which a row is rejected."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from pydantic import Field

from benchmark.core.conformal import balanced, conformal_threshold, rows_needed
from benchmark.core.features import Array
from benchmark.core.spec import Part, Registry
from benchmark.methods.metrics import Scored, decision_metrics
from benchmark.results.entries import RuleReads


class CannotCalibrateError(Exception):
    """The rule has nothing to work from. Its cell is recorded as skipped, which is no failure."""


@dataclass(frozen=True)
class Evidence:
    """All that a rule may look at."""

    validation: Scored
    native: float | None = None
    test: Scored | None = None
    """Only the rules that give an upper bound get the test rows."""


class Rule(Part):
    """Chooses the score above which a row is rejected."""

    reads: ClassVar[RuleReads] = "nothing"

    def choose(self, evidence: Evidence) -> float:
        raise NotImplementedError


class ValIndF1(Rule):
    """The best IND macro F1 on validation, OOD rows included."""

    name = "val_ind_f1"
    reads = "OOD rows"

    def choose(self, evidence: Evidence) -> float:
        return _best_cut(evidence.validation, _ind_f1_by_cut)


class ValOodF1(Rule):
    """The best OOD F1 on validation."""

    name = "val_ood_f1"
    reads = "OOD rows"

    def choose(self, evidence: Evidence) -> float:
        return _best_cut(evidence.validation, _ood_f1_by_cut)


class Native(Rule):
    """The scorer's own threshold, where its paper gives one."""

    name = "native"

    def choose(self, evidence: Evidence) -> float:
        if evidence.native is None:
            raise CannotCalibrateError("this scorer has no threshold of its own")
        return evidence.native


class IndQuantile(Rule):
    """Split-conformal: at most `alpha` of IND rows are rejected on average. Needs no OOD rows."""

    name = "ind_quantile"
    reads = "in-domain rows"
    added_options: ClassVar[Mapping[str, object]] = {"balanced": False}
    alpha: float = Field(0.05, gt=0, lt=1)
    balanced: bool = False
    """As `export` does, keep a big intent from setting the threshold for the small ones."""

    def choose(self, evidence: Evidence) -> float:
        rows = evidence.validation
        scores, labels = rows.scores[~rows.is_ood], rows.labels[~rows.is_ood]
        if len(scores) < (needed := rows_needed(self.alpha)):
            raise CannotCalibrateError(
                f"{100 * self.alpha:g}% false rejects takes {needed} in-domain rows "
                f"to calibrate on, and there are {len(scores)}"
            )
        return conformal_threshold(
            balanced(scores, labels) if self.balanced else scores, self.alpha
        )


class ByIntents(Rule):
    """As `ind_quantile`, at a share of `scale` / √K for K known intents. Needs no OOD rows.

    With few known intents, more of the traffic tends to lie outside them, and a false reject is
    worth risking more often. The share is at most a half.
    """

    name = "by_intents"
    reads = "in-domain rows"
    scale: float = Field(0.6, gt=0)

    def choose(self, evidence: Evidence) -> float:
        alpha = min(round(self.scale / evidence.validation.n_classes**0.5, 4), 0.5)
        return IndQuantile(alpha=alpha).choose(evidence)


class Fixed(Rule):
    """A given value."""

    name = "fixed"
    value: float

    def choose(self, evidence: Evidence) -> float:
        return self.value


class Oracle(Rule):
    """The best OOD F1 on test: an upper bound, never a result."""

    name = "test_oracle"
    reads = "test rows"

    def choose(self, evidence: Evidence) -> float:
        assert evidence.test is not None
        return _best_cut(evidence.test, _ood_f1_by_cut)


class Deciles(Rule):
    """The best MCC on test of nine cuts, the scores' deciles: an upper bound, never a result."""

    name = "test_deciles"
    reads = "test rows"

    def choose(self, evidence: Evidence) -> float:
        rows = evidence.test
        assert rows is not None

        def mcc(cut: float) -> float:
            return decision_metrics(rows.labels, rows.decide(cut), rows.n_classes)["mcc"]

        return max(map(float, np.quantile(rows.scores, np.arange(1, 10) / 10)), key=mcc)


RULES = Registry[Rule](
    "threshold rule", ValIndF1, ValOodF1, Native, IndQuantile, ByIntents, Fixed, Oracle, Deciles
)
EVERY_RULE = [rule.name for rule in (ValIndF1, ValOodF1, Native, IndQuantile, Oracle)]
"""What `threshold: all` stands for."""


def _best_cut(rows: Scored, value_by_cut: Callable[[Scored], Array]) -> float:
    """Return the threshold with the best value. On a tie, take the one that rejects least."""
    if rows.is_ood.all() or not rows.is_ood.any():
        kind = "in-domain" if rows.is_ood.any() else "out-of-domain"
        raise CannotCalibrateError(f"there are no {kind} rows to calibrate on")
    order = np.argsort(rows.scores, kind="stable")
    scores = rows.scores[order].astype(np.float64)
    values = value_by_cut(Scored(scores, rows.predicted[order], rows.labels[order], rows.n_classes))
    cuts = np.flatnonzero(np.r_[True, scores[:-1] < scores[1:], True])
    accepted = cuts[values[cuts] >= values[cuts].max() - 1e-12][-1]
    if accepted == 0:
        return float(np.nextafter(scores[0], -np.inf))
    if accepted == len(scores):
        return float(scores[-1])
    last_in, first_out = scores[accepted - 1 : accepted + 1]
    return float(min((last_in + first_out) / 2, np.nextafter(first_out, -np.inf)))


def _ood_f1_by_cut(rows: Scored) -> Array:
    """The OOD F1 when the first 0, 1, ..., n sorted rows are accepted."""
    total = rows.is_ood.sum()
    caught = total - np.r_[0, np.cumsum(rows.is_ood)]
    rejected = np.arange(len(rows.scores), -1, -1)
    return np.asarray(2 * caught / (total + rejected))


def _ind_f1_by_cut(rows: Scored) -> Array:
    """The IND F1 when the first 0, 1, ..., n sorted rows are accepted.

    Accepting one more row changes the F1 of its predicted class alone.
    """
    true_and_predicted = np.bincount(rows.labels, minlength=rows.n_classes + 1).tolist()
    hits, f1, gains = [0] * rows.n_classes, [0.0] * rows.n_classes, [0.0]
    for predicted, label in zip(rows.predicted.tolist(), rows.labels.tolist(), strict=True):
        hits[predicted] += predicted == label
        true_and_predicted[predicted] += 1
        before = f1[predicted]
        f1[predicted] = 2 * hits[predicted] / true_and_predicted[predicted]
        gains.append(f1[predicted] - before)
    return np.asarray(np.cumsum(gains) / rows.n_classes)
