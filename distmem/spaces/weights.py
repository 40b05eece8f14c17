"""The weights as functions of space expressions, each with only the settings that apply to it."""

from distmem.runtime.settings import Fraction
from distmem.spaces.space import Shift, Space


def apply_counts(space: Space) -> Space:
    """Leave counts unweighted.

    Args:
        space: Counts.

    Returns:
        `space` itself.
    """
    return space


def apply_log(space: Space) -> Space:
    """Weight each count as ln(1 + count).

    Args:
        space: Counts.

    Returns:
        The weighted space.
    """
    return space.weighted("log")


def apply_tfidf(space: Space) -> Space:
    """Weight each count as count × ln(documents / the documents that contain the term).

    Args:
        space: Counts, with terms as rows and documents as columns.

    Returns:
        The weighted space.
    """
    return space.weighted("tfidf")


def apply_ppmi(space: Space, neg: Shift = 1, cds: Fraction = 1) -> Space:
    """Weight each count as max(0, PMI - ln `neg`).

    Args:
        space: Counts.
        neg: The shift, which corresponds to word2vec's number of negative samples.
        cds: The exponent of the column totals (context distribution smoothing).

    Returns:
        The weighted space.
    """
    return space.weighted("ppmi", neg=neg, cds=cds)


def apply_lmi(space: Space, neg: Shift = 1, cds: Fraction = 1) -> Space:
    """Weight each count as count × PPMI.

    Args:
        space: Counts.
        neg: The shift of the PPMI.
        cds: The exponent of the column totals in the PPMI.

    Returns:
        The weighted space.
    """
    return space.weighted("lmi", neg=neg, cds=cds)
