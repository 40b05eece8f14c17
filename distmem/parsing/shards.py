"""Convert the input of one shard to its parse. This runs in a worker."""

import threading
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits
from xxhash import xxh3_128

from distmem._version import __version__
from distmem.corpus.parsed import ParsedCorpus
from distmem.numeric.categorical import Categorical
from distmem.parsing.pipeline import Pipeline
from distmem.readers.cleaning.normalization import normalize_text
from distmem.readers.inputs import ShardInput
from distmem.readers.paragraphs import prepare_piece
from distmem.readers.passages import Passage
from distmem.readers.sharding import Piece

if TYPE_CHECKING:
    from distmem.parsing.parser import LoadedPipeline

_parser_lock = threading.Lock()  # the parser's caches and the BLAS limit are shared by all threads


class ShardParse(NamedTuple):
    """The parse of one shard.

    Attributes:
        corpus: The tokens, or None if the shard holds no word.
        pipeline_description: The pipeline that ran, if one was needed.
        foreign_sources: The sources whose text does not look like English.
        events: The count of each kind of change or omission that the worker made.
        paragraph_starts: The row of `corpus` at which each passage starts.
    """

    corpus: ParsedCorpus | None
    pipeline_description: dict[str, str] | None = None
    foreign_sources: Sequence[str] = ()
    events: Mapping[str, int] = {}
    paragraph_starts: Sequence[int] = ()


class _Run(NamedTuple):
    """Consecutive passages of one source."""

    source: str
    passages: list[Passage]


class _Segment(NamedTuple):
    """The parse of some consecutive pieces, and the row at which each of their passages starts."""

    corpus: ParsedCorpus
    passage_starts: list[int]


@lru_cache(maxsize=1)
def load_cached_pipeline(pipeline: Pipeline) -> "LoadedPipeline":
    """Load a pipeline, once in each process.

    Args:
        pipeline: The reference.

    Returns:
        The loaded pipeline.

    Raises:
        PipelineError: The pipeline cannot be loaded, or lacks a component.
    """
    with _parser_lock:  # importing spaCy and compiling the parser are not thread-safe
        from distmem.parsing.parser import load_pipeline  # defers spaCy

        return load_pipeline(pipeline.location)


def parse_texts(pipeline: "LoadedPipeline", runs: Sequence[Sequence[str]]) -> tuple[ParsedCorpus, np.ndarray]:
    """Parse clean paragraphs on one thread. Concurrent calls run one at a time.

    Args:
        pipeline: The loaded pipeline.
        runs: Groups of non-empty paragraphs, whose words are separated by single spaces.

    Returns:
        The parse, and the token bounds of the paragraphs, shape (paragraph_count + 1,).
    """
    # The workers already use every core, and a product's rounding may depend on the number of threads.
    with _parser_lock, threadpool_limits(1):
        return pipeline.parser.parse_runs(runs)


def compute_input_digest(shard: ShardInput, pipeline: Pipeline | None) -> str:
    """Compute a digest of everything that a shard's parse depends on.

    Args:
        shard: The shard's input.
        pipeline: The pipeline, or None if the corpus is parsed already.

    Returns:
        32 hexadecimal digits.
    """
    digest = xxh3_128(ascii((__version__, pipeline)).encode())
    if not isinstance(shard, ParsedCorpus):
        for piece in shard:
            digest.update(piece.serialize_content())
        return digest.hexdigest()
    for field in fields(shard):
        column = getattr(shard, field.name)
        if isinstance(column, Categorical):
            digest.update(ascii(column.labels).encode())
            digest.update(column.codes.tobytes())
        else:
            digest.update(column.tobytes())
    return digest.hexdigest()


def parse_shard(shard: ShardInput, pipeline: Pipeline | None) -> ShardParse:
    """Repair, filter and parse the prose of a shard, and read its parsed sentences.

    Args:
        shard: The shard's input.
        pipeline: The pipeline, which may be None only if the shard has no prose.

    Returns:
        The parse, in the order of the input.

    Raises:
        InputError: A parsed sentence is malformed.
        PipelineError: The pipeline cannot be loaded.
    """
    if isinstance(shard, ParsedCorpus):
        return ShardParse(shard)
    segments: list[_Segment] = []
    description = None
    foreign_sources: dict[str, None] = {}  # an ordered set
    events: Counter[str] = Counter()
    nonempty_pieces = (piece for piece in shard if piece.passages)
    for is_parsed, pieces in groupby(nonempty_pieces, lambda piece: piece.is_parsed):
        if is_parsed:
            segments += map(_read_sentences, pieces)
            continue
        assert pipeline is not None
        runs = _prepare_runs(pieces, pipeline, events, foreign_sources)
        if runs:
            loaded = load_cached_pipeline(pipeline)
            segments.append(_parse_runs(runs, loaded))
            description = loaded.description
    if not segments:
        return ShardParse(None, description, list(foreign_sources), dict(events))
    corpus, passage_starts = _concatenate_segments(segments)
    return ShardParse(corpus, description, list(foreign_sources), dict(events), passage_starts)


def _read_sentences(piece: Piece) -> _Segment:
    """Read a piece of parsed input, whose passages are its sentences."""
    corpus = piece.parse_sentences()
    return _create_segment(corpus, corpus.sentence_starts.tolist(), [_Run(piece.source, piece.passages)])


def _prepare_runs(
    pieces: Iterable[Piece], pipeline: Pipeline, events: Counter[str], foreign_sources: dict[str, None]
) -> list[_Run]:
    """Return the clean paragraphs of pieces of prose, and update `events` and `foreign_sources`."""
    loaded = load_cached_pipeline(pipeline)
    remove_foreign = loaded.is_english and not pipeline.keeps_foreign_text
    runs = []
    for piece in pieces:
        prepared = prepare_piece(
            piece, loaded.lexicon, events, detect_foreign=loaded.is_english, remove_foreign=remove_foreign
        )
        if prepared.is_foreign:
            foreign_sources[piece.source] = None
        if prepared.paragraphs:
            runs.append(_Run(piece.source, prepared.paragraphs))
    return runs


def _parse_runs(runs: list[_Run], pipeline: "LoadedPipeline") -> _Segment:
    """Parse runs of clean paragraphs, and mark their documents."""
    texts = [[passage.text for passage in run.passages] for run in runs]
    corpus, bounds = parse_texts(pipeline, texts)
    return _create_segment(corpus, bounds[:-1].tolist(), runs)


def _create_segment(corpus: ParsedCorpus, passage_starts: list[int], runs: list[_Run]) -> _Segment:
    """Add to `corpus` the documents that start at the passages of `runs`."""
    passages = [(run.source, passage) for run in runs for passage in run.passages]
    starts = []
    sources = []
    names = []
    for index, (source, passage) in enumerate(passages):
        if passage.document is not None:
            starts.append(passage_starts[index])
            sources.append(source)
            names.append(normalize_text(passage.document))
    return _Segment(corpus.with_documents(starts, sources, names), passage_starts)


def _concatenate_segments(segments: list[_Segment]) -> _Segment:
    """Join segments, and shift their passage starts accordingly."""
    passage_starts = []
    first_row = 0
    for segment in segments:
        passage_starts += [first_row + start for start in segment.passage_starts]
        first_row += len(segment.corpus)
    return _Segment(ParsedCorpus.concatenate([segment.corpus for segment in segments]), passage_starts)
