"""Measure several models' predictions for one data set, on the items that all of them cover."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas

from distmem.evaluation import metrics
from distmem.evaluation.datasets import Dataset
from distmem.evaluation.metrics import Statistic
from distmem.evaluation.models import BASELINE_NAME
from distmem.evaluation.registry import EVALUATION_TASKS, Metric

LEGEND = (
    f"low and high: the 95% interval from {metrics.RESAMPLE_COUNT:,} resamples. items: those that all of a set's "
    "models cover, and that the values are over. coverage: the share that the model covers itself. "
    "partial: with frequency partialled out. p: against the set's first model, by the paired bootstrap."
)

_MIN_ITEM_COUNT = 3


class Measurement(NamedTuple):
    """One model's row in the result of an evaluation. NaN marks a value that is undefined.

    Attributes:
        dataset: The name of the data set.
        model: The name of the model.
        metric: The name of the metric.
        value: The metric's value.
        low: The lower bound of its 95% interval.
        high: The upper bound.
        items: The number of items that the value is over, or 0 if the model covers too few to be compared.
        coverage: The share of the set's items that the model covers.
        partial: The value with frequency partialled out.
        p: The p-value of the difference from the set's first model.
    """

    dataset: str
    model: str
    metric: str
    value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    items: int = 0
    coverage: float = 0.0
    partial: float = np.nan
    p: float = np.nan


def measure_predictions(dataset: Dataset, predictions: Mapping[str, np.ndarray]) -> tuple[list[Measurement], list[str]]:
    """Compute each model's metric, interval and paired test.

    Args:
        dataset: The data set.
        predictions: By model name, a value for each item, missing where the model does not cover it.

    Returns:
        A measurement for each model, and a note for each one that covers too few items to be compared.
    """
    metric = EVALUATION_TASKS[dataset.kind].metric
    item_count = len(dataset.items)
    coverage_masks = {name: pandas.notna(values) for name, values in predictions.items()}
    min_item_count = _MIN_ITEM_COUNT
    if metric.compute is None and item_count:  # unlike a correlation, a mean is defined for a set of one or two items
        min_item_count = min(min_item_count, item_count)
    compared_names, is_shared = _select_shared_items(coverage_masks, min_item_count)

    measurements = {}
    notes = []
    for name, is_covered in coverage_masks.items():
        covered_count = int(is_covered.sum())
        measurements[name] = Measurement(dataset.name, name, metric.name, coverage=covered_count / max(item_count, 1))
        if name not in compared_names:
            notes.append(f"{dataset.name}: {name} covers {covered_count} of {item_count:,} items, too few to compare.")
    if not compared_names:
        return list(measurements.values()), notes

    items = dataset.items[is_shared]
    unit_weights = np.ones((1, len(items)))
    statistics = [_create_statistic(metric, items, predictions[name][is_shared]) for name in compared_names]
    if len(items) >= _MIN_ITEM_COUNT:
        resampled_values = metrics.bootstrap_statistics(statistics, len(items))
    else:  # resamples of one or two items barely vary, which would give a narrow interval and a small p
        resampled_values = np.full((len(statistics), 1), np.nan)
    for index, name in enumerate(compared_names):
        low, high = metrics.compute_interval(resampled_values[index])
        partial_value = np.nan
        if metric.compute_partial and BASELINE_NAME in predictions and name != BASELINE_NAME:
            columns = [predictions[name][is_shared], items["gold"].to_numpy(), predictions[BASELINE_NAME][is_shared]]
            partial_value = _average_over_parts(metric.compute_partial, items, columns)(unit_weights).item()
        measurements[name] = measurements[name]._replace(
            value=statistics[index](unit_weights).item(),
            low=low,
            high=high,
            items=len(items),
            partial=partial_value,
            p=metrics.compute_paired_p(resampled_values[0], resampled_values[index]) if index else np.nan,
        )
    return list(measurements.values()), notes


def _select_shared_items(coverage_masks: Mapping[str, np.ndarray], min_item_count: int) -> tuple[list[str], np.ndarray]:
    """Return the names of the models that can be compared, and a mask of the items that all of them cover."""
    # A model that covers almost nothing would leave the others no items to be compared on.
    names = [name for name, is_covered in coverage_masks.items() if is_covered.sum() >= min_item_count]
    is_shared = np.all([coverage_masks[name] for name in names], axis=0)
    is_only_baseline_left = names == [BASELINE_NAME] and len(coverage_masks) > 1
    if is_only_baseline_left or np.sum(is_shared) < min_item_count:
        names = []
    return names, np.asarray(is_shared)


def _create_statistic(metric: Metric, items: pandas.DataFrame, predictions: np.ndarray) -> Statistic:
    """Bind a metric to one model's predictions for `items`."""
    if metric.compute is None:
        return partial(metrics.compute_mean, predictions)
    return _average_over_parts(metric.compute, items, [predictions, items["gold"].to_numpy()])


def _average_over_parts(
    compute: Callable[..., np.ndarray], items: pandas.DataFrame, columns: list[np.ndarray]
) -> Statistic:
    """Return the statistic that is the mean of `compute(*columns, weights)` over the parts of `items`."""
    part_indices = list(items.groupby("part").indices.values()) if "part" in items else []
    if len(part_indices) < 2:
        return partial(compute, *columns)

    def compute_part_mean(weights: np.ndarray) -> np.ndarray:
        """Average the parts' values in each resample."""
        values = [compute(*(column[indices] for column in columns), weights[:, indices]) for indices in part_indices]
        return np.mean(values, axis=0)

    return compute_part_mean
