"""Define a method of thematic fit and its two arguments: the parts of a memory, and the items of one role."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from distmem.corpus.vocabulary import Vocabulary
from distmem.spaces.space import Space
from distmem.tasks.contributions import Contribution
from distmem.tasks.fit.slots import Slots, SlotSource
from distmem.tensor.coarguments import CoargumentLift


class FitItems(NamedTuple):
    """Items of one role whose words are resolved. Every array is int64, with shape (n_items,).

    Attributes:
        slots: The role.
        head_ids: The verbs, or the nouns if the role is the modifier.
        filler_ids: The candidate fillers, with -1 for a word that only the model's space has.
        filler_rows: The fillers' rows in the model's space, or -1 if the model has no space.
        given_ids: The event's other arguments by role, with -1 where an item has none.
    """

    slots: Slots
    head_ids: np.ndarray
    filler_ids: np.ndarray
    filler_rows: np.ndarray
    given_ids: dict[str, np.ndarray]

    def get_given_words(self, index: int) -> dict[str, int]:
        """Get the other arguments of one item.

        Args:
            index: The item.

        Returns:
            The word ids by role, for the roles that the item has.
        """
        return {role: word_ids[index] for role, word_ids in self.given_ids.items() if word_ids[index] >= 0}


@dataclass(frozen=True)
class FitMethod:
    """A formula for thematic fit, and the inputs that it needs.

    Attributes:
        name: The name that `method` takes.
        score: The formula. It returns an array of shape (n_items,), with NaN for an empty slot.
        description: A noun phrase for the scores, which notes show.
        explain: A function that splits the score of a single item into contributions, listing at most the given
            number of sources for each term; or None if the score has only one term.
        compute_given_effect: For a method whose score is that without given arguments plus their effect, a function
            from the items and their scores without given arguments to that effect; else None.
        filler_weight: For a method that compares a word's vector with those of the slot's fillers, the weighting
            that ranks the fillers. Its default space is the classic one. None for a method that reads raw counts.
        default_scheme: The link scheme of the slots, if the memory has it and the user names no other.
        default_space: The built-in space of a method that reads raw counts, or None if it reads no vectors.
        topic_space: The built-in space that gives topical association, or None.
        situation_space: The built-in space that relates the words of one scene, or None.
        reads_slots: False for a baseline that ignores the head and the given arguments.
        backs_off: Whether an empty slot gets a score from the role as a whole.
        reads_a2_from_dep: See `SlotSource`.
    """

    name: str
    score: Callable[["FitModel", FitItems], np.ndarray]
    description: str
    explain: Callable[["FitModel", FitItems, int | None], list[Contribution]] | None = None
    compute_given_effect: Callable[["FitModel", FitItems, np.ndarray], np.ndarray] | None = None
    filler_weight: str | None = None
    default_scheme: str = "dep"
    default_space: str | None = None
    topic_space: str | None = None
    situation_space: str | None = None
    reads_slots: bool = True
    backs_off: bool = False
    reads_a2_from_dep: bool = False

    @property
    def reads_counts(self) -> bool:
        """Whether the method reads a word's own counts, and so cannot score a word that only the space has."""
        return self.filler_weight is None

    @property
    def reads_vectors(self) -> bool:
        """Whether the method needs a space."""
        return self.filler_weight is not None or self.default_space is not None


@dataclass(frozen=True, eq=False)
class FitModel:
    """A method with the parts of a memory that it reads.

    Attributes:
        method: The formula.
        slot_source: The tensors that hold the fillers.
        space: The vectors of heads and fillers, or None if the method reads none.
        topic_space: The vectors that give topical association, or None if the method reads none.
        situation_space: The vectors that relate the words of one scene, or None if the method reads none.
        load_lift: Returns the model of co-arguments and its spaces, which only a given argument needs; or None.
    """

    method: FitMethod
    slot_source: SlotSource
    space: Space | None = None
    topic_space: Space | None = None
    situation_space: Space | None = None
    load_lift: Callable[[], tuple[CoargumentLift, list[Space]]] | None = None

    @property
    def vocabulary(self) -> Vocabulary:
        """The memory's words."""
        return self.slot_source.vocabulary

    def find_rows(self, word_ids: np.ndarray) -> np.ndarray:
        """Map word ids to rows of `space`.

        Args:
            word_ids: The words; int, shape (n,).

        Returns:
            The row indices, with -1 for a word without a vector, or for all if there is no space; shape (n,).
        """
        if self.space is None:
            return np.full(len(word_ids), -1)
        return self.space.get_row_mapper(self.vocabulary.words)(word_ids)

    def compute_word_cosines(self, space: Space | None, first_ids: np.ndarray, second_ids: np.ndarray) -> np.ndarray:
        """Compute the cosines of pairs of words.

        Args:
            space: One of the model's spaces, which the method must have.
            first_ids: The first word of each pair; int, shape (n,).
            second_ids: The second word of each pair; int, shape (n,).

        Returns:
            The cosines, with 0 if either word has no vector; shape (n,).
        """
        assert space is not None
        map_rows = space.get_row_mapper(self.vocabulary.words)
        return np.nan_to_num(space.compute_paired_cosines(map_rows(first_ids), map_rows(second_ids)))

    def compute_scores(self, items: FitItems) -> np.ndarray:
        """Apply the method.

        Args:
            items: Items whose fillers have a vector if the method reads vectors.

        Returns:
            The scores, with NaN for an empty slot; shape (n_items,).
        """
        return self.method.score(self, items)

    def describe_scores(self, slots: Slots) -> str:
        """Describe the scores of one role.

        Args:
            slots: The role.

        Returns:
            A note that names the measure, the space, the links and the tensor.
        """
        space_clause = "" if self.space is None else f" in {self.space.name}"
        links = str(slots.role) or "no link"
        return f"{self.method.description}{space_clause}; {slots.role.name} is {links} in {slots.source.name}."
