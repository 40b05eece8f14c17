"""Count how often each word form has each lemma and each tag."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from distmem.corpus.pair_counts import PairCountAccumulator, PairCounts, count_pairs
from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.tokens import encode_spellings, mark_token_rows
from distmem.corpus.words import find_words

_MAX_TAGS = 200  # some tag sets have thousands, and the rare ones are uninformative


class ShardForms(NamedTuple):
    """The forms of one shard.

    Attributes:
        by_lemma: The counts of (form, lemma).
        by_tag: The counts of (form, tag).
    """

    by_lemma: PairCounts
    by_tag: PairCounts


class FormCounts(NamedTuple):
    """The forms of a corpus.

    Attributes:
        forms: The forms, most frequent first.
        lemmas: The lemmas, in order of appearance.
        by_lemma: The counts, shape (forms, lemmas).
        by_tag: The counts over the most frequent tags, shape (forms, tags).
    """

    forms: list[str]
    lemmas: list[str]
    by_lemma: csr_array
    by_tag: csr_array


def count_shard_forms(corpus: ParsedCorpus) -> ShardForms:
    """Count the lemmas and the tags of each form in a shard.

    Args:
        corpus: The shard. Its fine tags are counted if it has any, else its universal tags.

    Returns:
        The counts.
    """
    words = find_words(corpus)
    rows = np.flatnonzero(mark_token_rows(corpus, words))
    form_codes = words.form.codes[rows]
    lemma_codes, lemmas = encode_spellings(corpus, words, "lemma")
    tags = corpus.pos if set(corpus.tag.labels) <= {"", "_"} else corpus.tag
    return ShardForms(
        by_lemma=count_pairs(form_codes, words.form.labels, lemma_codes[rows], lemmas),
        by_tag=count_pairs(form_codes, words.form.labels, tags.codes[rows], tags.labels),
    )


def merge_forms(shards: Iterable[ShardForms], min_count: int) -> FormCounts:
    """Sum the shards' counts of forms.

    Args:
        shards: The result of `count_shard_forms` for each shard.
        min_count: The minimum frequency of a form.

    Returns:
        The counts of the forms that reach `min_count`.
    """
    # Both accumulators see the same forms in the same order, so they give a form the same code.
    lemma_totals = PairCountAccumulator()
    tag_totals = PairCountAccumulator()
    for shard in shards:
        lemma_totals.add_counts(shard.by_lemma)
        tag_totals.add_counts(shard.by_tag)
    by_lemma = _build_count_matrix(lemma_totals)
    by_tag = _build_count_matrix(tag_totals)

    forms = list(tag_totals.first_labels)
    frequency = by_tag.sum(axis=1)
    form_ids = np.flatnonzero(frequency >= min_count).tolist()
    form_ids.sort(key=lambda index: (-frequency[index], forms[index]))
    tag_ids = np.argsort(-by_tag.sum(axis=0), kind="stable")[:_MAX_TAGS]
    return FormCounts(
        forms=[forms[index] for index in form_ids],
        lemmas=list(lemma_totals.second_labels),
        by_lemma=by_lemma[form_ids],
        by_tag=by_tag[form_ids][:, tag_ids],
    )


def _build_count_matrix(totals: PairCountAccumulator) -> csr_array:
    """Return the totals as a matrix of first codes by second codes."""
    rows, columns, counts = totals.compute_totals()
    return csr_array((counts, (rows, columns)))
