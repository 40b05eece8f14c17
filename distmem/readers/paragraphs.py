"""Turn a piece of prose into the paragraphs that the parser receives. This runs in a worker."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import replace
from typing import NamedTuple

from distmem.readers.cleaning.language import is_foreign_paragraph, is_foreign_text
from distmem.readers.cleaning.repair import repair_passages
from distmem.readers.passages import Passage
from distmem.readers.sharding import Piece


class PreparedPiece(NamedTuple):
    """The text of a piece, ready for parsing.

    Attributes:
        paragraphs: The repaired, non-empty paragraphs.
        is_foreign: Whether the piece as a whole was detected not to be English.
    """

    paragraphs: list[Passage]
    is_foreign: bool


def prepare_piece(
    piece: Piece,
    lexicon: Container[str],
    events: Counter[str],
    *,
    detect_foreign: bool = False,
    remove_foreign: bool = False,
) -> PreparedPiece:
    """Extract, repair and filter the paragraphs of a piece that is not parsed yet.

    Args:
        piece: The passages, with their format.
        lexicon: Lower-case words of the language.
        events: Updated with the number of changes of each kind.
        detect_foreign: Whether to test if the piece is English.
        remove_foreign: Whether to drop the paragraphs that are not English.

    Returns:
        The paragraphs, and the result of the language test.
    """
    paragraphs = _remove_empty(repair_passages(piece.extract_paragraphs(events), lexicon, events))
    is_foreign = detect_foreign and is_foreign_text(" ".join(paragraph.text for paragraph in paragraphs))
    if remove_foreign:
        paragraphs = _remove_empty(_clear_foreign_text(paragraph, lexicon, events) for paragraph in paragraphs)
    if paragraphs and paragraphs[0].document is None:
        document = _find_pending_document(piece, lexicon, remove_foreign)
        paragraphs[0] = paragraphs[0]._replace(document=document)
    return PreparedPiece(paragraphs, is_foreign)


def _find_pending_document(piece: Piece, lexicon: Container[str], remove_foreign: bool) -> str | None:
    """Return the name of the document that `piece` continues, if none of it remains in the previous piece."""
    if not piece.document_prefix:
        return None
    events: Counter[str] = Counter()  # discarded, since the previous piece reports them
    for passage in piece.document_prefix:
        previous_piece = replace(piece, passages=[passage], document_prefix=[])
        if prepare_piece(previous_piece, lexicon, events, remove_foreign=remove_foreign).paragraphs:
            return None
    return piece.document_prefix[0].document


def _clear_foreign_text(paragraph: Passage, lexicon: Container[str], events: Counter[str]) -> Passage:
    """Return `paragraph`, without its text if that is not English."""
    if not is_foreign_paragraph(paragraph.text, lexicon):
        return paragraph
    events["paragraphs left out as not English"] += 1
    return paragraph._replace(text="")


def _remove_empty(passages: Iterable[Passage]) -> list[Passage]:
    """Drop passages without text. The start of a document moves to the next passage."""
    kept = []
    pending_document = None
    for text, line, document in passages:
        if document is not None:
            pending_document = document
        if text:
            kept.append(Passage(text, line, pending_document))
            pending_document = None
    return kept
