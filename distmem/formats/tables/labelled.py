"""Read pairs of words that are labelled with their relations."""

import os
import unicodedata
from collections.abc import Hashable, Iterable, Mapping, Sequence

import pandas

from distmem.errors import InputError
from distmem.formats.tables.frames import describe_row, get_stripped_text
from distmem.formats.tables.items import ItemTable, read_items
from distmem.formats.tables.layouts import RELATIONS
from distmem.formats.tables.options import parse_table_options
from distmem.formats.tables.reader import TableSource


class LabelledPairs(list[tuple[str, str, str]]):
    """A list of (word1, word2, label).

    Attributes:
        notes: How the pairs were read. The first note states the task and the columns.
    """

    def __init__(self, pairs: Iterable[tuple[str, str, str]], notes: list[str]) -> None:
        super().__init__(pairs)
        self.notes = notes


def read_labelled(
    source: TableSource | Iterable[Sequence[str]],
    columns: Mapping[str, Hashable] | None = None,
    sheet: str | None = None,
) -> LabelledPairs:
    """Read training pairs.

    Args:
        source: A path, a DataFrame or a list of (word1, word2, label).
        columns: Column names by meaning, where the aliases do not find them.
        sheet: The worksheet of an XLSX file.

    Returns:
        The pairs, with notes.

    Raises:
        InputError: `source` cannot be read, its columns are missing or ambiguous, or a cell is empty.
    """
    if not isinstance(source, str | os.PathLike | pandas.DataFrame):
        source = _convert_to_frame(source)
    options = parse_table_options(columns=columns, sheet=sheet)
    return extract_labelled_pairs(read_items(source, options, [RELATIONS]))


def extract_labelled_pairs(items: ItemTable) -> LabelledPairs:
    """Extract the rows of a table of relations.

    Args:
        items: A table with the layout `RELATIONS`.

    Returns:
        The pairs, with one spelling for each label.

    Raises:
        InputError: A word or a label is empty.
    """
    frame = items.table.frame
    first_words = get_stripped_text(frame, items.columns["word1"])
    second_words = get_stripped_text(frame, items.columns["word2"])
    labels = normalize_label_case(get_stripped_text(frame, items.columns["label"]))
    pairs = LabelledPairs(zip(first_words, second_words, labels, strict=True), items.notes)
    for index, pair in enumerate(pairs):
        if not all(pair):
            raise InputError(f"{describe_row(frame, index)}: a labelled pair needs two words and a label.")
    return pairs


def normalize_label_case(labels: Iterable[str]) -> list[str]:
    """Give one spelling to labels that differ only in case, Unicode form or a final period.

    Args:
        labels: The label of each item.

    Returns:
        Each label in the spelling of its first occurrence.
    """
    spellings: dict[str, str] = {}
    unified_labels = []
    for label in labels:
        key = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
        unified_labels.append(spellings.setdefault(key, label))
    return unified_labels


def _convert_to_frame(rows: object) -> pandas.DataFrame:
    """Return `rows` as a DataFrame of at least three columns."""
    message = "The labelled pairs must be a file, a DataFrame or a list of (word1, word2, label)."
    try:
        frame = pandas.DataFrame(rows)
    except (TypeError, ValueError):
        raise InputError(message) from None
    if frame.shape[1] < len(RELATIONS.required):
        raise InputError(message)
    return frame
