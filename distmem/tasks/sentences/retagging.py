"""Correct the parts of speech that an English stimulus's function words rule out.

A statistical tagger relies on plausibility, so it errs most on the implausible condition of an experiment. Where the
tags give an impossible sequence, the word at fault is replaced by an unambiguous word of the required class, and the
sentence is parsed again. That parse is kept, with the original word.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.words import split_word
from distmem.numeric.arrays import concatenate_ranges
from distmem.numeric.categorical import Categorical
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.sentences.patterns import spell_classes
from distmem.tasks.sentences.stimuli import ParsedStimuli, parse_stimuli

if TYPE_CHECKING:
    from distmem.parsing.parser import LoadedPipeline

_MAX_PASSES = 3  # one correction can expose another


class _Rule(NamedTuple):
    """A sequence of classes, as `patterns` spells them, that shows a tagging error.

    Attributes:
        classes: The sequence. Its one group is the word at fault.
        pos: The letter of that word's true part of speech.
        substitutes: The substitute by the word's suffix, of which the first that matches applies.
        reading: The word's true class, for the note.
        accepts: A further test of all the forms and the word's row among them.
    """

    classes: re.Pattern[str]
    pos: str
    substitutes: dict[str, str]
    reading: str = "a verb"
    accepts: Callable[[list[str], int], bool] = lambda _forms, _row: True


def _violates_agreement(forms: list[str], row: int) -> bool:
    """Return whether the word at `row` and the noun before its "which" are both singular in form."""
    return not forms[row].endswith("s") and not forms[row - 2].endswith("s")


def _precedes_plain_preposition(forms: list[str], row: int) -> bool:
    """Return whether the next word cannot start a clause, as it does in "the man left after the dog barked"."""
    return forms[row + 1] not in ("before", "after")


_NOUNS = {"ss": "woman", "s": "women", "": "woman"}
_FINITE_VERBS = {"ed": "took", "ss": "take", "s": "takes", "": "take"}
_INFLECTIONS = ("d", "ed", "ing", "s")
_BEFORE_CLAUSE = r"(?=(?:D[NMJRVEPGHS]+|O|M+)R?[ABEV])"
_NO_VERB = r"^(?!.*[VEAB])"
_RULES = (
    # which fish the penguins had eaten
    _Rule(re.compile(r"(?:^|[VEPG]R?)W[NMJH]*([JRVEPG])" + _BEFORE_CLAUSE), "n", _NOUNS, "a noun"),
    # asked the cook which meal the guests had ordered
    _Rule(re.compile(r"[NMO]W(V)" + _BEFORE_CLAUSE), "n", _NOUNS, "a noun", _violates_agreement),
    # the innkeeper had left; the criminal arrested the cop
    _Rule(re.compile(r"D[JP]*(V|[JREG](?=[AB.])|J(?=[EV][DOM.]|[EP][EAB]|[IYTW]))"), "n", _NOUNS, "a noun"),
    # the cop is scolding the child; the crops had been harvesting
    _Rule(re.compile(r"BR*(N|J(?=[DOMY]))"), "v", {"ing": "taking"}),
    # the silver was polished by the butler
    _Rule(re.compile(r"[AB]R*([JN])(?=[YRI.])"), "v", {"ed": "taken"}),
    # the landlord overheard which tenant had left
    _Rule(re.compile(r"^D?[NMJ]+([NJ])W"), "v", {"d": "knew"}),
    # the nanny tutors the boy
    _Rule(re.compile(_NO_VERB + r"[^P]*?[NMJO]R?([NMJP])(?=[DO])"), "v", _FINITE_VERBS),
    # the nanny tutors boys; the guard dog barks
    _Rule(re.compile(_NO_VERB + r"D?[NMJ]+?R?([NMJ])"), "v", {"ed": "took", "s": "takes"}),
    # dogs chase cats
    _Rule(re.compile(r"^[NM]([NMJ])[NM]\.$"), "v", _FINITE_VERBS),
    # the witness examined by the lawyer lied; the horse raced past the barn fell
    _Rule(
        re.compile(r"^D?[NMJH]+(E)(?:Y[DNMJQHS]+R?[EAB]|I[DNMJQHS]+(?:E\.|[AB]))"),
        "v",
        {"": "taken"},
        "a participle",
        _precedes_plain_preposition,
    ),
)


class _Substitution(NamedTuple):
    """The correction of one token."""

    row: int
    substitute: str
    lemma: str
    note: str


def retag_stimuli(pipeline: "LoadedPipeline", resolver: WordResolver, stimuli: ParsedStimuli) -> ParsedStimuli:
    """Reparse the stimuli that have an impossible sequence of tags.

    Args:
        pipeline: The English pipeline that parsed them.
        resolver: Gives the lemma of a corrected word. A word becomes a verb only if the memory has it as one.
        stimuli: The parse.

    Returns:
        The corrected parse of the same tokens, with a note for each correction.
    """
    corpus, bounds, _ = stimuli
    forms = corpus.form.tolist()
    substitutions: dict[int, _Substitution] = {}
    notes: dict[int, list[str]] = {}
    pending = list(range(len(bounds) - 1))
    for _ in range(_MAX_PASSES):
        classes = spell_classes(corpus)
        changed = []
        for index in pending:
            rows = range(bounds[index], bounds[index + 1])
            candidates = _iter_substitutions(resolver, classes, forms, rows)
            if substitution := next((found for found in candidates if found.row not in substitutions), None):
                substitutions[substitution.row] = substitution
                notes.setdefault(index, []).append(substitution.note)
                changed.append(index)
        if not changed:
            break
        corpus = _reparse_stimuli(pipeline, corpus, bounds, np.array(changed), substitutions)
        pending = changed
    return ParsedStimuli(corpus, bounds, notes)


def _iter_substitutions(resolver: WordResolver, classes: str, forms: list[str], rows: range) -> Iterator[_Substitution]:
    """Yield the corrections that the rules propose for the stimulus at `rows`, in the order of the rules."""
    stimulus_classes = classes[rows.start : rows.stop]
    for rule in _RULES:
        for match in rule.classes.finditer(stimulus_classes):
            row = rows.start + match.start(1)
            form = forms[row].lower()
            suffix = next(filter(form.endswith, rule.substitutes), None)
            if suffix is None or not form.isalpha() or not rule.accepts(forms, row):
                continue
            word_id = resolver.find_word(form, rule.pos)
            if word_id is None and rule.pos == "v":
                continue
            lemma = form if word_id is None else split_word(resolver.vocabulary.words[word_id])[0]
            if rule.pos == "v" and suffix in _INFLECTIONS and lemma == form:  # "was king", "the guard which"
                continue
            yield _Substitution(row, rule.substitutes[suffix], lemma, f"Read {forms[row]} as {rule.reading}.")


def _reparse_stimuli(
    pipeline: "LoadedPipeline",
    corpus: ParsedCorpus,
    bounds: np.ndarray,
    indices: np.ndarray,
    substitutions: dict[int, _Substitution],
) -> ParsedCorpus:
    """Return `corpus` with the stimuli at `indices` annotated as they are with their substitutes."""
    tokens = corpus.form.map_labels(str, object)
    for row, substitution in substitutions.items():
        tokens[row] = substitution.substitute
    tokens[corpus.space] += " "
    texts = ["".join(tokens[bounds[index] : bounds[index + 1]]).strip() for index in indices.tolist()]
    reparsed, new_bounds, _ = parse_stimuli(pipeline, texts)

    lengths = np.diff(bounds)[indices]
    is_aligned = lengths == np.diff(new_bounds)  # a substitute can change how its neighbours are tokenized
    rows = concatenate_ranges(bounds[indices[is_aligned]], lengths[is_aligned])
    sources = np.arange(len(corpus))
    sources[rows] = len(corpus) + concatenate_ranges(new_bounds[:-1][is_aligned], lengths[is_aligned])
    both = ParsedCorpus.concatenate([corpus, reparsed])
    lemmas = both.lemma.map_labels(str, object)[sources]
    for row, substitution in substitutions.items():
        lemmas[row] = substitution.lemma
    return replace(
        corpus,
        lemma=Categorical.from_strings(lemmas),
        pos=both.pos.take(sources),
        tag=both.tag.take(sources),
        morphology=both.morphology.take(sources),
        relation=both.relation.take(sources),
        head=both.head[sources],
        sentence_starts=np.flatnonzero(np.isin(sources, both.sentence_starts)),
    )
