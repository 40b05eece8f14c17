"""Test one memory that is shared by several threads, objects and processes."""

import gc
import multiprocessing
import pickle
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import distmem
from distmem.runtime.local_executor import LocalExecutor
from distmem.storage import array_files
from distmem.storage.store import MemoryStore
from tests.parses import make_conllu, make_event

TIMEOUT = 60
QUERIES = [
    "similar cop",
    "similar cop in ppmi(dep.w1_lw2)",
    "fit cop, crook as agent of arrest",
    "expect patient of arrest",
    "cells ?, obj, arrest",
    "examples crook, obj, arrest",
    *(f"similar cop in ppmi(dep.w1_lw2, cds=0.{digits})" for digits in range(71, 83)),  # more than a workspace keeps
]


@pytest.fixture
def addition(tmp_path):
    path = tmp_path / "addition.conllu"
    path.write_text(make_conllu(make_event("otter", "juggle", "pebble")))
    return path


def test_query_sees_add_while_another_thread_is_in_a_query(own_toy, addition, monkeypatch):
    has_started = threading.Event()
    may_continue = threading.Event()
    read_tensor = MemoryStore.load_tensor

    def pause_first_read(store, name):
        if not has_started.is_set():
            has_started.set()
            assert may_continue.wait(TIMEOUT)
        return read_tensor(store, name)

    monkeypatch.setattr(MemoryStore, "load_tensor", pause_first_read)
    with ThreadPoolExecutor(1) as thread:
        paused_query = thread.submit(own_toy.cells, None, "obj", None, top=None)
        assert has_started.wait(TIMEOUT)
        try:
            own_toy.add(addition)
            assert own_toy.cells(None, "obj", "juggle")["w1"] == ["pebble-n"]
        finally:
            may_continue.set()
        assert "pebble-n" in paused_query.result()["w1"]


def test_retry_reads_an_iterator_argument_again(own_toy, addition):
    def generate_words():
        yield "otter"
        distmem.open(own_toy.path).add(addition)
        yield "cop"

    assert set(own_toy.fit(generate_words(), "agent", "arrest")["word"]) == {"otter-n", "cop-n"}


def test_concurrent_queries_equal_sequential_ones(own_toy):
    expected = [distmem.open(own_toy.path).query(query) for query in QUERIES]

    def run_queries(thread_index):
        own_toy.let(f"name{thread_index}", "dep.w1_lw2")
        return [own_toy.query(query) for query in QUERIES]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as threads:
            answers = list(threads.map(run_queries, range(6)))
    finally:
        sys.setswitchinterval(interval)
    for answer in answers:
        for actual, expected_result in zip(answer, expected, strict=True):
            assert sorted(actual.render().split("\n")) == sorted(expected_result.render().split("\n"))
    assert len(own_toy.manifest.names) == 6


@pytest.mark.skipif(not psutil.POSIX, reason="counts file descriptors")
def test_file_descriptors_are_shared_and_released_without_garbage_collection(toy, tmp_path, monkeypatch):
    monkeypatch.setattr(array_files, "MIN_MAPPED_SIZE", 1)
    path = shutil.copytree(toy.path, tmp_path / "copy.dm")

    def open_and_query():
        memory = distmem.open(path)
        for query in QUERIES[:7]:
            memory.query(query)
        return memory

    open_and_query()  # fills the cache of spaces
    gc.collect()
    gc.disable()
    try:
        baseline = psutil.Process().num_fds()
        memories = [open_and_query()]
        after_first = psutil.Process().num_fds()
        memories += [open_and_query() for _ in range(3)]
        assert psutil.Process().num_fds() == after_first
        memories.clear()
        assert psutil.Process().num_fds() == baseline
    finally:
        gc.enable()


def test_pickle_holds_absolute_path_and_no_data(own_toy, tmp_path, monkeypatch):
    monkeypatch.chdir(own_toy.path.parent)
    memory = distmem.open(own_toy.path.name)
    expected = memory.similar("cop")
    pickled = pickle.dumps(memory)
    monkeypatch.chdir(tmp_path.parent)
    assert len(pickled) < 1000
    assert pickle.loads(pickled).similar("cop") == expected


def test_names_of_read_only_memory_survive_reload_and_pickling(own_toy, addition, monkeypatch):
    def deny_write(*_):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr("distmem.storage.transactions.write_manifest", deny_write)
        assert "lasts until" in own_toy.let("mine", "dep.w1_lw2").notes[0]
    distmem.open(own_toy.path).add(addition)
    assert "otter-n" in pickle.loads(pickle.dumps(own_toy)).space("mine").rows


def test_reprs_are_short(starter):
    objects = [starter, starter.tensor(), starter.space(), starter.space().columns, starter.vocabulary]
    assert all(len(repr(value)) < 200 for value in [*objects, next(starter.shards())])


def test_memory_answers_in_another_process(toy):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(toy.query, ["similar cop"]) == toy.similar("cop")


def test_daemon_process_runs_jobs_itself():
    def count_processes():
        with LocalExecutor(2) as inner:
            return len({psutil.Process().pid, *inner.map(lambda: psutil.Process().pid, [(), ()])})

    with LocalExecutor(2) as workers:
        assert list(workers.map(count_processes, [(), ()])) == [1, 1]
