"""Define the command `demo`: a first memory, and queries that half a million words can answer."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

import distmem
from distmem.cli.output import print_note, print_output, print_result
from distmem.errors import StorageError
from distmem.storage.layout import MANIFEST

QUERIES = [
    "similar army where frequency > 10 top 5",
    "similarity city, town",
    "expect patient of win top 5",
    "fit police, river as agent of arrest",
    "relate prize, win",
    "cells ?, nmod, war top 5",
]


def run_demo_command(
    output: Annotated[Path | None, Option("--output", "-o", help="Where to keep the memory.")] = None,
) -> None:
    """Answer sample queries from the starter corpus, which is built on the first run."""
    from distmem.runtime.downloads import get_cache_path  # defers platformdirs, which no query needs

    path = (output or get_cache_path("starter.dm")).expanduser()
    memory = _open_or_build_starter(path)
    for query in QUERIES:
        print_output(f"\n> {query}")
        print_result(memory.query(query))
    print_output(f"\nAsk your own questions:  distmem repl {shlex.quote(str(path))}")
    print_output("Build your own memory:   distmem build TEXT_DIRECTORY -o my.dm")


def _open_or_build_starter(path: Path) -> "distmem.Memory":
    """Return the starter memory at `path`. One that exists is never rebuilt: it may hold names and trained vectors."""
    from distmem.storage.manifest import is_memory  # defers numpy

    if not (is_memory(path) and (path / MANIFEST).exists()):
        print_note("Building a memory from the starter corpus: half a million words of Wikipedia and news.")
        return distmem.build("starter", path)
    memory = distmem.open(path)
    if not any(source["name"].startswith("starter/") for source in memory.manifest.sources):
        raise StorageError(f"{path} is a memory of another corpus. Give the demo another path with -o.")
    print_note(f"Using the starter memory at {path}.")
    return memory
