"""Reject options that a method would otherwise ignore."""

from typing import TYPE_CHECKING

from distmem.errors import QueryError
from distmem.spaces.space import Space
from distmem.tensor.tensor import Tensor

if TYPE_CHECKING:
    from distmem.tensor.decomposed import TensorDecomposition


def reject_option(option: str, value: object, reader: str, advice: str) -> None:
    """Check that an option that a method does not use has no value.

    Args:
        option: The parameter's Python name in backticks, such as "`space`".
        value: The argument, or None if the option was omitted.
        reader: The method or query that does not use the option, as the subject of a sentence.
        advice: A sentence on what to ask instead.

    Raises:
        QueryError: `value` is not None.
    """
    if value is not None:
        text = value.name if isinstance(value, Space) else str(value)
        raise QueryError(f"{reader} does not use {option}; got {text!r}. {advice}")


def require_unweighted(source: "Tensor | TensorDecomposition", reader: str, advice: str = "") -> None:
    """Check that a method that reads only raw counts was not passed weights.

    Args:
        source: The tensor or decomposition that the user named.
        reader: The method or query that reads it, as the subject of a sentence.
        advice: A sentence on what else to ask.

    Raises:
        QueryError: `source` is weighted or decomposed.
    """
    if not isinstance(source, Tensor) or source.weight != "counts":
        problem = f"{reader} reads raw counts and would ignore the weights of {source.name}."
        raise QueryError(f"{problem} Name the tensor {source.tensor.scheme} instead. {advice}".strip())
