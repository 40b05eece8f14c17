"""Convert the trees of MaltParser (Nivre et al. 2007), as the WaCky corpora have them, to spaCy's scheme."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.numeric.categorical import Categorical
from distmem.readers.annotation.completion import PENN_TAGS

# The label that replaces each of Malt's, unless a rule of `_match_relation_rules` applies.
_DEFAULT_LABELS = {
    "SBJ": "nsubj",
    "OBJ": "dobj",
    "IOBJ": "dative",
    "PRD": "attr",
    "OPRD": "oprd",
    "LGS": "agent",
    "PMOD": "pobj",
    "NMOD": "nmod",
    "COORD": "conj",
    "CONJ": "conj",
    "CC": "cc",
    "APPO": "appos",
    "P": "punct",
    "PRT": "prt",
    "ROOT": "ROOT",
    "ADV": "advmod",
    "AMOD": "advmod",
    **dict.fromkeys("VC VMOD DEP PRN EXP CLF GAP TMP LOC DIR MNR PRP EXT BNF DTV PUT SUB IM NAME TITLE".split(), "dep"),
}
_MAX_CHAIN_LENGTH = 6  # "might have been being seen"
_VERB_TAGS = frozenset({"VERB", "AUX"})
_PAST_PARTICIPLE_TAGS = frozenset({"VVN", "VHN", "VDN", "VBN"})
_PLURAL_TAGS = frozenset({"NNS", "NPS", "NNPS"})
_VERB_FEATURES = {"D": "Tense=Past", "N": "Tense=Past|VerbForm=Part", "G": "VerbForm=Ger"}  # by a tag's third letter


class _Tree(NamedTuple):
    """A tree whose verb chains are headed by their main verbs. Each array has one element a token."""

    heads: np.ndarray  # the row of the head; a root's own row
    label_rows: np.ndarray  # the row whose Malt label applies: for a main verb, that of its first auxiliary
    is_root: np.ndarray
    is_auxiliary: np.ndarray
    is_passive_auxiliary: np.ndarray


def convert_malt_trees(corpus: ParsedCorpus) -> ParsedCorpus:
    """Convert heads, relations and features.

    Malt attaches a clause to its first auxiliary, and has few labels, which the tags disambiguate. A label that is not
    Malt's is kept, so a vertical file may also have spaCy's or UD's.

    Args:
        corpus: A parse with universal tags, and Penn or TreeTagger tags as the fine tags.

    Returns:
        The converted parse.
    """
    tree = _reattach_verb_chains(corpus)
    rules = _match_relation_rules(corpus, tree)
    has_malt_label = corpus.relation.isin(_DEFAULT_LABELS)[tree.label_rows]
    conditions = [mask & has_malt_label for mask in rules.values()]
    default_labels = [_DEFAULT_LABELS.get(label, label) for label in corpus.relation.labels]
    default_codes = len(rules) + corpus.relation.codes[tree.label_rows].astype(int)
    codes = np.select(conditions, list(range(len(rules))), default_codes)
    return replace(
        corpus,
        head=(tree.heads - np.arange(len(corpus))).astype(np.int32),
        relation=Categorical.from_codes(codes, [*rules, *default_labels]),
        morphology=Categorical.from_codes(corpus.tag.codes, [_derive_features(tag) for tag in corpus.tag.labels]),
    )


def _reattach_verb_chains(corpus: ParsedCorpus) -> _Tree:
    """Give the last verb of each chain the position of the first, and the dependents of them all."""
    rows = np.arange(len(corpus))
    heads = corpus.head_rows()
    # A second conjunct may depend on the conjunction instead of on the first conjunct.
    depends_on_conjunction = corpus.relation.isin({"CONJ"}) & corpus.relation.isin({"COORD"})[heads]
    heads = np.where(depends_on_conjunction, heads[heads], heads)

    is_verb = corpus.pos.isin(_VERB_TAGS)
    continues_chain = corpus.relation.isin({"VC"}) & is_verb & is_verb[heads] & (heads < rows)
    next_verbs = rows.copy()
    next_verbs[heads[continues_chain]] = rows[continues_chain]
    is_auxiliary = next_verbs != rows
    precedes_participle = corpus.tag.isin(_PAST_PARTICIPLE_TAGS)[next_verbs]
    is_passive_auxiliary = is_auxiliary & corpus.lemma.isin({"be", "get"}) & precedes_participle

    main_verbs = _find_chain_ends(next_verbs)
    first_verbs = _find_chain_ends(np.where(continues_chain & (main_verbs[heads] == main_verbs), heads, rows))
    is_root = ~is_auxiliary & (heads[first_verbs] == first_verbs)
    new_heads = np.select([is_auxiliary, is_root], [main_verbs, rows], main_verbs[heads[first_verbs]])
    return _Tree(new_heads, first_verbs, is_root, is_auxiliary, is_passive_auxiliary)


def _find_chain_ends(pointers: np.ndarray) -> np.ndarray:
    """Return, for each row, the end of the chain of `pointers` that starts there."""
    for _ in range(_MAX_CHAIN_LENGTH):
        pointers = pointers[pointers]
    return pointers


def _match_relation_rules(corpus: ParsedCorpus, tree: _Tree) -> dict[str, np.ndarray]:
    """Return the mask of the tokens that qualify for each of spaCy's labels. The first that matches applies."""

    def has_label(*labels: str) -> np.ndarray:
        return corpus.relation.isin(labels)[tree.label_rows]

    def has_dependent(is_dependent: np.ndarray) -> np.ndarray:
        mask = np.zeros(len(corpus), bool)
        mask[tree.heads[is_dependent]] = True
        return mask

    is_verb = corpus.pos.isin(_VERB_TAGS)
    is_noun = corpus.pos.isin({"NOUN", "PROPN"})
    is_by = corpus.lemma.isin({"by"})
    follows_head = tree.heads < np.arange(len(corpus))
    has_passive_head = has_dependent(tree.is_passive_auxiliary)[tree.heads]
    has_object = has_dependent(corpus.relation.isin({"PMOD"}))
    has_subject = has_dependent(has_label("SBJ"))
    precedes_clitic = np.roll(corpus.tag.isin({"POS"}), -1)
    is_possessor = corpus.tag.isin({"PP$", "PRP$"}) | (is_noun & precedes_clitic)
    return {
        "auxpass": tree.is_passive_auxiliary,
        "aux": tree.is_auxiliary,
        "ROOT": tree.is_root,
        "cc": corpus.pos.isin({"CCONJ"}),
        "expl": has_label("SBJ") & corpus.tag.isin({"EX"}),
        "nsubjpass": has_label("SBJ") & has_passive_head,
        "agent": is_by & has_object & (has_label("LGS") | has_passive_head),
        "pobj": has_label("LGS") & is_by[tree.heads],
        "prep": has_object & corpus.pos.isin({"ADP"}) & ~has_label("COORD", "CONJ"),
        "pcomp": has_label("PMOD") & is_verb,
        "ccomp": has_label("OBJ") & is_verb & has_subject,
        "xcomp": has_label("OBJ", "OPRD") & is_verb,
        "relcl": has_label("NMOD") & is_verb & has_subject,
        "acl": has_label("NMOD", "APPO") & is_verb & follows_head,
        "poss": has_label("NMOD") & is_possessor,
        "det": has_label("NMOD") & corpus.pos.isin({"DET"}),
        "appos": has_label("NMOD") & is_noun & follows_head,
    }


def _derive_features(tag: str) -> str:
    """Return the morphological features that the link schemes use, for a Penn or TreeTagger tag."""
    if PENN_TAGS.get(tag) == "VERB":
        return _VERB_FEATURES.get(tag[2:], "")
    return "Number=Plur" if tag in _PLURAL_TAGS else ""
