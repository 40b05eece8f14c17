"""Text with a word and its vector on each line: the formats of word2vec and GloVe, and DISSECT's .dm."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, takewhile
from pathlib import Path

import numpy as np

from distmem.errors import InputError, format_truncated_list
from distmem.formats.sizes import estimate_line_count
from distmem.readers.lines import MAX_LINE_LENGTH, Line, detect_encoding, open_bytes
from distmem.runtime.resources import require_memory

HEADER = re.compile(r"\s*([0-9]{1,12})\s+([0-9]{1,6})\s*")
# Only ASCII white space separates fields: a no-break space can be a word, or part of one.
_FIELD = re.compile(r"[^ \t]+")
# The last token of "apollo 11" or "web 2.0". Any other number is a value.
_NUMBER_IN_WORD = re.compile(r"[0-9]+|[1-9][0-9]*\.[0-9]")
_LINE_BATCH_SIZE = 5000
_SAMPLE_LINE_COUNT = 50
_BYTES_PER_LABEL = 200

logger = logging.getLogger(__name__)


def read_dense_text(
    path: Path, dtype: type = np.float32, *, allow_numbered_words: bool = True
) -> tuple[list[str], np.ndarray]:
    """Read a word and its values from each line. A first line of two integers gives the matrix's shape.

    Args:
        path: The file, plain or compressed.
        dtype: The type of the values.
        allow_numbered_words: Whether a surplus number may be the end of the word, as in "apollo 11".

    Returns:
        The words in the file's order, with U+FFFD for bytes that cannot be decoded, and their matrix.

    Raises:
        InputError: A line is malformed, or the content contradicts the header.
        QueryError: The matrix does not fit in memory.
    """
    lines = _iter_nonempty_lines(path)
    sample = list(islice(lines, _SAMPLE_LINE_COUNT)) or [Line(1, "")]
    if header := HEADER.fullmatch(sample[0].text):
        row_count = int(header[1])
        dimensions = int(header[2])
        del sample[0]
    else:
        row_count = estimate_line_count(path)
        dimensions = _infer_dimensions(path, sample)
        _check_first_column(path, sample)
        # Among integer values, nothing but a header can distinguish "apollo 11" from a row that is too long.
        allow_numbered_words &= any("." in line.text for line in sample)
    check_shape(path, row_count, dimensions, dtype)

    words, blocks, numbered_words = _parse_lines(path, chain(sample, lines), dimensions, dtype, allow_numbered_words)
    if header:
        check_row_count(path, row_count, len(words))
    _report_numbered_words(path, numbered_words, len(words), dimensions)
    return _strip_quotes(words), np.concatenate(blocks)


def check_shape(path: Path, row_count: int, dimensions: int, dtype: type = np.float32) -> None:
    """Check the shape of a file's matrix before reading it.

    Args:
        path: The file.
        row_count: The number of vectors.
        dimensions: The length of each vector.
        dtype: The type of the values.

    Raises:
        InputError: The matrix is empty.
        QueryError: The matrix and the one copy that reading makes do not fit in memory.
    """
    if not row_count or not dimensions:
        raise InputError(f"{path}, line 1: the header says that there are no vectors.")
    row_bytes = 2 * dimensions * np.dtype(dtype).itemsize + _BYTES_PER_LABEL
    require_memory(row_count * row_bytes, f"Reading the {row_count:,} vectors of {path}", "Keep only its first words.")


def check_row_count(path: Path, expected: int, actual: int) -> None:
    """Check that a file has the number of vectors that its header states.

    Args:
        path: The file.
        expected: The number in the header.
        actual: The number that was read.

    Raises:
        InputError: The numbers differ.
    """
    if actual != expected:
        cause = "The file is cut short: copy or download it again." if actual < expected else "Correct the header."
        raise InputError(f"{path}: the header promises {expected:,} vectors, but there are {actual:,}. {cause}")


def is_number(text: str) -> bool:
    """Test whether a field is a number.

    Args:
        text: The field.

    Returns:
        Whether `float` accepts it, with a decimal point or a decimal comma.
    """
    try:
        float(text.replace(",", "."))
    except ValueError:
        return False
    return True


def _iter_nonempty_lines(path: Path) -> Iterator[Line]:
    """Yield stripped lines. Undecodable bytes are replaced, since word2vec truncates words inside a character."""
    encoding = detect_encoding(path)
    with open_bytes(path) as (content, _):
        stream = io.TextIOWrapper(content, encoding, errors="replace")
        for number, text in enumerate(iter(lambda: stream.readline(MAX_LINE_LENGTH), ""), 1):
            if text := text.lstrip("\ufeff").strip(" \t\n"):
                yield Line(number, text)


def _infer_dimensions(path: Path, sample: list[Line]) -> int:
    """Return the most common number of values that end a line; in a tie, the one that occurs first."""
    counts = Counter(_count_trailing_numbers(line.text) for line in sample)
    del counts[0]
    if not counts:
        raise InputError(f"{path}, line {sample[0].number}: expected a word and its numbers, separated by spaces.")
    [(dimensions, _)] = counts.most_common(1)
    return dimensions


def _count_trailing_numbers(text: str) -> int:
    """Return the number of numeric fields that end a line. The first field is always a word."""
    fields = _FIELD.findall(text)[1:]
    return len(list(takewhile(is_number, reversed(fields))))


def _check_first_column(path: Path, sample: list[Line]) -> None:
    """Raise `InputError` if the lines have values and no words."""
    fields = [_FIELD.findall(line.text)[0] for line in sample]
    if all(map(is_number, fields)) and any("." in field for field in fields):
        raise InputError(f"{path}: the rows start with values, such as {fields[0]}. Start each row with its word.")


def _parse_lines(
    path: Path, lines: Iterator[Line], dimensions: int, dtype: type, allow_numbered_words: bool
) -> tuple[list[str], list[np.ndarray], list[Line]]:
    """Return the words, their values in blocks, and the words that end in a number, with their line numbers."""
    words = []
    blocks = []
    numbered_words = []
    while batch := list(islice(lines, _LINE_BATCH_SIZE)):
        value_texts = []
        for line in batch:
            word, value_text, is_numbered = _split_line(line.text, dimensions)
            if is_numbered:
                last_token = word.rpartition(" ")[2]
                if not (allow_numbered_words and _NUMBER_IN_WORD.fullmatch(last_token)):
                    raise _make_line_error(path, line, dimensions)
                numbered_words.append(Line(line.number, word))
            words.append(unicodedata.normalize("NFC", word))
            value_texts.append(value_text)
        blocks.append(_parse_batch(path, batch, value_texts, dimensions, dtype))
    return words, blocks, numbered_words


def _report_numbered_words(path: Path, numbered_words: list[Line], word_count: int, dimensions: int) -> None:
    """Log the words that end in a number. If most do, the header is wrong, so raise `InputError`."""
    if len(numbered_words) > word_count / 2:
        raise InputError(f"{path}: most rows have more values than the header's {dimensions}. Correct the header.")
    if numbered_words:
        examples = format_truncated_list([f"{word.text!r} (line {word.number})" for word in numbered_words], 3)
        logger.warning(
            "%s: the vectors have %d values, so these words end in a number: %s.", path, dimensions, examples
        )


def _strip_quotes(words: list[str]) -> list[str]:
    """Remove the quotation marks if every word has them, as in a file of R's `write.table`."""
    if all(len(word) > 2 and word[0] == word[-1] == '"' for word in words):
        return [word[1:-1] for word in words]
    return words


def _split_line(text: str, dimensions: int) -> tuple[str, str, bool]:
    """Return the word, the text of its values, and whether the word's last token could be a surplus value."""
    word, _, value_text = text.replace("\t", " ").partition(" ")
    if value_text.count(" ") < dimensions:
        return word, value_text, False
    fields = _FIELD.findall(text)
    tokens = fields[:-dimensions] or fields[:1]
    ends_at_tab = "\t" in text and _FIELD.findall(text.partition("\t")[0]) == tokens
    is_numbered = len(tokens) > 1 and is_number(tokens[-1]) and not ends_at_tab
    return " ".join(tokens), " ".join(fields[len(tokens) :]), is_numbered


def _parse_batch(path: Path, batch: list[Line], texts: list[str], dimensions: int, dtype: type) -> np.ndarray:
    """Parse the value `texts` of the lines in `batch`, or raise `InputError` for the first malformed line."""
    values = _parse_values(texts, dimensions, dtype)
    if values is None:
        index = next(index for index, text in enumerate(texts) if _parse_values([text], dimensions, dtype) is None)
        raise _make_line_error(path, batch[index], dimensions)
    return values


def _parse_values(texts: Sequence[str], dimensions: int, dtype: type) -> np.ndarray | None:
    """Return a matrix with one row per text, or None if a text is not `dimensions` numbers."""
    if not all(texts):
        return None
    try:
        values: np.ndarray = np.loadtxt(texts, dtype, comments=None, ndmin=2)
    except ValueError:
        return None
    return values if values.shape == (len(texts), dimensions) else None


def _make_line_error(path: Path, line: Line, dimensions: int) -> InputError:
    """Build the error for a line that is not a word and `dimensions` numbers."""
    is_too_long = len(_FIELD.findall(line.text)) > dimensions + 1
    advice = "If the word contains spaces, put a tab after it." if is_too_long else "Is it cut short or not a row?"
    return InputError(
        f"{path}, line {line.number}: expected a word and {dimensions} numbers, separated by spaces and with "
        f"decimal points, but found {line.text[:60]!r}. {advice}"
    )
