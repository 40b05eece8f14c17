import os
import random
import shutil
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

import distmem
from distmem import StorageError
from distmem.operations import ingestion
from distmem.readers import sharding
from tests.parses import make_random_events

KILL_COUNT = int(os.environ.get("DISTMEM_KILLS", "2"))


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(sharding, "PIECE_TOKENS", 100)
    (tmp_path / "a.conllu").write_text(make_random_events(0, 400) + 2 * ("# newdoc\n" + make_random_events(1, 20)))
    return tmp_path / "a.conllu"


@pytest.fixture
def recorder(monkeypatch):
    """Record the numbers of the shards that are stored. If `failure` is set, the fifth raises it, once."""
    store_shard = ingestion._store_shard
    recorder = SimpleNamespace(shard_numbers=[], failure=None)

    def record_shard(directory, will_be_counted, parsed, shard_number):
        failure = recorder.failure
        if shard_number == 5 and failure:
            recorder.failure = None
            raise failure
        recorder.shard_numbers.append(shard_number)
        return store_shard(directory, will_be_counted, parsed, shard_number)

    monkeypatch.setattr(ingestion, "_store_shard", record_shard)
    return recorder


def interrupt_build(corpus, recorder, failure=KeyboardInterrupt):
    recorder.failure = failure
    with pytest.raises((KeyboardInterrupt, StorageError)):
        distmem.build(corpus, corpus.with_name("m.dm"), workers=1)
    assert recorder.shard_numbers == [1, 2, 3, 4]
    assert not corpus.with_name("m.dm").exists()
    recorder.shard_numbers.clear()


def resume_build(corpus, recorder):
    """Finish the build, compare it with a fresh one, and return the numbers of the shards that it parsed."""
    memory = distmem.build(corpus, corpus.with_name("m.dm"), workers=1)
    shard_numbers = list(recorder.shard_numbers)
    memory.verify()
    assert memory.manifest.report["duplicate documents left out"] == 1
    assert memory.manifest == distmem.build(corpus, corpus.with_name("fresh.dm"), workers=1).manifest
    assert {path.name for path in (memory.path / "shards").iterdir()} == set(memory.manifest.shards)
    assert not list(corpus.parent.glob(".*"))
    return shard_numbers


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError(28, "No space left on device")])
def test_resume_skips_finished_shards(corpus, recorder, failure):
    interrupt_build(corpus, recorder, failure)
    assert resume_build(corpus, recorder)[0] == 5


def test_resume_parses_changed_input_again(corpus, recorder, caplog):
    interrupt_build(corpus, recorder)
    corpus.write_text(corpus.read_text().replace("\tv1\t", "\tvx\t", 1))
    assert resume_build(corpus, recorder)[:2] == [1, 5]
    assert "input has changed since: 1 of" in caplog.text


def test_resume_parses_damaged_shard_again(corpus, recorder):
    interrupt_build(corpus, recorder)
    next(corpus.parent.glob(".*/memory/shards/*/head.npy")).write_bytes(b"")
    assert resume_build(corpus, recorder)[1] == 5


@pytest.mark.parametrize("command_name", ["build", "add"])
def test_command_recovers_from_kill_at_random_time(toy, tmp_path, command_name):
    """The old memory always opens, and the same command ends with the same counts."""
    (tmp_path / "a.conllu").write_text(make_random_events(1, 15_000))
    target = tmp_path / "m.dm"
    arguments = (
        ["build", "a.conllu", "-o", target, "--force"] if command_name == "build" else ["add", target, "a.conllu"]
    )

    def start_command():
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(toy.path, target)
        process = subprocess.Popen([sys.executable, "-m", "distmem", *arguments], cwd=tmp_path, stderr=subprocess.PIPE)
        while not (target / ".distmem-work").exists() and process.poll() is None:
            time.sleep(0.01)
        return process

    with start_command() as process:
        start_time = time.monotonic()
        assert process.wait() == 0
    duration = time.monotonic() - start_time
    expected = distmem.open(target).manifest
    generator = random.Random(0)
    for _ in range(KILL_COUNT):
        with start_command() as process:
            time.sleep(generator.uniform(0, duration))
            process.kill()
            process.communicate(timeout=60)  # which ends only once its workers have gone too
        memory = distmem.open(target)
        memory.verify()
        assert memory.manifest in (toy.manifest, expected)
        subprocess.run(process.args, cwd=tmp_path, check=True)
        assert memory.manifest == expected
