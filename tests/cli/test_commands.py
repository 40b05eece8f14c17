import os
import subprocess
import sys

import pytest

import distmem


def test_build_info_and_query_agree_with_python(command, toy, toy_file, tmp_path):
    memory = tmp_path / "new" / "m.dm"
    assert command("build", toy_file, "-o", memory)[:2] == (0, "")
    assert "66 tokens, 21 sentences" in command("info", memory)[1]
    for format in ("table", "tsv", "csv", "json"):
        code, output, notes = command("query", memory, "similar Cops", "--format", format)
        assert (code, output) == (0, toy.similar("cop").render(format) + "\n")
        assert "Cops as cop-n" in notes


@pytest.mark.parametrize("arguments", [["info"], ["repl"], ["query", "links"]])
def test_command_rejects_directory_that_is_no_memory(command, tmp_path, arguments):
    code, _, error = command(arguments[0], tmp_path, *arguments[1:])
    assert code == 1
    assert f"{tmp_path} is not a memory" in error


def test_results_are_utf8_in_any_locale(toy):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    arguments = [sys.executable, "-m", "distmem", "query", toy.path, "expect patient of see"]
    assert "café-n".encode() in subprocess.check_output(arguments, env=environment)


def test_version_does_not_import_numpy():
    arguments = [sys.executable, "-X", "importtime", "-m", "distmem", "--version"]
    process = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert process.stdout == f"distmem {distmem.__version__}\n"
    assert "numpy" not in process.stderr
