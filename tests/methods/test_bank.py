"""Character n-grams, and the search over dense and sparse columns."""

import numpy as np
import pytest
from helpers import demo_rows
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmark.core.features import Outputs, joined
from benchmark.methods.bank import Bank
from benchmark.methods.grams import Grams

TEXTS = [text for text, _ in demo_rows()]
GRAMS = Grams.fit(TEXTS, range(2, 6), most=10**6)


def hybrid(texts, seed):
    dense = np.random.default_rng(seed).standard_normal((len(texts), 6), np.float32)
    return joined([Outputs(dense), GRAMS.read(texts)])


def test_the_weights_are_scikit_learns():
    theirs = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 3), sublinear_tf=True)
    ours = Grams.fit(TEXTS, range(2, 4), most=10**6).read(TEXTS).sparse
    np.testing.assert_allclose(ours.toarray(), theirs.fit_transform(TEXTS).toarray(), atol=1e-6)


def test_unseen_n_grams_shorten_a_row():
    known, half, new = np.linalg.norm(
        GRAMS.read(["books", "books ЖЖЖ", "ЖЖЖ"]).sparse.toarray(), axis=1
    )
    assert (known, new) == pytest.approx((1, 0))
    assert 0 < half < 0.8


@pytest.mark.parametrize("weighted", [False, True])
def test_a_search_equals_cosines_of_the_columns_side_by_side(weighted):
    train, queries = hybrid(TEXTS, 0), hybrid(TEXTS[:40], 1)
    weights = np.linspace(1, 3, len(train)) if weighted else np.ones(len(train))
    left, right = (np.hstack([part.embeddings, part.sparse.toarray()]) for part in (queries, train))
    products = left @ right.T / 2 * weights
    values, rows = Bank.of(train).search(queries, 4, weights if weighted else None)
    np.testing.assert_allclose(values, -np.sort(-products)[:, :4], atol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(products, rows, 1), values, atol=1e-5)


def test_past_its_limit_a_bank_is_approximate_and_finds_nearly_all_neighbours():
    random = np.random.default_rng(0)
    centres = random.standard_normal((60, 24), np.float32)
    train, queries = (
        Outputs(centres[np.arange(n) % 60] + 0.5 * random.standard_normal((n, 24), np.float32))
        for n in (4000, 200)
    )
    exact, approximate = Bank.of(train, 4000), Bank.of(train, 3999)
    assert (exact.centres, len(approximate.centres)) == (None, 100)
    found = Bank.from_arrays(approximate.arrays()).search(queries, 5)[1]
    assert np.mean(found == exact.search(queries, 5)[1]) > 0.98
    assert approximate.search(queries, 3000)[1].min() == 0  # more than its lists hold
