import pytest

import distmem


def test_fold_in_maps_known_text_to_its_own_document(news, tmp_path):
    memory = distmem.build(news[:30], tmp_path / "m.dm")
    (tmp_path / "new.txt").write_text(news[7])
    memory.let("lsa", "svd(tfidf(log(document)), rank=10)")
    nearest = memory.query(f'similar "new.txt: line 1" in fold_in(lsa, "{tmp_path / "new.txt"}") top 1')
    assert nearest.rows == [("text 8", pytest.approx(1))]
    assert memory.fold_in("lsa", [news[3]]).similarity("text 1 (new)", "text 4") == pytest.approx(1)


def test_fold_in_rejects_space_without_documents(toy):
    with pytest.raises(distmem.QueryError, match="fold_in needs the svd"):
        toy.fold_in("svd(window, rank=2)", ["Cops arrest crooks."])
