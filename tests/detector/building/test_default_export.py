"""`export` with no suite: its choice, its calibration, and its agreement with `run`."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, TINY, demo_rows, suite_file, write_rows
from hypothesis import given
from hypothesis import strategies as st

import benchmark
from benchmark import Detector
from benchmark.core.text import canonical
from benchmark.data.folds import cross_folds
from benchmark.sources.corpus import Rows

INPUTS = ROOT / "tests" / "sources" / "inputs"
CHARACTERS = ["--only", "encoder=Characters"]


@pytest.fixture
def small_model(tiny_model):
    return ["--set", f"encoder.model={tiny_model()}"]


def test_every_row_trains_and_every_row_calibrates(exported):
    detector = Detector.load(exported)
    assert len(detector.sentences.rows) == detector.card.calibration_rows == 300
    assert (detector.calibration > detector.threshold).sum() == 300 - np.ceil(301 * 0.95)
    assert "no strict guarantee" in " ".join((exported / "README.txt").read_text().split())


@given(st.lists(st.tuples(st.sampled_from("abcdefghiA"), st.sampled_from("xyz")), min_size=1))
def test_a_fold_holds_out_no_trained_text_and_no_whole_intent(pairs):
    rows, held_texts = Rows.of(*zip(*pairs, strict=True), "test"), []
    for train, held in cross_folds(rows, seed=0):
        assert set(train.intents) == set(rows.intents)
        assert not set(map(canonical, train.texts)) & set(map(canonical, held.texts))
        held_texts += map(canonical, held.texts)
    assert len(held_texts) == len(set(held_texts))


def test_the_default_export_fits_one_recipe_and_runs_no_suite(cli, small_model):
    assert cli("export", "--data", "demo", "--out", "detector", *small_model).code == 0
    assert Detector.load("detector").card.method == "MiniLM + characters / logistic / nnguide"
    assert not Path("runs/results").exists()


def test_the_candidates_are_compared_on_the_training_file_alone(cli, small_model):
    write_rows("d/train.csv", demo_rows(ood=False))
    for name, rows in {"a": demo_rows()[::3], "b": [("x", "oos")] * 12}.items():
        write_rows("d/test.csv", rows)
        said = cli("export", "detector", "--data", "d", "--out", name, "--seeds", 1, *small_model)
        assert "validation AUROC" in said.out
    first, second = (Detector.load(name).card for name in "ab")
    assert (first.method, first.threshold) == (second.method, second.threshold)


def test_two_intents_take_the_candidate_that_reads_no_logits(cli, small_model):
    rows = [row for row in demo_rows() if row[1] in ("renew_loan", "pay_fine")]
    cli("export", "--data", write_rows("d.csv", rows), "--out", "detector", *small_model)
    detector = Detector.load("detector")
    assert (detector.intents, detector.card.scorer["name"]) == (("pay_fine", "renew_loan"), "knn")


def test_a_suite_says_how_to_calibrate_and_the_flag_overrules_it(cli):
    cli("export", "detector", *CHARACTERS, "--out", "named")
    cli("export", "--data", "demo", *CHARACTERS, "--calibration", "split", "--out", "asked")
    cards = [Detector.load(name).card for name in ("named", "asked")]
    assert [(card.calibration, card.calibration_rows) for card in cards] == [
        ("cross", 300),
        ("split", 60),
    ]
    cli("export", "--out", "nothing").refuses("--data")


def test_a_share_of_the_training_rows_is_used_as_it_is_recorded(cli):
    cli("export", "detector", *CHARACTERS, "--set", "train_fraction=0.2", "--out", "detector")
    assert len(json.loads(Path("detector/sentences.json").read_text())) == 60


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("emoji.csv", "\N{THUMBS UP SIGN}"),
        ("emoji_one_row.csv", "\N{THUMBS UP SIGN}"),
        ("one_word_replies.csv", "yes"),
        ("thai.csv", "อยากเช่าจักรยาน"),
    ],
)
@pytest.mark.parametrize(
    "suite", [[], ["quickstart", "--only", "encoder=tfidf"]], ids=["default", "named"]
)
def test_a_detector_accepts_its_own_rows_whatever_they_are_made_of(cli, name, text, suite):
    method = suite or CHARACTERS
    assert cli("export", *method, "--data", INPUTS / name, "--out", "detector").code == 0
    detector = Detector.load("detector")
    texts = [sentence for sentence, _ in detector.sentences.rows]
    together = [answer["ood"] for answer in detector.predict(texts)]
    assert together == [detector.predict([sentence])[0]["ood"] for sentence in texts]
    assert np.mean(together) <= 0.05
    if not suite:
        assert not detector.predict([text])[0]["ood"]


def test_an_encoder_that_cannot_read_the_texts_is_named_before_training(cli, epochs, small_model):
    data = ["--data", INPUTS / "thai_with_latin.csv", *small_model]
    alone = cli("export", "quickstart", *data, "--only", "encoder=MiniLM", "--out", "detector")
    alone.refuses("can't read the texts", "multilingual")
    assert not epochs
    assert "left out" in cli("export", *data, "--out", "detector").err
    assert Detector.load("detector").card.encoder["name"] == "char_tfidf"
    ran = cli("run", "detector", *data, "--seeds", 1)
    assert "can't read the texts" in ran.err
    assert "Recommended: Characters" in ran.out


@pytest.mark.parametrize("in_training", [False, True])
def test_run_and_export_treat_a_text_with_no_known_word_alike(cli, in_training):
    """It is rejected, unless the training rows show that such texts are in domain."""
    extra = [("\N{THUMBS UP SIGN}", "renew_loan")] if in_training else []
    write_rows("d/train.csv", demo_rows(ood=False)[::2] + extra)
    write_rows("d/dev.csv", demo_rows()[1::4])
    write_rows("d/test.csv", [*demo_rows()[3::4], ("qqqq zzzz", "oos")])
    path = suite_file(dataset={"path": "d"}, encoder=TINY)
    cli("run", path)
    cli("export", path, "--out", "detector")
    in_run = benchmark.load_rows("mine").query("text == 'qqqq zzzz'").score.item()
    (answer,) = Detector.load("detector").predict(["qqqq zzzz"])
    assert (in_run == 1e30, answer["score"] == 1e30) == (not in_training, not in_training)


def test_a_sum_with_relative_mahalanobis_on_the_dense_columns_can_be_shipped(cli):
    both = {
        "encoder": {"name": "joined", "of": ["tfidf(width=16)", "char_tfidf"]},
        "loss": "logistic",
    }
    cli("run", suite_file(scorer="relative_mahalanobis", **both)).refuses("needs dense features")
    dense = "relative_mahalanobis(dense_only=true)"
    cli("run", suite_file(encoder="char_tfidf", loss="logistic", scorer=dense)).refuses("dense")
    summed = {"name": "sum", "of": ["nnguide", dense]}
    assert cli("export", suite_file(scorer=summed, **both), "--out", "detector").code == 0
