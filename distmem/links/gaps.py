"""Attach the fronted phrase of an English question or relative clause where it is understood: at its gap.

which fish the penguins ate             the object of eat, although parsers often label it a second subject
the book that she hoped to read         the object of read, not of hope
the knife that he cut the bread with    the noun of the stranded preposition
"""

from dataclasses import replace

import numpy as np

from distmem.corpus.words import VERB
from distmem.links.graph import NO_ROW, SyntaxGraph
from distmem.links.labels import GrammaticalFunction as Function

_WH_DETERMINERS = ("which", "what", "whose", "whichever")
_WH_PRONOUNS = ("who", "whom", "which", "what", "that")
_OBJECT_CONTROL_VERBS = "advise allow ask convince encourage force hire invite order persuade teach tell urge".split()
_MAX_COMPLEMENT_DEPTH = 3  # "which book she decided to try to read"


def attach_fronted_phrases(syntax: SyntaxGraph) -> SyntaxGraph:
    """Attach each wh-phrase that precedes the subject of its clause at its gap.

    Args:
        syntax: A normalized parse, which is not changed.

    Returns:
        A graph in which each such phrase is an object, or the oblique of a stranded preposition. In a relative
        clause without a pronoun ("the knife he cut it with"), the preposition is its own oblique.
    """
    is_subject = syntax.has_function(Function.SUBJECT, Function.PASSIVE_SUBJECT)
    last_subject = _find_last_dependents(syntax, is_subject)
    is_wh_determiner = syntax.has_lemma(*_WH_DETERMINERS) & syntax.has_function(Function.DETERMINER)
    is_wh_phrase = syntax.has_lemma(*_WH_PRONOUNS) | syntax.has_dependent(is_wh_determiner)
    is_fronted = is_wh_phrase & (is_subject | syntax.has_function(Function.OBJECT))
    is_fronted &= np.arange(len(is_subject)) < last_subject[syntax.governor]
    is_fronted &= syntax.previous_conjunct[last_subject[syntax.governor]] == NO_ROW  # "which man and woman left"

    phrases = np.flatnonzero(is_fronted)
    verbs, prepositions = _find_gaps(syntax, syntax.governor[phrases], is_fronted)
    attached = replace(
        syntax, governor=syntax.governor.copy(), function=syntax.function.copy(), preposition=syntax.preposition.copy()
    )
    attached.governor[phrases] = verbs
    attached.function[phrases] = np.where(prepositions == NO_ROW, Function.OBJECT, Function.OBLIQUE)
    attached.preposition[phrases] = prepositions

    is_unused = _mask_stranded_prepositions(syntax)
    is_unused[prepositions[prepositions != NO_ROW]] = False
    placeholders = np.flatnonzero(is_unused & syntax.has_function(Function.RELATIVE_CLAUSE)[syntax.governor])
    attached.function[placeholders] = Function.OBLIQUE
    attached.preposition[placeholders] = placeholders

    moved = np.concatenate([phrases, placeholders])
    is_by_phrase = (attached.preposition[moved] != NO_ROW) & syntax.has_lemma("by")[attached.preposition[moved]]
    attached.function[moved[is_by_phrase & syntax.is_passive[attached.governor[moved]]]] = Function.AGENT
    return attached


def _find_gaps(syntax: SyntaxGraph, clause_verbs: np.ndarray, is_fronted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each clause's deepest verb that can have the gap, and that verb's stranded preposition or `NO_ROW`."""
    stranded_preposition = _find_last_dependents(syntax, _mask_stranded_prepositions(syntax))
    has_object = syntax.has_dependent(syntax.has_function(Function.OBJECT) & ~is_fronted)
    is_complement = (syntax.words.word_class == VERB) & syntax.has_function(Function.PREDICATE) & ~syntax.is_passive
    complement = _find_last_dependents(syntax, is_complement & (~has_object | (stranded_preposition != NO_ROW)))
    complement[syntax.has_lemma(*_OBJECT_CONTROL_VERBS) & ~has_object] = NO_ROW  # "which man she asked to leave"

    verbs = clause_verbs
    for _ in range(_MAX_COMPLEMENT_DEPTH):
        verbs = np.where(complement[verbs] != NO_ROW, complement[verbs], verbs)
    return verbs, stranded_preposition[verbs]


def _mask_stranded_prepositions(syntax: SyntaxGraph) -> np.ndarray:
    """Return a mask of the prepositions that have no dependent in the original parse."""
    has_dependent = np.zeros(len(syntax.corpus), bool)
    has_dependent[syntax.corpus.head_rows()] = True
    is_preposition = syntax.has_function(Function.PREPOSITION, Function.AGENT, Function.INDIRECT_OBJECT)
    return is_preposition & (syntax.corpus.pos.isin({"ADP"}) | syntax.has_lemma("to")) & ~has_dependent


def _find_last_dependents(syntax: SyntaxGraph, is_candidate: np.ndarray) -> np.ndarray:
    """Return the row of each token's last dependent among the candidates, or `NO_ROW`."""
    last_dependent = np.full(len(is_candidate), NO_ROW)
    np.maximum.at(last_dependent, syntax.governor[is_candidate], np.flatnonzero(is_candidate))
    return last_dependent
