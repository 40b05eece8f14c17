import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from distmem.readers.deduplication.matching import Duplicates, find_duplicates
from distmem.readers.deduplication.outline import Outline
from distmem.readers.deduplication.repeats import BLOCK_SIZE

SENTENCES = st.sampled_from(["y1", "n2", "a4", "b5", "c6", "d7", "e12", "f13", "g20"])
PARAGRAPHS = st.lists(SENTENCES, min_size=1, max_size=3).map(" ".join)
INPUTS = st.lists(st.lists(PARAGRAPHS, min_size=1, max_size=3).map("/".join), min_size=1, max_size=4)


def make_outline(inputs, stored_input_count, names):
    """Each input is a list of documents. In a document, "/" ends a paragraph; "a5" is a sentence of five words."""
    sentences = []
    paragraph_starts = []
    document_starts = []
    input_starts = []
    for input_index, documents in enumerate(inputs):
        input_starts.append(len(sentences))
        for document in documents:
            document_starts.append(len(sentences))
            for paragraph_index, paragraph in enumerate(document.split("/")):
                if input_index >= stored_input_count or paragraph_index == 0:
                    paragraph_starts.append(len(sentences))
                sentences += paragraph.split()
    codes = {sentence: code for code, sentence in enumerate(dict.fromkeys(sentences), 1)}
    outline = Outline(
        hashes=np.array([codes[sentence] for sentence in sentences], np.uint64),
        word_counts=np.array([int(sentence.lstrip("abcdefghijklmnopqrstuvwxyz")) for sentence in sentences], np.int32),
        shard_bounds=np.array([0, len(sentences)]),
        paragraph_bounds=np.array([*paragraph_starts, len(sentences)]),
        document_bounds=np.array([*document_starts, len(sentences)]),
        input_bounds=np.array([*input_starts, len(sentences)]),
        input_names=names or list(map(str, input_starts)),
        is_string=np.zeros(len(document_starts), bool),
        stored_count=input_starts[stored_input_count],
    )
    return outline, np.array(sentences)


@pytest.fixture(scope="module")
def remove_duplicates(tmp_path_factory):
    directory = tmp_path_factory.mktemp("duplicates")

    def join_kept_sentences(*inputs, stored_input_count=0, names=None, block_size=BLOCK_SIZE):
        outline, sentences = make_outline(inputs, stored_input_count, names)
        duplicates = find_duplicates(outline, directory, block_size)
        return " ".join(np.delete(sentences, duplicates.indices))

    return join_kept_sentences


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ([["a12/b5/a12/b5"]], "a12 b5 b5"),
        ([["a11/a11", "a11"]], "a11 a11 a11"),
        ([["a6 b6/c3/a6 b6/b6 a6"]], "a6 b6 c3 b6 a6"),
        ([["a5/b5/c5/a5/b5/c5"]], "a5 b5 c5 a5 b5 c5"),
        ([["a5/b5/c5", "d2", "a5/b5/c5"]], "a5 b5 c5 d2"),
        ([["y5 y5 y5/y5 y5 y5"]], "y5 y5 y5 y5 y5 y5"),
        ([["a9 q20 b9", "c9 q20 d9"]], "a9 q20 b9 c9 q20 d9"),
        ([["a9/n7 m7 o7/y1", "b9/n7 m7 o7/y1"]], "a9 n7 m7 o7 y1 b9 y1"),
        ([["a9", "y1", "b9"], ["c9", "y1", "d9"]], "a9 y1 b9 c9 y1 d9"),
        ([["y1", "y1"], ["y1", "y1"]], "y1 y1"),
        ([["a5"], ["a5 b5"]], "a5 b5"),
        ([["a5", "y1"], ["a5", "y1", "y1", "b5"]], "a5 y1 y1 b5"),
        ([["a5", "b5", "c5", "d5"], ["a5", "x5", "c5", "d5"]], "a5 b5 c5 d5 x5"),
        ([["a5", "b5"], ["c5", "d5"], ["a5", "b5", "c5", "d5"]], "a5 b5 c5 d5"),
        ([["a8 b8", "c8", "a8 b8 d8"]], "a8 b8 c8 d8"),
        ([["a8 b8/y1", "c8", "a8 b8/y1/d8/y1"]], "a8 b8 y1 c8 d8 y1"),
        ([["n12 y1/n12 y1/y1"], ["n12 y1/n12 y1/y1/b3"]], "n12 y1 y1 b3"),
        ([["a3/b3/c3/d3/e3"], ["e3/c3/a3/d3/b3"]], "a3 b3 c3 d3 e3 e3 c3 a3 d3 b3"),
        ([["a9 b9"]], "a9 b9"),
        ([["a6 x1 b6/a6 b6"]], "a6 x1 b6 a6 b6"),
    ],
)
def test_find_duplicates_matches_worked_examples(remove_duplicates, inputs, expected):
    assert remove_duplicates(*inputs) == expected


def test_find_duplicates_needs_less_overlap_for_inputs_of_same_name(remove_duplicates):
    inputs = [["a5", "b5"], ["a5", "x5"]]
    assert remove_duplicates(*inputs) == "a5 b5 a5 x5"
    assert remove_duplicates(*inputs, names=["f", "f"]) == "a5 b5 x5"


def test_find_duplicates_matches_stored_text_without_paragraph_bounds(remove_duplicates):
    stored = ["y1/a9/y1 b6 c6/d9/e9/a9 a9"]
    kept = remove_duplicates(stored, ["f9/y1 b6 c6/g9"], stored_input_count=1)
    assert kept == "y1 a9 y1 b6 c6 d9 e9 a9 a9 f9 g9"


def test_find_duplicates_caps_long_sentence_in_differing_paragraphs(remove_duplicates):
    documents = [f"{'a' * number}9 n12 {'b' * number}9" for number in range(1, 151)]
    kept = remove_duplicates(documents).split()
    assert (kept.count("n12"), len(kept)) == (100, 400)


@given(first=INPUTS, second=INPUTS)
def test_find_duplicates_keeps_each_sentence_and_drops_copied_input(remove_duplicates, first, second):
    kept = remove_duplicates(first, second)
    assert set(kept.split()) == set(" ".join(first + second).replace("/", " ").split())
    assert kept.startswith(remove_duplicates(first))
    assert remove_duplicates(first, second, second) == kept


@given(first=INPUTS, second=INPUTS, block_size=st.integers(1, 9))
def test_find_duplicates_is_independent_of_block_size(remove_duplicates, first, second, block_size):
    assert remove_duplicates(first, second, block_size=block_size) == remove_duplicates(first, second)


@given(st.lists(st.booleans(), min_size=1), st.data())
def test_duplicates_match_dense_mask(is_kept, data):
    duplicates = Duplicates(np.flatnonzero(np.logical_not(is_kept)))
    start = data.draw(st.integers(0, len(is_kept)))
    end = data.draw(st.integers(start, len(is_kept)))
    assert duplicates.compute_kept_mask(start, end).tolist() == is_kept[start:end]
    expected = [[*is_kept, True].index(True, index) for index in range(len(is_kept))]
    assert duplicates.find_next_kept(np.arange(len(is_kept))).tolist() == expected
