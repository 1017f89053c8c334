from dataclasses import replace

import numpy as np
import pytest
from helpers import suite_file
from hypothesis import given
from hypothesis import strategies as st

from benchmark.methods.metrics import Scored, decision_metrics
from benchmark.methods.thresholds import EVERY_RULE, RULES, CannotCalibrateError, Evidence

ROW = st.tuples(st.integers(0, 12), st.integers(0, 2), st.integers(0, 3))


def scored(rows):
    scores, predicted, labels = np.array(rows).T
    return Scored(scores.astype(float), predicted, labels, 3)


def choose(rule, rows, native=None):
    return RULES.build(rule).choose(Evidence(rows, native, rows))


@pytest.mark.parametrize(("rule", "metric"), [("val_ind_f1", "ind_f1"), ("val_ood_f1", "ood_f1")])
@given(rows=st.lists(ROW, max_size=30))
def test_the_search_finds_what_brute_force_finds(rule, metric, rows):
    rows = scored([(3, 0, 0), (5, 1, 3), *rows])

    def value(threshold):
        return decision_metrics(rows.labels, rows.decide(threshold), 3)[metric]

    assert value(choose(rule, rows)) == max(map(value, range(-1, 13)))


def test_a_cut_lies_midway_between_the_rows_that_it_parts():
    assert choose("val_ood_f1", scored([(1, 0, 0), (2, 0, 0), (10, 0, 3)])) == 6


def test_the_conformal_threshold():
    assert choose("ind_quantile", scored([(n, 0, 0) for n in range(1, 101)])) == 96
    assert choose("ind_quantile", scored([(n, 0, 0) for n in range(1, 20)])) == 19
    with pytest.raises(CannotCalibrateError, match=r"\b19\b.*\b18\b"):
        choose("ind_quantile", scored([(n, 0, 0) for n in range(18)]))


def test_the_conformal_threshold_ignores_ood_rows():
    ind = [(n, 0, 0) for n in range(40)]
    low, high = (choose("ind_quantile", scored(ind + [(s, 0, 3)] * 9)) for s in (-5, 500))
    assert low == high == 38


@pytest.mark.parametrize("rule", EVERY_RULE)
@given(rows=st.lists(ROW, max_size=20))
def test_decisions_survive_rescaled_scores(rule, rows):
    rows = scored([(n % 7, 0, 0) for n in range(20)] + [(5, 1, 3), *rows])
    wrapped = replace(rows, scores=1000 * rows.scores + 7)
    decided = rows.decide(choose(rule, rows, 4)), wrapped.decide(choose(rule, wrapped, 4007))
    np.testing.assert_array_equal(*decided)


@pytest.mark.parametrize(
    ("rule", "label", "reason"),
    [
        ("native", 0, "of its own"),
        ("val_ind_f1", 0, "no out-of-domain"),
        ("val_ood_f1", 3, "no in-"),
    ],
)
def test_a_rule_with_nothing_to_work_from_says_why(rule, label, reason):
    with pytest.raises(CannotCalibrateError, match=reason):
        choose(rule, scored([(1, 0, label)]))


def test_a_fixed_threshold_warns_if_it_rejects_nothing_or_everything(cli):
    said = cli("run", suite_file(threshold=["fixed(value=9)", "fixed(value=-9)"]))
    assert "fixed(value=9) rejects no" in said.err
    assert "fixed(value=-9) rejects every" in said.err
