"""Define the scheme whose links are semantic roles, after Sayeed and Demberg (2014).

    A0      The cop arrested the crook.        <cop, A0, arrest>
    A1      The crook was arrested.            <crook, A1, arrest>
    A2      He gave the book to the woman.     <woman, A2, give>
    AM-...  He cut it with a knife.            <knife, AM-MNR, cut>

A sentence with PropBank annotation gives its own roles. In any other, they are derived from the syntax.
"""

import numpy as np

from distmem.corpus.vocabulary import Vocabulary
from distmem.corpus.words import NO_WORD, NOUN, VERB
from distmem.links.gaps import attach_fronted_phrases
from distmem.links.graph import NO_ROW, SyntaxGraph
from distmem.links.labels import GrammaticalFunction as Function
from distmem.links.role_definitions import TIME_NOUNS
from distmem.links.scheme import Scheme
from distmem.links.tuples import Pairs, Tuples

_ROLE_PREPOSITIONS = {
    "AM-MNR": ["with"],
    "AM-LOC": "in at on inside outside within near under beneath behind beside among above below".split(),
    "AM-TMP": "during before after since until till".split(),
    "AM-DIR": "to into onto toward towards from out off through across along".split(),
    "AM-PRP": ["for"],
    "AM-CAU": ["because", "due"],
}
_TIME_NOUN_PREPOSITIONS = ("in", "at", "on", "for", "within")  # these give AM-TMP if their noun is a time
_RELATIVE_PRONOUNS = {"who", "whom", "which", "that"}
_RELATIVIZERS = {*_RELATIVE_PRONOUNS, "where", "when", "why", "how", "whose"}
_ADVERBIAL_ANTECEDENTS = {*TIME_NOUNS, "way", "place", "reason"}  # "the day she left"
_RAISING_VERBS = {"seem", "appear", "tend", "happen"}
_SUBJECT_CONTROL_VERBS = {"promise"}
_MAX_CONTROL_DEPTH = 8  # "decided to try to begin to ..."
_ADJACENT_CONJUNCT_DISTANCE = 2  # in tokens: "cooked and ate"


def create_role_scheme(vocabulary: Vocabulary) -> Scheme:
    """Create the `role` scheme.

    Args:
        vocabulary: Not used: the scheme is the same for every memory.

    Returns:
        A scheme that keeps every role at any count.
    """
    return Scheme(find_role_tuples)


def find_role_tuples(syntax: SyntaxGraph) -> Tuples:
    """Find the tuples of <argument, role, predicate>.

    Args:
        syntax: A shard's normalized parse.

    Returns:
        The annotated roles, then the derived roles of the sentences that have no annotation.
    """
    corpus = syntax.corpus
    is_annotated = np.zeros(len(corpus.sentence_starts) + 1, bool)  # by sentence number, from 1
    is_annotated[np.searchsorted(corpus.sentence_starts, corpus.role_predicate, "right")] = True
    derived = derive_roles(syntax)
    derived = derived.take(syntax.words.word_class[derived.w1] == NOUN)
    sentence_numbers = np.searchsorted(corpus.sentence_starts, derived.w2, "right")
    return Tuples.concatenate([_read_annotated_roles(syntax), derived.take(~is_annotated[sentence_numbers])])


def _read_annotated_roles(syntax: SyntaxGraph) -> Tuples:
    """Return the PropBank roles of the input."""
    corpus = syntax.corpus
    words = syntax.words
    # Where a preposition heads its phrase and so carries the label, its first noun is the filler.
    filler = words.representative.copy()
    nouns = np.flatnonzero(syntax.preposition != NO_ROW)[::-1]
    filler[syntax.preposition[nouns]] = nouns
    tuples = Tuples(filler[corpus.role_argument], corpus.role_label, words.representative[corpus.role_predicate])
    # V marks the predicate itself, and R- and C- only refer to or continue another argument.
    is_role = corpus.role_label.map_labels(lambda label: label.startswith("A"), bool)
    return tuples.take(is_role & (words.word_class[tuples.w1] != NO_WORD) & (words.word_class[tuples.w2] != NO_WORD))


def derive_roles(syntax: SyntaxGraph) -> Tuples:
    """Derive the roles of verbs' arguments from their grammatical functions and prepositions.

    Args:
        syntax: A normalized parse.

    Returns:
        The tuples of <argument, role, verb>, including those whose argument is not a noun.
    """
    clause_verbs = syntax.governor
    is_active = np.zeros(len(clause_verbs), bool)
    if syntax.link_rules > 1 and syntax.is_english:
        syntax = attach_fronted_phrases(syntax)
        is_active = _mask_active_forms(syntax)
    has_object = syntax.has_dependent_function(Function.OBJECT)
    is_passive = _mask_passives(syntax) & ~is_active
    has_patient = has_object | is_passive
    role_pairs = [
        *_pair_subject_roles(syntax, is_passive, has_object),
        ("A0", syntax.pair_with_governors(syntax.has_function(Function.AGENT) & ~is_active[syntax.governor])),
        ("A1", syntax.pair_with_governors(syntax.has_function(Function.OBJECT))),
        ("A1", _pair_shared_objects(syntax, has_object)),
        ("A1", _pair_gapped_objects(syntax, has_patient)),
        ("A2", syntax.pair_with_governors(syntax.has_function(Function.INDIRECT_OBJECT))),
        *_pair_prepositional_roles(syntax, has_patient),
    ]
    w1, link, w2 = Tuples.concatenate([Tuples.from_pairs({role: pairs}) for role, pairs in role_pairs])

    # A relative pronoun stands for the noun that its clause modifies.
    in_relative_clause = syntax.has_function(Function.RELATIVE_CLAUSE)[clause_verbs]
    is_relative_pronoun = (syntax.has_lemma(*_RELATIVE_PRONOUNS) | _mask_placeholders(syntax)) & in_relative_clause
    w1 = np.where(is_relative_pronoun[w1], clause_verbs[clause_verbs[w1]], w1)
    return Tuples(w1, link, w2).take(syntax.words.word_class[w2] == VERB)


def _mask_placeholders(syntax: SyntaxGraph) -> np.ndarray:
    """Return a mask of the stranded prepositions that stand for a missing relative pronoun."""
    return syntax.preposition == np.arange(len(syntax.preposition))


def _mask_active_forms(syntax: SyntaxGraph) -> np.ndarray:
    """Return a mask of the English verbs that a by-phrase cannot make passive: "was eating by", "had eaten by"."""
    is_auxiliary = syntax.has_function(Function.AUXILIARY, Function.PASSIVE_AUXILIARY)
    is_perfect = syntax.has_dependent(is_auxiliary & syntax.has_lemma("have"))
    is_perfect &= ~syntax.has_dependent(is_auxiliary & syntax.has_lemma("be", "get", "become"))
    has_ing_form = syntax.words.form.map_labels(lambda form: form.endswith("ing"), bool)
    return is_perfect | (has_ing_form & (syntax.is_gerund | syntax.is_past_participle))


def _mask_passives(syntax: SyntaxGraph) -> np.ndarray:
    """Return a mask of the passives, with bare participles: "the man arrested there", "he was seen and arrested"."""
    is_bare = syntax.is_past_participle & ~syntax.has_dependent_function(Function.SUBJECT, Function.AUXILIARY)
    modifies_noun = syntax.has_function(Function.CLAUSE, Function.MODIFIER)
    previous = syntax.previous_conjunct
    follows_passive = (previous != NO_ROW) & syntax.is_passive[previous]
    return syntax.is_passive | (is_bare & (modifies_noun | follows_passive))


def _pair_subject_roles(syntax: SyntaxGraph, is_passive: np.ndarray, has_object: np.ndarray) -> list[tuple[str, Pairs]]:
    """Assign each surface subject the role that its verb's voice implies. A raising verb assigns none."""
    is_verb = syntax.words.word_class == VERB
    has_complement = syntax.has_dependent(is_verb & syntax.has_function(Function.PREDICATE))
    is_raising = syntax.has_lemma(*_RAISING_VERBS) & has_complement
    verb_masks = {"A0": ~is_passive & ~is_raising, "A1": is_passive & ~has_object, "A2": is_passive & has_object}
    subjects, verbs = _pair_surface_subjects(syntax, is_verb)
    role_pairs = []
    for role, assigns_role in verb_masks.items():
        has_role = assigns_role[verbs]
        role_pairs.append((role, (subjects[has_role], verbs[has_role])))
    return role_pairs


def _pair_prepositional_roles(syntax: SyntaxGraph, has_patient: np.ndarray) -> list[tuple[str, Pairs]]:
    """Assign each oblique the role of its preposition."""
    is_recipient = syntax.has_preposition("to") & has_patient[syntax.governor]
    is_time = syntax.has_preposition(*_TIME_NOUN_PREPOSITIONS) & syntax.has_lemma(*TIME_NOUNS)
    masks = [("A2", is_recipient), ("AM-TMP", is_time)]
    for role, prepositions in _ROLE_PREPOSITIONS.items():
        masks.append((role, syntax.has_preposition(*prepositions) & ~is_recipient & ~is_time))
    return [(role, syntax.pair_with_governors(has_role)) for role, has_role in masks]


def _pair_surface_subjects(syntax: SyntaxGraph, is_verb: np.ndarray) -> Pairs:
    """Pair subjects with verbs: a verb's own, else those that it shares by coordination, control or raising."""
    governor = syntax.governor
    previous = syntax.previous_conjunct
    is_subject = syntax.has_function(Function.SUBJECT, Function.PASSIVE_SUBJECT)
    is_object = syntax.has_function(Function.OBJECT, Function.INDIRECT_OBJECT)
    lacks_subject = is_verb & ~syntax.has_dependent(is_subject)
    is_controlled = lacks_subject & syntax.has_function(Function.PREDICATE)
    # The object controls in "she asked him to go", but not in "she promised him to go".
    has_controlling_object = syntax.has_dependent(is_object) & ~syntax.has_lemma(*_SUBJECT_CONTROL_VERBS)
    is_object_controlled = is_controlled & has_controlling_object[governor]
    is_participle = syntax.is_past_participle | syntax.is_gerund
    modifies_noun = lacks_subject & is_participle & syntax.has_function(Function.CLAUSE, Function.MODIFIER)

    # Follow each verb to the one whose subject it shares.
    subject_source = np.select(
        [lacks_subject & (previous != NO_ROW), is_controlled & ~is_object_controlled],
        [previous, governor],
        np.arange(len(governor)),
    )
    verbs = np.flatnonzero(is_verb)
    sources = verbs
    for _ in range(_MAX_CONTROL_DEPTH):
        sources = subject_source[sources]

    subject_indices, subjects = syntax.find_dependents(sources, is_subject)
    control_verbs = np.where(is_object_controlled[sources], governor[sources], NO_ROW)
    controller_indices, controllers = syntax.find_dependents(control_verbs, is_object)
    is_modifier = modifies_noun[sources]
    return (
        np.concatenate([subjects, controllers, governor[sources[is_modifier]]]),
        np.concatenate([verbs[subject_indices], verbs[controller_indices], verbs[is_modifier]]),
    )


def _pair_shared_objects(syntax: SyntaxGraph, has_object: np.ndarray) -> Pairs:
    """Pair the fish of "cooked and ate the fish" with the verb that the parser did not attach it to."""
    later_verbs = np.flatnonzero(syntax.previous_conjunct != NO_ROW)
    later_verbs = later_verbs[syntax.previous_conjunct[later_verbs] == later_verbs - _ADJACENT_CONJUNCT_DISTANCE]
    earlier_verbs = syntax.previous_conjunct[later_verbs]
    sources = np.concatenate([later_verbs, earlier_verbs])
    targets = np.concatenate([earlier_verbs, later_verbs])
    heads = np.where(has_object[targets], NO_ROW, sources)
    indices, objects = syntax.find_dependents(heads, syntax.has_function(Function.OBJECT))
    follows_both = objects > np.maximum(sources, targets)[indices]
    return objects[follows_both], targets[indices[follows_both]]


def _pair_gapped_objects(syntax: SyntaxGraph, has_patient: np.ndarray) -> Pairs:
    """Pair book with read in "the book she read", an English relative clause with no pronoun."""
    has_gap = (
        syntax.has_function(Function.RELATIVE_CLAUSE) & syntax.has_dependent_function(Function.SUBJECT) & ~has_patient
    )
    has_gap &= syntax.is_english
    is_relativizer = syntax.has_lemma(*_RELATIVIZERS) | _mask_placeholders(syntax)
    has_gap &= ~syntax.has_dependent(is_relativizer | syntax.has_function(Function.PREDICATE))
    has_gap &= ~syntax.has_lemma(*_ADVERBIAL_ANTECEDENTS)[syntax.governor]
    verbs, antecedents = syntax.pair_with_governors(has_gap)
    return antecedents, verbs
