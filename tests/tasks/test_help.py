"""Test `help`."""

import shutil

import pytest

import distmem
from distmem import QueryError


def test_every_help_example_runs(starter, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.tsv").write_text("page book part\nroom house part\ndog animal kind\niron metal kind\n")
    memory = distmem.open(shutil.copytree(starter.path, tmp_path / "m.dm"))
    for topic, example, _ in memory.query("help"):
        assert memory.query(example).columns
        assert memory.query(f"help {topic}")[0].form.startswith(topic)


def test_help_lists_function_defaults(toy):
    assert "eig=0.5" in toy.query("help svd").render()


def test_help_rejects_unknown_topic(toy):
    with pytest.raises(QueryError, match="no query or function 'me'"):
        toy.query("help me")
