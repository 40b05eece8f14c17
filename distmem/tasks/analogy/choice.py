"""Solve a : b :: ? by choosing among candidate pairs c : d (Baroni and Lenci 2010, section 6.2.1)."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from distmem.numeric.arrays import argsort_top_k
from distmem.spaces.space import Space
from distmem.tasks.analogy.model import AnalogyModel
from distmem.tasks.analogy.offsets import compute_offset_cosine, compute_three_cos_mul, scale_cosines
from distmem.tasks.pairs import Pair
from distmem.tasks.resolution.resolver import WordResolver

# The terms of `combined`. Chosen on development sets, which docs/tasks.md lists.
WEIGHTS = {"offset": 2, "syntactic offset": 1.6, "links": 1.5, "related": 1.5, "equally related": 1, "alike": -0.7}


class RankedPair(NamedTuple):
    """One candidate of a multiple-choice analogy.

    Attributes:
        pair: The user's words.
        labels: Their labels in the space; an unknown word stays as it was.
        score: The candidate's likeness to the stem, or None if a word is unknown.
        terms: The weighted terms of the score by name; empty if there is no score.
    """

    pair: Pair
    labels: list[str]
    score: float | None
    terms: dict[str, float]


def rank_pairs(
    resolver: WordResolver, model: AnalogyModel, stem: Pair, pairs: Sequence[Pair], top: int | None
) -> list[RankedPair]:
    """Rank candidate pairs by their likeness to a stem.

    Args:
        resolver: Resolves the words, and collects the notes.
        model: The method and the parts of the memory that it reads.
        stem: The words a and b.
        pairs: The candidates.
        top: The maximum number of candidates to return, or None for all.

    Returns:
        The candidates, best first; those with an unknown word come last.

    Raises:
        UnknownWordError: A word of `stem` has no vector.
    """
    for word in stem:
        resolver.require_row(model.space, word)
    terms = compute_terms(resolver, model, [stem] * len(pairs), pairs)
    scores = sum(terms.values(), np.zeros(len(pairs)))
    labels = [[_find_label(resolver, model.space, word) for word in pair] for pair in pairs]
    ranking = []
    for index in argsort_top_k(scores)[:top]:
        if np.isnan(scores[index]):
            ranking.append(RankedPair(pairs[index], labels[index], None, {}))
        else:
            pair_terms = {name: values[index].item() for name, values in terms.items()}
            ranking.append(RankedPair(pairs[index], labels[index], scores[index].item(), pair_terms))
    return ranking


def score_pairs(
    resolver: WordResolver, model: AnalogyModel, stems: Sequence[Pair], pairs: Sequence[Pair]
) -> np.ndarray:
    """Score each pair's likeness to its own stem.

    Args:
        resolver: Resolves the words, and collects the notes.
        model: The method and the parts of the memory that it reads.
        stems: The words a and b of each analogy.
        pairs: The words c and d of each analogy.

    Returns:
        The scores, with NaN where a word is unknown; shape (n_pairs,).
    """
    return sum(compute_terms(resolver, model, stems, pairs).values(), np.zeros(len(pairs)))


def compute_terms(
    resolver: WordResolver, model: AnalogyModel, stems: Sequence[Pair], pairs: Sequence[Pair]
) -> dict[str, np.ndarray]:
    """Compute the weighted terms of each pair's likeness to its own stem.

    Args:
        resolver: Resolves the words, and collects the notes.
        model: The method and the parts of the memory that it reads.
        stems: The words a and b of each analogy.
        pairs: The words c and d of each analogy.

    Returns:
        An array of shape (n_pairs,) for each term. The first term is NaN where a word is unknown.
    """
    cosines = _compute_cosines(resolver, model.space, stems, pairs)
    if model.method == "add":
        return {"offset": compute_offset_cosine(**cosines)}
    if model.method == "mul":
        ad, bd, cd = (scale_cosines(cosines[name]) for name in ("ad", "bd", "cd"))
        return {"3CosMul": compute_three_cos_mul(ad, bd, cd)}

    stem_vectors = model.compute_link_vectors(*resolver.find_pairs(stems))
    pair_vectors = model.compute_link_vectors(*resolver.find_pairs(pairs))
    link_cosines = (stem_vectors * pair_vectors).sum(axis=1)
    if model.method == "pairs":
        has_unknown_word = np.isnan(cosines["ab"] + cosines["cd"])
        return {"links": np.where(has_unknown_word, np.nan, link_cosines)}

    silent_resolver = resolver.copy_without_notes()
    syntactic = _compute_cosines(silent_resolver, model.load_auxiliary_space("syntactic"), stems, pairs)
    topical = _compute_cosines(silent_resolver, model.load_auxiliary_space("topical"), stems, pairs)
    terms = {
        "offset": compute_offset_cosine(**cosines),
        # Adverbs and function words have no vector in the auxiliary spaces, and then those terms are 0.
        "syntactic offset": np.nan_to_num(compute_offset_cosine(**syntactic)),
        "links": np.nan_to_num(link_cosines),
        # The correct pair is as closely related as the stem, and is seldom two words of one category.
        "related": np.nan_to_num(topical["cd"]),
        "equally related": np.nan_to_num(-abs(topical["ab"] - topical["cd"])),
        "alike": np.nan_to_num(syntactic["cd"]),
    }
    return {name: WEIGHTS[name] * values for name, values in terms.items()}


def _compute_cosines(
    resolver: WordResolver, space: Space, stems: Sequence[Pair], pairs: Sequence[Pair]
) -> dict[str, np.ndarray]:
    """Return the cosines between every two of a, b, c and d, keyed "ab" to "cd"; NaN for a word without a vector."""
    rows = {}
    rows["a"], rows["b"] = resolver.find_pairs(stems, space)
    rows["c"], rows["d"] = resolver.find_pairs(pairs, space)
    return {
        first + second: space.compute_paired_cosines(rows[first], rows[second])
        for first, second in combinations(rows, 2)
    }


def _find_label(resolver: WordResolver, space: Space, word: str) -> str:
    """Return the label of `word` in `space`, or `word` itself if it has no vector."""
    row = resolver.find_row(space, word)
    return word if row is None else space.rows[row]
