"""Answer `sketch`: a word's strongest collocates under each link (after Kilgarriff et al. 2004)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from distmem.numeric.arrays import argsort_top_k
from distmem.result import Result
from distmem.runtime.validation import check_top
from distmem.tasks.context import TaskContext, TensorArgument
from distmem.tasks.filters import WHERE_NOTE, WhereArgument, mask_allowed_words
from distmem.tasks.resolution.preference import prefer_pos
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.task import HelpTopic, Task
from distmem.tensor.selection import Selection
from distmem.tensor.tensor import Tensor

MAX_LINKS = 12

_MAX_SHARED_RATIO = 3  # two words share a collocate if its percentages differ by at most this factor


class _LinkProfiles(NamedTuple):
    """The cells of some words, grouped by link.

    Attributes:
        cells_by_link: For each of the heaviest links, in descending order, the cells of each word.
        totals: Each word's total weight over all its cells, or 1 if that is 0.
    """

    cells_by_link: dict[int, list[Selection]]
    totals: list[float]


def run_sketch(
    context: TaskContext,
    word: str,
    vs: str | None = None,
    top: int | None = 5,
    tensor: TensorArgument | None = None,
    where: WhereArgument | None = None,
) -> Result:
    """Select the tensor, and sketch one word or contrast two.

    Args:
        context: The memory.
        word: The word.
        vs: A second word to contrast with it.
        top: The number of collocates in each list, or None for all.
        tensor: The tensor; lmi(dep) by default.
        where: Conditions on the collocates.

    Returns:
        The table of `build_sketch`, or with `vs` that of `build_sketch_difference`.

    Raises:
        QueryError: An option is invalid, or a word is unknown.
    """
    check_top(top)
    source = context.load_weighted_tensor(tensor, "lmi", "dep")
    is_allowed = mask_allowed_words(context.vocabulary, where)
    if vs is None:
        return build_sketch(context.create_resolver(), source, word, top, is_allowed)
    return build_sketch_difference(context.create_resolver(), source, word, vs, top, is_allowed)


def build_sketch(resolver: WordResolver, tensor: Tensor, word: str, top: int | None, is_allowed: np.ndarray) -> Result:
    """List the strongest collocates of a word under each of its `MAX_LINKS` heaviest links.

    Args:
        resolver: The resolver of the query's words.
        tensor: The weighted tensor.
        word: The word as the user wrote it.
        top: The number of collocates for each link, or None for all.
        is_allowed: The mask of the words that may be listed, of shape (word_count,).

    Returns:
        The columns `link`, `word`, `score` and `count`.

    Raises:
        UnknownWordError: `word` is unknown.
    """
    profiles = _group_cells_by_link(tensor, [resolver.require_word(word)], is_allowed)
    table = []
    for link, (cells,) in profiles.cells_by_link.items():
        link_name = tensor.links_with_inverses[link]
        for index in _iter_positive_indices(cells.weights, top):
            collocate = tensor.words[cells.w2[index]]
            table.append((link_name, collocate, cells.weights[index].item(), cells.counts[index].item()))
    note = f"Weights in {tensor.name}, for up to {MAX_LINKS} links that lead from the word to its partners."
    if not table:
        note = "It has no partners."
    return Result(["link", "word", "score", "count"], table, [*resolver.notes, note])


def build_sketch_difference(
    resolver: WordResolver, tensor: Tensor, word1: str, word2: str, top: int | None, is_allowed: np.ndarray
) -> Result:
    """List, under each link, the collocates that two words share and those that distinguish each.

    A word's weights are converted to percentages of its total. A shared collocate scores the smaller of its two
    percentages, and a distinguishing one scores their difference.

    Args:
        resolver: The resolver of the query's words.
        tensor: The weighted tensor.
        word1: The first word.
        word2: The second word.
        top: The number of collocates in each list, or None for all.
        is_allowed: The mask of the words that may be listed, of shape (word_count,).

    Returns:
        The columns `link`, `word`, `score`, `favours`, `count1` and `count2`.

    Raises:
        UnknownWordError: A word is unknown.
    """
    shared_pos = resolver.find_shared_pos([word1, word2])
    word_ids = [resolver.require_word(word, prefer_pos(resolver, word, shared_pos)) for word in (word1, word2)]
    profiles = _group_cells_by_link(tensor, word_ids, is_allowed)
    table = []
    for link, selections in profiles.cells_by_link.items():
        link_name = tensor.links_with_inverses[link]
        collocates, percentages, counts = _align_collocates(selections, profiles.totals)
        smaller = percentages.min(axis=0)
        is_shared = smaller * _MAX_SHARED_RATIO >= percentages.max(axis=0)
        differences = np.where(is_shared, 0, percentages[0] - percentages[1])
        score_lists = [
            ("both", np.where(is_shared, smaller, 0)),
            (tensor.words[word_ids[0]], differences),
            (tensor.words[word_ids[1]], -differences),
        ]
        for favoured, scores in score_lists:
            for index in _iter_positive_indices(scores, top):
                collocate = tensor.words[collocates[index]]
                table.append((link_name, collocate, scores[index].item(), favoured, *counts[:, index].tolist()))
    note = f"Percentages of each word's weight in {tensor.name}: the smaller one for `both`, else the difference."
    return Result(["link", "word", "score", "favours", "count1", "count2"], table, [*resolver.notes, note])


def _iter_positive_indices(scores: np.ndarray, top: int | None) -> Iterator[int]:
    """Yield the indices of the `top` largest scores that are positive, in descending order."""
    return (index for index in argsort_top_k(scores, top).tolist() if scores[index] > 0)


def _align_collocates(selections: list[Selection], totals: list[float]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the union of two words' collocates, and their percentages and counts, of shape (2, collocate_count)."""
    collocates = np.union1d(selections[0].w2, selections[1].w2)
    percentages = np.zeros((2, len(collocates)))
    counts = np.zeros((2, len(collocates)), selections[0].counts.dtype)
    for side, cells in enumerate(selections):
        indices = np.searchsorted(collocates, cells.w2)
        percentages[side, indices] = 100 * cells.weights / totals[side]
        counts[side, indices] = cells.counts
    return collocates, percentages, counts


def _group_cells_by_link(tensor: Tensor, word_ids: list[int], is_allowed: np.ndarray) -> _LinkProfiles:
    """Select the words' cells under the links that hold the largest share of their weight."""
    selections = [tensor.select_cells(word_id, None, None) for word_id in word_ids]
    totals = [float(cells.weights.sum()) or 1 for cells in selections]
    if not is_allowed.all():
        selections = [cells.take(is_allowed[cells.w2]) for cells in selections]
    link_shares = np.zeros(len(tensor.links_with_inverses))
    for cells, total in zip(selections, totals, strict=True):
        link_shares += np.bincount(cells.link, cells.weights, len(link_shares)) / total
    cells_by_link = {
        link: [cells.take(np.flatnonzero(cells.link == link)) for cells in selections]
        for link in argsort_top_k(link_shares, MAX_LINKS).tolist()
    }
    return _LinkProfiles(cells_by_link, totals)


SKETCH = Task(
    name="sketch",
    run=run_sketch,
    help=HelpTopic(
        keyword="sketch",
        example="sketch strong vs powerful top 2",
        summary="a word's partners by link, or two words' compared",
        syntax="sketch WORD [vs WORD] [where CONDITIONS] [top N] [in TENSOR]",
        notes=(WHERE_NOTE,),
    ),
)
