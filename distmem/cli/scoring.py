"""Define the commands `score`, `eval` and `datasets`."""

from pathlib import Path
from typing import Annotated, TypedDict

from typer import Argument, Option

import distmem
from distmem.cli.options import TABLE_FORMAT, MemoryPath, OutputFormat, expand_option_group
from distmem.cli.output import print_note, print_output, print_result
from distmem.errors import DistmemError
from distmem.result import escape_control_characters

_ITEMS_HELP = "CSV, TSV or XLSX with verb, noun, role; or verb, agent, patient...; or sentence; or word1, word2."
_GIVEN_HELP = "The columns that are the event's given arguments."
_EVAL_TASK_HELP = (
    "fit, events, similarity, synonyms, categories, analogies, relations, properties or alternation.  "
    "[default: from the columns]"
)


class _TableOptions(TypedDict):
    """The keyword arguments of `Memory.score` and `Memory.evaluate` that say how to read a table."""

    role: str | None
    columns: dict[str, str]
    given: str | None
    sheet: str | None


def _collect_table_options(
    role: Annotated[str | None, Option(metavar="R", help="The role of every item, if no column has it.")] = None,
    column: Annotated[list[str] | None, Option(metavar="WHAT=NAME", help="Name a column, as in noun=filler.")] = None,
    given: Annotated[list[str] | None, Option(metavar="COLUMN,...|none", help=_GIVEN_HELP)] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="The worksheet, if an XLSX file has several.")] = None,
) -> _TableOptions:
    """Declare and parse the options that `score` and `eval` share."""
    columns = _parse_column_mapping(column or [])
    return _TableOptions(role=role, columns=columns, given=",".join(given) if given else None, sheet=sheet)


def _parse_column_mapping(assignments: list[str]) -> dict[str, str]:
    """Parse the values of --column into each field's column name."""
    column_mapping: dict[str, str] = {}
    for assignment in assignments:
        field, equals_sign, name = assignment.partition("=")
        if not equals_sign:
            raise DistmemError(f"--column is written WHAT=NAME, as in --column noun=filler; got {assignment!r}.")
        if column_mapping.setdefault(field, name) != name:
            raise DistmemError(f"--column {field} is given twice: {column_mapping[field]!r} and {name!r}.")
    return column_mapping


@expand_option_group("table_options", _collect_table_options)
def run_score_command(
    *,
    memory_path: MemoryPath,
    items: Annotated[Path, Argument(metavar="ITEMS", help=_ITEMS_HELP)],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="OUT", help=".csv, .tsv or .xlsx  [default: print CSV]")
    ] = None,
    method: Annotated[str | None, Option(metavar="M", help="Such as prototype.  [default: the best]")] = None,
    space: Annotated[str | None, Option(metavar="S", help="A name or an expression.")] = None,
    tensor: Annotated[str | None, Option(metavar="T", help="The tensor of the slots' fillers, such as type.")] = None,
    task: Annotated[str | None, Option(metavar="fit|events|similarity", help="[default: from the columns]")] = None,
    table_options: _TableOptions,
) -> None:
    """Score your own items: the output has the same rows, with a score, a status and the evidence."""
    from distmem.formats.tables.reader import is_workbook  # defers pandas
    from distmem.formats.tables.writer import check_table_output, format_delimited, write_table  # defers pandas

    if output:
        check_table_output(output, [items])
    scored = distmem.open(memory_path).score(items, method, space, tensor=tensor, task=task, **table_options)
    input_columns = range(scored.attrs["input_column_count"])
    if output:
        write_table(scored, output, input_columns, has_cell_types=is_workbook(items))
    else:
        print_output(escape_control_characters(format_delimited(scored, input_columns)), end="")
    for note in scored.attrs["notes"]:
        print_note(note)


@expand_option_group("table_options", _collect_table_options)
def run_eval_command(
    *,
    memory_path: MemoryPath,
    datasets: Annotated[list[str], Argument(metavar="DATASET...", help="Files, or names from `distmem datasets`.")],
    method: Annotated[list[str] | None, Option(metavar="M", help="Repeat it to compare; `default` is ours.")] = None,
    space: Annotated[list[str] | None, Option(metavar="S", help="Repeat it; `default` is the method's own.")] = None,
    data: Annotated[Path | None, Option(metavar="DIR", help="Find named sets here; download nothing.")] = None,
    save_items: Annotated[
        Path | None, Option(metavar="OUT", help="Write each item's scores: .csv, .tsv or .xlsx.")
    ] = None,
    plot: Annotated[Path | None, Option(metavar="OUT.png", help="Also draw the models with their intervals.")] = None,
    plot_items: Annotated[Path | None, Option(metavar="OUT.png", help="Also draw scores against ratings.")] = None,
    task: Annotated[str | None, Option(metavar="NAME", help=_EVAL_TASK_HELP)] = None,
    table_options: _TableOptions,
    format: OutputFormat = TABLE_FORMAT,
) -> None:
    """Compare models with human judgements, with intervals and paired tests."""
    result = distmem.open(memory_path).evaluate(
        datasets,
        method,
        space,
        data=data,
        save_items=save_items,
        plot=plot,
        plot_items=plot_items,
        task=task,
        **table_options,
    )
    print_result(result, format.value)


def run_datasets_command(format: OutputFormat = TABLE_FORMAT) -> None:
    """List the evaluation sets that are known by name, with their authors and terms."""
    from distmem.evaluation.catalogue import list_datasets  # defers pandas

    print_result(list_datasets(), format.value)
