"""From a notebook: two lists or a DataFrame in, and a detector out."""

import gc
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, demo_rows, suite_file

import benchmark
from benchmark import Detector, InputError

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
    assert detector.predict([texts[0]])[0]["intent"] == str(numbers[0])


@pytest.mark.parametrize(
    ("texts", "labels", "cause"),
    [
        (TEXTS, LABELS[1:], "380 texts and 379 labels"),
        ("one text", "its label", "texts must be a list"),
        ([], [], "no rows"),
        ([None, *TEXTS[1:]], LABELS, "^the lists, row 1"),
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


@pytest.mark.parametrize("name", ["hybrid", "onnx"])
def test_a_stored_detector_is_saved_again_and_answers_alike(name):
    stored = Detector.load(ROOT / "tests" / "stored" / "format2" / name)
    stored.save("copy")
    assert Detector.load("copy").predict(ASKED) == stored.predict(ASKED)


def test_save_replaces_nothing_but_a_detector(exported):
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("keep")
    with pytest.raises(InputError, match="no detector"):
        Detector.load(exported).save("mine")
    assert [path.name for path in Path("mine").glob("[!.]*")] == ["notes.txt"]
