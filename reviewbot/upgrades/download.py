"""Reads pages and archives from an index, within limits on size and time."""

from __future__ import annotations

import time
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from reviewbot.upgrades.ecosystem import PackageIndex, UncheckedError

if TYPE_CHECKING:
    from requests import PreparedRequest, Session

_CONNECT_SECONDS = 3
_SILENT_SECONDS = 15
_TOTAL_SECONDS = 120
_CHUNK_BYTES = 1 << 16
_UNREACHABLE = "the package index could not be reached"


class Page(NamedTuple):
    url: str
    """After any redirects."""
    data: bytes


class Client:
    """An index that fails once is not asked again, so that a review without a network waits only once."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._failed: dict[str, str] = {}

    def get(self, index: PackageIndex, url: str, accept: str = "") -> Page | None:
        """Return what is at an address that an index gave, or None if nothing is. `accept` marks a listing."""
        if index.url in self._failed:
            raise UncheckedError(self._failed[index.url])
        if url.startswith("file:") and index.url.startswith("file:"):
            return self._read_local(url)
        try:
            return self._request(index, url, accept)
        except ValueError:
            raise UncheckedError("the package index gave an address that cannot be used") from None
        except OSError:  # The errors of `requests` are among these. Their text may hold credentials.
            self._failed[index.url] = _UNREACHABLE
            raise UncheckedError(_UNREACHABLE) from None

    def close(self) -> None:
        if "_session" in vars(self):
            self._session.close()

    def _request(self, index: PackageIndex, url: str, accept: str) -> Page | None:
        def authorize(request: PreparedRequest) -> PreparedRequest:
            request.headers["Authorization"] = index.authorization
            return request

        is_own_host = urlsplit(url)[:2] == urlsplit(index.url)[:2]
        with self._session.get(
            url,
            headers={"Accept": accept} if accept else {"Accept-Encoding": "identity"},
            auth=authorize if index.authorization and is_own_host else None,
            cert=index.client_certificate if index.client_certificate and is_own_host else None,
            verify=index.trusted_certificates or True,
            proxies={"http": index.proxy, "https": index.proxy} if index.proxy else None,
            timeout=(_CONNECT_SECONDS, _SILENT_SECONDS),
            stream=True,
        ) as response:
            status = response.status_code
            if status in (404, 410):
                return None
            if status != 200:
                reason = f"the package index answered with status {status}"
                if status >= 500 or status == 429:
                    self._failed[index.url] = reason
                raise UncheckedError(reason)
            declared = response.headers.get("Content-Length", "")
            self._check_size(int(declared) if declared.isdecimal() else 0)
            return Page(response.url, self._gathered(response.iter_content(_CHUNK_BYTES)))

    def _read_local(self, url: str) -> Page | None:
        from pathlib import Path
        from urllib.request import url2pathname

        path = Path(url2pathname(urlsplit(url).path))
        try:
            with (path / "index.html" if path.is_dir() else path).open("rb") as file:
                return Page(url, self._gathered(iter(lambda: file.read(_CHUNK_BYTES), b"")))
        except FileNotFoundError:
            return None
        except OSError:
            raise UncheckedError("the package index's folder could not be read") from None

    def _gathered(self, chunks: Iterable[bytes]) -> bytes:
        data, deadline = bytearray(), time.monotonic() + _TOTAL_SECONDS
        for chunk in chunks:
            data += chunk
            self._check_size(len(data))
            if time.monotonic() > deadline:
                raise TimeoutError
        return bytes(data)

    def _check_size(self, size: int) -> None:
        if size > self._most_bytes:
            raise UncheckedError(f"a download is larger than {self._most_bytes // 1_000_000} MB", "limit")

    @cached_property
    def _session(self) -> Session:
        import requests

        session = requests.Session()
        session.headers["User-Agent"] = "reviewbot"
        return session
