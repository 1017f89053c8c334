"""Our OOD recall at the false-reject rate that a published row implies.

A row's OOD recall and F1 fix its confusion matrix. Reading our scores at the same rate compares the
two models without the noise of our threshold.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from benchmark.core import paths
from benchmark.data.catalogue import catalogue
from benchmark.methods.metrics import Scored, decision_metrics, threshold_at
from benchmark.papers.fidelity import answering
from benchmark.report.pivot import Pivot
from benchmark.report.published import Figure, published
from benchmark.report.render.sheet import Box, Row, Sheet, plain_columns
from benchmark.report.results import figure_box
from benchmark.results.statistics import BySeed, spread
from benchmark.results.store import Result

KEPT = paths.REFERENCE / "operating_points.json"
"""Our recall at each point, for the reference's records whose rows are not at hand."""
COLUMNS = ["paper", "table", "dataset", "method", "false_rejects", "published", "ours", "sd", "n"]


@dataclass(frozen=True)
class Point:
    """A published row, and our recall at its false-reject rate."""

    figure: Figure
    """Where the published OOD recall stands."""
    false_rejects: float
    """As a share of the in-domain test rows."""
    ours: BySeed
    """Our OOD recall there."""


def implied_false_rejects(recall: float, f1: float, ood_rows: int, ind_rows: int) -> float:
    """F1 is 2 caught / (OOD rows + caught + false rejects). All but the rows are shares."""
    caught = recall * ood_rows
    return (2 * caught / f1 - ood_rows - caught) / ind_rows


def operating_points(pivots: Sequence[Pivot]) -> list[Point]:
    """One for each published row that has both figures. Ours come from stored rows."""
    results, kept, points = answering(pivots), json.loads(KEPT.read_bytes()), []
    for figure, recall in published().items():
        f1 = published().get(figure._replace(metric="ood_f1"))
        if figure.metric != "ood_recall" or figure.known_ratio < 1 or f1 is None:
            continue
        counts = catalogue()[figure.dataset].counts
        sizes = counts.out_of_scope[2], counts.test
        share = implied_false_rejects(float(recall) / 100, float(f1) / 100, *sizes)
        whole_rows = _in_whole_rows(figure, share)
        found = {
            seed: _recall_at(whole_rows, result, kept)
            for seed, result in results.get(figure, {}).items()
        }
        points.append(Point(figure, share, {s: r for s, r in found.items() if r is not None}))
    return points


def to_keep(pivots: Sequence[Pivot]) -> dict[str, float]:
    """The content of `KEPT`, for these tables."""
    results = answering(pivots)
    return {
        _name(results[point.figure][seed], _in_whole_rows(point.figure, point.false_rejects)): ours
        for point in operating_points(pivots)
        for seed, ours in point.ours.items()
    }


def _in_whole_rows(figure: Figure, false_rejects: float) -> float:
    rows = catalogue()[figure.dataset].counts.test
    return round(false_rejects * rows) / rows


def _name(result: Result, false_rejects: float) -> str:
    return f"{result.path.stem} {result.evaluation.key} {false_rejects:.6f}"


def _recall_at(false_rejects: float, result: Result, kept: dict[str, float]) -> float | None:
    if not (rows := result.rows()):
        return kept.get(_name(result, false_rejects))
    test, n_classes = rows["test"], len(result.record.classes)
    scored = Scored(test.scores, test.predicted, test.labels, n_classes)
    threshold = threshold_at(test.scores[~scored.is_ood], false_rejects)
    return decision_metrics(test.labels, scored.decide(threshold), n_classes)["ood_recall"]


def lines(points: Sequence[Point]) -> Iterator[dict[str, Any]]:
    """The lines of `operating_points.csv`."""
    for point in points:
        deviation = spread(point.ours)
        yield point.figure._asdict() | {
            "false_rejects": round(100 * point.false_rejects, 4),
            "published": float(published()[point.figure]),
            "ours": round(fmean(point.ours.values()), 4) if point.ours else None,
            "sd": deviation and round(deviation, 4),
            "n": len(point.ours),
        }


def sheets(points: Sequence[Point]) -> list[Sheet]:
    """A table of the points that we have rows for, if any."""
    rows = []
    for point in (point for point in points if point.ours):
        figure, printed = point.figure, published()[point.figure]
        ours = replace(figure_box(point.ours, "ood_recall"), published=printed)
        gap = fmean(point.ours.values()) - float(printed)
        boxes = [Box(f"{100 * point.false_rejects:.2f}"), ours, Box(f"{gap:+.2f}", gap)]
        name = f"Table {figure.table}, {catalogue()[figure.dataset].title}: {figure.method}"
        rows.append(Row(name, [*boxes, Box(str(len(point.ours)))]))
    caption = (
        "A published OOD recall and F1 imply a false-reject rate. This is our OOD recall at that "
        "rate, in percent, with the paper's in parentheses. It is a view, and explains no gap, "
        "since the paper's own figures set the threshold."
    )
    columns = plain_columns("False rejects", "OOD recall", "Gap", "Seeds")
    title = "UniNL at the paper's operating points"
    summary = "Our OOD recall at the false-reject rate that each published row implies, in percent."
    sheet = Sheet("operating_points", title, caption, "Row", columns, rows, summary=summary)
    return [sheet] if rows else []
