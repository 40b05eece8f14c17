"""Load the grammar, and scan partial queries for syntax errors, completion and highlighting."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput
from lark.lexer import PatternRE, PatternStr, TerminalDef
from rich.cells import cell_len

from distmem.errors import QueryError
from distmem.runtime.package_data import read_package_text

MAX_QUERY_LENGTH = 1_000_000

_START_RULES = ["statement", "expression", "conditions"]
_WORD_BOUNDARY = r"""(?![^\s,;:?#()"“”])"""  # no `_LETTER` of the grammar follows
_END_OF_INPUT = "$END"

# How a syntax error describes each terminal that carries a value. QUOTED is only another spelling of the others.
_VALUE_DESCRIPTIONS = {
    "WORD": "a word",
    "ROLE": "a role",
    "LINK": "a link",
    "TOPIC": "the name of a query",
    "NUMBER": "an integer",
    "NAME": "a space or tensor",
    "NEW_NAME": "a name",
    "FILE": "a file in quotes",
    "VALUE": "a value",
    "METHOD": "a method",
    "LAYOUT": "a matricization or a factor",
    "PROPERTY": "frequency, length or pos",
    "COMPARISON": "a comparison such as >",
}
_SENTENCE_DESCRIPTION = "a sentence in double quotes"  # the only value that has no spelling but QUOTED
_PUNCTUATION = ("?", ",", ":", "::", ".", "=", "[", "]", "(", ")")  # in the order in which an error lists them

_UNEXPECTED_TEXT = re.compile(r"[^\s,#][^\s,]{0,39}|,")
_MIN_KEYWORD_SIMILARITY = 0.7
_EXCERPT_LENGTH_BEFORE = 70
_EXCERPT_LENGTH_AFTER = 40


@dataclass(frozen=True)
class Scan:
    """The longest prefix of a text that can start a statement.

    Attributes:
        tokens: The tokens of the prefix.
        following: The names of the terminals that can come after it.
    """

    tokens: list[Token]
    following: set[str]

    @property
    def end(self) -> int:
        """The offset in the text at which the prefix ends."""
        return (self.tokens[-1].end_pos or 0) if self.tokens else 0


class _Grammar(NamedTuple):
    """The compiled grammar.

    Attributes:
        parser: The LALR parser.
        keywords: The text of each keyword, by its terminal's name.
        punctuation: The name of each punctuation mark's terminal, by its text.
    """

    parser: Lark
    keywords: dict[str, str]
    punctuation: dict[str, str]


@cache
def _load_grammar() -> _Grammar:
    """Compile the grammar, making keywords and numbers end at a word boundary."""
    keywords = {}
    punctuation = {}

    def edit_terminal(terminal: TerminalDef) -> None:
        pattern = terminal.pattern
        if terminal.name == "NUMBER":
            terminal.pattern = PatternRE(pattern.value + _WORD_BOUNDARY)
        elif isinstance(pattern, PatternStr) and "i" in pattern.flags:
            keywords[terminal.name] = pattern.value
            terminal.pattern = PatternRE(pattern.value.replace(" ", r"\s+") + _WORD_BOUNDARY, pattern.flags)
        elif isinstance(pattern, PatternStr):
            punctuation[pattern.value] = terminal.name

    source = read_package_text("grammar/query.lark")
    parser = Lark(source, parser="lalr", start=_START_RULES, edit_terminals=edit_terminal)
    return _Grammar(parser, keywords, punctuation)


def get_keyword(terminal: str) -> str | None:
    """Look up the keyword that a terminal matches.

    Args:
        terminal: A terminal's name, such as a token's type.

    Returns:
        The keyword in lower case, or None if the terminal is not a keyword.
    """
    return _load_grammar().keywords.get(terminal)


@cache
def find_clause_keywords(statement_name: str) -> Mapping[str, str]:
    """Find the keyword that introduces each clause of a statement.

    Args:
        statement_name: The statement's alias in the grammar, such as "fit".

    Returns:
        The keywords by parameter, such as {"space": "in", "tensor": "from"}. Positional clauses have none.
    """
    grammar = _load_grammar()
    rules = grammar.parser.rules
    pending = [rule for rule in rules if rule.origin.name == "query" and rule.alias == statement_name]
    visited: set[str] = set()
    keywords = {}
    while pending:
        names = {symbol.name for symbol in pending.pop().expansion} - visited
        visited |= names
        for rule in rules:
            if rule.origin.name not in names:
                continue
            if rule.origin.name.startswith("_"):  # an inlined rule, such as a repetition of clauses
                pending.append(rule)
            elif rule.expansion[0].name in grammar.keywords:
                keywords[str(rule.alias or rule.origin.name)] = grammar.keywords[rule.expansion[0].name]
    return keywords


def parse_tree(text: str, start: str) -> Tree[Token]:
    """Parse a text into Lark's parse tree.

    Args:
        text: The text.
        start: The rule that it must match: "statement", "expression" or "conditions".

    Returns:
        The parse tree.

    Raises:
        QueryError: `text` is not a string, is longer than `MAX_QUERY_LENGTH`, or has a syntax error.
    """
    if not isinstance(text, str):
        raise QueryError(f"Expected the text of a query or an expression, not {text!r}.")
    if len(text) > MAX_QUERY_LENGTH:
        raise QueryError(f"The query has {len(text):,} characters; the limit is {MAX_QUERY_LENGTH:,}.")
    try:
        return _load_grammar().parser.parse(text, start)
    except UnexpectedInput:
        raise QueryError(_format_syntax_error(text, scan_query(text, start))) from None


def scan_query(text: str, start: str = "statement") -> Scan:
    """Read a text up to its end or its first syntax error.

    Args:
        text: The text, which may be incomplete.
        start: The rule that it should match.

    Returns:
        The valid prefix, and what can follow it.
    """
    lark = _load_grammar().parser
    parser = lark.parse_interactive(text, start)
    tokens = []
    try:
        for token in parser.lexer_thread.lex(parser.parser_state):
            parser.feed_token(token)
            tokens.append(token)
    except UnexpectedInput:  # the rejected token may have triggered reductions, so replay the valid ones
        parser = lark.parse_interactive("", start)
        for token in tokens:
            parser.feed_token(token)
    return Scan(tokens, parser.accepts())


def _format_syntax_error(text: str, scan: Scan) -> str:
    """Return a message with what was expected, what was found, a hint, and a caret under the error."""
    remainder = text[scan.end :].lstrip()
    match = _UNEXPECTED_TEXT.match(remainder)
    expected = _format_alternatives(_describe_terminals(scan.following))
    if match is None:
        return f"Expected {expected}, but the query ends.\n{_format_excerpt(text, scan.end + 1)}"
    message = f"Expected {expected}, but found {match[0]!r}."
    if hint := _suggest_correction(match[0], scan):
        message += f" {hint}"
    return f"{message}\n{_format_excerpt(text, len(text) - len(remainder))}"


def _list_keywords(terminals: set[str]) -> list[str]:
    """Return the keywords among `terminals`, in alphabetical order."""
    return sorted(filter(None, map(get_keyword, terminals)))


def _describe_terminals(terminals: set[str]) -> list[str]:
    """Return a description of each terminal: keywords first, then values, punctuation and the end of the line."""
    if "VALUE" in terminals:  # a quoted value is lexed as FILE, but is not a file
        terminals = terminals - {"FILE"}
    punctuation = _load_grammar().punctuation
    descriptions = [repr(keyword) for keyword in _list_keywords(terminals)]
    descriptions += [description for name, description in _VALUE_DESCRIPTIONS.items() if name in terminals]
    descriptions += [repr(mark) for mark in _PUNCTUATION if punctuation[mark] in terminals]
    if _END_OF_INPUT in terminals:
        descriptions.append("the end of the line")
    return descriptions or [_SENTENCE_DESCRIPTION]


def _format_alternatives(alternatives: list[str]) -> str:
    """Join at least one alternative as "a, b or c"."""
    *others, last = alternatives
    return f"{', '.join(others)} or {last}" if others else last


def _suggest_correction(unexpected: str, scan: Scan) -> str | None:
    """Return a hint for a misspelt keyword, an unclosed quote or an unquoted phrase, if one applies."""
    keywords = _list_keywords(scan.following)
    if matches := get_close_matches(unexpected.lower(), keywords, n=1, cutoff=_MIN_KEYWORD_SIMILARITY):
        return f"Did you mean {matches[0]!r}?"
    if unexpected.startswith(('"', "“")) and "QUOTED" in scan.following:
        return "The quotes must be closed, with a word between them."
    if unexpected[0].isalpha() and scan.tokens and scan.tokens[-1].type == "WORD":
        return 'A phrase needs quotes, as in "ice cream".'
    return None


def _format_excerpt(text: str, offset: int) -> str:
    """Return two indented lines: the text around `offset`, and a caret under it."""
    start = max(0, offset - _EXCERPT_LENGTH_BEFORE)
    excerpt = re.sub(r"\s", " ", text[start : offset + _EXCERPT_LENGTH_AFTER]).ljust(offset - start)
    indentation = " " * cell_len(excerpt[: offset - start])
    return f"  {excerpt.rstrip()}\n  {indentation}^"
