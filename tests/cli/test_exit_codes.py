"""Failures of the environment, in a real process."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and devices")

SIGNAL_DURING_IMPORT = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)

class Finder:
    def find_spec(self, name, *_):
        if name == "{module}":
            try:
                signal.raise_signal(signal.{signal})
            except KeyboardInterrupt:
                raise {exception}

sys.meta_path.insert(0, Finder())
from distmem.__main__ import main
main()
"""


def run_python(*arguments, stdout=None):
    process = subprocess.run([sys.executable, *arguments], stdout=stdout, stderr=subprocess.PIPE, text=True)
    return process.returncode, process.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["query", "{memory}", "links"]])
def test_full_disk_on_standard_output_gives_one_line(toy, arguments):
    arguments = [argument.format(memory=toy.path) for argument in arguments]
    with Path("/dev/full").open("w") as full_device:
        code, error = run_python("-m", "distmem", *arguments, stdout=full_device)
    (line,) = error.splitlines()
    assert code == 1
    assert "No space left on device" in line


def test_closed_pipe_on_standard_output_exits_with_141():
    reader, writer = os.pipe()
    os.close(reader)
    code, error = run_python("-m", "distmem", "--version", stdout=writer)
    os.close(writer)
    assert (code, error) == (141, "Stopped: the reader of standard output closed the pipe.\n")


@pytest.mark.parametrize(
    ("module", "signal", "exception", "code"),
    [
        ("typer", "SIGINT", "KeyboardInterrupt", 130),
        ("distmem.errors", "SIGINT", "ImportError", 130),
        ("distmem.memory", "SIGTERM", "KeyboardInterrupt", 143),
    ],
)
def test_signal_during_import_exits_without_traceback(toy, module, signal, exception, code):
    script = SIGNAL_DURING_IMPORT.format(module=module, signal=signal, exception=exception)
    assert run_python("-c", script, "info", toy.path) == (code, "Interrupted.\n")
