"""Spell an English parse with one letter a token, so that a regular expression can match a construction.

    N common noun    M name            O personal pronoun   D article or possessive   W which, what, whose
    J adjective      R adverb          Q number             S the possessive 's       H hyphen
    V present verb   E past verb       P past participle    G -ing participle         B a form of be
    A other auxiliary                  I preposition        Y by                      C anything else
    T that, who, whom                  . final punctuation

Function words are classified by their form, which is reliable, and other words by their Penn Treebank tag.
"""

import numpy as np

from distmem.corpus.parsed import ParsedCorpus

_OTHER = "C"
_TAGS_BY_CLASS = {
    "N": "NN NNS NNP NNPS",
    "O": "PRP",
    "D": "PRP$",
    "J": "JJ FW XX ADD IN",  # a word that is not among the prepositions below is no IN
    "R": "RB",
    "Q": "CD",
    "S": "POS",
    "H": "HYPH",
    "V": "VB VBP VBZ",
    "E": "VBD",
    "P": "VBN",
    "G": "VBG",
    "A": "MD",
    "I": "RP",
    ".": ".",
}
_FORMS_BY_CLASS = {
    "D": "the a an",
    "W": "which what whose",
    "B": "am is are was were be been being",
    "A": "has have had do does did",
    "I": """
        about above across after against along alongside amid among around at atop before behind below beneath beside
        besides between beyond despite down during except for from in inside into like near of off on onto out outside
        over past per through throughout to toward towards under underneath unlike up upon via with within without
    """,
    "Y": "by",
    "T": "that who whom",
    "H": "-",
    _OTHER: "because if whether while although though unless once so whereas since till until as than when where",
}
_CLASS_BY_TAG = {tag: letter for letter, tags in _TAGS_BY_CLASS.items() for tag in tags.split()}
_CLASS_BY_FORM = {form: letter for letter, forms in _FORMS_BY_CLASS.items() for form in forms.split()}


def spell_classes(corpus: ParsedCorpus) -> str:
    """Classify each token.

    Args:
        corpus: An English parse.

    Returns:
        The letter of each token's class.
    """
    tag_classes = corpus.tag.map_labels(lambda tag: _CLASS_BY_TAG.get(tag, _OTHER), "U1")
    tag_classes[mask_names(corpus)] = "M"
    form_classes = corpus.form.map_labels(lambda form: _CLASS_BY_FORM.get(form.lower(), ""), "U1")
    classes = np.where(form_classes == "", tag_classes, form_classes)
    is_content_word = (classes == "I") & ~corpus.tag.isin({"IN", "RP", "TO", "RB"})  # "the past", "they like"
    classes[is_content_word] = tag_classes[is_content_word]
    precedes_hyphen = np.roll(classes == "H", -1) & ~corpus.space  # "trick-or-treater"
    is_acronym = corpus.form.map_labels(lambda form: len(form) > 1 and form.isupper(), bool)  # "IT technician"
    classes[precedes_hyphen] = "J"
    classes[is_acronym & (classes == "O")] = "M"
    return "".join(classes.tolist())


def mask_names(corpus: ParsedCorpus) -> np.ndarray:
    """Mark the proper nouns that are capitalized. The tagger also labels some rare common nouns as proper.

    Args:
        corpus: A parse.

    Returns:
        A mask of shape (tokens,).
    """
    return corpus.pos.isin({"PROPN"}) & corpus.form.map_labels(lambda form: not form.islower(), bool)
