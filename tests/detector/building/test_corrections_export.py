"""What out-of-scope rows do to a detector, and what they may cost."""

import numpy as np
import pytest
from helpers import demo_rows, public_data, read_csv, write_rows

import benchmark
from benchmark.core import paths
from benchmark.estimator.calibration import Calibrator
from benchmark.estimator.counterexamples import NEAR

FILES = paths.DATA / "behaviour"
CHARACTERS = {"only": "encoder=Characters"}


@pytest.mark.parametrize(("budget", "limit"), [(0.05, 1.0), (0.5, NEAR)])
def test_the_reach_shrinks_until_one_more_point_of_rows_is_rejected(budget, limit):
    """Of the scores 1 to 199, a budget of 5% rejects those above 190, and 6% two more."""
    near = ((195, 9.0), (150, 3.0), (140, 2.0), (130, 1.0), (20, 0.5))
    found = Calibrator(np.arange(1.0, 200), near).cutoffs(budget).nearness_limit
    assert found == pytest.approx(limit, abs=1e-3)


def test_rows_that_shadow_the_whole_bot_cost_one_point_and_are_all_rejected(cli):
    bot = demo_rows(ood=False)
    shadows = [(f"not {text}", "oos") for text, _ in bot]
    data = [write_rows("bot.csv", bot), write_rows("shadows.csv", shadows)]
    made = benchmark.export(data=data, out="detector", **CHARACTERS)
    assert made.detector.card.nearness_limit > NEAR
    assert "costs 3 more" in " ".join(" ".join(made.paragraphs).split())
    assert made.detector.rejects([text for text, _ in shadows]).all()
    assert not made.detector.rejects([text for text, _ in bot]).any()


def test_a_text_that_one_file_gives_both_labels_takes_no_reach_from_the_other_rows():
    bot = demo_rows(ood=False)
    data = write_rows("d.csv", [*bot, (bot[0][0], "oos"), ("renew my passport", "oos")])
    card = benchmark.export(data=data, out="detector", **CHARACTERS).detector.card
    assert (card.counterexamples, card.nearness_limit) == (1, NEAR)


def test_a_correction_overrules_a_validation_row():
    bot = demo_rows(ood=False)
    write_rows("bot/train.csv", bot[::2])
    write_rows("bot/dev.csv", bot[1::2])
    fixes = [(bot[1][0], "oos"), (bot[3][0], bot[-1][1])]
    made = benchmark.export(data=["bot", write_rows("fix.csv", fixes)], out="out", **CHARACTERS)
    answers = made.detector.predict([text for text, _ in fixes])
    assert [(answer["text"], answer["intent"] or "oos") for answer in answers] == fixes


@pytest.mark.thorough
@pytest.mark.parametrize("name", ["orders_one_refusal.csv", "orders_one_conflict.csv"])
def test_one_correction_is_rejected_and_so_is_all_that_is_off_topic(name):
    made = benchmark.export(data=[FILES / "orders.csv", FILES / name], out="detector")
    texts = [read_csv(FILES / name)[0]["text"], *(FILES / "off_topic.txt").read_text().splitlines()]
    assert made.detector.rejects(texts).all()
    assert made.detector.predict(["cancel my order"])[0]["intent"] == "cancel_order"


@pytest.mark.thorough
def test_ten_refusals_cost_a_real_bot_none_of_its_recall():
    corpus = public_data("sofmattress")
    outside = corpus.test.take(~corpus.test.among(corpus.intents)).texts
    before = benchmark.export(data="sofmattress", out="before")
    after = benchmark.export(data=["sofmattress", FILES / "sofmattress_refusals.csv"], out="after")
    assert after.detector.rejects(outside).mean() >= before.detector.rejects(outside).mean()
    assert after.detector.rejects(outside).mean() > 0.45
