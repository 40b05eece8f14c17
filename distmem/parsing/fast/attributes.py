"""Evaluate the attribute ruler and the lemmatizer once for each distinct input, rather than for each token."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from spacy.attrs import LEMMA, MORPH, POS
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from distmem.numeric.categorical import Categorical, LabelEncoder
from distmem.parsing.fast.architecture import UnsupportedArchitectureError

_INPUT_ATTRIBUTES = ("LOWER", "TAG", "DEP")
_OUTPUT_ATTRIBUTES = (POS, MORPH, LEMMA)
_NO_PATTERN = -1

_Predicate: TypeAlias = str | dict[str, Any]  # a string to equal, or operators of spaCy's matcher


class _Pattern(NamedTuple):
    """The indices of a pattern's conditions, one for each token, and of the one whose token gets the attributes."""

    conditions: range
    target: int


class AttributeRules:
    """The attribute ruler's patterns as tables. Of the patterns that match a token, the last sets each attribute.

    Args:
        nlp: The pipeline.

    Attributes:
        pos: The part of speech that each pattern sets, or "". A last, empty entry serves unmatched tokens.
        morphology: Likewise, the features.
        lemma: Likewise, the lemma.

    Raises:
        UnsupportedArchitectureError: A pattern reads or sets an unsupported attribute.
    """

    def __init__(self, nlp: Language) -> None:
        ruler: Any = nlp.get_pipe("attribute_ruler")
        self._conditions: list[dict[str, Any]] = []
        self._patterns: list[_Pattern] = []
        outputs = []
        for rule, attributes in zip(ruler.patterns, ruler.attrs, strict=True):
            for pattern in rule["patterns"]:
                conditions = [{key.upper(): predicate for key, predicate in token.items()} for token in pattern]
                if any(condition.get("IS_SPACE") is True for condition in conditions):
                    continue  # paragraphs have no white-space tokens
                unknown_inputs = set().union(*conditions) - {*_INPUT_ATTRIBUTES, "IS_SPACE"}
                unknown_outputs = set(attributes) - set(_OUTPUT_ATTRIBUTES)
                if unknown_inputs or unknown_outputs:
                    raise UnsupportedArchitectureError(f"its attribute ruler has the rule {rule}")
                indices = range(len(self._conditions), len(self._conditions) + len(conditions))
                self._conditions += conditions
                self._patterns.append(_Pattern(indices, indices[rule["index"]]))
                outputs.append(attributes)

        def list_outputs(attribute: int) -> list[str]:
            return [*(nlp.vocab.strings[output.get(attribute) or 0] for output in outputs), ""]

        self.pos = list_outputs(POS)
        self.morphology = ["" if features == "_" else features for features in list_outputs(MORPH)]
        self.lemma = list_outputs(LEMMA)
        self._sets_attribute = np.array(
            [[output.get(attribute) is not None for output in outputs] for attribute in _OUTPUT_ATTRIBUTES], bool
        )
        self._condition_cache: dict[tuple[str, str], np.ndarray] = {}

        word_predicates = [condition["LOWER"] for condition in self._conditions if "LOWER" in condition]
        self._listed_words = {word for predicate in word_predicates for word in _list_strings(predicate)}
        self._word_regexes = [
            re.compile(predicate["REGEX"])
            for predicate in word_predicates
            if isinstance(predicate, dict) and "REGEX" in predicate
        ]
        self._word_encoder = LabelEncoder[str]({"": 0})

    def classify_forms(self, forms: Sequence[str]) -> np.ndarray:
        """Assign forms to the classes that the patterns distinguish.

        Args:
            forms: The forms to classify.

        Returns:
            The class of each form, shape (forms,). All forms that no pattern lists or matches have class 0.
        """
        words = [form.lower() for form in forms]
        special_words = set(self._listed_words)
        for regex in self._word_regexes:
            special_words.update(filter(regex.search, words))
        return self._word_encoder.encode_all(word if word in special_words else "" for word in words)

    def match_patterns(
        self, form_classes: np.ndarray, tag: Categorical, relation: Categorical, bounds: np.ndarray
    ) -> np.ndarray:
        """Find the pattern that sets each attribute of each token.

        Args:
            form_classes: Each token's class from `classify_forms`, shape (tokens,).
            tag: Each token's tag.
            relation: Each token's dependency label.
            bounds: The offsets of the paragraphs, shape (paragraphs + 1,). No match crosses one.

        Returns:
            Indices into `pos`, `morphology` and `lemma`, shape (3, tokens).

        Raises:
            UnsupportedArchitectureError: A pattern uses an unsupported operator.
        """
        is_satisfied, token_inputs = self._evaluate_inputs(form_classes, tag, relation)
        matches = np.full((len(_OUTPUT_ATTRIBUTES), len(is_satisfied)), _NO_PATTERN)
        for index, (conditions, target) in enumerate(self._patterns):
            if len(conditions) == 1:
                matches[np.ix_(self._sets_attribute[:, index], is_satisfied[:, target])] = index
        matches = matches[:, token_inputs]

        for index, (conditions, target) in enumerate(self._patterns):
            if len(conditions) > 1:
                starts = np.flatnonzero(np.ascontiguousarray(is_satisfied[:, conditions[0]])[token_inputs])
                paragraph_ends = bounds[np.searchsorted(bounds, starts, "right")]
                starts = starts[starts + len(conditions) <= paragraph_ends]
                for distance, condition in enumerate(conditions):
                    starts = starts[is_satisfied[token_inputs[starts + distance], condition]]
                cells = np.ix_(self._sets_attribute[:, index], starts + target - conditions[0])
                matches[cells] = np.maximum(matches[cells], index)
        return matches % (len(self._patterns) + 1)  # maps _NO_PATTERN to the last, empty entry

    def _evaluate_inputs(
        self, form_classes: np.ndarray, tag: Categorical, relation: Categorical
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return which conditions each distinct (class, tag, relation) satisfies, and each token's row in that mask."""
        tables = (list(self._word_encoder), tag.labels, relation.labels)
        shape = tuple(map(len, tables))
        keys = np.ravel_multi_index((form_classes, tag.codes, relation.codes), shape)
        keys, token_inputs = np.unique(keys, return_inverse=True)
        is_satisfied = np.ones((len(keys), len(self._conditions)), bool)
        for attribute, table, codes in zip(_INPUT_ATTRIBUTES, tables, np.unravel_index(keys, shape), strict=True):
            is_satisfied &= np.array([self._evaluate_conditions(attribute, value) for value in table])[codes]
        return is_satisfied, token_inputs

    def _evaluate_conditions(self, attribute: str, value: str) -> np.ndarray:
        """Return a mask of the conditions that allow `attribute` to have `value`."""
        key = (attribute, value)
        if key not in self._condition_cache:
            results = [_evaluate_predicate(condition.get(attribute, {}), value) for condition in self._conditions]
            self._condition_cache[key] = np.array(results)
        return self._condition_cache[key]


def _list_strings(predicate: _Predicate) -> list[str]:
    """Return the strings that a predicate lists."""
    if isinstance(predicate, str):
        return [predicate]
    return [*predicate.get("IN", ()), *predicate.get("NOT_IN", ())]


def _evaluate_predicate(predicate: _Predicate, value: str) -> bool:
    """Return whether `value` satisfies a predicate, as spaCy's matcher would."""
    if isinstance(predicate, str):
        return value == predicate
    if set(predicate) - {"IN", "NOT_IN", "REGEX"}:
        raise UnsupportedArchitectureError(f"its attribute ruler has the test {predicate}")
    return (
        value in predicate.get("IN", [value])
        and value not in predicate.get("NOT_IN", ())
        and ("REGEX" not in predicate or re.search(predicate["REGEX"], value) is not None)
    )


class Lemmatizer:
    """The pipeline's own lemmatizer, applied to a list of distinct inputs instead of running text.

    Args:
        nlp: The pipeline.
    """

    def __init__(self, nlp: Language) -> None:
        lemmatizer: Any = nlp.get_pipe("lemmatizer")
        self._lemmatizer = lemmatizer
        # spaCy searches these word lists linearly, which takes most of its time for a new word.
        index = lemmatizer.lookups.get_table("lemma_index", {})
        for pos, words in list(index.items()):
            index[pos] = frozenset(words)

    def lemmatize_forms(self, forms: list[str], pos: Categorical, morphology: Categorical) -> list[str]:
        """Lemmatize tokens out of context.

        Args:
            forms: Each token's form.
            pos: Each token's universal part of speech.
            morphology: Each token's features.

        Returns:
            Each token's lemma.
        """
        # An empty vocabulary keeps the pipeline's own from growing, and computes no unused attributes.
        vocab = Vocab()
        doc = Doc(vocab, words=forms)
        pos_ids = pos.map_labels(vocab.strings.add, np.uint64)
        morphology_ids = morphology.map_labels(vocab.morphology.add, np.uint64)
        doc.from_array([POS, MORPH], np.column_stack([pos_ids, morphology_ids]))  # type: ignore[arg-type]
        lemmas = [self._lemmatizer.lemmatize(token)[0] for token in doc]
        self._lemmatizer.cache.clear()
        return lemmas
