import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, demo_rows, outcomes, suite_file, write, write_rows
from sklearn.metrics import f1_score, roc_auc_score, roc_curve

from benchmark import InputError, load_results, load_rows

RULES = ["val_ind_f1", "ind_quantile", "native"]


def own_data_suite(**grid):
    data = {"path": str(write_rows("d.csv", demo_rows()))}
    return suite_file(dataset=data, known_ratio=0.75, out_of_scope="keep", **grid)


@pytest.mark.parametrize("part", ["validation", "test"])
def test_scikit_learn_gives_the_stored_metrics_from_the_rows(cli, part):
    cli("run", own_data_suite(scorer=["knn", "msp", "adb"], threshold=RULES, seeds=[0, 1]))
    keys, prefix = ["scorer", "threshold", "seed"], "validation_" if part == "validation" else ""
    stored, rows = load_results("mine").set_index(keys), load_rows("mine")
    cells = rows[rows.part == part].groupby(keys, observed=True)
    assert len(cells) == len(stored) == 16
    for key, cell in cells:
        truth, decided = cell.label.mask(cell.is_ood, "-"), cell.predicted.mask(cell.rejected, "-")
        known = cell.label[~cell.is_ood].unique()
        false_rejects, recall, _ = roc_curve(cell.is_ood, cell.score, drop_intermediate=False)
        expected = {
            "auroc": roc_auc_score(cell.is_ood, cell.score),
            "ood_f1": f1_score(cell.is_ood, cell.rejected),
            "ind_f1": f1_score(truth, decided, labels=known, average="macro", zero_division=0),
            "ood_recall_at_5": recall[false_rejects <= 0.05].max(),
        }
        for metric, share in expected.items():
            assert stored.loc[key, prefix + metric] == pytest.approx(100 * share, abs=1e-3)


def test_rows_name_their_line_and_intent_and_have_text_only_from_the_unchanged_data(cli):
    cli("run", own_data_suite())
    rows = load_rows("mine")
    assert [demo_rows()[row - 2] for row in rows.row] == list(
        zip(rows.text, rows.label, strict=True)
    )
    assert rows.is_ood[rows.label == "oos"].all()
    assert rows.label[rows.is_ood].nunique() > 1  # held-out intents keep their names

    (archive,) = Path("runs/results/records").glob("*.npz")
    with np.load(archive) as arrays:
        names = {name for key in arrays if arrays[key].dtype.kind == "U" for name in arrays[key]}
    assert names <= {intent for _, intent in demo_rows()} | {""}
    write_rows("d.csv", demo_rows()[::-1])
    assert load_rows("mine").equals(rows.drop(columns="text"))
    Path("d.csv").unlink()
    assert "text" not in load_rows("mine")


def test_only_narrows_the_rows_as_it_narrows_a_run(cli):
    cli("run", suite_file(scorer=["knn", "knn(k=2)", "msp"]), "--results", "store")
    assert set(load_rows("mine.yaml", "scorer=knn", "store").scorer) == {"knn"}
    with pytest.raises(InputError, match="did you mean 'msp'"):
        load_rows("mine", ["scorer=mps"], "store")


def test_a_new_rule_comes_from_the_rows_with_no_training_and_no_cache(cli, epochs):
    scorers = ["lof", "msp"]
    cli("run", suite_file(scorer=scorers, threshold="all"), "--results", "whole")
    cli("run", suite_file(scorer=scorers))
    shutil.rmtree("cache")
    epochs.clear()
    assert cli("run", suite_file(scorer=scorers, threshold="all")).code == 0
    assert not epochs
    assert not Path("cache").exists()
    assert outcomes() == outcomes("whole")
    assert load_rows("mine").equals(load_rows("mine", results="whole"))


@pytest.mark.parametrize("damage", [lambda b: b[:300], lambda b: b[:-900] + bytes(99) + b[-801:]])
def test_damaged_rows_never_count_and_a_new_rule_then_scores_again(cli, caplog, damage):
    cli("run", suite_file())
    (archive,) = Path("runs/results/records").glob("*.npz")
    write(archive, damage(archive.read_bytes()))
    with pytest.raises(InputError, match="no rows are stored"):
        load_rows("mine")
    assert "is damaged" in caplog.text
    assert cli("run", suite_file(threshold=["ind_quantile", "val_ood_f1"])).code == 0
    assert set(load_rows("mine").threshold) == {"ind_quantile", "val_ood_f1"}


def test_a_store_of_format_1_says_that_it_has_no_rows():
    with pytest.raises(InputError, match="format 1"):
        load_rows("sample", results=ROOT / "tests" / "stored" / "format1" / "results")


@pytest.mark.parametrize("damage", ["swapped", "cut short"])
def test_rows_that_are_not_their_records_are_noticed_and_computed_again(cli, damage):
    path = suite_file(encoder="tfidf", loss=None, scorer=["knn", "lof"], seeds=[0, 1])
    cli("run", path)
    sound = load_rows("mine")
    first, second = sorted(Path("runs/results/records").glob("*.npz"))
    one, other = first.read_bytes(), second.read_bytes()
    first.write_bytes(other if damage == "swapped" else one[:-99])
    second.write_bytes(one if damage == "swapped" else other[:99])
    with pytest.raises(InputError, match="no rows"):
        load_rows("mine")
    assert "2 of 2 trainings" in cli("run", path).err
    assert load_rows("mine").equals(sound)
    assert "Already done: 4 cells" in cli("run", path, "--dry-run").out
