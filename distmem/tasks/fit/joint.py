"""Score a filler jointly with its event's other arguments: its score from `density`, plus their bounded effect.

Each given argument g is evidence for or against filler n of verb v, which is the sum of three sources:

    lift         the directed lift of g and n in their two roles, on a log scale
    association  their relatedness, less their likeness and the relatedness of an ordinary pair
    verb         minus the relatedness of g and v: every filler of v shares some of it, and has its credit already

A very frequent g, such as "man", says little about an event, so its evidence is discounted. A very frequent n goes with
any argument, so negative evidence against it is discounted too. The effect of the total evidence e is L × tanh(e / L),
up to a ceiling that grows with the margin by which n suits the slot. The ceiling is at most 0 if n does not: a given
argument never rescues such a filler.
"""

from dataclasses import replace

import numpy as np

from distmem.links.role_definitions import ROLES, Role
from distmem.tasks.fit import density
from distmem.tasks.fit.counts import compute_any_link_pmi
from distmem.tasks.fit.model import FitItems, FitModel
from distmem.tasks.fit.percentiles import compute_sample_medians
from distmem.tensor.coarguments import LINKS

# Chosen on development sets; docs/events.md describes the procedure.
LIFT_WEIGHT = 2
SITUATION_WEIGHT = 40
TOPIC_WEIGHT = 10
LIKENESS_WEIGHT = -20
PMI_WEIGHT = 2
ASSOCIATION_OFFSET = -5
VERB_WEIGHT = -20
MAX_EFFECT = 12
CEILING_WEIGHT = 0.5
# An associate that does not suit the verb loses about as much as an unrelated noun. The scores of the other roles
# separate suitable fillers too weakly for a penalty.
UNSUITABLE_PENALTY = 2.5
_PENALIZED_LINKS = frozenset(ROLES[name].patterns[-1] for name in ("agent", "patient"))
# The frequency at which a given argument's evidence is halved: this share of all words, but at least this count.
GENERIC_SHARE = 1 / 1600
MIN_GENERIC_FREQUENCY = 1000


def score_density(model: FitModel, items: FitItems) -> np.ndarray:
    """Sum the terms of the density method, and add the effect of the given arguments.

    Args:
        model: A model that has the three spaces and `load_lift`.
        items: The items.

    Returns:
        The scores, on a log scale, with NaN if no head has the role; shape (n_items,).
    """
    single_scores = sum(density.compute_terms(model, items).values(), np.zeros(len(items.head_ids)))
    return single_scores + compute_given_effect(model, items, single_scores)


def compute_given_effect(model: FitModel, items: FitItems, single_scores: np.ndarray) -> np.ndarray:
    """Compute the amount that the given arguments add to each score.

    Args:
        model: A model that has the three spaces and `load_lift`.
        items: The items.
        single_scores: Their scores without given arguments; shape (n_items,).

    Returns:
        The amounts, between ±`MAX_EFFECT`, and 0 for an item without given arguments; shape (n_items,).
    """
    evidence = sum(compute_evidence(model, items).values(), np.zeros(len(single_scores)))
    evidence = np.where(evidence < 0, evidence * _compute_specificities(model, items.filler_ids), evidence)
    effects = MAX_EFFECT * np.tanh(evidence / MAX_EFFECT)
    ceilings = -_compute_penalties(model, items)
    indices = np.flatnonzero(effects > ceilings)
    if len(indices):
        # Counts with a held-out tuple are valid only for that tuple, and not for the sample.
        slots = replace(items.slots, held_out=None) if items.slots.held_out else items.slots
        medians = compute_sample_medians(model, slots, items.head_ids[indices])
        ceilings[indices] += CEILING_WEIGHT * np.fmax(single_scores[indices] - medians, 0) ** 2
    return np.minimum(effects, ceilings)


def compute_evidence(model: FitModel, items: FitItems) -> dict[tuple[str, str], np.ndarray]:
    """Compute the evidence of each given argument, before the limits apply.

    Args:
        model: A model that has the three spaces and `load_lift`.
        items: The items.

    Returns:
        An array of shape (n_items,) for each source of each role that some item has, with 0 where an item lacks it.
    """
    evidence = {}
    for role, all_given_ids in items.given_ids.items():
        indices = np.flatnonzero(all_given_ids >= 0)
        if not len(indices):
            continue
        given_ids = all_given_ids[indices]
        filler_ids = items.filler_ids[indices]
        specificities = _compute_specificities(model, given_ids)
        sources = {
            "lift": _score_lift(model, (ROLES[role], items.slots.role), given_ids, filler_ids),
            "association": _score_association(model, given_ids, filler_ids),
            "verb": _score_verb_relatedness(model, given_ids, items.head_ids[indices]),
        }
        for source, values in sources.items():
            evidence[role, source] = np.zeros(len(all_given_ids))
            evidence[role, source][indices] = specificities * values
    return evidence


def _compute_penalties(model: FitModel, items: FitItems) -> np.ndarray:
    """Return the least that each item's given arguments take from a filler that does not suit the slot."""
    specificities = np.zeros(len(items.head_ids))
    if _find_role_link(items.slots.role) in _PENALIZED_LINKS:
        for given_ids in items.given_ids.values():
            specificities = np.maximum(specificities, (given_ids >= 0) * _compute_specificities(model, given_ids))
    return UNSUITABLE_PENALTY * specificities


def _compute_specificities(model: FitModel, word_ids: np.ndarray) -> np.ndarray:
    """Return a factor that is near 1 for most words, and falls towards 0 for the most frequent."""
    frequency = model.vocabulary.frequency
    generic_frequency = max(GENERIC_SHARE * frequency.sum(), MIN_GENERIC_FREQUENCY)
    return 1 / (1 + (frequency[word_ids] / generic_frequency) ** 2)


def _score_lift(model: FitModel, roles: tuple[Role, Role], given_ids: np.ndarray, filler_ids: np.ndarray) -> np.ndarray:
    """Return the weighted log lift of given arguments and fillers, or 0 unless `roles` are two of `LINKS`."""
    assert model.load_lift is not None
    given_link, filler_link = map(_find_role_link, roles)
    if given_link is None or filler_link is None or given_link == filler_link:
        return np.zeros(len(given_ids))
    lift, spaces = model.load_lift()
    links = (given_link, filler_link)
    excess_lift = lift.estimate_excess_lift(spaces, model.vocabulary.words, links, (given_ids, filler_ids))
    # Like ln(lift) for a large lift, but also defined where the linear estimate of the lift is negative.
    return LIFT_WEIGHT * np.arcsinh(excess_lift / 2)


def _find_role_link(role: Role) -> str | None:
    """Return the member of `LINKS` for a role, or for a link that expresses one, as `obj` does; else None."""
    if role.name in ROLES:
        links = [ROLES[role.name].patterns[-1]]
    else:
        links = [candidate.patterns[-1] for candidate in ROLES.values() if role.name in candidate.patterns]
    return links[0] if links and links[0] in LINKS else None


def _score_association(model: FitModel, given_ids: np.ndarray, filler_ids: np.ndarray) -> np.ndarray:
    """Return the weighted sum of the pairs' cosines and PMI. Likeness counts against: a wife is like a husband."""
    return (
        SITUATION_WEIGHT * model.compute_word_cosines(model.situation_space, given_ids, filler_ids)
        + TOPIC_WEIGHT * model.compute_word_cosines(model.topic_space, given_ids, filler_ids)
        + LIKENESS_WEIGHT * model.compute_word_cosines(model.space, given_ids, filler_ids)
        + PMI_WEIGHT * compute_any_link_pmi(model.slot_source.dep, given_ids, filler_ids)
        + ASSOCIATION_OFFSET
    )


def _score_verb_relatedness(model: FitModel, given_ids: np.ndarray, head_ids: np.ndarray) -> np.ndarray:
    """Return the weighted positive cosine of each given argument and its head."""
    return VERB_WEIGHT * np.maximum(model.compute_word_cosines(model.situation_space, given_ids, head_ids), 0)
