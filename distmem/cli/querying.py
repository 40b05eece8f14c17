"""Define the commands `query` and `repl`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import distmem
from distmem.cli.options import TABLE_FORMAT, MemoryPath, OutputFormat
from distmem.errors import DistmemError


def run_query_command(
    memory_path: MemoryPath,
    query: Annotated[str | None, Argument(metavar="[QUERY]", help="Such as 'similar dog top 5', or 'help'.")] = None,
    file: Annotated[Path | None, Option("--file", "-f", metavar="SCRIPT", help="One query per line.")] = None,
    format: OutputFormat = TABLE_FORMAT,
) -> None:
    """Answer a query, or a script of them."""
    from distmem.cli.script import read_script, run_script  # defers numpy and lark

    if (query is None) == (file is None):
        raise DistmemError("Give either a query, as in 'similar dog', or --file SCRIPT.")
    lines = read_script(file) if file else str(query).split("\n")
    run_script(distmem.open(memory_path), lines, file, format.value)


def run_repl_command(memory_path: MemoryPath) -> None:
    """Query a memory interactively."""
    from distmem.cli.repl import run_repl  # defers prompt_toolkit

    run_repl(distmem.open(memory_path))
