"""Validate a function's settings against its annotations, so that Python and queries reject the same values.

This is hand-written because every query resolves settings, and importing pydantic adds about a fifth to a one-shot
query.
"""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, wraps
from numbers import Integral, Real
from types import NoneType
from typing import Annotated, Any, Literal, ParamSpec, TypeVar, get_args, get_origin

from distmem.errors import QueryError

Arguments = ParamSpec("Arguments")
Output = TypeVar("Output")
Settings = dict[str, Any]  # the type of each value depends on its name


@dataclass(frozen=True)
class Range:
    """The inclusive bounds of a numeric setting, for use in `Annotated`.

    Attributes:
        low: The smallest valid value.
        high: The largest valid value. Infinity itself is never valid.
    """

    low: float
    high: float = math.inf


Rank = Annotated[int, Range(1, 10_000)]
Count = Annotated[int, Range(1)]
Iterations = Annotated[int, Range(1, 100_000)]
WindowSize = Annotated[int, Range(1, 1000)]
Fraction = Annotated[float, Range(0, 1)]
Seed = Annotated[int, Range(0, 2**32 - 1)]

_ALIASES = {"win": "size", "del": "min_count"}  # the names in Levy, Goldberg and Dagan (2015)
_BOOLEANS = {"true": True, "false": False}


class _InvalidValueError(Exception):
    """A value that does not match an annotation. The message describes the valid values."""


@cache
def get_settings(function: Callable[..., object]) -> dict[str, inspect.Parameter]:
    """Get a function's settings, which are its parameters that have a default.

    Args:
        function: Any function.

    Returns:
        The parameters by name, in the order of the signature. The dict is shared, and must not be changed.
    """
    parameters = inspect.signature(function).parameters
    return {name: parameter for name, parameter in parameters.items() if parameter.default is not parameter.empty}


def check_settings(
    function_name: str, parameters: Mapping[str, inspect.Parameter], values: Mapping[str, object]
) -> Settings:
    """Validate settings, and convert them to their canonical form.

    Args:
        function_name: What messages call the function.
        parameters: Its settings, from `get_settings`.
        values: The user's values, by name or alias.

    Returns:
        The values that differ from their defaults, in the order of the signature.

    Raises:
        QueryError: A setting is unknown or repeated, or its value is invalid.
    """
    converted = {}
    for key, value in values.items():
        name = key if key in parameters else _ALIASES.get(key, key)
        if name not in parameters:
            advice = f"Its settings are: {', '.join(parameters)}." if parameters else "It has none."
            raise QueryError(f"{function_name} has no setting {name!r}. {advice}")
        if name in converted:
            raise QueryError(f"{function_name} has the setting {name!r} twice, once under its other name. Keep one.")
        try:
            converted[name] = _convert_value(parameters[name].annotation, value)
        except _InvalidValueError as error:
            raise QueryError(f"In {function_name}, `{name}` must be {error}; got {value!r}.") from None
    return {
        name: converted[name]
        for name, parameter in parameters.items()
        if name in converted and converted[name] != parameter.default
    }


def validate_settings(function_name: str) -> Callable[[Callable[Arguments, Output]], Callable[Arguments, Output]]:
    """Make a decorator that applies `check_settings` on every call.

    Args:
        function_name: What messages call the function.

    Returns:
        A decorator for a function or method whose inputs, which have no defaults, precede its settings.
    """

    def wrap_function(function: Callable[Arguments, Output]) -> Callable[Arguments, Output]:
        """Wrap `function`."""
        parameters = get_settings(function)
        input_names = [name for name in inspect.signature(function).parameters if name not in parameters]
        input_count = len(input_names)

        @wraps(function)
        def call_function(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Output:
            """Call `function` with its inputs unchanged and its settings converted."""
            keyword_inputs = {name: keywords.pop(name) for name in input_names if name in keywords}
            values = dict(zip(parameters, arguments[input_count:], strict=False)) | keywords
            settings = check_settings(function_name, parameters, values)
            return function(*arguments[:input_count], **keyword_inputs, **settings)  # type: ignore[arg-type]

        return call_function

    return wrap_function


def _convert_value(annotation: object, value: object) -> object:
    """Convert `value` to the canonical form of its annotation, or raise `_InvalidValueError`."""
    if NoneType in get_args(annotation):
        if value is None or value == "none":
            return None
        (annotation,) = set(get_args(annotation)) - {NoneType}
    if get_origin(annotation) is Literal:
        return _convert_choice(value, get_args(annotation))
    if get_origin(annotation) is Annotated:
        return _convert_number(value, *get_args(annotation))
    if annotation is bool:
        return _convert_boolean(value)
    return _convert_names(value)


def _convert_choice(value: object, choices: tuple[str, ...]) -> str:
    """Return the member of `choices` that `value` names, in any letter case."""
    if isinstance(value, str) and value.lower() in choices:
        return value.lower()
    raise _InvalidValueError(f"one of {', '.join(choices)}")


def _convert_number(value: Any, number_type: type[int | float], bounds: Range) -> float:
    """Return `value` as `number_type`, if it is a finite number within `bounds`."""
    is_number = isinstance(value, Integral if number_type is int else Real) and not isinstance(value, bool)
    if is_number and bounds.low <= value <= bounds.high and value < math.inf:
        return number_type(value)
    description = "an integer" if number_type is int else "a number"
    if bounds.high == math.inf:
        raise _InvalidValueError(f"{description} >= {bounds.low}")
    raise _InvalidValueError(f"{description} from {bounds.low:,} to {bounds.high:,}")


def _convert_boolean(value: object) -> bool:
    """Return a boolean, or the boolean that "true" or "false" names."""
    text = str(value).lower()
    if text not in _BOOLEANS:
        raise _InvalidValueError("true or false")
    return _BOOLEANS[text]


def _convert_names(value: object) -> tuple[str, ...]:
    """Return one name or a collection of names as a sorted tuple without repeats."""
    names = [value] if isinstance(value, str) else value
    if isinstance(names, list | tuple | set) and names and all(isinstance(name, str) for name in names):
        return tuple(sorted(set(names)))
    raise _InvalidValueError("a list of names")
