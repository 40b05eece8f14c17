"""Predict each kind of item through the same code as the queries.

Each `predict_` function returns an array with a value for each item of the run's data set. A missing value marks an
item that the model does not cover.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

import numpy as np
import pandas

from distmem.corpus.words import split_word
from distmem.errors import QueryError, UnknownWordError
from distmem.evaluation.datasets import Dataset
from distmem.evaluation.event_sets import EVENT_MEANINGS, RIVAL_PREFIX
from distmem.evaluation.models import DEFAULT_NAME, EvaluationRun, ModelSpec
from distmem.evaluation.splits import iter_folds
from distmem.evaluation.table_sets import ANSWER_SEPARATOR, RELATION_COLUMNS
from distmem.links.role_definitions import ROLES
from distmem.numeric.arrays import argsort_top_k, compute_offsets
from distmem.numeric.categorical import Categorical
from distmem.tasks import alternation, categories, properties
from distmem.tasks.analogy import choice
from distmem.tasks.analogy import model as analogies
from distmem.tasks.analogy.completion import is_correct, solve_analogies
from distmem.tasks.item_scoring import score_table
from distmem.tasks.relations import model as relations
from distmem.tasks.relations.classifier import train_classifier
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.resolution.statuses import APPROXIMATE
from distmem.tasks.sentences.scoring import VERB_ROLE
from distmem.tasks.similarity.selection import choose_space
from distmem.tasks.similarity.synonyms import score_candidates

_FIT_MEANINGS = ("verb", "noun", "role", *ROLES)
_SIMILARITY_MEANINGS = ("word1", "word2", "pos")
_TIE_TOLERANCE = 1e-9  # the same terms, summed in another order, differ by rounding
_SCORED_PROPERTY_COUNT = 10
_CANDIDATE_PROPERTY_COUNT = 30  # more than are scored, since a lemma can recur under several parts of speech
_FUNCTION_WORDS = frozenset("a an the in on at of for with by to from up down out off it its is are".split())


def predict_fit(run: EvaluationRun) -> np.ndarray:
    """Score each noun in its role.

    Args:
        run: A run on items with `verb`, `noun`, `role` and any given roles.

    Returns:
        The thematic fit of each item.
    """
    return _score_nouns(run, "noun")


def predict_fit_pairs(run: EvaluationRun) -> np.ndarray:
    """Compare each congruent noun with an incongruent one (Bicknell et al. 2010).

    Args:
        run: A run on items with `verb`, `noun`, `rival`, `role` and any given roles.

    Returns:
        1 where `noun` fits better than `rival`, 0 where it fits worse, and 0.5 for a tie.
    """
    return _compare_scores(_score_nouns(run, "noun"), _score_nouns(run, "rival"))


def predict_events(run: EvaluationRun) -> np.ndarray:
    """Score each event or sentence. The baseline gives the mean log frequency of the scored arguments.

    Args:
        run: A run on items with `verb` and roles, or with `sentence` and optionally `target`.

    Returns:
        The fit of each event, or of its target.
    """
    return _score_items(run, run.dataset.items, EVENT_MEANINGS, run.model)["fit"].to_numpy()


def predict_argument_targets(run: EvaluationRun) -> np.ndarray:
    """Score the words of running text that are arguments of a verb.

    Args:
        run: A run on items with `sentence` and `target`.

    Returns:
        The fit of each target, which is missing for a verb as for any other word that is not an argument.
    """
    scored = _score_items(run, run.dataset.items, EVENT_MEANINGS, run.model)
    is_verb = scored["role"] == VERB_ROLE
    run.approximate_count -= int((scored["status"][is_verb] == APPROXIMATE).sum())
    return scored["fit"].mask(is_verb).to_numpy()


def predict_event_pairs(run: EvaluationRun) -> np.ndarray:
    """Compare each event or sentence with a less plausible one.

    Args:
        run: A run on items with the columns of `predict_events`, and each of them again after `RIVAL_PREFIX`.

    Returns:
        1 where the event fits better than its rival, 0 where it fits worse, and 0.5 for a tie.
    """
    items = run.dataset.items
    events = items[[meaning for meaning in EVENT_MEANINGS if meaning in items]]
    rivals = items[RIVAL_PREFIX + events.columns].set_axis(events.columns, axis=1)
    fits = _score_items(run, pandas.concat([events, rivals]), EVENT_MEANINGS, run.model)["fit"].to_numpy()
    return _compare_scores(fits[: len(items)], fits[len(items) :])


def predict_similarity(run: EvaluationRun) -> np.ndarray:
    """Score each pair of words.

    Args:
        run: A run on items with `word1`, `word2` and optionally `pos`.

    Returns:
        The cosine of each pair. The baseline gives the sum of the words' log frequencies.
    """
    if not run.model.is_baseline:
        return _score_items(run, run.dataset.items, _SIMILARITY_MEANINGS, run.model)["similarity"].to_numpy()
    scored = _score_items(run, run.dataset.items, _SIMILARITY_MEANINGS, ModelSpec())
    frequencies = scored[["word1_frequency", "word2_frequency"]].to_numpy(float, na_value=np.nan)
    return np.log(frequencies).sum(axis=1)


def predict_synonyms(run: EvaluationRun) -> np.ndarray:
    """Choose each word's synonym. The baseline chooses the most frequent candidate.

    Args:
        run: A run on items with `word`, `choices` and `gold`, the index of the synonym.

    Returns:
        Each question's credit, from 0 to 1.
    """
    items = run.dataset.items
    if run.model.is_baseline:
        candidates = [word for choices in items["choices"] for word in choices]
        return _compute_credits(items, _compute_log_frequencies(run.resolver, candidates))
    space = choose_space(run.context, run.model.method, run.model.space)
    scores = []
    for word, choices in zip(items["word"], items["choices"], strict=True):
        try:
            _, _, choice_scores = score_candidates(run.resolver, space, word, choices)
        except UnknownWordError:
            choice_scores = np.full(len(choices), np.nan)
        scores.append(choice_scores)
    return _compute_credits(items, np.concatenate(scores))


def predict_clusters(run: EvaluationRun) -> np.ndarray:
    """Group the words into as many clusters as the known words have classes. The baseline forms frequency bands.

    Args:
        run: A run on items with `word` and `gold`, the class.

    Returns:
        Each word's cluster number, as a float.
    """
    items = run.dataset.items
    clusters = np.full(len(items), np.nan)
    if run.model.is_baseline:
        frequencies = _compute_log_frequencies(run.resolver, items["word"])
        known_count = np.isfinite(frequencies).sum()
        order = argsort_top_k(frequencies)[:known_count]
        clusters[order] = np.arange(known_count) * items["gold"].nunique() // max(known_count, 1)
        return clusters
    space = choose_space(run.context, run.model.method, run.model.space)
    rows = run.resolver.find_rows(space, Categorical.from_strings(items["word"]))
    is_known = rows >= 0
    cluster_count = min(items["gold"][is_known].nunique(), len(set(rows[is_known])))
    if cluster_count:
        clusters[:] = categories.cluster_words(run.resolver, space, list(items["word"]), cluster_count)["cluster"]
    return clusters


def predict_open_analogies(run: EvaluationRun) -> np.ndarray:
    """Complete each analogy. The baseline answers with the most frequent word.

    Args:
        run: A run on items with `word1`, `word2`, `word3` and `gold`, the accepted answers.

    Returns:
        1 where the best completion is accepted, and otherwise 0.
    """
    items = run.dataset.items
    accepted_answers = [tuple(filter(None, gold.split(ANSWER_SEPARATOR))) for gold in items["gold"]]
    if run.model.is_baseline:
        vocabulary = run.resolver.vocabulary
        lemma, _ = split_word(vocabulary.words[int(vocabulary.frequency.argmax())])
        return np.array([lemma in answers for answers in accepted_answers], float)
    model = analogies.choose_model(run.context, run.model.method, run.model.space, None)
    questions = list(zip(items["word1"], items["word2"], items["word3"], strict=True))
    credits = np.full(len(items), np.nan)
    for index, solution in enumerate(solve_analogies(run.resolver, model, questions, 1)):
        if solution is not None:
            credits[index] = is_correct(run.resolver, solution, accepted_answers[index])
    return credits


def predict_analogy_choices(run: EvaluationRun) -> np.ndarray:
    """Choose the pair that is most analogous to each stem. The baseline chooses the most frequent words.

    Args:
        run: A run on items with `word1`, `word2`, `choices` and `gold`, the index of the analogous pair.

    Returns:
        Each question's credit, from 0 to 1.
    """
    items = run.dataset.items
    pairs = [pair for choices in items["choices"] for pair in choices]
    if run.model.is_baseline:
        frequencies = _compute_log_frequencies(run.resolver, [word for pair in pairs for word in pair])
        return _compute_credits(items, np.nan_to_num(frequencies).reshape(-1, 2).sum(axis=1))
    stems = [(item.word1, item.word2) for item in items.itertuples() for _ in item.choices]
    model = analogies.choose_model(run.context, run.model.method, run.model.space, None)
    return _compute_credits(items, choice.score_pairs(run.resolver, model, stems, pairs))


def predict_relations(run: EvaluationRun) -> np.ndarray:
    """Classify each pair. A set without training pairs is cross-validated. The baseline gives the majority label.

    Args:
        run: A run on items with `word1`, `word2` and `gold`, the label.

    Returns:
        Each pair's predicted label, or None.
    """
    items = run.dataset.items
    labels = np.full(len(items), None, object)
    for training, test_indices in _iter_training_sets(run.dataset):
        if run.model.is_baseline:
            label_counts = Counter(training["gold"])
            labels[test_indices] = max(label_counts, key=label_counts.__getitem__, default=None)
            continue
        model = relations.choose_model(run.context, run.model.method, run.model.space, None)
        training_pairs = list(training[RELATION_COLUMNS].itertuples(index=False))
        test_pairs = list(items.iloc[test_indices][["word1", "word2"]].itertuples(index=False))
        classifier = train_classifier(run.resolver.vocabulary, model, training_pairs)
        labels[test_indices] = [label for label, _ in classifier.classify_pairs(run.resolver, test_pairs)]
    return labels


def predict_properties(run: EvaluationRun) -> np.ndarray:
    """Compare each concept's properties with feature norms (Baroni and Lenci 2010).

    A space answers with its nearest neighbours, and the baseline with the most frequent words.

    Args:
        run: A run on items with `word` and `gold`, a list of features such as "has_wheels".

    Returns:
        For each concept, the share of its ten best properties that are the last content word of a feature.

    Raises:
        QueryError: The model has both a method and a space.
    """
    if run.model.method is not None and run.model.space is not None:
        raise QueryError(
            f"A space answers properties with its neighbours, so it cannot take the method {run.model.method!r}."
        )
    vocabulary = run.resolver.vocabulary
    frequent_ids = argsort_top_k(vocabulary.frequency, _CANDIDATE_PROPERTY_COUNT)
    frequent_labels = [vocabulary.words[word_id] for word_id in frequent_ids]
    is_allowed = vocabulary.has_pos(None)
    items = run.dataset.items
    overlaps = np.full(len(items), np.nan)
    for index, (word, features) in enumerate(zip(items["word"], items["gold"], strict=True)):
        try:
            labels = frequent_labels if run.model.is_baseline else _rank_properties(run, word, is_allowed)
        except UnknownWordError:
            continue
        lemmas = [lemma for lemma in dict.fromkeys(split_word(label)[0] for label in labels) if lemma != word]
        gold_lemmas = {_find_feature_lemma(run.resolver, feature) for feature in features}
        overlaps[index] = len(gold_lemmas.intersection(lemmas[:_SCORED_PROPERTY_COUNT])) / _SCORED_PROPERTY_COUNT
    return overlaps


def predict_alternations(run: EvaluationRun) -> np.ndarray:
    """Classify each verb by a cross-validated threshold on its score. The baseline gives the majority class.

    Args:
        run: A run on items with `verb` and `gold`, which is True for a verb that alternates.

    Returns:
        1 where the class is correct, and otherwise 0.
    """
    items = run.dataset.items
    gold = items["gold"].to_numpy()
    scores = np.zeros(len(items))  # with equal scores, the best threshold selects the majority class
    if not run.model.is_baseline:
        inputs = alternation.choose_inputs(run.context, run.model.method, run.model.space, None)
        scores[:] = [row[1] for row in alternation.measure_alternations(run.resolver, *inputs, list(items["verb"]))]
    has_score = np.isfinite(scores)
    credits = np.full(len(items), np.nan)
    for training_indices, test_indices in iter_folds(len(items)):
        training_indices = training_indices[has_score[training_indices]]
        threshold = _fit_threshold(scores[training_indices], gold[training_indices])
        credits[test_indices] = (scores[test_indices] >= threshold) == gold[test_indices]
    return np.where(has_score, credits, np.nan)


def _score_nouns(run: EvaluationRun, noun_column: str) -> np.ndarray:
    """Return the thematic fit of the nouns in one column of the items."""
    items = run.dataset.items
    return _score_items(run, items.assign(noun=items[noun_column]), _FIT_MEANINGS, run.model)["fit"].to_numpy()


def _compare_scores(scores: np.ndarray, rival_scores: np.ndarray) -> np.ndarray:
    """Return 1 where `scores` is higher, 0 where it is lower, 0.5 for a tie, and NaN where either is missing."""
    differences = scores - rival_scores
    differences[abs(differences) < _TIE_TOLERANCE] = 0
    return (np.sign(differences) + 1) / 2


def _score_items(
    run: EvaluationRun, items: pandas.DataFrame, meanings: Collection[str], model: ModelSpec
) -> pandas.DataFrame:
    """Score `items` as `score` does, and add the number of approximate scores to `run`."""
    columns = {name: index for index, name in enumerate(items.columns) if name in meanings}
    scored = score_table(run.context, items, columns, None, model.method, model.space, with_evidence=False)
    run.approximate_count += int((scored["status"] == APPROXIMATE).sum())
    return scored


def _compute_log_frequencies(resolver: WordResolver, words: Iterable[str]) -> np.ndarray:
    """Return each word's log frequency in the corpus, or NaN if it is unknown."""
    word_ids = resolver.find_words(Categorical.from_strings(list(words)))
    return np.where(word_ids >= 0, np.log(resolver.vocabulary.frequency[word_ids]), np.nan)


def _compute_credits(items: pandas.DataFrame, scores: np.ndarray) -> np.ndarray:
    """Return 1 where the gold choice scores best, divided among ties, and NaN where any choice has no score."""
    offsets = compute_offsets(list(map(len, items["choices"])))
    credits = np.full(len(items), np.nan)
    for index, gold_index in enumerate(items["gold"]):
        choice_scores = scores[offsets[index] : offsets[index + 1]]
        is_best = choice_scores == choice_scores.max()  # all False if any score is NaN
        if is_best.any():
            credits[index] = is_best[gold_index] / is_best.sum()
    return credits


def _iter_training_sets(dataset: Dataset) -> Iterator[tuple[pandas.DataFrame, np.ndarray]]:
    """Yield the training pairs and the indices of the test items, for each part or else each fold."""
    if dataset.training is None:
        for training_indices, test_indices in iter_folds(len(dataset.items)):
            yield dataset.items.iloc[training_indices], test_indices
    else:
        for part, test_indices in dataset.items.groupby("part").indices.items():
            yield dataset.training[dataset.training["part"] == part], test_indices


def _rank_properties(run: EvaluationRun, word: str, is_allowed: np.ndarray) -> list[str]:
    """Return the labels of a concept's best properties, or of its nearest neighbours if the model has a space."""
    resolver = run.resolver
    if run.model.space is not None:
        space = run.context.load_word_space(run.model.space)
        row = resolver.require_row(space, word, "n" if resolver.has_word(word, "n") else None)
        (neighbours,) = space.find_row_neighbours([row], _CANDIDATE_PROPERTY_COUNT)
        return [label for label, _ in neighbours]
    method = run.model.method or DEFAULT_NAME
    method = properties.ALIASES.get(method, method)
    tensor = run.context.load_weighted_tensor(None, "lmi")
    return properties.rank_properties(resolver, tensor, word, _CANDIDATE_PROPERTY_COUNT, method, is_allowed)["word"]


def _find_feature_lemma(resolver: WordResolver, feature: str) -> str:
    """Return the lemma of a feature's last content word, such as wheel for has_wheels."""
    content_words = [word for word in feature.lower().split("_") if word not in _FUNCTION_WORDS]
    last_word = content_words[-1] if content_words else feature
    word_id = resolver.find_word(last_word)
    return last_word if word_id is None else split_word(resolver.vocabulary.words[word_id])[0]


def _fit_threshold(scores: np.ndarray, gold: np.ndarray) -> float:
    """Return the lowest threshold t for which `scores >= t` agrees most often with `gold`."""
    thresholds = np.append(np.unique(scores), np.inf)
    correct_counts = ((scores >= thresholds[:, None]) == gold).sum(axis=1)
    return thresholds[correct_counts.argmax()]
