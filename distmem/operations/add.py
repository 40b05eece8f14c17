"""Add documents or link schemes to a memory, without parsing its stored shards again."""

import logging
from collections import Counter
from dataclasses import replace
from pathlib import Path

from distmem.corpus.vocabulary import get_default_min_count
from distmem.errors import DistmemError, StorageError, convert_write_errors
from distmem.expressions.inventory import remove_stale_entries
from distmem.links.registry import DEFAULT_SCHEMES, SCHEMES
from distmem.links.syntax import LINK_RULES
from distmem.operations.counting import Links, Schemes, count_corpus, count_schemes, resolve_schemes
from distmem.operations.ingestion import ingest_corpus, log_report, open_executor, open_inputs
from distmem.operations.options import BuildOptions
from distmem.operations.preparation import prepare_spaces
from distmem.parsing.job import ParsingJob
from distmem.readers.inputs import Inputs
from distmem.runtime.atomic import create_temporary_directory
from distmem.runtime.base_executor import Executor
from distmem.runtime.resources import limit_cores
from distmem.storage.checkpoint import BuildCheckpoint, open_checkpoint
from distmem.storage.manifest import Manifest
from distmem.storage.store import MemoryStore

_DOCUMENT_OPTIONS = ("model", "encoding", "layout", "column", "keep_duplicates")

logger = logging.getLogger(__name__)


def add_to_memory(store: MemoryStore, inputs: Inputs | None, options: BuildOptions, *, links: Links = ()) -> None:
    """Add documents, link schemes or both, and prepare the default spaces again.

    The counts become those of a fresh build. Text that the memory has already is left out, unless
    `options.keep_duplicates` is true here or was true when the memory was built.

    Args:
        store: The memory.
        inputs: Paths, catalogue names, strings or spaCy Docs, or None to add only schemes.
        options: How to read and parse `inputs`.
        links: The schemes to add. A built-in scheme that is present stays as it is; a user's is counted again.

    Raises:
        DistmemError: An input or an option is invalid, the memory has no corpus, or it cannot be written.
    """
    store.require_corpus("Adding")
    directory = store.path
    if inputs is None:
        _reject_document_options(options)
        with open_executor(options, store.manifest.tokens) as executor:
            _add_schemes(directory, links, executor, options.progress)
    else:
        with open_executor(options) as executor:
            _add_documents(directory, inputs, links, executor, options)
    with limit_cores(options.workers):
        remove_stale_entries(MemoryStore(directory))
        preparation_error = prepare_spaces(directory, directory, options.progress)
    if preparation_error:
        raise preparation_error


def _reject_document_options(options: BuildOptions) -> None:
    """Raise `DistmemError` if an option is set that applies only to new documents."""
    for name in _DOCUMENT_OPTIONS:
        if getattr(options, name):
            raise DistmemError(f"`{name}` applies to new documents, and none were given. Leave it out.")


def _add_schemes(directory: Path, links: Links, executor: Executor, progress: bool) -> None:
    """Count the requested schemes, or every scheme if the link rules have changed."""
    store = MemoryStore(directory)
    manifest = store.manifest
    requested = resolve_schemes(links, [*manifest.names, *manifest.trained])
    if not requested:
        raise DistmemError('Name what to add: documents, or a scheme as in `links="lex"`.')
    if manifest.link_rules == LINK_RULES:
        _count_missing_schemes(store, requested, executor, progress)
        return
    schemes = _list_all_schemes(manifest, requested)
    with open_checkpoint(directory) as checkpoint:
        _recount_corpus(store, manifest, store.shard_paths, schemes, checkpoint, executor, progress)


def _add_documents(directory: Path, inputs: Inputs, links: Links, executor: Executor, options: BuildOptions) -> None:
    """Parse `inputs`, store the text that the memory lacks, and count the whole corpus again."""
    with open_checkpoint(directory) as checkpoint:
        store = MemoryStore(directory)  # read under the lock, so that it has whatever was added last
        manifest = store.manifest
        requested = resolve_schemes(links, [*manifest.names, *manifest.trained])
        schemes = _list_all_schemes(manifest, requested)
        if manifest.keep_duplicates:
            options = replace(options, keep_duplicates=True)
        corpus = open_inputs(inputs, directory, options, manifest.sources)
        job = ParsingJob(corpus, options.model, executor, options.progress, manifest.pipeline)
        shards = ingest_corpus(job, checkpoint, store.shard_paths)
        if shards.names:
            token_count = manifest.tokens + shards.tokens
            extended_manifest = replace(
                manifest,
                sources=[*manifest.sources, *corpus.sources],
                pipeline=manifest.pipeline or job.pipeline_description,
                min_count=manifest.min_count if manifest.is_min_count_fixed else get_default_min_count(token_count),
                documents=manifest.documents + shards.documents,
                sentences=manifest.sentences + shards.sentences,
                tokens=token_count,
                shards=[*manifest.shards, *shards.names],
                report=dict(Counter(manifest.report) + shards.events),
            )
            shard_paths = [*store.shard_paths, *shards.paths]
            _recount_corpus(store, extended_manifest, shard_paths, schemes, checkpoint, executor, options.progress)
    log_report(corpus, shards)
    if not shards.names:
        logger.warning("There is no new text to add.")
        if requested:
            _add_schemes(directory, links, executor, options.progress)


def _count_missing_schemes(store: MemoryStore, requested: Schemes, executor: Executor, progress: bool) -> None:
    """Count the user's schemes and the built-in ones that the memory lacks, and add them to its manifest."""
    manifest = store.manifest
    schemes = {name: function for name, function in requested.items() if function or name not in manifest.tensors}
    with convert_write_errors(store.path), create_temporary_directory(store.path) as staging:
        tensor_parts = count_schemes(
            schemes, store.shard_paths, store.vocabulary_path, manifest.min_count, staging, executor, progress
        )
        store.update_manifest(lambda latest: replace(latest, tensors=latest.tensors | tensor_parts), staging)


def _list_all_schemes(manifest: Manifest, requested: Schemes) -> Schemes:
    """Return the memory's schemes and the requested ones, unless a function that counting needs is missing."""
    for name in manifest.tensors:
        if name not in SCHEMES and name not in requested:
            raise DistmemError(
                f"The scheme {name} must be counted again, and its function is not stored. "
                f"Pass it in Python as links={{{name!r}: function}}, or remove it with `drop {name}`."
            )
    return {**dict.fromkeys([*DEFAULT_SCHEMES, *manifest.tensors]), **requested}


def _recount_corpus(
    store: MemoryStore,
    target: Manifest,
    shard_paths: list[Path],
    schemes: Schemes,
    checkpoint: BuildCheckpoint,
    executor: Executor,
    progress: bool,
) -> None:
    """Count the shards, and make `target`, with those counts, the memory's manifest."""
    if store.manifest.link_rules != LINK_RULES:
        logger.warning("The link rules have changed since this memory was counted, so every scheme is counted again.")
    has_new_shards = target.shards != store.manifest.shards
    vocabulary_part, tensor_parts = count_corpus(
        schemes, shard_paths, target.min_count, checkpoint.memory, executor, progress
    )

    def apply_counts(latest: Manifest) -> Manifest:
        """Combine the counts with the names and vectors that other processes may have added."""
        if latest.tensors.keys() - schemes.keys():
            raise StorageError(f"A scheme was added to {store.path} meanwhile. Run the same command again.")
        trained = latest.trained
        if has_new_shards:
            trained = {name: entry | {"outdated": True} for name, entry in trained.items()}
        return replace(
            target,
            vocabulary=vocabulary_part,
            tensors=tensor_parts,
            link_rules=LINK_RULES,
            names=latest.names,
            trained=trained,
        )

    updated = store.update_manifest(apply_counts, checkpoint.memory)
    if has_new_shards and updated.trained:
        logger.warning("These vectors are now outdated, and need training again: %s.", ", ".join(updated.trained))
