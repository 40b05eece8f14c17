"""Highlight a query by the grammar's terminals."""

from collections.abc import Callable

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.lexers import Lexer

from distmem.query.grammar import get_keyword, scan_query

_KEYWORD_STYLE = "bold ansiblue"
_COMMENT_STYLE = "ansibrightblack"
_TERMINAL_STYLES = {
    **dict.fromkeys(["NUMBER", "VALUE"], "ansimagenta"),
    **dict.fromkeys(["WORD", "QUOTED", "FILE"], "ansigreen"),
    **dict.fromkeys(["ROLE", "LINK", "TOPIC", "PROPERTY"], "ansiyellow"),
    **dict.fromkeys(["NAME", "NEW_NAME", "METHOD", "LAYOUT"], "ansicyan"),
}


class QueryHighlighter(Lexer):
    """A prompt_toolkit lexer for the query language."""

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        """Make the function that styles each line of the input.

        Args:
            document: The input.

        Returns:
            A function from a line's index to its styled fragments.
        """
        return lambda line_index: _highlight_line(document.lines[line_index])


def _highlight_line(line: str) -> StyleAndTextTuples:
    """Split a line into styled fragments. Whatever follows a syntax error is left unstyled."""
    fragments: StyleAndTextTuples = []
    position = 0
    for token in scan_query(line).tokens:
        style = _KEYWORD_STYLE if get_keyword(token.type) else _TERMINAL_STYLES.get(token.type, "")
        fragments.append(("", line[position : token.start_pos]))
        fragments.append((style, str(token)))
        position = token.end_pos or position
    remainder = line[position:]
    is_comment = remainder.lstrip().startswith("#")
    fragments.append((_COMMENT_STYLE if is_comment else "", remainder))
    return fragments
