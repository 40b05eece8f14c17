"""Run a link scheme over a shard of the stored parse again, to recover the tokens behind the counts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.words import normalize_spelling
from distmem.links.registry import SCHEMES
from distmem.links.scheme import Scheme
from distmem.links.syntax import read_syntax
from distmem.links.tuples import Tuples
from distmem.storage.store import MemoryStore, load_word_ids


@dataclass(frozen=True)
class TupleFinder:
    """A built-in scheme with the settings under which a memory was counted. It can be sent to a worker.

    Attributes:
        scheme: The scheme's rules.
        vocabulary_path: The part that holds the memory's words.
        word_count: The size of the vocabulary.
        is_english: Whether the corpus is English.
        link_rules: The version of the rules.
    """

    scheme: Scheme
    vocabulary_path: Path
    word_count: int
    is_english: bool
    link_rules: int

    @classmethod
    def from_store(cls, store: MemoryStore, scheme_name: str) -> Self:
        """Read the settings of a memory.

        Args:
            store: The memory.
            scheme_name: A key of `SCHEMES`.

        Returns:
            The finder.
        """
        vocabulary = store.vocabulary
        scheme = SCHEMES[scheme_name].create_scheme(vocabulary)
        link_rules = store.manifest.link_rules
        return cls(scheme, store.vocabulary_path, len(vocabulary.words), vocabulary.is_english, link_rules)

    def find_tuples(self, corpus: ParsedCorpus) -> tuple[Tuples, np.ndarray]:
        """Apply the scheme to one shard.

        Args:
            corpus: The shard.

        Returns:
            The tuples of tokens; and each token's word id, or -1, as int64 with shape (token_count,).
        """
        word_ids = load_word_ids(self.vocabulary_path)
        if self.link_rules == 1:  # its vocabulary spells İ with a combining dot
            respelled_ids = {normalize_spelling(word): index for word, index in word_ids.items() if not word.isascii()}
            word_ids = respelled_ids | word_ids
        syntax = read_syntax(corpus, self.is_english, self.link_rules)
        token_word_ids = syntax.words.word.map_labels(lambda word: word_ids.get(word, -1), np.int64)
        return self.scheme.find_tuples(syntax), token_word_ids
