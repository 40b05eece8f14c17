"""Provide the Python API: the class `Memory`, and the functions that create or open one.

The methods are thin. Queries are answered in `distmem.tasks`, and writes are done in `distmem.operations`.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, Literal, ParamSpec, TypeVar

from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.vocabulary import Vocabulary
from distmem.errors import DistmemError
from distmem.expressions.defaults import DEFAULT_SPACE
from distmem.expressions.inventory import list_spaces
from distmem.expressions.naming import define_name, drop_expression
from distmem.expressions.snapshots import SnapshotTracker
from distmem.operations.methods_paragraph import format_methods_paragraph
from distmem.operations.options import BuildOptions
from distmem.operations.provenance import collect_facts
from distmem.plotting import queries as plots
from distmem.plotting.plot import Plot
from distmem.query.messages import rewrite_as_keywords
from distmem.query.nodes import Statement
from distmem.query.parser import parse_statement
from distmem.result import Result
from distmem.spaces.space import Space
from distmem.storage.manifest import Manifest
from distmem.storage.parts import check_part
from distmem.tasks.alternation import run_alternation
from distmem.tasks.analogy.tasks import run_analogy
from distmem.tasks.categories import run_cluster
from distmem.tasks.context import TaskContext
from distmem.tasks.design.tasks import run_design_events, run_stimuli
from distmem.tasks.examples import run_examples
from distmem.tasks.explain import explain_statement
from distmem.tasks.fit.event_query import run_score_event
from distmem.tasks.fit.tasks import run_expect, run_fit, run_list_verbs
from distmem.tasks.help import describe_topic
from distmem.tasks.inspection.cells import run_cells, run_relate
from distmem.tasks.inspection.dimensions import run_dimensions
from distmem.tasks.inspection.links import run_links
from distmem.tasks.pairs import PairsArgument
from distmem.tasks.properties import run_properties
from distmem.tasks.qualia import run_qualia
from distmem.tasks.registry import TASKS
from distmem.tasks.relations.classification import LabelledPairsArgument, run_classify
from distmem.tasks.relations.similar_links import run_links_like
from distmem.tasks.sentences.query import run_score_sentence
from distmem.tasks.similarity.comparison import run_compare
from distmem.tasks.similarity.neighbours import run_similar
from distmem.tasks.similarity.synonyms import run_synonym
from distmem.tasks.sketch import run_sketch
from distmem.tensor.tensor import TensorLike

if TYPE_CHECKING:
    import pandas

    from distmem.evaluation.datasets import DatasetSource
    from distmem.formats.tables.reader import TableSource
    from distmem.operations.counting import Links
    from distmem.readers.inputs import Inputs

P = ParamSpec("P")
T = TypeVar("T")


def _retry_on_concurrent_write(method: Callable[Concatenate[Memory, P], T]) -> Callable[Concatenate[Memory, P], T]:
    """Decorate a method so that it runs again if a writer removes the files of the snapshot that it is reading."""

    @wraps(method)
    def call_method(memory: Memory, /, *args: P.args, **kwargs: P.kwargs) -> T:
        positional: list[Any] = [_convert_iterator_to_list(value) for value in args]
        keywords: dict[str, Any] = {name: _convert_iterator_to_list(value) for name, value in kwargs.items()}
        return memory._snapshots.call_with_retry(partial(method, memory, *positional, **keywords))

    return call_method


def _convert_iterator_to_list(value: T) -> T | list[object]:
    """Convert an iterator to a list, which a second attempt can read again."""
    return list(value) if isinstance(value, Iterator) else value


class Memory:
    """A distributional memory: a parsed corpus, its tensors, and the spaces derived from them.

    Get one from `distmem.build`, `distmem.import_file` or `distmem.open`. Its arrays are mapped from disk when a query
    first needs them, and it needs no closing.

    The query methods share these conventions:

    - A word may be inflected ("cops") or carry its part of speech ("cut-v"). The result's `notes` say how it was read.
    - An unknown word raises `UnknownWordError` if the query is about that word, and has missing values in a list.
    - `space` is a name or an expression, such as "ppmi(window(size=2))", or a `Space`. `tensor` is an expression, such
      as "lmi(type)".
    - `method="classic"` selects the published method.
    - `where` holds conditions on the listed words, such as "frequency > 50 and length <= 6 and pos = noun".

    Threads may share a memory. Each call reads one state of it: the latest when the call starts. A memory is pickled
    as its absolute path, so another process opens the same directory.

    Args:
        path: The memory's directory.

    Raises:
        StorageError: `path` is not a readable memory.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._snapshots = SnapshotTracker(Path(path).expanduser(), {})

    def __getstate__(self) -> tuple[Path, dict[str, str]]:
        return self.path, dict(self._snapshots.unsaved_names)

    def __setstate__(self, state: tuple[Path, dict[str, str]]) -> None:
        self._snapshots = SnapshotTracker(*state)

    def __repr__(self) -> str:
        manifest = self.manifest
        origin = f"{manifest.tokens:,} tokens" if manifest.shards else "imported"
        return f"<Memory {self.path.name}: {origin}>"

    def _repr_html_(self) -> str:
        """Return `facts` as a table for notebooks."""
        rows = []
        for title, lines in self.facts().items():
            rows += [(title if index == 0 else "", line) for index, line in enumerate(lines)]
        return Result(["distmem", "memory"], rows)._repr_html_()

    def _load_context(self) -> TaskContext:
        """Return a view of the latest snapshot. A method calls this once, so that it reads a consistent state."""
        return TaskContext(self._snapshots.load_workspace())

    # The query language

    @_retry_on_concurrent_write
    def query(self, text: str | Statement) -> Result:
        """Answer one statement of the query language.

        Args:
            text: The statement, such as "similar dog top 5", or its syntax tree.

        Returns:
            The result of the method of the same name. For a `plot` statement, it is a `Plot`.

        Raises:
            QueryError: The statement has a syntax error, or cannot be answered.
        """
        statement = _to_statement(text)
        try:
            if statement.name in TASKS:
                return TASKS[statement.name].run(self._load_context(), **statement.arguments)
            return getattr(self, statement.name)(**statement.arguments)
        except DistmemError as error:
            error.args = (rewrite_as_keywords(str(error), statement),)
            raise

    def help(self, topic: str | None = None) -> Result:
        """List the queries, or describe one query or one function of the expression language.

        Args:
            topic: The first word of a query, such as "fit", or a function, such as "svd".

        Returns:
            An example of each query, the syntax of one query, or the settings of one function with their defaults.

        Raises:
            QueryError: `topic` is unknown.
        """
        return describe_topic(topic)

    # Words

    @_retry_on_concurrent_write
    def similar(
        self,
        word: str | Iterable[str],
        top: int | None = 10,
        space: str | Space | None = None,
        method: str | None = None,
        where: str | None = None,
    ) -> Result:
        """Find the nearest neighbours of a word, or of each of several words, by cosine.

        Args:
            word: One word, or several, which is much faster than one call for each.
            top: The number of neighbours for each word, or None for all.
            space: The space to search, in place of `method`.
            method: "likeness" (cup, mug), "relatedness" (cup, coffee) or "classic". The default combines the first two.
            where: Conditions on the neighbours.

        Returns:
            The columns `word` and `score`, nearest first. For several words, a column `query` precedes them.

        Raises:
            UnknownWordError: A single `word` has no vector.
            QueryError: An option is invalid, or both `space` and `method` are set.
        """
        return run_similar(self._load_context(), word, top=top, space=space, method=method, where=where)

    def similarity(self, word1: str, word2: str, space: str | Space | None = None, method: str | None = None) -> float:
        """Compute the cosine of two words.

        Args:
            word1: The first word.
            word2: The second word.
            space: The space to compare them in, in place of `method`.
            method: "likeness", "relatedness" or "classic", as in `similar`.

        Returns:
            The cosine, from -1 to 1.

        Raises:
            UnknownWordError: A word has no vector.
            QueryError: An option is invalid, or both `space` and `method` are set.
        """
        return self.compare(word1, word2, space, method)[0].score

    @_retry_on_concurrent_write
    def compare(self, word1: str, word2: str, space: str | Space | None = None, method: str | None = None) -> Result:
        """Compute the cosine of two words as a table, which also shows how the words were read.

        Args:
            word1: The first word.
            word2: The second word.
            space: The space to compare them in, in place of `method`.
            method: "likeness", "relatedness" or "classic", as in `similar`.

        Returns:
            One row with the columns `word1`, `word2` and `score`.

        Raises:
            UnknownWordError: A word has no vector.
            QueryError: An option is invalid, or both `space` and `method` are set.
        """
        return run_compare(self._load_context(), word1, word2, space=space, method=method)

    @_retry_on_concurrent_write
    def synonym(
        self, word: str, among: str | Iterable[str], space: str | Space | None = None, method: str | None = None
    ) -> Result:
        """Rank candidate synonyms of a word by cosine.

        Args:
            word: The target word.
            among: The candidates. Each is read with the target's part of speech if it can have it.
            space: The space to compare them in, in place of `method`.
            method: "likeness", "relatedness" or "classic", as in `similar`.

        Returns:
            The columns `word` and `score`, likeliest first. An unknown candidate has a missing score.

        Raises:
            UnknownWordError: `word` has no vector.
            QueryError: An option is invalid, or both `space` and `method` are set.
        """
        return run_synonym(self._load_context(), word, among, space=space, method=method)

    @_retry_on_concurrent_write
    def cluster(
        self, words: str | Iterable[str], into: int = 2, space: str | Space | None = None, method: str | None = None
    ) -> Result:
        """Group words by Ward's clustering of their unit vectors.

        Args:
            words: Up to 20,000 words.
            into: The number of clusters.
            space: The space of the vectors, in place of `method`.
            method: "likeness", "relatedness" or "classic", as in `similar`.

        Returns:
            The columns `word` and `cluster`, in the order of `words`. Clusters are numbered from 1, and an unknown
            word has none.

        Raises:
            QueryError: An option is invalid, there are too many words, or fewer than `into` are known.
        """
        return run_cluster(self._load_context(), words, into=into, space=space, method=method)

    @_retry_on_concurrent_write
    def properties(
        self,
        word: str,
        top: int | None = 10,
        tensor: str | None = None,
        method: str | None = None,
        where: str | None = None,
    ) -> Result:
        """Find the words that best characterise a concept.

        Args:
            word: The concept, which is read as a noun if it can be one.
            top: The number of properties, or None for all.
            tensor: The source of the weights; lmi(type) by default.
            method: "classic" ranks by the length of a pair's vector over links. The default sums its weights.
            where: Conditions on the properties.

        Returns:
            The columns `word`, `score` and `link`, which is the word's strongest link with the concept.

        Raises:
            UnknownWordError: `word` is unknown.
            QueryError: An option is invalid.
        """
        return run_properties(self._load_context(), word, top=top, tensor=tensor, method=method, where=where)

    @_retry_on_concurrent_write
    def qualia(
        self,
        word: str,
        top: int | None = 5,
        tensor: str | None = None,
        method: str | None = None,
        where: str | None = None,
    ) -> Result:
        """Find what a noun is (formal), has (constitutive), is for (telic) and comes from (agentive).

        Args:
            word: The noun.
            top: The number of words for each role, or None for all.
            tensor: The source of the weights; lmi(type) by default.
            method: "classic" uses the weights alone. The default uses more links, and favours words on the same topic.
            where: Conditions on the listed words.

        Returns:
            The columns `role`, `word` and `score`.

        Raises:
            UnknownWordError: `word` is not a noun in the memory.
            QueryError: An option is invalid, or the memory is not English.
        """
        return run_qualia(self._load_context(), word, top=top, tensor=tensor, method=method, where=where)

    # Verbs and their arguments

    @_retry_on_concurrent_write
    def fit(
        self,
        words: str | Iterable[str],
        role: str | Iterable[str],
        verb: str,
        space: str | Space | None = None,
        method: str | None = None,
        given: Mapping[str, str] | None = None,
        tensor: str | None = None,
    ) -> Result:
        """Score the thematic fit of words: how well each suits a role of a verb.

        Args:
            words: One candidate filler or several.
            role: A role, such as "agent", "patient" or "instrument", or a link; or several of these.
            verb: The verb.
            space: The space in which fillers are compared, in place of the method's own.
            method: "density", "prototype", "product", "clusters", "exemplars", "apsyn", "probability", "pmi" or
                "frequency". The default is "density", or "prototype" if `space` is set.
            given: The event's other arguments by role, as in {"agent": "mechanic"}.
            tensor: The source of the verb's observed fillers, in place of the method's own.

        Returns:
            A row for each word and role, with its `score`, `percentile`, `slot_count` and `tuple_count`, best first.
            An unknown word has a missing score.

        Raises:
            UnknownWordError: `verb` or a word of `given` is unknown.
            QueryError: A role or an option is invalid, or the method does not use an option that is set.
        """
        context = self._load_context()
        return run_fit(
            context, words=words, role=role, verb=verb, space=space, method=method, given=given, tensor=tensor
        )

    @_retry_on_concurrent_write
    def score_event(
        self,
        verb: str,
        given: Mapping[str, str] | None = None,
        space: str | Space | None = None,
        method: str | None = None,
        tensor: str | None = None,
    ) -> Result:
        """Score a whole event: how plausible a verb is with all its arguments.

        Args:
            verb: The verb.
            given: The event's arguments by role, as in {"agent": "cop", "patient": "crook"}.
            space: The space in which fillers are compared, in place of the method's own.
            method: A method of `fit`.
            tensor: The source of the verb's observed fillers, in place of the method's own.

        Returns:
            One row, with the event's `fit`, the `association` of its words whatever their roles, and each argument's
            fit given the others, as `agent_fit` and so on.

        Raises:
            UnknownWordError: `verb` or a word of `given` is unknown.
            QueryError: `given` is empty, a role or an option is invalid, or the method does not use an option.
        """
        context = self._load_context()
        return run_score_event(context, verb=verb, given=given, space=space, method=method, tensor=tensor)

    @_retry_on_concurrent_write
    def expect(
        self,
        role: str,
        verb: str,
        top: int | None = 10,
        tensor: str | None = None,
        given: Mapping[str, str] | None = None,
        where: str | None = None,
        space: str | Space | None = None,
        method: str | None = None,
    ) -> Result:
        """Find the words that best fit a role of a verb, among those observed in it.

        Args:
            role: A role, such as "patient", or a link.
            verb: The verb.
            top: The number of fillers, or None for all.
            tensor: The source of the fillers. Without `space` and `method`, they are ranked by their weights in it.
            given: The event's other arguments by role, as in {"agent": "mechanic"}.
            where: Conditions on the fillers.
            space: The space in which fillers are compared, in place of the method's own.
            method: A method of `fit`.

        Returns:
            A row for each filler, with its `score`, `count` and `percentile`, best first. Weights have no percentile.

        Raises:
            UnknownWordError: `verb` or a word of `given` is unknown.
            QueryError: `role` or an option is invalid, or the method does not use an option that is set.
        """
        context = self._load_context()
        return run_expect(
            context, role=role, verb=verb, top=top, tensor=tensor, given=given, where=where, space=space, method=method
        )

    @_retry_on_concurrent_write
    def list_verbs(
        self,
        word: str,
        role: str,
        top: int | None = 10,
        *,
        given: Mapping[str, str] | None = None,
        where: str | None = None,
        space: str | Space | None = None,
        method: str | None = None,
        tensor: str | None = None,
    ) -> Result:
        """Find the verbs in whose role a noun fits best, among those observed with it in that role.

        Args:
            word: The noun.
            role: A role, such as "instrument", or a link.
            top: The number of verbs, or None for all.
            given: The event's other arguments by role, as in {"agent": "cook"}.
            where: Conditions on the verbs.
            space: The space in which fillers are compared, in place of the method's own.
            method: A method of `fit`, except "frequency".
            tensor: The source of the verbs. Without `space` and `method`, they are ranked by their weights in it.

        Returns:
            A row for each verb, with the `score` and `percentile` that `fit` gives the noun and the tuple's `count`,
            best first. Weights have no percentile.

        Raises:
            UnknownWordError: `word` or a word of `given` is unknown.
            QueryError: `role` or an option is invalid, or the method does not use an option that is set.
        """
        context = self._load_context()
        return run_list_verbs(
            context, word=word, role=role, top=top, given=given, where=where, space=space, method=method, tensor=tensor
        )

    @_retry_on_concurrent_write
    def score_sentence(
        self, sentence: str, space: str | Space | None = None, method: str | None = None, tensor: str | None = None
    ) -> Result:
        """Find the events of a sentence, and score each argument and each event.

        Args:
            sentence: The text, which is parsed as the corpus was.
            space: The space in which fillers are compared, in place of the method's own.
            method: A method of `fit`.
            tensor: The source of the fillers, in place of the method's own.

        Returns:
            A row for each argument, with its `verb`, `role`, `word`, `fit`, `percentile`, `event_fit` and `status`.
            The main event is first. A pronoun or a name has no `fit`.

        Raises:
            QueryError: `sentence` is blank or too long, an option is invalid or unused, or the memory was built from
                parsed input that is not English.
            PipelineError: The pipeline that parsed the memory is not installed.
        """
        return run_score_sentence(self._load_context(), sentence=sentence, space=space, method=method, tensor=tensor)

    @_retry_on_concurrent_write
    def alternation(
        self,
        words: str | Iterable[str],
        space: str | Space | None = None,
        method: str | None = None,
        tensor: str | None = None,
    ) -> Result:
        """Measure how far the objects of each verb resemble its intransitive subjects, as those of "break" do.

        Args:
            words: One verb or several.
            space: A space in which to sum the fillers' vectors. By default the two slots' weights are compared.
            method: "classic" weights the fillers by LMI, and the default by PPMI.
            tensor: The source of the fillers; a weighting of dep by default.

        Returns:
            The columns `word`, `score` (a cosine), and the counts `objects` and `subjects`, by descending score. A
            verb that is unknown or has an empty slot has a missing score.

        Raises:
            QueryError: An option is invalid.
        """
        return run_alternation(self._load_context(), words, space=space, method=method, tensor=tensor)

    # Pairs of words

    @_retry_on_concurrent_write
    def analogy(
        self,
        word1: str,
        word2: str,
        word3: str | None = None,
        top: int | Literal["auto"] | None = "auto",
        space: str | Space | None = None,
        method: str | None = None,
        among: PairsArgument | None = None,
        tensor: str | None = None,
        where: str | None = None,
    ) -> Result:
        """Complete word1 : word2 :: word3 : ?, or rank candidate pairs by their likeness to word1 : word2.

        Args:
            word1: The first word of the example pair.
            word2: Its second word.
            word3: The first word of the pair to complete. Pass either this or `among`.
            top: The number of answers, or None for all. "auto" is 10 words, or all the pairs of `among`.
            space: The space of the vectors, in place of the method's own.
            method: "combined" (offsets and links), "add" (3CosAdd), "mul" (3CosMul) or "pairs" (links alone). The
                default is "combined", or "add" if `space` is set.
            among: The candidate pairs, each as two words or as "wheel : car".
            tensor: The source of the links, for "combined" and "pairs".
            where: Conditions on the word that completes the analogy.

        Returns:
            The columns `word` and `score`, or with `among` the columns `word1`, `word2` and `score`, best first.

        Raises:
            UnknownWordError: `word1`, `word2` or `word3` has no vector.
            QueryError: An option is invalid or does not apply, or not exactly one of `word3` and `among` is set.
        """
        context = self._load_context()
        return run_analogy(
            context,
            word1=word1,
            word2=word2,
            word3=word3,
            top=top,
            space=space,
            method=method,
            among=among,
            tensor=tensor,
            where=where,
        )

    @_retry_on_concurrent_write
    def classify(
        self,
        pairs: PairsArgument,
        using: LabelledPairsArgument,
        space: str | Space | None = None,
        method: str | None = None,
        tensor: str | None = None,
        *,
        columns: Mapping[str, Hashable] | None = None,
        sheet: str | None = None,
    ) -> Result:
        """Predict the semantic relation of pairs of words, after learning from labelled pairs.

        Args:
            pairs: One pair or several, each as two words or as "wheel : car"; or a DataFrame whose first two columns
                hold the words.
            using: The labelled pairs: a file, a DataFrame or a list of (word1, word2, label).
            space: The space of the word vectors, in place of the method's own.
            method: "network" (the default) or "centroid" (the published method).
            tensor: The source of the links; a weighting of type by default.
            columns: Column names in `using` by meaning, as in {"label": "relation"}.
            sheet: The worksheet, if `using` is an XLSX file.

        Returns:
            The columns `word1`, `word2`, `label` and `confidence`. A pair with an unknown word has no label.

        Raises:
            InputError: `using` cannot be read.
            QueryError: An option is invalid, or fewer than two classes have two known pairs.
        """
        context = self._load_context()
        return run_classify(
            context, pairs, using, space=space, method=method, tensor=tensor, columns=columns, sheet=sheet
        )

    @_retry_on_concurrent_write
    def links_like(self, pairs: PairsArgument, top: int | None = 20, tensor: str | None = None) -> Result:
        """Find the links that express the relation of some seed pairs.

        Args:
            pairs: One pair or several, each as two words or as "wheel : car".
            top: The number of links, or None for all.
            tensor: The source of the links; ppmi(type) by default.

        Returns:
            The columns `link`, `score` and `pairs`, which counts the seeds that the link joins.

        Raises:
            QueryError: An argument is invalid, or every pair has an unknown word.
        """
        return run_links_like(self._load_context(), pairs, top=top, tensor=tensor)

    # The contents of tensors and spaces

    @_retry_on_concurrent_write
    def relate(self, word1: str, word2: str, top: int | None = None, tensor: str | None = None) -> Result:
        """List the links from one word to another.

        Args:
            word1: The word that the links lead from.
            word2: The word that they lead to.
            top: The number of links, or None for all.
            tensor: A tensor or a decomposition of one; lmi(dep) by default.

        Returns:
            The columns `link`, `score` and `count`, strongest first.

        Raises:
            UnknownWordError: A word is unknown.
            QueryError: An option is invalid.
        """
        return run_relate(self._load_context(), word1, word2, top=top, tensor=tensor)

    @_retry_on_concurrent_write
    def cells(
        self,
        w1: str | None = None,
        link: str | None = None,
        w2: str | None = None,
        top: int | None = 100,
        tensor: str | None = None,
    ) -> Result:
        """List the strongest cells of a tensor that match a pattern, in which None or "?" matches anything.

        Args:
            w1: The first word, which under a direct link is the dependent.
            link: A link, such as "obj", or its inverse, such as "obj-1".
            w2: The second word.
            top: The number of cells, or None for all.
            tensor: A tensor or a decomposition of one; lmi(dep) by default.

        Returns:
            The columns `w1`, `link`, `w2`, `count` and `weight`, by descending weight.

        Raises:
            UnknownWordError: A word is unknown.
            QueryError: `link` is unknown, or an option is invalid.
        """
        return run_cells(self._load_context(), w1, link, w2, top=top, tensor=tensor)

    @_retry_on_concurrent_write
    def links(self, top: int | None = None, tensor: str = "dep") -> Result:
        """List the links of a tensor.

        Args:
            top: The number of links, or None for all.
            tensor: The tensor.

        Returns:
            The columns `link`, `count` and `cells`, most frequent first. A weighted tensor also has the column
            `weight`, and is sorted by it.

        Raises:
            QueryError: An option is invalid.
        """
        return run_links(self._load_context(), top=top, tensor=tensor)

    @_retry_on_concurrent_write
    def dimensions(self, space: str | Space, top: int | None = 5) -> Result:
        """List the words with the largest loadings on each dimension of a dense space.

        Args:
            space: The space, such as "nmf(tfidf(document), rank=20)".
            top: The number of words for each dimension, or None for all.

        Returns:
            The columns `dimension` (from 1), `word` and `score`.

        Raises:
            QueryError: `space` is invalid or sparse, or `top` is invalid.
        """
        return run_dimensions(self._load_context(), space, top=top)

    # Tools for a study

    @_retry_on_concurrent_write
    def explain(self, query: str | Statement, top: int | None = 10) -> Result:
        """Split the scores of a query into contributions that sum to them.

        Args:
            query: A `similarity`, `fit`, `analogy` or `classify` statement, such as "similarity city, town".
            top: The number of contexts, fillers or links to list for each term of a score, or None for all.

        Returns:
            The columns `item`, `part`, `source`, `contribution`, `count1`, `count2` and `score`, and any that the
            kind of query adds.

        Raises:
            QueryError: `query` is of another kind, has a syntax error, or cannot be answered.
        """
        return explain_statement(self._load_context(), _to_statement(query), top)

    @_retry_on_concurrent_write
    def examples(
        self, w1: str, link: str | None = None, w2: str = "", top: int | None = 10, tensor: str = "dep"
    ) -> Result:
        """Find the corpus sentences that a cell was counted from.

        Args:
            w1: The first word, which under a direct link or a role is the dependent.
            link: A link or a role; None or "?" matches any link.
            w2: The second word, which is required.
            top: The number of sentences, which are evenly spaced among all occurrences, or None for all.
            tensor: An unweighted tensor.

        Returns:
            The columns `sentence`, in which asterisks mark the two words, `source`, `document` and `link`.

        Raises:
            UnknownWordError: A word is unknown.
            QueryError: `link` or an option is invalid, or the memory was imported without a corpus.
        """
        return run_examples(self._load_context(), w1, link, w2, top=top, tensor=tensor)

    @_retry_on_concurrent_write
    def sketch(
        self, word: str, vs: str | None = None, top: int | None = 5, tensor: str | None = None, where: str | None = None
    ) -> Result:
        """List the strongest collocates of a word under each link, or contrast those of two words.

        Args:
            word: The word.
            vs: A second word. The result then lists the collocates that the two share and those that distinguish each.
            top: The number of collocates in each list, or None for all.
            tensor: The source of the weights; lmi(dep) by default.
            where: Conditions on the collocates.

        Returns:
            The columns `link`, `word`, `score` and `count`. With `vs`, the columns `favours`, `count1` and `count2`
            replace `count`.

        Raises:
            UnknownWordError: A word is unknown.
            QueryError: An option is invalid.
        """
        return run_sketch(self._load_context(), word, vs=vs, top=top, tensor=tensor, where=where)

    @_retry_on_concurrent_write
    def stimuli(
        self,
        role: str,
        words: str | Iterable[str],
        top: int = 1,
        within: Mapping[str, float] | None = None,
        where: str | None = None,
        space: str | Space | None = None,
        method: str | None = None,
        tensor: str | None = None,
        *,
        using: TableSource | None = None,
        sheet: str | None = None,
    ) -> Result:
        """Design experimental items: pairs of a good and a poor filler of a role, matched in frequency and length.

        Args:
            role: A role, such as "patient", or a link.
            words: One verb or several.
            top: The number of pairs for each verb.
            within: The largest differences within a pair; {"frequency": 0.1, "length": 1} by default. Frequency is in
                log10 units, and length in letters. Any other key names a numeric column of `using`.
            where: Conditions on the fillers.
            space: The space in which fillers are compared, in place of the method's own.
            method: A method of `fit`.
            tensor: The source of the verbs' observed fillers, in place of the method's own.
            using: Your own norms: a file or a DataFrame with a column `word`.
            sheet: The worksheet, if `using` is an XLSX file.

        Returns:
            The matched fillers of each verb, with their scores and frequencies.

        Raises:
            QueryError: `role` or an option is invalid, or the memory was imported without a corpus.
            InputError: `using` cannot be read, or lacks a column.
        """
        context = self._load_context()
        return run_stimuli(
            context,
            role=role,
            words=words,
            top=top,
            within=within,
            where=where,
            space=space,
            method=method,
            tensor=tensor,
            using=using,
            sheet=sheet,
        )

    @_retry_on_concurrent_write
    def design_events(
        self,
        words: str | Iterable[str],
        top: int = 1,
        within: Mapping[str, float] | None = None,
        where: str | None = None,
        *,
        using: TableSource | None = None,
        sheet: str | None = None,
    ) -> Result:
        """Design experimental items: a canonical, a role-reversed and an implausible event, with matched nouns.

        Args:
            words: One verb or several.
            top: The number of items for each verb.
            within: The largest differences among the nouns; {"frequency": 0.2, "length": 2} by default. Frequency is in
                log10 units, and length in letters. Any other key names a numeric column of `using`.
            where: Conditions on the nouns.
            using: Your own norms: a file or a DataFrame with a column `word`.
            sheet: The worksheet, if `using` is an XLSX file.

        Returns:
            The columns `item`, `list`, `condition`, `agent`, `verb`, `patient` and `fit`, and the matched values. A
            verb without an item has one row, whose `note` gives the reason.

        Raises:
            QueryError: An option is invalid, or the memory was imported without a corpus.
            InputError: `using` cannot be read, or lacks a column.
        """
        context = self._load_context()
        return run_design_events(context, words=words, top=top, within=within, where=where, using=using, sheet=sheet)

    # Tables of items

    @_retry_on_concurrent_write
    def score(
        self,
        items: TableSource,
        method: str | None = None,
        space: str | Space | None = None,
        *,
        tensor: str | None = None,
        role: str | None = None,
        columns: Mapping[str, Hashable] | None = None,
        task: str | None = None,
        given: str | Iterable[str] | None = None,
        sheet: str | None = None,
    ) -> pandas.DataFrame:
        """Score a table of arguments, whole events, sentences or word pairs.

        Args:
            items: A DataFrame, or an XLSX, CSV or TSV file.
            method: A method of `fit` or of `similar`.
            space: The space that the method uses, in place of its own.
            tensor: The source of the verbs' observed fillers. It does not apply to word pairs.
            role: The role of all items, for a table without a role column.
            columns: Column names by meaning, as in {"noun": "filler"}, for names that are not recognized.
            task: "fit", "events" or "similarity", for a table that has the columns of several.
            given: The columns that hold given arguments, or "none".
            sheet: The worksheet of an XLSX file.

        Returns:
            The same rows, with a score, a status and the evidence. `attrs["notes"]` names the task and the columns.

        Raises:
            InputError: The table has no interpretation or several, or a table option does not apply to it.
            QueryError: `method`, `space` or `tensor` is invalid or does not apply to the task.
        """
        from distmem.evaluation.queries import run_score  # defers pandas

        return run_score(
            self._load_context(),
            items,
            method,
            space,
            tensor=tensor,
            role=role,
            columns=columns,
            task=task,
            given=given,
            sheet=sheet,
        )

    @_retry_on_concurrent_write
    def evaluate(
        self,
        datasets: DatasetSource | Sequence[DatasetSource],
        methods: str | Iterable[str] | None = None,
        spaces: str | Space | Iterable[str | Space] | None = None,
        *,
        data: str | os.PathLike[str] | None = None,
        save_items: str | os.PathLike[str] | None = None,
        plot: str | os.PathLike[str] | None = None,
        plot_items: str | os.PathLike[str] | None = None,
        role: str | None = None,
        columns: Mapping[str, Hashable] | None = None,
        task: str | None = None,
        given: str | Iterable[str] | None = None,
        sheet: str | None = None,
    ) -> Result:
        """Compare each method in each space with human judgements.

        Args:
            datasets: A catalogue name, a file or a DataFrame, or a list of these. "all" stands for every set in the
                catalogue, and adds word2vec and GloVe to the default spaces if they are trained.
            methods: One method or several; by default each task's own.
            spaces: One space or several; by default each method's own.
            data: A directory that holds the named sets. Without it they are downloaded once.
            save_items: A CSV, TSV or XLSX file to write each item's predictions to.
            plot: An image file to draw the metrics in.
            plot_items: An image file to draw the scores against the ratings in.
            role: The role of all items in your tables.
            columns: Column names by meaning in your tables, as in {"rating": "avg"}.
            task: The task, for a table that has several interpretations.
            given: The columns that hold given arguments, or "none".
            sheet: The worksheet of an XLSX file.

        Returns:
            A row for each set and model, with its metric and coverage. The notes name each set's task and columns.

        Raises:
            InputError: A set has no interpretation or several, or a table option does not apply to it.
            QueryError: A method or a space is invalid or does not apply to a set.
            StorageError: An output file is also an input, or cannot be written.
        """
        return plots.run_evaluate(
            self._load_context(),
            datasets,
            methods,
            spaces,
            data=data,
            save_items=save_items,
            plot=plot,
            plot_items=plot_items,
            role=role,
            columns=columns,
            task=task,
            given=given,
            sheet=sheet,
        )

    # Plots

    @_retry_on_concurrent_write
    def plot(
        self,
        words: str | Iterable[str],
        to: str | os.PathLike[str] | None = None,
        into: int | None = None,
        space: str | Space | None = None,
        method: str | None = None,
    ) -> Plot:
        """Draw words on the plane of their first two principal components.

        Args:
            words: The words. Unknown ones are skipped, with a note.
            to: A PNG, SVG or PDF file to write. A notebook shows the plot without one.
            into: The number of clusters to colour the words by.
            space: The space of the vectors, in place of `method`.
            method: "likeness", "relatedness" or "classic", as in `similar`.

        Returns:
            The plot, with the columns `word`, `x`, `y` and, with `into`, `cluster`.

        Raises:
            QueryError: An option is invalid, or too few or too many words are known.
            StorageError: `to` cannot be written.
        """
        return plots.run_plot(self._load_context(), words, to, into, space, method)

    @_retry_on_concurrent_write
    def plot_arrows(
        self,
        pairs: PairsArgument,
        to: str | os.PathLike[str] | None = None,
        space: str | Space | None = None,
        method: str | None = None,
    ) -> Plot:
        """Draw a map of word pairs, with an arrow from each first word to its second.

        Args:
            pairs: One pair or several, each as two words or as "man : woman".
            to: A PNG, SVG or PDF file to write. A notebook shows the plot without one.
            space: The space of the vectors, in place of `method`; `offsets` by default.
            method: "likeness", "relatedness" or "classic", as in `similar`.

        Returns:
            The plot, with the columns `word`, `x` and `y`.

        Raises:
            QueryError: An argument is invalid, or too few or too many words are known.
            StorageError: `to` cannot be written.
        """
        return plots.run_plot_arrows(self._load_context(), pairs, to, space, method)

    def plot_slot(
        self,
        role: str,
        verb: str,
        to: str | os.PathLike[str] | None = None,
        top: int = 20,
        given: Mapping[str, str] | None = None,
        *,
        where: str | None = None,
        space: str | Space | None = None,
        method: str | None = None,
        tensor: str | None = None,
    ) -> Plot:
        """Draw the fillers that `expect` finds for a role of a verb.

        Args:
            role: A role, such as "patient", or a link.
            verb: The verb.
            to: A PNG, SVG or PDF file to write. A notebook shows the plot without one.
            top: The number of fillers.
            given: The event's other arguments by role, as in {"agent": "mechanic"}.
            where: Conditions on the fillers.
            space: The space in which fillers are compared, in place of the method's own.
            method: A method of `fit`.
            tensor: The source of the fillers, as in `expect`.

        Returns:
            The plot, with the rows of `expect`.

        Raises:
            UnknownWordError: `verb` or a word of `given` is unknown.
            QueryError: An option is invalid, or there are no fillers or too many.
            StorageError: `to` cannot be written.
        """
        fillers = self.expect(role, verb, top=top, tensor=tensor, given=given, where=where, space=space, method=method)
        return plots.run_plot_slot(fillers, role, verb, to, given)

    @_retry_on_concurrent_write
    def plot_spectrum(self, space: str | Space, to: str | os.PathLike[str] | None = None) -> Plot:
        """Draw the singular values of an SVD, or the component strengths of another factorization.

        Args:
            space: An `svd`, `nmf` or `plsa` space.
            to: A PNG, SVG or PDF file to write. A notebook shows the plot without one.

        Returns:
            The plot, with the columns `dimension` and `value`.

        Raises:
            QueryError: `space` is not a factorization, or `to` has another extension.
            StorageError: `to` cannot be written.
        """
        return plots.run_plot_spectrum(self._load_context(), space, to)

    @_retry_on_concurrent_write
    def plot_ratings(
        self,
        dataset: DatasetSource | Sequence[DatasetSource],
        to: str | os.PathLike[str] | None = None,
        space: str | Space | None = None,
        method: str | None = None,
        *,
        data: str | os.PathLike[str] | None = None,
        role: str | None = None,
        columns: Mapping[str, Hashable] | None = None,
        task: str | None = None,
        given: str | Iterable[str] | None = None,
        sheet: str | None = None,
    ) -> Plot:
        """Draw the scores of one model against human ratings.

        Args:
            dataset: A catalogue name, a file or a DataFrame, or a list of these.
            to: A PNG, SVG or PDF file to write. A notebook shows the plot without one.
            space: The space that the method uses, in place of its own.
            method: The method; by default the task's own.
            data: A directory that holds the named sets. Without it they are downloaded once.
            role: The role of all items in your tables.
            columns: Column names by meaning in your tables, as in {"rating": "avg"}.
            task: The task, for a table that has several interpretations.
            given: The columns that hold given arguments, or "none".
            sheet: The worksheet of an XLSX file.

        Returns:
            A scatter plot for each rated set, with the columns `dataset`, `item`, `rating` and `score`.

        Raises:
            InputError: A set cannot be read, or a table option does not apply to it.
            QueryError: An option is invalid, or no set has ratings.
            StorageError: `to` cannot be written.
        """
        return plots.run_plot_ratings(
            self._load_context(),
            dataset,
            to,
            space,
            method,
            data=data,
            role=role,
            columns=columns,
            task=task,
            given=given,
            sheet=sheet,
        )

    @_retry_on_concurrent_write
    def plot_models(
        self,
        datasets: DatasetSource | Sequence[DatasetSource],
        to: str | os.PathLike[str] | None = None,
        spaces: str | Space | Iterable[str | Space] | None = None,
        methods: str | Iterable[str] | None = None,
        *,
        data: str | os.PathLike[str] | None = None,
        role: str | None = None,
        columns: Mapping[str, Hashable] | None = None,
        task: str | None = None,
        given: str | Iterable[str] | None = None,
        sheet: str | None = None,
    ) -> Plot:
        """Draw the metrics that `evaluate` computes, with their intervals.

        Args:
            datasets: A catalogue name, a file or a DataFrame, or a list of these.
            to: A PNG, SVG or PDF file to write. A notebook shows the plot without one.
            spaces: One space or several; by default each method's own.
            methods: One method or several; by default each task's own.
            data: A directory that holds the named sets. Without it they are downloaded once.
            role: The role of all items in your tables.
            columns: Column names by meaning in your tables, as in {"rating": "avg"}.
            task: The task, for a table that has several interpretations.
            given: The columns that hold given arguments, or "none".
            sheet: The worksheet of an XLSX file.

        Returns:
            The plot, with the rows of `evaluate`.

        Raises:
            InputError: A set cannot be read, or a table option does not apply to it.
            QueryError: A method or a space is invalid or does not apply to a set.
            StorageError: `to` cannot be written.
        """
        return plots.run_plot_models(
            self._load_context(),
            datasets,
            to,
            spaces,
            methods,
            data=data,
            role=role,
            columns=columns,
            task=task,
            given=given,
            sheet=sheet,
        )

    # Tensors and spaces

    @_retry_on_concurrent_write
    def tensor(self, expression: str = "dep") -> TensorLike:
        """Load a tensor, or a decomposition of one.

        Args:
            expression: A link scheme, such as "dep", or an expression, such as "lmi(type)" or "cp(ppmi(dep))".

        Returns:
            A `Tensor`, or for `cp` and `tucker` the decomposition.

        Raises:
            QueryError: `expression` is invalid or names a space.
        """
        return self._load_context().load_tensor(expression)

    @_retry_on_concurrent_write
    def space(self, expression: str = DEFAULT_SPACE) -> Space:
        """Load a space. One that is costly to compute is cached in the memory's directory.

        Args:
            expression: A name or an expression, such as "svd(ppmi(window), rank=100)"; `meaning` by default.

        Returns:
            The space.

        Raises:
            QueryError: `expression` is invalid or names a tensor.
            InputError: A file that it names cannot be read.
        """
        return self._load_context().load_space(expression)

    @_retry_on_concurrent_write
    def let(self, name: str, definition: str) -> Result:
        """Compute a space or a tensor, and store a name for it in the memory.

        In a read-only memory, the name lasts as long as this object.

        Args:
            name: Letters, digits and underscores. Letter case is ignored.
            definition: An expression. Other names in it are expanded now, so redefining them later does not affect it.

        Returns:
            One row with the columns `name`, `kind`, `shape` and `definition`.

        Raises:
            QueryError: `name` is invalid or reserved, or `definition` is invalid.
        """
        return define_name(self._snapshots.load_workspace(), name, definition)

    @_retry_on_concurrent_write
    def spaces(self) -> Result:
        """List the memory's tensors, trained vectors, names and cached spaces.

        Returns:
            The columns `name`, `kind`, `definition` and `megabytes`.
        """
        return list_spaces(self._snapshots.load_workspace())

    @_retry_on_concurrent_write
    def drop(self, definition: str) -> Result:
        """Remove a name, a link scheme, trained vectors, or the cached value of an expression.

        Args:
            definition: A name or a definition that `spaces` lists.

        Returns:
            One row with the column `dropped`.

        Raises:
            QueryError: It is not stored, or a default query or another name depends on it.
            StorageError: The memory cannot be written.
        """
        return drop_expression(self._snapshots.load_workspace(), definition)

    @_retry_on_concurrent_write
    def fold_in(self, space: str, inputs: Inputs) -> Space:
        """Project new documents into a decomposition of the word-document matrix, without changing the memory.

        Args:
            space: A decomposition of `document`, such as "svd(tfidf(document), rank=100)".
            inputs: The new documents, in any form that `distmem.build` takes.

        Returns:
            A space whose rows are the memory's documents and the new ones.

        Raises:
            QueryError: `space` is not such a decomposition.
            InputError: `inputs` cannot be read.
        """
        from distmem.expressions.fold_in import fold_in_documents  # defers the readers and spaCy

        workspace = self._snapshots.load_workspace()
        expression = workspace.resolve_expression(space).expression
        return fold_in_documents(workspace.load_space(space), inputs, expression, workspace.store.manifest)

    @_retry_on_concurrent_write
    def train(
        self,
        method: str,
        *,
        name: str | None = None,
        force: bool = False,
        dimensions: int | None = None,
        window: int | None = None,
        epochs: int | None = None,
        architecture: Literal["skipgram", "cbow"] | None = None,
        neg: int | None = None,
        cds: float | None = None,
        threshold: float | None = None,
        x_max: float | None = None,
        alpha: float | None = None,
        learning_rate: float | None = None,
        unit: str | None = None,
        min_count: int | None = None,
        every: int | None = None,
        seed: int | None = None,
        workers: int | None = None,
    ) -> Space:
        """Train word2vec or GloVe on the memory's tokens, and store the vectors in it.

        A setting that is None takes the method's default.

        Args:
            method: "word2vec" or "glove".
            name: The name of the new space; `method` by default.
            force: Whether to replace trained vectors of that name.
            dimensions: The number of dimensions; 300 by default.
            window: The number of context tokens on each side; 5 for word2vec and 10 for GloVe by default.
            epochs: The number of passes; 5 for word2vec and 10 for GloVe by default.
            architecture: For word2vec, "skipgram" (the default) or "cbow".
            neg: For word2vec, the number of negative samples; 5 by default.
            cds: For word2vec, the exponent of the negative sampling distribution; 0.75 by default.
            threshold: For word2vec, the relative frequency above which words are subsampled; 0.001 by default.
            x_max: For GloVe, the count at which a cell reaches its full weight; 10 by default.
            alpha: For GloVe, the exponent of the weighting function; 0.75 by default.
            learning_rate: For GloVe, the initial learning rate; 0.05 by default.
            unit: What a token is, as in the function `window`: "form" trains on word forms instead of lemmas.
            min_count: The frequency below which a word is left out, as in the function `window`.
            every: The interval at which the corpus is sampled, as in the function `window`.
            seed: The random seed. word2vec is reproducible only with `workers=1`.
            workers: The number of cores to use; all by default.

        Returns:
            The trained vectors.

        Raises:
            QueryError: A setting is invalid or belongs to the other method, `name` is taken, or there is no corpus.
            StorageError: The memory cannot be written.
        """
        from distmem.operations.train import train_vectors  # defers numba

        settings = {
            "dimensions": dimensions,
            "window": window,
            "epochs": epochs,
            "architecture": architecture,
            "neg": neg,
            "cds": cds,
            "threshold": threshold,
            "x_max": x_max,
            "alpha": alpha,
            "learning_rate": learning_rate,
            "unit": unit,
            "min_count": min_count,
            "every": every,
            "seed": seed,
            "workers": workers,
        }
        stored_name = train_vectors(self._snapshots.load_workspace().store, method, name, force, settings)
        return self._load_context().load_space(stored_name)  # from the snapshot that training has written

    @_retry_on_concurrent_write
    def export(self, definition: str, to: str | os.PathLike[str], format: str | None = None) -> Result:
        """Write a tensor, a matrix or vectors to a file for another tool.

        Args:
            definition: A name or an expression.
            to: The output file.
            format: "tensor", "sm", "dm", "mtx", "npz", "word2vec", "bin" or "glove"; by default it is inferred from
                the file's extension.

        Returns:
            A summary of what was written.

        Raises:
            QueryError: `definition` is invalid, or the format is unknown or cannot hold it.
            StorageError: `to` cannot be written.
        """
        from distmem.operations.exporting import export_expression  # defers the writers and numba

        workspace = self._snapshots.load_workspace()
        return export_expression(workspace, self.path, definition, Path(to).expanduser(), format)

    # The stored corpus

    @property
    def path(self) -> Path:
        """The absolute path of the memory's directory."""
        return self._snapshots.path

    @property
    def manifest(self) -> Manifest:
        """The current manifest, which records what the memory holds and how it was built."""
        return self._snapshots.load_workspace().store.manifest

    @property
    @_retry_on_concurrent_write
    def vocabulary(self) -> Vocabulary:
        """The words of the tensors, with their frequencies and forms."""
        return self._load_context().vocabulary

    # This is not retried, since it may fail after it has committed, and `inputs` may be a stream too long to keep.
    def add(
        self,
        inputs: Inputs | None = None,
        *,
        links: Links = (),
        model: str | Path | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        encoding: str | None = None,
        layout: str | None = None,
        column: str | None = None,
        keep_duplicates: bool = False,
        progress: bool = True,
    ) -> None:
        """Add documents, link schemes or both. The counts become those of a fresh build.

        Args:
            inputs: The new documents, in any form that `distmem.build` takes, or None to add only `links`.
            links: More schemes to count: names, or a mapping from a name to a function of your own.
            model: A spaCy pipeline's name or directory; by default the one that built the memory.
            workers: The number of cores to use; all by default.
            scheduler: The address of a Dask scheduler, whose workers then parse and count.
            encoding: The files' encoding, if it is not UTF-8, UTF-16 or Windows-1252.
            layout: The layout of plain text: "lines", "wrapped" or "documents" (one per line).
            column: The text column of a CSV file, if it is not called text, content, body or sentence.
            keep_duplicates: Whether to count text that the memory already has. It is always counted if the memory was
                built with this option.
            progress: Whether to show progress on standard error.

        Raises:
            InputError: `inputs` cannot be read.
            StorageError: The memory cannot be written, or another process is writing it.
            DistmemError: An option is invalid, or the memory was imported without a corpus.
        """
        from distmem.operations.add import add_to_memory  # defers the readers and numba

        store = self._snapshots.load_workspace().store
        store.require_directory()
        options = BuildOptions(
            model=model,
            workers=workers,
            scheduler=scheduler,
            encoding=encoding,
            layout=layout,
            column=column,
            keep_duplicates=keep_duplicates,
            progress=progress,
        )
        add_to_memory(store, inputs, options, links=links)

    @_retry_on_concurrent_write
    def facts(self) -> dict[str, list[str]]:
        """Describe the memory, as `distmem info` does.

        Returns:
            Lines of text by heading: the sources, the pipeline, and the sizes of what was counted and trained.
        """
        return collect_facts(self._snapshots.load_workspace().store)

    @_retry_on_concurrent_write
    def methods(self) -> str:
        """Describe how the memory was built, for the methods section of a paper.

        Returns:
            A paragraph, followed by its references.
        """
        workspace = self._snapshots.load_workspace()
        return format_methods_paragraph(workspace.store, workspace)

    @_retry_on_concurrent_write
    def shards(self) -> Iterator[ParsedCorpus]:
        """Read the stored parse.

        Returns:
            An iterator over the shards, in the order of the input.
        """
        return self._snapshots.load_workspace().store.iter_shards()

    @_retry_on_concurrent_write
    def verify(self) -> None:
        """Check every stored file against its checksum. A query checks only the files that it reads.

        Raises:
            StorageError: A file is missing or corrupt.
        """
        for part in self.manifest.list_parts():
            check_part(self.path / part)


def _to_statement(query: str | Statement) -> Statement:
    """Parse a statement unless it has been parsed already."""
    return query if isinstance(query, Statement) else parse_statement(query)


def open(path: str | os.PathLike[str]) -> Memory:
    """Open a memory that `build` or `import_file` has created.

    Args:
        path: The memory's directory.

    Returns:
        The memory.

    Raises:
        StorageError: `path` is not a readable memory.
    """
    return Memory(path)


def build(
    inputs: Inputs,
    output: str | os.PathLike[str],
    *,
    links: Links = (),
    model: str | Path | None = None,
    min_count: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    encoding: str | None = None,
    layout: str | None = None,
    column: str | None = None,
    keep_duplicates: bool = False,
    force: bool = False,
    progress: bool = True,
) -> Memory:
    """Parse a corpus, count it, and store it as a memory.

    Args:
        inputs: A file, a directory or a catalogue name, or a list of these; or an iterable of texts or of parsed spaCy
            Docs, each of which is one document.
        output: The memory's directory. It appears only once it is complete; an interrupted call resumes when repeated.
        links: Schemes to count besides dep, role and type: names, or a mapping from a name to a function of your own.
        model: A spaCy pipeline's name or directory. The default, en_core_web_sm, is downloaded if necessary.
        min_count: The frequency below which a word is left out of the tensors; 10 by default, or less on a small
            corpus.
        workers: The number of cores to use. The default is all, and the result is the same for any number.
        scheduler: The address of a Dask scheduler, whose workers then parse and count.
        encoding: The files' encoding, if it is not UTF-8, UTF-16 or Windows-1252.
        layout: The layout of plain text: "lines", "wrapped" or "documents" (one per line). The first two are detected.
        column: The text column of a CSV file, if it is not called text, content, body or sentence.
        keep_duplicates: Whether repeated documents and paragraphs count each time, also in any later `add`.
        force: Whether to replace `output` if it is a memory. Nothing else is ever replaced.
        progress: Whether to show progress on standard error.

    Returns:
        The new memory.

    Raises:
        InputError: `inputs` cannot be read.
        PipelineError: The spaCy pipeline is missing or unsuitable.
        StorageError: `output` exists, or cannot be written.
        DistmemError: An option is invalid.
    """
    from distmem.operations.build import build_memory  # defers the readers and numba

    options = BuildOptions(
        model=model,
        workers=workers,
        scheduler=scheduler,
        encoding=encoding,
        layout=layout,
        column=column,
        keep_duplicates=keep_duplicates,
        progress=progress,
    )
    return Memory(build_memory(inputs, output, options, links=links, min_count=min_count, force=force))


def import_file(path: str | os.PathLike[str], output: str | os.PathLike[str], *, force: bool = False) -> Memory:
    """Create a memory from another tool's tensor, matrix or vectors.

    The memory has no corpus, so it answers with the published methods, and refuses queries that need counts or text.

    Args:
        path: The file, in any format that `Memory.export` writes.
        output: The memory's directory.
        force: Whether to replace `output` if it is a memory. Nothing else is ever replaced.

    Returns:
        The new memory.

    Raises:
        InputError: `path` cannot be read.
        StorageError: `output` exists, or cannot be written.
    """
    from distmem.operations.importing import import_memory  # defers the readers and numba

    return Memory(import_memory(path, output, force=force))
