import conllu as peer
from spacy.tokens import Doc
from spacy.vocab import Vocab

from distmem.links.dep import find_dep_tuples
from distmem.readers.conllu_writer import format_conllu
from distmem.readers.spacy_docs import iter_doc_shards
from tests.parses import read_conllu
from tests.readers.reading import list_columns, list_tuples


def make_doc(vocab, *tokens):
    words, pos, heads, deps = map(list, zip(*tokens, strict=True))
    return Doc(vocab, words, [False] * len(words), lemmas=words, pos=pos, heads=heads, deps=deps)


def test_iter_doc_shards_removes_white_space_tokens():
    vocab = Vocab()
    docs = [
        make_doc(vocab, ("\n\n", "SPACE", 0, "ROOT")),
        make_doc(
            vocab,
            ("\t", "SPACE", 1, "dep"),
            ("New\nYork", "PROPN", 3, "nsubj"),
            ("\r\n", "SPACE", 1, "dep"),
            ("sleep", "VERB", 3, "ROOT"),
            ("\n", "SPACE", 4, "ROOT"),
        ),
        make_doc(vocab, ("\n", "SPACE", 0, "ROOT"), ("cafe\u0301", "NOUN", 0, "dep")),
    ]
    (corpus,) = iter_doc_shards(docs, "docs")
    written = format_conllu(corpus, "s")
    assert [[token["form"] for token in tokens] for tokens in peer.parse(written)] == [
        ["New York", "sleep"],
        ["_", "café"],
    ]
    assert list_columns(read_conllu(written)) == list_columns(corpus)
    assert list_tuples(find_dep_tuples, corpus) == ["new york-n sbj_intr sleep-v"]
    assert corpus.document_name.tolist() == ["Doc 2", "Doc 3"]
    assert not list(iter_doc_shards(docs[:1], "docs"))
