import shutil

import distmem
from distmem.cli.demo import QUERIES


def test_demo_answers_every_query_and_reuses_its_memory(command, starter, tmp_path, monkeypatch):
    shutil.copytree(starter.path, tmp_path / "demo.dm")  # .ci/run covers the demo's own build
    code, output, _ = command("demo", "-o", tmp_path / "demo.dm")
    answers = output.split("\n> ")[1:]
    assert (code, len(answers)) == (0, len(QUERIES))
    assert all(len(answer.strip().split("\n")) > 3 and "NA" not in answer for answer in answers)

    distmem.open(tmp_path / "demo.dm").let("mine", "syntactic")
    manifest = (tmp_path / "demo.dm" / "manifest.json").read_bytes()
    assert command("demo", "-o", tmp_path / "demo.dm")[:2] == (0, output)
    (tmp_path / "demo.dm").rename(tmp_path / "starter.dm")
    monkeypatch.setattr("distmem.runtime.downloads.user_cache_path", lambda _: tmp_path)
    assert command("demo")[0] == 0
    assert (tmp_path / "starter.dm" / "manifest.json").read_bytes() == manifest


def test_demo_rejects_memory_of_another_corpus(command, own_toy):
    code, _, error = command("demo", "-o", own_toy.path)
    assert (code, own_toy.manifest.tokens) == (1, 66)
    assert "another corpus" in error
