import io
import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import ROOT, demo_rows, suite_file

from benchmark import Detector
from benchmark.methods.bank import Bank

STORED = ROOT / "tests" / "stored" / "format1"


def test_the_p_value_is_the_share_of_calibration_rows_that_look_as_unusual(exported):
    detector = Detector.load(exported)
    for answer in detector.predict(["renew my books", "books", "zebra quartz"]):
        at_least = (detector.calibration >= answer["score"]).sum()
        assert answer["p_value"] == pytest.approx((at_least + 1) / 301)
        assert answer["ood"] == (answer["p_value"] <= 0.05)


def test_each_rejection_has_its_reason(exported):
    taught = next(text for text, intent in demo_rows() if intent == "oos")
    reasons = {"renew my books": None, " ": "blank", "?": "fragment", "zebra quartz": "score"}
    reasons |= dict.fromkeys([taught, f"{taught} now"], "out_of_scope_row")
    answers = Detector.load(exported).predict(list(reasons))
    assert {answer["text"]: answer["reason"] for answer in answers} == reasons
    assert [answer["ood"] for answer in answers] == list(map(bool, reasons.values()))
    assert Detector.load(STORED / "bilstm").predict(["qqqq"])[0]["reason"] == "unreadable"


@pytest.mark.parametrize(
    "method",
    [
        {"loss": None, "scorer": "knn"},
        {"loss": "ce(lr=0.1)", "scorer": "adb"},
        {"loss": "logistic"},
    ],
)
def test_the_ranking_starts_with_the_nearest_intent_and_its_probabilities_fall(cli, method):
    cli("export", suite_file(encoder="tfidf", **method), "--out", "detector")
    for answer in Detector.load("detector").predict([text for text, _ in demo_rows()[::9]]):
        probabilities = [rank["probability"] for rank in answer["ranking"]]
        assert answer["ranking"][0]["intent"] == answer["nearest_intent"]
        assert probabilities == sorted(probabilities, reverse=True)
        assert 5 / 12 <= sum(probabilities) <= 1.001


@pytest.mark.parametrize(("name", "ranks"), [("tfidf", False), ("bilstm", True)])
def test_a_detector_of_format_1_gives_what_it_can(name, ranks):
    (answer,) = Detector.load(STORED / name).predict(["renew my books"])
    assert (answer["p_value"], answer["ranking"] is not None) == (None, ranks)


def test_eight_threads_get_the_answers_of_one():
    detector = Detector.load(STORED / "transformer")
    texts = [text * (1 + 40 * (n % 2)) + "é" for n, (text, _) in enumerate(demo_rows()[:160])]
    expected = [detector.predict([text]) for text in texts]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda text: detector.predict([text]), texts)) == expected


def test_a_line_of_40_mb_is_cut_and_the_next_one_is_answered(cli, exported, monkeypatch):
    lines = io.BufferedReader(io.BytesIO(b"zebra qz " * 4_500_000 + b"\nrenew my books\n"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(lines))
    long, short = map(json.loads, cli("predict", exported).out.splitlines())
    assert (long["ood"], len(long["text"]), short["intent"]) == (True, 40_004, "renew_loan")


def test_a_query_searches_the_training_rows_once_for_score_neighbours_and_counterexamples(
    monkeypatch,
):
    detector, searched, search = (
        Detector.load(STORED.parent / "format3" / "taught"),
        [],
        Bank.search,
    )

    def noted(bank, *arguments):
        searched.append(len(bank))
        return search(bank, *arguments)

    monkeypatch.setattr(Bank, "search", noted)
    first, second = (detector.predict([text]) for text in ("renew my books", "opening hours"))
    counterexamples = detector.estimator.counterexamples.bank
    assert searched == [len(detector.sentences.rows), len(counterexamples)] * 2
    assert first[0]["neighbours"] != second[0]["neighbours"]
