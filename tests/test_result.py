import copy
import json

import pytest

from distmem import QueryError, Result

RESULT = Result(["word", "score", "count"], [("café-n", 0.25, 1200), ("NA", None, 0), ("=1+1", -0.5, 3)], ["A note."])


def test_result_selects_rows_columns_and_slices():
    assert (RESULT[0].word, RESULT[0].count, RESULT["score"]) == ("café-n", 1200, [0.25, None, -0.5])
    assert RESULT[:1].rows == [("café-n", 0.25, 1200)]
    assert copy.deepcopy(RESULT) == RESULT


def test_render_table_aligns_columns():
    assert RESULT.render().split("\n") == [
        "word     score  count",
        "------  ------  -----",
        "café-n   0.250  1,200",
        "NA          NA      0",
        "=1+1    -0.500      3",
    ]


@pytest.mark.parametrize(("format", "separator"), [("csv", ","), ("tsv", "\t")])
def test_render_escapes_formulas_but_not_negative_numbers(format, separator):
    expected = "word,score,count\ncafé-n,0.25,1200\nNA,,0\n'=1+1,-0.5,3"
    assert RESULT.render(format) == expected.replace(",", separator)


def test_missing_values_stay_missing():
    assert json.loads(RESULT.render("json"))[1] == {"word": "NA", "score": None, "count": 0}
    assert RESULT.to_pandas().isna().sum().to_dict() == {"word": 0, "score": 1, "count": 0}


def test_markup_and_escape_codes_stay_text():
    result = Result(["word"], [("<script>[red]\x1b[2J",)], ["<b>"])
    assert result.render().endswith("<script>[red]\\x1b[2J")
    assert "&lt;script&gt;" in result._repr_html_()
    assert "<b>" not in result._repr_html_()


def test_repr_truncates_rows():
    assert repr(Result(["n"], [(n,) for n in range(1000)])).endswith("29\n... and 970 more rows.")


def test_render_rejects_unknown_format():
    with pytest.raises(QueryError, match="table, tsv, csv, json"):
        RESULT.render("xml")


def test_render_table_aligns_wide_characters():
    lines = Result(["word", "n"], [("猫吃鱼", 1), ("cat", 20)]).render().split("\n")
    assert lines == ["word     n", "------  --", "猫吃鱼   1", "cat     20"]
