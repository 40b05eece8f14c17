"""Normalize a parse with spaCy's English labels or Universal Dependencies (UD) to a `SyntaxGraph`.

Each step updates the graph's `governor`, `function`, `preposition` and `previous_conjunct` arrays in place, so their
order matters.
"""

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.words import VERB, find_words
from distmem.links.graph import NO_ROW, SyntaxGraph
from distmem.links.labels import GrammaticalFunction as Function
from distmem.links.labels import get_grammatical_function
from distmem.links.voice import mark_passives, mark_reflexives

LINK_RULES = 2  # incremented whenever a built-in link scheme gives other tuples for the same parse

_CORE_CASES = {"", "nom", "acc", "dat", "abs", "erg"}
_LOCAL_CASES = {"loc", "ine", "ill", "ela", "ade", "all", "abl", "sup", "sbl", "sub", "del"}
# Genitives that only attach a compound postposition to its noun, as in Hindi के साथ (with).
_GENITIVE_LINKERS = {"का", "के", "की", "کا", "کے", "کی"}


def read_syntax(corpus: ParsedCorpus, is_english: bool = True, link_rules: int = LINK_RULES) -> SyntaxGraph:
    """Normalize a parse for the link schemes.

    Args:
        corpus: The parse, with spaCy's English labels or Universal Dependencies.
        is_english: Whether the rules that list English words apply.
        link_rules: The manifest's version of the rules. Version 1 serves only to index the examples of tensors that
            were counted with it.

    Returns:
        The governor, function and adposition of each token.
    """
    syntax = _create_graph(corpus, is_english, link_rules)
    can_be_preposition = corpus.pos.isin({"ADP", "SCONJ"}) | corpus.tag.isin({"TO"})
    _attach_case_markers(syntax, can_be_preposition)
    if link_rules > 1:
        _skip_genitive_linkers(syntax, can_be_preposition)
        mark_reflexives(syntax)
        mark_passives(syntax)
    _mark_english_agents(syntax)
    _raise_copulas(syntax)
    if link_rules > 1:
        _mark_case_obliques(syntax)
    _chain_conjuncts(syntax)
    _collapse_prepositions(syntax, can_be_preposition)
    _mark_prepositional_obliques(syntax)
    _mark_existential_subjects(syntax)
    return syntax


def _create_graph(corpus: ParsedCorpus, is_english: bool, link_rules: int) -> SyntaxGraph:
    """Create the graph of the parser's own heads and labels, with each hyphen chain as one token."""
    words = find_words(corpus)
    function = corpus.relation.map_labels(get_grammatical_function, np.int8)
    function[words.representative != np.arange(len(corpus))] = Function.OTHER
    return SyntaxGraph(
        corpus=corpus,
        words=words,
        governor=words.representative[corpus.head_rows()],
        function=function,
        preposition=np.full(len(corpus), NO_ROW),
        previous_conjunct=np.full(len(corpus), NO_ROW),
        is_english=is_english,
        link_rules=link_rules,
    )


def _attach_case_markers(syntax: SyntaxGraph, can_be_preposition: np.ndarray) -> None:
    """Take a noun's first case marker, the "out" of "out of", as its preposition (UD)."""
    is_marker = syntax.has_function(Function.CASE)
    markers = np.flatnonzero(is_marker & can_be_preposition)
    nouns, first_indices = np.unique(syntax.governor[markers], return_index=True)
    syntax.preposition[nouns] = markers[first_indices]

    # In "such as", the "as" depends on the "such".
    is_such = is_marker & syntax.has_lemma("such")
    governs_next = syntax.governor[1:] == np.arange(len(is_such) - 1)
    such_rows = np.flatnonzero(is_such[:-1] & governs_next)
    syntax.preposition[syntax.governor[such_rows]] = such_rows + 1

    # A phrase whose marker is no preposition ("according to") is still not a plain modifier.
    has_other_marker = syntax.has_dependent(is_marker) & (syntax.preposition == NO_ROW)
    syntax.function[has_other_marker & syntax.has_function(Function.MODIFIER)] = Function.OTHER


def _skip_genitive_linkers(syntax: SyntaxGraph, can_be_preposition: np.ndarray) -> None:
    """Name a compound postposition by the part that follows its genitive (UD)."""
    nouns = np.flatnonzero((syntax.preposition != NO_ROW) & (syntax.preposition < len(syntax.corpus) - 1))
    nouns = nouns[syntax.lemma.isin(_GENITIVE_LINKERS)[syntax.preposition[nouns]]]
    linkers = syntax.preposition[nouns]
    heads = syntax.governor[linkers + 1]
    is_continued = can_be_preposition[linkers + 1] & ((heads == nouns) | (heads == linkers))
    syntax.preposition[nouns[is_continued]] += 1


def _mark_english_agents(syntax: SyntaxGraph) -> None:
    """Mark the by-phrase of a passive as its agent, since not every treebank gives it a label of its own."""
    is_by_phrase = (syntax.preposition != NO_ROW) & syntax.has_lemma("by")[syntax.preposition]
    in_passive = syntax.has_dependent_function(Function.PASSIVE_AUXILIARY)[syntax.governor]
    syntax.function[syntax.has_function(Function.OBLIQUE) & is_by_phrase & in_passive] = Function.AGENT


def _raise_copulas(syntax: SyntaxGraph) -> None:
    """Make each copula the governor of its subject and its predicate (UD)."""
    governor = syntax.governor
    copulas = np.flatnonzero(syntax.has_function(Function.COPULA))
    predicate_copula = np.full(len(governor), NO_ROW)
    predicate_copula[governor[copulas]] = copulas
    is_predicate = predicate_copula != NO_ROW
    is_subject = syntax.has_function(Function.SUBJECT) & is_predicate[governor]
    governor[is_subject] = predicate_copula[governor[is_subject]]
    governor[is_predicate] = predicate_copula[is_predicate]
    syntax.function[is_predicate] = Function.PREDICATE


def _mark_case_obliques(syntax: SyntaxGraph) -> None:
    """Mark as obliques the nouns that have another label, but whose case does the work of an adposition (UD)."""
    relation = syntax.corpus.relation
    has_verb = syntax.words.word_class[syntax.governor] == VERB
    has_copula = syntax.has_function(Function.COPULA)[syntax.governor]
    is_adjunct = relation.isin({"nmod"}) & syntax.has_function(Function.MODIFIER) & has_verb  # UD 1 has no obl
    is_argument = relation.isin({"obl:arg"}) & syntax.has_function(Function.INDIRECT_OBJECT)
    is_location = syntax.has_function(Function.PREDICATE) & has_copula
    is_oblique = (
        (is_adjunct & ~syntax.case.isin({""}))
        | (is_argument & ~syntax.case.isin(_CORE_CASES))
        | (is_location & syntax.case.isin(_LOCAL_CASES))
    )
    syntax.function[is_oblique] = Function.OBLIQUE


def _chain_conjuncts(syntax: SyntaxGraph) -> None:
    """Link each conjunct to the previous one, and give it the governor, function and preposition of the first.

    spaCy attaches a conjunct to the previous one, and UD attaches it to the first.
    """
    is_verb = syntax.words.word_class == VERB
    is_conjunct = syntax.has_function(Function.CONJUNCT) & (is_verb == is_verb[syntax.governor])
    conjuncts = np.flatnonzero(is_conjunct)
    first_conjunct = np.where(is_conjunct, syntax.governor, np.arange(len(is_conjunct)))
    for _ in range(len(conjuncts).bit_length()):  # pointer jumping
        first_conjunct[conjuncts] = first_conjunct[first_conjunct[conjuncts]]

    siblings = conjuncts[np.argsort(syntax.governor[conjuncts], kind="stable")]
    heads = syntax.governor[siblings]
    is_first_sibling = np.diff(heads, prepend=NO_ROW) != 0
    syntax.previous_conjunct[siblings] = np.where(is_first_sibling, heads, np.roll(siblings, 1))

    syntax.governor[conjuncts] = syntax.governor[first_conjunct[conjuncts]]
    syntax.function[conjuncts] = syntax.function[first_conjunct[conjuncts]]
    bare_conjuncts = conjuncts[syntax.preposition[conjuncts] == NO_ROW]
    syntax.preposition[bare_conjuncts] = syntax.preposition[first_conjunct[bare_conjuncts]]


def _collapse_prepositions(syntax: SyntaxGraph, can_be_preposition: np.ndarray) -> None:
    """Attach each preposition's noun to the word that governs the preposition (spaCy)."""
    governor = syntax.governor
    function = syntax.function
    nouns = np.flatnonzero(syntax.has_function(Function.PREPOSITION_OBJECT))
    has_object = syntax.has_dependent_function(Function.PREPOSITION_OBJECT)
    inner = governor[nouns]
    outer = governor[inner]
    is_stacked = function[outer] == Function.PREPOSITION
    preposition = np.where(is_stacked & ~has_object[outer], outer, inner)  # "out of", but not "from A to B"
    governor[nouns] = np.where(is_stacked, governor[outer], outer)
    function[nouns] = np.where(function[inner] == Function.AGENT, Function.AGENT, Function.OBLIQUE)
    syntax.preposition[nouns] = np.where(can_be_preposition[preposition], preposition, NO_ROW)


def _mark_prepositional_obliques(syntax: SyntaxGraph) -> None:
    """Mark as obliques the modifiers, indirect objects and predicates that have a preposition."""
    is_phrase = syntax.has_function(Function.MODIFIER, Function.INDIRECT_OBJECT, Function.PREDICATE)
    syntax.function[is_phrase & (syntax.preposition != NO_ROW)] = Function.OBLIQUE


def _mark_existential_subjects(syntax: SyntaxGraph) -> None:
    """Mark the dog of "there is a dog" as a subject, as UD does. spaCy labels it a predicate."""
    is_existential = syntax.has_dependent_function(Function.EXPLETIVE) & ~syntax.has_dependent_function(
        Function.SUBJECT
    )
    syntax.function[syntax.has_function(Function.PREDICATE) & is_existential[syntax.governor]] = Function.SUBJECT
