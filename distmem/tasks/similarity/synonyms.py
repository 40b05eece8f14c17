"""Answer `synonym`: multiple-choice synonym detection (Baroni and Lenci 2010, section 6.1.2)."""

from collections.abc import Iterable, Sequence

import numpy as np

from distmem.corpus.words import split_word
from distmem.numeric.arrays import argsort_top_k
from distmem.result import Result
from distmem.runtime.validation import to_list
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext
from distmem.tasks.resolution.preference import prefer_pos
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.similarity.selection import METHODS, METHODS_NOTE, choose_space
from distmem.tasks.task import HelpTopic, Task


def run_synonym(
    context: TaskContext,
    word: str,
    among: str | Iterable[str],
    space: SpaceArgument | None = None,
    method: str | None = None,
) -> Result:
    """Select the space, and rank candidate synonyms.

    Args:
        context: The memory.
        word: The target word.
        among: One candidate or several.
        space: The space, if `method` does not name one.
        method: A key of `METHODS`.

    Returns:
        The table of `rank_synonyms`.

    Raises:
        QueryError: An option is invalid, or `word` has no vector.
    """
    word_space = choose_space(context, method, space)
    return rank_synonyms(context.create_resolver(), word_space, word, to_list(among))


def rank_synonyms(resolver: WordResolver, space: Space, word: str, among: Sequence[str]) -> Result:
    """Rank candidates by their cosine with a word.

    Args:
        resolver: The resolver of the query's words.
        space: The vectors.
        word: The target word.
        among: The candidates.

    Returns:
        The columns `word` and `score`. A candidate without a vector comes last, with a missing score.

    Raises:
        UnknownWordError: `word` has no vector.
    """
    target_row, candidate_rows, cosines = score_candidates(resolver, space, word, among)
    table: list[tuple[str, float | None]] = []
    for index in argsort_top_k(cosines).tolist():
        row = candidate_rows[index]
        table.append((among[index], None) if row < 0 else (space.rows[row], cosines[index].item()))
    note = f"Cosines with {space.rows[target_row]} in {space.name}."
    return Result(["word", "score"], table, [*resolver.notes, note])


def score_candidates(
    resolver: WordResolver, space: Space, word: str, among: Sequence[str]
) -> tuple[int, np.ndarray, np.ndarray]:
    """Compute each candidate's cosine with a word, preferring readings that share a part of speech, as synonyms do.

    Args:
        resolver: The resolver of the query's words.
        space: The vectors.
        word: The target word.
        among: The candidates.

    Returns:
        The row of `word`, and the candidates' rows and cosines, of shape (candidate_count,). A candidate without a
        vector has row -1 and cosine NaN.

    Raises:
        UnknownWordError: `word` has no vector.
    """
    shared_pos = resolver.find_shared_pos([word, *among])
    target_row = resolver.require_row(space, word, prefer_pos(resolver, word, shared_pos))
    _, target_pos = split_word(str(space.rows[target_row]))
    rows = [resolver.find_row(space, candidate, prefer_pos(resolver, candidate, target_pos)) for candidate in among]
    candidate_rows = np.array([-1 if row is None else row for row in rows], int)
    cosines = space.compute_paired_cosines(np.full(len(candidate_rows), target_row), candidate_rows)
    return target_row, candidate_rows, cosines


SYNONYM = Task(
    name="synonym",
    run=run_synonym,
    help=HelpTopic(
        keyword="synonym",
        example="synonym of large among big, small, red",
        summary="the likeliest synonym",
        syntax="synonym of WORD among WORD, ... [by METHOD | in SPACE]",
        notes=(METHODS_NOTE,),
    ),
    methods=METHODS,
)
