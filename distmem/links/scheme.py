"""Define a link scheme as the counting code sees it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from distmem.links.graph import SyntaxGraph
from distmem.links.tuples import Tuples


@dataclass(frozen=True)
class Scheme:
    """The rules that turn a parse into tuples, and tuples into counts.

    Attributes:
        find_tuples: Returns the occurrences in one shard. A built-in scheme's is pickled for the worker processes.
        fixed_patterns: The patterns that are kept at any count; the others must reach `min_count`. None keeps all.
        counts_suffixes: Whether a cell counts the distinct suffixes of a pattern, rather than occurrences.
    """

    find_tuples: Callable[[SyntaxGraph], Tuples]
    fixed_patterns: Collection[str] | None = None
    counts_suffixes: bool = False
