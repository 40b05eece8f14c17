"""Define the commands `import` and `export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import distmem
from distmem.cli.options import MemoryPath, NewMemoryPath, ReplaceMemory
from distmem.cli.output import print_note

_FORMAT_HELP = "tensor, sm, dm, mtx, npz, word2vec, bin or glove.  [default: by FILE]"


def run_import_command(
    file: Annotated[Path, Argument(metavar="FILE", help="A tensor in four columns, a matrix, or word vectors.")],
    output: NewMemoryPath,
    force: ReplaceMemory = False,
) -> None:
    """Make a memory from another tool's file."""
    facts = distmem.import_file(file, output, force=force).facts()
    (summary,) = facts["Tensors"] or facts["Sources"]
    print_note(f"Imported {output}: {summary}.")


def run_export_command(
    memory_path: MemoryPath,
    definition: Annotated[str, Argument(metavar="WHAT", help="A tensor or a space, such as 'lmi(dep)' or meaning.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")],
    format: Annotated[str | None, Option(metavar="F", help=_FORMAT_HELP)] = None,
) -> None:
    """Write a tensor, a matrix or vectors for another tool."""
    for row in distmem.open(memory_path).export(definition, output, format):
        print_note(f"Wrote {row.file}: {row.content}.")
