"""SVD, NMF and PLSA of a labelled matrix, and fold-in."""

import numpy as np
import pytest
from scipy.sparse import random_array

from distmem import QueryError, Space

# The example of Landauer, Foltz and Laham (1998).
TERMS = "human interface computer user system response time EPS survey trees graph minors".split()
DOCUMENTS = "c1 c2 c3 c4 c5 m1 m2 m3 m4".split()
ROWS = """
    100100000 101000000 110000000 011010000 011200000 010010000
    010010000 001100000 010000001 000001110 000000111 000000011
"""
TITLES = Space.from_matrix([list(map(int, row)) for row in ROWS.split()], TERMS, DOCUMENTS)

COUNTS = np.ceil(9 * random_array((40, 60), density=0.3, rng=0).toarray())
COUNT_SPACE = Space.from_matrix(COUNTS, range(40))
DECOMPOSITIONS = {
    "svd": lambda space: space.svd(5),
    "nmf": lambda space: space.nmf(5, iterations=2000, tolerance=0),
    "kl": lambda space: space.nmf(5, loss="kl", iterations=2000, tolerance=0),
    "plsa": lambda space: space.plsa(5, iterations=2000, tolerance=0),
}


@pytest.fixture
def iterative_svd(monkeypatch):
    monkeypatch.setattr("distmem.numeric.svd._MAX_EXACT_FLOPS", 0)


def correlate_with_human(space, term):
    return round(np.corrcoef(space.vector("human"), space.vector(term))[0, 1], 2)


def test_svd_matches_textbook_lsa():
    assert TITLES.svd(9).strengths.round(2).tolist() == [3.34, 2.54, 2.35, 1.64, 1.50, 1.31, 0.85, 0.56, 0.36]
    reconstructed = TITLES.svd(2).reconstruct()
    assert correlate_with_human(TITLES, "user") == -0.38
    assert correlate_with_human(reconstructed, "user") == 0.94
    assert correlate_with_human(reconstructed, "minors") == -0.83


@pytest.mark.usefixtures("iterative_svd")
def test_iterative_svd_of_rank_deficient_matrix_gives_empty_row_no_vector():
    matrix = np.outer(np.arange(30), np.arange(40.0))
    space = Space.from_matrix(matrix, range(30)).svd(30)
    np.testing.assert_allclose(space.strengths, np.linalg.svd(matrix)[1], rtol=1e-5, atol=0.01)
    np.testing.assert_allclose(space.reconstruct().matrix, matrix, atol=0.01)
    assert space.find_row(0) is None


@pytest.mark.parametrize("eig", [0, 0.5, 1])
def test_svd_applies_eig_and_add_context(eig):
    matrix = np.random.default_rng(0).random((6, 6))
    u, values, vt = np.linalg.svd(matrix)
    words = u[:, :3] * values[:3] ** eig
    contexts = vt[:3].T * values[:3] ** (1 - eig)
    space = Space.from_matrix(matrix, "abcdef", "abcdef")
    np.testing.assert_allclose(abs(space.svd(3, eig).matrix), abs(words))
    np.testing.assert_allclose(abs(space.svd(3, eig, add_context=True).matrix), abs(words + contexts))


def test_nmf_reconstruction_has_the_final_loss():
    space = COUNT_SPACE.nmf(5)
    assert space.factors.losses[-1] == pytest.approx(np.linalg.norm(COUNTS - space.reconstruct().matrix), rel=1e-3)
    assert min(space.matrix.min(), space.right.min()) >= 0


def test_plsa_vectors_and_reconstruction_are_distributions():
    space = COUNT_SPACE.plsa(5)
    np.testing.assert_allclose(space.reconstruct().matrix.sum(), COUNTS.sum())
    np.testing.assert_allclose(space.matrix.sum(axis=1), 1)
    np.testing.assert_allclose(space.right.sum(axis=0), 1)


@pytest.mark.parametrize("method", DECOMPOSITIONS)
@pytest.mark.parametrize("weight", ["counts", "tfidf", "ppmi"])
def test_fold_in_of_source_row_or_column_gives_its_own_vector(method, weight):
    factorization = DECOMPOSITIONS[method](COUNT_SPACE.weighted(weight))
    for space, counts in ((factorization, COUNTS), (factorization.transposed(), COUNTS.T)):
        row_errors = abs(space.fold_in(counts) - space.matrix).max(axis=1)
        assert np.median(row_errors) < 0.01 * abs(space.matrix).max()


@pytest.mark.usefixtures("iterative_svd")
def test_fold_in_works_without_stored_right_factor():
    space = COUNT_SPACE.svd(25)
    assert space.factors.right is None
    np.testing.assert_allclose(space.fold_in(COUNTS), space.matrix, atol=1e-3)


def test_fold_in_puts_query_near_its_documents():
    documents = TITLES.svd(2, eig=1).transposed()
    nearest = documents.nearest(documents.fold_in({"human": 1, "computer": 1, "interaction": 1}), top=5)
    assert sorted(title for title, _ in nearest) == ["c1", "c2", "c3", "c4", "c5"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: TITLES.svd(10), "at most 9"),
        (lambda: TITLES.svd(2, add_context=True), "same words as rows and columns"),
        (lambda: TITLES.nmf(0), "`rank` must be an integer from 1"),
        (lambda: TITLES.plsa(2, topics=3), "no setting 'topics'.*rank, iterations"),
        (lambda: TITLES.svd(2).nmf(2), "negative"),
        (lambda: TITLES.svd(2).fold_in([1, 2]), "needs 9 values"),
        (lambda: Space.from_matrix([[0]], "a").svd(1), "nothing to decompose"),
    ],
)
def test_decomposition_rejects_invalid_request(call, message):
    with pytest.raises(QueryError, match=message):
        call()
