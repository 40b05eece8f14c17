"""Convert a table of any task to an evaluation set: from the task's columns to items and gold answers."""

from collections.abc import Callable
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas

from distmem.errors import InputError
from distmem.evaluation.conversion import Conversion, parse_number_column
from distmem.evaluation.datasets import UNNAMED_SET, Dataset
from distmem.evaluation.event_sets import convert_events
from distmem.formats.numbers import parse_number
from distmem.formats.tables.frames import describe_row, get_stripped_text
from distmem.formats.tables.items import ItemTable, read_items
from distmem.formats.tables.labelled import extract_labelled_pairs, normalize_label_case
from distmem.formats.tables.layouts import EVALUATION_LAYOUTS
from distmem.formats.tables.options import TableOptions

ANALOGY_COLUMNS = ["word1", "word2", "word3", "gold"]
RELATION_COLUMNS = ["word1", "word2", "gold"]
ANSWER_SEPARATOR = "/"  # between an analogy's accepted answers, as in BATS
MAX_ANALOGY_PAIRS = 1000  # each pair makes a question with every other pair

_FEATURES_PER_CONCEPT = 10
_BATTIG_CLASS_SIZE = 10


def read_table_set(source: Path | pandas.DataFrame, options: TableOptions) -> Dataset:
    """Read an evaluation set from a table with any of `EVALUATION_LAYOUTS`.

    Args:
        source: A DataFrame, or an XLSX or text file.
        options: The user's options.

    Returns:
        The set, named `UNNAMED_SET`.

    Raises:
        InputError: The table has no interpretation or several, an option does not apply to it, or a cell is invalid.
    """
    if isinstance(source, pandas.DataFrame) and not source.index.is_unique:
        source = source.reset_index(drop=True)
    item_table = read_items(source, options, EVALUATION_LAYOUTS)
    frame = item_table.table.frame
    texts = {meaning: get_stripped_text(frame, index) for meaning, index in item_table.columns.items()}
    conversion = _CONVERTERS[item_table.task](item_table, pandas.DataFrame(texts, frame.index, dtype=object))
    items = conversion.items
    notes = [*item_table.notes, *conversion.notes]
    if not conversion.are_items_rows:
        return Dataset(UNNAMED_SET, conversion.kind, items, notes=notes)

    source_name = item_table.table.source
    if skipped_count := len(frame) - len(items) * conversion.rows_per_item:
        notes.append(f"{source_name}: left out {skipped_count:,} of {len(frame):,} rows, {conversion.skip_reason}.")
    if conversion.kind == "categories" and Path(source_name).stem == "battig":
        items = _select_battig_members(items)
        notes.append(f"{source_name}: took the first {_BATTIG_CLASS_SIZE} unambiguous words of each class.")
    used_indices = [index for meaning, index in item_table.columns.items() if meaning != "pair"]
    unused_indices = [index for index in range(frame.shape[1]) if index not in used_indices]
    return Dataset(UNNAMED_SET, conversion.kind, items, notes=notes, unused_columns=frame.iloc[:, unused_indices])


def _convert_ratings(item_table: ItemTable, cells: pandas.DataFrame) -> Conversion:
    """Convert rated items of fit or similarity, or pairs of a congruent and an incongruent noun."""
    if item_table.role:
        cells = cells.assign(role=item_table.role)
    if "congruent" in cells:
        return Conversion("fit pairs", cells.rename(columns={"congruent": "noun", "incongruent": "rival"}))
    items = cells.drop(columns="rating").assign(gold=parse_number_column(item_table, "rating"))
    word_columns = ["verb", "noun"] if item_table.task == "fit" else ["word1", "word2"]
    is_complete = (items[word_columns] != "").all(axis=1) & items["gold"].notna()
    return Conversion(item_table.task, items[is_complete], "which lack a word or a rating")


def _convert_relations(item_table: ItemTable, cells: pandas.DataFrame) -> Conversion:
    """Convert labelled pairs."""
    pairs = extract_labelled_pairs(item_table)
    return Conversion("relations", pandas.DataFrame(pairs, cells.index, RELATION_COLUMNS, dtype=object))


def _convert_synonyms(_item_table: ItemTable, cells: pandas.DataFrame) -> Conversion:
    """Convert multiple-choice questions, with the answer as each one's first choice."""
    _check_no_empty_cell(cells[["word", "answer", "distractor1"]], "word | answer | other | ...")
    choice_columns = ["answer", *cells.columns.drop(["word", "answer"])]
    choices = [list(filter(None, row)) for row in cells[choice_columns].itertuples(index=False)]
    return Conversion("synonyms", cells[["word"]].assign(choices=choices, gold=0))


def _convert_categories(_item_table: ItemTable, cells: pandas.DataFrame) -> Conversion:
    """Convert words with their classes."""
    cells = cells[(cells["word"] != "") & (cells["category"] != "")]
    items = cells[["word"]].assign(gold=normalize_label_case(cells["category"]))
    return Conversion("categories", items, "which lack a word or a category")


def _convert_analogies(item_table: ItemTable, cells: pandas.DataFrame) -> Conversion:
    """Convert four words a row, or pairs of one relation as in BATS (Gladkova et al. 2016)."""
    if "word3" in cells:
        _check_no_empty_cell(cells, "four words")
        return Conversion("analogy", cells.rename(columns={"word4": "gold"})[ANALOGY_COLUMNS])
    _check_no_empty_cell(cells, "two words")
    if len(cells) > MAX_ANALOGY_PAIRS:
        raise InputError(
            f"{item_table.table.source} has {len(cells):,} pairs of one relation; the limit is {MAX_ANALOGY_PAIRS:,}."
        )
    pairs = cells[["word1", "word2"]].itertuples(index=False)
    questions = [
        (example.word1, example.word2.split(ANSWER_SEPARATOR)[0], target.word1, target.word2)
        for example, target in permutations(pairs, 2)
    ]
    items = pandas.DataFrame(questions, columns=ANALOGY_COLUMNS, dtype=object)
    return Conversion("analogy", items, are_items_rows=False)


def _convert_properties(item_table: ItemTable, cells: pandas.DataFrame) -> Conversion:
    """Convert feature norms to each concept's most frequent features. The concept bat_(animal) is queried as bat."""
    _check_no_empty_cell(cells[["concept", "feature"]], "a concept and a feature")
    if "count" in cells:
        cells = cells.assign(count=parse_number_column(item_table, "count"))
        cells = cells.sort_values("count", ascending=False, kind="stable")
    rows = [
        (concept.partition("_(")[0], list(group["feature"].head(_FEATURES_PER_CONCEPT)))
        for concept, group in cells.groupby("concept")
    ]
    return Conversion("properties", pandas.DataFrame(rows, columns=["word", "gold"]), are_items_rows=False)


def _convert_alternations(_item_table: ItemTable, cells: pandas.DataFrame) -> Conversion:
    """Convert verbs that are marked as having, or lacking, the causative-inchoative alternation."""
    is_marked = cells[["inch", "noninch"]].map(parse_number) == 1
    items = cells[["verb"]].assign(gold=is_marked["inch"])
    return Conversion("alternation", items[is_marked.any(axis=1)], "which have 1 in neither inch nor non_inch")


def _select_battig_members(items: pandas.DataFrame) -> pandas.DataFrame:
    """Return the first members of each class that are single words and belong to no other class."""
    items = items.drop_duplicates()
    is_usable = ~items["word"].duplicated(keep=False) & ~items["word"].str.contains(" ")
    return items[is_usable].groupby("gold").head(_BATTIG_CLASS_SIZE)


def _check_no_empty_cell(cells: pandas.DataFrame, expected_format: str) -> None:
    """Raise `InputError` for the first row that has an empty cell."""
    row_indices = np.flatnonzero((cells == "").any(axis=1))
    if len(row_indices):
        raise InputError(f"{describe_row(cells, row_indices[0])}: expected {expected_format}, but a cell is empty.")


# By task. Each takes the table and the stripped text of its columns, named by meaning.
_CONVERTERS: dict[str, Callable[[ItemTable, pandas.DataFrame], Conversion]] = {
    "fit": _convert_ratings,
    "events": convert_events,
    "similarity": _convert_ratings,
    "relations": _convert_relations,
    "synonyms": _convert_synonyms,
    "categories": _convert_categories,
    "analogies": _convert_analogies,
    "properties": _convert_properties,
    "alternation": _convert_alternations,
}
