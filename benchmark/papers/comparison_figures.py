"""Figures that set our results against the published ones."""

from collections.abc import Iterator, Mapping, Sequence

from matplotlib.axes import Axes

from benchmark.papers.claims import VIEWS, Finding
from benchmark.papers.fidelity import Answers, paired_with_paper
from benchmark.papers.statements import papers, title
from benchmark.report.published import Figure, published
from benchmark.report.render import drawing
from benchmark.report.render.drawing import Picture
from benchmark.report.render.forest import Block, Mark, forest
from benchmark.report.supplement import CLAIMS_FIGURE
from benchmark.results.metric_names import METRICS, is_seconds

Pairs = Mapping[Figure, tuple[float, float]]
"""Our mean and the published figure."""


def comparison_figures(ours: Answers) -> Iterator[Picture]:
    """Every published figure against ours, if we have any."""
    by_table = {title(t): pairs for t in papers().tables if (pairs := paired_with_paper(ours, t))}
    if by_table:
        yield _all_figures(by_table)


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
