"""Each published figure's status, on stores with made-up figures."""

from pathlib import Path

import pytest
from helpers import read_csv
from invented import invent

from benchmark.core import paths
from benchmark.papers.answers import answering_cells
from benchmark.papers.comparison import Comparison
from benchmark.report.pivot import pivots
from benchmark.report.published import Figure, printed, published
from benchmark.report.sources import gather

UNINL = Figure("uninl", 5, "clinc_full", 1.0, "KNCL+CE", "ood_f1")  # 76.53
N_PLUS_ONE = Figure("gda", 3, "clinc_full", 0.5, "N+1 classification(4000)", "ind_f1")  # 44.9


def report(results="runs/results"):
    return Comparison(pivots(gather(results=Path(results))))


@pytest.mark.parametrize(
    ("gap", "step", "seeds", "status"),
    [
        (1.9, 0.1, 3, "matched"),
        (-4, 2, 3, "within noise"),  # our interval is 4.97 either way
        (-4, 2.1, 3, "too noisy"),
        (7, 1, 3, "open"),
        (20, 4, 3, "open"),
        (7, 0, 3, "open"),
        (7, 20, 2, "open"),
    ],
)
def test_a_gap_is_set_against_seed_noise(gap, step, seeds, status):
    invent("uninl_strategies", lambda names, seed: 76.53 + gap + step * (seed - 1), seeds=seeds)
    found = report()
    assert found.standings[UNINL].status == status
    listed = [row.name for row in found.supplement().gaps[-1].rows]
    assert ("CLINC-Full: KNCL+CE, OOD F1" in listed) == (status in ("too noisy", "open"))


@pytest.mark.parametrize(
    ("rerun", "step", "other_row", "status"),
    [
        (46, 0.1, 65, "explained"),
        (48, 1.5, 65, "explained"),
        (50, 5, 65, "open"),  # too noisy to agree
        (60, 1, 65, "open"),
        (46, 0.1, 0, "open"),  # the cause takes the other row further from the paper
    ],
)
def test_a_cause_must_agree_and_lower_the_gap_of_all_that_it_covers(rerun, step, other_row, status):
    invent("gda_supervised", lambda names, seed: 90 + seed)
    invent(
        "gda_n_plus_one",
        lambda names, seed: rerun + step * (seed - 1) if "4000" in names["loss"] else other_row,
    )
    found = report()
    standing, (trial,) = found.standings[N_PLUS_ONE], found.trials
    assert standing.status == status
    assert standing.cause.startswith("The loss") == (status == "explained")
    assert len(trial.after) == 12


def test_a_figure_that_has_not_run_is_open(cli):
    invent("uninl_strategies", lambda names, seed: 76.53)
    cli("report", "--results", "runs/results", "--no-figures", "--csv")
    lines = read_csv("runs/report/comparison.csv")
    assert {(line["status"], line["cause"]) for line in lines if line["n"] == "0"} == {("open", "")}


def test_an_operating_point_is_a_view_and_explains_nothing():
    recall = Figure("uninl", 1, "clinc_full", 1.0, "KNN / KNCL", "ood_recall")
    found = Comparison(pivots(gather(["clinc_full"], paths.REFERENCE)))
    (point,) = (point for point in found.points if point.answer.figure == recall)
    assert point.false_rejects == pytest.approx(0.0362, abs=1e-4)
    assert point.answer.agrees
    assert found.standings[recall].status == "open"


def test_no_cause_can_take_a_threshold_that_read_test_labels():
    cell = answering_cells(pivots(gather(["uninl_strategies"], paths.REFERENCE)))[UNINL]
    assert cell.under("val_ood_f1").values("ood_f1")
    assert not cell.under("test_oracle").values("ood_f1")


def test_the_baselines_shared_with_lin_and_xu_are_marked(cli):
    assert sum(bool(printed(figure).first_published_by) for figure in published()) == 28
    invent("gda_table2", lambda names, seed: 50, seeds=1)
    said = cli("report", "--results", "runs/results", "--no-figures").out
    assert "(72.5\N{DOUBLE DAGGER})" in said
    assert "(68.6)" in said
    assert "Lin and Xu (2019)" in " ".join(said.split())
