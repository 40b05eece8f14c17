"""Define the options that `build`, `add` and `parse` share."""

from dataclasses import dataclass
from pathlib import Path

from distmem.errors import DistmemError
from distmem.runtime.validation import check_flags, check_positive_integer


@dataclass(frozen=True, kw_only=True)
class BuildOptions:
    """How a corpus is read and parsed, and on which workers.

    Attributes:
        model: A spaCy pipeline's name or directory. The default, en_core_web_sm, is downloaded if necessary.
        workers: The number of cores to use. The default is all, and the result is the same for any number.
        scheduler: The address of a Dask scheduler, whose workers then parse and count.
        encoding: The files' encoding, if it is not UTF-8, UTF-16 or Windows-1252.
        layout: The layout of plain text: "lines", "wrapped" or "documents" (one per line). The first two are detected.
        column: The text column of a CSV file, if it is not called text, content, body or sentence.
        keep_duplicates: Whether repeated documents and paragraphs count each time, also in any later `add`.
        progress: Whether to show progress on standard error.

    Raises:
        DistmemError: A value is invalid, or both `workers` and `scheduler` are set.
    """

    model: str | Path | None = None
    workers: int | None = None
    scheduler: str | None = None
    encoding: str | None = None
    layout: str | None = None
    column: str | None = None
    keep_duplicates: bool = False
    progress: bool = True

    def __post_init__(self) -> None:
        check_flags(keep_duplicates=self.keep_duplicates)
        check_positive_integer("workers", self.workers)
        if self.workers is not None and self.scheduler is not None:
            raise DistmemError(
                f"`workers={self.workers}` has no effect with `scheduler`, which uses all of that scheduler's workers. "
                "Pass only one of them."
            )
