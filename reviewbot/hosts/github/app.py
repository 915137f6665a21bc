"""Act as a GitHub App: its JWT, its installations' tokens, and the log of its webhook's deliveries."""

import threading
import time
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any, Final, NamedTuple

import github
import msgspec
from msgspec import Struct

from reviewbot.hosts.errors import HostError, NotAllowedError
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.endpoints import Endpoints
from reviewbot.hosts.github.pulls import ListedRepository, Repository

TOKEN_PERMISSIONS: Final = {"metadata": "read", "contents": "read", "pull_requests": "write", "checks": "write"}
_TOKEN_SECONDS = 3_600
_MOST_LISTED = 1_000


class NotInstalledError(HostError):
    """The App is no longer installed on the repository."""

    def __init__(self) -> None:
        super().__init__("The App is no longer installed on the repository.", "Install it there again.")


class Grant(NamedTuple):
    """Access to one repository."""

    token: str
    repository: str
    """Its name, as GitHub gave it for the ID."""


class Delivery(Struct):
    id: int
    guid: str
    delivered_at: datetime
    status_code: int
    event: str
    action: str | None = None


class _Token(Struct):
    token: str
    repositories: list[Repository] = []


class _Request(Struct):
    payload: dict[str, Any] | None = None


class _Details(Struct):
    request: _Request


class App:
    """Safe to share between threads. It never waits to retry: the caller's job is queued again instead."""

    def __init__(self, host: Endpoints, app_id: str, private_key: str) -> None:
        self._host = host
        self._auth = github.Auth.AppAuth(app_id, private_key)
        self._grants: dict[tuple[int, int, str], tuple[Grant, float]] = {}
        self._lock = threading.Lock()

    def grant(self, installation: int, repository: int, name: str = "", *, seconds: float = _TOKEN_SECONDS) -> Grant:
        """Return a token for this repository alone that lasts `seconds` more. A new `name` gets a new token."""
        key, now = (installation, repository, name), time.time()
        with self._lock:
            self._grants = {key: kept for key, kept in self._grants.items() if kept[1] > now}
            grant, until = self._grants.get(key, (None, now))
        if grant is None or until < now + seconds:
            answer = self._new_token(installation, repository)
            grant = Grant(answer.token, answer.repositories[0].full_name if answer.repositories else name)
            with self._lock:
                self._grants[key] = grant, now + _TOKEN_SECONDS
        return grant

    def repositories(self, installation: int) -> list[ListedRepository]:
        """List an installation's repositories, with a token that can read none of their code."""
        client = Client(self._host, self._narrow_token(installation, {"metadata": "read"}), max_wait=0)
        listed = client.pages("/installation/repositories", ListedRepository, key="repositories")
        return list(islice(listed, _MOST_LISTED))

    def reading_token(self, installation: int, repositories: list[int]) -> str:
        """Return a token that can only read the code of these repositories."""
        return self._narrow_token(installation, {"metadata": "read", "contents": "read"}, repository_ids=repositories)

    def _narrow_token(self, installation: int, permissions: dict[str, str], **narrowed: list[int]) -> str:
        path = f"/app/installations/{installation}/access_tokens"
        answer = self._client().write("POST", path, {"permissions": permissions, **narrowed})
        return msgspec.convert(answer, _Token).token

    def drop_grants(self, installation: int) -> None:
        """Forget an installation's tokens, which may have been revoked or may lack newly approved permissions."""
        with self._lock:
            self._grants = {key: kept for key, kept in self._grants.items() if key[0] != installation}

    def deliveries(self) -> Iterator[Delivery]:
        """Yield the deliveries that GitHub still has, the newest first."""
        return self._client().pages("/app/hook/deliveries", Delivery, by_cursor=True)

    def payload_of(self, delivery: Delivery) -> bytes | None:
        payload = self._client().get(f"/app/hook/deliveries/{delivery.id}", _Details).request.payload
        return None if payload is None else msgspec.json.encode(payload)

    def redeliver(self, delivery: Delivery) -> None:
        self._client().write("POST", f"/app/hook/deliveries/{delivery.id}/attempts")

    def _new_token(self, installation: int, repository: int) -> _Token:
        path, narrowed = f"/app/installations/{installation}/access_tokens", {"repository_ids": [repository]}
        # 422 means a repository or a permission that the installation lacks. With fewer permissions, some still works.
        for body in (narrowed | {"permissions": TOKEN_PERMISSIONS}, narrowed):
            try:
                return msgspec.convert(self._client().write("POST", path, body), _Token)
            except HostError as error:
                if error.status == 401:
                    remedy = "Check REVIEWBOT_APP_ID, the private key, and this machine's clock."
                    raise HostError(error.cause, remedy, 401) from None
                if error.status == 403:
                    raise NotAllowedError(error.cause, "Unsuspend the App's installation.", 403) from None
                if error.status == 404:
                    break
                if error.status != 422:
                    raise
        raise NotInstalledError

    def _client(self) -> Client:
        return Client(self._host, self._auth.token, max_wait=0, is_jwt=True)
