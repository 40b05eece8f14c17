"""Test how tables of whole events and sentences are told from other tables. All items are made up."""

import re

import pytest

from distmem import InputError
from distmem.formats.tables.items import read_items
from distmem.formats.tables.layouts import SCORE_LAYOUTS
from distmem.formats.tables.options import parse_table_options
from tests.table_files import write_text, write_workbook

CELLS = {
    "sentence": "The cook cut the cake.",
    "stimulus": "The cook cut the cake.",
    "verb": "cut",
    "role": "patient",
    "subject": "P01",
    "time": "512",
    "recipient": "",
}
SENTENCES = ["The first word, however, was the correct answer.", "The second cook cut the cake, and left."]


def read_header(directory, header, **options):
    row = ",".join(CELLS.get(name, "cake") for name in header.split(","))
    return read_items(write_text(directory, f"{header}\n{row}\n"), parse_table_options(**options), SCORE_LAYOUTS)


@pytest.mark.parametrize(
    ("header", "options", "task", "meanings"),
    [
        ("agent,verb,patient", {}, "events", "verb agent patient"),
        ("Subject,verb,Object,instrument,time", {}, "events", "verb agent patient instrument"),
        ("verb,patient,recipient", {}, "events", "verb patient recipient"),
        ("verb,who", {"columns": {"agent": "who"}}, "events", "verb agent"),
        ("agent,verb,patient", {"role": "agent"}, "fit", "verb noun patient"),
        ("agent,verb,patient", {"task": "fit"}, "fit", "verb noun agent"),
        ("agent,verb,patient", {"given": "patient"}, "fit", "verb noun patient"),
        ("agent,verb,patient", {"given": "none"}, "fit", "verb noun"),
        ("agent,verb,patient,location", {"given": "none"}, "events", "verb agent patient"),
        ("agent,verb,patient,location", {"given": "location"}, "events", "verb agent patient location"),
        ("agent,verb,location", {"columns": {"location": "location"}}, "events", "verb agent location"),
        ("verb,noun,role,agent", {}, "fit", "verb noun role agent"),
        ("sentence", {}, "events", "sentence"),
        ("sentence,target,agent,patient", {}, "events", "sentence target"),
        ("subject,sentence,verb,time", {}, "events", "sentence"),
        ("stimulus,critical word", {"columns": {"sentence": "stimulus"}}, "events", "sentence target"),
        ("sentence,verb,noun,role", {}, "fit", "verb noun role"),
        ("sentence,target,verb,noun,role", {}, "fit", "verb noun role"),
        ("sentence,verb,noun", {"role": "agent"}, "fit", "verb noun"),
        ("sentence,verb,noun,role", {"task": "events"}, "events", "sentence"),
        ("sentence,word1,word2", {}, "similarity", "word1 word2"),
        ("sentence,agent,verb", {}, "events", "verb agent"),
        ("sentence,agent,verb", {"columns": {"sentence": "sentence"}}, "events", "sentence"),
        ("sentence,target,agent,verb", {"columns": {"verb": "verb"}}, "events", "verb agent"),
    ],
)
def test_read_items_selects_layout(tmp_path, header, options, task, meanings):
    items = read_header(tmp_path, header, **options)
    assert (items.task, set(items.columns)) == (task, set(meanings.split()))


@pytest.mark.parametrize(
    ("header", "options", "message"),
    [
        ("agent,verb,location", {}, '`given="location"` for an argument, or `given="none"` for metadata'),
        ("agent,A0,verb", {}, "'agent' and 'A0' could each be the agent"),
        ("agent,verb,patient", {"task": "events", "given": "agent"}, "`given` can only choose"),
        ("verb,location", {"given": "none"}, "no column of arguments"),
        ("sentence,target,agent,verb", {}, '`columns={"verb": "NAME"}` or `columns={"sentence": "NAME"}`'),
        ("sentence,prime,target", {}, '`task="similarity"` or `task="events"`'),
        ("sentence", {"role": "agent"}, "`role` cannot apply"),
        ("sentence", {"given": "none"}, "`given` cannot apply"),
    ],
)
def test_read_items_rejects_ambiguous_events_or_unused_option(tmp_path, header, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_header(tmp_path, header, **options)


@pytest.mark.parametrize(
    "template",
    [
        "Sentence\n{}\n{}\n",
        'sentence\n"{}"\n"{}"\n',
        ',sentence\n0,"{}"\n1,"{}"\n',
        'Sentences\n\nitem,sentence\n1,"{}"\n2,"{}"\n',
        "Sentence ratings, study 2\nitem;sentence\n1;{}\n2;{}\n",
    ],
)
def test_read_items_finds_header_above_sentences(tmp_path, template):
    items = read_items(write_text(tmp_path, template.format(*SENTENCES)), parse_table_options(), SCORE_LAYOUTS)
    assert items.table.frame.iloc[:, items.columns["sentence"]].tolist() == SENTENCES


def test_read_items_finds_sentences_in_workbook(tmp_path):
    rows = [["Sentences"], ["sentence", "item"], *([sentence, 1] for sentence in SENTENCES)]
    path = write_workbook(tmp_path / "items.xlsx", Notes=[["Pilot"]], Items=rows)
    assert read_items(path, parse_table_options(), SCORE_LAYOUTS).table.frame["sentence"].tolist() == SENTENCES


@pytest.mark.parametrize(
    "content",
    [
        "sentence,judge,agent\narrest,cop,agent\n",
        "Sentences\ntext,verb,noun,role\nA judge sentenced him,sentence,judge,agent\nA cop came,come,cop,agent\n",
    ],
)
def test_read_items_ignores_word_sentence_in_data_or_title(tmp_path, content):
    items = read_items(write_text(tmp_path, content), parse_table_options(), SCORE_LAYOUTS)
    assert (items.task, len(items.table.frame)) == ("fit", 2)


def test_read_items_rejects_sentences_split_at_spaces(tmp_path):
    path = write_text(tmp_path, "The cook cut the cake.\nThe cop left.\n")
    with pytest.raises(InputError, match="no cell holds a sentence"):
        read_items(path, parse_table_options(columns={"sentence": 1}), SCORE_LAYOUTS)
