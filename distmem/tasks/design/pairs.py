"""Design pairs of a good and a poor filler of a slot."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from distmem.numeric.arrays import argsort_top_k
from distmem.result import Result
from distmem.tasks.design.search import DesignInputs, WordPool, collect_items
from distmem.tasks.fit.slots import Slots
from distmem.tasks.resolution.resolver import WordResolver

PAIR_TOLERANCES = {"frequency": 0.1, "length": 1}

_COLUMNS = ("verb", "good", "poor", "good_fit", "poor_fit")
_MAX_UNMATCHED_FILLERS = 30
_RARITY_WEIGHT = 0.5  # in standard deviations of the fillers' fits, whose scale depends on the method


class _FillerPair(NamedTuple):
    """A good and a poor filler of one slot, with their scores."""

    good_id: int
    poor_id: int
    good_fit: float
    poor_fit: float


def design_pairs(
    resolver: WordResolver, inputs: DesignInputs, slots: Slots, heads: Sequence[str], pair_count: int
) -> Result:
    """Pair fillers that were observed in a slot with matched words that are anomalous in it. No word is used twice.

    Args:
        resolver: Resolves the heads, and collects the notes.
        inputs: What the design reads.
        slots: The role.
        heads: The user's verbs.
        pair_count: The number of pairs to find for each head.

    Returns:
        A row for each pair, and a row of missing values for each head that has no pair.
    """
    head_ids = [resolver.find_word(head, slots.role.head_pos) for head in heads]
    pairs_by_head = collect_items(head_ids, partial(_iterate_pairs, WordPool(inputs, slots), slots), pair_count)

    words = slots.vocabulary.words
    columns = [*_COLUMNS, *inputs.matcher.list_columns(["good", "poor"])]
    rows: list[tuple[object, ...]] = []
    notes = resolver.notes
    for head, head_id, pairs in zip(heads, head_ids, pairs_by_head, strict=True):
        label = head if head_id is None else words[head_id]
        for good_id, poor_id, *fits in pairs:
            rows.append((label, words[good_id], words[poor_id], *fits, *inputs.matcher.list_values([good_id, poor_id])))
        if not pairs:
            rows.append((label, *[None] * (len(columns) - 1)))
        if head_id is not None and len(pairs) < pair_count:
            notes.append(
                f"Found {len(pairs)} of {pair_count} matched pairs for {label}. Wider tolerances may give more."
            )
    return Result(columns, rows, [*notes, *inputs.notes])


def _iterate_pairs(pool: WordPool, slots: Slots, head_id: int) -> Iterator[_FillerPair]:
    """Yield the best familiar fillers, each with an anomalous match, and remove both words from `pool`."""
    fillers = pool.rank_words(slots, head_id, pool.list_observed_fillers(slots, head_id))
    if not len(fillers.word_ids):
        return
    unmatched_count = 0
    order = argsort_top_k(fillers.fits - _RARITY_WEIGHT * fillers.fits.std() * pool.rarities[fillers.word_ids])
    for good_id, good_fit in zip(fillers.word_ids[order].tolist(), fillers.fits[order].tolist(), strict=True):
        if not pool.is_available[good_id]:
            continue
        poor = pool.find_poor_filler(head_id, [good_id])
        if poor is not None and poor.fit < good_fit:
            pool.remove_words([good_id, poor.word_id])
            yield _FillerPair(good_id, poor.word_id, good_fit, poor.fit)
            continue
        unmatched_count += 1
        if unmatched_count > _MAX_UNMATCHED_FILLERS:
            return
