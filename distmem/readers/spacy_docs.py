"""Convert spaCy's `Doc` objects to a parsed corpus."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.errors import InputError
from distmem.numeric.arrays import compute_offsets
from distmem.numeric.categorical import Categorical
from distmem.readers.annotation.completion import complete_annotation
from distmem.readers.cleaning.normalization import normalize_text

if TYPE_CHECKING:
    from spacy.strings import StringStore
    from spacy.tokens import Doc

DOCS_FORMAT = "docs"  # in the manifest, for Docs that were passed in Python

_MAX_BATCH_TOKENS = 200_000  # Docs are large, so fewer of their tokens are held than a shard could take
_ATTRIBUTES: list[int | str] = ["ORTH", "LEMMA", "POS", "TAG", "MORPH", "DEP", "SPACY", "HEAD", "SENT_START"]
_REQUIRED_ANNOTATION = {"DEP": "dependency parse", "POS": "parts of speech", "LEMMA": "lemmas"}


def iter_doc_shards(docs: Iterable["Doc"], source: str) -> Iterator[ParsedCorpus]:
    """Convert a user's Docs to shards, without their white-space tokens.

    Args:
        docs: The Docs, each of which is one document.
        source: The name of their source.

    Yields:
        The shards.

    Raises:
        InputError: A Doc lacks a parse, tags or lemmas.
    """
    batch: dict[str, Doc] = {}
    token_count = 0
    vocab = None
    for number, doc in enumerate(docs, 1):
        if not len(doc):
            continue
        if missing := find_missing_annotation(doc):
            raise InputError(f"{source}: Doc {number} has no {missing}. Run a full pipeline on it, or pass its text.")
        if batch and (token_count > _MAX_BATCH_TOKENS or doc.vocab is not vocab):
            yield from _convert_batch(batch, source)
            batch = {}
            token_count = 0
        batch[f"Doc {number}"] = doc
        token_count += len(doc)
        vocab = doc.vocab
    if batch:
        yield from _convert_batch(batch, source)


def find_missing_annotation(doc: "Doc") -> str | None:
    """Find the first annotation that a memory needs and a Doc lacks.

    Args:
        doc: A non-empty Doc.

    Returns:
        The annotation's description, or None if the Doc is complete.
    """
    for attribute, description in _REQUIRED_ANNOTATION.items():
        if not doc.has_annotation(attribute):
            return description
    return None


def convert_docs(docs: Sequence["Doc"]) -> ParsedCorpus:
    """Convert Docs to columns, token for token.

    Args:
        docs: Non-empty Docs that share a vocabulary.

    Returns:
        Their tokens and sentences, without document bounds.
    """
    table = np.concatenate([doc.to_array(_ATTRIBUTES) for doc in docs])
    form, lemma, pos, tag, morphology, relation, space, head, starts_sentence = table.T
    bounds = compute_offsets([len(doc) for doc in docs])
    space[bounds[1:] - 1] = True
    starts_sentence[bounds[:-1]] = 1
    strings = docs[0].vocab.strings
    return ParsedCorpus(
        form=_decode_hashes(form, strings),
        space=space.astype(bool),
        lemma=_decode_hashes(lemma, strings),
        pos=_decode_hashes(pos, strings),
        tag=_decode_hashes(tag, strings),
        morphology=_decode_hashes(morphology, strings, empty_label="_"),  # spaCy has two spellings of "no features"
        relation=_decode_hashes(relation, strings),
        head=head.astype(np.int32),
        sentence_starts=np.flatnonzero(starts_sentence == 1),
    )


def _decode_hashes(hashes: np.ndarray, strings: "StringStore", empty_label: str = "") -> Categorical:
    """Look up spaCy's string hashes, and replace `empty_label` with ""."""
    distinct_hashes, codes = np.unique(hashes, return_inverse=True)
    labels = [strings[key] for key in distinct_hashes.tolist()]
    return Categorical.from_codes(codes, ["" if label == empty_label else label for label in labels])


def _convert_batch(docs_by_name: dict[str, "Doc"], source: str) -> Iterator[ParsedCorpus]:
    """Yield the Docs as one shard, unless they hold only white space."""
    docs = list(docs_by_name.values())
    parsed = convert_docs(docs)
    is_kept = _find_kept_tokens(parsed)
    if not is_kept.any():
        return
    bounds = compute_offsets(is_kept)[compute_offsets([len(doc) for doc in docs])]
    has_tokens = np.diff(bounds) > 0
    starts = bounds[:-1][has_tokens]
    names = list(compress(docs_by_name, has_tokens))
    corpus = _select_tokens(parsed, is_kept).with_documents(starts.tolist(), [source] * len(names), names)

    def locate_sentence(index: int) -> str:
        document_index = np.searchsorted(starts, corpus.sentence_starts[index], "right") - 1
        return f"{source}, {names[document_index]}"

    yield complete_annotation(corpus, locate_sentence)


def _find_kept_tokens(corpus: ParsedCorpus) -> np.ndarray:
    """Return a mask that excludes white-space tokens, except those that the tree needs as heads."""
    is_kept = corpus.form.map_labels(lambda form: bool(normalize_text(form)), bool)
    heads = corpus.head_rows()
    while not is_kept[heads[is_kept]].all():
        is_kept[heads[is_kept]] = True
    return is_kept


def _select_tokens(corpus: ParsedCorpus, is_kept: np.ndarray) -> ParsedCorpus:
    """Keep the masked tokens, with forms and lemmas that fit in a CoNLL-U field."""

    def normalize_column(column: Categorical, default: str) -> Categorical:
        labels = [normalize_text(label) or default for label in column.labels]
        return Categorical.from_codes(column.codes[is_kept], labels)

    rows = np.flatnonzero(is_kept)
    new_rows = compute_offsets(is_kept)
    precedes_space = np.append(~is_kept[1:], False)
    head_offsets = new_rows[corpus.head_rows()] - new_rows[:-1]
    return ParsedCorpus(
        form=normalize_column(corpus.form, "_"),
        space=(corpus.space | precedes_space)[rows],
        lemma=normalize_column(corpus.lemma, ""),
        pos=corpus.pos.take(rows),
        tag=corpus.tag.take(rows),
        morphology=corpus.morphology.take(rows),
        relation=corpus.relation.take(rows),
        head=head_offsets[rows].astype(np.int32),
        sentence_starts=np.setdiff1d(new_rows[corpus.sentence_starts], len(rows)),
    )
