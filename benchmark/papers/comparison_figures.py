"""Figures that set our results against the published ones."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from benchmark.core.features import Array
from benchmark.data.catalogue import catalogue
from benchmark.methods.metrics import recall_at
from benchmark.papers.claims import VIEWS, Finding
from benchmark.papers.fidelity import Answers, answering, paired_with_paper
from benchmark.papers.operating_points import Point
from benchmark.papers.statements import NAMES, papers, title
from benchmark.report.pivot import Pivot
from benchmark.report.published import Figure, published
from benchmark.report.render import drawing
from benchmark.report.render.drawing import Picture
from benchmark.report.render.forest import Block, Mark, forest
from benchmark.report.supplement import CLAIMS_FIGURE
from benchmark.results.metric_names import METRICS, is_seconds
from benchmark.results.store import Result

Pairs = Mapping[Figure, tuple[float, float]]
"""Our mean and the published figure."""


def comparison_figures(
    pivots: Sequence[Pivot], ours: Answers, points: Sequence[Point]
) -> Iterator[Picture]:
    """Every published figure against ours, and the published operating points."""
    by_table = {title(t): pairs for t in papers().tables if (pairs := paired_with_paper(ours, t))}
    if by_table:
        yield _all_figures(by_table)
    yield from _trade_offs(points, answering(pivots))


def claims_figure(found: Sequence[Finding]) -> Picture:
    """Every gain of every claim."""
    columns = {view: view.name.replace(" (", "\n(").replace("'s ", "'s\n") for view in VIEWS}
    blocks = []
    for finding in found:
        marks = []
        for gain in finding.gains:
            interval = gain.lead.interval() if gain.lead.has_interval else None
            place = f"{gain.run} ({gain.lead.n})", columns[gain.view]
            marks.append(
                Mark(*place, gain.lead.mean, interval, gain.outcome, gain.rival, gain.published)
            )
        heading = f"{finding.name} ({METRICS[finding.claim.metric]})"
        blocks.append(Block(heading, marks, finding.claim.needed))
    caption = (
        "Every claim under every stored reading. A line is a run, with its seeds in parentheses, "
        "and a column a view. A filled mark is the gain over the paper's runner-up, and a hollow "
        "one that over our strongest rival, where it is smaller. A reading holds only if both do. "
        "A view is empty if it repeats the first, has no bearing on the claim or was not stored. "
        "The scale is logarithmic away from zero."
    )
    return Picture(CLAIMS_FIGURE, caption, forest(blocks, list(columns.values())))


def _all_figures(by_table: Mapping[str, Pairs]) -> Picture:
    """Percentages and seconds have a panel each."""
    units = {name: _unit(pairs) for name, pairs in by_table.items()}
    shown = sorted(set(units.values()))
    figure, panels = drawing.panels(len(shown))
    for number, (name, pairs) in enumerate(by_table.items()):
        _scatter(panels[shown.index(units[name])], list(pairs.values()), name, number)
    for axes, unit in zip(panels, shown, strict=True):
        _diagonal(axes, unit)
    drawing.legend_above(figure)
    count = sum(map(len, by_table.values()))
    caption = f"Our means against {count} of the {len(published())} published figures."
    return Picture("published_against_ours", caption, figure)


def _unit(pairs: Pairs) -> str:
    return "s" if any(is_seconds(figure.metric) for figure in pairs) else "%"


def _scatter(axes: Axes, pairs: Sequence[tuple[float, float]], label: str, number: int) -> None:
    ours, theirs = zip(*pairs, strict=True)
    style = drawing.point_style(number)
    axes.scatter(theirs, ours, s=16, alpha=0.75, linewidths=0, label=label, **style)


def _diagonal(axes: Axes, unit: str) -> None:
    """The line on which both are equal, across all the points that have been drawn."""
    ends = [min(axes.dataLim.extents), max(axes.dataLim.extents)]
    axes.plot(ends, ends, color=drawing.GREY, linewidth=0.8, zorder=0, label="Equal")
    if unit == "s":
        axes.set(xscale="log", yscale="log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_major_formatter("{x:g}")
    axes.set(xlabel=f"Published ({unit})", ylabel=f"Ours ({unit})")


def _trade_offs(
    points: Sequence[Point], results: Mapping[Figure, Mapping[int, Result]]
) -> Iterator[Picture]:
    """One figure for each published table and data set."""
    settings: dict[tuple[str, int, str], list[Point]] = {}
    for point in points:
        if results.get(point.figure):
            settings.setdefault(point.figure[:3], []).append(point)
    for (paper, table, dataset), own in settings.items():
        heading = f"{NAMES[paper]}, Table {table}, {catalogue()[dataset].title}"
        yield _trade_off(f"{paper}_table{table}_{dataset}_trade_off", heading, own, results)


def _trade_off(
    name: str, heading: str, points: Sequence[Point], results: Mapping[Figure, Mapping[int, Result]]
) -> Picture:
    """Rows such as `MSP / CE` have a panel for each scorer, and a curve for each loss."""
    by_scorer: dict[str, dict[str, Point]] = {}
    for point in points:
        scorer, _, loss = point.figure.method.rpartition(" / ")
        by_scorer.setdefault(scorer, {})[loss] = point
    losses = list(dict.fromkeys(loss for own in by_scorer.values() for loss in own))
    shares = np.linspace(0, max(0.1, 1.5 * max(point.false_rejects for point in points)), 101)
    figure, panels = drawing.panels(len(by_scorer))
    for axes, (scorer, own) in zip(panels, by_scorer.items(), strict=True):
        for loss, point in own.items():
            number = losses.index(loss)
            curves = [_recalls(result, shares) for result in results[point.figure].values()]
            mean = np.mean(curves, axis=0)
            drawing.recall_curve(axes, 100 * shares, mean, f"{loss}, ours", number)
            place = 100 * point.false_rejects, float(published()[point.figure])
            style = drawing.point_style(number)
            axes.scatter(*place, label=f"{loss}, published", zorder=3, edgecolors="black", **style)
        axes.set_title(scorer)
    drawing.legend_above(figure)
    caption = (
        f"{heading}: OOD recall against false rejects, as the mean over seeds. Each published "
        "recall is marked at the false rejects that its row implies."
    )
    if any(len(point.ours) < len(results[point.figure]) for point in points):
        caption += " Where a record has no rows, the curve comes from its histogram of scores."
    return Picture(name, caption, figure)


def _recalls(result: Result, false_rejects: Array) -> Array:
    """The OOD recall at each share of false rejects."""
    if not (rows := result.rows()):
        coarse = drawing.roc_points(result.evaluation.histogram.content())
        return np.asarray(np.interp(100 * false_rejects, *coarse))
    scores, is_ood = rows["test"].scores, rows["test"].labels == len(result.record.classes)
    ind, ood = scores[~is_ood], scores[is_ood]
    return np.array([recall_at(ind, ood, share) for share in false_rejects])
