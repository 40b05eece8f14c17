"""Split a data set: into halves for development and test, into lexically disjoint parts, or into folds."""

import zlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas

from distmem.errors import InputError
from distmem.evaluation.datasets import Dataset

FOLD_COUNT = 10
SPLIT_NAMES = ("dev", "test", "lexical")


def split_dataset(dataset: Dataset, split_name: str) -> Dataset:
    """Select a named split of a data set.

    Args:
        dataset: The whole set.
        split_name: "dev" or "test" for a half of the verbs or concepts, or "lexical" for a set of relations in which
            no word occurs in both training and test.

    Returns:
        The split, named `NAME:split_name`.

    Raises:
        InputError: The set's task has no such split.
    """
    split = _split_lexically(dataset) if split_name == "lexical" else _select_half(dataset, split_name == "test")
    return replace(split, name=f"{dataset.name}:{split_name}")


def iter_folds(item_count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Iterate over cross-validation folds. Item i is in fold i mod `FOLD_COUNT`, which balances a sorted set.

    Args:
        item_count: The number of items.

    Yields:
        The indices of the training items and of the test items, for each fold that is not empty.
    """
    from sklearn.model_selection import PredefinedSplit  # defers scikit-learn

    yield from PredefinedSplit(np.arange(item_count) % FOLD_COUNT).split()


def _select_half(dataset: Dataset, is_test: bool) -> Dataset:
    """Select the items whose verb or concept is in the test half, or else in the development half."""
    column = "word" if dataset.kind == "properties" else "verb"
    if column not in dataset.items:
        raise InputError(f"{dataset.name} has no verbs or concepts to be split by.")
    return replace(dataset, items=dataset.items[_mask_test_words(dataset.items[column]) == is_test])


def _split_lexically(dataset: Dataset) -> Dataset:
    """Drop the pairs with a word in each half, so that a classifier cannot memorize words (Levy et al. 2015)."""
    if dataset.kind != "relations":
        raise InputError(f"{dataset.name} is not a set of relations, so it has no lexical split.")
    pairs = pandas.concat([dataset.training, dataset.items], ignore_index=True)
    if "part" not in pairs:
        pairs = pairs.assign(part=0)
    is_first_test = _mask_test_words(pairs["word1"])
    is_second_test = _mask_test_words(pairs["word2"])
    training = pairs[~is_first_test & ~is_second_test]
    return replace(dataset, training=training, items=pairs[is_first_test & is_second_test], unused_columns=None)


def _mask_test_words(words: pandas.Series) -> np.ndarray:
    """Mark the words whose checksum is odd, so that a word is in the same half of every set."""
    return np.array([zlib.crc32(word.strip().lower().encode()) % 2 for word in words], bool)
