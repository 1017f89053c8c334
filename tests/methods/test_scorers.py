import numpy as np
import pytest
from helpers import examples, scores
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.covariance import EmpiricalCovariance
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors

from benchmark.core import neighbours
from benchmark.core.errors import InputError
from benchmark.core.features import Examples, Outputs
from benchmark.methods.scorers import SCORERS, FittedScorer, as_the_lab

THREE = examples([(1, 0), (0, 1), (-1, 0)])


def blobs(count, seed, spread=1.0):
    """Three classes around the axes, with the logits of a classifier that knows them."""
    random = np.random.default_rng(seed)
    labels = np.arange(count) % 3
    vectors = (8 * np.eye(6)[labels] + spread * random.normal(size=(count, 6))).astype(np.float32)
    return Examples(vectors, vectors[:, :3] - 3, vectors[:, 3], labels=labels)


@pytest.mark.parametrize(
    "name", [name for name, kind in SCORERS.items() if not (kind.needs_head or kind.needs_layers)]
)
def test_every_scorer_ranks_far_rows_above_near_ones_whatever_the_batch(name):
    scorer = SCORERS.build("sum(of=[energy,knn])" if name == "sum" else name)
    fitted = FittedScorer.fit(scorer, blobs(300, 0), blobs(60, 1))
    near, far = blobs(30, 2), blobs(30, 3)
    vectors = far.embeddings - 8 * np.eye(6)[far.labels] + 8 * np.eye(6)[3]
    far = Outputs(vectors, vectors[:, :3] - 3, vectors[:, 3])
    assert np.median(fitted.scores(far)) > np.quantile(fitted.scores(near), 0.9)
    assert fitted.scores(near.take([4])) == pytest.approx(fitted.scores(near)[4], rel=1e-3)
    np.testing.assert_array_equal(fitted.classes(near), near.labels)


def test_knn_takes_distances_not_their_squares():
    assert scores("knn(k=2)", THREE, [(1, 0)]) == pytest.approx(0.7071, abs=1e-4)


def test_knn_with_too_few_rows_uses_them_all_and_says_so(caplog):
    assert scores("knn", THREE, [(1, 0)]) == pytest.approx(1.1381, abs=1e-4)
    assert "all 3 training rows" in caplog.text


@pytest.mark.parametrize(("count", "k"), [(7, 7), (64, 4), (80, 4), (203, 1), (1000, 21)])
def test_the_search_equals_scikit_learns(count, k, monkeypatch):
    monkeypatch.setattr(neighbours, "DISTANCES_AT_ONCE", 3000)
    rows, queries = blobs(count, 0).embeddings, blobs(40, 1).embeddings
    expected = NearestNeighbors(n_neighbors=k).fit(rows).kneighbors(queries)
    distances, indexes = neighbours.nearest(queries, rows, k)
    np.testing.assert_array_equal(indexes, expected[1])
    np.testing.assert_allclose(distances, expected[0], rtol=1e-3)


def test_the_smallest_values_are_found_among_ties_and_within_one_group():
    tied = np.random.default_rng(0).integers(40, size=(50, 333))
    tied[0, ::20] = -1
    found = np.take_along_axis(tied, neighbours.smallest(tied, 12), 1)
    np.testing.assert_array_equal(found, np.sort(tied)[:, :12])


def test_mahalanobis_distance_uses_the_shared_covariance():
    a = [(1, 0), (-1, 0), (0, 2), (0, -2)]
    train = examples(a + [(x + 10, y) for x, y in a], [0] * 4 + [1] * 4)
    assert scores("gda(ridge=0)", train, [(1, 2)]) == pytest.approx(4)
    assert scores("gda(distance=euclidean)", train, [(1, 2)]) == pytest.approx(5)


def test_mahalanobis_distance_equals_scikit_learns():
    train, queries = blobs(90, 0), blobs(9, 1).embeddings
    means = np.array([train.embeddings[train.labels == k].mean(0) for k in range(3)])
    shared = EmpiricalCovariance(assume_centered=True).fit(train.embeddings - means[train.labels])
    expected = np.min([shared.mahalanobis(queries - mean) for mean in means], axis=0)
    np.testing.assert_allclose(scores("gda", train, queries), expected, rtol=1e-4)


@pytest.mark.parametrize("scorer", ["gda", "gda(ridge=0)"])
def test_a_direction_that_training_never_took_is_far(scorer):
    flat = examples([(-1, 0), (1, 0), (9, 0), (11, 0)], [0, 0, 1, 1])
    far, near = scores(scorer, flat, [(0, 100), (0.5, 0)])
    assert far > near == pytest.approx(0.25, rel=1e-4)
    far, near = scores(scorer, examples([(0, 0), (9, 0)], [0, 1]), [(4, 4), (0.1, 0)])
    assert far > near


@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
def test_lof_and_its_own_threshold_equal_scikit_learns(distance):
    train, queries = blobs(200, 0), blobs(30, 1, spread=2)
    theirs = LocalOutlierFactor(novelty=True, metric=distance, contamination=0.05)
    theirs.fit(train.embeddings)
    ours = FittedScorer.fit(SCORERS.build(f"lof(distance={distance})"), train, train)
    np.testing.assert_allclose(
        ours.scores(queries), -theirs.score_samples(queries.embeddings), 1e-3
    )
    assert ours.scorer.native_threshold(ours.state) == pytest.approx(-theirs.offset_, rel=1e-3)


@pytest.mark.parametrize("jitter", [0, 1e-9])
def test_lof_is_not_fooled_by_duplicates(jitter):
    train = examples([jitter * n for n in range(25)] + list(range(1, 31)))
    near, far = scores("lof", train, [0.01, 1000])
    assert near < far


def test_lof_refuses_features_that_are_all_equal():
    with pytest.raises(InputError, match="two different training rows"):
        scores("lof", examples([1, 1, 1]), [1])


def logit_scores(scorer, logits, train=THREE, **more):
    rows = Outputs(np.zeros((len(logits), 2)), np.array(logits, np.float32), **more)
    return FittedScorer.fit(SCORERS.build(scorer), train, train).scores(rows)


def test_msp_and_energy():
    assert logit_scores("msp", np.log([[1, 3]])) == pytest.approx(-0.75)
    assert logit_scores("energy", np.log([[1, 3]])) == pytest.approx(-np.log(4))


def test_msp_still_ranks_rows_that_single_precision_calls_certain():
    sure, surer = logit_scores("msp", [[20, 0], [25, 0]])
    assert surer < sure


def test_doc_sets_a_limit_for_each_class():
    def logit(p):
        return np.log(np.divide(p, np.subtract(1, p)))

    logits = logit([[0.9, 0.1], [0.9, 0.1], [0.1, 0.6], [0.1, 0.6]])
    train = examples([(0, 0)] * 4, [0, 0, 1, 1], logits=logits)
    found = logit_scores("doc", logit([[0.65, 0.1], [0.1, 0.65]]), train)
    assert found == pytest.approx([0.7 - 0.65, 0.5 - 0.65], abs=1e-6)


def test_n_plus_one_compares_the_extra_class_with_the_top_known_one():
    found = logit_scores("n_plus_one", np.log([[1, 3]]), open_logits=np.log([4]))
    assert found == pytest.approx(4 / 8 - 3 / 8)


def test_adb_fits_its_radii_to_the_features_with_dropout_on():
    clean, fresh = blobs(900, 0), blobs(300, 1)

    def rejected(noisy):
        train = Examples(clean.embeddings, labels=clean.labels, noisy=noisy)
        return np.mean(FittedScorer.fit(SCORERS.build("adb"), train, clean).scores(fresh) > 0)

    assert rejected(None) > 0.15
    assert rejected(blobs(900, 2, spread=1.6).embeddings) < 0.05


def test_a_sum_standardises_each_score_on_validation():
    train, validation = blobs(90, 0), blobs(30, 1)
    parts = [
        FittedScorer.fit(SCORERS.build(n), train, train).scores(validation) for n in ("msp", "gda")
    ]
    total = FittedScorer.fit(SCORERS.build("sum(of=[msp,gda])"), train, validation).scores(
        validation
    )
    np.testing.assert_allclose(total, sum((s - s.mean()) / s.std() for s in parts))


def test_adb_labels_a_row_by_the_centroids_that_accept_it():
    noisy = np.array([[0.0], [0], [4], [4]])
    train = examples([0, 0, 10, 10], [0, 0, 1, 1], noisy=noisy)
    fitted = FittedScorer.fit(SCORERS.build("adb"), train, train)
    assert fitted.classes(examples([1, 3])).tolist() == [0, 1]  # 3 is nearer the clean 0 than 10


def test_gda_on_probabilities_equals_linear_discriminant_analysis():
    train, queries = blobs(300, 0, spread=3), blobs(200, 1, spread=5)
    seen, asked = (softmax(rows.logits.astype(float), axis=1) for rows in (train, queries))
    # Probabilities sum to 1, so their last column says nothing new.
    seen, asked = seen[:, :2], asked[:, :2]
    lda = LinearDiscriminantAnalysis(store_covariance=True).fit(seen, train.labels)
    squared = cdist(asked, lda.means_, "mahalanobis", VI=np.linalg.inv(lda.covariance_)) ** 2
    fitted = FittedScorer.fit(SCORERS.build("gda(input=probabilities,ridge=0)"), train, train)
    np.testing.assert_allclose(fitted.scores(queries), squared.min(1), rtol=1e-5)
    np.testing.assert_array_equal(fitted.classes(queries), lda.predict(asked))


@pytest.mark.parametrize("distance", ["mahalanobis", "euclidean"])
def test_gda_names_the_class_that_scikit_learns_discriminant_predicts(distance):
    train, queries = blobs(900, 0, spread=5), blobs(300, 1, spread=5)
    train = train.take((train.labels != 0) | (np.arange(900) < 90))  # one class is rare
    scorer = SCORERS.build(f"gda(ridge=0,names_class=true,distance={distance})")
    theirs = LinearDiscriminantAnalysis(solver="lsqr").fit(train.embeddings, train.labels)
    found = FittedScorer.fit(scorer, train, train).classes(queries)
    np.testing.assert_array_equal(found, theirs.predict(queries.embeddings))
    assert (found != queries.logits.argmax(1)).any()


def test_gda_gives_a_row_between_two_classes_to_the_commoner_one():
    train = examples([-2, 0, *[0, 2] * 3], [0, 0, *[1] * 6])  # means of -1 and 1, variance 1
    fitted = FittedScorer.fit(SCORERS.build("gda(ridge=0,names_class=true)"), train, train)
    # The odds of the second class are 3 exp(2x), so the border lies at -log(3) / 2 = -0.549.
    assert fitted.classes(examples([-0.56, -0.54])).tolist() == [0, 1]


def test_the_labs_gda_is_the_root_of_ours(monkeypatch):
    monkeypatch.setattr(as_the_lab, "ROWS_AT_ONCE", 16)
    train, queries = blobs(300, 0, spread=4), blobs(40, 1, spread=6)
    loop, ours = (
        FittedScorer.fit(SCORERS.build(name), train, train).scores(queries)
        for name in ("gda_loop", "gda(input=probabilities,ridge=0)")
    )
    np.testing.assert_allclose(loop**2, ours, rtol=1e-6)


def test_the_labs_lof_equals_ours_and_scikit_learns_on_a_tree():
    train, queries = blobs(300, 0), blobs(40, 1, spread=3)
    tree, ours = (
        FittedScorer.fit(SCORERS.build(name), train, train) for name in ("lof_kd_tree", "lof")
    )
    theirs = LocalOutlierFactor(20, algorithm="kd_tree", contamination=0.05, novelty=True)
    expected = -theirs.fit(train.embeddings).score_samples(queries.embeddings)
    np.testing.assert_allclose(tree.scores(queries), expected, rtol=1e-5)
    np.testing.assert_allclose(tree.scores(queries), ours.scores(queries), rtol=1e-4)
