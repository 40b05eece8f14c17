"""Evaluate `where` clauses, which restrict the words that a result may contain."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from distmem.corpus.vocabulary import Vocabulary
from distmem.corpus.words import POS_NAMES, split_word
from distmem.errors import QueryError, make_no_corpus_error, make_unknown_name_error
from distmem.query.nodes import Condition, Conjunction
from distmem.query.parser import parse_conditions
from distmem.spaces.space import Space

WhereArgument = str | Conjunction  # text from Python, or a syntax tree from a query

PROPERTIES = ("frequency", "length", "pos")
WHERE_NOTE = "CONDITIONS are on frequency, length and pos: where frequency > 50 and length <= 6 and pos = noun."

_EQUALITY_OPERATORS = ("=", "==", "!=")
_OPERATORS: dict[str, Callable[[np.ndarray, Any], np.ndarray]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
}


class _RowProperties(NamedTuple):
    """The data that conditions read about the rows of one space.

    Attributes:
        vocabulary: The vocabulary that `word_ids` refers to.
        word_ids: The words that have a row.
        rows: The row that stands for each of `word_ids`.
        lengths: The length of every row's label, without its part of speech.
    """

    vocabulary: Vocabulary
    word_ids: np.ndarray
    rows: np.ndarray
    lengths: np.ndarray


_ROW_PROPERTIES = WeakKeyDictionary[Space, _RowProperties]()


def mask_allowed_words(vocabulary: Vocabulary, where: WhereArgument | None) -> np.ndarray:
    """Find the words that meet the conditions.

    Args:
        vocabulary: The words to test.
        where: Conditions such as "frequency > 50 and pos = noun", or None to allow every word.

    Returns:
        A boolean array of shape (word_count,).

    Raises:
        QueryError: A condition is malformed, or needs a corpus that the memory lacks.
    """
    is_allowed = np.ones(len(vocabulary.words), bool)
    if where is not None:
        for condition in _list_conditions(where):
            is_allowed &= _evaluate_condition(vocabulary, condition)
    return is_allowed


def filter_rows(vocabulary: Vocabulary, space: Space, where: WhereArgument | None) -> np.ndarray | None:
    """Find the rows of a space that meet the conditions.

    A word form has the frequency and the part of speech of its lemma. A row outside the vocabulary, such as a
    function word, has neither, and fails every condition on them that excludes a word.

    Args:
        vocabulary: The source of frequencies and parts of speech.
        space: The space whose rows are tested.
        where: Conditions such as "frequency > 50 and pos = noun", or None to allow every row.

    Returns:
        A boolean array of shape (row_count,), or None if every row is allowed.

    Raises:
        QueryError: A condition is malformed, or needs a corpus that the memory lacks.
    """
    if where is None:
        return None
    properties = _ROW_PROPERTIES.get(space)
    if properties is None or properties.vocabulary is not vocabulary:
        properties = _compute_row_properties(vocabulary, space)
        _ROW_PROPERTIES[space] = properties
    is_row_allowed = np.ones(len(space.rows), bool)
    is_word_allowed = np.ones(len(vocabulary.words), bool)
    for condition in _list_conditions(where):
        meets_condition = _evaluate_condition(vocabulary, condition)  # also validates a condition on length
        if condition.name == "length":
            is_row_allowed &= _OPERATORS[condition.comparison](properties.lengths, condition.value)
        else:
            is_word_allowed &= meets_condition
    if not is_word_allowed.all():
        allowed_rows = properties.rows[is_word_allowed[properties.word_ids]]
        is_row_allowed &= np.bincount(allowed_rows, minlength=len(is_row_allowed)) > 0
    return None if is_row_allowed.all() else is_row_allowed


def _list_conditions(where: WhereArgument) -> tuple[Condition, ...]:
    """Return the conditions of `where`, parsing it if it is text."""
    conjunction = where if isinstance(where, Conjunction) else parse_conditions(where)
    return conjunction.conditions


def _evaluate_condition(vocabulary: Vocabulary, condition: Condition) -> np.ndarray:
    """Return the mask of the words that meet one condition."""
    if condition.name not in PROPERTIES:
        raise make_unknown_name_error("property of a word", condition.name, PROPERTIES)
    compare = _OPERATORS[condition.comparison]
    if condition.name == "pos":
        pos = POS_NAMES.get(str(condition.value).lower())
        if pos is None or condition.comparison not in _EQUALITY_OPERATORS:
            raise QueryError(f"pos takes = or != and then noun, verb or adjective; got {str(condition)!r}.")
        return compare(vocabulary.has_pos(pos), True)
    if condition.name == "frequency" and not len(vocabulary.form):
        raise make_no_corpus_error("A word's frequency")
    if isinstance(condition.value, str):
        raise QueryError(f"{condition.name} is compared with a number, not {condition.value!r}.")
    values = vocabulary.frequency if condition.name == "frequency" else vocabulary.lengths
    return compare(values, condition.value)


def _compute_row_properties(vocabulary: Vocabulary, space: Space) -> _RowProperties:
    """Match the rows of `space` with words. The row of a word form stands for the form's most frequent lemma."""
    word_ids = np.arange(len(vocabulary.words))
    rows = space.get_row_mapper(vocabulary.words)(word_ids)
    if not space.has_parts_of_speech and len(vocabulary.form):
        order = np.argsort(-vocabulary.form_count, kind="stable")
        codes, first_indices = np.unique(vocabulary.form.codes[order], return_index=True)
        form_rows = (space.rows.find_index(vocabulary.form.labels[code]) for code in codes.tolist())
        word_ids = np.append(word_ids, vocabulary.form_word[order[first_indices]])
        rows = np.append(rows, [-1 if row is None else row for row in form_rows])
    lengths = np.fromiter((len(split_word(str(label))[0]) for label in space.rows), int, len(space.rows))
    has_row = rows >= 0
    return _RowProperties(vocabulary, word_ids[has_row], rows[has_row], lengths)
