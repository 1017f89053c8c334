"""The default export on training files as people write them.

The files in `behaviour` are model-written and model-labelled.
"""

from pathlib import Path

import numpy as np
import pytest
from helpers import demo_rows, read_csv, suite_file, write_rows

import benchmark
from benchmark import Detector
from benchmark.core import paths
from benchmark.core.features import Outputs
from benchmark.estimator.calibration import Calibrator
from benchmark.estimator.counterexamples import Counterexamples

FILES = paths.DATA / "behaviour"
CHARACTERS = ["--only", "encoder=Characters"]
CORRECTIONS = ["renew my passport", "pay my parking fine", "what are the pool's opening hours"]


def share_right(detector, rows):
    answers = detector.predict([row["text"] for row in rows])
    wanted = [None if row["intent"] in ("oos", "out_of_scope") else row["intent"] for row in rows]
    return np.mean([a["intent"] == intent for a, intent in zip(answers, wanted, strict=True)])


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("training", "queries"),
    [
        ("placeholders_braces", ["placeholders_queries"]),
        ("near_duplicates_frames", ["near_duplicates_queries"]),
        ("imbalance_one_big_intent", ["near_duplicates_queries"]),
        ("courtesy_shop", ["courtesy_queries", "fragment_queries"]),
    ],
)
def test_four_in_five_queries_get_the_right_answer(training, queries):
    only = "encoder=MiniLM + characters"
    made = benchmark.export(data=FILES / f"{training}.csv", only=only, out="detector")
    for name in queries:
        assert share_right(made.detector, read_csv(FILES / f"{name}.csv")) >= 0.8


@pytest.mark.thorough
@pytest.mark.parametrize("how", [{"sentences": False}, {"onnx": True}, {"int8": True}], ids=str)
def test_every_kind_of_detector_tidies_and_learns(how):
    data, only = FILES / "own_ood_rows_accepted.csv", "encoder=MiniLM + characters"
    benchmark.export(data=data, only=only, out="detector", **how)
    detector = Detector.load("detector")
    least = 0.8 if "sentences" in how else 1  # without them, a row's own words are not kept
    assert share_right(detector, read_csv(data)[-12:]) >= least
    for name in ("courtesy_queries", "fragment_queries", "near_duplicates_queries"):
        assert share_right(detector, read_csv(FILES / f"{name}.csv")) >= 0.8


@pytest.mark.thorough
def test_a_bot_of_27_phrases_rejects_unrelated_queries_and_accepts_paraphrases():
    made = benchmark.export(data=FILES / "tiny_tutorial_bot.json", out="detector")
    for name in ("tiny_tutorial_bot_queries", "tiny_tutorial_bot_paraphrases"):
        assert share_right(made.detector, read_csv(FILES / f"{name}.csv")) >= 0.8
    assert "not promised" in " ".join(" ".join(made.paragraphs).split())


def test_a_small_bots_bound_holds_the_threshold_down():
    scores = np.arange(1.0, 20)
    assert Calibrator(scores, (), highest_threshold=15.5).threshold(0.05) == 15.5
    assert Calibrator(scores, ()).threshold(0.05) == pytest.approx(19, abs=0.01)


def test_courtesy_changes_no_score_and_a_fragment_is_rejected(exported):
    texts = ["renew my loan", "Hi there! Please renew my loan, thanks a lot.", "my", "?"]
    plain, polite, *fragments = Detector.load(exported).predict(texts)
    assert (polite["score"], polite["intent"]) == (plain["score"], "renew_loan")
    assert polite["text"] == texts[1]
    assert [answer["ood"] for answer in fragments] == [True, True]


@pytest.mark.parametrize("flags", [[], ["--calibration", "split"]])
def test_a_file_of_corrections_teaches_within_the_budget(cli, flags):
    bot = write_rows("bot.csv", demo_rows(ood=False))
    corrections = write_rows("corrections.csv", [(text, "oos") for text in CORRECTIONS])
    cli("export", "--data", bot, *CHARACTERS, *flags, "--out", "before")
    said = cli(
        "export", "--data", bot, "--data", corrections, *CHARACTERS, *flags, "--out", "after"
    )
    assert "from 3 out-of-scope" in said.out
    assert "rejects 3 of" in said.out
    before, after = Detector.load("before"), Detector.load("after")
    asked = [*CORRECTIONS, "renew my passport today"]
    assert not any(answer["ood"] for answer in before.predict(asked))
    assert all(answer["ood"] for answer in after.predict(asked))
    assert np.mean(after.calibration > after.threshold) <= 0.05
    assert after.rejects([text for text, _ in demo_rows(ood=False)]).mean() <= 0.05
    assert not any(b"passport" in path.read_bytes() for path in Path("after").rglob("*.*"))


def test_a_test_files_ood_rows_teach_nothing(cli):
    write_rows("d/train.csv", demo_rows(ood=False))
    write_rows("d/test.csv", [(text, "oos") for text in CORRECTIONS])
    said = cli("export", "--data", "d", *CHARACTERS, "--out", "detector")
    assert "catches 0% of 3 " in said.out
    assert Detector.load("detector").estimator.counterexamples is None


def test_evaluate_refuses_the_ood_rows_that_taught(cli, exported):
    fresh = [(f"{text} zz", intent) for text, intent in demo_rows(ood=False)[::9]]
    taught = [row for row in demo_rows() if row[1] == "oos"][:10]
    said = cli("evaluate", exported, "--data", write_rows("log.csv", fresh + taught), "--json")
    said.refuses("10 of the 10", "out-of-domain")


def test_nearness_by_hand():
    """On the unit circle, a chord of angle a has the length 2 sin(a / 2)."""

    def at(*degrees):
        return Outputs(np.c_[np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])

    taught, rows = Counterexamples.of(at(180)), at(60, 90, 120, 180)
    cosines_to_a_training_row_at_0 = rows.embeddings[:, :1]
    expected = np.log([3**-0.5, 1, 3**0.5, 2 / 0.01])
    found = taught.nearness(rows, cosines_to_a_training_row_at_0)
    assert found == pytest.approx(expected, abs=1e-6)


def test_a_method_that_tidies_and_stops_early_shows_the_sentences_that_it_trained_on(cli):
    polite = [(f"{text}, thanks", intent) for text, intent in demo_rows(ood=False)[::3]]
    data = {"path": write_rows("d.csv", demo_rows(ood=False) + polite).name}
    path = suite_file(dataset=data, encoder="tfidf(tidy=true)", loss="ce(patience=1,epochs=1)")
    detector = benchmark.export(path, calibration="cross", out="detector").detector
    texts = [text for text, _ in detector.sentences.rows]
    nearest = [answer["neighbours"][0]["similarity"] for answer in detector.predict(texts)]
    assert len(texts) == len(detector.estimator.training_rows)
    assert nearest == pytest.approx([1] * len(texts), abs=1e-3)


def test_without_sentences_a_counterexample_keeps_no_word_of_its_own():
    def stored(text):
        data = write_rows("d.csv", [*demo_rows(ood=False), (text, "oos")])
        made = benchmark.export(data=data, only="encoder=Characters", sentences=False, out="out")
        return made.detector.estimator.counterexamples.bank.sparse.toarray()

    assert (stored("renew the santander loan") == stored("renew the loan")).all()
