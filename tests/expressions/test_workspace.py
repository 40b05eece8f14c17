"""Queries and the Python API over every kind of expression."""

import numpy as np
import pytest

import distmem
from distmem import QueryError
from distmem.expressions.workspace import Workspace
from distmem.query.parser import parse_expression
from distmem.storage.store import MemoryStore

SPACES = [
    "log(dep).w1_lw2",
    "ppmi(dep, neg=2).w1_lw2(links=[sbj_tr, obj])",
    "ppmi(window(size=2, dyn=linear), cds=0.75, nrm=both)",
    "svd(ppmi(window), rank=5, eig=0, add_context=true)",
    "svd(prune(ppmi(dep.w1_lw2), min_rows=2), rank=5, eig=1)",
    "nmf(ppmi(dep.w1_lw2), rank=5, loss=kl)",
    "plsa(dep.w1_lw2, rank=5)",
    "transpose(svd(window, rank=5))",
    "cp(lmi(dep), rank=5)",
    "tucker(lmi(dep), rank=5).w1",
    "join(window, svd(dep.w1_lw2, rank=5))",
]


@pytest.fixture
def workspace(toy):
    return Workspace(MemoryStore(toy.path))


@pytest.mark.parametrize(
    ("method", "text"),
    [
        ("load_space", "meaning"),
        ("load_space", "ppmi(dep.w1_lw2)"),
        ("load_tensor", "lmi(dep)"),
        ("load_plain_tensor", "dep"),
        ("load_occurrence_index", "dep"),
        ("evaluate_expression", "dep.w1_lw2"),
    ],
)
def test_load_gives_same_object_for_text_and_tree(workspace, method, text):
    load = getattr(workspace, method)
    assert load(parse_expression(text)) is load(text)


def test_resolve_distinguishes_trees_with_equal_text(workspace):
    workspace.resolve_expression(parse_expression("meaning"))
    workspace.resolve_expression("meaning")
    with pytest.raises(QueryError, match="not a function"):
        workspace.resolve_expression(parse_expression("meaning()"))


def test_load_space_names_built_in_space_by_short_name(workspace):
    definition = workspace.resolve_expression("meaning").expression
    assert workspace.load_space(str(definition)).name == "meaning"


@pytest.mark.parametrize("expression", SPACES)
def test_word_queries_give_same_results_from_cache(own_toy, expression):
    own_toy.query(f"let s = {expression}")
    queries = ["similar cop in s", "similarity cop, officer in s", "fit cop, cook as agent of arrest in s"]
    expected = [own_toy.query(query) for query in queries]
    assert all(None not in result["score"] and len(result) for result in expected)
    assert [distmem.open(own_toy.path).query(query) for query in queries] == expected


def test_queries_accept_decomposed_tensor(toy):
    decomposition = toy.tensor("cp(lmi(dep), rank=4)")
    (cell,) = toy.query("cells cop, obj, steal in cp(lmi(dep), rank=4)")
    assert cell.count == 0
    assert cell.weight == pytest.approx(decomposition.score("cop-n", "obj", "steal-v"))
    assert toy.query("expect patient of arrest in cp(lmi(dep), rank=4)")[0].word == "crook-n"
    assert toy.query("relate crook, arrest in cp(lmi(dep), rank=4)")[0].link == "obj"


def test_dimensions_lists_top_words(toy):
    space = toy.space("nmf(ppmi(dep.w1_lw2), rank=3)")
    result = toy.query("dimensions of nmf(ppmi(dep.w1_lw2), rank=3) top 1")
    assert result["word"] == [space.rows[row] for row in space.matrix.argmax(axis=0)]


def test_similar_accepts_several_words(toy):
    result = toy.query("similar cop, unicorn, bread top 2")
    assert result["query"] == ["cop-n", "cop-n", "unicorn", "bread-n", "bread-n"]
    assert result["score"][2:] == pytest.approx([None, *toy.similar("bread", 2)["score"]])


@pytest.mark.parametrize("labels", ["cop officer crook thief zebra", "cop-n officer-n crook-n thief-n zebra-n"])
def test_vectors_file_matches_words_and_is_reread_after_change(own_toy, tmp_path, labels):
    path = tmp_path / "g.txt"
    path.write_text("{} 1 0\n{} 3 1\n{} 0 1\n{} 1 3\n{} 1 1\n".format(*labels.split()))
    own_toy.let("g", f'vectors("{path}")')
    assert own_toy.similarity("Cops", "officer-n", "g") == pytest.approx(3 / 10**0.5)
    assert own_toy.similarity("cop", "Zebra", "g") == pytest.approx(0.5**0.5)
    assert own_toy.fit(["crook", "cops", "cook"], "agent", "arrest", "g")["score"] == [
        pytest.approx(np.cos(np.arctan(1 / 3) / 2)),
        pytest.approx(np.sin(np.arctan(1 / 3) / 2)),
        None,
    ]
    path.write_text("{} 1 0\n{} 1 0\n".format(*labels.split()))
    assert own_toy.similarity("cop", "officer", "g") == 1


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("dimensions of window", r"needs dense vectors.*Use svd\(window\)"),
        ("cells ?, obj, ? in cp(dep, rank=2)", "at most one"),
        ("similar cop in svd(dep.w1w2_l, rank=2)", "are pairs"),
        ("similar cop in transpose(document)", "not one of its rows"),
        ("expect agent of arrest from window", "needs a tensor"),
    ],
)
def test_query_rejects_unsuitable_space(toy, query, message):
    with pytest.raises(QueryError, match=message):
        toy.query(query)
