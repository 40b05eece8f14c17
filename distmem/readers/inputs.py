"""Open the `inputs` argument of `build` as one stream of shards."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain, groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from distmem.corpus.parsed import ParsedCorpus
from distmem.errors import InputError, format_truncated_list
from distmem.readers.catalogue import load_corpus_catalogue
from distmem.readers.discovery import ReaderOptions, Source, find_sources
from distmem.readers.formats.text import LAYOUTS, read_string
from distmem.readers.passages import Passage
from distmem.readers.registry import DEFAULT_READER, READERS
from distmem.readers.sharding import Piece, pack_shards, read_pieces, split_pieces
from distmem.readers.spacy_docs import DOCS_FORMAT, iter_doc_shards

if TYPE_CHECKING:
    from spacy.tokens import Doc

Inputs = str | os.PathLike[str] | Iterable[Any]
ShardInput = list[Piece] | ParsedCorpus

STRINGS_SOURCE = "(strings)"
DOCS_SOURCE = "(spaCy Docs)"

_DUPLICATE_FILES = "duplicate files left out"
_SAMPLE_ITEM_COUNT = 100  # the items of an iterable that decide whether its strings are paths
_MAX_PATH_LENGTH = 4096
# Compressed files, and the files that users may pass although no reader handles them.
_OTHER_EXTENSIONS = ".gz .bz2 .xz .zst .zip .tar .htm .html .pdf .doc .docx .xls .xlsx".split()
_EXTENSIONS = [*_OTHER_EXTENSIONS, *(extension for reader in READERS.values() for extension in reader.extensions)]
_EXPLICIT_PATH = re.compile(
    rf"(?!\w+://)(.*({'|'.join(map(re.escape, _EXTENSIONS))})|.*\w[/\\]|(~|\.\.?|[a-z]:)[/\\].*|/\S+/.*)", re.IGNORECASE
)
# A single word holds no link, so it is a mistyped name. Scripts from Thai (U+0E00) on may be written without spaces.
_BARE_NAME = re.compile(r"[!-\u0dff]*[^\W\u0e00-\U0010ffff]|\S*[/\\][\w.*-]*|[\w.-]+\.[A-Za-z0-9]+")


@dataclass(frozen=True)
class CorpusStream:
    """A corpus that is read as its shards are consumed.

    Attributes:
        shards: The input of each shard.
        sources: The description of each source, for the manifest.
        size: The total size in bytes, if progress can be measured in bytes.
        keep_duplicates: Whether repeated text is kept.
        events: The counts of what was left out before reading, by description.
    """

    shards: Iterator[ShardInput]
    sources: list[dict[str, Any]]
    size: int | None = None
    keep_duplicates: bool = False
    events: Counter[str] = field(default_factory=Counter)

    @property
    def name(self) -> str:
        """The names of the first sources, for messages."""
        return format_truncated_list([source["name"] for source in self.sources])

    @property
    def needs_parsing(self) -> bool:
        """Whether any source needs a pipeline."""
        formats = {source["format"] for source in self.sources} - {DOCS_FORMAT}
        return not all(READERS[format].is_parsed for format in formats)


def open_corpus(
    inputs: Inputs,
    output: Path,
    reading: ReaderOptions,
    keep_duplicates: bool = False,
    stored: Sequence[dict[str, Any]] = (),
    words_are_text: bool = False,
) -> CorpusStream:
    """Identify the inputs as files, strings or Docs.

    Args:
        inputs: As for `build`.
        output: The path that will be written, which must not be an input.
        reading: The user's options for reading.
        keep_duplicates: Whether repeated text is kept. If not, a byte-for-byte copy of a file is not even read.
        stored: The sources of the memory that the corpus will be added to.
        words_are_text: Whether a single word that names no file is a text, rather than a mistyped path.

    Returns:
        The corpus, whose content has not been read yet.

    Raises:
        InputError: A path does not exist, the items are of mixed kinds, or an option does not apply to them.
    """
    if reading.layout not in (None, *LAYOUTS):
        raise InputError(f"There is no layout {reading.layout!r}. Choose from: {', '.join(LAYOUTS)}.")
    if isinstance(inputs, str | os.PathLike):
        return _open_files([inputs], output, reading, keep_duplicates, stored)
    if not isinstance(inputs, Iterable):
        raise _make_type_error(1, inputs, "a path, or an iterable of paths, of strings or of spaCy Docs")
    remaining = iter(inputs)
    sample = list(islice(remaining, _SAMPLE_ITEM_COUNT))
    items = chain(sample, remaining)
    if _is_path_list(sample, words_are_text):
        paths = [item.rstrip("\r\n") if isinstance(item, str) else item for item in items]
        return _open_files(paths, output, reading, keep_duplicates, stored)
    if not sample or isinstance(sample[0], str):
        return _open_strings(items, reading, keep_duplicates)
    return _open_docs(items, reading, keep_duplicates)


def _is_path_list(items: Sequence[object], words_are_text: bool) -> bool:
    """Return whether `items` are paths. Strings are, whether or not they exist, if none resembles text."""
    if items and isinstance(items[0], os.PathLike):
        return True
    non_blank_items = [item for item in items if not isinstance(item, str) or item.strip()]
    return bool(non_blank_items) and all(_is_possible_path(item, words_are_text) for item in non_blank_items)


def _is_possible_path(item: object, words_are_text: bool) -> bool:
    """Return whether `item` has the form of a path, or names an existing file, directory or catalogue corpus."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    name = item.strip()  # a line of a list of files ends in a line break
    if len(name) > _MAX_PATH_LENGTH or "\n" in name:
        return False
    if _EXPLICIT_PATH.fullmatch(name) or name in load_corpus_catalogue():
        return True
    if _BARE_NAME.fullmatch(name) and not words_are_text:
        return True
    parent, separator, _ = name.rpartition("/")
    return _is_existing_path(name) or (bool(separator) and _is_existing_path(parent))


def _is_existing_path(name: str) -> bool:
    """Return whether `name`, which may be any text, is the path of a file or directory."""
    return os.path.exists(os.path.expanduser(name))  # noqa: PTH110, PTH111 - Path raises for an invalid name


def _open_files(
    paths: Sequence[Any], output: Path, options: ReaderOptions, keep_duplicates: bool, stored: Sequence[dict[str, Any]]
) -> CorpusStream:
    """Open files, directories and catalogue corpora."""
    for number, path in enumerate(paths, 1):
        if not isinstance(path, str | os.PathLike):
            raise _make_type_error(number, path, "a path like the first")
    all_sources = find_sources(paths, output, options)
    if not all_sources:
        raise InputError(f"The corpus is empty: there are no text files in {', '.join(map(str, paths))}.")
    sources = all_sources if keep_duplicates else list(_skip_copies(all_sources, stored))
    descriptions = [asdict(source) for source in sources]
    for description in descriptions:
        del description["path"]
    reports_bytes = not any(source.reader.read_shards for source in sources)
    size = sum(source.size for source in sources) if reports_bytes else None
    events: Counter[str] = Counter()
    if len(sources) < len(all_sources):
        events[_DUPLICATE_FILES] = len(all_sources) - len(sources)
    return CorpusStream(_iter_file_shards(sources), descriptions, size, keep_duplicates, events)


def _skip_copies(sources: Iterable[Source], stored: Sequence[dict[str, Any]]) -> Iterator[Source]:
    """Yield the sources whose bytes have not been read before, which saves the time of parsing a copy."""
    seen_keys = {(source.get("digest"), source.get("column")) for source in stored}
    for source in sources:
        key = (source.digest, source.column)
        if key not in seen_keys:
            seen_keys.add(key)
            yield source


def _iter_file_shards(sources: list[Source]) -> Iterator[ShardInput]:
    """Yield the shards of `sources`. Consecutive files that yield passages may share a shard."""
    for read_shards, group in groupby(sources, lambda source: source.reader.read_shards):
        if read_shards is None:
            yield from pack_shards(chain.from_iterable(map(read_pieces, group)))
            continue
        for source in group:
            yield from read_shards(source.path, source.name)


def _open_strings(texts: Iterable[object], options: ReaderOptions, keep_duplicates: bool) -> CorpusStream:
    """Open strings, each of which is a document."""
    _reject_options(options._replace(layout=None), "strings")
    events: Counter[str] = Counter()
    passages = _iter_string_passages(texts, options.layout, events)
    shards = pack_shards(split_pieces(passages, STRINGS_SOURCE, DEFAULT_READER.name, events=events))
    sources = [{"name": STRINGS_SOURCE, "format": DEFAULT_READER.name}]
    return CorpusStream(shards, sources, keep_duplicates=keep_duplicates)


def _iter_string_passages(texts: Iterable[object], layout: str | None, events: Counter[str]) -> Iterator[Passage]:
    """Yield the paragraphs of `texts`, and reject an item that is a path or no string."""
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise _make_type_error(number, text, "a string like the first")
        resembles_path = len(text) <= _MAX_PATH_LENGTH and _EXPLICIT_PATH.fullmatch(text)
        if resembles_path and (_is_existing_path(text) or (number == 1 and " " not in text)):
            raise InputError(
                f"Item {number} of the input, {text!r}, is a path, and others are text. Give only one kind."
            )
        yield from read_string(text, f"text {number}", number, layout, events)


def _open_docs(items: Iterable[object], options: ReaderOptions, keep_duplicates: bool) -> CorpusStream:
    """Open spaCy Docs, each of which is a document."""
    _reject_options(options, "spaCy Docs")
    shards = iter_doc_shards(_iter_checked_docs(items), DOCS_SOURCE)
    return CorpusStream(shards, [{"name": DOCS_SOURCE, "format": DOCS_FORMAT}], keep_duplicates=keep_duplicates)


def _iter_checked_docs(items: Iterable[object]) -> Iterator["Doc"]:
    """Yield `items`, and reject one that is no Doc."""
    from spacy.tokens import Doc  # defers spaCy

    for number, item in enumerate(items, 1):
        if not isinstance(item, Doc):
            raise _make_type_error(number, item, "all strings, all paths or all spaCy Docs")
        yield item


def _reject_options(options: ReaderOptions, input_kind: str) -> None:
    """Raise `InputError` if any of `options` is set."""
    for name, value in options._asdict().items():
        if value is not None:
            raise InputError(f"`{name}={value!r}` has no effect when the input is {input_kind}. Omit it.")


def _make_type_error(number: int, item: object, expected: str) -> InputError:
    """Return the error for an item of the wrong type."""
    return InputError(f"Item {number} of the input is of type {type(item).__name__}; expected {expected}.")
