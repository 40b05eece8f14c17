"""Define the syntax trees of the query language.

`str` of an expression gives text that parses back to an equal tree. That text is also stored in manifests and hashed
into cache keys, so its format must not change.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

WILDCARD = "?"  # in place of a word or a link, it matches any

_UNQUOTED_VALUE = re.compile(r"[\w+-]+")


@dataclass(frozen=True)
class Name:
    """A reference to a link scheme, a named space, or a function that is called without arguments.

    Attributes:
        name: The identifier, in lower case.
    """

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class File:
    """A file that is an input of a function, as in `vectors("glove.txt")`.

    Attributes:
        path: The path, without quotes.
    """

    path: str

    def __str__(self) -> str:
        return _quote_text(self.path)


@dataclass(frozen=True)
class Call:
    """A function applied to inputs and settings, as in `svd(window, rank=100)`.

    Attributes:
        function: The function's name, in lower case.
        inputs: The positional arguments.
        settings: The keyword arguments.
    """

    function: str
    inputs: tuple["Expression", ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.function + _format_arguments(self.inputs, self.settings)


@dataclass(frozen=True)
class View:
    """A matricization of a tensor or a factor of a decomposition, as in `dep.w1_lw2`.

    Attributes:
        owner: The tensor or decomposition.
        name: The name of the matricization or factor, in lower case.
        settings: The keyword arguments.
    """

    owner: "Expression"
    name: str
    settings: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.owner}.{self.name}{_format_arguments((), self.settings)}"


Expression = Name | File | Call | View


@dataclass(frozen=True)
class Condition:
    """A comparison of a word's property with a value, as in `frequency > 50`.

    Attributes:
        name: The property, in lower case.
        comparison: The operator, such as ">=".
        value: The right operand.
    """

    name: str
    comparison: str
    value: int | float | str

    def __str__(self) -> str:
        return f"{self.name} {self.comparison} {self.value}"


@dataclass(frozen=True)
class Conjunction:
    """The conditions of a `where` clause.

    Attributes:
        conditions: The conditions, all of which must hold.
    """

    conditions: tuple[Condition, ...]

    def __str__(self) -> str:
        return " and ".join(map(str, self.conditions))


@dataclass(frozen=True)
class Statement:
    """A parsed query.

    Attributes:
        name: The statement's name in the grammar, which is that of the task or `Memory` method that answers it.
        arguments: The value of each clause, by the name of the parameter that it fills.
    """

    name: str
    arguments: dict[str, Any]


def walk_expression(expression: Expression) -> Iterator[Expression]:
    """Traverse an expression in pre-order.

    Args:
        expression: The root of the tree.

    Yields:
        `expression`, and then each of its subexpressions.
    """
    yield expression
    if isinstance(expression, View):
        yield from walk_expression(expression.owner)
    elif isinstance(expression, Call):
        for operand in expression.inputs:
            yield from walk_expression(operand)


def _format_arguments(inputs: tuple[Expression, ...], settings: dict[str, Any]) -> str:
    """Return the parenthesized argument list, or an empty string if there are no arguments."""
    texts = [str(operand) for operand in inputs]
    texts += [f"{key}={_format_value(value)}" for key, value in settings.items()]
    return f"({', '.join(texts)})" if texts else ""


def _format_value(value: object) -> str:
    """Return the value of a setting as it is written in an expression."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_format_value, value))}]"
    if isinstance(value, str):
        return value if _UNQUOTED_VALUE.fullmatch(value) else _quote_text(value)
    return str(value).lower().removesuffix(".0")


def _quote_text(text: str) -> str:
    """Enclose `text` in double quotes, or in single quotes if it contains a double quote."""
    return f"'{text}'" if '"' in text else f'"{text}"'
