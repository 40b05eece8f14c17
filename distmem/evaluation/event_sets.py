"""Convert a table of whole events or sentences to items with a rating, a binary label or a less plausible rival."""

import numpy as np
import pandas

from distmem.errors import InputError
from distmem.evaluation.conversion import Conversion, parse_number_column
from distmem.formats.numbers import is_missing, parse_number
from distmem.formats.tables.frames import describe_row, get_stripped_text
from distmem.formats.tables.items import ItemTable
from distmem.formats.tables.layouts import EVENT_ROLES
from distmem.formats.tables.published_events import READING_HEADINGS
from distmem.readers.delimited import normalize_header

EVENT_MEANINGS = ("sentence", "target", "verb", *EVENT_ROLES)
RIVAL_PREFIX = "rival_"  # of the columns of a pair's less plausible event

_POSITIVE_LABELS = frozenset("true yes plausible typical congruent canonical".split())
_NEGATIVE_LABELS = frozenset("false no implausible atypical incongruent reversed".split())
_PAIR_HEADINGS = ("pair", "pairid")
# These identify pairs only if they join most rows into pairs of a plausible and an implausible one.
_ITEM_HEADINGS = ("item", "itemid", "itemno", "itemnum", "itemnumber")
_PAIR_SIZE = 2


def convert_events(item_table: ItemTable, cells: pandas.DataFrame) -> Conversion:
    """Convert a table whose task is events.

    Args:
        item_table: The table and its interpretation.
        cells: The stripped text of its columns, named by meaning.

    Returns:
        Pairs if a column identifies them, and otherwise labelled items if the judgements are binary, or rated items.

    Raises:
        InputError: A judgement is invalid, all labels are equal, or a pair does not have two different rows.
    """
    if "implausible" in cells:
        items = cells.rename(columns={"plausible": "sentence", "implausible": f"{RIVAL_PREFIX}sentence"})
        return Conversion("event pairs", items[(items != "").all(axis=1)], "which lack a sentence")

    gold = _parse_judgements(item_table, cells)
    events = cells[[meaning for meaning in EVENT_MEANINGS if meaning in cells]]
    gold[events["sentence" if "sentence" in events else "verb"] == ""] = np.nan
    is_complete = ~np.isnan(gold)
    values = set(gold[is_complete].tolist())
    is_binary = values <= {0, 1}
    if is_binary and len(values) == 1:
        raise InputError(f"{item_table.table.source}: all rows have the same label, so there is nothing to tell apart.")

    pair_column = item_table.columns.get("pair")
    if pair_column is None and is_binary:
        pair_column = _find_pair_column(item_table, gold)
    if pair_column is not None:
        return _convert_pairs(item_table, events, gold, pair_column)
    items = events.assign(gold=gold)[is_complete]
    skip_reason = "which lack an event or a judgement"
    if READING_HEADINGS.issubset(item_table.table.headings) and not is_binary:
        note = f"{item_table.table.source}: every word is an item, and only the nouns that are arguments are covered."
        return Conversion("running text", items, skip_reason, notes=(note,))
    return Conversion("event labels" if is_binary else "events", items, skip_reason)


def _parse_judgements(item_table: ItemTable, cells: pandas.DataFrame) -> np.ndarray:
    """Return the ratings, or 1 and 0 for the labels, with NaN for a missing one."""
    texts = cells["label" if "label" in cells else "rating"]
    labels = np.array(list(map(_parse_label, texts)), float)
    is_invalid = np.isnan(labels) & ~np.array(list(map(is_missing, texts)), bool)
    if not is_invalid.any():
        return labels
    has_word_labels = not (_POSITIVE_LABELS | _NEGATIVE_LABELS).isdisjoint(map(normalize_header, texts))
    if "rating" in cells and not has_word_labels:
        return parse_number_column(item_table, "rating")
    index = int(is_invalid.argmax())
    raise InputError(
        f"{describe_row(cells, index)}: the label {texts.iloc[index]!r} is not binary. Use 1 and 0, true and false, or "
        'plausible and implausible; or name a column of numeric ratings with `columns={"rating": "NAME"}`.'
    )


def _parse_label(text: str) -> float:
    """Return 1 for a positive label, 0 for a negative one, and otherwise NaN."""
    number = parse_number(text)
    if number == 1 or normalize_header(text) in _POSITIVE_LABELS:
        return 1
    return 0 if number == 0 or normalize_header(text) in _NEGATIVE_LABELS else np.nan


def _find_pair_column(item_table: ItemTable, gold: np.ndarray) -> int | None:
    """Return the index of the column that is named after pairs, or of the column of items if those are pairs."""
    headings = item_table.table.headings
    for heading in filter(headings.__contains__, (*_PAIR_HEADINGS, *_ITEM_HEADINGS)):
        index = headings.index(heading)
        groups = _group_rows(item_table, index, gold).values()
        paired_row_count = sum(len(indices) for indices in groups if _is_pair(gold, indices))
        if heading in _PAIR_HEADINGS or paired_row_count > sum(map(len, groups)) / 2:
            return index
    return None


def _group_rows(item_table: ItemTable, column_index: int, gold: np.ndarray) -> dict[str, list[int]]:
    """Return the row indices by their value in one column, without the groups that have no judgement."""
    groups: dict[str, list[int]] = {}
    for index, name in enumerate(get_stripped_text(item_table.table.frame, column_index)):
        groups.setdefault(name.casefold(), []).append(index)
    return {name: indices for name, indices in groups.items() if not np.isnan(gold[indices]).all()}


def _is_pair(gold: np.ndarray, indices: list[int]) -> bool:
    """Return whether `indices` are two rows whose judgements are different or missing."""
    return len(indices) == _PAIR_SIZE and gold[indices[0]] != gold[indices[1]]


def _convert_pairs(item_table: ItemTable, events: pandas.DataFrame, gold: np.ndarray, column_index: int) -> Conversion:
    """Join each pair's less plausible event to the row of the more plausible one."""
    label = item_table.table.labels[column_index]
    better_indices = []
    worse_indices = []
    for name, indices in _group_rows(item_table, column_index, gold).items():
        if not name or not _is_pair(gold, indices):
            raise InputError(
                f"{describe_row(events, indices[0])}: a pair needs two rows with different judgements, and the rows "
                f"with {name!r} in the column {label!r} are not such a pair. Correct them, or rename the column."
            )
        if not np.isnan(gold[indices]).any():
            worse_index, better_index = sorted(indices, key=gold.__getitem__)
            better_indices.append(better_index)
            worse_indices.append(worse_index)
    items = events.iloc[better_indices]
    rivals = events.iloc[worse_indices].add_prefix(RIVAL_PREFIX).set_axis(items.index)
    note = f"{item_table.table.source}: the column {label} joins the rows into {len(items):,} pairs."
    skip_reason = "whose pair lacks an event or a judgement"
    return Conversion("event pairs", items.join(rivals), skip_reason, rows_per_item=_PAIR_SIZE, notes=(note,))
