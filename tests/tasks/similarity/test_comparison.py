"""Test `similarity` and its explanation against dense calculations from the counts."""

from collections import Counter

import numpy as np
import pandas
import pytest
from scipy.spatial.distance import cosine

from distmem import UnknownWordError
from tests.parses import read_counts
from tests.tasks.oracles import compute_cosine, get_contributions


def compute_weights(counts, is_local):
    """Return each cell's PPMI, or its LMI if `is_local`, under both its direct and its inverse link."""
    marginals = [Counter(), Counter(), Counter()]
    for cell, count in counts.items():
        for marginal, label in zip(marginals, cell, strict=True):
            marginal[label] += count
    total = sum(counts.values())
    weights = {}
    for (w1, link, w2), count in counts.items():
        expected = marginals[0][w1] * marginals[1][link] * marginals[2][w2] / total**2
        weight = max(0, np.log(count / expected)) * (count if is_local else 1)
        weights[w1, f"{link} {w2}"] = weight
        weights[w2, f"{link}-1 {w1}"] = weight
    return weights


def multiply_shared_contexts(weights, first, second):
    """Return the nonzero products of two words' weights, by context."""
    products = {
        context: weight * weights.get((second, context), 0)
        for (word, context), weight in weights.items()
        if word == first
    }
    return {context: product for context, product in products.items() if product}


def test_similarity_matches_dense_cosine(toy, ppmi_rows):
    expected = 1 - cosine(ppmi_rows["cop-n"], ppmi_rows["officer-n"])
    assert toy.similarity("cop", "officer", "ppmi(dep.w1_lw2)") == pytest.approx(expected)
    assert toy.query("similarity cop, officer")[0] == ("cop-n", "officer-n", toy.similarity("cop", "officer"))


def test_similarity_rejects_unknown_word(toy):
    with pytest.raises(UnknownWordError, match="no word 'unicorn'"):
        toy.query("similarity cop, unicorn")


def test_score_computes_similarity_of_table(toy, plane_space):
    items = pandas.DataFrame(
        {"Word 1": ["Cops", "cut", "unicorn"], "word_2": ["officer", "cop", "cop"], "POS": ["", "N", ""]}
    )
    scored = toy.score(items, space=plane_space)
    assert scored["similarity"].tolist() == pytest.approx([3 / 10**0.5, 1, np.nan], nan_ok=True)
    assert scored["status"].tolist() == ["scored", "scored", "unknown word1"]


def test_sparse_contributions_are_products_of_unit_weights(toy):
    weights = compute_weights(read_counts(toy), is_local=True)
    norms = [np.linalg.norm([weights[key] for key in weights if key[0] == word]) for word in ("cop-n", "officer-n")]
    products = multiply_shared_contexts(weights, "cop-n", "officer-n")
    expected = {context: product / np.prod(norms) for context, product in products.items()}
    assert len(expected) > 1
    explanation = toy.explain("similarity cop, officer by classic", top=None)
    assert get_contributions(explanation, "context") == pytest.approx(expected)


def test_dense_contributions_follow_component_spaces_and_ppmi(toy):
    likeness, relatedness = (
        compute_cosine(toy.space(name), "cop-n", "officer-n") for name in ("likeness", "relatedness")
    )
    products = multiply_shared_contexts(compute_weights(read_counts(toy), is_local=False), "cop-n", "officer-n")
    expected = {context: 0.6 * likeness * product / sum(products.values()) for context, product in products.items()}
    explanation = toy.explain("similarity cop, officer", top=None)
    assert get_contributions(explanation, "contexts") == pytest.approx(expected, abs=1e-6)
    assert get_contributions(explanation, "topics") == pytest.approx({None: 0.4 * relatedness}, abs=1e-6)


def test_explanation_reports_both_counts(toy):
    for option in ("", " by classic"):
        counts = {
            row.source: (row.count1, row.count2) for row in toy.explain(f"similarity cop, officer{option}", top=None)
        }
        assert counts["sbj_tr arrest-v"] == (3, 2)


def test_explanation_sums_unlisted_sources_in_one_row(starter):
    first, rest = starter.explain("similarity city, town by classic", top=1)
    assert rest.source.endswith(" more")
    assert first.contribution + rest.contribution == pytest.approx(first.score)
