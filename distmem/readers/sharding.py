"""Split the input into units of work.

A *piece* is a part of one source whose bounds depend on that source's content alone. The parser never batches across
pieces, and a matrix product rounds differently in a different batch, so this makes a file's parse independent of the
workers and of the other files. A *shard* is a few consecutive pieces: one worker parses it at a time, and it is stored
as one directory.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from distmem.corpus.parsed import ParsedCorpus
from distmem.readers.cleaning.annotated_text import check_unannotated
from distmem.readers.discovery import Source
from distmem.readers.passages import Passage
from distmem.readers.registry import READERS

PIECE_TOKENS = 25_000
MAX_SHARD_TOKENS = 1_000_000

_SHARD_GROWTH_DIVISOR = 32  # a shard has at least the preceding tokens divided by this


@dataclass(frozen=True)
class Piece:
    """Consecutive passages of one source.

    Attributes:
        source: The name of the source.
        format: A key of `READERS`.
        passages: The content.
        tokens: The estimated number of tokens.
        bytes_read: The number of bytes of the file on disk, for the progress bar.
        events: The counts of what the reader changed or left out, by description.
        document_prefix: The passages that precede these in their document, if that started in the previous piece and
            is not parsed. If a worker drops all of them, the document starts in this piece.
    """

    source: str
    format: str
    passages: list[Passage]
    tokens: int
    bytes_read: int
    events: Counter[str] = field(default_factory=Counter)
    document_prefix: list[Passage] = field(default_factory=list)

    @property
    def is_parsed(self) -> bool:
        """Whether the passages are parsed sentences."""
        return READERS[self.format].is_parsed

    def parse_sentences(self) -> ParsedCorpus:
        """Convert the passages of a piece that `is_parsed`.

        Returns:
            The sentences, without document bounds.

        Raises:
            InputError: A sentence is malformed.
        """
        parse_sentences = READERS[self.format].parse_sentences
        assert parse_sentences
        return parse_sentences(self.passages, self.source)

    def extract_paragraphs(self, events: Counter[str]) -> list[Passage]:
        """Extract the prose of a piece that is not parsed.

        Args:
            events: Updated with the counts of what is left out.

        Returns:
            The paragraphs, not yet repaired.
        """
        extract_paragraphs = READERS[self.format].extract_paragraphs
        if extract_paragraphs is None:
            return self.passages
        return [paragraph for passage in self.passages for paragraph in extract_paragraphs(passage, events)]

    def serialize_content(self) -> bytes:
        """Serialize all that the piece's parse depends on.

        Returns:
            The input for a digest.
        """
        return json.dumps([self.source, self.format, self.passages, self.document_prefix]).encode()


def read_pieces(source: Source) -> Iterator[Piece]:
    """Read one file.

    Args:
        source: The file, in a format that yields passages.

    Yields:
        Its pieces.
    """
    events: Counter[str] = Counter()
    with source.open_passages(events) as (passages, file):
        yield from split_pieces(passages, source.name, source.format, get_offset=file.tell, events=events)


def split_pieces(
    passages: Iterable[Passage],
    source: str,
    format: str,
    *,
    get_offset: Callable[[], int] = lambda: 0,
    events: Counter[str] | None = None,
) -> Iterator[Piece]:
    """Group passages into pieces of about `PIECE_TOKENS` tokens.

    Args:
        passages: The content of one source.
        source: Its name.
        format: A key of `READERS`.
        get_offset: Returns the number of bytes read so far.
        events: The reader's counter. Its counts are moved into each piece, so the last may have no passages.

    Yields:
        The pieces.

    Raises:
        InputError: The first passages of a prose format are annotated text.
    """
    events = Counter() if events is None else events
    reader = READERS[format]
    reported_bytes = 0
    previous_batch: list[Passage] = []
    for index, batch in enumerate(_batch_passages(passages, PIECE_TOKENS * reader.characters_per_token)):
        texts = [passage.text for passage in batch]
        if index == 0 and reader.is_prose:
            check_unannotated(texts, source)
        if batch or events:
            token_count = sum(map(len, texts)) // reader.characters_per_token
            byte_count = max(0, get_offset() - reported_bytes)
            continues_document = bool(batch) and batch[0].document is None and not reader.is_parsed
            prefix = _get_last_document(previous_batch) if continues_document else []
            yield Piece(source, format, batch, token_count, byte_count, events.copy(), prefix)
            reported_bytes += byte_count
            events.clear()
        previous_batch = batch


def _get_last_document(passages: list[Passage]) -> list[Passage]:
    """Return the passages from the last start of a document on, or none if no document starts."""
    for index in reversed(range(len(passages))):
        if passages[index].document is not None:
            return passages[index:]
    return []


def _batch_passages(passages: Iterable[Passage], min_length: int) -> Iterator[list[Passage]]:
    """Yield batches of at least `min_length` characters, and then the remainder, even if it is empty."""
    batch: list[Passage] = []
    length = 0
    for passage in passages:
        batch.append(passage)
        length += len(passage.text)
        if length >= min_length:
            yield batch
            batch = []
            length = 0
    yield batch


def pack_shards(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """Group pieces into shards.

    Shards start small, so that a small corpus occupies every core, and grow, so that a large one has few.

    Args:
        pieces: The pieces of all sources, in order.

    Yields:
        The pieces of each shard.
    """
    shard: list[Piece] = []
    shard_tokens = 0
    preceding_tokens = 0
    for piece in pieces:
        shard.append(piece)
        shard_tokens += piece.tokens
        min_tokens = max(PIECE_TOKENS, preceding_tokens // _SHARD_GROWTH_DIVISOR)
        if shard_tokens >= min(MAX_SHARD_TOKENS, min_tokens):
            yield shard
            preceding_tokens += shard_tokens
            shard = []
            shard_tokens = 0
    if shard:
        yield shard
