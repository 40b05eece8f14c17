"""The size of a text file's content, estimated without reading it all."""

from pathlib import Path

from distmem.readers.lines import open_bytes

_SAMPLE_BYTES = 1 << 23  # several blocks of bzip2, so that the decompressor's read-ahead is a small part


def estimate_line_count(path: Path) -> int:
    """Extrapolate the number of lines in a file from its beginning.

    Args:
        path: A text file, plain or compressed.

    Returns:
        The estimate.

    Raises:
        InputError: The file cannot be read.
    """
    with open_bytes(path) as (content, file):
        sample_line_count = content.read(_SAMPLE_BYTES).count(b"\n") + 1
        return sample_line_count * path.stat().st_size // max(file.tell(), 1)
