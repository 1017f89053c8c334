import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from benchmark.results.statistics import Paired, holm, mean_by_seed, rank_correlation, spread

A = dict(enumerate([70, 80, 90, 60, 75]))


def plus(*differences):
    return {seed: A[seed] + difference for seed, difference in enumerate(differences)}


def test_the_test_is_paired_by_seed():
    pair = Paired.of(dict(reversed(plus(1, 1.2, 0.8, 1.1, 0.9).items())), A)
    assert (pair.t, pair.p, spread(A)) == pytest.approx((14.142, 0.000145, 11.18), rel=2e-3)


@given(st.lists(st.integers(-20, 20), min_size=2, max_size=5))
def test_p_and_the_interval_equal_scipys(differences):
    assume(len(set(differences)) > 1)
    pair, theirs = Paired.of(plus(*differences), A), stats.ttest_1samp(differences, 0)
    assert (pair.p, *pair.interval()) == pytest.approx(
        (theirs.pvalue, *theirs.confidence_interval(0.95))
    )


@pytest.mark.parametrize(
    ("other", "reason"),
    [(A, "identical"), (plus(1), "under two seeds"), (plus(*[0.1] * 5), "constant")],
)
def test_where_there_can_be_no_test_there_is_a_reason(other, reason):
    assert reason in Paired.of(other, A).obstacle
    assert not Paired.of(other, A).has_interval


def test_holms_correction():
    adjusted = holm({"a": 0.04, "b": 0.01, "c": 0.03, "d": 0.9})
    assert adjusted == pytest.approx({"b": 0.04, "c": 0.09, "a": 0.09, "d": 0.9})


def test_a_mean_of_differences_takes_the_seeds_that_all_have():
    mean = mean_by_seed([Paired({0: 1, 1: 2, 2: 90}), Paired({1: 4, 0: 5})])
    assert mean.by_seed == {0: 3, 1: 3}


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=7))
def test_the_rank_correlation_equals_scipys(pairs):
    first, second = zip(*pairs, strict=True)
    if 1 in (len(set(first)), len(set(second))):
        assert rank_correlation(first, second) is None
    else:
        expected = stats.spearmanr(first, second).statistic
        assert rank_correlation(first, second) == pytest.approx(expected, abs=1e-12)
