"""Read the events of parsed stimuli from their semantic roles, and choose each stimulus's main event."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from distmem.corpus.words import NOUN
from distmem.links.gaps import attach_fronted_phrases
from distmem.links.graph import NO_ROW, SyntaxGraph
from distmem.links.labels import GrammaticalFunction as Function
from distmem.links.role import derive_roles
from distmem.links.role_definitions import ROLES, TIME_NOUNS
from distmem.links.syntax import read_syntax
from distmem.tasks.context import TaskContext
from distmem.tasks.sentences.patterns import mask_names
from distmem.tasks.sentences.prepositions import raise_prepositions
from distmem.tasks.sentences.reattachment import reattach_clauses
from distmem.tasks.sentences.retagging import retag_stimuli
from distmem.tasks.sentences.stimuli import ParsedStimuli, load_memory_pipeline, normalize_stimulus, parse_stimuli

EVENT_ROLES = ("agent", "patient", "recipient", "instrument", "location", "time")
MAX_SENTENCE_LENGTH = 2000  # characters

# The kinds of argument. Only a common noun has a meaning that the corpus can estimate.
COMMON_NOUN = "common noun"
PRONOUN = "pronoun"
NAME = "name"
NOT_A_NOUN = "not a noun"

_ROLE_BY_LINK = {ROLES[role].patterns[-1]: role for role in EVENT_ROLES}
_ROLE_ORDER = {role: position for position, role in enumerate(EVENT_ROLES)}
_BATCH_SIZE = 20_000  # sentences
_COPULA = "be-v"
_SENTENCE_ENDS = {".", "!", "?", '"', "”"}


class Argument(NamedTuple):
    """One argument of a verb.

    Attributes:
        position: Its head's index in `Stimulus.forms`.
        role: One of `EVENT_ROLES`, or else its link, such as AM-DIR, or its preposition.
        word: The word, such as `cop-n`, or the form if it is not a noun.
        kind: `COMMON_NOUN`, `PRONOUN`, `NAME` or `NOT_A_NOUN`.
        caveat: Why its role is an approximation, or "".
    """

    position: int
    role: str
    word: str
    kind: str
    caveat: str = ""


class Event(NamedTuple):
    """A verb of a stimulus with its arguments.

    Attributes:
        position: The verb's index in `Stimulus.forms`.
        verb: The word, such as `arrest-v`.
        arguments: The arguments, in the order of `EVENT_ROLES` and then by position.
        caveats: What the verb and the arguments do not express, such as negation.
    """

    position: int
    verb: str
    arguments: list[Argument]
    caveats: list[str]


class Stimulus(NamedTuple):
    """What was found in one sentence.

    Attributes:
        forms: The tokens, in the stored spelling. A hyphenated word is at its head, with "" for its other tokens.
        lemmas: Their lemmas.
        events: The events, with the main event first.
        notes: The repairs that were made, or the reason why the text was not parsed.
    """

    forms: Sequence[str] = ()
    lemmas: Sequence[str] = ()
    events: Sequence[Event] = ()
    notes: Sequence[str] = ()


def extract_stimuli(context: TaskContext, sentences: Sequence[str]) -> list[Stimulus]:
    """Parse sentences, repair the parses if they are English, and find their events.

    Args:
        context: The memory, which determines the pipeline.
        sentences: The user's texts.

    Returns:
        One stimulus for each text. A blank text, or one longer than `MAX_SENTENCE_LENGTH`, has no tokens.

    Raises:
        QueryError: The memory has no pipeline and is not English.
        PipelineError: The memory's pipeline is not installed.
    """
    pipeline = load_memory_pipeline(context)
    resolver = context.create_resolver().copy_without_notes()
    texts = [normalize_stimulus(sentence) for sentence in sentences]
    stimuli = {"": Stimulus(notes=["The sentence is blank."])}
    for text in texts:
        if len(text) > MAX_SENTENCE_LENGTH:
            stimuli[text] = Stimulus(notes=[f"The text has more than {MAX_SENTENCE_LENGTH:,} characters."])
    distinct_texts = sorted(set(texts).difference(stimuli))
    for start in range(0, len(distinct_texts), _BATCH_SIZE):
        batch = distinct_texts[start : start + _BATCH_SIZE]
        parsed = parse_stimuli(pipeline, batch)
        if pipeline.is_english:
            parsed = retag_stimuli(pipeline, resolver, parsed)
            parsed = reattach_clauses(parsed)
            parsed = raise_prepositions(parsed)
        stimuli.update(zip(batch, read_stimuli(parsed, pipeline.is_english), strict=True))
    return [stimuli[text] for text in texts]


def read_stimuli(parsed: ParsedStimuli, is_english: bool) -> list[Stimulus]:
    """Find the events of parsed stimuli.

    Args:
        parsed: The parse.
        is_english: Whether the rules that list English words apply.

    Returns:
        The stimuli, in order.
    """
    syntax = read_syntax(parsed.corpus, is_english)
    reader = _EventReader(syntax)
    is_merged = syntax.words.representative != np.arange(len(parsed.corpus))
    forms = np.where(is_merged, "", syntax.words.form.map_labels(str, object)).tolist()
    lemmas = np.where(is_merged, "", syntax.lemma.map_labels(str, object)).tolist()
    return [
        Stimulus(
            forms[start:end], lemmas[start:end], reader.read_events(start, end), parsed.repair_notes.get(index, ())
        )
        for index, (start, end) in enumerate(pairwise(parsed.bounds.tolist()))
    ]


class _EventReader:
    """The columns of a parse that events are read from, as lists by row."""

    def __init__(self, syntax: SyntaxGraph) -> None:
        corpus = syntax.corpus
        attached = attach_fronted_phrases(syntax)
        is_noun = syntax.words.word_class == NOUN
        # The corpus can estimate "Romans" and "Sunday" as it does common nouns.
        is_name = mask_names(corpus) & ~corpus.tag.isin({"NNPS"}) & ~syntax.has_lemma(*TIME_NOUNS)
        is_pronoun = corpus.pos.isin({"PRON", "DET"})
        self._kinds = np.select([is_name, is_noun, is_pronoun], [NAME, COMMON_NOUN, PRONOUN], NOT_A_NOUN).tolist()
        self._words = syntax.words.word.tolist()
        self._forms = syntax.words.form.tolist()
        self._governors = syntax.governor.tolist()
        self._is_root = (corpus.head == 0).tolist()
        self._is_modifier = syntax.has_function(Function.MODIFIER).tolist()
        self._is_complement = _mask_complements(attached).tolist()
        self._starts_sentence = _mask_sentence_starts(syntax).tolist()
        self._is_negated = _mask_negated_verbs(syntax).tolist()
        self._particles = {self._governors[row]: self._forms[row] for row in _find_particles(syntax)}
        self._roles = _collect_roles(syntax, attached)
        self._stranding_verbs = set(attached.governor[attached.preposition >= np.arange(len(corpus))].tolist())

    def read_events(self, start: int, end: int) -> list[Event]:
        """Return the events of the stimulus between the rows `start` and `end`, with the main event first."""
        events = {
            row: self._read_event(row, start)
            for row in range(start, end)
            if row in self._roles and self._words[row] != _COPULA and not self._is_modifier[row]
        }
        if not events:
            return []
        last_start = max((row for row in range(start, end) if self._starts_sentence[row]), default=start)
        main_event = events.pop(self._choose_main_verb(events, last_start, end))
        return [main_event, *events.values()]

    def _read_event(self, verb: int, start: int) -> Event:
        """Return the event of the verb at the row `verb`, with positions relative to the row `start`."""
        roles = self._roles[verb]
        takes_fronted_patient = verb in self._stranding_verbs and "patient" not in roles.values()
        arguments = []
        for row, role in roles.items():
            kind = self._kinds[row]
            word = self._words[row] if kind in (COMMON_NOUN, NAME) else self._forms[row]
            argument = Argument(row - start, role, word, kind)
            # The fronted object of a prepositional verb: "which thief the cop had run from".
            if role not in EVENT_ROLES and row < verb and takes_fronted_patient:
                caveat = f"Took {word} as the patient, although it is the object of a preposition."
                argument = argument._replace(role="patient", caveat=caveat)
            arguments.append(argument)
        arguments.sort(key=lambda argument: (_ROLE_ORDER.get(argument.role, len(_ROLE_ORDER)), argument.position))

        caveats = []
        if self._is_negated[verb]:
            caveats.append("The score ignores the negation.")
        if verb in self._particles:
            caveats.append(f"The score ignores the particle of {self._forms[verb]} {self._particles[verb]}.")
        return Event(verb - start, self._words[verb], arguments, caveats)

    def _choose_main_verb(self, events: dict[int, Event], start: int, end: int) -> int:
        """Return the row of the main verb of the sentence between `start` and `end`, among the keys of `events`.

        That is the most deeply embedded complement of the root that has a common noun as an argument, or the root. If
        neither has one, as in a cleft, it is the verb that has most.
        """
        noun_counts = {
            row: sum(argument.kind == COMMON_NOUN and argument.role in EVENT_ROLES for argument in event.arguments)
            for row, event in events.items()
        }
        chain: list[int] = []
        for row in range(start, end):  # a complement follows its governor
            is_first_root = self._is_root[row] and not any(verb in events for verb in chain)
            if is_first_root or (self._is_complement[row] and self._governors[row] in chain[-1:]):
                chain.append(row)
        for row in reversed(chain):
            if noun_counts.get(row):
                return row
        return max(events, key=lambda row: (row >= start, noun_counts[row], row in chain))


def _collect_roles(syntax: SyntaxGraph, attached: SyntaxGraph) -> dict[int, dict[int, str]]:
    """Return the role of each argument's row, by its verb's row. A phrase without a role has its preposition."""
    roles: dict[int, dict[int, str]] = defaultdict(dict)
    tuples = derive_roles(syntax)
    arguments, links, verbs = tuples.take(~syntax.corpus.pos.isin({"ADP"})[tuples.w1])  # spaCy's dative "to"
    for argument, link, verb in zip(arguments.tolist(), links.tolist(), verbs.tolist(), strict=True):
        roles[verb].setdefault(argument, _ROLE_BY_LINK.get(link, link))
    for row in np.flatnonzero((attached.preposition != NO_ROW) & (syntax.words.word_class == NOUN)).tolist():
        if (verb := int(attached.governor[row])) in roles:
            roles[verb].setdefault(row, syntax.lemma[attached.preposition[row]])
    return roles


def _mask_complements(syntax: SyntaxGraph) -> np.ndarray:
    """Return a mask of the clauses that follow their governor, and of the infinitives of one without a patient."""
    corpus = syntax.corpus
    has_patient = syntax.has_dependent_function(Function.OBJECT) | syntax.is_passive
    is_infinitive = corpus.relation.isin({"xcomp"}) & ~has_patient[syntax.governor]
    return (corpus.relation.isin({"ccomp"}) | is_infinitive) & (corpus.head < 0)


def _mask_sentence_starts(syntax: SyntaxGraph) -> np.ndarray:
    """Return a mask of the tokens that start a sentence after punctuation. The parser also splits odd sentences."""
    starts = np.zeros(len(syntax.corpus), bool)
    starts[syntax.corpus.sentence_starts] = True
    return starts & np.roll(syntax.corpus.form.isin(_SENTENCE_ENDS), 1)


def _mask_negated_verbs(syntax: SyntaxGraph) -> np.ndarray:
    """Return a mask of the verbs with "not", "never" or "no" on them, on an argument or on their governing verb."""
    is_negator = syntax.corpus.relation.isin({"neg"}) | syntax.has_feature("Polarity=Neg")
    is_negator |= syntax.has_lemma("never", "nobody", "nothing", "none", "neither")
    is_negative_phrase = syntax.has_dependent(syntax.has_lemma("no", "neither"))
    is_negated = syntax.has_dependent(is_negator | is_negative_phrase)
    return is_negated | (is_negated[syntax.governor] & syntax.corpus.relation.isin({"xcomp"}))


def _find_particles(syntax: SyntaxGraph) -> list[int]:
    """Return the rows of the particles of phrasal verbs."""
    return np.flatnonzero(syntax.corpus.relation.isin({"prt", "compound:prt"})).tolist()
