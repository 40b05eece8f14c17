"""Answer `dimensions`: the words with the largest loadings on each dimension of a dense space."""

import numpy as np

from distmem.numeric.arrays import argsort_top_k
from distmem.result import Result
from distmem.runtime.validation import check_top
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext
from distmem.tasks.task import HelpTopic, Task


def run_dimensions(context: TaskContext, space: SpaceArgument, top: int | None = 5) -> Result:
    """Load a space, and list the top rows of its dimensions.

    Args:
        context: The memory.
        space: A dense space.
        top: The number of rows for each dimension, or None for all.

    Returns:
        The table of `list_dimensions`.

    Raises:
        QueryError: An option is invalid, or the space is sparse.
    """
    check_top(top)
    return list_dimensions(context.load_space(space), top)


def list_dimensions(space: Space, top: int | None) -> Result:
    """List the rows with the largest loadings on each dimension.

    Args:
        space: A dense space.
        top: The number of rows for each dimension, or None for all.

    Returns:
        The columns `dimension` (from 1), `word` and `score`.

    Raises:
        QueryError: `space` is sparse.
    """
    space.require_dense("Listing dimensions")
    loadings_by_dimension = np.ascontiguousarray(space.get_loadings().T)
    table = [
        (dimension, _format_label(space.rows[row]), float(loadings[row]))
        for dimension, loadings in enumerate(loadings_by_dimension, 1)
        for row in argsort_top_k(loadings, top).tolist()
    ]
    return Result(["dimension", "word", "score"], table, [f"The largest entries of each dimension of {space.name}."])


def _format_label(label: object) -> str:
    """Return a row's label as text, with a space between the members of a pair."""
    return " ".join(label) if isinstance(label, tuple) else str(label)


DIMENSIONS = Task(
    name="dimensions",
    run=run_dimensions,
    help=HelpTopic(
        keyword="dimensions",
        example="dimensions of s top 3",
        summary="each dimension's top words",
        syntax="dimensions of SPACE [top N]",
    ),
)
