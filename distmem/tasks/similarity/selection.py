"""Select the space in which words are compared."""

from distmem.errors import QueryError, resolve_choice
from distmem.query.nodes import Call, Expression, Name, View
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext

# The space that each method stands for.
METHODS: dict[str, Expression] = {
    "default": Name("meaning"),
    "likeness": Name("likeness"),
    "relatedness": Name("relatedness"),
    "classic": View(Call("lmi", (Name("dep"),)), "w1_lw2"),
}
METHODS_NOTE = "METHOD is likeness, relatedness or classic. SPACE is a name or an expression: see `help let`."

_IMPORTED_CLASSIC_SPACE = View(Name("dep"), "w1_lw2")  # an imported tensor holds weights already


def choose_space(context: TaskContext, method: str | None, space: SpaceArgument | None) -> Space:
    """Load the space that a method stands for, or the one that the user named.

    Args:
        context: The memory.
        method: A key of `METHODS`, or None for the default.
        space: The user's space, or None.

    Returns:
        A space whose rows are words.

    Raises:
        QueryError: `method` is unknown, or both arguments name a space.
    """
    name = resolve_choice("method of similarity", method or "default", METHODS)
    if space is not None:
        if name != "default":
            raise QueryError(f'`method="{name}"` is a space of its own, so it cannot take `space` as well. Keep one.')
        return context.load_word_space(space)
    if name == "classic" and not context.has_corpus:
        return context.load_word_space(_IMPORTED_CLASSIC_SPACE)
    return context.load_word_space(METHODS[name])
