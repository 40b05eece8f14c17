"""Read MediaWiki XML dumps. The passages are articles in wikitext, which the workers convert to prose."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile
from typing import Any
from xml.etree import ElementTree

from distmem.errors import InputError
from distmem.readers.formats.text import read_string
from distmem.readers.lines import Line
from distmem.readers.passages import Passage, ReaderContext
from distmem.readers.spec import FileSample, ReaderSpec

_MAX_ROOT_OFFSET = 1000  # characters before the root element
_ARTICLE_NAMESPACE = "0"


def read_mediawiki(lines: Iterable[Line], context: ReaderContext) -> Iterator[Passage]:
    """Read the articles of a dump. Redirects and pages outside the main namespace are counted and skipped.

    Args:
        lines: The lines of the file.
        context: The source name and counter of events.

    Yields:
        The wikitext of each article's last revision, named by its title.

    Raises:
        InputError: The XML is malformed.
    """
    try:
        for number, page in _iter_pages(lines):
            revisions = page.findall("{*}revision/{*}text")
            namespace = page.findtext("{*}ns", _ARTICLE_NAMESPACE)
            if revisions and namespace == _ARTICLE_NAMESPACE and page.find("{*}redirect") is None:
                yield Passage(revisions[-1].text or "", number, page.findtext("{*}title", ""))
            else:
                context.events["redirects and pages that are not articles left out"] += 1
    except ElementTree.ParseError as error:
        raise InputError(
            f"{context.source}: the XML is malformed or truncated ({error}). Download the dump again."
        ) from None


def _iter_pages(lines: Iterable[Line]) -> Iterator[tuple[int, ElementTree.Element]]:
    """Yield the number of each page's last line, and its element, which is then discarded."""
    parser: Any = ElementTree.XMLPullParser(["start", "end"])
    root = None
    for number, text in dropwhile(lambda line: not line.text.strip(), lines):
        parser.feed(text + "\n")
        for event, element in parser.read_events():
            if root is None:
                root = element
            if event == "end" and element.tag.rpartition("}")[2] == "page":
                yield number, element
                root.clear()
    parser.close()


def _extract_paragraphs(article: Passage, events: Counter[str]) -> Iterator[Passage]:
    """Return the paragraphs of prose in an article's wikitext."""
    from distmem.readers.cleaning.wikitext import extract_prose  # defers mwparserfromhell

    return read_string(extract_prose(article.text, events), article.document or "", article.line, "lines")


def _is_mediawiki(sample: FileSample) -> bool:
    """Return whether the file starts with a `<mediawiki>` element."""
    return sample.opening.startswith("<") and "<mediawiki" in sample.opening[:_MAX_ROOT_OFFSET]


READER = ReaderSpec(
    name="mediawiki",
    extensions=(".xml",),
    detect=_is_mediawiki,
    read_lines=read_mediawiki,
    extract_paragraphs=_extract_paragraphs,
    characters_per_token=10,
)
