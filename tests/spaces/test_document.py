"""The term-document matrix of a sample of shards."""

import pytest

import distmem
from tests.parses import make_conllu


@pytest.mark.parametrize("every", [2, 3])
def test_sampled_tokens_stay_in_their_own_documents(tmp_path, monkeypatch, every):
    monkeypatch.setattr("distmem.readers.sharding.PIECE_TOKENS", 1)
    documents = [
        f"# newdoc id = {name}\n"
        + make_conllu(*(f"{name}{index}/NOUN/0/root {name}/ADJ/1/amod" for index in range(length)))
        for name, length in zip("abcde", [3, 8, 2, 13, 7], strict=True)
    ]
    path = tmp_path / "documents.conllu"
    path.write_text("".join(documents))
    space = distmem.build(path, tmp_path / "m.dm", workers=1).space(f"document(every={every})")
    assert 4 < len(space.rows) < 28
    for row, column in zip(*space.matrix.nonzero(), strict=True):
        assert space.rows[row][0] == space.columns[column]
