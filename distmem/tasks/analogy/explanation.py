"""Split the score of an analogy into its terms, and the link term further among the links."""

from collections import defaultdict

import numpy as np

from distmem.spaces.space import Space
from distmem.tasks.analogy.choice import RankedPair
from distmem.tasks.analogy.model import AnalogyModel
from distmem.tasks.analogy.offsets import compute_three_cos_mul, scale_cosines
from distmem.tasks.analogy.search import find_word_ids
from distmem.tasks.contributions import Contribution, select_largest_contributions
from distmem.tasks.pairs import Pair, make_link_describer
from distmem.tasks.resolution.resolver import WordResolver

_MIN_LINK_TERM = 1e-5  # a smaller difference between the score and 3CosMul is rounding error
_THREE_COS_ADD_TERMS = (("far from", -1), ("near to", 1), ("near to", 1))  # the name and sign for a, b and c


def explain_choice(
    resolver: WordResolver, model: AnalogyModel, stem: Pair, candidate: RankedPair, source_count: int | None
) -> list[Contribution]:
    """Explain the score of one candidate of a multiple-choice analogy.

    Args:
        resolver: The resolver that ranked the candidate.
        model: The model that scored it.
        stem: The words a and b.
        candidate: The words c and d, with the terms of their score.
        source_count: The maximum number of links listed, or None for all.

    Returns:
        Contributions that sum to the score; none if there is no score.
    """
    contributions = _list_undivided_terms(candidate.terms)
    if link_term := candidate.terms.get("links"):
        first_ids, second_ids = resolver.find_pairs([stem, candidate.pair])
        contributions += _split_among_links(model, link_term, first_ids, second_ids, source_count)
    return contributions


def explain_completion(
    model: AnalogyModel, space: Space, rows: np.ndarray, score: float, source_count: int | None
) -> list[Contribution]:
    """Explain the score of one answer to an open analogy.

    Args:
        model: The model that scored it.
        space: The space that the question was answered in.
        rows: The rows of a, b, c and the answer d in `space`; int, shape (4,).
        score: The answer's score.
        source_count: The maximum number of links listed, or None for all.

    Returns:
        Contributions that sum to `score`.
    """
    terms = _compute_completion_terms(model, space, rows, score)
    contributions = _list_undivided_terms(terms)
    if link_term := terms.get("links"):
        word_ids = find_word_ids(model, rows)
        contributions += _split_among_links(model, link_term, word_ids[::2], word_ids[1::2], source_count)
    return contributions


def _compute_completion_terms(model: AnalogyModel, space: Space, rows: np.ndarray, score: float) -> dict[str, float]:
    """Return the terms of `score` by name, given the rows of a, b, c and d."""
    if model.method == "pairs":
        return {"links": score}
    question_rows, answer_rows = np.split(rows, [-1])
    cosines = space.compute_cosines(answer_rows, question_rows)[0].astype(float)
    if model.method == "add":
        terms: dict[str, float] = defaultdict(float)  # b and c can be the same word
        for (name, sign), row, cosine in zip(_THREE_COS_ADD_TERMS, question_rows.tolist(), cosines, strict=True):
            terms[f"{name} {space.rows[row]}"] += sign * cosine.item()
        return terms
    offset_term = float(compute_three_cos_mul(*scale_cosines(cosines)))
    link_term = score - offset_term
    return {"3CosMul": offset_term, "links": link_term} if link_term > _MIN_LINK_TERM else {"3CosMul": score}


def _list_undivided_terms(terms: dict[str, float]) -> list[Contribution]:
    """Return one contribution for each term but a nonzero link term."""
    return [Contribution(name, None, value) for name, value in terms.items() if name != "links" or not value]


def _split_among_links(
    model: AnalogyModel, link_term: float, first_ids: np.ndarray, second_ids: np.ndarray, source_count: int | None
) -> list[Contribution]:
    """Split `link_term` among the links by their shares of the dot product of two pairs' link vectors."""
    products = model.compute_link_vectors(first_ids, second_ids).toarray().prod(axis=0)
    describe_link = make_link_describer(model.load_pair_space(), first_ids, second_ids)
    return select_largest_contributions("links", link_term * products / products.sum(), source_count, describe_link)
