"""Define LexDM, whose links are lexicalized patterns with a suffix (Baroni and Lenci 2010, section 5.2).

The patterns are the links of DepDM, and these:

    a frequent verb    The soldier used a gun.                   <soldier, use, gun>
    a link noun        the arrival of a number of soldiers       <soldier, of_number_of, arrival>
    is                 The soldier is tall.                      <tall, is, soldier>
    as_adj_as          as sharp as a knife                       <sharp, as_adj_as, knife>
    such_as            animals such as cats                      <animal, such_as, cat>
    an attribute noun  The colour of the sky is blue.            <blue, colour, sky>

The suffix encodes the surface form of both words: "The soldiers used a big gun" gives
<soldier, use+ns-the+n-a-mod, gun>.
"""

from collections.abc import Collection
from functools import partial
from itertools import product

import numpy as np

from distmem.corpus.vocabulary import Vocabulary
from distmem.corpus.words import ADJECTIVE, NO_WORD, NOUN, VERB
from distmem.links.dep import GRAMMATICAL_LINKS, find_dep_tuples
from distmem.links.graph import SyntaxGraph
from distmem.links.labels import GrammaticalFunction as Function
from distmem.links.scheme import Scheme
from distmem.links.tuples import Pairs, Tuples
from distmem.numeric.arrays import argsort_top_k
from distmem.numeric.categorical import Categorical

FREQUENT_VERB_COUNT = 50
FIXED_PATTERNS = (*GRAMMATICAL_LINKS, "is", "as_adj_as", "such_as")

_ATTRIBUTE_NOUNS = set("age color colour height length shape size smell sound speed taste texture weight".split())
_LINK_NOUNS = set(
    "amount form front group kind lot member number part piece range result series set sort top type variety".split()
)
# Verbs whose pattern keeps its -v, since the bare lemma is a preposition or another pattern.
_AMBIGUOUS_VERBS = {"like", "near", "round", *FIXED_PATTERNS, *_ATTRIBUTE_NOUNS}

# A surface form is one value from each of its word class's lists.
_NUMBERS = ("n", "ns")
_DETERMINERS = ("", "-the", "-a", "-det")
_TENSES = ("v", "vd", "vn", "vg")
_VOICES = ("", "-aux", "-pass")
_MODIFIERS = ("", "-mod")
_NOUN_FORMS = ["".join(parts) for parts in product(_NUMBERS, _DETERMINERS, _MODIFIERS)]
_VERB_FORMS = ["".join(parts) for parts in product(_TENSES, _VOICES, _MODIFIERS)]
_ADJECTIVE_FORMS = [f"j{modifier}" for modifier in _MODIFIERS]
_FORMS = [*_NOUN_FORMS, *_VERB_FORMS, *_ADJECTIVE_FORMS]


def create_lex_scheme(vocabulary: Vocabulary) -> Scheme:
    """Create the `lex` scheme.

    Args:
        vocabulary: The memory's vocabulary, whose most frequent verbs become patterns.

    Returns:
        A scheme that keeps `FIXED_PATTERNS` at any count.
    """
    verb_ids = np.array([index for index, word in enumerate(vocabulary.words) if word.endswith("-v")], int)
    frequent_ids = verb_ids[argsort_top_k(vocabulary.frequency[verb_ids], FREQUENT_VERB_COUNT)]
    frequent_verbs = {vocabulary.words[index] for index in frequent_ids}
    return Scheme(partial(find_lex_tuples, frequent_verbs=frequent_verbs), fixed_patterns=FIXED_PATTERNS)


def find_lex_tuples(syntax: SyntaxGraph, frequent_verbs: Collection[str]) -> Tuples:
    """Find the tuples of LexDM.

    Args:
        syntax: A shard's normalized parse.
        frequent_verbs: The verbs that serve as patterns, spelt like `use-v`.

    Returns:
        The occurrences, with links spelt `pattern+form1+form2`.
    """
    predications = _pair_predicative_adjectives(syntax)
    description_pairs = {"is": predications, "as_adj_as": _pair_comparisons(syntax), "such_as": _pair_examples(syntax)}
    tuples = Tuples.concatenate(
        [
            find_dep_tuples(syntax),
            _find_verb_tuples(syntax, frequent_verbs),
            _find_link_noun_tuples(syntax),
            Tuples.from_pairs(description_pairs),
            _find_attribute_tuples(syntax, predications),
        ]
    )
    return _add_suffixes(tuples, _encode_surface_forms(syntax))


def _find_verb_tuples(syntax: SyntaxGraph, frequent_verbs: Collection[str]) -> Tuples:
    """Find <soldier, use, gun> in "The soldier used a gun"."""
    word = syntax.words.word
    is_argument = (syntax.words.word_class == NOUN) & word.isin(frequent_verbs)[syntax.governor]
    subjects, objects = syntax.pair_siblings(
        is_argument & syntax.has_function(Function.SUBJECT, Function.AGENT),
        is_argument & syntax.has_function(Function.OBJECT, Function.PASSIVE_SUBJECT),
    )
    verbs = word.take(syntax.governor[subjects])
    patterns = [_get_verb_pattern(verb) for verb in verbs.labels]
    return Tuples(subjects, Categorical.from_codes(verbs.codes, patterns), objects)


def _get_verb_pattern(verb: str) -> str:
    """Return the pattern of a verb such as `use-v`."""
    lemma = verb.removesuffix("-v")
    return verb if lemma in _AMBIGUOUS_VERBS else lemma


def _find_link_noun_tuples(syntax: SyntaxGraph) -> Tuples:
    """Find <soldier, of_number_of, arrival> in "the arrival of a number of soldiers"."""
    governor = syntax.governor
    word_class = syntax.words.word_class
    preposition = syntax.preposition_names
    is_oblique = (word_class == NOUN) & ~preposition.isin({""}) & (word_class[governor] != NO_WORD)
    is_link_noun = is_oblique & syntax.has_lemma(*_LINK_NOUNS)
    nouns, link_nouns = syntax.pair_with_governors(is_oblique & is_link_noun[governor])
    patterns = (
        f"{preposition[link_noun]}_{syntax.lemma[link_noun]}_{preposition[noun]}"
        for noun, link_noun in zip(nouns.tolist(), link_nouns.tolist(), strict=True)
    )
    return Tuples(nouns, Categorical.from_strings(patterns), governor[link_nouns])


def _pair_predicative_adjectives(syntax: SyntaxGraph) -> Pairs:
    """Pair tall with soldier in "The soldier is tall"."""
    word_class = syntax.words.word_class
    is_copula = syntax.has_lemma("be") | syntax.has_function(Function.COPULA)
    return syntax.pair_siblings(
        (word_class == ADJECTIVE) & syntax.has_function(Function.PREDICATE) & is_copula[syntax.governor],
        (word_class == NOUN) & syntax.has_function(Function.SUBJECT),
    )


def _pair_comparisons(syntax: SyntaxGraph) -> Pairs:
    """Pair sharp with knife in "as sharp as a knife"."""
    word_class = syntax.words.word_class
    is_compared = (word_class == ADJECTIVE) & _is_after_lemma(syntax, "as")
    is_standard = (word_class == NOUN) & syntax.has_preposition("as") & is_compared[syntax.governor]
    nouns, adjectives = syntax.pair_with_governors(is_standard)
    return adjectives, nouns


def _pair_examples(syntax: SyntaxGraph) -> Pairs:
    """Pair animal with cat in "animals such as cats" and in "such animals as cats"."""
    is_noun = syntax.words.word_class == NOUN
    follows_such_as = _is_after_lemma(syntax, "such")[syntax.preposition]
    governor_has_such = syntax.has_dependent(syntax.has_lemma("such"))[syntax.governor]
    is_as_phrase = is_noun & syntax.has_preposition("as") & is_noun[syntax.governor]
    examples, categories = syntax.pair_with_governors(is_as_phrase & (follows_such_as | governor_has_such))
    return categories, examples


def _is_after_lemma(syntax: SyntaxGraph, lemma: str) -> np.ndarray:
    """Return a mask of the tokens that directly follow `lemma` in their sentence."""
    follows = np.roll(syntax.has_lemma(lemma), 1)
    follows[syntax.corpus.sentence_starts] = False
    return follows


def _find_attribute_tuples(syntax: SyntaxGraph, predications: Pairs) -> Tuples:
    """Find <blue, colour, sky> in "The colour of the sky is blue" and in "the blue colour of the sky"."""
    is_noun = syntax.words.word_class == NOUN
    is_modifier = (syntax.words.word_class == ADJECTIVE) & syntax.has_function(Function.MODIFIER)
    predicates, subjects = predications
    modifiers, modified_nouns = syntax.pair_with_governors(is_modifier)
    adjectives = np.concatenate([predicates, modifiers])
    nouns = np.concatenate([subjects, modified_nouns])
    is_attribute = is_noun & syntax.has_lemma(*_ATTRIBUTE_NOUNS)
    is_possessor = is_noun & syntax.has_preposition("of") & is_attribute[syntax.governor]
    indices, possessors = syntax.find_dependents(nouns, is_possessor)
    return Tuples(adjectives[indices], syntax.lemma.take(nouns[indices]), possessors)


def _add_suffixes(tuples: Tuples, forms: np.ndarray) -> Tuples:
    """Append the surface forms of both words to each pattern. `forms` has each token's index in `_FORMS`."""
    w1, pattern, w2 = tuples
    keys = (pattern.codes.astype(np.int64) * len(_FORMS) + forms[w1]) * len(_FORMS) + forms[w2]
    keys, codes = np.unique(keys, return_inverse=True)
    prefixes, second_forms = np.divmod(keys, len(_FORMS))
    pattern_codes, first_forms = np.divmod(prefixes, len(_FORMS))
    links = [
        f"{pattern.labels[code]}+{_FORMS[first]}+{_FORMS[second]}"
        for code, first, second in zip(pattern_codes.tolist(), first_forms.tolist(), second_forms.tolist(), strict=True)
    ]
    return Tuples(w1, Categorical.from_codes(codes, links), w2)


def _encode_surface_forms(syntax: SyntaxGraph) -> np.ndarray:
    """Return each token's index in `_FORMS`."""
    is_noun = syntax.words.word_class == NOUN
    is_verb = syntax.words.word_class == VERB
    unmodified_forms = np.select(
        [is_noun, is_verb],
        [_encode_noun_forms(syntax), len(_NOUN_FORMS) + _encode_verb_forms(syntax)],
        len(_NOUN_FORMS) + len(_VERB_FORMS),
    )
    is_modified = np.where(
        is_noun, syntax.has_dependent_function(Function.MODIFIER), syntax.has_dependent_function(Function.ADVERB)
    )
    return unmodified_forms + is_modified


def _encode_noun_forms(syntax: SyntaxGraph) -> np.ndarray:
    """Return the index in `_NOUN_FORMS` that each token would have as an unmodified noun."""
    is_determiner = syntax.has_function(Function.DETERMINER)
    is_definite = syntax.has_lemma("the") | syntax.has_feature("Definite=Def")
    is_indefinite = syntax.has_lemma("a", "an") | syntax.has_feature("Definite=Ind")
    determiners = {
        "-the": syntax.has_dependent(is_determiner & is_definite),
        "-a": syntax.has_dependent(is_determiner & is_indefinite),
        "-det": syntax.has_dependent(is_determiner),
    }
    is_plural = syntax.has_feature("Number=Plur") | syntax.corpus.tag.isin({"NNS", "NNPS"})
    return (len(_DETERMINERS) * is_plural + _select_value(determiners, _DETERMINERS)) * len(_MODIFIERS)


def _encode_verb_forms(syntax: SyntaxGraph) -> np.ndarray:
    """Return the index in `_VERB_FORMS` that each token would have as an unmodified verb."""
    is_past = syntax.has_feature("Tense=Past") | syntax.corpus.tag.isin({"VBD"})
    tenses = {"vg": syntax.is_gerund, "vn": syntax.is_past_participle, "vd": is_past}
    voices = {"-pass": syntax.is_passive, "-aux": syntax.has_dependent_function(Function.AUXILIARY)}
    return (len(_VOICES) * _select_value(tenses, _TENSES) + _select_value(voices, _VOICES)) * len(_MODIFIERS)


def _select_value(masks: dict[str, np.ndarray], values: tuple[str, ...]) -> np.ndarray:
    """Return the index in `values` of the first value whose mask has each token, or 0 if none has."""
    return np.select(list(masks.values()), [values.index(value) for value in masks])
