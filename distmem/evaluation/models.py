"""Define the models that an evaluation compares, and one model's run on one data set."""

from dataclasses import dataclass

from distmem.evaluation.datasets import Dataset
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext
from distmem.tasks.resolution.resolver import WordResolver

DEFAULT_NAME = "default"  # of the task's default method, and of the method's own space
BASELINE_NAME = "frequency"


@dataclass(frozen=True)
class ModelSpec:
    """A method in a space.

    Attributes:
        method: The name of the method, or None for the task's default.
        space: The space, or None for the method's own.
    """

    method: str | None = None
    space: SpaceArgument | None = None

    @property
    def name(self) -> str:
        """The model's name in results, such as "prototype in word2vec"."""
        space_name = self.space.name if isinstance(self.space, Space) else str(self.space or "")
        if self.method and space_name:
            return f"{self.method} in {space_name}"
        return self.method or space_name or DEFAULT_NAME

    @property
    def is_baseline(self) -> bool:
        """Whether the model predicts from corpus frequencies alone."""
        return self.method == BASELINE_NAME


BASELINE = ModelSpec(BASELINE_NAME)


@dataclass
class EvaluationRun:
    """The inputs and the running count of one model's predictions for one data set.

    Attributes:
        context: The memory's tensors and spaces.
        resolver: The resolver of the items' words.
        dataset: The data set.
        model: The model.
        approximate_count: The number of approximate scores so far.
    """

    context: TaskContext
    resolver: WordResolver
    dataset: Dataset
    model: ModelSpec
    approximate_count: int = 0
