"""Fold new documents in to a decomposition of the term-document matrix (Deerwester et al. 1990)."""

from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.tokens import ShardTokens, Unit, extract_shard_tokens, merge_tokens
from distmem.errors import QueryError
from distmem.parsing.job import ParsingJob
from distmem.query.nodes import Call, Expression, walk_expression
from distmem.readers.discovery import ReaderOptions
from distmem.readers.inputs import Inputs, open_corpus
from distmem.runtime.local_executor import LocalExecutor
from distmem.spaces.axes import Axis
from distmem.spaces.document import count_document_terms
from distmem.spaces.space import Factorization, Space
from distmem.storage.manifest import Manifest


def fold_in_documents(space: Space, inputs: Inputs, expression: Expression, manifest: Manifest) -> Space:
    """Parse new documents, and project them into the dimensions of a decomposition.

    Args:
        space: The SVD, NMF or PLSA of a weighted term-document matrix.
        inputs: The new documents, in any form that `build` accepts.
        expression: The resolved expression of `space`.
        manifest: The memory's manifest, which names the pipeline to parse with.

    Returns:
        A space whose rows are the memory's documents and then the new ones.

    Raises:
        QueryError: `space` is not such a decomposition.
        InputError: The documents cannot be read.
    """
    calls = {node.function: node for node in walk_expression(expression) if isinstance(node, Call)}
    if not isinstance(space, Factorization) or "document" not in calls or "transpose" in calls:
        raise QueryError(f"fold_in needs the svd, nmf or plsa of a weighted `document` matrix, not {expression}.")
    unit = calls["document"].settings.get("unit", "lemma")
    new_counts = _count_new_documents(inputs, unit, manifest)

    documents = space.transposed()
    new_vectors = documents.fold_in(new_counts.matrix.T @ _align_terms(new_counts.rows, space.rows))
    matrix = np.vstack([documents.matrix, new_vectors.astype(documents.matrix.dtype)])
    new_labels = [f"{label} (new)" if label in documents.rows else label for label in new_counts.columns]
    return Space(matrix, Axis([*documents.rows, *new_labels]), documents.columns, f"fold_in({space.name})")


def _count_new_documents(inputs: Inputs, unit: Unit, manifest: Manifest) -> Space:
    """Parse `inputs` with the memory's pipeline, and return their term-document counts."""
    with LocalExecutor() as executor:
        # Each document gets its row, even a repeated one or a query of one word.
        corpus = open_corpus(inputs, Path(), ReaderOptions(), keep_duplicates=True, words_are_text=True)
        job = ParsingJob(corpus, None, executor, progress=True, stored_pipeline=manifest.pipeline)
        shard_tokens = job.parse_shards(partial(_extract_tokens, unit))
        return count_document_terms(merge_tokens(shard_tokens, min_count=1))


def _extract_tokens(unit: Unit, parsed: ParsedCorpus, _shard_number: int) -> ShardTokens:
    """Return the tokens of a new shard, with its documents labelled by file name and not by path."""
    tokens = extract_shard_tokens(parsed, unit)
    return tokens._replace(documents=[(Path(source).name, name) for source, name in tokens.documents])


def _align_terms(new_terms: Axis, known_terms: Axis) -> csr_array:
    """Return the 0/1 matrix, of shape (len(new_terms), len(known_terms)), that has a 1 where the terms are equal."""
    rows = []
    columns = []
    for row, term in enumerate(new_terms):
        column = known_terms.find_index(term)
        if column is not None:
            rows.append(row)
            columns.append(column)
    coordinates = (np.array(rows, int), np.array(columns, int))
    return csr_array((np.ones(len(rows)), coordinates), (len(new_terms), len(known_terms)))
