"""What is held out together, and which rows set a threshold."""

import numpy as np
import pytest
from helpers import demo_rows
from hypothesis import given
from hypothesis import strategies as st

from benchmark.core.conformal import balanced, conformal_threshold
from benchmark.data import folds
from benchmark.sources.corpus import Rows

PHRASES = ["cancel my order", "stop the shipment", "i changed my mind", "do not send anything"]
FRAMES = ["{}", "{} now", "so {}"]


def rows_of(pairs):
    return Rows.of(*zip(*pairs, strict=True), "test")


@pytest.mark.parametrize("most_clustered", [2000, 8])
def test_the_frames_of_a_phrase_are_one_group(monkeypatch, most_clustered):
    monkeypatch.setattr(folds, "MOST_CLUSTERED", most_clustered)
    pairs = [(frame.format(phrase), "cancel") for phrase in PHRASES for frame in FRAMES]
    groups = folds.paraphrase_groups(rows_of(pairs)).reshape(len(PHRASES), len(FRAMES))
    assert (groups == groups[:, :1]).all()
    assert len(set(groups[:, 0])) == len(PHRASES)


def test_an_intent_of_one_frame_still_trains_and_is_held_out():
    pairs = [(f"where is my parcel number {n}", "track") for n in range(10)] + demo_rows()[:20]
    held_out = 0
    for train, held in folds.cross_folds(rows_of(pairs), seed=0):
        assert "track" in train.intents
        held_out += (held.intents == "track").sum()
    assert held_out == 10


def test_a_big_intent_does_not_set_the_threshold_for_the_small_ones():
    """1,000 easy rows, and 12 intents of 6 hard ones. The big one counts as 18 rows of 90."""
    scores = np.r_[np.linspace(0, 1, 1000), np.linspace(2, 3, 72)]
    labels = np.r_[np.zeros(1000, int), np.repeat(np.arange(1, 13), 6)]
    assert (scores[1000:] > conformal_threshold(scores, 0.05)).sum() == 52
    assert (scores[1000:] > conformal_threshold(balanced(scores, labels), 0.05)).sum() == 4


@given(st.lists(st.tuples(st.floats(-9, 9), st.sampled_from([0] * 9 + [1, 2, 4])), min_size=1))
def test_balancing_lowers_no_quantile_and_leaves_even_intents_alone(pairs):
    scores, labels = map(np.array, zip(*pairs, strict=True))
    assert (balanced(scores, labels) >= np.sort(scores)).all()
    assert (balanced(scores, np.arange(len(scores)) // 2) == np.sort(scores)).all()
