"""Score a user's table of whole events or of sentences."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas

from distmem.formats.numbers import is_missing
from distmem.formats.tables.frames import get_column_text
from distmem.links.role_definitions import ROLES
from distmem.numeric.categorical import Categorical
from distmem.tasks.context import TaskContext
from distmem.tasks.fit.events import EventScores, score_events
from distmem.tasks.fit.model import FitModel
from distmem.tasks.fit.percentiles import compute_percentiles
from distmem.tasks.item_columns import append_results, build_evidence_columns, get_labels
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.sentences.extraction import extract_stimuli
from distmem.tasks.sentences.scoring import score_stimuli

_CORE_ROLES = ("agent", "patient")  # these have columns even if no sentence has them


def score_event_table(
    resolver: WordResolver, model: FitModel, table: pandas.DataFrame, columns: Mapping[str, int], *, with_evidence: bool
) -> pandas.DataFrame:
    """Score each row as a whole event.

    Args:
        resolver: Resolves the words.
        model: The method and the parts of the memory that it reads.
        table: The user's events. A blank or missing cell is an absent argument.
        columns: The column index of the verb and of each role.
        with_evidence: Whether to add each argument's percentile.

    Returns:
        A copy of `table` with each event's fit, association and status, and each argument's fit and label.
    """
    verbs = get_column_text(table, columns["verb"])
    arguments = {role: _read_nouns(table, columns[role]) for role in ROLES if role in columns}
    events = score_events(resolver, model, verbs, arguments)
    new_columns = {
        **_build_score_columns(events.scores),
        "status": events.statuses.names,
        "note": events.statuses.notes,
        "verb_word": get_labels(model.vocabulary, events.verb_ids),
        **{f"{role}_word": get_labels(model.vocabulary, word_ids) for role, word_ids in events.argument_ids.items()},
    }
    if with_evidence:
        new_columns |= _build_percentile_columns(model, events.verb_ids, events.scores)
    notes = [*_describe_scores(model, arguments), *resolver.ambiguities]
    return append_results(table, new_columns, events.statuses, notes)


def score_sentence_table(
    context: TaskContext,
    resolver: WordResolver,
    model: FitModel,
    table: pandas.DataFrame,
    columns: Mapping[str, int],
    *,
    with_evidence: bool,
) -> pandas.DataFrame:
    """Score the main event of each row's sentence, or else its target word.

    Args:
        context: The memory, which determines the pipeline.
        resolver: Resolves the words.
        model: The method and the parts of the memory that it reads.
        table: The user's sentences.
        columns: The column index of the sentence, and optionally of the target.
        with_evidence: Whether to add the percentiles, and a target's counts.

    Returns:
        A copy of `table` with each row's fit and status, and the verb and the arguments that were found.

    Raises:
        QueryError: The memory has no pipeline and is not English.
        PipelineError: The memory's pipeline is not installed.
    """
    targets = get_column_text(table, columns["target"]) if "target" in columns else None
    stimuli = extract_stimuli(context, get_column_text(table, columns["sentence"]))
    sentences = score_stimuli(resolver, model, stimuli, targets)
    roles = [role for role, words in sentences.argument_words.items() if role in _CORE_ROLES or any(words)]
    status_columns = {"status": sentences.statuses.names, "note": sentences.statuses.notes}
    word_columns = {
        "verb_word": sentences.verb_words,
        **{f"{role}_word": sentences.argument_words[role] for role in roles},
    }
    if targets is None:
        role_fits = {role: sentences.events.role_fits[role] for role in roles}
        scores = sentences.events._replace(role_fits=role_fits)
        new_columns = {**_build_score_columns(scores), **status_columns, **word_columns}
        if with_evidence:
            verbs = Categorical.from_strings([verb or "" for verb in sentences.verb_words])
            new_columns |= _build_percentile_columns(model, resolver.match_column(verbs, "v").ids, scores)
    else:
        new_columns = {"fit": sentences.fit, **status_columns, "role": sentences.roles, **word_columns}
        if with_evidence:
            new_columns |= build_evidence_columns(model, sentences.targets)
    notes = [*_describe_scores(model, roles), *resolver.ambiguities]
    return append_results(table, new_columns, sentences.statuses, notes)


def _read_nouns(table: pandas.DataFrame, column_index: int) -> list[str]:
    """Return a column's nouns, with a blank for each missing value such as NA."""
    nouns = get_column_text(table, column_index)
    missing_texts = set(filter(is_missing, set(nouns)))
    return ["" if noun in missing_texts else noun for noun in nouns]


def _build_score_columns(scores: EventScores) -> dict[str, object]:
    """Return the fit and association of the events, and the fit of each role, by column name."""
    role_columns = {f"{role}_fit": fits for role, fits in scores.role_fits.items()}
    return {"fit": scores.fit, "association": scores.association, **role_columns}


def _build_percentile_columns(model: FitModel, verb_ids: np.ndarray, scores: EventScores) -> dict[str, object]:
    """Return the percentile of each role's fit, by column name."""
    return {
        f"{role}_percentile": compute_percentiles(model, model.slot_source.get_slots(role), verb_ids, fits)
        for role, fits in scores.role_fits.items()
    }


def _describe_scores(model: FitModel, roles: Iterable[str]) -> list[str]:
    """Return a note on the method and the links of each of `roles`."""
    return [model.describe_scores(model.slot_source.get_slots(role)) for role in roles]
