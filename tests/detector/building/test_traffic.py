"""Learning from a labelled log: `review`, and `export --traffic`. All texts are model-written."""

import csv
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import demo_rows, read_csv, write, write_rows
from sklearn.metrics import roc_auc_score

import benchmark
from benchmark import Detector, InputError
from benchmark.core import paths
from benchmark.data import split
from benchmark.data.folds import log_folds
from benchmark.estimator.calibration import HeldOut
from benchmark.estimator.ood_class import _shares_won, weight_from_folds
from benchmark.estimator.scores import Scores
from benchmark.sources.corpus import Rows

CHARACTERS = {"only": "encoder=Characters"}
BOT = demo_rows(ood=False)[::2]
IN_SCOPE = demo_rows(ood=False)[1::2]
NEAR_OOD = [
    (f"{opening} {thing}", "oos")
    for opening in ("renew my", "can I renew the", "I want to extend my", "pay the fine for my")
    for thing in ("passport", "passport today", "visa", "work visa", "car permit", "old permit")
]
SECRET = ("renew the books of Zebulon Quixtrom, card 99887766, zq@mail.example", "renew_loan")
RETRY = ("Zebulon Quixtrom here, renew my books", "renew_loan")
LOG = [*IN_SCOPE, *NEAR_OOD, SECRET, RETRY]


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    root = tmp_path_factory.mktemp("traffic")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BENCHMARK_CACHE", str(root / "cache"))
        bot, log = write_rows(root / "bot.csv", BOT), write_rows(root / "log.csv", LOG)
        made = benchmark.export(data=bot, traffic=log, out=root / "detector", **CHARACTERS)
    return root, made


def test_the_threshold_comes_from_the_logs_in_scope_rows_alone(learned):
    _, made = learned
    card = made.detector.card
    assert (card.calibration_rows, card.traffic_rows) == (len(IN_SCOPE) + 2, len(LOG))
    assert card.rows_above == int(0.05 * (card.calibration_rows + 1)) - 1


def test_the_export_prints_the_folds_figures_beside_those_without_the_log(learned):
    root, made = learned
    lines = made.paragraphs[-1].splitlines()[2:]
    figures = {line[:32].strip(): re.findall(r"([\d.]+)% \(", line) for line in lines}
    plain = benchmark.export(data=root / "bot.csv", out="plain", **CHARACTERS).detector
    found = benchmark.evaluate(plain, root / "log.csv")
    expected = [f"{found[name]:.1f}" for name in ("false_rejects", "ood_recall")]
    assert figures["Without the log"] == expected
    false_rejects, recall = map(float, figures["With the log"])
    assert false_rejects <= 6
    assert recall > float(figures["Calibrated on it, not trained"][1]) + 50


def test_a_logs_out_of_scope_rows_teach_and_the_folder_answers_alike(learned):
    root, made = learned
    texts = ["extend my visa", "renew that passport", "renew my library books"]
    answers = Detector.load(root / "detector").predict(texts)
    assert made.detector.card.has_ood_class
    assert [answer["intent"] for answer in answers] == [None, None, "renew_loan"]
    assert answers == made.detector.predict(texts)


def test_no_text_of_a_log_is_stored_or_shown(learned):
    root, made = learned
    stored = b"".join(path.read_bytes().lower() for path in (root / "detector").rglob("*.*"))
    secrets = [b"zebul", b"quixt", b'"9887', b"99887766", b"zq@", b"passport", b"log.csv"]
    assert [secret for secret in secrets if secret in stored] == []
    answers = made.detector.predict([text for text, _ in LOG])
    shown = {neighbour["text"] for answer in answers for neighbour in answer["neighbours"]}
    assert shown
    assert shown <= {text for text, _ in BOT}


@pytest.mark.parametrize("command", ["evaluate", "calibrate"])
def test_the_log_that_trained_a_detector_cannot_measure_it(cli, learned, command):
    root, _ = learned
    flags = ["--out", "again"] if command == "calibrate" else []
    cli(command, root / "detector", "--data", root / "log.csv", *flags).refuses("training rows")


def test_an_export_that_forgets_the_log_says_so(cli, learned):
    root, made = learned
    made.detector.save("detector")
    said = cli(
        "export", "--data", root / "bot.csv", "--only", "encoder=Characters", "--out", "detector"
    )
    assert "--traffic" in said.err


def test_a_few_out_of_scope_rows_form_no_class_and_move_no_threshold():
    texts, labels = zip(*BOT, strict=True)
    without, with_few = (
        benchmark.fit(
            texts, labels, traffic=pd.DataFrame(log, columns=["text", "intent"]), **CHARACTERS
        )
        for log in (IN_SCOPE, IN_SCOPE + NEAR_OOD[:3])
    )
    assert not with_few.card.has_ood_class
    assert with_few.threshold == pytest.approx(without.threshold, rel=0.3)
    assert all(answer["ood"] for answer in with_few.predict([text for text, _ in NEAR_OOD[:3]]))


def held_out(scores, log_odds, is_ood):
    count = len(scores)
    none, nothing = np.zeros(count), np.empty((count, 0))
    scored = Scores(
        scores,
        none,
        np.zeros((count, 1)),
        none > 0,
        np.full(count, ""),
        none,
        log_odds,
        nothing,
        nothing,
    )
    return HeldOut(scored, is_ood.astype(int))


def test_the_class_joins_only_where_the_folds_show_a_gain():
    random, is_ood = np.random.default_rng(0), np.arange(400) % 2 == 0
    scores, noise = is_ood + random.normal(size=400), random.normal(size=400)
    telling = 3 * (is_ood + noise)
    assert weight_from_folds(held_out(scores, noise, is_ood)) == 0
    assert weight_from_folds(held_out(scores, telling, is_ood)) == scores.std() / telling.std()
    won = _shares_won(scores, is_ood)
    assert [won[is_ood].mean(), won[~is_ood].mean()] == pytest.approx(
        [roc_auc_score(is_ood, scores)] * 2
    )


def test_repeats_lie_in_one_fold_and_each_counts():
    pairs = IN_SCOPE[:40] + [(IN_SCOPE[0][0].upper() + "!", IN_SCOPE[0][1])] * 7
    folds = list(log_folds(Rows.of(*zip(*pairs, strict=True), "log"), seed=0))
    assert sorted(text for _, held in folds for text in held.texts) == sorted(t for t, _ in pairs)
    assert sorted(int(np.isin(held.numbers, [1, *range(41, 48)]).sum()) for _, held in folds) == [
        0,
        0,
        0,
        0,
        8,
    ]


def test_a_log_that_is_too_small_is_refused_with_the_size_that_it_needs(cli):
    """Of its 30 rows, 10 are in scope and new, and a budget of 5% takes 19."""
    log = write_rows("log.csv", [*IN_SCOPE[:10], *BOT[:5], *NEAR_OOD[:15]])
    said = cli("export", "--data", write_rows("bot.csv", BOT), "--traffic", log, "--out", "out")
    said.refuses("19", "57 rows")


def test_a_label_that_the_bot_lacks_is_refused(cli):
    log = write_rows("log.csv", [*IN_SCOPE, ("renew all of them", "ok")])
    said = cli("export", "--data", write_rows("bot.csv", BOT), "--traffic", log, "--out", "out")
    said.refuses("'ok'")


def test_one_phrase_for_each_intent_takes_its_threshold_from_traffic(cli):
    bot = write_rows("bot.csv", {intent: (text, intent) for text, intent in BOT}.values())
    export = ["export", "--data", bot, "--only", "encoder=Characters", "--out", "detector"]
    cli(*export).refuses("second phrase", "--traffic")
    assert cli(*export, "--traffic", write_rows("log.csv", IN_SCOPE)).code == 0
    assert Detector.load("detector").card.calibration_rows == len(IN_SCOPE)
    faq = paths.DATA / "behaviour" / "one_phrase_each.json"
    cli("export", "--data", faq, "--out", "faq").refuses("second phrase")


@pytest.mark.parametrize("calibration", ["cross", "traffic", "traffic(trains=false)"])
def test_a_suite_rejects_the_rows_that_the_detector_would(calibration, monkeypatch):
    """The data has corrections, courtesy, a refusal and copies of given rows."""
    monkeypatch.setattr(split, "draw_classes", lambda corpus, *_: tuple(corpus.intents))
    corrections = [("renew my passport", "oos"), ("pay the fine for my visa", "oos")]
    odd = [("do not renew my loan", "oos"), ("Hi! " + BOT[0][0], BOT[0][1]), *corrections]
    write_rows("d/train.csv", BOT + corrections)
    write_rows("d/test.csv", [*LOG, *((f"{text} now", "oos") for text, _ in NEAR_OOD), *odd])
    how = {"data": "d", "only": ["encoder=Characters", "scorer=nnguide"], "seeds": 1}
    balanced = f"threshold=ind_quantile(balanced={calibration == 'cross'})"
    benchmark.run_suite("detector", settings=[f"calibration={calibration}", balanced], **how)
    rows = benchmark.load_rows("detector")
    tested, logged = rows.query("part == 'test'"), rows.query("part == 'validation'")

    log = None
    if calibration != "cross":
        log = pd.read_csv("d/test.csv").iloc[sorted(logged.row - 2)]
    trains = calibration == "traffic"
    detector = benchmark.export(out="out", traffic=log if trains else None, **how).detector
    if log is not None and not trains:
        benchmark.calibrate(detector, "recalibrated", data=log)
        detector = Detector.load("recalibrated")
    answers = pd.DataFrame(detector.predict(tested.text), index=tested.index)
    is_within_rounding = (tested.score - detector.threshold).abs() < 1e-3
    assert is_within_rounding.sum() <= 2
    assert (answers.ood == tested.rejected)[~is_within_rounding].all()
    assert 0 < tested.rejected.mean() < 1


def test_review_draws_a_sample_that_is_a_log_once_it_is_filled_in(cli, exported):
    truth = {f"{text} today": intent for text, intent in IN_SCOPE} | {"=1+1 zzz": "oos"}
    write("queries.txt", "\n".join(truth))
    assert (
        cli("review", exported, "--data", "queries.txt", "--out", "sample.csv", "--size", 999).code
        == 0
    )
    with Path("sample.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert {row["intent"] for row in rows} == {""}
    assert sorted(row["text"].lstrip("'") for row in rows) == sorted(truth)
    assert {"text": "'=1+1 zzz", "intent": "", "suggested": "oos"} in rows
    smaller = benchmark.review(exported, list(truth)[::-1], size=5)
    assert [row["text"] for row in smaller] == [row["text"].lstrip("'") for row in rows[:5]]
    cli("evaluate", exported, "--data", "sample.csv").refuses("Fill it in")

    frame = pd.DataFrame(rows)
    frame.loc[:39, "intent"] = [truth[text.lstrip("'")] for text in frame.text[:40]]
    frame.to_csv("sample.csv", index=False)
    frame.to_excel("sample.xlsx", index=False)
    frame.replace("", None).to_json("sample.json", orient="records")
    for name in ("sample.csv", "sample.xlsx", "sample.json"):
        found = benchmark.evaluate(exported, name)
        assert (found["rows"], found["ood_rows"]) == (40, (frame.intent == "oos").sum())
    bot = write_rows("bot.csv", BOT)
    said = cli(
        "export",
        "--data",
        bot,
        "--traffic",
        "sample.csv",
        "--only",
        "encoder=Characters",
        "--out",
        "out",
    )
    assert f"{len(rows) - 40} row(s) have no" in said.err
    assert "suggested" not in said.err
    assert Detector.load("out").card.traffic_rows == 40

    with pytest.raises(InputError, match="someone's work"):
        benchmark.review(exported, "queries.txt", out="sample.csv")
    assert len(read_csv("sample.csv")) == len(rows)


@pytest.mark.thorough
@pytest.mark.parametrize("how", [{"onnx": True}, {"int8": True}], ids=str)
def test_onnx_detectors_learn_from_a_log_and_read_refusals_and_mail(how):
    bot, log = write_rows("bot.csv", BOT), write_rows("log.csv", LOG)
    benchmark.export(data=bot, traffic=log, out="detector", **how)
    mail = "renew my books\n\nOn 3 May 2025, Desk <desk@library.example> wrote:\n> We close at six."
    texts = ["extend my visa", "do not renew my books", mail]
    detector = Detector.load("detector")
    assert [answer["intent"] for answer in detector.predict(texts)] == [None, None, "renew_loan"]
    assert detector.card.has_ood_class
