"""Sample tables, and helpers that write and load them. All items and ratings are made up."""

import openpyxl

from distmem.evaluation.loading import iter_datasets
from distmem.formats.tables.options import parse_table_options

FIT_ROWS = "arrest,crook,7\narrest,cake,1\ncut,bread,6\ncut,cop,2\n"
PAIR_RATINGS = "w1,w2,rating\ncop,officer,9\ncop,cake,1\ncake,bread,7\n"
FIT_RATINGS = """verb,noun,role,score
arrest,cop,A0,6.5
arrest,cop,A1,2
arrest,crook,A0,1
arrest,crook,A1,6
steal,thief,A0,7
steal,cake,A1,4
cut,bread,A1,5
cut,unicorn,A1,1.5
"""


def write_text(directory, content, name="items.csv"):
    path = directory / name
    path.write_text(content, encoding="utf-8")
    return path


def write_workbook(path, merged_ranges=(), **rows_by_sheet):
    """Write a workbook. `merged_ranges` apply to its last worksheet."""
    workbook = openpyxl.Workbook()
    for name, rows in rows_by_sheet.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cell_range in merged_ranges:
        sheet.merge_cells(cell_range)
    workbook.save(path)
    return path


def load_dataset(source, **options):
    (dataset,) = iter_datasets(source, None, parse_table_options(**options))
    return dataset
