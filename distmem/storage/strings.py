"""Encode a sequence of strings as one array of bytes: UTF-8, with a NUL after each string."""

from collections.abc import Sequence

import numpy as np

_TERMINATOR = "\0"
_REPLACEMENT_CHARACTER = "\ufffd"


def encode_strings(strings: Sequence[str]) -> np.ndarray:
    """Encode strings, replacing any NUL in them. No reader lets a NUL through, but a user's Doc may hold one.

    Args:
        strings: The strings to encode.

    Returns:
        The bytes, shape (byte_count,), dtype uint8.
    """
    text = "".join(string.replace(_TERMINATOR, _REPLACEMENT_CHARACTER) + _TERMINATOR for string in strings)
    return np.frombuffer(text.encode(), np.uint8)


def decode_strings(encoded: np.ndarray) -> list[str]:
    """Decode all the strings of an array.

    Args:
        encoded: A result of `encode_strings`.

    Returns:
        The strings.
    """
    return encoded.tobytes().decode().split(_TERMINATOR)[:-1]


class LazyStrings(Sequence[str]):
    """Strings that are decoded on each access, which suits a reader of a few rows. Slices are not supported.

    Args:
        encoded: A result of `encode_strings`.
    """

    def __init__(self, encoded: np.ndarray) -> None:
        self._bytes = encoded.tobytes()
        self._ends = np.flatnonzero(encoded == 0)
        self._starts = np.append(0, self._ends + 1)[:-1]

    def __len__(self) -> int:
        return len(self._ends)

    def __getitem__(self, index: int) -> str:  # type: ignore[override]
        return self._bytes[self._starts[index] : self._ends[index]].decode()
