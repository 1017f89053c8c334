"""What becomes of a suite that is run again, or that two stores hold in different versions."""

import shutil
from pathlib import Path

from helpers import demo_rows, suite_file, write_rows

from benchmark import load_results, run_suite

CHEAP = {"encoder": "tfidf", "loss": None, "known_ratio": 0.5}


def copied_together(*stores):
    for store in stores:
        shutil.copytree(store, "runs/results", dirs_exist_ok=True)


def test_an_edit_replaces_the_suite_and_an_old_copy_does_not_bring_it_back():
    run_suite(suite_file(scorer="knn", **CHEAP))
    shutil.copytree("runs/results", "backup")
    for _ in range(2):
        run_suite(suite_file(scorer="lof", **CHEAP))
    copied_together("backup")
    assert list(load_results("mine").scorer) == ["lof"]
    assert len(list(Path("runs/results/suites").iterdir())) == 2


def test_two_versions_on_the_same_data_share_a_table_through_later_runs(cli):
    for scorer in ("knn", "lof"):
        run_suite(suite_file(scorer=scorer, **CHEAP), results=scorer)
    copied_together("knn", "lof")
    assert sorted(run_suite("mine.yaml").scorer) == ["knn", "lof"]
    assert cli("report", "mine", "--latex", "--no-figures").code == 0
    assert not list(Path("runs/report/tables").glob("mine-*"))


def test_two_versions_on_different_data_never_share_a_table(cli):
    for scorer, rows in {"knn": demo_rows(), "lof": demo_rows()[1:]}.items():
        write_rows("d.csv", rows)
        run_suite(suite_file(dataset={"path": "d.csv"}, scorer=scorer, **CHEAP), results=scorer)
    copied_together("knn", "lof")
    (older,) = Path("knn/suites").iterdir()
    changes = load_results("mine").set_index("scorer").changes.fillna("")
    assert changes.to_dict() == {"lof": "", "knn": f"suites/{older.name}"}
    assert cli("report", "mine", "--latex", "--no-figures").code == 0
    assert len(list(Path("runs/report/tables").glob("mine-*.tex"))) == 1
    write_rows("d.csv", demo_rows())
    again = run_suite(suite_file(dataset={"path": "d.csv"}, scorer="knn", **CHEAP))
    assert list(again.scorer) == ["knn"]
