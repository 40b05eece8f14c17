"""Register, for each kind of data set, its methods, its predictor and its metric."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from distmem.evaluation import metrics, predictions
from distmem.evaluation.models import BASELINE_NAME, EvaluationRun
from distmem.tasks import alternation, properties
from distmem.tasks.analogy import model as analogies
from distmem.tasks.fit import methods, selection
from distmem.tasks.relations import model as relations
from distmem.tasks.similarity import selection as similarity


@dataclass(frozen=True)
class Metric:
    """A measure of a model's predictions.

    Attributes:
        name: The metric's name in results.
        compute: A function of the predictions, the gold answers and the weights, or None if the predictions are
            credits and the metric is their mean.
        compute_partial: The same with the baseline's predictions partialled out, which it takes before the weights.
    """

    name: str
    compute: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray] | None = None
    compute_partial: Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], np.ndarray] | None = None


@dataclass(frozen=True)
class EvaluationTask:
    """How one kind of data set is evaluated.

    Attributes:
        methods: The names and aliases of the task's methods, without the baseline.
        predict: Returns a prediction for each item, or a missing value where the model does not cover it.
        metric: The measure of the predictions.
    """

    methods: Collection[str]
    predict: Callable[[EvaluationRun], np.ndarray]
    metric: Metric

    def has_method(self, method: str) -> bool:
        """Test whether a method can be evaluated on this kind of set.

        Args:
            method: A name in lower case.

        Returns:
            True for one of `methods`, and for the baseline.
        """
        return method == BASELINE_NAME or method in self.methods


SPEARMAN = Metric("spearman", metrics.compute_spearman, metrics.compute_partial_spearman)
_ACCURACY = Metric("accuracy")
_AUC = Metric("auc", metrics.compute_auc)
_OVERLAP = Metric("overlap")
_PURITY = Metric("purity", metrics.compute_purity)
_WEIGHTED_F1 = Metric("weighted f1", metrics.compute_weighted_f1)

_FIT_METHODS = [*methods.METHODS, *selection.ALIASES]
_ANALOGY_METHODS = [*analogies.METHODS, *analogies.ALIASES]
_RELATION_METHODS = [*relations.METHODS, *relations.ALIASES]
_PROPERTY_METHODS = [*properties.METHODS, *properties.ALIASES]

EVALUATION_TASKS = {
    "fit": EvaluationTask(_FIT_METHODS, predictions.predict_fit, SPEARMAN),
    "fit pairs": EvaluationTask(_FIT_METHODS, predictions.predict_fit_pairs, _ACCURACY),
    "events": EvaluationTask(_FIT_METHODS, predictions.predict_events, SPEARMAN),
    "running text": EvaluationTask(_FIT_METHODS, predictions.predict_argument_targets, SPEARMAN),
    "event labels": EvaluationTask(_FIT_METHODS, predictions.predict_events, _AUC),
    "event pairs": EvaluationTask(_FIT_METHODS, predictions.predict_event_pairs, _ACCURACY),
    "similarity": EvaluationTask(similarity.METHODS, predictions.predict_similarity, SPEARMAN),
    "synonyms": EvaluationTask(similarity.METHODS, predictions.predict_synonyms, _ACCURACY),
    "categories": EvaluationTask(similarity.METHODS, predictions.predict_clusters, _PURITY),
    "analogy": EvaluationTask(_ANALOGY_METHODS, predictions.predict_open_analogies, _ACCURACY),
    "analogy choices": EvaluationTask(_ANALOGY_METHODS, predictions.predict_analogy_choices, _ACCURACY),
    "relations": EvaluationTask(_RELATION_METHODS, predictions.predict_relations, _WEIGHTED_F1),
    "properties": EvaluationTask(_PROPERTY_METHODS, predictions.predict_properties, _OVERLAP),
    "alternation": EvaluationTask(alternation.METHODS, predictions.predict_alternations, _ACCURACY),
}
