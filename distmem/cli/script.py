"""Run a sequence of queries."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from distmem.cli.output import print_output, print_result
from distmem.errors import QueryError
from distmem.memory import Memory
from distmem.query.nodes import Statement
from distmem.query.parser import is_blank, parse_statement


def read_script(path: Path) -> list[str]:
    """Read a script, in any encoding that a corpus may have.

    Args:
        path: The file.

    Returns:
        Its lines.

    Raises:
        InputError: The file cannot be read.
    """
    from distmem.readers.lines import read_lines  # defers smart_open and charset_normalizer

    return [line.text for line in read_lines(path)]


def parse_terminal_query(line: str) -> Statement:
    """Parse a query, and check that a terminal can show its result.

    Args:
        line: The query.

    Returns:
        The statement.

    Raises:
        QueryError: The syntax is invalid, or the query is a plot without an output file.
    """
    statement = parse_statement(line)
    if statement.name.startswith("plot") and "to" not in statement.arguments:
        raise QueryError('A plot needs a file here, as in: plot dog, cat to "map.png"')
    return statement


def run_script(memory: Memory, lines: Sequence[str], path: Path | None, format: str) -> None:
    """Check the syntax of every query, and then print each one's result.

    Args:
        memory: The memory to query.
        lines: One query, comment or blank per line.
        path: The file that the lines come from, for messages.
        format: As for `Result.render`.

    Raises:
        QueryError: There is no query, or one fails. The rest are not run.
    """
    statements = {}
    for line_number, line in enumerate(lines, 1):
        if not is_blank(line):
            with _locate_errors(path, line_number, len(lines)):
                statements[line_number] = parse_terminal_query(line)
    if not statements:
        raise QueryError(f"There is no query in {path or 'the text given'}. Try 'help'.")
    for index, (line_number, statement) in enumerate(statements.items()):
        with _locate_errors(path, line_number, len(lines)):
            result = memory.query(statement)
        if index > 0 and format != "json":
            print_output()
        print_result(result, format)


@contextmanager
def _locate_errors(path: Path | None, line_number: int, line_count: int) -> Iterator[None]:
    """Prefix a `QueryError` with its file and line, unless the input is a single line from the command line."""
    try:
        yield
    except QueryError as error:
        if path:
            raise QueryError(f"{path}, line {line_number}: {error}") from None
        if line_count > 1:
            raise QueryError(f"Line {line_number}: {error}") from None
        raise
