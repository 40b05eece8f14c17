import sys

import numpy as np
import pytest

import distmem
from distmem.expressions.stored_parse import read_tokens
from distmem.runtime.resources import get_core_count
from distmem.spaces import glove
from distmem.spaces.window import count_windows
from distmem.storage.store import MemoryStore
from tests.parses import make_conllu, make_event

TOPICS = [("cat dog fox".split(), "bite chase".split()), ("van bus car".split(), "tow pass".split())]


@pytest.fixture(scope="module")
def sentences():
    random = np.random.default_rng(0)
    # One word in twenty strays from its sentence's topic, since GloVe learns nothing from a count of zero.
    topics = random.integers(0, 2, (3000, 1)) ^ (random.random((3000, 3)) < 0.05)
    return [[random.choice(TOPICS[topic][position == 1]) for position, topic in enumerate(row)] for row in topics]


@pytest.fixture
def memory(sentences, tmp_path):
    (tmp_path / "a.conllu").write_text(make_conllu(*(make_event(*sentence) for sentence in sentences)))
    return distmem.build(tmp_path / "a.conllu", tmp_path / "m.dm")


@pytest.mark.parametrize("architecture", ["skipgram", "cbow"])
def test_word2vec_equals_gensim_on_same_tokens(memory, sentences, tmp_path, architecture):
    models = pytest.importorskip("gensim.models")
    space = memory.train("word2vec", dimensions=8, architecture=architecture, threshold=0, workers=1)
    row_keys = {word[:-2]: str(row) for row, word in enumerate(space.rows)}
    (tmp_path / "t.txt").write_text("".join(" ".join(map(row_keys.get, words)) + " \n" for words in sentences))
    peer = models.Word2Vec(
        corpus_file=str(tmp_path / "t.txt"), vector_size=8, sg=architecture == "skipgram", sample=0, seed=0, workers=1
    )
    np.testing.assert_allclose(space.matrix, peer.wv[list(row_keys.values())], atol=1e-6)
    summed = memory.space("word2vec(add_context=true)").matrix
    np.testing.assert_allclose(
        summed - space.matrix, peer.syn1neg[[peer.wv.key_to_index[n] for n in row_keys.values()]], atol=1e-5
    )


def test_glove_fits_log_counts_on_any_thread_count(memory, monkeypatch):
    monkeypatch.setattr("distmem.numeric.glove._WORDS_PER_GROUP", 4)
    stream = read_tokens(MemoryStore(memory.path))
    words, contexts = glove.train_glove(stream, dimensions=10, epochs=400, workers=1)
    assert (glove.train_glove(stream, dimensions=10, epochs=400, workers=3)[0] == words).all()
    # What the vectors leave unexplained must be a word's bias plus a context's bias.
    counts = count_windows(stream, 10, "harmonic").matrix.tocoo()
    residual = np.log(counts.data) - (words @ contexts.T)[counts.coords]
    design = np.hstack([np.eye(len(words))[indices] for indices in counts.coords])

    def compute_residual_deviation(values):
        return np.std(values - design @ np.linalg.lstsq(design, values)[0])

    assert compute_residual_deviation(residual) < 0.1 * compute_residual_deviation(np.log(counts.data))


@pytest.mark.parametrize("method", ["word2vec", "glove"])
def test_trained_vectors_answer_queries_and_need_force_to_replace(command, memory, method):
    if method == "word2vec":
        pytest.importorskip("gensim")
    with pytest.raises(distmem.QueryError, match=f"distmem train MEMORY {method}"):
        memory.similar("cat", space=method)
    arguments = ["train", memory.path, method, "--dimensions", 10, "--epochs", 30]
    assert command(*arguments)[0] == 0
    assert memory.similarity("cat", "dog", method) > memory.similarity("cat", "bus", method) + 0.2
    assert memory.fit(["bus", "dog"], "agent", "bite", method)["word"] == ["dog-n", "bus-n"]
    before = memory.space(f"svd({method}, rank=2)").strengths

    assert "--force" in command(*arguments)[2]
    assert command(*arguments[:-2], "--force", "--set", "epochs=1")[0] == 0
    reopened = distmem.open(memory.path)
    assert not np.allclose(reopened.space(f"svd({method}, rank=2)").strengths, before)
    assert len(list((memory.path / "trained").iterdir())) == 1
    assert "epochs=1" in command("info", memory.path)[1]


def test_train_rejects_unknown_setting(command, memory):
    code, _, error = command("train", memory.path, "glove", "--set", "architecture=cbow")
    assert (code, distmem.open(memory.path).manifest.trained) == (1, {})
    assert "glove has no setting 'architecture'" in error


def test_train_word2vec_without_gensim_names_the_dependency(command, own_toy, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    code, _, error = command("train", own_toy.path, "word2vec")
    assert (code, distmem.open(own_toy.path).manifest.trained) == (1, {})
    assert "needs gensim" in error


def test_train_applies_its_worker_count(own_toy, monkeypatch):
    core_counts = []

    def record_core_count(*arguments, **keywords):
        core_counts.append(get_core_count())
        return count_windows(*arguments, **keywords)

    monkeypatch.setattr("loky.cpu_count", lambda: 8)
    monkeypatch.setattr(glove, "count_windows", record_core_count)
    own_toy.train("glove", workers=1, dimensions=2, epochs=1)
    assert core_counts == [1]
