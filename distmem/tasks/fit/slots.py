"""Read slots from a tensor. A slot is one role of one head, and its fillers are the words that the tensor has there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from distmem.corpus.vocabulary import Vocabulary
from distmem.links.role_definitions import TIME_NOUNS, Role, find_link, find_role, find_role_name
from distmem.numeric.arrays import sum_by_key
from distmem.tasks.fit.role_counts import RoleCounts
from distmem.tensor.cells import Cells
from distmem.tensor.selection import Selection
from distmem.tensor.tensor import Tensor, TensorLike

# An entry lives as long as its tensor's cells. Few roles share a link, so its size is of the order of theirs.
_ROLE_COUNTS_CACHE = WeakKeyDictionary[Cells, dict[Role, RoleCounts]]()
_COARGUMENT_LINK = "verb"  # from a verb's subject to its complement
_TRANSITIVE_SUBJECT_LINK = "sbj_tr"


class Fillers(NamedTuple):
    """The fillers of one slot, or the heads of one filler.

    Attributes:
        words: Their word ids; shape (n_fillers,).
        weights: Their weights, summed over the role's links; shape (n_fillers,).
        counts: Their counts, summed over the role's links; shape (n_fillers,).
    """

    words: np.ndarray
    weights: np.ndarray
    counts: np.ndarray

    def take(self, indices: np.ndarray) -> "Fillers":
        """Select some of the words.

        Args:
            indices: Their indices, or a boolean mask of shape (n_fillers,).

        Returns:
            Those words, with their weights and counts.
        """
        return Fillers(self.words[indices], self.weights[indices], self.counts[indices])

    def get_count(self, word_id: int) -> float:
        """Get the count of one word in the slot.

        Args:
            word_id: The word.

        Returns:
            Its count, or 0 if it is not a filler.
        """
        return self.counts[self.words == word_id].sum().item()


@dataclass(frozen=True, eq=False)
class Slots:
    """One role of every head.

    Attributes:
        source: The tensor or decomposition that holds the fillers.
        role: The role, with the links that express it in `source`.
        vocabulary: The memory's words.
        held_out: The ids of a filler and a head to treat as never observed together in this role, or None.
    """

    source: TensorLike
    role: Role
    vocabulary: Vocabulary
    held_out: tuple[int, int] | None = None

    @cached_property
    def counts(self) -> RoleCounts:
        """The raw counts of this role, without the held-out tuple."""
        counts = self._load_counts()
        return counts.exclude_tuple(*self.held_out) if self.held_out else counts

    @property
    def held_out_count(self) -> int:
        """The count of the held-out tuple, or 0 if there is none."""
        return self._load_counts().get_count(*self.held_out) if self.held_out else 0

    def find_fillers(self, head_id: int) -> Fillers:
        """Find the fillers of one head.

        Args:
            head_id: The head.

        Returns:
            The fillers, sorted by id. A decomposition also lists unobserved words, with a count of 0.
        """
        cells = self._select_cells(self.source, None, head_id)
        if self.held_out:
            held_out_filler, held_out_head = self.held_out
            if head_id == held_out_head:
                cells = cells.take(cells.w1 != held_out_filler)
        word_ids, weights = sum_by_key(cells.w1, cells.weights)
        _, counts = sum_by_key(cells.w1, cells.counts)
        return Fillers(word_ids, weights, counts)

    def find_heads(self, filler_id: int) -> Fillers:
        """Find the heads whose slot one word fills.

        Args:
            filler_id: The filler.

        Returns:
            The heads, sorted by id. A decomposition also lists unobserved heads, with a count of 0.
        """
        cells = self._select_cells(self.source, filler_id, None)
        word_ids, weights = sum_by_key(cells.w2, cells.weights)
        _, counts = sum_by_key(cells.w2, cells.counts)
        return Fillers(word_ids, weights, counts)

    def describe_weights(self) -> str:
        """Describe the weights of this role's fillers.

        Returns:
            A note that names the tensor and the links.
        """
        return f"Weights in {self.source.name}, over the links {self.role}."

    def _load_counts(self) -> RoleCounts:
        """Return the cached counts of this role, including the held-out tuple."""
        tensor = self.source.tensor
        counts_by_role = _ROLE_COUNTS_CACHE.setdefault(tensor.cells, {})
        if self.role not in counts_by_role:
            cells = self._select_cells(tensor.unweighted, None, None)
            matrix = csr_array((cells.counts, (cells.w1, cells.w2)), tensor.shape[::2])
            counts_by_role[self.role] = RoleCounts.from_matrix(matrix)
        return counts_by_role[self.role]

    def _select_cells(self, source: TensorLike, filler_id: int | None, head_id: int | None) -> Selection:
        """Select the cells that express this role for a filler and a head, where None stands for any word."""
        links = _find_link_indices(source.tensor, self.role.patterns)
        time_links = _find_link_indices(source.tensor, self.role.time_patterns)
        cells = source.select_links(filler_id, links + time_links, head_id)
        is_kept = self.vocabulary.has_pos(self.role.filler_pos)[cells.w1]
        is_kept &= self.vocabulary.has_pos(self.role.head_pos)[cells.w2]
        if time_links:
            is_kept &= np.isin(cells.link, links) | self.vocabulary.has_lemma(TIME_NOUNS)[cells.w1]
        return cells.take(is_kept)


@dataclass(frozen=True, eq=False)
class SlotSource:
    """The tensors that slots are read from.

    Attributes:
        vocabulary: The memory's words.
        primary: The tensor or decomposition that the user or the method chose.
        dep: The `dep` tensor under the weighting of `primary`, for the links that `primary` lacks.
        reads_a2_from_dep: Whether the role A2 comes from `dep` when `primary` is `role`, which labels the
            object of "caution the friend" as an A1.
    """

    vocabulary: Vocabulary
    primary: TensorLike
    dep: Tensor
    reads_a2_from_dep: bool = False

    def get_slots(self, name: str) -> Slots:
        """Get the slots of a role.

        Args:
            name: A role, a synonym or PropBank label of one, or a link.

        Returns:
            The slots, in `primary` if it can express the role and otherwise in `dep`.

        Raises:
            QueryError: `name` is neither a role nor a link.
        """
        source = self.dep if self._is_read_from_dep(name) else self.primary
        return Slots(source, find_role(name, source.tensor.patterns, self.vocabulary.is_english), self.vocabulary)

    def get_transitive_agent_slots(self) -> Slots:
        """Get the slots of the agents that act on something: subjects with an object, and by-phrases of passives.

        Returns:
            The slots, in `primary` if it has their link and otherwise in `dep`. They are empty if neither has it.
        """
        source = self.primary if _TRANSITIVE_SUBJECT_LINK in self.primary.tensor.patterns else self.dep
        patterns = (_TRANSITIVE_SUBJECT_LINK,) if _TRANSITIVE_SUBJECT_LINK in source.tensor.patterns else ()
        return Slots(source, Role(_TRANSITIVE_SUBJECT_LINK, patterns), self.vocabulary)

    def get_coargument_slots(self, role: Role, given_role: str) -> Slots:
        """Get the slots whose heads are nouns, and whose fillers are those nouns' co-arguments under any verb.

        Args:
            role: The role of the fillers.
            given_role: The name of the heads' role.

        Returns:
            The slots of the `verb` link, in the direction that the two roles imply.
        """
        inverse_link = f"{_COARGUMENT_LINK}-1"
        if given_role == "agent":
            links = [inverse_link]
        elif role.name == "agent":
            links = [_COARGUMENT_LINK]
        else:  # two complements have no direction
            links = [_COARGUMENT_LINK, inverse_link]
        source = self.primary if _COARGUMENT_LINK in self.primary.tensor.patterns else self.dep
        patterns = tuple(link for link in links if link in source.tensor.patterns)
        return Slots(source, Role(_COARGUMENT_LINK, patterns, role.filler_pos, None), self.vocabulary)

    def _is_read_from_dep(self, name: str) -> bool:
        """Return whether `primary` is `role`, which has no modifiers or grammatical links, and `name` needs those."""
        link = find_link(name, self.primary.tensor.patterns)
        role_name = find_role_name(name)
        if self.primary.tensor.scheme != "role":
            return False
        if role_name is None:
            return link is None
        return role_name == "modifier" or (role_name == "a2" and self.reads_a2_from_dep)


def _find_link_indices(tensor: Tensor, patterns: Sequence[str]) -> list[int]:
    """Return the indices of the links that match any of `patterns`."""
    return [index for pattern in patterns for index in tensor.find_link_indices(pattern)]
