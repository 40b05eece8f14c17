"""Define the specification that each task declares and `distmem.tasks.registry` lists."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from distmem.result import Result


@dataclass(frozen=True)
class HelpTopic:
    """The text that `help` shows for one query.

    Attributes:
        keyword: The one or two words that start the query, and that follow `help`.
        example: A complete query, which the tests run on the starter corpus.
        summary: A noun phrase for the result, such as "the nearest words".
        syntax: The query's full form, with optional clauses in brackets.
        notes: Sentences that explain the placeholders in `syntax`.
    """

    keyword: str
    example: str
    summary: str
    syntax: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Task:
    """A kind of query that reads a memory and returns a table.

    Attributes:
        name: The statement's name in `grammar/query.lark`.
        run: The function `run(context, **arguments)`, which selects the inputs and calls the computation. It
            receives one keyword argument for each clause of the statement, so its defaults are the query's.
        help: The entry in `help`, or None if another task's entry covers this one.
        methods: The names that completion offers after `by`.
        explain: The function `explain(context, source_count, **arguments)`, which splits each score into
            contributions, or None if `explain` does not apply. `source_count` limits the sources listed for each
            term, and `arguments` are those of `run`.
    """

    name: str
    run: Callable[..., Result]
    help: HelpTopic | None = None
    methods: Collection[str] = ()
    explain: Callable[..., Result] | None = None
