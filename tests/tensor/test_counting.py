"""Test summing the shards' tuples into cells."""

from collections import Counter

import distmem
from distmem.readers import sharding
from tests.parses import TOY, make_conllu, make_event, read_counts


def test_counts_are_independent_of_sharding_and_type_counts_suffixes(tmp_path, monkeypatch):
    singular = make_event("cat", "eat", "fish")
    plural = "cat/NOUN/2/nsubj eat/VERB/0/root fish/NOUN.NNS/2/obj"
    path = tmp_path / "a.conllu"
    path.write_text(make_conllu(singular, plural) + TOY + make_conllu(singular, singular, plural), encoding="utf-8")
    unsharded = distmem.build(path, tmp_path / "unsharded.dm", links="lex,type,role")
    monkeypatch.setattr(sharding, "PIECE_TOKENS", 2)
    sharded = distmem.build(path, tmp_path / "sharded.dm", workers=1)
    sharded.add(links=["lex", "type", "role"])

    assert len(unsharded.manifest.shards) == 1
    assert len(sharded.manifest.shards) > 10
    assert sharded.manifest.tensors == unsharded.manifest.tensors
    for expression in ("window(size=2)", "document"):
        assert (unsharded.space(expression).matrix != sharded.space(expression).matrix).nnz == 0

    suffix_counts = Counter((w1, link.split("+")[0], w2) for w1, link, w2 in read_counts(sharded, "lex"))
    assert read_counts(sharded, "type") == suffix_counts
    assert suffix_counts["fish-n", "obj", "eat-v"] == 2
    assert sharded.query("cells fish, obj, eat in lex")["count"] == [3, 2]
