"""Define the built-in spaces that default queries use. Every memory knows them by name, and a build prepares them.

The definitions are in resolved form: their settings are in signature order, and none has its default value. Their
text is part of the cache keys.
"""

from math import ceil

from distmem.links.registry import BASE_SCHEME
from distmem.query.nodes import Call, Expression, Name, View
from distmem.storage.manifest import IMPORTED

DEFAULT_SPACE = "meaning"
_PREPARED_SPACES = ("syntactic", "topical", "situational", "meaning", "offsets", "forms")
BUILT_IN_SPACES = (*_PREPARED_SPACES, "likeness", "relatedness")
TOKENS_IN_SPACES = 150_000_000  # about as many as can be decomposed in 8 GB
DEFAULT_COARGUMENTS = Call("coarguments", (Name("syntactic"), Name("situational")))

_LARGE_CORPUS_TOKENS = 10_000_000
_LARGE_VOCABULARY_WORDS = 10_000
_MIN_TUNED_VOCABULARY_WORDS = 2000  # a smaller vocabulary gets neither subsampling nor a lower rank
_MIN_SUBSAMPLED_TOKENS = 1_000_000
_MIN_FULL_RANK_TOKENS = 2_000_000
_SMALL_CORPUS_RANK = 100
_SVD_ITERATIONS = 2
_CONTEXT_SMOOTHING = 0.75


def list_prepared_names(token_count: int) -> list[Expression]:
    """List what a build computes and caches.

    Args:
        token_count: The size of the corpus.

    Returns:
        The expressions. The index of examples grows with the corpus, so a very large one gets it on first use.
    """
    expressions: list[Expression] = [Name(name) for name in _PREPARED_SPACES]
    expressions.append(DEFAULT_COARGUMENTS)
    if token_count <= TOKENS_IN_SPACES:
        expressions.append(Call("occurrences", (Name(BASE_SCHEME),)))
    return expressions


def define_imported_spaces(has_tensor: bool) -> dict[str, Expression]:
    """Define the built-in spaces of an imported memory, which use its tensor or matrix as it was published.

    Args:
        has_tensor: Whether a tensor was imported, as opposed to a matrix.

    Returns:
        The resolved definitions, by name.
    """
    definition: Expression = View(Name(BASE_SCHEME), "w1_lw2") if has_tensor else Call(IMPORTED)
    return dict.fromkeys(["syntactic", "meaning", "offsets", "likeness"], definition)


def define_built_in_spaces(token_count: int, word_count: int) -> dict[str, Expression]:
    """Define the built-in spaces of a memory that has a corpus. All of them derive from four SVDs.

    A small corpus has too few counts to lose any to pruning, shifting or subsampling, and its weaker dimensions are
    noise that a high rank, `eig=0` and whitening would amplify. A very large one is sampled, to bound memory use.

    Args:
        token_count: The size of the corpus.
        word_count: The size of the vocabulary.

    Returns:
        The resolved definitions, by name.
    """
    is_large = token_count >= _LARGE_CORPUS_TOKENS and word_count >= _LARGE_VOCABULARY_WORDS
    is_tuned = word_count >= _MIN_TUNED_VOCABULARY_WORDS
    sampling_step = ceil(token_count / TOKENS_IN_SPACES)

    wide_settings: dict[str, object] = {"size": 10, "dyn": "linear"}
    if is_tuned and token_count >= _MIN_SUBSAMPLED_TOKENS:
        wide_settings |= {"sub": "dirty", "threshold": 0.0001}
    wide_matrix = _define_window_matrix(wide_settings, sampling_step)
    narrow_matrix = _define_window_matrix({"size": 2}, sampling_step)
    passage_matrix = _define_passage_matrix(is_large, sampling_step)
    link_matrix = _define_link_matrix(is_large, sampling_step)

    svd_settings: dict[str, object] = {"iterations": _SVD_ITERATIONS}
    if is_tuned and token_count < _MIN_FULL_RANK_TOKENS:
        svd_settings = {"rank": _SMALL_CORPUS_RANK, **svd_settings}
    link_svd = Call("svd", (link_matrix,), svd_settings)
    topic_svd = Call("svd", (wide_matrix,), svd_settings)

    window_svd_settings = {**svd_settings, "eig": 0.0} if is_large else svd_settings
    narrow_svd = Call("svd", (narrow_matrix,), window_svd_settings)
    wide_svd = Call("svd", (wide_matrix,), window_svd_settings)
    passage_svd = Call("svd", (passage_matrix,), window_svd_settings)

    likeness = Call("whiten", (link_svd,)) if is_large else link_svd
    relatedness = Call("whiten", (wide_svd,), {"by_pos": False}) if is_large else wide_svd
    offsets = Call("join", (narrow_svd, wide_svd))
    return {
        "syntactic": Call("normalize", (link_svd,)),
        "topical": Call("normalize", (topic_svd,)),
        "situational": Call("normalize", (passage_svd,)),
        "likeness": likeness,
        "relatedness": relatedness,
        "meaning": Call("blend", (likeness, relatedness)),
        "offsets": offsets,
        "forms": Call("inflect", (offsets,)),
    }


def _define_window_matrix(settings: dict[str, object], sampling_step: int) -> Call:
    """Return the PPMI of window counts from every `sampling_step`-th shard."""
    if sampling_step > 1:
        settings = {**settings, "every": sampling_step}
    return Call("ppmi", (Call("window", (), settings),), {"cds": _CONTEXT_SMOOTHING})


def _define_passage_matrix(is_large: bool, sampling_step: int) -> Call:
    """Return the PPMI of passage counts from every `sampling_step`-th shard. A small corpus keeps all its words."""
    settings: dict[str, object] = {"names": False} if is_large else {"threshold": 1.0}
    if sampling_step > 1:
        settings["every"] = sampling_step
    return Call("ppmi", (Call("passage", (), settings),), {"cds": _CONTEXT_SMOOTHING})


def _define_link_matrix(is_large: bool, min_count: int) -> Call:
    """Return the PPMI of the word by link-word matrix, without the cells that are rarer than `min_count`."""
    counts = View(Name(BASE_SCHEME), "w1_lw2", {"min_count": min_count} if min_count > 1 else {})
    if not is_large:
        return Call("ppmi", (counts,), {"cds": _CONTEXT_SMOOTHING})
    shifted = Call("ppmi", (counts,), {"neg": 2.0, "cds": _CONTEXT_SMOOTHING})
    return Call("prune", (shifted,), {"min_rows": 20})
