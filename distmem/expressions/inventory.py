"""List the tensors and spaces that a memory has stored, and remove the cache entries that have become stale."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from distmem.errors import InputError, QueryError
from distmem.expressions.cache_keys import iter_keys
from distmem.expressions.registry import FUNCTIONS
from distmem.expressions.resolver import resolve_definition
from distmem.expressions.workspace import Workspace
from distmem.query.nodes import Call, Expression
from distmem.result import Result
from distmem.storage.cache import SpaceCache
from distmem.storage.manifest import IMPORTED, Manifest
from distmem.storage.parts import get_disk_size
from distmem.storage.store import MemoryStore

_BYTES_PER_MEGABYTE = 1_000_000


class _Item(NamedTuple):
    """One row of the listing, with its size in bytes."""

    name: str
    kind: str
    definition: str
    size: int


def list_spaces(workspace: Workspace) -> Result:
    """List the tensors, trained vectors, names and cached spaces of a memory.

    Args:
        workspace: The memory.

    Returns:
        A table with the columns `name`, `kind`, `definition` and `megabytes`.
    """
    items = [*_iter_stored_items(workspace.store), *_iter_derived_items(workspace)]
    rows = [(item.name, item.kind, item.definition, round(item.size / _BYTES_PER_MEGABYTE)) for item in items]
    return Result(["name", "kind", "definition", "megabytes"], rows, ["`drop` takes a name or a definition."])


def remove_stale_entries(store: MemoryStore) -> None:
    """Remove the cache entries that no expression can reach, because what they were computed from has changed.

    Args:
        store: The latest version of the memory.
    """
    cache = SpaceCache(store.path)
    for entry in list(cache.iter_entries()):
        current_key = next(iter_definition_keys(entry.expression, store.manifest), None)
        if entry.key != current_key:
            cache.remove_entry(entry.key)


def iter_definition_keys(definition: str | Expression, manifest: Manifest) -> Iterator[str]:
    """Compute the cache keys of a stored definition and of its intermediate steps.

    Args:
        definition: The definition of a name or of a cache entry.
        manifest: The version of the memory.

    Yields:
        The keys, starting with that of `definition`; none if it is no longer valid.
    """
    with suppress(QueryError, InputError):
        yield from iter_keys(resolve_definition(definition, manifest).expression, manifest)


def _iter_stored_items(store: MemoryStore) -> Iterator[_Item]:
    """Yield the tensors, the matrices that are counted from the tokens, and the trained vectors."""
    manifest = store.manifest
    for scheme in manifest.tensors:
        yield _Item(scheme, "tensor", scheme, get_disk_size(store.get_tensor_path(scheme)))
    if manifest.shards:
        yield from (_Item(name, "on demand", name, 0) for name, spec in FUNCTIONS.items() if not spec.inputs)
    for name, entry in manifest.trained.items():
        if name == IMPORTED:
            kind = IMPORTED
        elif "outdated" in entry:
            kind = "outdated"
        else:
            kind = "trained"
        definition = Call(entry["method"], (), entry["settings"])
        yield _Item(name, kind, str(definition), get_disk_size(store.get_trained_path(name)))


def _iter_derived_items(workspace: Workspace) -> Iterator[_Item]:
    """Yield each name, with the size of its outermost cached step, and then the remaining cache entries."""
    store = workspace.store
    entries = {entry.key: entry for entry in SpaceCache(store.path).iter_entries()}
    unnamed_entries = dict(entries)
    for name, definition in workspace.scope.definitions.items():
        size = 0
        for key in iter_definition_keys(definition, store.manifest):
            if key in entries:
                size = entries[key].size
                unnamed_entries.pop(key, None)
                break
        yield _Item(name, "built in" if isinstance(definition, Expression) else "named", str(definition), size)
    yield from sorted(_Item("", "cached", entry.expression, entry.size) for entry in unnamed_entries.values())
