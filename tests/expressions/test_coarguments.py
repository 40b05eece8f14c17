"""Co-arguments are counted by verb token and role."""

import distmem
from distmem.expressions.coarguments import count_coarguments
from distmem.storage.store import MemoryStore
from distmem.tensor.coarguments import LINK_PAIRS
from tests.parses import make_conllu, make_event


def test_counts_match_hand_worked_example(tmp_path):
    path = tmp_path / "events.conllu"
    sentences = [
        make_event("cook", "cut", "bread", "knife"),
        make_event("cook", "eat", "bread"),
        "bread/NOUN/3/nsubj:pass was=be/AUX/3/aux:pass cut/VERB.VBN/0/root by/ADP/5/case boy/NOUN/3/obl:agent",
        "boy/NOUN/2/nsubj sleep/VERB/0/root and/CCONJ/5/cc cook/NOUN/5/nsubj eat/VERB/2/conj cake/NOUN/5/obj",
        "eat/VERB/0/root" + " boy/NOUN/1/nsubj cake/NOUN/1/obj" * 51,  # a list
    ]
    path.write_text(make_conllu(*sentences))
    memory = distmem.build(path, tmp_path / "events.dm", min_count=1)
    words = memory.vocabulary.words
    counts = {
        (*links, words[first], words[second]): count
        for links, matrix in zip(LINK_PAIRS, count_coarguments(MemoryStore(memory.path)), strict=True)
        for (first, second), count in matrix.todok().items()
    }
    assert counts == {
        ("A0", "A1", "cook-n", "bread-n"): 2,
        ("A0", "A1", "boy-n", "bread-n"): 1,
        ("A0", "A1", "cook-n", "cake-n"): 1,
        ("A0", "AM-MNR", "cook-n", "knife-n"): 1,
        ("A1", "AM-MNR", "bread-n", "knife-n"): 1,
    }
