"""Parse a corpus into a CoNLL-U file."""

import os
import tempfile
from pathlib import Path

from distmem.corpus.parsed import ParsedCorpus
from distmem.operations.ingestion import ingest_corpus, log_report, open_executor, open_inputs
from distmem.operations.options import BuildOptions
from distmem.parsing.job import ParsingJob
from distmem.readers.conllu_writer import format_conllu
from distmem.readers.inputs import Inputs
from distmem.readers.lines import wrap_compression
from distmem.runtime.atomic import TEMPORARY_PREFIX, open_atomic
from distmem.storage.parts import read_record


def parse(
    inputs: Inputs,
    output: str | os.PathLike[str],
    *,
    model: str | Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    encoding: str | None = None,
    layout: str | None = None,
    column: str | None = None,
    keep_duplicates: bool = False,
    progress: bool = True,
) -> int:
    """Write the parse that `build` would store as CoNLL-U.

    Args:
        inputs: The corpus, as for `build`.
        output: The file to write. A name such as `parsed.conllu.gz` is compressed.
        model: A spaCy pipeline's name or directory.
        workers: The number of cores to use.
        scheduler: The address of a Dask scheduler.
        encoding: The files' encoding.
        layout: The layout of plain text: "lines", "wrapped" or "documents".
        column: The text column of a CSV file.
        keep_duplicates: Whether to keep repeated documents and paragraphs.
        progress: Whether to show progress on standard error.

    Returns:
        The number of tokens written.

    Raises:
        DistmemError: An input or an option is invalid, or `output` cannot be written.
    """
    options = BuildOptions(
        model=model,
        workers=workers,
        scheduler=scheduler,
        encoding=encoding,
        layout=layout,
        column=column,
        keep_duplicates=keep_duplicates,
        progress=progress,
    )
    destination = Path(output).expanduser()
    corpus = open_inputs(inputs, destination, options)
    is_device = destination.exists() and not destination.is_file()
    temporary_parent = None if is_device else destination.resolve().parent
    with (
        open_executor(options) as executor,
        open_atomic(destination) as file,
        wrap_compression(file, destination, "wb") as stream,
        tempfile.TemporaryDirectory(prefix=TEMPORARY_PREFIX, dir=temporary_parent) as shard_directory,
    ):
        shards = ingest_corpus(ParsingJob(corpus, model, executor, progress), Path(shard_directory))
        stream.writelines(executor.map(_encode_shard, enumerate(shards.paths, 1)))
    log_report(corpus, shards)
    return shards.tokens


def _encode_shard(shard_number: int, path: Path) -> bytes:
    """Return a stored shard as CoNLL-U, with the shard's number in each sentence id."""
    return format_conllu(read_record(ParsedCorpus, path), f"{shard_number}-").encode()
