"""Remove repeated text from newly parsed shards, for `build`, `add` and `parse` alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.errors import convert_write_errors
from distmem.readers.deduplication.fingerprints import ShardFingerprints, compute_sentence_fingerprints
from distmem.readers.deduplication.matching import Duplicates, find_duplicates
from distmem.readers.deduplication.outline import Outline, build_outline
from distmem.readers.inputs import DOCS_SOURCE, STRINGS_SOURCE
from distmem.runtime.base_executor import Executor
from distmem.runtime.progress import track_progress
from distmem.storage.parts import read_part, read_record, write_part

DUPLICATE_DOCUMENTS = "duplicate documents left out"
DUPLICATE_SENTENCES = "sentences of duplicate text left out"
DUPLICATE_TOKENS = "tokens of duplicate text left out"

_TOKEN_COLUMNS = ("form", "space", "lemma", "pos", "tag", "morphology", "relation", "head")


@dataclass(frozen=True, eq=False)
class NewShards:
    """Shards that have been written, with their totals.

    Attributes:
        directory: The directory that holds them.
        names: Their names, in corpus order.
        documents: The number of documents.
        sentences: The number of sentences.
        tokens: The number of tokens.
        events: The counts of what was changed or left out, by description.
    """

    directory: Path
    names: list[str]
    documents: int
    sentences: int
    tokens: int
    events: Counter[str]

    @property
    def paths(self) -> list[Path]:
        """The path of each shard."""
        return [self.directory / name for name in self.names]


class _Document(NamedTuple):
    """The start of a document."""

    sentence: int
    source: str
    name: str


class _RewrittenShard(NamedTuple):
    """The name and totals of a shard without its duplicates. An empty shard is not written."""

    name: str
    document_count: int
    token_count: int


def remove_duplicates(
    shards: NewShards, paragraph_starts: Sequence[np.ndarray], stored: Sequence[Path], pool: Executor, progress: bool
) -> NewShards:
    """Rewrite each shard that repeats text of `stored` or of `shards` without that text.

    Args:
        shards: The new parse. The replacements and temporary files are written to its directory.
        paragraph_starts: For each new shard, the indices of the sentences that start a paragraph.
        stored: The shards of the memory, which precede the new ones and are not changed.
        pool: The workers that read and rewrite the shards.
        progress: Show progress on standard error.

    Returns:
        The shards that remain, with the numbers of duplicates added to the events.
    """
    paths = [*stored, *shards.paths]
    fingerprints = pool.map(_compute_shard_fingerprints, ((path,) for path in paths))
    with convert_write_errors(shards.directory):
        outline = build_outline(
            track_progress(fingerprints, "Finding duplicates", len(paths), progress),
            paragraph_starts,
            shards.directory,
            stored_shard_count=len(stored),
            string_sources=(STRINGS_SOURCE, DOCS_SOURCE),
        )
        duplicates = find_duplicates(outline, shards.directory)
    if not duplicates:
        return shards

    results = pool.map(_rewrite_shard, _plan_rewrites(shards.paths, outline, duplicates))
    rewritten = list(track_progress(results, "Removing duplicates", len(shards.names), progress))
    kept = replace(
        shards,
        names=[shard.name for shard in rewritten if shard.token_count],
        documents=sum(shard.document_count for shard in rewritten),
        sentences=shards.sentences - len(duplicates),
        tokens=sum(shard.token_count for shard in rewritten),
    )
    dropped_counts = {
        DUPLICATE_DOCUMENTS: shards.documents - kept.documents,
        DUPLICATE_SENTENCES: len(duplicates),
        DUPLICATE_TOKENS: shards.tokens - kept.tokens,
    }
    return replace(kept, events=shards.events + Counter(dropped_counts))


def _compute_shard_fingerprints(path: Path) -> ShardFingerprints:
    """Read a shard and hash its sentences."""
    return compute_sentence_fingerprints(read_record(ParsedCorpus, path))


def _plan_rewrites(
    paths: Sequence[Path], outline: Outline, duplicates: Duplicates
) -> Iterator[tuple[Path, np.ndarray, list[_Document]]]:
    """Yield the arguments of `_rewrite_shard` for each new shard."""
    bounds = outline.shard_bounds[-1 - len(paths) :].tolist()
    pending: list[_Document] = []  # a document now starts at its first kept sentence, which may be in a later shard
    for path, start, end in zip(paths, bounds, bounds[1:], strict=False):
        first_document, end_document = np.searchsorted(outline.document_bounds, [start, end])
        pending += _list_kept_documents(path, outline.document_bounds[first_document : end_document + 1], duplicates)
        documents = [_Document(sentence - start, source, name) for sentence, source, name in pending if sentence < end]
        pending = pending[len(documents) :]
        yield path, duplicates.compute_kept_mask(start, end), documents


def _list_kept_documents(path: Path, document_bounds: np.ndarray, duplicates: Duplicates) -> list[_Document]:
    """List the documents of the shard at `path` that keep a sentence, each with the corpus index of the first."""
    columns = read_part(path, ["document_source", "document_name"])
    starts = duplicates.find_next_kept(document_bounds[:-1]).tolist()
    documents = map(_Document, starts, columns["document_source"].tolist(), columns["document_name"].tolist())
    ends = document_bounds[1:].tolist()
    return [document for document, end in zip(documents, ends, strict=True) if document.sentence < end]


def _rewrite_shard(path: Path, is_kept: np.ndarray, documents: list[_Document]) -> _RewrittenShard:
    """Write the kept sentences beside the shard at `path`, unless that is unchanged."""
    if not is_kept.any():
        return _RewrittenShard("", 0, 0)
    corpus = read_record(ParsedCorpus, path)
    document_rows = corpus.sentence_starts[[document.sentence for document in documents]]
    if is_kept.all() and np.array_equal(document_rows, corpus.document_starts):
        return _RewrittenShard(path.name, len(documents), len(corpus))
    kept = _select_sentences(corpus, is_kept, documents)
    columns = {field.name: getattr(kept, field.name) for field in fields(kept)}
    return _RewrittenShard(write_part(path.parent, columns), len(documents), len(kept))


def _select_sentences(corpus: ParsedCorpus, is_kept: np.ndarray, documents: list[_Document]) -> ParsedCorpus:
    """Return the masked sentences of `corpus`, divided into `documents`."""
    is_token_kept = np.repeat(is_kept, np.diff(corpus.sentence_starts, append=len(corpus)))
    rows = np.flatnonzero(is_token_kept)
    new_starts = np.searchsorted(rows, corpus.sentence_starts)
    roles = np.flatnonzero(is_token_kept[corpus.role_predicate])
    kept = ParsedCorpus(
        **{name: getattr(corpus, name).take(rows) for name in _TOKEN_COLUMNS},
        sentence_starts=new_starts[is_kept],
        role_predicate=np.searchsorted(rows, corpus.role_predicate[roles]),
        role_argument=np.searchsorted(rows, corpus.role_argument[roles]),
        role_label=corpus.role_label.take(roles),
    )
    return kept.with_documents(
        [new_starts[document.sentence] for document in documents],
        [document.source for document in documents],
        [document.name for document in documents],
    )
