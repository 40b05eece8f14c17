"""Vector spaces, and the spaces that a decomposition gives.

`Factorization` is both a subclass of `Space` and the result of its methods, so the two share a module.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from functools import cache, cached_property
from typing import Annotated, Literal, Self, overload

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse, sparray

from distmem.errors import QueryError, make_unknown_name_error
from distmem.numeric.association import ASSOCIATION_MEASURES, weight_matrix
from distmem.numeric.cosine import Matrix, get_stored_values
from distmem.runtime.resources import require_memory
from distmem.runtime.settings import (
    Fraction,
    Iterations,
    Range,
    Rank,
    Seed,
    check_settings,
    get_settings,
    validate_settings,
)
from distmem.spaces.axes import Axis, Label
from distmem.spaces.factors import Factors, compute_nmf_factors, compute_plsa_factors, compute_svd_factors
from distmem.spaces.labelled import LabelledMatrix

Shift = Annotated[float, Range(1)]
# Weights new rows of raw counts (or new columns, if the second argument is true) as a space's own were weighted.
FoldInWeighting = Callable[[csr_array, bool], csr_array]

WEIGHTS = ("counts", "log", "tfidf", "ppmi", "lmi")
SPARSE_ENTRY_BYTES = 12  # a float64 value and an int32 index

_DEFAULT_EIG = 0.5
_DEFAULT_SVD_ITERATIONS = 4


def _keep_counts(counts: csr_array, _are_columns: bool) -> csr_array:
    """Return `counts` unchanged: the fold-in weighting of an unweighted space."""
    return counts


class Space(LabelledMatrix):
    """Labelled vectors, sparse or dense, compared by cosine.

    Get one from `Memory.space` or `Space.from_matrix`. Its methods take exact labels, and never change it.
    A row of zeros has no direction, so its cosines are missing.

    Args:
        matrix: A numpy array or a SciPy CSR array of shape (len(rows), len(columns)). It is not copied or checked.
        rows: The row labels.
        columns: The column labels.
        name: The name in notes and error messages.
        weight_new_counts: The function that repeats this space's weighting on new counts, for `Factorization.fold_in`.
        inverse_norms: The value of `inverse_norms`, if it is already known.
        by_column: The value of `by_column`, if it is already known.
    """

    def __init__(
        self,
        matrix: Matrix,
        rows: Axis,
        columns: Axis,
        name: str = "matrix",
        weight_new_counts: FoldInWeighting = _keep_counts,
        *,
        inverse_norms: np.ndarray | None = None,
        by_column: csr_array | None = None,
    ) -> None:
        super().__init__(matrix, rows, columns, name, inverse_norms=inverse_norms, by_column=by_column)
        self.weight_new_counts = weight_new_counts

    @staticmethod
    def from_matrix(
        matrix: ArrayLike | sparray, rows: Sequence[Hashable], columns: Sequence[Hashable] | None = None
    ) -> "Space":
        """Build a space from a copy of any two-dimensional array.

        Args:
            matrix: Finite numbers: nested lists, a numpy array or a SciPy sparse array.
            rows: A distinct label for each row.
            columns: A distinct label for each column. By default they are 0, 1, 2 and so on.

        Returns:
            A space of float64 vectors, which is sparse if `matrix` is.

        Raises:
            QueryError: `matrix` is not a table of finite numbers, or the labels do not match its shape.
        """
        values = _copy_matrix(matrix)
        row_count, column_count = values.shape
        if columns is None:
            columns = range(column_count)
        return Space(values, _make_axis(rows, row_count, "rows"), _make_axis(columns, column_count, "columns"))

    def __repr__(self) -> str:
        storage = f"sparse, {self.matrix.nnz:,} values" if self.is_sparse else "dense"
        return f"<Space {self.name}: {len(self.rows):,} × {len(self.columns):,}, {storage}>"

    def with_name(self, name: str) -> Self:
        """Return this space under another name.

        Args:
            name: The new name.

        Returns:
            A space that shares the matrix, and all that has been computed from it so far.
        """
        renamed = copy(self)
        renamed.name = name
        return renamed

    def with_lazy_weighting(self, compute_space: Callable[[], "Space"]) -> Self:
        """Return this space with the fold-in weighting of another, which is computed only when it is needed.

        A space that is read from the cache needs this, since the cache stores only arrays.

        Args:
            compute_space: A function that computes this space again from its counts. Its result is kept.

        Returns:
            A space that shares the matrix, and all that has been computed from it so far.
        """
        get_space = cache(compute_space)
        space = copy(self)
        space.weight_new_counts = lambda counts, are_columns: get_space().weight_new_counts(counts, are_columns)
        return space

    def get_loadings(self) -> Matrix:
        """Return the loading of each row on each dimension.

        Returns:
            The matrix itself, of shape (len(rows), len(columns)).
        """
        return self.matrix

    def transposed(self) -> "Space":
        """Exchange the rows and the columns.

        Returns:
            A space with a vector for each column label.
        """

        def weight_new_counts(counts: csr_array, are_columns: bool) -> csr_array:
            return self.weight_new_counts(counts.T.tocsr(), not are_columns).T.tocsr()

        matrix = self.matrix.T.tocsr() if self.is_sparse else np.ascontiguousarray(self.matrix.T)
        return Space(matrix, self.columns, self.rows, f"transpose({self.name})", weight_new_counts)

    def weighted(self, weight: str, *, neg: Shift = 1, cds: Fraction = 1) -> "Space":
        """Weight a matrix of counts.

        Args:
            weight: For a count O, "counts" gives O; "log" ln(1 + O); "tfidf" O × ln(columns / the columns that the
                row occurs in); "ppmi" max(0, PMI - ln `neg`); and "lmi" O × PPMI.
            neg: The shift of "ppmi" and "lmi", 1 or more (Levy, Goldberg and Dagan 2015).
            cds: The exponent of the column totals in "ppmi" and "lmi", from 0 to 1.

        Returns:
            A sparse space with the same labels, or this space for "counts".

        Raises:
            QueryError: `weight` is unknown, a setting is invalid or does not apply to it, the values are not
                counts, or there is not enough free memory.
        """
        if weight not in WEIGHTS:
            raise make_unknown_name_error("weight", str(weight), WEIGHTS)
        settings = check_settings(weight, get_settings(Space.weighted), {"neg": neg, "cds": cds})
        if weight not in ASSOCIATION_MEASURES:
            check_settings(weight, {}, settings)
        if weight == "counts":
            if np.any(get_stored_values(self.matrix) % 1):
                raise QueryError(
                    f"weight='counts' cannot be applied: {self.name} holds weights, which cannot be undone."
                )
            return self

        name = f"{weight}({self.name})"
        # The size of a sparse array is its number of entries.
        require_memory(SPARSE_ENTRY_BYTES * self.matrix.size, name, "Use a higher min_count, or prune the matrix.")
        matrix, weighting = weight_matrix(self.matrix, weight, name=self.name, **settings)
        weigh_source = self.weight_new_counts  # the closure must not keep `self` and its counts alive

        def weight_new_counts(counts: csr_array, are_columns: bool) -> csr_array:
            return weighting.weight_new_counts(weigh_source(counts, are_columns), are_columns)

        return Space(matrix, self.rows, self.columns, name, weight_new_counts)

    @overload
    def svd(
        self,
        rank: int | None = ...,
        eig: float = ...,
        add_context: Literal[False] = ...,
        *,
        iterations: int = ...,
        seed: int = ...,
    ) -> "Factorization": ...

    @overload
    def svd(
        self,
        rank: int | None = ...,
        eig: float = ...,
        add_context: bool = ...,
        *,
        iterations: int = ...,
        seed: int = ...,
    ) -> "Space": ...

    @validate_settings("svd")
    def svd(
        self,
        rank: Rank | None = None,
        eig: Fraction = _DEFAULT_EIG,
        add_context: bool = False,
        *,
        iterations: Iterations = _DEFAULT_SVD_ITERATIONS,
        seed: Seed = 0,
    ) -> "Space":
        """Reduce the space by truncated SVD, as in Latent Semantic Analysis (Landauer and Dumais 1997).

        A small matrix is decomposed exactly, and a large one by randomised subspace iteration.

        Args:
            rank: The number of dimensions. By default it is 300, or the full rank of a smaller matrix.
            eig: The exponent of the singular values in the vectors W = U S^eig, from 0 to 1.
            add_context: Whether to add C = V S^(1 - eig) to W. The rows and columns must have the same labels.
            iterations: The number of subspace iterations. More are slower and more accurate.
            seed: The seed of the random initial subspace.

        Returns:
            A dense space with the same rows. It is a `Factorization` unless `add_context` is true.

        Raises:
            QueryError: A setting is invalid, every value is 0, or there is not enough free memory.
        """
        return scale_svd(compute_svd(self, rank, iterations, seed), eig, add_context)

    @validate_settings("nmf")
    def nmf(
        self,
        rank: Rank = 100,
        *,
        loss: Literal["frobenius", "kl"] = "frobenius",
        iterations: Iterations = 100,
        tolerance: Fraction = 1e-5,
        seed: Seed = 0,
    ) -> "Factorization":
        """Reduce the space by non-negative matrix factorization (Lee and Seung 2001).

        Args:
            rank: The number of components.
            loss: "frobenius" for squared error, or "kl" for the Kullback-Leibler divergence.
            iterations: The maximum number of iterations.
            tolerance: Iteration stops once the loss falls by less than this fraction of itself.
            seed: The seed of the random initial factors.

        Returns:
            A dense space that holds each row's weight on each component.

        Raises:
            QueryError: A setting is invalid, a value is negative, every value is 0, or there is not enough free
                memory.
        """
        factors = compute_nmf_factors(self, rank, loss=loss, iterations=iterations, tolerance=tolerance, seed=seed)
        return Factorization(factors, lambda: self, f"nmf({self.name})")

    @validate_settings("plsa")
    def plsa(
        self, rank: Rank = 100, *, iterations: Iterations = 100, tolerance: Fraction = 1e-6, seed: Seed = 0
    ) -> "Factorization":
        """Reduce the space by probabilistic LSA (Hofmann 1999): P(w, d) = Σ P(z) P(w | z) P(d | z).

        Args:
            rank: The number of topics.
            iterations: The maximum number of iterations.
            tolerance: Iteration stops once the negative log-likelihood falls by less than this fraction of itself.
            seed: The seed of the random initial factors.

        Returns:
            A dense space that holds P(topic | row).

        Raises:
            QueryError: A setting is invalid, a value is negative, every value is 0, or there is not enough free
                memory.
        """
        factors = compute_plsa_factors(self, rank, iterations=iterations, tolerance=tolerance, seed=seed)
        return Factorization(factors, lambda: self, f"plsa({self.name})")


class Factorization(Space):
    """The space of an SVD, NMF or PLSA, which keeps its factors: source ≈ left × diag(strengths) × rightᵀ.

    Its vectors are left × strengths^eig. For PLSA they are P(topic | row).

    Args:
        factors: The factors.
        source: A function that returns the decomposed space. It is called only when that space is needed.
        name: The name in notes and error messages.
        eig: The exponent of the strengths. By default it is 0.5 for an SVD, and otherwise 1.
    """

    def __init__(self, factors: Factors, source: Callable[[], Space], name: str, eig: float | None = None) -> None:
        if eig is None:
            eig = _DEFAULT_EIG if factors.method == "svd" else 1
        matrix = factors.scale_vectors(factors.left, eig)
        super().__init__(matrix, factors.rows, Axis(range(matrix.shape[1])), name)
        self._factors = factors
        self._eig = eig
        self.source = source

    @property
    def factors(self) -> Factors:
        """The unscaled factors, and the loss at each iteration."""
        return self._factors

    @property
    def eig(self) -> float:
        """The exponent of the strengths in the vectors."""
        return self._eig

    @property
    def strengths(self) -> np.ndarray:
        """Each dimension's weight: an SVD's singular values, or for PLSA P(topic) × the sum of the counts."""
        return self._factors.strengths

    @cached_property
    def right(self) -> np.ndarray:
        """The factor of the source's columns, with a row for each. A large SVD computes it on first use."""
        factors = self._factors
        if factors.right is not None:
            return factors.right
        from distmem.numeric.svd import compute_right_vectors  # defers numba

        byte_count = 12 * len(factors.columns) * len(factors.strengths)  # three float32 arrays
        require_memory(byte_count, f"The right factor of {self.name}", "Lower the rank, or prune the matrix first.")
        return compute_right_vectors(self.source().matrix, factors.left, factors.strengths)

    def get_loadings(self) -> np.ndarray:
        """Return the loading of each row on each dimension.

        Returns:
            The unscaled left factor, of shape (len(rows), rank).
        """
        return self._factors.left

    def reconstruct(self) -> Space:
        """Multiply the factors.

        Returns:
            The dense approximation of the source, with the source's labels.

        Raises:
            QueryError: There is not enough free memory.
        """
        factors = self._factors
        byte_count = 8 * len(factors.rows) * len(factors.columns)  # float64
        require_memory(byte_count, f"Reconstructing {self.name}", "Use its factors instead.")
        matrix = factors.left * factors.strengths @ self.right.T
        return Space(matrix, factors.rows, factors.columns, f"reconstruct({self.name})")

    def transposed(self) -> "Factorization":
        """Return the space of the source's columns, such as its documents, in the same dimensions.

        Returns:
            The factorization of the transposed source.

        Raises:
            QueryError: There is not enough free memory for the right factor.
        """
        factors = self._factors.swap_sides(self.right)
        return Factorization(factors, lambda: self.source().transposed(), f"transpose({self.name})", self._eig)

    def fold_in(self, counts: Mapping[Label, float] | ArrayLike | sparray) -> np.ndarray:
        """Compute vectors for new rows from their raw counts, which are weighted as the source's were.

        For new documents of a term-document matrix, call it on `transposed()`.

        Args:
            counts: One row, as {column label: count} or as a vector over the source's columns; or a matrix of such
                vectors. Unknown labels are ignored.

        Returns:
            A vector of shape (rank,) for one row, or an array of shape (n, rank) for a matrix.

        Raises:
            QueryError: No label is a column of the source, or `counts` has the wrong number of columns.
        """
        source = self.source()
        new_rows = source.weight_new_counts(self._to_count_matrix(counts), False)
        vectors = self._factors.scale_vectors(self._factors.project_rows(new_rows, source), self._eig)
        is_single_row = isinstance(counts, Mapping) or np.ndim(counts) == 1
        return vectors[0] if is_single_row else vectors

    def _to_count_matrix(self, counts: Mapping[Label, float] | ArrayLike | sparray) -> csr_array:
        """Convert the argument of `fold_in` to a matrix over the source's columns."""
        columns = self._factors.columns
        if isinstance(counts, Mapping):
            labels = [label for label in counts if label in columns]
            if not labels:
                raise QueryError(f"None of these labels is a column of the matrix that {self.name} comes from.")
            coordinates = ([0] * len(labels), [columns.index(label) for label in labels])
            return csr_array(([counts[label] for label in labels], coordinates), (1, len(columns)), dtype=float)
        matrix = csr_array(np.atleast_2d(counts) if np.ndim(counts) == 1 else counts, dtype=float)
        if matrix.shape[1] != len(columns):
            raise QueryError(f"A row to fold in to {self.name} needs {len(columns):,} values, not {matrix.shape[1]:,}.")
        return matrix


@validate_settings("svd")
def compute_svd(
    space: Space, rank: Rank | None = None, iterations: Iterations = _DEFAULT_SVD_ITERATIONS, seed: Seed = 0
) -> Factorization:
    """Decompose a space: the slow step of `Space.svd`, which expressions cache for all settings of `scale_svd`.

    Args:
        space: The space to decompose.
        rank: The number of dimensions. By default it is 300, or the full rank of a smaller matrix.
        iterations: The number of subspace iterations.
        seed: The seed of the random initial subspace.

    Returns:
        The factorization, with the default `eig`.

    Raises:
        QueryError: A setting is invalid, every value is 0, or there is not enough free memory.
    """
    factors = compute_svd_factors(space, rank, iterations=iterations, seed=seed)
    return Factorization(factors, lambda: space, f"svd({space.name})")


@validate_settings("svd")
def scale_svd(space: Factorization, eig: Fraction = _DEFAULT_EIG, add_context: bool = False) -> Space:
    """Choose the vectors of an SVD, with the settings of Levy, Goldberg and Dagan (2015).

    Args:
        space: An SVD.
        eig: The exponent of the singular values in W = U S^eig.
        add_context: Whether to add C = V S^(1 - eig).

    Returns:
        W as a `Factorization`, or W + C as a plain space.

    Raises:
        QueryError: A setting is invalid, or `add_context` is true and the source's rows and columns differ.
    """
    factors = space.factors
    scaled = space if eig == space.eig else Factorization(factors, space.source, space.name, eig)
    if not add_context:
        return scaled
    if factors.columns.has_different_labels(space.rows):
        raise QueryError(
            f"add_context needs the same words as rows and columns, as in window; they differ in {space.name}."
        )
    contexts = factors.scale_vectors(space.right, 1 - eig)
    return Space(scaled.matrix + contexts, space.rows, space.columns, space.name)


def _copy_matrix(matrix: ArrayLike | sparray) -> Matrix:
    """Return a float64 copy of a user's matrix, which must have two dimensions and finite values."""
    try:
        values = csr_array(matrix, dtype=float, copy=True) if issparse(matrix) else np.array(matrix, float)
    except (TypeError, ValueError) as error:
        raise QueryError(f"The matrix must be a table of numbers: {error}") from None
    if values.ndim != 2:
        raise QueryError(f"The matrix must have two dimensions, not {values.ndim}.")
    if isinstance(values, csr_array):
        values.sum_duplicates()
    if not np.isfinite(get_stored_values(values)).all():
        raise QueryError("The matrix holds NaN or infinite values. Remove or fill those rows.")
    return values


def _make_axis(labels: Sequence[Hashable], size: int, axis_name: str) -> Axis:
    """Return an axis over a copy of a user's labels, of which there must be `size` distinct ones."""
    labels = list(labels)
    distinct_count = len(set(labels))
    if len(labels) != size or distinct_count != size:
        raise QueryError(
            f"The matrix has {size} {axis_name}, but got {len(labels)} labels for them, {distinct_count} distinct."
        )
    return Axis(labels)
