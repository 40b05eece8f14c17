"""Build a memory: parse the shards, merge their vocabularies, and count their tuples."""

import os
from pathlib import Path

from distmem._version import __version__
from distmem.corpus.vocabulary import get_default_min_count
from distmem.links.registry import DEFAULT_SCHEMES
from distmem.operations.counting import Links, count_corpus, resolve_schemes
from distmem.operations.ingestion import ingest_corpus, log_report, open_executor, open_inputs
from distmem.operations.options import BuildOptions
from distmem.operations.preparation import prepare_spaces
from distmem.parsing.job import ParsingJob
from distmem.readers.inputs import Inputs
from distmem.runtime.resources import limit_cores
from distmem.runtime.validation import check_flags, check_positive_integer
from distmem.storage.manifest import Manifest, write_manifest
from distmem.storage.transactions import check_destination, stage_memory


def build_memory(
    inputs: Inputs,
    output: str | os.PathLike[str],
    options: BuildOptions,
    *,
    links: Links = (),
    min_count: int | None = None,
    force: bool = False,
) -> Path:
    """Parse a corpus, count it, and store it as a memory.

    Args:
        inputs: Paths, catalogue names, strings or spaCy Docs.
        output: The memory's directory. It appears only once it is complete, and a repeated call resumes.
        options: How to read and parse `inputs`.
        links: The schemes to count beside the default ones.
        min_count: The minimum frequency of a word in the tensors. The default depends on the corpus size.
        force: Whether to replace `output` if it is a memory.

    Returns:
        The memory's directory.

    Raises:
        DistmemError: An input or an option is invalid, or the memory or its spaces cannot be written.
    """
    destination = Path(output).expanduser()
    schemes = dict.fromkeys(DEFAULT_SCHEMES) | resolve_schemes(links)
    check_positive_integer("min_count", min_count)
    check_flags(force=force)
    check_destination(destination, force)
    corpus = open_inputs(inputs, destination, options)
    with stage_memory(destination, force) as checkpoint:
        with open_executor(options) as executor:
            job = ParsingJob(corpus, options.model, executor, options.progress)
            shards = ingest_corpus(job, checkpoint)
            effective_min_count = int(min_count or get_default_min_count(shards.tokens))
            vocabulary_part, tensor_parts = count_corpus(
                schemes, shards.paths, effective_min_count, checkpoint.memory, executor, options.progress
            )
        manifest = Manifest(
            built_by=f"distmem {__version__}",
            sources=corpus.sources,
            pipeline=job.pipeline_description,
            min_count=effective_min_count,
            documents=shards.documents,
            sentences=shards.sentences,
            tokens=shards.tokens,
            shards=shards.names,
            vocabulary=vocabulary_part,
            tensors=tensor_parts,
            is_min_count_fixed=min_count is not None,
            keep_duplicates=bool(options.keep_duplicates),
            report=dict(shards.events),
        )
        write_manifest(checkpoint.memory, manifest)
        with limit_cores(options.workers):
            preparation_error = prepare_spaces(checkpoint.memory, destination, options.progress)
    log_report(corpus, shards)
    if preparation_error:
        raise preparation_error
    return destination
