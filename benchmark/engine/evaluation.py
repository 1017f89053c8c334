"""From features to the evaluations of a record."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from benchmark.core.features import Array, Examples, Features
from benchmark.core.timing import repeated_seconds
from benchmark.data.split import Split
from benchmark.engine.extraction import Fold
from benchmark.methods.metrics import Scored, decision_metrics, ranking_metrics
from benchmark.methods.scorers import FittedScorer, Scorer
from benchmark.methods.thresholds import CannotCalibrateError, Evidence, Rule
from benchmark.results.metric_names import on_ood_set
from benchmark.results.records import Decision, Evaluation, Histogram, Metrics, RowCounts
from benchmark.results.rows import SCORED_PARTS, RowsByPart, ScoredRows
from benchmark.sources.corpus import Rows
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
    native = scorer.native_threshold(fitted.state)
    evaluation = measured(scorer, rules, rows, len(features.classes), native, split.ood_sets)
    if timings:
        evaluation = evaluation.with_timings(
            fit_seconds=repeated_seconds(lambda: scorer.fit(features.train, known)),
            score_seconds=repeated_seconds(lambda: fitted.scores(features.test.unlabelled())),
        )
    return evaluation, rows


def measured(
    scorer: Scorer,
    rules: Sequence[Rule],
    rows: RowsByPart,
    n_classes: int,
    native: float | None,
    ood_sets: Sequence[str],
) -> Evaluation:
    """A scorer's metrics, and each rule's threshold and metrics, from scored rows alone."""
    validation, test = (_Part(rows[part], n_classes, ood_sets) for part in SCORED_PARTS)
    return Evaluation(
        key=scorer.key,
        scorer=scorer.model_dump(mode="json"),
        version=scorer.version,
        native_threshold=native,
        validation=validation.ranking_metrics(),
        test=test.ranking_metrics(),
        histogram=Histogram.model_validate(histogram(test.all.scores, test.all.is_ood)),
        decisions=[_decide(rule, validation, test, native) for rule in rules],
    )


@dataclass(frozen=True)
class _Part:
    """A part's rows. Each metric is taken of all, and again with one named OOD set at a time."""

    rows: ScoredRows
    n_classes: int
    ood_sets: Sequence[str]

    @property
    def all(self) -> Scored:
        return self._only(slice(None))

    def ranking_metrics(self) -> Metrics:
        return self._each(
            lambda own: ranking_metrics(own.scores[~own.is_ood], own.scores[own.is_ood])
        )

    def decision_metrics(self, threshold: float) -> Metrics:
        return self._each(
            lambda own: decision_metrics(own.labels, own.decide(threshold), own.n_classes)
        )

    def _each(self, measure: Callable[[Scored], Metrics]) -> Metrics:
        found = measure(self.all)
        for name in self.ood_sets:
            if (in_set := self.rows.intents == name).any():
                own = measure(self._only(in_set | ~self.all.is_ood))
                found |= {on_ood_set(metric, name): value for metric, value in own.items()}
        return found

    def _only(self, kept: Array | slice) -> Scored:
        rows = self.rows
        return Scored(rows.scores[kept], rows.predicted[kept], rows.labels[kept], self.n_classes)


def row_counts(split: Split) -> RowCounts:
    """The size of each part, as a record keeps it."""
    return RowCounts(
        train=len(split.train),
        validation=len(split.validation),
        validation_ood=split.ood_rows(split.validation),
        test=len(split.test),
        test_ood=split.ood_rows(split.test),
    )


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


def _decide(rule: Rule, validation_part: _Part, test_part: _Part, native: float | None) -> Decision:
    settings, validation, test = rule.model_dump(mode="json"), validation_part.all, test_part.all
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
        validation=validation_part.decision_metrics(threshold),
        test=test_part.decision_metrics(threshold),
        most_rejected=_commonest(validation.labels[~accepted & ~is_ood]),
        most_attracting=_commonest(validation.predicted[accepted & is_ood]),
    )


def _commonest(classes: Array) -> list[tuple[int, int]]:
    counts = np.bincount(classes)
    top = np.argsort(-counts, kind="stable")[:TROUBLED_CLASSES]
    return [(int(place), int(counts[place])) for place in top if counts[place]]
