"""Define what the converters from a table to evaluation items share."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas

from distmem.formats.numbers import parse_numbers
from distmem.formats.tables.frames import describe_row, get_column_values
from distmem.formats.tables.items import ItemTable


class Conversion(NamedTuple):
    """The items of a table.

    Attributes:
        kind: A key of `EVALUATION_TASKS`.
        items: The items.
        skip_reason: Why a row may have been dropped.
        are_items_rows: Whether each item has the index of one row of the table.
        rows_per_item: The number of the table's rows that such an item is made of.
        notes: How the rows were interpreted.
    """

    kind: str
    items: pandas.DataFrame
    skip_reason: str = ""
    are_items_rows: bool = True
    rows_per_item: int = 1
    notes: tuple[str, ...] = ()


def parse_number_column(item_table: ItemTable, meaning: str) -> np.ndarray:
    """Parse a column of numbers.

    Args:
        item_table: The table and its interpretation.
        meaning: A key of `item_table.columns`.

    Returns:
        Floats of shape (row_count,), with NaN for a missing value.

    Raises:
        InputError: A cell is not a number, or is ambiguous.
    """
    table = item_table.table
    values = get_column_values(table.frame, item_table.columns[meaning], "")
    return np.array(parse_numbers(values, meaning, partial(describe_row, table.frame), table.separator))
