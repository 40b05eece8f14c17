import threading
import time

import psutil
import pytest
from distributed import LocalCluster

import distmem
from distmem import WorkerError
from distmem.readers import sharding
from distmem.runtime import dask_executor
from distmem.storage.checkpoint import BuildCheckpoint
from tests.parses import make_random_events


@pytest.fixture
def dask_cluster():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "silence_logs": 50}
    with LocalCluster(dashboard_address=None, **settings) as cluster:
        yield cluster


def test_build_on_cluster_survives_lost_worker(dask_cluster, news, tmp_path, monkeypatch):
    monkeypatch.setattr(sharding, "PIECE_TOKENS", 500)
    worker_process = psutil.Process(dask_cluster.workers[0].pid)

    def kill_worker_during_build():
        while len(list(tmp_path.glob(".distmem-work-*/finished/*"))) < 3:
            time.sleep(0.002)
        worker_process.kill()

    threading.Thread(target=kill_worker_during_build, daemon=True).start()
    (tmp_path / "more.conllu").write_text(make_random_events(0, 300))
    remote = distmem.build(news[:200], tmp_path / "remote.dm", scheduler=dask_cluster.scheduler_address)
    assert not worker_process.is_running()
    remote.add(tmp_path / "more.conllu", scheduler=dask_cluster.scheduler_address)
    local = distmem.build(news[:200], tmp_path / "local.dm", workers=1)
    local.add(tmp_path / "more.conllu", workers=1)
    assert remote.manifest == local.manifest


def test_build_reports_unusable_cluster(toy_file, tmp_path, monkeypatch):
    monkeypatch.setattr(dask_executor, "CONNECT_TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(dask_executor, "NO_WORKERS_TIMEOUT_SECONDS", 1)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, silence_logs=50) as empty_cluster:
        address = empty_cluster.scheduler_address
        with pytest.raises(WorkerError, match="has no workers"):
            distmem.build(toy_file, tmp_path / "m.dm", scheduler=address)
    with pytest.raises(WorkerError, match="Cannot reach a Dask scheduler"):
        distmem.build(toy_file, tmp_path / "m.dm", scheduler=address)
    with pytest.raises(WorkerError, match="same path"):
        BuildCheckpoint(tmp_path / "on another machine").load_report("key")
    assert not list(tmp_path.iterdir())
