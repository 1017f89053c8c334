"""`splits` and `submit`: a method that runs elsewhere stands in a suite's table."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import demo_rows, public_data, read_csv, suite_file, write, write_rows

import benchmark
from benchmark.results.store import Store

METRICS = ["threshold_value", "ind_acc", "ood_recall", "ood_f1", "auroc", "validation_auroc"]
GRID = {"encoder": "char_tfidf", "loss": "logistic", "scorer": "energy", "known_ratio": [0.5, 0.75]}


@pytest.fixture
def answers(cli):
    """The stored scores of a suite's own cell, as if another program had made them."""
    suite_file(seeds=[0, 1], threshold="val_ood_f1", **GRID)
    cli("run", "mine.yaml")
    assert cli("splits", "mine.yaml", "--out", "work").code == 0
    rows, stored = pd.read_csv("work/rows.csv"), benchmark.load_rows("mine")
    keys = ["known_ratio", "seed", "part", "text", "label", "is_ood"]
    both = rows.merge(stored.astype({"part": str}), on=keys)
    assert len(both) == len(stored) == (rows.part != "train").sum()
    return both.rename(columns={"predicted": "intent"})


def submit(cli, frame, *flags, name="Mine", **saving):
    frame.to_csv("answers.csv", index=False, **saving)
    return cli("submit", "mine.yaml", "answers.csv", "--name", name, *flags)


def figures(scorer):
    return benchmark.load_results("mine").query("scorer == @scorer").reset_index()


def test_the_same_scores_get_the_same_thresholds_and_metrics(cli, answers):
    said = submit(cli, answers[["id", "intent", "score"]])
    assert "Mine (submitted)" in said.out
    pd.testing.assert_frame_equal(figures("Mine")[METRICS], figures("energy")[METRICS])
    assert "Mine (submitted)" in cli("run", "mine.yaml").out
    assert "Mine (submitted)" in cli("report", "mine", "--latex", "--csv", "--html").out
    assert {line["row"] for line in read_csv("runs/report/tests.csv")} == {"Mine"}


def test_a_yes_or_no_is_kept_as_it_is_and_gets_no_auroc(cli, answers):
    test = answers.query("part == 'test'")
    submit(
        cli, test.assign(intent=test.intent.mask(test.rejected, ""))[["id", "intent", "rejected"]]
    )
    ours, theirs = figures("Mine"), figures("energy")
    assert list(ours.ood_f1) == list(theirs.ood_f1)
    assert ours[["auroc", "aupr_ood", "ood_recall_at_5"]].isna().all(axis=None)
    assert set(ours.threshold) == {"as_answered"}
    assert cli("report", "mine", "--latex", "--csv", "--html").code == 0
    assert cli("errors", "mine", "--only", "scorer=Mine").code == 0


def test_a_changed_file_replaces_its_figures_and_no_others(cli, answers):
    plain = answers[["id", "intent", "score"]]
    submit(cli, plain)
    submit(cli, plain, name="Other (v2), 100%")
    assert "replaces" in submit(cli, plain.assign(score=-plain.score), "--higher-is", "ood").err
    assert list(figures("Mine").auroc) == pytest.approx(list(100 - figures("energy").auroc))
    assert list(figures("Other (v2), 100%").auroc) == list(figures("energy").auroc)
    submit(cli, plain)
    assert list(figures("Mine").auroc) == list(figures("energy").auroc)


def test_fewer_seeds_under_one_name_replace_those_seeds_alone(cli, answers):
    plain, first = answers[["id", "intent", "score"]], answers.seed == 0
    submit(cli, plain)
    said = submit(cli, plain.assign(score=answers.is_ood * 2.0)[first], "--seeds", 1)
    assert "[1] stay" in said.err
    ours, theirs = figures("Mine"), figures("energy")
    assert list(ours.auroc) == list(theirs.auroc.mask(theirs.seed == 0, 100))
    assert ours.query("seed == 1")[METRICS].equals(theirs.query("seed == 1")[METRICS])
    submit(cli, answers[["id", "intent", "rejected"]][first], "--seeds", 1).refuses("seed 1")
    assert figures("Mine").equals(ours)


def test_reversed_answers_are_refused_until_their_direction_is_given(cli, answers):
    plain = answers[["id", "intent", "score"]]
    said = submit(cli, plain.assign(score=-plain.score))
    said.refuses("reversed", "validation")
    assert figures("Mine").empty
    submit(cli, plain.assign(score=-plain.score), *said.advice("--higher-is"))
    pd.testing.assert_frame_equal(figures("Mine")[METRICS], figures("energy")[METRICS])

    in_one_setting = plain.score.mask(answers.known_ratio == 0.5, -plain.score)
    submit(cli, plain.assign(score=in_one_setting)).refuses("reversed")
    on_test_alone = plain.score.mask(answers.part == "test", -plain.score)
    assert submit(cli, plain.assign(score=on_test_alone)).code == 0
    by_chance = np.random.default_rng(0).random(len(plain))
    assert submit(cli, plain.assign(score=by_chance)).code == 0

    accepted = answers.assign(rejected=~answers.is_ood).query("part == 'test'")
    accepted = accepted[["id", "intent", "rejected"]]
    submit(cli, accepted).refuses("reversed", "test")
    submit(cli, accepted, "--higher-is", "in-domain")
    assert set(figures("Mine").ood_recall) == {100}


@pytest.mark.parametrize(
    ("low", "high", "decimal", "value"),
    [
        ("987", "1,234", "point", 1234),
        ("-1,500", "1,234", "comma", 1.234),
        ("987.5", "1,234,567.5", "point", 1234567.5),
        ("987,5", "1.234,5", "comma", 1234.5),
    ],
)
def test_a_comma_that_may_mark_thousands_is_asked_about(cli, answers, low, high, decimal, value):
    scores = answers[["id", "intent"]].assign(score=np.where(answers.is_ood, high, low))
    submit(cli, scores).refuses("--decimal")
    assert submit(cli, scores, "--decimal", decimal).code == 0
    assert benchmark.load_rows("mine", ["scorer=Mine"]).score.max() == value
    submit(cli, scores.assign(score="0,5"), "--decimal", "point").refuses("'0,5'")


def test_two_files_of_one_name_stand_side_by_side_until_a_third_replaces_both(cli, answers):
    plain = answers[["id", "intent", "score"]]
    shutil.copytree("runs/results", "other")
    submit(cli, plain)
    submit(cli, plain.assign(score=answers.is_ood * 2.0), "--results", "other")
    shutil.copytree("other", "runs/results", dirs_exist_ok=True)
    assert list(figures("Mine").auroc) == list(figures("energy").auroc)
    assert set(figures("Mine (2)").auroc) == {100}
    assert "Mine (2) (submitted)" in cli("report", "mine", "--no-figures").out
    submit(cli, plain)
    shutil.copytree("other", "runs/results", dirs_exist_ok=True)  # an old copy brings nothing back
    assert set(benchmark.load_results("mine").scorer) == {"energy", "Mine"}


def test_a_second_store_merges_into_one_table_with_every_row(cli, answers):
    plain = answers[["id", "intent", "score"]]
    submit(cli, plain, name="Alice")
    submit(cli, plain[answers.seed == 0], "--seeds", 1, "--results", "other", name="Bob")
    shutil.copytree("other", "runs/results", dirs_exist_ok=True)
    (sheet,) = benchmark.write_report("mine", figures=False).tables
    seeds = {row.name: row.boxes[0].seeds for row in sheet.rows[:3]}
    assert seeds == {"energy": "", "Alice (submitted)": "", "Bob (submitted)": "1 of 2"}


def test_a_submission_of_format_2_outlives_a_copy_over_its_file(cli, answers):
    submit(cli, answers[["id", "intent", "score"]])
    before, store = figures("Mine"), Store(Path("runs/results"))
    (manifest,) = store.manifests()
    for folder in ("suites", "submissions"):
        shutil.rmtree(store.root / folder)
    store.save_manifest(manifest)
    assert figures("Mine").equals(before)
    cli("run", "mine.yaml")
    old = store.root / "suites" / "mine.json"
    content = json.loads(old.read_text())
    write(old, json.dumps(content | {"entries": content["entries"][:2]}))
    assert figures("Mine").equals(before)


def test_a_damaged_submission_is_named(cli, answers):
    submit(cli, answers[["id", "intent", "score"]])
    (stored,) = Path("runs/results/submissions").iterdir()
    write(stored, stored.read_bytes()[:50])
    cli("report", "mine", "--no-figures").refuses(stored.name, "submit")


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_splits_writes_nothing_beside_a_users_own_rows(cli, name):
    write(f"work/{name}", "Mine")
    cli("splits", suite_file(**GRID), "--out", "work").refuses(name)
    assert [(path.name, path.read_text()) for path in Path("work").iterdir()] == [(name, "Mine")]


def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_figures(cli, answers):
    shuffled = answers[["score", "text", "id", "intent"]].sample(frac=1, random_state=0)
    saved = shuffled.assign(intent=shuffled.intent.str.upper()).rename(columns=str.title)
    body = saved.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
    write("answers.csv", f"\ufeffMy run;;;\r\n;;;\r\n{body};;;\r\n")
    assert cli("submit", "mine.yaml", "answers.csv", "--name", "Mine").code == 0
    pd.testing.assert_frame_equal(figures("Mine")[METRICS], figures("energy")[METRICS])


def test_a_faulty_file_is_refused_and_stores_nothing(cli, answers):
    good, before = answers[["id", "intent", "score"]], sorted(Path("runs/results").rglob("*"))
    foreign = pd.DataFrame([("x-1", "pay_fine", 0)], columns=good.columns)
    for cause, frame in {
        f"1 of {len(good)} rows": good[1:],
        "rows are missing": good[answers.part == "test"],
        "repeated from row 2": pd.concat([good, good[:1]]),
        "such as 'x-1'": pd.concat([good, foreign]),
        "row 2: the score 'inf'": good.assign(score="inf"),
        "'oos' is no training intent": good.assign(intent="oos"),
        "both `score` and `rejected`": good.assign(rejected=True),
        "not 'maybe'": good[["id", "intent"]].assign(rejected="maybe"),
        "0 or 1": good.assign(score=answers.rejected.astype(int)),
        "needs a header": good[["id", "score"]],
    }.items():
        submit(cli, frame).refuses(cause)
    assert sorted(Path("runs/results").rglob("*")) == before


def test_a_part_of_the_suite_takes_the_flags_that_name_it(cli, answers):
    part = answers.query("seed == 0 and known_ratio == 0.5")[["id", "intent", "score"]]
    assert submit(cli, part, "--seeds", 1, "--only", "known_ratio=0.5").code == 0
    assert (len(figures("Mine")), len(figures("energy"))) == (1, 4)


def test_a_submission_leaves_the_table_when_the_data_changes(cli):
    suite_file(dataset={"path": write_rows("d.csv", demo_rows()).name}, **GRID)
    rows = pd.read_csv(benchmark.splits("mine.yaml", "work"))
    submit(cli, rows[["id"]].assign(intent="", rejected=True))
    assert set(figures("Mine").ood_recall) == {100}
    write_rows("d.csv", demo_rows()[1:])
    assert "Mine" not in cli("run", "mine.yaml").out


def test_a_formula_stays_text_and_has_an_exact_copy(cli):
    write_rows("d.csv", [("=1+1 please", "pay_fine"), *demo_rows()])
    suite_file(dataset={"path": "d.csv"}, shots=[3, 99], **GRID)
    assert "rows.jsonl" in cli("splits", "mine.yaml", "--out", "work").err
    rows, exact = pd.read_csv("work/rows.csv"), pd.read_json("work/rows.jsonl", lines=True)
    assert "'=1+1 please" in set(rows.text)
    assert list(exact.text) == list(rows.text.str.removeprefix("'"))
    assert rows.id.is_unique
    assert rows.groupby(["known_ratio", "shots"]).split.nunique().tolist() == [1] * 4


def test_on_the_leaderboard_it_takes_no_published_figure_and_keeps_its_rivals(cli):
    public_data("banking")
    part = ["--only", "dataset=banking", "--only", "known_ratio=0.25", "--seeds", 1]
    cli("splits", "leaderboard", "--out", "work", *part)
    pd.read_csv("work/rows.csv")[["id"]].assign(intent="", rejected=1).to_csv("all.csv")
    lines = cli("submit", "leaderboard", "all.csv", "--name", "KNNCL (All)", *part).out.splitlines()
    assert len(lines) < 30
    assert "ranks 31 of 31" in lines[-2]
    assert re.search(r"trails Hybrid / sum by .* interval \d", lines[-1])
    whole = cli("report", "leaderboard", "--rows", "all", "--no-figures").out
    ours = next(line for line in whole.splitlines() if "(submitted)" in line)
    assert "(77.01)" not in ours
    assert "(77.01)" in whole
    again = cli("run", "leaderboard", *part, "--time-limit", "0s")
    assert "DA-ADB (reference)" in again.out
