"""What an export says of its new detector, beyond the notice that the folder keeps."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from benchmark.core.errors import InputError
from benchmark.core.features import Array
from benchmark.detector.building.assessment import wilson_interval
from benchmark.detector.building.builder import Builder
from benchmark.detector.building.recalibration import recalibrated
from benchmark.detector.detector import Detector
from benchmark.estimator.calibration import HeldOut
from benchmark.estimator.scores import ACCEPTED
from benchmark.sources.corpus import Rows


def what_it_catches(detector: Detector, builder: Builder) -> Iterator[str]:
    """A sentence on the out-of-scope rows that it learned from, and one on those of a test file."""
    corpus = builder.corpus
    if taught := builder.split.out_of_scope.texts:
        rejected = detector.rejects(taught).sum()
        yield f"It learned from {len(taught)} out-of-scope row(s), and rejects {rejected} of them."
    if corpus.test and (texts := corpus.test.take(~corpus.test.among(corpus.intents)).texts):
        caught = detector.rejects(texts).mean()
        yield f"It catches {caught:.0%} of {len(texts)} out-of-domain rows in {corpus.test.source}."


def what_the_log_gives(detector: Detector, held_out: HeldOut, builder: Builder) -> str:
    """A table of the folds' false rejects and OOD recall, beside those without the log."""
    rows = reduce(Rows.joined, (fold.test for fold in builder.fitter.folds))
    is_ood = held_out.is_ood

    def line(name: str, rejected: Array) -> str:
        return f"{name:<32}{_share(rejected[~is_ood]):<24}{_share(rejected[is_ood])}"

    lines = [
        f"On {(~is_ood).sum()} in-scope and {is_ood.sum()} out-of-scope rows of {rows.source}, "
        "each held out with its repeats, with 95% intervals:",
        f"{'':<32}{'False rejects':<24}OOD recall",
        line("With the log", held_out.scores.reasons(detector.card.cutoffs) != ACCEPTED),
    ]
    without_log = replace(builder, traffic=None, runtime="torch")
    try:
        without_log.check_rows()
        plain, _ = without_log.build()
    except InputError:
        lines.append("Without the log, the phrases are too few to set a threshold.")
    else:
        calibrated = recalibrated(plain, builder.budget, rows)
        lines.append(line("Calibrated on it, not trained", calibrated.rejects(rows.texts)))
        lines.append(line("Without the log", plain.rejects(rows.texts)))
    return "\n".join(lines)


def _share(is_rejected: Array) -> str:
    if not len(is_rejected):
        return "unknown"
    low, high = wilson_interval(is_rejected.mean(), len(is_rejected))
    return f"{is_rejected.mean():.1%} ({low:.1f} to {high:.1f})"
