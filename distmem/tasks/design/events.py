"""Design events in three conditions: canonical, role-reversed and implausible."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from distmem.result import Result
from distmem.tasks.design.anomaly import ClassAssociation
from distmem.tasks.design.search import DesignInputs, ScoredWords, WordPool, argsort_scored, collect_items
from distmem.tasks.fit.events import score_event_ids
from distmem.tasks.fit.scoring import score_word_ids
from distmem.tasks.resolution.resolver import WordResolver

CONDITIONS = ("canonical", "reversed", "implausible")
# Wider than those of a pair, since three words must match.
EVENT_TOLERANCES = {"frequency": 0.2, "length": 2}

_COLUMNS = ("item", "list", "condition", "agent", "verb", "patient", "fit")
_MAX_AGENTS = 150
_MAX_PATIENTS = 60
_MAX_PAIRS = 60
_MAX_FINALISTS = 5
_MIN_PERSON_SHARE = 0.08  # of a verb's agents, above which it gets only people as agents

# On the scale of the default method's fit, and chosen by reading the items of 60 development verbs.
_MIN_FIT_LOSS = 6
_MIN_CLASS_LOSS = 0.8
_MAX_REWARDED_LOSS = 16
_REVERSAL_WEIGHT = 0.5
_CLASS_WEIGHT = 4
_RARITY_WEIGHT = 2
_ANOMALY_WEIGHT = 2.5
_EVENT_WEIGHT = 3
_REVERSED_EVENT_WEIGHT = 1


class _EventItem(NamedTuple):
    """An item's agent, patient and anomalous patient, and the event's fit in each of `CONDITIONS`."""

    noun_ids: list[int]
    fits: list[float]


def design_events(resolver: WordResolver, inputs: DesignInputs, verbs: Sequence[str], item_count: int) -> Result:
    """Find three matched nouns for each item: a typical agent, a typical patient and an anomalous patient.

    Args:
        resolver: Resolves the verbs, and collects the notes.
        inputs: What the design reads.
        verbs: The user's verbs.
        item_count: The number of items to find for each verb.

    Returns:
        A row for each item in each of `CONDITIONS`, assigned to lists by a Latin square; and for each verb without an
        item, a row whose `note` gives the reason.
    """
    verb_ids = [resolver.find_word(verb, "v") for verb in verbs]
    search = _EventSearch(inputs)
    items_by_verb = collect_items(verb_ids, search.iterate_items, item_count)

    words = inputs.model.vocabulary.words
    columns = [*_COLUMNS, *inputs.matcher.list_columns(["agent", "patient"]), "note"]
    rows: list[Sequence[object]] = []
    notes = resolver.notes
    item_number = 0
    for verb, verb_id, items in zip(verbs, verb_ids, items_by_verb, strict=True):
        label = verb if verb_id is None else words[verb_id]
        for item in items:
            item_number += 1
            rows += _format_item(inputs, item_number, label, item)
        reason = "The memory lacks this verb." if verb_id is None else search.failures.get(verb_id)
        if not items:
            rows.append(list((dict.fromkeys(columns) | {"verb": label, "note": reason}).values()))
        if verb_id is not None and len(items) < item_count:
            notes.append(f"Found {len(items)} of {item_count} items for {label}. {reason}")
    if item_number % len(CONDITIONS):
        notes.append(f"The lists are balanced only if the number of items is a multiple of 3; it is {item_number}.")
    return Result(columns, rows, [*notes, *inputs.notes])


class _EventSearch:
    """A greedy search for items.

    Attributes:
        failures: By verb id, the reason why its search ended.
    """

    def __init__(self, inputs: DesignInputs) -> None:
        self._inputs = inputs
        self._agent_slots = inputs.model.slot_source.get_slots("agent")
        self._patient_slots = inputs.model.slot_source.get_slots("patient")
        self._pool = WordPool(inputs, self._patient_slots)
        self._agent_association = ClassAssociation(self._agent_slots, inputs.class_space, inputs.candidates.is_usable)
        self.failures: dict[int, str] = {}

    def iterate_items(self, verb_id: int) -> Iterator[_EventItem]:
        """Yield the items of a verb, best first, and remove their nouns from the pool."""
        while isinstance(outcome := self._find_item(verb_id), _EventItem):
            self._pool.remove_words(outcome.noun_ids)
            yield outcome
        self.failures[verb_id] = outcome

    def _find_item(self, verb_id: int) -> _EventItem | str:
        """Return the best item among the unused nouns, or the reason why there is none."""
        patient_ids = self._pool.list_observed_fillers(self._patient_slots, verb_id)
        patients = self._pool.rank_words(self._patient_slots, verb_id, patient_ids, _MAX_PATIENTS)
        if not len(patients.word_ids):
            return "The corpus has no usable patient for this verb."
        agents = self._pool.rank_words(self._agent_slots, verb_id, self._list_agents(verb_id), _MAX_AGENTS)
        if not len(agents.word_ids):
            return "The corpus has no usable agent for this verb."

        is_match = self._inputs.matcher.mask_matches(agents.word_ids[:, None], patients.word_ids)
        if not is_match.any():
            return "No typical agent matches a typical patient. Wider tolerances may give one."
        qualities = np.where(is_match, self._rate_pairs(verb_id, agents, patients), np.nan)
        best = argsort_scored(qualities.ravel(), _MAX_PAIRS)
        if not len(best):
            return "Its matched agents and patients are about as plausible in each other's roles."

        agent_indices, patient_indices = np.unravel_index(best, qualities.shape)
        agent_ids = agents.word_ids[agent_indices]
        patient_ids = patients.word_ids[patient_indices]
        item = self._complete_best_pair(verb_id, agent_ids, patient_ids, qualities.ravel()[best])
        return item or "No matched noun is clearly implausible as its patient. Wider tolerances may give one."

    def _list_agents(self, verb_id: int) -> np.ndarray:
        """Return all people if they are among the verb's agents, since pronouns hide most; else the observed agents."""
        candidates = self._inputs.candidates
        counts = self._agent_slots.counts.by_head[[verb_id]].toarray()[0] * candidates.is_usable
        if counts[candidates.is_person].sum() > _MIN_PERSON_SHARE * counts.sum():
            return np.flatnonzero(candidates.is_person & self._pool.is_available)
        return self._pool.list_observed_fillers(self._agent_slots, verb_id)

    def _rate_pairs(self, verb_id: int, agents: ScoredWords, patients: ScoredWords) -> np.ndarray:
        """Return the quality of each agent with each patient, or NaN if it is reversible; shape (agents, patients)."""
        model = self._inputs.model
        fit_losses = _compute_reversal_losses(
            agents.fits - score_word_ids(model, self._patient_slots, verb_id, agents.word_ids, {}),
            patients.fits - score_word_ids(model, self._agent_slots, verb_id, patients.word_ids, {}),
        )
        # A few chance occurrences can make a fit asymmetric, so the nouns' classes must be asymmetric too.
        associate_as_agent = partial(self._agent_association.compute_associations, verb_id)
        associate_as_patient = partial(self._pool.association.compute_associations, verb_id)
        patient_associations = associate_as_patient(patients.word_ids)
        class_losses = _compute_reversal_losses(
            associate_as_agent(agents.word_ids) - associate_as_patient(agents.word_ids),
            patient_associations - associate_as_agent(patients.word_ids),
        )

        qualities = agents.fits[:, None] + patients.fits + _REVERSAL_WEIGHT * np.minimum(fit_losses, _MAX_REWARDED_LOSS)
        # The patient of an idiom, as in "open fire", has a high fit but a class that avoids the slot.
        qualities += _CLASS_WEIGHT * patient_associations
        qualities -= _RARITY_WEIGHT * self._pool.rarities[patients.word_ids]
        return np.where((fit_losses > _MIN_FIT_LOSS) & (class_losses > _MIN_CLASS_LOSS), qualities, np.nan)

    def _complete_best_pair(
        self, verb_id: int, agent_ids: np.ndarray, patient_ids: np.ndarray, qualities: np.ndarray
    ) -> _EventItem | None:
        """Add an anomalous patient to the best pairs, and return the best item whose canonical event fits best."""
        qualities = qualities + _EVENT_WEIGHT * self._score_events(verb_id, agent_ids, patient_ids)
        qualities -= _REVERSED_EVENT_WEIGHT * self._score_events(verb_id, patient_ids, agent_ids)
        finalists: list[tuple[float, list[int]]] = []
        for index in argsort_scored(qualities, None).tolist():
            pair_ids = [agent_ids[index].item(), patient_ids[index].item()]
            if anomaly := self._pool.find_poor_filler(verb_id, pair_ids):
                quality = qualities[index] - _ANOMALY_WEIGHT * anomaly.association
                finalists.append((quality, [*pair_ids, anomaly.word_id]))
            if len(finalists) == _MAX_FINALISTS:
                break
        for _, noun_ids in sorted(finalists, reverse=True):
            fits = self._score_events(verb_id, *np.array(_list_arguments(*noun_ids)).T)
            if fits[0] > fits[1:].max():
                return _EventItem(noun_ids, fits.tolist())
        return None

    def _score_events(self, verb_id: int, agent_ids: np.ndarray, patient_ids: np.ndarray) -> np.ndarray:
        """Return the fit of the verb's event with each agent and its patient."""
        verb_ids = np.full(len(agent_ids), verb_id)
        return score_event_ids(self._inputs.model, verb_ids, {"agent": agent_ids, "patient": patient_ids}).fit


def _compute_reversal_losses(agent_margins: np.ndarray, patient_margins: np.ndarray) -> np.ndarray:
    """Return what each pair loses by swapping roles, from each noun's score in its own role less that in the other."""
    return agent_margins[:, None] + patient_margins


def _list_arguments(agent_id: int, patient_id: int, anomalous_id: int) -> list[tuple[int, int]]:
    """Return the agent and the patient in each of `CONDITIONS`."""
    return [(agent_id, patient_id), (patient_id, agent_id), (agent_id, anomalous_id)]


def _format_item(inputs: DesignInputs, item_number: int, verb: str, item: _EventItem) -> list[Sequence[object]]:
    """Return the rows of one item. Each list has the item once, and successive items rotate through the conditions."""
    words = inputs.model.vocabulary.words
    rows: list[Sequence[object]] = []
    for index, (agent_id, patient_id) in enumerate(_list_arguments(*item.noun_ids)):
        list_number = 1 + (item_number - 1 + index) % len(CONDITIONS)
        event = (words[agent_id], verb, words[patient_id], item.fits[index])
        evidence = inputs.matcher.list_values([agent_id, patient_id])
        rows.append((item_number, list_number, CONDITIONS[index], *event, *evidence, None))
    return rows
