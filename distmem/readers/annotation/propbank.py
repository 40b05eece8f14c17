"""Read the semantic roles that Universal PropBank adds to CoNLL-U."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# The MISC attribute that holds a predicate's arguments within the ten standard columns: ArgHeads=A0:1,A1:3.
ROLES_ATTRIBUTE = "ArgHeads="

_DEPS_INDEX = 8
_MISC_INDEX = 9
_ROLE_SEPARATOR = re.compile("[|,]")
_ROLE = re.compile(r"([^\s:]+):([1-9]\d{0,8})")


class Role(NamedTuple):
    """A semantic role.

    Attributes:
        predicate: The index of the predicate's word.
        argument: The index of the argument's head word.
        label: The normalized label.
    """

    predicate: int
    argument: int
    label: str


def normalize_propbank_label(label: str) -> str:
    """Normalize the spelling of a role.

    Args:
        label: A label such as ARG0, A0, ARGM-LOC or AM-LOC.

    Returns:
        The short spelling, such as A0 or AM-LOC.
    """
    return label.upper().replace("ARG", "A", 1)


def read_role_columns(rows: list[list[str]]) -> Iterator[Role]:
    """Read the roles of one sentence from the columns of Universal PropBank 1.0.

    One column has each predicate's sense, and then each predicate has a column of labels. The English bank puts the
    sense in column 11. The others flag a predicate with Y in column 9 and put its sense in column 10.

    Args:
        rows: The fields of each word.

    Yields:
        The roles, with indices into `rows`.

    Raises:
        ValueError: The number of label columns differs from the number of predicates.
    """
    is_flagged = any(fields[_DEPS_INDEX] == "Y" for fields in rows)
    marker_index = _DEPS_INDEX if is_flagged else _MISC_INDEX + 1
    first_label_index = _MISC_INDEX + 1 if is_flagged else _MISC_INDEX + 2
    if all(len(fields) <= first_label_index for fields in rows):  # an extra column of another kind
        return
    markers = [fields[marker_index] if marker_index < len(fields) else "" for fields in rows]
    predicates = [index for index, marker in enumerate(markers) if marker not in ("_", "")]
    for argument, fields in enumerate(rows):
        labels = fields[first_label_index:]
        if len(labels) != len(predicates) and (predicates or set(labels) - {"_"}):
            raise ValueError(
                f"it has {len(predicates)} predicates, but word {argument + 1} has {len(labels)} role columns"
            )
        for predicate, label in zip(predicates, labels, strict=False):
            if label != "_":
                for part in _ROLE_SEPARATOR.split(label):
                    yield Role(predicate, argument, normalize_propbank_label(part))


def read_role_attributes(rows: list[list[str]]) -> Iterator[Role]:
    """Read the roles of one sentence from `ROLES_ATTRIBUTE` in the MISC column.

    Args:
        rows: The fields of each word.

    Yields:
        The roles, with indices into `rows`.

    Raises:
        ValueError: A role is malformed, or its argument is not a word of the sentence.
    """
    for predicate, fields in enumerate(rows):
        _, has_roles, attributes = fields[_MISC_INDEX].partition(ROLES_ATTRIBUTE)
        if not has_roles:
            continue
        for role in attributes.partition("|")[0].split(","):
            match = _ROLE.fullmatch(role)
            if not match or int(match[2]) > len(rows):
                raise ValueError(f"word {predicate + 1} has the role {role!r}, not a label and a word number like A0:1")
            yield Role(predicate, int(match[2]) - 1, normalize_propbank_label(match[1]))
