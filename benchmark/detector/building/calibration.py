"""Setting a detector's threshold from in-domain scores, at export and again later."""

import math
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
from scipy.special import log_softmax

from benchmark.core import files
from benchmark.core.conformal import balanced, conformal_threshold, rows_needed
from benchmark.core.errors import InputError
from benchmark.core.features import Array
from benchmark.data.corpus import Rows
from benchmark.detector import folder as folders
from benchmark.detector.card import CALIBRATION, NOTICE, Calibration, Card, current
from benchmark.detector.counterexamples import BEYOND_BUDGET, NEAR
from benchmark.detector.detector import Detector, ScoredTexts
from benchmark.detector.persistence import save_calibrated
from benchmark.methods.scorers.fitted import UNKNOWN_SCORE

MARGIN = 1e-4
"""The threshold lies this share of the scores' spread above the calibration row that sets it.

Rounding depends on a text's batch, and must not decide the fate of that row or of its copies.
"""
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
        places = {intent: place for place, intent in enumerate(detector.intents)}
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


def calibrated(card: Card, scores: Array, budget: float, how: Calibration) -> Card:
    """The card with the conformal threshold of these scores."""
    threshold = conformal_threshold(scores, budget)
    if threshold >= UNKNOWN_SCORE:
        raise InputError(
            f"{(scores >= UNKNOWN_SCORE).sum()} of {len(scores)} calibration rows are fragments or "
            "have no word that the encoder knows, which is over the budget: use a pretrained "
            "encoder, or more rows"
        )
    low, high = np.quantile(scores[scores <= threshold], [0.05, 1])
    threshold += float(MARGIN * (high - low))
    changes = {"threshold": threshold, "max_false_rejects": budget, "calibration": how}
    card = card.model_copy(update=changes | {"calibration_rows": len(scores)})
    if card.nearness_limit is None:
        return card
    return card.model_copy(update={"nearness_limit": _nearness_limit(card, scores)})


def _nearness_limit(card: Card, scores: Array) -> float:
    """The lowest at which the false rejects stay within `BEYOND_BUDGET` of the budget."""
    allowed = math.floor((len(scores) + 1) * (card.max_false_rejects + BEYOND_BUDGET) + 1e-9) - 1
    spare = max(0, allowed - int((scores > card.threshold).sum()))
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


def recalibrate(
    old: Path, new: Path, detector: Detector, budget: float, traffic: Rows | None
) -> Card:
    """Copy a detector under another threshold: from its stored scores, or from labelled traffic."""
    if new.resolve().is_relative_to(old.resolve()) or old.resolve().is_relative_to(new.resolve()):
        raise InputError(f"--out must lie outside {old}, which calibrate never touches")
    folders.check_replaceable(new)
    card, how = detector.card, detector.card.calibration
    if traffic is not None:
        in_domain = traffic.take(traffic.among(detector.intents))
        check_budget(
            budget, len(in_domain), f"in {traffic.source} have one of the detector's intents"
        )
        held_out, how = HeldOut.asked_of(detector, in_domain), "traffic"
        scores, card = held_out.scores, card.model_copy(update=held_out.notes_for_card())
    elif detector.calibration is None:
        raise InputError(f"{old} has format 1, which keeps no calibration scores: give --data")
    else:
        scores = detector.calibration
        check_budget(budget, len(scores), "were kept with the detector")
    card = calibrated(card, scores, budget, how)
    with folders.replacing(new) as fresh:
        _copy_files(old, detector.card, fresh)
        save_calibrated(card, scores, fresh)
    return card


def _copy_files(old: Path, card: Card, fresh: Path) -> None:
    """Copy the files that no threshold changes. Raise if the detector has been replaced."""
    with files.held_still(old):
        if Card.read(current(old)) != card:
            raise InputError(f"{old} was replaced while it was being calibrated: calibrate again")
        for name in card.files.keys() - {NOTICE, CALIBRATION}:
            (fresh / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(current(old) / name, fresh / name)


def before_and_after(detector: Detector, recalibrated: Card, traffic: Rows) -> str:
    """What the new threshold changes on the rows that set it."""
    before, after = (
        np.array([answer["ood"] for answer in one.predict(traffic.texts)])
        for one in (detector, replace(detector, card=recalibrated))
    )
    in_domain = traffic.among(detector.intents)

    def change(rows: Array) -> str:
        old, new = before[rows].mean(), after[rows].mean()
        return f"{old:.1%} before and {new:.1%} after, of {rows.sum()} rows"

    recall = "unknown, since no row is out of domain"
    if not in_domain.all():
        recall = change(~in_domain)
    return f"In {traffic.source}:\nFalse rejects: {change(in_domain)}.\nOOD recall: {recall}."
