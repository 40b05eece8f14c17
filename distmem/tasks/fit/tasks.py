"""Declare `fit`, `expect` and `list verbs`: each task selects its inputs and calls the computation."""

from collections.abc import Iterable, Mapping

from distmem.links.role_definitions import ROLES
from distmem.result import Result
from distmem.runtime.validation import check_top, to_list
from distmem.tasks.context import SpaceArgument, TaskContext, TensorArgument
from distmem.tasks.filters import WHERE_NOTE, WhereArgument, mask_allowed_words
from distmem.tasks.fit.explanation import explain_query
from distmem.tasks.fit.heads import rank_heads_by_fit, rank_heads_by_weight
from distmem.tasks.fit.methods import METHODS
from distmem.tasks.fit.ranking import FitQuery, rank_fillers_by_fit, rank_fillers_by_weight, rank_words, resolve_slot
from distmem.tasks.fit.selection import choose_model, choose_weight_source, load_slot_source
from distmem.tasks.options import reject_option
from distmem.tasks.task import HelpTopic, Task


def run_fit(
    context: TaskContext,
    *,
    words: str | Iterable[str],
    role: str | Iterable[str],
    verb: str,
    space: SpaceArgument | None = None,
    method: str | None = None,
    given: Mapping[str, str] | None = None,
    tensor: TensorArgument | None = None,
) -> Result:
    """Score words in one or more roles of a verb.

    Args:
        context: The memory's tensors and spaces.
        words: The candidate fillers.
        role: The roles or links.
        verb: The head of the slots.
        space: The vectors, or None for the method's own.
        method: A key of `METHODS` or an alias, or None for the default.
        given: The event's other arguments, by role.
        tensor: The source of the slots, or None for the method's own.

    Returns:
        The columns word, role, score, percentile, slot_count and tuple_count, best first. An unknown word has a
        missing score.

    Raises:
        UnknownWordError: `verb` or a word in `given` is unknown.
        QueryError: A role or the method is unknown, or the method would ignore an option.
    """
    model = choose_model(context, method, space, tensor, given=given)
    query = FitQuery(to_list(words), to_list(role), verb, given or {})
    return rank_words(context.create_resolver(), model, query)


def explain_fit(
    context: TaskContext,
    source_count: int | None,
    *,
    words: str | Iterable[str],
    role: str | Iterable[str],
    verb: str,
    space: SpaceArgument | None = None,
    method: str | None = None,
    given: Mapping[str, str] | None = None,
    tensor: TensorArgument | None = None,
) -> Result:
    """Split the scores of `run_fit` into contributions.

    Args:
        context: The memory's tensors and spaces.
        source_count: The maximum number of fillers or verbs listed for each term, or None for all.
        words: The candidate fillers.
        role: The roles or links.
        verb: The head of the slots.
        space: The vectors, or None for the method's own.
        method: A key of `METHODS` or an alias, or None for the default.
        given: The event's other arguments, by role.
        tensor: The source of the slots, or None for the method's own.

    Returns:
        A row for each contribution, with the item's score and its score without the tuple's own count.

    Raises:
        UnknownWordError: `verb` or a word in `given` is unknown.
        QueryError: A role or the method is unknown, or the method would ignore an option.
    """
    model = choose_model(context, method, space, tensor, given=given)
    query = FitQuery(to_list(words), to_list(role), verb, given or {})
    return explain_query(context.create_resolver(), model, query, source_count)


def run_expect(
    context: TaskContext,
    *,
    role: str,
    verb: str,
    top: int | None = 10,
    tensor: TensorArgument | None = None,
    given: Mapping[str, str] | None = None,
    where: WhereArgument | None = None,
    space: SpaceArgument | None = None,
    method: str | None = None,
) -> Result:
    """Rank the words that were observed in a slot by their fit, or by their weight if only a tensor is named.

    Args:
        context: The memory's tensors and spaces.
        role: The role or link.
        verb: The head of the slot.
        top: The maximum number of rows, or None for all.
        tensor: The source of the slot, or None for the method's own.
        given: The event's other arguments, by role.
        where: Conditions on the listed words.
        space: The vectors, or None for the method's own.
        method: A key of `METHODS` or an alias, or None for the default.

    Returns:
        The columns word, score and count, best first; and percentile, unless the scores are weights.

    Raises:
        UnknownWordError: `verb` or a word in `given` is unknown.
        QueryError: The role or the method is unknown, or the method would ignore an option.
    """
    check_top(top)
    resolver = context.create_resolver()
    if weight_source := choose_weight_source(context, method, space, tensor):
        slot_source = load_slot_source(context, context.load_tensor(weight_source))
        is_allowed = mask_allowed_words(context.vocabulary, where)
        slot = resolve_slot(resolver, slot_source, role, verb, given or {})
        return rank_fillers_by_weight(resolver, slot_source, slot, is_allowed, top)
    model = choose_model(context, method, space, tensor, given=given)
    is_allowed = mask_allowed_words(context.vocabulary, where)
    slot = resolve_slot(resolver, model.slot_source, role, verb, given or {})
    return rank_fillers_by_fit(resolver, model, slot, is_allowed, top)


def run_list_verbs(
    context: TaskContext,
    *,
    word: str,
    role: str,
    top: int | None = 10,
    given: Mapping[str, str] | None = None,
    where: WhereArgument | None = None,
    space: SpaceArgument | None = None,
    method: str | None = None,
    tensor: TensorArgument | None = None,
) -> Result:
    """Rank the verbs that were observed with a word in a role by its fit, or by weight if only a tensor is named.

    Args:
        context: The memory's tensors and spaces.
        word: The filler.
        role: The role or link.
        top: The maximum number of rows, or None for all.
        given: The event's other arguments, by role.
        where: Conditions on the listed verbs.
        space: The vectors, or None for the method's own.
        method: A key of `METHODS` or an alias, or None for the default.
        tensor: The source of the slots, or None for the method's own.

    Returns:
        The columns word, score and count, best first; and percentile, unless the scores are weights.

    Raises:
        UnknownWordError: `word` or a word in `given` is unknown.
        QueryError: The role is not a verb's, the role or the method is unknown, or the method would ignore an option.
    """
    check_top(top)
    resolver = context.create_resolver()
    is_allowed = mask_allowed_words(context.vocabulary, where)
    if weight_source := choose_weight_source(context, method, space, tensor):
        reject_option("`given`", given or None, "A ranking of verbs by weight", "Remove it, or set `method`.")
        slot_source = load_slot_source(context, context.load_tensor(weight_source))
        return rank_heads_by_weight(resolver, slot_source, word, role, is_allowed, top)
    model = choose_model(context, method, space, tensor, given=given)
    return rank_heads_by_fit(resolver, model, word, role, given or {}, is_allowed, top)


_SLOT_NOTES = (
    f"ROLE is {', '.join(ROLES)}, or any link.",
    f"METHOD is {', '.join(METHODS)}. The default is density, or with `in SPACE` the classic prototype.",
    "density, probability and pmi take only an unweighted TENSOR. The last two, and frequency, take no SPACE.",
)

FIT = Task(
    "fit",
    run_fit,
    HelpTopic(
        keyword="fit",
        example="fit cop, crook as agent of arrest",
        summary="how well words suit a role",
        syntax="fit WORD, ... as ROLE, ... of VERB [given WORD as ROLE, ...] [by METHOD] [in SPACE] [from TENSOR]",
        notes=_SLOT_NOTES,
    ),
    methods=METHODS,
    explain=explain_fit,
)
EXPECT = Task(
    "expect",
    run_expect,
    HelpTopic(
        keyword="expect",
        example="expect instrument of cut",
        summary="a role's typical fillers",
        syntax="expect ROLE of VERB [given WORD as ROLE, ...] [where CONDITIONS] [top N] [by METHOD] [in SPACE|TENSOR]",
        notes=(*_SLOT_NOTES, WHERE_NOTE, "With only `in TENSOR`, such as lmi(dep), the fillers go by their weight."),
    ),
    methods=METHODS,
)
LIST_VERBS = Task(
    "list_verbs",
    run_list_verbs,
    HelpTopic(
        keyword="list verbs",
        example="list verbs with police as agent",
        summary="the verbs that a noun suits",
        syntax="list verbs with NOUN as ROLE [given WORD as ROLE, ...] [where CONDITIONS] [top N] [by METHOD] "
        "[in SPACE|TENSOR]",
        notes=(*_SLOT_NOTES, WHERE_NOTE, "With only `in TENSOR`, such as lmi(dep), the verbs go by their weight."),
    ),
    methods=[name for name, method in METHODS.items() if method.reads_slots],
)
