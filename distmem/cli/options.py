"""Declare the arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from distmem.result import FORMATS

Command = Callable[..., None]

Format = StrEnum("Format", FORMATS)  # type: ignore[misc]
TABLE_FORMAT = Format("table")

OutputFormat = Annotated[Format, Option(case_sensitive=False, help="How to print results.")]
MemoryPath = Annotated[Path, Argument(metavar="MEMORY", help="A directory that `distmem build` made.")]
NewMemoryPath = Annotated[Path, Option("--output", "-o", metavar="MEMORY", help="The directory to create.")]
ReplaceMemory = Annotated[bool, Option("--force", help="Replace MEMORY if it is a memory already.")]
WorkerCount = Annotated[int | None, Option(metavar="N", help="Processes to use.  [default: one per core]")]


def expand_option_group(parameter_name: str, collect_options: Callable[..., object]) -> Callable[[Command], Command]:
    """Make a decorator that gives a command a group of options, since Typer has no such groups.

    Args:
        parameter_name: The command's parameter that receives the group.
        collect_options: A function whose parameters declare the options, and which returns that parameter's value.

    Returns:
        A decorator that replaces the parameter with the options.
    """
    group_parameters = inspect.signature(collect_options).parameters

    def decorate_command(command: Command) -> Command:
        """Wrap `command` in a function with the expanded signature."""

        @wraps(command)
        def run_command(**arguments: object) -> None:
            """Collect the group's values, and run the command."""
            group_arguments = {name: arguments.pop(name) for name in group_parameters}
            arguments[parameter_name] = collect_options(**group_arguments)
            command(**arguments)

        parameters: list[inspect.Parameter] = []
        for name, parameter in inspect.signature(command).parameters.items():
            parameters.extend(group_parameters.values() if name == parameter_name else [parameter])
        keyword_parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
        run_command.__signature__ = inspect.Signature(keyword_parameters)  # type: ignore[attr-defined]
        run_command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run_command

    return decorate_command
