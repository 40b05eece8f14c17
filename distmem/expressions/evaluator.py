"""Compute the value of a resolved expression, through the cache in the memory directory."""

from collections.abc import Collection, Mapping
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path
from typing import cast

from distmem.expressions.cache_keys import compute_key, remove_late_settings
from distmem.expressions.registry import FUNCTIONS, NORM_SETTING
from distmem.expressions.trained import load_trained_vectors, refers_to_trained_vectors
from distmem.expressions.values import INDEX, LIFT, Value
from distmem.query.nodes import Call, Expression, File, Name, View
from distmem.runtime.progress import show_activity
from distmem.runtime.settings import get_settings
from distmem.spaces.factors import Factors
from distmem.spaces.space import Factorization, Space
from distmem.spaces.transforms import normalize_space
from distmem.storage.cache import SpaceCache
from distmem.storage.space_columns import Storable
from distmem.storage.store import MemoryStore
from distmem.tensor.coarguments import CoargumentLift
from distmem.tensor.decomposition import FACTORS, TensorDecomposition
from distmem.tensor.occurrences import OccurrenceIndex
from distmem.tensor.tensor import TENSOR_WEIGHTS, Tensor


class Evaluator:
    """The evaluator of resolved expressions over one version of a memory.

    Resolution has checked the kind of every input, which the casts in this class rely on.

    Args:
        store: The memory.

    Attributes:
        cache: The memory's cache on disk.
    """

    def __init__(self, store: MemoryStore) -> None:
        self._store = store
        self.cache = SpaceCache(store.path)

    def evaluate_expression(self, expression: Expression, *, is_intermediate: bool = False) -> Value:
        """Read the value of an expression from the cache, or compute and cache it.

        Args:
            expression: A resolved expression.
            is_intermediate: Whether the value is only an input of another, and so is cached only if it is slow.

        Returns:
            The value. A space is named by the text of `expression`.

        Raises:
            DistmemError: A function rejects its input, or a file or a part cannot be read.
        """
        match expression:
            case File(path):
                return Path(path)
            case Name(scheme):
                return self._store.load_tensor(scheme)
            case Call(weight, (Name(scheme),), settings) if weight in TENSOR_WEIGHTS:
                return self._store.load_tensor(scheme).weighted(weight, **settings)
            case Call(name, (), settings) if refers_to_trained_vectors(expression, self._store.manifest):
                return load_trained_vectors(self._store, name, **settings).with_name(str(expression))
            case View(owner, factor) if factor in FACTORS:
                decomposition = cast(TensorDecomposition, self.evaluate_expression(owner))
                return decomposition.space(factor).with_name(str(expression))
            case Call() if (unscaled := remove_late_settings(expression)) != expression:
                space = cast(Space, self.evaluate_expression(unscaled, is_intermediate=is_intermediate))
                return _apply_late_settings(space, expression)
        return self._load_or_compute(expression, is_intermediate)

    def _load_or_compute(self, expression: Call | View, is_intermediate: bool) -> Value:
        """Return the cached value of `expression`, computing it first if there is none."""
        key = compute_key(expression, self._store.manifest)
        stored = self.cache.read_entry(key)
        if stored is not None:
            return self._restore_value(stored, expression)

        text = str(expression)
        is_slow = isinstance(expression, Call) and FUNCTIONS[expression.function].is_slow
        value = self._compute_value(expression)
        if isinstance(value, Factorization):
            if not is_slow:  # a transposed factorization, whose factors are cached already
                return value.with_name(text)
            stored = value.factors
        elif isinstance(value, Space):
            if is_slow or not is_intermediate:
                self.cache.write_entry(key, text, value)
            return value.with_name(text)
        else:
            stored = cast(TensorDecomposition | OccurrenceIndex | CoargumentLift, value).to_arrays()
        self.cache.write_entry(key, text, stored)
        return self._restore_value(stored, expression)  # unlike `value`, this does not hold the decomposed matrix

    def _restore_value(self, stored: Storable, expression: Call | View) -> Value:
        """Rebuild a value from its cached arrays. What fold-in needs beside them is recomputed on first use."""
        if isinstance(expression, View) or not expression.inputs:
            return cast(Space, stored)
        if isinstance(stored, Space):
            return stored.with_lazy_weighting(lambda: cast(Space, self._compute_value(expression)))
        load_input = partial(self.evaluate_expression, expression.inputs[0], is_intermediate=True)
        if isinstance(stored, Factors):
            load_source = cache(lambda: cast(Space, load_input()))
            return Factorization(stored, load_source, str(expression))
        if FUNCTIONS[expression.function].gives == INDEX:
            return OccurrenceIndex(**stored)
        if FUNCTIONS[expression.function].gives == LIFT:
            return CoargumentLift(**stored)

        from distmem.tensor.decomposed import restore_decomposition  # defers tensorly

        return restore_decomposition(stored, cast(Tensor, load_input()), str(expression))

    def _compute_value(self, expression: Call | View) -> Value:
        """Evaluate the inputs of `expression`, and apply its function or matricization to them."""
        if isinstance(expression, View):
            with show_activity("Matricizing"):
                tensor = cast(Tensor, self.evaluate_expression(expression.owner))
                return tensor.matricize(expression.name, **expression.settings)

        spec = FUNCTIONS[expression.function]
        settings = expression.settings
        inputs: list[object] = [self.evaluate_expression(node, is_intermediate=True) for node in expression.inputs]
        if not inputs:
            token_settings = _select_settings(settings, get_settings(spec.read_stream))
            settings = _select_settings(settings, settings.keys() - token_settings.keys())
            inputs.append(spec.read_stream(self._store, **token_settings))
        if spec.get_extra_inputs:
            inputs += spec.get_extra_inputs(self._store, expression)
        with nullcontext() if spec.is_slow else show_activity(expression.function):
            return spec.load_function()(*inputs, **settings)


def _apply_late_settings(space: Space, call: Call) -> Space:
    """Rescale and normalize `space`, which is the value of `call` without its late settings."""
    rescale = FUNCTIONS[call.function].rescale
    if rescale:
        space = rescale(space, **_select_settings(call.settings, get_settings(rescale)))
    if NORM_SETTING in call.settings:
        space = normalize_space(space, call.settings[NORM_SETTING])
    return space.with_name(str(call))


def _select_settings(settings: Mapping[str, object], names: Collection[str]) -> dict[str, object]:
    """Return the items of `settings` whose keys are in `names`."""
    return {name: value for name, value in settings.items() if name in names}
