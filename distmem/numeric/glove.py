"""GloVe (Pennington, Socher and Manning 2014): weighted least squares on log co-occurrence counts, by AdaGrad.

Words are partitioned into groups, which divides the matrix into blocks. Blocks that share no group share no
vector, so threads can train them concurrently with a deterministic result (Gemulla et al. 2011). A block's vectors
also fit in the CPU cache.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from distmem.runtime.jit import compile_kernel
from distmem.runtime.progress import track_progress
from distmem.runtime.resources import map_in_threads

_WORDS_PER_GROUP = 1024
_MAX_GROUP_COUNT = 256
_CELL_DTYPE = np.dtype([("word", np.int32), ("context", np.int32), ("count", np.float32)])


class CellBlocks(NamedTuple):
    """The non-zero cells of a square count matrix, by block, and shuffled within each block.

    Attributes:
        cells: Records with the fields "word", "context" and "count".
        offsets: The start of each block in `cells`, and the end of the last. A cell's block is
            `word % group_count * group_count + context % group_count`.
        group_count: The number of word groups.
        word_count: The number of rows of the matrix.
    """

    cells: np.ndarray
    offsets: np.ndarray
    group_count: int
    word_count: int


def partition_cells(counts: csr_array, *, seed: int) -> CellBlocks:
    """Copy the cells of a count matrix into blocks, so that the matrix can be freed before training.

    Args:
        counts: Positive co-occurrence counts, of shape (word_count, word_count).
        seed: The seed of the shuffle.

    Returns:
        The blocks.
    """
    word_count = counts.shape[0]
    group_count = min(_MAX_GROUP_COUNT, 1 + word_count // _WORDS_PER_GROUP)
    cells = np.empty(counts.nnz, _CELL_DTYPE)
    offsets = _fill_blocks(counts.indptr, counts.indices, counts.data, group_count, seed, cells)
    return CellBlocks(cells, offsets, group_count, word_count)


def fit_glove(
    blocks: CellBlocks,
    dimensions: int,
    *,
    epochs: int,
    x_max: float,
    alpha: float,
    learning_rate: float,
    seed: int,
    workers: int | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Fit word · context + word bias + context bias ≈ ln(count), with weight min(1, count / x_max) ^ alpha.

    Args:
        blocks: The counts, from `partition_cells`.
        dimensions: The length of each vector.
        epochs: The number of passes over the cells.
        x_max: The count from which a cell has full weight.
        alpha: The exponent of the weight.
        learning_rate: AdaGrad's initial step size.
        seed: The seed of the initial vectors and of the order of the blocks.
        workers: The number of threads, which does not affect the result. None uses every core.

    Returns:
        The word vectors and the context vectors, each float32 of shape (word_count, dimensions). They are not
        finite if training diverged.
    """
    cells, offsets, group_count, word_count = blocks
    generator = np.random.default_rng(seed)
    # On the first axis, index 0 is for words and index 1 for contexts.
    vectors = (generator.random((2, word_count, dimensions), np.float32) - 0.5) / dimensions
    biases = np.zeros((2, word_count), np.float32)
    hyperparameters = np.array([x_max, alpha, learning_rate], np.float32)
    train_block = partial(_train_block, vectors, biases, np.ones_like(vectors), np.ones_like(biases), *hyperparameters)
    for _ in track_progress(range(epochs), "GloVe", epochs):
        for shift in generator.permutation(group_count):
            diagonal = [group * group_count + (group + shift) % group_count for group in range(group_count)]
            map_in_threads(train_block, [cells[offsets[block] : offsets[block + 1]] for block in diagonal], workers)
    return vectors[0], vectors[1]


@compile_kernel()
def _fill_blocks(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, group_count: int, seed: int, cells: np.ndarray
) -> np.ndarray:
    """Fill `cells` from a CSR matrix by an inside-out Fisher-Yates shuffle of each block, and return the offsets."""
    np.random.seed(seed)
    offsets = np.zeros(group_count * group_count + 1, np.int64)
    for word in range(len(indptr) - 1):
        for context in indices[indptr[word] : indptr[word + 1]]:
            offsets[word % group_count * group_count + context % group_count + 1] += 1
    offsets = np.cumsum(offsets)
    block_sizes = np.zeros(group_count * group_count, np.int64)
    for word in range(len(indptr) - 1):
        for entry in range(indptr[word], indptr[word + 1]):
            block = word % group_count * group_count + indices[entry] % group_count
            index = offsets[block] + np.random.randint(block_sizes[block] + 1)
            cells[offsets[block] + block_sizes[block]] = cells[index]
            cells[index]["word"] = word
            cells[index]["context"] = indices[entry]
            cells[index]["count"] = data[entry]
            block_sizes[block] += 1
    return offsets


@compile_kernel(nogil=True, fastmath=True, error_model="numpy")
def _train_block(
    vectors: np.ndarray,
    biases: np.ndarray,
    vector_squares: np.ndarray,
    bias_squares: np.ndarray,
    x_max: np.float32,
    alpha: np.float32,
    learning_rate: np.float32,
    cells: np.ndarray,
) -> None:
    """Take one AdaGrad step per cell. As in the authors' code, the vectors' squared gradients include the rate."""
    for cell in cells:
        word = cell["word"]
        context = cell["context"]
        count = cell["count"]
        error = biases[0, word] + biases[1, context] - np.log(count)
        for k in range(vectors.shape[2]):
            error += vectors[0, word, k] * vectors[1, context, k]
        if count < x_max:
            error *= (count / x_max) ** alpha
        _update_vectors(
            vectors[0, word],
            vectors[1, context],
            vector_squares[0, word],
            vector_squares[1, context],
            learning_rate * error,
        )
        for side, row in enumerate((word, context)):
            biases[side, row] -= error / np.sqrt(bias_squares[side, row])
            bias_squares[side, row] += error * error


@compile_kernel(fastmath=True, error_model="numpy", inline="always")
def _update_vectors(
    word: np.ndarray, context: np.ndarray, word_squares: np.ndarray, context_squares: np.ndarray, error: np.float32
) -> None:
    """Apply one AdaGrad step to a word vector and a context vector, and add to their squared gradients."""
    for k in range(len(word)):
        word_gradient = error * context[k]
        context_gradient = error * word[k]
        word[k] -= word_gradient / np.sqrt(word_squares[k])
        context[k] -= context_gradient / np.sqrt(context_squares[k])
        word_squares[k] += word_gradient * word_gradient
        context_squares[k] += context_gradient * context_gradient
