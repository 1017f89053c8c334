"""From a notebook: two lists or a DataFrame in, and a detector out."""

import copy
import gc
import pickle
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from helpers import ROOT, demo_rows, suite_file

import benchmark
from benchmark import Detector, InputError
from benchmark.core.keywords import with_keywords

TEXTS, LABELS = map(list, zip(*demo_rows(), strict=True))
QUICK = {"only": "encoder=Characters"}
ASKED = ["can I keep the book longer", "play some jazz"]


def test_fit_gives_what_export_gives_and_leaves_no_file(exported, monkeypatch, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    monkeypatch.delenv("BENCHMARK_CACHE")
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    detector = benchmark.fit(TEXTS, LABELS, **QUICK)
    assert [*Path().iterdir(), *scratch.iterdir()] == []
    assert detector.predict(ASKED) == Detector.load(exported).predict(ASKED)
    assert repr(detector) == (
        "<Detector: 12 intents; Characters / logistic / nnguide; torch; 5% false rejects>"
    )
    detector.save("saved")
    assert Detector.load("saved").card.files.keys() == Detector.load(exported).card.files.keys()
    assert Detector.load("saved").predict(ASKED) == detector.predict(ASKED)


def test_comparing_candidates_and_onnx_leave_no_file_either(
    tiny_model, monkeypatch, tmp_path_factory
):
    how = {"settings": f"encoder.model={tiny_model()}", "seeds": 1, "onnx": True}
    scratch = tmp_path_factory.mktemp("scratch")
    monkeypatch.delenv("BENCHMARK_CACHE")
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    only = ["encoder=MiniLM + characters", "encoder=MiniLM + projection"]
    detector = benchmark.fit(TEXTS[::3], LABELS[::3], only=only, **how)
    assert list(Path().iterdir()) == []
    detector.save("saved")
    assert Detector.load("saved").predict(ASKED) == detector.predict(ASKED)
    del detector
    gc.collect()
    assert list(scratch.rglob("*.onnx")) == []


def test_a_notebook_gets_a_progress_bar(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", object())
    benchmark.fit(TEXTS, LABELS, **QUICK)
    assert "Calibrating by cross-validation" in capsys.readouterr().err


def test_columns_pair_by_position_and_labels_may_be_numbers():
    texts, labels = map(list, zip(*demo_rows(ood=False), strict=True))
    numbers = np.unique(labels, return_inverse=True)[1]
    detector = benchmark.fit(pd.Series(texts, index=range(300, 0, -1)), pd.Series(numbers), **QUICK)
    assert detector.predict([texts[0]])[0]["intent"] == numbers[0]


@pytest.mark.parametrize(
    ("texts", "labels", "cause"),
    [
        (TEXTS, LABELS[1:], "380 texts and 379 labels"),
        ("one text", "its label", "texts must be a list"),
        ([], [], "no rows"),
        ([None, *TEXTS[1:]], LABELS, "^the input, row 1"),
        (TEXTS, [*LABELS[1:], None], "^label 380 is None"),
        (TEXTS, [np.nan, *LABELS[1:]], "^label 1 is nan"),
        (TEXTS, np.eye(380, 2), r"^label 1 is \[1.0, 0.0\]"),
        (TEXTS, ["misc", *LABELS[1:]], "give ood_label='misc'. .* give intent_label='misc'$"),
    ],
)
def test_bad_lists_are_refused(texts, labels, cause):
    with pytest.raises(InputError, match=cause):
        benchmark.fit(texts, labels, **QUICK)


def test_every_data_argument_takes_a_frame(exported):
    frame = pd.DataFrame({"Utterance": TEXTS, "Intent": pd.Categorical(LABELS)})
    log = frame.assign(Utterance=frame.Utterance.str.partition(" ")[2] + " zz")
    assert benchmark.audit(frame)["intents"] == benchmark.audit("demo")["intents"]
    renamed = {"path": frame.rename(columns={"Utterance": "Q"}), "text_column": "Q"}
    assert benchmark.audit(renamed)["rows"] == benchmark.audit(frame)["rows"]
    made = benchmark.export(data=[frame[:100], frame[100:]], out="detector", **QUICK)
    assert made.detector.threshold == Detector.load(exported).threshold
    assert benchmark.evaluate(exported, log)["auroc"] > 80
    assert "False rejects" in benchmark.calibrate(exported, "again", data=log)
    assert benchmark.discover(exported, log[["Utterance"]])["rejected"] > 0
    suite = suite_file(encoder="char_tfidf", loss="logistic")
    (cell,) = benchmark.run_suite(suite, data=frame).itertuples()
    assert cell.auroc == benchmark.run_suite(suite).auroc.item()
    assert tempfile.gettempdir() not in cell.changes


@pytest.mark.parametrize(
    "folder",
    sorted(card.parent for card in ROOT.glob("tests/stored/*/*/detector.json")),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_a_stored_detector_is_saved_pickled_and_copied_and_answers_alike(folder):
    plugins = list(folder.glob("plugins/*.py"))
    stored = Detector.load(folder, plugins=plugins)
    stored.save("saved")
    saved = Detector.load("saved", plugins=plugins)
    copied = copy.deepcopy(pickle.loads(pickle.dumps(stored)))
    gc.collect()
    asked = [*ASKED, "", "zzzq", "please"]
    assert saved.predict(asked) == copied.predict(asked) == stored.predict(asked)


@pytest.mark.parametrize(
    ("convert", "kind"),
    [(list, int), (np.array, int), (torch.tensor, int), (np.float64, float)],
    ids=["list", "array", "tensor", "floats"],
)
def test_labels_come_back_as_they_were_given_even_from_the_folder(convert, kind):
    texts, names = zip(*demo_rows(ood=False)[::3], strict=True)
    numbers = np.unique(names, return_inverse=True)[1].tolist()
    benchmark.fit(texts, convert(numbers), **QUICK).save("saved")
    detector = Detector.load("saved")
    answers = detector.predict(texts)
    assert [answer["intent"] for answer in answers] == numbers
    first = answers[0]
    shown = [
        first["nearest_intent"],
        first["ranking"][0]["intent"],
        first["neighbours"][0]["intent"],
    ]
    assert {type(label) for label in [*shown, *detector.intents]} == {kind}


def test_what_fit_returns_is_evaluated_calibrated_and_discovers():
    texts, names = zip(*demo_rows(ood=False), strict=True)
    numbers = np.unique(names, return_inverse=True)[1]
    detector = benchmark.fit(texts[::2], numbers[::2], max_false_rejects="10%", **QUICK)
    log = pd.DataFrame({"text": texts[1::2], "intent": numbers[1::2]})
    right = [answer["intent"] for answer in detector.predict(log.text)] == log.intent
    found = benchmark.evaluate(detector, log, against=detector)
    assert found["intent_accuracy"] == pytest.approx(100 * right.mean(), abs=1e-3)
    benchmark.calibrate(detector, "new", data=log)
    new = Detector.load("new")
    assert (new.card.calibration, new.card.max_false_rejects) == ("traffic", 0.1)
    assert new.intents == detector.intents
    for queries in (TEXTS, pd.Series(TEXTS), iter(TEXTS)):
        assert benchmark.discover(detector, queries)["queries"] == len(TEXTS)


def test_a_mistyped_log_is_not_taken_for_a_query(cli, exported):
    cli("discover", exported, "--data", "logs").refuses("logs")
    with pytest.raises(InputError, match=r"monday\.txt"):
        benchmark.discover(exported, ["monday.txt", "tuesday.txt"])


@pytest.mark.parametrize(
    ("advice", "in_python"),
    [
        ("give --fill-down", "give fill_down=True"),
        ("give --ood-label a --ood-label 'b c'.", "give ood_label=['a', 'b c']."),
        ("give --ood-label=-1, or", "give ood_label='-1', or"),
        ("""give --ood-label 'it'"'"'s'""", 'give ood_label="it\'s"'),
        ("as both --ood-label and --intent-label", "as both ood_label= and intent_label="),
        ("the label '--data' in a/--out", "the label '--data' in a/--out"),
    ],
)
def test_advice_names_keywords(advice, in_python):
    assert with_keywords(advice) == in_python


def test_saving_says_whether_the_folder_holds_sentences(recwarn):
    benchmark.fit(TEXTS, LABELS, sentences=False, **QUICK).save("private")
    assert not [caught for caught in recwarn if "sentences" in str(caught.message)]
    with pytest.warns(UserWarning, match="sentences=False"):
        benchmark.fit(TEXTS, LABELS, **QUICK).save("open")


def test_save_replaces_nothing_but_a_detector(exported):
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("keep")
    with pytest.raises(InputError, match="no detector"):
        Detector.load(exported).save("mine")
    assert [path.name for path in Path("mine").glob("[!.]*")] == ["notes.txt"]


def test_fit_takes_settings_on_its_data():
    texts, labels = zip(*demo_rows(ood=False), strict=True)
    settings = ["dataset.ood_label=renew_loan", "scorer.k=2"]
    detector = benchmark.fit(texts, labels, only="encoder=Characters", settings=settings)
    assert set(detector.intents) == set(labels) - {"renew_loan"}
    assert detector.card.scorer["k"] == 2
