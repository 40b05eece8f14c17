"""Answer `links`: the links of a tensor, with their totals."""

import numpy as np

from distmem.numeric.arrays import argsort_top_k
from distmem.result import Result
from distmem.runtime.validation import check_top
from distmem.tasks.context import TaskContext, TensorArgument
from distmem.tasks.task import HelpTopic, Task
from distmem.tensor.tensor import Tensor


def run_links(context: TaskContext, top: int | None = None, tensor: TensorArgument = "dep") -> Result:
    """Select the tensor, and list its links.

    Args:
        context: The memory.
        top: The number of links, or None for all.
        tensor: The tensor.

    Returns:
        The table of `list_links`.

    Raises:
        QueryError: An option is invalid.
    """
    check_top(top)
    return list_links(context.load_plain_tensor(tensor), top)


def list_links(tensor: Tensor, top: int | None) -> Result:
    """List the direct links of a tensor.

    Args:
        tensor: The tensor.
        top: The number of links, or None for all.

    Returns:
        The columns `link`, `count` and `cells`, by descending count. A weighted tensor also has `weight`, and is
        sorted by it.
    """
    counts = tensor.cells.link_marginal
    columns: dict[str, list[str | float | None]] = {
        "link": list(tensor.links),
        "count": counts.astype(np.int64).tolist() if tensor.has_counts else [None] * len(counts),
        "cells": tensor.cells.link_sizes.tolist(),
    }
    totals = counts
    if tensor.weight != "counts":
        totals = np.bincount(tensor.cells.link, tensor.compute_weights(), len(tensor.links))
        columns["weight"] = totals.tolist()
    table = [[column[link] for column in columns.values()] for link in argsort_top_k(totals, top).tolist()]
    return Result(list(columns), table, ["Each link has an inverse, such as obj-1."])


LINKS = Task(
    name="links",
    run=run_links,
    help=HelpTopic(
        keyword="links",
        example="links top 10",
        summary="the links, by frequency or by their likeness to some pairs",
        syntax="links [like WORD : WORD, ...] [top N] [in TENSOR]",
        notes=("`links like wheel : car, page : book` finds the links that express a relation.",),
    ),
)
