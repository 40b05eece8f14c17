"""Search a space for the words d that complete a : b :: c : d, for many resolved questions at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from distmem.corpus.words import PARTS_OF_SPEECH, split_word
from distmem.numeric.arrays import argsort_top_k
from distmem.spaces.space import Space
from distmem.tasks.analogy.model import AnalogyModel
from distmem.tasks.analogy.offsets import compute_three_cos_add, compute_three_cos_mul, scale_cosines

LINK_WEIGHT = 0.2  # of the link cosine in `combined`
# The numbers of candidates whose links `combined` and `pairs` score. They are fixed, so that `top` changes no order.
RERANKED_CANDIDATE_COUNT = 20
LINKED_CANDIDATE_COUNT = 200

_WORD_BATCH_SIZE = 256


class Answers(NamedTuple):
    """The candidates for d in one question.

    Attributes:
        space: The space that they are rows of.
        rows: Their row indices, best first; int, shape (n,).
        scores: Their scores; float64, shape (n,).
    """

    space: Space
    rows: np.ndarray
    scores: np.ndarray


def search_answers(model: AnalogyModel, space: Space, questions: np.ndarray, top: int) -> list[Answers]:
    """Find the best answers to each question. No answer has the lemma of a, b or c.

    `add` is 3CosAdd and `mul` is 3CosMul. `combined` adds `LINK_WEIGHT` × the cosine of the link vectors of a : b
    and c : d to the best scores of 3CosMul. `pairs` ranks the words linked to c by that cosine alone.

    Args:
        model: The method and the parts of the memory that it reads.
        space: The model's own space, or its space of forms.
        questions: The rows of a, b and c in `space`; int, shape (n_questions, 3).
        top: The maximum number of answers to each question.

    Returns:
        The answers to each question.
    """
    method = model.get_effective_method(space)
    if method == "pairs":
        candidates = list(_find_linked_words(model, questions))
        rankings = _rerank_by_links(model, questions, candidates, 1, LINKED_CANDIDATE_COUNT)
    elif method == "combined":
        candidates = list(_search_by_offsets(space, questions, "mul", max(top, RERANKED_CANDIDATE_COUNT)))
        rankings = _rerank_by_links(model, questions, candidates, LINK_WEIGHT, RERANKED_CANDIDATE_COUNT)
    else:
        rankings = list(_search_by_offsets(space, questions, method, top))
    return [Answers(space, answers.rows[:top], answers.scores[:top]) for answers in rankings]


def find_word_ids(model: AnalogyModel, rows: np.ndarray) -> np.ndarray:
    """Map rows of the model's space to the words of its tensor.

    Args:
        model: The space and the tensor.
        rows: The row indices; int, shape (n,).

    Returns:
        The word ids, with -1 for a label that the tensor lacks; int, shape (n,).
    """
    words = model.load_pair_space().tensor.words
    distinct_rows, inverse = np.unique(rows, return_inverse=True)
    word_ids = [words.find_index(model.space.rows[row]) for row in distinct_rows.tolist()]
    return np.array([-1 if word_id is None else word_id for word_id in word_ids], int)[inverse]


def _search_by_offsets(space: Space, questions: np.ndarray, method: str, top: int) -> Iterator[Answers]:
    """Yield each question's `top` answers by `add` or `mul`, computing a word's cosines once for each batch."""
    combine_cosines = compute_three_cos_add if method == "add" else compute_three_cos_mul
    zero_rows = np.flatnonzero(space.inverse_norms == 0)
    for batch in _split_into_batches(questions):
        distinct_rows, inverse = np.unique(batch, return_inverse=True)
        cosines = space.compute_all_cosines(distinct_rows)
        if method == "mul":
            scale_cosines(cosines)
        homographs = [_list_homograph_rows(space, row) for row in distinct_rows.tolist()]
        for a, b, c in inverse.reshape(-1, 3).tolist():
            scores = combine_cosines(cosines[a], cosines[b], cosines[c])
            scores[zero_rows] = -np.inf
            scores[homographs[a] + homographs[b] + homographs[c]] = -np.inf
            best = argsort_top_k(scores, top)
            best = best[scores[best] > -np.inf]
            yield Answers(space, best, scores[best].astype(float))


def _split_into_batches(questions: np.ndarray) -> Iterator[np.ndarray]:
    """Yield runs of consecutive questions that have about `_WORD_BATCH_SIZE` distinct words."""
    start = 0
    distinct_rows: set[int] = set()
    for end, question in enumerate(questions.tolist(), start=1):
        distinct_rows.update(question)
        if len(distinct_rows) >= _WORD_BATCH_SIZE or end == len(questions):
            yield questions[start:end]
            start = end
            distinct_rows.clear()


def _list_homograph_rows(space: Space, row: int) -> list[int]:
    """Return `row` and the rows that have its lemma in any part of speech."""
    if not space.has_parts_of_speech:
        return [row]
    lemma = split_word(str(space.rows[row]))[0]
    labels = [lemma, *(f"{lemma}-{pos}" for pos in PARTS_OF_SPEECH)]
    return [row, *(index for label in labels if (index := space.rows.find_index(label)) is not None)]


def _find_linked_words(model: AnalogyModel, questions: np.ndarray) -> Iterator[Answers]:
    """Yield for each question the words that have the strongest links with c, each with a score of 0."""
    space = model.space
    tensor = model.load_pair_space().tensor
    map_rows = space.get_row_mapper(tensor.words.labels)
    for question, c_id in zip(questions.tolist(), find_word_ids(model, questions[:, 2]).tolist(), strict=True):
        if c_id < 0:
            yield Answers(space, np.zeros(0, int), np.zeros(0))
            continue
        word_ids, weights = tensor.sum_partner_weights(c_id)
        rows = map_rows(word_ids[argsort_top_k(weights, LINKED_CANDIDATE_COUNT)])
        excluded_rows = [homograph for row in question for homograph in _list_homograph_rows(space, row)]
        rows = rows[(rows >= 0) & ~np.isin(rows, excluded_rows)]
        yield Answers(space, rows, np.zeros(len(rows)))


def _rerank_by_links(
    model: AnalogyModel, questions: np.ndarray, candidates: list[Answers], weight: float, reranked_count: int
) -> list[Answers]:
    """Add `weight` × the link cosine of a : b and c : d to each question's first `reranked_count` candidates."""
    leading_rows = [answers.rows[:reranked_count] for answers in candidates]
    lengths = [len(rows) for rows in leading_rows]
    if not any(lengths):
        return candidates
    a_ids, b_ids, c_ids = (find_word_ids(model, rows) for rows in questions.T)
    d_ids = find_word_ids(model, np.concatenate(leading_rows))
    question_indices = np.repeat(np.arange(len(questions)), lengths)
    stem_vectors = model.compute_link_vectors(a_ids, b_ids)[question_indices]
    candidate_vectors = model.compute_link_vectors(c_ids[question_indices], d_ids)
    cosines = (stem_vectors * candidate_vectors).sum(axis=1)

    rankings = []
    for answers, link_cosines in zip(candidates, np.split(cosines, np.cumsum(lengths)[:-1]), strict=True):
        scores = answers.scores.copy()
        scores[:reranked_count] += weight * link_cosines
        order = np.append(argsort_top_k(scores[:reranked_count]), np.arange(reranked_count, len(scores)))
        rankings.append(Answers(answers.space, answers.rows[order], scores[order]))
    return rankings
