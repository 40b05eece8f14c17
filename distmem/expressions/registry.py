"""Register the functions of space expressions. Each one's settings are read from its Python signature."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter
from pkgutil import resolve_name

from distmem.corpus.tokens import TokenStream
from distmem.expressions.stored_parse import count_forms, read_tokens, read_words
from distmem.expressions.values import DECOMPOSED, FILE, INDEX, LIFT, MATRIX, TENSOR, Kind, Value
from distmem.query.nodes import Call
from distmem.runtime.settings import get_settings
from distmem.spaces.space import Space, scale_svd
from distmem.spaces.transforms import normalize_space
from distmem.storage.store import MemoryStore

NORM_SETTING = "nrm"


@dataclass(frozen=True)
class FunctionSpec:
    """The description of one function of the expression language.

    Attributes:
        target: The implementation, as "module:name". It is imported on first use, since most need numba or tensorly.
        inputs: The kind of each input. A function with none is passed the result of `read_stream`.
        example: A call to show in help and error messages.
        gives: The kind of the result.
        is_slow: Whether the result is cached even as an intermediate step. Such a function shows its own progress.
        repeats_input: Whether the last input may be repeated.
        reads_corpus: Whether the function needs the stored parse, on which its cache key then depends.
        keeps_counts: Whether the result holds raw counts if the input does.
        normalizes: Whether `nrm` is the function's own setting. On any other matrix, it is applied afterwards.
        rescale: A cheap function of the result, with settings of its own, which is applied after the cache.
        get_extra_inputs: Returns the arguments that follow the inputs, given the memory and the resolved call.
        read_stream: Reads the memory's tokens for a function without inputs. Its settings are the function's too.
    """

    target: str
    inputs: tuple[Kind, ...]
    example: str
    gives: Kind = MATRIX
    is_slow: bool = False
    repeats_input: bool = False
    reads_corpus: bool = False
    keeps_counts: bool = False
    normalizes: bool = False
    rescale: Callable[..., Space] | None = None
    get_extra_inputs: Callable[[MemoryStore, Call], list[object]] | None = None
    read_stream: Callable[..., TokenStream] = read_tokens

    @property
    def late_settings(self) -> dict[str, Parameter]:
        """The settings that only rescale the result, so that all their values share one cache entry."""
        settings = dict(get_settings(self.rescale)) if self.rescale else {}
        if self.gives == MATRIX and not self.normalizes:
            settings[NORM_SETTING] = get_settings(normalize_space)[NORM_SETTING].replace(default="none")
        return settings

    def load_function(self) -> Callable[..., Value]:
        """Import the implementation.

        Returns:
            A function of the inputs' values, the extra inputs, and its own settings.
        """
        return resolve_name(self.target)

    def load_settings(self) -> dict[str, Parameter]:
        """Import the implementation, and collect every setting that a call accepts.

        Returns:
            The parameters by name, in the order in which a resolved expression lists them.
        """
        token_settings = {} if self.inputs else get_settings(self.read_stream)
        return {**get_settings(self.load_function()), **token_settings, **self.late_settings}


FUNCTIONS = {
    "window": FunctionSpec(
        "distmem.spaces.window:count_windows", (), "window(size=2)", reads_corpus=True, keeps_counts=True
    ),
    "passage": FunctionSpec(
        "distmem.spaces.window:count_passages",
        (),
        "passage(size=20)",
        reads_corpus=True,
        keeps_counts=True,
        read_stream=read_words,
    ),
    "document": FunctionSpec(
        "distmem.spaces.document:count_document_terms", (), "document", reads_corpus=True, keeps_counts=True
    ),
    "counts": FunctionSpec("distmem.spaces.weights:apply_counts", (MATRIX,), "counts(dep)", keeps_counts=True),
    "log": FunctionSpec("distmem.spaces.weights:apply_log", (MATRIX,), "log(document)"),
    "tfidf": FunctionSpec("distmem.spaces.weights:apply_tfidf", (MATRIX,), "tfidf(document)"),
    "ppmi": FunctionSpec("distmem.spaces.weights:apply_ppmi", (MATRIX,), "ppmi(window, cds=0.75)"),
    "lmi": FunctionSpec("distmem.spaces.weights:apply_lmi", (MATRIX,), "lmi(dep)"),
    "normalize": FunctionSpec(
        "distmem.spaces.transforms:normalize_space", (MATRIX,), "normalize(document, nrm=columns)", normalizes=True
    ),
    "prune": FunctionSpec(
        "distmem.spaces.transforms:prune_columns", (MATRIX,), "prune(dep.w1_lw2, min_rows=5)", keeps_counts=True
    ),
    "transpose": FunctionSpec(
        "distmem.spaces.transforms:transpose_space", (MATRIX,), "transpose(document)", keeps_counts=True
    ),
    "join": FunctionSpec(
        "distmem.spaces.transforms:join_spaces",
        (MATRIX, MATRIX),
        "join(ppmi(window), ppmi(dep.w1_lw2))",
        repeats_input=True,
    ),
    "blend": FunctionSpec(
        "distmem.spaces.refinement:blend_spaces", (MATRIX, MATRIX), "blend(likeness, relatedness, verbs=0.5)"
    ),
    "whiten": FunctionSpec(
        "distmem.spaces.refinement:whiten_space",
        (MATRIX,),
        "whiten(syntactic)",
        get_extra_inputs=lambda store, _call: [store.vocabulary],
    ),
    "inflect": FunctionSpec(
        "distmem.spaces.inflection:build_form_space",
        (MATRIX,),
        "inflect(meaning)",
        reads_corpus=True,
        get_extra_inputs=lambda store, _call: [count_forms(store)],
    ),
    "svd": FunctionSpec(
        "distmem.spaces.space:compute_svd",
        (MATRIX,),
        "svd(ppmi(dep.w1_lw2), rank=100)",
        is_slow=True,
        rescale=scale_svd,
    ),
    "nmf": FunctionSpec("distmem.spaces.space:Space.nmf", (MATRIX,), "nmf(tfidf(document), rank=20)", is_slow=True),
    "plsa": FunctionSpec("distmem.spaces.space:Space.plsa", (MATRIX,), "plsa(document, rank=20)", is_slow=True),
    "fold_in": FunctionSpec(
        "distmem.expressions.fold_in:fold_in_documents",
        (MATRIX, FILE),
        'fold_in(svd(tfidf(document)), "new.txt")',
        is_slow=True,
        get_extra_inputs=lambda store, call: [call.inputs[0], store.manifest],
    ),
    "cp": FunctionSpec(
        "distmem.tensor.tensor:Tensor.cp", (TENSOR,), "cp(ppmi(dep), rank=50)", gives=DECOMPOSED, is_slow=True
    ),
    "tucker": FunctionSpec(
        "distmem.tensor.tensor:Tensor.tucker", (TENSOR,), "tucker(ppmi(dep), rank=50)", gives=DECOMPOSED, is_slow=True
    ),
    "occurrences": FunctionSpec(
        "distmem.expressions.occurrences:build_occurrence_index",
        (TENSOR,),
        "occurrences(dep)",
        gives=INDEX,
        is_slow=True,
        reads_corpus=True,
        get_extra_inputs=lambda store, _call: [store],
    ),
    "coarguments": FunctionSpec(
        "distmem.expressions.coarguments:build_coargument_lift",
        (MATRIX, MATRIX),
        "coarguments(syntactic, situational)",
        gives=LIFT,
        is_slow=True,
        reads_corpus=True,
        get_extra_inputs=lambda store, _call: [store],
    ),
    "usage": FunctionSpec(
        "distmem.expressions.usage:count_usage",
        (TENSOR,),
        "usage(dep)",
        is_slow=True,
        reads_corpus=True,
        keeps_counts=True,
        get_extra_inputs=lambda store, _call: [store],
    ),
    "matrix": FunctionSpec(
        "distmem.formats.matrices:read_matrix", (FILE,), 'matrix("counts.sm")', is_slow=True, keeps_counts=True
    ),
    "vectors": FunctionSpec("distmem.formats.vectors:read_vectors", (FILE,), 'vectors("glove.txt")', is_slow=True),
    "retrofit": FunctionSpec(
        "distmem.spaces.retrofit:retrofit_space", (MATRIX, FILE), 'retrofit(word2vec, "lexicon.txt")'
    ),
}
