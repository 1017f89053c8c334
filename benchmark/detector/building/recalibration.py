"""Giving a finished detector another threshold, with no training."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmark.core import files
from benchmark.core.errors import InputError
from benchmark.core.features import Array
from benchmark.detector import folder as folders
from benchmark.detector.building.calibration import HeldOut, calibrated, check_budget
from benchmark.detector.building.self_check import self_checked
from benchmark.detector.card import CALIBRATION, NOTICE, Card, current
from benchmark.detector.detector import Detector
from benchmark.detector.persistence import save_calibrated
from benchmark.sources.corpus import Rows


def recalibrated(detector: Detector, budget: float, traffic: Rows | None) -> Detector:
    """The detector under another threshold: from its stored scores, or from labelled traffic."""
    card, how = detector.card, detector.card.calibration
    if traffic is not None:
        in_domain = traffic.take(traffic.among(card.intents))
        where = f"in {traffic.source} are new and have one of the detector's intents"
        check_budget(budget, len(in_domain), where)
        held_out, how = HeldOut.asked_of(detector, in_domain), "traffic"
        scores, card = held_out.scores, card.model_copy(update=held_out.notes_for_card())
    elif detector.calibration is None:
        raise InputError("a detector of format 1 keeps no calibration scores: give --data")
    else:
        scores = detector.calibration
        check_budget(budget, len(scores), "were kept with the detector")
    card = calibrated(card, scores, budget, how)
    return self_checked(replace(detector, card=card, calibration=np.sort(scores)))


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
    before = np.array([answer["ood"] for answer in old.predict(traffic.texts)])
    after = np.array([answer["ood"] for answer in new.predict(traffic.texts)])
    in_domain = traffic.among(old.card.intents)

    def change(rows: Array) -> str:
        shares = f"{before[rows].mean():.1%} before and {after[rows].mean():.1%} after"
        return f"{shares}, of {rows.sum()} rows"

    recall = "unknown, since no new row is out of domain"
    if not in_domain.all():
        recall = change(~in_domain)
    return f"In {traffic.source}:\nFalse rejects: {change(in_domain)}.\nOOD recall: {recall}."
