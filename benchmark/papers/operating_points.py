"""Our OOD recall at the false-reject rate that a published row implies.

A row's OOD recall and F1 fix its confusion matrix. Reading our scores at the same rate compares the
two models without the noise of our threshold.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from benchmark.core import paths
from benchmark.data.catalogue import catalogue
from benchmark.methods.metrics import recall_at
from benchmark.papers.answers import Answer, answering_cells
from benchmark.papers.reruns import Cell
from benchmark.report.pivot import Pivot
from benchmark.report.published import Figure, published
from benchmark.report.render.sheet import Box, Row, Sheet, plain_columns
from benchmark.report.results import figure_box

KEPT = paths.REFERENCE / "operating_points.json"
"""Our recall at each point, for the reference's records whose rows are not at hand."""
COLUMNS = ["paper", "table", "dataset", "method", "false_rejects", "published", "ours", "sd", "n"]


class Point(NamedTuple):
    """A published OOD recall, and ours at the false-reject rate that its row implies."""

    answer: Answer
    false_rejects: float
    """As a share of the in-domain test rows."""
    to_keep: dict[str, float]
    """Our recalls again, under their names in `KEPT`."""

    def line(self) -> dict[str, Any]:
        """Its line of `operating_points.csv`."""
        return self.answer.line() | {"false_rejects": round(100 * self.false_rejects, 4)}


def implied_false_rejects(recall: float, f1: float, ood_rows: int, ind_rows: int) -> float:
    """F1 is 2 caught / (OOD rows + caught + false rejects). All but the rows are shares."""
    caught = recall * ood_rows
    return (2 * caught / f1 - ood_rows - caught) / ind_rows


def points(cells: Mapping[Figure, Cell]) -> Iterator[Point]:
    """One for each published row that has both figures. Ours come from the cells' stored rows."""
    kept = json.loads(KEPT.read_bytes())
    for figure, recall in published().items():
        f1 = published().get(figure._replace(metric="ood_f1"))
        if figure.metric != "ood_recall" or figure.known_ratio < 1 or f1 is None:
            continue
        counts, cell = catalogue()[figure.dataset].counts, cells.get(figure)
        sizes = counts.out_of_scope[2], counts.test
        share = implied_false_rejects(float(recall) / 100, float(f1) / 100, *sizes)
        in_whole_rows = round(share * counts.test) / counts.test
        by_seed, by_name = {}, {}
        for seed, result in cell.source.results(cell.entry).items() if cell else ():
            name = f"{result.path.stem} {result.evaluation.key} {in_whole_rows:.6f}"
            if rows := result.rows():
                scores = rows["test"].scores
                is_ood = rows["test"].labels == len(result.record.classes)
                kept[name] = round(recall_at(scores[~is_ood], scores[is_ood], in_whole_rows), 4)
            if name in kept:
                by_seed[seed] = by_name[name] = kept[name]
        yield Point(Answer(figure, by_seed), share, by_name)


def to_keep(pivots: Sequence[Pivot]) -> dict[str, float]:
    """The content of `KEPT`, for these tables."""
    found = points(answering_cells(pivots))
    return {name: recall for point in found for name, recall in point.to_keep.items()}


def sheets(found: Sequence[Point]) -> list[Sheet]:
    """A table of the points that we have rows for, if any."""
    rows = []
    for answer, false_rejects, _ in (point for point in found if point.answer.values):
        figure, gap = answer.figure, answer.mean - float(answer.printed)
        ours = replace(figure_box(answer.values), published=answer.printed)
        boxes = [Box(f"{100 * false_rejects:.2f}"), ours, Box(f"{gap:+.2f}", gap)]
        name = f"Table {figure.table}, {catalogue()[figure.dataset].title}: {figure.method}"
        rows.append(Row(name, [*boxes, Box(str(len(answer.values)))]))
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
