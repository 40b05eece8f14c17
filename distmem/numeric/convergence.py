"""The stopping rule of the iterative decompositions."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from distmem.runtime.progress import track_progress

# A random start often lies on a plateau, where the loss barely changes before it falls.
_MIN_ITERATIONS = 10


def iterate_until_converged(steps: Iterator[float], title: str, iterations: int, tolerance: float) -> np.ndarray:
    """Advance an optimiser until its loss converges, and show the progress.

    Args:
        steps: An iterator that runs one iteration per item, and yields its loss.
        title: The title of the progress bar.
        iterations: The maximum number of iterations.
        tolerance: Iteration stops once the loss falls by less than this fraction of itself. 0 never stops early.

    Returns:
        The loss of each iteration that ran.
    """
    losses: list[float] = []
    for loss in track_progress(islice(steps, iterations), title, iterations):
        losses.append(loss)
        if tolerance and len(losses) >= _MIN_ITERATIONS and losses[-2] - loss <= tolerance * abs(loss):
            break
    return np.array(losses)
