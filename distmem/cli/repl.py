"""Run the interactive prompt."""

import sys
from collections.abc import Callable

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from distmem.cli.completion import QueryCompleter
from distmem.cli.highlighting import QueryHighlighter
from distmem.cli.output import print_error, print_note, print_result
from distmem.cli.script import parse_terminal_query
from distmem.errors import DistmemError
from distmem.memory import Memory
from distmem.query.parser import is_blank

_PROMPT = "dm> "
_EXIT_COMMANDS = ("quit", "exit")
_HISTORY_PERMISSIONS = 0o600


def run_repl(memory: Memory) -> None:
    """Answer queries from standard input until `quit`, `exit` or the end of the input.

    Args:
        memory: The memory to query.
    """
    origin = f" from {memory.manifest.tokens:,} tokens" if memory.manifest.shards else ", imported"
    print_note(f"{memory.path.name}: {len(memory.vocabulary.words):,} words{origin}.")
    print_note("`help` lists the queries, Tab completes, and `quit` or Ctrl-D leaves.")
    read_input = _create_input_reader(memory)
    while True:
        try:
            for line in read_input().split("\n"):  # pasted text may have several lines
                if line.strip().lower() in _EXIT_COMMANDS:
                    return
                if not is_blank(line):
                    _answer_query(memory, line)
        except KeyboardInterrupt:
            print_note("Interrupted. `quit` or Ctrl-D leaves.")
        except EOFError:
            return


def _answer_query(memory: Memory, query: str) -> None:
    """Print a query's result or its error."""
    try:
        print_result(memory.query(parse_terminal_query(query)))
    except DistmemError as error:
        print_error(error)
    except BrokenPipeError:  # standard error is closed, so nothing more can be reported
        raise
    except Exception as error:  # a bug in one query must not end the REPL
        print_error(f"distmem failed on this query, which is a bug: {error!r}")


def _create_input_reader(memory: Memory) -> Callable[[], str]:
    """Return a function that reads one input, with completion and history if standard input is a terminal."""
    if not sys.stdin.isatty():
        return input
    session: PromptSession[str] = PromptSession(
        _PROMPT,
        history=_open_history(),
        completer=QueryCompleter(memory),
        complete_while_typing=False,
        lexer=QueryHighlighter(),
    )
    return session.prompt


def _open_history() -> History:
    """Open the user's history file, or a temporary history if that cannot be written."""
    try:
        path = user_state_path("distmem", ensure_exists=True) / "history"
        path.touch(mode=_HISTORY_PERMISSIONS)
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)
