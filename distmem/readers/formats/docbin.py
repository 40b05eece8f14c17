"""Read spaCy's DocBin files, which hold arrays and strings, and no pickle."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from distmem.corpus.parsed import ParsedCorpus
from distmem.errors import InputError
from distmem.readers.lines import open_bytes
from distmem.readers.spacy_docs import iter_doc_shards
from distmem.readers.spec import ReaderSpec

if TYPE_CHECKING:
    from spacy.tokens import Doc

_EXTENSIONS = (".spacy", ".docbin")


def read_docbin(path: Path, source: str) -> Iterator[ParsedCorpus]:
    """Read a DocBin file, which spaCy loads whole.

    Args:
        path: The file.
        source: Its name.

    Returns:
        An iterator over the shards.

    Raises:
        InputError: The file is damaged, or a Doc is not parsed.
    """
    return iter_doc_shards(_iter_docs(path), source)


def _iter_docs(path: Path) -> Iterator["Doc"]:
    """Yield the Docs of a DocBin file."""
    from spacy.tokens import DocBin  # defers spaCy
    from spacy.vocab import Vocab  # defers spaCy

    with open_bytes(path) as (content, _):
        serialized = content.read()
    try:
        yield from DocBin().from_bytes(serialized).get_docs(Vocab())
    except Exception as error:  # a damaged file can fail anywhere in spaCy
        raise InputError(f"{path}: this is not a DocBin that spaCy can read ({error}). Save it again.") from error


READER = ReaderSpec(
    name="docbin",
    extensions=_EXTENSIONS,
    detect=lambda sample: sample.has_extension(_EXTENSIONS),
    options=(),
    read_shards=read_docbin,
)
