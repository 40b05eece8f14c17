"""Declare the `analogy` task, which selects its inputs and calls the computation."""

from typing import Literal

import numpy as np

from distmem.errors import QueryError
from distmem.result import Result
from distmem.runtime.validation import check_top
from distmem.spaces.space import Space
from distmem.tasks.analogy.choice import rank_pairs
from distmem.tasks.analogy.completion import complete_analogy
from distmem.tasks.analogy.explanation import explain_choice, explain_completion
from distmem.tasks.analogy.model import METHODS, AnalogyModel, choose_model
from distmem.tasks.analogy.search import LINKED_CANDIDATE_COUNT
from distmem.tasks.context import SpaceArgument, TaskContext, TensorArgument
from distmem.tasks.contributions import build_explanation
from distmem.tasks.filters import WHERE_NOTE, WhereArgument
from distmem.tasks.options import reject_option
from distmem.tasks.pairs import PairsArgument, parse_pairs
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.task import HelpTopic, Task

DEFAULT_ANSWER_COUNT = 10


def run_analogy(
    context: TaskContext,
    *,
    word1: str,
    word2: str,
    word3: str | None = None,
    top: int | Literal["auto"] | None = "auto",
    space: SpaceArgument | None = None,
    method: str | None = None,
    among: PairsArgument | None = None,
    tensor: TensorArgument | None = None,
    where: WhereArgument | None = None,
) -> Result:
    """Complete word1 : word2 :: word3 : ?, or rank the pairs `among` by their likeness to word1 : word2.

    Args:
        context: The memory's tensors and spaces.
        word1: The first word of the stem.
        word2: The second word of the stem.
        word3: The third word of an open question.
        top: The maximum number of rows, or None for all. "auto" is 10 words, or all the pairs.
        space: The vectors, or None for the method's own.
        method: A key of `METHODS` or an alias, or None for the default.
        among: The candidate pairs, instead of `word3`.
        tensor: The source of the links, or None for the method's own.
        where: Conditions on the answers to an open question.

    Returns:
        The columns word and score, or word1, word2 and score; best first.

    Raises:
        UnknownWordError: `word1`, `word2` or `word3` has no vector.
        QueryError: Both or neither of `word3` and `among` are set, or the method would ignore an option.
    """
    if top == "auto":
        top = DEFAULT_ANSWER_COUNT if among is None else None
    _validate_arguments(word3, among, top, where)
    model = choose_model(context, method, space, tensor)
    resolver = context.create_resolver()
    if word3 is None:
        ranking = rank_pairs(resolver, model, (word1, word2), parse_pairs(among), top)
        rows = [(*candidate.labels, candidate.score) for candidate in ranking]
        return Result(["word1", "word2", "score"], rows, _list_notes(resolver, model, model.space, is_open=False))

    _, answers = complete_analogy(resolver, model, (word1, word2, word3), top, where)
    labels = [answers.space.rows[row] for row in answers.rows.tolist()]
    notes = _list_notes(resolver, model, answers.space, is_open=True)
    return Result(["word", "score"], zip(labels, answers.scores.tolist(), strict=True), notes)


def explain_analogy(
    context: TaskContext,
    source_count: int | None,
    *,
    word1: str,
    word2: str,
    word3: str | None = None,
    top: int | Literal["auto"] | None = "auto",
    space: SpaceArgument | None = None,
    method: str | None = None,
    among: PairsArgument | None = None,
    tensor: TensorArgument | None = None,
    where: WhereArgument | None = None,
) -> Result:
    """Split the scores of `run_analogy` into contributions.

    Args:
        context: The memory's tensors and spaces.
        source_count: The maximum number of links listed for each answer, or None for all.
        word1: The first word of the stem.
        word2: The second word of the stem.
        word3: The third word of an open question.
        top: The maximum number of answers to explain, or None for all. "auto" is the best word, or all the pairs.
        space: The vectors, or None for the method's own.
        method: A key of `METHODS` or an alias, or None for the default.
        among: The candidate pairs, instead of `word3`.
        tensor: The source of the links, or None for the method's own.
        where: Conditions on the answers to an open question.

    Returns:
        A row for each contribution, with the answer's score.

    Raises:
        UnknownWordError: `word1`, `word2` or `word3` has no vector.
        QueryError: Both or neither of `word3` and `among` are set, or the method would ignore an option.
    """
    if top == "auto":
        top = 1 if among is None else None
    _validate_arguments(word3, among, top, where)
    model = choose_model(context, method, space, tensor)
    resolver = context.create_resolver()
    explanations = []
    if word3 is None:
        ranking = rank_pairs(resolver, model, (word1, word2), parse_pairs(among), top)
        notes = _list_notes(resolver, model, model.space, is_open=False)
        for candidate in ranking:
            contributions = explain_choice(resolver, model, (word1, word2), candidate, source_count)
            explanations.append((" : ".join(candidate.labels), contributions, candidate.score))
    else:
        question_rows, answers = complete_analogy(resolver, model, (word1, word2, word3), top, where)
        notes = _list_notes(resolver, model, answers.space, is_open=True)
        for row, score in zip(answers.rows.tolist(), answers.scores.tolist(), strict=True):
            contributions = explain_completion(model, answers.space, np.append(question_rows, row), score, source_count)
            explanations.append((answers.space.rows[row], contributions, score))
    return build_explanation(explanations, [], [*notes, "The counts are those of the first pair and of the second."])


def _validate_arguments(
    word3: str | None, among: PairsArgument | None, top: int | None, where: WhereArgument | None
) -> None:
    """Raise `QueryError` unless the arguments form either an open or a multiple-choice question."""
    check_top(top)
    if (word3 is None) == (among is None):
        raise QueryError("An analogy takes either a third word or pairs to choose `among`.")
    if among is not None:
        reject_option("`where`", where, "An analogy with `among`", "List only the pairs to be ranked.")


def _list_notes(resolver: WordResolver, model: AnalogyModel, space: Space, *, is_open: bool) -> list[str]:
    """Return the notes on the words and the scores of a question that was answered in `space`."""
    notes = [*resolver.notes, model.describe_scores(space)]
    if is_open and model.method == "pairs":
        notes.append(
            f"The candidates are the {LINKED_CANDIDATE_COUNT} words that are most strongly linked to the third word."
        )
    return notes


ANALOGY = Task(
    "analogy",
    run_analogy,
    HelpTopic(
        keyword="analogy",
        example="analogy man : king :: woman : ?",
        summary="the word or pair that completes an analogy",
        syntax=(
            "analogy WORD : WORD :: (WORD : ? | ? among PAIR, ...) [where CONDITIONS] [top N] [by METHOD] [in SPACE]"
        ),
        notes=(
            "METHOD is combined, add, mul or pairs. The default is combined, or with `in SPACE` add.",
            "combined and pairs also take `from TENSOR`. `where` is for open questions.",
            WHERE_NOTE,
        ),
    ),
    methods=METHODS,
    explain=explain_analogy,
)
