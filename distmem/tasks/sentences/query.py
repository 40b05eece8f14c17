"""Declare the `score sentence` task, which shows and scores every event of one sentence."""

import numpy as np

from distmem.errors import QueryError
from distmem.result import Result
from distmem.tasks.context import SpaceArgument, TaskContext, TensorArgument
from distmem.tasks.fit.methods import METHODS
from distmem.tasks.fit.percentiles import compute_item_percentiles
from distmem.tasks.fit.selection import choose_model
from distmem.tasks.options import reject_option
from distmem.tasks.sentences.extraction import extract_stimuli
from distmem.tasks.sentences.scoring import score_selections
from distmem.tasks.sentences.selection import Selection, select_argument, select_main_event
from distmem.tasks.task import HelpTopic, Task

_COLUMNS = ("verb", "role", "word", "fit", "percentile", "event_fit", "status")


def run_score_sentence(
    context: TaskContext,
    *,
    sentence: str,
    space: SpaceArgument | None = None,
    method: str | None = None,
    tensor: TensorArgument | None = None,
) -> Result:
    """Find the events of a sentence, and score each argument and each event.

    Args:
        context: The memory's tensors and spaces.
        sentence: The text.
        space: The vectors, or None for the method's own.
        method: A key of `METHODS` or an alias, or None for the default.
        tensor: The source of the slots, or None for the method's own.

    Returns:
        A row for each argument of each event, with the main event first. Without an event, a note says why.

    Raises:
        QueryError: `sentence` is blank or too long, the memory has no pipeline and is not English, or the method is
            unknown or would ignore an option.
        PipelineError: The memory's pipeline is not installed.
    """
    if not isinstance(sentence, str):
        raise QueryError(f"`sentence` must be a string; got {type(sentence).__name__}. Use `score` for a table.")
    model = choose_model(context, method, space, tensor)
    if not model.method.reads_slots:
        advice = "It reads only the noun's frequency. Choose another `method`."
        reject_option("`sentence`", sentence, f"The method {model.method.name}", advice)
    (stimulus,) = extract_stimuli(context, [sentence])
    if not stimulus.forms:
        raise QueryError(stimulus.notes[0])
    if not stimulus.events:
        return Result(_COLUMNS, [], [select_main_event(stimulus).note])

    resolver = context.create_resolver()
    events = score_selections(resolver, model, [Selection(event) for event in stimulus.events])
    pairs = [(index, argument) for index, event in enumerate(stimulus.events) for argument in event.arguments]
    selections = [select_argument(stimulus.events[index], argument) for index, argument in pairs]
    arguments = score_selections(resolver, model, selections)
    rows = zip(
        arguments.verb_words,
        arguments.roles,
        [argument.word for _, argument in pairs],
        arguments.fit.tolist(),
        compute_item_percentiles(model, arguments.targets).tolist(),
        events.fit[np.array([index for index, _ in pairs])].tolist(),
        arguments.statuses.names,
        strict=True,
    )
    notes = list(stimulus.notes)
    notes += [f"{verb}: {note}" for verb, note in zip(events.verb_words, events.statuses.notes, strict=True) if note]
    notes += [note for note in resolver.notes if not any(note in shown for shown in notes)]
    notes.append(f"By {model.method.name}. An argument's `fit` is given the others; the main event is first.")
    return Result(_COLUMNS, rows, notes)


SCORE_SENTENCE = Task(
    "score_sentence",
    run_score_sentence,
    HelpTopic(
        keyword="score sentence",
        example='score sentence "The man was arrested by the police."',
        summary="the events of a sentence, and how plausible they are",
        syntax='score sentence "TEXT" [by METHOD] [in SPACE] [from TENSOR]',
        notes=("Pronouns and names are listed but not scored.", "METHOD is as for fit."),
    ),
    methods=METHODS,
)
