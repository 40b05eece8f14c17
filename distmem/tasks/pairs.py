"""Represent pairs of words as vectors over links: the rows of W1W2×L (Baroni and Lenci 2010, section 6.2)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Union

import numpy as np
from scipy.sparse import csr_array, diags_array

from distmem.errors import QueryError
from distmem.expressions.defaults import DEFAULT_SPACE
from distmem.numeric.arrays import compute_reciprocal
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext, TensorArgument
from distmem.tasks.contributions import SourceDescription
from distmem.tensor.tensor import Tensor

if TYPE_CHECKING:
    import pandas

NEIGHBOUR_COUNT = 20  # the substitutes for each word of an expanded pair

_MAX_QUOTED_LENGTH = 80

Pair = tuple[str, str]
# One pair or several, each as two words or as "wheel : car"; or the first two columns of a DataFrame.
PairsArgument = Union[str, Iterable[str | Sequence[str]], "pandas.DataFrame"]


@dataclass(frozen=True, eq=False)
class PairSpace:
    """A lazy W1W2×L matrix. Rows are computed on request, since most pairs of words never co-occur.

    Attributes:
        tensor: The source of the weights.
        load_word_space: A function that returns the space in which a word's neighbours are found.
    """

    tensor: Tensor
    load_word_space: Callable[[], Space]

    def compute_direct_vectors(self, first: np.ndarray, second: np.ndarray) -> csr_array:
        """Compute the unit vectors of pairs over the links that join their words.

        Args:
            first: The ids of the first words, of shape (pair_count,), with -1 for an unknown word.
            second: The ids of the second words, likewise.

        Returns:
            A matrix of shape (pair_count, link_count). A pair with no link or an unknown word has a zero row.
        """
        is_known = (first >= 0) & (second >= 0)
        weights = self.tensor.get_pair_weights(first * is_known, second * is_known).astype(float)
        return normalize_sparse_rows(diags_array(is_known.astype(float)) @ weights)

    def compute_expanded_vectors(self, first: np.ndarray, second: np.ndarray, own_weight: float = 1) -> csr_array:
        """Sum the unit vectors of each pair and of its variants, in which a neighbour replaces one of the words.

        Args:
            first: The ids of the first words, of shape (pair_count,), with -1 for an unknown word.
            second: The ids of the second words, likewise.
            own_weight: The weight of the pair itself. Each of its 2 × `NEIGHBOUR_COUNT` variants has weight 1.

        Returns:
            The normalized sums, of shape (pair_count, link_count).
        """
        first_neighbours, second_neighbours = np.split(self._find_neighbour_ids(np.append(first, second)), 2)
        first_repeated = np.repeat(first[:, None], NEIGHBOUR_COUNT, axis=1)
        second_repeated = np.repeat(second[:, None], NEIGHBOUR_COUNT, axis=1)
        first_variants = np.column_stack([first, first_neighbours, first_repeated])
        second_variants = np.column_stack([second, second_repeated, second_neighbours])
        variant_vectors = self.compute_direct_vectors(first_variants.ravel(), second_variants.ravel())

        pair_count, variant_count = first_variants.shape
        variant_weights = np.ones(variant_count)
        variant_weights[0] = own_weight
        row_starts = np.arange(pair_count + 1) * variant_count
        summation = csr_array((np.tile(variant_weights, pair_count), np.arange(first_variants.size), row_starts))
        return normalize_sparse_rows(summation @ variant_vectors)

    def _find_neighbour_ids(self, word_ids: np.ndarray) -> np.ndarray:
        """Return the ids of each word's neighbours, of shape (word_count, NEIGHBOUR_COUNT), padded with -1."""
        distinct_ids, inverse = np.unique(word_ids, return_inverse=True)
        space = self.load_word_space()
        words = self.tensor.words
        rows = np.where(distinct_ids >= 0, space.get_row_mapper(words.labels)(distinct_ids), -1)
        neighbour_lists = space.find_row_neighbours(rows[rows >= 0].tolist(), NEIGHBOUR_COUNT)
        neighbour_ids = np.full((len(distinct_ids), NEIGHBOUR_COUNT), -1)
        for position, neighbours in zip(np.flatnonzero(rows >= 0), neighbour_lists, strict=True):
            matches = (words.find_index(label) for label, _ in neighbours)
            known_ids = [word_id for word_id in matches if word_id is not None]
            neighbour_ids[position, : len(known_ids)] = known_ids
        return neighbour_ids[inverse]


def load_pair_space(
    context: TaskContext, tensor: TensorArgument | None, weight: str, space: SpaceArgument | None
) -> PairSpace:
    """Load the tensor of a pair space. The space of the neighbours is loaded only if a pair is expanded.

    Args:
        context: The memory.
        tensor: The user's tensor, or None for `type` under `weight`.
        weight: The weight of the default tensor.
        space: The space of the neighbours, or None for the default.

    Returns:
        The pair space.

    Raises:
        QueryError: `tensor` is invalid.
    """
    word_space = DEFAULT_SPACE if space is None else space
    return PairSpace(context.load_weighted_tensor(tensor, weight), lambda: context.load_word_space(word_space))


def make_link_describer(pairs: PairSpace, first: np.ndarray, second: np.ndarray) -> Callable[[int], SourceDescription]:
    """Make the function that labels the contribution of a link in an explanation.

    Args:
        pairs: The pair space.
        first: The ids of the first words of one or two pairs.
        second: The ids of their second words.

    Returns:
        A function from a link's index to its name and its count with each pair.
    """
    counts = pairs.tensor.get_pair_counts(first, second)
    return lambda link: (pairs.tensor.links_with_inverses[link], *counts[:, link].tolist())


def normalize_sparse_rows(matrix: csr_array) -> csr_array:
    """Scale each row to unit length.

    Args:
        matrix: A sparse matrix.

    Returns:
        A new matrix of the same shape, in which zero rows stay zero.
    """
    norms = np.sqrt(matrix.power(2).sum(axis=1))
    return csr_array(diags_array(compute_reciprocal(norms)) @ matrix)


def parse_pairs(pairs: PairsArgument) -> list[Pair]:
    """Convert the accepted spellings of word pairs to a list of tuples.

    Args:
        pairs: One pair or several, each as two words or as "wheel : car"; or a DataFrame whose first two columns hold
            the words.

    Returns:
        At least one pair, without surrounding whitespace.

    Raises:
        QueryError: `pairs` is empty or has another shape.
    """
    items: Any = pairs
    if hasattr(items, "itertuples"):
        items = list(items.iloc[:, :2].itertuples(index=False))
    is_single_pair = isinstance(items, str) or (_is_pair(items) and ":" not in items[0])
    try:
        word_lists = [_split_pair(item) for item in ([items] if is_single_pair else items)]
    except TypeError:
        word_lists = []
    if not word_lists or not all(map(_is_pair, word_lists)):
        quoted = repr(items)[:_MAX_QUOTED_LENGTH]
        raise QueryError(f'Expected pairs of words, such as [("wheel", "car")], not {quoted}.')
    return [(first.strip(), second.strip()) for first, second in word_lists]


def _split_pair(pair: str | Iterable[str]) -> list[str]:
    """Return the members of a pair, splitting text at its colons."""
    return pair.split(":") if isinstance(pair, str) else list(pair)


def _is_pair(value: object) -> bool:
    """Return whether `value` is a sequence of two strings."""
    return isinstance(value, Sequence) and len(value) == 2 and all(isinstance(word, str) for word in value)
