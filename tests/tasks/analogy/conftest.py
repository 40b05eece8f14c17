import numpy as np
import pytest

import distmem
from tests.parses import make_conllu

PART_PAIRS = [("wheel", "car"), ("page", "book"), ("door", "house"), ("leaf", "tree"), ("key", "piano")]
KIND_PAIRS = [("dog", "animal"), ("rose", "flower"), ("hammer", "tool"), ("oak", "plant"), ("apple", "fruit")]


@pytest.fixture(scope="session")
def relation_memory(tmp_path_factory):
    """A memory with part-whole pairs, hyponym pairs and two inflected verbs."""
    sentences = [f"{part}/NOUN/0/root of/ADP/3/case {whole}/NOUN/1/nmod" for part, whole in PART_PAIRS]
    sentences += [f"{kind}/NOUN/0/root such/ADJ/4/case as/ADP/2/fixed {noun}/NOUN/1/nmod" for noun, kind in KIND_PAIRS]
    sentences.append("key/NOUN/0/root in/ADP/3/case pocket/NOUN/1/nmod")
    for lemma, past_form in [("walk", "walked"), ("go", "went")]:
        for form, tag in [(lemma, "VB"), (past_form, "VBD")]:
            sentences.append(f"{lemma}er/NOUN/2/nsubj {form}={lemma}/VERB.{tag}/0/root")
    path = tmp_path_factory.mktemp("relations") / "relations.conllu"
    path.write_text(make_conllu(*sentences))
    return distmem.build(path, path.with_suffix(".dm"))


@pytest.fixture(scope="session")
def random_vectors():
    """The same random vectors as a space and as gensim's `KeyedVectors`."""
    matrix = np.random.default_rng(0).normal(size=(40, 6))
    words = [f"w{index}" for index in range(len(matrix))]
    keyed_vectors = pytest.importorskip("gensim.models").KeyedVectors(matrix.shape[1])
    keyed_vectors.add_vectors(words, matrix)
    return distmem.Space.from_matrix(matrix, words), keyed_vectors
