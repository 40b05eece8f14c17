"""The names of matrix files, and the .rows and .cols files that hold their labels."""

import re
from pathlib import Path

MATRIX_FORMATS = {"sm": "sm", "dm": "dm", "mtx": "mtx", "mm": "mtx", "npz": "npz"}  # by extension

_COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz")
_LABEL_AND_COUNT = re.compile(r"(?P<label>.*?) +[0-9][0-9.e+]*")


def get_extension(path: Path) -> str:
    """Return the extension that names a file's format.

    Args:
        path: A file, which may be compressed.

    Returns:
        The lower-case extension without the dot: "mtx" for `a.MTX.gz`.
    """
    return _strip_compression(path).suffix.lower().lstrip(".")


def get_label_paths(path: Path) -> list[Path]:
    """Return the paths of a matrix's label files.

    Args:
        path: The matrix file, which may be compressed.

    Returns:
        The .rows file and the .cols file, whether or not they exist.
    """
    return [_strip_compression(path).with_suffix(suffix) for suffix in (".rows", ".cols")]


def read_label_lines(path: Path) -> list[str] | None:
    """Read the lines of a label file.

    Args:
        path: A .rows or .cols file.

    Returns:
        Each non-empty line up to its first tab, or None if the file does not exist.

    Raises:
        InputError: The file is not readable text.
    """
    from distmem.readers.lines import read_lines  # defers charset_normalizer

    if not path.exists():
        return None
    texts = (line.text.strip(" \t") for line in read_lines(path))
    return [text.partition("\t")[0].rstrip(" ") for text in texts if text]


def read_positional_labels(path: Path) -> list[str] | None:
    """Read a label file in which line i labels index i.

    Args:
        path: A .rows or .cols file.

    Returns:
        The labels, or None if the file does not exist. If every line ends in a count, the counts are removed,
        unless they distinguish the labels, as in "page 1" and "page 2".

    Raises:
        InputError: The file is not readable text.
    """
    lines = read_label_lines(path)
    if not lines:
        return lines
    labels = [match["label"] for match in map(_LABEL_AND_COUNT.fullmatch, lines) if match]
    return labels if len(set(labels)) == len(lines) else lines


def _strip_compression(path: Path) -> Path:
    """Return `path` without the suffix of a compression format."""
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSION_SUFFIXES else path
