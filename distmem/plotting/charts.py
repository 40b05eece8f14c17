"""Draw a slot's fillers, a spectrum, scores against ratings, and the metrics of several models."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes

from distmem.errors import QueryError
from distmem.plotting.plot import Plot
from distmem.plotting.style import (
    COLOURS,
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
from distmem.spaces.space import Factorization, Space

if TYPE_CHECKING:
    import pandas

MAX_FILLERS = 200

# The columns that label an item, by the first column that identifies its kind.
_ITEM_COLUMNS = {
    "noun": ("verb", "noun", "role"),
    "verb": ("agent", "verb", "patient", "recipient", "instrument"),
    "sentence": ("target", "sentence"),
    "word1": ("word1", "word2"),
}
_DOT_SIZE = 25  # square points
_ITEM_DOT_SIZE = 14
_OUTLIER_COLOUR = COLOURS[1]
_OUTLIER_COUNT = 6
_MAX_PANEL_COLUMNS = 3
_MAX_LEGEND_COLUMNS = 4
_MAX_DATASET_NAME_LENGTH = 30
_MODEL_GROUP_HEIGHT = 0.7  # the share of a data set's row over which its models are spread


@use_style()
def draw_fillers(fillers: Result, title: str) -> Plot:
    """Draw the scores of a slot's fillers, as dots: bars would imply a zero, which a log-scale score lacks.

    Args:
        fillers: Rows with `word`, `score` and `count`, best first.
        title: The plot's title.

    Returns:
        The plot, with the rows of `fillers`.

    Raises:
        QueryError: There is no filler, or more than `MAX_FILLERS`.
    """
    if not 1 <= len(fillers) <= MAX_FILLERS:
        raise QueryError(
            f"A plot takes from 1 to {MAX_FILLERS} fillers, and there are {len(fillers):,}. {fillers.notes[-1]}"
        )
    figure = create_figure(width=6, height=1.2 + 0.24 * len(fillers))
    axes = figure.subplots()
    axes.scatter(fillers["score"], range(len(fillers)), s=_DOT_SIZE, color=COLOURS[0], zorder=2)
    labels = [
        format_label(row.word) if row.count is None else f"{format_label(row.word)} ({row.count:,})" for row in fillers
    ]
    _label_rows(axes, labels)
    axes.grid(axis="y", linestyle=":")
    axes.set(title=format_label(title, MAX_TITLE_LENGTH), xlabel="Score (in brackets: times seen there)")
    return Plot(fillers, figure)


@use_style()
def draw_spectrum(space: Space) -> Plot:
    """Draw the strength of each dimension of a factorization.

    Args:
        space: An `svd`, `nmf` or `plsa` space.

    Returns:
        The plot, with the columns `dimension` and `value`.

    Raises:
        QueryError: `space` is not a factorization.
    """
    if not isinstance(space, Factorization):
        raise QueryError(f"A spectrum needs an svd, nmf or plsa, such as svd(ppmi(window)); {space.name} is none.")
    strengths = space.strengths.tolist()
    figure = create_figure(width=6, height=4)
    axes = figure.subplots()
    axes.plot(range(1, len(strengths) + 1), strengths, ".-", color=COLOURS[0], markersize=4)
    axes.locator_params("x", integer=True)
    axes.set(
        title=format_label(space.name, MAX_TITLE_LENGTH),
        xlabel="Dimension",
        ylabel="Singular value" if space.factors.method == "svd" else "Strength",
        ylim=(0, None),
    )
    return Plot(Result(["dimension", "value"], enumerate(strengths, 1)), figure)


@use_style()
def draw_ratings(metrics: Result, items: "pandas.DataFrame") -> Plot:
    """Draw each rated set's first model against the ratings, and label the items whose ranks differ most.

    Args:
        metrics: `Comparison.metrics`.
        items: `Comparison.items`.

    Returns:
        A panel for each rated set, with the columns `dataset`, `item`, `rating` and `score`.

    Raises:
        QueryError: No set has a correlation with ratings.
    """
    measurements: dict[str, Any] = {}
    for row in metrics:
        if row.metric == "spearman" and row.value is not None:
            measurements.setdefault(row.dataset, row)
    if not measurements:
        raise QueryError("Scores can be drawn against ratings of fit, events or similarity, and there are none here.")

    column_count = min(_MAX_PANEL_COLUMNS, len(measurements))
    row_count = math.ceil(len(measurements) / column_count)
    figure = create_figure(width=5.5 * column_count, height=4.5 * row_count)
    table_rows = []
    outliers_by_panel = []
    for panel_number, (dataset_name, measurement) in enumerate(measurements.items(), 1):
        scored_items = items[(items["dataset"] == dataset_name) & items[measurement.model].notna()]
        texts = _format_items(scored_items)
        values = scored_items[["gold", measurement.model]].astype(float)
        points = values.to_numpy()
        table_rows += [(dataset_name, text, *point) for text, point in zip(texts, points.tolist(), strict=True)]

        rating_ranks, score_ranks = values.rank().to_numpy().T
        outlier_indices = np.argsort(-abs(rating_ranks - score_ranks), kind="stable")[:_OUTLIER_COUNT]
        axes = figure.add_subplot(row_count, column_count, panel_number)
        _draw_rating_panel(axes, measurement, points, outlier_indices)
        outliers_by_panel.append((axes, points[outlier_indices], [texts[index] for index in outlier_indices]))
    for axes, points, texts in outliers_by_panel:  # label placement needs the final layout of all panels
        label_points(axes, points, list(map(format_label, texts)), [_OUTLIER_COLOUR] * len(texts))
    return Plot(Result(["dataset", "item", "rating", "score"], table_rows), figure)


@use_style()
def draw_models(metrics: Result) -> Plot:
    """Draw each model's value on each data set, with its interval.

    Args:
        metrics: `Comparison.metrics`.

    Returns:
        The plot, with the rows of `metrics`.
    """
    rows = [row for row in metrics if row.value is not None]
    metric_names = {row.dataset: row.metric for row in rows}
    dataset_names = list(metric_names)
    model_names = list(dict.fromkeys(row.model for row in rows))
    figure = create_figure(width=7, height=1.6 + len(dataset_names) * (0.25 + 0.14 * len(model_names)))
    axes = figure.subplots()
    for model_index, model_name in enumerate(model_names):
        model_rows = [row for row in rows if row.model == model_name]
        offset = _MODEL_GROUP_HEIGHT * ((model_index + 0.5) / len(model_names) - 0.5)
        positions = [dataset_names.index(row.dataset) + offset for row in model_rows]
        values, lows, highs = np.array([(row.value, row.low, row.high) for row in model_rows], float).T
        colour = GREY if model_name == "frequency" else get_colour(model_index)
        marker = get_marker(model_index)
        axes.hlines(positions, lows, highs, colour)
        axes.scatter(values, positions, _DOT_SIZE, colour, marker=marker, label=format_label(model_name), zorder=3)
    _label_rows(axes, [f"{format_label(name)}\n{metric_name}" for name, metric_name in metric_names.items()])
    axes.set_xlabel("Value, with its 95% interval")
    axes.grid(axis="x", linestyle=":")
    figure.legend(loc="outside upper center", ncols=min(len(model_names), _MAX_LEGEND_COLUMNS) or 1, frameon=False)
    return Plot(metrics, figure)


def _label_rows(axes: Axes, labels: Sequence[str]) -> None:
    """Label the y positions 0, 1, 2 and so on, from the top down."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)


def _format_items(items: "pandas.DataFrame") -> list[str]:
    """Return the words of each item. The columns of other sets' items are missing values."""
    filled_columns = [name for name in items.columns if items[name].notna().all()]
    key_column = next(name for name in _ITEM_COLUMNS if name in filled_columns)
    word_columns = [name for name in _ITEM_COLUMNS[key_column] if name in filled_columns]
    return [" ".join(filter(None, map(str, row))) for row in items[word_columns].itertuples(index=False)]


def _draw_rating_panel(axes: Axes, measurement: Any, points: np.ndarray, outlier_indices: np.ndarray) -> None:
    """Draw one set's (rating, score) points, more transparent the more there are, and highlight the outliers."""
    ratings, scores = points.T
    opacity = min(0.8, 10 / math.sqrt(len(points)))
    axes.scatter(ratings, scores, s=_ITEM_DOT_SIZE, color=COLOURS[0], alpha=opacity, linewidths=0)
    axes.scatter(
        ratings[outlier_indices], scores[outlier_indices], s=_ITEM_DOT_SIZE, color=_OUTLIER_COLOUR, linewidths=0
    )
    axes.margins(0.1)
    dataset_name = format_label(measurement.dataset, _MAX_DATASET_NAME_LENGTH)
    axes.set(
        title=f"{dataset_name}: ρ = {measurement.value:.2f} ({measurement.items:,} items)",
        xlabel="Human rating",
        ylabel=f"Score ({format_label(measurement.model)})",
    )
