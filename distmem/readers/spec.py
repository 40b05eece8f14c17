"""Define what a format declares about itself, and the sample of a file from which it is detected."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from distmem.corpus.parsed import ParsedCorpus
from distmem.readers.lines import Line, decode_stream, detect_encoding, iter_numbered_lines, open_bytes
from distmem.readers.passages import Passage, ReaderContext

MAX_PARAGRAPH_LENGTH = 100_000  # characters; a longer paragraph is parsed in parts
DETECTION_LINE_COUNT = 50  # the lines in which a format's opening must occur

_SAMPLE_CHARACTERS = 300_000


class FileSample:
    """The name and start of a file. The content is decoded on first use, so that a binary file never is.

    Args:
        path: The file.
        encoding: The user's `encoding` option.
        column: The user's `column` option.
    """

    def __init__(self, path: Path, encoding: str | None = None, column: str | None = None) -> None:
        self.path = path
        self.column = column
        self._encoding = encoding

    def has_extension(self, extensions: Iterable[str]) -> bool:
        """Test the last two extensions of the file, of which the last may be that of a compression.

        Args:
            extensions: Lower-case extensions, such as ".csv".

        Returns:
            Whether the file has any of them.
        """
        return not {suffix.lower() for suffix in self.path.suffixes[-2:]}.isdisjoint(extensions)

    def has_signature(self, signature: bytes) -> bool:
        """Test the first bytes of the decompressed file.

        Args:
            signature: The expected bytes.

        Returns:
            Whether the file starts with them.
        """
        with open_bytes(self.path) as (content, _):
            return content.read(len(signature)) == signature

    @cached_property
    def encoding(self) -> str:
        """The encoding that the user named, or else the detected one."""
        return self._encoding or detect_encoding(self.path)

    @cached_property
    def lines(self) -> list[Line]:
        """The first lines, with their numbers."""
        lines = []
        length = 0
        with open_bytes(self.path) as (content, _):
            stream = decode_stream(content, self.encoding)
            name = str(self.path)
            for line in iter_numbered_lines(stream, name, MAX_PARAGRAPH_LENGTH, compose=False, keep_invalid=True):
                lines.append(line)
                length += len(line.text) + 1
                if length > _SAMPLE_CHARACTERS:
                    break
        return lines

    @cached_property
    def texts(self) -> list[str]:
        """The first lines, without their numbers."""
        return [line.text for line in self.lines]

    @cached_property
    def opening(self) -> str:
        """The first `DETECTION_LINE_COUNT` lines as one string, without leading white space."""
        return "\n".join(self.texts[:DETECTION_LINE_COUNT]).lstrip()

    @cached_property
    def first_data_line(self) -> str:
        """The first line that is neither blank nor a `#` comment, or "" if there is none."""
        return next((text for text in self.texts if text.strip() and not text.startswith("#")), "")


@dataclass(frozen=True, kw_only=True)
class ReaderSpec:
    """A corpus file format. It has exactly one of `read_lines`, `read_bytes` and `read_shards`.

    Attributes:
        name: The format's name in messages and in the manifest.
        extensions: Its typical extensions. A string that ends in one is taken for a path, not for a text.
        detect: Tests a file's extension, signature or content. The first format that accepts a file reads it.
        options: The fields of `ReaderOptions` that apply. With "column", the first records are checked on discovery.
        read_lines: Yields the passages of a text format.
        read_bytes: Yields the passages of a binary format.
        read_shards: Yields finished shards, from the path and the source name.
        check_sample: Raises `InputError` for a detected file that cannot be read.
        detect_layout: Returns the layout of the whole file, if the user names none.
        is_metadata: Tests whether a file in a directory describes the corpus instead of being part of it.
        extract_paragraphs: Converts a passage of markup to prose and counts its changes. It runs in a worker.
        parse_sentences: Converts passages that are parsed sentences, given the source name. It runs in a worker.
        max_line_length: The length at which `read_lines` receives a line in parts. None keeps lines whole.
        characters_per_token: The size estimate for passages. It determines the bounds of shards.
    """

    name: str
    extensions: tuple[str, ...] = ()
    detect: Callable[[FileSample], bool]
    options: tuple[str, ...] = ("encoding",)
    read_lines: Callable[[Iterable[Line], ReaderContext], Iterator[Passage]] | None = None
    read_bytes: Callable[[IO[bytes], ReaderContext], Iterator[Passage]] | None = None
    read_shards: Callable[[Path, str], Iterator[ParsedCorpus]] | None = None
    check_sample: Callable[[FileSample], None] | None = None
    detect_layout: Callable[[Sequence[Line]], str] | None = None
    is_metadata: Callable[[FileSample], bool] | None = None
    extract_paragraphs: Callable[[Passage, Counter[str]], Iterator[Passage]] | None = None
    parse_sentences: Callable[[Sequence[Passage], str], ParsedCorpus] | None = None
    max_line_length: int | None = None
    characters_per_token: int = 5

    @property
    def is_parsed(self) -> bool:
        """Whether the files hold a parse, and so need no pipeline."""
        return self.parse_sentences is not None or self.read_shards is not None

    @property
    def is_prose(self) -> bool:
        """Whether the passages are paragraphs, as opposed to markup or parses."""
        return not self.is_parsed and self.extract_paragraphs is None
