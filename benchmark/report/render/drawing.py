"""The kinds of plot that figures are made of, in one style."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmark.core.features import Array
from benchmark.methods.metrics import recall_at

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes tell the rest apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("-", "--", ":", "-.")
MARKERS = "os^DvP<>*h"
GREY = "#999999"
LEGEND_LINE = 0.19
"""In inches."""
NAME_WIDTH = 40
OFF_THE_SCALE = 1e15
"""A text with no known word scores far above this, and no other text comes near it."""
STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,
    "pdf.fonttype": 42,
}


@dataclass(frozen=True)
class Picture:
    """A figure with its file name and caption."""

    name: str
    caption: str
    figure: Figure

    def render(self, kind: str) -> bytes:
        """The file, where `kind` is `png` or `pdf`."""
        image = io.BytesIO()
        undated = {"CreationDate": None} if kind == "pdf" else {}
        self.figure.savefig(image, format=kind, dpi=130, metadata=undated)
        self.figure.set_layout_engine("none")  # laid out once, for every format
        return image.getvalue()


@contextmanager
def house_style() -> Iterator[None]:
    """Figures are drawn and rendered inside this."""
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script the font lacks
        yield


def panels(count: int) -> tuple[Figure, list[Axes]]:
    """An empty figure of so many panels."""
    across = 2 if count == 4 else min(count, 3)
    down = math.ceil(count / across)
    width = max(3.2 * across, 4.5)
    figure = Figure((width, 3.3 if down == 1 else 2.7 * down), layout="constrained")
    return figure, [figure.add_subplot(down, across, place + 1) for place in range(count)]


def legend_above(figure: Figure) -> None:
    """One legend for all panels, above them, where a narrow screen shows it too."""
    artists = [a for axes in figure.axes for a in (*axes.lines, *axes.collections, *axes.patches)]
    by_label = {str(artist.get_label()): artist for artist in artists if artist.get_label()}
    named = {name: artist for name, artist in by_label.items() if not name.startswith("_child")}
    names = [wrapped(name) for name in named]
    across = 2 if max(map(len, names), default=0) < 20 or figure.get_figwidth() > 6 else 1
    lines = math.ceil(sum(len(name.splitlines()) for name in names) / across)
    figure.set_figheight(figure.get_figheight() + LEGEND_LINE * lines)
    figure.legend(named.values(), names, loc="outside upper left", ncols=across, fontsize=8)


def line_style(number: int) -> dict[str, Any]:
    """Neighbouring lines differ in their dashes as well as in colour."""
    return {"color": COLOURS[number % len(COLOURS)], "linestyle": DASHES[number % len(DASHES)]}


def point_style(number: int) -> dict[str, Any]:
    """Neighbouring points differ in shape as well as in colour."""
    return {"color": COLOURS[number % len(COLOURS)], "marker": MARKERS[number % len(MARKERS)]}


def density(axes: Axes, histogram: Mapping[str, Any], kind: str, label: str, number: int) -> None:
    """The histogram of `ind` or `ood` rows. An outer bin with a very long tail is drawn in part."""
    edges, counts = np.array(histogram["edges"]), np.array(histogram[kind])
    shares = np.r_[0, counts.cumsum()] / max(counts.sum(), 1)
    on_scale = edges < OFF_THE_SCALE
    edges, shares = edges[on_scale], shares[on_scale]
    axes.set_ylabel("Density")
    if len(edges) < 3:
        return
    reach = (edges[-2] - edges[1]) / 2
    low, high = max(edges[0], edges[1] - reach), min(edges[-1], edges[-2] + reach)
    grid = np.linspace(low, high, 41) if low < high else low + np.array([-0.5, 0.5])
    heights = np.diff(np.interp(grid, edges, shares)) / np.diff(grid)
    axes.stairs(heights, grid, fill=True, color=COLOURS[number], alpha=0.15)
    axes.stairs(heights, grid, label=label, **line_style(number))


def distributions(axes: Axes, histogram: Mapping[str, Any], title: str, score: str) -> None:
    """The scores of in-domain and of OOD rows. `score` names the x axis."""
    for number, kind in enumerate(("ind", "ood")):
        density(axes, histogram, kind, kind.upper(), number)
    if histogram["edges"][-1] >= OFF_THE_SCALE:
        score += "\n(texts with no known word are off the scale)"
    axes.set(title=wrapped(title), xlabel=score)


def roc_points(histogram: Mapping[str, Any]) -> tuple[Array, Array]:
    """False rejects and OOD recall in percent, for a threshold at each edge of a histogram."""
    ind, ood = (np.r_[0, np.cumsum(histogram[kind][::-1])] for kind in ("ind", "ood"))
    return 100 * ind / max(ind[-1], 1), 100 * ood / max(ood[-1], 1)


def recall_curve(axes: Axes, false_rejects: Array, recalls: Array, label: str, number: int) -> None:
    """OOD recall against false rejects, both in percent."""
    axes.plot(false_rejects, recalls, label=label, linewidth=1.1, **line_style(number))
    axes.set(xlabel="False rejects (% of in-domain rows)", ylabel="OOD recall (%)", ylim=(0, 102))


def trade_off(axes: Axes, ind: Array, ood: Array, label: str, number: int) -> None:
    """OOD recall against false rejects of up to 50%, from every row's score."""
    shares = np.linspace(0, 0.5, 201)
    recalls = np.array([recall_at(ind, ood, share) for share in shares])
    recall_curve(axes, 100 * shares, recalls, label, number)


def feature_maps(probes: Mapping[str, Mapping[str, Any]]) -> Figure:
    """A panel for each t-SNE probe, under its title."""
    figure, all_axes = panels(len(probes))
    for axes, (title, probe) in zip(all_axes, probes.items(), strict=True):
        groups: list[Any] = [("OOD", probe["ood"], {"color": GREY, "marker": "x"})]
        groups += [(*named, point_style(n)) for n, named in enumerate(probe["classes"].items())]
        for name, points, style in groups:
            xs, ys = np.reshape(points, (-1, 2)).T
            axes.scatter(xs, ys, s=9, label=name, **style)
        axes.set(title=wrapped(title), xlabel="t-SNE 1", ylabel="t-SNE 2", xticks=[], yticks=[])
    legend_above(figure)
    return figure


def curve(axes: Axes, points: Mapping[float, Sequence[float]], label: str, number: int) -> None:
    """The mean at each x, with one standard deviation where there are several seeds."""
    xs, style = sorted(points), point_style(number) | line_style(number)
    means = np.array([fmean(points[x]) for x in xs])
    spreads = [stdev(points[x]) if len(points[x]) > 1 else 0.0 for x in xs]
    axes.vlines(xs, means - spreads, means + spreads, color=style["color"], linewidth=0.8)
    axes.plot(xs, means, label=label, markersize=4, **style)


def wrapped(name: str) -> str:
    """A name on lines that fit a legend or a panel's title."""
    if len(name) > NAME_WIDTH:
        name = re.sub(r",(?=\S)", ", ", name)  # so that a line can end between two options
    return textwrap.fill(name, NAME_WIDTH, max_lines=4, placeholder="\N{HORIZONTAL ELLIPSIS}")
