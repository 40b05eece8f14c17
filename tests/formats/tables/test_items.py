"""Test how a table's task and columns are determined, with and without a header."""

import re

import pytest

from distmem import InputError
from tests.table_files import FIT_ROWS, load_dataset, write_text

EVENT = "verb,noun,role,agent,{},rating\ncut,cake,patient,cook,knife,5\n"


@pytest.mark.parametrize(
    ("content", "options", "kind", "first_item"),
    [
        (FIT_ROWS, {"role": "patient"}, "fit", {"verb": "arrest", "noun": "crook", "role": "patient", "gold": 7}),
        ("My ratings\n" + FIT_ROWS, {}, "similarity", {"word1": "arrest", "word2": "crook", "gold": 7}),
        ("cop cake 1,5\ncop saw 2,5\n", {}, "similarity", {"word1": "cop", "word2": "cake", "gold": 1.5}),
        ("cut,cake,A1,3\n", {}, "fit", {"verb": "cut", "noun": "cake", "role": "A1", "gold": 3}),
        (
            "a,b,n,avg\ncop,cake,20,3\n",
            {"columns": {"word1": "b", "word2": "a", "rating": "avg"}},
            "similarity",
            {"word1": "cake", "word2": "cop", "gold": 3},
        ),
        (
            "1,cop,cake,20,3\n",
            {"columns": {"word1": 2, "word2": 3, "rating": 5}},
            "similarity",
            {"word1": "cop", "word2": "cake", "gold": 3},
        ),
        ("Human (mean),W2,W1\n3,cop,saw\n", {}, "similarity", {"word1": "saw", "word2": "cop", "gold": 3}),
        ("w1,w2,type,gold\ncop,saw,x,3\n", {}, "similarity", {"word1": "cop", "word2": "saw", "gold": 3}),
        (
            "w1,w2,label,gold\ncop,saw,x,3\n",
            {"task": "relations"},
            "relations",
            {"word1": "cop", "word2": "saw", "gold": "x"},
        ),
        ("up down in out\n", {}, "analogy", {"word1": "up", "word2": "down", "word3": "in", "gold": "out"}),
        ("cop,job\ncook,job\n", {"task": "categories"}, "categories", {"word": "cop", "gold": "job"}),
        ("job,cop\njob,cook\n", {"task": "categories"}, "categories", {"word": "cop", "gold": "job"}),
        (
            "foil 1,word,answer\ncake,cop,officer\n",
            {},
            "synonyms",
            {"word": "cop", "choices": ["officer", "cake"], "gold": 0},
        ),
        (
            "patient,verb,agent,rating\ncake,cut,cook,3\n",
            {"task": "fit"},
            "fit",
            {"verb": "cut", "noun": "cake", "agent": "cook", "role": "patient", "gold": 3},
        ),
    ],
)
def test_read_items_resolves_task_and_columns(tmp_path, content, options, kind, first_item):
    dataset = load_dataset(write_text(tmp_path, content), **options)
    assert dataset.kind == kind
    assert dataset.items.to_dict("records")[0] == first_item


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "pado.csv",
            "verb;noun;role;score\ncut;cake;A2;6,5\ncut;top;A0;NA\n",
            {"noun": "cake", "role": "A2", "gold": 6.5},
        ),
        ("dobj_annotation.txt", "cut\tcake\t7.5\n", {"verb": "cut", "noun": "cake", "role": "patient", "gold": 7.5}),
        ("amod_annotation.txt", "bread\tfresh\t9\n", {"verb": "bread", "noun": "fresh", "role": "modifier"}),
        (
            "Pairs.txt",
            "SUBJECT\tVERB\tmean_rat\tstd_rat\ncook\tcut \t6\t1",
            {"noun": "cook", "role": "agent", "gold": 6},
        ),
        (
            "Time.txt",
            "SUBJECT\tVERB\tOBJECT\tTIME\ttypicality\tLM\tmean_rat\tstd_rat\ncook\tcut\tcake\tparty\tT\tduring\t6\t1",
            {"noun": "party", "role": "time", "agent": "cook", "patient": "cake", "gold": 6},
        ),
        (
            "bicknell.csv",
            "\ufeffagent,verb,cong_patient,incong_patient\ncook,cut,cake,thief\n",
            {"noun": "cake", "rival": "thief", "role": "patient", "agent": "cook"},
        ),
    ],
)
def test_read_items_resolves_published_layout(tmp_path, name, content, expected):
    (item,) = load_dataset(write_text(tmp_path, content, name)).items.to_dict("records")
    assert {key: item[key] for key in expected} == expected


def test_read_items_keeps_data_row_that_resembles_header(tmp_path):
    assert len(load_dataset(write_text(tmp_path, FIT_ROWS + "first,second,3\n")).items) == 5


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (
            "one,other,n,avg\ncop,cake,20,3\n",
            {"columns": {"rating": "avg"}},
            '`columns={"word1": "NAME", "word2": "NAME"}`',
        ),
        ("one,other,avg\ncop,cake,3\n", {}, '`columns={"word1": "NAME", "word2": "NAME", "rating": "NAME"}`'),
        ("cop,cake,20,3\ncop,saw,21,4\n", {}, "by its number"),
        ("w1,w2,relation,human\ncop,saw,x,3\n", {}, '`task="similarity"` or `task="relations"`'),
        ("w1,w2,type,avg\ncop,saw,x,3\n", {}, '`task="relations"`, or `columns={"rating": "avg"}`'),
        ("verb,noun,role,cue,target,rating\n", {}, '`task="fit"` or `task="similarity"`'),
        ("cop,job\ncook,job\ncake,food\n", {}, '`task="analogies"` or `task="categories"`'),
        ("one,other,link\ncop,saw,uses\ncook,knife,uses\n", {}, "line 1 could be a header"),
        ("uses,cop,saw\nuses,cook,knife\nhas,car,door\nhas,cat,tail\n", {}, "most labels occur only once"),
        ("w1,w2,score,mean\n", {}, "'score' and 'mean' could each be the rating"),
        ("w1,w2,similarity,word1_word\n", {}, "no column of ratings"),
        ("w1,w2,score\ncop,saw,1\nw1,w2,score\n", {}, "line 3: this row repeats the header"),
        ("w1,w2,score\n", {"role": "agent"}, "`role` cannot apply"),
        ("w1,w2,score\n", {"given": "none"}, "`given` cannot apply"),
        ("w1,w2,score\n", {"sheet": "a"}, "applies to XLSX"),
        ("w1,w2,score\n", {"columns": {"rating": "avg"}}, "'avg', which is not among"),
        ("word,category,n\n", {"columns": {"rating": "n"}}, '`columns={"rating": "n"}` cannot apply'),
        (": a\nup down in out\n", {"role": "agent"}, "`role` cannot apply"),
        (": a\nup down in out\n", {"task": "fit"}, "`task` cannot apply"),
        (EVENT.format("x"), {"role": "agent"}, "line 2: the column 'role' has 'patient'"),
        (EVENT.format("Location"), {}, '`given="Location"`, or use `given="none"`'),
        (EVENT.format("time"), {}, '`given="time"`'),
        (EVENT.format("theme"), {}, '`given="theme"`'),
        (EVENT.format("x"), {"given": "x"}, "whose role is unknown"),
        (EVENT.format("x"), {"given": "none", "columns": {"instrument": "x"}}, "has no effect"),
        (EVENT.format("A0"), {}, "could each be the agent"),
        (
            "verb,agent,patient,instrument,rating\ncut,cook,cake,saw,1\n",
            {"task": "fit"},
            "could each be the scored word",
        ),
    ],
)
def test_read_items_rejects_ambiguous_table_or_unused_option(tmp_path, content, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_dataset(write_text(tmp_path, content), **options)


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("instrument", {}, {"agent", "instrument"}),
        ("location", {"given": "none"}, set()),
        ("location", {"given": "location"}, {"location"}),
        ("location", {"given": ["Agent", "location"]}, {"agent", "location"}),
        ("where", {"columns": {"location": "where"}}, {"agent", "location"}),
        ("where", {"columns": {"location": "where"}, "given": "where"}, {"location"}),
        ("subject", {}, {"agent"}),
    ],
)
def test_read_items_selects_given_columns(tmp_path, name, options, expected):
    items = load_dataset(write_text(tmp_path, EVENT.format(name)), **options).items
    assert set(items.columns) - {"verb", "noun", "role", "gold"} == expected


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("one,other,avg\ncop,cake,3\n", [], "--column word1=NAME --column word2=NAME"),
        ("cop,cake,20,3\ncop,saw,21,4\n", [], "as in --column word1=1."),
        ("w1,w2,type,avg\ncop,saw,x,3\n", [], "--task relations, or --column rating=avg"),
        (EVENT.format("Location"), [], "--given Location, or use --given none"),
        ("w1,w2,score\n", ["--role", "agent"], "--role cannot apply"),
        ("w1,w2,score\n", ["--sheet", "a"], "--sheet applies to XLSX"),
        (FIT_ROWS, ["--data", "."], "--data (.) locates named sets"),
    ],
)
def test_command_line_error_names_flags(toy, command, tmp_path, content, arguments, message):
    _, _, errors = command("eval", toy.path, write_text(tmp_path, content), *arguments)
    assert message in errors
