"""Write a tensor or a space for another tool. Either every file is written completely, or none is."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from distmem.errors import QueryError, StorageError, convert_write_errors, resolve_choice
from distmem.expressions.values import TENSOR
from distmem.expressions.workspace import Workspace
from distmem.formats import matrices
from distmem.formats.labels import MATRIX_FORMATS, get_extension, get_label_paths
from distmem.formats.tensors import write_tensor
from distmem.query.nodes import Expression, File, walk_expression
from distmem.readers.lines import wrap_compression
from distmem.result import Result
from distmem.runtime.atomic import check_output, open_atomic
from distmem.spaces.space import Space
from distmem.storage.layout import MANIFEST
from distmem.storage.manifest import read_manifest

_SPACE_FORMATS = ("sm", "dm", "mtx", "npz", "word2vec", "bin", "glove")
_SPARSE_FORMATS = ("sm", "mtx", "npz")
FORMATS = ("tensor", *_SPACE_FORMATS)
MAX_DENSE_VALUES = 5_000_000_000

_FORMAT_BY_EXTENSION = {
    **{name: name for name in FORMATS},
    **MATRIX_FORMATS,
    **dict.fromkeys(("txt", "vec", "w2v"), "word2vec"),
}
# These extensions name formats that no export writes.
_UNSUPPORTED_EXTENSIONS = ("csv", "json", "jsonl", "xls", "xlsx", "parquet", "npy", "h5", "mat", "rds", "zip", "zst")
_LABEL_DESCRIPTIONS = ("the rows' labels", "the columns' labels")


def export_expression(
    workspace: Workspace, memory_path: Path, definition: str, path: Path, format: str | None
) -> Result:
    """Write a tensor or a space.

    Args:
        workspace: The spaces of the memory.
        memory_path: The memory's directory.
        definition: The expression to export.
        path: The output file. A matrix's labels are written beside it.
        format: One of `FORMATS`, or None for the format that the extension of `path` names.

    Returns:
        A row for each file that was written, with the columns `file` and `content`.

    Raises:
        QueryError: The format does not suit the expression or the extension.
        StorageError: A file cannot be written, or writing it would damage an input or another matrix.
    """
    expression, kind = workspace.resolve_expression(definition)
    is_tensor = kind == TENSOR
    format = resolve_choice("format", format, FORMATS) if format else _infer_format(path, is_tensor)
    _check_format_kind(format, is_tensor, definition)
    label_paths = get_label_paths(path) if format in MATRIX_FORMATS else []
    _check_output_paths(path, label_paths, memory_path, _list_input_paths(expression, memory_path))
    _check_extension(path, format)
    if is_tensor:
        with _open_output(path) as file:
            tuple_count = write_tensor(workspace.load_plain_tensor(definition), file)
        description = f"{tuple_count:,} tuples, inverses included"
    else:
        space = workspace.load_space(definition)
        _write_space(space, format, path, label_paths)
        description = f"{len(space.rows):,} × {len(space.columns):,} as {format}"
    label_rows = zip(map(str, label_paths), _LABEL_DESCRIPTIONS, strict=False)
    return Result(["file", "content"], [(str(path), description), *label_rows])


def _infer_format(path: Path, is_tensor: bool) -> str:
    """Return the format that the extension names. A tensor takes any text or unknown extension."""
    format = _FORMAT_BY_EXTENSION.get(get_extension(path))
    if is_tensor and format in (None, "word2vec"):
        return "tensor"
    if format is None:
        raise QueryError(
            f"The name {path.name} does not tell the format. Choose one with `format`: {', '.join(FORMATS)}."
        )
    return format


def _check_format_kind(format: str, is_tensor: bool, definition: str) -> None:
    """Raise `QueryError` for a tensor in a matrix format, or a space in the tensor format."""
    if is_tensor and format != "tensor":
        raise QueryError(f"{definition} is a tensor, and {format} holds a matrix, such as {definition}.w1_lw2.")
    if format == "tensor" and not is_tensor:
        raise QueryError(f"{definition} is not a tensor. Choose another format: {', '.join(_SPACE_FORMATS)}.")


def _list_input_paths(expression: Expression, memory_path: Path) -> list[Path]:
    """Return the files that the expression reads and the memory's sources, with the label files of any matrix."""
    paths = [Path(node.path) for node in walk_expression(expression) if isinstance(node, File)]
    paths += [Path(source["name"]) for source in read_manifest(memory_path).sources]
    matrix_paths = [path for path in paths if get_extension(path) in MATRIX_FORMATS]
    return paths + [label_path for path in matrix_paths for label_path in get_label_paths(path)]


def _check_output_paths(path: Path, label_paths: Sequence[Path], memory_path: Path, inputs: Sequence[Path]) -> None:
    """Raise `StorageError` if an output would overwrite an input, a file of the memory, or another output."""
    memory_directory = memory_path.resolve()
    for output_path in (path, *label_paths):
        check_output(output_path, inputs)
        resolved_path = output_path.resolve()
        is_in_subdirectory = memory_directory in resolved_path.parents[1:]
        if is_in_subdirectory or resolved_path == memory_directory / MANIFEST:
            raise StorageError(f"{output_path} is among the memory's own files. Choose another path.")
    if path in label_paths:
        raise StorageError(f"{path} is where the matrix's labels go. Choose another name.")


def _check_extension(path: Path, format: str) -> None:
    """Raise `QueryError` if the extension names a different format."""
    extension = get_extension(path)
    if extension in _UNSUPPORTED_EXTENSIONS or MATRIX_FORMATS.get(extension, format) != format:
        suggestion = "txt" if format in ("tensor", "word2vec") else format
        raise QueryError(f"{path.name} would hold the format {format}, which is not .{extension}. Use .{suggestion}.")


def _check_shared_labels(path: Path, label_contents: dict[Path, bytes]) -> None:
    """Raise `StorageError` if writing these label files would relabel a matrix other than `path`."""
    changed_paths = [
        label_path
        for label_path, content in label_contents.items()
        if not label_path.exists() or label_path.read_bytes() != content
    ]
    if not changed_paths:
        return
    changed_path = changed_paths[0]
    # Label files that exist before their matrix belong to another one, which `format` may have given any extension.
    has_foreign_labels = not path.exists() and any(label_path.exists() for label_path in changed_paths)
    for sibling in sorted(path.parent.glob(f"{glob.escape(changed_path.stem)}*")):
        if not sibling.is_file() or sibling in label_contents or (path.exists() and sibling.samefile(path)):
            continue
        may_be_matrix = has_foreign_labels or get_extension(sibling) in MATRIX_FORMATS
        if may_be_matrix and changed_path in get_label_paths(sibling):
            raise StorageError(
                f"{sibling} also takes its labels from {changed_path.name}, so writing {path.name} would relabel it. "
                f"Choose a name that differs before the extension, or remove {sibling.name}."
            )


def _write_space(space: Space, format: str, path: Path, label_paths: Sequence[Path]) -> None:
    """Write a space and its label files."""
    if format not in _SPARSE_FORMATS and len(space.rows) * len(space.columns) > MAX_DENSE_VALUES:
        raise QueryError(f"{format} would write every zero of {space!r}. Use sm, mtx or npz, or export its svd.")
    row_labels = matrices.format_labels(space.rows)
    column_labels = matrices.format_labels(space.columns) if label_paths else []
    label_contents = {
        label_path: "".join(f"{label}\n" for label in labels).encode()
        for label_path, labels in zip(label_paths, (row_labels, column_labels), strict=False)
    }
    with convert_write_errors(path):
        _check_shared_labels(path, label_contents)
    with ExitStack() as stack:  # the files are renamed one after another, once all are written
        for label_path, content in label_contents.items():
            stack.enter_context(open_atomic(label_path)).write(content)
        file = stack.enter_context(_open_output(path))
        if format in MATRIX_FORMATS:
            matrices.write_matrix(space, format, file, row_labels, column_labels)
        else:
            _write_vectors(space, format, file, row_labels)


def _write_vectors(space: Space, format: str, file: IO[bytes], row_labels: list[str]) -> None:
    """Write a space in word2vec's text or binary format, or in GloVe's, which has no header."""
    if format != "glove":
        file.write(f"{len(row_labels)} {len(space.columns)}\n".encode())
    if format != "bin":
        matrices.write_dense_text(space, file, row_labels, " ")
        return
    for row, label in enumerate(row_labels):
        values = space.matrix[[row]].toarray() if space.is_sparse else space.matrix[row]
        file.write(f"{label} ".encode() + values.astype("<f4").tobytes() + b"\n")


@contextmanager
def _open_output(path: Path) -> Iterator[IO[bytes]]:
    """Open a file for an atomic write, compressed if its extension says so."""
    with open_atomic(path) as file, wrap_compression(file, path, "wb") as stream:
        yield stream
