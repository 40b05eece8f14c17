"""Score a user's table of items, and return the same rows with added columns."""

from collections.abc import Mapping

import numpy as np
import pandas

from distmem.errors import InputError, QueryError
from distmem.formats.tables.frames import describe_row, get_column_text
from distmem.links.role_definitions import ROLES
from distmem.numeric.categorical import Categorical
from distmem.spaces.space import Space
from distmem.tasks.context import SpaceArgument, TaskContext, TensorArgument
from distmem.tasks.event_scoring import score_event_table, score_sentence_table
from distmem.tasks.fit.model import FitModel
from distmem.tasks.fit.scoring import score_items
from distmem.tasks.fit.selection import choose_model
from distmem.tasks.item_columns import append_results, build_evidence_columns, get_labels, to_nullable
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.resolution.statuses import WRONG_POS, Statuses
from distmem.tasks.resolution.tags import Tag, parse_tag, split_tag
from distmem.tasks.similarity.selection import choose_space

_TagGroups = list[tuple[Tag | None, np.ndarray]]  # each value of the pos column, with the indices of its rows


def score_table(
    context: TaskContext,
    table: pandas.DataFrame,
    columns: Mapping[str, int],
    role: str | None = None,
    method: str | None = None,
    space: SpaceArgument | None = None,
    tensor: TensorArgument | None = None,
    *,
    with_evidence: bool = True,
) -> pandas.DataFrame:
    """Score each row of `table` as what `columns` makes it: an argument, a whole event, a sentence or a word pair.

    Args:
        context: The memory's tensors and spaces.
        table: The user's items.
        columns: The column index of each field: verb, noun, role and given roles; verb and roles; sentence and target;
            or word1, word2 and pos.
        role: The role of all rows, instead of a column.
        method: The name of the method, or None for the default.
        space: The vectors, or None for the method's own.
        tensor: The source of the slots. It does not apply to word pairs.
        with_evidence: Whether scores of thematic fit get their percentiles and counts, which take extra time.

    Returns:
        A copy of `table` with the score, status, note and evidence of each row, and a summary in `attrs["notes"]`.

    Raises:
        InputError: A cell holds an unknown role or part of speech.
        QueryError: `tensor` is set for a table of word pairs, or the method would ignore an option.
    """
    resolver = WordResolver(context.vocabulary, suggestions=0)
    if "word1" in columns:
        if tensor is not None:
            raise QueryError(
                f"`tensor` applies to thematic fit only; got {str(tensor)!r}. For word pairs, use `space`."
            )
        return _score_similarity(resolver, choose_space(context, method, space), table, columns)
    model = choose_model(context, method, space, tensor)
    if "sentence" in columns:
        return score_sentence_table(context, resolver, model, table, columns, with_evidence=with_evidence)
    if "noun" in columns:
        return _score_fit(resolver, model, table, columns, role, with_evidence=with_evidence)
    return score_event_table(resolver, model, table, columns, with_evidence=with_evidence)


def _score_similarity(
    resolver: WordResolver, space: Space, table: pandas.DataFrame, columns: Mapping[str, int]
) -> pandas.DataFrame:
    """Append the cosine of each row's two words, with their labels and frequencies."""
    tag_groups = _group_by_tag(table, columns.get("pos"))
    statuses = Statuses(len(table))
    rows = []
    for name in ("word1", "word2"):
        words = Categorical.from_strings(get_column_text(table, columns[name]))
        rows.append(_match_words(resolver, space, words, tag_groups, statuses, f"unknown {name}"))
    labels, frequencies = _describe_space_rows(resolver, space, np.stack(rows))
    new_columns = {
        "similarity": np.where(statuses.has_score, space.compute_paired_cosines(*rows), np.nan),
        "status": statuses.names,
        "note": statuses.notes,
        "word1_word": labels[0],
        "word2_word": labels[1],
        "word1_frequency": to_nullable(frequencies[0]),
        "word2_frequency": to_nullable(frequencies[1]),
    }
    return append_results(table, new_columns, statuses, [f"Cosines in {space.name}.", *resolver.ambiguities])


def _group_by_tag(table: pandas.DataFrame, pos_column: int | None) -> _TagGroups:
    """Group the rows by the tag in `pos_column`; raise `InputError` for a cell that is neither a tag nor blank."""
    if pos_column is None:
        return [(None, np.arange(len(table)))]
    names = Categorical.from_strings(get_column_text(table, pos_column))
    tag_groups = []
    for code, name in enumerate(names.labels):
        indices = np.flatnonzero(names.codes == code)
        tag = parse_tag(name)
        if tag is None and name.strip():
            raise InputError(
                f"{describe_row(table, int(indices[0]))}: the column {table.columns[pos_column]!r} holds {name!r}, "
                "which is no part of speech. Use noun, verb, adjective or a tag such as NN, or rename the column."
            )
        tag_groups.append((tag, indices))
    return tag_groups


def _match_words(
    resolver: WordResolver,
    space: Space,
    words: Categorical,
    tag_groups: _TagGroups,
    statuses: Statuses,
    unknown_status: str,
) -> np.ndarray:
    """Return the row of each word in `space`, and record in `statuses` what is unknown, approximate or in conflict."""
    rows = np.full(len(words), -1)
    for tag, indices in tag_groups:
        group_words = words if len(indices) == len(words) else words.take(indices)
        if tag is not None:
            word_tags = (split_tag(word.strip())[1] or tag for word in group_words.labels)
            conflicts = np.array([word_tag.pos != tag.pos for word_tag in word_tags], bool)[group_words.codes]
            note = "A word's tag contradicts the part of speech of its row."
            statuses.reject_items(indices[conflicts], WRONG_POS, note)
        matches = resolver.match_column(group_words, None, space, tag)
        statuses.record_matches(indices, matches, unknown_status)
        rows[indices] = matches.ids
    return rows


def _describe_space_rows(resolver: WordResolver, space: Space, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the label of each of `rows` and that label's corpus frequency; None and -1 for a row of -1."""
    distinct_rows, inverse = np.unique(rows, return_inverse=True)
    labels = [None if row < 0 else space.rows[row] for row in distinct_rows.tolist()]
    frequencies = np.array([resolver.count_label(label, space) for label in labels], np.int64)
    return np.array(labels, object)[inverse], frequencies[inverse]


def _score_fit(
    resolver: WordResolver,
    model: FitModel,
    table: pandas.DataFrame,
    columns: Mapping[str, int],
    role: str | None,
    *,
    with_evidence: bool,
) -> pandas.DataFrame:
    """Append the thematic fit of each row, with its words' labels and the counts behind it."""
    roles = _read_roles(model, table, columns, role)
    verbs = get_column_text(table, columns["verb"])
    nouns = get_column_text(table, columns["noun"])
    given = {name: get_column_text(table, index) for name, index in columns.items() if name in ROLES}
    scores = score_items(resolver, model, verbs, nouns, roles, given)

    vocabulary = model.vocabulary
    new_columns: dict[str, object] = {
        "fit": scores.values,
        "status": scores.statuses.names,
        "note": scores.statuses.notes,
        "verb_word": get_labels(vocabulary, scores.head_ids),
        "noun_word": scores.list_filler_labels(model),
        **{f"{name}_word": get_labels(vocabulary, word_ids) for name, word_ids in scores.given_ids.items()},
    }
    if with_evidence:
        new_columns |= build_evidence_columns(model, scores)
    descriptions = [model.describe_scores(group.slots) for group in scores.role_groups]
    return append_results(table, new_columns, scores.statuses, [*descriptions, *resolver.ambiguities])


def _read_roles(model: FitModel, table: pandas.DataFrame, columns: Mapping[str, int], role: str | None) -> list[str]:
    """Return the role of each row; raise `InputError` for an unknown one, with its location if it is in a column."""
    roles = [role] * len(table) if role else get_column_text(table, columns["role"])
    for name in filter(str.strip, dict.fromkeys(roles)):
        try:
            model.slot_source.get_slots(name)
        except QueryError as error:
            message = str(error) if role else f"{describe_row(table, roles.index(name))}: {error}"
            raise InputError(message) from None
    return roles
