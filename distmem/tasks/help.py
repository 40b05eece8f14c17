"""Answer `help` from the registries of tasks and of expression functions."""

from distmem.errors import make_unknown_name_error
from distmem.expressions.registry import FUNCTIONS
from distmem.query.nodes import Call
from distmem.result import Result
from distmem.tasks.registry import HELP_TOPICS

_WORDS_NOTE = (
    'A word may be inflected (cops), carry its part of speech (cut-n, cut-v, red-j) or be quoted ("ice cream").'
)


def describe_topic(topic: str | None) -> Result:
    """Describe a query or a function, or list the queries.

    Args:
        topic: The keyword of a query or the name of a function, in any letter case; None lists the queries. The first
            word of a two-word keyword selects every query that starts with it.

    Returns:
        An example of each query, the syntax of one query, or the settings of one function.

    Raises:
        QueryError: `topic` is unknown.
    """
    if topic is None:
        table = [(entry.keyword, entry.example, entry.summary) for entry in HELP_TOPICS.values()]
        return Result(["query", "example", "gives"], table, [_WORDS_NOTE])
    name = " ".join(str(topic).lower().split())
    if name in FUNCTIONS:
        return _describe_function(name)
    entries = [entry for keyword, entry in HELP_TOPICS.items() if name in (keyword, keyword.split()[0])]
    if not entries:
        raise make_unknown_name_error("query or function", name, [*HELP_TOPICS, *FUNCTIONS])
    notes = []
    for entry in entries:
        notes += [f"Gives {entry.summary}. For example: {entry.example}", *entry.notes]
    return Result(["form"], [(entry.syntax,) for entry in entries], dict.fromkeys(notes))


def _describe_function(name: str) -> Result:
    """Return a call of an expression function with every setting at its default."""
    function = FUNCTIONS[name]
    defaults = {key: setting.default for key, setting in function.load_settings().items()}
    notes = [f"For example: {function.example}", "docs/spaces.md explains the settings."]
    return Result(["settings_and_defaults"], [(str(Call(name, (), defaults)),)], notes)
