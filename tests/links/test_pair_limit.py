from distmem.links.dep import find_dep_tuples
from tests.parses import find_tuples


def test_dep_scheme_limits_pairs_of_verb_with_many_arguments():
    sentence = "eat/VERB/0/root" + " cat/NOUN/1/nsubj fish/NOUN/1/obj" * 5000
    assert len(find_tuples(find_dep_tuples, sentence)) == 10_000
