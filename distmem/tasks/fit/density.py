"""Score thematic fit by kernel densities and counts. This is distmem's own method, and the default.

The score of filler n in role r of head v is the sum of these terms, each multiplied by its weight for that role:

    fillers      ln density(n | r, v)
    verbs        ln density(v | r, n)
    contrast     ln(d(r) / (d(r) + d(rival of r))), where d is the product of those two densities
    role share   ln P(r | n)
    class share  ln P(r | the words near n)
    category     min(0, PMI of n with being used, for an instrument, or with being a location of any verb)
    tuple        ln(1 + count(n, r, v))
    slot PMI     PMI(n, v | r)
    association  association(v, n)
    situation    the cosine of v and n in the space of passages
    role         1

`joint` adds the terms of the given arguments.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from distmem.numeric.arrays import argsort_top_k
from distmem.tasks.fit.counts import compute_any_link_pmi, compute_slot_pmi, compute_smoothed_pmi
from distmem.tasks.fit.kernel import Kernel
from distmem.tasks.fit.model import FitItems, FitModel
from distmem.tasks.fit.role_counts import RoleCounts
from distmem.tasks.fit.slots import Slots

# Chosen on development sets; docs/fit.md describes the procedure. The weight of "role" puts all roles on one scale.
_CORE_WEIGHTS = {"fillers": 2, "verbs": 2, "contrast": 2.5, "class share": 1.5, "tuple": 0.3, "association": 2}
_PATIENT_WEIGHTS = _CORE_WEIGHTS | {"role share": 0.5, "role": 1}
_OTHER_ROLE_WEIGHTS = {"fillers": 2, "verbs": 1.5, "role share": 1, "tuple": 0.7, "association": 4}
_WEIGHTS_BY_ROLE: dict[str, Mapping[str, float]] = {
    "agent": _CORE_WEIGHTS | {"role share": 1.5, "role": 2},
    "patient": _PATIENT_WEIGHTS,
    "a2": _PATIENT_WEIGHTS,
    "instrument": {"fillers": 0.2, "contrast": 1.5, "category": 2, "slot PMI": 2, "situation": 15, "role": -1},
    "location": {"fillers": 0.5, "contrast": 2, "category": 3, "slot PMI": 1.5, "situation": 15},
    "modifier": _OTHER_ROLE_WEIGHTS | {"role": -4},
}

TEMPERATURE = 0.18
LINK_WEIGHT = 1 / 8
MAX_CENTRES = 200
MAX_PRIOR_HEADS = 4000
MAX_CLASS_CENTRES = 1000

# The role that a filler is most easily confused with: cop and crook are both associated with arrest, and knife and
# bread with cut.
_RIVAL_ROLES = {"agent": "patient", "patient": "agent", "a2": "agent", "instrument": "patient", "location": "patient"}
_USE_VERBS = frozenset({"use"})  # their patients are tools


def compute_terms(model: FitModel, items: FitItems) -> dict[str, np.ndarray]:
    """Compute the weighted terms of each item's score.

    Args:
        model: A model that has `space`, `topic_space` and `situation_space`.
        items: The items. Their given arguments are not read.

    Returns:
        An array of shape (n_items,) for each term that has a weight in the items' role.
    """
    weights = _WEIGHTS_BY_ROLE.get(items.slots.role.name, _OTHER_ROLE_WEIGHTS)
    functions = _TermCalculator(model, items).list_functions()
    return {name: weights[name] * compute_term() for name, compute_term in functions.items() if name in weights}


def compute_association(
    model: FitModel, first_ids: np.ndarray, second_ids: np.ndarray, held_out_count: int = 0
) -> np.ndarray:
    """Compute the association of pairs of words: their topical cosine plus `LINK_WEIGHT` × their PMI over all links.

    Args:
        model: A model that has `topic_space`.
        first_ids: The first word of each pair; int, shape (n,).
        second_ids: The second word of each pair; int, shape (n,).
        held_out_count: The number of co-occurrences to subtract from each pair.

    Returns:
        The associations; shape (n,). The cosine counts as 0 if a word has no vector.
    """
    cosines = model.compute_word_cosines(model.topic_space, first_ids, second_ids)
    return cosines + LINK_WEIGHT * compute_any_link_pmi(model.slot_source.dep, first_ids, second_ids, held_out_count)


def create_kernel(model: FitModel) -> Kernel:
    """Create the method's kernel.

    Args:
        model: A model that has `space`.

    Returns:
        The kernel over that space, at `TEMPERATURE`.
    """
    assert model.space is not None
    return Kernel(model.space, model.vocabulary.words, TEMPERATURE)


@dataclass(frozen=True, eq=False)
class _TermCalculator:
    """The unweighted terms of some items. Each is computed on demand, since no role has them all."""

    model: FitModel
    items: FitItems

    def list_functions(self) -> dict[str, Callable[[], np.ndarray]]:
        """Return the function that computes each term, in the order in which `explain` shows them."""
        model = self.model
        slots, head_ids, filler_ids, *_ = self.items
        return {
            "fillers": lambda: self._log_filler_density,
            "verbs": lambda: np.nan_to_num(self._log_head_density),  # a head may have no vector
            "contrast": self._compute_role_contrast,
            "role share": lambda: np.log(self._estimate_role_shares(filler_ids)),
            "class share": lambda: np.log(self._estimate_class_shares()),
            "category": self._compute_category_penalty,
            "tuple": lambda: np.log1p(slots.counts.get_counts(filler_ids, head_ids)),
            "slot PMI": lambda: compute_slot_pmi(self.items),
            "association": lambda: compute_association(model, head_ids, filler_ids, slots.held_out_count),
            "situation": lambda: model.compute_word_cosines(model.situation_space, head_ids, filler_ids),
            "role": lambda: np.ones(len(head_ids)),
        }

    @cached_property
    def _kernel(self) -> Kernel:
        """The method's kernel."""
        return create_kernel(self.model)

    @cached_property
    def _log_filler_density(self) -> np.ndarray:
        """The value of ln density(filler | role, head) in the items' own role."""
        return self._estimate_log_filler_density(self.items.slots.counts)

    @cached_property
    def _log_head_density(self) -> np.ndarray:
        """The value of ln density(head | role, filler) in the items' own role."""
        return self._estimate_log_head_density(self.items.slots.counts)

    def _estimate_log_filler_density(self, counts: RoleCounts) -> np.ndarray:
        """Return ln density(filler | role, head) for the role of `counts`, or NaN if no head has that role."""
        _, head_ids, filler_ids, *_ = self.items
        prior = self._kernel.estimate_marginal_density(filler_ids, counts.all_fillers, MAX_CENTRES)
        density = self._kernel.estimate_conditional_density(filler_ids, head_ids, counts.by_head, prior, MAX_CENTRES)
        return np.log(density)

    def _estimate_log_head_density(self, counts: RoleCounts) -> np.ndarray:
        """Return ln density(head | role, filler) for the role of `counts`, or NaN for a head without a vector."""
        _, head_ids, filler_ids, *_ = self.items
        prior = self._kernel.estimate_marginal_density(head_ids, counts.all_heads, MAX_PRIOR_HEADS)
        density = self._kernel.estimate_conditional_density(head_ids, filler_ids, counts.by_filler, prior, MAX_CENTRES)
        return np.log(density)

    def _compute_role_contrast(self) -> np.ndarray:
        """Return ln P(role | role or its rival) from both densities. One that is undefined favours neither role."""
        slots = self.items.slots
        rival = self.model.slot_source.get_slots(_RIVAL_ROLES[slots.role.name])
        filler_log_odds = self._log_filler_density - self._estimate_log_filler_density(rival.counts)
        head_log_odds = self._estimate_contrastive_head_density(slots) - self._estimate_contrastive_head_density(rival)
        return -np.logaddexp(0, -np.nan_to_num(filler_log_odds) - np.nan_to_num(head_log_odds))

    def _estimate_contrastive_head_density(self, slots: Slots) -> np.ndarray:
        """Return ln density(head | role, filler). Agents are only transitive: "prices rise" does not make price one."""
        if slots.role.name == "agent":
            transitive_slots = replace(self.model.slot_source.get_transitive_agent_slots(), held_out=slots.held_out)
            return self._estimate_log_head_density(transitive_slots.counts)
        return self._log_head_density if slots is self.items.slots else self._estimate_log_head_density(slots.counts)

    def _estimate_role_shares(self, word_ids: np.ndarray) -> np.ndarray:
        """Return the smoothed share of each word's occurrences that have the role."""
        return (self.items.slots.counts.filler_totals[word_ids] + 1) / self.model.vocabulary.frequency[word_ids]

    def _estimate_class_shares(self) -> np.ndarray:
        """Return the mean role share of the most frequent nouns, weighted by frequency and nearness to each filler."""
        vocabulary = self.model.vocabulary
        noun_ids = np.flatnonzero(vocabulary.has_pos("n"))
        centre_ids = noun_ids[argsort_top_k(vocabulary.frequency[noun_ids], MAX_CLASS_CENTRES)]
        shares = self._estimate_role_shares(centre_ids)
        return self._kernel.regress_values(self.items.filler_ids, centre_ids, shares, vocabulary.frequency[centre_ids])

    def _compute_category_penalty(self) -> np.ndarray:
        """Return a negative PMI for a noun that is seldom a tool or a place, such as applause, and otherwise 0."""
        vocabulary = self.model.vocabulary
        if self.items.slots.role.name == "instrument":  # "with" marks too many other roles
            patient_counts = self.model.slot_source.get_slots("patient").counts
            verb_ids = np.flatnonzero(vocabulary.has_lemma(_USE_VERBS))
            counts = patient_counts.by_head[verb_ids].sum(axis=0)
        else:
            counts = self.items.slots.counts.filler_totals
        filler_ids = self.items.filler_ids
        rate = counts.sum() / vocabulary.frequency[vocabulary.has_pos("n")].sum()
        return np.minimum(compute_smoothed_pmi(counts[filler_ids], rate * vocabulary.frequency[filler_ids]), 0)
