"""Answer `links like`: the links that express the relation of some seed pairs (Baroni and Lenci 2010, section 6.4)."""

from collections.abc import Sequence

from distmem.errors import QueryError
from distmem.numeric.arrays import argsort_top_k
from distmem.result import Result
from distmem.runtime.validation import check_top
from distmem.tasks.context import TaskContext, TensorArgument
from distmem.tasks.pairs import NEIGHBOUR_COUNT, Pair, PairsArgument, PairSpace, load_pair_space, parse_pairs
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.task import Task

_MAX_REPORTED_FAILURES = 3


def run_links_like(
    context: TaskContext, pairs: PairsArgument, top: int | None = 20, tensor: TensorArgument | None = None
) -> Result:
    """Select the tensor, and rank its links by how well they express the relation of some pairs.

    Args:
        context: The memory.
        pairs: The seed pairs.
        top: The number of links, or None for all.
        tensor: The tensor; ppmi(type) by default.

    Returns:
        The table of `find_similar_links`.

    Raises:
        QueryError: An argument is invalid, or no pair is known.
    """
    check_top(top)
    pair_space = load_pair_space(context, tensor, "ppmi", None)
    return find_similar_links(context.create_resolver(), pair_space, parse_pairs(pairs), top)


def find_similar_links(resolver: WordResolver, pair_space: PairSpace, seeds: Sequence[Pair], top: int | None) -> Result:
    """Rank links by their mean weight in the expanded vectors of the seed pairs.

    Args:
        resolver: The resolver of the query's words.
        pair_space: The vectors of pairs.
        seeds: The pairs as the user wrote them. Those with an unknown word are skipped.
        top: The number of links, or None for all.

    Returns:
        The columns `link`, `score` and `pairs`, which counts the seeds that the link joins directly.

    Raises:
        QueryError: Every pair has an unknown word.
    """
    first, second = resolver.find_pairs(seeds)
    is_known = (first >= 0) & (second >= 0)
    if not is_known.any():
        failures = resolver.failures[:_MAX_REPORTED_FAILURES]
        raise QueryError(" ".join(["The memory knows none of these pairs.", *failures]))
    first = first[is_known]
    second = second[is_known]
    # A pair weighs as much as one word's neighbours, and the square root favours a link that many seeds share.
    vectors = pair_space.compute_expanded_vectors(first, second, own_weight=NEIGHBOUR_COUNT)
    scores = vectors.sqrt().mean(axis=0) ** 2
    tensor = pair_space.tensor
    seed_counts = (tensor.unweighted.get_pair_weights(first, second) > 0).sum(axis=0)
    table = [
        (tensor.links_with_inverses[link], scores[link].item(), seed_counts[link].item())
        for link in argsort_top_k(scores, top)
        if scores[link] > 0
    ]
    note = f"Links of {tensor.name} from the first word to the second. `pairs` counts the seeds that have one."
    return Result(["link", "score", "pairs"], table, [*resolver.notes, note if table else "No link joins any of them."])


LINKS_LIKE = Task(name="links_like", run=run_links_like)  # `help links` covers it
