"""Read Parquet files, which have one document in each row, in batches."""

from collections.abc import Iterator
from typing import IO

from distmem.errors import InputError, format_truncated_list
from distmem.readers.delimited import normalize_header
from distmem.readers.formats._records import (
    COLUMN_ADVICE,
    MAX_COLUMNS_LISTED,
    NAME_COLUMNS,
    format_text_columns,
    list_text_columns,
    read_record,
)
from distmem.readers.passages import Passage, ReaderContext
from distmem.readers.spec import ReaderSpec

_SIGNATURE = b"PAR1"
_BATCH_SIZE = 256  # rows
_BUFFER_BYTES = 1 << 20


def read_parquet(content: IO[bytes], context: ReaderContext) -> Iterator[Passage]:
    """Read the text column of a Parquet file.

    Args:
        content: The open file.
        context: The source name, options and counter of events.

    Yields:
        The paragraphs of each row.

    Raises:
        InputError: The file is damaged, or it has no such column of strings.
    """
    for number, (text, name) in enumerate(_iter_rows(content, context), 1):
        if not isinstance(text, str | None):
            raise InputError(
                f"{context.source}, row {number}: the text column must hold strings; got {type(text).__name__}. "
                f"{COLUMN_ADVICE}"
            )
        yield from read_record(text, f"row {number}" if name is None else str(name), number, context)


def _iter_rows(content: IO[bytes], context: ReaderContext) -> Iterator[tuple[object, object]]:
    """Yield the text and the name of each row."""
    import pyarrow.parquet  # defers pyarrow

    try:
        file = pyarrow.parquet.ParquetFile(content, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        columns = _select_columns(file.schema_arrow.names, context)
        for batch in file.iter_batches(_BATCH_SIZE, columns=columns, use_threads=False):
            texts = batch[columns[0]].to_pylist()
            names = batch[columns[1]].to_pylist() if len(columns) > 1 else [None] * len(texts)
            yield from zip(texts, names, strict=True)
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{context.source}: this Parquet file is damaged or truncated ({error}).") from None


def _select_columns(names: list[str], context: ReaderContext) -> list[str]:
    """Return the text column, followed by the column that names the documents if there is one."""
    names_by_key = {normalize_header(name): name for name in names}
    text_columns = [names_by_key.pop(key) for key in list_text_columns(context.column) if key in names_by_key]
    if not text_columns:
        raise InputError(
            f"{context.source}: this table has no column called {format_text_columns(context.column)}; "
            f"it has {format_truncated_list(names, MAX_COLUMNS_LISTED)}. {COLUMN_ADVICE}"
        )
    name_columns = [names_by_key[key] for key in NAME_COLUMNS if key in names_by_key]
    return text_columns[:1] + name_columns[:1]


READER = ReaderSpec(
    name="parquet",
    extensions=(".parquet",),
    detect=lambda sample: sample.has_signature(_SIGNATURE),
    options=("layout", "column"),
    read_bytes=read_parquet,
)
