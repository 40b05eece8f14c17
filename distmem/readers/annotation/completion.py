"""Derive the universal tags and lemmas that parsed input lacks, or reject the input."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.errors import InputError
from distmem.numeric.categorical import Categorical

# The Penn Treebank's tags, with TreeTagger's and OntoNotes' variants.
_TAGS_BY_POS = {
    "PROPN": "NP NPS NNP NNPS",
    "NOUN": "NN NNS",
    "VERB": " ".join(stem + ending for stem in ("VB", "VV", "VH", "VD") for ending in ("", *"DGNPZ")),
    "AUX": "MD",
    "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS WRB",
    "SCONJ": "IN/that",
    "ADP": "IN TO RP",
    "DET": "DT PDT",
    "PRON": "PP PP$ PRP PRP$ WP WP$ WDT EX",
    "CCONJ": "CC",
    "NUM": "CD",
    "PART": "POS",
    "INTJ": "UH",
    "PUNCT": "SENT , . : ( ) `` '' \" HYPH NFP -LRB- -RRB-",
    "X": "FW LS ADD AFX GW XX",
}
PENN_TAGS = {tag: pos for pos, tags in _TAGS_BY_POS.items() for tag in tags.split()}
# With the older names CONJ and PRT, and spaCy's SPACE.
_UNIVERSAL_TAGS = {*_TAGS_BY_POS, "SYM", "CONJ", "PRT", "SPACE"}
_UNINFLECTED_TAGS = {"NN", "JJ", "VB", "VV"}
# Annotators omit a few tokens. A larger share means that the column was not annotated.
_MAX_MISSING_SHARE = 0.01

SentenceLocator = Callable[[int], str]


def complete_annotation(corpus: ParsedCorpus, locate_sentence: SentenceLocator) -> ParsedCorpus:
    """Give every token a universal tag and a lemma.

    Args:
        corpus: The parse, with "" for missing annotation.
        locate_sentence: Returns the position in the input of the sentence with a given index, for messages.

    Returns:
        The completed parse.

    Raises:
        InputError: Tags are missing and no Penn tags replace them, or words that may be inflected lack lemmas.
    """
    corpus = _complete_tags(corpus, locate_sentence)
    return _complete_lemmas(corpus, locate_sentence)


def _complete_tags(corpus: ParsedCorpus, locate_sentence: SentenceLocator) -> ParsedCorpus:
    """Derive each missing universal tag from a Penn tag in either tag column."""
    if _UNIVERSAL_TAGS.issuperset(corpus.pos.labels):
        return corpus
    pos = _fill_blanks(_convert_tags(corpus.pos), _convert_tags(corpus.tag))
    is_word = _find_alphabetic_tokens(corpus)
    if (row := _find_first_missing_row(pos.isin({""}) & is_word, is_word)) is not None:
        raise InputError(
            f"{_locate_token(corpus, row, locate_sentence)} has the tag {corpus.pos[row] or corpus.tag[row] or '_'!r}, "
            "which is neither a universal part-of-speech tag (UPOS) nor a Penn Treebank tag. Add UPOS tags, "
            "or build from the plain text."
        )
    return replace(corpus, pos=Categorical.from_codes(pos.codes, [tag or "X" for tag in pos.labels]))


def _convert_tags(column: Categorical) -> Categorical:
    """Map Penn tags to universal tags, and unknown tags to the empty string."""
    labels = [tag if tag in _UNIVERSAL_TAGS else PENN_TAGS.get(tag, "") for tag in column.labels]
    return Categorical(column.codes, labels)


def _complete_lemmas(corpus: ParsedCorpus, locate_sentence: SentenceLocator) -> ParsedCorpus:
    """Use the form for each missing lemma, unless many of those words may be inflected."""
    if "" not in corpus.lemma.labels:
        return corpus
    is_word = corpus.pos.isin({"NOUN", "VERB", "ADJ"}) & _find_alphabetic_tokens(corpus)
    # STTS also has the tag NN, for plurals too.
    is_plural = corpus.morphology.map_labels(lambda features: "Number=Plur" in features, bool)
    is_uninflected = corpus.tag.isin(_UNINFLECTED_TAGS) & ~is_plural
    lacks_lemma = corpus.lemma.isin({""}) & is_word & ~is_uninflected
    if (row := _find_first_missing_row(lacks_lemma, is_word)) is not None:
        raise InputError(
            f"{_locate_token(corpus, row, locate_sentence)} has no lemma, so its inflected forms would count as "
            "different words. Add lemmas (in a language without inflection, copy the forms), or build from the "
            "plain text."
        )
    return replace(corpus, lemma=_fill_blanks(corpus.lemma, corpus.form))


def _fill_blanks(column: Categorical, fallback: Categorical) -> Categorical:
    """Replace each "" in `column` with the same row of `fallback`."""
    codes = np.where(column.isin({""}), len(column.labels) + fallback.codes.astype(int), column.codes)
    return Categorical.from_codes(codes, [*column.labels, *fallback.labels])


def _find_alphabetic_tokens(corpus: ParsedCorpus) -> np.ndarray:
    """Return a mask of the tokens that contain a letter."""
    return corpus.form.map_labels(lambda form: any(map(str.isalpha, form)), bool)


def _find_first_missing_row(is_missing: np.ndarray, is_word: np.ndarray) -> int | None:
    """Return the first row of `is_missing` if its share of `is_word` exceeds the limit."""
    return int(is_missing.argmax()) if is_missing.sum() > _MAX_MISSING_SHARE * is_word.sum() else None


def _locate_token(corpus: ParsedCorpus, row: int, locate_sentence: SentenceLocator) -> str:
    """Describe the position and form of a token, for a message."""
    sentence_index = int(np.searchsorted(corpus.sentence_starts, row, "right")) - 1
    return f"{locate_sentence(sentence_index)}: the word {corpus.form[row]!r}"
