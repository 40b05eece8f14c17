"""Parse stimulus sentences with the memory's own pipeline, in this process. No sentence is filtered out."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.errors import PipelineError, QueryError
from distmem.parsing.pipeline import DEFAULT_PIPELINE, Pipeline
from distmem.parsing.shards import load_cached_pipeline, parse_texts
from distmem.readers.cleaning.normalization import normalize_text
from distmem.tasks.context import TaskContext

if TYPE_CHECKING:
    from distmem.parsing.parser import LoadedPipeline

# Presentation software marks regions and critical words with these.
_REGION_MARKS = re.compile(r"[|_^*]|(?<!\S)/|/(?!\S)")
_SPACE_BEFORE_PUNCTUATION = re.compile(r" (?=[.,;:!?](?: |$))")
_MIN_TITLE_WORDS = 4  # a shorter sentence with only capitalized words can consist of names


class ParsedStimuli(NamedTuple):
    """The parse of a batch of stimuli.

    Attributes:
        corpus: The tokens of all stimuli.
        bounds: The offsets of the stimuli in `corpus`, shape (n_stimuli + 1,).
        repair_notes: What was repaired in each stimulus, by its index.
    """

    corpus: ParsedCorpus
    bounds: np.ndarray
    repair_notes: dict[int, list[str]]


def load_memory_pipeline(context: TaskContext) -> "LoadedPipeline":
    """Load the pipeline that parsed a memory, or the default one for an English memory of parsed input.

    Args:
        context: The memory.

    Returns:
        The pipeline, which all threads share.

    Raises:
        QueryError: The memory has no pipeline and is not English.
        PipelineError: The pipeline is not installed in the version that parsed the memory.
    """
    description = context.pipeline_description
    if description is None:
        if not context.vocabulary.is_english:
            raise QueryError(
                "Sentences need a parser, but this memory was built from parsed input that is not English. "
                "Give each event as a verb and its arguments, in role columns or with `score event`."
            )
        return load_cached_pipeline(Pipeline.find(None))

    expected = "{name} {version}".format(**description)
    try:
        reference = Pipeline.find(None if description["name"] == DEFAULT_PIPELINE else description["name"])
    except PipelineError as error:
        raise PipelineError(f"Sentences need {expected}, which parsed this memory. {error}") from error
    pipeline = load_cached_pipeline(reference)
    actual = "{name} {version}".format(**pipeline.description)
    if actual != expected:
        raise PipelineError(f"Sentences need {expected}, which parsed this memory, but {actual} is installed.")
    return pipeline


def normalize_stimulus(text: str) -> str:
    """Convert a stimulus to running text, which the pipeline was trained on.

    Args:
        text: The user's sentence.

    Returns:
        The sentence without region marks, in sentence case if it was all in capitals or capitalized, and with final
        punctuation; or "" if it has no letter or digit.
    """
    text = _SPACE_BEFORE_PUNCTUATION.sub("", normalize_text(_REGION_MARKS.sub(" ", text)))
    if not any(map(str.isalnum, text)):
        return ""
    if text.isupper() or (text.istitle() and len(text.split()) >= _MIN_TITLE_WORDS):
        text = text.capitalize()
    return f"{text}." if text[-1].isalnum() else text


def parse_stimuli(pipeline: "LoadedPipeline", texts: Sequence[str]) -> ParsedStimuli:
    """Parse stimuli, each as a paragraph of its own.

    Args:
        pipeline: The memory's pipeline.
        texts: One or more non-empty results of `normalize_stimulus`.

    Returns:
        The parse, with no repairs.
    """
    corpus, bounds = parse_texts(pipeline, [texts])
    return ParsedStimuli(corpus, bounds, {})
