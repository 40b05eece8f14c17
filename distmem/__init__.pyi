from ._version import __version__
from .errors import DistmemError, InputError, PipelineError, QueryError, StorageError, UnknownWordError, WorkerError
from .memory import Memory, build, import_file, open
from .operations.parse import parse
from .result import Result
from .spaces.space import Space
from .tensor.tensor import Tensor

__all__ = [
    "DistmemError",
    "InputError",
    "Memory",
    "PipelineError",
    "QueryError",
    "Result",
    "Space",
    "StorageError",
    "Tensor",
    "UnknownWordError",
    "WorkerError",
    "__version__",
    "build",
    "import_file",
    "open",
    "parse",
]
