"""A table's main metric over each option that its suite gives a list of values for."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from matplotlib.axes import Axes

from benchmark.report.pivot import Pivot
from benchmark.report.render import drawing
from benchmark.report.render.drawing import Picture
from benchmark.results.entries import AXES, Entry, group, method_name
from benchmark.results.metric_names import is_seconds, metric_title

MOST_PANELS, MOST_LINES, MOST_TICKS = 9, 12, 8
WIDE_RANGE = 30
"""Values that span this factor or more lie on a logarithmic axis."""


def sweep_figures(pivot: Pivot) -> Iterator[Picture]:
    """A figure for each swept option. It also shows the cells that validation passed over."""
    table, source = pivot.table, pivot.source
    by_option: dict[str, list[Entry]] = {}
    for entry in chain(*table.candidates(source.manifest.entries).values()):
        for option in entry.swept:
            if source.values(entry, pivot.main_metric, table.part):
                by_option.setdefault(option, []).append(entry)
    for option, entries in by_option.items():
        if len({entry.swept[option] for entry in entries}) > 1:
            yield _sweep(pivot, option, entries)


def _sweep(pivot: Pivot, option: str, entries: Sequence[Entry]) -> Picture:
    metric, part = pivot.main_metric, pivot.table.part
    # A swept axis that the table has for its columns goes along x, and not into panels.
    panel_axes = [axis for axis in pivot.table.columns if axis != option.partition(".")[0]]
    settings = group(entries, panel_axes)
    line_axes = [axis for axis in AXES if axis not in panel_axes]
    lines = _lines(entries, option, line_axes)
    places = _places([entry.swept[option] for entry in entries])

    figure, panels = drawing.panels(min(len(settings), MOST_PANELS))
    for axes, (column, setting) in zip(panels, settings.items(), strict=False):
        for number, (name, members) in enumerate(list(lines.items())[:MOST_LINES]):
            points = {
                places[entry.swept[option]]: list(pivot.source.values(entry, metric, part).values())
                for entry in setting
                if entry in members
            }
            if points:
                drawing.curve(axes, points, name, number)
        _mark_values(axes, places)
        title = pivot.heading(column) if column in pivot.grid.columns else ", ".join(column)
        unit = "" if is_seconds(metric) else " (%)"
        axes.set(title=drawing.wrapped(title), xlabel=option, ylabel=metric_title(metric) + unit)
    drawing.legend_above(figure)
    seeds = max(len(pivot.source.values(entry, metric, part)) for entry in entries)
    spread = "mean and SD over seeds" if seeds > 1 else "one seed"
    caption = f"{pivot.title}: {metric_title(metric)} on {part} over {option}; {spread}."
    if len(lines) > MOST_LINES:
        caption += f" It shows the first {MOST_LINES} of {len(lines)} methods."
    if len(settings) > MOST_PANELS:
        caption += f" It shows the first {MOST_PANELS} of {len(settings)} settings."
    return Picture(f"{pivot.name}_over_{option.replace('.', '_')}", caption, figure)


def _lines(entries: Sequence[Entry], option: str, axes: Sequence[str]) -> dict[str, list[Entry]]:
    """The cells that differ in the option alone, by a name that tells them from the others."""
    swept_axis, _, key = option.partition(".")
    naming = [axis for axis in axes if axis == swept_axis or len(group(entries, [axis])) > 1]
    lines: dict[str, list[Entry]] = {}
    for entry in entries:
        parts = {axis: entry.shown(axis) for axis in naming}
        parts[swept_axis] = _without(parts[swept_axis], key, entry.swept[option])
        name = method_name(list(parts.values()))
        lines.setdefault(f"{name} (upper bound)" if entry.is_oracle else name, []).append(entry)
    return lines


def _without(spelled: str, key: str, value: str) -> str:
    """`knn(k=10)` without `k` is `knn`. An option at its default is not spelled to begin with."""
    for found in re.finditer(rf"(?<=[(,]){re.escape(key)}=(\[[^\]]*\]|[^,()]*)", spelled):
        is_number = _number(value) is not None
        if found[1] == value or (is_number and _number(found[1]) == _number(value)):
            rest = spelled[: found.start()] + spelled[found.end() :]
            return rest.replace("(,", "(").replace(",,", ",").replace(",)", ")").replace("()", "")
    return spelled


def _places(values: Sequence[str]) -> dict[str, float]:
    """Each value's place on the x axis: its number if all are numbers, and else its position."""
    numbers = {value: number for value in values if (number := _number(value)) is not None}
    if numbers.keys() == set(values):
        return numbers
    return {value: place for place, value in enumerate(dict.fromkeys(values))}


def _mark_values(axes: Axes, places: dict[str, float]) -> None:
    low, high = min(places.values()), max(places.values())
    if low > 0 and high / low >= WIDE_RANGE:
        axes.set_xscale("log")
        axes.minorticks_off()
    are_numbers = all(_number(value) is not None for value in places)
    if are_numbers and len(places) > MOST_TICKS:
        return
    axes.set_xticks(list(places.values()), map(drawing.wrapped, places))
    if sum(map(len, places)) > 24:
        for label in axes.get_xticklabels():
            label.set(rotation=30, horizontalalignment="right")


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
