"""Find the words of a parse: the lower-case lemmas of nouns, verbs and adjectives, spelt `dog-n`, `eat-v`, `red-j`."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.numeric.categorical import Categorical

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "j": "adjective"}
# The names that users can give them.
POS_NAMES = {"n": "n", "noun": "n", "v": "v", "verb": "v", "j": "j", "adjective": "j", "a": "j", "adj": "j"}
POS_SUFFIX_LENGTH = len("-n")

_CLASS_LETTERS = ["", *PARTS_OF_SPEECH]
NO_WORD, NOUN, VERB, ADJECTIVE = range(len(_CLASS_LETTERS))
_CLASS_BY_POS = {"NOUN": NOUN, "PROPN": NOUN, "VERB": VERB, "AUX": VERB, "ADJ": ADJECTIVE}

_HYPHENS = {"-", "\u2010", "\u2011"}
_CHAIN_STEP = 2  # rows from one part of a hyphen chain to the next
_ASCII_PUNCTUATION = str.maketrans("’\u2010\u2011", "'--")
_LOWER_DOTTED_I = "i\u0307"  # what str.lower makes of the Turkish İ
_DOTLESS_I = "\u0131"
_OPTIONAL_MARKS = re.compile(
    "(?<=[\u03b1-\u03c9])[\u0300-\u036f]+"  # Greek accents and breathings
    "|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7]"  # Hebrew points
    "|[\u0640\u064b-\u0652\u0670]"  # Arabic tatweel and vowel marks
)
_WORDLIKE = re.compile(r"(?=[^\W_]).*?[^\W\d_]")  # starts with a letter or digit, and contains a letter


@dataclass(frozen=True, eq=False, repr=False)
class Words:
    """The words of a shard, as columns of shape (tokens,). A hyphen chain, such as co-worker, is one word.

    Attributes:
        word: The word, such as `dog-n`, or "" for a token that is not one.
        form: The form in the stored spelling.
        word_class: `NOUN`, `VERB`, `ADJECTIVE` or `NO_WORD`, int8.
        representative: The row that represents the token: its own, or the head of its hyphen chain.
    """

    word: Categorical
    form: Categorical
    word_class: np.ndarray
    representative: np.ndarray


def normalize_spelling(text: str) -> str:
    """Convert a lemma or a form to the stored spelling.

    Args:
        text: The lemma or form.

    Returns:
        `text` in lower case and NFC, with ASCII apostrophes and hyphens.
    """
    if text.isascii():
        return text.lower()
    lower = unicodedata.normalize("NFC", text.lower())
    return lower.replace(_LOWER_DOTTED_I, "i").translate(_ASCII_PUNCTUATION)


def normalize_user_word(text: str) -> str:
    """Convert a user's word to the stored spelling.

    Args:
        text: The word, possibly with surrounding white space.

    Returns:
        The stripped word in the stored spelling.
    """
    return normalize_spelling(text.strip())


def fold_case(text: str) -> str:
    """Compute a comparison key that is equal for spellings that differ only in letter case or in optional marks.

    Straße equals STRASSE, ılık equals ILIK, and οδός equals ΟΔΟΣ, since Greek capitals drop their accents. Arabic and
    Hebrew vowel marks are ignored.

    Args:
        text: A word in any spelling.

    Returns:
        The key. Distinct words can share one, so an exact match must take precedence.
    """
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFD", normalize_spelling(text).casefold().replace(_DOTLESS_I, "i"))
    return unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", decomposed))


def split_word(word: str) -> tuple[str, str | None]:
    """Split the part of speech from a word.

    Args:
        word: A word such as `dog-n`, or a bare lemma.

    Returns:
        The lemma, and the letter of the part of speech or None.
    """
    lemma, _, letter = word.rpartition("-")
    if lemma and letter in PARTS_OF_SPEECH:
        return lemma, letter
    return word, None


def find_words(corpus: ParsedCorpus) -> Words:
    """Find the word of each token, and merge hyphen chains.

    Args:
        corpus: A shard.

    Returns:
        The word, form and word class of each token.
    """
    word_class = corpus.pos.map_labels(lambda pos: _CLASS_BY_POS.get(pos, NO_WORD), np.int8)
    # An auxiliary is not a word, but the "be" of "she is a doctor" is.
    is_auxiliary = corpus.relation.map_labels(lambda relation: relation.lower().startswith("aux"), bool)
    word_class[is_auxiliary] = NO_WORD
    lemmas = list(map(normalize_spelling, corpus.lemma.labels))
    lemma_codes = corpus.lemma.codes.astype(np.int64)
    forms = list(map(normalize_spelling, corpus.form.labels))
    form_codes = corpus.form.codes.astype(np.int64)
    representative = np.arange(len(corpus))

    heads = corpus.head_rows()
    for first, last in _find_hyphen_chains(corpus):
        parts = range(first, last + 1, _CHAIN_STEP)
        head = _find_chain_head(parts, heads)
        head_class = word_class[head]
        if head_class == VERB and corpus.relation[head] in ("amod", "acomp"):  # well-known
            head_class = ADJECTIVE
        # Only the head (mothers-in-law) or the last part (co-workers) of a noun or verb inflects.
        inflected = (head, last) if head_class in (NOUN, VERB) else ()
        part_lemmas = [lemmas[lemma_codes[row]] if row in inflected else forms[form_codes[row]] for row in parts]
        part_forms = [forms[form_codes[row]] for row in parts]
        lemma_codes[head] = len(lemmas)
        lemmas.append("-".join(part_lemmas))
        form_codes[head] = len(forms)
        forms.append("-".join(part_forms))
        representative[first : last + 1] = head
        word_class[first : last + 1] = NO_WORD
        word_class[head] = head_class

    is_wordlike = np.array([_WORDLIKE.match(lemma) is not None for lemma in lemmas])
    word_class[~is_wordlike[lemma_codes]] = NO_WORD
    word = _add_pos_suffixes(lemma_codes, lemmas, word_class)
    return Words(word, Categorical.from_codes(form_codes, forms), word_class, representative)


def _find_hyphen_chains(corpus: ParsedCorpus) -> list[list[int]]:
    """Return the first and last row of each run of tokens that hyphens join without spaces."""
    is_part = corpus.form.map_labels(lambda form: form[:1].isalnum() or form[-1:].isalnum(), bool)
    joins_next = ~corpus.space
    joins_next[corpus.sentence_starts[1:] - 1] = False
    is_joint = corpus.form.isin(_HYPHENS)[1:-1] & is_part[:-2] & is_part[2:] & joins_next[:-2] & joins_next[1:-1]
    hyphens = 1 + np.flatnonzero(is_joint)
    is_first = np.diff(hyphens, prepend=-np.inf) != _CHAIN_STEP
    is_last = np.diff(hyphens, append=np.inf) != _CHAIN_STEP
    return np.column_stack([hyphens[is_first] - 1, hyphens[is_last] + 1]).tolist()


def _find_chain_head(parts: range, heads: np.ndarray) -> int:
    """Return the last part of a hyphen chain that is a root or depends on a token outside it, else its last part."""
    for row in reversed(parts):
        if heads[row] == row or not parts[0] <= heads[row] <= parts[-1]:
            return row
    return parts[-1]


def _add_pos_suffixes(lemma_codes: np.ndarray, lemmas: list[str], word_class: np.ndarray) -> Categorical:
    """Spell each token's word, formatting only the combinations of lemma and word class that occur."""
    class_count = len(_CLASS_LETTERS)
    keys = np.where(word_class != NO_WORD, lemma_codes * class_count + word_class, NO_WORD)
    labels = [""] * (len(lemmas) * class_count)
    for key in np.flatnonzero(np.bincount(keys)).tolist():
        lemma_code, class_code = divmod(key, class_count)
        if class_code != NO_WORD:
            labels[key] = f"{lemmas[lemma_code]}-{_CLASS_LETTERS[class_code]}"
    return Categorical.from_codes(keys, labels)
