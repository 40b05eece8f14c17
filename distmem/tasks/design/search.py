"""Track the words that a design has not used yet, and let its verbs take turns in choosing from them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from distmem.numeric.arrays import argsort_top_k
from distmem.spaces.space import Space
from distmem.tasks.design.anomaly import ClassAssociation
from distmem.tasks.design.candidates import Candidates
from distmem.tasks.design.matching import Matcher
from distmem.tasks.fit.model import FitModel
from distmem.tasks.fit.scoring import score_word_ids
from distmem.tasks.fit.slots import Slots

Item = TypeVar("Item")

_FAMILIAR_SHARE = 2e-5  # of the tokens of all nouns, verbs and adjectives
_MAX_POOR_CANDIDATES = 300
_MAX_POOR_FINALISTS = 5
_MAX_POOR_ASSOCIATION = -1.0  # the class fills the slot at no more than about a third of its expected rate
_ASSOCIATION_TIE = 0.4  # within this distance of the lowest association, the fit decides


@dataclass(frozen=True, eq=False)
class DesignInputs:
    """What a design reads.

    Attributes:
        model: The method of thematic fit.
        class_space: The vectors that define classes of words, whatever the method.
        candidates: The words that can be stimuli.
        matcher: The criteria on which an item's words agree.
        is_allowed: Whether each word meets the user's conditions; bool, shape (n_words,).
    """

    model: FitModel
    class_space: Space
    candidates: Candidates
    matcher: Matcher
    is_allowed: np.ndarray

    @property
    def notes(self) -> list[str]:
        """How the words were selected and matched."""
        return [self.candidates.note, *self.matcher.notes]


class ScoredWords(NamedTuple):
    """Words with their fits in one slot. Both arrays have shape (n,)."""

    word_ids: np.ndarray
    fits: np.ndarray


class PoorFiller(NamedTuple):
    """An anomalous word, with its fit in the slot and the association of its class."""

    word_id: int
    fit: float
    association: float


class WordPool:
    """The words that a design can still use in its items.

    Args:
        inputs: What the design reads.
        poor_slots: The role in which the design needs poor fillers.

    Attributes:
        association: The association of that role's slots with classes of words.
        is_available: Whether each word is usable and unused; bool, shape (n_words,).
        rarities: How far each word's log frequency is below that of a familiar word, or 0; shape (n_words,).
    """

    def __init__(self, inputs: DesignInputs, poor_slots: Slots) -> None:
        self._inputs = inputs
        self._poor_slots = poor_slots
        self.association = ClassAssociation(poor_slots, inputs.class_space, inputs.candidates.is_usable)
        self.is_available = inputs.candidates.is_usable & inputs.is_allowed & inputs.matcher.has_values
        frequency = poor_slots.vocabulary.frequency
        self.rarities = np.maximum(np.log(_FAMILIAR_SHARE * frequency.sum() / frequency), 0)

    def remove_words(self, word_ids: Sequence[int]) -> None:
        """Mark words as used.

        Args:
            word_ids: The words of an item.
        """
        self.is_available[list(word_ids)] = False

    def rank_words(self, slots: Slots, head_id: int, word_ids: np.ndarray, top: int | None = None) -> ScoredWords:
        """Rank words by their fit in a slot.

        Args:
            slots: The role.
            head_id: The head of the slot.
            word_ids: The words; int, shape (n,).
            top: The maximum number of words, or None for all.

        Returns:
            The words that have a score, best first.
        """
        fits = score_word_ids(self._inputs.model, slots, head_id, word_ids, {})
        order = argsort_scored(fits, top)
        return ScoredWords(word_ids[order], fits[order])

    def list_observed_fillers(self, slots: Slots, head_id: int) -> np.ndarray:
        """List the available words that the corpus has in a slot.

        Args:
            slots: The role.
            head_id: The head of the slot.

        Returns:
            Their ids, sorted.
        """
        word_ids = slots.counts.by_head[[head_id]].indices.astype(np.int64)
        return np.sort(word_ids[self.is_available[word_ids]])

    def find_poor_filler(self, head_id: int, partner_ids: Sequence[int]) -> PoorFiller | None:
        """Find an anomalous filler of a slot: among the unobserved words of the most avoided classes, the worst fit.

        Args:
            head_id: The head of the slot.
            partner_ids: The item's other words, all of which the filler must match.

        Returns:
            The word and its fit, or None if no matched word is anomalous.
        """
        is_candidate = self.is_available.copy()
        is_candidate[self.list_observed_fillers(self._poor_slots, head_id)] = False
        if self._poor_slots.role.name == "patient":  # almost anything can be done to a person, if only by metonymy
            is_candidate &= ~self._inputs.candidates.is_person
        word_ids = np.flatnonzero(is_candidate)
        for partner_id in partner_ids:
            word_ids = word_ids[self._inputs.matcher.mask_matches(partner_id, word_ids)]
        frequency = self._poor_slots.vocabulary.frequency
        word_ids = word_ids[argsort_top_k(frequency[word_ids], _MAX_POOR_CANDIDATES)]

        associations = self.association.compute_associations(head_id, word_ids)
        finalists = argsort_scored(-associations, _MAX_POOR_FINALISTS)
        limit = associations[finalists].min(initial=np.inf) + _ASSOCIATION_TIE
        finalists = finalists[associations[finalists] <= min(limit, _MAX_POOR_ASSOCIATION)]
        fits = score_word_ids(self._inputs.model, self._poor_slots, head_id, word_ids[finalists], {})
        if np.isnan(fits).all():
            return None
        worst = finalists[np.nanargmin(fits)]
        return PoorFiller(word_ids[worst].item(), np.nanmin(fits).item(), associations[worst].item())


def argsort_scored(scores: np.ndarray, top: int | None) -> np.ndarray:
    """Find the highest scores, and skip the missing ones.

    Args:
        scores: Numbers or NaN; shape (n,).
        top: The maximum number of indices, or None for all.

    Returns:
        The indices, highest score first.
    """
    indices = np.flatnonzero(~np.isnan(scores))
    return indices[argsort_top_k(scores[indices], top)]


def collect_items(
    head_ids: Sequence[int | None], iterate_items: Callable[[int], Iterator[Item]], item_count: int
) -> list[list[Item]]:
    """Run each head's search round-robin, so that `item_count` changes no earlier item.

    Args:
        head_ids: The heads, with None for an unknown word.
        iterate_items: Yields the items of a head, best first.
        item_count: The maximum number of items for each head.

    Returns:
        The items of each head.
    """
    items_by_head: list[list[Item]] = [[] for _ in head_ids]
    searches = {index: iterate_items(head_id) for index, head_id in enumerate(head_ids) if head_id is not None}
    while searches:
        for index, search in list(searches.items()):
            item = next(search, None)
            if item is not None:
                items_by_head[index].append(item)
            if item is None or len(items_by_head[index]) == item_count:
                del searches[index]
    return items_by_head
