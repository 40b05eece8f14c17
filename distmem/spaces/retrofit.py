"""Retrofitting (Faruqui et al. 2015), which moves vectors towards their neighbours in a lexicon."""

import logging
import re
from collections.abc import Iterable
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from distmem.corpus.words import PARTS_OF_SPEECH, normalize_user_word, split_word
from distmem.errors import InputError
from distmem.readers.lines import read_lines
from distmem.runtime.settings import Iterations, validate_settings
from distmem.spaces.space import Space
from distmem.spaces.universal_tags import normalize_label

_RowsByPos = dict[str | None, int]

_SEPARATOR = re.compile(r'[\s,;:"]+')

logger = logging.getLogger(__name__)


@validate_settings("retrofit")
def retrofit_space(space: Space, lexicon: str | Path, iterations: Iterations = 10) -> Space:
    """Replace each vector, repeatedly, with the mean of its original unit vector and its neighbours' mean vector.

    Args:
        space: A dense space.
        lexicon: A text file, where each line has a word and then its neighbours. A word without a part of speech
            stands for all that it has in `space`.
        iterations: The number of updates.

    Returns:
        A space with the same labels. A word without neighbours keeps its unit vector.

    Raises:
        QueryError: `iterations` is invalid, or `space` is sparse.
        InputError: The lexicon cannot be read, or connects no two rows of `space`.
    """
    space.require_dense("retrofit")
    edges = _read_edges(Path(lexicon), space)
    moved_rows = np.unique(edges[:, 0])
    row_count = len(space.rows)
    adjacency = csr_array((np.ones(len(edges), space.matrix.dtype), edges.T), (row_count, row_count))[moved_rows]
    degrees = adjacency.sum(axis=1)[:, None]
    vectors = space.compute_unit_rows()
    original_vectors = vectors[moved_rows]
    for _ in range(iterations):
        vectors[moved_rows] = (original_vectors + adjacency @ vectors / degrees) / 2
    logger.info("The lexicon moved %s of %s vectors.", f"{len(moved_rows):,}", f"{row_count:,}")
    return Space(vectors, space.rows, space.columns, f"retrofit({space.name})")


def _read_edges(path: Path, space: Space) -> np.ndarray:
    """Return the lexicon's distinct (row, neighbour's row) pairs in order, as an array of shape (n, 2)."""
    match_entry = cache(partial(_match_entry, space))
    edges: set[tuple[int, int]] = set()
    for line in read_lines(path):
        if line.text.startswith("#"):
            continue
        entries = list(filter(None, _SEPARATOR.split(line.text)))
        for neighbour in entries[1:]:
            edges.update(_pair_rows(match_entry(entries[0]), match_entry(neighbour)))
    pairs = sorted((row, neighbour_row) for row, neighbour_row in edges if row != neighbour_row)
    if not pairs:
        raise InputError(f"{path}: no line has a word and a neighbour that are both in {space.name}.")
    return np.array(pairs)


def _match_entry(space: Space, entry: str) -> _RowsByPos:
    """Return the row of a lexicon entry for each part of speech that it can have."""
    word = normalize_user_word(normalize_label(entry)).replace("_", "-")
    _, pos = split_word(word)
    labels = [word] if pos else [entry, word, *(f"{word}-{suffix}" for suffix in PARTS_OF_SPEECH)]
    rows = space.match_words(labels[::-1])  # reversed, so that an earlier label overwrites a later one below
    return {split_word(str(space.rows[row]))[1]: row for row in rows if row >= 0}


def _pair_rows(word_rows: _RowsByPos, neighbour_rows: _RowsByPos) -> Iterable[tuple[int, int]]:
    """Pair the rows that share a part of speech or, if there are none, all rows."""
    same_pos_pairs = [(word_rows[pos], neighbour_rows[pos]) for pos in word_rows.keys() & neighbour_rows.keys()]
    return same_pos_pairs or product(word_rows.values(), neighbour_rows.values())
