import itertools
import json
import math
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import TINY, demo_rows, records, suite_file, write, write_rows

import benchmark
from benchmark import Detector, InputError
from benchmark.data.dataset import Dataset
from benchmark.data.split import calibration_rows
from benchmark.methods.encoders import vectors
from benchmark.suite import loading

TFIDF = {"encoder": "tfidf", "loss": None}
QUERIES = ["renew my books", "what is the wifi password", "order a pizza", "", "volcano " * 1500]


@pytest.fixture
def detector(cli):
    assert cli("export", suite_file(**TFIDF), "--out", "detector").code == 0
    return Detector.load("detector")


@pytest.fixture(params=["tfidf", "random", "file", "minilm", "frozen", "top_block", "whole"])
def recipe(request, tiny_model, monkeypatch):
    """One of each way to encode. All that it reads lies in the folder `sources`."""
    model = str(shutil.copytree(tiny_model(), "sources/model"))
    words = {word for text, _ in demo_rows() for word in text.lower().split()}
    write("sources/v.txt", "".join(f"{w} {len(w)} {ord(w[0]) / 99}\n" for w in sorted(words)))
    monkeypatch.setattr(vectors, "MINILM", model)
    monkeypatch.setattr(vectors, "WIDTH", 6)
    monkeypatch.setattr(vectors.MiniLm, "width", 6)
    transformer = {"name": "transformer", "model": model}
    return {
        "tfidf": TFIDF | {"scorer": "lof"},
        "random": {"loss": "lmcl(epochs=2)", "scorer": "sum(of=[energy,gda])"},
        "file": {"encoder": TINY | {"vectors": "sources/v.txt", "train_vectors": True}},
        "minilm": {"encoder": TINY | {"vectors": "minilm"}, "scorer": "adb"},
        "frozen": {"encoder": transformer | {"trainable_layers": 0, "projection": True}},
        "top_block": {"encoder": transformer, "scorer": "doc"},
        "whole": {"encoder": transformer | {"trainable_layers": "all"}, "scorer": "msp"},
    }[request.param]


def test_a_moved_detector_decides_as_it_did_when_it_was_calibrated(recipe):
    expected = benchmark.export(suite_file(**recipe), out="detector").detector.predict(QUERIES)
    for folder in ("sources", "cache"):
        shutil.rmtree(folder, ignore_errors=True)
    moved = Path("detector").rename("elsewhere")
    found = Detector.load(moved).predict(QUERIES)
    assert [a.pop("score") for a in found] == pytest.approx(
        [a.pop("score") for a in expected], 1e-4
    )
    assert [(a["ood"], a["intent"]) for a in found] == [(a["ood"], a["intent"]) for a in expected]
    assert {path.suffix for path in moved.rglob("[!.]*.*")} <= {".json", ".safetensors", ".txt"}
    assert not Path("cache").exists()


def test_an_answer_names_its_intent_score_and_neighbours(detector):
    kept, rejected = detector.predict(["please renew my books", "zebra quartz"])
    assert (kept["ood"], kept["intent"], kept["nearest_intent"]) == (
        False,
        "renew_loan",
        "renew_loan",
    )
    assert kept["neighbours"][0]["intent"] == "renew_loan"
    assert (rejected["ood"], rejected["intent"]) == (True, None)
    assert rejected["nearest_intent"] in detector.intents
    assert kept["score"] <= detector.threshold < rejected["score"]


@pytest.mark.parametrize("text", ["", "  \t", "?!", "qqqq zzzz", "\ud800"])
def test_a_text_with_no_known_word_is_rejected(detector, text):
    (answer,) = detector.predict(text)
    assert answer["ood"]
    assert math.isfinite(answer["score"])


def test_intents_keep_their_names_whatever_their_order(cli):
    fruits = ["zebra", "apple", "mango"]
    write_rows("d.csv", [(f"{name} {name}s {n}", name) for name in fruits for n in range(40)])
    path = suite_file(loss="ce(lr=0.05)", scorer="energy")
    cli("export", path, "--data", "d.csv", "--out", "detector")
    answers = Detector.load("detector").predict([f"{name} {name}s" for name in fruits])
    assert [answer["nearest_intent"] for answer in answers] == fruits


def test_the_threshold_is_the_conformal_one_on_a_fifth_that_nothing_else_saw(detector):
    calibration = calibration_rows(Dataset(name="demo").load()).texts
    task = loading.load(suite_file()).cells[0].recipe.task
    seen = {
        t
        for seed in range(5)
        for p in ("train", "validation")
        for t in getattr(task.split(seed), p).texts
    }
    trained = {text for text, _ in json.loads(Path("detector/sentences.json").read_text())}
    assert (len(calibration), len(trained)) == (60, 240)
    assert not set(calibration) & (seen | trained)
    scores = detector.judge(calibration).scored.for_calibration
    assert (scores > detector.threshold).sum() == 60 - math.ceil(61 * 0.95)


def test_export_takes_the_cell_that_run_recommends_on_validation(cli):
    path = suite_file(encoder=[TINY, "tfidf"], scorer=["gda", "knn"], seeds=[0, 1, 2])
    advice = cli("run", path).out
    aurocs = {}
    for record in records():
        for evaluation in record["evaluations"]:
            method = record["settings"]["encoder"]["name"], evaluation["scorer"]["name"]
            aurocs[method] = aurocs.get(method, 0) + evaluation["validation"]["auroc"] / 3
    best, second = sorted(aurocs, key=aurocs.get, reverse=True)[:2]
    assert re.search(rf"Recommended: .*{best[1]}, .*AUROC of {aurocs[best]:.2f} \(SD ", advice)
    assert f" by {aurocs[best] - aurocs[second]:.2f} (95% interval" in advice
    assert "most often rejected" in advice
    assert "most attract OOD rows" in advice
    said = cli("export", path, "--out", "detector")
    card = json.loads(Path("detector/detector.json").read_text())
    assert (card["encoder"]["name"], card["scorer"]["name"]) == best
    for promise in ("at most 6%", "no bot is for", "training sentences"):
        assert promise in " ".join(said.out.split())


def test_sentences_can_be_left_out_also_over_an_earlier_export(cli, detector):
    assert cli("export", suite_file(**TFIDF), "--out", "detector", "--no-sentences").code == 0
    stored = b"".join(path.read_bytes() for path in Path("detector").rglob("*.*"))
    assert not any(text.encode() in stored for text, _ in demo_rows())
    terms = list(json.loads(Path("detector/encoder/terms.json").read_text())["counts"])
    assert terms == sorted(terms)
    assert Detector.load("detector").predict(QUERIES)[0]["neighbours"] == []


@pytest.mark.parametrize("name", ["notes.md", "plugins/mine.py", "encoder/notes.txt"])
def test_a_users_own_files_are_never_overwritten(cli, detector, name):
    write("thesis/README.txt", "mine")
    cli("export", suite_file(**TFIDF), "--out", "thesis").refuses("is no detector")
    write(f"detector/{name}", "mine")
    cli("export", suite_file(**TFIDF), "--out", "detector").refuses(name)
    assert Path("thesis/README.txt").read_text() == Path("detector", name).read_text() == "mine"


@pytest.mark.parametrize(
    ("grid", "arguments", "cause"),
    [
        ({}, ["--max-false-rejects", "0.01"], "takes 99 rows"),
        ({}, ["--max-false-rejects", "5"], "between 0 and 1"),
        ({"known_ratio": [0.5, 0.75]}, [], "--only known_ratio=0.5"),
        ({"known_ratio": 0.5, "loss": "n_plus_one"}, [], "held-out intents"),
    ],
)
def test_an_export_that_cannot_work_is_refused_before_training(cli, epochs, grid, arguments, cause):
    cli("export", suite_file(**grid), "--out", "detector", *arguments).refuses(cause)
    assert not epochs
    assert not Path("detector").exists()


def test_predict_streams_from_an_endless_source(detector):
    answers = detector.predict(itertools.repeat("renew my books\n"))
    assert next(iter(answers))["text"] == "renew my books"


def test_the_command_answers_each_line_as_it_arrives(detector, spawn):
    process = spawn("predict", "detector")
    print("renew my books", file=process.stdin, flush=True)
    assert json.loads(process.stdout.readline())["intent"] == "renew_loan"
    rest, _ = process.communicate("\n=1+1\r\na\u2028b")
    assert [json.loads(line)["text"] for line in rest.splitlines()] == ["", "=1+1", "a\u2028b"]


def test_texts_may_follow_a_flag(cli, detector):
    assert '"renew_loan"' in cli("predict", "detector", "--device", "cpu", "renew my books").out


@pytest.mark.parametrize("endings", [[""] * 10, ["", "?", ".", " !!", "\N{HORIZONTAL ELLIPSIS}"]])
def test_copies_of_a_text_count_once_in_calibration(cli, endings):
    rows = [(text + end, intent) for text, intent in demo_rows(ood=False)[::5] for end in endings]
    data = write_rows("d.csv", rows)
    assert "12 rows would calibrate" in cli("audit", data).out
    cli("export", suite_file(**TFIDF), "--data", data, "--out", "d").refuses("and 12 can be set")


def test_with_ood_rows_in_test_alone_held_out_intents_choose_and_those_rows_measure(cli):
    write_rows("d/train.csv", demo_rows(ood=False)[::2])
    write_rows("d/test.csv", demo_rows()[1::2])
    arguments = [suite_file(**TFIDF, scorer=["knn", "lof"]), "--data", "d"]
    said = cli("export", *arguments, "--out", "detector")
    outside = [text for text, intent in demo_rows()[1::2] if intent == "oos"]
    caught = sum(answer["ood"] for answer in Detector.load("detector").predict(outside))
    assert "Recommended: tfidf" in said.out
    assert f"catches {caught / 40:.0%} of 40 " in said.out
    assert "No method is recommended" in cli("run", *arguments).out
    assert set(benchmark.load_results("mine").known_ratio.astype(float)) == {0.75, 1.0}
    assert cli("report", "mine", "--no-figures").code == 0


@pytest.mark.parametrize("only", [[], ["--only", "scorer=KNN", "--only", "scorer=lof"]])
def test_a_trial_on_held_out_intents_keeps_the_suites_tables(cli, only):
    write_rows("d/train.csv", demo_rows(ood=False)[::2])
    write_rows("d/test.csv", demo_rows()[1::2])
    scorers = [{"name": "knn", "k": k, "label": "KNN"} for k in (1, 5)] + ["lof", "gda"]
    rows = {"Near": {"scorer": "knn"}, "Local": {"scorer": "lof"}, "Gauss": {"scorer": "gda"}}
    suite = suite_file(**TFIDF, scorer=scorers, tables=[{"best": "scorer", "rows": rows}])
    assert cli("export", suite, "--data", "d", *only, "--out", "detector").code == 0
    said = cli("report", "mine", "--no-figures")
    assert said.code == 0
    assert [row for row in rows if row not in said.out] == []


def test_a_training_that_fails_on_export_exits_1(cli):
    said = cli("export", suite_file(loss="lmcl(scale=1e39)"), "--out", "detector")
    assert (said.code, Path("detector").exists()) == (1, False)
    assert "loss became nan" in said.err


def test_a_detector_outlives_its_methods_version_but_needs_no_older_one(cli, detector, monkeypatch):
    before = cli("predict", "detector", "renew my books").out
    monkeypatch.setattr(type(detector.estimator.fitted.scorer), "version", 2)
    assert cli("predict", "detector", "renew my books").out == before
    monkeypatch.setattr(type(detector.estimator.fitted.scorer), "version", 0)
    cli("predict", "detector", "hi").refuses("needs version 1 of knn")


def test_predict_takes_a_column_and_refuses_a_table_or_a_missing_value(detector):
    frame = pd.DataFrame({"text": ["renew my books", None]})
    assert detector.predict(frame.text[:1]) == detector.predict(["renew my books"])
    with pytest.raises(InputError, match="one column"):
        detector.predict(frame)
    with pytest.raises(InputError, match="text 2 is"):
        detector.predict(frame.text)
