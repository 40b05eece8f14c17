"""Compute the keys under which the values of resolved expressions are cached. Existing memories depend on them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from distmem.expressions.registry import FUNCTIONS
from distmem.expressions.trained import refers_to_trained_vectors
from distmem.formats.labels import get_label_paths
from distmem.query.nodes import Call, Expression, File, Name, walk_expression
from distmem.storage.manifest import Manifest

# Increment this whenever an expression's numbers, a default or the cached files change, so that no stale copy is read.
_VERSION = 2
# Increment this instead when only the reading of users' files changes: spaces that read no file then stay cached.
_READER_VERSION = 2
_DOCUMENT_SAMPLING_VERSION = 2  # likewise for `document(every=N)`


def compute_key(expression: Expression, manifest: Manifest) -> str:
    """Compute a digest of an expression and of everything that its value depends on.

    Args:
        expression: A resolved expression.
        manifest: The version of the memory in which it is evaluated.

    Returns:
        32 hexadecimal digits.
    """
    dependencies: list[object] = [_VERSION, str(expression), manifest.vocabulary]
    for node in walk_expression(expression):
        dependencies += _list_dependencies(node, manifest)
    return xxh3_128_hexdigest(repr(dependencies).encode())


def iter_keys(expression: Expression, manifest: Manifest) -> Iterator[str]:
    """Compute the keys under which an expression and its intermediate steps may be cached.

    Args:
        expression: A resolved expression.
        manifest: The version of the memory in which it is evaluated.

    Yields:
        The key of each node in preorder, so that of `expression` comes first.
    """
    for node in walk_expression(expression):
        yield compute_key(remove_late_settings(node), manifest)


def remove_late_settings(expression: Expression) -> Expression:
    """Remove the settings of the outermost call that only rescale its result.

    Args:
        expression: A resolved expression.

    Returns:
        The expression whose value is cached, and shared by all values of those settings.
    """
    if not isinstance(expression, Call) or expression.function not in FUNCTIONS:
        return expression
    late_settings = FUNCTIONS[expression.function].late_settings
    settings = {key: value for key, value in expression.settings.items() if key not in late_settings}
    return replace(expression, settings=settings)


def _list_dependencies(node: Expression, manifest: Manifest) -> list[object]:
    """Return values that identify the parts and files that `node` itself reads, apart from its inputs."""
    match node:
        case Name(scheme):
            return [manifest.tensors[scheme]]
        case File(path):
            return [(_READER_VERSION, _read_file_stamp(Path(path)))]
        case Call("matrix", (File(path),)):
            return [_read_file_stamp(label_path) for label_path in get_label_paths(Path(path))]
        case Call("document", (), settings) if "every" in settings:
            return [(manifest.shards, manifest.min_count, _DOCUMENT_SAMPLING_VERSION)]
        case Call(name, ()) if refers_to_trained_vectors(node, manifest):
            return [manifest.trained[name]]
        case Call(_, ()):  # a matrix that is counted from the tokens
            return [(manifest.shards, manifest.min_count)]
        case Call("coarguments"):  # it applies the rules of `role`, but does not read that tensor
            return [(manifest.shards, manifest.link_rules)]
        case Call(name) if FUNCTIONS[name].reads_corpus:
            return [manifest.shards]
    return []


def _read_file_stamp(path: Path) -> tuple[int, int, int] | None:
    """Return values that change whenever the file does, or None if it does not exist."""
    if not path.exists():
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
