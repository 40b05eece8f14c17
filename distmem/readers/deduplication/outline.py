"""Join the fingerprints of shards into the outline of a whole corpus."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from distmem.readers.deduplication.fingerprints import ShardFingerprints
from distmem.readers.deduplication.temporary_arrays import open_array_writer


@dataclass(frozen=True, eq=False)
class Outline:
    """The sentences of a whole corpus. Each array of bounds starts with 0 and ends with the number of sentences.

    Attributes:
        hashes: uint64 array of shape (sentences,).
        word_counts: int32 array of shape (sentences,).
        shard_bounds: The sentence indices between shards.
        paragraph_bounds: The same for paragraphs. A stored document counts as one paragraph.
        document_bounds: The same for documents.
        input_bounds: The same for inputs: runs of documents from one source.
        input_names: The file name of each input.
        is_string: For each document, whether it was a string or a Doc.
        stored_count: The number of sentences at the start that the memory has already. These are never dropped.
    """

    hashes: np.ndarray
    word_counts: np.ndarray
    shard_bounds: np.ndarray
    paragraph_bounds: np.ndarray
    document_bounds: np.ndarray
    input_bounds: np.ndarray
    input_names: list[str]
    is_string: np.ndarray
    stored_count: int = 0


def build_outline(
    shards: Iterable[ShardFingerprints],
    paragraph_starts: Sequence[np.ndarray],
    directory: Path,
    *,
    stored_shard_count: int,
    string_sources: Collection[str],
) -> Outline:
    """Write the outline of a corpus to temporary files, one shard at a time.

    Args:
        shards: The fingerprints of the stored shards, followed by those of the new ones.
        paragraph_starts: For each new shard, the indices of the sentences that start a paragraph.
        directory: Where to create the files.
        stored_shard_count: The number of stored shards.
        string_sources: The source names of documents that were strings or Docs.

    Returns:
        The outline, with its large arrays memory-mapped.
    """
    shard_bounds = [0]
    last_paragraph_bound = -1
    inputs = _InputList()
    with (
        open_array_writer(directory, np.uint64) as hashes,
        open_array_writer(directory, np.int32) as word_counts,
        open_array_writer(directory, np.int64) as paragraph_bounds,
        open_array_writer(directory, np.int64) as document_bounds,
        open_array_writer(directory, bool) as is_string,
    ):
        for new_index, shard in enumerate(shards, -stored_shard_count):
            offset = shard_bounds[-1]
            shard_bounds.append(offset + len(shard.hashes))
            hashes.append_values(shard.hashes)
            word_counts.append_values(shard.word_counts)
            document_bounds.append_values(offset + shard.document_starts)
            is_string.append_values(shard.document_sources.isin(string_sources))
            inputs.add_documents(shard, offset, starts_input=new_index == 0)

            local_starts = shard.document_starts
            if new_index >= 0:
                local_starts = np.append(local_starts, paragraph_starts[new_index])
            starts = offset + np.unique(local_starts)
            # The previous shard may have a bound at its end, which is this shard's start.
            paragraph_bounds.append_values(starts[starts > last_paragraph_bound])
            last_paragraph_bound = starts.max(initial=last_paragraph_bound)

        sentence_count = shard_bounds[-1]
        document_bounds.append_values([sentence_count])
        if last_paragraph_bound < sentence_count:
            paragraph_bounds.append_values([sentence_count])
        return Outline(
            hashes=hashes.map_array(),
            word_counts=word_counts.map_array(),
            shard_bounds=np.array(shard_bounds),
            paragraph_bounds=paragraph_bounds.map_array(),
            document_bounds=document_bounds.map_array(),
            input_bounds=np.array([*inputs.starts, sentence_count]),
            input_names=inputs.names,
            is_string=is_string.map_array(),
            stored_count=shard_bounds[stored_shard_count],
        )


class _InputList:
    """The first sentence and the file name of each run of documents from one source."""

    def __init__(self) -> None:
        self.starts: list[int] = []
        self.names: list[str] = []
        self._last_source: str | None = None

    def add_documents(self, shard: ShardFingerprints, offset: int, starts_input: bool) -> None:
        """Record the inputs that start in `shard`. With `starts_input`, it never continues the previous input."""
        if starts_input:
            self._last_source = None
        sources = shard.document_sources
        run_starts = np.flatnonzero(np.diff(sources.codes.astype(np.int64), prepend=-1))
        for document in run_starts.tolist():
            if sources[document] != self._last_source:
                self._last_source = sources[document]
                self.starts.append(offset + int(shard.document_starts[document]))
                self.names.append(Path(sources[document]).name)
