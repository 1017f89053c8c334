"""A researcher's tools: sweeps, a choice on validation, the reference, and stored rows."""

import shutil
from collections import Counter
from pathlib import Path

import pytest
from helpers import public_data, records, suite_file
from invented import invent

import benchmark
from benchmark.core import paths
from benchmark.data.catalogue import clinc_domains
from benchmark.data.split import Task
from benchmark.papers.operating_points import implied_false_rejects
from benchmark.report.bootstrap import against_baseline
from benchmark.report.pivot import pivots
from benchmark.report.sources import gather
from benchmark.suite import loading

TFIDF = {"encoder": "tfidf", "loss": None}


@pytest.mark.parametrize(
    ("axis", "given", "spelled"),
    [
        ("scorer", {"name": "knn", "k": [1, 5]}, ["knn(k=1)", "knn"]),
        ("scorer", "sum(of=[msp,knn(k=[1,2])])", [f"sum(of=[msp,knn(k={k})])" for k in (1, 2)]),
        ("loss", "kncl(k=[1,2])+ce", ["kncl(k=1)+ce", "kncl(k=2)+ce"]),
        (
            "loss",
            "multitask(losses=[ce,scl],weights=[1,2])",
            ["multitask(losses=[ce,scl],weights=[1,2])"],
        ),
        (
            "threshold",
            "ind_quantile(alpha=[0.05,0.1])",
            ["ind_quantile", "ind_quantile(alpha=0.1)"],
        ),
        ("encoder", {"name": "tfidf", "width": [8, 9]}, ["tfidf(width=8)", "tfidf(width=9)"]),
    ],
)
def test_a_list_for_an_option_is_a_sweep(axis, given, spelled):
    entries = loading.load(suite_file(**{axis: given})).manifest.entries
    assert [entry.names[axis] for entry in entries] == spelled
    assert len({str(entry.swept) for entry in entries}) == len(spelled)


def test_a_sweep_past_the_limit_is_refused(cli):
    many = list(range(1, 200))
    cli("run", suite_file(scorer={"name": "adb", "epochs": many, "patience": many})).refuses(
        "10,000"
    )


def test_a_row_takes_its_best_value_on_validation_and_says_which(cli):
    table = {"rows": {"KNN": {"scorer": "knn"}}, "best": "scorer", "metrics": "auroc"}
    path = suite_file(scorer={"name": "knn", "k": [1, 5, 9]}, tables=[table])
    on_test, held_out = {"knn(k=1)": 90, "knn": 80, "knn(k=9)": 70}, {"knn(k=9)": 60}
    invent(
        path,
        lambda n, _: on_test[n["scorer"]],
        on_validation=lambda n, _: held_out.get(n["scorer"], 50),
    )
    printed = " ".join(cli("report", "mine", "--no-figures").out.split())
    assert "KNN 70.00" in printed
    assert "validation AUROC" in printed
    assert "knn(k=9) for KNN" in printed


def test_with_reference_trains_only_what_is_new_and_marks_the_rest(cli, epochs, monkeypatch):
    cli("run", suite_file(), "--results", "shipped")
    monkeypatch.setattr(paths, "REFERENCE", Path("shipped").resolve())
    shutil.rmtree("cache")
    epochs.clear()
    said = cli("run", suite_file(loss=["ce(epochs=2)", "sigmoid(epochs=1)"]), "--with-reference")
    assert (epochs, len(records())) == (["sigmoid"], 1)
    assert "ce(epochs=2) (reference)" in said.out
    assert benchmark.load_results("mine").source.tolist() == ["reference", "yours"]


def test_errors_lists_what_the_stored_rows_show(cli):
    cli("run", suite_file(**TFIDF, scorer=["knn", "lof"]))
    found, rows = benchmark.errors("mine"), benchmark.load_rows("mine").query("part == 'test'")
    taken_in = rows.query("scorer == 'lof' and is_ood and not rejected").sort_values("score")
    of_lof = found["methods"]["tfidf / lof under ind_quantile"]
    assert [line["text"] for line in of_lof["surest"]] == list(taken_in.text[:10])
    assert of_lof["attracting"].items() <= Counter(taken_in.predicted).items()
    knn, lof = (rows[rows.scorer == name].rejected.to_numpy() for name in ("knn", "lof"))
    assert found["disagreements"]["rows"] == (knn != lof).sum() > 0
    assert "Intents that attract them" in cli("errors", "mine", "--only", "scorer=knn").out


def test_one_seed_gets_a_paired_bootstrap_over_rows(cli):
    twin = {"name": "knn", "approximate_above": 999, "label": "twin"}
    table = {"metrics": "auroc"}
    path = suite_file(
        encoder="tfidf", loss="ce(epochs=1)", scorer=["knn", twin, "energy"], tables=[table]
    )
    assert "Bootstrap p over rows" in cli("run", path).out
    (pivot,) = pivots(gather(["mine"]))
    found = against_baseline(pivot, pivot.grid.columns[0], "auroc", pivot.grid.rows)
    assert (found["twin"].interval, found["twin"].p) == ((0, 0), 1)
    aurocs = benchmark.load_results("mine").auroc
    low, high = found["energy"].interval
    assert low < aurocs[2] - aurocs[0] < high < 0
    assert found["energy"].p < 0.05


def test_shots_cap_each_class_and_a_domain_keeps_its_own_intents():
    split = Task(dataset="demo", shots=5).split(0)
    assert set(Counter(split.train.intents).values()) == {5}
    public_data("clinc_full")
    near = Task(dataset="clinc_full", domain="travel", known_ratio=0.6).split(0)
    assert (len(near.classes), set(near.test.intents)) == (9, set(clinc_domains()["travel"]))


def test_a_published_row_implies_its_false_rejects():
    assert 4500 * implied_false_rejects(0.7208, 0.7653, 1000, 4500) == pytest.approx(163, abs=0.2)
