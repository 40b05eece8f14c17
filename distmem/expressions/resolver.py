"""Check an expression before any computation starts, and convert it to the canonical form that the cache uses."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from distmem.errors import InputError, QueryError, make_no_corpus_error, make_unknown_name_error
from distmem.expressions.defaults import BUILT_IN_SPACES
from distmem.expressions.registry import FUNCTIONS, NORM_SETTING
from distmem.expressions.trained import load_trained_vectors, refers_to_trained_vectors
from distmem.expressions.values import DECOMPOSED, FILE, MATRIX, TENSOR, Kind
from distmem.links.registry import BASE_SCHEME, OPTIONAL_SCHEMES
from distmem.query.nodes import Call, Expression, File, Name, View, walk_expression
from distmem.query.parser import MAX_NESTING, parse_expression
from distmem.runtime.settings import check_settings, get_settings
from distmem.spaces.trainers import TRAINERS
from distmem.storage.manifest import IMPORTED, Manifest
from distmem.tensor.decomposition import FACTORS
from distmem.tensor.tensor import MATRICIZATIONS, TENSOR_WEIGHTS, check_tensor_weight, select_matrix_cells

# The names of what a memory may lack, each with the command that adds it.
OPTIONAL_PARTS = {
    **{scheme: f"distmem add MEMORY --links {scheme}" for scheme in OPTIONAL_SCHEMES},
    **{method: f"distmem train MEMORY {method}" for method in TRAINERS},
}


class ResolvedExpression(NamedTuple):
    """A checked expression in canonical form.

    Attributes:
        expression: The syntax tree, with names expanded, file paths absolute, and default settings omitted.
        kind: The kind of its value.
    """

    expression: Expression
    kind: Kind

    def require_kind(self, kind: Kind) -> Expression:
        """Check the kind of the value. A decomposed tensor is accepted as a matrix: the space of its words.

        Args:
            kind: The expected kind.

        Returns:
            A resolved expression of that kind.

        Raises:
            QueryError: The value is of another kind.
        """
        if self.kind == kind:
            return self.expression
        if self.kind == DECOMPOSED and kind == MATRIX:
            return View(self.expression, "words")
        example = f", such as {self.expression}.w1_lw2" if self.kind == TENSOR and kind == MATRIX else ""
        raise QueryError(f"{self.expression} is a {self.kind}, but this needs a {kind}{example}.")


def to_expression(expression: str | Expression) -> Expression:
    """Parse text, and pass a syntax tree through.

    Args:
        expression: Text or a syntax tree.

    Returns:
        The syntax tree.

    Raises:
        QueryError: The text has a syntax error.
    """
    return expression if isinstance(expression, Expression) else parse_expression(expression)


def resolve_expression(
    expression: Expression, manifest: Manifest, names: Mapping[str, str | Expression]
) -> ResolvedExpression:
    """Resolve a user's expression.

    Args:
        expression: The syntax tree.
        manifest: The version of the memory.
        names: The resolved definitions of the built-in and the user's names.

    Returns:
        The canonical form and its kind.

    Raises:
        QueryError: A name, an input or a setting is invalid, or a setting would have no effect.
        InputError: A file does not exist.
    """
    return _Resolver(manifest, names, rejects_unused_settings=True).resolve_node(expression)


def resolve_definition(definition: str | Expression, manifest: Manifest) -> ResolvedExpression:
    """Resolve the definition of a name or of a cache entry.

    It was resolved when it was stored, so it holds no defined name. An earlier release may have accepted a setting
    that has no effect, so such a setting is not rejected.

    Args:
        definition: The definition, as text or a syntax tree.
        manifest: The version of the memory.

    Returns:
        The canonical form and its kind.

    Raises:
        QueryError: The definition is not valid in this version of the memory.
        InputError: A file no longer exists.
    """
    return _Resolver(manifest, {}, rejects_unused_settings=False).resolve_node(to_expression(definition))


@dataclass(frozen=True)
class _Resolver:
    """One recursive resolution, with the names that are in scope."""

    manifest: Manifest
    names: Mapping[str, str | Expression]
    rejects_unused_settings: bool

    def resolve_node(self, node: Expression) -> ResolvedExpression:
        """Resolve any node."""
        match node:
            case File():
                return _resolve_file(node)
            case Name():
                return self._resolve_name(node)
            case Call():
                return self._resolve_call(node)
            case View():
                return self._resolve_view(node)

    def _resolve_name(self, node: Name) -> ResolvedExpression:
        """Resolve a defined name, a tensor, or a call without arguments."""
        name = node.name
        if name in self.names:
            definition = self.names[name]
            if isinstance(definition, str):
                return resolve_definition(definition, self.manifest)
            # Checking a built-in space would import the libraries that compute it.
            return ResolvedExpression(definition, MATRIX)
        if name in self.manifest.tensors:
            return ResolvedExpression(node, TENSOR)
        return self._resolve_call(Call(name))

    def _resolve_view(self, view: View) -> ResolvedExpression:
        """Resolve a tensor's matricization or a decomposition's factor."""
        owner, kind = self.resolve_node(view.owner)
        if kind == TENSOR:
            if view.name not in MATRICIZATIONS:
                raise make_unknown_name_error("matricization", view.name, MATRICIZATIONS)
            parameters = get_settings(select_matrix_cells)
        elif kind == DECOMPOSED:
            if view.name not in FACTORS:
                raise make_unknown_name_error("factor", view.name, FACTORS)
            parameters = {}
        else:
            raise QueryError(f"{owner} is a {kind}; only a tensor takes .{view.name}.")
        settings = check_settings(view.name, parameters, view.settings)
        return ResolvedExpression(View(owner, view.name, settings), MATRIX)

    def _resolve_call(self, call: Call) -> ResolvedExpression:
        """Resolve a call of a registered function, or trained vectors."""
        name = call.function
        if refers_to_trained_vectors(call, self.manifest):
            return self._resolve_trained_vectors(call)
        self._check_function_name(name)
        inputs = [self.resolve_node(node) for node in call.inputs]
        input_kinds = _list_input_kinds(name, len(inputs))
        if name in TENSOR_WEIGHTS and inputs[0].kind == TENSOR:
            return self._resolve_tensor_weight(call, inputs[0].expression)

        spec = FUNCTIONS[name]
        settings = check_settings(name, spec.load_settings(), call.settings)
        input_nodes = tuple(resolved.require_kind(kind) for resolved, kind in zip(inputs, input_kinds, strict=True))
        canonical = Call(name, input_nodes, settings)
        _check_add_context(canonical)
        if self.rejects_unused_settings:
            _reject_unused_settings(canonical, call.settings)
        if len(list(walk_expression(canonical))) > MAX_NESTING:
            raise QueryError(f"With its names expanded, the expression has more than {MAX_NESTING} parts.")
        return ResolvedExpression(canonical, spec.gives)

    def _resolve_trained_vectors(self, call: Call) -> ResolvedExpression:
        """Resolve the name of trained vectors or of the imported matrix, with any settings."""
        takes_no_settings = call.function == IMPORTED and self.rejects_unused_settings
        parameters = {} if takes_no_settings else get_settings(load_trained_vectors)
        settings = check_settings(call.function, parameters, call.settings)
        return ResolvedExpression(Call(call.function, (), settings), MATRIX)

    def _resolve_tensor_weight(self, call: Call, tensor: Expression) -> ResolvedExpression:
        """Resolve `call`, which applies a weight to the resolved expression `tensor`."""
        if not isinstance(tensor, Name):
            raise QueryError(f"{tensor} is weighted already.")
        if not self.manifest.shards:
            raise QueryError(
                f"An imported tensor has weights and no counts, so {call} cannot be computed. Use {BASE_SCHEME}."
            )
        if call.function == "counts" and not call.settings:
            return ResolvedExpression(tensor, TENSOR)
        settings = check_tensor_weight(call.function, call.settings)
        return ResolvedExpression(Call(call.function, (tensor,), settings), TENSOR)

    def _check_function_name(self, name: str) -> None:
        """Raise `QueryError` unless `name` is a function that this memory can evaluate."""
        manifest = self.manifest
        reads_corpus = name in FUNCTIONS and FUNCTIONS[name].reads_corpus
        if not manifest.shards and (reads_corpus or name in OPTIONAL_PARTS or name in BUILT_IN_SPACES):
            raise make_no_corpus_error(name)
        if name == BASE_SCHEME and not manifest.tensors:
            raise QueryError("This needs a tensor, and this memory was imported from a matrix.")
        if name in FUNCTIONS:
            return
        value_names = [*self.names, *manifest.tensors, *manifest.trained]
        if name in value_names:
            raise QueryError(f"{name} is not a function, so it takes nothing in brackets.")
        if name in OPTIONAL_PARTS:
            raise QueryError(f"This memory has no {name} yet. Run: {OPTIONAL_PARTS[name]}")
        raise make_unknown_name_error("space, tensor or function", name, [*value_names, *FUNCTIONS])


def _resolve_file(file: File) -> ResolvedExpression:
    """Check that `file` exists, and make its path absolute."""
    path = Path(file.path).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {file.path!r}.")
    return ResolvedExpression(File(str(path.resolve())), FILE)


def _list_input_kinds(function_name: str, input_count: int) -> list[Kind]:
    """Return the expected kind of each input, or raise `QueryError` if the function takes another number."""
    spec = FUNCTIONS[function_name]
    kinds = list(spec.inputs)
    if spec.repeats_input:
        kinds += kinds[-1:] * (input_count - len(kinds))
    if len(kinds) != input_count:
        expected = " and ".join(f"a {kind}" for kind in spec.inputs) or "only settings"
        raise QueryError(f"{function_name} takes {expected}, as in {spec.example}.")
    return kinds


def _check_add_context(call: Call) -> None:
    """Raise `QueryError` if `call` adds context vectors although no window matrix is among its inputs."""
    if not call.settings.get("add_context"):
        return
    if not any(isinstance(node, Call) and node.function == "window" for node in walk_expression(call)):
        raise QueryError("add_context needs the same words as rows and columns, as in svd(ppmi(window), ...).")


def _reject_unused_settings(call: Call, user_settings: Mapping[str, object]) -> None:
    """Raise `QueryError` if the resolved `call`, or a setting that the user passed to it, could have no effect."""
    if call.function == "window" and "sub" not in call.settings:
        for key in ("threshold", "seed"):
            if key in user_settings:
                raise QueryError(f"In window, {key} applies only to subsampling. Add sub=dirty or sub=clean.")
    if call.function == "passage" and call.settings.get("threshold") == 1 and "seed" in user_settings:
        raise QueryError("In passage, seed applies only to subsampling. Lower threshold.")
    if call.function == "counts":
        for node in walk_expression(call.inputs[0]):
            if isinstance(node, Call) and not _is_count_preserving(node):
                raise QueryError(f"counts cannot undo {node}. Name the matrix of counts itself.")


def _is_count_preserving(call: Call) -> bool:
    """Return whether the result of `call` holds raw counts if its inputs do."""
    spec = FUNCTIONS.get(call.function)
    return spec is not None and spec.keeps_counts and NORM_SETTING not in call.settings
