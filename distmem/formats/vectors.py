"""Word vectors in word2vec's text and binary formats, and in GloVe's text format."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np

from distmem.errors import InputError, format_truncated_list
from distmem.formats.dense_text import HEADER, check_row_count, check_shape, is_number, read_dense_text
from distmem.readers.lines import open_bytes
from distmem.runtime.progress import show_activity
from distmem.spaces.axes import Axis
from distmem.spaces.space import Space
from distmem.spaces.universal_tags import TAGGED_WORD, normalize_label

_CONTROL_BYTES = re.compile(rb"[\0-\x08\x0e-\x1f]")
_MAX_HEADER_BYTES = 100
_SAMPLE_BYTES = 1 << 16
_READ_BYTES = 1 << 22
_VALUE_TYPE = np.dtype("<f4")
# This many numbers on one line do not occur by chance in binary data.
_MIN_CONCLUSIVE_NUMBERS = 3

logger = logging.getLogger(__name__)


def read_vectors(path: str | Path) -> Space:
    """Read word vectors, whose format is detected from the content.

    Args:
        path: The file, plain or compressed.

    Returns:
        A dense space, in which dog_NOUN is dog-n. Of several rows with one label, the common noun is preferred to
        the proper noun, lower case to capitals, and then the earlier row.

    Raises:
        InputError: The file is malformed.
        QueryError: The vectors do not fit in memory.
    """
    path = Path(path)
    with show_activity("Reading vectors"):
        words, matrix = _read_binary(path) if _is_binary(path) else read_dense_text(path)
    invalid_rows = np.flatnonzero(~np.isfinite(matrix).all(axis=1))
    if len(invalid_rows):
        raise InputError(f"{path}: the vector of {words[invalid_rows[0]]!r} holds NaN or an infinite value.")
    report_undecodable_words(path, words)
    labels = list(map(normalize_label, words))
    if len(set(labels)) < len(labels):
        rows = _select_rows(path, words, labels)
        labels = [labels[row] for row in rows]
        matrix = matrix[rows]
    return Space(matrix, Axis(labels), Axis(range(matrix.shape[1])), f'vectors("{path}")')


def report_undecodable_words(path: Path, words: list[str]) -> None:
    """Log a warning if bytes were replaced when any word was decoded.

    Args:
        path: The file that the words were read from.
        words: All of its words.
    """
    if damaged := [word for word in words if "\ufffd" in word]:
        logger.warning(
            "%s: %s of %s words have a truncated or invalid character, which is read as U+FFFD: %s.",
            path,
            f"{len(damaged):,}",
            f"{len(words):,}",
            format_truncated_list(damaged, 3),
        )


def has_header(path: Path) -> bool:
    """Test whether a file starts with word2vec's header.

    Args:
        path: The file, plain or compressed.

    Returns:
        Whether its first line is two integers.

    Raises:
        InputError: The file cannot be read.
    """
    with open_bytes(path) as (content, _):
        return bool(HEADER.fullmatch(content.readline(_MAX_HEADER_BYTES).decode("latin-1")))


def _select_rows(path: Path, words: list[str], labels: list[str]) -> list[int]:
    """Return the sorted indices of the preferred row of each label, and log the other rows."""
    row_by_label: dict[str, int] = {}
    for row, label in enumerate(labels):
        earlier_row = row_by_label.setdefault(label, row)
        if earlier_row != row and _rank_spelling(words[row]) < _rank_spelling(words[earlier_row]):
            row_by_label[label] = row
    kept_rows = [row_by_label[label] for label in labels]
    dropped = [f"{words[row]} (kept {words[kept_row]})" for row, kept_row in enumerate(kept_rows) if kept_row != row]
    logger.warning(
        "%s: dropped %s of %s rows, because another row has the same word: %s.",
        path,
        f"{len(dropped):,}",
        f"{len(words):,}",
        format_truncated_list(dropped, 3),
    )
    return sorted(row_by_label.values())


def _rank_spelling(word: str) -> tuple[bool, bool]:
    """Return a sort key that puts common nouns before proper nouns, and then lower case before capitals."""
    match = TAGGED_WORD.fullmatch(word)
    if not match:
        return False, False
    return match["tag"] == "PROPN", match["lemma"] != match["lemma"].lower()


def _is_binary(path: Path) -> bool:
    """Return whether the file has a header and then binary values."""
    if not has_header(path):
        return False
    with open_bytes(path) as (content, _file):
        content.readline()
        sample = content.read(_SAMPLE_BYTES)
    first_line, _, _ = sample.lstrip().partition(b"\n")
    number_count = sum(is_number(field.decode("latin-1")) for field in first_line.split()[1:])
    if number_count >= _MIN_CONCLUSIVE_NUMBERS:
        return False
    if _CONTROL_BYTES.search(sample):
        return True
    return number_count == 0 and not sample.isascii()


def _read_binary(path: Path) -> tuple[list[str], np.ndarray]:
    """Return the words and the float32 matrix of a file in word2vec's binary format."""
    with open_bytes(path) as (content, _):
        row_count, dimensions = map(int, content.readline().decode("latin-1").split())
        check_shape(path, row_count, dimensions)
        words: list[str] = []
        matrix = np.empty((row_count, dimensions), np.float32)
        records = _iter_binary_records(content, _VALUE_TYPE.itemsize * dimensions)
        for word, values in islice(records, row_count):
            matrix[len(words)] = np.frombuffer(values, _VALUE_TYPE)
            words.append(unicodedata.normalize("NFC", word))
        check_row_count(path, row_count, len(words) + sum(1 for _ in records))
    # With the wrong number of dimensions, or with doubles, bytes of the values end up in the words.
    damaged_count = sum(not word.isprintable() or "\ufffd" in word for word in words[1:])
    if damaged_count > len(words) / 2:
        raise InputError(f"{path}: the records are not a word and {dimensions} float32 values, as the header says.")
    return words, matrix


def _iter_binary_records(content: IO[bytes], value_bytes: int) -> Iterator[tuple[str, bytes]]:
    """Yield the word and the raw values of each complete record."""
    data = b""
    start = 0
    while chunk := content.read(_READ_BYTES):
        data = data[start:] + chunk
        start = 0
        while (separator := data.find(b" ", start)) >= 0 and separator + value_bytes < len(data):
            word = data[start:separator].lstrip(b"\n").decode(errors="replace")
            start = separator + 1 + value_bytes
            yield word, data[separator + 1 : start]
