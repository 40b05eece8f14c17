"""Answer `alternation`: the causative alternation, from the rows of W1L×W2 (Baroni and Lenci 2010, section 6.3.1).

A verb alternates if its objects resemble its intransitive subjects: she breaks the vase, and the vase breaks.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from distmem.corpus.vocabulary import Vocabulary
from distmem.errors import resolve_choice
from distmem.links.role_definitions import Role
from distmem.numeric.arrays import argsort_top_k
from distmem.result import Result
from distmem.runtime.validation import to_list
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext, TensorArgument
from distmem.tasks.fit.slots import Fillers, Slots
from distmem.tasks.options import require_unweighted
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.task import HelpTopic, Task
from distmem.tensor.tensor import Tensor

# The weight that each method applies.
METHODS = {"default": "ppmi", "classic": "lmi"}


class Alternation(NamedTuple):
    """The measurement of one verb. An unknown verb has only `word`.

    Attributes:
        word: The verb.
        score: The cosine of its objects with its intransitive subjects, or None if either slot is empty.
        objects: The number of occurrences with an object.
        subjects: The number of occurrences with an intransitive subject.
    """

    word: str
    score: float | None = None
    objects: int | None = None
    subjects: int | None = None


def run_alternation(
    context: TaskContext,
    words: str | Iterable[str],
    space: SpaceArgument | None = None,
    method: str | None = None,
    tensor: TensorArgument | None = None,
) -> Result:
    """Select the tensor and the space, and rank verbs by how far they alternate.

    Args:
        context: The memory.
        words: One verb or several.
        space: The space in which fillers are compared, or None to compare the slots' weights directly.
        method: A key of `METHODS`.
        tensor: The source of the fillers; a weighting of dep by default.

    Returns:
        The table of `rank_alternations`.

    Raises:
        QueryError: An option is invalid.
    """
    source, word_space = choose_inputs(context, method, space, tensor)
    return rank_alternations(context.create_resolver(), source, word_space, to_list(words))


def choose_inputs(
    context: TaskContext, method: str | None, space: SpaceArgument | None, tensor: TensorArgument | None
) -> tuple[Tensor, Space | None]:
    """Load the tensor and the space that the options name.

    Args:
        context: The memory.
        method: A key of `METHODS`, or None for the default.
        space: A space, a tensor that stands for `tensor`, or None.
        tensor: The source of the fillers, or None for the default.

    Returns:
        The weighted tensor, and the space or None.

    Raises:
        QueryError: `method` is unknown, or would ignore the weights of `tensor`.
    """
    space, tensor = context.split_space_argument(space, tensor)
    method = resolve_choice("method for alternations", method or "default", METHODS)
    weight = METHODS[method]
    source = context.load_weighted_tensor(tensor, weight, "dep")
    if method != "default" and source.has_counts and source.weight != weight:
        require_unweighted(source, f'`method="{method}"` applies {weight} itself, so it', "Or leave out `method`.")
        source = source.weighted(weight)
    return source, None if space is None else context.load_word_space(space)


def rank_alternations(resolver: WordResolver, tensor: Tensor, space: Space | None, verbs: Sequence[str]) -> Result:
    """Rank verbs by the cosine of their objects with their intransitive subjects.

    Args:
        resolver: The resolver of the query's words.
        tensor: The source of the fillers.
        space: The space in which fillers are summed, or None to use the slots' weights as vectors.
        verbs: The verbs as the user wrote them.

    Returns:
        The fields of `Alternation` as columns, by descending score.
    """
    alternations = measure_alternations(resolver, tensor, space, verbs)
    scores = np.array([alternation.score for alternation in alternations], float)  # None becomes NaN
    table = [alternations[index] for index in argsort_top_k(scores)]
    source = tensor.name if space is None else f"{tensor.name}, as sums of vectors in {space.name}"
    note = f"The cosine of each verb's objects with its intransitive subjects in {source}."
    return Result(Alternation._fields, table, [*resolver.notes, note])


def measure_alternations(
    resolver: WordResolver, tensor: Tensor, space: Space | None, verbs: Sequence[str]
) -> list[Alternation]:
    """Compute the cosine of each verb's objects with its intransitive subjects.

    Args:
        resolver: The resolver of the query's words.
        tensor: The source of the fillers.
        space: The space in which fillers are summed, or None to use the slots' weights as vectors.
        verbs: The verbs as the user wrote them.

    Returns:
        One measurement for each verb, in the same order.
    """
    vocabulary = resolver.vocabulary
    alternations = []
    for verb in verbs:
        verb_id = resolver.find_word(verb, "v")
        if verb_id is None:
            alternations.append(Alternation(verb))
            continue
        objects = _select_fillers(vocabulary, tensor, "obj", verb_id)
        subjects = _select_fillers(vocabulary, tensor, "sbj_intr", verb_id)
        object_vector = _compute_slot_vector(vocabulary, space, objects)
        subject_vector = _compute_slot_vector(vocabulary, space, subjects)
        norm_product = np.linalg.norm(object_vector) * np.linalg.norm(subject_vector)
        cosine = float(object_vector @ subject_vector / norm_product) if norm_product else None
        alternations.append(
            Alternation(vocabulary.words[verb_id], cosine, objects.counts.sum().item(), subjects.counts.sum().item())
        )
    return alternations


def _select_fillers(vocabulary: Vocabulary, tensor: Tensor, link: str, verb_id: int) -> Fillers:
    """Return the fillers of one link of a verb; there are none if `tensor` lacks the link."""
    patterns = (link,) if link in tensor.patterns else ()
    return Slots(tensor, Role(link, patterns), vocabulary).find_fillers(verb_id)


def _compute_slot_vector(vocabulary: Vocabulary, space: Space | None, fillers: Fillers) -> np.ndarray:
    """Return the fillers' weights over the vocabulary, or the weighted sum of their unit vectors in `space`."""
    if space is None:
        return np.bincount(fillers.words, fillers.weights, len(vocabulary.words))
    rows = space.get_row_mapper(vocabulary.words)(fillers.words)
    has_vector = rows >= 0
    return space.sum_unit_rows(rows[has_vector], fillers.weights[has_vector])


ALTERNATION = Task(
    name="alternation",
    run=run_alternation,
    help=HelpTopic(
        keyword="alternation",
        example="alternation break, cut",
        summary="how far objects resemble intransitive subjects",
        syntax="alternation VERB, ... [by classic] [in SPACE] [from TENSOR]",
    ),
    methods=METHODS,
)
