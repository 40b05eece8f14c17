"""Collect the notes that tell a user how the words of a query were resolved."""

from dataclasses import dataclass, field

from distmem.errors import format_truncated_list

_MAX_NOTES = 20


@dataclass(frozen=True)
class ResolutionLog:
    """The distinct messages of one query. Each field is an ordered set: a dict whose values are None.

    Attributes:
        readings: How inputs were resolved, such as "cops as cop-n".
        ambiguities: The forms that were resolved to another lemma although they are lemmas too.
        failures: The reasons why words have no match.
        remarks: The notes that the task added.
    """

    readings: dict[str, None] = field(default_factory=dict)
    ambiguities: dict[str, None] = field(default_factory=dict)
    failures: dict[str, None] = field(default_factory=dict)
    remarks: dict[str, None] = field(default_factory=dict)

    def format_notes(self) -> list[str]:
        """Format all messages as the notes of a result.

        Returns:
            The readings, ambiguities, failures and remarks, in that order, each kind truncated if it is long.
        """
        notes = []
        if self.readings:
            notes.append(f"Read {format_truncated_list(list(self.readings), _MAX_NOTES)}.")
        notes += self.format_ambiguities()
        notes += list(self.failures)[:_MAX_NOTES]
        notes += list(self.remarks)[:_MAX_NOTES]
        return notes

    def format_ambiguities(self) -> list[str]:
        """Format the ambiguities as a note.

        Returns:
            A list of that one note, or an empty list if there is no ambiguity.
        """
        if not self.ambiguities:
            return []
        listing = "; ".join(list(self.ambiguities)[:_MAX_NOTES])
        return [f"Took {listing}. To choose another reading, type it with its suffix."]
