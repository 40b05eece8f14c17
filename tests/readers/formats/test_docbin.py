import pytest
from spacy.tokens import DocBin

import distmem
from distmem import InputError
from tests.parses import read_counts


def test_docbin_gives_same_counts_as_docs(news, nlp, tmp_path):
    docs = list(nlp.pipe(news[:5]))
    DocBin(docs=docs).to_disk(tmp_path / "news.spacy")
    memory = distmem.build(tmp_path / "news.spacy", tmp_path / "a.dm")
    assert read_counts(memory) == read_counts(distmem.build(docs, tmp_path / "b.dm"))
    assert memory.manifest.documents == 5


def test_read_docbin_rejects_truncated_or_unparsed_file(nlp, tmp_path):
    content = DocBin(docs=[nlp.make_doc("Dogs bark.")]).to_bytes()
    for serialized, problem in ((content, "Doc 1 has no dependency parse"), (content[:-9], "not a DocBin")):
        (tmp_path / "a.spacy").write_bytes(serialized)
        with pytest.raises(InputError, match=f"a.spacy: .*{problem}"):
            distmem.build(tmp_path / "a.spacy", tmp_path / "m.dm")
