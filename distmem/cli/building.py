"""Define the commands `build`, `parse` and `add`."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import distmem
from distmem.cli.options import MemoryPath, NewMemoryPath, ReplaceMemory, WorkerCount, expand_option_group
from distmem.cli.output import print_note, report_speed
from distmem.operations.options import BuildOptions

_MODEL_HELP = "The spaCy pipeline.  [default: en_core_web_sm; for `add`, the memory's own]"
_LAYOUT_HELP = "How plain text is laid out.  [default: detected from the text]"
_MIN_COUNT_HELP = "Leave out rarer words.  [default: 10; less on a small corpus]"

Inputs = Annotated[
    list[Path],
    Argument(metavar="INPUT...", readable=False, help="Files, directories or names: starter, simplewiki, enwiki."),
]


def _collect_build_options(
    model: Annotated[str | None, Option(metavar="NAME|DIR", help=_MODEL_HELP)] = None,
    workers: WorkerCount = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="E", help="If the input is not UTF-8, UTF-16 or Windows-1252.")
    ] = None,
    layout: Annotated[str | None, Option(metavar="lines|wrapped|documents", help=_LAYOUT_HELP)] = None,
    column: Annotated[
        str | None, Option(metavar="NAME", help="The text column of a CSV file.  [default: text]")
    ] = None,
    keep_duplicates: Annotated[
        bool, Option("--keep-duplicates", help="Keep repeated documents and paragraphs.")
    ] = False,
) -> BuildOptions:
    """Declare and validate the options that the three commands share."""
    return BuildOptions(
        model=model,
        workers=workers,
        scheduler=scheduler,
        encoding=encoding,
        layout=layout,
        column=column,
        keep_duplicates=keep_duplicates,
    )


@expand_option_group("options", _collect_build_options)
def run_build_command(
    *,
    inputs: Inputs,
    output: NewMemoryPath,
    links: Annotated[
        str, Option(metavar="SCHEMES", help="Schemes to count beside the default ones, such as lex.")
    ] = "",
    min_count: Annotated[int | None, Option(metavar="N", help=_MIN_COUNT_HELP)] = None,
    options: BuildOptions,
    force: ReplaceMemory = False,
) -> None:
    """Parse and count a corpus, and store it as a memory. Repeat an interrupted build to resume it."""
    start_time = time.monotonic()
    memory = distmem.build(inputs, output, links=links, min_count=min_count, force=force, **asdict(options))
    report_speed(f"Built {output}", memory.manifest.tokens, start_time)


@expand_option_group("options", _collect_build_options)
def run_parse_command(
    *,
    inputs: Inputs,
    output: Annotated[Path, Option("--output", "-o", metavar="OUT.conllu", help="The file to write.")],
    options: BuildOptions,
) -> None:
    """Parse a corpus and write it as CoNLL-U."""
    start_time = time.monotonic()
    token_count = distmem.parse(inputs, output, **asdict(options))
    report_speed(f"Wrote {output}", token_count, start_time)


@expand_option_group("options", _collect_build_options)
def run_add_command(
    *,
    memory_path: MemoryPath,
    inputs: Annotated[
        list[Path] | None, Argument(metavar="[INPUT...]", readable=False, help="New documents, as for `build`.")
    ] = None,
    links: Annotated[str, Option(metavar="SCHEMES", help="More link schemes to count, such as lex.")] = "",
    options: BuildOptions,
) -> None:
    """Add documents or link schemes to a memory. Text that it has already is left out."""
    memory = distmem.open(memory_path)
    previous_token_count = memory.manifest.tokens
    memory.add(inputs or None, links=links, **asdict(options))
    manifest = memory.manifest
    print_note(
        f"{memory_path} has {manifest.tokens:,} tokens, {manifest.tokens - previous_token_count:,} of them new, "
        f"counted as {', '.join(manifest.tensors)}."
    )
