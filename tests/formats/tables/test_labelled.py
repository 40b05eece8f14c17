import pytest

from distmem import InputError
from distmem.formats.tables.labelled import read_labelled
from tests.table_files import write_text


def test_read_labelled_prefers_label_column(tmp_path):
    pairs = read_labelled(write_text(tmp_path, "type,w1,w2,label\nx,cop,saw,uses\n"))
    assert pairs == [("cop", "saw", "uses")]
    assert "label=label" in pairs.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("type,w1,w2,relation\nx,cop,saw,uses\n", "could each be the label"),
        ("x,y,label\ncop,saw,uses\n", "header with the names word1, word2, label"),
    ],
)
def test_read_labelled_rejects_ambiguous_header(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_labelled(write_text(tmp_path, content))


def test_classify_states_task_and_columns(toy, tmp_path):
    path = write_text(tmp_path, "Relation,W1,W2\n" + "does,cop,arrest\nsuffers,bread,cut\n" * 2)
    notes = toy.classify([("officer", "chase")], using=path).notes
    assert notes[0] == f"{path}: task relations, with word1=W1, word2=W2, label=Relation."
