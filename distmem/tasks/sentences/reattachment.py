"""Rebuild the arcs of English clauses in which two noun phrases precede the verb.

    which fish the penguins had eaten              an object question
    the reporter (that) the senator attacked left  an object relative clause on the subject

Both are common in experiments and rare in treebanks, so the parser attaches the two phrases almost at random. Word
order alone determines them: the first is the fronted phrase, and the second is the subject.

A sentence that was parsed as a noun phrase with a reduced relative clause also gets its verb back as the root.
"""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from distmem.numeric.categorical import Categorical
from distmem.tasks.sentences.patterns import spell_classes
from distmem.tasks.sentences.stimuli import ParsedStimuli

_WH_PHRASE = r"(?P<fronted>W[NMJPGQH]*[NM])"
_CLAUSE = r"(?P<subject>D[NMJRPGQHS]*[NM]|M+|O)(?:I[DNMJQHS]+)*?[ABR]*(?P<verb>[VEPG])"
_EMBEDDED_QUESTION = re.compile(rf"(?:(?P<matrix>[VEP])R?)?{_WH_PHRASE}(?<!WM){_CLAUSE}")
_DIRECT_QUESTION = re.compile(rf"^(?P<matrix>){_WH_PHRASE}[AB]{_CLAUSE}")
_PREDICATE = r"(?P<matrix>[AB][ABR]*[EPG]|[AB]|[VEP](?![^CTW]*[EAB]))"
_OBJECT_RELATIVE = re.compile(rf"^(?P<fronted>D[NJH]*N)(?P<pronoun>[TW]?){_CLAUSE}(?:(?:D[NJ]+)?[IY])?R?{_PREDICATE}")
_SUBJECT_AND_VERB = re.compile(r"D?[NMJHS]*[NM]R?[EP](?!Y)")
_MODIFIER_RELATIONS = {"W": "det", "D": "det", "N": "compound", "M": "compound", "H": "punct", "S": "case"}
# A clause after one of these has no gap: "the fact that the cop left surprised us".
_CLAUSE_NOUNS = set("belief claim fact fear hope idea news possibility report rumor rumour thought".split())
# Directly before another preposition, these are stranded, whereas "out of" and "up to" are complex prepositions.
_STRANDED_PREPOSITIONS = {"about", "at", "for", "from", "of", "to", "with"}


class _Tree(NamedTuple):
    """The arcs of one stimulus: each token's head, as an index within the stimulus, and its relation."""

    heads: np.ndarray
    relations: np.ndarray

    def attach_token(self, token: int, head: int, relation: str) -> None:
        """Replace the arc of `token`."""
        self.heads[token] = head
        self.relations[token] = relation


def reattach_clauses(stimuli: ParsedStimuli) -> ParsedStimuli:
    """Rebuild the arcs of each object question, and of each object relative clause on a sentence's subject.

    Args:
        stimuli: An English parse with spaCy's labels.

    Returns:
        The parse with those arcs. The role rules then find the gap of each fronted phrase.
    """
    corpus = stimuli.corpus
    classes = spell_classes(corpus)
    offsets = corpus.head.copy()
    relations = corpus.relation.map_labels(str, object)
    can_be_stranded = corpus.form.isin(_STRANDED_PREPOSITIONS)
    takes_clause = corpus.lemma.isin(_CLAUSE_NOUNS)
    for start, end in pairwise(stimuli.bounds.tolist()):
        for pattern in (_EMBEDDED_QUESTION, _DIRECT_QUESTION, _OBJECT_RELATIVE):
            for match in pattern.finditer(classes[start:end]):
                if pattern is _OBJECT_RELATIVE and takes_clause[start + match.end("fronted") - 1]:
                    continue
                tokens = np.arange(end - start)
                tree = _Tree(tokens + offsets[start:end], relations[start:end])
                _attach_clause(tree, match)
                if pattern is _OBJECT_RELATIVE:
                    _attach_relative(tree, match)
                else:
                    _attach_question(tree, match)
                _attach_stranded_preposition(tree, match, can_be_stranded[start:end])
                offsets[start:end] = tree.heads - tokens
        if subject_match := _SUBJECT_AND_VERB.match(classes, start, end):
            _promote_main_verb(offsets, relations, subject_match.end() - 1)
    return stimuli._replace(corpus=replace(corpus, head=offsets, relation=Categorical.from_strings(relations)))


def _promote_main_verb(offsets: np.ndarray, relations: np.ndarray, verb: int) -> None:
    """Make the verb at the row `verb` the root if it modifies a root noun, so that the sentence has no predicate."""
    noun = verb + offsets[verb]
    if relations[verb] == "acl" and offsets[noun] == 0:
        offsets[noun] = verb - noun
        relations[noun] = "nsubj"
        offsets[verb] = 0
        relations[verb] = "ROOT"


def _attach_clause(tree: _Tree, match: re.Match[str]) -> None:
    """Attach the subject and the auxiliaries of the clause to its verb."""
    verb = match.start("verb")
    subject_relation = _attach_auxiliaries(tree, match.string, match.end("fronted"), verb)
    _attach_noun_phrase(tree, match, "subject", verb, subject_relation)


def _attach_question(tree: _Tree, match: re.Match[str]) -> None:
    """Attach the wh-phrase to the verb of its clause, and that verb to the one that embeds the question."""
    verb = match.start("verb")
    _attach_noun_phrase(tree, match, "fronted", verb, "dobj")
    if match["matrix"]:
        matrix = match.start("matrix")
        tree.attach_token(verb, matrix, "ccomp")
        if matrix < tree.heads[matrix] <= verb:
            tree.attach_token(matrix, matrix, "ROOT")
    elif match.start() <= tree.heads[verb] < verb:  # the verb depended on one of its own arguments
        tree.attach_token(verb, verb, "ROOT")


def _attach_relative(tree: _Tree, match: re.Match[str]) -> None:
    """Attach the clause to the first noun phrase, and make that the subject of the sentence."""
    matrix = match.end("matrix") - 1
    subject_relation = _attach_auxiliaries(tree, match.string, match.start("matrix"), matrix)
    _attach_noun_phrase(tree, match, "fronted", matrix, subject_relation)
    tree.attach_token(match.start("verb"), match.end("fronted") - 1, "relcl")
    tree.attach_token(matrix, matrix, "ROOT")
    if match["pronoun"]:
        tree.attach_token(match.start("pronoun"), match.start("verb"), "dobj")


def _attach_auxiliaries(tree: _Tree, classes: str, start: int, verb: int) -> str:
    """Attach the auxiliaries between `start` and `verb` to `verb`, and return the relation of its subject."""
    is_passive = classes[verb] in "PE" and "B" in classes[start:verb]
    for token in range(start, verb):
        if classes[token] in "AB":
            tree.attach_token(token, verb, "auxpass" if is_passive and classes[token] == "B" else "aux")
    return "nsubjpass" if is_passive else "nsubj"


def _attach_noun_phrase(tree: _Tree, match: re.Match[str], group: str, verb: int, relation: str) -> None:
    """Attach the last word of a group to `verb`, and the group's other words to that word."""
    start, end = match.span(group)
    noun = end - 1
    for token in range(start, noun):
        tree.attach_token(token, noun, _MODIFIER_RELATIONS.get(match.string[token], "amod"))
    tree.attach_token(noun, verb, relation)


def _attach_stranded_preposition(tree: _Tree, match: re.Match[str], can_be_stranded: np.ndarray) -> None:
    """Attach the first preposition of "had run from in the forest" to the verb, with no object."""
    verb = match.start("verb")
    following = verb + 1
    if match.string.startswith(("II", "IY", "I."), following) and can_be_stranded[following]:
        tree.heads[tree.heads == following] = verb
        tree.attach_token(following, verb, "prep")
        if match.string[following + 1] != ".":
            tree.attach_token(following + 1, verb, "prep")
