import conllu as peer
import pytest

from distmem.readers.conllu_writer import format_conllu
from tests.parses import TOY, read_conllu
from tests.readers.reading import PROPBANK_2, list_columns

PROPBANK_1 = """1 Snow snow NOUN _ _ 2 nsubj _ _ A1
2 thaws thaw VERB _ _ 0 root Y thaw.01 _
""".replace(" ", "\t")


def test_format_conllu_round_trips_through_peer_library():
    written = peer.parse(format_conllu(read_conllu(TOY), "s"))
    assert list(map(list, written)) == list(map(list, peer.parse(TOY)))
    assert written[-3].metadata == {"sent_id": f"s{len(written) - 2}", "text": "ice-cream melts"}


@pytest.mark.parametrize("text", [PROPBANK_1, PROPBANK_2], ids=["1.0", "2.0"])
def test_format_conllu_round_trips_roles(text):
    corpus = read_conllu(text)
    written = format_conllu(corpus, "s")
    assert "A1" in corpus.role_label.labels
    assert list_columns(read_conllu(written)) == list_columns(corpus)
    assert "ArgHeads" in peer.parse(written)[0][1]["misc"]
