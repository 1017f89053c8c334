"""A forest plot: gains with their intervals, in blocks of lines and in columns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text

from benchmark.report.render.drawing import COLOURS, GREY

LINE_HEIGHT, BLOCK_HEIGHT, WIDTH = 0.19, 0.4, 7.6
"""In inches."""
TICKS = (-50, -10, -2, 0, 2, 10, 50)
LOOKS = {"holds": (COLOURS[0], "o"), "unclear": ("#666666", "s"), "reversed": (COLOURS[1], "v")}


class Mark(NamedTuple):
    """One gain."""

    line: str
    column: str
    mean: float
    interval: tuple[float, float] | None
    outcome: str
    rival: str | None
    """Named where the gain is a line's second, which is drawn hollow and below the first."""
    published: float | None


class Block(NamedTuple):
    """The gains of one claim, and the gain that it must exceed."""

    title: str
    marks: Sequence[Mark]
    needed: float

    @property
    def lines(self) -> list[str]:
        return list(dict.fromkeys(mark.line for mark in self.marks))


def forest(blocks: Sequence[Block], columns: Sequence[str]) -> Figure:
    """The scale is linear near zero alone, since gains range from tenths of a point to fifty."""
    heights = [LINE_HEIGHT * len(block.lines) + BLOCK_HEIGHT for block in blocks]
    heights[0] += LINE_HEIGHT  # for the columns' headings
    figure = Figure((WIDTH, sum(heights) + 0.55), layout="constrained")
    ratios = [len(block.lines) for block in blocks]
    grid = figure.subplots(
        len(blocks), len(columns), sharex=True, squeeze=False, height_ratios=ratios
    )
    for block, panels in zip(blocks, grid, strict=True):
        for column, axes in zip(columns, panels, strict=True):
            _panel(axes, block, [mark for mark in block.marks if mark.column == column])
        panels[0].set_yticks(range(len(block.lines)), block.lines, fontsize=8)
        panels[0].set_title(" ", fontsize=8, pad=3)  # room for a title that is wider than the panel
        _above(panels[0], block.title, 0, 3, fontweight="bold").set_in_layout(False)
    for column, axes in zip(columns, grid[0], strict=True):
        _above(axes, column[0].upper() + column[1:], 0.5, 16, ha="center")
    figure.supxlabel("Gain in points, with its 95% interval over seeds", fontsize=8)
    figure.legend(handles=_key(), loc="outside upper center", ncols=5, fontsize=8)
    return figure


def _above(axes: Axes, text: str, x: float, points: float, **style: Any) -> Text:
    return axes.annotate(
        text, (x, 1), (0, points), "axes fraction", "offset points", size=8, **style
    )


def _panel(axes: Axes, block: Block, marks: Sequence[Mark]) -> None:
    if not marks:
        axes.set_axis_off()
        return
    axes.axvline(block.needed, color="black", linewidth=0.6)
    for place in range(0, len(block.lines), 2):
        axes.axhspan(place - 0.5, place + 0.5, color=GREY, alpha=0.12, linewidth=0)
    for mark in marks:
        colour, shape = LOOKS[mark.outcome]
        height = block.lines.index(mark.line) + (0.22 if mark.rival else -0.16)
        if mark.interval:
            axes.plot(mark.interval, [height, height], color=colour, linewidth=1)
        face = "white" if mark.rival else colour
        axes.plot(mark.mean, height, shape, color=colour, markerfacecolor=face, markersize=3.6)
        if mark.published is not None:
            axes.plot(mark.published, height, "x", color="black", markersize=4.5)
    axes.set(ylim=(len(block.lines) - 0.5, -0.5), yticks=[])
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
    return [
        *key,
        hollow,
        Line2D([], [], color="black", marker="x", linestyle="", label="The paper"),
    ]
