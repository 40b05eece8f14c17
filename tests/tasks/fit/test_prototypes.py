"""The published methods of thematic fit agree with dense calculations of their formulas."""

import numpy as np
import pytest
from scipy.spatial.distance import cosine
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import calinski_harabasz_score

from distmem import Space
from distmem.tasks.fit.prototypes import TypicalFillers, compare_with_clusters
from tests.parses import parse_rows


def normalize_vector(vector):
    return vector / np.linalg.norm(vector)


def get_scores(result):
    return dict(zip(result["word"], result["score"], strict=True))


def test_prototype_is_cosine_with_sum_of_unit_fillers(toy, lmi):
    rows = parse_rows(lmi)
    prototype = normalize_vector(rows["cop-n"]) + normalize_vector(rows["officer-n"])
    expected = {word: 1 - cosine(prototype, rows[word]) for word in ("cop-n", "crook-n")}
    assert get_scores(toy.query("fit crook, cop as agent of arrest by prototype")) == pytest.approx(expected)
    assert get_scores(toy.query("fit crook, cop as A0 of arrest in lmi(dep).w1_lw2")) == pytest.approx(expected)


def test_exemplars_weight_fillers_by_count(toy, lmi):
    rows = parse_rows(lmi)
    expected = 3 / 5 + 2 / 5 * (1 - cosine(rows["cop-n"], rows["officer-n"]))
    assert toy.query("fit cop as agent of arrest by exemplars")[0].score == pytest.approx(expected)


def test_apsyn_sums_reciprocal_mean_ranks(toy):
    space = Space.from_matrix([[3, 2, 0, 0], [0, 2, 1, 0], [1, 0, 2, 3]], ["cop-n", "officer-n", "thief-n"])
    # The prototype (3, 4, 1, 0) ranks the columns 2, 1, 3; the thief ranks columns 0 and 2 third and second.
    assert toy.fit("thief", "agent", "arrest", space, "apsyn")[0].score == pytest.approx(2 / (2 + 3) + 2 / (3 + 2))


@pytest.mark.parametrize("seed", range(5))
def test_clusters_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(3, 8))
    points = centres[np.arange(23) % 3] + rng.normal(0, 0.3, (23, 8))
    vectors = np.array([normalize_vector(point) for point in points])
    nouns, fillers = np.split(vectors, [3])
    partitions = {
        k: AgglomerativeClustering(k, metric="cosine", linkage="average").fit_predict(fillers) for k in range(2, 12)
    }
    variance_ratios = {1: 0} | {k: calinski_harabasz_score(fillers, labels) for k, labels in partitions.items()}
    best_count = min(
        range(2, 11), key=lambda k: variance_ratios[k + 1] - 2 * variance_ratios[k] + variance_ratios[k - 1]
    )
    labels = partitions[best_count]
    prototypes = [normalize_vector(fillers[labels == label].sum(axis=0)) for label in range(best_count)]
    expected = [max(noun @ prototype for prototype in prototypes) for noun in nouns]
    filler_rows = np.arange(3, 23)
    typical_fillers = TypicalFillers(filler_rows, filler_rows, np.ones(20))
    actual = compare_with_clusters(Space.from_matrix(vectors, range(23)), np.arange(3), typical_fillers)
    assert actual == pytest.approx(expected)


def test_given_argument_adds_its_expectations(toy, lmi):
    expected = {word: lmi[word, "obj", "chase-v"] + lmi["cop-n", "verb", word] for word in ("crook-n", "thief-n")}
    assert get_scores(toy.query("expect patient of chase given cop as agent in lmi(dep)")) == pytest.approx(expected)


def test_product_multiplies_expectations(toy, lmi):
    # Of the co-arguments of cook, only bread and cake are also objects of steal.
    rows = parse_rows(lmi)
    shared_words = [
        word for word in ("bread-n", "cake-n") if lmi[word, "obj", "steal-v"] * lmi["cook-n", "verb", word] > 0
    ]
    expected = 1 - cosine(sum(normalize_vector(rows[word]) for word in shared_words), rows["cake-n"])
    actual = toy.query("fit cake as patient of steal given cook as agent by product")
    assert actual[0].score == pytest.approx(expected)
