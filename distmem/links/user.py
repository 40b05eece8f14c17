"""Adapt a user's function to a link scheme, and validate what it returns."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.errors import DistmemError
from distmem.links.graph import SyntaxGraph
from distmem.links.role_definitions import INVERSE_SUFFIX
from distmem.links.scheme import Scheme
from distmem.links.tuples import Tuples
from distmem.numeric.categorical import Categorical

UserRows: TypeAlias = np.ndarray | Sequence[int]
UserTuples: TypeAlias = tuple[UserRows, str | Sequence[str] | Categorical, UserRows]
UserScheme: TypeAlias = Callable[[ParsedCorpus], UserTuples]


def wrap_user_scheme(name: str, function: UserScheme) -> Scheme:
    """Create a scheme from a user's function.

    Args:
        name: The scheme's name, for error messages.
        function: Takes a shard, and returns the rows of the first words, the links (or one link for all) and the rows
            of the second words.

    Returns:
        A scheme whose `find_tuples` raises `DistmemError` if `function` returns anything else.
    """
    return Scheme(partial(_find_user_tuples, name, function))


def _find_user_tuples(name: str, function: UserScheme, syntax: SyntaxGraph) -> Tuples:
    """Call `function`, and move each row to the token that represents its hyphen chain."""
    result = function(syntax.corpus)
    try:
        tuples = _convert_tuples(result)
        is_valid = _is_valid(tuples, len(syntax.corpus))
    except (TypeError, ValueError):
        is_valid = False
    if not is_valid:
        raise DistmemError(
            f"The scheme {name!r} must return (w1, link, w2) of one length: row numbers of the corpus that it was "
            "given, link names that do not end in -1 (or one name for all), and row numbers."
        )
    representative = syntax.words.representative
    return Tuples(representative[tuples.w1], tuples.link, representative[tuples.w2])


def _convert_tuples(result: UserTuples) -> Tuples:
    """Convert a user's three columns to arrays and a `Categorical`."""
    first_rows, links, second_rows = result
    w1 = _convert_rows(first_rows)
    if isinstance(links, str):
        links = [links] * len(w1)
    if not isinstance(links, Categorical):
        links = Categorical.from_strings(links)
    return Tuples(w1, links, _convert_rows(second_rows))


def _convert_rows(rows: UserRows) -> np.ndarray:
    """Convert rows to an array. An empty list would otherwise get a float dtype."""
    return np.asarray(rows) if len(rows) else np.zeros(0, int)


def _is_valid(tuples: Tuples, token_count: int) -> bool:
    """Return whether the columns have one length, rows within the shard, and names of direct links."""
    for rows in (tuples.w1, tuples.w2):
        if rows.shape != (len(tuples.link),) or rows.dtype.kind not in "iu":
            return False
        if ((rows < 0) | (rows >= token_count)).any():
            return False
    return all(isinstance(link, str) and link and not link.endswith(INVERSE_SUFFIX) for link in tuples.link.labels)
