import re
from collections import Counter

import pytest
from helpers import demo_rows, read_csv, records, suite_file, write_rows

from benchmark.core.text import canonical
from benchmark.data.split import Task
from benchmark.sources.corpus import OOD


def task(rows, **options):
    return Task(dataset={"path": str(write_rows("data.csv", rows))}, **options)


def many(intent, count, start=0):
    return [(f"{intent} number {n}", intent) for n in range(start, start + count)]


def test_the_known_classes_do_not_depend_on_the_order_of_rows():
    rows = demo_rows()
    forward, backward = (task(r, known_ratio=0.5).split(3).classes for r in (rows, rows[::-1]))
    assert forward == backward
    assert len(forward) == 6


def test_labels_sort_by_code_point_before_the_draw():
    rows = many("apple", 9) + many("Zebra", 9) + many("mango", 9) + many("oos", 12)
    assert task(rows).split(0).classes == ("mango", "apple", "Zebra")  # seed 0 draws 2, 1, 0


def test_the_weighted_draw_favours_frequent_classes():
    rows = many("big", 300) + [row for name in "abcdefg" for row in many(name, 5)]
    uniform, weighted = (
        task(rows, known_ratio=0.25, class_draw=d) for d in ("uniform", "weighted")
    )
    assert sum("big" in weighted.split(seed).classes for seed in range(20)) >= 19
    assert sum("big" in uniform.split(seed).classes for seed in range(20)) <= 10


def test_the_most_frequent_classes_are_the_same_for_every_seed():
    sizes = {"a": 10, "b": 30, "c": 20, "d": 20, "e": 50, "f": 5}
    rows = [row for name, size in sizes.items() for row in many(name, size)]
    frequent = task(rows, known_ratio=0.5, class_draw="most_frequent")
    assert {frequent.split(seed).classes for seed in range(5)} == {("e", "b", "c")}


def test_out_of_scope_rows_never_train_and_are_dropped_when_intents_are_held_out():
    whole, half = (Task(dataset="demo", known_ratio=ratio).split(0) for ratio in (1, 0.5))
    assert [list(rows.intents).count(OOD) for rows in (whole.train, whole.validation)] == [0, 40]
    assert OOD not in {*half.train.intents, *half.validation.intents, *half.test.intents}
    assert set(half.train.intents) == set(half.classes)
    assert set(half.outside.intents) == set(half.test.intents) - set(half.classes)


def test_a_training_fraction_is_per_class_and_nested():
    small, large = (Task(dataset="demo", train_fraction=f).split(0).train for f in (0.25, 0.5))
    assert set(Counter(small.intents).values()) == {4}
    assert set(small.texts) < set(large.texts)


@pytest.mark.parametrize("seed", range(5))
def test_one_file_is_split_by_class_with_copies_on_one_side(seed):
    rows = demo_rows()
    split = task(rows + [(text.upper(), intent) for text, intent in rows[::2]]).split(seed)
    parts = [set(map(canonical, r.texts)) for r in (split.train, split.validation, split.test)]
    assert sum(map(len, parts)) == len(set.union(*parts)) == len(rows)
    assert set(split.test.intents) == {OOD, *split.classes}


def test_test_rows_are_the_same_for_every_seed_and_validation_rows_are_not():
    first, second = (Task(dataset="demo").split(seed) for seed in (0, 1))
    assert first.test.texts == second.test.texts
    assert first.validation.texts != second.validation.texts


def test_thin_intents_stay_in_training_with_a_warning(cli):
    write_rows("data.csv", many("one", 1) + many("two", 2) + many("lots", 20) + many("oos", 12))
    said = cli("run", suite_file(threshold="val_ood_f1"), "--data", "data.csv")
    assert said.code == 0
    assert "thin: 'one' (1), 'two' (2)" in said.err
    assert sorted(records()[0]["classes"]) == ["lots", "one", "two"]


@pytest.mark.parametrize("stray", [[], [("order a pizza", "oos")]])
def test_with_next_to_no_ood_rows_intents_stand_in_and_the_table_says_so(cli, stray):
    said = cli("run", suite_file(), "--data", write_rows("data.csv", demo_rows(ood=False) + stray))
    assert "9 of its 12" in " ".join(said.out.split())
    assert records()[0]["rows"]["test_ood"] == 15


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (many("only", 30), "no out-of-domain rows"),
        (many("a", 30) + many("b", 30), "no out-of-domain rows"),
        (many("a", 2) + many("b", 2) + many("c", 2), "too few rows to split"),
    ],
)
def test_data_that_cannot_be_split_is_refused(cli, rows, cause):
    cli("run", suite_file(), "--data", write_rows("data.csv", rows)).refuses(cause)


def test_a_ratio_that_leaves_one_class_is_refused(cli):
    cli("run", suite_file(dataset="snips", known_ratio=0.1)).refuses("leaves 1 of the 7")


@pytest.fixture
def like_atis():
    """One huge class, one with a single row, one never evaluated, and labels that train lacks."""
    joined = "flight#airfare"
    write_rows(
        "d/train.csv", many("flight", 60) + many(joined, 9) + many("cheapest", 1) + many("meal", 4)
    )
    write_rows("d/dev.csv", many("flight", 5, 60) + many("only_dev", 30))
    write_rows("d/test.csv", many("flight", 9, 58) + many(joined, 3, 9) + many("day_name", 2))
    return {"path": "d"}


def test_labels_that_train_lacks_are_ood_and_copies_in_test_are_kept(like_atis):
    split = Task(dataset=like_atis).split(0)
    assert "flight#airfare" in split.classes
    assert split.labels(split.validation).tolist().count(4) == 30
    assert split.labels(split.test).tolist().count(4) == 2
    assert len(set(split.train.texts) & set(split.test.texts)) == 2


def test_every_scorer_copes_with_atis_traps_under_every_draw(cli, like_atis):
    suite = suite_file(
        dataset=like_atis,
        known_ratio=0.5,
        seeds=range(4),
        loss="lmcl(epochs=3,patience=1)",
        scorer=["msp", "energy", "doc", "lof", "gda", "knn", "adb", "sum(of=[msp,knn])"],
        threshold="all",
    )
    said = cli("run", suite)
    assert said.code == 0
    assert re.search(r"\b19 in-domain rows\D+5\b", " ".join(said.out.split()))
    assert {r["rows"]["validation"] - r["rows"]["validation_ood"] for r in records()} == {0, 5}
    cli("report", "--csv", "--no-figures")
    assert all(0 <= float(row["ood_f1"]) <= 100 for row in read_csv("runs/report/cells.csv"))


def test_ood_figures_that_rest_on_few_rows_get_a_warning_and_fail_no_probe(cli):
    data = write_rows("data.csv", many("a", 30) + many("b", 30) + many("oos", 1))
    said = cli("run", suite_file(probes="similarity"), "--data", data)
    assert said.code == 0
    assert "rest on 0 test row(s)" in said.err
