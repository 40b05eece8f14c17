"""Tensors in the four columns of text in which TypeDM and DepDM are published: word, link, word, weight."""

from itertools import product
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from distmem.errors import InputError
from distmem.formats.records import TENSOR_LABEL_COUNT, Layout, detect_layout, iter_record_blocks
from distmem.formats.sizes import estimate_line_count
from distmem.numeric.categorical import Categorical, LabelEncoder
from distmem.readers.delimited import split_row
from distmem.readers.lines import read_lines
from distmem.runtime.progress import track_progress
from distmem.runtime.resources import require_memory
from distmem.tensor.cells import Cells
from distmem.tensor.tensor import Tensor

_INVERSE_SUFFIX = "-1"
_WRITE_BATCH_SIZE = 200_000
_BYTES_PER_ROW = 65  # at the peak of an import
_MAX_REPORTED_LINES = 5


class _CellBlock(NamedTuple):
    """Direct cells, with words and links numbered in order of appearance."""

    w1: np.ndarray
    link: np.ndarray
    w2: np.ndarray
    weights: np.ndarray


def find_layout(path: Path) -> Layout | None:
    """Detect whether a file holds a tensor, and in which dialect.

    Args:
        path: A text file, plain or compressed.

    Returns:
        The layout, or None if no line has three labels and then a number.

    Raises:
        InputError: The file is not readable text, or its decimal mark is ambiguous.
    """
    return detect_layout(path, TENSOR_LABEL_COUNT)


def read_tensor(path: Path, layout: Layout) -> tuple[list[str], Cells]:
    """Read a tensor. A row with an inverse link, such as `obj-1`, stands for its direct tuple.

    Args:
        path: A text file, plain or compressed.
        layout: Its dialect, from `find_layout`.

    Returns:
        The sorted words, and the direct cells with the file's weights.

    Raises:
        InputError: A row is malformed, a tuple has two different weights, or the tensor's shape is too large.
        QueryError: The tensor does not fit in memory.
    """
    row_count = estimate_line_count(path)
    advice = "Remove the rows with inverse links, which are implied, or the rows of low weight."
    require_memory(_BYTES_PER_ROW * row_count, f"Importing the {row_count:,} rows of {path}", advice)
    blocks, words, links = _read_cell_blocks(path, layout)
    if len(words) ** 2 * len(links) > np.iinfo(np.int64).max:
        raise InputError(f"{path}: {len(words):,} words with {len(links):,} links are too many for one tensor.")

    # Each array is deleted as soon as possible, since the published tensors have over 100 million rows.
    shape = (len(words), len(links), len(words))
    keys = np.concatenate([
        np.ravel_multi_index((words.codes[block.w1], links.codes[block.link], words.codes[block.w2]), shape)
        for block in blocks
    ])  # fmt: skip
    weights = np.concatenate([block.weights for block in blocks])
    del blocks
    order = np.argsort(keys)
    keys = keys[order]
    weights = weights[order]
    del order

    is_duplicate = np.append(False, keys[1:] == keys[:-1])
    conflicts = np.flatnonzero(is_duplicate[1:] & (weights[1:] != weights[:-1]))
    if len(conflicts):
        w1_id, link_id, w2_id = map(int, np.unravel_index(keys[conflicts[0]], shape))
        raise _make_conflict_error(path, layout, words.labels[w1_id], links.labels[link_id], words.labels[w2_id])
    keys = keys[~is_duplicate]
    weights = weights[~is_duplicate]
    w1, link, w2 = (ids.astype(np.int32) for ids in np.unravel_index(keys, shape))
    del keys
    return list(words.labels), Cells.from_counts(w1, link, w2, weights, len(words), links.labels)


def write_tensor(tensor: Tensor, file: IO[bytes]) -> int:
    """Write every cell of non-zero weight, and then their inverses, as in the published files.

    Args:
        tensor: The tensor, with the weight to write.
        file: The output, which gets tab-separated UTF-8 text.

    Returns:
        The number of rows that were written.
    """
    cells = tensor.cells
    words = np.array([" ".join(word.split()) for word in tensor.words], object)
    links = np.array([" ".join(link.split()) for link in tensor.links], object)
    batches = list(product((False, True), range(0, len(cells.w1), _WRITE_BATCH_SIZE)))
    row_count = 0
    for is_inverse, start in track_progress(batches, "Writing", len(batches)):
        batch = slice(start, start + _WRITE_BATCH_SIZE)
        weights = tensor.compute_weights(batch)
        is_nonzero = weights != 0
        w1, link, w2 = (ids[batch][is_nonzero] for ids in (cells.w1, cells.link, cells.w2))
        if is_inverse:
            labels = (words[w2], (links + _INVERSE_SUFFIX)[link], words[w1])
        else:
            labels = (words[w1], links[link], words[w2])
        lines = map("{}\t{}\t{}\t{}\n".format, *labels, map(repr, weights[is_nonzero].tolist()))
        file.write("".join(lines).encode())
        row_count += len(link)
    return row_count


def _read_cell_blocks(path: Path, layout: Layout) -> tuple[list[_CellBlock], Categorical, Categorical]:
    """Return the file's cells, and the words and links that their numbers index."""
    word_encoder = LabelEncoder[str]()
    link_encoder = LabelEncoder[str]()
    blocks = []
    for (first, link, second), weights in iter_record_blocks(path, layout):
        first_ids = word_encoder.encode_all(first.labels).astype(np.int32)[first.codes]
        second_ids = word_encoder.encode_all(second.labels).astype(np.int32)[second.codes]
        direct_links = (name.removesuffix(_INVERSE_SUFFIX) for name in link.labels)
        link_ids = link_encoder.encode_all(direct_links).astype(np.int32)[link.codes]
        is_inverse = link.map_labels(lambda name: name.endswith(_INVERSE_SUFFIX), bool)
        w1 = np.where(is_inverse, second_ids, first_ids)
        w2 = np.where(is_inverse, first_ids, second_ids)
        blocks.append(_CellBlock(w1, link_ids, w2, weights))
    return blocks, Categorical.from_strings(word_encoder), Categorical.from_strings(link_encoder)


def _make_conflict_error(path: Path, layout: Layout, w1: str, link: str, w2: str) -> InputError:
    """Build the error for a tuple that has two weights, with the numbers of its lines."""
    spellings = ([w1, link, w2], [w2, link + _INVERSE_SUFFIX, w1])
    line_numbers = []
    for line in read_lines(path):
        if w1 in line.text and w2 in line.text:  # far faster than splitting every line
            labels = [field.strip() for field in split_row(line.text, layout.separator)[:TENSOR_LABEL_COUNT]]
            if labels in spellings:
                line_numbers.append(str(line.number))
    return InputError(
        f"{path}, lines {' and '.join(line_numbers[:_MAX_REPORTED_LINES])}: <{w1}, {link}, {w2}> has different "
        "weights. A tuple has one weight, which its inverse shares."
    )
