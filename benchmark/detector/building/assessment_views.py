"""An assessment for a person: as tables in a terminal, and as a plot."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tabulate import tabulate

from benchmark.core import stamps
from benchmark.core.errors import InputError
from benchmark.core.terminal import one_line
from benchmark.detector.building.assessment import METRICS, Assessment, Findings

log = logging.getLogger(__name__)

_UNSTAMPED_PLOT = re.compile(
    rb"\x89PNG.{8}IHDR\0\0\x02\x49.{17}"  # 585 pixels wide
    rb"tEXtSoftware\0Matplotlib.{,99}"
    rb"pHYs\0\0\x13\xfe.*IEND.{4}",  # 130 dots an inch
    re.DOTALL,
)
"""Matches a plot from a release that wrote no stamps, unless an image editor has saved it."""


def as_text(findings: Findings) -> Iterator[str]:
    """The details first, so that the metrics and the verdict are what stays on the screen."""
    yield from _section("By intent", findings["by_intent"])
    yield from _section("Confused intents", findings["confusions"])
    yield from _section("Worst mistakes", findings["mistakes"])
    if against := findings.get("against"):
        counts = f"{against['fixed']} now right, {against['broken']} now wrong"
        yield from _section(f"Changed answers: {counts}", against["examples"])
    yield from _section("OOD recall at other budgets of false rejects", findings["trade_off"])
    title = (
        f"{findings['rows']} rows, of which {findings['ood_rows']} are out of domain, in percent"
    )
    yield from _section(title, list(_metric_lines(findings)))
    if new := findings.get("new_rows"):
        columns = {"value": new} | ({"before": new["before"]} if "before" in new else {})
        lines = [
            {"metric": title} | {heading: values[name] for heading, values in columns.items()}
            for name, title in METRICS.items()
        ]
        yield from _section(f"The {new['rows']} rows that are no copy of a learned one", lines)
    for outcome in findings["requirements"]:
        value = outcome["value"]
        found = "these rows can't give it" if value is None else f"it is {value:.2f}"
        yield f"{'Met' if outcome['met'] else 'NOT MET'}: {outcome['requirement']} ({found})"


def _metric_lines(findings: Findings) -> Iterator[dict[str, Any]]:
    for name, title in METRICS.items():
        line = {"metric": title, "value": findings[name], "95% interval": _span(findings, name)}
        if against := findings.get("against"):
            line |= {"before": against["before"][name], "change": against["change"][name]}
            line["its 95% interval"] = _span(against, name)
        yield line


def _span(findings: Findings, metric: str) -> str | None:
    interval = findings["intervals"].get(metric)
    return "{:.2f} to {:.2f}".format(*interval) if interval else None


def _section(title: str, lines: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    if lines:
        headings = [key.replace("_", " ").replace("ood", "OOD") for key in lines[0]]
        rows = [[_shown(value) for value in line.values()] for line in lines]
        yield f"{title}\n\n{tabulate(rows, headings, disable_numparse=True)}\n"


def _shown(value: object) -> str:
    if value is None:
        return "\N{EN DASH}"
    if isinstance(value, float):
        return f"{value:.2f}" if abs(value) < 1e6 else f"{value:.2g}"
    return one_line(str(value), 50)


def plot(assessments: Mapping[str, Assessment], path: Path) -> None:
    """OOD recall against false rejects, with each detector's own threshold marked."""
    from benchmark.report.render import drawing

    if (kind := path.suffix.lower().removeprefix(".")) not in ("png", "pdf", "svg"):
        raise InputError(f"a plot is a .png, .pdf or .svg file, and {path} is none")
    if not all(assessment.has_both_kinds for assessment in assessments.values()):
        log.warning("there is no plot, since it takes both in-domain and out-of-domain rows")
        return
    with drawing.house_style():
        figure, (axes,) = drawing.panels(1)
        for number, (name, assessment) in enumerate(assessments.items()):
            rows = assessment.scored
            drawing.trade_off(
                axes, rows.scores[~rows.is_ood], rows.scores[rows.is_ood], name, number
            )
            metrics = assessment.metrics()
            x, y = metrics["false_rejects"] or 0, metrics["ood_recall"] or 0
            axes.scatter(x, y, label=f"{name}'s threshold", zorder=3, **drawing.point_style(number))
        drawing.legend_above(figure)
        content = drawing.Picture(path.stem, "", figure).render(kind)
    stamps.write(path.parent, {path.name: content}, _UNSTAMPED_PLOT.fullmatch)
    log.info("The plot of OOD recall against false rejects is in %s", path)
