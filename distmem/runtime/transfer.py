"""Transfer a file over HTTP, with retries that honour Retry-After and resume a partial file."""

import logging
import os
from http import HTTPStatus
from pathlib import Path
from string import punctuation
from urllib.parse import quote

import requests
from requests.adapters import HTTPAdapter
from requests.utils import default_user_agent
from urllib3 import BaseHTTPResponse
from urllib3.util import Retry

from distmem._version import __version__
from distmem.runtime.progress import show_progress

CONTACT_VARIABLE = "DISTMEM_CONTACT"
_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 16
_MAX_STALLED_ATTEMPTS = 4

logger = logging.getLogger(__name__)


class TransferError(Exception):
    """A failed transfer. The message is a clause that names the cause."""


class _LoggingRetry(Retry):
    """A retry policy that tells the user about a delay that the server requests."""

    def sleep_for_retry(self, response: BaseHTTPResponse) -> bool:
        """Log the delay, and then sleep for it."""
        if seconds := self.get_retry_after(response):
            logger.warning("The server answered HTTP %d. Retrying in %.0f s, as it asks.", response.status, seconds)
        return super().sleep_for_retry(response)


_RETRY = _LoggingRetry(
    total=5, connect=2, status_forcelist=(408, 429, 500, 502, 503, 504), backoff_factor=0.5, raise_on_status=False
)


def format_user_agent() -> str:
    """Format the User-Agent header as Wikimedia's policy requires.

    Returns:
        `client/version (contact) library/version`, where the contact comes from the environment and is optional.
    """
    contact = quote(os.environ.get(CONTACT_VARIABLE, "").strip(), safe=f"{punctuation} ")
    comment = f" ({contact})" if contact else ""
    return f"distmem/{__version__}{comment} {default_user_agent()}"


def transfer_file(url: str, partial_path: Path, *, has_checksum: bool) -> None:
    """Complete `partial_path` with the content of `url`.

    The validator (ETag or Last-Modified) of the content is stored beside an incomplete file, so that a later
    call never appends to the bytes of another version.

    Args:
        url: The address of the file.
        partial_path: The file to write, which may hold the first bytes already.
        has_checksum: The caller verifies the result, so resuming is safe even without a validator.

    Raises:
        TransferError: The server refused, or the retries are exhausted.
    """
    validator_path = partial_path.with_name(f"{partial_path.name}.validator")
    with _create_session() as session:
        largest_size = _get_file_size(partial_path)
        stalled_attempts = 0
        while True:
            validator = validator_path.read_text("utf-8") if validator_path.exists() else ""
            offset = _get_file_size(partial_path) if validator or has_checksum else 0
            with _request_content(session, url, offset, validator) as response:
                if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                    partial_path.write_bytes(b"")
                    validator_path.write_text(_get_validator(response), "utf-8")
                try:
                    _append_content(response, partial_path)
                    break
                except requests.RequestException as error:
                    size = _get_file_size(partial_path)
                    stalled_attempts = 0 if size > largest_size else stalled_attempts + 1
                    largest_size = max(largest_size, size)
                    if stalled_attempts == _MAX_STALLED_ATTEMPTS:
                        raise TransferError(
                            f"the connection keeps breaking after {size:,} bytes. Run the command again to continue"
                        ) from error
    validator_path.unlink(missing_ok=True)


def _create_session() -> requests.Session:
    """Create a session that retries, and asks for uncompressed content so that byte ranges apply to the file."""
    session = requests.Session()
    session.headers.update({"User-Agent": format_user_agent(), "Accept-Encoding": "identity"})
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
    return session


def _request_content(session: requests.Session, url: str, offset: int, validator: str) -> requests.Response:
    """Return a response with the bytes from `offset` of the same version (206), or else with the whole file."""
    headers = {"Range": f"bytes={offset}-"} if offset else {}
    if offset and validator:
        headers["If-Range"] = validator
    try:
        response = session.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS)
    except requests.RequestException as error:
        raise TransferError(str(error)) from error
    if response.status_code == HTTPStatus.OK:
        return response
    if response.status_code == HTTPStatus.PARTIAL_CONTENT:
        # Some servers ignore If-Range, so the version is checked here too.
        is_same_version = _get_validator(response) in (validator, "")
        if is_same_version and response.headers.get("Content-Range", "").startswith(f"bytes {offset}-"):
            return response
    response.close()
    if offset and response.status_code in (HTTPStatus.PARTIAL_CONTENT, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE):
        return _request_content(session, url, 0, "")
    problem = f"HTTP {response.status_code} {response.reason}"
    is_blocked = response.status_code in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS)
    if is_blocked and not os.environ.get(CONTACT_VARIABLE):
        problem += f". Wikimedia may block clients without contact details: set {CONTACT_VARIABLE} to your email"
    raise TransferError(problem)


def _get_validator(response: requests.Response) -> str:
    """Return a value for If-Range, which takes no weak ETag, or "" if the response has none."""
    etag = response.headers.get("ETag", "")
    return etag if etag and not etag.startswith("W/") else response.headers.get("Last-Modified", "")


def _append_content(response: requests.Response, path: Path) -> None:
    """Append the body of `response` to the file, with a progress bar."""
    content_length = response.headers.get("Content-Length", "")
    total_bytes = int(content_length) if content_length.isdigit() else None
    with path.open("ab") as file, show_progress("Downloading", total_bytes) as advance_bar:
        for chunk in response.iter_content(_CHUNK_BYTES):
            file.write(chunk)
            advance_bar(len(chunk))


def _get_file_size(path: Path) -> int:
    """Return the size of a file in bytes, or 0 if it does not exist."""
    return path.stat().st_size if path.exists() else 0
