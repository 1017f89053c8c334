"""Exports of bots whose intents are courtesy, emoji, or in a script that the encoder can't read.

All texts here, and the files in `behaviour`, are model-written and model-labelled.
"""

import pytest
from helpers import demo_rows, read_csv, suite_file, write_rows

import benchmark
from benchmark import Detector
from benchmark.core import paths

FILES = paths.DATA / "behaviour"
DEFAULT = "encoder=MiniLM + characters"
UNREAD = ["🍕", "🚗🚗!", "❤️", "🇫🇷", "ሰላም ነህ", "วันนี้อากาศเป็นอย่างไร"]


def intents(detector, texts):
    return [answer["intent"] for answer in detector.predict(texts)]


def exported_with_latin_letters_alone(tiny_model, rows, **how):
    """A detector like the default one, whose transformer has tokens for a to z and no others."""
    transformer = {"name": "transformer", "model": tiny_model(), "trainable_layers": 0}
    suite = suite_file(
        dataset={"path": str(write_rows("bot.csv", rows))},
        encoder={"name": "joined", "tidy": True, "of": [transformer, "char_tfidf"]},
        loss="logistic",
        scorer="nnguide(k=3)",
    )
    benchmark.export(suite, out="detector", calibration="cross", **how)
    return Detector.load("detector")


@pytest.mark.parametrize("how", [{}, pytest.param({"onnx": True}, marks=pytest.mark.slow)], ids=str)
def test_what_the_encoder_cannot_read_is_rejected_unless_training_had_it(tiny_model, how):
    rows = [
        *demo_rows(ood=False),
        ("👍", "affirm"),
        ("👍👍", "affirm"),
        ("👎", "deny"),
        ("👎👎", "deny"),
    ]
    detector = exported_with_latin_letters_alone(tiny_model, rows, **how)
    assert intents(detector, UNREAD) == [None] * len(UNREAD)
    assert intents(detector, ["👍", "👎", "👍👍👍"]) == ["affirm", "deny", "affirm"]


def test_an_intent_in_a_script_that_the_encoder_cannot_read_gets_fresh_texts(tiny_model):
    refunds = ["ขอคืนเงิน", "คืนเงินได้ไหม", "อยากได้เงินคืน", "ขอเงินคืนหน่อย", "คืนเงินให้หน่อย"]
    rows = [*demo_rows(ood=False), *((text, "refund") for text in refunds)]
    detector = exported_with_latin_letters_alone(tiny_model, rows)
    assert intents(detector, ["ขอเงินคืนได้ไหม", "🍕", "ሰላም ነህ"]) == ["refund", None, None]


def test_out_of_scope_rows_change_no_tidier(exported):
    rows = [*demo_rows(ood=False), ("thanks", "oos"), ("the", "oos"), ("🍕", "oos")]
    benchmark.export(data=write_rows("bot.csv", rows), only="encoder=Characters", out="detector")
    assert Detector.load("detector").estimator.tidier == Detector.load(exported).estimator.tidier


@pytest.mark.thorough
@pytest.mark.parametrize("bot", ["goodbye", "routines"])
def test_courtesy_that_says_the_intent_gets_it(bot):
    made = benchmark.export(data=FILES / f"{bot}.csv", only=DEFAULT, out="detector")
    rows = read_csv(FILES / f"{bot}_queries.csv")
    assert intents(made.detector, [row["text"] for row in rows]) == [row["intent"] for row in rows]


@pytest.mark.thorough
@pytest.mark.parametrize("how", [{}, {"onnx": True}, {"sentences": False}], ids=str)
def test_two_emoji_in_training_let_no_others_in(how):
    benchmark.export(data=FILES / "shop.csv", only=DEFAULT, out="detector", **how)
    detector = Detector.load("detector")
    texts = [*UNREAD, *(row["text"] for row in read_csv(FILES / "emoji_queries.csv"))]
    assert intents(detector, texts) == [None] * len(texts)
    assert intents(detector, ["👍", "👎", "👍🏽"]) == ["affirm", "deny", "affirm"]
