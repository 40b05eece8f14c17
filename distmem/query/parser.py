"""Convert the text of statements, expressions and conditions to syntax trees."""

import re
from typing import Any, Protocol

from lark import Token, Tree

from distmem.errors import QueryError
from distmem.query.grammar import find_clause_keywords, parse_tree
from distmem.query.nodes import Call, Condition, Conjunction, Expression, File, Name, Statement, View

MAX_NESTING = 50

_NUMBER = re.compile(r"[-+]?([0-9]{1,20}|(?P<real>([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?))", re.IGNORECASE)
_MAX_EXACT_INTEGER = 2**53  # as a float
_QUOTED_TERMINALS = ("QUOTED", "FILE")
_MAPPING_ENTRY_RULES = ("argument", "tolerance")

SettingValue = int | float | str | list[str]


class _ParseTree(Protocol):
    """A Lark tree with untyped children, since the grammar determines which are tokens and which are trees."""

    data: str
    children: list[Any]


def is_blank(line: str) -> bool:
    """Test whether a line has no statement.

    Args:
        line: One line of a script.

    Returns:
        True if the line is empty, whitespace or a comment.
    """
    return line.lstrip()[:1] in ("", "#")


def parse_statement(text: str) -> Statement:
    """Parse one statement.

    Args:
        text: The statement, optionally followed by a comment.

    Returns:
        Its name and arguments. Expressions, conditions and the query of `explain` are syntax trees.

    Raises:
        QueryError: `text` has a syntax error or a repeated clause.
    """
    return _convert_statement(parse_tree(text, "statement"))


def parse_expression(text: str) -> Expression:
    """Parse an expression for a tensor or a space.

    Args:
        text: The expression, such as "svd(ppmi(window), rank=50)".

    Returns:
        Its syntax tree, with identifiers in lower case.

    Raises:
        QueryError: `text` has a syntax error or a repeated setting, or is nested deeper than `MAX_NESTING`.
    """
    return _convert_expression(parse_tree(text, "expression"))


def parse_conditions(text: str) -> Conjunction:
    """Parse the conditions of a `where` clause.

    Args:
        text: The conditions, such as "frequency > 50 and pos = noun".

    Returns:
        Their syntax tree.

    Raises:
        QueryError: `text` has a syntax error.
    """
    return _convert_conditions(parse_tree(text, "conditions"))


def parse_settings(texts: list[str]) -> dict[str, SettingValue]:
    """Parse settings as they are written in the call of a function.

    Args:
        texts: The settings, each of the form KEY=VALUE.

    Returns:
        The values by lower-case key.

    Raises:
        QueryError: A setting is malformed or repeated.
    """
    arguments = ", ".join(texts)
    call = parse_expression(f"settings({arguments})")
    if not isinstance(call, Call) or call.inputs:
        raise QueryError(f"A setting is written KEY=VALUE, as in neg=15, not {arguments}.")
    return call.settings


def _convert_statement(tree: _ParseTree) -> Statement:
    """Convert a statement, each child of which is a clause named after its parameter."""
    name = str(tree.data)
    arguments: dict[str, object] = {}
    for clause in tree.children:
        parameter = str(clause.data)
        if parameter in arguments:
            raise QueryError(f"The query has {find_clause_keywords(name)[parameter]!r} twice. Keep one.")
        arguments[parameter] = _convert_clause(clause)
    return Statement(name, arguments)


def _convert_clause(clause: _ParseTree) -> object:
    """Return a clause's argument: a nested statement, a mapping, a single value, or a list of several."""
    first_child = clause.children[0]
    if clause.data == "query":
        return _convert_statement(first_child)
    if isinstance(first_child, Tree) and first_child.data in _MAPPING_ENTRY_RULES:
        mapping = dict(map(_convert_mapping_entry, clause.children))
        if len(mapping) < len(clause.children):
            raise QueryError(f"After '{clause.data}', the query has two words or values for the same thing. Keep one.")
        return mapping
    values = [_convert_value(child) for child in clause.children]
    return values if len(values) > 1 else values[0]


def _convert_mapping_entry(tree: _ParseTree) -> tuple[str, object]:
    """Return the role and the word of `WORD as ROLE`, or the property and the value of a tolerance."""
    first, second = tree.children
    if tree.data == "argument":
        return _unquote_token(second), _unquote_token(first)
    return first.lower(), _convert_scalar(second)


def _convert_value(node: Token | _ParseTree) -> object:
    """Return one value of a clause: a number, a string, a pair of words, conditions or an expression."""
    if isinstance(node, Token):
        return int(node) if node.type == "NUMBER" else _unquote_token(node)
    if node.data == "pair":
        return tuple(map(_unquote_token, node.children))
    if node.data == "conditions":
        return _convert_conditions(node)
    return _convert_expression(node)


def _convert_conditions(tree: _ParseTree) -> Conjunction:
    """Convert the rule `conditions`."""
    conditions = []
    for condition in tree.children:
        name, comparison, value = condition.children
        conditions.append(Condition(name.lower(), str(comparison), _convert_scalar(value)))
    return Conjunction(tuple(conditions))


def _convert_expression(tree: _ParseTree, depth: int = 0) -> Expression:
    """Convert the rule `expression`, which lies inside `depth` others."""
    if depth > MAX_NESTING:
        raise QueryError(f"The expression is nested more than {MAX_NESTING} deep.")
    if tree.data == "identifier":
        return Name(tree.children[0].lower())
    if tree.data == "call":
        function, *arguments = tree.children
        inputs, settings = _convert_arguments(function, arguments, depth)
        return Call(function.lower(), inputs, settings)
    owner, name, *arguments = tree.children
    inputs, settings = _convert_arguments(name, arguments, depth)
    if inputs:
        raise QueryError(f".{name} takes only settings, as in .{name}(links=[obj, with]).")
    return View(_convert_expression(owner, depth + 1), name.lower(), settings)


def _convert_arguments(
    function: str, arguments: list[Token | _ParseTree], depth: int
) -> tuple[tuple[Expression, ...], dict[str, SettingValue]]:
    """Split the arguments of a call or a view into inputs and settings."""
    inputs: list[Expression] = []
    settings: dict[str, SettingValue] = {}
    for argument in arguments:
        if isinstance(argument, Token):
            inputs.append(File(_unquote_token(argument)))
        elif argument.data == "setting":
            key, value = _convert_setting(argument)
            if key in settings:
                raise QueryError(f"{function} has the setting {key!r} twice. Keep one.")
            settings[key] = value
        else:
            inputs.append(_convert_expression(argument, depth + 1))
    return tuple(inputs), settings


def _convert_setting(tree: _ParseTree) -> tuple[str, SettingValue]:
    """Return the lower-case key and the value of a setting. The items of a list are always strings."""
    key, value = tree.children
    if isinstance(value, Token):
        return key.lower(), _convert_scalar(value)
    return key.lower(), [_unquote_token(token) for token in value.children]


def _convert_scalar(token: Token) -> int | float | str:
    """Return a value as a number if it is spelt like one, and otherwise as a string. 5.0 and 1e2 are integers."""
    match = _NUMBER.fullmatch(token)
    if match is None:
        return _unquote_token(token)
    if not match["real"]:
        return int(token)
    number = float(token)
    return int(number) if number.is_integer() and abs(number) <= _MAX_EXACT_INTEGER else number


def _unquote_token(token: Token) -> str:
    """Return a token's text, without its quotes if it has any."""
    return token[1:-1] if token.type in _QUOTED_TERMINALS else str(token)
