"""Define the decorator of every numba kernel."""

from collections.abc import Callable
from typing import Any, Literal

from numba import njit

Kernel = Callable[..., Any]  # numba infers a kernel's types when it is first called


def compile_kernel(
    *,
    nogil: bool | None = None,
    fastmath: bool | None = None,
    error_model: Literal["python", "numpy"] | None = None,
    inline: Literal["never", "always"] | None = None,
) -> Callable[[Kernel], Kernel]:
    """Make a `numba.njit` decorator that caches machine code on disk if a cache directory is writable.

    Args:
        nogil: Whether the kernel releases the GIL.
        fastmath: Whether floating-point operations may be reordered.
        error_model: "python" raises on division by zero, and "numpy" gives inf or NaN.
        inline: Whether numba inlines the kernel into its callers.

    Returns:
        The decorator.
    """
    arguments = {"nogil": nogil, "fastmath": fastmath, "error_model": error_model, "inline": inline}
    # An unset option is not passed, so that numba can inherit it from a calling kernel.
    options: dict[str, Any] = {name: value for name, value in arguments.items() if value is not None}

    def wrap_function(function: Kernel) -> Kernel:
        """Wrap `function` in a numba dispatcher."""
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:  # numba found no writable directory, so each process compiles the kernel itself
            return njit(**options)(function)

    return wrap_function
