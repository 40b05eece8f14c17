"""Run the steps that `build`, `add` and `parse` share: open the input, parse and store it, and report on it."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from distmem.corpus.parsed import ParsedCorpus
from distmem.links.labels import check_labels
from distmem.operations.deduplication import NewShards, remove_duplicates
from distmem.operations.options import BuildOptions
from distmem.parsing.job import ParsingJob
from distmem.readers.discovery import ReaderOptions
from distmem.readers.inputs import CorpusStream, Inputs, open_corpus
from distmem.runtime.base_executor import Executor
from distmem.runtime.executors import create_executor
from distmem.runtime.resources import limit_cores
from distmem.storage.checkpoint import BuildCheckpoint
from distmem.storage.parts import write_record

logger = logging.getLogger(__name__)


def open_inputs(
    inputs: Inputs, output: Path, options: BuildOptions, stored_sources: Sequence[dict[str, Any]] = ()
) -> CorpusStream:
    """Identify the inputs and their formats, without reading their content yet.

    Args:
        inputs: Paths, catalogue names, strings or spaCy Docs.
        output: The path that will be written, which must not be an input.
        options: The user's options.
        stored_sources: The sources of the memory that the corpus will be added to.

    Returns:
        The corpus, which is read as its shards are consumed.

    Raises:
        InputError: An input is missing or invalid, or an option does not apply to it.
    """
    reader_options = ReaderOptions(options.encoding, options.layout, options.column)
    return open_corpus(inputs, output, reader_options, options.keep_duplicates, stored_sources)


@contextmanager
def open_executor(options: BuildOptions, stored_tokens: int | None = None) -> Iterator[Executor]:
    """Open an executor, and limit this process to as many cores as it has workers.

    Args:
        options: The user's options.
        stored_tokens: The size of the corpus, if it is parsed already.

    Yields:
        The executor.

    Raises:
        WorkerError: The Dask scheduler cannot be used.
    """
    with limit_cores(options.workers), create_executor(options.workers, options.scheduler, stored_tokens) as executor:
        yield executor


def ingest_corpus(job: ParsingJob, target: BuildCheckpoint | Path, stored_paths: Sequence[Path] = ()) -> NewShards:
    """Parse a corpus into shards, without its duplicates unless the corpus keeps them.

    Args:
        job: The corpus, with its pipeline and executor.
        target: The checkpoint of a memory, or a temporary directory for shards that will not be counted.
        stored_paths: The shards that the memory has already.

    Returns:
        The new shards.

    Raises:
        DistmemError: The corpus cannot be read or parsed.
    """
    checkpoint = target if isinstance(target, BuildCheckpoint) else None
    directory = target.shards if isinstance(target, BuildCheckpoint) else target
    store_shard = partial(_store_shard, directory, checkpoint is not None)
    names = list(job.parse_shards(store_shard, checkpoint)) if job.corpus.sources else []
    shards = NewShards(directory, names, job.documents, job.sentences, job.tokens, job.corpus.events + job.events)
    if job.corpus.keep_duplicates or not names:
        return shards
    return remove_duplicates(shards, job.paragraph_starts, stored_paths, job.workers, job.progress)


def log_report(corpus: CorpusStream, shards: NewShards) -> None:
    """Log what was read, kept, changed and left out.

    Args:
        corpus: The input.
        shards: What was stored of it.
    """
    format_counts = Counter(source["format"] for source in corpus.sources if "size" in source)
    if format_counts:
        logger.info("Files read: %s", ", ".join(f"{count:,} {name}" for name, count in sorted(format_counts.items())))
    logger.info(
        "Kept: %s, %s, %s",
        _format_count(shards.documents, "document"),
        _format_count(shards.sentences, "sentence"),
        _format_count(shards.tokens, "token"),
    )
    if shards.events:
        logger.info("Changed or left out:")
    for event, count in sorted(shards.events.items()):
        logger.info("  %s: %s", event, f"{count:,}")
    if any("duplicate" in event for event in shards.events):
        logger.info("Repeated text counts once. To count every repeat, pass `keep_duplicates=True`.")


def _format_count(count: int, noun: str) -> str:
    """Return a number with its noun, in the singular or the plural."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _store_shard(directory: Path, will_be_counted: bool, parsed: ParsedCorpus, _shard_number: int) -> str:
    """Write a shard into `directory`, and return the name of its part."""
    if will_be_counted:
        check_labels(parsed)
    return write_record(directory, parsed)
