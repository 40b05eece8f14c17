"""Answer `classify`: the relation of each pair, learnt from labelled pairs."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Union

import numpy as np

from distmem.errors import QueryError
from distmem.numeric.arrays import argsort_top_k
from distmem.result import Result
from distmem.tasks.context import SpaceArgument, TaskContext, TensorArgument
from distmem.tasks.contributions import build_explanation
from distmem.tasks.pairs import Pair, PairsArgument, parse_pairs
from distmem.tasks.relations.classifier import LabelledPair, RelationClassifier, train_classifier
from distmem.tasks.relations.explanation import explain_pair
from distmem.tasks.relations.model import METHODS, RelationModel, choose_model
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.task import HelpTopic, Task

if TYPE_CHECKING:
    from distmem.formats.tables.reader import TableSource

MAX_EXPLAINED_PAIRS = 1000

_MARKER_LINK_COUNT = 5

LabelledPairsArgument = Union["TableSource", Iterable[Sequence[str]]]


def run_classify(
    context: TaskContext,
    pairs: PairsArgument,
    using: LabelledPairsArgument,
    space: SpaceArgument | None = None,
    method: str | None = None,
    tensor: TensorArgument | None = None,
    *,
    columns: Mapping[str, Hashable] | None = None,
    sheet: str | None = None,
) -> Result:
    """Read the labelled pairs, select the model, and classify pairs.

    Args:
        context: The memory.
        pairs: The pairs to classify.
        using: The labelled pairs: a file, a DataFrame or a list of (word1, word2, label).
        space: The word space, or None for the method's own.
        method: A member of `METHODS`.
        tensor: The source of the links.
        columns: Column names in `using` by meaning, as in {"label": "relation"}.
        sheet: The worksheet, if `using` is an XLSX file.

    Returns:
        The table of `classify_pairs`.

    Raises:
        InputError: `using` cannot be read.
        QueryError: An option is invalid, or there are too few labelled pairs.
    """
    from distmem.formats.tables.labelled import read_labelled  # defers pandas

    test_pairs = parse_pairs(pairs)
    examples = read_labelled(using, columns, sheet)
    model = choose_model(context, method, space, tensor)
    result = classify_pairs(context.create_resolver(), model, test_pairs, examples)
    result.notes = [*examples.notes, *result.notes]
    return result


def classify_pairs(
    resolver: WordResolver, model: RelationModel, pairs: Sequence[Pair], examples: Sequence[LabelledPair]
) -> Result:
    """Train a classifier, and apply it to pairs.

    Args:
        resolver: The resolver of the query's words.
        model: The method, the spaces and the tensor.
        pairs: The pairs to classify.
        examples: The training pairs, each with its label.

    Returns:
        The columns `word1`, `word2`, `label` and `confidence`. The notes list the links that mark each class.

    Raises:
        QueryError: There are too few labelled pairs.
    """
    classifier = train_classifier(resolver.vocabulary, model, examples)
    word_ids = np.column_stack(resolver.find_pairs(pairs))
    predictions = classifier.classify_pairs(resolver, pairs)
    table = []
    for pair, pair_ids, prediction in zip(pairs, word_ids.tolist(), predictions, strict=True):
        labels = [
            word if word_id < 0 else resolver.vocabulary.words[word_id]
            for word, word_id in zip(pair, pair_ids, strict=True)
        ]
        table.append((*labels, *prediction))
    known_count = classifier.class_sizes.sum()
    note = f"By {model.method}, from the {known_count:,} of {len(examples):,} labelled pairs that are known."
    notes = [*resolver.notes, note, *_describe_marker_links(classifier)]
    return Result(["word1", "word2", "label", "confidence"], table, notes)


def explain_classify(
    context: TaskContext,
    source_count: int | None,
    pairs: PairsArgument,
    using: LabelledPairsArgument,
    space: SpaceArgument | None = None,
    method: str | None = None,
    tensor: TensorArgument | None = None,
) -> Result:
    """Split the confidence in each pair's label into contributions.

    Args:
        context: The memory.
        source_count: The number of links to list for each pair, or None for all.
        pairs: The pairs to classify.
        using: The labelled pairs.
        space: The word space, or None for the method's own.
        method: A member of `METHODS`.
        tensor: The source of the links.

    Returns:
        Contributions that sum to each confidence, with the extra column `label`.

    Raises:
        InputError: `using` cannot be read.
        QueryError: An option is invalid, or there are too few labelled pairs or too many to explain.
    """
    from distmem.formats.tables.labelled import read_labelled  # defers pandas

    model = choose_model(context, method, space, tensor)
    test_pairs = parse_pairs(pairs)
    if len(test_pairs) > MAX_EXPLAINED_PAIRS:
        raise QueryError(f"There are {len(test_pairs):,} pairs to explain; the limit is {MAX_EXPLAINED_PAIRS:,}.")
    examples = read_labelled(using)
    classifier = train_classifier(context.vocabulary, model, examples)
    resolver = context.create_resolver()
    items = [(" : ".join(pair), *explain_pair(resolver, classifier, pair, source_count)) for pair in test_pairs]
    note = "The score is the confidence in the label."
    if model.method == "network":
        note += " A part's contribution is the mean change when it is put in first or last."
    return build_explanation(items, ["label"], [*examples.notes, *resolver.notes, note])


def _describe_marker_links(classifier: RelationClassifier) -> list[str]:
    """Return, for each class, a note on the links in which its centroid most exceeds the mean of the others."""
    link_names = classifier.model.pair_space.tensor.links_with_inverses
    centroids = classifier.centroids.toarray()
    other_means = (centroids.sum(axis=0) - centroids) / (len(centroids) - 1)
    notes = []
    for label, margins in zip(classifier.classes, centroids - other_means, strict=True):
        markers = [link_names[link] for link in argsort_top_k(margins, _MARKER_LINK_COUNT) if margins[link] > 0]
        notes.append(f"Links that mark {label}: {', '.join(markers) or 'none'}.")
    return notes


CLASSIFY = Task(
    name="classify",
    run=run_classify,
    help=HelpTopic(
        keyword="classify",
        example='classify wheel : car using "train.tsv"',
        summary="a pair's relation, learnt from labelled pairs",
        syntax='classify WORD : WORD, ... using "FILE" [by network | by centroid] [in SPACE] [from TENSOR]',
        notes=("Each row of FILE has two words and a label.",),
    ),
    methods=METHODS,
    explain=explain_classify,
)
