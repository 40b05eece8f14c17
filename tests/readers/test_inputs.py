import pytest

from distmem import InputError
from tests.readers.reading import PASSAGES, TEXT, read_passages


def test_open_corpus_distinguishes_texts_from_paths(save_file):
    assert read_passages(["Dogs bark.", "", ".", "Cats\npurr."])[-2:] == [("Cats", "text 4"), ("purr.", None)]
    assert read_passages([str(save_file(TEXT))]) == PASSAGES
    with pytest.raises(InputError, match=r"no file or directory 'my notes.txt'"):
        read_passages(["my notes.txt"])
