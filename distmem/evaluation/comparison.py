"""Compare several models on several data sets, in one table."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas

from distmem.errors import InputError, QueryError, make_unknown_name_error
from distmem.evaluation.datasets import Dataset
from distmem.evaluation.measurement import LEGEND, Measurement, measure_predictions
from distmem.evaluation.models import BASELINE, BASELINE_NAME, DEFAULT_NAME, EvaluationRun, ModelSpec
from distmem.evaluation.registry import EVALUATION_TASKS
from distmem.formats.tables.frames import make_unique_name
from distmem.result import Result
from distmem.runtime.atomic import check_output
from distmem.runtime.progress import show_progress
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext
from distmem.tasks.resolution.resolver import WordResolver

# A plot of the items detects their task from these columns, so a user's unused column is renamed to avoid them.
_RESERVED_COLUMNS = ("verb", "noun", "sentence", "word1", "word2")
_MAX_NOTES_IN_ERROR = 3


class Comparison(NamedTuple):
    """The outcome of an evaluation.

    Attributes:
        metrics: A row for each data set and model, with the fields of `Measurement`.
        items: A row for each item, with `dataset`, the item's columns, and a column of predictions for each model.
    """

    metrics: Result
    items: pandas.DataFrame

    @property
    def input_column_indices(self) -> list[int]:
        """The indices of the columns of `items` that come from the data sets."""
        added_names = {"dataset", *self.metrics["model"]}
        return [index for index, name in enumerate(self.items.columns) if name not in added_names]


def compare_models(
    context: TaskContext,
    datasets: Sequence[Dataset],
    methods: Sequence[str],
    spaces: Sequence[SpaceArgument],
    outputs: Sequence[Path] = (),
) -> Comparison:
    """Evaluate each method in each space, and the frequency baseline, on each set whose task has that method.

    Args:
        context: The memory's tensors and spaces.
        datasets: The data sets, with unique names.
        methods: Method names in lower case. `DEFAULT_NAME` stands for each task's default.
        spaces: The spaces. `DEFAULT_NAME` stands for each method's own.
        outputs: Files that the caller will write. They are checked before the work starts.

    Returns:
        The metrics and each item's predictions.

    Raises:
        InputError: There is no data set, or no model covers enough items of any.
        QueryError: A method or a space is unknown, or does not apply to a set.
        StorageError: An output is one of the sets' files, or cannot be written.
    """
    if not datasets:
        raise InputError("Name at least one data set. `distmem datasets` lists those that are known.")
    model_spaces = _list_distinct_spaces(spaces)
    _check_methods(context, datasets, methods, model_spaces)
    models_by_dataset = [_list_models(context, dataset, methods, model_spaces) for dataset in datasets]
    for space in model_spaces:
        if space is not None and not isinstance(space, Space):
            context.resolve_expression(space)
    for output in outputs:
        check_output(output, [file for dataset in datasets for file in dataset.files])

    measurements = []
    notes = []
    item_tables = []
    with show_progress("Evaluating", len(datasets), hides_nested=True) as advance:
        for dataset, models in zip(datasets, models_by_dataset, strict=True):
            predictions, prediction_notes = _predict_items(context, dataset, models)
            dataset_measurements, coverage_notes = measure_predictions(dataset, predictions)
            measurements += dataset_measurements
            notes += [*prediction_notes, *coverage_notes]
            item_tables.append(_join_predictions(dataset, predictions))
            advance(1)
    if not context.has_corpus:
        notes.append("An imported memory has no frequencies, and so no baseline.")
    if not any(measurement.items for measurement in measurements):
        raise InputError(" ".join([*notes[:_MAX_NOTES_IN_ERROR], *datasets[0].notes]))

    input_notes = [note for dataset in datasets for note in dataset.notes]
    notes = [*input_notes, *notes, *_describe_skipped_methods(datasets, methods), LEGEND]
    items = pandas.concat(item_tables, ignore_index=True)
    model_names = list(dict.fromkeys(measurement.model for measurement in measurements))
    column_order = ["dataset", *items.columns.drop(["dataset", *model_names]), *model_names]
    return Comparison(Result(Measurement._fields, measurements, notes), items[column_order])


def _list_distinct_spaces(spaces: Sequence[SpaceArgument]) -> list[SpaceArgument | None]:
    """Drop repeated expressions, and replace `DEFAULT_NAME` by None. Each `Space` object is kept."""
    distinct_spaces: list[SpaceArgument | None] = []
    seen_texts = set()
    for space in spaces:
        if isinstance(space, Space):
            distinct_spaces.append(space)
        elif (text := str(space)) not in seen_texts:
            seen_texts.add(text)
            distinct_spaces.append(None if text == DEFAULT_NAME else space)
    return distinct_spaces


def _check_methods(
    context: TaskContext, datasets: Sequence[Dataset], methods: Sequence[str], spaces: Sequence[SpaceArgument | None]
) -> None:
    """Raise `QueryError` for a method that no set has, or for a baseline that cannot run as requested."""
    known_methods = dict.fromkeys(name for dataset in datasets for name in EVALUATION_TASKS[dataset.kind].methods)
    for method in methods:
        if method not in known_methods and method != BASELINE_NAME:
            raise make_unknown_name_error("method for these sets", method, known_methods)
    if BASELINE_NAME in methods:
        context.require_corpus("The method frequency")
    if set(methods) == {BASELINE_NAME} and any(space is not None for space in spaces):
        raise QueryError("The method frequency uses no space. Drop `spaces`, or add another method with `methods`.")


def _list_models(
    context: TaskContext, dataset: Dataset, methods: Sequence[str], spaces: Sequence[SpaceArgument | None]
) -> dict[str, ModelSpec]:
    """Return each of the set's `methods` in each space, and then the baseline, by a unique name."""
    task = EVALUATION_TASKS[dataset.kind]
    task_methods = list(filter(task.has_method, dict.fromkeys(methods)))
    if not task_methods:
        raise QueryError(
            f'{dataset.name} has no method {" or ".join(map(repr, methods))}. Add `methods="default"`, evaluate it '
            f"separately, or choose from: {', '.join(task.methods)}."
        )
    reserved_names = [BASELINE_NAME, "dataset", *dataset.items.columns]  # a model's name is also a column of the items
    models: dict[str, ModelSpec] = {}
    for space in spaces:
        for method in task_methods:
            if method != BASELINE_NAME:
                model = ModelSpec(None if method == DEFAULT_NAME else method, space)
                models[make_unique_name(model.name, [*models, *reserved_names])] = model
    if context.has_corpus:
        models[BASELINE_NAME] = BASELINE
    return models


def _predict_items(
    context: TaskContext, dataset: Dataset, models: Mapping[str, ModelSpec]
) -> tuple[dict[str, np.ndarray], list[str]]:
    """Return each model's predictions, and a note for each model that has approximate scores."""
    resolver = WordResolver(context.vocabulary, suggestions=0)
    predictions = {}
    notes = []
    for name, model in models.items():
        run = EvaluationRun(context, resolver, dataset, model)
        predictions[name] = EVALUATION_TASKS[dataset.kind].predict(run)
        if run.approximate_count and not model.is_baseline:
            notes.append(
                f"{dataset.name}: approximate scores by {name}, which count as covered: {run.approximate_count:,}."
            )
    return predictions, notes


def _join_predictions(dataset: Dataset, predictions: Mapping[str, np.ndarray]) -> pandas.DataFrame:
    """Return the items with each model's predictions and the user's other columns."""
    table = dataset.items.assign(dataset=dataset.name, **predictions)
    if dataset.unused_columns is not None:
        for label, column in dataset.unused_columns.loc[table.index].items():
            table[make_unique_name(str(label), [*table.columns, *_RESERVED_COLUMNS])] = column
    return table


def _describe_skipped_methods(datasets: Sequence[Dataset], methods: Sequence[str]) -> list[str]:
    """Return a note for each set whose task lacks some of `methods`."""
    notes = []
    for dataset in datasets:
        skipped_methods = [method for method in methods if not EVALUATION_TASKS[dataset.kind].has_method(method)]
        if skipped_methods:
            notes.append(f"{dataset.name} was not run by {' or '.join(skipped_methods)}, which its task does not have.")
    return notes
