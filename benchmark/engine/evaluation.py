"""From features to the evaluations of a record."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from benchmark.core.conformal import DEFAULT_BUDGET, rows_needed
from benchmark.core.features import Array, Features
from benchmark.core.timing import repeated_seconds
from benchmark.data.split import Split
from benchmark.engine.estimating import Fitter, Fold
from benchmark.engine.plan import Scoring
from benchmark.estimator.calibration import HeldOut
from benchmark.estimator.counterexamples import NEAR
from benchmark.estimator.estimator import Estimator
from benchmark.estimator.scores import ACCEPTED, Cutoffs
from benchmark.methods.metrics import Scored, decision_metrics, ranking_metrics
from benchmark.methods.scorers import Scorer
from benchmark.methods.scorers.fitted import UNKNOWN_SCORE
from benchmark.methods.thresholds import CannotCalibrateError, Evidence, Rule
from benchmark.results.metric_names import on_ood_set
from benchmark.results.records import Decision, Evaluation, Histogram, Metrics, RowCounts
from benchmark.results.rows import SCORED_PARTS, RowsByPart, ScoredRows
from benchmark.sources.corpus import Rows
from benchmark.suite.probes import histogram

log = logging.getLogger(__name__)

TROUBLED_CLASSES = 5
_Subsets = dict[str | None, Scored]
"""A part's rows: all under None, and under each OOD set's name, that set with the IND rows."""


def evaluate(
    fitter: Fitter, features: Features, folds: Sequence[Fold], scoring: Scoring
) -> tuple[Evaluation, RowsByPart]:
    """A scorer's evaluation under each rule, and the rows that it was made from."""
    scorer, rules = scoring.scorer, scoring.rules
    estimator = fitter.estimator(scorer, features)
    rows = _scored_rows(fitter, estimator, features, folds)
    native = scorer.native_threshold(estimator.fitted.state)
    evaluation = measured(scorer, rules, rows, len(features.classes), native, fitter.split.ood_sets)
    if fitter.training.recipe.timed:
        known, fitted = features.known_validation, estimator.fitted
        evaluation = evaluation.with_timings(
            fit_seconds=repeated_seconds(lambda: scorer.fit(features.train, known)),
            score_seconds=repeated_seconds(lambda: fitted.scores(features.test.unlabelled())),
        )
    return evaluation, rows


def _scored_rows(
    fitter: Fitter, estimator: Estimator, features: Features, folds: Sequence[Fold]
) -> RowsByPart:
    """Score the rows that set a threshold, and the test rows.

    A rule sees scores alone. So a row that is rejected under every threshold gets the highest, and
    one that is always accepted gets the lowest.
    """
    split, highest = fitter.split, np.inf
    cutoffs = Cutoffs(threshold=np.inf, nearness_limit=NEAR)
    if folds:
        validation = reduce(Rows.joined, (fold.rows for fold in folds))
        held_out = fitter.held_out(estimator.fitted.scorer, folds)
    else:
        validation = split.validation
        scores = estimator.score(validation.texts, features.validation.unlabelled())
        held_out = HeldOut(scores, features.validation.labels)
    if split.given is not None:
        estimator, held_out, calibrator = fitter.calibrate(estimator, features.train, held_out)
        if len(calibrator.scores) >= rows_needed(DEFAULT_BUDGET):
            cutoffs = replace(calibrator.cutoffs(DEFAULT_BUDGET), threshold=np.inf)
        if calibrator.highest_threshold is not None:
            highest = calibrator.highest_threshold
    # A rule sees only these scores, so clipping them keeps a small bot's threshold in its bound.
    validation_scores = np.minimum(held_out.scores.for_calibration, highest)

    test = estimator.score(split.test.texts, features.test.unlabelled())
    is_rejected = test.reasons(cutoffs) != ACCEPTED
    lowest = np.r_[validation_scores, test.values].min()
    test_scores = np.select([test.is_given, is_rejected], [lowest, UNKNOWN_SCORE], test.values)
    return {
        "validation": _as_stored(validation, split, validation_scores, held_out.scores.classes),
        "test": _as_stored(split.test, split, test_scores, test.classes),
    }


def _as_stored(rows: Rows, split: Split, scores: Array, classes: Array) -> ScoredRows:
    return ScoredRows(rows.numbers, rows.intents, split.labels(rows), scores, classes)


def measured(
    scorer: Scorer,
    rules: Sequence[Rule],
    rows: RowsByPart,
    n_classes: int,
    native: float | None,
    ood_sets: Sequence[str],
) -> Evaluation:
    """A scorer's metrics, and each rule's threshold and metrics, from scored rows alone."""
    validation, test = (_subsets(rows[part], n_classes, ood_sets) for part in SCORED_PARTS)
    return Evaluation(
        key=scorer.key,
        scorer=scorer.model_dump(mode="json"),
        version=scorer.version,
        native_threshold=native,
        validation=_on_each(validation, _ranking),
        test=_on_each(test, _ranking),
        histogram=Histogram.model_validate(histogram(test[None].scores, test[None].is_ood)),
        decisions=[_decide(rule, validation, test, native) for rule in rules],
    )


def _subsets(rows: ScoredRows, n_classes: int, ood_sets: Sequence[str]) -> _Subsets:
    def only(kept: Array | slice) -> Scored:
        return Scored(rows.scores[kept], rows.predicted[kept], rows.labels[kept], n_classes)

    subsets: _Subsets = {None: only(slice(None))}
    for name in ood_sets:
        if (in_set := rows.intents == name).any():
            subsets[name] = only(in_set | ~subsets[None].is_ood)
    return subsets


def _on_each(subsets: _Subsets, measure: Callable[[Scored], Metrics]) -> Metrics:
    return {
        metric if name is None else on_ood_set(metric, name): value
        for name, rows in subsets.items()
        for metric, value in measure(rows).items()
    }


def _ranking(rows: Scored) -> Metrics:
    return ranking_metrics(rows.scores[~rows.is_ood], rows.scores[rows.is_ood])


def row_counts(split: Split) -> RowCounts:
    """The size of each part, as a record keeps it."""
    return RowCounts(
        train=len(split.train),
        validation=len(split.validation),
        validation_ood=split.ood_rows(split.validation),
        test=len(split.test),
        test_ood=split.ood_rows(split.test),
    )


def _decide(rule: Rule, validations: _Subsets, tests: _Subsets, native: float | None) -> Decision:
    settings, validation, test = rule.model_dump(mode="json"), validations[None], tests[None]
    try:
        shown_test = test if rule.reads == "test rows" else None
        threshold = rule.choose(Evidence(validation, native, shown_test))
    except CannotCalibrateError as reason:
        return Decision(key=rule.key, rule=settings, skipped=str(reason))
    rejected = test.scores > threshold
    if rule.name == "fixed" and (rejected.all() or not rejected.any()):
        extent = "every" if rejected.all() else "no"
        low, high = test.scores.min(), test.scores.max()
        log.warning("%s rejects %s test row: the scores run from %g to %g", rule, extent, low, high)

    def decided(rows: Scored) -> Metrics:
        return decision_metrics(rows.labels, rows.decide(threshold), rows.n_classes)

    accepted, is_ood = validation.scores <= threshold, validation.is_ood
    return Decision(
        key=rule.key,
        rule=settings,
        threshold=threshold,
        validation=_on_each(validations, decided),
        test=_on_each(tests, decided),
        most_rejected=_commonest(validation.labels[~accepted & ~is_ood]),
        most_attracting=_commonest(validation.predicted[accepted & is_ood]),
    )


def _commonest(classes: Array) -> list[tuple[int, int]]:
    counts = np.bincount(classes)
    top = np.argsort(-counts, kind="stable")[:TROUBLED_CLASSES]
    return [(int(place), int(counts[place])) for place in top if counts[place]]
