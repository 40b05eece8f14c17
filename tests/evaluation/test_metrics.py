from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score

from distmem.evaluation import metrics


@pytest.mark.filterwarnings("ignore")
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5), st.integers(0, 3)), min_size=2, max_size=30))
def test_spearman_matches_scipy_on_repeated_items(rows):
    first, second, counts = np.array(rows).T
    expected = stats.spearmanr(np.repeat(first, counts), np.repeat(second, counts)).statistic
    (correlation,) = metrics.compute_spearman(first, second, counts[None].astype(float))
    assert correlation == pytest.approx(expected, nan_ok=True)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 1), st.integers(0, 3)), max_size=30))
def test_auc_matches_scikit_learn_on_repeated_and_tied_items(rows):
    scores, labels, counts = np.array([(2, 0, 1), (3, 1, 1), *rows]).T
    expected = roc_auc_score(np.repeat(labels, counts), np.repeat(scores, counts))
    assert metrics.compute_auc(scores, labels, counts[None].astype(float)) == pytest.approx([expected])


def test_auc_is_undefined_without_both_classes():
    weights = np.array([[1.0, 2.0, 0.0], [0.0, 0.0, 3.0]])
    assert np.isnan(metrics.compute_auc(np.array([1, 2, 3]), np.array([1, 1, 0]), weights)).all()


def test_partial_spearman_matches_correlation_of_residuals():
    columns = np.random.default_rng(0).normal(size=(3, 50)).cumsum(axis=0)
    first, second, control = map(stats.rankdata, columns)
    residuals = [ranks - np.polyval(np.polyfit(control, ranks, 1), control) for ranks in (first, second)]
    (correlation,) = metrics.compute_partial_spearman(*columns, np.ones((1, 50)))
    assert correlation == pytest.approx(stats.pearsonr(*residuals).statistic)


def test_weighted_f1_matches_scikit_learn():
    generator = np.random.default_rng(0)
    predictions = generator.choice(list("abc"), 50)
    gold = generator.choice(list("bcd"), 50)
    weights = generator.integers(0, 3, (1, 50))
    expected = f1_score(gold, predictions, average="weighted", sample_weight=weights[0])
    assert metrics.compute_weighted_f1(predictions, gold, weights)[0] == pytest.approx(expected)


def test_interval_matches_scipy_bootstrap():
    samples = np.random.default_rng(0).normal(size=(2, 200)).cumsum(axis=0)
    expected = stats.bootstrap(
        tuple(samples),
        lambda first, second: stats.spearmanr(first, second).statistic,
        n_resamples=1000,
        paired=True,
        method="percentile",
        rng=1,
    ).confidence_interval
    (values,) = metrics.bootstrap_statistics([partial(metrics.compute_spearman, *samples)], 200)
    assert metrics.compute_interval(values) == pytest.approx(tuple(expected), abs=0.015)


def test_paired_p_matches_t_test_on_small_difference():
    sample, noise = np.random.default_rng(0).normal(size=(2, 100))
    shifted_sample = sample + 0.1 * noise + 0.015
    statistics = [partial(metrics.compute_mean, values) for values in (sample, sample, shifted_sample)]
    means, equal_means, shifted_means = metrics.bootstrap_statistics(statistics, 100)
    assert metrics.compute_paired_p(means, equal_means) == 1
    expected = stats.ttest_rel(sample, shifted_sample).pvalue
    assert metrics.compute_paired_p(means, shifted_means) == pytest.approx(expected, abs=0.04)


def test_purity_interval_is_unbiased_for_mixed_clusters():
    clusters, classes = np.divmod(np.arange(400), 20)  # every cluster has one word of each class
    statistic = partial(metrics.compute_purity, clusters, classes)
    assert statistic(np.ones((1, 400)))[0] == 1 / 20
    expected = np.divide(stats.binom.interval(0.95, 400, 1 / 20), 400)
    (values,) = metrics.bootstrap_statistics([statistic], 400)
    assert metrics.compute_interval(values) == pytest.approx(expected, abs=0.006)
