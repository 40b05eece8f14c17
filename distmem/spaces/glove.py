"""GloVe (Pennington, Socher and Manning 2014), trained on a corpus's tokens."""

from typing import Annotated

import numpy as np

from distmem.corpus.tokens import TokenStream
from distmem.errors import QueryError
from distmem.numeric.glove import fit_glove, partition_cells
from distmem.runtime.progress import show_activity
from distmem.runtime.resources import require_memory
from distmem.runtime.settings import Count, Fraction, Iterations, Range, Rank, Seed, WindowSize, validate_settings
from distmem.spaces.window import count_windows

_BYTES_PER_VALUE = 28  # seven float32 arrays: two of vectors, two of squared gradients, and temporaries


@validate_settings("glove")
def train_glove(
    stream: TokenStream,
    dimensions: Rank = 300,
    window: WindowSize = 10,
    epochs: Iterations = 10,
    x_max: Annotated[float, Range(1)] = 10,
    alpha: Fraction = 0.75,
    learning_rate: Annotated[float, Range(0.0001, 1)] = 0.05,
    seed: Seed = 0,
    workers: Count | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Train GloVe on a harmonic window. A cell's weight is min(1, count / x_max) ^ alpha.

    Args:
        stream: The corpus's tokens.
        dimensions: The length of each vector.
        window: The number of tokens to each side.
        epochs: The number of passes over the counts.
        x_max: The count from which a cell has full weight.
        alpha: The exponent of the weight.
        learning_rate: AdaGrad's initial step size.
        seed: The random seed.
        workers: The number of threads, which does not affect the result. None uses every core.

    Returns:
        The word vectors and the context vectors, each float32 of shape (len(stream.labels), dimensions).

    Raises:
        QueryError: A setting is invalid, there is not enough free memory, or training diverged.
    """
    byte_count = _BYTES_PER_VALUE * len(stream.labels) * dimensions
    require_memory(byte_count, "GloVe", "Use fewer `dimensions` or a higher `min_count`.")
    with show_activity("Counting the window"):
        blocks = partition_cells(count_windows(stream, size=window, dyn="harmonic").matrix, seed=seed)
    words, contexts = fit_glove(
        blocks,
        dimensions,
        epochs=epochs,
        x_max=x_max,
        alpha=alpha,
        learning_rate=learning_rate,
        seed=seed,
        workers=workers,
    )
    if not (np.isfinite(words).all() and np.isfinite(contexts).all()):
        raise QueryError(f"GloVe's training diverged with learning_rate={learning_rate}. Lower learning_rate.")
    return words, contexts
