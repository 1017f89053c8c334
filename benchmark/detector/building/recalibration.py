"""Giving a finished detector another threshold, with no training."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmark.core import files
from benchmark.core.errors import InputError
from benchmark.core.features import Array
from benchmark.detector import folder as folders
from benchmark.detector.card import CALIBRATION, NOTICE, Card, current
from benchmark.detector.detector import Detector
from benchmark.detector.persistence import save_calibrated
from benchmark.estimator.calibration import Calibrator, HeldOut, check_budget
from benchmark.estimator.scores import Scores
from benchmark.sources.corpus import Rows


def recalibrated(detector: Detector, budget: float, traffic: Rows | None) -> Detector:
    """The detector under another threshold: from its stored scores, or from labelled traffic."""
    card = detector.card
    if traffic is not None:
        in_domain = traffic.take(traffic.among(card.intents))
        where = f"in {traffic.source} are new and have one of the detector's intents"
        check_budget(budget, len(in_domain), where)
        held_out = held_out_of(detector, in_domain)
        detector = detector.with_card(calibration="traffic")
        return with_threshold(detector, Calibrator.of(held_out, "traffic"), budget, held_out)
    if detector.calibration is None:
        raise InputError("a detector of format 1 keeps no calibration scores: give --data")
    check_budget(budget, len(detector.calibration), "were kept with the detector")
    stored = Calibrator(
        detector.calibration,
        card.near_calibration_rows,
        card.ruled_calibration_rows,
        card.highest_threshold,
    )
    return with_threshold(detector, stored, budget)


def held_out_of(detector: Detector, rows: Rows) -> HeldOut:
    """Score in-domain rows that the detector was not trained on."""
    places = {intent: place for place, intent in enumerate(detector.card.intents)}
    scores = Scores.joined([judged.scored for judged in detector.judge_all(rows.texts)])
    return HeldOut(scores, np.array([places[intent] for intent in rows.intents]))


def with_threshold(
    detector: Detector, calibrator: Calibrator, budget: float, held_out: HeldOut | None = None
) -> Detector:
    """The detector with the threshold for this budget. `held_out` rows also set its temperature."""
    check_budget(budget, len(calibrator.scores), "can be held out")
    calibrator.check_rejects_by_score(budget)
    cutoffs = calibrator.cutoffs(budget)
    changes: dict[str, object] = {
        "threshold": cutoffs.threshold,
        "rules_off": cutoffs.rules_off,
        "max_false_rejects": budget,
        "calibration_rows": len(calibrator.scores),
        "rows_above": int((calibrator.scores > cutoffs.threshold).sum()),
        "highest_threshold": calibrator.highest_threshold,
        "near_calibration_rows": calibrator.near_rows,
        "ruled_calibration_rows": dict(calibrator.ruled_rows),
    }
    if detector.card.nearness_limit is not None:
        changes["nearness_limit"] = cutoffs.nearness_limit
    if held_out is not None:
        changes["temperature"] = held_out.temperature()
    return replace(detector.with_card(**changes), calibration=calibrator.scores)


def check_apart(old: Path, new: Path) -> None:
    """Raise if writing the new folder would touch the old one."""
    if new.resolve().is_relative_to(old.resolve()) or old.resolve().is_relative_to(new.resolve()):
        raise InputError(f"--out must lie outside {old}, which calibrate never touches")


def save_as_copy(detector: Detector, new: Path, old: Path, old_card: Card) -> None:
    """Write the threshold's files anew, and copy all others from the old folder."""
    with folders.replacing(new) as fresh:
        with files.read_lock(old):
            if Card.read(current(old)) != old_card:
                raise InputError(
                    f"{old} was replaced while it was being calibrated: calibrate again"
                )
            for name in old_card.files.keys() - {NOTICE, CALIBRATION}:
                (fresh / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(current(old) / name, fresh / name)
        save_calibrated(detector.card, detector.calibration, fresh)


def before_and_after(old: Detector, new: Detector, traffic: Rows) -> str:
    """What the new threshold changes on the rows that set it."""
    before, after = old.rejects(traffic.texts), new.rejects(traffic.texts)
    in_domain = traffic.among(old.card.intents)

    def change(rows: Array) -> str:
        shares = f"{before[rows].mean():.1%} before and {after[rows].mean():.1%} after"
        return f"{shares}, of {rows.sum()} rows"

    recall = "unknown, since no new row is out of domain"
    if not in_domain.all():
        recall = change(~in_domain)
    return f"In {traffic.source}:\nFalse rejects: {change(in_domain)}.\nOOD recall: {recall}."
