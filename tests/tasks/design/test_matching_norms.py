"""Test matching on a user's norms."""

import pandas
import pytest

from distmem import InputError, QueryError


@pytest.fixture
def norms(planted):
    """Ratings of 3.9, 4.4 or 6.5 for three quarters of the nouns."""
    nouns = [word[:-2] for word in planted.vocabulary.words if word.endswith("-n")]
    return {noun: (3.9, 4.4, 6.5)[index % 4] for index, noun in enumerate(nouns) if index % 4 < 3}


def design_events(memory, using):
    return memory.design_events(["eat", "doubt"], top=3, within={"Conc.M": 0.5, "frequency": 0.3}, using=using)


def make_frame(norms):
    return pandas.DataFrame(norms.items(), columns=["word", "Conc.M"])


def test_events_match_on_norm(planted, norms):
    result = design_events(planted, make_frame(norms))
    assert len(result) == 18
    for row in result:
        assert (row.agent_conc_m, row.patient_conc_m) == (norms[row.agent[:-2]], norms[row.patient[:-2]])
    assert {round(abs(row.agent_conc_m - row.patient_conc_m), 1) for row in result} == {0, 0.5}


def test_stimuli_match_on_norm(planted, norms, tmp_path):
    make_frame(norms).to_csv(tmp_path / "norms.csv", index=False)
    result = planted.query(f'stimuli for patient of eat top 5 within conc_m 0 using "{tmp_path / "norms.csv"}"')
    assert len(result) == 5
    assert [norms[word[:-2]] for word in result["good"]] == result["good_conc_m"] == result["poor_conc_m"]


def test_saved_variant_gives_same_design(planted, norms, tmp_path):
    rows = [f"{rating};{noun.upper()} \n".replace(".", ",") for noun, rating in norms.items()]
    path = tmp_path / "norms.csv"
    path.write_text("".join(["Word norms\n\nCONC M;Word\n", "NA;other\n\n", *rows]), encoding="utf-16")
    assert design_events(planted, path).rows == design_events(planted, make_frame(norms)).rows


def test_word_with_conflicting_rows_is_skipped(planted, norms):
    agent = design_events(planted, make_frame(norms))[0].agent
    result = design_events(planted, pandas.concat([make_frame(norms), make_frame({agent[:-2]: 1})]))
    assert agent not in result["agent"]
    assert "rows disagree: 1" in " ".join(result.notes)


@pytest.mark.parametrize(
    ("text", "within", "error", "message"),
    [
        ("word,size\npeba,1", {}, QueryError, "has no effect"),
        ("word,size\npeba,1", {"weight": 1}, InputError, "not among the columns word, size"),
        ("word,size\npeba,big", {"size": 1}, InputError, "line 2: the size 'big' is not a number"),
        ("thing,size\npeba,1", {"size": 1}, InputError, "need a column named word"),
        ("word,size\nxyzzy,1", {"size": 1}, InputError, "no word with one value"),
    ],
)
def test_unusable_norms_are_rejected(planted, tmp_path, text, within, error, message):
    (tmp_path / "norms.csv").write_text(text)
    with pytest.raises(error, match=message):
        planted.design_events("eat", within=within, using=tmp_path / "norms.csv")


def test_sheet_needs_norms(planted):
    with pytest.raises(QueryError, match="does not use `sheet`"):
        planted.design_events("eat", sheet="Ratings")
