"""Declare the `score event` task, which scores one whole event."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from distmem.errors import QueryError
from distmem.result import Result
from distmem.tasks.context import SpaceArgument, TaskContext, TensorArgument
from distmem.tasks.contributions import Contribution, build_explanation
from distmem.tasks.fit.events import EVENT_ROLES, EventScores, ScoredEvents, score_events
from distmem.tasks.fit.explanation import explain_query
from distmem.tasks.fit.methods import METHODS
from distmem.tasks.fit.model import FitModel
from distmem.tasks.fit.ranking import FitQuery, validate_given
from distmem.tasks.fit.selection import choose_model
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.task import HelpTopic, Task

_EXAMPLE = "score event arrest given police as agent, man as patient"
_ARGUMENT_NOTE = "An argument's fit is its score given the others."


def run_score_event(
    context: TaskContext,
    *,
    verb: str,
    given: Mapping[str, str] | None = None,
    space: SpaceArgument | None = None,
    method: str | None = None,
    tensor: TensorArgument | None = None,
) -> Result:
    """Score one event and each of its arguments.

    Args:
        context: The memory's tensors and spaces.
        verb: The verb.
        given: The event's arguments, by role.
        space: The vectors, or None for the method's own.
        method: A key of `METHODS` or an alias, or None for the default.
        tensor: The source of the slots, or None for the method's own.

    Returns:
        One row, with the columns verb, fit and association, and ROLE and ROLE_fit for each role.

    Raises:
        UnknownWordError: `verb` or a word in `given` is unknown.
        QueryError: `given` is empty, a role or the method is unknown, or the method would ignore an option.
    """
    resolver = context.create_resolver()
    arguments = _validate_event(resolver, verb, given)
    model = choose_model(context, method, space, tensor, given=arguments)
    events = score_events(resolver, model, [verb], {role: [noun] for role, noun in arguments.items()})

    words = context.vocabulary.words
    scores = events.scores
    row: dict[str, Any] = {"verb": words[events.verb_ids.item()]}
    row |= {role: words[word_ids.item()] for role, word_ids in events.argument_ids.items()}
    row |= {"fit": scores.fit.item(), "association": scores.association.item()}
    row |= {f"{role}_fit": values.item() for role, values in scores.role_fits.items()}
    return Result(list(row), [tuple(row.values())], _list_notes(resolver, model, events))


def explain_event(
    context: TaskContext,
    source_count: int | None,
    *,
    verb: str,
    given: Mapping[str, str] | None = None,
    space: SpaceArgument | None = None,
    method: str | None = None,
    tensor: TensorArgument | None = None,
) -> Result:
    """Split the fit of an event, and that of each of its arguments, into contributions.

    Args:
        context: The memory's tensors and spaces.
        source_count: The maximum number of fillers or verbs listed for each term, or None for all.
        verb: The verb.
        given: The event's arguments, by role.
        space: The vectors, or None for the method's own.
        method: A key of `METHODS` or an alias, or None for the default.
        tensor: The source of the slots, or None for the method's own.

    Returns:
        The rows of `explain fit` for each argument given the others, and then those of the item "event".

    Raises:
        UnknownWordError: `verb` or a word in `given` is unknown.
        QueryError: `given` is empty, a role or the method is unknown, or the method would ignore an option.
    """
    resolver = context.create_resolver()
    arguments = _validate_event(resolver, verb, given)
    model = choose_model(context, method, space, tensor, given=arguments)
    tables = []
    for role, noun in arguments.items():
        others = {other_role: word for other_role, word in arguments.items() if other_role != role}
        tables.append(explain_query(resolver, model, FitQuery([noun], [role], verb, others), source_count))
    rows = [tuple(row) for table in tables for row in table.rows]

    scores = score_events(resolver, model, [verb], {role: [noun] for role, noun in arguments.items()}).scores
    event_item = ("event", _list_event_contributions(model, scores), scores.fit.item(), None)
    rows += map(tuple, build_explanation([event_item], ["without_tuple"], []).rows)
    return Result(tables[-1].columns, rows, [*tables[-1].notes, _ARGUMENT_NOTE])


def _validate_event(resolver: WordResolver, verb: str, given: Mapping[str, str] | None) -> dict[str, str]:
    """Return `given` keyed by standard role names, after checking that it has a word and that all words are known."""
    if not given:
        raise QueryError(f"An event needs at least one argument in `given`, as in: {_EXAMPLE}")
    resolver.require_word(verb, "v")
    return validate_given(resolver, given, [])


def _list_event_contributions(model: FitModel, scores: EventScores) -> list[Contribution]:
    """Split the fit of a single event into equal shares of its arguments' fits, and its difference from their mean."""
    fit = scores.fit.item()
    if np.isnan(fit):
        return []
    shares = {role: values.item() / len(scores.role_fits) for role, values in scores.role_fits.items()}
    contributions = [Contribution("mean", f"{role}_fit", share) for role, share in shares.items()]
    if model.method.compute_given_effect is not None:
        contributions.append(Contribution("soft minimum and share of given", None, fit - sum(shares.values())))
    return contributions


def _list_notes(resolver: WordResolver, model: FitModel, events: ScoredEvents) -> list[str]:
    """Return the notes of a single event: those of its words, the reason for a missing score, and the method."""
    notes = list(resolver.notes)
    if np.isnan(events.scores.fit.item()):
        notes.append(f"The event has no score: {events.statuses.names[0]}.")
    if model.topic_space is None:
        notes.append("Only the method density gives `association`.")
    return [*notes, f"By {model.method.name}. {_ARGUMENT_NOTE}"]


SCORE_EVENT = Task(
    "score_event",
    run_score_event,
    HelpTopic(
        keyword="score event",
        example=_EXAMPLE,
        summary="how plausible a whole event is",
        syntax="score event VERB given WORD as ROLE, ... [by METHOD] [in SPACE] [from TENSOR]",
        notes=(f"ROLE is {', '.join(EVENT_ROLES)}.", "METHOD is as for fit."),
    ),
    methods=METHODS,
    explain=explain_event,
)
