"""Score a : b :: c : d from the cosines between its four words."""

import numpy as np

from distmem.numeric.arrays import compute_reciprocal

_THREE_COS_MUL_EPSILON = 0.001
_MIN_COSINE_DISTANCE = 1e-6  # the offset between closer vectors is rounding error


def compute_three_cos_add(ad: np.ndarray, bd: np.ndarray, cd: np.ndarray) -> np.ndarray:
    """Compute 3CosAdd: cos(b, d) + cos(c, d) - cos(a, d) (Mikolov, Yih and Zweig 2013).

    Args:
        ad: The cosine of a with each candidate d; shape (n,).
        bd: The cosine of b with each candidate; shape (n,).
        cd: The cosine of c with each candidate; shape (n,).

    Returns:
        The scores; shape (n,).
    """
    return bd + cd - ad


def compute_three_cos_mul(ad: np.ndarray, bd: np.ndarray, cd: np.ndarray) -> np.ndarray:
    """Compute 3CosMul: cos(b, d) × cos(c, d) / (cos(a, d) + ε) (Levy and Goldberg 2014).

    Args:
        ad: The cosine of a with each candidate d, rescaled by `scale_cosines`; shape (n,).
        bd: The rescaled cosine of b with each candidate; shape (n,).
        cd: The rescaled cosine of c with each candidate; shape (n,).

    Returns:
        The scores; shape (n,).
    """
    return bd * cd / (ad + _THREE_COS_MUL_EPSILON)


def scale_cosines(cosines: np.ndarray) -> np.ndarray:
    """Map cosines from [-1, 1] to [0, 1], in place, since a batch of them is large.

    Args:
        cosines: A float array of any shape, which is overwritten.

    Returns:
        `cosines`.
    """
    cosines += 1
    cosines /= 2
    return cosines


def compute_offset_cosine(
    *, ab: np.ndarray, ac: np.ndarray, ad: np.ndarray, bc: np.ndarray, bd: np.ndarray, cd: np.ndarray
) -> np.ndarray:
    """Compute cos(b - a, d - c) for unit vectors: PairDirection in Levy and Goldberg (2014).

    Args:
        ab: The cosine of a with b in each analogy; shape (n,).
        ac: The cosine of a with c; shape (n,).
        ad: The cosine of a with d; shape (n,).
        bc: The cosine of b with c; shape (n,).
        bd: The cosine of b with d; shape (n,).
        cd: The cosine of c with d; shape (n,).

    Returns:
        The cosines, with 0 if an offset is the zero vector, and NaN if an input is NaN; shape (n,).
    """
    dot_product = bd - bc - ad + ac
    squared_norms = (2 - 2 * ab) * (2 - 2 * cd)
    has_offsets = np.minimum(1 - ab, 1 - cd) > _MIN_COSINE_DISTANCE
    return dot_product * compute_reciprocal(np.sqrt(np.where(has_offsets, squared_norms, 0)))
