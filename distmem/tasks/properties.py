"""Answer `properties`: the characteristic properties of a concept (Baroni and Lenci 2010, section 6.2.4)."""

import numpy as np

from distmem.corpus.vocabulary import Vocabulary
from distmem.corpus.words import PARTS_OF_SPEECH
from distmem.errors import resolve_choice
from distmem.numeric.arrays import argsort_top_k, compute_reciprocal, sum_by_key
from distmem.result import Result
from distmem.runtime.validation import check_top
from distmem.tasks.context import TaskContext, TensorArgument
from distmem.tasks.filters import WHERE_NOTE, WhereArgument, mask_allowed_words
from distmem.tasks.resolution.preference import prefer_pos
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.task import HelpTopic, Task
from distmem.tensor.selection import Selection
from distmem.tensor.tensor import Tensor

METHODS = ("sum", "length")
ALIASES = {"default": "sum", "classic": "length"}
TENSOR_NOTE = "TENSOR is a weighting of type unless you name another. `by classic` is the published method."
NO_LINKS_NOTE = "No link says anything of it."

# Lemmas that occur with any noun, and so characterize none.
GENERIC_LEMMAS = frozenset(
    """
    be have do go come get take give put see look find keep hold bring use say seem become leave let stand lie set
    thing one kind sort type part piece number lot pair couple side end example name way rest half amount other
""".split()
)

_COORDINATION_LINKS = ("coord", "coord-1")


def run_properties(
    context: TaskContext,
    word: str,
    top: int | None = 10,
    tensor: TensorArgument | None = None,
    method: str | None = None,
    where: WhereArgument | None = None,
) -> Result:
    """Select the tensor and the method, and rank the properties of a concept.

    Args:
        context: The memory.
        word: The concept.
        top: The number of properties, or None for all.
        tensor: The tensor; lmi(type) by default.
        method: A member of `METHODS` or `ALIASES`.
        where: Conditions on the properties.

    Returns:
        The table of `rank_properties`.

    Raises:
        QueryError: An option is invalid, or `word` is unknown.
    """
    check_top(top)
    method = resolve_choice("method for properties", method or "default", METHODS, ALIASES)
    source = context.load_weighted_tensor(tensor, "lmi")
    is_allowed = mask_allowed_words(context.vocabulary, where)
    return rank_properties(context.create_resolver(), source, word, top, method, is_allowed)


def rank_properties(
    resolver: WordResolver, tensor: Tensor, word: str, top: int | None, method: str, is_allowed: np.ndarray
) -> Result:
    """Rank words by the strength of their links with a concept.

    Args:
        resolver: The resolver of the query's words.
        tensor: The weighted tensor.
        word: The concept, which is read as a noun if it can be one.
        top: The number of properties, or None for all.
        method: "sum" adds a pair's weights, without coordination and generic words. "length" is the published method:
            the length of the pair's vector, relative to the other pairs with the same parts of speech.
        is_allowed: The mask of the words that may be listed, of shape (word_count,).

    Returns:
        The columns `word`, `score` and `link`, which is the word's strongest link with the concept.

    Raises:
        UnknownWordError: `word` is unknown.
    """
    vocabulary = resolver.vocabulary
    concept = resolver.require_word(word, prefer_pos(resolver, word, "n"))
    cells = tensor.select_cells(concept, None, None)
    weights = cells.weights.astype(float)
    if method == "sum":
        weights[_mask_uninformative_cells(vocabulary, tensor, cells)] = 0
        word_ids, scores = sum_by_key(cells.w2, weights)
    else:
        word_ids, scores = _compute_relative_lengths(vocabulary, cells.w2, weights)
    scores[~is_allowed[word_ids] | (word_ids == concept)] = 0
    best = argsort_top_k(scores, top)
    best = best[scores[best] > 0]
    strongest_links = _find_strongest_links(cells, weights, word_ids[best])
    table = [
        (vocabulary.words[word_id], score, tensor.links_with_inverses[strongest_links[word_id]])
        for word_id, score in zip(word_ids[best].tolist(), scores[best].tolist(), strict=True)
    ]
    note = f"The {method} of each pair's weights in {tensor.name}; the link leads from {vocabulary.words[concept]}."
    return Result(["word", "score", "link"], table, [*resolver.notes, note if table else NO_LINKS_NOTE])


def _mask_uninformative_cells(vocabulary: Vocabulary, tensor: Tensor, cells: Selection) -> np.ndarray:
    """Return the mask of the cells with a generic word or a conjunct, which is a co-hyponym and not a property."""
    coordination_indices = []
    for link in _COORDINATION_LINKS:
        if link in tensor.patterns:
            coordination_indices += tensor.find_link_indices(link)
    return np.isin(cells.link, coordination_indices) | vocabulary.has_lemma(GENERIC_LEMMAS)[cells.w2]


def _compute_relative_lengths(
    vocabulary: Vocabulary, partners: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct partners, and their vectors' lengths over the root mean square for their part of speech."""
    word_ids, squares = sum_by_key(partners, weights**2)
    lengths = np.sqrt(squares)
    for pos in PARTS_OF_SPEECH:
        has_pos = vocabulary.has_pos(pos)[word_ids]
        if has_pos.any():
            lengths[has_pos] *= compute_reciprocal(np.sqrt(squares[has_pos].mean(keepdims=True)))
    return word_ids, lengths


def _find_strongest_links(cells: Selection, weights: np.ndarray, word_ids: np.ndarray) -> dict[int, int]:
    """Map each of `word_ids` to the link of its heaviest cell."""
    indices = np.flatnonzero(np.isin(cells.w2, word_ids))
    indices = indices[np.argsort(weights[indices], kind="stable")]  # ascending, so that the heaviest is assigned last
    return dict(zip(cells.w2[indices].tolist(), cells.link[indices].tolist(), strict=True))


PROPERTIES = Task(
    name="properties",
    run=run_properties,
    help=HelpTopic(
        keyword="properties",
        example="properties of river",
        summary="what characterises a concept",
        syntax="properties of WORD [where CONDITIONS] [top N] [by classic] [in TENSOR]",
        notes=(TENSOR_NOTE, WHERE_NOTE),
    ),
    methods=ALIASES,
)
