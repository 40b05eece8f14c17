"""Find the input files, and detect the format of each."""

import codecs
import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple, NoReturn

from xxhash import xxh3_128

from distmem.errors import InputError, format_truncated_list
from distmem.readers.catalogue import fetch_corpus_files, load_corpus_catalogue
from distmem.readers.cleaning.annotated_text import check_unannotated
from distmem.readers.lines import decode_stream, has_utf8_characters, iter_numbered_lines, open_bytes
from distmem.readers.passages import Passage, ReaderContext
from distmem.readers.registry import READERS
from distmem.readers.spec import FileSample, ReaderSpec

_SYSTEM_FILES = frozenset({"thumbs.db", "desktop.ini", "__macosx"})
# Files that accompany a corpus: documentation, spreadsheets of metadata, pictures and recordings.
_AUXILIARY_FILE = re.compile(r"(readme|licen[cs]e|copying)(\.\w+)?|.*\.(xlsx?|png|jpe?g|gif|wav|mp3)", re.IGNORECASE)
_SAMPLE_PASSAGE_COUNT = 100
_DIGEST_BLOCK_BYTES = 1 << 22
_MAX_QUOTED_LENGTH = 200

logger = logging.getLogger(__name__)


class ReaderOptions(NamedTuple):
    """The user's options for reading files. None means that the value is detected.

    Attributes:
        encoding: The name of a Python codec.
        layout: The layout of plain text: "lines", "wrapped" or "documents".
        column: The name of the column or field that holds the text.
    """

    encoding: str | None = None
    layout: str | None = None
    column: str | None = None


@dataclass(frozen=True)
class Source:
    """One input file, and how to read it. The manifest stores every field but `path`.

    Attributes:
        path: The file.
        name: Its path as the user spelt it, or its name in the catalogue.
        format: A key of `READERS`.
        encoding: The codec's name, or "" for a binary format.
        layout: The layout of its text. In a file of records, None means that it is detected for each document.
        column: The name of the text column, or None for the default names.
        size: The size of the file in bytes.
        digest: The digest of the file's bytes, by which a copy is recognised.
    """

    path: Path
    name: str
    format: str
    encoding: str
    layout: str | None
    column: str | None
    size: int
    digest: str

    @property
    def reader(self) -> ReaderSpec:
        """The specification of the format."""
        return READERS[self.format]

    @contextmanager
    def open_passages(self, events: Counter[str]) -> Iterator[tuple[Iterator[Passage], IO[bytes]]]:
        """Open a file whose format has `read_lines` or `read_bytes`.

        Args:
            events: Updated with the counts of what the reader changes or leaves out.

        Yields:
            The passages, and the file, whose offset shows the progress.
        """
        reader = self.reader
        context = ReaderContext(self.name, self.layout, self.column, events)
        with open_bytes(self.path) as (content, file):
            if reader.read_bytes:
                yield reader.read_bytes(content, context), file
                return
            assert reader.read_lines
            stream = decode_stream(content, self.encoding)
            is_utf8 = codecs.lookup(self.encoding).name.startswith("utf-8")
            lines = iter_numbered_lines(
                stream,
                self.name,
                reader.max_line_length,
                compose=reader.is_parsed,  # the workers compose prose, after its markup is parsed
                keep_invalid=reader.is_prose and is_utf8 and has_utf8_characters(self.path),
            )
            yield reader.read_lines(lines, context), file


def find_sources(inputs: Iterable[str | os.PathLike[str]], output: Path, options: ReaderOptions) -> list[Source]:
    """Find and inspect the files of a corpus, so that an invalid one stops a build before it starts.

    Args:
        inputs: Files, directories and catalogue names.
        output: The path that will be written.
        options: The user's options for reading.

    Returns:
        Each distinct file once, in the order of `inputs`.

    Raises:
        InputError: An input is missing, unreadable or the same as `output`, or an option applies to no file.
    """
    files: dict[Path, tuple[Path, str]] = {}
    for argument in inputs:
        for path, name in _expand_input(os.fspath(argument), options):
            files.setdefault(path.resolve(), (path, name))
    if output.resolve() in files:
        raise InputError(f"{output} is both an input and the output. Choose another output.")
    sources = [_create_source(path, name, options) for path, name in files.values()]
    if sources:
        _check_options(sources, options)
    return sources


def _check_options(sources: list[Source], options: ReaderOptions) -> None:
    """Reject an option that applies to none of `sources`."""
    for option, value in options._asdict().items():
        if value is None or any(option in source.reader.options for source in sources):
            continue
        formats = sorted(name for name, reader in READERS.items() if option in reader.options)
        inputs = format_truncated_list([f"{source.name} ({source.format})" for source in sources])
        raise InputError(
            f'`{option}="{value}"` does not apply to {inputs}; it applies to the formats {", ".join(formats)}. '
            "Omit the option."
        )


def _expand_input(argument: str, options: ReaderOptions) -> list[tuple[Path, str]]:
    """Return the path and name of each file that a file, directory or catalogue name stands for."""
    path = Path(argument).expanduser()
    if not argument or not os.path.exists(path):  # noqa: PTH110 - Path.exists raises for an overlong name
        if argument in load_corpus_catalogue():
            return [(file, f"{argument}/{file.name}") for file in fetch_corpus_files(argument)]
        raise InputError(
            f"There is no file or directory {argument[:_MAX_QUOTED_LENGTH]!r}, "
            "and no corpus of that name in the catalogue."
        )
    if path.is_dir():
        return [(file, str(file)) for file in _list_corpus_files(path, argument, options)]
    if not path.is_file():
        raise InputError(f"{argument} is a pipe or a device, not a file. Save its content to a file first.")
    return [(path, str(path))]


def _list_corpus_files(directory: Path, name: str, options: ReaderOptions) -> list[Path]:
    """List the files below `directory` that hold text, and log the others."""
    files = list(_walk_directory(directory))
    candidates = [file for file in files if not _AUXILIARY_FILE.fullmatch(file.name)]
    # If only metadata remains, it is read, so that the error names the missing column.
    corpus_files = [file for file in candidates if not _is_metadata(file, options)] or candidates
    if skipped_names := [file.name for file in sorted({*files} - {*corpus_files})]:
        logger.warning("Left out of %s, as not being corpus text: %s.", name, format_truncated_list(skipped_names))
    return corpus_files


def _walk_directory(directory: Path) -> Iterator[Path]:
    """Yield the visible files below `directory` in sorted order. Symbolic links are followed, but not in a cycle."""
    visited = {directory.resolve()}
    for parent, directory_names, file_names in os.walk(directory, onerror=_raise_read_error, followlinks=True):
        children = [Path(parent, name) for name in sorted(directory_names)]
        directory_names[:] = [path.name for path in children if not _is_ignored(path) and path.resolve() not in visited]
        visited.update(path.resolve() for path in children)
        files = (Path(parent, name) for name in sorted(file_names))
        yield from (file for file in files if not _is_ignored(file))


def _raise_read_error(error: OSError) -> NoReturn:
    """Convert an error of `os.walk` to `InputError`."""
    raise InputError(f"Cannot read {error.filename}: {error.strerror}.")


def _is_ignored(path: Path) -> bool:
    """Return whether `path` is hidden, a system file or a memory."""
    is_hidden = path.name.startswith(".") or path.name.lower() in _SYSTEM_FILES
    is_memory = (path / "manifest.json").is_file() and (path / "shards").is_dir()
    return is_hidden or is_memory


def _is_metadata(path: Path, options: ReaderOptions) -> bool:
    """Return whether any format recognises `path` as metadata about a corpus."""
    sample = FileSample(path, options.encoding, options.column)
    return any(reader.is_metadata(sample) for reader in READERS.values() if reader.is_metadata)


def _create_source(path: Path, name: str, options: ReaderOptions) -> Source:
    """Detect the format, encoding and layout of a file, and check its start."""
    digest = _compute_digest(path)
    sample = FileSample(path, options.encoding, options.column)
    reader = next(reader for reader in READERS.values() if reader.detect(sample))
    if reader.check_sample:
        reader.check_sample(sample)
    layout = options.layout if "layout" in reader.options else None
    if reader.detect_layout and not layout:
        layout = reader.detect_layout(sample.lines)
    source = Source(
        path=path,
        name=name.encode(errors="replace").decode(),
        format=reader.name,
        encoding=sample.encoding if reader.read_lines else "",
        layout=layout,
        column=options.column if "column" in reader.options else None,
        size=path.stat().st_size,
        digest=digest,
    )
    if "column" in reader.options:
        _check_first_records(source)
    return source


def _compute_digest(path: Path) -> str:
    """Return the XXH3 digest of the bytes of `path`, without decompressing them."""
    digest = xxh3_128()
    with open_bytes(path) as (_, file):
        file.seek(0)
        while block := file.read(_DIGEST_BLOCK_BYTES):
            digest.update(block)
    return digest.hexdigest()


def _check_first_records(source: Source) -> None:
    """Read the start of a file of records, so that a missing or annotated column stops a build before it starts."""
    with source.open_passages(Counter()) as (passages, _):
        check_unannotated([passage.text for passage in islice(passages, _SAMPLE_PASSAGE_COUNT)], source.name)
