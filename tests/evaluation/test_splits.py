import pytest

from distmem.evaluation.splits import iter_folds
from tests.table_files import load_dataset, write_text


def test_halves_share_no_verb(tmp_path):
    path = write_text(tmp_path, "verb,noun,role,score\n" + "".join(f"v{index // 2},cop,A0,1\n" for index in range(40)))
    development_items = load_dataset(f"{path}:dev").items
    test_items = load_dataset(f"{path}:test").items
    assert len(development_items) + len(test_items) == 40
    assert 0 < len(test_items) < 40
    assert set(development_items["verb"]).isdisjoint(test_items["verb"])


def test_lexical_split_shares_no_word(tmp_path):
    path = write_text(tmp_path, "".join(f"a{index % 9} a{index % 13} x\n" for index in range(99)))
    dataset = load_dataset(f"{path}:lexical")
    training_words = {*dataset.training["word1"], *dataset.training["word2"]}
    test_words = {*dataset.items["word1"], *dataset.items["word2"]}
    assert training_words
    assert test_words
    assert training_words.isdisjoint(test_words)


@pytest.mark.parametrize("item_count", [0, 1, 4, 23])
def test_iter_folds_interleaves_items(item_count):
    indices = range(item_count)
    expected = [
        ([index for index in indices if index % 10 != fold], list(indices[fold::10]))
        for fold in range(min(10, item_count))
    ]
    assert [(training.tolist(), test.tolist()) for training, test in iter_folds(item_count)] == expected
