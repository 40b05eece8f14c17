"""Define and drop a user's names: the statements `let` and `drop`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar, cast

from distmem.errors import QueryError, StorageError
from distmem.expressions.cache_keys import iter_keys
from distmem.expressions.defaults import BUILT_IN_SPACES
from distmem.expressions.inventory import iter_definition_keys, remove_stale_entries
from distmem.expressions.registry import FUNCTIONS
from distmem.expressions.resolver import OPTIONAL_PARTS, to_expression
from distmem.expressions.values import INDEX, LIFT
from distmem.expressions.workspace import Workspace
from distmem.links.registry import DEFAULT_SCHEMES
from distmem.query.nodes import Call, Expression, Name, walk_expression
from distmem.result import Result
from distmem.spaces.space import Space
from distmem.storage.cache import SpaceCache
from distmem.storage.manifest import IMPORTED, Manifest
from distmem.tensor.tensor import Tensor

_Item = TypeVar("_Item")

_VALID_NAME = re.compile(r"[^\W\d]\w*")
_RESERVED_NAMES = frozenset([*FUNCTIONS, *BUILT_IN_SPACES, IMPORTED, "default"])
_PERMANENT_NAMES = frozenset([*DEFAULT_SCHEMES, IMPORTED])


def check_name(name: str, taken_names: Iterable[str]) -> str:
    """Check a new name for a space, a link scheme or trained vectors.

    Args:
        name: The name, in any letter case.
        taken_names: The lower-case names that are unavailable, in addition to the reserved ones.

    Returns:
        The name in lower case.

    Raises:
        QueryError: The name is not an identifier, or is reserved or taken.
    """
    if not isinstance(name, str) or not _VALID_NAME.fullmatch(name):
        raise QueryError(f"{name!r} cannot be a name: use letters, digits and _, and start with a letter.")
    normalized = name.lower()
    if normalized in _RESERVED_NAMES or normalized in taken_names:
        raise QueryError(f"The name {name!r} is taken. Choose another.")
    return normalized


def define_name(workspace: Workspace, name: str, definition: str | Expression) -> Result:
    """Compute an expression, and store a name for it. In a read-only memory, the name lasts while it is open.

    Args:
        workspace: The memory.
        name: The new name, or a user's name to redefine.
        definition: An expression for a space or a tensor.

    Returns:
        One row, with the columns `name`, `kind`, `shape` and `definition`.

    Raises:
        QueryError: The name or the expression is invalid.
        StorageError: The memory was moved, or another writer changed its corpus.
    """
    manifest = workspace.store.manifest
    name = check_name(name, [*manifest.tensors, *manifest.trained, *OPTIONAL_PARTS])
    expression, kind = workspace.resolve_expression(definition)
    if kind in (INDEX, LIFT):
        raise QueryError(f"{expression} is the {kind}, and only spaces and tensors take names.")
    value = workspace.load_value(expression)
    shape = value.matrix.shape if isinstance(value, Space) else cast(Tensor, value).shape
    notes = _save_name(workspace, name, str(expression))
    row = (name, kind, " × ".join(f"{size:,}" for size in shape), str(expression))
    return Result(["name", "kind", "shape", "definition"], [row], notes)


def drop_expression(workspace: Workspace, expression: str | Expression) -> Result:
    """Remove a name, a link scheme, trained vectors or a cached space, and the cache entries that only it needed.

    Args:
        workspace: The memory.
        expression: A name, or the expression of a cached space.

    Returns:
        One row, with the column `dropped`.

    Raises:
        QueryError: The expression is not stored, or a default query or another name needs it.
        StorageError: The manifest cannot be written.
    """
    store = workspace.store
    cache = SpaceCache(store.path)
    node = to_expression(expression)
    name = node.name if isinstance(node, Name) else ""
    stored_names = {*store.manifest.names, *store.manifest.tensors, *store.manifest.trained}
    if name in _PERMANENT_NAMES or (name in BUILT_IN_SPACES and name not in stored_names):
        raise QueryError(f"{name} cannot be dropped: the default queries need it.")
    if name in stored_names or name in workspace.unsaved_names:
        unused_keys = _drop_name(workspace, name)
    else:
        key = next(iter_keys(workspace.resolve_expression(node).expression, store.manifest))
        if all(entry.key != key for entry in cache.iter_entries()):
            raise QueryError(f"{node} is not stored, so there is nothing to drop. `spaces` lists what is.")
        unused_keys = {key}
    for key in unused_keys:
        cache.remove_entry(key)
    workspace.loaded_values.clear_values()
    remove_stale_entries(store.reload_store())
    return Result(["dropped"], [(str(node),)])


def _save_name(workspace: Workspace, name: str, definition: str) -> list[str]:
    """Store a definition in the manifest, or else among the unsaved names, and return the notes for the user."""
    store = workspace.store
    try:
        store.update_manifest(lambda latest: replace(latest, names=latest.names | {name: definition}))
    except StorageError as error:
        store.require_directory()
        if not store.reload_store().manifest.has_corpus_of(store.manifest):
            raise  # a concurrent `add`, after which the caller retries
        workspace.scope.set_unsaved_name(name, definition)
        return [f"{error} The name lasts until you close this memory."]
    workspace.scope.set_unsaved_name(name, None)
    return []


def _drop_name(workspace: Workspace, name: str) -> set[str]:
    """Remove a name, a scheme or trained vectors, and return the cache keys that no other name needs."""
    manifest = workspace.store.manifest
    definitions = workspace.scope.definitions
    _check_unreferenced(name, definitions)
    if name in workspace.unsaved_names:
        workspace.scope.set_unsaved_name(name, None)
    else:
        workspace.store.update_manifest(partial(_remove_from_manifest, name))
    if name not in definitions:
        return set()
    keys = set(iter_definition_keys(definitions.pop(name), manifest))
    for definition in (workspace.scope.built_in_definitions | definitions).values():
        keys.difference_update(iter_definition_keys(definition, manifest))
    return keys


def _check_unreferenced(name: str, definitions: Mapping[str, str | Expression]) -> None:
    """Raise `QueryError` if one of the user's `definitions` refers to `name`."""
    for other_name, definition in definitions.items():
        if isinstance(definition, Expression):  # a built-in space depends on nothing that can be dropped
            continue
        for node in walk_expression(to_expression(definition)):
            if node == Name(name) or (isinstance(node, Call) and node.function == name):
                raise QueryError(f"{other_name} is made from {name}. Drop {other_name} first.")


def _remove_from_manifest(name: str, manifest: Manifest) -> Manifest:
    """Return a copy of `manifest` without the name, scheme or trained vectors called `name`."""
    return replace(
        manifest,
        names=_remove_key(manifest.names, name),
        tensors=_remove_key(manifest.tensors, name),
        trained=_remove_key(manifest.trained, name),
    )


def _remove_key(mapping: Mapping[str, _Item], omitted_key: str) -> dict[str, _Item]:
    """Return a copy of `mapping` without `omitted_key`."""
    return {key: item for key, item in mapping.items() if key != omitted_key}
