"""Answer `explain` by calling the explainer of the query's task."""

from distmem.errors import QueryError
from distmem.query.nodes import Statement
from distmem.result import Result
from distmem.runtime.validation import check_top
from distmem.tasks.context import TaskContext
from distmem.tasks.registry import EXPLAINABLE_KEYWORDS, TASKS


def explain_statement(context: TaskContext, statement: Statement, top: int | None) -> Result:
    """Split the scores of a query into contributions.

    Args:
        context: The memory.
        statement: The query.
        top: The number of sources to list for each term of a score, or None for all.

    Returns:
        The table of the task's explainer.

    Raises:
        QueryError: The query has no explainer, or cannot be answered.
    """
    check_top(top)
    task = TASKS.get(statement.name)
    if task is None or task.explain is None:
        *others, last = EXPLAINABLE_KEYWORDS
        raise QueryError(f"explain takes a {', '.join(others)} or {last} query.")
    return task.explain(context, top, **statement.arguments)
