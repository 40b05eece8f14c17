"""Select the spaces and the tensor from which relations are learnt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from distmem.errors import resolve_choice
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext, TensorArgument
from distmem.tasks.options import require_unweighted
from distmem.tasks.pairs import Pair, PairSpace, load_pair_space
from distmem.tasks.resolution.resolver import WordResolver

METHODS = ("network", "centroid")
ALIASES = {"default": "network", "classic": "centroid"}

_DEFAULT_SPACES = {"network": ("syntactic", "topical"), "centroid": ("syntactic",)}
_DEFAULT_WEIGHTS = {"network": "ppmi", "centroid": "lmi"}


@dataclass(frozen=True, eq=False)
class RelationModel:
    """The inputs of a relation classifier.

    Attributes:
        method: A member of `METHODS`.
        spaces: The word spaces. A pair is classified only if both its words have a vector in each.
        pair_space: The vectors of pairs over links.
        uses_links: Whether a network has link features. A space that the user names is used alone, so that it can be
            compared with other spaces.
    """

    method: str
    spaces: list[Space]
    pair_space: PairSpace
    uses_links: bool


class ResolvedPairs(NamedTuple):
    """The pairs whose words have a vector in every space of a model.

    Attributes:
        positions: Their indices among the input pairs, of shape (pair_count,).
        word_ids: The ids of their first and second words, of shape (2, pair_count); -1 outside the vocabulary.
        rows: The rows of those words in each space, of shape (space_count, 2, pair_count).
    """

    positions: np.ndarray
    word_ids: np.ndarray
    rows: np.ndarray


def choose_model(
    context: TaskContext, method: str | None, space: SpaceArgument | None, tensor: TensorArgument | None
) -> RelationModel:
    """Load what a method of classification reads.

    Args:
        context: The memory.
        method: A member of `METHODS` or `ALIASES`, or None for the default.
        space: The user's word space, or None for the method's own.
        tensor: The source of the links, or None for a weighting of `type`.

    Returns:
        The model's inputs.

    Raises:
        QueryError: An option is invalid, or the method would ignore the weights of `tensor`.
    """
    if space is None:
        method = context.choose_method(method, "network")
    method = resolve_choice("method of classification", method or "network", METHODS, ALIASES)
    pair_space = load_pair_space(context, tensor, _DEFAULT_WEIGHTS[method], space)
    if method == "network" and tensor is not None:
        require_unweighted(pair_space.tensor, "The method network", 'Or use `method="centroid"`.')
    space_arguments = _DEFAULT_SPACES[method] if space is None else (space,)
    spaces = [context.load_word_space(argument) for argument in space_arguments]
    return RelationModel(method, spaces, pair_space, uses_links=space is None or tensor is not None)


def resolve_pairs(resolver: WordResolver, model: RelationModel, pairs: Sequence[Pair]) -> ResolvedPairs:
    """Resolve the words of pairs, and drop the pairs that the model cannot represent.

    Args:
        resolver: The resolver of the query's words.
        model: The model's inputs.
        pairs: The pairs as the user wrote them.

    Returns:
        The remaining pairs.
    """
    rows = np.array([resolver.find_pairs(pairs, space) for space in model.spaces])
    positions = np.flatnonzero((rows >= 0).all(axis=(0, 1)))
    word_ids = np.array(resolver.find_pairs(pairs))
    return ResolvedPairs(positions, word_ids[:, positions], rows[:, :, positions])
