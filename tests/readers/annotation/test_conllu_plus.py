from distmem.links.role import find_role_tuples
from tests.parses import make_conllu, make_event, read_conllu
from tests.readers.reading import PROPBANK_2, list_columns, list_tuples, reverse_columns


def test_standardize_columns_keeps_propbank_roles():
    assert list_tuples(find_role_tuples, read_conllu(PROPBANK_2)) == ["glass-n A1 crack-v", "heat-n A0 crack-v"]


def test_standardize_columns_reorders_columns():
    text = make_conllu(make_event("fox", "dig", "hole", "paws=paw"))
    header = "# global.columns = misc deps deprel head feats xpos upos lemma form id\n"
    assert list_columns(read_conllu(header + reverse_columns(text))) == list_columns(read_conllu(text))


def test_standardize_columns_ignores_other_columns():
    header = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE NER\n"
    text = make_conllu(make_event("fox", "dig", "hole"))
    assert list_columns(read_conllu(header + text.replace("_\n", "_\t*\tO\n"))) == list_columns(read_conllu(text))
