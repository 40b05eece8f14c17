"""Register the built-in link schemes. A new scheme is one module and one entry in `SCHEMES`."""

from collections.abc import Callable
from dataclasses import dataclass

from distmem.corpus.vocabulary import Vocabulary
from distmem.links.dep import create_dep_scheme
from distmem.links.lex import create_lex_scheme
from distmem.links.role import create_role_scheme
from distmem.links.scheme import Scheme
from distmem.links.type import create_type_scheme


@dataclass(frozen=True)
class SchemeSpec:
    """A built-in link scheme, and what other layers need to know about it.

    Attributes:
        create_scheme: Returns the scheme's rules for a memory's vocabulary.
        description: The noun phrase that names the scheme in the methods paragraph.
        is_default: Whether every build counts the scheme.
        empty_warning: Logged if the scheme finds no tuples but `BASE_SCHEME` does. If None, that is an error.
    """

    create_scheme: Callable[[Vocabulary], Scheme]
    description: str
    is_default: bool = False
    empty_warning: str | None = None


# The scheme that every memory with a tensor has, and that tasks use when the memory lacks their preferred one.
BASE_SCHEME = "dep"

# In the order in which they are counted.
SCHEMES = {
    BASE_SCHEME: SchemeSpec(create_dep_scheme, "dependency links", is_default=True),
    "role": SchemeSpec(
        create_role_scheme,
        "semantic roles",
        is_default=True,
        # A corpus of noun phrases has no roles, and still makes a memory.
        empty_warning="Found no links of the scheme role, so thematic fit will use dep.",
    ),
    "type": SchemeSpec(create_type_scheme, "links counted by their distinct surface realisations", is_default=True),
    "lex": SchemeSpec(create_lex_scheme, "lexicalised links"),
}
DEFAULT_SCHEMES = tuple(name for name, spec in SCHEMES.items() if spec.is_default)
OPTIONAL_SCHEMES = tuple(name for name in SCHEMES if name != BASE_SCHEME)  # those that a memory can lack
