"""Parse a whole corpus on the workers. `build`, `add` and `parse` differ only in what they do with each shard."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.errors import InputError, PipelineError, format_truncated_list
from distmem.parsing.pipeline import DEFAULT_PIPELINE, Pipeline
from distmem.parsing.shards import compute_input_digest, load_cached_pipeline, parse_shard
from distmem.readers.inputs import CorpusStream, ShardInput
from distmem.runtime.base_executor import Executor
from distmem.runtime.progress import show_progress

Output = TypeVar("Output")

_FOREIGN_TEXT_ADVICE = (
    f'Name a pipeline for its language with `model`, or parse it as English with `model="{DEFAULT_PIPELINE}"`.'
)

logger = logging.getLogger(__name__)


class Checkpoint(Protocol):
    """A picklable record of finished shards, which lets an interrupted job resume."""

    def list_finished(self) -> Sequence[object]:
        """List the finished shards.

        Returns:
            One item for each saved report.
        """

    def load_report(self, key: str) -> Sequence[object] | None:
        """Read the report of a finished shard.

        Args:
            key: The digest of the shard's input.

        Returns:
            The saved values, or None if the shard has to be parsed.
        """

    def save_report(self, key: str, report: Sequence[object]) -> None:
        """Record that a shard is finished.

        Args:
            key: The digest of the shard's input.
            report: JSON-serializable values, of which the first is the shard's output.
        """


class _ShardReport(NamedTuple):
    """A worker's result for one shard. A checkpoint stores the fields by position."""

    output: Any = None
    tokens: int = 0
    sentences: int = 0
    documents: int = 0
    pipeline_description: dict[str, str] | None = None
    foreign_sources: Sequence[str] = ()
    bytes_read: int = 0
    is_resumed: bool = False
    events: Mapping[str, int] = {}
    paragraph_starts: Sequence[int] = ()  # as sentence indices


class ParsingJob:
    """One pass over a corpus, with running totals.

    Args:
        corpus: The input.
        model: A spaCy pipeline's name or directory. The default is that of `stored_pipeline`, or en_core_web_sm.
        workers: The executor that parses the shards.
        progress: Whether to show a progress bar.
        stored_pipeline: The description of the pipeline that parsed an existing memory, which this one must match.

    Attributes:
        tokens: The number of tokens so far.
        sentences: The number of sentences so far.
        documents: The number of documents so far.
        pipeline_description: The pipeline that ran, for the manifest; None until a shard needs one.
        events: The count of each kind of change or omission that the readers and the workers made.
        paragraph_starts: For each shard that `parse_shards` has yielded, the sentences that start a paragraph.

    Raises:
        InputError: `model` is given, but the input is parsed already.
        PipelineError: The pipeline cannot be found.
    """

    def __init__(
        self,
        corpus: CorpusStream,
        model: str | Path | None,
        workers: Executor,
        progress: bool,
        stored_pipeline: dict[str, str] | None = None,
    ) -> None:
        if model is not None and corpus.sources and not corpus.needs_parsing:
            raise InputError(f"`model={str(model)!r}` has no effect, because {corpus.name} is parsed already. Omit it.")
        self.corpus = corpus
        self.workers = workers
        self.progress = progress
        self.tokens = 0
        self.sentences = 0
        self.documents = 0
        self.pipeline_description: dict[str, str] | None = None
        self.events: Counter[str] = Counter()
        self.paragraph_starts: list[np.ndarray] = []

        if stored_pipeline and stored_pipeline["name"] != DEFAULT_PIPELINE:
            model = model or stored_pipeline["name"]
        self._stored_pipeline = stored_pipeline
        self._pipeline = Pipeline.find(model) if corpus.needs_parsing else None
        self._checks_language = model is None  # a pipeline that the user names is applied to any text
        self._foreign_sources: dict[str, None] = {}  # an ordered set

    def parse_shards(
        self, process_shard: Callable[[ParsedCorpus, int], Output], checkpoint: Checkpoint | None = None
    ) -> Iterator[Output]:
        """Parse and process each shard in a worker.

        Args:
            process_shard: A picklable function of a shard's parse and its number, which starts at 1.
            checkpoint: Where to save each result, and to look for the results of an interrupted run.

        Yields:
            The result for each shard that has tokens, in corpus order.

        Raises:
            InputError: The corpus is empty, or starts with text that is not English although `model` is None.
            PipelineError: The pipeline cannot be loaded, or differs from `stored_pipeline`.
        """
        unused_count = len(checkpoint.list_finished()) if checkpoint else 0
        if unused_count:
            logger.warning("Resuming an interrupted run, with %s shards finished.", f"{unused_count:,}")
        worker_arguments = (
            (shard, number, self._pipeline, process_shard, checkpoint)
            for number, shard in enumerate(self.corpus.shards, 1)
        )
        try:
            with show_progress("Parsing", self.corpus.size, self.progress) as advance_progress:
                for report in self.workers.map(_run_shard, worker_arguments):
                    self._record_report(report)
                    advance_progress(report.bytes_read, report.tokens, report.is_resumed)
                    if report.is_resumed:
                        unused_count -= 1
                    if report.tokens:
                        self.paragraph_starts.append(np.array(report.paragraph_starts, np.int32))
                        yield report.output
        finally:
            load_cached_pipeline.cache_clear()
        if unused_count > 0:
            logger.warning("The input has changed since: %s of those shards could not be reused.", f"{unused_count:,}")
        if self._foreign_sources:
            sources = format_truncated_list(list(self._foreign_sources))
            logger.warning("Left out text that does not look like English in: %s. %s", sources, _FOREIGN_TEXT_ADVICE)
        if not self.tokens:
            details = "".join(f" ({event}: {count:,})" for event, count in sorted(self.events.items()))
            raise InputError(f"The corpus is empty: there is no text in {self.corpus.name}{details}.")

    def _record_report(self, report: _ShardReport) -> None:
        """Check the language and the pipeline of one shard, and add it to the totals."""
        if report.foreign_sources and self._checks_language:
            if not self.tokens:
                raise InputError(
                    f"{format_truncated_list(report.foreign_sources)}: this does not look like English, "
                    f"which the default pipeline is for. {_FOREIGN_TEXT_ADVICE}"
                )
            self._foreign_sources |= dict.fromkeys(report.foreign_sources)
        self.events.update(report.events)
        self.tokens += report.tokens
        self.sentences += report.sentences
        self.documents += report.documents
        if report.pipeline_description and not self.pipeline_description:
            self._check_pipeline(report.pipeline_description)
            self.pipeline_description = report.pipeline_description
            logger.info("Parsing with %(name)s %(version)s, run by %(runner)s.", self.pipeline_description)

    def _check_pipeline(self, description: dict[str, str]) -> None:
        """Raise `PipelineError` if `description` differs from the stored pipeline in name or version."""
        if not self._stored_pipeline:
            return
        actual = "{name} {version}".format(**description)
        expected = "{name} {version}".format(**self._stored_pipeline)
        if actual != expected:
            raise PipelineError(f"This memory was parsed with {expected}, not {actual}. Name that with `model`.")


def _run_shard(
    shard: ShardInput,
    number: int,
    pipeline: Pipeline | None,
    process_shard: Callable[[ParsedCorpus, int], object],
    checkpoint: Checkpoint | None,
) -> _ShardReport:
    """Return the report of one shard, from `checkpoint` if it has one, with the reader's statistics added."""
    key = compute_input_digest(shard, pipeline) if checkpoint else ""
    saved_values = checkpoint.load_report(key) if checkpoint else None
    if saved_values:
        report = _ShardReport(*saved_values)._replace(is_resumed=True)  # type: ignore[arg-type]
    else:
        report = _parse_and_process(shard, number, pipeline, process_shard)
        if checkpoint and report.output is not None:
            checkpoint.save_report(key, report)

    pieces = [] if isinstance(shard, ParsedCorpus) else shard
    events = Counter(report.events)
    for piece in pieces:
        events.update(piece.events)
    return report._replace(bytes_read=sum(piece.bytes_read for piece in pieces), events=events)


def _parse_and_process(
    shard: ShardInput, number: int, pipeline: Pipeline | None, process_shard: Callable[[ParsedCorpus, int], object]
) -> _ShardReport:
    """Parse one shard, and apply `process_shard` to it unless it holds no word."""
    result = parse_shard(shard, pipeline)
    parsed = result.corpus
    if parsed is None:
        return _ShardReport(foreign_sources=result.foreign_sources, events=result.events)
    paragraph_rows = _find_line_breaks(parsed) if isinstance(shard, ParsedCorpus) else result.paragraph_starts
    return _ShardReport(
        output=process_shard(parsed, number),
        tokens=len(parsed),
        sentences=len(parsed.sentence_starts),
        documents=len(parsed.document_starts),
        pipeline_description=result.pipeline_description,
        foreign_sources=result.foreign_sources,
        events=dict(result.events),
        paragraph_starts=np.searchsorted(parsed.sentence_starts, paragraph_rows).tolist(),
    )


def _find_line_breaks(parsed: ParsedCorpus) -> np.ndarray:
    """Return the rows of the tokens that hold a line break, which is a Doc's only sign of paragraphs."""
    return np.flatnonzero(parsed.form.map_labels(lambda form: "\n" in form, bool))
