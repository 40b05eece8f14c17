"""Spell the parameters in an error message as the query language does."""

from distmem.errors import rewrite_parameters
from distmem.query.grammar import find_clause_keywords
from distmem.query.nodes import Statement


def rewrite_as_keywords(message: str, statement: Statement) -> str:
    """Replace each backticked parameter with the keyword of its clause: `space` becomes `in`, for example.

    Args:
        message: The message of an error that `statement` caused.
        statement: The query. For `explain`, the keywords are those of the explained query.

    Returns:
        The message, in which a parameter that the statement has no keyword for is unchanged.
    """
    explained = statement.arguments.get("query")
    keywords = find_clause_keywords(explained.name if isinstance(explained, Statement) else statement.name)

    def format_clause(parameter: str, value: object) -> str | None:
        if parameter not in keywords:
            return None
        return f"`{keywords[parameter]}`" if value is None else f"`{keywords[parameter]} {value}`"

    return rewrite_parameters(message, format_clause)
