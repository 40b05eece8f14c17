"""Answer `similar`: the nearest neighbours of a word by cosine."""

from collections.abc import Iterable, Sequence

from distmem.result import Result
from distmem.runtime.validation import check_top, to_list
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext
from distmem.tasks.filters import WHERE_NOTE, WhereArgument, filter_rows
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.similarity.selection import METHODS, METHODS_NOTE, choose_space
from distmem.tasks.task import HelpTopic, Task


def run_similar(
    context: TaskContext,
    word: str | Iterable[str],
    top: int | None = 10,
    space: SpaceArgument | None = None,
    method: str | None = None,
    where: WhereArgument | None = None,
) -> Result:
    """Select the space, and list the neighbours of one word or several.

    Args:
        context: The memory.
        word: One word or several.
        top: The number of neighbours for each word, or None for all.
        space: The space, if `method` does not name one.
        method: A key of `METHODS`.
        where: Conditions on the neighbours.

    Returns:
        The table of `find_similar` for a string, and otherwise that of `find_similar_batch`.

    Raises:
        QueryError: An option is invalid, or a single word has no vector.
    """
    check_top(top)
    word_space = choose_space(context, method, space)
    neighbour_count = top or len(word_space.rows)
    if isinstance(word, str):
        return find_similar(context.create_resolver(), word_space, word, neighbour_count, where)
    return find_similar_batch(context.create_resolver(), word_space, to_list(word), neighbour_count, where)


def find_similar(resolver: WordResolver, space: Space, word: str, top: int, where: WhereArgument | None) -> Result:
    """List the nearest neighbours of one word.

    Args:
        resolver: The resolver of the query's words.
        space: The vectors.
        word: The word as the user wrote it.
        top: The number of neighbours.
        where: Conditions on the neighbours, or None.

    Returns:
        The columns `word` and `score`, by descending cosine.

    Raises:
        UnknownWordError: `word` has no vector.
    """
    row = resolver.require_row(space, word)
    (neighbours,) = space.find_row_neighbours([row], top, filter_rows(resolver.vocabulary, space, where))
    return Result(["word", "score"], neighbours, [*resolver.notes, f"Cosines in {space.name}."])


def find_similar_batch(
    resolver: WordResolver, space: Space, words: Sequence[str], top: int, where: WhereArgument | None
) -> Result:
    """List the nearest neighbours of several words, which in a dense space is much faster than one at a time.

    Args:
        resolver: The resolver of the query's words.
        space: The vectors.
        words: The words as the user wrote them.
        top: The number of neighbours for each word.
        where: Conditions on the neighbours, or None.

    Returns:
        The columns `query`, `word` and `score`. A word without a vector has one row of missing values.
    """
    rows = [resolver.find_row(space, word) for word in words]
    known_rows = [row for row in rows if row is not None]
    is_allowed = filter_rows(resolver.vocabulary, space, where)
    neighbour_lists = iter(space.find_row_neighbours(known_rows, top, is_allowed))
    table: list[tuple[str, str | None, float | None]] = []
    for word, row in zip(words, rows, strict=True):
        if row is None:
            table.append((word, None, None))
        else:
            label = space.rows[row]
            table += [(label, neighbour, cosine) for neighbour, cosine in next(neighbour_lists)]
    return Result(["query", "word", "score"], table, [*resolver.notes, f"Cosines in {space.name}."])


SIMILAR = Task(
    name="similar",
    run=run_similar,
    help=HelpTopic(
        keyword="similar",
        example="similar dog top 5",
        summary="the nearest words",
        syntax="similar WORD, ... [where CONDITIONS] [top N] [by METHOD | in SPACE]",
        notes=(METHODS_NOTE, WHERE_NOTE),
    ),
    methods=METHODS,
)
