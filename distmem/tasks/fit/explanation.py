"""Split a score of thematic fit into contributions, and rescore the item as if its tuple were unobserved."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from distmem.result import Result
from distmem.tasks.contributions import Contribution, build_explanation, scale_to_total, select_largest_contributions
from distmem.tasks.fit import density, joint
from distmem.tasks.fit.model import FitItems, FitModel
from distmem.tasks.fit.prototypes import EXEMPLARS, FillerComparison, TypicalFillers, compute_prototype
from distmem.tasks.fit.ranking import FitQuery, score_query
from distmem.tasks.resolution.resolver import WordResolver

_COLUMN_NOTE = (
    "`without_tuple` leaves the noun's own occurrences in the slot out of the counts, though not out of the vectors. "
    "count1 is how often the source was seen in that place."
)


def explain_query(resolver: WordResolver, model: FitModel, query: FitQuery, source_count: int | None) -> Result:
    """Explain each item of a `fit` query.

    Args:
        resolver: Resolves the words, and collects the notes.
        model: The method and the parts of the memory that it reads.
        query: The user's words.
        source_count: The maximum number of sources listed for each term, or None for all.

    Returns:
        A row for each contribution, with the item's score and its score without the tuple's own count.

    Raises:
        UnknownWordError: The head or a given word is unknown.
        QueryError: A role is unknown or has two words.
    """
    labels, scores = score_query(resolver, model, query)
    explanations: list[tuple[Any, ...]] = []
    for slots, indices in scores.role_groups:
        for index in indices.tolist():
            name = f"{labels[index]} as {slots.role.name}"
            score = scores.values[index].item()
            if np.isnan(score):
                explanations.append((name, [], None, None))
                continue
            item = scores.select_items(slots, np.array([index]))
            contributions = _list_contributions(model, item, score, source_count)
            explanations.append((name, contributions, score, _score_without_tuple(model, item)))
    notes = [*resolver.notes, f"By {model.method.name}. {_COLUMN_NOTE}"]
    return build_explanation(explanations, ["without_tuple"], notes)


def explain_density(model: FitModel, item: FitItems, source_count: int | None) -> list[Contribution]:
    """Split a density score into its terms, and the two kernel terms further among their centres.

    Args:
        model: A model that has `space` and `topic_space`.
        item: A single item.
        source_count: The maximum number of centres listed for each kernel term, or None for all.

    Returns:
        Contributions that sum to the score.
    """
    counts = item.slots.counts
    kernel_inputs = {
        "fillers": (item.filler_ids, counts.by_head[item.head_ids]),
        "verbs": (item.head_ids, counts.by_filler[item.filler_ids]),
    }
    tuple_count = counts.get_counts(item.filler_ids, item.head_ids).item()
    evidence_counts = {
        "tuple": tuple_count,
        "slot PMI": tuple_count,
        "role share": counts.filler_totals[item.filler_ids].item(),
        "association": _count_cooccurrences(model, item.head_ids, item.filler_ids),
    }

    terms = density.compute_terms(model, item)
    contributions = []
    for term, values in terms.items():
        if term in kernel_inputs:
            target_ids, centre_counts = kernel_inputs[term]
            contributions += _split_among_centres(model, term, values.item(), target_ids, centre_counts, source_count)
        else:
            contributions.append(Contribution(term, None, values.item(), evidence_counts.get(term)))
    return contributions + _explain_given_effect(model, item, sum(terms.values(), np.zeros(1)))


def explain_prototype(
    comparison: FillerComparison, model: FitModel, item: FitItems, source_count: int | None
) -> list[Contribution]:
    """Split a cosine with the prototype among the fillers that the prototype sums.

    Args:
        comparison: The method that selects the fillers.
        model: A model that has `space`.
        item: A single item.
        source_count: The maximum number of fillers listed, or None for all.

    Returns:
        Contributions that sum to the score.
    """
    assert model.space is not None
    fillers = comparison.select_fillers(model, item.slots, item.head_ids[0], item.get_given_words(0))
    coefficient = 1 / np.linalg.norm(compute_prototype(model.space, fillers))
    return _split_among_fillers(model, item, fillers, coefficient, source_count)


def explain_exemplars(model: FitModel, item: FitItems, source_count: int | None) -> list[Contribution]:
    """Split a weighted mean cosine among the slot's fillers.

    Args:
        model: A model that has `space`.
        item: A single item.
        source_count: The maximum number of fillers listed, or None for all.

    Returns:
        Contributions that sum to the score.
    """
    fillers = EXEMPLARS.select_fillers(model, item.slots, item.head_ids[0], item.get_given_words(0))
    return _split_among_fillers(model, item, fillers, fillers.weights / fillers.weights.sum(), source_count)


def _list_contributions(model: FitModel, item: FitItems, score: float, source_count: int | None) -> list[Contribution]:
    """Return the method's contributions, or the whole score with the tuple's count if it has no explainer."""
    if model.method.explain is not None:
        return model.method.explain(model, item, source_count)
    count = item.slots.find_fillers(item.head_ids[0]).get_count(item.filler_ids[0])
    return [Contribution(model.method.name, None, score, count)]


def _explain_given_effect(model: FitModel, item: FitItems, single_score: np.ndarray) -> list[Contribution]:
    """Return each given argument's evidence, and the amount of their total that the limits remove."""
    contributions = []
    for (role, source), values in joint.compute_evidence(model, item).items():
        count = _count_cooccurrences(model, item.given_ids[role], item.filler_ids) if source == "association" else None
        contributions.append(Contribution(f"given {role}", source, values.item(), count))
    if not contributions:
        return []
    total_evidence = sum(contribution.contribution for contribution in contributions)
    effect = joint.compute_given_effect(model, item, single_score).item()
    return [*contributions, Contribution("limit of given", None, effect - total_evidence)]


def _score_without_tuple(model: FitModel, item: FitItems) -> float:
    """Score a single item with its own tuple held out of the counts."""
    slots = replace(item.slots, held_out=(int(item.filler_ids[0]), int(item.head_ids[0])))
    return model.compute_scores(item._replace(slots=slots)).item()


def _count_cooccurrences(model: FitModel, first_ids: np.ndarray, second_ids: np.ndarray) -> int:
    """Return the count of a single pair of words over all links of `dep`."""
    return model.slot_source.dep.unweighted.get_pair_weights(first_ids, second_ids).sum().item()


def _split_among_centres(
    model: FitModel, term: str, value: float, target_ids: np.ndarray, counts: csr_array, source_count: int | None
) -> list[Contribution]:
    """Split the `value` of a term, which is the log of a sum, among the centres by their shares of that sum."""
    assert model.space is not None
    labels = model.space.rows
    kernel = density.create_kernel(model)
    centres = kernel.select_centres(counts, density.MAX_CENTRES)
    target_rows = model.find_rows(target_ids)
    if not centres.nnz or target_rows[0] < 0 or not value:
        return [Contribution(term, "none seen", value)]

    def describe_centre(index: int) -> tuple[str, int]:
        return labels[centres.indices[index]], round(float(centres.data[index]) ** 2)  # the weight is √count

    summands = kernel.compute_values(target_rows, centres.indices)[0] * centres.data
    return select_largest_contributions(term, scale_to_total(value, summands), source_count, describe_centre)


def _split_among_fillers(
    model: FitModel,
    item: FitItems,
    fillers: TypicalFillers,
    coefficients: np.ndarray | np.floating,
    source_count: int | None,
) -> list[Contribution]:
    """Split a score that is the sum of `coefficients` × the candidate's cosine with each filler."""
    assert model.space is not None
    labels = model.space.rows
    observed = item.slots.find_fillers(item.head_ids[0])

    def describe_filler(index: int) -> tuple[str, float]:
        return labels[fillers.rows[index]], observed.get_count(fillers.word_ids[index])

    cosines = model.space.compute_cosines(item.filler_rows, fillers.rows)[0].astype(float)
    return select_largest_contributions("fillers", cosines * coefficients, source_count, describe_filler)
