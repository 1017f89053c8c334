"""Setting a detector's threshold from in-domain scores."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from scipy.special import log_softmax

from benchmark.core.conformal import balanced, conformal_threshold, rows_needed
from benchmark.core.errors import InputError
from benchmark.core.features import Array, Examples
from benchmark.detector.card import Calibration, Card
from benchmark.detector.counterexamples import BEYOND_BUDGET, NEAR
from benchmark.detector.detector import Detector, ScoredTexts
from benchmark.methods.scorers.fitted import UNKNOWN_SCORE
from benchmark.methods.scorers.knn import NnGuide
from benchmark.sources.corpus import Rows

MARGIN = 1e-4
"""The threshold lies this share of the scores' spread above the calibration row that sets it.

Rounding depends on a text's batch, and must not decide the fate of that row or of its copies.
"""
SMALL_BOT = 100
"""With fewer different phrases, a few that resemble no other would set the threshold."""
LEAST_SUPPORT = 0.08
"""What a small bot asks of any text, as a share of a typical training row's score."""
TEMPERATURES = np.geomspace(1e-4, 1e3, 141)
ROWS_FOR_TEMPERATURE = 2000


@dataclass(frozen=True)
class HeldOut:
    """In-domain rows, as a model that was not trained on them sees them."""

    scores: Array
    affinities: Array
    nearness: Array
    labels: Array

    @classmethod
    def of(cls, detector: Detector, batches: Iterable[ScoredTexts], rows: Rows) -> "HeldOut":
        """From what the detector made of these rows."""
        columns = [
            (batch.uncorrected_scores, detector.fitted.affinities(batch.outputs), batch.nearness)
            for batch in batches
        ]
        scores, affinities, nearness = map(np.concatenate, zip(*columns, strict=True))
        places = {intent: place for place, intent in enumerate(detector.card.intents)}
        labels = np.array([places[intent] for intent in rows.intents])
        return cls(scores, affinities, nearness, labels)

    @classmethod
    def asked_of(cls, detector: Detector, rows: Rows) -> "HeldOut":
        """Score rows through `Detector.judge`."""
        return cls.of(detector, detector.judge_all(rows.texts), rows)

    @classmethod
    def joined(cls, parts: Sequence["HeldOut"]) -> "HeldOut":
        names = [field.name for field in fields(cls)]
        return cls(
            **{name: np.concatenate([getattr(own, name) for own in parts]) for name in names}
        )

    def notes_for_card(self) -> dict[str, object]:
        """What a card keeps of these rows, beside the threshold that they set."""
        pairs = np.c_[self.scores, self.nearness][self.nearness > NEAR]
        near = tuple(map(tuple, pairs.tolist()))
        return {"temperature": self.temperature(), "near_calibration_rows": near}

    def temperature(self) -> float:
        """The one under which the true intents are likeliest.

        One row's worth of doubt is spread over all intents, so that a set without any error does
        not make every answer certain (Platt, 1999).
        """
        affinities = self.affinities[:ROWS_FOR_TEMPERATURE]
        labels = self.labels[:ROWS_FOR_TEMPERATURE]
        doubt = 1 / (len(labels) + 2)

        def loss(temperature: float) -> float:
            logs = log_softmax(affinities / temperature, axis=1)
            return float(
                -(1 - doubt) * logs[np.arange(len(labels)), labels].mean() - doubt * logs.mean()
            )

        return float(min(TEMPERATURES, key=loss))


def check_budget(budget: float, rows: int | None = None, where: str = "") -> None:
    """Raise if this is no share, or if `rows` are too few to promise it."""
    if not 0 < budget < 1:
        raise InputError("--max-false-rejects is a share between 0 and 1, such as 0.05")
    if rows is not None and rows < (needed := rows_needed(budget)):
        raise InputError(
            f"{100 * budget:g}% false rejects takes {needed} rows to calibrate on, and {rows} "
            f"{where}: add rows, or raise --max-false-rejects"
        )


def highest_threshold(detector: Detector, train: Examples, held_out: HeldOut) -> float | None:
    """The bound that keeps a small bot from accepting texts that are like none of its rows.

    Under `nnguide` such a text scores 0, and a training row far below. Without a pretrained model,
    paraphrases score near 0 too, so there is no bound.
    """
    is_guided = isinstance(detector.fitted.scorer, NnGuide)
    if len(held_out.scores) >= SMALL_BOT or not is_guided or not detector.card.models:
        return None
    return LEAST_SUPPORT * float(np.median(detector.fitted.scores(train)))


def calibrated(card: Card, scores: Array, budget: float, how: Calibration) -> Card:
    """The card with the conformal threshold of these scores."""
    threshold = conformal_threshold(scores, budget)
    low, high = np.quantile(scores[scores <= threshold], [0.05, 1])
    threshold += float(MARGIN * (high - low))
    if how == "cross" and card.highest_threshold is not None:
        threshold = min(threshold, card.highest_threshold)
    if threshold >= UNKNOWN_SCORE:
        raise InputError(
            f"{(scores >= UNKNOWN_SCORE).sum()} of {len(scores)} calibration rows are fragments or "
            "have no word that the encoder knows, which is over the budget: use a pretrained "
            "encoder, or more rows"
        )
    changes = {"threshold": threshold, "max_false_rejects": budget, "calibration": how}
    counts = {"calibration_rows": len(scores), "rows_above": int((scores > threshold).sum())}
    card = card.model_copy(update=changes | counts)
    if card.nearness_limit is None:
        return card
    return card.model_copy(update={"nearness_limit": _nearness_limit(card)})


def _nearness_limit(card: Card) -> float:
    """The lowest at which the false rejects stay within `BEYOND_BUDGET` of the budget."""
    share = card.max_false_rejects + BEYOND_BUDGET
    allowed = math.floor((card.calibration_rows + 1) * share + 1e-9) - 1
    spare = max(0, allowed - card.rows_above)
    at_risk = [near for score, near in card.near_calibration_rows if score <= card.threshold]
    return sorted(at_risk, reverse=True)[spare] + MARGIN if len(at_risk) > spare else NEAR


def calibrated_on(
    held_out: HeldOut, detector: Detector, budget: float, how: Calibration
) -> Detector:
    """A new detector with its threshold, its temperature and its counterexamples' reach."""
    check_budget(budget, len(held_out.scores), "can be held out")
    changes = held_out.notes_for_card() | {"paraphrases_held_out": how == "cross"}
    if detector.counterexamples:
        changes |= {"counterexamples": len(detector.counterexamples.bank), "nearness_limit": NEAR}
    scores = balanced(held_out.scores, held_out.labels)
    card = calibrated(detector.card.model_copy(update=changes), scores, budget, how)
    return replace(detector, card=card, calibration=scores)
