"""Compute expected values for explanations independently of the package."""

from scipy.spatial.distance import cosine


def compute_cosine(space, first, second):
    """Return the cosine of two labels' vectors, by scipy."""
    return 1 - cosine(space.vector(first), space.vector(second))


def get_contributions(explanation, part):
    """Return the contributions to one part of a score, by source."""
    return {row.source: row.contribution for row in explanation if row.part == part}
