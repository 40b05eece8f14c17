"""Compute spaCy's tokens once for each distinct chunk: a stretch of text between spaces."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from spacy import util
from spacy.attrs import NORM, ORTH
from spacy.lang.en import English
from spacy.language import Language
from spacy.tokenizer import Tokenizer

from distmem.numeric.arrays import compute_offsets, concatenate_ranges
from distmem.numeric.categorical import LabelEncoder
from distmem.parsing.fast.architecture import UnsupportedArchitectureError

# A form, and the norm that a tokenizer exception gives it ("n't", "not"), or else "".
TokenType: TypeAlias = tuple[str, str]

_NEEDS_CONTEXT = -1  # the id of a chunk whose tokens may depend on its neighbours
_MAX_UNIT_LENGTH = 4  # of a suffix that is a unit, such as the "mbar" of "10mbar"
_PUNCTUATION_SUFFIXES = ',;:!?)"”'  # always split off, one character at a time


class Tokens(NamedTuple):
    """The tokens of consecutive paragraphs.

    Attributes:
        types: Each token's index in `ChunkTokenizer.types`, shape (tokens,).
        spaces: Whether a space follows each token within its paragraph, shape (tokens,).
        paragraph_bounds: The offsets of the paragraphs, shape (paragraphs + 1,).
    """

    types: np.ndarray
    spaces: np.ndarray
    paragraph_bounds: np.ndarray


class ChunkTokenizer(dict[str, int]):
    """A tokenizer that caches each chunk's tokens. It is the dict of chunk ids, so a cache hit runs no Python code.

    Args:
        nlp: The pipeline whose tokenizer to reproduce.

    Attributes:
        types: The token types seen so far.

    Raises:
        UnsupportedArchitectureError: The pipeline has a custom tokenizer class.
    """

    def __init__(self, nlp: Language) -> None:
        self.types: list[TokenType] = []
        self._type_encoder = LabelEncoder[TokenType]()
        self._spacy_tokenizer = nlp.tokenizer
        self._splitter = _EnglishSplitter(nlp.tokenizer) if _has_english_rules(nlp) else None
        self._tokens = array("i")  # 2 × type + space, for every chunk in turn
        self._chunk_bounds = array("i", [0])

    def __missing__(self, chunk: str) -> int:
        types = self._splitter.split_chunk(chunk) if self._splitter else None
        if types is None:
            chunk_id = _NEEDS_CONTEXT
        else:
            tokens = [2 * self._type_encoder[token_type] for token_type in types]
            tokens[-1] += 1  # a space follows the chunk
            chunk_id = self._add_chunk(tokens)
        self[chunk] = chunk_id
        return chunk_id

    @property
    def cache_size(self) -> int:
        """The number of cached tokens and chunks."""
        return len(self._tokens) + len(self)

    def tokenize_paragraphs(self, paragraphs: Sequence[str]) -> Tokens:
        """Tokenize paragraphs, and append their new types to `types`.

        Args:
            paragraphs: Non-empty texts whose words are separated by single spaces.

        Returns:
            The tokens of all the paragraphs.
        """
        chunk_ids: list[int] = []
        paragraph_chunk_bounds = [0]
        for paragraph in paragraphs:
            paragraph_ids = list(map(self.__getitem__, paragraph.split(" ")))
            if _NEEDS_CONTEXT in paragraph_ids:
                paragraph_ids = [self._add_paragraph(paragraph)]
            chunk_ids += paragraph_ids
            paragraph_chunk_bounds.append(len(chunk_ids))
        self.types += list(self._type_encoder)[len(self.types) :]

        chunk_bounds = np.array(self._chunk_bounds)
        chunks = np.array(chunk_ids)
        starts = chunk_bounds[chunks]
        lengths = chunk_bounds[chunks + 1] - starts
        tokens = np.array(self._tokens)[concatenate_ranges(starts, lengths)]
        paragraph_bounds = compute_offsets(lengths)[paragraph_chunk_bounds]
        spaces = (tokens & 1).astype(bool)
        spaces[paragraph_bounds[1:] - 1] = False
        return Tokens(tokens >> 1, spaces, paragraph_bounds)

    def _add_paragraph(self, paragraph: str) -> int:
        """Tokenize a whole paragraph with spaCy, store it as one chunk, and return the chunk's id."""
        doc = self._spacy_tokenizer(paragraph)
        types = ((token.text, token.norm_ if token.norm != token.lex.norm else "") for token in doc)
        tokens = 2 * self._type_encoder.encode_all(types) + doc.to_array("SPACY").astype(int)
        return self._add_chunk(tokens.tolist())

    def _add_chunk(self, tokens: list[int]) -> int:
        """Store a chunk's tokens, and return its id."""
        chunk_id = len(self._chunk_bounds) - 1
        self._tokens.extend(tokens)
        self._chunk_bounds.append(len(self._tokens))
        return chunk_id


def _has_english_rules(nlp: Language) -> bool:
    """Return whether the tokenizer has spaCy's default English affix rules, which `_EnglishSplitter` assumes."""
    tokenizer: Any = nlp.tokenizer
    english = English.Defaults
    if type(tokenizer) is not Tokenizer:
        raise UnsupportedArchitectureError("it has a custom tokenizer")
    return (
        tokenizer.token_match is None
        and tokenizer.faster_heuristics
        and not any(" " in text.strip() for text in tokenizer.rules)
        and _get_pattern(tokenizer.url_match) == _get_pattern(english.url_match)
        and _get_pattern(tokenizer.prefix_search) == util.compile_prefix_regex(english.prefixes or []).pattern
        and _get_pattern(tokenizer.suffix_search) == util.compile_suffix_regex(english.suffixes or []).pattern
        and _get_pattern(tokenizer.infix_finditer) == util.compile_infix_regex(english.infixes or []).pattern
    )


def _get_pattern(regex_method: Any) -> str | None:
    """Return the source of the regex that a bound method belongs to, or None for no method."""
    return regex_method.__self__.pattern if regex_method else None


class _EnglishSplitter:
    """spaCy's English rules for one chunk, with shortcuts that skip the slow regexes where the result is certain."""

    def __init__(self, tokenizer: Any) -> None:
        self._match_prefix = tokenizer.prefix_search.__self__.match
        self._search_suffix = tokenizer.suffix_search
        self._find_infixes = tokenizer.infix_finditer
        self._match_url = tokenizer.url_match
        self._exceptions: dict[str, list[TokenType]] = {
            text: [(token[ORTH], token.get(NORM, "")) for token in tokens] for text, tokens in tokenizer.rules.items()
        }
        # In a second pass spaCy restores exceptions that the affix rules split, as in "said—Mr. Brown".
        # Overlapping matches compete in that pass, even across spaces, so its result depends on context.
        self._split_exceptions: dict[TokenType, list[list[TokenType]]] = defaultdict(list)  # by first piece
        for text, tokens in self._exceptions.items():
            if self._measure_prefix(text) or self._measure_suffix(text) or any(self._find_infixes(text)):
                pieces = self._split_affixes(text, {})
                if pieces != tokens:
                    self._split_exceptions[pieces[0]].append(pieces)

    def split_chunk(self, chunk: str) -> list[TokenType] | None:
        """Return the chunk's tokens, or None if they may depend on its neighbours."""
        if _is_plain_word(chunk) and chunk not in self._exceptions:
            return [(chunk, "")]
        tokens = self._split_affixes(chunk, self._exceptions)
        bare_tokens = [(form, "") for form, _ in tokens]
        for start, token in enumerate(bare_tokens):
            for pieces in self._split_exceptions.get(token, ()):
                end = start + len(pieces)
                if bare_tokens[start:end] == pieces:
                    restored = self._exceptions["".join(form for form, _ in pieces)]
                    if tokens[start:end] != restored:
                        return None
        return tokens

    def _split_affixes(self, text: str, exceptions: dict[str, list[TokenType]]) -> list[TokenType]:
        """Split off prefixes and suffixes until none or an exception is left, then split at infixes."""
        prefixes: list[TokenType] = []
        suffixes: list[TokenType] = []
        while text and text not in exceptions:
            start = self._measure_prefix(text)
            if start and text[start:] in exceptions:
                end = len(text)
            else:
                end = len(text) - self._measure_suffix(text[start:])
                if end < len(text) and text[:end] in exceptions:
                    start = 0
            if end - start == len(text):
                break
            if start:
                prefixes.append((text[:start], ""))
            if end < len(text):
                suffixes.append((text[end:], ""))
            text = text[start:end]
        return prefixes + (exceptions.get(text) or self._split_infixes(text)) + suffixes[::-1]

    def _split_infixes(self, text: str) -> list[TokenType]:
        """Split a text before and after each infix, unless it is a URL."""
        bounds = [0]
        if not _is_plain_word(text) and not ("." in text and self._match_url(text)):
            for infix in self._find_infixes(text):
                if infix.start():
                    bounds += infix.span()
        bounds.append(len(text))
        return [(text[start:end], "") for start, end in pairwise(bounds) if start < end]

    def _measure_prefix(self, text: str) -> int:
        """Return the length of the prefix to split off, or 0."""
        match = self._match_prefix(text)
        return match.end() if match else 0

    def _measure_suffix(self, text: str) -> int:
        """Return the length of the suffix to split off, or 0."""
        if not text or _is_plain_word(text[-_MAX_UNIT_LENGTH - 1 :]):
            return 0
        if text[-1] in _PUNCTUATION_SUFFIXES or (text[-1] == "." and len(text) > 1 and text[-2] in ascii_lowercase):
            return 1
        match = self._search_suffix(text)
        return len(match.group()) if match else 0


def _is_plain_word(text: str) -> bool:
    """Return whether a text has only ASCII letters."""
    return text.isascii() and text.isalpha()
