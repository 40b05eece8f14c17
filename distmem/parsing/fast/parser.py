"""Run the stages of the fast parser in order, and cache what they compute for each token type."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from math import ceil
from typing import Any

import numpy as np
from spacy.language import Language

from distmem.corpus.parsed import ParsedCorpus
from distmem.numeric.arrays import allocate_aligned, compute_offsets
from distmem.numeric.categorical import Categorical
from distmem.parsing.fast.architecture import check_architecture, find_layers, read_parameter, to_aligned_float32
from distmem.parsing.fast.attributes import AttributeRules, Lemmatizer
from distmem.parsing.fast.encoder import TILE_SIZE, Embedder, Encoder
from distmem.parsing.fast.tokenizer import ChunkTokenizer, Tokens
from distmem.parsing.fast.transitions import ArcEager

MAX_CACHED_TOKENS = 4_000_000  # about 0.5 GB of caches

_BATCH_TOKENS = 1000


class FastParser:
    """A parser that reproduces the output of a spaCy pipeline.

    Args:
        nlp: The pipeline whose rules and weights to use.

    Raises:
        UnsupportedArchitectureError: The fast parser cannot reproduce `nlp`.
    """

    def __init__(self, nlp: Language) -> None:
        check_architecture(nlp)
        self._nlp = nlp
        self._embedder = Embedder(nlp)
        self._encoder = Encoder(nlp)
        self._arc_eager = ArcEager(nlp)
        self._rules = AttributeRules(nlp)
        self._lemmatizer = Lemmatizer(nlp)
        tagger: Any = nlp.get_pipe("tagger")
        (softmax,) = find_layers(tagger.model, "softmax")
        self._tags = tagger.labels
        self._tag_weights = to_aligned_float32(read_parameter(softmax, "W").T)
        self._tag_bias = to_aligned_float32(read_parameter(softmax, "b"))
        self._reset_caches()

    def parse_runs(self, runs: Sequence[Sequence[str]]) -> tuple[ParsedCorpus, np.ndarray]:
        """Parse runs of paragraphs. A run's parse does not depend on the other runs.

        Args:
            runs: Lists of non-empty paragraphs, whose words are separated by single spaces.

        Returns:
            The parse of all the paragraphs, and their offsets in it, shape (paragraphs + 1,).
        """
        if self._tokenizer.cache_size > MAX_CACHED_TOKENS:
            self._reset_caches()
        # spaCy's tokenizer sees a few paragraphs; the zone frees the vocabulary entries that they add.
        with self._nlp.vocab.memory_zone():
            tokens = self._tokenizer.tokenize_paragraphs(list(chain.from_iterable(runs)))
        self._cache_new_types()
        run_bounds = compute_offsets([len(run) for run in runs])
        tag_codes, heads, relation_codes, starts_sentence = self._run_network(tokens, run_bounds)
        tag = Categorical.from_codes(tag_codes, self._tags)
        relation = Categorical.from_codes(relation_codes, self._arc_eager.relations)
        matches = self._rules.match_patterns(self._form_classes[tokens.types], tag, relation, tokens.paragraph_bounds)
        pos_matches, morphology_matches, _ = matches
        tokens.spaces[tokens.paragraph_bounds[1:] - 1] = True  # a paragraph break is white space
        corpus = ParsedCorpus(
            form=Categorical.from_codes(tokens.types, self._forms),
            space=tokens.spaces,
            lemma=self._lemmatize_tokens(tokens.types, matches),
            pos=Categorical.from_codes(pos_matches, self._rules.pos),
            tag=tag,
            morphology=Categorical.from_codes(morphology_matches, self._rules.morphology),
            relation=relation,
            head=heads,
            sentence_starts=np.flatnonzero(starts_sentence),
        )
        return corpus, tokens.paragraph_bounds

    def _reset_caches(self) -> None:
        """Discard the token types, and everything that is cached by type."""
        self._tokenizer = ChunkTokenizer(self._nlp)
        self._forms: list[str] = []
        self._features = self._embedder.extract_features([])
        self._form_classes = self._rules.classify_forms([])
        self._lemmas: dict[int, str] = {}

    def _cache_new_types(self) -> None:
        """Extend the tables by type to the types that the tokenizer has added."""
        types = self._tokenizer.types[len(self._forms) :]
        forms = [form for form, _ in types]
        self._forms += forms
        self._features = np.concatenate([self._features, self._embedder.extract_features(types)])
        self._form_classes = np.concatenate([self._form_classes, self._rules.classify_forms(forms)])

    def _run_network(self, tokens: Tokens, run_bounds: np.ndarray) -> np.ndarray:
        """Return four rows with a column for each token: tag, distance to the head, relation, start of a sentence."""
        keys, embedding_rows = np.unique(2 * tokens.types + tokens.spaces, return_inverse=True)
        types, spaces = np.divmod(keys, 2)
        embeddings = self._embedder.embed_types(self._features[types], spaces)
        output = np.empty((4, len(tokens.types)), np.int32)
        for bounds in _iter_batches(tokens.paragraph_bounds, run_bounds):
            batch = slice(bounds[0], bounds[-1])
            vectors = self._encode_paragraphs(embeddings[embedding_rows[batch]], np.diff(bounds))
            output[0, batch] = (vectors @ self._tag_weights + self._tag_bias).argmax(axis=1)
            output[1:, batch] = self._arc_eager.parse_vectors(vectors, bounds - bounds[0])
        return output

    def _encode_paragraphs(self, embeddings: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Encode consecutive paragraphs of the given lengths, with spaCy's rows of zeros around each."""
        padding = self._encoder.padding
        paragraph_numbers = np.repeat(1 + np.arange(len(lengths)), lengths)
        rows = 1 + np.arange(len(embeddings)) + padding * paragraph_numbers
        tile_count = ceil((rows[-1] + padding) / TILE_SIZE)
        padded = allocate_aligned((tile_count * TILE_SIZE + 2, embeddings.shape[1]))
        padded[rows] = embeddings
        return self._encoder.encode_vectors(padded)[rows]

    def _lemmatize_tokens(self, types: np.ndarray, matches: np.ndarray) -> Categorical:
        """Return each token's lemma, which is cached by the token's type and the patterns that it matches."""
        pattern_count = len(self._rules.pos)
        shape = (len(self._forms), pattern_count, pattern_count, pattern_count)
        keys, codes = np.unique(np.ravel_multi_index((types, *matches), shape), return_inverse=True)
        if new_keys := [key for key in keys.tolist() if key not in self._lemmas]:
            new_types, pos_matches, morphology_matches, lemma_matches = np.unravel_index(new_keys, shape)
            lemmas = self._lemmatizer.lemmatize_forms(
                [self._forms[index] for index in new_types.tolist()],
                Categorical.from_codes(pos_matches, self._rules.pos),
                Categorical.from_codes(morphology_matches, self._rules.morphology),
            )
            for key, match, lemma in zip(new_keys, lemma_matches.tolist(), lemmas, strict=True):
                self._lemmas[key] = self._rules.lemma[match] or lemma
        return Categorical.from_codes(codes, [self._lemmas[key] for key in keys.tolist()])


def _iter_batches(paragraph_bounds: np.ndarray, run_bounds: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the paragraph bounds of each batch. A batch never spans two runs, so each run rounds as it would alone."""
    for start, run_end in pairwise(run_bounds.tolist()):
        while start < run_end:
            end = min(run_end, int(np.searchsorted(paragraph_bounds, paragraph_bounds[start] + _BATCH_TOKENS)))
            yield paragraph_bounds[start : end + 1]
            start = end
