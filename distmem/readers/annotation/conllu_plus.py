"""Read CoNLL-U Plus (https://universaldependencies.org/ext-format.html), whose `# global.columns` names the columns."""

import re
from collections.abc import Iterable, Iterator

from distmem.errors import InputError
from distmem.readers.annotation.propbank import ROLES_ATTRIBUTE
from distmem.readers.lines import Line

_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)", re.IGNORECASE)
_STANDARD_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_REQUIRED_COLUMNS = ("ID", "FORM", "HEAD", "DEPREL")
_COLUMN_ALIASES = {"UPOSTAG": "UPOS", "XPOSTAG": "XPOS", "FEAT": "FEATS", "UP:PREDS": "UP:PRED"}


def has_column_declaration(sample: Iterable[str]) -> bool:
    """Test whether a file is CoNLL-U Plus.

    Args:
        sample: Its first lines.

    Returns:
        Whether any of them is a `# global.columns` line.
    """
    return any(map(_DECLARATION.match, sample))


def normalize_columns(lines: Iterable[Line], source: str) -> Iterator[Line]:
    """Convert rows to the ten standard columns, with Universal PropBank 2.0's roles moved into MISC.

    A declaration holds until the next one, so that files can be concatenated.

    Args:
        lines: The lines of the file.
        source: Its name, for messages.

    Yields:
        Every line, with its number.

    Raises:
        InputError: A required column is not declared, or a row does not have the declared columns.
    """
    columns = None
    for line in lines:
        if line.text.startswith("#") and (match := _DECLARATION.match(line.text)):
            declared_columns = _parse_declaration(match[1], f"{source}, line {line.number}")
            columns = None if declared_columns == _STANDARD_COLUMNS else declared_columns
        if columns is None or line.text.startswith("#") or not line.text.strip():
            yield line
            continue
        fields = line.text.strip().split("\t" if "\t" in line.text else None)
        if len(fields) != len(columns):
            raise InputError(
                f"{source}, line {line.number}: global.columns declares {len(columns)} columns, but this line has "
                f"{len(fields)}. Separate the columns by tabs, and write _ in an empty one."
            )
        yield Line(line.number, _format_row(dict(zip(columns, fields, strict=True))))


def _parse_declaration(text: str, location: str) -> list[str]:
    """Return the validated, canonical column names of a declaration."""
    columns = [_COLUMN_ALIASES.get(name, name) for name in text.upper().split()]
    if missing := [name for name in _REQUIRED_COLUMNS if name not in columns]:
        raise InputError(
            f"{location}: global.columns lacks {', '.join(missing)}. Merge a stand-off file with the treebank that "
            "it annotates; for text without a parse, build from the plain text."
        )
    if len(set(columns)) < len(columns):
        raise InputError(f"{location}: global.columns names a column twice: {text.strip()}. Rename one of them.")
    if "UP:ARGHEADS" not in columns and any(name.startswith("UP:") for name in columns):
        raise InputError(
            f"{location}: global.columns has PropBank columns, but not UP:ARGHEADS, from which roles are read. "
            "Add that column, or remove the other UP: columns."
        )
    return columns


def _format_row(fields: dict[str, str]) -> str:
    """Format a row, given by column name, in the standard columns."""
    roles = fields.get("UP:ARGHEADS", "_").replace("|", ",")
    if roles == "_" and fields.get("UP:PRED", "_") != "_":  # a predicate without arguments still marks its sentence
        roles = f"V:{fields['ID']}"
    if roles != "_":
        fields["MISC"] = f"{ROLES_ATTRIBUTE}{roles}|{fields.get('MISC', '_')}"
    return "\t".join([fields.get(name) or "_" for name in _STANDARD_COLUMNS])
