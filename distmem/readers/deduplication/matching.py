"""Decide which repeated sentences to drop.

A *segment* is a paragraph, a document or an input, given by its bounds among the sentences. Only the later of two
segments needs paragraph bounds, and the first occurrence of a sentence is always kept. So the stored parse is all that
`add` needs in order to decide as `build` does.

A sentence that occurs once takes part only through the size of its segments. The arrays here therefore have one *row*
for each occurrence of a repeated sentence, as in `Repeats`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from distmem.numeric.arrays import compute_offsets, concatenate_ranges
from distmem.readers.deduplication.fingerprints import hash_sequences
from distmem.readers.deduplication.outline import Outline
from distmem.readers.deduplication.repeats import BLOCK_SIZE, Repeats, find_repeats

MIN_REPEAT_WORDS = 12  # a shorter paragraph or document may recur in natural text
MIN_STRING_WORDS = 4  # the same for a string or a Doc, which the caller has declared to be a document
MAX_SENTENCE_OCCURRENCES = 100  # of a sentence of MIN_REPEAT_WORDS or more, inside differing paragraphs
MIN_VERSION_OVERLAP = 0.75  # the fraction of its sentences that a version shares with the original
MIN_SAME_NAME_OVERLAP = 0.5  # the same for two inputs of the same name
MIN_ORDERED_FRACTION = 0.75  # of the shared sentences, those that follow each other as in the original

_KEPT = -1


class Duplicates:
    """The sentences to drop.

    Args:
        indices: Their indices, ascending.
    """

    def __init__(self, indices: np.ndarray) -> None:
        self.indices = indices.astype(np.int64)  # the type of the search keys; any other is cast in each search
        self._preceding_kept_counts = self.indices - np.arange(len(indices))

    def __len__(self) -> int:
        return len(self.indices)

    def compute_kept_mask(self, start: int, end: int) -> np.ndarray:
        """Compute which sentences of a range are kept.

        Args:
            start: The index of the first sentence.
            end: The index after the last.

        Returns:
            Boolean array of shape (end - start,).
        """
        is_kept = np.ones(end - start, bool)
        lower, upper = np.searchsorted(self.indices, [start, end])
        is_kept[self.indices[lower:upper] - start] = False
        return is_kept

    def find_next_kept(self, indices: np.ndarray) -> np.ndarray:
        """Find the first kept sentence at or after each of `indices`.

        Args:
            indices: int64 array of sentence indices.

        Returns:
            An array of the same shape. Where no kept sentence follows, it holds the number of sentences.
        """
        kept_counts = indices - np.searchsorted(self.indices, indices)
        return kept_counts + np.searchsorted(self._preceding_kept_counts, kept_counts, "right")


def find_duplicates(outline: Outline, directory: Path, block_size: int = BLOCK_SIZE) -> Duplicates:
    """Find the sentences that repeat earlier text.

    Args:
        outline: The corpus.
        directory: Where to create temporary files.
        block_size: The number of sentences to sort at a time. The result does not depend on it.

    Returns:
        The sentences to drop.
    """
    repeats = find_repeats(outline.hashes, directory, block_size)
    if not len(repeats.indices):
        return Duplicates(repeats.indices)
    matcher = _Matcher(outline, repeats)
    matcher.match_paragraph_copies()
    matcher.match_document_copies()
    matcher.match_input_copies()
    matcher.match_document_versions()
    matcher.match_input_versions()
    matcher.match_frequent_sentences()
    return Duplicates(repeats.indices[matcher.origins != _KEPT])


class _Segments:
    """The segments of one kind that contain a repeated sentence, numbered consecutively."""

    def __init__(self, bounds: np.ndarray, sentence_indices: np.ndarray) -> None:
        row_positions = np.searchsorted(bounds, sentence_indices, "right") - 1
        starts_segment = np.append(True, row_positions[1:] != row_positions[:-1])
        self.positions = row_positions[starts_segment]  # among all segments of the outline
        self.sizes = bounds[self.positions + 1] - bounds[self.positions]  # in sentences, repeated or not
        self.row_bounds = np.flatnonzero(np.append(starts_segment, True))
        self.row_starts = self.row_bounds[:-1]
        self.row_segments = np.cumsum(starts_segment, dtype=sentence_indices.dtype) - 1

    def sum_rows(self, values: np.ndarray) -> np.ndarray:
        """Sum `values`, which has one element a row, over each segment."""
        return np.add.reduceat(values, self.row_starts, dtype=np.int64)

    def get_rows(self, segment: int) -> slice:
        """Return the rows of a segment."""
        return slice(*self.row_bounds[segment : segment + 2])


@dataclass(frozen=True, eq=False)
class _Overlap:
    """The sentences that two segments share."""

    rows: np.ndarray  # those of the later segment that have not been dropped yet, in order
    origins: np.ndarray  # their counterparts in the earlier segment
    copied_count: int  # sentences of the earlier segment whose counterparts have been dropped already
    later_size: int  # kept sentences
    earlier_size: int

    @property
    def is_extension(self) -> bool:
        """Whether the later segment contains all of the earlier one, and part of that has been dropped already."""
        return self.copied_count > 0 and self.copied_count + len(self.rows) == self.earlier_size

    def is_version(self, min_overlap: float, count_copied: bool) -> bool:
        """Return whether `min_overlap` of either segment is shared, and in the same order."""
        copied_count = self.copied_count if count_copied else 0
        size = min(self.later_size, self.earlier_size - self.copied_count) + copied_count
        steps = np.diff(self.origins)
        is_ordered = int(np.count_nonzero(steps > 0)) >= MIN_ORDERED_FRACTION * len(steps)
        return is_ordered and len(self.rows) + copied_count >= min_overlap * size


class _Matcher:
    """The rules. Each records in `origins`, for a row that it drops, the earlier row that this repeats."""

    def __init__(self, outline: Outline, repeats: Repeats) -> None:
        self._outline = outline
        self._indices = repeats.indices
        self._ids = repeats.first_rows  # a sentence is identified by its first row
        self._row_count = len(repeats.indices)
        self._word_counts = outline.word_counts[repeats.indices]
        self._first_new_row = int(np.searchsorted(repeats.indices, outline.stored_count))
        # Each row as id × row count + row, sorted, so that a sentence's rows in a segment are found by bisection.
        self._keys = np.sort(self._ids.astype(np.int64) * self._row_count + np.arange(self._row_count))
        self.origins = np.full(self._row_count, _KEPT, self._ids.dtype)

    def match_paragraph_copies(self) -> None:
        """Drop the copies of long paragraphs. A sentence that recurs within a paragraph counts once."""
        paragraphs = _Segments(self._outline.paragraph_bounds, self._indices)
        self._match_copies(paragraphs, self._count_distinct_words(paragraphs) >= MIN_REPEAT_WORDS)

    def match_document_copies(self) -> None:
        """Drop the copies of long documents."""
        documents = _Segments(self._outline.document_bounds, self._indices)
        min_words = np.where(self._outline.is_string[documents.positions], MIN_STRING_WORDS, MIN_REPEAT_WORDS)
        self._match_copies(documents, documents.sum_rows(self._word_counts) >= min_words)

    def match_input_copies(self) -> None:
        """Drop the copies of inputs, however short."""
        inputs = _Segments(self._outline.input_bounds, self._indices)
        self._match_copies(inputs, np.ones(len(inputs.sizes), bool))

    def match_document_versions(self) -> None:
        """Drop what an extended or corrected document shares with the original."""
        documents = _Segments(self._outline.document_bounds, self._indices)
        for _, _, overlap in self._iter_overlaps(documents, MIN_REPEAT_WORDS):
            # Paragraphs that were dropped already are no evidence: unrelated documents share their boilerplate.
            is_long = self._word_counts[overlap.rows].sum() >= MIN_REPEAT_WORDS
            if overlap.is_extension or (is_long and overlap.is_version(MIN_VERSION_OVERLAP, count_copied=False)):
                self.origins[overlap.rows] = overlap.origins

    def match_input_versions(self) -> None:
        """Drop what an extended or corrected input shares with the original, however short."""
        inputs = _Segments(self._outline.input_bounds, self._indices)
        names = [self._outline.input_names[position] for position in inputs.positions.tolist()]
        for later, earlier, overlap in self._iter_overlaps(inputs, min_words=1):
            min_overlap = MIN_SAME_NAME_OVERLAP if names[later] == names[earlier] else MIN_VERSION_OVERLAP
            if overlap.is_version(min_overlap, count_copied=True):
                self.origins[overlap.rows] = overlap.origins

    def match_frequent_sentences(self) -> None:
        """Drop a long sentence once it has been kept `MAX_SENTENCE_OCCURRENCES` times."""
        rows = self._keys % self._row_count
        rows = rows[(self.origins[rows] == _KEPT) & (self._word_counts[rows] >= MIN_REPEAT_WORDS)]
        rows = rows[_rank_equal_values(self._ids[rows]) >= MAX_SENTENCE_OCCURRENCES]
        rows = rows[rows >= self._first_new_row]
        self.origins[rows] = self._ids[rows]

    def _count_distinct_words(self, segments: _Segments) -> np.ndarray:
        """Count the words in each segment's rows, without the sentences that repeat one of the same segment."""
        rows = self._keys % self._row_count
        is_inner_repeat = (np.diff(self._ids[rows]) == 0) & (np.diff(segments.row_segments[rows]) == 0)
        word_counts = self._word_counts.copy()
        word_counts[rows[1:][is_inner_repeat]] = 0
        return segments.sum_rows(word_counts)

    def _match_copies(self, segments: _Segments, is_eligible: np.ndarray) -> None:
        """Drop each eligible segment whose sentences occur consecutively before it."""
        is_complete = np.diff(segments.row_bounds) == segments.sizes  # all of its sentences are repeated
        newest_ids = np.maximum.reduceat(self._ids, segments.row_starts)
        is_new = segments.row_starts >= self._first_new_row
        candidates = np.flatnonzero(is_eligible & is_complete & is_new & (newest_ids < segments.row_starts))
        if not len(candidates):
            return
        starts = segments.row_starts[candidates]
        lengths = segments.sizes[candidates]
        newest_ids = newest_ids[candidates]
        equal_starts = segments.row_starts[self._find_first_equal(segments, is_complete, candidates)]
        rows = concatenate_ranges(starts, lengths)
        is_newest = self._ids[rows] == np.repeat(newest_ids, lengths)
        newest_rows = np.minimum.reduceat(np.where(is_newest, rows, self._row_count), compute_offsets(lengths)[:-1])
        # An earlier copy is either the text around the first occurrence of the newest sentence, or an equal segment.
        self._match_shifted(rows, lengths, newest_rows - newest_ids)
        self._match_shifted(rows, lengths, starts - equal_starts)

    def _find_first_equal(self, segments: _Segments, is_complete: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Return, for each of `candidates`, the first complete segment with the same sentences."""
        hashes = hash_sequences(self._ids, segments.row_bounds)
        complete_segments = np.flatnonzero(is_complete)
        distinct_hashes, first_positions = np.unique(hashes[complete_segments], return_index=True)
        return complete_segments[first_positions[np.searchsorted(distinct_hashes, hashes[candidates])]]

    def _match_shifted(self, rows: np.ndarray, lengths: np.ndarray, shifts: np.ndarray) -> None:
        """Drop each run of `rows`, of the given `lengths`, that equals the consecutive sentences `shifts` rows back."""
        offsets = compute_offsets(lengths)
        origins = np.maximum(rows - np.repeat(shifts, lengths), 0)
        is_equal = np.logical_and.reduceat(self._ids[origins] == self._ids[rows], offsets[:-1])
        spans = self._indices[origins[offsets[1:] - 1]] - self._indices[origins[offsets[:-1]]] + 1
        is_in_range = (shifts >= lengths) & (shifts <= rows[offsets[:-1]])
        is_copy = is_equal & is_in_range & (spans == lengths)
        is_dropped = np.repeat(is_copy, lengths) & (self.origins[rows] == _KEPT)
        self.origins[rows[is_dropped]] = origins[is_dropped]

    def _iter_overlaps(self, segments: _Segments, min_words: int) -> Iterator[tuple[int, int, _Overlap]]:
        """Yield each candidate pair of segments with its overlap, given what has been dropped up to then."""
        kept_counts = segments.sizes - segments.sum_rows(self.origins != _KEPT)
        for later, earlier in self._find_candidates(segments, min_words):
            later_rows = segments.get_rows(later)
            earlier_rows = segments.get_rows(earlier)
            overlap = self._align_rows(later_rows, earlier_rows, int(kept_counts[later]), int(kept_counts[earlier]))
            yield later, earlier, overlap
            kept_counts[later] = segments.sizes[later] - np.count_nonzero(self.origins[later_rows] != _KEPT)

    def _find_candidates(self, segments: _Segments, min_words: int) -> Iterator[tuple[int, int]]:
        """Return, in order, each new segment with each earlier one that it may be a version of."""
        segment_count = len(segments.sizes)
        row_segments = segments.row_segments
        first_segments = row_segments[self._ids]  # for each row, the segment in which its sentence first occurs
        is_shared = first_segments < row_segments
        is_shared[: self._first_new_row] = False
        has_kept_shared = segments.sum_rows(is_shared & (self.origins == _KEPT)) > 0
        rows = np.flatnonzero(is_shared & has_kept_shared[row_segments])
        pair_keys = row_segments[rows].astype(np.int64) * segment_count + first_segments[rows]
        pairs, pair_indices, shared_counts = np.unique(pair_keys, return_inverse=True, return_counts=True)
        shared_words = np.bincount(pair_indices, self._word_counts[rows], len(pairs))
        later, earlier = np.divmod(pairs, segment_count)
        first_occurrence_counts = segments.sizes - segments.sum_rows(self._ids != np.arange(self._row_count))
        sizes = np.minimum(first_occurrence_counts[earlier], segments.sizes[later])
        is_candidate = (shared_words >= min_words) & (shared_counts >= MIN_SAME_NAME_OVERLAP * sizes)
        return zip(later[is_candidate].tolist(), earlier[is_candidate].tolist(), strict=True)

    def _align_rows(self, later: slice, earlier: slice, later_size: int, earlier_size: int) -> _Overlap:
        """Pair the k-th kept occurrence of each sentence in `later` with the k-th unclaimed one in `earlier`."""
        later_origins = self.origins[later]
        copied_rows = np.unique(later_origins[(later_origins >= earlier.start) & (later_origins < earlier.stop)])
        rows = later.start + np.flatnonzero(later_origins == _KEPT)
        rows = rows[np.argsort(self._ids[rows], kind="stable")]
        ids = self._ids[rows]
        available_rows = self._find_rows(np.unique(ids), earlier)
        available_rows = available_rows[(self.origins[available_rows] == _KEPT) & ~np.isin(available_rows, copied_rows)]
        available_ids = self._ids[available_rows]
        positions = np.searchsorted(available_ids, ids) + _rank_equal_values(ids)
        is_paired = positions < np.searchsorted(available_ids, ids, "right")
        order = np.argsort(rows[is_paired])
        return _Overlap(
            rows=rows[is_paired][order],
            origins=available_rows[positions[is_paired]][order],
            copied_count=len(copied_rows),
            later_size=later_size,
            earlier_size=earlier_size,
        )

    def _find_rows(self, ids: np.ndarray, row_range: slice) -> np.ndarray:
        """Return the rows in `row_range` of the sentences `ids`, sorted by id and then by row."""
        base_keys = ids.astype(np.int64) * self._row_count
        starts = np.searchsorted(self._keys, base_keys + row_range.start)
        ends = np.searchsorted(self._keys, base_keys + row_range.stop)
        return self._keys[concatenate_ranges(starts, ends - starts)] % self._row_count


def _rank_equal_values(sorted_values: np.ndarray) -> np.ndarray:
    """Return, for each value, the number of equal values before it."""
    return np.arange(len(sorted_values)) - np.searchsorted(sorted_values, sorted_values)
