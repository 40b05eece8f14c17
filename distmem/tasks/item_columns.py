"""Build the columns and notes that `score` adds to a user's table."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas

from distmem.corpus.vocabulary import Vocabulary
from distmem.formats.tables.frames import append_columns
from distmem.tasks.fit.evidence import count_evidence
from distmem.tasks.fit.model import FitModel
from distmem.tasks.fit.percentiles import compute_item_percentiles
from distmem.tasks.fit.scoring import FitScores
from distmem.tasks.resolution.statuses import APPROXIMATE, SCORED, Statuses


def append_results(
    table: pandas.DataFrame, new_columns: Mapping[str, object], statuses: Statuses, notes: Sequence[str]
) -> pandas.DataFrame:
    """Add the results to a copy of a table.

    Args:
        table: The user's items.
        new_columns: The values by column name.
        statuses: The status of each row.
        notes: The notes on the scores. Repeats are dropped.

    Returns:
        The copy, with `notes` and the coverage in `attrs["notes"]`.
    """
    scored_table = append_columns(table, new_columns)
    scored_table.attrs["notes"] = [*dict.fromkeys(notes), _summarize_coverage(statuses)]
    return scored_table


def build_evidence_columns(model: FitModel, scores: FitScores) -> dict[str, object]:
    """Build the columns that put the scores of single arguments in context.

    Args:
        model: The model that scored the items.
        scores: The items.

    Returns:
        The frequencies, the counts and the percentile of each item, by column name.
    """
    slot_counts, tuple_counts = count_evidence(scores)
    return {
        "verb_frequency": _get_frequencies(model.vocabulary, scores.head_ids),
        "noun_frequency": _get_frequencies(model.vocabulary, scores.filler_ids),
        "slot_count": to_nullable(slot_counts),
        "tuple_count": to_nullable(tuple_counts),
        "percentile": compute_item_percentiles(model, scores),
    }


def get_labels(vocabulary: Vocabulary, word_ids: np.ndarray) -> np.ndarray:
    """Look up the labels of words.

    Args:
        vocabulary: The memory's words.
        word_ids: The words, with -1 for none; int, shape (n,).

    Returns:
        Each label, or None; object, shape (n,).
    """
    return np.array([*vocabulary.words, None], object)[word_ids]


def to_nullable(counts: np.ndarray) -> pandas.arrays.IntegerArray:
    """Convert counts to a column of integers that can be missing.

    Args:
        counts: The counts, with -1 for none; int, shape (n,).

    Returns:
        The counts, with a missing value for each -1.
    """
    return pandas.arrays.IntegerArray(counts, counts < 0)


def _summarize_coverage(statuses: Statuses) -> str:
    """Return the note that counts the rows of each status."""
    status_counts = Counter(statuses.names.tolist())
    approximate_count = status_counts.pop(APPROXIMATE, 0)
    scored_count = status_counts.pop(SCORED, 0) + approximate_count
    summary = f"Scored {scored_count:,} of {len(statuses.names):,}"
    if approximate_count:
        summary += f", of which approximate: {approximate_count:,}"
    for status, count in status_counts.items():
        summary += f"; {status}: {count:,}"
    return f"{summary}."


def _get_frequencies(vocabulary: Vocabulary, word_ids: np.ndarray) -> pandas.arrays.IntegerArray:
    """Return the corpus frequency of each word id, or a missing value for -1."""
    if not len(vocabulary.form):  # an imported memory has no frequencies
        return to_nullable(np.full(len(word_ids), -1))
    return to_nullable(np.append(vocabulary.frequency, -1)[word_ids])
