import pytest
from prompt_toolkit.document import Document

from distmem.cli.highlighting import QueryHighlighter


@pytest.mark.parametrize("line", ["similar top top 5  # note", "similar top top 5 ) [red] oops"])
def test_highlighter_distinguishes_word_from_keyword(line):
    fragments = QueryHighlighter().lex_document(Document(line))(0)
    assert "".join(text for _, text in fragments) == line
    assert [style for style, text in fragments if text == "top"] == ["ansigreen", "bold ansiblue"]
