"""Declare the `stimuli` and `design events` tasks: each selects its inputs and calls the computation."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from distmem.result import Result
from distmem.runtime.validation import check_top, to_list
from distmem.tasks.context import SpaceArgument, TaskContext, TensorArgument
from distmem.tasks.design.candidates import select_candidates
from distmem.tasks.design.events import EVENT_TOLERANCES, design_events
from distmem.tasks.design.matching import Matcher, create_matcher
from distmem.tasks.design.pairs import PAIR_TOLERANCES, design_pairs
from distmem.tasks.design.search import DesignInputs
from distmem.tasks.filters import WHERE_NOTE, WhereArgument, mask_allowed_words
from distmem.tasks.fit.methods import METHODS
from distmem.tasks.fit.model import FitModel
from distmem.tasks.fit.selection import choose_model
from distmem.tasks.task import HelpTopic, Task

if TYPE_CHECKING:
    from distmem.formats.tables.reader import TableSource

_CLASS_SPACE = "syntactic"
_USAGE_SPACE = "usage(dep)"


def run_stimuli(
    context: TaskContext,
    *,
    role: str,
    words: str | Iterable[str],
    top: int = 1,
    within: Mapping[str, float] | None = None,
    where: WhereArgument | None = None,
    space: SpaceArgument | None = None,
    method: str | None = None,
    tensor: TensorArgument | None = None,
    using: "TableSource | None" = None,
    sheet: str | None = None,
) -> Result:
    """Design matched pairs of a good and a poor filler.

    Args:
        context: The memory's tensors and spaces.
        role: The role or link.
        words: The verbs.
        top: The number of pairs for each verb.
        within: The tolerances: "frequency" in log10 units, "length" in letters, and any columns of `using`.
        where: Conditions on the fillers.
        space: The vectors, or None for the method's own.
        method: A key of `METHODS` or an alias, or None for the default.
        tensor: The source of the slots, or None for the method's own.
        using: The user's norms, or None.
        sheet: The worksheet, if `using` is an XLSX file.

    Returns:
        A row for each pair, with the fit and the matched values of both fillers.

    Raises:
        QueryError: The memory has no corpus, an argument is invalid, or the method would ignore an option.
        InputError: `using` cannot be read.
    """
    check_top(top or 0)  # None is invalid here
    context.require_corpus("stimuli")
    matcher = create_matcher(context.vocabulary, PAIR_TOLERANCES, within, using, sheet)
    model = choose_model(context, method, space, tensor)
    slots = model.slot_source.get_slots(role)
    inputs = _load_inputs(context, model, matcher, where, slots.role.filler_pos)
    return design_pairs(context.create_resolver(), inputs, slots, to_list(words), top)


def run_design_events(
    context: TaskContext,
    *,
    words: str | Iterable[str],
    top: int = 1,
    within: Mapping[str, float] | None = None,
    where: WhereArgument | None = None,
    using: "TableSource | None" = None,
    sheet: str | None = None,
) -> Result:
    """Design items with a canonical, a role-reversed and an implausible event.

    Args:
        context: The memory's tensors and spaces.
        words: The verbs.
        top: The number of items for each verb.
        within: The tolerances: "frequency" in log10 units, "length" in letters, and any columns of `using`.
        where: Conditions on the nouns.
        using: The user's norms, or None.
        sheet: The worksheet, if `using` is an XLSX file.

    Returns:
        A row for each item in each condition, with its list, its fit and the matched values of both nouns.

    Raises:
        QueryError: The memory has no corpus, or an argument is invalid.
        InputError: `using` cannot be read.
    """
    check_top(top or 0)  # None is invalid here
    context.require_corpus("design events")
    matcher = create_matcher(context.vocabulary, EVENT_TOLERANCES, within, using, sheet)
    model = choose_model(context, None, None, None)  # the search has thresholds on the scale of the default method
    inputs = _load_inputs(context, model, matcher, where, "n")
    return design_events(context.create_resolver(), inputs, to_list(words), top)


def _load_inputs(
    context: TaskContext, model: FitModel, matcher: Matcher, where: WhereArgument | None, pos: str | None
) -> DesignInputs:
    """Load the evidence on which words of the part of speech `pos` are selected."""
    is_allowed = mask_allowed_words(context.vocabulary, where)
    candidates = select_candidates(context.vocabulary, context.load_space(_USAGE_SPACE), pos)
    return DesignInputs(model, context.load_word_space(_CLASS_SPACE), candidates, matcher, is_allowed)


_MATCHING_SYNTAX = '[within frequency X, length X, COLUMN X] [using "NORMS"] [where CONDITIONS] [top N]'
_MATCHING_NOTE = "The tolerances are in log10 frequency, in letters, and in the units of any COLUMN of the file NORMS."

STIMULI = Task(
    "stimuli",
    run_stimuli,
    HelpTopic(
        keyword="stimuli",
        example="stimuli for patient of eat, read, drive",
        summary="good and poor fillers, matched",
        syntax=f"stimuli for ROLE of VERB, ... {_MATCHING_SYNTAX} [by METHOD]",
        notes=(_MATCHING_NOTE, "`top` is the number of pairs for each verb.", WHERE_NOTE),
    ),
    methods=METHODS,
)
DESIGN_EVENTS = Task(
    "design_events",
    run_design_events,
    HelpTopic(
        keyword="design events",
        example="design events for win, write, build",
        summary="canonical, reversed and implausible events",
        syntax=f"design events for VERB, ... {_MATCHING_SYNTAX}",
        notes=(_MATCHING_NOTE, "`top` is the number of items for each verb.", WHERE_NOTE),
    ),
)
