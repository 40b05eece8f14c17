"""Answer `cells` and `relate`: the cells of a tensor that match a pattern or join two words."""

from distmem.links.role_definitions import get_link_pos
from distmem.numeric.arrays import argsort_top_k
from distmem.query.nodes import WILDCARD
from distmem.result import Result
from distmem.runtime.validation import check_top
from distmem.tasks.context import TaskContext, TensorArgument
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.task import HelpTopic, Task
from distmem.tensor.selection import Selection
from distmem.tensor.tensor import Tensor, TensorLike

_TENSOR_NOTE = "TENSOR is lmi(dep) unless you name another, such as dep, lmi(role) or cp(ppmi(dep))."

_LabelledCell = tuple[str, str, str, int, float]  # w1, link, w2, count and weight


def run_cells(
    context: TaskContext,
    w1: str | None = None,
    link: str | None = None,
    w2: str | None = None,
    top: int | None = 100,
    tensor: TensorArgument | None = None,
) -> Result:
    """Select the tensor, and list the cells that match a pattern.

    Args:
        context: The memory.
        w1: The first word; None or "?" matches any.
        link: The link; None or "?" matches any.
        w2: The second word; None or "?" matches any.
        top: The number of cells, or None for all.
        tensor: A tensor or a decomposition; lmi(dep) by default.

    Returns:
        The table of `list_cells`.

    Raises:
        QueryError: An option is invalid, or a word or the link is unknown.
    """
    check_top(top)
    w1, link, w2 = (None if label == WILDCARD else label for label in (w1, link, w2))
    return list_cells(context.create_resolver(), _load_source(context, tensor), w1, link, w2, top)


def run_relate(
    context: TaskContext, word1: str, word2: str, top: int | None = None, tensor: TensorArgument | None = None
) -> Result:
    """Select the tensor, and list the links between two words.

    Args:
        context: The memory.
        word1: The word that the links lead from.
        word2: The word that they lead to.
        top: The number of links, or None for all.
        tensor: A tensor or a decomposition; lmi(dep) by default.

    Returns:
        The table of `list_pair_links`.

    Raises:
        QueryError: An option is invalid, or a word is unknown.
    """
    check_top(top)
    return list_pair_links(context.create_resolver(), _load_source(context, tensor), word1, word2, top)


def list_cells(
    resolver: WordResolver, source: TensorLike, w1: str | None, link: str | None, w2: str | None, top: int | None
) -> Result:
    """List the heaviest cells that match a pattern.

    Args:
        resolver: The resolver of the query's words.
        source: A tensor or a decomposition.
        w1: The first word, or None for any.
        link: The link, or None for any. It implies the parts of speech of the words.
        w2: The second word, or None for any.
        top: The number of cells, or None for all.

    Returns:
        The columns `w1`, `link`, `w2`, `count` and `weight`, by descending weight.

    Raises:
        QueryError: A word or the link is unknown.
    """
    tensor = source.tensor
    link_indices = [] if link is None else tensor.find_link_indices(link)
    w1_pos, w2_pos = get_link_pos(tensor.links_with_inverses[link_indices[0]]) if link_indices else (None, None)
    w1_id = None if w1 is None else resolver.require_word(w1, w1_pos)
    w2_id = None if w2 is None else resolver.require_word(w2, w2_pos)
    cells = source.select_links(w1_id, link_indices, w2_id) if link_indices else source.select_cells(w1_id, None, w2_id)
    table = _label_heaviest_cells(tensor, cells, top)
    note = f"{len(table):,} of {len(cells.counts):,} cells of {source.name}."
    return Result(["w1", "link", "w2", "count", "weight"], table, [*resolver.notes, note])


def list_pair_links(resolver: WordResolver, source: TensorLike, word1: str, word2: str, top: int | None) -> Result:
    """List the links from one word to another.

    Args:
        resolver: The resolver of the query's words.
        source: A tensor or a decomposition.
        word1: The word that the links lead from.
        word2: The word that they lead to.
        top: The number of links, or None for all.

    Returns:
        The columns `link`, `score` and `count`, by descending score.

    Raises:
        UnknownWordError: A word is unknown.
    """
    cells = source.select_cells(resolver.require_word(word1), None, resolver.require_word(word2))
    table = [(link, weight, count) for _, link, _, count, weight in _label_heaviest_cells(source.tensor, cells, top)]
    note = f"Weights of <first, link, second> in {source.name}." if table else "No link joins them in this corpus."
    return Result(["link", "score", "count"], table, [*resolver.notes, note])


def _load_source(context: TaskContext, tensor: TensorArgument | None) -> TensorLike:
    """Return the named tensor or decomposition; by default lmi(dep), or an imported tensor as it is."""
    if tensor is None:
        return context.load_weighted_tensor(None, "lmi", "dep")
    return context.load_tensor(tensor)


def _label_heaviest_cells(tensor: Tensor, cells: Selection, top: int | None) -> list[_LabelledCell]:
    """Return the `top` heaviest of `cells`, with labels in place of indices."""
    heaviest = cells.take(argsort_top_k(cells.weights, top))
    columns = [column.tolist() for column in heaviest]
    return [
        (tensor.words[w1], tensor.links_with_inverses[link], tensor.words[w2], count, weight)
        for w1, link, w2, count, weight in zip(*columns, strict=True)
    ]


RELATE = Task(
    name="relate",
    run=run_relate,
    help=HelpTopic(
        keyword="relate",
        example="relate soldier, gun",
        summary="the links between two words",
        syntax="relate WORD, WORD [top N] [in TENSOR]",
        notes=(_TENSOR_NOTE,),
    ),
)
CELLS = Task(
    name="cells",
    run=run_cells,
    help=HelpTopic(
        keyword="cells",
        example="cells ?, obj, eat",
        summary="the tensor's counts and weights",
        syntax="cells WORD|?, LINK|?, WORD|? [top N] [in TENSOR]",
        notes=("The dependent comes first; an inverse link, such as obj-1, turns a cell round.", _TENSOR_NOTE),
    ),
)
