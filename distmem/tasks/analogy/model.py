"""Choose a method of analogy, and the spaces and tensor that it reads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from distmem.errors import resolve_choice
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext, TensorArgument
from distmem.tasks.options import reject_option
from distmem.tasks.pairs import PairSpace, load_pair_space

# Each method, with the template of the note that describes its scores.
METHODS = {
    "combined": "Offsets in {space} with the links of {tensor}",
    "add": "3CosAdd in {space}",
    "mul": "3CosMul in {space}",
    "pairs": "Cosines of expanded pairs in {tensor}",
}
ALIASES = {"default": "combined", "classic": "pairs", "3cosadd": "add", "3cosmul": "mul"}
_LINK_METHODS = ("combined", "pairs")


@dataclass(frozen=True, eq=False)
class AnalogyModel:
    """A method with the parts of a memory that it reads. All but `space` are loaded on first use.

    Attributes:
        method: A key of `METHODS`.
        space: The word vectors.
        load_form_space: Returns the same kind of vectors over word forms, or None if there are none.
        load_pair_space: Returns the link vectors of pairs of words.
        load_auxiliary_space: Returns a built-in space by its name, or `space` if the user chose that.
        requested_tensor: The tensor that the user named, or None.
    """

    method: str
    space: Space
    load_form_space: Callable[[], Space | None]
    load_pair_space: Callable[[], PairSpace]
    load_auxiliary_space: Callable[[str], Space]
    requested_tensor: TensorArgument | None

    def get_effective_method(self, space: Space) -> str:
        """Get the method that applies in a space. Word forms have no links, so `combined` reduces to `mul` there.

        Args:
            space: The model's own space, or its space of forms.

        Returns:
            A key of `METHODS`.
        """
        return "mul" if self.method == "combined" and space is not self.space else self.method

    def compute_link_vectors(self, first_ids: np.ndarray, second_ids: np.ndarray) -> csr_array:
        """Compute the link vectors of pairs of words. `pairs` expands them (Baroni and Lenci 2010, section 6.2.1).

        Args:
            first_ids: The first word of each pair, or -1 if it is unknown; int, shape (n,).
            second_ids: The second word of each pair, or -1; int, shape (n,).

        Returns:
            Unit vectors, or zeros for a pair without links; shape (n, n_links).
        """
        pair_space = self.load_pair_space()
        if self.method == "pairs":
            return pair_space.compute_expanded_vectors(first_ids, second_ids)
        return pair_space.compute_direct_vectors(first_ids, second_ids)

    def describe_scores(self, space: Space) -> str:
        """Describe the scores.

        Args:
            space: The space that the question was answered in.

        Returns:
            A note that names the measure and its inputs.
        """
        method = self.get_effective_method(space)
        tensor_name = self.load_pair_space().tensor.name if method in _LINK_METHODS else ""
        return METHODS[method].format(space=space.name, tensor=tensor_name) + "."


def choose_model(
    context: TaskContext, method: str | None, space: SpaceArgument | None, tensor: TensorArgument | None
) -> AnalogyModel:
    """Choose a method of analogy, and load its word vectors.

    Args:
        context: The memory's tensors and spaces.
        method: A key of `METHODS` or `ALIASES`, or None for the default, which is `add` if `space` is set.
        space: The vectors, or None for the built-in spaces.
        tensor: The source of the links, or None for the method's own.

    Returns:
        The model.

    Raises:
        QueryError: The method is unknown, or would ignore `tensor`.
    """
    default_method = context.choose_method(None, "combined") if space is None and context.schemes else "add"
    name = resolve_choice("method of analogy", method or default_method, METHODS, ALIASES)
    if name not in _LINK_METHODS:
        advice = 'It reads only vectors. Remove it, or use `method="combined"` or `method="pairs"`.'
        reject_option("`tensor`", tensor, f"The method {name}", advice)
    word_space = context.load_word_space("offsets" if space is None else space)

    @cache
    def load_forms() -> Space | None:
        form_space = "forms" if space is None else context.find_form_space(space)
        return context.load_space(form_space) if form_space and context.has_corpus else None

    @cache
    def load_pairs() -> PairSpace:
        return load_pair_space(context, tensor, "lmi" if name == "pairs" else "ppmi", space)

    def load_auxiliary_space(built_in_name: str) -> Space:
        return context.load_space(built_in_name) if space is None else word_space

    return AnalogyModel(name, word_space, load_forms, load_pairs, load_auxiliary_space, tensor)
