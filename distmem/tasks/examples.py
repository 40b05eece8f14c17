"""Answer `examples`: the corpus sentences that a cell was counted from."""

from collections.abc import Callable

import numpy as np

from distmem.corpus.parsed import ShardText
from distmem.errors import QueryError
from distmem.links.role_definitions import (
    TIME_NOUNS,
    find_link,
    find_role,
    find_role_name,
    get_link_pattern,
    get_link_pos,
)
from distmem.numeric.arrays import compute_offsets
from distmem.query.nodes import WILDCARD, Name
from distmem.result import Result
from distmem.runtime.validation import check_top
from distmem.tasks.context import TaskContext, TensorArgument
from distmem.tasks.options import require_unweighted
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.task import HelpTopic, Task
from distmem.tensor.occurrences import OccurrenceIndex
from distmem.tensor.tensor import Tensor

HIGHLIGHT_MARKER = "**"

_MAX_CONTEXT_TOKENS = 60  # on each side of the two words

ShardReader = Callable[[int], ShardText]


def run_examples(
    context: TaskContext,
    w1: str,
    link: str | None = None,
    w2: str = "",
    top: int | None = 10,
    tensor: TensorArgument = "dep",
) -> Result:
    """Select the tensor and its index, and list the sentences of a cell.

    Args:
        context: The memory.
        w1: The first word.
        link: A link or a role; None or "?" matches any link.
        w2: The second word.
        top: The number of sentences, or None for all.
        tensor: An unweighted tensor.

    Returns:
        The table of `find_examples`.

    Raises:
        QueryError: An option is invalid, a word is unknown, or the memory has no corpus.
    """
    check_top(top)
    context.require_corpus("examples")
    source = context.load_plain_tensor(tensor)
    require_unweighted(source, "examples")
    index = context.load_occurrence_index(Name(source.scheme))
    cell = (w1, None if link == WILDCARD else link, w2)
    return find_examples(context.create_resolver(), context.read_shard_text, source, index, cell, top)


def find_examples(
    resolver: WordResolver,
    read_shard: ShardReader,
    tensor: Tensor,
    index: OccurrenceIndex,
    cell: tuple[str, str | None, str],
    top: int | None,
) -> Result:
    """List the sentences in which a cell occurs, with its two words highlighted.

    Args:
        resolver: The resolver of the query's words.
        read_shard: A function from a shard's index to its text.
        tensor: The unweighted tensor.
        index: The occurrence index of `tensor`.
        cell: The first word, a link or role or None for any link, and the second word.
        top: The number of sentences, which are evenly spaced among all occurrences, or None for all.

    Returns:
        The columns `sentence`, `source`, `document` and `link`.

    Raises:
        QueryError: A word or the link is unknown, or the link has a suffix.
    """
    groups = index.find_occurrences(tensor, *_resolve_cell(resolver, tensor, *cell))
    group_starts = compute_offsets([rows.stop - rows.start for _, rows in groups])
    total_count = int(group_starts[-1])
    sample_count = min(top or total_count, total_count)
    table = []
    for sample in range(sample_count):
        occurrence = sample * total_count // sample_count
        group = _find_segment(group_starts, occurrence)
        pattern, rows = groups[group]
        row = rows.start + occurrence - int(group_starts[group])
        shard = _find_segment(index.shard_starts, index.first[row])
        first_token = int(index.first[row]) - int(index.shard_starts[shard])
        second_token = first_token + int(index.distance[row])
        sentence = _format_sentence(read_shard(shard), (first_token, second_token))
        source, document = _find_document(read_shard, shard, first_token)
        table.append((sentence, source, document, pattern))
    note = f"{sample_count:,} of {total_count:,} occurrences in {tensor.scheme}."
    return Result(["sentence", "source", "document", "link"], table, [*resolver.notes, note])


def _resolve_cell(
    resolver: WordResolver, tensor: Tensor, w1: str, link: str | None, w2: str
) -> tuple[int, list[str], int]:
    """Return the id of `w1`, the link patterns that count for these two words, and the id of `w2`."""
    if link is None:
        return resolver.require_word(w1), list(tensor.patterns), resolver.require_word(w2)
    if find_role_name(link):
        return _resolve_role_cell(resolver, tensor, w1, link, w2)
    pattern = get_link_pattern(tensor.links_with_inverses[tensor.find_link_indices(link)[0]])
    if find_link(link, tensor.patterns) is None:
        raise QueryError(f"Examples are indexed without a link's suffix; got {link!r}. Ask for {pattern!r}.")
    first_pos, second_pos = get_link_pos(pattern)
    return resolver.require_word(w1, first_pos), [pattern], resolver.require_word(w2, second_pos)


def _resolve_role_cell(
    resolver: WordResolver, tensor: Tensor, filler: str, role_name: str, head: str
) -> tuple[int, list[str], int]:
    """Return the id of `filler`, the link patterns by which it can fill the role, and the id of `head`."""
    vocabulary = resolver.vocabulary
    role = find_role(role_name, tensor.patterns, vocabulary.is_english)
    filler_id = resolver.require_word(filler, role.filler_pos)
    head_id = resolver.require_word(head, role.head_pos)
    if not (vocabulary.has_pos(role.filler_pos)[filler_id] and vocabulary.has_pos(role.head_pos)[head_id]):
        return filler_id, [], head_id
    time_patterns = role.time_patterns if vocabulary.has_lemma(TIME_NOUNS)[filler_id] else ()
    return filler_id, [*role.patterns, *time_patterns], head_id


def _find_segment(starts: np.ndarray, position: int) -> int:
    """Return the index of the last of the sorted `starts` that is at most `position`, or -1 if there is none."""
    # With any other dtype, numpy would convert the whole of `starts`.
    return int(np.searchsorted(starts, starts.dtype.type(position), "right")) - 1


def _format_sentence(text: ShardText, highlighted_tokens: tuple[int, int]) -> str:
    """Return the sentence that contains two tokens of a shard, truncated with ellipses if it is long."""
    starts = text["sentence_starts"]
    sentence_index = _find_segment(starts, highlighted_tokens[0])
    sentence_start = int(starts[sentence_index])
    sentence_end = int(starts[sentence_index + 1]) if sentence_index + 1 < len(starts) else len(text["space"])
    start = max(sentence_start, min(highlighted_tokens) - _MAX_CONTEXT_TOKENS)
    end = min(sentence_end, max(highlighted_tokens) + _MAX_CONTEXT_TOKENS + 1)
    fragments = []
    for token in range(start, end):
        form = text["form"][token]
        fragments.append(f"{HIGHLIGHT_MARKER}{form}{HIGHLIGHT_MARKER}" if token in highlighted_tokens else form)
        if text["space"][token]:
            fragments.append(" ")
    words = "".join(fragments).split()
    if start > sentence_start:
        words.insert(0, "…")
    if end < sentence_end:
        words.append("…")
    return " ".join(words)


def _find_document(read_shard: ShardReader, shard: int, token: int) -> tuple[str, str]:
    """Return the source and the name of the document that contains a token of `shard`."""
    text = read_shard(shard)
    document = _find_segment(text["document_starts"], token)
    while document < 0:  # a long document starts in an earlier shard
        shard -= 1
        text = read_shard(shard)
        document = len(text["document_starts"]) - 1
    return text["document_source"][document], text["document_name"][document]


EXAMPLES = Task(
    name="examples",
    run=run_examples,
    help=HelpTopic(
        keyword="examples",
        example="examples prize, obj, win top 3",
        summary="the sentences behind a cell",
        syntax="examples WORD, LINK|ROLE|?, WORD [top N] [in TENSOR]",
    ),
)
