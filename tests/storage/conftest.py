import pytest

from tests.parses import make_conllu, make_event


@pytest.fixture
def memory_path(own_toy):
    """The directory of a toy memory that a test may change."""
    return own_toy.path


@pytest.fixture
def other_corpus(tmp_path):
    """A corpus that shares no word with the toy memory."""
    path = tmp_path / "other.conllu"
    path.write_text(make_conllu(make_event("cat", "eat", "fish")))
    return path
