import json

import pytest


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_script_prints_one_json_line_per_statement(command, toy, tmp_path, encoding):
    script = "# Two questions\r\nfit cop, nobody as agent of arrest\r\n\r\nrelate café, see"
    (tmp_path / "s.dmq").write_bytes(script.encode(encoding))
    code, output, _ = command("query", toy.path, "--file", tmp_path / "s.dmq", "--format", "json")
    fit, relate = map(json.loads, output.splitlines())
    assert (code, fit[1]["score"], relate[0]["link"]) == (0, None, "obj")


def test_script_syntax_is_checked_before_any_query_runs(command, toy, tmp_path):
    (tmp_path / "s.dmq").write_text("links\n\nsimilar\n")
    code, output, error = command("query", toy.path, "--file", tmp_path / "s.dmq")
    assert (code, output) == (1, "")
    assert "s.dmq, line 3: Expected a word" in error
