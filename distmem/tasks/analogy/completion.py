"""Solve open analogies, a : b :: c : ?, from the user's words."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from distmem.corpus.words import normalize_user_word, split_word
from distmem.errors import QueryError
from distmem.spaces.space import Space
from distmem.tasks.analogy.model import AnalogyModel
from distmem.tasks.analogy.search import Answers, search_answers
from distmem.tasks.filters import WhereArgument, filter_rows
from distmem.tasks.options import reject_option
from distmem.tasks.resolution.resolver import WordResolver

Question = tuple[str, str, str]


def complete_analogy(
    resolver: WordResolver, model: AnalogyModel, question: Question, top: int | None, where: WhereArgument | None
) -> tuple[np.ndarray, Answers]:
    """Answer one question.

    Args:
        resolver: Resolves the words, and collects the notes.
        model: The method and the parts of the memory that it reads.
        question: The words a, b and c.
        top: The maximum number of answers, or None for all.
        where: Conditions on the answers.

    Returns:
        The rows of a, b and c in the answers' space, with shape (3,); and the answers.

    Raises:
        UnknownWordError: A word has no vector.
        QueryError: The question is about word forms, and the model has only lemmas or was given a tensor.
    """
    space = _choose_question_space(resolver, model, question)
    if space is None:
        advice = 'Use `method="combined"`.' if model.method == "pairs" else f"Use inflect({model.space.name})."
        raise QueryError(f"This analogy depends on word forms, and {model.space.name} has only lemmas. {advice}")
    if space is not model.space:
        subject = "An analogy between word forms"
        reject_option("`tensor`", model.requested_tensor, subject, "A tensor links only lemmas. Remove it.")
    question_rows = np.array([resolver.require_row(space, word) for word in question])

    is_allowed = filter_rows(resolver.vocabulary, space, where)
    candidate_count = top if top and is_allowed is None else len(space.rows)
    (answers,) = search_answers(model, space, question_rows[None], candidate_count)
    if is_allowed is not None:
        indices = np.flatnonzero(is_allowed[answers.rows])[:top]
        answers = Answers(space, answers.rows[indices], answers.scores[indices])
    return question_rows, answers


def solve_analogies(
    resolver: WordResolver, model: AnalogyModel, questions: Sequence[Question], top: int
) -> list[Answers | None]:
    """Answer many questions, in one batch for each space.

    Args:
        resolver: Resolves the words, and collects the notes.
        model: The method and the parts of the memory that it reads.
        questions: The words a, b and c of each question.
        top: The maximum number of answers to each question.

    Returns:
        The answers to each question, or None if it has an unknown word or needs forms that the model lacks.
    """
    find_row = cache(resolver.find_row)
    rows_by_space: dict[Space, dict[int, list[int | None]]] = defaultdict(dict)
    for index, question in enumerate(questions):
        space = _choose_question_space(resolver, model, question)
        if space is None:
            continue
        rows = [find_row(space, word) for word in question]
        if None not in rows:
            rows_by_space[space][index] = rows

    answers_by_index: dict[int, Answers] = {}
    for space, rows_by_index in rows_by_space.items():
        answers = search_answers(model, space, np.array(list(rows_by_index.values())), top)
        answers_by_index.update(zip(rows_by_index, answers, strict=True))
    return [answers_by_index.get(index) for index in range(len(questions))]


def is_correct(resolver: WordResolver, answers: Answers, accepted: Sequence[str]) -> bool | None:
    """Test whether the best answer is an accepted word, in any part of speech.

    Args:
        resolver: Resolves the accepted words.
        answers: The answers to one question.
        accepted: The correct words.

    Returns:
        Whether it is, or None if the space has none of the accepted words.
    """
    space = answers.space
    rows = [row for word in accepted if (row := resolver.find_row(space, word)) is not None and " " not in word]
    if not rows:
        return None
    spellings = {normalize_user_word(word) for word in accepted} | {_get_lemma(space, row) for row in rows}
    return len(answers.rows) > 0 and _get_lemma(space, answers.rows[0]) in spellings


def _choose_question_space(resolver: WordResolver, model: AnalogyModel, question: Question) -> Space | None:
    """Return the space of forms if a word is inflected, else the model's; None if that conflates walk and walked."""
    if not model.space.has_parts_of_speech or all(map(resolver.is_lemma, question)):
        return model.space
    if model.method != "pairs" and (form_space := model.load_form_space()) is not None:
        return form_space
    rows = {resolver.find_row(model.space, word) for word in question}
    conflates_words = None not in rows and len(rows) != len(set(question))
    return None if conflates_words else model.space


def _get_lemma(space: Space, row: int) -> str:
    """Return the label of `row` without its part-of-speech suffix."""
    return split_word(str(space.rows[row]))[0]
