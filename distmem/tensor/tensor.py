"""Label, weight, query, matricize and decompose the word-link-word tensor (Baroni and Lenci 2010)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from distmem.errors import QueryError, make_unknown_name_error
from distmem.links.role_definitions import INVERSE_SUFFIX, find_link, get_link_pattern
from distmem.numeric.arrays import sum_by_key
from distmem.numeric.association import compute_lmi, compute_ppmi
from distmem.runtime.resources import require_memory
from distmem.runtime.settings import (
    Count,
    Fraction,
    Iterations,
    Rank,
    Seed,
    check_settings,
    get_settings,
    validate_settings,
)
from distmem.spaces.axes import Axis, PairAxis
from distmem.spaces.space import Space
from distmem.spaces.weights import Shift, apply_ppmi
from distmem.tensor.cells import Cells, Rows
from distmem.tensor.decomposition import TensorDecomposition, check_cp_rank, check_tucker_ranks
from distmem.tensor.selection import Selection

if TYPE_CHECKING:
    import sparse

    from distmem.tensor.decomposed import CP, Tucker

_ASSOCIATION_MEASURES = {"lmi": compute_lmi, "ppmi": compute_ppmi}
TENSOR_WEIGHTS = ("counts", "log", *_ASSOCIATION_MEASURES)
# The modes (0: w1, 1: link, 2: w2) of each matricization's rows and columns.
MATRICIZATIONS = {
    "w1_lw2": ((0,), (1, 2)),
    "w1w2_l": ((0, 2), (1,)),
    "w1l_w2": ((0, 1), (2,)),
    "l_w1w2": ((1,), (0, 2)),
}

_DEFAULT_LINK_RANK = 20
_MATRICIZATION_BYTES_PER_ENTRY = 64  # the peak, while the pairs of an axis are sorted


@dataclass(frozen=True, eq=False, repr=False)
class Tensor:
    """A sparse tensor of shape words × links × words, as returned by `Memory.tensor`.

    Only direct tuples are stored: the inverse tuple `<w2, link-1, w1>` has the weight of `<w1, link, w2>`. Weights are
    computed from the stored counts on demand.

    Attributes:
        scheme: The name of the link scheme, such as `dep`.
        words: The labels of the first and third modes, such as `dog-n`.
        cells: The stored counts.
        weight: The weighting: `counts`, `log`, `lmi` or `ppmi`.
        neg: The shift of `lmi` and `ppmi`, which subtract ln `neg` from PMI.
    """

    scheme: str
    words: Axis
    cells: Cells
    weight: str = "counts"
    neg: float = 1

    def __repr__(self) -> str:
        shape = " × ".join(f"{size:,}" for size in self.shape)
        return f"<Tensor {self.name}: {shape}, {len(self.cells.w1):,} cells>"

    @property
    def name(self) -> str:
        """The expression that names the tensor, such as `lmi(dep)`."""
        if self.weight == "counts":
            return self.scheme
        if self.neg == 1:
            return f"{self.weight}({self.scheme})"
        return f"{self.weight}({self.scheme}, neg={self.neg:g})"

    @property
    def has_counts(self) -> bool:
        """Whether the stored values are counts. An imported tensor stores weights instead."""
        return self.cells.counts.dtype.kind != "f"

    @property
    def shape(self) -> tuple[int, int, int]:
        """The numbers of words, direct links and words."""
        return len(self.words), len(self.links), len(self.words)

    @property
    def tensor(self) -> Self:
        """The tensor itself, so that `.tensor` gives the labels of a tensor and of a decomposition alike."""
        return self

    @property
    def unweighted(self) -> Self:
        """The tensor of the stored values: raw counts, or the weights of an imported tensor."""
        return replace(self, weight="counts", neg=1)

    @cached_property
    def links(self) -> Axis:
        """The labels of the second mode: the direct links."""
        return Axis(self.cells.links)

    @cached_property
    def links_with_inverses(self) -> Axis:
        """The direct links, followed by their inverses in the same order."""
        return Axis([*self.links, *(f"{link}{INVERSE_SUFFIX}" for link in self.links)])

    @cached_property
    def patterns(self) -> Axis:
        """The distinct links and inverse links, without the suffixes that the `lex` scheme gives them."""
        return Axis(list(self._link_indices_by_pattern))

    @cached_property
    def _link_indices_by_pattern(self) -> dict[str, list[int]]:
        """The indices into `links_with_inverses` of each pattern's links."""
        link_indices: dict[str, list[int]] = {}
        for index, link in enumerate(self.links_with_inverses):
            link_indices.setdefault(get_link_pattern(link), []).append(index)
        return link_indices

    @property
    def coo(self) -> "sparse.COO":
        """The weights of the direct tuples, as a new sparse array over `words` × `links` × `words`."""
        import sparse  # defers sparse and numba

        coordinates = np.array([self.cells.w1, self.cells.link, self.cells.w2], np.int64)
        values = np.array(self.compute_weights())
        return sparse.COO(coordinates, values, self.shape, has_duplicates=False, sorted=True, prune=True)

    @validate_settings("weighted")
    def weighted(self, weight: str, *, neg: Shift | None = None) -> Self:
        """Apply a weighting to the stored counts, in place of the current one.

        PMI is ln(observed / expected), where the expected count assumes that the three modes are independent.

        Args:
            weight: `counts`, `log` for ln(1 + count), `ppmi` for max(0, PMI), or `lmi` for count × PPMI.
            neg: For `ppmi` and `lmi`, subtract ln `neg` from PMI (Levy and Goldberg 2014). By default 1: no shift.

        Returns:
            A tensor that shares this one's counts.

        Raises:
            QueryError: `weight` or `neg` is invalid, or the tensor was imported and so has no counts.
        """
        weight = str(weight).lower()
        if weight not in TENSOR_WEIGHTS:
            raise make_unknown_name_error("weight of a tensor", weight, TENSOR_WEIGHTS)
        if not self.has_counts:
            raise QueryError(f"An imported tensor has weights and no counts, so weight={weight!r} cannot be applied.")
        settings = check_tensor_weight(weight, {} if neg is None else {"neg": neg})
        return replace(self, weight=weight, neg=settings.get("neg", 1))

    @validate_settings("matricize")
    def matricize(
        self, layout: str, *, links: Sequence[str] | None = None, inverses: bool = True, min_count: Count = 1
    ) -> Space:
        """Unfold the tensor and its inverse links into a matrix (Baroni and Lenci 2010, section 3).

        An axis that combines two modes has only the pairs that occur. Omitting cells does not change the others'
        weights.

        Args:
            layout: The modes of the rows and of the columns: `w1_lw2`, `w1w2_l`, `w1l_w2` or `l_w1w2`.
            links: The links to keep. By default, all.
            inverses: Whether to include the inverse of each link that is kept.
            min_count: Keep only the cells with at least this count, and the words and links that have such a cell.

        Returns:
            A sparse space.

        Raises:
            QueryError: An argument is invalid, no cell reaches `min_count`, or the matrix does not fit in memory.
        """
        if str(layout).lower() not in MATRICIZATIONS:
            raise make_unknown_name_error("matricization", str(layout), MATRICIZATIONS)
        layout = layout.lower()
        direct, inverse = select_matrix_cells(self, links=links, inverses=inverses, min_count=min_count)
        entry_count = len(self.cells.link[direct]) + len(self.cells.link[inverse])
        advice = "Keep fewer cells with links=[...] or min_count."
        require_memory(_MATRICIZATION_BYTES_PER_ENTRY * entry_count, f"Matricizing {self.name}", advice)

        coordinates = self._gather_coordinates(direct, inverse)
        row_modes, column_modes = MATRICIZATIONS[layout]
        rows, row_indices = self._build_axis(row_modes, coordinates, drop_unused=min_count > 1)
        columns, column_indices = self._build_axis(column_modes, coordinates, drop_unused=min_count > 1)
        values = np.concatenate([self.compute_weights(direct), self.compute_weights(inverse)])
        matrix = csr_array((values, (row_indices, column_indices)), shape=(len(rows), len(columns)))
        matrix.eliminate_zeros()
        return Space(matrix, rows, columns, f"{self.name}.{layout}")

    @validate_settings("cp")
    def cp(
        self,
        rank: Rank = 100,
        *,
        nonnegative: bool = False,
        iterations: Iterations = 50,
        tolerance: Fraction = 1e-5,
        seed: Seed = 0,
    ) -> "CP[Tensor]":
        """Compute the CP decomposition of the direct tuples, by alternating least squares (Kolda and Bader 2009).

        Args:
            rank: The number of components.
            nonnegative: Whether to constrain every factor to be >= 0.
            iterations: The maximum number of iterations.
            tolerance: Stop once the error falls by less than this fraction of itself.
            seed: The seed of the random initial factors.

        Returns:
            A tensorly `CPTensor` with this tensor's labels.

        Raises:
            QueryError: An argument is invalid, `rank` is too high for the tensor or the memory, or every weight is 0.
        """
        from distmem.numeric.cp import decompose_cp  # defers numba and tensorly
        from distmem.tensor.decomposed import CP  # defers tensorly

        check_cp_rank(self.shape, len(self.cells.counts), rank)
        coordinates, values = self.get_nonzero_cells()
        weights, factors, errors = decompose_cp(
            coordinates,
            values,
            self.shape,
            rank,
            nonnegative=nonnegative,
            iterations=iterations,
            tolerance=tolerance,
            seed=seed,
        )
        return CP(weights, factors, errors, self, f"cp({self.name})")

    @validate_settings("tucker")
    def tucker(
        self,
        rank: Rank = 100,
        *,
        link_rank: Rank | None = None,
        iterations: Iterations = 30,
        tolerance: Fraction = 1e-5,
        seed: Seed = 0,
    ) -> "Tucker[Tensor]":
        """Compute the Tucker decomposition of the direct tuples, by orthogonal iteration (De Lathauwer et al. 2000).

        Args:
            rank: The rank of the two word modes.
            link_rank: The rank of the link mode. By default, the least of 20, `rank` and the number of links.
            iterations: The maximum number of iterations.
            tolerance: Stop once the error falls by less than this fraction of itself.
            seed: The seed of the random initial factors.

        Returns:
            A tensorly `TuckerTensor` with this tensor's labels. Its factors are orthonormal.

        Raises:
            QueryError: An argument is invalid, a rank is too high for the tensor or the memory, or every weight is 0.
        """
        from distmem.numeric.tucker import decompose_tucker  # defers numba and tensorly
        from distmem.tensor.decomposed import Tucker  # defers tensorly

        if link_rank is None:
            link_rank = min(_DEFAULT_LINK_RANK, len(self.links), rank)
        check_tucker_ranks(self.shape, len(self.cells.counts), rank, link_rank)
        coordinates, values = self.get_nonzero_cells()
        ranks = (rank, link_rank, rank)
        core, factors, errors = decompose_tucker(
            coordinates, values, self.shape, ranks, iterations=iterations, tolerance=tolerance, seed=seed
        )
        return Tucker(core, factors, errors, self, f"tucker({self.name})")

    def compute_weights(self, rows: Rows = slice(None)) -> np.ndarray:
        """Compute the weights of stored cells.

        Args:
            rows: Rows of `cells`. By default, all.

        Returns:
            The weight of each row.
        """
        counts = self.cells.counts[rows]
        if self.weight == "counts":
            return counts
        if self.weight == "log":
            return np.log1p(counts)
        return _ASSOCIATION_MEASURES[self.weight](counts, self.neg * self.cells.compute_expected(rows))

    def get_nonzero_cells(self) -> tuple[list[np.ndarray], np.ndarray]:
        """Collect the direct cells whose weight is not 0.

        Returns:
            Their indices in each of the three modes, and their float64 weights, all of shape (cells,).

        Raises:
            QueryError: Every weight is 0.
        """
        values = self.compute_weights().astype(float, copy=False)
        is_nonzero = values != 0
        if not is_nonzero.any():
            raise QueryError(f"Every weight of {self.name} is 0.")
        coordinates = [indices[is_nonzero] for indices in (self.cells.w1, self.cells.link, self.cells.w2)]
        return coordinates, values[is_nonzero]

    def find_link_indices(self, name: str) -> list[int]:
        """Find the link with a given name, or all the links of a pattern.

        Args:
            name: A link, an inverse link, a pattern or a role, in any letter case.

        Returns:
            Indices into `links_with_inverses`.

        Raises:
            QueryError: The tensor has no such link.
        """
        if pattern := find_link(name, self.patterns):
            return self._link_indices_by_pattern[pattern]
        if link := find_link(name, self.links_with_inverses):
            return [self.links_with_inverses.index(link)]
        direct_patterns = (pattern for pattern in self.patterns if not pattern.endswith(INVERSE_SUFFIX))
        raise make_unknown_name_error("link", name, direct_patterns)

    def select_cells(self, w1: int | None, link: int | None, w2: int | None) -> Selection:
        """Select the cells that match the given indices.

        Args:
            w1: An index into `words`, or None for any word.
            link: An index into `links_with_inverses`, or None for any link.
            w2: An index into `words`, or None for any word.

        Returns:
            The direct cells, then the inverse ones. If all three arguments are None, only the direct cells.
        """
        link_count = len(self.links)
        direct = inverse = np.zeros(0, np.int64)
        if link is None:
            direct = self.cells.select_rows(w1, None, w2)
            if w1 is not None or w2 is not None:
                inverse = self.cells.select_rows(w2, None, w1)
        elif link < link_count:
            direct = self.cells.select_rows(w1, link, w2)
        else:
            inverse = self.cells.select_rows(w2, link - link_count, w1)
        return self._gather_cells(direct, inverse)

    def select_links(self, w1: int | None, links: Sequence[int], w2: int | None) -> Selection:
        """Select the cells that have one of several links.

        Args:
            w1: An index into `words`, or None for any word.
            links: Indices into `links_with_inverses`.
            w2: An index into `words`, or None for any word.

        Returns:
            The direct cells, then the inverse ones.
        """
        is_direct, is_inverse = self.mask_links(links)
        direct = self.cells.select_link_rows(is_direct, w1, w2)
        inverse = self.cells.select_link_rows(is_inverse, w2, w1)
        return self._gather_cells(direct, inverse)

    def mask_links(self, links: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Convert link indices to masks over the direct links.

        Args:
            links: Indices into `links_with_inverses`.

        Returns:
            Two boolean arrays of shape (links,): whether each link is listed, and whether its inverse is.
        """
        link_count = len(self.links)
        is_listed = np.zeros(2 * link_count, bool)
        is_listed[list(links)] = True
        return is_listed[:link_count], is_listed[link_count:]

    def get_pair_weights(self, first: np.ndarray, second: np.ndarray) -> csr_array:
        """Look up the weight of every link between pairs of words.

        Args:
            first: The index of each pair's first word, shape (pairs,).
            second: The index of each pair's second word, shape (pairs,).

        Returns:
            A sparse matrix with a row for each pair and a column for each of `links_with_inverses`.
        """
        keys, key_indices = np.unique(first.astype(np.int64) * len(self.words) + second, return_inverse=True)
        first, second = np.divmod(keys, len(self.words))
        direct_pairs, direct = self.cells.find_pair_rows(first, second)
        inverse_pairs, inverse = self.cells.find_pair_rows(second, first)
        pair_indices = np.append(direct_pairs, inverse_pairs)
        _, link_indices, _ = self._gather_coordinates(direct, inverse)
        weights = self.compute_weights(np.append(direct, inverse))
        matrix = csr_array((weights, (pair_indices, link_indices)), (len(keys), len(self.links_with_inverses)))
        return matrix[key_indices]

    def get_pair_counts(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Look up the count of every link between a few pairs of words.

        Args:
            first: The index of each pair's first word, or -1 for an unknown word, shape (pairs,).
            second: The index of each pair's second word, or -1 for an unknown word, shape (pairs,).

        Returns:
            A dense matrix with a row for each pair and a column for each of `links_with_inverses`. A row is NaN if
            one of its words is unknown or the tensor has no counts.
        """
        is_known = (first >= 0) & (second >= 0) & self.has_counts
        counts = self.unweighted.get_pair_weights(np.where(is_known, first, 0), np.where(is_known, second, 0)).toarray()
        if is_known.all():
            return counts
        return np.where(is_known[:, None], counts, np.nan)

    def sum_partner_weights(self, word: int) -> tuple[np.ndarray, np.ndarray]:
        """Sum the weights of all links between one word and each other word.

        Args:
            word: An index into `words`.

        Returns:
            The indices of the words that share a cell with `word`, and the sum for each.
        """
        cells = self.select_cells(word, None, None)
        return sum_by_key(cells.w2, cells.weights)

    def _gather_cells(self, direct: np.ndarray, inverse: np.ndarray) -> Selection:
        """Return the stored rows `direct`, followed by the inverses of the stored rows `inverse`."""
        rows = np.concatenate([direct, inverse])
        counts = self.cells.counts[rows] if self.has_counts else np.full(len(rows), np.nan)
        return Selection(*self._gather_coordinates(direct, inverse), counts, self.compute_weights(rows))

    def _gather_coordinates(self, direct: Rows, inverse: Rows) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return w1, link and w2 of the stored rows `direct`, followed by those of the inverses of `inverse`."""
        cells = self.cells
        return (
            np.concatenate([cells.w1[direct], cells.w2[inverse]]),
            np.concatenate([cells.link[direct], cells.link[inverse].astype(np.int32) + len(self.links)]),
            np.concatenate([cells.w2[direct], cells.w1[inverse]]),
        )

    def _build_axis(
        self, modes: tuple[int, ...], coordinates: Sequence[np.ndarray], *, drop_unused: bool
    ) -> tuple[Axis, np.ndarray]:
        """Build the matrix axis of one or two modes, and return it with each cell's index along it."""
        labels = (self.words, self.links_with_inverses, self.words)
        if len(modes) == 2:
            first, second = modes
            keys = coordinates[first].astype(np.int64) * len(labels[second]) + coordinates[second]
            keys, indices = np.unique(keys, return_inverse=True)
            return PairAxis(labels[first], labels[second], keys), indices.astype(np.int32)
        (mode,) = modes
        if not drop_unused:
            return labels[mode], coordinates[mode]
        is_used = np.bincount(coordinates[mode], minlength=len(labels[mode])) > 0
        new_indices = np.cumsum(is_used, dtype=np.int32) - 1
        return labels[mode].take(np.flatnonzero(is_used)), new_indices[coordinates[mode]]


# A tensor or a decomposition of one. Both have `name`, `tensor`, `select_cells` and `select_links`.
TensorLike: TypeAlias = Tensor | TensorDecomposition[Tensor]


def select_matrix_cells(
    tensor: Tensor, links: Sequence[str] | None = None, inverses: bool = True, min_count: Count = 1
) -> tuple[Rows, Rows]:
    """Select the stored cells that a matricization includes.

    Args:
        tensor: The tensor to matricize.
        links: The links to keep, or None for all.
        inverses: Whether to include the inverse of each link that is kept.
        min_count: The minimum count of a cell.

    Returns:
        The rows of `tensor.cells` to include as direct tuples, and those to include as inverse tuples.

    Raises:
        QueryError: A link is unknown, no cell reaches `min_count`, or the tensor has no counts to compare with it.
    """
    is_frequent = _mask_frequent_cells(tensor, min_count) if min_count > 1 else None
    if links is None:
        rows = slice(None) if is_frequent is None else np.flatnonzero(is_frequent)
        return rows, (rows if inverses else slice(0))

    is_direct, is_inverse = tensor.mask_links([index for name in links for index in tensor.find_link_indices(name)])
    if inverses:
        is_direct = is_inverse = is_direct | is_inverse
    direct = tensor.cells.select_link_rows(is_direct)
    inverse = tensor.cells.select_link_rows(is_inverse)
    if is_frequent is None:
        return direct, inverse
    return direct[is_frequent[direct]], inverse[is_frequent[inverse]]


def _mask_frequent_cells(tensor: Tensor, min_count: int) -> np.ndarray:
    """Return a mask of the stored cells that reach `min_count`, or raise `QueryError` if there are none."""
    if not tensor.has_counts:
        raise QueryError(f"An imported tensor has weights and no counts, so min_count={min_count} cannot be applied.")
    is_frequent = tensor.cells.counts >= min_count
    if not is_frequent.any():
        raise QueryError(f"No cell of {tensor.scheme} was seen {min_count:,} times. Lower min_count.")
    return is_frequent


def check_tensor_weight(weight: str, settings: Mapping[str, object]) -> dict[str, float]:
    """Validate the settings of a tensor's weighting.

    A tensor has no single context mode to smooth, so of a matrix's settings it takes only the shift `neg`.

    Args:
        weight: One of `TENSOR_WEIGHTS`.
        settings: The settings that the user passed.

    Returns:
        The settings that differ from their defaults.

    Raises:
        QueryError: A setting is invalid, or `weight` does not take it.
    """
    parameters = {"neg": get_settings(apply_ppmi)["neg"]} if weight in _ASSOCIATION_MEASURES else {}
    return check_settings(f"{weight} of a tensor", parameters, settings)
