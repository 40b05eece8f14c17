"""Test `cluster`."""

import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from distmem import QueryError


def test_cluster_numbers_clusters_by_first_appearance(toy, plane_space):
    result = toy.cluster(["cake", "cop", "unicorn", "bread", "officer", "cop"], 2, plane_space)
    assert result["cluster"] == [1, 2, None, 1, 2, 2]


def test_cluster_accepts_single_word(toy):
    assert toy.query("cluster cop into 1")["cluster"] == [1]


def test_cluster_agrees_with_scikit_learn(starter):
    words = starter.similar("war", 60, where="pos = noun")["word"]
    vectors = np.array([starter.space().vector(word) for word in words])
    expected = AgglomerativeClustering(7).fit_predict(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    assert adjusted_rand_score(expected, starter.cluster(words, 7)["cluster"]) == 1


@pytest.mark.parametrize(
    ("query", "error_type", "message"),
    [
        ("cluster cop, crook, cop into 3", QueryError, "Cannot make 3 clusters: the memory knows 2"),
        ("cluster unicorn, gryphon into 1", QueryError, "knows 0 distinct words.*no word 'unicorn'"),
        ("cluster cop into 0", QueryError, "`into` must be an integer >= 1"),
    ],
)
def test_cluster_rejects_invalid_cluster_count(toy, query, error_type, message):
    with pytest.raises(error_type, match=message):
        toy.query(query)
