import shutil
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import spacy
from hypothesis import settings

import distmem
from distmem.cli.commands import main
from distmem.parsing.pipeline import find_pipeline
from distmem.readers.catalogue import fetch_corpus_files
from tests.parses import TOY

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def nlp():
    """Stock spaCy: the oracle for the fast parser."""
    return spacy.load(find_pipeline(), exclude=["ner"])


@pytest.fixture(scope="session")
def news():
    return [" ".join(line.split()) for line in fetch_corpus_files("starter")[1].read_text().splitlines()]


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    return distmem.build("starter", tmp_path_factory.mktemp("starter") / "starter.dm")


@pytest.fixture(scope="session")
def toy_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("toy") / "toy.conllu"
    path.write_text(TOY, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def toy_template(toy_file):
    """The path of the toy memory as it was built. No test queries it, so its cache does not depend on test order."""
    return distmem.build(toy_file, toy_file.with_name("template.dm")).path


@pytest.fixture(scope="session")
def toy(toy_template):
    return distmem.open(shutil.copytree(toy_template, toy_template.with_name("toy.dm")))


@pytest.fixture
def own_toy(toy_template, tmp_path):
    """A copy that a test may change."""
    return distmem.open(shutil.copytree(toy_template, tmp_path / "own.dm"))


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A directory and the local address that serves it. Downloads go to an empty cache."""
    (directory := tmp_path / "served").mkdir()
    monkeypatch.setattr("distmem.runtime.downloads.user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=directory)) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield directory, f"http://127.0.0.1:{running.server_port}/"
        running.shutdown()


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `distmem ...` in this process, and gives its exit code, standard output and standard error."""

    def run_command(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["distmem", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code, *capsys.readouterr())

    return run_command
