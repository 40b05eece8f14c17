import io

from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from distmem import Memory
from distmem.cli import repl


def test_repl_survives_errors_bugs_and_ctrl_c(command, toy, monkeypatch):
    run_query = Memory.query
    failures = {"links": KeyboardInterrupt, "help": ZeroDivisionError}

    def fail_or_run_query(memory, statement):
        if statement.name in failures:
            raise failures[statement.name]
        return run_query(memory, statement)

    monkeypatch.setattr(Memory, "query", fail_or_run_query)
    monkeypatch.setattr(
        "sys.stdin", io.StringIO("similar\nsimilar offcer\nlinks\nhelp\nsimilar cop top 1\nquit\nlinks")
    )
    code, output, errors = command("repl", toy.path)
    assert (code, output) == (0, toy.similar("cop", top=1).render() + "\n")
    for message in ("Expected a word", "mean: officer-n", "Interrupted", "ZeroDivisionError"):
        assert errors.count(message) == 1


def test_repl_saves_history(command, toy, tmp_path, monkeypatch):
    monkeypatch.setattr(repl, "user_state_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
        keyboard.send_text("half a li\x03links\rquit\r")
        assert "sbj_tr" in command("repl", toy.path)[1]
    assert list(repl._open_history().load_history_strings()) == ["quit", "links"]
