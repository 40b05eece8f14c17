"""Define what the CP and Tucker decompositions of a labelled tensor have in common, without loading tensorly."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

import numpy as np

from distmem.errors import QueryError, make_unknown_name_error
from distmem.runtime.resources import require_memory
from distmem.spaces.axes import Axis
from distmem.spaces.space import Space
from distmem.tensor.cells import Cells
from distmem.tensor.selection import Selection

MODE_NAMES = ("w1", "link", "w2")
# The modes whose factors form each space of a decomposition.
FACTORS = {"words": (0, 2), "w1": (0,), "link": (1,), "w2": (2,)}


class SourceTensor(Protocol):
    """The members of `Tensor` that a decomposition reads. `Tensor` creates decompositions, so it is not imported."""

    @property
    def words(self) -> Axis:
        """The labels of the two word modes."""

    @property
    def links(self) -> Axis:
        """The labels of the link mode."""

    @property
    def cells(self) -> Cells:
        """The stored counts."""

    def find_link_indices(self, name: str) -> list[int]:
        """Find the links that a name stands for.

        Args:
            name: A link or a pattern.

        Returns:
            Indices into the links followed by their inverses.
        """

    def select_cells(self, w1: int | None, link: int | None, w2: int | None) -> Selection:
        """Select the observed cells that match the given indices.

        Args:
            w1: The first word, or None for any.
            link: The link, or None for any.
            w2: The second word, or None for any.

        Returns:
            The matching cells.
        """


Source = TypeVar("Source", bound=SourceTensor)


class TensorDecomposition(ABC, Generic[Source]):
    """A low-rank approximation of a tensor, which has a weight for every cell, observed or not.

    Attributes:
        tensor: The tensor that was decomposed. Its `words` and `links` label the rows of the factors.
        name: The expression that names the decomposition.
        factors: The matrices of the w1, link and w2 modes, each of shape (mode size, rank).
        errors: |tensor - reconstruction| / |tensor| after each iteration.
    """

    factors: list[np.ndarray]

    def __init__(self, tensor: Source, name: str, errors: np.ndarray) -> None:
        self.tensor = tensor
        self.name = name
        self.errors = errors

    def __repr__(self) -> str:
        ranks = [factor.shape[1] for factor in self.factors]
        return f"<{self.name}: ranks {ranks}, error {self.errors[-1]:.3f}>"

    def space(self, mode: str = "words") -> Space:
        """Return a factor as a space, with each dimension scaled by the square root of its strength.

        Args:
            mode: `w1`, `link` or `w2`, or `words` for each word's w1 and w2 vectors concatenated.

        Returns:
            A dense space with a row for each word, or for each link.

        Raises:
            QueryError: `mode` is unknown.
        """
        if mode not in FACTORS:
            raise make_unknown_name_error("factor", mode, FACTORS)
        matrix = np.hstack([self.factors[index] * self._compute_scales(index) for index in FACTORS[mode]])
        rows = self.tensor.links if mode == "link" else self.tensor.words
        return Space(matrix, rows, Axis(range(matrix.shape[1])), f"{self.name}.{mode}")

    def score(self, w1: str, link: str, w2: str) -> float:
        """Reconstruct the weight of a cell, observed or not.

        Args:
            w1: The exact label of the first word, such as `prize-n`.
            link: A link such as `obj`, or an inverse link such as `obj-1`.
            w2: The exact label of the second word, such as `win-v`.

        Returns:
            The reconstructed weight. For a pattern of the `lex` scheme, the sum over its links.

        Raises:
            QueryError: The tensor lacks one of the words or the link.
        """
        first = self._require_word(w1)
        second = self._require_word(w2)
        cells = self.select_links(first, self.tensor.find_link_indices(link), second)
        return float(cells.weights.sum())

    def select_cells(self, w1: int | None, link: int | None, w2: int | None) -> Selection:
        """Reconstruct every cell that matches the given indices, of which at most one is None.

        Args:
            w1: An index into `tensor.words`, or None for every word.
            link: An index into `tensor.links_with_inverses`, or None for every link.
            w2: An index into `tensor.words`, or None for every word.

        Returns:
            The cells, with their reconstructed weights and observed counts.

        Raises:
            QueryError: More than one index is None.
        """
        indices = [w1, link, w2]
        if indices.count(None) > 1:
            raise QueryError(f"{self.name} has a weight for every cell, so at most one place can be '?'.")
        weights = self._reconstruct_with_inverses(w1, link, w2)
        observed = self.tensor.select_cells(w1, link, w2)
        observed_rows = observed[indices.index(None)] if None in indices else np.zeros_like(observed.link)
        counts = np.zeros(len(weights), self.tensor.cells.counts.dtype)
        if counts.dtype.kind == "f":  # an imported tensor has no counts
            counts[:] = np.nan
        counts[observed_rows] = observed.counts

        def expand_index(index: int | None) -> np.ndarray:
            return np.arange(len(weights)) if index is None else np.full(len(weights), index)

        return Selection(expand_index(w1), expand_index(link), expand_index(w2), counts, weights)

    def select_links(self, w1: int | None, links: Sequence[int], w2: int | None) -> Selection:
        """Reconstruct every cell that has one of several links.

        Args:
            w1: An index into `tensor.words`, or None for every word.
            links: Indices into `tensor.links_with_inverses`.
            w2: An index into `tensor.words`, or None for every word.

        Returns:
            The cells of each link in turn.

        Raises:
            QueryError: Both `w1` and `w2` are None.
        """
        return Selection.concatenate([self.select_cells(w1, link, w2) for link in links])

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Collect the arrays that the cache stores.

        Returns:
            The `core` (CP's weights), the factor of each mode, and `errors`.
        """
        factors = dict(zip(MODE_NAMES, self.factors, strict=True))
        return {"core": self._get_core(), **factors, "errors": self.errors}

    def _require_word(self, word: str) -> int:
        """Return the index of an exact label, or raise `QueryError`."""
        index = self.tensor.words.find_index(word)
        if index is None:
            raise QueryError(f"{word!r} is not a word of {self.name}; write it like dog-n.")
        return index

    def _reconstruct_with_inverses(self, w1: int | None, link: int | None, w2: int | None) -> np.ndarray:
        """Reconstruct a fibre or a cell, where `link` may be an inverse link."""
        link_count = len(self.tensor.links)
        if link is None:
            return np.concatenate([self._reconstruct_fibre([w1, None, w2]), self._reconstruct_fibre([w2, None, w1])])
        if link < link_count:
            return self._reconstruct_fibre([w1, link, w2])
        return self._reconstruct_fibre([w2, link - link_count, w1])

    def _reconstruct_fibre(self, indices: list[int | None]) -> np.ndarray:
        """Reconstruct the weights along the mode whose index is None, or one cell's if there is no such mode."""
        free_mode = indices.index(None) if None in indices else 0
        vectors = {mode: self.factors[mode][index] for mode, index in enumerate(indices) if mode != free_mode}
        free_factor = self.factors[free_mode]
        if indices[free_mode] is not None:
            free_factor = free_factor[indices[free_mode]]
        return np.atleast_1d(free_factor @ self._contract_core(vectors))

    @abstractmethod
    def _get_core(self) -> np.ndarray:
        """Return the core tensor, or its diagonal if it is diagonal."""

    @abstractmethod
    def _contract_core(self, vectors: dict[int, np.ndarray]) -> np.ndarray:
        """Multiply the core by a vector in each of two modes."""

    @abstractmethod
    def _compute_scales(self, mode: int) -> np.ndarray:
        """Compute the square root of each dimension's strength, like an SVD with `eig=0.5`."""


def check_cp_rank(shape: tuple[int, int, int], cell_count: int, rank: int) -> None:
    """Check that a CP decomposition is possible and fits in memory.

    Args:
        shape: The tensor's shape: words, links, words.
        cell_count: The number of its stored cells.
        rank: The number of components.

    Raises:
        QueryError: `rank` is too high for the tensor or for the available memory.
    """
    word_count, link_count, _ = shape
    max_rank = word_count * min(word_count, link_count)
    if rank > max_rank:
        raise QueryError(f"cp cannot have rank {rank:,}: a tensor of {shape} has a rank of at most {max_rank:,}.")
    factor_bytes = 32 * sum(shape) * rank
    gram_bytes = 48 * rank**2
    cell_bytes = 100 * cell_count
    require_memory(factor_bytes + gram_bytes + cell_bytes, f"CP of rank {rank:,}", "Lower the rank.")


def check_tucker_ranks(shape: tuple[int, int, int], cell_count: int, rank: int, link_rank: int) -> None:
    """Check that a Tucker decomposition is possible and fits in memory.

    Args:
        shape: The tensor's shape: words, links, words.
        cell_count: The number of its stored cells.
        rank: The rank of the two word modes.
        link_rank: The rank of the link mode.

    Raises:
        QueryError: A rank is too high for the tensor or for the available memory.
    """
    word_count, link_count, _ = shape
    max_link_rank = min(link_count, rank**2)
    if rank > word_count or link_rank > max_link_rank:
        raise QueryError(
            f"tucker cannot have rank {rank:,} and link_rank {link_rank:,}: with {word_count:,} words and "
            f"{link_count:,} links they can be at most {word_count:,} and {max_link_rank:,}."
        )
    projection_bytes = 32 * link_count * rank**2
    factor_bytes = 56 * word_count * rank
    cell_bytes = 80 * cell_count
    require_memory(projection_bytes + factor_bytes + cell_bytes, f"Tucker of rank {rank:,}", "Lower the rank.")
