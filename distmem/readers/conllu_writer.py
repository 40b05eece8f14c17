"""Write a parse as CoNLL-U (https://universaldependencies.org/format.html)."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.readers.annotation.propbank import ROLES_ATTRIBUTE


def format_conllu(corpus: ParsedCorpus, id_prefix: str) -> str:
    """Format a parse as CoNLL-U.

    For speed, each distinct label is formatted once, and the lines are assembled by array indexing.

    Args:
        corpus: The parse. Its semantic roles are written to the MISC column.
        id_prefix: The start of each `sent_id`, which ends in the sentence's number.

    Returns:
        The text, with a blank line after each sentence.
    """
    starts = corpus.sentence_starts
    bounds = np.append(starts, len(corpus))
    word_numbers = 1 + np.arange(len(corpus)) - np.repeat(starts, np.diff(bounds))
    head_numbers = np.where(corpus.head, word_numbers + corpus.head, 0)
    number_fields = np.array([f"{number}\t" for number in range(word_numbers.max(initial=0) + 1)], object)
    id_fields = number_fields[word_numbers]
    id_fields[starts] = [f"{comments}1\t" for comments in _format_comments(corpus, bounds, id_prefix)]
    columns = [
        id_fields,
        corpus.form.map_labels("{}\t".format, object),
        corpus.lemma.map_labels("{}\t".format, object),
        _format_tags(corpus),
        number_fields[head_numbers],
        _format_line_ends(corpus, bounds, word_numbers),
    ]
    return "".join(np.column_stack(columns).ravel().tolist())


def _format_comments(corpus: ParsedCorpus, bounds: np.ndarray, id_prefix: str) -> list[str]:
    """Return the comment lines above each sentence."""
    document_names = dict(zip(corpus.document_starts.tolist(), corpus.document_name.tolist(), strict=True))
    spaced_forms = corpus.form.map_labels("{} ".format, object)
    tokens = np.where(corpus.space, spaced_forms, corpus.form.map_labels(str, object)).tolist()
    comments = []
    for number, (start, end) in enumerate(pairwise(bounds.tolist()), 1):
        document_line = f"# newdoc id = {document_names[start]}\n" if start in document_names else ""
        text = "".join(tokens[start:end]).rstrip()
        comments.append(f"{document_line}# sent_id = {id_prefix}{number}\n# text = {text}\n")
    return comments


def _format_tags(corpus: ParsedCorpus) -> np.ndarray:
    """Return the UPOS, XPOS and FEATS fields of each token as one string."""
    columns = (corpus.pos, corpus.tag, corpus.morphology)
    shape = [len(column.labels) for column in columns]
    keys = np.ravel_multi_index([column.codes for column in columns], shape)
    distinct_keys, key_indices = np.unique(keys, return_inverse=True)
    fields = [
        "".join(f"{column.labels[code] or '_'}\t" for column, code in zip(columns, codes, strict=True))
        for codes in zip(*np.unravel_index(distinct_keys, shape), strict=True)
    ]
    return np.array(fields, object)[key_indices]


def _format_line_ends(corpus: ParsedCorpus, bounds: np.ndarray, word_numbers: np.ndarray) -> np.ndarray:
    """Return the DEPREL, DEPS and MISC fields of each token, with the line breaks that follow, as one string."""
    variants = [
        f"{relation or '_'}\t_\t{misc}{line_breaks}"
        for relation in corpus.relation.labels
        for misc in ("SpaceAfter=No", "_")
        for line_breaks in ("\n", "\n\n")
    ]
    ends_sentence = np.zeros(len(corpus), np.uint8)
    ends_sentence[bounds[1:] - 1] = 1
    variant_table = np.array(variants, object).reshape(-1, 2, 2)
    line_ends = variant_table[corpus.relation.codes, corpus.space.astype(np.uint8), ends_sentence]
    for predicate, attribute in _format_roles(corpus, word_numbers).items():
        fields, _, misc = line_ends[predicate].rpartition("\t")
        misc = attribute + misc[1:] if misc.startswith("_") else f"{attribute}|{misc}"
        line_ends[predicate] = f"{fields}\t{misc}"
    return line_ends


def _format_roles(corpus: ParsedCorpus, word_numbers: np.ndarray) -> dict[int, str]:
    """Return the MISC attribute of each predicate, by row."""
    predicates = corpus.role_predicate.tolist()
    arguments = word_numbers[corpus.role_argument].tolist()
    roles = defaultdict(list)
    for predicate, label, argument in zip(predicates, corpus.role_label.tolist(), arguments, strict=True):
        roles[predicate].append(f"{label}:{argument}")
    return {predicate: ROLES_ATTRIBUTE + ",".join(items) for predicate, items in roles.items()}
