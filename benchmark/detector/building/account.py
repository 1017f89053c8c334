"""What an export says of its new detector, beyond the notice that the folder keeps."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from statistics import fmean

import numpy as np

from benchmark.core.errors import InputError
from benchmark.detector.building import traffic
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
        yield _on_counterexamples(detector, taught)
    if corpus.test and (texts := corpus.test.take(~corpus.test.among(corpus.intents)).texts):
        caught = fmean(answer["ood"] for answer in detector.predict(texts))
        yield f"It catches {caught:.0%} of {len(texts)} out-of-domain rows in {corpus.test.source}."


def _on_counterexamples(detector: Detector, texts: list[str]) -> str:
    taught, limit = detector.estimator.counterexamples, detector.card.nearness_limit
    assert taught is not None
    rejected = rejected_unseen = 0
    for judged in detector.judge_all(texts):
        near_another = taught.nearness(judged.outputs, judged.scored.cosines, k=2) > limit
        by_score = judged.scored.for_calibration > detector.threshold
        rejected += int((judged.reasons != ACCEPTED).sum())
        rejected_unseen += int((by_score | near_another).sum())
    said = f"It learned from {len(texts)} out-of-scope row(s), and rejects {rejected} of them."
    if len(texts) > 1:
        said += f" With each left out in turn, it catches {rejected_unseen / len(texts):.0%}."
    return said


def what_the_log_gives(detector: Detector, held_out: HeldOut, builder: Builder) -> str:
    """The folds' figures, beside those of a detector that has not learned from the log."""
    rows = reduce(Rows.joined, (fold.test for fold in builder.fitter.folds))
    rejected = {"With the log": held_out.scores.reasons(detector.card.cutoffs) != ACCEPTED}
    without_log = replace(builder, traffic=None, converter=None)
    try:
        without_log.check_rows()
        plain, _ = without_log.build()
    except InputError:
        table = traffic.comparison(rows, held_out.is_ood, rejected)
        return f"{table}\nWithout the log, the phrases are too few to set a threshold."
    others = {
        "Calibrated on it, not trained": recalibrated(plain, builder.budget, rows),
        "Without the log": plain,
    }
    for name, other in others.items():
        rejected[name] = np.array([answer["ood"] for answer in other.predict(rows.texts)])
    return traffic.comparison(rows, held_out.is_ood, rejected)
