"""Our scorers beside the outputs that pytorch-ood 0.4.0 gave for these same rows."""

import numpy as np
import pytest

from benchmark.core.features import Examples, Head, Outputs
from benchmark.methods.scorers import SCORERS, FittedScorer

# RandomState's draws are the same in every version of numpy.
CENTRES = np.random.RandomState(0).uniform(0, 2, (3, 8)).astype(np.float32)
HEAD = Head(CENTRES - CENTRES.mean(0), np.array([1, 0.5, 0], np.float32))


def rows(count, seed):
    labels = np.arange(count) % 3
    noise = np.random.RandomState(seed).normal(0, 0.5, (count, 8))
    vectors = np.abs(CENTRES[labels] + noise).astype(np.float32)
    return Examples(vectors, logits=HEAD.logits(Outputs(vectors)), head=HEAD, labels=labels)


TRAIN, VALIDATION, QUERIES = rows(90, 1), rows(30, 2), rows(6, 3)

THEIRS = {
    "msp": [-0.684585, -0.821566, -0.888837, -0.532696, -0.631046, -0.821149],
    "energy": [-1.86445, -2.2554, -2.99328, -2.81213, -1.80905, -2.56282],
    "max_logit": [-1.48551, -2.05885, -2.87544, -2.18232, -1.34868, -2.36577],
    "entropy": [0.838799, 0.573196, 0.372404, 0.713733, 0.898663, 0.521856],
    "gen": [0.830229, 0.788152, 0.727478, 0.771611, 0.837408, 0.767454],
    "gen(gamma=0.5,top=2)": [0.424482, 0.35967, 0.310522, 0.498793, 0.454045, 0.376555],
    "kl_matching": [0.0685898, 0.0957345, 0.036837, 0.128557, 0.0333373, 0.01206],
    "vim(dimensions=4)": [-0.43125, 0.172742, 0.747902, -0.0573006, 0.0586036, -0.242655],
    "react": [-1.86445, -2.13849, -2.99328, -2.50789, -1.80905, -2.56282],
    "ash(variant=s)": [-8.73883, -10.3511, -9.58254, -10.797, -8.50298, -16.5865],
    "ash(variant=b)": [-3.55958, -3.62783, -3.62127, -3.46133, -3.14408, -4.775],
    "ash(variant=p)": [-2.42147, -2.7534, -2.37131, -2.91898, -2.39019, -2.76116],
    "gda": [0.0510778, 0.0568141, 0.0606455, 0.0627482, 0.0619735, 0.0395247],
    "relative_mahalanobis": [0.0370428, -0.00770136, 0.00410442, 0.0073722, -0.0186792, 0.0312708],
    "fdbd": [-0.449385, -0.448316, -0.928149, -0.457917, -0.245251, -1.02681],
    "nnguide": [-5.58035, -6.62079, -11.2142, -9.59612, -5.01011, -9.73483],
    "knn(k=1)": [0.163588, 0.269129, 0.186619, 0.267813, 0.211684, 0.179585],
}
# Their GEN is a mean and not a sum. They leave a covariance undivided by the count of rows, and
# halve the plain Mahalanobis distance. None of that changes the order of any rows. Their GEN also
# clamps probabilities at 1e-7, which these rows never reach.
FACTORS = {
    "gen": 3,
    "gen(gamma=0.5,top=2)": 2,
    "gda": 2 * len(TRAIN),
    "relative_mahalanobis": len(TRAIN),
}


@pytest.mark.parametrize("scorer", THEIRS)
def test_a_scorer_gives_the_librarys_numbers(scorer):
    ours = FittedScorer.fit(SCORERS.build(scorer), TRAIN, VALIDATION).scores(QUERIES.unlabelled())
    assert ours / FACTORS.get(scorer, 1) == pytest.approx(THEIRS[scorer], rel=1e-4, abs=1e-5)


def test_openmax_gives_the_unknown_class_the_librarys_probability():
    """Theirs is `OpenMax(tailsize=15, alpha=10, euclid_weight=0)`, which fits a true Weibull.

    With a tail of 20, its optimiser stops short on one class here, at a lower likelihood than ours.
    """
    scorer = SCORERS.build("openmax(tail=15)")
    ours = scorer.probabilities(scorer.fit(TRAIN, VALIDATION), QUERIES)[:, -1]
    theirs = [0.611169, 0.224952, 0.159461, 0.417244, 0.270035, 0.235102]
    assert ours == pytest.approx(theirs, abs=1e-4)
