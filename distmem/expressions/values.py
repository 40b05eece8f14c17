"""Define the kinds of expression, and the types of their values."""

from pathlib import Path
from typing import Final, Literal, TypeAlias

from distmem.spaces.space import Space
from distmem.tensor.coarguments import CoargumentLift
from distmem.tensor.decomposition import TensorDecomposition
from distmem.tensor.occurrences import OccurrenceIndex
from distmem.tensor.tensor import Tensor

# Messages and the result of `let` show these strings.
Kind = Literal["matrix", "tensor", "decomposed tensor", "index of examples", "model of co-arguments", "file in quotes"]
MATRIX: Final = "matrix"
TENSOR: Final = "tensor"
DECOMPOSED: Final = "decomposed tensor"
INDEX: Final = "index of examples"
LIFT: Final = "model of co-arguments"
FILE: Final = "file in quotes"

# The type of each kind, in the same order.
Value: TypeAlias = Space | Tensor | TensorDecomposition | OccurrenceIndex | CoargumentLift | Path
