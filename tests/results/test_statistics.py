import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from benchmark.results.statistics import Paired, holm, spread, verdicts

A = dict(enumerate([70, 80, 90, 60, 75]))


def verdict(pair, no_difference=False):
    return verdicts({"only": pair}, no_difference)["only"]


def plus(*differences):
    return {seed: A[seed] + difference for seed, difference in enumerate(differences)}


def test_the_test_is_paired_by_seed():
    pair = Paired.of(dict(reversed(plus(1, 1.2, 0.8, 1.1, 0.9).items())), A)
    assert (pair.t, pair.p, spread(A)) == pytest.approx((14.142, 0.000145, 11.18), rel=2e-3)


@given(st.lists(st.integers(-20, 20), min_size=2, max_size=5))
def test_p_and_the_interval_equal_scipys(differences):
    assume(len(set(differences)) > 1)
    pair, theirs = Paired.of(plus(*differences), A), stats.ttest_1samp(differences, 0)
    assert (pair.p, *pair.interval(0.9)) == pytest.approx(
        (theirs.pvalue, *theirs.confidence_interval(0.9))
    )


@pytest.mark.parametrize(
    ("other", "reason"),
    [(A, "identical"), (plus(1), "under two seeds"), (plus(*[0.1] * 5), "constant")],
)
def test_where_there_can_be_no_test_there_is_a_reason(other, reason):
    assert reason in Paired.of(other, A).obstacle
    assert verdict(Paired.of(other, A)) == "no verdict"


def test_holms_correction():
    adjusted = holm({"a": 0.04, "b": 0.01, "c": 0.03, "d": 0.9})
    assert adjusted == pytest.approx({"b": 0.04, "c": 0.09, "a": 0.09, "d": 0.9})


@pytest.mark.parametrize(
    ("differences", "beats", "same"),
    [
        ((3, 3.2, 2.9), "reproduced", "undecided"),
        ((-3, -3.2, -2.9), "contradicted", "contradicted"),
        ((0.1, -0.2, 0.2), "undecided", "reproduced"),
        ((5, -4, 1), "undecided", "undecided"),
        ((3, 3.01), "no verdict", "no verdict"),
    ],
)
def test_verdicts(differences, beats, same):
    pair = Paired.of(plus(*differences), A)
    assert (verdict(pair), verdict(pair, no_difference=True)) == (beats, same)


def test_a_verdict_is_corrected_for_the_comparisons_beside_it():
    narrow, noise = Paired.of(plus(1, 2, 3, 0.5, 3), A), Paired.of(plus(5, -4, 1), A)
    assert 0.05 / 3 < narrow.p < 0.05
    assert verdict(narrow) == "reproduced"
    assert verdicts({"a": narrow, "b": noise, "c": noise})["a"] == "undecided"
