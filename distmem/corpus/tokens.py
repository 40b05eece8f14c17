"""Flatten the corpus into one stream of tokens, which the window and document matrices, word2vec and GloVe read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.words import NO_WORD, Words, find_words, normalize_spelling
from distmem.numeric.arrays import compute_offsets
from distmem.numeric.categorical import Categorical, LabelEncoder

Unit = Literal["lemma", "form"]

# Special ids in a stream.
END_OF_SENTENCE = -2
GAP = -1  # a token that was removed

_SENTENCE_MARKER = ""  # the label of the token that ends each sentence in a shard
_SENTENCE_MARKER_CODE = 0


class ShardTokens(NamedTuple):
    """The tokens of one shard.

    Attributes:
        tokens: The tokens, with "" after each sentence unless they are only the words.
        document_starts: The index in `tokens` at which each document starts, shape (documents,).
        documents: The source and name of each document.
    """

    tokens: Categorical
    document_starts: np.ndarray
    documents: list[tuple[str, str]]


@dataclass(frozen=True, eq=False, repr=False)
class TokenStream:
    """The tokens of a corpus.

    Attributes:
        labels: The distinct tokens, most frequent first.
        frequency: The number of occurrences of each label, shape (labels,).
        ids: The int32 index in `labels` of each token, with `END_OF_SENTENCE` after each sentence unless the tokens
            are only the words.
        document_starts: The index in `ids` at which each document starts, shape (documents,).
        documents: A unique label for each document.
    """

    labels: list[str]
    frequency: np.ndarray
    ids: np.ndarray
    document_starts: np.ndarray
    documents: list[str]


def mark_token_rows(corpus: ParsedCorpus, words: Words) -> np.ndarray:
    """Mark the rows that count as tokens: not white space, and only one row of each hyphen chain.

    Args:
        corpus: A shard.
        words: Its words.

    Returns:
        A boolean mask of shape (rows,).
    """
    is_visible = corpus.form.map_labels(lambda form: bool(form.strip()), bool)
    return is_visible & (words.representative == np.arange(len(corpus)))


def encode_spellings(corpus: ParsedCorpus, words: Words, unit: Unit) -> tuple[np.ndarray, list[str]]:
    """Encode each row's form or lemma.

    Args:
        corpus: A shard.
        words: Its words.
        unit: What to encode. The lemma of a noun, verb or adjective has its suffix (`dog-n`); others are bare (`the`).

    Returns:
        Each row's int64 index in a table of spellings, and that table, which may have duplicate and unused entries.
    """
    form_codes = words.form.codes.astype(np.int64)
    spellings = list(words.form.labels)
    if unit == "form":
        return form_codes, spellings
    lemma_codes = len(spellings) + corpus.lemma.codes.astype(np.int64)
    spellings += map(normalize_spelling, corpus.lemma.labels)
    word_codes = len(spellings) + words.word.codes.astype(np.int64)
    spellings += words.word.labels
    # A hyphen chain that is not a word has no lemma, so its form is used.
    represents_chain = np.zeros(len(corpus), bool)
    represents_chain[words.representative[words.representative != np.arange(len(corpus))]] = True
    codes = np.select([words.word_class != NO_WORD, represents_chain], [word_codes, form_codes], lemma_codes)
    return codes, spellings


def extract_shard_tokens(corpus: ParsedCorpus, unit: Unit) -> ShardTokens:
    """Extract the tokens of a shard.

    Args:
        corpus: The shard.
        unit: Whether a token is a lemma or a form.

    Returns:
        The tokens, with sentence and document boundaries.
    """
    words = find_words(corpus)
    is_token = mark_token_rows(corpus, words)
    codes, spellings = encode_spellings(corpus, words, unit)
    token_offsets = compute_offsets(is_token)
    sentence_ends = token_offsets[np.append(corpus.sentence_starts[1:], len(corpus))]
    codes = np.insert(codes[is_token], sentence_ends, len(spellings))
    preceding_markers = np.searchsorted(corpus.sentence_starts, corpus.document_starts)
    return ShardTokens(
        tokens=Categorical.from_codes(codes, [*spellings, _SENTENCE_MARKER]),
        document_starts=token_offsets[corpus.document_starts] + preceding_markers,
        documents=list(zip(corpus.document_source.tolist(), corpus.document_name.tolist(), strict=True)),
    )


def extract_shard_words(corpus: ParsedCorpus, keeps_names: bool) -> ShardTokens:
    """Extract only the nouns, verbs and adjectives of a shard.

    Args:
        corpus: The shard.
        keeps_names: Whether to keep proper nouns.

    Returns:
        The words, with document boundaries but no sentence boundaries.
    """
    words = find_words(corpus)
    is_kept = words.word_class != NO_WORD
    if not keeps_names:
        is_kept &= ~corpus.pos.isin({"PROPN"})
    return ShardTokens(
        tokens=Categorical.from_codes(words.word.codes[is_kept], words.word.labels),
        document_starts=compute_offsets(is_kept)[corpus.document_starts],
        documents=list(zip(corpus.document_source.tolist(), corpus.document_name.tolist(), strict=True)),
    )


def restore_skipped_starts(
    shards: Iterable[ShardTokens], read_text: Callable[[int], Mapping[str, Any]], every: int
) -> Iterator[ShardTokens]:
    """Start a document at each sampled shard that continues a document begun in a skipped shard.

    Args:
        shards: The tokens of shards 0, `every`, 2 × `every` and so on.
        read_text: Returns the document columns of the shard with a given index.
        every: The sampling interval.

    Yields:
        Each shard, with that document prepended where there is one.
    """
    for sample_index, shard in enumerate(shards):
        shard_index = sample_index * every
        skipped_indices = range(shard_index - 1, max(shard_index - every, 0), -1)
        starts_document = len(shard.document_starts) > 0 and shard.document_starts[0] == 0
        document = None if starts_document else _find_last_document(map(read_text, skipped_indices))
        if document is None:
            yield shard
        else:
            yield ShardTokens(shard.tokens, np.append(0, shard.document_starts), [document, *shard.documents])


def _find_last_document(shard_columns: Iterable[Mapping[str, Any]]) -> tuple[str, str] | None:
    """Return the source and name of the last document in the first of the shards that starts one."""
    for columns in shard_columns:
        if document_count := len(columns["document_starts"]):
            return columns["document_source"][document_count - 1], columns["document_name"][document_count - 1]
    return None


def merge_tokens(shards: Iterable[ShardTokens], min_count: int) -> TokenStream:
    """Concatenate the shards' tokens.

    Args:
        shards: The tokens of each shard, in order.
        min_count: The minimum frequency of a token. Rarer ones are deleted, so their neighbours become adjacent.

    Returns:
        The stream.
    """
    encoder = LabelEncoder[str]({_SENTENCE_MARKER: _SENTENCE_MARKER_CODE})
    frequency = np.zeros(0, np.int64)
    shard_columns = []
    documents = []
    for shard in shards:
        corpus_codes = encoder.encode_all(shard.tokens.labels)
        frequency = np.pad(frequency, (0, len(encoder) - len(frequency)))
        frequency[corpus_codes] += np.bincount(shard.tokens.codes)
        shard_columns.append((corpus_codes.astype(np.int32), shard.tokens.codes, shard.document_starts))
        documents += shard.documents

    labels = list(encoder)
    is_frequent = frequency >= min_count
    is_frequent[_SENTENCE_MARKER_CODE] = False
    frequent_codes = np.flatnonzero(is_frequent).tolist()
    frequent_codes.sort(key=lambda code: (-frequency[code], labels[code]))
    id_by_code = np.full(len(labels), GAP, np.int32)
    id_by_code[_SENTENCE_MARKER_CODE] = END_OF_SENTENCE
    id_by_code[frequent_codes] = np.arange(len(frequent_codes))

    ids = np.empty(frequency[id_by_code != GAP].sum(), np.int32)
    document_starts = []
    end = 0
    for corpus_codes, shard_codes, shard_document_starts in shard_columns:
        shard_ids = id_by_code[corpus_codes][shard_codes]
        is_kept = shard_ids != GAP
        offsets = end + compute_offsets(is_kept)
        ids[end : offsets[-1]] = shard_ids[is_kept]
        document_starts.append(offsets[shard_document_starts])
        end = offsets[-1]
    return TokenStream(
        labels=[labels[code] for code in frequent_codes],
        frequency=frequency[frequent_codes],
        ids=ids,
        document_starts=np.concatenate(document_starts),
        documents=_make_document_labels(documents),
    )


def _make_document_labels(documents: list[tuple[str, str]]) -> list[str]:
    """Return unique labels. A line number, or a title that recurs, is qualified by its source and then numbered."""
    name_counts = Counter(name for _, name in documents)
    label_counts: Counter[str] = Counter()
    labels = []
    for source, name in documents:
        is_unique_title = name_counts[name] == 1 and not name.startswith("line ")
        label = name if is_unique_title else f"{source}: {name}"
        label_counts[label] += 1
        labels.append(label if label_counts[label] == 1 else f"{label} #{label_counts[label]}")
    return labels
