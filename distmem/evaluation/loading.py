"""Load evaluation sets from catalogue names, files and DataFrames."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

import pandas

from distmem.errors import InputError
from distmem.evaluation.catalogue import CatalogueEntry, find_sets, list_set_names, locate_file
from distmem.evaluation.datasets import Dataset, DatasetSource
from distmem.evaluation.readers import read_dataset_file
from distmem.evaluation.splits import SPLIT_NAMES, split_dataset
from distmem.evaluation.table_sets import read_table_set
from distmem.formats.tables.frames import make_unique_name
from distmem.formats.tables.layouts import TASK_ALIASES
from distmem.formats.tables.options import TableOptions, format_option

_MAX_SUGGESTIONS = 3


def load_datasets(
    sources: Sequence[DatasetSource], data_directory: Path | None, options: TableOptions
) -> list[Dataset]:
    """Load all the sets that the sources stand for.

    Args:
        sources: Catalogue names, paths and DataFrames.
        data_directory: The directory that holds the named sets, or None to download them.
        options: How to read the user's own tables.

    Returns:
        The sets, each under a unique name. A catalogue set that is named twice is loaded once.

    Raises:
        InputError: A set cannot be read, or an option applies to none of them.
    """
    datasets: dict[str, Dataset] = {}
    for source in sources:
        for dataset in iter_datasets(source, data_directory, options):
            if not (dataset.is_from_catalogue and dataset.name in datasets):
                name = make_unique_name(dataset.name, datasets)
                datasets[name] = replace(dataset, name=name)

    catalogue_count = sum(dataset.is_from_catalogue for dataset in datasets.values())
    if data_directory is not None and not catalogue_count:
        raise InputError(f"`data` ({data_directory}) locates named sets, and only files were given. Drop it.")
    file_options = options.list_specified("columns", "role", "sheet")
    if file_options and datasets and catalogue_count == len(datasets):
        raise InputError(f"{' and '.join(file_options)} cannot apply to a named set. Drop it, or give the file's path.")
    return list(datasets.values())


def iter_datasets(source: DatasetSource, data_directory: Path | None, options: TableOptions) -> Iterator[Dataset]:
    """Load the sets that one source stands for.

    Args:
        source: A DataFrame, a path or a catalogue name. A path or a name may end in a colon and one of `SPLIT_NAMES`.
            An existing file takes precedence.
        data_directory: The directory that holds the named sets, or None to download them.
        options: How to read the user's own tables.

    Yields:
        Each set.

    Raises:
        InputError: There is no such file or set, or it cannot be read.
    """
    if isinstance(source, pandas.DataFrame):
        yield read_table_set(source, options)
        return
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"A data set must be a name, a path or a DataFrame, not {type(source).__name__}.")
    text = os.fspath(source)
    path = Path(source).expanduser()
    base_name, _, split_name = text.rpartition(":")
    if base_name and split_name in SPLIT_NAMES and not path.exists():
        for dataset in iter_datasets(base_name, data_directory, options):
            yield split_dataset(dataset, split_name)
    elif not path.is_file() and (named_sets := find_sets(text.lower())):
        for set_name, entry in named_sets:
            yield _load_named_set(set_name, entry, data_directory, options)
    elif path.is_dir():
        option = format_option("data", path)
        raise InputError(f"{path} is a directory. Name the files in it, or name a set and add {option}.")
    elif path.exists():
        yield replace(read_dataset_file(path, options), name=path.name, files=(path,))
    else:
        suggestions = get_close_matches(text.lower(), list_set_names(), n=_MAX_SUGGESTIONS)
        advice = f"Did you mean: {', '.join(suggestions)}?" if suggestions else "`distmem datasets` lists the names."
        raise InputError(f"There is no file or evaluation set {text!r}. {advice}")


def _load_named_set(name: str, entry: CatalogueEntry, data_directory: Path | None, options: TableOptions) -> Dataset:
    """Load a catalogue set. Of `options`, only `given` applies, and `task` must agree with the catalogue."""
    task = TASK_ALIASES.get(entry.task, entry.task)
    if options.task not in (None, task):
        raise InputError(f"The task of {name} is {task}; got {format_option('task', options.task)}.")
    paths = tuple(locate_file(entry, file, data_directory) for file in entry.get_files(name))
    columns = {"rating": entry.ratings[name]} if name in entry.ratings else {}
    parts = [read_dataset_file(path, TableOptions(task, columns, given=options.given)) for path in paths]
    notes = [note.replace(str(path), name) for path, part in zip(paths, parts, strict=True) for note in part.notes]
    training_part_count = len(parts) // 2 if task == "relations" else 0
    return Dataset(
        name,
        parts[0].kind,
        _concatenate_parts(parts[training_part_count:]),
        files=paths,
        training=_concatenate_parts(parts[:training_part_count]) if training_part_count else None,
        notes=list(dict.fromkeys(notes)),
        is_from_catalogue=True,
    )


def _concatenate_parts(parts: Sequence[Dataset]) -> pandas.DataFrame:
    """Return the items of all `parts`, with each one's index in the column `part`."""
    return pandas.concat([part.items.assign(part=index) for index, part in enumerate(parts)], ignore_index=True)
