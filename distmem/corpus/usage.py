"""Count how the tokens of each word are written and used, which tells a common word from a name or a tagger error."""

from collections.abc import Mapping

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.words import NO_WORD, find_words

# Each is a number of tokens of the word. The last three read English function words.
USAGE_COLUMNS = (
    "proper",  # tagged as a proper noun or, in English, with a capital after the first token of a sentence
    "determined",  # with a determiner or a possessor
    "function_word",  # not of the noun, but spelt like it and no noun, verb or adjective: "one" as a numeral
    "of",  # followed by "of"
    "who",  # with a relative clause in "who" or "whom"
    "which",  # with a relative clause in "which"
)

_DETERMINER_RELATIONS = {"det", "poss", "nmod:poss", "det:poss"}
_RELATIVE_CLAUSE_RELATIONS = {"relcl", "acl:relcl", "rcmod"}


def count_shard_usage(corpus: ParsedCorpus, word_ids: Mapping[str, int], is_english: bool) -> np.ndarray:
    """Count the uses of each word in a shard.

    Args:
        corpus: The shard.
        word_ids: Each word's index in the vocabulary.
        is_english: Whether a capital marks a name. In German it marks any noun.

    Returns:
        The counts, with a column for each of `USAGE_COLUMNS`; int64, shape (n_words, n_columns).
    """
    words = find_words(corpus)
    token_ids = words.word.map_labels(lambda word: word_ids.get(word, -1), np.int64)
    homograph_ids = words.form.map_labels(lambda form: word_ids.get(f"{form}-n", -1), np.int64)
    is_function_word = (words.word_class == NO_WORD) & (words.representative == np.arange(len(corpus)))

    is_proper = corpus.pos.isin({"PROPN"})
    if is_english:
        is_capitalized = corpus.form.map_labels(lambda form: form != form.lower(), bool)
        is_capitalized[corpus.sentence_starts] = False
        is_proper |= is_capitalized
    heads = corpus.head_rows()
    is_relative_clause = corpus.relation.isin(_RELATIVE_CLAUSE_RELATIONS)
    in_relative_clause = is_relative_clause[heads]

    def find_antecedents(pronouns: set[str]) -> np.ndarray:
        return np.unique(heads[heads[corpus.form.isin(pronouns) & in_relative_clause]])

    counted_ids = {
        "proper": token_ids[is_proper],
        "determined": token_ids[np.unique(heads[corpus.relation.isin(_DETERMINER_RELATIONS)])],
        "function_word": homograph_ids[is_function_word],
        "of": token_ids[:-1][corpus.form.isin({"of"})[1:]],
        "who": token_ids[find_antecedents({"who", "whom"})],
        "which": token_ids[find_antecedents({"which"})],
    }
    columns = (counted_ids[name] for name in USAGE_COLUMNS)
    return np.column_stack([np.bincount(ids[ids >= 0], minlength=len(word_ids)) for ids in columns])
