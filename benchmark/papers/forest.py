"""The forest plot of the claims: a block for each claim, a line for each run, a column a view."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text

from benchmark.papers.claims import VIEWS, Finding, Gain
from benchmark.report.render.drawing import COLOURS, GREY, Picture
from benchmark.report.supplement import CLAIMS_FIGURE
from benchmark.results.metric_names import METRICS

LINE_HEIGHT, BLOCK_HEIGHT, WIDTH = 0.19, 0.4, 7.6
"""In inches."""
TICKS = (-50, -10, -2, 0, 2, 10, 50)
LOOKS = {"holds": (COLOURS[0], "o"), "unclear": ("#666666", "s"), "reversed": (COLOURS[1], "v")}
CAPTION = (
    "Every claim under every stored reading. A line is a run, with its seeds in parentheses, "
    "and a column a view. A filled mark is the gain over the paper's runner-up, and a hollow "
    "one that over our strongest rival, where it is smaller. A reading holds only if both do. "
    "A view is empty if it repeats the first, has no bearing on the claim or was not stored. "
    "The scale is logarithmic away from zero."
)


def claims_figure(findings: Sequence[Finding]) -> Picture:
    """The scale is linear near zero alone, since gains range from tenths of a point to fifty."""
    blocks = [list(dict.fromkeys(map(_line, finding.gains))) for finding in findings]
    heights = [LINE_HEIGHT * len(lines) + BLOCK_HEIGHT for lines in blocks]
    heights[0] += LINE_HEIGHT  # for the columns' headings
    figure = Figure((WIDTH, sum(heights) + 0.55), layout="constrained")
    ratios = list(map(len, blocks))
    grid = figure.subplots(
        len(blocks), len(VIEWS), sharex=True, squeeze=False, height_ratios=ratios
    )
    for finding, lines, panels in zip(findings, blocks, grid, strict=True):
        for view, axes in zip(VIEWS, panels, strict=True):
            _panel(axes, lines, [gain for gain in finding.gains if gain.view == view])
        panels[0].set_yticks(range(len(lines)), lines, fontsize=8)
        panels[0].set_title(" ", fontsize=8, pad=3)  # room for a title that is wider than the panel
        title = f"{finding.name} ({METRICS[finding.claim.metric]})"
        _above(panels[0], title, 0, 3, fontweight="bold").set_in_layout(False)
    for view, axes in zip(VIEWS, grid[0], strict=True):
        heading = view.name.replace(" (", "\n(").replace("'s ", "'s\n")
        _above(axes, heading[0].upper() + heading[1:], 0.5, 16, ha="center")
    figure.supxlabel("Gain in points, with its 95% interval over seeds", fontsize=8)
    figure.legend(handles=_key(), loc="outside upper center", ncols=5, fontsize=8)
    return Picture(CLAIMS_FIGURE, CAPTION, figure)


def _line(gain: Gain) -> str:
    return f"{gain.run} ({gain.lead.n})"


def _above(axes: Axes, text: str, x: float, points: float, **style: Any) -> Text:
    return axes.annotate(
        text, (x, 1), (0, points), "axes fraction", "offset points", size=8, **style
    )


def _panel(axes: Axes, lines: Sequence[str], gains: Sequence[Gain]) -> None:
    if not gains:
        axes.set_axis_off()
        return
    axes.axvline(gains[0].needed, color="black", linewidth=0.6)
    for place in range(0, len(lines), 2):
        axes.axhspan(place - 0.5, place + 0.5, color=GREY, alpha=0.12, linewidth=0)
    for gain in gains:
        colour, shape = LOOKS[gain.outcome]
        height = lines.index(_line(gain)) + (0.22 if gain.rival else -0.16)
        if gain.lead.has_interval:
            axes.plot(gain.lead.interval(), [height, height], color=colour, linewidth=1)
        face = "white" if gain.rival else colour
        axes.plot(gain.lead.mean, height, shape, color=colour, markerfacecolor=face, markersize=3.6)
        if gain.published is not None:
            axes.plot(gain.published, height, "x", color="black", markersize=4.5)
    axes.set(ylim=(len(lines) - 0.5, -0.5), yticks=[])
    axes.set_xscale("asinh", linear_width=1.5)
    axes.set_xticks(TICKS, map(str, TICKS))
    axes.minorticks_off()
    axes.grid(axis="x", color=GREY, alpha=0.3, linewidth=0.4)
    axes.tick_params(labelsize=7, length=2, pad=1.5, labelbottom=True)
    axes.spines["left"].set_visible(False)


def _key() -> list[Line2D]:
    key = [
        Line2D([], [], color=colour, marker=shape, markersize=4, linewidth=1, label=name.title())
        for name, (colour, shape) in LOOKS.items()
    ]
    hollow = Line2D([], [], color="black", marker="o", markerfacecolor="white", markersize=4)
    hollow.set(label="Against our strongest rival", linewidth=1)
    paper = Line2D([], [], color="black", marker="x", linestyle="", label="The paper")
    return [*key, hollow, paper]
