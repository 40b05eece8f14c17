"""Draw words on the plane of their first two principal components."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from distmem.corpus.words import split_word
from distmem.errors import QueryError
from distmem.plotting.plot import Plot
from distmem.plotting.style import (
    GREY,
    MAX_TITLE_LENGTH,
    create_figure,
    format_label,
    get_colour,
    get_marker,
    label_points,
    use_style,
)
from distmem.result import Result
from distmem.spaces.space import Space
from distmem.tasks.resolution.resolver import WordResolver

MIN_WORDS = 2
MAX_WORDS = 300

_MAX_FAILURES_IN_ERROR = 3
_MIN_VARIANCE = 1e-6  # a smaller eigenvalue is rounding error
_MIN_HEIGHT = 5.0  # inches
_HEIGHT_PER_ROOT_WORD = 1.1  # inches, so that the area is proportional to the number of words
_ASPECT_RATIO = 1.3
_ARROW_STYLE = {"arrowstyle": "->", "color": GREY, "shrinkA": 4, "shrinkB": 4}


@use_style()
def draw_word_map(
    resolver: WordResolver,
    space: Space,
    rows: Sequence[int | None],
    *,
    clusters: Mapping[int, int] | None = None,
    arrows: Sequence[tuple[int | None, int | None]] = (),
) -> Plot:
    """Draw the principal components of some words' unit vectors.

    Args:
        resolver: The resolver that found `rows`, for its notes on the words.
        space: The vectors.
        rows: Each word's row in `space`, or None for an unknown word.
        clusters: The cluster number, from 1, of each row.
        arrows: The rows at the tail and the head of each arrow. An arrow with an unknown word is skipped.

    Returns:
        The map, with a row for each distinct known word: `word`, `x`, `y` and, with `clusters`, `cluster`.

    Raises:
        QueryError: Fewer than `MIN_WORDS` or more than `MAX_WORDS` words are known.
    """
    known_rows = list(dict.fromkeys(row for row in rows if row is not None))
    if not MIN_WORDS <= len(known_rows) <= MAX_WORDS:
        message = (
            f"A map takes from {MIN_WORDS} to {MAX_WORDS} words, and the memory knows {len(known_rows):,} of these."
        )
        raise QueryError(" ".join([message, *resolver.failures[:_MAX_FAILURES_IN_ERROR]]))
    cosines = space.compute_cosines(np.array(known_rows), np.array(known_rows))
    points, variance_shares = _compute_principal_components(cosines.astype(float))
    words = [space.rows[row] for row in known_rows]
    series_indices = np.array([clusters[row] - 1 if clusters else 0 for row in known_rows])

    height = max(_MIN_HEIGHT, _HEIGHT_PER_ROOT_WORD * math.sqrt(len(words)))
    figure = create_figure(_ASPECT_RATIO * height, height)
    axes = figure.subplots()
    for series_index in np.unique(series_indices).tolist():
        x, y = points[series_indices == series_index].T
        axes.scatter(x, y, s=18, color=get_colour(series_index), marker=get_marker(series_index))
    for tail, head in arrows:
        if tail is not None and head is not None:
            axes.annotate("", points[known_rows.index(head)], points[known_rows.index(tail)], arrowprops=_ARROW_STYLE)
    axes.margins(0.15)
    axes.set(
        title=f"Words in {format_label(space.name, MAX_TITLE_LENGTH)}",
        xlabel=f"First component ({variance_shares[0]:.0%} of the variance)",
        ylabel=f"Second component ({variance_shares[1]:.0%})",
        xticks=[],
        yticks=[],
    )
    colours = [get_colour(series_index) if clusters else "black" for series_index in series_indices]
    label_points(axes, points, _format_words(words), colours)

    columns = {"word": words, "x": points[:, 0].tolist(), "y": points[:, 1].tolist()}
    if clusters:
        columns["cluster"] = [clusters[row] for row in known_rows]
    notes = [*resolver.notes, f"Principal components of unit vectors in {space.name}."]
    return Plot(Result(list(columns), zip(*columns.values(), strict=True), notes), figure)


def _format_words(words: Sequence[object]) -> list[str]:
    """Return each word's label, with its part of speech only if another word has the same lemma."""
    lemmas = [split_word(str(word))[0] for word in words]
    lemma_counts = Counter(lemmas)
    return [format_label(word if lemma_counts[lemma] > 1 else lemma) for word, lemma in zip(words, lemmas, strict=True)]


def _compute_principal_components(cosines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return two coordinates a word and their shares of the variance, at a cost independent of the column count."""
    centred = cosines - cosines.mean(axis=0) - cosines.mean(axis=1, keepdims=True) + cosines.mean()
    eigenvalues, eigenvectors = np.linalg.eigh(centred)
    variances = np.where(eigenvalues > _MIN_VARIANCE, eigenvalues, 0)[::-1]
    points = eigenvectors[:, ::-1][:, :2] * np.sqrt(variances[:2])
    signs = np.where(points[0] < 0, 1, -1)  # an eigenvector's sign is arbitrary, so the first word goes bottom left
    return points * signs, variances[:2] / (variances.sum() or 1)
