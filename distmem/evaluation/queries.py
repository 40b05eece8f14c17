"""Run the requests on whole tables: score a user's items, or compare models with human judgements."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path

import pandas

from distmem.errors import QueryError
from distmem.evaluation.catalogue import ALL_SETS
from distmem.evaluation.comparison import Comparison, compare_models
from distmem.evaluation.datasets import DatasetSource
from distmem.evaluation.loading import load_datasets
from distmem.evaluation.models import BASELINE_NAME, DEFAULT_NAME
from distmem.formats.tables.items import read_items
from distmem.formats.tables.layouts import SCORE_LAYOUTS
from distmem.formats.tables.options import TableOptions, parse_table_options
from distmem.formats.tables.reader import TableSource
from distmem.formats.tables.writer import check_table_output, write_table
from distmem.links.role_definitions import ROLES
from distmem.runtime.validation import to_list
from distmem.tasks.context import SpaceArgument, TaskContext, TensorArgument
from distmem.tasks.item_scoring import score_table

_TRAINED_SPACE_NAMES = ("word2vec", "glove")


def run_score(
    context: TaskContext,
    items: TableSource,
    method: str | None = None,
    space: SpaceArgument | None = None,
    *,
    tensor: TensorArgument | None = None,
    role: str | None = None,
    columns: Mapping[str, Hashable] | None = None,
    task: str | None = None,
    given: str | Iterable[str] | None = None,
    sheet: str | None = None,
) -> pandas.DataFrame:
    """Score a user's table of arguments, whole events, sentences or word pairs.

    Args:
        context: The memory's tensors and spaces.
        items: A DataFrame, or the path of an XLSX or text file.
        method: The name of the method, or None for the default.
        space: The vectors, or None for the method's own.
        tensor: The source of the slots' fillers. It does not apply to word pairs.
        role: The role of all items.
        columns: Column names by meaning, where the aliases do not find them.
        task: "fit", "events" or "similarity", for a table that has the columns of several.
        given: The names of the columns that hold given arguments, or "none".
        sheet: The worksheet of an XLSX file.

    Returns:
        The same rows with a score, a status and the evidence. `attrs["notes"]` names the task and the columns, and
        `attrs["input_column_count"]` is the number of leading columns that come from `items`.

    Raises:
        InputError: The table has no interpretation or several, or a table option does not apply to it.
        QueryError: `tensor` or `method` does not apply to the table.
    """
    item_table = read_items(items, parse_table_options(task, columns, role, given, sheet), SCORE_LAYOUTS)
    if tensor is not None and item_table.task == "similarity":
        raise QueryError(f"`tensor` applies to thematic fit, and the task is {item_table.task}. Use `space`.")
    has_given_arguments = item_table.task == "fit" and item_table.columns.keys() & ROLES.keys()
    if str(method).lower() == BASELINE_NAME and has_given_arguments:
        raise QueryError('The method frequency takes no given arguments, and the items have some. Add `given="none"`.')

    frame = item_table.table.frame
    is_from_file = frame is not items
    if is_from_file and not item_table.table.has_header:
        frame = frame.rename(columns={frame.columns[index]: meaning for meaning, index in item_table.columns.items()})
    scored = score_table(context, frame, item_table.columns, item_table.role, method, space, tensor)
    scored.attrs["notes"] = [*item_table.notes, *scored.attrs["notes"]]
    scored.attrs["input_column_count"] = frame.shape[1]
    return scored.reset_index(drop=True) if is_from_file else scored


def run_comparison(
    context: TaskContext,
    datasets: DatasetSource | Sequence[DatasetSource],
    methods: str | Iterable[str] | None,
    spaces: SpaceArgument | Iterable[SpaceArgument] | None,
    table_options: TableOptions,
    *,
    data: str | os.PathLike[str] | None = None,
    save_items: str | os.PathLike[str] | None = None,
    other_outputs: Sequence[Path] = (),
) -> Comparison:
    """Compare each method in each space with human judgements.

    Args:
        context: The memory's tensors and spaces.
        datasets: A catalogue name, a path or a DataFrame, or a list of these.
        methods: The names of the methods, or None for each task's default.
        spaces: The spaces, or None for each method's own. With the data set "all", None adds word2vec and GloVe if
            they are trained.
        table_options: How to read the user's own tables.
        data: A directory that holds the named sets, which are otherwise downloaded.
        save_items: A CSV, TSV or XLSX file for each item's predictions.
        other_outputs: Files that the caller will write. They are checked before the work starts.

    Returns:
        The metrics and each item's predictions.

    Raises:
        InputError: A data set cannot be read, or an option does not apply to it.
        QueryError: A method or a space does not apply to a data set.
        StorageError: An output is also an input, or cannot be written.
    """
    items_path = Path(save_items).expanduser() if save_items else None
    outputs = list(other_outputs)
    if items_path:
        check_table_output(items_path, [])
        outputs.insert(0, items_path)

    sources = list(datasets) if isinstance(datasets, list | tuple) else [datasets]
    data_directory = None if data is None else Path(data).expanduser()
    comparison = compare_models(
        context,
        load_datasets(sources, data_directory, table_options),
        [str(method).lower() for method in to_list(methods or DEFAULT_NAME)],
        to_list(spaces or _list_default_spaces(context, sources)),
        outputs,
    )
    if items_path:
        write_table(comparison.items, items_path, comparison.input_column_indices)
    return comparison


def _list_default_spaces(context: TaskContext, sources: Sequence[object]) -> list[str]:
    """Return the spaces to compare if the user names none."""
    if not any(isinstance(source, str) and source.lower() == ALL_SETS for source in sources):
        return [DEFAULT_NAME]
    trained = context.trained_vectors
    current_names = [name for name in _TRAINED_SPACE_NAMES if name in trained and "outdated" not in trained[name]]
    return [DEFAULT_NAME, *current_names]
