"""Provide the memories and expected values that the tests of several tasks share."""

from math import log

import numpy as np
import pytest

import distmem
from distmem import Space
from tests.parses import make_conllu, make_event, parse_rows, read_counts

NOUN_COUNT = 260  # more than the candidates of an analogy `by pairs`


@pytest.fixture(scope="module")
def lmi(toy):
    """The toy tensor's LMI, computed independently of the package."""
    counts = read_counts(toy)

    def compute_marginal(cell, mode):
        return sum(count for other, count in counts.items() if other[mode] == cell[mode])

    total = sum(counts.values())
    return {
        cell: max(0, count * log(count * total**2 / np.prod([compute_marginal(cell, mode) for mode in range(3)])))
        for cell, count in counts.items()
    }


@pytest.fixture(scope="session")
def ppmi_rows(toy):
    """The PPMI row of each word in the toy tensor's W1×LW2, computed independently of the package."""
    rows = parse_rows(read_counts(toy))
    column_sums = sum(rows.values())
    expected_rows = {word: row.sum() * column_sums / column_sums.sum() for word, row in rows.items()}
    return {word: np.log(np.maximum(1, row / expected_rows[word])) for word, row in rows.items()}


@pytest.fixture(scope="session")
def plane_space():
    """Two-dimensional vectors for some of the toy memory's words, in two groups."""
    labels = "cop-n officer-n bread-n cake-n cut-n cut-v".split()
    return Space.from_matrix([[1, 0], [3, 1], [0, 1], [1, 4], [1, 0], [0, 1]], labels)


@pytest.fixture(scope="session")
def knife_memory(tmp_path_factory):
    """A memory with each qualia role of "knife", and with one verb that alternates and one that does not."""
    path = tmp_path_factory.mktemp("knife_memory") / "knife_memory.conllu"
    sentences = [
        "tools=tool/NOUN/0/root such/ADJ/4/case as/ADP/2/fixed knives=knife/NOUN/1/nmod",
        "knife/NOUN/0/root with/ADP/3/case blade/NOUN/1/nmod",
        "knife/NOUN/0/root and/CCONJ/3/cc fork/NOUN/1/conj",
        "sharp/ADJ/2/amod knife/NOUN/0/root",
        "he/PRON/2/nsubj slice/VERB/0/root it/PRON/2/obj with/ADP/5/case knife/NOUN/2/obl",
        "he/PRON/2/nsubj forge/VERB/0/root knife/NOUN/2/obj",
        "he/PRON/2/nsubj take/VERB/0/root knife/NOUN/2/obj",
        *[make_event("boy", "break", "vase"), "vase/NOUN/2/nsubj break/VERB/0/root"],
        *[make_event("girl", "eat", "soup"), "girl/NOUN/2/nsubj eat/VERB/0/root"],
    ]
    path.write_text(make_conllu(*sentences))
    return distmem.build(path, path.with_suffix(".dm"))


@pytest.fixture(scope="session")
def varied(tmp_path_factory):
    """Random sentences of several constructions, so that every scheme, weight and method gives its own numbers."""
    random = np.random.default_rng(0)
    probabilities = 1 / np.arange(1, NOUN_COUNT + 1)
    sentences = [f"n2/PROPN/0/root of/ADP/3/case n{index}/NOUN/1/nmod" for index in range(NOUN_COUNT)]
    for a, b, c, d in random.choice(NOUN_COUNT, (500, 4), p=probabilities / probabilities.sum()):
        verb = f"v{(a + d) % 7}"
        sentences += [
            make_event(f"n{a}", f"{verb}ed={verb}" if c % 2 else verb, f"n{b}", f"n{c}" if d % 2 else None),
            f"the/DET/3/det j{b % 5}/ADJ/3/amod n{c}s=n{c}/NOUN.NNS/4/nsubj v{d % 7}/VERB/0/root",
            f"n{d}/NOUN/0/root {('of', 'with', 'in')[b % 3]}/ADP/3/case n{a}/NOUN/1/nmod",
        ]
    documents = [f"# newdoc id = d{index}\n{make_conllu(*sentences[index::20])}" for index in range(20)]
    path = tmp_path_factory.mktemp("varied") / "varied.conllu"
    path.write_text("".join(documents))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("distmem.readers.sharding.PIECE_TOKENS", 2000)  # several shards
        return distmem.build(path, path.with_suffix(".dm"), workers=1)
