"""UniNL's Figures 2 to 7 and the GDA paper's 2 and 3, each where its records exist."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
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
FIRST_SEED = ", under the first seed."
POOLED = f"{FIRST_SEED} The tails are stored as wide bins, which show as flat shelves."
SPREAD = ". A point is the mean over the seeds that have run, and a bar their SD."


def paper_figures(sources: Sequence[Source]) -> Iterator[Picture]:
    """Those of the papers' figures that these suites give."""
    for suite, draw in (
        ("clinc_full", _score_distributions),
        ("clinc_full", _features),
        ("uninl_k", _batch_and_k),
        ("clinc_full", _scorer_k),
        ("gda_table2", _spaces),
        ("gda_data_size", _data_size),
    ):
        if source := source_of(sources, suite):
            for picture in draw(source):
                yield replace(picture, caption=f"{picture.caption} From {source.origin}.")


def _uninl(number: int, caption: str, figure: Figure) -> Picture:
    return Picture(f"uninl_figure{number}", f"UniNL, Figure {number}: {caption}", figure)


def _gda(number: int, caption: str, figure: Figure) -> Picture:
    return Picture(f"gda_figure{number}", f"GDA paper, Figure {number}: {caption}", figure)


def _score_distributions(source: Source) -> Iterator[Picture]:
    for number, caption, cells in (
        (2, "GDA scores after SCL and after KNCL", [("SCL", "gda"), ("KNCL", "gda")]),
        (3, "GDA and KNN scores after KNCL", [("KNCL", "gda"), ("KNCL", "knn")]),
    ):
        results = [source.first_result(loss=LOSSES[loss], scorer=scorer) for loss, scorer in cells]
        if not all(results):
            continue
        figure, panels = drawing.panels(len(cells))
        for axes, (loss, scorer), result in zip(panels, cells, filter(None, results), strict=True):
            title = f"{loss} with {scorer.upper()}, AUROC {result.metrics()['auroc']:.1f}"
            histogram = result.evaluation.histogram.content()
            drawing.distributions(axes, histogram, title, SCORES[scorer])
        drawing.legend_above(figure)
        yield _uninl(number, caption + POOLED, figure)


def _features(source: Source) -> Iterator[Picture]:
    if probes := _probed(source, "similarity", list(LOSSES)):
        figure, (axes,) = drawing.panels(1)
        for number, (loss, probe) in enumerate(probes.items()):
            drawing.density(axes, probe, "ood", f"{loss}, mean {probe['ood_mean']:.3f}", number)
        axes.set_xlabel("Mean cosine similarity to the 5 nearest training rows")
        drawing.legend_above(figure)
        yield _uninl(4, f"how near OOD rows lie to training rows{POOLED}", figure)
    if probes := _probed(source, "tsne", ["SCL", "KNCL"]):
        yield _uninl(5, f"ten intents and OOD rows{FIRST_SEED}", drawing.feature_maps(probes))


def _probed(source: Source, probe: str, losses: Sequence[str]) -> dict[str, dict[str, Any]]:
    """What a probe found after each of these losses, under the first seed."""
    results = {name: source.first_result(loss=LOSSES[name]) for name in losses}
    return {name: p.findings for name, r in results.items() if r for p in source.probes(r, probe)}


def _batch_and_k(source: Source) -> Iterator[Picture]:
    cells = {}
    for entry in _measured(source, knn="val_ind_f1"):
        loss = entry.names["loss"]
        cells[_option(loss, "batch_size", 200), _option(loss, "k", 5)] = entry
    if not cells:
        return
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
    yield _uninl(6, "KNCL's batch size and K, on a shortened schedule.", figure)


def _scorer_k(source: Source) -> Iterator[Picture]:
    names = {loss: name for name, loss in LOSSES.items()}
    lines: dict[str, dict[float, Entry]] = {}
    for entry in _measured(source, knn="val_ind_f1"):
        if name := names.get(entry.shown("loss")):
            lines.setdefault(name, {})[_option(entry.names["scorer"], "k", 5)] = entry
    if lines:
        figure = _curves(source, lines, "K of the KNN score")
        yield _uninl(7, f"the K of the KNN score{SPREAD}", figure)


def _spaces(source: Source) -> Iterator[Picture]:
    result = source.first_result(dataset="snips", known_ratio="0.75", loss="lmcl")
    if result and (probes := source.probes(result, "tsne")):
        maps = {f"{p.probe['space']['distance'].title()} space": p.findings for p in probes}
        yield _gda(2, f"LMCL features of SNIPS-75%{FIRST_SEED}", drawing.feature_maps(maps))


def _data_size(source: Source) -> Iterator[Picture]:
    names = {"lof": "LOF", "n_plus_one": "N+1", "gda": "GDA"}
    lines: dict[str, dict[float, Entry]] = {}
    for entry in _measured(source, lof="native", n_plus_one="native", gda="val_ood_f1"):
        if entry.shown("loss") != "Eq. 1":
            name = names[spelling.parse(entry.names["scorer"])["name"]]
            lines.setdefault(name, {})[100 * float(entry.names["train_fraction"])] = entry
    if lines:
        figure = _curves(source, lines, "In-domain training rows (%)")
        yield _gda(3, f"the size of the training set{SPREAD}", figure)


def _curves(source: Source, lines: dict[str, dict[float, Entry]], label: str) -> Figure:
    """OOD F1 and AUROC. Each line has a cell for each x, and `label` names that axis."""
    figure, panels = drawing.panels(2)
    for axes, metric in zip(panels, ("ood_f1", "auroc"), strict=True):
        for number, (name, cells) in enumerate(lines.items()):
            points = {x: list(source.values(entry, metric).values()) for x, entry in cells.items()}
            drawing.curve(axes, points, name, number)
        axes.set(xlabel=label, ylabel=f"{METRICS[metric]} (%)")
    drawing.legend_above(figure)
    return figure


def _option(spelled: str, name: str, default: int) -> int:
    return int(spelling.parse(spelling.split(spelled, "+")[0]).get(name, default))


def _measured(source: Source, **rules: str) -> list[Entry]:
    """The cells with results, of each named scorer under its rule."""
    return [
        entry
        for entry in source.manifest.entries
        if rules.get(spelling.parse(entry.names["scorer"])["name"]) == entry.names["threshold"]
        and source.values(entry, "ood_f1")
    ]
