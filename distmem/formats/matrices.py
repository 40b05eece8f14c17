"""Labelled matrices: DISSECT's .sm and .dm, Matrix Market and SciPy's .npz, with labels in .rows and .cols."""

import logging
import re
import zipfile
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import IO

import numpy as np
from scipy.io import mminfo, mmread, mmwrite
from scipy.sparse import coo_array, csr_array, issparse, load_npz, save_npz

from distmem.errors import InputError, QueryError, format_truncated_list
from distmem.formats.dense_text import read_dense_text
from distmem.formats.labels import (
    MATRIX_FORMATS,
    get_extension,
    get_label_paths,
    read_label_lines,
    read_positional_labels,
)
from distmem.formats.records import MATRIX_LABEL_COUNT, detect_layout, iter_record_blocks
from distmem.formats.sizes import estimate_line_count
from distmem.formats.vectors import report_undecodable_words
from distmem.numeric.categorical import LabelEncoder
from distmem.numeric.cosine import Matrix
from distmem.readers.lines import open_bytes
from distmem.runtime.progress import track_progress
from distmem.runtime.resources import require_memory
from distmem.spaces.space import Space

# The values, the row labels, and the column labels if there are any.
_LabelledValues = tuple[Matrix, list[str], list[str] | None]

_WRITE_BATCH_SIZE = 500_000  # values
# The peak of an import: the coordinates, the CSR matrix, its copy and its transpose.
_BYTES_PER_ENTRY = 80
_BYTES_PER_LABEL = 150
_NPZ_COPY_COUNT = 5
# The fewest significant digits that restore any value exactly.
_FLOAT32_FORMAT = "%.9g"
_FLOAT64_FORMAT = "%.17g"

logger = logging.getLogger(__name__)


def read_matrix(path: str | Path) -> Space:
    """Read a matrix and its labels.

    Args:
        path: A .sm, .dm, .mtx or .npz file, plain or compressed. As in DISSECT, the label files select and order
            the rows of .sm and .dm and the columns of .sm. Elsewhere their line i labels index i.

    Returns:
        A space, which is sparse if the format is.

    Raises:
        InputError: The file is malformed, or does not agree with its label files.
        QueryError: The matrix does not fit in memory.
    """
    path = Path(path)
    file_format = MATRIX_FORMATS.get(get_extension(path))
    if file_format is None:
        extensions = ", .".join(MATRIX_FORMATS)
        raise InputError(f"{path}: a matrix's name must end in .{extensions}. `vectors` reads word vectors.")
    rows_path, columns_path = get_label_paths(path)
    if file_format == "sm":
        values, rows, columns = _read_dissect_sparse(path, rows_path, columns_path)
    elif file_format == "dm":
        values, rows, columns = _read_dissect_dense(path, rows_path, columns_path)
    else:
        values = _read_unlabelled(path, file_format)
        rows = read_positional_labels(rows_path) or []
        columns = read_positional_labels(columns_path)
        if not rows:
            raise InputError(f"{path} has no labels. List its rows' words, one per line, in {rows_path}.")
    try:
        space = Space.from_matrix(values, rows, columns)
    except QueryError as error:
        raise InputError(f"{path}, with {rows_path.name} and {columns_path.name}: {error}") from None
    return space.with_name(f'matrix("{path}")')


def format_labels(labels: Sequence[Hashable]) -> list[str]:
    """Format labels for a file whose fields are separated by white space.

    Args:
        labels: The labels of one axis.

    Returns:
        The labels as text. A pair is written obj:eat-v, and white space becomes an underscore.

    Raises:
        QueryError: Two labels would have the same text.
    """
    texts = []
    for label in labels:
        text = ":".join(label) if isinstance(label, tuple) else str(label)
        texts.append("_".join(text.split()))
    if (duplicate := _find_duplicate(texts)) is not None:
        raise QueryError(f"Two labels would both be written {duplicate!r}.")
    return texts


def write_matrix(space: Space, file_format: str, file: IO[bytes], rows: list[str], columns: list[str]) -> None:
    """Write the values of a space. The caller writes the label files.

    Args:
        space: The space.
        file_format: "sm", "dm", "mtx" or "npz".
        file: The output.
        rows: The row labels, from `format_labels`.
        columns: The column labels, from `format_labels`.
    """
    if file_format == "mtx":  # R's readMM accepts only the coordinate form
        mmwrite(file, coo_array(space.matrix, dtype=float), symmetry="general")
    elif file_format == "npz":
        save_npz(file, csr_array(space.matrix), compressed=False)
    elif file_format == "dm":
        write_dense_text(space, file, rows, "\t")
    else:
        _write_sparse_text(space, file, rows, columns)


def write_dense_text(space: Space, file: IO[bytes], rows: list[str], separator: str) -> None:
    """Write one line per row, with its label and all its values at full precision.

    Args:
        space: The space, sparse or dense.
        file: The output, which gets UTF-8 text.
        rows: The row labels, from `format_labels`.
        separator: The field separator.
    """
    value_format = _FLOAT32_FORMAT if space.matrix.dtype == np.float32 else _FLOAT64_FORMAT
    line_format = separator.join(["%s"] + [value_format] * len(space.columns)) + "\n"
    for batch in _iter_row_batches(len(space.rows), len(space.rows) * len(space.columns)):
        block = space.matrix[batch].toarray() if space.is_sparse else space.matrix[batch]
        lines = (line_format % (label, *values) for label, values in zip(rows[batch], block.tolist(), strict=True))
        file.write("".join(lines).encode())


def _read_dissect_sparse(path: Path, rows_path: Path, columns_path: Path) -> _LabelledValues:
    """Read a .sm file, and apply its label files."""
    values, rows, columns = _read_sparse_text(path)
    columns, values = _select_rows(columns_path, columns, values.T)
    rows, values = _select_rows(rows_path, rows, values.T)
    return values, rows, columns


def _read_dissect_dense(path: Path, rows_path: Path, columns_path: Path) -> _LabelledValues:
    """Read a .dm file, and apply its label files."""
    rows, values = read_dense_text(path, np.float64, allow_numbered_words=False)
    report_undecodable_words(path, rows)
    if (duplicate := _find_duplicate(rows)) is not None:
        raise InputError(f"{path}: several lines start with {duplicate!r}. Keep one.")
    rows, values = _select_rows(rows_path, rows, values)
    return values, rows, read_positional_labels(columns_path)


def _find_duplicate(labels: list[str]) -> str | None:
    """Return the most frequent label, or None if all are distinct."""
    if len(set(labels)) == len(labels):
        return None
    [(label, _)] = Counter(labels).most_common(1)
    return label


def _select_rows(label_path: Path, labels: list[str], values: Matrix) -> tuple[list[str], Matrix]:
    """Keep the rows of `values` that `label_path` lists, in its order. A listed label without data gets zeros."""
    lines = read_label_lines(label_path)
    if lines is None:
        return labels, values
    index_by_label = {label: index for index, label in enumerate(labels)}
    selected = dict.fromkeys(line if line in index_by_label else line.partition(" ")[0] for line in lines)
    index_pairs = [(index, index_by_label[label]) for index, label in enumerate(selected) if label in index_by_label]
    if not index_pairs:
        raise InputError(
            f"{label_path} lists none of the matrix's labels, such as {labels[0]!r}. Correct the file, or remove it."
        )
    if dropped := [label for label in labels if label not in selected]:
        logger.warning(
            "Dropped %s of %s labels, which %s does not list: %s.",
            f"{len(dropped):,}",
            f"{len(labels):,}",
            label_path,
            format_truncated_list(dropped, 3),
        )
    selector = csr_array((np.ones(len(index_pairs)), np.transpose(index_pairs)), (len(selected), len(labels)))
    return list(selected), selector @ values


def _read_sparse_text(path: Path) -> tuple[coo_array, list[str], list[str]]:
    """Return the matrix and its labels, in order of appearance. A cell that is listed twice gets the sum."""
    layout = detect_layout(path, MATRIX_LABEL_COUNT)
    if layout is None:
        raise InputError(f"{path}, line 1: expected a row, a column and a number.")
    _require_import_memory(path, _BYTES_PER_ENTRY * estimate_line_count(path))
    if layout.separator == "\t":  # DISSECT splits at any white space
        layout = layout._replace(separator=" ")
    row_encoder = LabelEncoder[str]()
    column_encoder = LabelEncoder[str]()
    blocks = []
    for (rows, columns), values in iter_record_blocks(path, layout):
        row_indices = row_encoder.encode_all(rows.labels)[rows.codes]
        column_indices = column_encoder.encode_all(columns.labels)[columns.codes]
        blocks.append((row_indices, column_indices, values))
    row_indices, column_indices, values = map(np.concatenate, zip(*blocks, strict=True))
    matrix = coo_array((values, (row_indices, column_indices)), (len(row_encoder), len(column_encoder)))
    return matrix, list(row_encoder), list(column_encoder)


def _read_unlabelled(path: Path, file_format: str) -> Matrix:
    """Read the real values of a Matrix Market or .npz file."""
    try:
        values = _read_matrix_market(path) if file_format == "mtx" else _read_npz(path)
        if issparse(values) and hasattr(values, "check_format"):
            values.check_format(full_check=True)
    except (ValueError, OverflowError, LookupError, TypeError, RuntimeError, zipfile.BadZipFile) as error:
        problem = re.sub(r"^Line", "line", str(error)) if file_format == "mtx" else "not a matrix of scipy's save_npz"
        raise InputError(f"{path}, {problem}") from None
    if np.iscomplexobj(values):
        raise InputError(f"{path} holds complex numbers.")
    _require_import_memory(path, _BYTES_PER_LABEL * sum(values.shape))
    return values


def _read_matrix_market(path: Path) -> Matrix:
    """Read a Matrix Market file, if the size in its header fits in memory."""
    with open_bytes(path) as (content, _):
        entry_count = mminfo(_wrap_unseekable(content))[2]
    _require_import_memory(path, _BYTES_PER_ENTRY * entry_count)
    with open_bytes(path) as (content, _):
        return mmread(_wrap_unseekable(content), spmatrix=False)


def _read_npz(path: Path) -> Matrix:
    """Read a file of SciPy's `save_npz`, if its uncompressed size fits in memory."""
    with open_bytes(path) as (content, _):
        byte_count = sum(member.file_size for member in zipfile.ZipFile(content).infolist())
    _require_import_memory(path, _NPZ_COPY_COUNT * byte_count)
    with open_bytes(path) as (content, _):
        return load_npz(content)


def _wrap_unseekable(content: IO[bytes]) -> SimpleNamespace:
    """Return a stream without `seek`. SciPy rewinds an unfinished file, and aborts the process if that fails."""
    return SimpleNamespace(read=content.read)


def _require_import_memory(path: Path, byte_count: int) -> None:
    """Raise `QueryError` unless `byte_count` bytes are free."""
    require_memory(byte_count, f"Reading the matrix {path}", "Remove its rare rows and columns first.")


def _write_sparse_text(space: Space, file: IO[bytes], rows: list[str], columns: list[str]) -> None:
    """Write one line per entry, with its row label, its column label and its value."""
    row_labels = np.array(rows, object)
    column_labels = np.array(columns, object)
    for batch in _iter_row_batches(len(space.rows), space.matrix.size):
        block = coo_array(space.matrix[batch])
        fields = (row_labels[batch.start + block.row], column_labels[block.col], map(repr, block.data.tolist()))
        file.write("".join(map("{}\t{}\t{}\n".format, *fields)).encode())


def _iter_row_batches(row_count: int, value_count: int) -> Iterator[slice]:
    """Yield ranges of rows with about `_WRITE_BATCH_SIZE` values each, and show the progress."""
    batch_size = max(1, _WRITE_BATCH_SIZE * row_count // max(value_count, 1))
    batches = [slice(start, min(start + batch_size, row_count)) for start in range(0, row_count, batch_size)]
    return track_progress(batches, "Writing", len(batches))
