"""Load a spaCy pipeline, and choose between the two ways to run it: the fast parser and stock spaCy."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Protocol

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from distmem.corpus.parsed import ParsedCorpus
from distmem.errors import PipelineError
from distmem.numeric.arrays import compute_offsets
from distmem.parsing.fast.architecture import UnsupportedArchitectureError
from distmem.parsing.fast.parser import FastParser
from distmem.readers.spacy_docs import convert_docs, find_missing_annotation

_UNUSED_COMPONENTS = ["ner", "senter"]
_BATCH_SIZE = 32
_SUFFIX_LENGTH = 3  # spaCy's vocabulary also stores this many last characters of each word
_PROBE_PARAGRAPHS = [
    "The cop who had arrested two crooks didn't know what they'd tried to steal. Let's ask her!",
    "“There's a well-known co-worker of Dr. Lee's,” she said—Mr. Poe was given $4.50 (at 10 a.m.) by children.",
    "Knives cut bread, cheese and ripe tomatoes",
]


class Parser(Protocol):
    """A way to run a pipeline."""

    def parse_runs(self, runs: Sequence[Sequence[str]]) -> tuple[ParsedCorpus, np.ndarray]:
        """Parse clean paragraphs.

        Args:
            runs: Groups of paragraphs. A batch never spans two groups.

        Returns:
            The parse, and the token bounds of the paragraphs, shape (paragraph_count + 1,).
        """


class SpacyParser:
    """A `Parser` that uses stock spaCy.

    Args:
        nlp: The pipeline.
    """

    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp

    def parse_runs(self, runs: Sequence[Sequence[str]]) -> tuple[ParsedCorpus, np.ndarray]:
        """Parse clean paragraphs.

        Args:
            runs: Groups of paragraphs. A batch never spans two groups.

        Returns:
            The parse, and the token bounds of the paragraphs, shape (paragraph_count + 1,).
        """
        parsed_runs = []
        paragraph_lengths: list[int] = []
        for run in filter(None, runs):
            with self._nlp.memory_zone():  # or spaCy's vocabulary would grow without bound
                docs = list(self._nlp.pipe(run, batch_size=_BATCH_SIZE))
                parsed_runs.append(convert_docs(docs))
                paragraph_lengths += map(len, docs)
        return ParsedCorpus.concatenate(parsed_runs), compute_offsets(paragraph_lengths)


@dataclass(frozen=True)
class LoadedPipeline:
    """A pipeline that is ready to parse.

    Attributes:
        parser: The way to run it.
        description: Its `name`, `version`, `spacy` version and `runner`, for the manifest.
        lexicon: Lower-case words of its language.
        is_english: Whether that language is English.
    """

    parser: Parser
    description: dict[str, str]
    lexicon: frozenset[str]
    is_english: bool


def load_pipeline(location: str) -> LoadedPipeline:
    """Load a pipeline. The fast parser runs it if it supports the architecture and matches spaCy on a probe text.

    Args:
        location: A package name or a directory that `spacy.load` accepts.

    Returns:
        The loaded pipeline.

    Raises:
        PipelineError: The pipeline cannot be loaded, or lacks a parser, a tagger or a lemmatizer.
    """
    try:
        nlp = spacy.load(location, exclude=_UNUSED_COMPONENTS)
        probe_docs = list(nlp.pipe(_PROBE_PARAGRAPHS))
    except Exception as error:  # a pipeline runs code of its own, which may raise anything
        raise PipelineError(f"Cannot load the spaCy pipeline {location}: {error}") from error
    if missing_annotation := find_missing_annotation(probe_docs[0]):
        raise PipelineError(
            f"The spaCy pipeline {location} gives no {missing_annotation} "
            f"(its components: {', '.join(nlp.pipe_names) or 'none'}). "
            "Use one with a parser, a tagger and a lemmatizer, such as en_core_web_sm."
        )
    lexicon = _collect_lexicon(nlp)
    parser, runner = _choose_parser(nlp, probe_docs)
    description = {
        "name": f"{nlp.meta['lang']}_{nlp.meta['name']}",
        "version": nlp.meta["version"],
        "spacy": spacy.about.__version__,
        "runner": runner,
    }
    return LoadedPipeline(parser, description, lexicon, is_english=nlp.lang == "en")


def _choose_parser(nlp: Language, probe_docs: list[Doc]) -> tuple[Parser, str]:
    """Return the fast parser if it reproduces `probe_docs`, or else stock spaCy, and a description of the choice."""
    try:
        parser = FastParser(nlp)
        probe_parse, _ = parser.parse_runs([_PROBE_PARAGRAPHS])
        if _list_columns(probe_parse) != _list_columns(convert_docs(probe_docs)):
            raise UnsupportedArchitectureError("the two parse a probe text differently")
    except UnsupportedArchitectureError as reason:
        return SpacyParser(nlp), f"stock spaCy (not the fast parser: {reason})"
    return parser, "the fast parser"


def _collect_lexicon(nlp: Language) -> frozenset[str]:
    """Return the stop words, the lemmatizer's words, and the lower-case words of the pipeline's training data."""
    words = {word for word in nlp.vocab.strings if len(word) > _SUFFIX_LENGTH and word.islower()}
    words.update(nlp.Defaults.stop_words)
    for _, component in nlp.pipeline:
        lookups = getattr(component, "lookups", None)
        if lookups and lookups.has_table("lemma_index"):
            words.update(*lookups.get_table("lemma_index").values())
    return frozenset(words)


def _list_columns(corpus: ParsedCorpus) -> list[list[object]]:
    """Convert every column of `corpus` to a list, for comparison."""
    return [getattr(corpus, field.name).tolist() for field in fields(corpus)]
