"""Define the normalized parse that link schemes query. `read_syntax` builds it."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.words import Words, normalize_spelling
from distmem.links.labels import GrammaticalFunction as Function
from distmem.links.tuples import Pairs
from distmem.numeric.arrays import match_keys
from distmem.numeric.categorical import Categorical

NO_ROW = -1
# More dependents of one kind are an enumeration, whose pairs would be quadratic in number and uninformative.
MAX_DEPENDENTS = 100

_CASE_FEATURE = re.compile(r"(?:^|\|)Case=([A-Za-z,]+)")
_ADPOSITION_JOINERS = "'-_\u05be\u05f3\u200c\u200d"  # also the Hebrew hyphen and apostrophe, and zero-width joiners


@dataclass(frozen=True, eq=False, repr=False)
class SyntaxGraph:
    """A shard's parse, independent of its label set, in which each content word depends on the word that governs it.

    Every array, and every mask that a method takes or returns, has shape (tokens,). A conjunct has the governor and
    function of the first conjunct.

    Attributes:
        corpus: The original parse.
        words: The word of each token.
        governor: The row of each token's governor.
        function: Each token's `GrammaticalFunction`. The noun of a prepositional phrase is `OBLIQUE`, unless it is
            the agent of a passive.
        preposition: The row of an oblique's preposition, else `NO_ROW`.
        previous_conjunct: The row of the preceding conjunct, else `NO_ROW`.
        is_english: Whether the rules that list English words apply.
        link_rules: The version of the rules.
    """

    corpus: ParsedCorpus
    words: Words
    governor: np.ndarray
    function: np.ndarray
    preposition: np.ndarray
    previous_conjunct: np.ndarray
    is_english: bool
    link_rules: int

    def has_function(self, *functions: Function) -> np.ndarray:
        """Test each token's grammatical function.

        Args:
            *functions: One or more functions.

        Returns:
            A mask of the tokens that have one of them.
        """
        return np.logical_or.reduce([self.function == function for function in functions])

    def has_feature(self, feature: str) -> np.ndarray:
        """Test each token's morphology.

        Args:
            feature: A feature and its value, such as `Number=Plur`.

        Returns:
            A mask of the tokens that have it.
        """
        return self.corpus.morphology.map_labels(lambda features: feature in features.split("|"), bool)

    def has_lemma(self, *lemmas: str) -> np.ndarray:
        """Test each token's lemma. Rules that list English words use this, and so match nothing in other languages.

        Args:
            *lemmas: Lower-case English lemmas.

        Returns:
            A mask of the tokens that have one of them.
        """
        return self.lemma.isin(set(lemmas) if self.is_english else ())

    def has_preposition(self, *names: str) -> np.ndarray:
        """Test each token's preposition. Like `has_lemma`, this matches nothing in other languages than English.

        Args:
            *names: Lower-case English prepositions.

        Returns:
            A mask of the obliques that have one of them.
        """
        return self.preposition_names.isin(set(names) if self.is_english else ())

    def has_dependent_function(self, *functions: Function) -> np.ndarray:
        """Test the grammatical functions of each token's dependents.

        Args:
            *functions: One or more functions.

        Returns:
            A mask of the tokens that have a dependent with one of them.
        """
        return self.has_dependent(self.has_function(*functions))

    def has_dependent(self, is_dependent: np.ndarray) -> np.ndarray:
        """Mark the governors of some tokens.

        Args:
            is_dependent: A mask of tokens.

        Returns:
            A mask of the tokens that govern one of them.
        """
        is_governor = np.zeros(len(self.governor), bool)
        is_governor[self.governor[is_dependent]] = True
        return is_governor

    def pair_with_governors(self, is_dependent: np.ndarray) -> Pairs:
        """Pair tokens with their governors.

        Args:
            is_dependent: A mask of tokens.

        Returns:
            The rows of those tokens, and the rows of their governors.
        """
        return np.flatnonzero(is_dependent), self.governor[is_dependent]

    def find_dependents(self, heads: np.ndarray, is_candidate: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Find the dependents of some tokens. A token with more than `MAX_DEPENDENTS` candidates gets none.

        Args:
            heads: The rows of the governors, or `NO_ROW`, shape (heads,).
            is_candidate: A mask of the tokens that can be returned.

        Returns:
            For each dependent of each head, the head's index in `heads` and the dependent's row.
        """
        candidates = np.flatnonzero(is_candidate)
        governors = self.governor[candidates]
        candidates = candidates[np.bincount(governors)[governors] <= MAX_DEPENDENTS]
        head_indices, candidate_indices = match_keys(heads, self.governor[candidates])
        return head_indices, candidates[candidate_indices]

    def pair_siblings(self, is_first: np.ndarray, is_second: np.ndarray) -> Pairs:
        """Pair every first token with every second token that has the same governor.

        Args:
            is_first: A mask of the first tokens.
            is_second: A mask of the second tokens.

        Returns:
            The rows of the first and of the second token of each pair.
        """
        first_rows = np.flatnonzero(is_first)
        first_indices, second_rows = self.find_dependents(self.governor[first_rows], is_second)
        return first_rows[first_indices], second_rows

    @cached_property
    def lemma(self) -> Categorical:
        """Each token's lemma in the stored spelling."""
        lemma = self.corpus.lemma
        return Categorical.from_codes(lemma.codes, list(map(normalize_spelling, lemma.labels)))

    @cached_property
    def preposition_names(self) -> Categorical:
        """The adposition of each oblique, or its case if it has no adposition; "" for any other token."""
        is_oblique = self.has_function(Function.OBLIQUE)
        has_adposition = self.preposition != NO_ROW
        adposition_codes = self.lemma.codes[self.preposition].astype(int)
        names = [""] * len(self.lemma.labels)
        for code in np.unique(adposition_codes[has_adposition]).tolist():
            lemma = self.lemma.labels[code]
            if self.link_rules > 1 or lemma.isalpha():
                names[code] = _get_adposition_link(lemma)
        has_name = is_oblique & has_adposition
        has_case = is_oblique & ~has_adposition & (self.link_rules > 1)
        case_codes = len(names) + self.case.codes.astype(int)
        labels = [*names, *self.case.labels, ""]
        codes = np.select([has_name, has_case], [adposition_codes, case_codes], len(labels) - 1)
        return Categorical.from_codes(codes, labels)

    @cached_property
    def case(self) -> Categorical:
        """The lower-cased value of each token's `Case` feature, or ""."""
        morphology = self.corpus.morphology
        matches = map(_CASE_FEATURE.search, morphology.labels)
        names = [match[1].lower().replace(",", "_") if match else "" for match in matches]
        return Categorical.from_codes(morphology.codes, names)

    @cached_property
    def is_passive(self) -> np.ndarray:
        """A mask of the tokens that govern a passive auxiliary, a passive subject or an agent."""
        return self.has_dependent_function(Function.PASSIVE_AUXILIARY, Function.PASSIVE_SUBJECT, Function.AGENT)

    @cached_property
    def is_gerund(self) -> np.ndarray:
        """A mask of the gerunds and present participles."""
        is_present_participle = self.has_feature("VerbForm=Part") & self.has_feature("Tense=Pres")
        return is_present_participle | self.has_feature("VerbForm=Ger") | self.corpus.tag.isin({"VBG"})

    @cached_property
    def is_past_participle(self) -> np.ndarray:
        """A mask of the participles that are not present participles."""
        return (self.has_feature("VerbForm=Part") | self.corpus.tag.isin({"VBN"})) & ~self.is_gerund


def _get_adposition_link(lemma: str) -> str:
    """Return the link for an adposition in any script, or "" for a symbol. A contraction ("de el") gives its start."""
    name = lemma.partition(" ")[0]
    is_spelt = all(unicodedata.category(char)[0] in "LM" or char in _ADPOSITION_JOINERS for char in name)
    return name if is_spelt and any(map(str.isalpha, name)) and not name.endswith("-") else ""
