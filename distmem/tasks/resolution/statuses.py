"""Track the status of each scored item, and the note that explains it."""

import numpy as np

from distmem.tasks.resolution.resolver import Matches

SCORED = "scored"
APPROXIMATE = "approximate"
WRONG_POS = "wrong part of speech"


class Statuses:
    """The statuses of a list of items. Every item starts as `SCORED`, and keeps the first reason to reject it.

    Args:
        item_count: The number of items.

    Attributes:
        names: Each item's status; object, shape (item_count,).
        notes: Each item's note, or ""; object, shape (item_count,).
        has_score: Whether each item is `SCORED` or `APPROXIMATE`; bool, shape (item_count,).
    """

    def __init__(self, item_count: int) -> None:
        self.names = np.full(item_count, SCORED, object)
        self.notes = np.full(item_count, "", object)
        self.has_score = np.ones(item_count, bool)

    def reject_items(self, indices: np.ndarray, status: str, notes: np.ndarray | str = "") -> None:
        """Give some items a status that has no score. Items that are rejected already are skipped.

        Args:
            indices: The items; int, shape (n,).
            status: Their new status.
            notes: One note for all, or an object array of shape (n,). It replaces any earlier note.
        """
        indices, notes = self._drop_rejected_items(indices, notes)
        self.names[indices] = status
        self.notes[indices] = notes
        self.has_score[indices] = False

    def mark_approximate(self, indices: np.ndarray, notes: np.ndarray | str) -> None:
        """Mark some items as `APPROXIMATE`. Rejected items are skipped.

        Args:
            indices: The items; int, shape (n,).
            notes: One note for all, or an object array of shape (n,). It is appended to any earlier note.
        """
        indices, notes = self._drop_rejected_items(indices, notes)
        earlier_notes = self.notes[indices]
        self.names[indices] = APPROXIMATE
        self.notes[indices] = np.where(earlier_notes == "", earlier_notes, earlier_notes + " ") + notes

    def record_matches(self, indices: np.ndarray, matches: Matches, unknown_status: str) -> None:
        """Reject the items whose word has no match, and mark those whose match is approximate.

        Args:
            indices: The items; int, shape (n,).
            matches: The match of one word of each of these items.
            unknown_status: The status of an item whose word has no match, such as "unknown verb".
        """
        is_unknown = matches.ids < 0
        self.reject_items(indices[is_unknown], unknown_status, matches.notes[is_unknown])
        has_note = matches.notes != ""
        self.mark_approximate(indices[has_note], matches.notes[has_note])

    def _drop_rejected_items(self, indices: np.ndarray, notes: np.ndarray | str) -> tuple[np.ndarray, np.ndarray | str]:
        """Return `indices` and `notes` without the entries of rejected items."""
        has_score = self.has_score[indices]
        return indices[has_score], notes if isinstance(notes, str) else notes[has_score]
