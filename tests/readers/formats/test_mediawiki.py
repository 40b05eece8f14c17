import bz2

from tests.readers.reading import DUMP, read_passages


def test_read_mediawiki_yields_last_revision_of_articles(save_file):
    assert read_passages(save_file(bz2.compress(DUMP.encode()), "dump.bz2")) == [("Dogs bark.", "Dog")]
