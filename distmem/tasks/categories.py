"""Answer `cluster`: concept categorization by clustering word vectors (Baroni and Lenci 2010, section 6.1.3)."""

from collections.abc import Iterable, Sequence

import numpy as np

from distmem.errors import QueryError
from distmem.numeric.categorical import LabelEncoder
from distmem.result import Result
from distmem.runtime.resources import require_memory
from distmem.runtime.validation import check_positive_integer, to_list
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext
from distmem.tasks.resolution.preference import prefer_pos
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.similarity.selection import METHODS, METHODS_NOTE, choose_space
from distmem.tasks.task import HelpTopic, Task

MAX_WORDS = 20_000

_MAX_REPORTED_FAILURES = 3
# The peak memory for each ordered pair of words.
_DENSE_BYTES_PER_PAIR = 12
_SPARSE_BYTES_PER_PAIR = 24


def run_cluster(
    context: TaskContext,
    words: str | Iterable[str],
    into: int = 2,
    space: SpaceArgument | None = None,
    method: str | None = None,
) -> Result:
    """Select the space, and cluster words in it.

    Args:
        context: The memory.
        words: The words to cluster.
        into: The number of clusters.
        space: The space, if `method` does not name one.
        method: A method of similarity.

    Returns:
        The table of `cluster_words`.

    Raises:
        QueryError: An option is invalid, or too few or too many words are known.
    """
    word_space = choose_space(context, method, space)
    return cluster_words(context.create_resolver(), word_space, to_list(words), into)


def resolve_word_list(resolver: WordResolver, space: Space, words: Sequence[str]) -> list[int | None]:
    """Resolve a list of words, preferring the part of speech of the majority: among animals, "fly" is the noun.

    Args:
        resolver: The resolver of the query's words.
        space: The vectors.
        words: The words as the user wrote them.

    Returns:
        Each word's row, or None if it has no vector.
    """
    shared_pos = resolver.find_shared_pos(words)
    return [resolver.find_row(space, word, prefer_pos(resolver, word, shared_pos)) for word in words]


def cluster_words(resolver: WordResolver, space: Space, words: Sequence[str], into: int) -> Result:
    """Cluster the unit vectors of words by Ward's (1963) method.

    Args:
        resolver: The resolver of the query's words.
        space: The vectors.
        words: The words as the user wrote them.
        into: The number of clusters.

    Returns:
        The columns `word` and `cluster`, in the order of `words`. Clusters are numbered from 1 in order of first
        appearance. A word without a vector has a missing cluster.

    Raises:
        QueryError: `into` is invalid or exceeds the number of known words, or there are more than `MAX_WORDS` words.
    """
    check_positive_integer("into", into, optional=False, error_type=QueryError)
    if len(words) > MAX_WORDS:
        raise QueryError(f"There are {len(words):,} words to cluster; the limit is {MAX_WORDS:,}.")
    rows = resolve_word_list(resolver, space, words)
    distinct_rows = np.unique([row for row in rows if row is not None])
    if len(distinct_rows) < into:
        problem = (
            f"Cannot make {into:,} clusters: "
            f"the memory knows {len(distinct_rows):,} distinct words of these {len(words):,}."
        )
        raise QueryError(" ".join([problem, *resolver.failures[:_MAX_REPORTED_FAILURES]]))
    labels = _compute_ward_labels(space, distinct_rows, into)
    label_by_row = dict(zip(distinct_rows.tolist(), labels.tolist(), strict=True))
    cluster_indices = LabelEncoder[int]()
    table = [
        (word, None) if row is None else (space.rows[row], cluster_indices[label_by_row[row]] + 1)
        for word, row in zip(words, rows, strict=True)
    ]
    return Result(["word", "cluster"], table, [*resolver.notes, f"Ward's clustering of unit vectors in {space.name}."])


def _compute_ward_labels(space: Space, rows: np.ndarray, cluster_count: int) -> np.ndarray:
    """Return the cluster label of each of `rows`, which are distinct."""
    from scipy.cluster.hierarchy import cut_tree, linkage  # defers scipy.cluster
    from scipy.spatial.distance import squareform  # defers scipy.spatial

    if len(rows) == 1:
        return np.zeros(1, int)
    bytes_per_pair = _SPARSE_BYTES_PER_PAIR if space.is_sparse else _DENSE_BYTES_PER_PAIR
    require_memory(bytes_per_pair * len(rows) ** 2, f"Clustering {len(rows):,} words", "Cluster fewer words.")
    cosines = squareform(space.compute_cosines(rows, rows), checks=False)
    distances = np.sqrt(np.maximum(0, 2 - 2 * cosines))
    del cosines  # lowers the peak, since `linkage` copies `distances`
    return cut_tree(linkage(distances, "ward"), cluster_count)[:, 0]


CLUSTER = Task(
    name="cluster",
    run=run_cluster,
    help=HelpTopic(
        keyword="cluster",
        example="cluster dog, cat, car, bus into 2",
        summary="groups of similar words",
        syntax="cluster WORD, ... into N [by METHOD | in SPACE]",
        notes=(METHODS_NOTE,),
    ),
    methods=METHODS,
)
