"""Define TypeDM, which counts the surface realizations of a tuple (Baroni and Lenci 2010, section 5.2).

Its links are the patterns of LexDM. A cell's count is the number of distinct suffixes with which LexDM saw the tuple,
so a relation that is expressed in many ways outweighs a frequent fixed phrase.
"""

from dataclasses import replace

from distmem.corpus.vocabulary import Vocabulary
from distmem.links.lex import create_lex_scheme
from distmem.links.scheme import Scheme


def create_type_scheme(vocabulary: Vocabulary) -> Scheme:
    """Create the `type` scheme.

    Args:
        vocabulary: The memory's vocabulary, whose most frequent verbs become patterns.

    Returns:
        The `lex` scheme, set to count distinct suffixes.
    """
    return replace(create_lex_scheme(vocabulary), counts_suffixes=True)
