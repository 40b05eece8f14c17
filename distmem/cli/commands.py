"""Register the commands, and run the one that the arguments name."""

import gc
import io
import logging
import sys
from typing import Annotated

import typer

from distmem._version import __version__
from distmem.cli import building, demo, exchange, info, querying, scoring, training
from distmem.cli.options import Command
from distmem.cli.output import EXIT_FAILURE, NoteHandler, discard_unwritten_output, print_error, print_output
from distmem.cli.spelling import set_active_flags
from distmem.errors import DistmemError

# In the order of `distmem --help`.
COMMANDS: dict[str, Command] = {
    "demo": demo.run_demo_command,
    "build": building.run_build_command,
    "parse": building.run_parse_command,
    "add": building.run_add_command,
    "train": training.run_train_command,
    "info": info.run_info_command,
    "query": querying.run_query_command,
    "score": scoring.run_score_command,
    "eval": scoring.run_eval_command,
    "import": exchange.run_import_command,
    "export": exchange.run_export_command,
    "datasets": scoring.run_datasets_command,
    "repl": querying.run_repl_command,
}

_GC_THRESHOLD = 1_000_000  # imports make many objects that are never garbage


def main() -> None:
    """Run the command in `sys.argv`, and exit. An error that the user can fix is printed without a traceback."""
    _configure_process()
    try:
        _create_app()(prog_name="distmem")
    except DistmemError as error:
        print_error(error)
    except MemoryError:
        print_error("There is not enough memory for this. Use fewer --workers, or a higher --min-count.")
    except OSError as error:
        print_error(f"{error.filename or 'Input or output failed'}: {error.strerror or error}.")
    finally:
        discard_unwritten_output()
    sys.exit(EXIT_FAILURE)  # reached only after an error, since Typer ends a command with SystemExit


def _configure_process() -> None:
    """Set up logging, the output encoding and garbage collection."""
    logger = logging.getLogger("distmem")
    logger.handlers = [NoteHandler()]
    logger.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):  # results may hold any script, whatever the locale
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(_GC_THRESHOLD)


def _create_app() -> typer.Typer:
    """Create the Typer application with every command."""
    app = typer.Typer(
        help="Distributional Memory: parse a corpus once, then ask it about words, events and relations.",
        callback=_prepare_command,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name, command in COMMANDS.items():
        app.command(name)(command)
    return app


def _print_version(is_requested: bool) -> None:
    """Print the version and exit, if --version was passed."""
    if is_requested:
        print_output(f"distmem {__version__}")
        raise typer.Exit


def _prepare_command(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Record the options of the command that is about to run, so that its messages can name them."""
    command = context.command.commands[context.invoked_subcommand]  # type: ignore[attr-defined]
    set_active_flags(flag for parameter in command.params for flag in parameter.opts)
