"""Read JSON Lines, which has one document on each line."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from distmem.errors import InputError, format_truncated_list
from distmem.readers.delimited import normalize_header
from distmem.readers.formats._records import (
    MAX_COLUMNS_LISTED,
    NAME_COLUMNS,
    RECORD_OPTIONS,
    format_text_columns,
    list_text_columns,
    read_record,
)
from distmem.readers.formats.wikiextractor import extract_article_text
from distmem.readers.lines import Line
from distmem.readers.passages import Passage, ReaderContext
from distmem.readers.spec import FileSample, ReaderSpec

_EXTENSIONS = (".jsonl", ".ndjson", ".json")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_WIKIEXTRACTOR_FIELDS = frozenset({"id", "url", "title", "text"})
_FIELD_ADVICE = "Name the field of text with `column`."
_RECORD_ADVICE = 'Each line must hold one whole object, such as {"text": "..."}.'

_normalize_key = lru_cache(maxsize=1024)(normalize_header)


def read_jsonl(lines: Iterable[Line], context: ReaderContext) -> Iterator[Passage]:
    """Read the text field of each record. A record without text is counted and skipped.

    Args:
        lines: The lines of the file.
        context: The source name, options and counter of events.

    Yields:
        The paragraphs of each record.

    Raises:
        InputError: A line is not a JSON object, its text field is not a string, or no record has that field.
    """
    text_keys = list_text_columns(context.column)
    has_text_field = False
    first_record: tuple[int, dict[str, object]] | None = None
    for number, line in lines:
        if not line.strip():
            continue
        record = _parse_record(line, f"{context.source}, line {number}")
        first_record = first_record or (number, record)
        fields = {_normalize_key(key): value for key, value in record.items()}
        present_keys = [key for key in text_keys if key in fields]
        has_text_field = has_text_field or bool(present_keys)
        text = fields[present_keys[0]] if present_keys else None
        if not isinstance(text, str | None):
            raise InputError(
                f"{context.source}, line {number}: the field {present_keys[0]!r} must be a string; "
                f"got {type(text).__name__}. {_FIELD_ADVICE}"
            )
        name = next((str(fields[key]) for key in NAME_COLUMNS if fields.get(key) is not None), f"line {number}")
        if text and fields.keys() >= _WIKIEXTRACTOR_FIELDS and "curid=" in str(fields["url"]):
            text = extract_article_text(text.split("\n"), name, context.events)
        yield from read_record(text, name, number, context)
    if first_record and not has_text_field:
        number, record = first_record
        raise InputError(
            f"{context.source}: no record has a field called {format_text_columns(context.column)}; line "
            f"{number} has the fields {format_truncated_list(list(record), MAX_COLUMNS_LISTED)}. {_FIELD_ADVICE}"
        )


def _parse_record(line: str, location: str) -> dict[str, object]:
    """Parse a line that holds an object, or a string that stands for the text field."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", error)
        raise InputError(f"{location}: this is not valid JSON ({reason}). {_RECORD_ADVICE}") from None
    if isinstance(record, str):
        return {"text": record}
    if not isinstance(record, dict):
        raise InputError(f"{location}: expected an object; got {type(record).__name__}. {_RECORD_ADVICE}")
    return record


def _is_jsonl(sample: FileSample) -> bool:
    """Return whether the file has a JSON extension or starts with an object."""
    return sample.has_extension(_EXTENSIONS) or _JSON_START.match(sample.opening) is not None


READER = ReaderSpec(
    name="jsonl", extensions=_EXTENSIONS, detect=_is_jsonl, options=RECORD_OPTIONS, read_lines=read_jsonl
)
