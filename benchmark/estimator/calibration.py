"""Setting an estimator's threshold from the scores of rows that it was not trained on."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from scipy.special import log_softmax

from benchmark.core.conformal import balanced, conformal_threshold, rows_needed
from benchmark.core.errors import InputError
from benchmark.core.features import Array
from benchmark.estimator.counterexamples import BEYOND_BUDGET, NEAR
from benchmark.estimator.scores import RULES, Cutoffs, Rule, Scores
from benchmark.methods.scorers.fitted import UNKNOWN_SCORE

MARGIN = 1e-4
"""The threshold lies this share of the scores' spread above the calibration row that sets it.

Rounding depends on a text's batch, and must not decide the fate of that row or of its copies.
"""
TEMPERATURES = np.geomspace(1e-4, 1e3, 141)
ROWS_FOR_TEMPERATURE = 2000


@dataclass(frozen=True)
class HeldOut:
    """Labelled rows, as models that were not trained on them score them."""

    scores: Scores
    labels: Array
    """Each row's place among the intents, or their count if it is out of scope."""

    @property
    def is_ood(self) -> Array:
        return np.asarray(self.labels == self.scores.affinities.shape[1])

    def with_ood_class(self, weight: float) -> "HeldOut":
        """The same rows, as they score once the out-of-scope class has this weight."""
        values = self.scores.values + weight * self.scores.ood_odds
        return replace(self, scores=replace(self.scores, values=values))

    def temperature(self) -> float:
        """The temperature under which the true intents are likeliest.

        One row's worth of doubt is spread over all intents, so that a set without any error does
        not make every answer certain (Platt, 1999).
        """
        affinities = self.scores.affinities[~self.is_ood][:ROWS_FOR_TEMPERATURE]
        labels = self.labels[~self.is_ood][:ROWS_FOR_TEMPERATURE]
        doubt = 1 / (len(labels) + 2)

        def loss(temperature: float) -> float:
            logs = log_softmax(affinities / temperature, axis=1)
            return float(
                -(1 - doubt) * logs[np.arange(len(labels)), labels].mean() - doubt * logs.mean()
            )

        return float(min(TEMPERATURES, key=loss))


@dataclass(frozen=True)
class Calibrator:
    """What gives the threshold for any budget. A detector stores it."""

    scores: Array
    """The sorted scores of the in-scope rows."""
    near_rows: tuple[tuple[float, float], ...]
    """The score and nearness of each such row that lies near a counterexample."""
    ruled_rows: Mapping[Rule, tuple[float, ...]] = field(default_factory=dict)
    """The scores of those that each rule rejects."""
    highest_threshold: float | None = None

    @classmethod
    def of(cls, held_out: HeldOut, source: Literal["split", "cross", "traffic"]) -> "Calibrator":
        """Keep the in-scope rows' scores. Big intents are weighed down, except in traffic.

        Under `cross`, no rule's cost is counted. A refusal among the training rows is rejected
        while it is held out, but once it trains, it lets the texts like it in.
        """
        in_scope = ~held_out.is_ood
        scores = held_out.scores.for_calibration[in_scope]
        nearness = held_out.scores.nearness[in_scope]
        near_rows = tuple(map(tuple, np.c_[scores, nearness][nearness > NEAR].tolist()))
        reasons = held_out.scores.sure_reasons[in_scope]
        rules = [rule for rule in RULES if source != "cross" and (reasons == rule).any()]
        ruled_rows = {rule: tuple(scores[reasons == rule].tolist()) for rule in rules}
        if source == "traffic":
            return cls(np.sort(scores), near_rows, ruled_rows)
        return cls(balanced(scores, held_out.labels[in_scope]), near_rows, ruled_rows)

    def threshold(self, budget: float) -> float:
        """The conformal threshold. There must be enough scores: see `rows_needed`."""
        threshold = conformal_threshold(self.scores, budget)
        low, high = np.quantile(self.scores[self.scores <= threshold], [0.05, 1])
        threshold += float(MARGIN * (high - low))
        if self.highest_threshold is not None:
            threshold = min(threshold, self.highest_threshold)
        return threshold

    def cutoffs(self, budget: float) -> Cutoffs:
        """The threshold, and what else may reject within `BEYOND_BUDGET` of the budget.

        A rule that would cost more is turned off. The counterexamples get the rest.
        """
        threshold = self.threshold(budget)
        allowed = math.floor((len(self.scores) + 1) * (budget + BEYOND_BUDGET) + 1e-9) - 1
        spare = max(0, allowed - int((self.scores > threshold).sum()))
        rules_off = []
        for rule, scores in self.ruled_rows.items():
            cost = sum(score <= threshold for score in scores)
            if cost > spare:
                rules_off.append(rule)
            else:
                spare -= cost
        at_risk = [nearness for score, nearness in self.near_rows if score <= threshold]
        limit = sorted(at_risk, reverse=True)[spare] + MARGIN if len(at_risk) > spare else NEAR
        return Cutoffs(threshold, limit, tuple(rules_off))

    def check_rejects_by_score(self, budget: float) -> None:
        """Raise if the rows that can't be scored use up the whole budget."""
        if self.threshold(budget) >= UNKNOWN_SCORE:
            raise InputError(
                f"{(self.scores >= UNKNOWN_SCORE).sum()} of {len(self.scores)} calibration rows "
                "are fragments or have no word that the encoder knows, which is over the budget: "
                "use a pretrained encoder, or more rows"
            )


def check_budget(budget: float, rows: int | None = None, where: str = "") -> None:
    """Raise if this is no share, or if `rows` are too few to promise it."""
    if not 0 < budget < 1:
        raise InputError("--max-false-rejects is a share between 0 and 1, such as 0.05")
    if rows is not None and rows < (needed := rows_needed(budget)):
        raise InputError(
            f"{100 * budget:g}% false rejects takes {needed} rows to calibrate on, and {rows} "
            f"{where}: add rows, or raise --max-false-rejects"
        )
