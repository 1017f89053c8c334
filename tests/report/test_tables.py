import re
from pathlib import Path

import pytest
from helpers import read_csv, suite_file
from invented import invent

from benchmark.data.dataset import Dataset
from benchmark.report.pivot import pivots
from benchmark.report.render.sheet import MISSING
from benchmark.report.results import results_sheet
from benchmark.report.sources import gather

NOISE = [0, 0.2, -0.2, 0.1, -0.1]


def column(results="runs/results"):
    sheet = results_sheet(pivots(gather(results=Path(results)))[0])
    return {row.name: row.boxes[0] for row in sheet.rows}, sheet.caption


def test_stars_ranks_spreads_and_the_floor():
    gains = {"msp": 0, "lof": 0, "knn": 5, "gda": 2, "energy": -5, "adb": -1}
    baselines = [{"metrics": "ood_f1", "baseline": ["msp", "adb"]}]

    def figure(names, seed):
        wobble = {"msp": 0, "adb": 0, "lof": 30}.get(names["scorer"], 1) * NOISE[seed]
        return 50 + 10 * seed + gains[names["scorer"]] + wobble

    invent(suite_file(seeds=range(5), scorer=list(gains), tables=baselines), figure)
    boxes, caption = column()
    assert [boxes[row].mark for row in gains] == ["", "", "*", "*", "†", ""]
    assert [boxes[row].rank for row in gains] == [None, None, 1, 2, None, None]
    assert (boxes["msp"].text, boxes["msp"].spread) == ("70.00", "15.81")
    assert boxes["Reject everything"].text == "85.71"
    for stated in ("over 5 seeds", "t-test paired by seed", "Holm", "ind_quantile"):
        assert stated in caption


def test_beating_one_baseline_and_losing_to_another_earns_no_mark():
    gains, table = {"msp": 0, "adb": 10, "knn": 5}, {"baseline": ["msp", "adb"]}
    path = suite_file(seeds=range(5), scorer=list(gains), tables=[table])
    invent(
        path, lambda names, seed: gains[names["scorer"]] + NOISE[seed] * (names["scorer"] == "knn")
    )
    assert column()[0]["knn"].mark == ""


@pytest.mark.parametrize(
    ("gain", "seeds", "reason"),
    [(0, 5, "identical"), (3, 5, "constant"), (3, 1, "under two seeds")],
)
def test_no_star_and_no_nan_where_there_is_no_test(cli, gain, seeds, reason):
    path = suite_file(seeds=range(5), scorer=["msp", "knn"])
    invent(path, lambda names, seed: 50 + seed + gain * (names["scorer"] == "knn"), seeds=seeds)
    printed = " ".join(cli("report", "mine", "--no-figures", "--csv").out.split())
    assert reason in printed
    assert "*" not in printed
    assert "nan" not in printed + Path("runs/report/tests.csv").read_text()


def test_a_row_that_no_seed_changes_gets_no_t_test():
    path = suite_file(seeds=range(5), scorer=["msp", "knn"])
    invent(path, lambda names, seed: 60 + NOISE[seed] / 1000 if names["scorer"] == "knn" else 50)
    boxes, caption = column()
    assert boxes["knn"].mark == ""
    assert "seed changes nothing" in caption


def test_the_oracle_is_labelled_and_never_ranked():
    path = suite_file(threshold=["test_oracle", "native", "val_ood_f1"])
    invent(path, lambda names, seed: {"test_oracle": 99, "native": 50}.get(names["threshold"], 60))
    ranks = {row: box.rank for row, box in column()[0].items()}
    assert ranks == {
        "test_oracle (upper bound)": None,
        "native": 2,
        "val_ood_f1": 1,
        "Reject everything": None,
    }


def test_a_row_that_has_only_the_easiest_seed_is_not_the_best():
    gains = {"msp": 2, "knn": 1, "lof": 0}

    def figure(names, seed):
        if names["scorer"] == "lof" and seed > 0:
            return None
        return 90 - 10 * seed + gains[names["scorer"]]

    invent(suite_file(seeds=range(5), scorer=list(gains)), figure)
    boxes, _ = column()
    assert [boxes[row].text for row in gains] == ["72.00", "71.00", "90.00"]
    assert [boxes[row].rank for row in gains] == [1, 2, None]


def test_a_ranked_table_shows_its_means_and_a_row_that_lacks_a_column_goes_last():
    figures = {
        "msp": {"0.25": 40, "0.5": 70},
        "lof": {"0.25": 99},
        "knn": {"0.25": 60, "0.5": 65},
    }
    table = {"ranked": True, "metrics": "auroc"}
    path = suite_file(known_ratio=[0.25, 0.5, 0.75], scorer=list(figures), tables=[table])
    invent(path, lambda names, seed: figures[names["scorer"]].get(names["known_ratio"]))
    sheet = results_sheet(pivots(gather(results=Path("runs/results")))[0])
    assert sheet.columns[-1] == ("Overall", "Mean")
    means = [(row.name, row.boxes[-1].text) for row in sheet.rows]
    assert means == [("knn", "62.50"), ("msp", "55.00"), ("lof", MISSING)]


@pytest.mark.parametrize("asked", [True, False])
def test_published_methods_that_we_do_not_run_get_rows_on_request(asked):
    table = {
        "published": {"paper": "uninl", "table": 5},
        "published_rows": asked,
        "metrics": "ood_f1",
        "rows": {"only CE": {"scorer": "knn"}},
    }
    invent(suite_file(dataset="clinc_full", tables=[table]), lambda names, seed: 50.0)
    boxes, _ = column()
    others = ["only KNCL", "CE+KNCL", "multitask", "KNCL+CE"] if asked else []
    assert list(boxes) == ["only CE", *others, "Reject everything"]
    if asked:
        assert (boxes["KNCL+CE"].text, boxes["KNCL+CE"].published) == ("", "76.53")


def test_a_caption_joins_only_the_rows_that_share_their_rule():
    rows = {
        "MSP / a": {"scorer": "msp", "threshold": "native"},
        "MSP / b": {"scorer": "energy", "threshold": "native"},
        "KNN / a": {"scorer": "knn", "threshold": "native"},
        "KNN / b": {"scorer": "knn", "threshold": "val_ind_f1"},
    }
    path = suite_file(scorer=["msp", "energy", "knn"], threshold="all", tables=[{"rows": rows}])
    invent(path, lambda names, seed: 50.0)
    rows_by_rule = dict(re.findall(r"(native|val_ind_f1) for ([^;.]+)", column()[1]))
    assert rows_by_rule == {"native": "MSP, KNN / a", "val_ind_f1": "KNN / b"}


def test_published_rows_need_a_paper(cli):
    said = cli("run", suite_file(tables=[{"published_rows": True}]), "--dry-run")
    assert said.code
    assert "published_rows needs `published`" in said.err


def test_fidelity_and_comparison_against_the_paper(cli):
    theirs = {"kncl": 60.31, "ce": 73.32, "ce+kncl": 72.57, "kncl+ce": 76.53}

    def figure(names, seed):
        stages = re.sub(r"\(.*?\)", "", names["loss"])
        return theirs.get(stages, 73.16) + seed - 1

    invent("uninl_strategies", figure)
    printed = cli("report", "--results", "runs/results", "--all", "--no-figures", "--csv").out
    rows = read_csv("runs/report/comparison.csv")
    ours = [row for row in rows if row["n"] != "0"]
    assert (len(rows), len(ours)) == (244, 18)
    assert {
        (r["ours"] == r["published"], r["sd"], r["n"]) for r in ours if r["metric"] == "ood_f1"
    } == {(True, "1.0", "3")}
    gap = sum(abs(float(row["ours"]) - float(row["published"])) for row in ours) / 18
    assert re.search(rf"UniNL, Table 5 +{gap:.1f} +1\.00 +18 of 18", printed)
    assert f"UniNL, Table 5 ({gap:.1f}, 1.00)" in " ".join(printed.split()[:30])
    assert "76.53 ± 1.00 (76.53)" in printed
    assert "**76.53** ± 1.00 (76.53)" in Path("runs/report/tables.md").read_text()


def test_your_results_replace_the_reference_suite_by_suite():
    invent("clinc_full", lambda names, seed: 1.0, seeds=1)
    origins = {source.manifest.name: source.is_reference for source in gather()}
    assert (origins["clinc_full"], origins["gda_table2"]) == (False, True)
    assert "From your results" in column()[1]


@pytest.mark.parametrize(
    "changes", [{"data": Dataset(name="demo")}, {"settings": ["encoder.hidden=4"]}]
)
def test_a_changed_suite_stands_beside_the_reference_and_answers_no_paper(cli, changes):
    def report():
        cli("report", "clinc_full", "--no-figures", "--csv")
        return [Path("runs/report", name).read_text() for name in ("comparison.csv", "claims.md")]

    before = report()
    invent("clinc_full", lambda names, seed: 1.0, **changes)
    assert report() == before
    assert "your results, run with" in Path("runs/report/tables.md").read_text()


def test_run_never_counts_the_reference_as_done(cli):
    assert "Already done: 0 cells" in cli("run", "clinc_full", "--dry-run").out


def test_an_empty_store_says_what_to_run(cli):
    cli("report", "--results", "nothing").refuses("python -m benchmark run quickstart")
    cli("report", "clinc_ful").refuses("did you mean 'clinc_full'")
