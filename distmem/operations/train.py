"""Train baseline word vectors on a memory's own tokens."""

from collections.abc import Mapping
from dataclasses import replace
from inspect import Parameter
from typing import Any

from distmem.errors import QueryError, convert_write_errors
from distmem.expressions.inventory import remove_stale_entries
from distmem.expressions.naming import check_name
from distmem.expressions.resolver import OPTIONAL_PARTS
from distmem.expressions.stored_parse import read_tokens
from distmem.runtime.atomic import create_temporary_directory
from distmem.runtime.resources import limit_cores
from distmem.runtime.settings import Settings, check_settings, get_settings
from distmem.spaces.trainers import TRAINERS, resolve_training_method
from distmem.storage.layout import TRAINED
from distmem.storage.manifest import Manifest
from distmem.storage.parts import write_part
from distmem.storage.store import MemoryStore


def train_vectors(store: MemoryStore, method: str, name: str | None, force: bool, settings: Mapping[str, Any]) -> str:
    """Train vectors, store them in the memory, and remove what was cached for those that they replace.

    Args:
        store: The memory.
        method: A key of `TRAINERS`, in any letter case.
        name: The name of the vectors in queries. The default is `method`.
        force: Whether to replace vectors of that name. Outdated ones are always replaced.
        settings: The settings of the training function and of `read_tokens`. None stands for the default.

    Returns:
        The name of the vectors.

    Raises:
        QueryError: The method, the name or a setting is invalid, or the memory has no corpus.
        StorageError: The memory cannot be written.
    """
    store.require_directory()
    method = resolve_training_method(method)
    store.require_corpus("Training")
    name = _choose_name(store.manifest, method, name, force)
    with limit_cores(settings.get("workers")):
        checked_settings = check_training_settings(method, settings)
        _train_and_store(store, method, name, checked_settings)
    remove_stale_entries(MemoryStore(store.path))  # a new store, which has the updated manifest
    return name


def check_training_settings(method: str, settings: Mapping[str, Any]) -> Settings:
    """Validate the settings of a training method.

    Args:
        method: A key of `TRAINERS`, in any letter case.
        settings: The settings by name. None stands for the default.

    Returns:
        The settings that differ from their defaults, under their canonical names.

    Raises:
        QueryError: The method or a setting is unknown, or a value is invalid.
    """
    values = {key: value for key, value in settings.items() if value is not None}
    return check_settings(resolve_training_method(method), get_training_parameters(method), values)


def get_training_parameters(method: str) -> dict[str, Parameter]:
    """Get the settings that a training method accepts.

    Args:
        method: A key of `TRAINERS`, in any letter case.

    Returns:
        The settings of its training function and of `read_tokens`, by name.

    Raises:
        QueryError: The method is unknown.
    """
    trainer = TRAINERS[resolve_training_method(method)]
    return get_settings(trainer.load_function()) | get_settings(read_tokens)


def _choose_name(manifest: Manifest, method: str, name: str | None, force: bool) -> str:
    """Return the validated name of the new vectors."""
    reserved_names = [*manifest.tensors, *manifest.names, *(OPTIONAL_PARTS.keys() - {method})]
    name = check_name(name or method, reserved_names)
    # Training is slow and word2vec is not reproducible, so current vectors are never replaced silently.
    if name in manifest.trained and not (force or manifest.trained[name].get("outdated")):
        raise QueryError(f"{name} is trained already. Give the new vectors a `name`, or replace it with `force=True`.")
    return name


def _train_and_store(store: MemoryStore, method: str, name: str, settings: Mapping[str, Any]) -> None:
    """Train vectors with validated settings, and add them to the manifest as `name`."""
    train_function = TRAINERS[method].load_function()
    parameters = get_settings(train_function)
    trainer_settings = {key: value for key, value in settings.items() if key in parameters}
    token_settings = {key: value for key, value in settings.items() if key not in parameters}
    # The defaults are recorded too, so that the memory says how it was trained even if they change.
    recorded_settings = {key: parameter.default for key, parameter in parameters.items()}
    recorded_settings["unit"] = get_settings(read_tokens)["unit"].default
    recorded_settings.update(settings)
    del recorded_settings["workers"]

    with convert_write_errors(store.path), create_temporary_directory(store.path) as staging:
        stream = read_tokens(store, **token_settings)
        vectors, contexts = train_function(stream, **trainer_settings)
        part = write_part(staging / TRAINED, {"tokens": stream.labels, "vectors": vectors, "contexts": contexts})
        entry = {"part": part, "method": method, "settings": recorded_settings}
        store.update_manifest(lambda latest: replace(latest, trained=latest.trained | {name: entry}), staging)
