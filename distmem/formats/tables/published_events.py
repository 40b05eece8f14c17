"""Recognize the published sets of events whose layouts are their own, and adapt them to the general layouts."""

import json
from collections.abc import Hashable, Mapping
from dataclasses import replace
from statistics import fmean

from distmem.errors import InputError
from distmem.formats.tables.frames import append_columns, describe_row, get_stripped_text
from distmem.formats.tables.options import TableOptions
from distmem.formats.tables.reader import Table

PAP_HEADINGS = frozenset({"event", "originallabel", "rating"})
_ARGUMENT_ROLES_HEADINGS = frozenset({"item", "sentence", "contexthad", "type", "plausibility"})
READING_HEADINGS = frozenset({"word", "sentence", "contextlength", "n400"})
_PAP_WORD_COLUMNS = ("agent", "verb", "patient")


def adapt_published_table(table: Table, options: TableOptions, needs_ratings: bool) -> tuple[Table, TableOptions]:
    """Give a published set, which is recognized by its header, the columns of a table of events or sentences.

    Args:
        table: Any table.
        options: The user's options. Their `columns` take precedence.
        needs_ratings: Whether the table is evaluated, and not only scored.

    Returns:
        The table and the options to read it with. For any other table, they are `table` and `options`.

    Raises:
        InputError: A cell of PAP is malformed.
    """
    headings = set(table.headings)
    if options.task not in (None, "events"):
        return table, options
    if headings >= PAP_HEADINGS and "verb" not in headings:
        table = _expand_pap_cells(table)
        return table, _map_columns(options, {"rating": table.labels[-1]} if needs_ratings else {})
    if headings >= READING_HEADINGS:  # de Varda, Marelli and Amenta (2024)
        rating = {"rating": "N400"} if needs_ratings else {}
        return table, _map_columns(options, {"sentence": "sentence", "target": "word", **rating})
    if headings >= _ARGUMENT_ROLES_HEADINGS and needs_ratings and not options.columns:
        return _select_reversals(table), _map_columns(options, {"pair": "item"})
    return table, options


def _map_columns(options: TableOptions, columns: Mapping[str, Hashable]) -> TableOptions:
    """Return `options` with `columns` for the meanings that it does not map."""
    return replace(options, columns={**columns, **options.columns})


def _expand_pap_cells(table: Table) -> Table:
    """Append the three words of each event of PAP (Eichel and Schulte im Walde 2023), and then its mean rating."""
    events = get_stripped_text(table.frame, table.headings.index("event"))
    rating_lists = get_stripped_text(table.frame, table.headings.index("rating"))
    new_columns: dict[str, list[str | float]] = {name: [] for name in (*_PAP_WORD_COLUMNS, "mean_rating")}
    for index, (event, rating_list) in enumerate(zip(events, rating_lists, strict=True)):
        try:
            for name, word in zip(_PAP_WORD_COLUMNS, event.split(), strict=True):
                new_columns[name].append(word)
            new_columns["mean_rating"].append(fmean(json.loads(rating_list)))
        except (ValueError, TypeError, RecursionError):
            raise InputError(
                f"{describe_row(table.frame, index)}: expected an event of three words and a list of ratings, "
                f"such as [4, 5]; got {event!r} and {rating_list!r}."
            ) from None
    return replace(table, frame=append_columns(table.frame, new_columns))


def _select_reversals(table: Table) -> Table:
    """Select the role reversals, without the column `target`, so that only the raw sentences are scored."""
    item_types = get_stripped_text(table.frame, table.headings.index("type"))
    is_reversal = [item_type == "reversal" for item_type in item_types]
    frame = table.frame.loc[is_reversal, [heading != "target" for heading in table.headings]]
    note = f"{table.source}: took the {len(frame):,} of {len(item_types):,} rows whose type is reversal."
    return replace(table, frame=frame, notes=(*table.notes, note))
