"""Select the method, tensors and spaces that answer a query about thematic fit."""

from collections.abc import Mapping
from dataclasses import replace

from distmem.errors import resolve_choice
from distmem.expressions.values import MATRIX
from distmem.query.nodes import Call, Expression, Name, View
from distmem.query.parser import parse_expression
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext, TensorArgument
from distmem.tasks.fit.methods import METHODS
from distmem.tasks.fit.model import FitMethod, FitModel
from distmem.tasks.fit.slots import SlotSource
from distmem.tasks.options import reject_option, require_unweighted
from distmem.tensor.tensor import Tensor, TensorLike

ALIASES = {"default": "density", "classic": "prototype"}


def choose_model(
    context: TaskContext,
    method: str | None,
    space: SpaceArgument | None,
    tensor: TensorArgument | None,
    *,
    given: Mapping[str, str] | None = None,
) -> FitModel:
    """Choose a method of thematic fit, and load what it reads.

    Args:
        context: The memory's tensors and spaces.
        method: A key of `METHODS` or `ALIASES`, or None for the default.
        space: The vectors, or None for the method's own. If it names a tensor, it stands for `tensor`.
        tensor: The source of the slots, or None for the scheme behind `space` or else the method's own.
        given: The query's given arguments, which are checked only for whether the method reads them.

    Returns:
        The model.

    Raises:
        QueryError: The method is unknown, needs a corpus that the memory lacks, or would ignore an option.
    """
    space, tensor = context.split_space_argument(space, tensor)
    # The constants of `density` are tuned to its own space, so another space gets a method without constants.
    name = context.choose_method(method, "density" if space is None else "prototype")
    fit_method = METHODS[resolve_choice("method of thematic fit", name, METHODS, ALIASES)]

    subject = f"The method {fit_method.name}"
    if not fit_method.reads_vectors:
        reject_option("`space`", space, subject, 'It reads only counts. Remove it, or use `method="prototype"`.')
    if not fit_method.reads_slots:
        advice = "It reads only the noun's frequency. Remove it."
        reject_option("`tensor`", tensor, subject, advice)
        reject_option("`given`", given or None, subject, advice)

    default_scheme = fit_method.default_scheme if fit_method.default_scheme in context.schemes else "dep"
    source = context.load_tensor(tensor or context.find_source_scheme(space) or default_scheme)
    if fit_method.filler_weight is None:
        context.require_corpus(subject)
        require_unweighted(source, subject, 'Or use `method="prototype"`, which reads weights.')
    elif isinstance(source, Tensor) and source.has_counts and source.weight == "counts" and not _is_call(tensor):
        source = source.weighted(fit_method.filler_weight)
    slot_source = load_slot_source(context, source, reads_a2_from_dep=fit_method.reads_a2_from_dep)
    if not fit_method.reads_vectors:
        return FitModel(fit_method, slot_source)

    if space is None:
        space = _choose_default_space(context, fit_method, source.tensor.scheme)
    topic_space, situation_space = (
        None if space_name is None else context.load_built_in_space(space_name)
        for space_name in (fit_method.topic_space, fit_method.situation_space)
    )
    load_lift = None if fit_method.compute_given_effect is None else context.load_coargument_lift
    return FitModel(fit_method, slot_source, context.load_word_space(space), topic_space, situation_space, load_lift)


def choose_weight_source(
    context: TaskContext, method: str | None, space: SpaceArgument | None, tensor: TensorArgument | None
) -> TensorArgument | None:
    """Decide whether `expect` ranks by a tensor's weights instead of a method's scores.

    Args:
        context: The memory's tensors and spaces.
        method: The user's method, or None.
        space: The user's space, or None. It can also name a tensor or a decomposition.
        tensor: The user's tensor, or None.

    Returns:
        The tensor or decomposition, if the user named one and nothing else; `dep` if the user named nothing and the
        memory has no corpus for the default method; and otherwise None.
    """
    if method or isinstance(space, Space):
        return None
    if not space:
        return tensor or (None if context.has_corpus else "dep")
    if tensor or context.resolve_expression(space).kind == MATRIX:
        return None
    return space


def load_slot_source(context: TaskContext, source: TensorLike, *, reads_a2_from_dep: bool = False) -> SlotSource:
    """Pair a tensor with `dep` under the same weighting and shift.

    Args:
        context: The memory's tensors and spaces.
        source: The tensor or decomposition that holds the slots.
        reads_a2_from_dep: See `SlotSource`.

    Returns:
        The source of every role's slots.
    """
    dep = replace(context.load_plain_tensor("dep"), weight=source.tensor.weight, neg=source.tensor.neg)
    return SlotSource(context.vocabulary, source, dep, reads_a2_from_dep)


def _choose_default_space(context: TaskContext, method: FitMethod, scheme: str) -> str | Expression:
    """Return the method's built-in space, or else the classic space lmi(`scheme`).w1_lw2."""
    if method.default_space is not None:
        return method.default_space
    if scheme == "role" or scheme not in context.schemes:  # roles alone make poor vectors
        scheme = "dep"
    tensor = Call("lmi", (Name(scheme),)) if context.has_corpus else Name(scheme)  # an import is weighted already
    return View(tensor, "w1_lw2")


def _is_call(tensor: TensorArgument | None) -> bool:
    """Return whether `tensor` states its weighting, as counts(dep) does and dep does not."""
    expression = parse_expression(tensor) if isinstance(tensor, str) else tensor
    return isinstance(expression, Call)
