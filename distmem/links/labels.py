"""Map each parser's dependency labels to grammatical functions.

spaCy's English labels and Universal Dependencies never give one name two meanings that matter here, so one
table serves both, and a corpus may mix them.
"""

from collections import Counter
from enum import IntEnum, auto
from itertools import pairwise

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.errors import InputError


class GrammaticalFunction(IntEnum):
    """The function of a token with respect to its governor."""

    UNKNOWN = 0
    OTHER = auto()  # a known label that makes no link
    SUBJECT = auto()
    PASSIVE_SUBJECT = auto()
    OBJECT = auto()
    INDIRECT_OBJECT = auto()
    PREDICATE = auto()
    MODIFIER = auto()
    CONJUNCT = auto()
    EXPLETIVE = auto()
    REFLEXIVE = auto()  # a clitic that is no argument
    DETERMINER = auto()
    ADVERB = auto()
    AUXILIARY = auto()
    PASSIVE_AUXILIARY = auto()
    RELATIVE_CLAUSE = auto()
    CLAUSE = auto()  # any other that modifies a noun
    AGENT = auto()  # of a passive: spaCy labels the "by", UD the noun
    # In spaCy's labels a preposition heads its noun.
    PREPOSITION = auto()
    PREPOSITION_OBJECT = auto()
    # In UD the noun heads its preposition, and a predicate its copula.
    OBLIQUE = auto()
    CASE = auto()
    COPULA = auto()


_LABELS = {
    GrammaticalFunction.SUBJECT: "nsubj",
    GrammaticalFunction.PASSIVE_SUBJECT: "nsubjpass nsubj:pass",
    GrammaticalFunction.OBJECT: "dobj obj",
    GrammaticalFunction.INDIRECT_OBJECT: "dative iobj obl:arg",
    GrammaticalFunction.PREDICATE: "attr oprd acomp xcomp",
    GrammaticalFunction.MODIFIER: "amod compound nmod nn",
    GrammaticalFunction.CONJUNCT: "conj",
    GrammaticalFunction.EXPLETIVE: "expl",
    GrammaticalFunction.DETERMINER: "det poss nmod:poss",
    GrammaticalFunction.ADVERB: "advmod",
    GrammaticalFunction.AUXILIARY: "aux",
    GrammaticalFunction.RELATIVE_CLAUSE: "relcl acl:relcl rcmod",
    GrammaticalFunction.CLAUSE: "acl",
    GrammaticalFunction.AGENT: "agent obl:agent nmod:agent",
    GrammaticalFunction.PREPOSITION: "prep",
    GrammaticalFunction.PREPOSITION_OBJECT: "pobj",
    GrammaticalFunction.OBLIQUE: "obl",
    GrammaticalFunction.CASE: "case",
    GrammaticalFunction.COPULA: "cop",
    GrammaticalFunction.PASSIVE_AUXILIARY: "auxpass aux:pass",
    GrammaticalFunction.OTHER: """
        root advcl appos cc ccomp csubj csubjpass dep intj mark meta neg npadvmod
        nummod parataxis pcomp preconj predet prt punct quantmod
        clf discourse dislocated fixed flat foreign goeswith list mwe name orphan remnant reparandum vocative
        compound:prt nmod:npmod nmod:tmod nmod:unmarked nsubj:outer
    """,
}
_FUNCTIONS = {label: function for function, labels in _LABELS.items() for label in labels.split()}
# Labels that identify an unsupported label set, for the error message.
_UNSUPPORTED_LABEL_SETS = {"TIGER's": {"nk", "sb", "oa"}, "Malt's": {"sbj", "pmod"}}
_MAX_UNKNOWN_SHARE = 0.3  # of a source's tokens
_REPORTED_LABEL_COUNT = 6


def get_grammatical_function(label: str) -> GrammaticalFunction:
    """Look up a dependency label. A UD subtype that the table lacks, such as `obl:tmod`, counts as its main type.

    Args:
        label: A dependency label in any letter case.

    Returns:
        Its function, or `UNKNOWN`.
    """
    label = label.lower()
    main_type = label.partition(":")[0]
    return _FUNCTIONS.get(label) or _FUNCTIONS.get(main_type, GrammaticalFunction.UNKNOWN)


def check_labels(corpus: ParsedCorpus) -> None:
    """Reject an unsupported label set, in which a scheme would silently find almost nothing.

    Args:
        corpus: A shard. Tokens before its first document were checked with that document's start, in the shard before.

    Raises:
        InputError: Too many tokens of one source have unknown labels.
    """
    relation = corpus.relation
    sources = corpus.document_source
    is_unknown = relation.map_labels(get_grammatical_function, np.int8) == GrammaticalFunction.UNKNOWN
    first_documents = np.flatnonzero(np.diff(sources.codes.astype(int), prepend=-1))  # of each source
    source_bounds = [*corpus.document_starts[first_documents].tolist(), len(corpus)]
    for document, (start, end) in zip(first_documents.tolist(), pairwise(source_bounds), strict=True):
        unknown_codes = relation.codes[start:end][is_unknown[start:end]]
        if len(unknown_codes) > _MAX_UNKNOWN_SHARE * (end - start):
            code_counts = Counter(unknown_codes.tolist()).most_common(_REPORTED_LABEL_COUNT)
            labels = [relation.labels[code] or "_" for code, _ in code_counts]
            raise InputError(
                f"{sources[document]}: the dependency labels are {_detect_label_set(labels)} ({', '.join(labels)}). "
                "distmem reads spaCy's English labels and Universal Dependencies: use a pipeline or a treebank that "
                "gives one of these."
            )


def _detect_label_set(labels: list[str]) -> str:
    """Return the name of the unsupported label set that `labels` come from, or "unknown"."""
    for name, distinctive_labels in _UNSUPPORTED_LABEL_SETS.items():
        if any(label.lower() in distinctive_labels for label in labels):
            return name
    return "unknown"
