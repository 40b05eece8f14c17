"""Present labelled CP and Tucker decompositions as tensorly's types. Importing this module loads tensorly."""

from collections.abc import Mapping

import numpy as np
from tensorly.cp_tensor import CPTensor
from tensorly.tenalg import multi_mode_dot
from tensorly.tucker_tensor import TuckerTensor

from distmem.tensor.decomposition import MODE_NAMES, Source, TensorDecomposition


class CP(TensorDecomposition[Source], CPTensor):
    """A CP decomposition with labels. It is a tensorly `CPTensor`, and unpacks as `weights, factors`.

    Attributes:
        weights: The weight of each component in descending order, shape (rank,).
    """

    def __init__(
        self, weights: np.ndarray, factors: list[np.ndarray], errors: np.ndarray, tensor: Source, name: str
    ) -> None:
        CPTensor.__init__(self, (weights, factors))
        TensorDecomposition.__init__(self, tensor, name, errors)

    def _get_core(self) -> np.ndarray:
        return self.weights

    def _contract_core(self, vectors: dict[int, np.ndarray]) -> np.ndarray:
        return self.weights * np.prod(list(vectors.values()), axis=0)

    def _compute_scales(self, mode: int) -> np.ndarray:
        return np.sqrt(self.weights)


class Tucker(TensorDecomposition[Source], TuckerTensor):
    """A Tucker decomposition with labels. It is a tensorly `TuckerTensor`, and unpacks as `core, factors`.

    Attributes:
        core: The core tensor, shape (rank, link_rank, rank).
    """

    def __init__(
        self, core: np.ndarray, factors: list[np.ndarray], errors: np.ndarray, tensor: Source, name: str
    ) -> None:
        TuckerTensor.__init__(self, (core, factors))
        TensorDecomposition.__init__(self, tensor, name, errors)

    def _get_core(self) -> np.ndarray:
        return self.core

    def _contract_core(self, vectors: dict[int, np.ndarray]) -> np.ndarray:
        return multi_mode_dot(self.core, list(vectors.values()), list(vectors))

    def _compute_scales(self, mode: int) -> np.ndarray:
        other_modes = tuple(other for other in range(self.core.ndim) if other != mode)
        squared_strengths = np.sum(self.core**2, axis=other_modes)
        return squared_strengths**0.25


def restore_decomposition(arrays: Mapping[str, np.ndarray], tensor: Source, name: str) -> TensorDecomposition[Source]:
    """Rebuild a decomposition from its cached arrays.

    Args:
        arrays: The result of `TensorDecomposition.to_arrays`.
        tensor: The tensor that was decomposed.
        name: The expression that names the decomposition.

    Returns:
        A `CP` if the core is a vector of weights, else a `Tucker`.
    """
    core = arrays["core"]
    factors = [arrays[mode] for mode in MODE_NAMES]
    if core.ndim == 1:
        return CP(core, factors, arrays["errors"], tensor, name)
    return Tucker(core, factors, arrays["errors"], tensor, name)
