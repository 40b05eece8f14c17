"""The word-context matrix."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import distmem
from distmem.corpus.tokens import END_OF_SENTENCE, TokenStream
from distmem.spaces.window import count_passages, count_windows
from tests.parses import make_conllu


def get_cells(space):
    return {(space.rows[i], space.columns[j]): value for (i, j), value in space.matrix.todok().items()}


def make_stream(sentences, word_count):
    ids = np.array([token for sentence in sentences for token in [*sentence, END_OF_SENTENCE]], np.int32)
    return TokenStream(
        list(range(word_count)), np.bincount(ids[ids >= 0], minlength=word_count), ids, np.zeros(1, int), ["all"]
    )


def test_window_matches_textbook_example(tmp_path):
    memory = distmem.build(["I like deep learning. I like NLP. I enjoy flying."], tmp_path / "m.dm")
    actual = get_cells(memory.space("window(size=1, unit=form)"))
    once = ["i enjoy", "like deep", "like nlp", "deep learning", "enjoy flying", "learning .", "nlp .", "flying ."]
    expected = {("i", "like"): 2} | {tuple(pair.split()): 1 for pair in once}
    assert actual == expected | {pair[::-1]: count for pair, count in expected.items()}


@given(
    st.lists(st.lists(st.integers(0, 3), max_size=8), min_size=1, max_size=5),
    st.integers(1, 4),
    st.sampled_from(["none", "linear", "harmonic"]),
)
def test_count_windows_equals_nested_loop(sentences, size, dyn):
    expected = Counter()
    for sentence in sentences:
        for i, word in enumerate(sentence):
            for j, context in enumerate(sentence):
                if 0 < (distance := abs(i - j)) <= size:
                    expected[word, context] += {
                        "none": 1,
                        "linear": (size - distance + 1) / size,
                        "harmonic": 1 / distance,
                    }[dyn]
    assert get_cells(count_windows(make_stream(sentences, 4), size, dyn)) == pytest.approx(dict(expected))


def test_clean_subsampling_keeps_gap_and_dirty_closes_it():
    # Word 0 is half of the tokens, so at this threshold it stays with a probability of sqrt(0.25 / 0.5).
    stream = make_stream([[1, 0, 2], [0]] * 20_000, 3)
    clean, dirty = (get_cells(count_windows(stream, 1, sub=sub, threshold=0.25)) for sub in ("clean", "dirty"))
    assert clean[1, 0] == dirty[1, 0] == pytest.approx(20_000 * 0.5**0.5, rel=0.02)
    assert (1, 2) not in clean
    assert dirty[1, 2] == 20_000 - dirty[1, 0]


def test_window_and_document_count_lemmas_above_min_count(tmp_path):
    first = make_conllu("The=the/DET/2/det dogs=dog/NOUN/0/root", "dog/NOUN/0/root old/ADJ/1/amod the/DET/1/det")
    second = make_conllu("co/X/3/dep+ -/X/3/dep+ workers=worker/NOUN/0/root dog/NOUN/3/dep")
    (tmp_path / "a.conllu").write_text(f"# newdoc id = one\n{first}# newdoc id = two\n{second}")
    memory = distmem.build(tmp_path, tmp_path / "m.dm")
    assert get_cells(memory.space("document")) == {
        ("dog-n", "one"): 2,
        ("the", "one"): 2,
        ("old-j", "one"): 1,
        ("dog-n", "two"): 1,
        ("co-worker-n", "two"): 1,
    }
    assert get_cells(memory.space("document(min_count=3)")) == {("dog-n", "one"): 2, ("dog-n", "two"): 1}
    assert get_cells(memory.space("window(win=1)"))["dog-n", "the"] == 1
    assert get_cells(memory.space("window(win=1, del=2)"))["dog-n", "the"] == 2


@given(st.lists(st.lists(st.integers(0, 3), max_size=8), min_size=1, max_size=5), st.integers(1, 4), st.integers(1, 5))
def test_count_passages_equals_dense_product(documents, size, contexts):
    documents = [*documents, [0, 1, 2, 3]]
    ids = np.array([word for document in documents for word in document], np.int32)
    document_indices = np.repeat(np.arange(len(documents)), list(map(len, documents)))
    distances = abs(np.subtract.outer(np.arange(len(ids)), np.arange(len(ids))))
    is_counted = (distances > 0) & np.equal.outer(document_indices, document_indices)
    one_hot = np.eye(4)[ids]
    expected = one_hot.T @ (is_counted * np.maximum(size - distances + 1, 0) / size) @ one_hot[:, :contexts]

    starts = np.searchsorted(document_indices, np.arange(len(documents)))
    stream = TokenStream(list(range(4)), np.bincount(ids), ids, starts, list(map(str, range(len(documents)))))
    assert count_passages(stream, size, contexts, threshold=1).matrix.toarray() == pytest.approx(expected)


def test_passage_counts_words_across_sentences_within_document(tmp_path):
    first = make_conllu("the/DET/2/det dog/NOUN/0/root", "Rex/PROPN/2/nsubj bark/VERB/0/root !/PUNCT/2/punct")
    second = make_conllu("old/ADJ/2/amod cat/NOUN/0/root")
    (tmp_path / "a.conllu").write_text(f"# newdoc id = one\n{first}# newdoc id = two\n{second}")
    memory = distmem.build(tmp_path, tmp_path / "m.dm")
    expected_cells = {
        "true": {("dog-n", "rex-n"): 1, ("rex-n", "bark-v"): 1, ("dog-n", "bark-v"): 0.5, ("old-j", "cat-n"): 1},
        "false": {("dog-n", "bark-v"): 1, ("old-j", "cat-n"): 1},
    }
    for names, expected in expected_cells.items():
        actual = get_cells(memory.space(f"passage(size=2, threshold=1, names={names})"))
        assert actual == expected | {pair[::-1]: count for pair, count in expected.items()}
    with pytest.raises(distmem.QueryError, match="seed applies only to subsampling"):
        memory.space("passage(threshold=1, seed=2)")
