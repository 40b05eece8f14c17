"""Run the plot queries. Importing this module loads neither matplotlib nor pandas."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from distmem.errors import QueryError
from distmem.plotting.plot import Plot, check_image_path
from distmem.query.nodes import Name
from distmem.result import Result
from distmem.runtime.validation import to_list
from distmem.tasks.categories import cluster_words, resolve_word_list
from distmem.tasks.context import SpaceArgument, TaskContext
from distmem.tasks.pairs import PairsArgument, parse_pairs
from distmem.tasks.similarity.selection import choose_space

if TYPE_CHECKING:
    from distmem.evaluation.datasets import DatasetSource

_ARROW_SPACE = Name("offsets")


def run_plot(
    context: TaskContext,
    words: str | Iterable[str],
    to: str | os.PathLike[str] | None = None,
    into: int | None = None,
    space: SpaceArgument | None = None,
    method: str | None = None,
) -> Plot:
    """Draw words on the plane of their first two principal components.

    Args:
        context: The memory's tensors and spaces.
        words: The words to draw. Unknown ones are skipped, with a note.
        to: A PNG, SVG or PDF file to write.
        into: The number of clusters to colour the words by.
        space: The vectors, or None for the method's own.
        method: A method of similarity, or None for the default.

    Returns:
        The map, with the columns `word`, `x`, `y` and, with `into`, `cluster`.

    Raises:
        QueryError: Too few or too many of the words are known, or `to` has another extension.
    """
    from distmem.plotting.maps import draw_word_map  # defers matplotlib

    word_space = choose_space(context, method, space)
    resolver = context.create_resolver()
    word_list = to_list(words)
    rows = resolve_word_list(resolver, word_space, word_list)
    clusters = None
    if into is not None:
        cluster_numbers = cluster_words(resolver, word_space, word_list, into)["cluster"]
        clusters = {row: number for row, number in zip(rows, cluster_numbers, strict=True) if row is not None}
    return draw_word_map(resolver, word_space, rows, clusters=clusters).save(to)


def run_plot_arrows(
    context: TaskContext,
    pairs: PairsArgument,
    to: str | os.PathLike[str] | None = None,
    space: SpaceArgument | None = None,
    method: str | None = None,
) -> Plot:
    """Draw a map of word pairs, with an arrow from each first word to its second.

    Args:
        context: The memory's tensors and spaces.
        pairs: One pair or several, in any form that `parse_pairs` takes.
        to: A PNG, SVG or PDF file to write.
        space: The vectors. The default method uses `offsets`.
        method: A method of similarity, or None for the default.

    Returns:
        The map, with the columns `word`, `x` and `y`.

    Raises:
        QueryError: `pairs` is malformed, too few or too many of the words are known, or `to` has another extension.
    """
    from distmem.plotting.maps import draw_word_map  # defers matplotlib

    if space is None and str(method or "default").lower() == "default":
        space = _ARROW_SPACE
    word_space = choose_space(context, method, space)
    resolver = context.create_resolver()
    arrows = [
        (resolver.find_row(word_space, first), resolver.find_row(word_space, second))
        for first, second in parse_pairs(pairs)
    ]
    rows = [row for arrow in arrows for row in arrow]
    return draw_word_map(resolver, word_space, rows, arrows=arrows).save(to)


def run_plot_slot(
    fillers: Result,
    role: str,
    verb: str,
    to: str | os.PathLike[str] | None = None,
    given: Mapping[str, str] | None = None,
) -> Plot:
    """Draw the best fillers of a slot.

    Args:
        fillers: The result of `expect` for `role`, `verb` and `given`.
        role: The slot's role, for the title.
        verb: The slot's verb, for the title.
        to: A PNG, SVG or PDF file to write.
        given: The event's other arguments by role, for the title.

    Returns:
        A dot plot, with the rows of `fillers`.

    Raises:
        QueryError: There are no fillers or too many, or `to` has another extension.
    """
    from distmem.plotting.charts import draw_fillers  # defers matplotlib

    context_text = "".join(f", given {word} as {given_role}" for given_role, word in (given or {}).items())
    return draw_fillers(fillers, f"The {role} of {verb}{context_text}").save(to)


def run_plot_spectrum(context: TaskContext, space: SpaceArgument, to: str | os.PathLike[str] | None = None) -> Plot:
    """Draw the singular values of an SVD, or the component strengths of another factorization.

    Args:
        context: The memory's tensors and spaces.
        space: An `svd`, `nmf` or `plsa` space.
        to: A PNG, SVG or PDF file to write.

    Returns:
        A line plot, with the columns `dimension` and `value`.

    Raises:
        QueryError: `space` is not a factorization, or `to` has another extension.
    """
    from distmem.plotting.charts import draw_spectrum  # defers matplotlib

    return draw_spectrum(context.load_space(space)).save(to)


def run_plot_ratings(
    context: TaskContext,
    dataset: "DatasetSource | Sequence[DatasetSource]",
    to: str | os.PathLike[str] | None = None,
    space: SpaceArgument | None = None,
    method: str | None = None,
    *,
    data: str | os.PathLike[str] | None = None,
    role: str | None = None,
    columns: Mapping[str, Hashable] | None = None,
    task: str | None = None,
    given: str | Iterable[str] | None = None,
    sheet: str | None = None,
) -> Plot:
    """Draw one model's scores against human ratings.

    Args:
        context: The memory's tensors and spaces.
        dataset: A catalogue name, a path or a DataFrame, or a list of these.
        to: A PNG, SVG or PDF file to write.
        space: The vectors, or None for the method's own.
        method: The name of the method, or None for the default.
        data: A directory that holds the named sets, which are otherwise downloaded.
        role: The role of all items in the user's tables.
        columns: Column names by meaning in the user's tables.
        task: The task, for a table that has several interpretations.
        given: The names of the columns that hold given arguments, or "none".
        sheet: The worksheet of an XLSX file.

    Returns:
        A scatter plot for each rated set, with the columns `dataset`, `item`, `rating` and `score`.

    Raises:
        InputError: A data set cannot be read, or an option does not apply to it.
        QueryError: Several methods or spaces are named, no set has ratings, or `to` has another extension.
    """
    from distmem.evaluation.queries import run_comparison  # defers pandas
    from distmem.formats.tables.options import parse_table_options  # defers the corpus readers
    from distmem.plotting.charts import draw_ratings  # defers matplotlib

    if len(to_list(method)) > 1 or len(to_list(space)) > 1:
        raise QueryError("plot_ratings draws one model, so it takes one method and one space. Use plot_models.")
    table_options = parse_table_options(task, columns, role, given, sheet)
    comparison = run_comparison(context, dataset, method, space, table_options, data=data)
    return draw_ratings(comparison.metrics, comparison.items).save(to)


def run_plot_models(
    context: TaskContext,
    datasets: "DatasetSource | Sequence[DatasetSource]",
    to: str | os.PathLike[str] | None = None,
    spaces: SpaceArgument | Iterable[SpaceArgument] | None = None,
    methods: str | Iterable[str] | None = None,
    *,
    data: str | os.PathLike[str] | None = None,
    role: str | None = None,
    columns: Mapping[str, Hashable] | None = None,
    task: str | None = None,
    given: str | Iterable[str] | None = None,
    sheet: str | None = None,
) -> Plot:
    """Draw each model's metric on each data set, with its interval.

    Args:
        context: The memory's tensors and spaces.
        datasets: A catalogue name, a path or a DataFrame, or a list of these.
        to: A PNG, SVG or PDF file to write.
        spaces: The spaces, or None for each method's own.
        methods: The names of the methods, or None for each task's default.
        data: A directory that holds the named sets, which are otherwise downloaded.
        role: The role of all items in the user's tables.
        columns: Column names by meaning in the user's tables.
        task: The task, for a table that has several interpretations.
        given: The names of the columns that hold given arguments, or "none".
        sheet: The worksheet of an XLSX file.

    Returns:
        A dot plot, with the rows that `run_evaluate` returns.

    Raises:
        InputError: A data set cannot be read, or an option does not apply to it.
        QueryError: A method or a space does not apply to a data set, or `to` has another extension.
    """
    from distmem.plotting.charts import draw_models  # defers matplotlib

    metrics = run_evaluate(
        context, datasets, methods, spaces, data=data, role=role, columns=columns, task=task, given=given, sheet=sheet
    )
    return draw_models(metrics).save(to)


def run_evaluate(
    context: TaskContext,
    datasets: "DatasetSource | Sequence[DatasetSource]",
    methods: str | Iterable[str] | None = None,
    spaces: SpaceArgument | Iterable[SpaceArgument] | None = None,
    *,
    data: str | os.PathLike[str] | None = None,
    save_items: str | os.PathLike[str] | None = None,
    plot: str | os.PathLike[str] | None = None,
    plot_items: str | os.PathLike[str] | None = None,
    role: str | None = None,
    columns: Mapping[str, Hashable] | None = None,
    task: str | None = None,
    given: str | Iterable[str] | None = None,
    sheet: str | None = None,
) -> Result:
    """Compare each method in each space with human judgements, and write the requested files.

    Args:
        context: The memory's tensors and spaces.
        datasets: A catalogue name, a path or a DataFrame, or a list of these.
        methods: The names of the methods, or None for each task's default.
        spaces: The spaces, or None for each method's own.
        data: A directory that holds the named sets, which are otherwise downloaded.
        save_items: A CSV, TSV or XLSX file for each item's predictions.
        plot: A PNG, SVG or PDF file for the metrics.
        plot_items: A PNG, SVG or PDF file for the scores against the ratings.
        role: The role of all items in the user's tables.
        columns: Column names by meaning in the user's tables.
        task: The task, for a table that has several interpretations.
        given: The names of the columns that hold given arguments, or "none".
        sheet: The worksheet of an XLSX file.

    Returns:
        A row for each data set and model.

    Raises:
        InputError: A data set cannot be read, or an option does not apply to it.
        QueryError: A method or a space does not apply to a data set, or a plot's file has another extension.
        StorageError: An output is also an input, or cannot be written.
    """
    from distmem.evaluation.queries import run_comparison  # defers pandas
    from distmem.formats.tables.options import parse_table_options  # defers the corpus readers

    image_paths = [Path(path).expanduser() for path in (plot, plot_items) if path]
    for path in image_paths:
        check_image_path(path)
    table_options = parse_table_options(task, columns, role, given, sheet)
    comparison = run_comparison(
        context, datasets, methods, spaces, table_options, data=data, save_items=save_items, other_outputs=image_paths
    )
    if image_paths:
        from distmem.plotting.charts import draw_models, draw_ratings  # defers matplotlib

        if plot:
            draw_models(comparison.metrics).save(plot)
        if plot_items:
            draw_ratings(comparison.metrics, comparison.items).save(plot_items)
    return comparison.metrics
