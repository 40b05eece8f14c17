from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from distmem import InputError
from tests.parses import TOY, make_conllu, make_event, read_conllu
from tests.readers.reading import PROPBANK_2

TREEBANK = """# newdoc id = story
# text = I don't.
1\tI\tI\tPRON\tPRP\tCase=Nom\t2\tnsubj\t_\t_
2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
2\tdo\t_\tVERB\tVB\t_\t0\troot\t_\t_
3\tn't\tnot\tPART\t_\t_\t2\tadvmod\t_\t_
3.1\tgo\tgo\tVERB\t_\t_\t_\t_\t2:conj\t_
4\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_"""
VALID_SENTENCE = make_conllu("dogs/NOUN/2/nsubj bark/VERB/0/root")


def test_parse_sentences_handles_ranges_empty_nodes_and_missing_lemmas():
    corpus = read_conllu(TREEBANK)
    assert corpus.lemma.tolist() == ["I", "do", "not", "."]
    assert corpus.head.tolist() == [1, 0, -1, -2]
    assert corpus.space.tolist() == [True, False, False, True]
    assert corpus.morphology.tolist() == ["Case=Nom", "", "", ""]


def test_parse_sentences_accepts_spaces_as_separators():
    assert read_conllu(TOY.replace("\t", "  ")).head.tolist() == read_conllu(TOY).head.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VALID_SENTENCE + "1\tdogs\tdog\n", "line 4: .*10 columns.*found 3"),
        (VALID_SENTENCE.strip() + "\n" + VALID_SENTENCE, "line 3: .*a blank line must separate"),
        (make_conllu("dogs/NOUN/_/_"), "line 1: .*head.*not '_'"),
        (make_conllu("a/X/0/root b/X/9/dep"), "line 2: .*word 9, but the sentence has 2"),
        (make_conllu("a/X/0/root b/X/2/dep"), "line 2: .*another word's number"),
        (VALID_SENTENCE + make_conllu("a/X/2/dep b/X/1/dep"), "line 4: .*cycle"),
    ],
)
def test_parse_sentences_names_malformed_line(text, message):
    with pytest.raises(InputError, match=f"test.conllu, {message}"):
        read_conllu(text)


@given(st.integers(0, len(TREEBANK)), st.integers(0, 5), st.text("0123456789-._\t\n #²", max_size=4))
def test_corrupted_file_gives_trees_or_input_error(position, removed, inserted):
    with suppress(InputError):
        corpus = read_conllu(TREEBANK[:position] + inserted + TREEBANK[position + removed :])
        assert 0 in corpus.head
        assert set(corpus.head_rows()) <= set(range(len(corpus)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# global.columns = ID UP:PRED UP:ARGHEADS\n1\t_\t_\n", "line 1: .*lacks FORM, HEAD, DEPREL. Merge"),
        (PROPBANK_2.replace("UP:ARGHEADS", "OTHER"), "line 1: .*not UP:ARGHEADS"),
        (PROPBANK_2.replace("XPOS", "UPOS"), "line 1: .*a column twice"),
        (PROPBANK_2.replace("\tXPOS", ""), "line 2: .*declares 10 columns, but this line has 11"),
        (PROPBANK_2.replace("ARG1:4\t", "ARG1:5\t"), "line 2: .*word 2 has the role 'ARG1:5'"),
        (make_conllu("Hund/_.NN/2/nsubj bellt=bellen/_.VVFIN/0/root"), "line 1: the word 'bellt' has the tag 'VVFIN'"),
        (
            make_conllu(make_event("a", "b", "c"), "owl/NOUN/2/nsubj hoots/_/0/root"),
            "line 5: the word 'hoots' has the tag '_'",
        ),
        (make_conllu("owls=_/NOUN/2/nsubj hoot=_/VERB/0/root"), "line 1: the word 'owls' has no lemma"),
        (make_conllu("owl/NOUN/2/nsubj hooted=_/VERB.VBD/0/root"), "line 1: the word 'hooted' has no lemma"),
    ],
)
def test_parse_sentences_rejects_unusable_annotation(text, message):
    with pytest.raises(InputError, match=f"test.conllu, .*{message}"):
        read_conllu(text)
