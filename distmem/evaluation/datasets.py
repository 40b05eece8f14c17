"""Define an evaluation set: a table of items with their gold answers."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import pandas

UNNAMED_SET = "items"

DatasetSource: TypeAlias = pandas.DataFrame | str | os.PathLike[str]  # a string is a catalogue name or a path


@dataclass(frozen=True, eq=False)
class Dataset:
    """An evaluation set.

    Attributes:
        name: The set's name in results.
        kind: A key of `EVALUATION_TASKS`.
        items: A row for each item, with the columns that the kind's predictor reads and, for most kinds, `gold`. A set
            of several files also has `part`, and its metric is the mean over the parts.
        files: The files that it was read from.
        training: The training pairs of a set of relations, by `part`, or None for cross-validation.
        notes: How it was read.
        unused_columns: The user's other columns, by the index of `items`.
        is_from_catalogue: Whether it was loaded by name.
    """

    name: str
    kind: str
    items: pandas.DataFrame
    files: tuple[Path, ...] = ()
    training: pandas.DataFrame | None = None
    notes: list[str] = field(default_factory=list)
    unused_columns: pandas.DataFrame | None = None
    is_from_catalogue: bool = False
