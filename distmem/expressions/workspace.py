"""Load the tensors and spaces of a memory by expression."""

from functools import partial
from typing import cast

from distmem.corpus.vocabulary import Vocabulary
from distmem.expressions.cache_keys import compute_key
from distmem.expressions.defaults import DEFAULT_COARGUMENTS
from distmem.expressions.evaluator import Evaluator
from distmem.expressions.resolver import ResolvedExpression, to_expression
from distmem.expressions.scope import NameScope, has_file_input
from distmem.expressions.value_cache import ValueCache
from distmem.expressions.values import DECOMPOSED, MATRIX, TENSOR, Value
from distmem.query.nodes import Call, Expression
from distmem.spaces.space import Space
from distmem.storage.store import MemoryStore
from distmem.tensor.coarguments import CoargumentLift
from distmem.tensor.decomposition import TensorDecomposition
from distmem.tensor.occurrences import OccurrenceIndex
from distmem.tensor.tensor import Tensor

_MAX_LOADED_VALUES = 12


class Workspace:
    """The expressions over one version of a memory. Threads may share it.

    Every method takes an expression as text or as a syntax tree.

    Args:
        store: The memory.
        unsaved_names: The unsaved names of the workspace of an earlier version, to share with it.

    Attributes:
        store: The memory.
        scope: Its names.
        loaded_values: The most recently used values.
    """

    def __init__(self, store: MemoryStore, unsaved_names: dict[str, str] | None = None) -> None:
        self.store = store
        self.scope = NameScope(store, {} if unsaved_names is None else unsaved_names)
        self.loaded_values = ValueCache(_MAX_LOADED_VALUES)
        self._evaluator = Evaluator(store)

    @property
    def unsaved_names(self) -> dict[str, str]:
        """The definitions that a read-only memory could not store."""
        return self.scope.unsaved_names

    @property
    def has_corpus(self) -> bool:
        """Whether the memory was built from a corpus, as opposed to imported."""
        return bool(self.store.manifest.shards)

    @property
    def schemes(self) -> list[str]:
        """The link schemes that have a tensor."""
        return list(self.store.manifest.tensors)

    @property
    def vocabulary(self) -> Vocabulary:
        """The words, with their frequencies and forms."""
        return self.store.vocabulary

    def require_corpus(self, operation: str) -> None:
        """Check that the memory holds a parse.

        Args:
            operation: What needs it, as the subject of the error message.

        Raises:
            QueryError: The memory was imported.
        """
        self.store.require_corpus(operation)

    def resolve_expression(self, expression: str | Expression) -> ResolvedExpression:
        """Check an expression without computing it.

        Args:
            expression: Any expression.

        Returns:
            The canonical form and its kind.

        Raises:
            QueryError: The expression is invalid.
            InputError: A file that it names does not exist.
        """
        return self.scope.resolve_expression(expression)

    def evaluate_expression(self, expression: str | Expression) -> Value:
        """Resolve an expression and load its value.

        Args:
            expression: An expression of any kind.

        Returns:
            The value.

        Raises:
            DistmemError: The expression is invalid or cannot be computed.
        """
        return self.load_value(self.resolve_expression(expression).expression)

    def prepare_expression(self, expression: Expression) -> None:
        """Compute an expression and store it in the memory's cache.

        Args:
            expression: An expression in which every name is that of a built-in space or a tensor.

        Raises:
            StorageError: The result, or a space that it is derived from, could not be written.
        """
        cache = self._evaluator.cache
        cache.write_error = None
        self.load_built_in(expression)
        if cache.write_error is not None:
            raise cache.write_error

    def load_space(self, space: str | Expression | Space) -> Space:
        """Load a space.

        Args:
            space: An expression for a matrix or a decomposed tensor, or a space, which is returned as it is.

        Returns:
            The space.

        Raises:
            QueryError: The expression is invalid or of another kind.
        """
        if isinstance(space, Space):
            return space
        return cast(Space, self.load_value(self.resolve_expression(space).require_kind(MATRIX)))

    def load_tensor(self, expression: str | Expression) -> Tensor | TensorDecomposition:
        """Load a tensor or a decomposition of one.

        Args:
            expression: An expression such as `lmi(dep)` or `cp(ppmi(dep))`.

        Returns:
            The tensor or the decomposition.

        Raises:
            QueryError: The expression is invalid or of another kind.
        """
        resolved = self.resolve_expression(expression)
        node = resolved.expression if resolved.kind == DECOMPOSED else resolved.require_kind(TENSOR)
        return cast("Tensor | TensorDecomposition", self.load_value(node))

    def load_plain_tensor(self, expression: str | Expression) -> Tensor:
        """Load a tensor that is not decomposed.

        Args:
            expression: An expression such as `lmi(dep)`.

        Returns:
            The tensor.

        Raises:
            QueryError: The expression is invalid or of another kind.
        """
        return cast(Tensor, self.load_value(self.resolve_expression(expression).require_kind(TENSOR)))

    def load_occurrence_index(self, tensor: str | Expression) -> OccurrenceIndex:
        """Load the index from a tensor's cells to the stored parse.

        Args:
            tensor: An expression for a tensor, such as `dep`.

        Returns:
            The index.

        Raises:
            QueryError: The expression is not a tensor of a built-in scheme, or the memory has no corpus.
        """
        return cast(OccurrenceIndex, self.evaluate_expression(Call("occurrences", (to_expression(tensor),))))

    def load_coargument_lift(self) -> tuple[CoargumentLift, list[Space]]:
        """Load the model of co-arguments that the default method of thematic fit reads.

        Returns:
            The model, which is built from the stored parse if the cache lacks it, and the spaces of its features.

        Raises:
            QueryError: The memory has no corpus.
        """
        lift = cast(CoargumentLift, self.load_built_in(DEFAULT_COARGUMENTS))
        return lift, [cast(Space, self.load_built_in(space)) for space in DEFAULT_COARGUMENTS.inputs]

    def load_built_in(self, expression: Expression) -> Value:
        """Load a value that a default query needs, even if a user's name hides one of its spaces.

        Args:
            expression: An expression in which every name is that of a built-in space.

        Returns:
            The value.

        Raises:
            QueryError: The memory has no corpus.
        """
        return self.load_value(self.scope.resolve_built_in(expression))

    def load_value(self, expression: Expression) -> Value:
        """Load a value from RAM or from the memory's cache, or compute it.

        Args:
            expression: A resolved expression.

        Returns:
            The value.

        Raises:
            DistmemError: The value cannot be computed.
        """
        key = compute_key(expression, self.store.manifest) if has_file_input(expression) else str(expression)
        return self.loaded_values.get_or_compute(key, partial(self._evaluate_and_name, expression))

    def _evaluate_and_name(self, expression: Expression) -> Value:
        """Evaluate `expression`. A built-in space gets its short name, which notes and messages show."""
        value = self._evaluator.evaluate_expression(expression)
        if isinstance(value, Space) and self.has_corpus:
            for name, definition in self.scope.built_in_definitions.items():
                if expression == definition:
                    return value.with_name(name)
        return value
