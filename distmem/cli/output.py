"""Print results to standard output, and notes and errors to standard error. No text is interpreted as markup."""

import logging
import os
import sys
import time
from contextlib import suppress

import typer

from distmem.cli.spelling import rewrite_as_options
from distmem.result import Result, escape_control_characters

EXIT_FAILURE = 1
_EXIT_BROKEN_PIPE = 141  # what a shell reports for a program that SIGPIPE terminates


class NoteHandler(logging.Handler):
    """A handler that prints the library's log records as notes."""

    def emit(self, record: logging.LogRecord) -> None:
        """Print a record to standard error.

        Args:
            record: The log record.
        """
        # `sys.stderr` is looked up on each call, since a progress bar replaces it to keep lines apart.
        print(_format_message(record.getMessage()), file=sys.stderr)


def print_output(text: str = "", end: str = "\n") -> None:
    """Write to standard output. If that fails, print the cause and exit with a non-zero code.

    Args:
        text: The text, with its control characters escaped already.
        end: What follows it.
    """
    if sys.stdout is None:
        print_error("Cannot write to standard output: it is closed.")
        sys.exit(EXIT_FAILURE)
    try:
        print(text, end=end, flush=True)
    except BrokenPipeError:
        with suppress(OSError):  # standard error may be the same pipe
            print_note("Stopped: the reader of standard output closed the pipe.")
        sys.exit(_EXIT_BROKEN_PIPE)
    except OSError as error:
        print_error(f"Cannot write to standard output: {error.strerror or error}. The output is incomplete.")
        sys.exit(EXIT_FAILURE)


def print_result(result: Result, format: str = "table") -> None:
    """Print a result's rows to standard output, and its notes to standard error.

    Args:
        result: The result.
        format: As for `Result.render`.
    """
    print_output(result.render(format))
    for note in result.notes:
        print_note(note)


def print_note(note: str) -> None:
    """Print a dimmed note to standard error.

    Args:
        note: The text, whose parameter names are rewritten as options.
    """
    typer.secho(_format_message(note), err=True, dim=True)


def print_error(error: Exception | str) -> None:
    """Print an error to standard error.

    Args:
        error: The exception or the message, whose parameter names are rewritten as options.
    """
    with suppress(OSError):  # if standard error fails too, only the exit code is left
        typer.echo(typer.style("Error: ", fg="red", bold=True) + _format_message(str(error)), err=True)


def report_speed(summary: str, token_count: int, start_time: float) -> None:
    """Print a note with the duration and the speed of an operation that has just ended.

    Args:
        summary: What was done, such as "Built novels.dm".
        token_count: The number of tokens processed.
        start_time: The value of `time.monotonic()` at the start.
    """
    seconds = time.monotonic() - start_time
    print_note(f"{summary}: {token_count:,} tokens in {seconds:,.1f} s ({token_count / seconds:,.0f} tokens/s).")


def discard_unwritten_output() -> None:
    """Redirect each standard stream that cannot be flushed, since Python would report that again at exit."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _format_message(message: str) -> str:
    """Prepare a note or an error message for the terminal."""
    return escape_control_characters(rewrite_as_options(message))
