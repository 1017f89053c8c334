"""Answers that can be worked out on paper, for the scorers beyond the two papers."""

import subprocess
import sys
from math import exp, log, sqrt

import numpy as np
import pytest
from helpers import examples
from scipy.stats import gumbel_l
from sklearn.covariance import EmpiricalCovariance
from sklearn.svm import OneClassSVM

from benchmark.core.errors import InputError
from benchmark.core.features import Head
from benchmark.methods.scorers import SCORERS, FittedScorer


def under(weight, bias, vectors, labels=None):
    head = Head(np.array(weight, np.float32), np.array(bias, np.float32))
    return examples(vectors, labels).classified_by(head)


def with_logits(logits, labels=None):
    return examples(logits, labels, logits=np.array(logits, np.float64))


def scores(scorer, train, queries, validation=None):
    fitted = FittedScorer.fit(
        SCORERS.build(scorer), train, train if validation is None else validation
    )
    return fitted.scores(queries.unlabelled()).tolist()


@pytest.mark.parametrize(
    ("scorer", "expected"),
    [
        ("max_logit", -log(2)),
        ("entropy", 1.5 * log(2)),
        ("gen(gamma=0.5)", 1 / 2 + 2 * sqrt(3) / 4),
        ("gen(gamma=0.5,top=1)", 1 / 2),
    ],
)
def test_scores_of_a_half_and_two_quarters(scorer, expected):
    rows = with_logits([(0, log(2), 0)])
    assert scores(scorer, rows, rows) == pytest.approx([expected])


def test_kl_matching_takes_templates_from_validation_and_skips_a_class_never_predicted():
    train = with_logits([(9, 0), (0, 9)], [0, 1])
    validation = with_logits(np.log([(0.9, 0.1), (0.7, 0.3)]), [0, 1])  # one template: (0.8, 0.2)
    queries = with_logits(np.log([(0.8, 0.2), (0.2, 0.8)]))
    assert scores("kl_matching", train, queries, validation) == pytest.approx([0, 0.6 * log(4)])


def test_kl_matching_is_finite_where_a_template_is_certain_and_there_is_no_validation():
    train = with_logits([(2000, 0), (0, 2000)], [0, 1])
    (score,) = scores("kl_matching", train, with_logits([(0, 0)]), train.take(slice(0)))
    assert score == pytest.approx(log(1e300) / 2 - log(2))


def test_vim_measures_from_the_origin_where_the_logits_vanish():
    head = [(1, 0), (-1, 0)], (-1, 1)  # that origin is (1, 0)
    train = under(*head, [(5, 1), (5, -1), (-3, 1), (-3, -1)], [0, 0, 1, 1])  # top logit 4, r = 1
    assert scores("vim", train, under(*head, [(1, 3)])) == pytest.approx([4 * 3 - log(2)])


def test_vim_keeps_within_what_few_rows_span():
    few = under(np.eye(2, 30), (0, 0), np.eye(3, 30) * [[3], [2], [1]], [0, 1, 1])
    state = SCORERS.build("vim").fit(few, few)
    assert state["minor_axes"].shape == (30, 28)
    assert state["scale"] == pytest.approx(5)  # top logits 3, 2 and 0; r is 0, 0 and 1
    with pytest.raises(InputError, match="below the 3"):
        SCORERS.build("vim(dimensions=3)").fit(few, few)


def test_react_caps_all_features_at_one_percentile():
    head = np.eye(2), (0, 0)
    train, query = under(*head, [(0, 1), (3, 4)]), under(*head, [(9, 1)])  # the median is 2
    assert scores("react(percentile=50)", train, query) == pytest.approx([-log(exp(2) + exp(1))])


@pytest.mark.parametrize(("variant", "top"), [("p", 4), ("b", 10 / 2), ("s", 4 * exp(10 / 7))])
def test_ash_keeps_the_upper_half_of_a_row(variant, top):
    row = under([(0, 1, 0, 0), (1, 0, 0, 0)], (0, 0), [(1, 4, 2, 3)])
    found = scores(f"ash(variant={variant},percentile=50)", row, row)
    assert found == pytest.approx([-log(exp(top) + 1)])


def test_ash_is_finite_on_zeros_and_on_signed_features():
    rows = under(np.eye(2, 3), (0, 0), [(0, 0, 0), (-1e-6, -5, -5)])
    assert scores("ash", rows, rows) == pytest.approx([-log(2), 0], abs=1e-6)


def test_relative_mahalanobis_takes_off_the_distance_under_one_gaussian():
    train = examples([-3, -1, 1, 3], [0, 0, 1, 1])  # means ±2 with variance 1, or 0 with 5
    found = scores("relative_mahalanobis(ridge=0)", train, examples([2, 5]))
    assert found == pytest.approx([0 - 4 / 5, 9 - 25 / 5])


def test_fdbd_averages_the_distances_to_the_boundaries():
    head = [(1, 0), (-1, 0), (0, 1)], (0, 0, 0)
    train, query = under(*head, [(1, 0), (-1, 0)]), under(*head, [(4, 3)])
    assert scores("fdbd", train, query) == pytest.approx([-(4 + 1 / sqrt(2)) / 2 / 5])


def test_nnguide_weighs_each_neighbour_by_its_own_confidence():
    head = np.eye(2), (0, 0)
    train, query = under(*head, [(5, 0), (0, 2)]), under(*head, [(3, 4)])  # cosines 0.6 and 0.8
    plain = "nnguide(k=1,confidence=max_logit,weighted=false)"
    assert scores("nnguide(k=1,confidence=max_logit)", train, query) == pytest.approx([-4 * 3])
    assert scores(plain, train, query) == pytest.approx([-4 * 0.8])


def test_openmax_moves_the_logits_of_a_far_row_to_the_unknown_class():
    train = with_logits([(5, 0), (0, 5)], [0, 1])
    queries = with_logits([(4, 2), (3, 0)])
    fitted = FittedScorer.fit(SCORERS.build("openmax"), train, train)
    # The first gives up all of 4 and half of 2. The second lies along its class's mean.
    expected = [-exp(1) / (1 + exp(1) + exp(5)), -exp(3) / (exp(3) + 2)]
    assert fitted.scores(queries) == pytest.approx(expected, rel=1e-3)
    assert fitted.classes(queries).tolist() == [1, 0]


def test_openmax_fits_the_largest_cosine_distances_alone():
    angles = np.array([0.1, 0.2, 0.5, 0.9, -0.1, -0.2, -0.5, -0.9])
    train = with_logits(np.column_stack([np.cos(angles), np.sin(angles)]))
    state = SCORERS.build("openmax(tail=6)").fit(train, train)
    expected = gumbel_l.fit(1 - np.cos([0.2, 0.5, 0.9] * 2))
    assert [*state["locations"], *state["spreads"]] == pytest.approx(expected, rel=1e-4)


def layered(layers):
    return examples(layers[:, -1], layers=layers)


def test_mdf_on_two_rows_that_are_one_deviation_from_their_mean():
    train, queries = layered(np.array([[[-1.0]], [[1.0]]])), layered(np.array([[[1.0]], [[0.0]]]))
    # Both become -1/2, and their weights sum to 2 nu. The mean becomes 0, so its kernel is e^-1/4.
    assert scores("mdf(nu=0.5,ridge=0)", train, queries) == pytest.approx([0, 1 - exp(-1 / 4)])


def test_mdf_is_scikit_learns_svm_on_each_layers_distances():
    train, queries = np.split(np.random.default_rng(0).normal(size=(220, 12, 4)), [200])
    gaussians = [EmpiricalCovariance().fit(train[:, layer]) for layer in range(12)]

    def values(rows):
        return np.column_stack([g.mahalanobis(rows[:, n]) / -2 for n, g in enumerate(gaussians)])

    expected = -OneClassSVM(nu=0.1).fit(values(train)).decision_function(values(queries))
    assert scores("mdf", layered(train), layered(queries)) == pytest.approx(expected, abs=2e-3)


def test_importing_the_scorers_loads_no_slow_library():
    slow = {"torch", "sklearn", "scipy.spatial", "scipy.stats"}
    code = f"import sys, benchmark.methods.scorers; print({slow} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.strip() == "set()"
