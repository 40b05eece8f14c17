"""Match words on frequency, length and the columns of a user's norms."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from distmem.corpus.vocabulary import Vocabulary
from distmem.corpus.words import split_word
from distmem.errors import InputError, QueryError
from distmem.tasks.options import reject_option

if TYPE_CHECKING:
    from distmem.formats.tables.norms import Norms
    from distmem.formats.tables.reader import TableSource

_ROUNDING_ERROR = 1e-9  # 4.4 - 3.9 exceeds 0.5 in floating point


class Criterion(NamedTuple):
    """One property on which words are matched.

    Attributes:
        name: The suffix of its columns in a result.
        values: Each word's value as a result shows it, or NaN; shape (n_words,).
        scaled_values: The same on the scale of `tolerance`.
        tolerance: The largest difference between two words of an item.
        label: The scale's name in notes.
    """

    name: str
    values: np.ndarray
    scaled_values: np.ndarray
    tolerance: float
    label: str


@dataclass(frozen=True, eq=False)
class Matcher:
    """The criteria of one design.

    Attributes:
        criteria: Frequency, length, and then the user's norms.
        notes: How the norms were read, and the tolerances.
    """

    criteria: Sequence[Criterion]
    notes: Sequence[str]

    @property
    def has_values(self) -> np.ndarray:
        """Whether each word has a value for every criterion; shape (n_words,)."""
        return ~np.any([np.isnan(criterion.scaled_values) for criterion in self.criteria], axis=0)

    def mask_matches(self, first_ids: np.ndarray | int, second_ids: np.ndarray) -> np.ndarray:
        """Test pairs of words against every tolerance.

        Args:
            first_ids: The first word of each pair.
            second_ids: The second word of each pair. The two arrays are broadcast together.

        Returns:
            Whether each pair is of two different words that match.
        """
        is_match = np.not_equal(first_ids, second_ids)
        for criterion in self.criteria:
            differences = abs(criterion.scaled_values[first_ids] - criterion.scaled_values[second_ids])
            is_match &= differences <= criterion.tolerance + _ROUNDING_ERROR
        return is_match

    def list_columns(self, prefixes: Sequence[str]) -> list[str]:
        """Name the columns that show the matching.

        Args:
            prefixes: A name for each word of a row, such as "agent".

        Returns:
            PREFIX_CRITERION for each criterion and each prefix.
        """
        return [f"{prefix}_{criterion.name}" for criterion in self.criteria for prefix in prefixes]

    def list_values(self, word_ids: Sequence[int]) -> list[float]:
        """List the values of `list_columns`.

        Args:
            word_ids: The words of a row.

        Returns:
            The value of each criterion for each word.
        """
        return [criterion.values[word_id].item() for criterion in self.criteria for word_id in word_ids]


def create_matcher(
    vocabulary: Vocabulary,
    defaults: Mapping[str, float],
    within: Mapping[str, float] | None,
    using: "TableSource | None",
    sheet: str | None,
) -> Matcher:
    """Validate the tolerances, and read the norms that they name.

    Args:
        vocabulary: The memory's words.
        defaults: The tolerances for "frequency", in log10 units as on the Zipf scale, and for "length", in letters.
        within: Tolerances that override `defaults`, or that apply to columns of `using`.
        using: The user's norms, or None.
        sheet: The worksheet, if `using` is an XLSX file.

    Returns:
        The matcher.

    Raises:
        QueryError: A tolerance is invalid or needs `using`, or `using` or `sheet` would be ignored.
        InputError: `using` cannot be read, lacks a column, or has none of the memory's words.
    """
    tolerances = dict(defaults) | _validate_tolerances({} if within is None else within)
    frequency = vocabulary.frequency
    criteria = [
        Criterion("frequency", frequency, np.log10(frequency), tolerances["frequency"], "log10 frequency"),
        Criterion("length", vocabulary.lengths, vocabulary.lengths, tolerances["length"], "length"),
    ]
    norm_names = [name for name in tolerances if name not in defaults]
    notes: list[str] = []
    if using is None:
        reject_option("`sheet`", sheet, "A design without `using`", "Remove it.")
        if norm_names:
            advice = "Choose frequency or length, or pass a table of norms with that column as `using`."
            raise QueryError(f"There is no tolerance {norm_names[0]!r}. {advice}")
    elif not norm_names:
        raise QueryError(
            "`using` has no effect unless `within` names one of its columns and a tolerance, such as concreteness 0.5. "
            "The names frequency and length mean the memory's own values: rename such a column."
        )
    else:
        from distmem.formats.tables.norms import read_norms  # defers pandas

        norms = read_norms(using, norm_names, sheet)
        notes += norms.table.notes
        notes += [
            f"{name} is the memory's own. To match on that column of {norms.table.source}, rename it."
            for name in defaults
            if name in norms.table.headings
        ]
        for name in norm_names:
            values, note = _align_norm(vocabulary, norms, name)
            criteria.append(Criterion(name, values, values, tolerances[name], name))
            notes.append(note)
    *first_limits, last_limit = (f"{criterion.tolerance:g} in {criterion.label}" for criterion in criteria)
    return Matcher(criteria, [*notes, f"Matched within {', '.join(first_limits)} and {last_limit}."])


def _validate_tolerances(within: Mapping[str, float]) -> dict[str, float]:
    """Return `within` with names that can end a column name: "Conc.M" becomes "conc_m"."""
    if not isinstance(within, Mapping):
        raise QueryError(f'`within` must be a mapping such as {{"frequency": 0.1, "length": 1}}; got {within!r}.')
    tolerances: dict[str, float] = {}
    for name, value in within.items():
        if not isinstance(value, Real) or not float(value) >= 0:  # also rejects NaN
            raise QueryError(f"The tolerance for {name} must be a number of 0 or more, not {value!r}.")
        characters = (character if f"_{character}".isidentifier() else " " for character in str(name).lower())
        identifier = re.sub(" +", "_", "".join(characters).strip())
        if identifier in tolerances:
            raise QueryError(f"`within` has two tolerances for {identifier}. Keep one.")
        tolerances[identifier] = float(value)
    return tolerances


def _align_norm(vocabulary: Vocabulary, norms: "Norms", name: str) -> tuple[np.ndarray, str]:
    """Return one norm for each word, with NaN where the table has no value or several; and a note on its coverage."""
    values_by_word: dict[str, set[float]] = {}
    for word, value in zip(norms.words, norms.values[name].tolist(), strict=True):
        if not np.isnan(value):
            values_by_word.setdefault(word, set()).add(value)

    values = np.full(len(vocabulary.words), np.nan)
    known_words = set()
    for word_id, word in enumerate(vocabulary.words):
        spelling = word if word in values_by_word else split_word(word)[0]
        if len(values_by_word.get(spelling, ())) == 1:
            (values[word_id],) = values_by_word[spelling]
            known_words.add(spelling)
    source = norms.table.source
    if not known_words:
        raise InputError(f"{source}: no word with one value for {name} is a lemma in this memory.")
    note = f"{source}: {len(known_words):,} of the {len(values_by_word):,} words with {name} can be matched."
    if conflict_count := sum(len(word_values) > 1 for word_values in values_by_word.values()):
        note += f" Words skipped because their rows disagree: {conflict_count:,}."
    return values, note
