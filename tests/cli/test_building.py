import shutil

import pytest
import spacy

from tests.parses import TOY


@pytest.mark.parametrize("command_name", ["build", "parse"])
@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("missing.txt", None, "no file or "),
        ("empty.txt", b" \n\n", "corpus is empty"),
        ("binary.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d", "binary"),
        ("broken.conllu", (TOY * 3000 + "1\toops\n").encode(), f"line {TOY.count(chr(10)) * 3000 + 1}:"),
    ],
    ids=["missing", "empty", "binary", "broken"],
)
def test_bad_input_gives_message_and_no_output(command, tmp_path, command_name, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    before = list(tmp_path.iterdir())
    code, output, error = command(command_name, tmp_path / name, "-o", tmp_path / "out")
    assert (code, output, list(tmp_path.iterdir())) == (1, "", before)
    assert name in error
    assert message in error


def test_build_rejects_pipeline_without_parser(command, tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    code, _, error = command("build", "starter", "-o", tmp_path / "m.dm", "--model", tmp_path / "blank")
    assert (code, [path.name for path in tmp_path.iterdir()]) == (1, ["blank"])
    assert "blank gives no dependency parse" in error


def test_parse_never_overwrites_its_input(command, toy_file, tmp_path):
    path = shutil.copy(toy_file, tmp_path)
    for source in (path, tmp_path):
        assert "both an input and the output" in command("parse", source, "-o", path)[2]
    assert (tmp_path / toy_file.name).read_bytes() == toy_file.read_bytes()
