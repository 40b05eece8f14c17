"""Answer `qualia`: what a thing is, has, is for and comes from.

The four roles are those of Pustejovsky (1995), and the method is that of Baroni and Lenci (2010, section 6.2.3).
"""

import re
from typing import NamedTuple

import numpy as np

from distmem.corpus.vocabulary import Vocabulary
from distmem.errors import QueryError, resolve_choice
from distmem.links.role_definitions import get_link_pattern
from distmem.numeric.arrays import argsort_top_k, sum_by_key
from distmem.result import Result
from distmem.runtime.validation import check_top
from distmem.spaces.space import Space
from distmem.tasks.context import TaskContext, TensorArgument
from distmem.tasks.filters import WHERE_NOTE, WhereArgument, mask_allowed_words
from distmem.tasks.properties import GENERIC_LEMMAS, NO_LINKS_NOTE, TENSOR_NOTE
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.task import HelpTopic, Task
from distmem.tensor.tensor import Tensor

METHODS = ("filtered", "length")
ALIASES = {"default": "filtered", "classic": "length"}


class _QualiaRole(NamedTuple):
    """The cells that express one qualia role.

    Attributes:
        pos: The letter of the answers' part of speech.
        link_regex: The link patterns of `type` that lead from the noun to an answer.
        is_creation: True to keep only verbs of creation, False to exclude them, and None to do neither.
    """

    pos: str
    link_regex: str
    is_creation: bool | None = None


# The link patterns are specific to distmem's schemes, and to English.
_CLASSIC_ROLES = {
    "formal": _QualiaRole("n", r"such_as-1|\w+_(kind|sort|type)_of"),
    "constitutive": _QualiaRole("n", r"with-1|\w+_(part|member)_of"),
    "telic": _QualiaRole("v", r"sbj_tr|sbj_intr|with|for_use_(as|in)-1"),
    "agentive": _QualiaRole("v", r"obj|\w+_result_of-1", is_creation=True),
}
_FILTERED_ROLES = _CLASSIC_ROLES | {
    "formal": _QualiaRole("n", r"such_as-1|be|include-1|like"),
    "constitutive": _QualiaRole("n", r"with-1|of|have|contain|\w+_(part|member)_of"),
    "telic": _QualiaRole("v", r"sbj_tr|sbj_intr|with|obj|in|on|for_use_(as|in)-1", is_creation=False),
}
_CREATION_VERBS = frozenset(
    """
    make create produce manufacture build construct erect assemble design invent develop form found establish generate
    write compose publish print paint carve forge cast mould weave sew knit bake brew cook prepare distil ferment
    grow plant breed raise dig fashion craft shoot record
""".split()
)
_MIN_COSINE = 0.02
_MIN_RELATIVE_SCORE = 0.1  # of a role's best score; below it, answers are mostly noise


def run_qualia(
    context: TaskContext,
    word: str,
    top: int | None = 5,
    tensor: TensorArgument | None = None,
    method: str | None = None,
    where: WhereArgument | None = None,
) -> Result:
    """Select the tensor and the method, and rank the qualia of a noun.

    Args:
        context: The memory.
        word: The noun.
        top: The number of words for each role, or None for all.
        tensor: The tensor; lmi(type) by default.
        method: A member of `METHODS` or `ALIASES`.
        where: Conditions on the words that are listed.

    Returns:
        The table of `rank_qualia`.

    Raises:
        QueryError: An option is invalid, `word` is unknown, or the memory is not English.
    """
    check_top(top)
    method = resolve_choice("method for qualia", context.choose_method(method, "default"), METHODS, ALIASES)
    source = context.load_weighted_tensor(tensor, "lmi")
    space = context.load_space("topical") if method == "filtered" else None
    is_allowed = mask_allowed_words(context.vocabulary, where)
    return rank_qualia(context.create_resolver(), source, space, word, top, is_allowed)


def rank_qualia(
    resolver: WordResolver, tensor: Tensor, space: Space | None, word: str, top: int | None, is_allowed: np.ndarray
) -> Result:
    """Rank the pairs of a noun and another word by their length in the subspace of each role's links.

    Args:
        resolver: The resolver of the query's words.
        tensor: The weighted tensor.
        space: None for the published method. With a space, more links count, and each length is multiplied by the
            word's cosine with the noun.
        word: The noun.
        top: The number of words for each role, or None for all.
        is_allowed: The mask of the words that may be listed, of shape (word_count,).

    Returns:
        The columns `role`, `word` and `score`.

    Raises:
        QueryError: The memory is not English, or `word` is not a noun in it.
    """
    vocabulary = resolver.vocabulary
    if not vocabulary.is_english:
        raise QueryError("qualia uses English patterns, and this memory is not English. Try `sketch` or `properties`.")
    noun = resolver.require_word(word, "n")
    cells = tensor.select_cells(noun, None, None)
    patterns = {link: get_link_pattern(tensor.links_with_inverses[link]) for link in np.unique(cells.link).tolist()}
    is_candidate = is_allowed[cells.w2] & (cells.w2 != noun)
    roles = _CLASSIC_ROLES if space is None else _FILTERED_ROLES
    table = []
    for role_name, role in roles.items():
        links = [link for link, pattern in patterns.items() if re.fullmatch(role.link_regex, pattern)]
        is_kept = is_candidate & np.isin(cells.link, links) & vocabulary.has_pos(role.pos)[cells.w2]
        if role.is_creation is not None:
            is_kept &= vocabulary.has_lemma(_CREATION_VERBS)[cells.w2] == role.is_creation
        word_ids, squares = sum_by_key(cells.w2[is_kept], cells.weights[is_kept].astype(float) ** 2)
        scores = np.sqrt(squares)
        if space is not None:
            scores = _weight_by_cosine(vocabulary, space, noun, word_ids, scores)
        for index in argsort_top_k(scores, top).tolist():
            if scores[index] > 0:
                table.append((role_name, vocabulary.words[word_ids[index]], scores[index].item()))
    note = f"Lengths in {tensor.name}." if space is None else f"Lengths in {tensor.name} × cosines in {space.name}."
    return Result(["role", "word", "score"], table, [*resolver.notes, note if table else NO_LINKS_NOTE])


def _weight_by_cosine(
    vocabulary: Vocabulary, space: Space, noun: int, word_ids: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    """Multiply each length by the word's cosine with `noun`, and set generic words and weak scores to 0."""
    map_rows = space.get_row_mapper(vocabulary.words)
    cosines = space.compute_paired_cosines(map_rows(word_ids), map_rows(np.full(len(word_ids), noun)))
    scores = lengths * np.maximum(np.nan_to_num(cosines), _MIN_COSINE)
    scores[vocabulary.has_lemma(GENERIC_LEMMAS)[word_ids]] = 0
    scores[scores < _MIN_RELATIVE_SCORE * scores.max(initial=0)] = 0
    return scores


QUALIA = Task(
    name="qualia",
    run=run_qualia,
    help=HelpTopic(
        keyword="qualia",
        example="qualia of book",
        summary="what a thing is, has, is for and comes from",
        syntax="qualia of NOUN [where CONDITIONS] [top N] [by classic] [in TENSOR]",
        notes=(TENSOR_NOTE, WHERE_NOTE),
    ),
    methods=ALIASES,
)
