"""Answer `similarity`: the cosine of two words, and the contexts or dimensions that produce it."""

import numpy as np

from distmem.numeric.arrays import search_sorted_keys
from distmem.result import Result
from distmem.spaces.axes import PairAxis
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext
from distmem.tasks.contributions import (
    Contribution,
    SourceDescription,
    build_explanation,
    scale_to_total,
    select_largest_contributions,
)
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.similarity.selection import METHODS, METHODS_NOTE, choose_space
from distmem.tasks.task import HelpTopic, Task
from distmem.tensor.tensor import Tensor

# The built-in spaces whose leading dimensions are those of `syntactic`, an SVD of ppmi(dep).
_SYNTACTIC_SPACES = ("meaning", "likeness", "syntactic")
_SVD_NOTE = (
    "An SVD mixes all contexts, so their part is shared out by the products of the words' PPMI. "
    "In a sparse space, as with `by classic`, each context's contribution is exact."
)


def run_compare(
    context: TaskContext, word1: str, word2: str, space: SpaceArgument | None = None, method: str | None = None
) -> Result:
    """Select the space, and compute the cosine of two words.

    Args:
        context: The memory.
        word1: The first word.
        word2: The second word.
        space: The space, if `method` does not name one.
        method: A key of `METHODS`.

    Returns:
        One row with the columns `word1`, `word2` and `score`.

    Raises:
        QueryError: An option is invalid, or a word has no vector.
    """
    word_space = choose_space(context, method, space)
    resolver = context.create_resolver()
    (row1, row2), cosine = compute_cosine(resolver, word_space, word1, word2)
    table = [(word_space.rows[row1], word_space.rows[row2], cosine)]
    return Result(["word1", "word2", "score"], table, [*resolver.notes, f"The cosine in {word_space.name}."])


def compute_cosine(resolver: WordResolver, space: Space, word1: str, word2: str) -> tuple[list[int], float]:
    """Resolve two words and compute their cosine.

    Args:
        resolver: The resolver of the query's words.
        space: The vectors.
        word1: The first word.
        word2: The second word.

    Returns:
        The rows of the two words, and their cosine.

    Raises:
        UnknownWordError: A word has no vector.
    """
    row1 = resolver.require_row(space, word1)
    row2 = resolver.require_row(space, word2)
    return [row1, row2], space.compute_paired_cosines(np.array([row1]), np.array([row2])).item()


def explain_similarity(
    context: TaskContext,
    source_count: int | None,
    word1: str,
    word2: str,
    space: SpaceArgument | None = None,
    method: str | None = None,
) -> Result:
    """Split the cosine of two words into the contributions of contexts or dimensions.

    Args:
        context: The memory.
        source_count: The number of contexts or dimensions to list, or None for all.
        word1: The first word.
        word2: The second word.
        space: The space, if `method` does not name one.
        method: A key of `METHODS`.

    Returns:
        Contributions that sum to the cosine.

    Raises:
        QueryError: An option is invalid, or a word has no vector.
    """
    word_space = choose_space(context, method, space)
    resolver = context.create_resolver()
    rows, cosine = compute_cosine(resolver, word_space, word1, word2)
    labels = [word_space.rows[row] for row in rows]
    if word_space.is_sparse:
        scheme = context.find_source_scheme(space) or "dep"
        tensor = context.load_plain_tensor(scheme) if scheme in context.schemes else None
        contributions = _split_by_column(word_space, rows, tensor, source_count)
        method_note = "Each context gives the product of the two words' weights."
    elif word_space.name in _SYNTACTIC_SPACES:
        syntactic_rank = len(context.load_space("syntactic").columns)
        syntactic_total = _multiply_unit_rows(word_space, rows)[:syntactic_rank].sum()
        tensor = context.load_weighted_tensor(None, "ppmi", "dep")
        contributions = _split_by_shared_context(tensor, labels, syntactic_total, source_count)
        if word_space.name == "meaning":
            contributions.append(Contribution("topics", None, cosine - syntactic_total))
        method_note = _SVD_NOTE
    else:
        products = _multiply_unit_rows(word_space, rows)
        contributions = select_largest_contributions("dimension", products, source_count, _describe_dimension)
        method_note = "Each dimension gives its product."
    note = f"The cosine in {word_space.name}. {method_note} The counts are the first and the second word's."
    return build_explanation([(", ".join(map(str, labels)), contributions, cosine)], [], [*resolver.notes, note])


def _multiply_unit_rows(space: Space, rows: list[int]) -> np.ndarray:
    """Return the elementwise product of two unit rows of a dense space, which sums to their cosine."""
    return np.prod([space.matrix[row].astype(float) * space.inverse_norms[row] for row in rows], axis=0)


def _describe_dimension(index: int) -> SourceDescription:
    """Return the 1-based number of a dimension, which has no counts."""
    return (str(index + 1),)


def _split_by_column(
    space: Space, rows: list[int], tensor: Tensor | None, source_count: int | None
) -> list[Contribution]:
    """Return the exact contribution of each column that two rows of a sparse space share."""
    columns1, values1 = space.get_row_entries(rows[0])
    columns2, values2 = space.get_row_entries(rows[1])
    positions, is_shared = search_sorted_keys(columns1, columns2)
    products = values1[is_shared] * values2[positions[is_shared]] * space.inverse_norms[rows].prod()
    shared_columns = columns1[is_shared]

    def describe_column(index: int) -> SourceDescription:
        label = space.columns[shared_columns[index]]
        if not isinstance(space.columns, PairAxis):
            return (str(label),)
        counts = [_count_cell(tensor, space.rows[row], *label) for row in rows]
        return " ".join(label), *counts

    contributions = select_largest_contributions("context", products, source_count, describe_column)
    return contributions or [Contribution("context", "none shared", 0.0)]


def _count_cell(tensor: Tensor | None, w1: str, link: str, w2: str) -> float | None:
    """Return the count of the cell with these labels, or None if `tensor` lacks one of them."""
    if tensor is None:
        return None
    indices = (tensor.words.find_index(w1), tensor.links_with_inverses.find_index(link), tensor.words.find_index(w2))
    if None in indices:
        return None
    return tensor.select_cells(*indices).counts.sum().item()


def _split_by_shared_context(
    tensor: Tensor, labels: list[str], total: float, source_count: int | None
) -> list[Contribution]:
    """Distribute `total` over the contexts that two words share, in proportion to the products of their weights."""
    cells1, cells2 = (tensor.select_cells(tensor.words.index(label), None, None) for label in labels)
    keys1, keys2 = (cells.link.astype(np.int64) * len(tensor.words) + cells.w2 for cells in (cells1, cells2))
    _, indices1, indices2 = np.intersect1d(keys1, keys2, assume_unique=True, return_indices=True)
    products = cells1.weights[indices1] * cells2.weights[indices2]
    if not products.any():
        return [Contribution("contexts", "none shared, but some alike", total)]

    def describe_context(index: int) -> SourceDescription:
        link = tensor.links_with_inverses[cells1.link[indices1[index]]]
        word = tensor.words[cells1.w2[indices1[index]]]
        return f"{link} {word}", cells1.counts[indices1[index]].item(), cells2.counts[indices2[index]].item()

    return select_largest_contributions("contexts", scale_to_total(total, products), source_count, describe_context)


COMPARE = Task(
    name="compare",
    run=run_compare,
    help=HelpTopic(
        keyword="similarity",
        example="similarity city, town",
        summary="the cosine of two words",
        syntax="similarity WORD, WORD [by METHOD | in SPACE]",
        notes=(METHODS_NOTE,),
    ),
    methods=METHODS,
    explain=explain_similarity,
)
