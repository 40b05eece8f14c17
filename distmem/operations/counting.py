"""Count words and link schemes over a memory's stored shards."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.vocabulary import Vocabulary, WordCounts, count_words, merge_word_counts
from distmem.errors import DistmemError, InputError, resolve_choice
from distmem.expressions.naming import check_name
from distmem.expressions.resolver import OPTIONAL_PARTS
from distmem.links.registry import BASE_SCHEME, SCHEMES
from distmem.links.scheme import Scheme
from distmem.links.syntax import read_syntax
from distmem.links.user import UserScheme, wrap_user_scheme
from distmem.runtime.atomic import create_temporary_directory
from distmem.runtime.base_executor import Executor
from distmem.runtime.local_executor import LocalExecutor
from distmem.runtime.progress import track_progress
from distmem.storage.layout import TENSORS, VOCABULARY
from distmem.storage.parts import read_record, write_record
from distmem.storage.store import load_word_ids
from distmem.tensor.counting import CountAccumulator, ShardCounts, count_tuples

Links = str | Sequence[str] | Mapping[str, UserScheme]  # as the user passes them
Schemes = Mapping[str, UserScheme | None]  # by name; None stands for a built-in scheme

logger = logging.getLogger(__name__)


def resolve_schemes(links: Links, reserved_names: Sequence[str] = ()) -> dict[str, UserScheme | None]:
    """Validate the argument `links`.

    Args:
        links: Names of built-in schemes, in a list or separated by commas, or a user's functions by name.
        reserved_names: The names that a user's scheme cannot take, beside the built-in ones.

    Returns:
        Each scheme's function by name, with None for a built-in scheme.

    Raises:
        DistmemError: `links` has the wrong type, or a name is unknown or reserved.
    """
    if isinstance(links, Mapping):
        if not all(map(callable, links.values())):
            raise DistmemError("A scheme of your own must be a function, as in links={'mine': function}.")
        unavailable_names = [*reserved_names, *SCHEMES, *OPTIONAL_PARTS]
        return {check_name(name, unavailable_names): function for name, function in links.items()}
    if not isinstance(links, Sequence):
        raise DistmemError(f"`links` must be names of schemes, or a dict from a name to a function; got {links!r}.")
    names = links.split(",") if isinstance(links, str) else links
    return dict.fromkeys(resolve_choice("link scheme", str(name).strip(), SCHEMES) for name in names if name)


def count_corpus(
    schemes: Schemes, shard_paths: Sequence[Path], min_count: int, directory: Path, executor: Executor, progress: bool
) -> tuple[str, dict[str, str]]:
    """Count and write the vocabulary and each scheme's tensor.

    Args:
        schemes: The schemes to count.
        shard_paths: The stored shards.
        min_count: The minimum frequency of a word.
        directory: The staging directory of the memory.
        executor: The workers that read the shards.
        progress: Whether to show progress on standard error.

    Returns:
        The name of the vocabulary's part, and the name of each tensor's part by scheme.

    Raises:
        InputError: A scheme finds no links.
    """
    word_counts = executor.map(_count_shard_words, ((path,) for path in shard_paths))
    vocabulary = merge_word_counts(track_progress(word_counts, "Listing words", len(shard_paths), progress), min_count)
    if not vocabulary.is_english:
        logger.warning("The corpus is not English, so the rules that list English words are off (docs/model.md).")
    vocabulary_part = write_record(directory / VOCABULARY, vocabulary)
    vocabulary_path = directory / VOCABULARY / vocabulary_part
    tensor_parts = count_schemes(schemes, shard_paths, vocabulary_path, min_count, directory, executor, progress)
    return vocabulary_part, tensor_parts


def count_schemes(
    schemes: Schemes,
    shard_paths: Sequence[Path],
    vocabulary_path: Path,
    min_count: int,
    directory: Path,
    executor: Executor,
    progress: bool,
) -> dict[str, str]:
    """Count and write each scheme's tensor.

    Args:
        schemes: The schemes to count.
        shard_paths: The stored shards.
        vocabulary_path: The stored vocabulary.
        min_count: The minimum frequency of a word.
        directory: The staging directory of the memory.
        executor: The workers that count the built-in schemes.
        progress: Whether to show progress on standard error.

    Returns:
        The name of each tensor's part, by scheme.

    Raises:
        InputError: A scheme finds no links.
    """
    vocabulary = read_record(Vocabulary, vocabulary_path)
    built_in_schemes = {
        name: SCHEMES[name].create_scheme(vocabulary) for name, function in schemes.items() if not function
    }
    user_schemes = {name: wrap_user_scheme(name, function) for name, function in schemes.items() if function}
    with ExitStack() as stack:
        accumulators = {}
        for name, scheme in (built_in_schemes | user_schemes).items():
            spill_directory = stack.enter_context(create_temporary_directory(directory))
            accumulators[name] = CountAccumulator(scheme, vocabulary.frequency, spill_directory)
        # A user's function runs in this process, where it can be debugged and need not be pickled.
        for group, group_executor in ((built_in_schemes, executor), (user_schemes, LocalExecutor(1))):
            if not group:
                continue
            jobs = ((group, path, vocabulary_path, vocabulary.is_english) for path in shard_paths)
            outputs = group_executor.map(_count_shard_tuples, jobs)
            for counts_by_scheme in track_progress(outputs, "Counting", len(shard_paths), progress):
                for name, counts in counts_by_scheme.items():
                    accumulators[name].add_counts(counts)
        load_word_ids.cache_clear()
        return _write_tensors(accumulators, len(vocabulary.words), min_count, directory, progress)


def _write_tensors(
    accumulators: Mapping[str, CountAccumulator], word_count: int, min_count: int, directory: Path, progress: bool
) -> dict[str, str]:
    """Merge and write each scheme's counts, and return the names of the parts."""
    parts: dict[str, str] = {}
    for name, accumulator in track_progress(accumulators.items(), "Merging", len(accumulators), progress):
        cells = accumulator.merge_cells(min_count)
        if cells:
            parts[name] = write_record(directory / TENSORS, cells)
        elif name in SCHEMES and SCHEMES[name].empty_warning and BASE_SCHEME in parts:
            logger.warning(SCHEMES[name].empty_warning)
        else:
            raise InputError(
                f"Found no links of the scheme {name}: {word_count:,} distinct nouns, verbs and adjectives reach the "
                f"minimum count of {min_count}, and it joins no two of them. Use more text or a lower `min_count`; "
                "parsed input needs universal part-of-speech tags and dependency labels."
            )
        del cells  # unmaps its files, so that they can be removed
    return parts


def _count_shard_words(shard_path: Path) -> WordCounts:
    """Count the words of a stored shard."""
    return count_words(read_record(ParsedCorpus, shard_path))


def _count_shard_tuples(
    schemes: Mapping[str, Scheme], shard_path: Path, vocabulary_path: Path, is_english: bool
) -> dict[str, ShardCounts]:
    """Count each scheme's tuples in a stored shard."""
    syntax = read_syntax(read_record(ParsedCorpus, shard_path), is_english)
    word_ids = load_word_ids(vocabulary_path)
    token_ids = syntax.words.word.map_labels(lambda word: word_ids.get(word, -1), np.int64)
    return {
        name: count_tuples(scheme.find_tuples(syntax), token_ids, len(word_ids)) for name, scheme in schemes.items()
    }
