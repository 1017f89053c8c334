"""One figure that sets our means against all the published figures."""

from benchmark.papers.answers import Answers
from benchmark.papers.statements import papers, title
from benchmark.report.published import published
from benchmark.report.render import drawing
from benchmark.report.render.drawing import Picture
from benchmark.results.metric_names import is_seconds


def published_against_ours(answers: Answers) -> Picture:
    """Percentages and seconds have a panel each, and each published table has its own marker."""
    units = {figure: "s" if is_seconds(figure.metric) else "%" for figure in answers}
    shown = sorted(set(units.values()))
    figure, panels = drawing.panels(len(shown))
    tables = [table for table in papers().tables if any(f.is_in(table) for f in answers)]
    for number, table in enumerate(tables):
        found = [answer for answer in answers.values() if answer.figure.is_in(table)]
        theirs, ours = [float(answer.printed) for answer in found], [a.mean for a in found]
        axes, style = panels[shown.index(units[found[0].figure])], drawing.point_style(number)
        axes.scatter(theirs, ours, s=16, alpha=0.75, linewidths=0, label=title(table), **style)
    for axes, unit in zip(panels, shown, strict=True):
        ends = [min(axes.dataLim.extents), max(axes.dataLim.extents)]
        axes.plot(ends, ends, color=drawing.GREY, linewidth=0.8, zorder=0, label="Equal")
        if unit == "s":
            axes.set(xscale="log", yscale="log")
            axes.xaxis.set_major_formatter("{x:g}")
            axes.yaxis.set_major_formatter("{x:g}")
        axes.set(xlabel=f"Published ({unit})", ylabel=f"Ours ({unit})")
    drawing.legend_above(figure)
    caption = f"Our means against {len(answers)} of the {len(published())} published figures."
    return Picture("published_against_ours", caption, figure)
