"""Mark reflexive clitics, and the passives of parses that have no passive labels."""

import re

import numpy as np

from distmem.corpus.words import VERB
from distmem.links.graph import NO_ROW, SyntaxGraph
from distmem.links.labels import GrammaticalFunction as Function

_REFLEXIVE_LEMMAS = set("se s' soi si sich zich sig seg się sa sine се".split())
_PASSIVE_VOICE = re.compile(r"\bVoice=\w*Pass\b")
# A Greek, Latin or Scandinavian lemma that is itself passive in form.
_DEPONENT_LEMMA = re.compile(r".{2,}(μαι|or|as|es)")
# German and French. English tags and UD features are in `SyntaxGraph.is_past_participle`.
_PARTICIPLE_TAGS = {"VVPP", "VPP"}

# These auxiliaries take nothing but a participle, so the verb needs no features.
_PASSIVE_AUXILIARIES = set("ser ésser venire worden bli bliva blive verte zostać zostawać".split())
# These also form progressives or futures.
_PARTICIPLE_AUXILIARIES = {"estar", "andare", "werden", "fi", "быть", "be", "get"}
# These also form the perfect of reflexive verbs and of `_UNACCUSATIVE_VERBS`.
_PERFECT_AUXILIARIES = {"être", "essere"}
_UNACCUSATIVE_VERBS = set(
    """
    accourir advenir aller apparaître arriver décéder demeurer descendre devenir disparaître éclore entrer intervenir
    monter mourir naître paraître partir parvenir passer provenir réapparaître redescendre redevenir remonter renaître
    rentrer repartir repasser ressortir rester retomber retourner revenir sortir survenir tomber venir
    accadere accorrere andare apparire approdare arrivare arrossire atterrare aumentare avvenire bastare cadere calare
    cambiare capitare cessare cominciare comparire correre costare crescere crollare decadere decedere decollare
    derivare dimagrire diminuire dipendere dispiacere divenire diventare durare emergere emigrare entrare esistere
    esplodere essere evadere fallire finire fuggire giungere guarire impazzire iniziare intervenire invecchiare mancare
    migliorare morire nascere occorrere parere partire passare peggiorare pervenire piacere precipitare restare
    rientrare rimanere ripartire risalire risultare ritornare riuscire salire saltare sbarcare scadere scappare
    scattare scendere scivolare scomparire scoppiare sembrare servire sfuggire sopravvivere sorgere sparire stare
    subentrare succedere svanire svenire tornare uscire valere venire vivere volare
    """.split()
)
# Infinitives that make a perfect under a future or conditional: "wird gekommen sein", "ar fi venit".
_PERFECT_INFINITIVES = {"haben", "sein", "fi"}
# The participles that make such a perfect passive: "wird gebaut worden sein", "ar fi fost construit".
_PASSIVE_PERFECT_PARTICIPLES = {"worden", "fost"}

_AGENT_ADPOSITIONS = set("por pelo pela par da dal dalla von vom door av af przez από ab".split())
_CATALAN_AUXILIARIES = {"ser", "ésser"}  # only with these is "per" the agent's preposition
# Times and idioms that take the agent's preposition: "por la mañana", "par exemple".
_ADVERBIAL_NOUNS = set(
    """
    mañana tarde noche vez momento ejemplo motivo razón causa manhã noite exemplo razão exemple fois suite hasard
    anno mese giorno tempo
    """.split()
)


def mark_reflexives(syntax: SyntaxGraph) -> None:
    """Separate reflexive and other clitics (`expl:pv`, `expl:pass`, `expl:impers`) from existential "there".

    Args:
        syntax: The graph, whose `function` is updated in place.
    """
    relation = syntax.corpus.relation
    has_subtype = relation.map_labels(lambda label: ":" in label, bool)
    is_reflexive = _mask_reflexive_pronouns(syntax) | relation.isin({"expl:pv"})
    is_expletive = syntax.has_function(Function.EXPLETIVE)
    syntax.function[is_expletive & has_subtype] = Function.OTHER
    syntax.function[is_expletive & is_reflexive] = Function.REFLEXIVE


def mark_passives(syntax: SyntaxGraph) -> None:
    """Give the subject, auxiliary and agent of each passive verb their passive functions.

    Args:
        syntax: The graph, whose `function` is updated in place.
    """
    function = syntax.function
    governor = syntax.governor
    relation = syntax.corpus.relation
    is_verb = syntax.words.word_class == VERB
    is_participle = syntax.is_past_participle | syntax.corpus.tag.isin(_PARTICIPLE_TAGS)
    is_participle &= ~syntax.has_feature("Voice=Act")
    is_by_phrase = _mask_by_phrases(syntax)
    has_object = syntax.has_dependent(syntax.has_function(Function.OBJECT) & ~is_by_phrase)

    is_auxiliary = _mask_passive_auxiliaries(syntax, is_participle, has_object) & is_verb[governor]
    function[is_auxiliary] = Function.PASSIVE_AUXILIARY
    is_passive = is_verb & _mask_passive_forms(syntax) & ~has_object
    function[syntax.has_function(Function.COPULA) & is_passive[governor]] = Function.PASSIVE_AUXILIARY
    # spaCy's English label auxpass is left out: beside it, a plain nsubj is the parser's own decision.
    is_passive |= syntax.has_dependent(syntax.has_function(Function.PASSIVE_AUXILIARY) & ~relation.isin({"auxpass"}))

    is_reflexive_passive = syntax.has_dependent(relation.isin({"expl:pass"}))
    is_subject = syntax.has_function(Function.SUBJECT)
    is_reduced = is_verb & is_participle & ~syntax.has_dependent_function(Function.SUBJECT, Function.AUXILIARY)
    is_reduced &= ~syntax.lemma.isin(_UNACCUSATIVE_VERBS)
    function[is_subject & (is_passive | is_reflexive_passive)[governor]] = Function.PASSIVE_SUBJECT
    _mark_agents(syntax, is_passive | is_reduced, is_by_phrase)


def _mark_agents(syntax: SyntaxGraph, is_passive: np.ndarray, is_by_phrase: np.ndarray) -> None:
    """Mark one by-phrase as the agent of each passive verb that has none."""
    lacks_agent = is_passive & ~syntax.has_dependent_function(Function.AGENT)
    candidates = np.flatnonzero(is_by_phrase & lacks_agent[syntax.governor])
    # Some parsers label the agent an object, so an object takes precedence over an oblique.
    candidates = candidates[np.argsort(syntax.function[candidates] != Function.OBJECT, kind="stable")]
    _, first_indices = np.unique(syntax.governor[candidates], return_index=True)
    syntax.function[candidates[first_indices]] = Function.AGENT


def _mask_passive_forms(syntax: SyntaxGraph) -> np.ndarray:
    """Return a mask of the tokens that are inflected as passives and are not deponent."""
    has_passive_voice = syntax.corpus.morphology.map_labels(lambda label: bool(_PASSIVE_VOICE.search(label)), bool)
    is_deponent = syntax.lemma.map_labels(lambda lemma: bool(_DEPONENT_LEMMA.fullmatch(lemma)), bool)
    return has_passive_voice & ~is_deponent


def _mask_reflexive_pronouns(syntax: SyntaxGraph) -> np.ndarray:
    """Return a mask of the tokens that are reflexive by their features or by their lemma."""
    has_reflexive_lemma = syntax.lemma.isin(_REFLEXIVE_LEMMAS) & syntax.corpus.pos.isin({"PRON"})
    return syntax.has_feature("Reflex=Yes") | has_reflexive_lemma


def _mask_by_phrases(syntax: SyntaxGraph) -> np.ndarray:
    """Return a mask of the nouns that are marked as a passive's agent would be."""
    has_adposition = syntax.preposition != NO_ROW
    # A contraction's lemma may hold its article: "da il".
    is_agentive = syntax.lemma.map_labels(lambda lemma: lemma.partition(" ")[0] in _AGENT_ADPOSITIONS, bool)
    is_catalan = syntax.has_dependent(syntax.lemma.isin(_CATALAN_AUXILIARIES))[syntax.governor]
    is_marked = is_agentive[syntax.preposition] | (is_catalan & syntax.lemma.isin({"per"})[syntax.preposition])
    is_marked &= ~_mask_sources_and_causes(syntax)
    is_animate = syntax.has_feature("Animacy=Anim") | syntax.has_feature("Animacy=Hum")
    is_instrumental = syntax.has_feature("Case=Ins") & is_animate
    is_phrase = syntax.has_function(Function.OBLIQUE, Function.OBJECT, Function.INDIRECT_OBJECT, Function.MODIFIER)
    return is_phrase & np.where(has_adposition, is_marked, is_instrumental) & ~syntax.lemma.isin(_ADVERBIAL_NOUNS)


def _mask_sources_and_causes(syntax: SyntaxGraph) -> np.ndarray:
    """Return a mask of the phrases that only resemble an agent: "von Bonn nach Köln", "condenado por robo"."""

    def has_adposition(*lemmas: str) -> np.ndarray:
        return (syntax.preposition != NO_ROW) & syntax.lemma.isin(lemmas)[syntax.preposition]

    is_goal = has_adposition("bis") | (has_adposition("auf", "in") & syntax.has_feature("Case=Acc"))
    is_goal |= has_adposition("nach") & syntax.corpus.pos.isin({"PROPN"})
    is_source = has_adposition("von", "vom") & syntax.has_dependent(is_goal)[syntax.governor]
    is_singular = syntax.corpus.pos.isin({"NOUN"}) & syntax.has_feature("Number=Sing")
    is_cause = has_adposition("por", "par") & is_singular & ~syntax.has_dependent_function(Function.DETERMINER)
    return is_source | is_cause


def _mask_passive_auxiliaries(syntax: SyntaxGraph, is_participle: np.ndarray, has_object: np.ndarray) -> np.ndarray:
    """Return a mask of the auxiliaries and copulas that make their governor passive."""
    lemma = syntax.lemma
    governor = syntax.governor
    form = syntax.words.form
    is_auxiliary = syntax.has_function(Function.AUXILIARY)
    may_be_participle = is_participle | syntax.corpus.morphology.isin({""})

    is_reflexive = syntax.has_dependent(syntax.has_function(Function.REFLEXIVE) | _mask_reflexive_pronouns(syntax))
    is_perfect = is_reflexive | has_object | lemma.isin(_UNACCUSATIVE_VERBS)
    is_future_perfect = syntax.has_dependent(is_auxiliary & form.isin(_PERFECT_INFINITIVES))
    is_future_perfect &= ~syntax.has_dependent(is_auxiliary & form.isin(_PASSIVE_PERFECT_PARTICIPLES))
    makes_passive = (
        (lemma.isin(_PASSIVE_AUXILIARIES) & may_be_participle[governor])
        | (lemma.isin(_PERFECT_AUXILIARIES) & (may_be_participle & ~is_perfect)[governor])
        | (lemma.isin(_PARTICIPLE_AUXILIARIES) & (is_participle & ~is_future_perfect & ~has_object)[governor])
    )
    # The English 's may be "has", and a copula before a participle introduces a clause.
    is_copula = syntax.has_function(Function.COPULA) & ~lemma.isin({"be"}) & is_participle[governor]
    return makes_passive & (is_auxiliary | is_copula) & ~form.isin({"'s"})
