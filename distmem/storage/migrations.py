"""Migrate `manifest.json` from each earlier format version to the next, in memory, on every read."""

from collections.abc import Callable
from typing import Any

ManifestContent = dict[str, Any]  # parsed JSON


def migrate_format_1(content: ManifestContent) -> ManifestContent:
    """Add the fields of format 2. The parts of a memory are the same in both formats.

    Args:
        content: A manifest of format 1.

    Returns:
        The equivalent manifest of format 2, with `format_version` unchanged.
    """
    sources = [{key: value for key, value in source.items() if key != "opening"} for source in content["sources"]]
    return content | {"sources": sources, "link_rules": 1, "keep_duplicates": False, "report": {}}


# By the format version that each migration reads.
MIGRATIONS: dict[int, Callable[[ManifestContent], ManifestContent]] = {1: migrate_format_1}
