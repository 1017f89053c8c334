"""Applying a new threshold rule to a scorer's stored rows, with no need of the model or data."""

from benchmark.engine.evaluation import measured
from benchmark.engine.plan import Work
from benchmark.results.metric_names import ood_sets_in
from benchmark.results.records import now
from benchmark.results.store import Store


def decide_from_rows(work: Work, store: Store) -> None:
    """Store a record for each scoring of this work whose rows the store has."""
    if work.training.recipe.timed:
        return
    for scoring in work.scorings:
        results = store.findings(work.training.key).results
        earlier = [found for (scorer, _), found in results.items() if scorer == scoring.scorer.key]
        for result in earlier:
            if rows := result.rows():
                record, evaluation = result.record, result.evaluation
                n_classes, native = len(record.classes), evaluation.native_threshold
                ood_sets = ood_sets_in(evaluation.test)
                again = measured(scoring.scorer, scoring.rules, rows, n_classes, native, ood_sets)
                evaluations = [evaluation.model_copy(update={"decisions": again.decisions})]
                changes = {"created": now(), "evaluations": evaluations, "probes": []}
                store.add(record.model_copy(update=changes), {scoring.scorer.key: rows})
                break
