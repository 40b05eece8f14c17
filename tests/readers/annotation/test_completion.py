import pytest

from distmem.links.dep import find_dep_tuples
from tests.parses import find_tuples, make_conllu, make_event, read_conllu


@pytest.mark.parametrize(
    "sentence",
    [
        "owls=owl/_.NNS/3/nsubj have/_.VBP/3/aux eaten=eat/_.VBN/0/root mice=mouse/_.NNS/3/obj",
        "owls=owl/NNS/2/nsubj ate=eat/VBD/0/root mice=mouse/NNS/2/obj",
        "owls=owl/NOUN/2/nsubj ate=eat/_.VBD/0/root mice=mouse/NOUN/2/obj !/_/2/punct",
        "the=_/DET/2/det owl=_/NOUN.NN/3/nsubj ate=eat/VERB/0/root mouse=_/NOUN.NN/3/obj",
    ],
    ids=["no UPOS", "Penn tags as UPOS", "some UPOS", "uninflected words without lemmas"],
)
def test_complete_annotation_derives_tags_and_lemmas(sentence):
    assert find_tuples(find_dep_tuples, sentence) == ["mouse obj eat", "owl sbj_tr eat", "owl verb mouse"]


def test_complete_annotation_uses_form_for_rare_missing_lemma():
    corpus = read_conllu(make_conllu(*[make_event("owl", "eat", "mouse")] * 40, "zorbs=_/NOUN/0/root"))
    assert corpus.lemma[len(corpus) - 1] == "zorbs"
