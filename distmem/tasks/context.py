"""Give tasks read-only access to the tensors and spaces of a memory."""

from typing import Any, cast

from distmem.corpus.parsed import ShardText
from distmem.corpus.vocabulary import Vocabulary
from distmem.errors import QueryError
from distmem.expressions.resolver import ResolvedExpression
from distmem.expressions.values import TENSOR
from distmem.expressions.workspace import Workspace
from distmem.links.registry import BASE_SCHEME, OPTIONAL_SCHEMES
from distmem.query.nodes import Call, Expression, Name, walk_expression
from distmem.spaces.axes import PairAxis
from distmem.spaces.space import Space
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tensor.coarguments import CoargumentLift
from distmem.tensor.occurrences import OccurrenceIndex
from distmem.tensor.tensor import Tensor, TensorLike

TensorArgument = str | Expression  # text from Python, or a syntax tree from a query
SpaceArgument = str | Expression | Space


class TaskContext:
    """The view of a memory that a task uses to select its inputs. The task's computation does not see it.

    Args:
        workspace: The expressions over one snapshot of the memory.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @property
    def vocabulary(self) -> Vocabulary:
        """The memory's words."""
        return self._workspace.vocabulary

    @property
    def has_corpus(self) -> bool:
        """Whether the memory was built from text, rather than imported."""
        return self._workspace.has_corpus

    @property
    def schemes(self) -> list[str]:
        """The link schemes that have been counted."""
        return self._workspace.schemes

    @property
    def trained_vectors(self) -> dict[str, dict[str, Any]]:
        """The manifest's entry for each set of trained vectors, by name."""
        return self._workspace.store.manifest.trained

    @property
    def pipeline_description(self) -> dict[str, str] | None:
        """The `name` and `version` of the pipeline that parsed the corpus, or None if the input was not raw text."""
        return self._workspace.store.manifest.pipeline

    def create_resolver(self) -> WordResolver:
        """Create the resolver for the words of one query.

        Returns:
            A resolver with no notes yet.
        """
        return WordResolver(self.vocabulary)

    def require_corpus(self, operation: str) -> None:
        """Check that the memory has a corpus.

        Args:
            operation: What needs the corpus, as the subject of the error message.

        Raises:
            QueryError: The memory was imported.
        """
        self._workspace.require_corpus(operation)

    def read_shard_text(self, shard_index: int) -> ShardText:
        """Read the text of one shard of the stored parse.

        Args:
            shard_index: The shard's position in the corpus.

        Returns:
            Its word forms, and the bounds of its sentences and documents.
        """
        return self._workspace.store.read_shard_text(shard_index)

    def resolve_expression(self, expression: TensorArgument) -> ResolvedExpression:
        """Expand the names and defaults in an expression, without computing it.

        Args:
            expression: Any expression.

        Returns:
            Its canonical form and its kind.

        Raises:
            QueryError: The expression is invalid.
        """
        return self._workspace.resolve_expression(expression)

    def load_tensor(self, expression: TensorArgument) -> TensorLike:
        """Load a tensor or a decomposition of one.

        Args:
            expression: An expression such as `lmi(dep)` or `cp(ppmi(dep))`.

        Returns:
            Its value.

        Raises:
            QueryError: The expression is invalid or names a space.
        """
        return self._workspace.load_tensor(expression)

    def load_plain_tensor(self, expression: TensorArgument) -> Tensor:
        """Load a tensor that is not decomposed.

        Args:
            expression: An expression such as `dep` or `lmi(dep)`.

        Returns:
            Its value.

        Raises:
            QueryError: The expression is invalid, or names a space or a decomposition.
        """
        return self._workspace.load_plain_tensor(expression)

    def load_weighted_tensor(self, tensor: TensorArgument | None, weight: str, scheme: str = "type") -> Tensor:
        """Load the tensor that the user named, or else a task's default.

        Args:
            tensor: The user's expression, or None.
            weight: The default weight. An imported tensor keeps its own.
            scheme: The default scheme; `dep` replaces one that the memory lacks. `type` says most about a relation.

        Returns:
            The tensor.

        Raises:
            QueryError: `tensor` is invalid, or names a space or a decomposition.
        """
        if tensor:
            return self.load_plain_tensor(tensor)
        counts = Name(scheme if scheme in self.schemes else BASE_SCHEME)
        return self.load_plain_tensor(Call(weight, (counts,)) if self.has_corpus else counts)

    def load_occurrence_index(self, tensor: TensorArgument) -> OccurrenceIndex:
        """Load the index from the cells of a tensor to positions in the stored parse.

        Args:
            tensor: An expression for an unweighted tensor.

        Returns:
            The index, which is built on first use.

        Raises:
            QueryError: The tensor's scheme is not a built-in one.
        """
        return self._workspace.load_occurrence_index(tensor)

    def load_coargument_lift(self) -> tuple[CoargumentLift, list[Space]]:
        """Load the model of co-arguments.

        Returns:
            The model, which is built on first use, and the spaces that it was fitted with.

        Raises:
            QueryError: The memory has no corpus.
        """
        return self._workspace.load_coargument_lift()

    def load_built_in_space(self, name: str) -> Space:
        """Load a built-in space, even if a user's name hides it.

        Args:
            name: The name of the space.

        Returns:
            The space.

        Raises:
            QueryError: The memory has no corpus.
        """
        return cast(Space, self._workspace.load_built_in(Name(name)))

    def load_space(self, space: SpaceArgument) -> Space:
        """Load a space.

        Args:
            space: An expression, or a `Space`, which is returned as it is.

        Returns:
            The space.

        Raises:
            QueryError: The expression is invalid or names a tensor.
        """
        return self._workspace.load_space(space)

    def load_word_space(self, space: SpaceArgument) -> Space:
        """Load a space whose rows are single words.

        Args:
            space: An expression or a `Space`.

        Returns:
            The space.

        Raises:
            QueryError: The expression is invalid, names a tensor, or has pairs as its rows.
        """
        word_space = self.load_space(space)
        if isinstance(word_space.rows, PairAxis):
            raise QueryError(f"The rows of {word_space.name} are pairs, but this needs words, as in dep.w1_lw2.")
        return word_space

    def split_space_argument(
        self, space: SpaceArgument | None, tensor: TensorArgument | None
    ) -> tuple[SpaceArgument | None, TensorArgument | None]:
        """Move `space` to `tensor` if it names a tensor, since a query's `in` can introduce either.

        Args:
            space: The `space` argument of a task.
            tensor: Its `tensor` argument.

        Returns:
            The space and the tensor.
        """
        if space is None or isinstance(space, Space) or tensor is not None:
            return space, tensor
        if self.resolve_expression(space).kind == TENSOR:
            return None, space
        return space, None

    def choose_method(self, method: str | None, default: str) -> str:
        """Choose a task's method. The default methods need a corpus, so an imported memory uses the published ones.

        Args:
            method: The user's choice, or None.
            default: The task's default on a memory with a corpus.

        Returns:
            `method`, `default` or "classic".
        """
        return method or (default if self.has_corpus else "classic")

    def find_source_scheme(self, space: SpaceArgument | None) -> str | None:
        """Find the link scheme that a space is derived from.

        Args:
            space: An expression, a `Space` or None.

        Returns:
            The scheme, if the expression reads exactly one and it is a built-in scheme other than `dep`; else None.
        """
        if not space or isinstance(space, Space):
            return None
        nodes = walk_expression(self.resolve_expression(space).expression)
        names = {node.name for node in nodes if isinstance(node, Name)}
        return names.pop() if len(names) == 1 and names.issubset(OPTIONAL_SCHEMES) else None

    def find_form_space(self, space: SpaceArgument) -> str | None:
        """Find the counterpart of a space whose rows are word forms instead of lemmas.

        Args:
            space: An expression or a `Space`.

        Returns:
            "forms" for `offsets`; for trained vectors, the name of those trained with the same settings on forms;
            None if there is no counterpart.
        """
        if isinstance(space, Space):
            return None
        name = str(space).lower()
        trained = self.trained_vectors
        if name not in trained:
            return "forms" if name == "offsets" else None
        form_settings = trained[name]["settings"] | {"unit": "form"}
        return next((other for other, entry in trained.items() if entry["settings"] == form_settings), None)
