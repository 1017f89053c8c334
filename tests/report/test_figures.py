from pathlib import Path

import numpy as np
import pytest
from helpers import read_csv, suite_file
from invented import invent

from benchmark.core import paths
from benchmark.papers.comparison import Comparison
from benchmark.papers.figures import paper_figures
from benchmark.report.figures import table_figures
from benchmark.report.pivot import pivots
from benchmark.report.render import drawing
from benchmark.report.sources import gather
from benchmark.report.sweep_figures import sweep_figures
from benchmark.suite.probes import histogram


@pytest.fixture(scope="module")
def reference_pictures():
    with drawing.house_style():
        pictures = list(Comparison(pivots(gather(results=paths.REFERENCE))).pictures())
    return {picture.name: picture.figure for picture in pictures}


def your_table():
    (table,) = pivots(gather(results=Path("runs/results")))
    return table


def legend(figure):
    return [text.get_text() for text in figure.legends[0].texts]


def test_a_vector_file_stands_beside_each_png(hostile_report):
    drawn = {path.name for path in (hostile_report / "figures").iterdir()}
    assert drawn == {
        f"mine_{kind}.{form}" for kind in ("roc", "scores", "tsne") for form in ("pdf", "png")
    }


def test_the_papers_figures_are_drawn_with_labelled_axes(reference_pictures):
    expected = {*(f"uninl_figure{n}" for n in range(2, 8)), "gda_figure2", "gda_figure3"}
    assert reference_pictures.keys() >= expected
    for figure in (figure for name, figure in reference_pictures.items() if name != "claims"):
        assert all(axes.get_xlabel() and axes.get_ylabel() for axes in figure.axes)
        assert not any(axes.get_legend() for axes in figure.axes)


def test_the_forest_plot_shows_each_gain_of_claims_csv(reference_pictures):
    lines = [line for line in read_csv(paths.REFERENCE.parent / "claims.csv") if line["low"]]
    drawn = [line for axes in reference_pictures["claims"].axes for line in axes.lines]
    means = [line.get_xdata()[0] for line in drawn if line.get_marker() in ("o", "s", "v")]
    assert sorted(means) == pytest.approx(sorted(float(line["gain"]) for line in lines), abs=1e-4)


def test_one_figure_holds_all_244_published_figures(reference_pictures):
    panels = reference_pictures["published_against_ours"].axes
    assert [sum(len(c.get_offsets()) for c in axes.collections) for axes in panels] == [238, 6]


def test_a_legend_names_each_curve_and_nothing_else():
    figure, (axes,) = drawing.panels(1)
    for number, name in enumerate(["LOF", "_mine"]):
        drawing.curve(axes, {1: [50, 60], 2: [70, 75]}, name, number)
    drawing.legend_above(figure)
    assert legend(figure) == ["LOF", "_mine"]


def test_long_names_that_differ_in_the_middle_stay_whole_and_inside_the_figure():
    names = [
        f"MiniLM + projection / scl(epochs={n})+logistic / nnguide / native" for n in range(16)
    ]
    with drawing.house_style():
        figure, (axes,) = drawing.panels(1)
        for number, name in enumerate(names):
            drawing.curve(axes, {1: [50], 2: [70]}, name, number)
        drawing.legend_above(figure)
        figure.draw_without_rendering()
    assert [" ".join(name.split()) for name in legend(figure)] == names
    box = figure.legends[0].get_window_extent()
    assert all(figure.bbox.contains(*corner) for corner in box.corners())


@pytest.mark.parametrize("unknown", [1, 60, 200])
def test_texts_with_no_known_word_do_not_stretch_the_axis(unknown):
    scores = np.r_[np.linspace(0, 1, 200 - unknown), [1e30] * unknown]
    _, (axes,) = drawing.panels(1)
    drawing.distributions(axes, histogram(scores, np.arange(200) >= 100), "KNN", "Score")
    assert axes.get_xlim()[1] < 1.1
    assert "off the scale" in axes.get_xlabel()


def test_a_swept_option_has_a_line_for_each_method():
    def figure(names, seed):
        k = {"knn(k=1)": 1, "knn": 5, "knn(k=10)": 10}.get(names["scorer"], 0)
        return 50 + k + seed + 20 * (names["encoder"] == "tfidf")

    scorers = [{"name": "knn", "k": [1, 5, 10]}, "lof"]
    encoders = ["tfidf", {"name": "bilstm", "vectors": "random", "label": "words"}]
    invent(suite_file(seeds=range(3), scorer=scorers, encoder=encoders), figure)
    (picture,) = sweep_figures(your_table())
    (axes,) = picture.figure.axes
    assert (picture.name, axes.get_xlabel()) == ("mine_over_scorer_k", "scorer.k")
    assert legend(picture.figure) == ["tfidf / knn", "words / knn"]
    assert axes.lines[0].get_xydata().tolist() == [[1, 72], [5, 76], [10, 81]]
    assert axes.collections[0].get_segments()[0].tolist() == [[1, 71], [1, 73]]


def test_a_sweep_over_words_shows_the_values_that_validation_passed_over():
    scorer = {"name": "gda", "distance": ["mahalanobis", "euclidean"], "label": "mine"}
    invent(suite_file(scorer=scorer, tables=[{"best": "scorer"}]), lambda names, seed: 50.0)
    (picture,) = sweep_figures(your_table())
    ticks = picture.figure.axes[0].get_xticklabels()
    assert [tick.get_text() for tick in ticks] == ["mahalanobis", "euclidean"]
    assert legend(picture.figure) == ["mine"]


def test_a_sweep_leaves_out_the_cells_that_the_table_does_not_show():
    table = {"rows": {"Mine": {"scorer": "knn"}}}
    path = suite_file(scorer={"name": "knn", "k": [1, 5, 10]}, tables=[table])
    invent(path, lambda names, seed: 50.0)
    assert list(sweep_figures(your_table())) == []


def test_a_big_table_gets_a_few_curves():
    scorers = [f"knn(k={k})" for k in range(1, 26)]
    invent(suite_file(scorer=scorers, known_ratio=[0.5, 0.75]), lambda names, seed: 50.0)
    roc, _ = table_figures(your_table())
    assert [len(axes.lines) for axes in roc.figure.axes] == [6, 6]
    assert "6 of 25" in roc.caption


def test_the_papers_figures_find_their_cells_in_the_shipped_suite():
    invent("clinc_full", lambda names, seed: 50.0, seeds=1)
    pictures = {p.name: p.figure for p in paper_figures(gather(results=Path("runs/results")))}
    assert pictures.keys() >= {"uninl_figure2", "uninl_figure3"}
    assert legend(pictures["uninl_figure7"]) == ["CE", "SCL", "KNCL"]
    assert list(pictures["uninl_figure7"].axes[0].lines[0].get_xdata()) == [1, 3, 5, 10, 20, 50]
