"""Attach the phrases of instrument, place and time that follow an English verb's argument to the verb.

The parser chooses between the noun and the verb by the words, so the conditions of one item would get different
arguments: an implausible instrument is often attached to the object, and would then not be scored.
"""

from dataclasses import replace

import numpy as np

from distmem.tasks.sentences.stimuli import ParsedStimuli

_LOCATIVE_PREPOSITIONS = {"in", "at", "on"}
_ROLE_PREPOSITIONS = {*_LOCATIVE_PREPOSITIONS, "with", "during", "before", "after"}
_MAX_PHRASE_COUNT = 3  # in one chain: "the bread with a knife in the kitchen during the night"


def raise_prepositions(stimuli: ParsedStimuli) -> ParsedStimuli:
    """Move each such phrase from a verb's object, or from the noun of its preposition, to the verb.

    A place within a place ("in a hole in the ground") is not moved.

    Args:
        stimuli: An English parse with spaCy's labels.

    Returns:
        The parse with those arcs, and a note for each.
    """
    corpus, bounds, notes = stimuli
    heads = corpus.head_rows()
    is_verb = corpus.pos.isin({"VERB"})
    is_object = corpus.relation.isin({"dobj"}) & (corpus.head < 0)
    is_prepositional_object = corpus.relation.isin({"pobj"})
    is_locative = corpus.form.isin(_LOCATIVE_PREPOSITIONS)
    prepositions = np.flatnonzero(corpus.relation.isin({"prep"}) & corpus.form.isin(_ROLE_PREPOSITIONS))
    for _ in range(_MAX_PHRASE_COUNT):
        nouns = heads[prepositions]
        governors = heads[nouns]
        follows_phrase = is_prepositional_object[nouns] & ~(is_locative[prepositions] & is_locative[governors])
        verbs = np.where(follows_phrase, heads[governors], governors)
        is_raised = (is_object[nouns] | follows_phrase) & is_verb[verbs] & (verbs < nouns)
        heads[prepositions[is_raised]] = verbs[is_raised]

    offsets = (heads - np.arange(len(corpus))).astype(np.int32)
    notes = dict(notes)
    for row in np.flatnonzero(offsets != corpus.head).tolist():
        index = int(bounds.searchsorted(row, "right")) - 1
        note = f"Attached the phrase with '{corpus.form[row]}' to {corpus.form[heads[row]]}."
        notes[index] = [*notes.get(index, ()), note]
    return ParsedStimuli(replace(corpus, head=offsets), bounds, notes)
