"""Define thematic roles as sets of links, and resolve the names that users give to roles and links."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from distmem.corpus.words import fold_case, normalize_user_word
from distmem.errors import QueryError, make_unknown_name_error
from distmem.readers.annotation.propbank import normalize_propbank_label

INVERSE_SUFFIX = "-1"  # obj-1 is the inverse of obj

TIME_NOUNS = frozenset(
    """
    second minute moment hour day week weekend fortnight month year decade century era age period time season
    dawn morning noon afternoon evening dusk night midnight spring summer autumn winter past future
    monday tuesday wednesday thursday friday saturday sunday christmas easter
    january february march april may june july august september october november december
    """.split()
)


@dataclass(frozen=True)
class Role:
    """A thematic role, as the links that express it.

    Attributes:
        name: The role's name.
        patterns: The patterns of its links.
        filler_pos: The part of speech of the word that fills the role, or None for any.
        head_pos: The part of speech of the word that assigns the role, or None for any.
        time_patterns: Further patterns, which count only if the filler is one of `TIME_NOUNS`.
    """

    name: str
    patterns: tuple[str, ...]
    filler_pos: str | None = "n"
    head_pos: str | None = "v"
    time_patterns: tuple[str, ...] = ()

    def __str__(self) -> str:
        return ", ".join([*self.patterns, *(f"{pattern} a time" for pattern in self.time_patterns)])


# Each role's links in `dep`, `lex` and `type`, and last its link in `role`.
ROLES = {
    role.name: role
    for role in [
        Role("agent", ("sbj_tr", "sbj_intr", "A0")),
        Role("patient", ("obj", "A1")),
        Role("recipient", ("iobj", "to", "A2")),
        Role("instrument", ("with", "AM-MNR")),
        Role("location", ("in", "at", "on", "AM-LOC")),
        Role("time", ("during", "before", "after", "AM-TMP"), time_patterns=("in", "at", "on")),
        Role("modifier", ("nmod",), "j", "n"),
        # What A2 is depends on the verb, and a parse often shows it as the object: "caution the friend".
        Role("a2", ("iobj", "to", "obj", "A2")),
    ]
}
_SYNONYMS = {
    "A0": "agent",
    "SUBJECT": "agent",
    "A1": "patient",
    "OBJECT": "patient",
    "THEME": "patient",
    "AM-MNR": "instrument",
    "AM-LOC": "location",
    "AM-TMP": "time",
    "ADJECTIVE": "modifier",
}
# The parts of speech of w1 and w2 for each grammatical link. A preposition is not listed: its head can be any word.
_LINK_POS: dict[str, tuple[str | None, str | None]] = {
    **dict.fromkeys(["sbj_intr", "sbj_tr", "obj", "iobj", "prd"], ("n", "v")),
    **dict.fromkeys(["is", "as_adj_as"], ("j", "n")),
    **dict.fromkeys(["verb", "such_as"], ("n", "n")),
    "nmod": (None, "n"),
}
_PROPBANK_LINK = re.compile(r"A\d|AM-\w+")
_PATTERN_CACHE_SIZE = 4096


@lru_cache(_PATTERN_CACHE_SIZE)
def get_link_pattern(link: str) -> str:
    """Remove the suffix that the `lex` scheme gives a link.

    Args:
        link: A link or an inverse link.

    Returns:
        Its pattern: `obj` for `obj+n-the+vd`, and `obj-1` for the inverse of that link.
    """
    pattern, _, suffix = link.partition("+")
    return pattern + INVERSE_SUFFIX if suffix.endswith(INVERSE_SUFFIX) else pattern


def get_link_pos(link: str) -> tuple[str | None, str | None]:
    """Return the parts of speech that a link implies.

    Args:
        link: A link or an inverse link.

    Returns:
        The letters of the parts of speech of w1 and w2, with None for any.
    """
    pattern = get_link_pattern(link).removesuffix(INVERSE_SUFFIX)
    first, second = ("n", "v") if _PROPBANK_LINK.fullmatch(pattern) else _LINK_POS.get(pattern, (None, None))
    return (second, first) if link.endswith(INVERSE_SUFFIX) else (first, second)


def find_link(name: str, links: Sequence[str]) -> str | None:
    """Find the link that a user's name stands for.

    Args:
        name: A link in any letter case, or the name of a role, which stands for its PropBank link.
        links: The links to choose from.

    Returns:
        The member of `links`, or None if there is no unique match.

    Raises:
        QueryError: `name` is not a string.
    """
    if not isinstance(name, str):
        raise QueryError(f"A link or role must be a string, not {name!r}.")
    role = ROLES.get(name.lower())
    propbank_link = role.patterns[-1] if role else normalize_propbank_label(name)
    normalized = normalize_user_word(name).removeprefix("case=")
    for link in (name, normalized, propbank_link):
        if link in links:
            return link
    key = fold_case(normalized)
    matches = [link for link in links if not (link.isascii() and normalized.isascii()) and fold_case(link) == key]
    return matches[0] if len(matches) == 1 else None


def find_role_name(text: str) -> str | None:
    """Find the role that a name, a synonym or a PropBank label stands for.

    Args:
        text: The user's spelling, in any letter case.

    Returns:
        A key of `ROLES`, or None.
    """
    label = normalize_propbank_label(text.strip()).replace("_", "-")
    name = _SYNONYMS.get(label, label.lower())
    return name if name in ROLES else None


def find_role(name: str, patterns: Sequence[str], is_english: bool) -> Role:
    """Resolve a role, or a single link used as a role, against a tensor.

    Args:
        name: The user's spelling of a role or a link.
        patterns: The tensor's patterns.
        is_english: Whether the memory is English. If not, English prepositions express no role.

    Returns:
        The role, with only the patterns that the tensor has.

    Raises:
        QueryError: `name` is neither a role nor a link, or only English prepositions could express the role.
    """
    link = find_link(name, patterns)
    if role_name := find_role_name(name):
        return _filter_role_patterns(ROLES[role_name], patterns, is_english)
    if link:
        return Role(link, (link,), *get_link_pos(link))
    unknown_name_error = make_unknown_name_error("role or link", name, [*ROLES, *patterns])
    raise QueryError(f"{unknown_name_error} The roles are {', '.join(ROLES)}.")


def _filter_role_patterns(role: Role, patterns: Sequence[str], is_english: bool) -> Role:
    """Keep those of a role's patterns that are among `patterns` and apply to the language."""
    usable = {pattern for pattern in (*role.patterns, *role.time_patterns) if pattern in patterns}
    if not is_english:
        usable = {pattern for pattern in usable if pattern in _LINK_POS or _PROPBANK_LINK.fullmatch(pattern)}
        is_adjunct = role.patterns[-1].startswith("AM")
        if is_adjunct and not usable:
            raise QueryError(
                f"The role {role.name} is defined by English prepositions, and this memory is not English. "
                "Use one of its own adpositions or cases as the role; `links` lists them."
            )
    return replace(
        role,
        patterns=tuple(pattern for pattern in role.patterns if pattern in usable),
        time_patterns=tuple(pattern for pattern in role.time_patterns if pattern in usable),
    )
