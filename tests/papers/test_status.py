"""Each published figure's status, on stores with made-up figures."""

from pathlib import Path

import pytest
from helpers import read_csv
from invented import invent

from benchmark.core import paths
from benchmark.papers.comparison import Comparison
from benchmark.report.pivot import pivots
from benchmark.report.published import Figure, first_published_by, published
from benchmark.report.render.sheet import MISSING
from benchmark.report.sources import gather

UNINL = Figure("uninl", 5, "clinc_full", 1.0, "KNCL+CE", "ood_f1")  # 76.53
N_PLUS_ONE = Figure("gda", 3, "clinc_full", 0.5, "N+1 classification(4000)", "ind_f1")  # 44.9


def report(results="runs/results"):
    return Comparison(pivots(gather(results=Path(results))))


@pytest.mark.parametrize(
    ("gap", "step", "seeds", "status", "interval"),
    [
        (1.9, 0.1, 3, "matched", None),
        (-6, 4, 3, "within noise", None),
        (7, 1, 3, "open", "[+4.52, +9.48]"),
        (7, 0, 3, "open", MISSING),
        (7, 20, 2, "open", MISSING),
    ],
)
def test_a_gap_is_set_against_seed_noise(gap, step, seeds, status, interval):
    invent("uninl_strategies", lambda names, seed: 76.53 + gap + step * (seed - 1), seeds=seeds)
    found = report()
    assert found.standings[UNINL].status == status
    rows = [
        row for row in found.supplement().gaps[1].rows if row.name == "CLINC-Full: KNCL+CE, OOD F1"
    ]
    assert [row.boxes[4].text for row in rows] == ([interval] if interval else [])


@pytest.mark.parametrize(
    ("rerun", "step", "status"),
    [(46, 0.1, "explained"), (50, 5, "explained"), (60, 1, "open"), (80, 19, "open")],
)
def test_a_study_explains_a_figure_only_if_it_agrees_and_halves_the_gap(rerun, step, status):
    invent("gda_supervised", lambda names, seed: 90 + seed)
    invent(
        "gda_n_plus_one",
        lambda names, seed: rerun + step * (seed - 1) if "4000" in names["loss"] else 0,
    )
    standing = report().standings[N_PLUS_ONE]
    assert standing.status == status
    assert standing.cause.startswith("The loss") == (status == "explained")
    assert standing.trial.values[1] == rerun


def test_a_figure_that_has_not_run_is_open(cli):
    invent("uninl_strategies", lambda names, seed: 76.53)
    cli("report", "--results", "runs/results", "--no-figures", "--csv")
    lines = read_csv("runs/report/comparison.csv")
    assert {(line["status"], line["cause"]) for line in lines if line["n"] == "0"} == {("open", "")}


def test_the_threshold_explains_uninls_own_recall():
    recall = Figure("uninl", 1, "clinc_full", 1.0, "KNN / KNCL", "ood_recall")
    found = Comparison(pivots(gather(["clinc_full"], paths.REFERENCE)))
    (point,) = (point for point in found.points if point.figure == recall)
    assert point.values("false_rejects")[0] == pytest.approx(3.62, abs=0.02)
    assert found.standings[recall].cause.startswith("The threshold")


def test_the_baselines_shared_with_lin_and_xu_are_marked(cli):
    assert sum(map(bool, map(first_published_by, published()))) == 28
    invent("gda_table2", lambda names, seed: 50, seeds=1)
    printed = cli("report", "--results", "runs/results", "--no-figures").out
    assert "(72.5\N{DOUBLE DAGGER})" in printed
    assert "(68.6)" in printed
    assert "the same figure stands in Lin and Xu (2019)" in " ".join(printed.split())
