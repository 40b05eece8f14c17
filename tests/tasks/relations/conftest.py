"""Reuse the analogy tests' memory, in which one link marks each relation."""

from tests.tasks.analogy.conftest import relation_memory

__all__ = ["relation_memory"]
