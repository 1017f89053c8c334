"""From features to the evaluations of a record."""

import logging
from collections.abc import Sequence

import numpy as np

from benchmark.core.features import Array, Examples, Features
from benchmark.core.timing import repeated_seconds
from benchmark.data.corpus import Rows
from benchmark.data.split import Split
from benchmark.engine.extraction import Fold
from benchmark.methods.metrics import Scored, decision_metrics, ranking_metrics
from benchmark.methods.scorers import FittedScorer, Scorer
from benchmark.methods.thresholds import CannotCalibrateError, Evidence, Rule
from benchmark.results.records import Decision, Evaluation, Histogram, Metrics
from benchmark.results.rows import SCORED_PARTS, RowsByPart, ScoredRows
from benchmark.suite.probes import histogram

log = logging.getLogger(__name__)

TROUBLED_CLASSES = 5


def evaluate(
    features: Features,
    split: Split,
    scorer: Scorer,
    rules: Sequence[Rule],
    timings: bool = False,
    folds: Sequence[Fold] = (),
) -> tuple[Evaluation, RowsByPart]:
    """A scorer's evaluation under each rule, and the rows that it was made from."""
    known = features.known_validation
    fitted = FittedScorer.fit(scorer, features.train, known)
    rows = {
        "validation": (
            _out_of_fold(scorer, folds)
            if folds
            else _scored_rows(fitted, features.validation, split.validation)
        ),
        "test": _scored_rows(fitted, features.test, split.test),
    }
    n_classes, native = len(features.classes), scorer.native_threshold(fitted.state)
    validation, test = (_scored(rows[part], n_classes) for part in SCORED_PARTS)
    evaluation = Evaluation(
        key=scorer.key,
        scorer=scorer.model_dump(mode="json"),
        version=scorer.version,
        native_threshold=native,
        validation=_ranking(validation),
        test=_ranking(test),
        histogram=Histogram.model_validate(histogram(test.scores, test.is_ood)),
        decisions=decide(rules, rows, n_classes, native),
    )
    if timings:
        evaluation = evaluation.with_timings(
            fit_seconds=repeated_seconds(lambda: scorer.fit(features.train, known)),
            score_seconds=repeated_seconds(lambda: fitted.scores(features.test.unlabelled())),
        )
    return evaluation, rows


def decide(
    rules: Sequence[Rule], rows: RowsByPart, n_classes: int, native: float | None
) -> list[Decision]:
    """Each rule's threshold and metrics, from scored rows alone."""
    validation, test = (_scored(rows[part], n_classes) for part in SCORED_PARTS)
    return [_decide(rule, validation, test, native) for rule in rules]


def _scored_rows(fitted: FittedScorer, examples: Examples, source: Rows) -> ScoredRows:
    outputs = examples.unlabelled()
    scores, predicted = fitted.scores(outputs), fitted.classes(outputs)
    return ScoredRows(source.numbers, source.intents, examples.labels, scores, predicted)


def _out_of_fold(scorer: Scorer, folds: Sequence[Fold]) -> ScoredRows:
    parts = []
    for fold in folds:
        fitted = FittedScorer.fit(scorer, fold.features.train, fold.features.known_validation)
        parts.append(vars(_scored_rows(fitted, fold.features.test, fold.rows)))
    return ScoredRows(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def _scored(rows: ScoredRows, n_classes: int) -> Scored:
    return Scored(rows.scores, rows.predicted, rows.labels, n_classes)


def _ranking(rows: Scored) -> Metrics:
    return ranking_metrics(rows.scores[~rows.is_ood], rows.scores[rows.is_ood])


def _decide(rule: Rule, validation: Scored, test: Scored, native: float | None) -> Decision:
    settings = rule.model_dump(mode="json")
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
    accepted, is_ood = validation.scores <= threshold, validation.is_ood
    return Decision(
        key=rule.key,
        rule=settings,
        threshold=threshold,
        validation=_decision_metrics(validation, threshold),
        test=_decision_metrics(test, threshold),
        most_rejected=_commonest(validation.labels[~accepted & ~is_ood]),
        most_attracting=_commonest(validation.predicted[accepted & is_ood]),
    )


def _decision_metrics(rows: Scored, threshold: float) -> Metrics:
    return decision_metrics(rows.labels, rows.decide(threshold), rows.n_classes)


def _commonest(classes: Array) -> list[tuple[int, int]]:
    counts = np.bincount(classes)
    top = np.argsort(-counts, kind="stable")[:TROUBLED_CLASSES]
    return [(int(place), int(counts[place])) for place in top if counts[place]]
