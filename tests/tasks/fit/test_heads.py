"""`list verbs` and `expect` give the scores and percentiles of `fit`."""

import pytest

from distmem import QueryError, UnknownWordError
from distmem.tasks.fit.methods import METHODS

OPTIONS = [
    "",
    "given n1 as agent",
    "from dep by density",
    "in ppmi(window)",
    "by prototype given n1 as agent",
    *(f"by {name}" for name in METHODS if name not in ("density", "frequency")),
]


def assert_agrees_with_fit(row, fit_row):
    assert row.score == pytest.approx(fit_row.score, abs=1e-4)
    assert (row.percentile, row.count) == (fit_row.percentile, fit_row.tuple_count)


@pytest.mark.parametrize("options", OPTIONS)
def test_list_verbs_agrees_with_fit(varied, options):
    result = varied.query(f"list verbs with n3 as patient {options}")
    assert sorted(result["word"]) == sorted(varied.query("cells n3, obj, ?")["w2"])
    assert result["score"] == sorted(result["score"], reverse=True)
    for row in result:
        assert_agrees_with_fit(row, varied.query(f"fit n3 as patient of {row.word} {options}")[0])


@pytest.mark.parametrize("options", OPTIONS)
def test_expect_agrees_with_fit(varied, options):
    result = varied.query(f"expect patient of v1 top 3 {options}")
    assert len(result) == 3
    for row in result:
        assert_agrees_with_fit(row, varied.query(f"fit {row.word} as patient of v1 {options}")[0])


def test_list_verbs_ranks_by_weight_in_tensor(toy, lmi):
    result = toy.query("list verbs with knife as instrument in lmi(dep)")
    assert result.rows == [("cut-v", pytest.approx(lmi["knife-n", "with", "cut-v"]), 2)]


def test_top_and_where_only_truncate_and_filter(varied):
    rows = varied.list_verbs("n3", "patient", top=None).rows
    assert varied.list_verbs("n3", "patient", top=2).rows == rows[:2]
    frequencies = dict(zip(varied.vocabulary.words, varied.vocabulary.frequency, strict=True))
    threshold = frequencies[rows[0].word]
    expected = [row for row in rows if frequencies[row.word] != threshold]
    assert varied.list_verbs("n3", "patient", where=f"frequency != {threshold}").rows == expected


def test_list_verbs_omits_nouns_that_head_the_link(varied):
    assert any(head.endswith("-n") for head in varied.query("cells n0, with, ?")["w2"])
    assert {word[-2:] for word in varied.list_verbs("n0", "with", top=None)["word"]} == {"-v"}


@pytest.mark.parametrize("options", ["", "in lmi(dep)"])
def test_list_verbs_notes_unobserved_filler(toy, options):
    result = toy.query(f"list verbs with cop as instrument {options}")
    assert not result.rows
    assert "No verb in this memory has cop-n as instrument" in result.notes[-1]


@pytest.mark.parametrize(
    ("query", "error", "message"),
    [
        ("unicorn as agent", UnknownWordError, "no noun 'unicorn'"),
        ("arrest-v as agent", QueryError, "takes nouns, not arrest-v"),
        ("cop as modifier", QueryError, "must be a role of a verb"),
        ("cop as agent given cook as agent", QueryError, "two words as agent"),
        ("cop as agent by frequency", QueryError, "every verb the same score"),
        ("cop as agent given crook as patient in lmi(dep)", QueryError, "does not use `given`"),
    ],
)
def test_list_verbs_rejects_invalid_arguments(toy, query, error, message):
    with pytest.raises(error, match=message):
        toy.query(f"list verbs with {query}")
