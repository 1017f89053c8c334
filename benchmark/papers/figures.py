"""UniNL's Figures 2 to 7 and the GDA paper's 2 and 3, each where its records exist."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from benchmark.core import spelling
from benchmark.papers.statements import source_of
from benchmark.report.render import drawing
from benchmark.report.render.drawing import Picture
from benchmark.results.entries import Entry
from benchmark.results.metric_names import METRICS
from benchmark.results.source import Source

LOSSES = {"CE": "ce", "SCL": "scl+ce", "KNCL": "kncl+ce"}
SCORES = {"gda": "Squared Mahalanobis distance", "knn": "Mean distance to the 5 nearest rows"}
POOLED = " The tails are stored as wide bins, which show as flat shelves."
SPREAD = " A point is the mean over the seeds that have run, and a bar their SD."


def paper_figures(sources: Sequence[Source]) -> Iterator[Picture]:
    """Those of the papers' figures that these suites give."""
    for name, suite, draw, caption in _FIGURES:
        if (source := source_of(sources, suite)) and (figure := draw(source)):
            yield Picture(name, f"{caption} From {source.origin}.", figure)


def _score_pair(source: Source, *cells: tuple[str, str]) -> Figure | None:
    results = [source.first_result(loss=LOSSES[loss], scorer=scorer) for loss, scorer in cells]
    if not all(results):
        return None
    figure, panels = drawing.panels(len(cells))
    for axes, (loss, scorer), result in zip(panels, cells, filter(None, results), strict=True):
        title = f"{loss} with {scorer.upper()}, AUROC {result.metrics()['auroc']:.1f}"
        drawing.distributions(axes, result.evaluation.histogram.content(), title, SCORES[scorer])
    drawing.legend_above(figure)
    return figure


def _probed(source: Source, probe: str, losses: Sequence[str]) -> dict[str, dict[str, Any]]:
    results = {name: source.first_result(loss=LOSSES[name]) for name in losses}
    return {name: p.findings for name, r in results.items() if r for p in source.probes(r, probe)}


def _similarities(source: Source) -> Figure | None:
    if not (probes := _probed(source, "similarity", list(LOSSES))):
        return None
    figure, (axes,) = drawing.panels(1)
    for number, (loss, probe) in enumerate(probes.items()):
        drawing.density(axes, probe, "ood", f"{loss}, mean {probe['ood_mean']:.3f}", number)
    axes.set_xlabel("Mean cosine similarity to the 5 nearest training rows")
    drawing.legend_above(figure)
    return figure


def _maps(probes: dict[str, dict[str, Any]]) -> Figure | None:
    if not probes:
        return None
    figure, panels = drawing.panels(len(probes))
    for axes, (title, probe) in zip(panels, probes.items(), strict=True):
        drawing.scatter_map(axes, probe, title)
    drawing.legend_above(figure)
    return figure


def _spaces(source: Source) -> Figure | None:
    result = source.first_result(dataset="snips", known_ratio="0.75", loss="lmcl")
    probes = source.probes(result, "tsne") if result else []
    return _maps({f"{p.probe['space']['distance'].title()} space": p.findings for p in probes})


def _option(spelled: str, name: str, default: int) -> int:
    return int(spelling.parse(spelling.split(spelled, "+")[0]).get(name, default))


def _under(source: Source, **rules: str) -> list[Entry]:
    """The cells with results, of each named scorer under its rule."""
    return [
        entry
        for entry in source.manifest.entries
        if rules.get(spelling.parse(entry.names["scorer"])["name"]) == entry.names["threshold"]
        and source.values(entry, "ood_f1")
    ]


def _batch_and_k(source: Source) -> Figure | None:
    cells = {}
    for entry in _under(source, knn="val_ind_f1"):
        loss = entry.names["loss"]
        cells[_option(loss, "batch_size", 200), _option(loss, "k", 5)] = entry
    if not cells:
        return None
    sizes, ks = (sorted(set(values)) for values in zip(*cells, strict=True))
    figure, panels = drawing.panels(2)
    for axes, metric in zip(panels, ("ood_f1", "auroc"), strict=True):
        grid = np.full((len(sizes), len(ks)), np.nan)
        for (size, k), entry in cells.items():
            place = sizes.index(size), ks.index(k)
            grid[place] = fmean(source.values(entry, metric).values())
            axes.text(place[1], place[0], f"{grid[place]:.1f}", ha="center", va="center")
        low, high = np.nanmin(grid), np.nanmax(grid)
        axes.imshow(grid, cmap="Blues", vmin=low, vmax=2 * high - low + 1e-9, aspect="auto")
        axes.set_xticks(range(len(ks)), map(str, ks))
        axes.set_yticks(range(len(sizes)), map(str, sizes))
        axes.set(title=f"{METRICS[metric]} (%)", xlabel="K of KNCL", ylabel="Batch size")
    return figure


def _curves(source: Source, points: dict[tuple[str, float], Entry], label: str) -> Figure | None:
    if not points:
        return None
    figure, panels = drawing.panels(2)
    for axes, metric in zip(panels, ("ood_f1", "auroc"), strict=True):
        lines: dict[str, dict[float, list[float]]] = {}
        for (line, x), entry in points.items():
            lines.setdefault(line, {})[x] = list(source.values(entry, metric).values())
        for number, (line, values) in enumerate(lines.items()):
            drawing.curve(axes, values, line, number)
        axes.set(xlabel=label, ylabel=f"{METRICS[metric]} (%)")
    drawing.legend_above(figure)
    return figure


def _scorer_k(source: Source) -> Figure | None:
    names = {loss: name for name, loss in LOSSES.items()}
    points = {
        (names[entry.shown("loss")], float(_option(entry.names["scorer"], "k", 5))): entry
        for entry in _under(source, knn="val_ind_f1")
        if entry.shown("loss") in names
    }
    return _curves(source, points, "K of the KNN score")


def _data_size(source: Source) -> Figure | None:
    names = {"lof": "LOF", "n_plus_one": "N+1", "gda": "GDA"}
    points = {}
    for entry in _under(source, lof="native", n_plus_one="native", gda="val_ood_f1"):
        if entry.shown("loss") != "Eq. 1":
            name = names[spelling.parse(entry.names["scorer"])["name"]]
            points[name, 100 * float(entry.names["train_fraction"])] = entry
    return _curves(source, points, "In-domain training rows (%)")


_FIGURES: list[tuple[str, str, Callable[[Source], Figure | None], str]] = [
    (
        "uninl_figure2",
        "clinc_full",
        lambda source: _score_pair(source, ("SCL", "gda"), ("KNCL", "gda")),
        "UniNL, Figure 2: GDA scores after SCL and after KNCL, under the first seed." + POOLED,
    ),
    (
        "uninl_figure3",
        "clinc_full",
        lambda source: _score_pair(source, ("KNCL", "gda"), ("KNCL", "knn")),
        "UniNL, Figure 3: GDA and KNN scores after KNCL, under the first seed." + POOLED,
    ),
    (
        "uninl_figure4",
        "clinc_full",
        _similarities,
        "UniNL, Figure 4: how near OOD rows lie to training rows, under the first seed." + POOLED,
    ),
    (
        "uninl_figure5",
        "clinc_full",
        lambda source: _maps(_probed(source, "tsne", ["SCL", "KNCL"])),
        "UniNL, Figure 5: ten intents and OOD rows, under the first seed.",
    ),
    (
        "uninl_figure6",
        "uninl_k",
        _batch_and_k,
        "UniNL, Figure 6: KNCL's batch size and K, on a shortened schedule.",
    ),
    (
        "uninl_figure7",
        "clinc_full",
        _scorer_k,
        "UniNL, Figure 7: the K of the KNN score." + SPREAD,
    ),
    (
        "gda_figure2",
        "gda_table2",
        _spaces,
        "GDA paper, Figure 2: LMCL features of SNIPS-75%, under the first seed.",
    ),
    (
        "gda_figure3",
        "gda_data_size",
        _data_size,
        "GDA paper, Figure 3: the size of the training set." + SPREAD,
    ),
]
