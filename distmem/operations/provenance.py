"""List the facts about what a memory was made from."""

from collections.abc import Mapping
from typing import Any

from distmem.links.syntax import LINK_RULES
from distmem.query.nodes import Call
from distmem.storage.manifest import Manifest
from distmem.storage.store import MemoryStore

MAX_LISTED_SOURCES = 12

_SOURCE_DETAILS = ("format", "layout", "encoding")


def collect_facts(store: MemoryStore) -> dict[str, list[str]]:
    """Collect a memory's sources, its pipeline, and the sizes of what was counted and trained.

    Args:
        store: The memory.

    Returns:
        The lines of text under each title, in the order in which `distmem info` prints them.
    """
    manifest = store.manifest
    corpus_facts = _collect_corpus_facts(store) if manifest.shards else {"Corpus": ["none: this memory was imported"]}
    return {
        "Memory": [f"{store.path} (format {manifest.format_version}, built by {manifest.built_by})"],
        "Sources": _format_sources(manifest),
        **corpus_facts,
        "Tensors": [f"{name}: {format_tensor_size(store, name)}" for name in manifest.tensors],
        "Vectors": [_format_trained_vectors(name, entry) for name, entry in manifest.trained.items()],
        "Names": [f"{name} = {definition}" for name, definition in manifest.names.items()],
    }


def format_tensor_size(store: MemoryStore, name: str) -> str:
    """Format the size of a stored tensor.

    Args:
        store: The memory.
        name: The tensor's scheme.

    Returns:
        Its numbers of cells and links, after its number of tuples if it holds counts.
    """
    tensor = store.load_tensor(name)
    size = f"{len(tensor.cells.counts):,} cells, {len(tensor.links):,} links"
    return f"{tensor.cells.link_marginal.sum():,} tuples in {size}" if tensor.has_counts else size


def _collect_corpus_facts(store: MemoryStore) -> dict[str, list[str]]:
    """Collect the facts that only a memory with a corpus has."""
    manifest = store.manifest
    pipeline = "none: the input was parsed already"
    if manifest.pipeline:
        pipeline = "{name} {version} (spaCy {spacy}), run by {runner}".format(**manifest.pipeline)
    facts = {
        "Pipeline": [pipeline],
        "Corpus": [f"{manifest.tokens:,} tokens, {manifest.sentences:,} sentences, {manifest.documents:,} documents"],
        "Words": [f"{len(store.vocabulary.words):,} with a frequency of at least {manifest.min_count}"],
        "Language": ["English" if store.vocabulary.is_english else "not English: rules that list words are off"],
        "Input": [f"{event}: {count:,}" for event, count in manifest.report.items()],
    }
    if manifest.keep_duplicates:
        facts["Duplicates"] = ["kept"]
    if manifest.link_rules < LINK_RULES:
        facts["Link rules"] = ["those of release 0.1.0; the next `add` counts again"]
    return facts


def _format_sources(manifest: Manifest) -> list[str]:
    """Return a line for each of the first sources, and one that counts the rest."""
    lines = []
    for source in manifest.sources[:MAX_LISTED_SOURCES]:
        details = ", ".join(source[key] for key in _SOURCE_DETAILS if source.get(key))
        lines.append(f"{source['name']} ({details})")
    omitted_count = len(manifest.sources) - MAX_LISTED_SOURCES
    if omitted_count > 0:
        lines.append(f"and {omitted_count:,} more, listed in manifest.json")
    return lines


def _format_trained_vectors(name: str, entry: Mapping[str, Any]) -> str:
    """Return the name, the method and the settings of an entry of `Manifest.trained`."""
    description = f"{name}: {Call(entry['method'], (), entry['settings'])}"
    return f"{description}, outdated" if "outdated" in entry else description
