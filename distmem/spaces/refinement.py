"""Refinements of word vectors that depend on a word's part of speech and frequency."""

import numpy as np

from distmem.corpus.vocabulary import Vocabulary
from distmem.corpus.words import PARTS_OF_SPEECH, split_word
from distmem.errors import QueryError
from distmem.numeric.arrays import compute_reciprocal
from distmem.numeric.dense import multiply_tall, use_serial_blas
from distmem.numeric.whitening import fit_whitening
from distmem.runtime.resources import require_memory
from distmem.runtime.settings import Fraction, validate_settings
from distmem.spaces.space import Space
from distmem.spaces.transforms import join_spaces

_DEFAULT_VERB_SHARE = 0.9
_DEFAULT_ADJECTIVE_SHARE = 0.6
_MIN_WHITENING_SAMPLE_SIZE = 2


@validate_settings("whiten")
def whiten_space(space: Space, vocabulary: Vocabulary, strength: Fraction = 0.5, by_pos: bool = True) -> Space:
    """Centre the unit vectors and equalise their variances, with words weighted by √frequency.

    Args:
        space: A dense space.
        vocabulary: The words whose vectors give the mean and covariance, with their frequencies.
        strength: From 0, which only centres the vectors, to 1, which whitens them fully.
        by_pos: Whether to whiten each part of speech separately. Nouns take up most of an SVD's dimensions, and
            this gives verbs a full share.

    Returns:
        A space of unit vectors with the same labels.

    Raises:
        QueryError: A setting is invalid, `space` is sparse, or there is not enough free memory.
    """
    space.require_dense("whiten")
    name = f"whiten({space.name})"
    covariance_bytes = 3 * 8 * len(space.columns) ** 2  # in float64, with its eigenvectors and LAPACK's workspace
    require_memory(2 * space.matrix.nbytes + covariance_bytes, name, "Use fewer dimensions.")
    matrix = np.asarray(space.compute_unit_rows())
    row_by_word = space.get_row_mapper(vocabulary.words)(np.arange(len(vocabulary.words)))
    parts_of_speech = PARTS_OF_SPEECH if by_pos and space.has_parts_of_speech else [None]
    for pos in parts_of_speech:
        word_ids = np.flatnonzero(vocabulary.has_pos(pos) & (row_by_word >= 0))
        if len(word_ids) < _MIN_WHITENING_SAMPLE_SIZE:
            continue
        sample_rows = row_by_word[word_ids]
        target_rows = sample_rows if pos else np.flatnonzero(space.inverse_norms)
        weights = np.sqrt(vocabulary.frequency[word_ids]).astype(matrix.dtype)
        with use_serial_blas():
            mean, transform = fit_whitening(matrix[sample_rows], weights / weights.sum(), strength)
            matrix[target_rows] = multiply_tall(matrix[target_rows] - mean, transform)
    matrix *= compute_reciprocal(np.linalg.norm(matrix, axis=1, keepdims=True))
    return Space(matrix, space.rows, space.columns, name)


@validate_settings("blend")
def blend_spaces(
    first: Space,
    second: Space,
    nouns: Fraction = 0.6,
    verbs: Fraction = _DEFAULT_VERB_SHARE,
    adjectives: Fraction = _DEFAULT_ADJECTIVE_SHARE,
) -> Space:
    """Join two spaces, so that a cosine is a weighted mean of theirs, with a weight for each part of speech.

    Args:
        first: A dense space.
        second: A dense space.
        nouns: The share of `first` in the cosine of two nouns, or of two rows without a part of speech.
        verbs: The share of `first` in the cosine of two verbs.
        adjectives: The share of `first` in the cosine of two adjectives.

    Returns:
        A space of unit vectors for the rows that both spaces have.

    Raises:
        QueryError: A setting is invalid or cannot apply, a space is sparse, or the spaces have no row in common.
    """
    first.require_dense("blend")
    second.require_dense("blend")
    has_parts_of_speech = first.has_parts_of_speech or second.has_parts_of_speech
    if not has_parts_of_speech and (verbs, adjectives) != (_DEFAULT_VERB_SHARE, _DEFAULT_ADJECTIVE_SHARE):
        raise QueryError(
            f"blend cannot apply verbs={verbs} and adjectives={adjectives}: the rows of {first.name} and "
            f"{second.name} have no parts of speech. Set only nouns, which is then the share for every row."
        )
    joined = join_spaces(first, second)
    matrix = joined.matrix
    share_by_pos = {"n": nouns, "v": verbs, "j": adjectives, None: nouns}
    shares = np.array([share_by_pos[split_word(str(label))[1]] for label in joined.rows], matrix.dtype)
    matrix[:, : len(first.columns)] *= np.sqrt(shares)[:, None]
    matrix[:, len(first.columns) :] *= np.sqrt(1 - shares)[:, None]
    return Space(matrix, joined.rows, joined.columns, f"blend({first.name}, {second.name})")
