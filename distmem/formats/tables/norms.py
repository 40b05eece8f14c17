"""Read a table of lexical norms: a word on each row, and numeric columns such as concreteness."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from distmem.corpus.words import normalize_user_word
from distmem.errors import InputError
from distmem.formats.numbers import parse_numbers
from distmem.formats.tables.columns import describe_columns, find_named_column, join_labels
from distmem.formats.tables.frames import describe_row, get_column_text, get_column_values
from distmem.formats.tables.reader import Table, TableSource, read_table
from distmem.readers.delimited import normalize_header

# In order of precedence.
_WORD_HEADINGS = ("word", "words", "lemma", "noun", "nouns", "concept", "spelling", "item")


class Norms(NamedTuple):
    """Some columns of a user's norms.

    Attributes:
        table: The whole table.
        words: The word of each row, in the stored spelling.
        values: The requested columns by name, with NaN for a missing cell; shape (n_rows,).
    """

    table: Table
    words: list[str]
    values: dict[str, np.ndarray]


def read_norms(source: TableSource, names: Sequence[str], sheet: str | None = None) -> Norms:
    """Read the words and some numeric columns of a table.

    Args:
        source: A path or a DataFrame.
        names: The columns. Letter case and punctuation are ignored.
        sheet: The worksheet of an XLSX file.

    Returns:
        The norms.

    Raises:
        InputError: `source` cannot be read, a column is missing or ambiguous, or a cell is not a number.
    """
    table = read_table(source, partial(_is_header, names=names), sheet)
    words = list(map(normalize_user_word, get_column_text(table.frame, _find_word_column(table))))
    values = {}
    for name in names:
        cells = get_column_values(table.frame, find_named_column(table, name, "within"), "")
        values[name] = np.array(parse_numbers(cells, name, partial(describe_row, table.frame), table.separator))
    return Norms(table, words, values)


def _is_header(cells: list[str], names: Sequence[str]) -> bool:
    """Return whether a row of several cells names the column of words or one of `names`."""
    headings = [heading for heading in map(normalize_header, cells) if heading]
    return len(headings) > 1 and not {*_WORD_HEADINGS, *map(normalize_header, names)}.isdisjoint(headings)


def _find_word_column(table: Table) -> int:
    """Return the index of the column with the first of `_WORD_HEADINGS` that the table has."""
    for word_heading in _WORD_HEADINGS:
        indices = [index for index, heading in enumerate(table.headings) if heading == word_heading]
        if len(indices) > 1:
            raise InputError(f"{table.source}: {join_labels(table, indices)} could each hold the words. Rename one.")
        if indices:
            return indices[0]
    raise InputError(f"{table.source}: the norms need a column named word, but have {describe_columns(table)}.")
