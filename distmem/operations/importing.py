"""Make a memory, without a corpus, from another tool's tensor, matrix or vectors."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from distmem._version import __version__
from distmem.corpus.vocabulary import Vocabulary
from distmem.formats.labels import MATRIX_FORMATS, get_extension
from distmem.formats.matrices import read_matrix
from distmem.formats.tensors import find_layout, read_tensor
from distmem.formats.vectors import has_header, read_vectors
from distmem.links.registry import BASE_SCHEME
from distmem.numeric.categorical import Categorical
from distmem.spaces.space import Space
from distmem.storage.layout import TENSORS, TRAINED, VOCABULARY
from distmem.storage.manifest import IMPORTED, Manifest, write_manifest
from distmem.storage.parts import write_part, write_record
from distmem.storage.space_columns import to_columns
from distmem.storage.transactions import check_destination, stage_memory
from distmem.tensor.cells import Cells


def import_memory(path: str | os.PathLike[str], output: str | os.PathLike[str], *, force: bool = False) -> Path:
    """Store a tensor as a new memory's `dep`, or a matrix or vectors as its space `imported`.

    Args:
        path: Four columns of word, link, word and weight; a .sm, .dm, .mtx or .npz matrix; or word vectors.
        output: The memory's directory. It appears only once it is complete.
        force: Whether to replace `output` if it is a memory. Nothing else is ever replaced.

    Returns:
        The memory's directory.

    Raises:
        InputError: `path` cannot be read.
        StorageError: `output` exists, or cannot be written.
    """
    source = Path(path).expanduser()
    destination = Path(output).expanduser()
    check_destination(destination, force)
    is_matrix = get_extension(source) in MATRIX_FORMATS
    tensor_layout = None if is_matrix or has_header(source) else find_layout(source)
    with stage_memory(destination, force) as checkpoint:
        if tensor_layout:
            words, cells = read_tensor(source, tensor_layout)
            manifest = _store_tensor(checkpoint.memory, source, words, cells)
        else:
            space = read_matrix(source) if is_matrix else read_vectors(source)
            manifest = _store_space(checkpoint.memory, source, space)
        write_manifest(checkpoint.memory, manifest)
    return destination


def _store_tensor(directory: Path, source: Path, words: list[str], cells: Cells) -> Manifest:
    """Write a tensor and its vocabulary, in which a word's frequency is its number of cells."""
    cell_counts = np.diff(cells.w1_bounds) + np.diff(cells.w2_bounds)
    manifest = _create_manifest(source, "tensor", _store_vocabulary(directory, words, cell_counts))
    return replace(manifest, tensors={BASE_SCHEME: write_record(directory / TENSORS, cells)})


def _store_space(directory: Path, source: Path, space: Space) -> Manifest:
    """Write a matrix and its vocabulary, in which every word has the frequency 1."""
    vocabulary_part = _store_vocabulary(directory, sorted(space.rows), np.ones(len(space.rows), np.int64))
    manifest = _create_manifest(source, f"matrix, {len(space.rows):,} × {len(space.columns):,}", vocabulary_part)
    entry = {"part": write_part(directory / TRAINED, to_columns(space)), "method": IMPORTED, "settings": {}}
    return replace(manifest, trained={IMPORTED: entry})


def _store_vocabulary(directory: Path, words: list[str], frequency: np.ndarray) -> str:
    """Write a vocabulary without word forms, and return the name of its part."""
    forms = Categorical.from_strings([])
    vocabulary = Vocabulary(words, frequency, forms, np.zeros(0, np.int32), np.zeros(0, np.int64))
    return write_record(directory / VOCABULARY, vocabulary)


def _create_manifest(source: Path, source_format: str, vocabulary_part: str) -> Manifest:
    """Create the manifest of a memory that has only a vocabulary."""
    return Manifest(
        built_by=f"distmem {__version__}",
        sources=[{"name": str(source), "format": source_format}],
        pipeline=None,
        min_count=0,
        documents=0,
        sentences=0,
        tokens=0,
        shards=[],
        vocabulary=vocabulary_part,
        tensors={},
    )
