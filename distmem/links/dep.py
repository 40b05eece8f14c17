"""Define DepDM, whose links are dependency relations and prepositions (Baroni and Lenci 2010, section 5.2).

    sbj_intr       The teacher sings.                  <teacher, sbj_intr, sing>
    sbj_tr         The soldier reads a book.           <soldier, sbj_tr, read>
    obj            The soldier reads a book.           <book, obj, read>
    iobj           He gave the woman a book.           <woman, iobj, give>
    prd            He became a sergeant.               <sergeant, prd, become>
    nmod           a good teacher                      <good, nmod, teacher>
    coord          teachers and soldiers               <teacher, coord, soldier>
    verb           The soldier reads a book.           <soldier, verb, book>
    a preposition  a soldier with a gun                <gun, with, soldier>

The dependent comes first, and conjuncts keep the order of the text. A passive gives the tuples of its active form.
"""

import numpy as np

from distmem.corpus.vocabulary import Vocabulary
from distmem.corpus.words import NO_WORD, NOUN, VERB
from distmem.links.graph import NO_ROW, SyntaxGraph
from distmem.links.labels import GrammaticalFunction as Function
from distmem.links.scheme import Scheme
from distmem.links.tuples import Pairs, Tuples

GRAMMATICAL_LINKS = ("sbj_intr", "sbj_tr", "obj", "iobj", "prd", "nmod", "coord", "verb")


def create_dep_scheme(vocabulary: Vocabulary) -> Scheme:
    """Create the `dep` scheme.

    Args:
        vocabulary: Not used: the scheme is the same for every memory.

    Returns:
        A scheme that keeps the grammatical links at any count.
    """
    return Scheme(find_dep_tuples, fixed_patterns=GRAMMATICAL_LINKS)


def find_dep_tuples(syntax: SyntaxGraph) -> Tuples:
    """Find the tuples of DepDM.

    Args:
        syntax: A shard's normalized parse.

    Returns:
        The occurrences of the grammatical links, then those of the prepositions.
    """
    governor = syntax.governor
    word_class = syntax.words.word_class
    is_word = word_class != NO_WORD
    is_noun = word_class == NOUN
    is_argument = is_noun & (word_class[governor] == VERB)
    is_subject = syntax.has_function(Function.SUBJECT)
    in_transitive = syntax.has_dependent_function(Function.OBJECT)[governor]

    dependents = {
        "sbj_intr": is_argument & is_subject & ~in_transitive,
        "sbj_tr": is_argument & ((is_subject & in_transitive) | syntax.has_function(Function.AGENT)),
        "obj": is_argument & syntax.has_function(Function.OBJECT, Function.PASSIVE_SUBJECT),
        "iobj": is_argument & syntax.has_function(Function.INDIRECT_OBJECT),
        "prd": is_argument & syntax.has_function(Function.PREDICATE),
        "nmod": is_word & is_noun[governor] & syntax.has_function(Function.MODIFIER),
    }
    pairs = {link: syntax.pair_with_governors(is_dependent) for link, is_dependent in dependents.items()}
    pairs["coord"] = _pair_conjuncts(syntax)

    prepositions = syntax.preposition_names
    is_oblique = is_noun & is_word[governor] & ~prepositions.isin({"", *GRAMMATICAL_LINKS})
    obliques = Tuples(np.flatnonzero(is_oblique), prepositions.take(is_oblique), governor[is_oblique])

    is_complement = dependents["obj"] | dependents["iobj"] | dependents["prd"] | (is_oblique & is_argument)
    pairs["verb"] = syntax.pair_siblings(dependents["sbj_intr"] | dependents["sbj_tr"], is_complement)
    return Tuples.concatenate([Tuples.from_pairs(pairs), obliques])


def _pair_conjuncts(syntax: SyntaxGraph) -> Pairs:
    """Pair adjacent conjuncts that have the same part of speech."""
    word_class = syntax.words.word_class
    previous = syntax.previous_conjunct
    is_coordinated = (word_class != NO_WORD) & (previous != NO_ROW) & (word_class == word_class[previous])
    earlier_rows = previous[is_coordinated]
    later_rows = np.flatnonzero(is_coordinated)
    if syntax.link_rules == 1:  # that version put the later conjunct first
        return later_rows, earlier_rows
    return earlier_rows, later_rows
