"""Test downloads against a local server with scripted failures."""

import hashlib
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from distmem import InputError, __version__
from distmem.readers import catalogue
from distmem.runtime.downloads import download_file

CONTENT = np.random.default_rng(0).bytes(300_000)
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()
TRUNCATION_BYTES = 1 << 17


class ScriptedHandler(BaseHTTPRequestHandler):
    """A handler that takes a step of `server.script` per request: an error status with headers, or a byte limit."""

    def do_GET(self):
        server = self.server
        server.requests.append(self.headers)
        step = server.script.pop(0) if server.script else None
        if isinstance(step, tuple):
            self.send_head(*step)
            return
        offset = int(re.sub(r"\D", "", self.headers.get("Range", "0")))
        if server.checks_if_range and self.headers.get("If-Range") not in (None, *server.validators.values()):
            offset = 0
        size = len(server.content)
        headers = server.validators | {"Content-Length": size - offset}
        if offset:
            headers["Content-Range"] = f"bytes {offset}-{size - 1}/{size}"
        self.send_head(206 if offset else 200, headers)
        self.wfile.write(server.content[offset:][:step])

    def send_head(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setattr("distmem.runtime.downloads.user_cache_path", lambda _: tmp_path)
    return tmp_path


@pytest.fixture
def origin(cache_directory, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("DISTMEM_CONTACT", raising=False)
    with HTTPServer(("127.0.0.1", 0), ScriptedHandler) as server:
        server.content = CONTENT
        server.validators = {"ETag": '"v1"'}
        server.checks_if_range = True
        server.script = []
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def download_bytes(origin, sha256=None):
    return download_file(f"http://127.0.0.1:{origin.server_port}/dump", "corpora/dump", sha256, "us", "").read_bytes()


def get_ranges(origin):
    return [headers["Range"] for headers in origin.requests]


@pytest.mark.parametrize(
    ("validators", "sha256"),
    [
        ({"ETag": '"v1"'}, None),
        ({"ETag": 'W/"v1"', "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}, None),
        ({}, CHECKSUM),
    ],
)
def test_download_resumes_after_broken_connections(origin, cache_directory, validators, sha256):
    origin.validators = validators
    origin.script = [TRUNCATION_BYTES, TRUNCATION_BYTES]
    assert download_bytes(origin, sha256) == CONTENT
    assert get_ranges(origin) == [None, f"bytes={TRUNCATION_BYTES}-", f"bytes={2 * TRUNCATION_BYTES}-"]
    assert [path.name for path in (cache_directory / "corpora").iterdir()] == ["dump"]


def test_download_restarts_without_validator_or_checksum(origin):
    origin.validators = {}
    origin.script = [TRUNCATION_BYTES]
    assert download_bytes(origin) == CONTENT
    assert get_ranges(origin) == [None, None]


def test_download_resumes_in_a_later_run(origin, cache_directory):
    origin.script = [TRUNCATION_BYTES, 0, 0, 0, 0]
    with pytest.raises(InputError, match="keeps breaking after 131,072 bytes"):
        download_bytes(origin)
    assert not (cache_directory / "corpora/dump").exists()
    assert download_bytes(origin) == CONTENT
    assert get_ranges(origin)[5:] == [f"bytes={TRUNCATION_BYTES}-"]


@pytest.mark.parametrize("checks_if_range", [True, False])
def test_download_never_splices_two_versions(origin, checks_if_range):
    origin.script = [TRUNCATION_BYTES, (404, {})]
    with pytest.raises(InputError, match="404"):
        download_bytes(origin)
    origin.content = CONTENT[::-1]
    origin.validators = {"ETag": '"v2"'}
    origin.checks_if_range = checks_if_range
    assert download_bytes(origin) == CONTENT[::-1]


def test_download_restarts_after_unsatisfiable_range(origin):
    origin.script = [TRUNCATION_BYTES, (416, {})]
    assert download_bytes(origin) == CONTENT


def test_download_honours_retry_after(origin, monkeypatch, caplog):
    delays = []
    monkeypatch.setattr(time, "sleep", delays.append)
    origin.script = [(429, {"Retry-After": 7}), (503, {"Retry-After": 90}), (502, {})]
    assert download_bytes(origin) == CONTENT
    assert [delay for delay in delays if delay > 5] == [7, 90]  # other threads and the backoff sleep briefly
    assert "Retrying in 90 s" in caplog.text


def test_download_replaces_a_damaged_cached_file(origin, cache_directory):
    download_bytes(origin, CHECKSUM)
    (cache_directory / "corpora/dump").write_bytes(b"damaged")
    assert download_bytes(origin, CHECKSUM) == CONTENT


def test_concurrent_downloads_transfer_once(origin):
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(download_bytes, [origin] * 3)) == {CONTENT}
    assert len(origin.requests) == 1


def test_user_agent_carries_the_users_contact(origin, monkeypatch):
    origin.script = [(403, {})]
    with pytest.raises(InputError, match=r"403.*DISTMEM_CONTACT"):
        download_bytes(origin)
    monkeypatch.setenv("DISTMEM_CONTACT", "Zoë; zoe@example.org\n")
    download_bytes(origin)
    clients = [headers["User-Agent"].rpartition(" python-requests/")[0] for headers in origin.requests]
    assert clients == [f"distmem/{__version__}", f"distmem/{__version__} (Zo%C3%AB; zoe@example.org)"]


def test_starter_without_gensim_keeps_only_its_files(cache_directory, monkeypatch):
    files = catalogue.load_corpus_catalogue()["starter"]["files"]

    async def extract_package(_client, _url, destination, _sha256):
        for file in [*files, "models/word2vec.py"]:
            path = destination / "lib/python3.11/site-packages/gensim" / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(file)

    monkeypatch.setattr("rattler.package_streaming.download_and_extract", extract_package)
    monkeypatch.setattr(catalogue, "find_spec", lambda _: None)
    paths = catalogue.fetch_corpus_files("starter")
    assert [path.read_text() for path in paths] == files
    assert {path for path in cache_directory.rglob("*") if path.is_file()} == set(paths)
