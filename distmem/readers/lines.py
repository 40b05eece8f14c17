"""Read a plain or compressed file as a stream of numbered lines."""

import codecs
import io
import lzma
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple, TextIO

from charset_normalizer import from_bytes

from distmem.errors import InputError

MAX_LINE_LENGTH = 200_000_000  # characters, where a line has to be held whole

_COMPRESSION_EXTENSIONS = (".gz", ".bz2", ".xz")
_SAMPLE_BYTES = 1 << 20
# Invalid bytes per valid multibyte character. Legacy encodings form valid UTF-8 sequences only by rare accident.
_MAX_INVALID_BYTE_RATIO = 2
_DOCUMENT_SIGNATURES = (b"%PDF", b"{\\rtf")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Line(NamedTuple):
    """A line of a file.

    Attributes:
        number: Its number, from 1. The parts of a long line share it.
        text: Its content, without the line terminator.
    """

    number: int
    text: str


def wrap_compression(file: IO[bytes], path: Path, mode: str) -> IO[bytes]:
    """Wrap a file in the compression that its extension names.

    Args:
        file: The open file.
        path: Its path.
        mode: "rb" or "wb".

    Returns:
        A stream of the uncompressed content, which is `file` itself if that is not compressed.
    """
    extension = path.suffix.lower()
    if extension not in _COMPRESSION_EXTENSIONS:
        return file
    from smart_open.compression import compression_wrapper  # defers smart_open

    return compression_wrapper(file, mode, extension)


@contextmanager
def open_bytes(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Open a plain or compressed file for reading.

    Args:
        path: The file.

    Yields:
        The uncompressed content, and the file itself, whose offset shows the progress.

    Raises:
        InputError: The file cannot be read or decompressed.
    """
    try:
        with path.open("rb") as file:
            yield wrap_compression(file, path, "rb"), file
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        if reason := getattr(error, "strerror", None):
            raise InputError(f"Cannot read {path}: {reason}.") from error
        raise InputError(
            f"Cannot decompress {path}: {error}. Check that it is complete and that its extension is correct."
        ) from error


def detect_encoding(path: Path) -> str:
    """Detect the encoding of the first megabyte of a file.

    Args:
        path: The file.

    Returns:
        The codec name of UTF-8, UTF-16 or Windows-1252.

    Raises:
        InputError: The file is not text.
    """
    sample = _read_sample(path)
    if not sample.startswith(_DOCUMENT_SIGNATURES):
        if _is_mostly_utf8(sample):
            return "utf_8"
        if match := from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best():
            return match.encoding
    raise _make_binary_error(str(path))


def has_utf8_characters(path: Path) -> bool:
    """Test the non-ASCII bytes at the start of a file.

    Args:
        path: The file.

    Returns:
        Whether they show that it is UTF-8, despite any invalid ones.
    """
    return _is_mostly_utf8(_read_sample(path))


def _read_sample(path: Path) -> bytes:
    """Read up to `_SAMPLE_BYTES`, ending on a whole character of UTF-8 or UTF-16."""
    with open_bytes(path) as (content, _):
        sample = content.read(_SAMPLE_BYTES)
    if len(sample) < _SAMPLE_BYTES:
        return sample
    even_bytes = sample[::2]
    last_separator = max(even_bytes.rfind(byte) for byte in b"\0\n ")
    return sample[: 2 * last_separator] or sample


def _is_mostly_utf8(sample: bytes) -> bool:
    """Return whether `sample` has multibyte UTF-8 characters, and few invalid bytes for their number."""
    if b"\0" in sample or sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    text = sample.decode("utf-8", "ignore")
    invalid_byte_count = len(sample) - len(text.encode())
    multibyte_count = len(text) - len(text.encode("ascii", "ignore"))
    return multibyte_count > 0 and invalid_byte_count <= _MAX_INVALID_BYTE_RATIO * multibyte_count


def decode_stream(content: IO[bytes], encoding: str) -> TextIO:
    """Decode a stream of bytes.

    Args:
        content: The bytes.
        encoding: The name of a codec.

    Returns:
        The text. Invalid bytes become surrogates, which `iter_numbered_lines` reports with the line's number.

    Raises:
        InputError: There is no such encoding.
    """
    try:
        return io.TextIOWrapper(content, encoding, errors="surrogateescape")
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None


def iter_numbered_lines(
    stream: TextIO, name: str, max_length: int | None = None, *, compose: bool = True, keep_invalid: bool = False
) -> Iterator[Line]:
    """Split text into lines.

    Args:
        stream: Text from `decode_stream`.
        name: The file name, for messages.
        max_length: A longer line is yielded in parts, split between sentences.
        compose: Normalize to NFC. This can merge a combining mark into XML or JSON syntax.
        keep_invalid: Yield invalid bytes as surrogates instead of raising.

    Yields:
        Each line, without its terminator and without a byte order mark.

    Raises:
        InputError: A line is binary data, is not in the encoding of `stream`, or exceeds `MAX_LINE_LENGTH`.
    """
    number = 1
    remainder = ""
    limit = max_length or MAX_LINE_LENGTH + 1
    try:
        while text := remainder + stream.readline(limit - len(remainder)):
            is_partial = len(text) == limit and not text.endswith("\n")
            remainder = ""
            if is_partial:
                if not max_length:
                    raise InputError(
                        f"{name}, line {number}: the line has more than {MAX_LINE_LENGTH:,} characters. Split it."
                    )
                text, remainder = _split_at_last_break(text)
            if "\0" in text:
                raise _make_binary_error(f"{name}, line {number}")
            if not (keep_invalid or text.isascii()) and _SURROGATE.search(text):
                raise _make_encoding_error(f"{name}, line {number}", stream.encoding)
            text = text.rstrip("\n").lstrip("\ufeff")
            yield Line(number, unicodedata.normalize("NFC", text) if compose else text)
            if not is_partial:
                number += 1
    except UnicodeError:
        raise _make_encoding_error(f"{name}, line {number} or soon after", stream.encoding) from None


def read_lines(path: Path) -> Iterator[Line]:
    """Read a plain or compressed text file in a detected encoding.

    Args:
        path: The file.

    Yields:
        Each line, normalized to NFC.

    Raises:
        InputError: The file cannot be read, or is not text.
    """
    encoding = detect_encoding(path)
    with open_bytes(path) as (content, _):
        yield from iter_numbered_lines(decode_stream(content, encoding), str(path))


def _split_at_last_break(text: str) -> tuple[str, str]:
    """Split after the last sentence in the second half of `text`, or else after the last space there."""
    middle = len(text) // 2
    sentence_end = max(text.rfind(mark, middle) for mark in (". ", "? ", "! ")) + 1
    word_end = text.rfind(" ", middle) + 1
    end = sentence_end or word_end or len(text)
    return text[:end], text[end:]


def _make_binary_error(location: str) -> InputError:
    """Return the error for content that is not text."""
    return InputError(
        f"{location}: this is binary data, not plain text. Save documents as text and unpack archives; "
        "if it is text in another encoding, name that with `encoding`."
    )


def _make_encoding_error(location: str, encoding: str) -> InputError:
    """Return the error for bytes that are invalid in `encoding`."""
    return InputError(f'{location}: this is not {encoding} text. Name the file\'s encoding, as in `encoding="cp1252"`.')
