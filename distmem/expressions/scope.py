"""Resolve expressions against the names of one version of a memory, and memoize the results."""

from collections.abc import Hashable
from functools import cached_property

from distmem.expressions.defaults import define_built_in_spaces, define_imported_spaces
from distmem.expressions.resolver import ResolvedExpression, resolve_expression, to_expression
from distmem.query.nodes import Expression, File, Name, walk_expression
from distmem.storage.store import MemoryStore


class NameScope:
    """The built-in, stored and unsaved names of one version of a memory. Threads may share it.

    Args:
        store: The memory.
        unsaved_names: The initial value of the attribute, which is shared and not copied.

    Attributes:
        unsaved_names: The definitions that a read-only memory could not store. The scopes of all versions of an open
            memory share this dict. Change it with `set_unsaved_name`.
    """

    def __init__(self, store: MemoryStore, unsaved_names: dict[str, str]) -> None:
        self._store = store
        self.unsaved_names = unsaved_names
        self._memo: dict[Hashable, ResolvedExpression] = {}

    @cached_property
    def built_in_definitions(self) -> dict[str, Expression]:
        """The resolved definitions of the built-in spaces, which depend on the size of the corpus."""
        manifest = self._store.manifest
        if manifest.shards:
            return define_built_in_spaces(manifest.tokens, len(self._store.vocabulary.words))
        return define_imported_spaces(bool(manifest.tensors))

    @property
    def definitions(self) -> dict[str, str | Expression]:
        """The resolved definition of every name: a syntax tree if it is built in, and otherwise text.

        A name that the user stored before it was reserved keeps its meaning, and hides the built-in space.
        """
        manifest = self._store.manifest
        stored_names = {*manifest.tensors, *manifest.trained}
        built_in = {name: tree for name, tree in self.built_in_definitions.items() if name not in stored_names}
        return {**built_in, **manifest.names, **self.unsaved_names}

    def resolve_built_in(self, expression: Expression) -> Expression:
        """Resolve an expression of a default query, in which every name is that of a built-in space.

        Args:
            expression: A syntax tree.

        Returns:
            The canonical form.

        Raises:
            QueryError: The expression needs a corpus that the memory lacks.
        """
        return resolve_expression(expression, self._store.manifest, self.built_in_definitions).expression

    def resolve_expression(self, expression: str | Expression) -> ResolvedExpression:
        """Check an expression, and convert it to canonical form.

        Args:
            expression: Text or a syntax tree.

        Returns:
            The canonical form and its kind.

        Raises:
            QueryError: The expression is invalid.
            InputError: A file that it names does not exist.
        """
        memo = self._memo  # read before `definitions`, since `set_unsaved_name` replaces it last
        # A call is not hashable, and its text is not exact: that of `f()` is also that of `f`.
        key = expression if isinstance(expression, str | Name) else (repr(expression),)
        resolved = memo.get(key)
        if resolved is None:
            resolved = resolve_expression(to_expression(expression), self._store.manifest, self.definitions)
            if not has_file_input(resolved.expression):  # a file may be moved or removed
                memo[key] = resolved
        return resolved

    def set_unsaved_name(self, name: str, definition: str | None) -> None:
        """Define or remove a name that lasts only while the memory is open.

        Args:
            name: The name.
            definition: The text of a resolved expression, or None to remove the name if it exists.
        """
        if definition is None:
            self.unsaved_names.pop(name, None)
        else:
            self.unsaved_names[name] = definition
        self._memo = {}


def has_file_input(expression: Expression) -> bool:
    """Test whether an expression depends on anything outside the memory.

    Args:
        expression: A resolved expression.

    Returns:
        Whether any of its nodes is a file.
    """
    return any(isinstance(node, File) for node in walk_expression(expression))
