import gzip
import threading

import pytest

import distmem
from distmem import DistmemError, QueryError, StorageError
from distmem.operations import add, build
from distmem.readers import sharding
from distmem.storage.checkpoint import open_checkpoint
from distmem.storage.store import MemoryStore
from tests.parses import make_conllu, make_event, make_random_events


@pytest.fixture
def files(tmp_path):
    for seed, name in enumerate("abc"):
        (tmp_path / f"{name}.conllu").write_text(make_random_events(seed, 200))
    return [tmp_path / f"{name}.conllu" for name in "abc"]


@pytest.fixture
def memory(files, tmp_path):
    return distmem.build(files[0], tmp_path / "m.dm")


def get_counts(memory):
    manifest = memory.manifest
    return manifest.vocabulary, manifest.tensors, manifest.min_count, manifest.tokens, manifest.documents


def test_add_counts_like_fresh_build(news, tmp_path, monkeypatch):
    paths = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for path, texts in zip(paths, (news[:20], news[20:40]), strict=True):
        path.write_text("\n\n".join(texts), encoding="utf-8")
    fresh = distmem.build(paths, tmp_path / "fresh.dm", links="lex")
    memory = distmem.build(paths[0], tmp_path / "m.dm", links="lex")
    memory.let("mine", "ppmi(window(size=1))")
    before = memory.similar("fire", space="mine")
    paths[0].unlink()  # so it cannot be parsed again
    memory.add(paths[1])
    assert get_counts(memory) == get_counts(fresh)
    assert memory.similar("fire") == fresh.similar("fire")
    after = memory.similar("fire", space="mine")
    assert after == fresh.similar("fire", space="ppmi(window(size=1))")
    assert after != before
    assert list(memory.examples("fire", None, "burn")) == list(fresh.examples("fire", None, "burn"))


@pytest.mark.parametrize(("min_count", "expected"), [(None, 3), (2, 2)])
def test_add_raises_min_count_unless_fixed(files, tmp_path, monkeypatch, min_count, expected):
    for module in (add, build):
        monkeypatch.setattr(module, "get_default_min_count", lambda tokens: 3 if tokens > 1200 else 1)
    memory = distmem.build(files[0], tmp_path / "m.dm", min_count=min_count)
    memory.add(files[1])
    assert memory.manifest.min_count == expected
    assert get_counts(memory) == get_counts(distmem.build(files[:2], tmp_path / "fresh.dm", min_count=min_count))


def test_add_skips_stored_text(memory, files, tmp_path, command):
    (tmp_path / "copy.conllu.gz").write_bytes(gzip.compress(files[0].read_text().encode("utf-16")))
    before = memory.manifest
    code, _, notes = command("add", memory.path, files[0], tmp_path / "copy.conllu.gz")
    assert (code, "no new text" in notes, memory.manifest) == (0, True, before)
    memory.add(files[:2])
    assert get_counts(memory) == get_counts(distmem.build(files[:2], tmp_path / "fresh.dm"))
    for _ in range(2):
        memory.add(["The cop arrested the crook."])
    assert memory.cells("crook", "obj", "arrest")[0].count == 1


def test_add_reads_new_text_of_grown_file(memory, files, tmp_path):
    files[0].write_text(files[0].read_text() + make_conllu(make_event("cat", "eat", "fish")))
    memory.add(files[0])
    assert get_counts(memory)[:4] == get_counts(distmem.build(files[0], tmp_path / "fresh.dm"))[:4]


@pytest.mark.parametrize(
    "option", [{"model": "x"}, {"encoding": "utf-8"}, {"layout": "lines"}, {"column": "a"}, {"keep_duplicates": True}]
)
def test_add_rejects_reading_option_without_inputs(own_toy, option):
    with pytest.raises(DistmemError, match="applies to new documents"):
        own_toy.add(links="lex", **option)


def test_add_accepts_moved_memory_and_moved_files(memory, files, tmp_path):
    moved = distmem.open(memory.path.rename(tmp_path / "moved.dm"))
    with pytest.raises(StorageError) as error:
        memory.add(files[1])
    assert "force" not in str(error.value)
    assert not list(tmp_path.glob(".*"))
    moved.add([files[0].rename(tmp_path / "renamed.conllu"), files[1]])
    assert moved.manifest.sentences == 400


def test_add_marks_trained_vectors_outdated(memory, files):
    old_vectors = memory.train("glove", dimensions=4, epochs=1).matrix.copy()
    memory.let("unit", "normalize(glove)")
    memory.add(files[1])
    for space in ("glove", "unit"):
        with pytest.raises(QueryError, match="trained before documents were added"):
            memory.similar("n1", space=space)
    assert (memory.space("glove(outdated=true)").matrix == old_vectors).all()
    assert len(memory.train("glove", dimensions=4, epochs=1).rows) > len(old_vectors)
    assert len(memory.similar("n1", space="unit")) == 10


def test_add_requires_user_scheme_again(memory, files):
    links = {"mine": lambda corpus: (corpus.sentence_starts, "first", corpus.sentence_starts + 1)}
    memory.add(links=links)
    with pytest.raises(DistmemError, match="mine must be counted again"):
        memory.add(files[1])
    memory.add(files[1], links=links)
    assert memory.tensor("mine").cells.counts.sum() == 400


def test_add_rejects_different_pipeline(nlp, tmp_path, monkeypatch):
    memory = distmem.build(["The cop arrested the crook."], tmp_path / "m.dm")
    monkeypatch.setitem(nlp.meta, "version", "9.9")
    nlp.to_disk(tmp_path / "other")
    with pytest.raises(distmem.PipelineError, match=r"parsed with en_core_web_sm 3\.8\.0, not en_core_web_sm 9\.9"):
        memory.add(["Dogs bark."], model=tmp_path / "other")


def test_add_rejects_concurrent_writer(memory, files):
    with open_checkpoint(memory.path):
        for write in (lambda: memory.add(files[1]), lambda: distmem.build(files, memory.path, force=True)):
            with pytest.raises(StorageError, match="Another distmem is writing"):
                write()
        memory.let("mine", "dep.w1_lw2")
    memory.add(files[1])
    assert "mine" in memory.manifest.names


def test_query_retries_after_concurrent_add(memory, files, monkeypatch):
    reader = distmem.open(memory.path)
    load_tensor = MemoryStore.load_tensor

    def add_before_loading(store, name):
        monkeypatch.setattr(MemoryStore, "load_tensor", load_tensor)
        memory.add(files[1])
        return load_tensor(store, name)

    monkeypatch.setattr(MemoryStore, "load_tensor", add_before_loading)
    assert sum(reader.cells(None, "obj", None, top=None)["count"]) == 400


def test_queries_see_consistent_states_during_writes(memory, files, monkeypatch):
    monkeypatch.setattr(sharding, "PIECE_TOKENS", 200)

    def write_repeatedly():
        for _ in range(2):
            for file in files[1:]:
                distmem.open(memory.path).add(file, workers=1)
            distmem.build(files[0], memory.path, force=True, workers=1)

    observed_totals = set()
    writer = threading.Thread(target=write_repeatedly)
    writer.start()
    while writer.is_alive():
        for reader in (memory, distmem.open(memory.path)):
            observed_totals.add(sum(reader.cells(None, "obj", None, top=None)["count"]))
            assert len(reader.similar("n1")) == 10
    assert {200} < observed_totals <= {200, 400, 600}
