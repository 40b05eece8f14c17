"""Helpers for the tests of import and export."""

import numpy as np

import distmem

MATRIX_MARKET = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 2\n2 2 1\n"


def import_content(directory, content, name="in.txt", **label_files):
    """Write `content` and its label files (`rows`, `cols`) to `directory`, and import it."""
    path = directory / name
    for extension, labels in label_files.items():
        path.with_suffix(f".{extension}").write_text(labels)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return distmem.import_file(path, directory / "in.dm")


def get_cell_weights(memory):
    return {cell[:3]: cell.weight for cell in memory.cells(top=None) if cell.weight}


def to_dense(space):
    return space.matrix.toarray() if space.is_sparse else np.array(space.matrix)
