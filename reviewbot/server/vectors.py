"""Embeddings that workers share through a Chroma server, in a collection for each repository and model.

This speaks Chroma's HTTP API itself. Chroma's own client waits for ever on a server that hangs, and takes longer to
import than a warm review takes to run.
"""

import hashlib
from array import array
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any, TypeVar

import msgspec
import requests
from msgspec import Struct

T = TypeVar("T")

_COLLECTIONS = "/api/v2/tenants/default_tenant/databases/default_database/collections"
_BATCH = 500


class ChromaError(Exception):
    """Its text names only the kind of fault, since the server's address may hold a password."""


class _Collection(Struct):
    id: str
    name: str


class _Records(Struct):
    ids: list[str]
    embeddings: list[list[float]]


class Chroma:
    def __init__(self, url: str, timeout: float = 5) -> None:
        self._timeout = timeout
        self._url = url.rstrip("/") + _COLLECTIONS

    def ask(self, method: str, path: str, shape: type[T], body: Any = None) -> T:
        try:
            answer = requests.request(method, self._url + path, json=body, timeout=self._timeout)
            if not answer.ok:
                raise ChromaError(f"status {answer.status_code}")
            return msgspec.json.decode(answer.content, type=shape)
        except (requests.RequestException, ValueError) as error:
            raise ChromaError(type(error).__name__) from None

    def forget(self, repositories: Iterable[int]) -> None:
        prefixes, names = tuple(map(_prefix, repositories)), []
        for offset in count(0, _BATCH):
            page = self.ask("GET", f"?limit={_BATCH}&offset={offset}", list[_Collection])
            names += [collection.name for collection in page if collection.name.startswith(prefixes)]
            if len(page) < _BATCH:
                break
        for name in names:
            self.ask("DELETE", f"/{name}", dict)


class SharedVectors:
    """Implements `VectorCache`. After one error it sends no more requests, and the review embeds what it needs."""

    def __init__(self, chroma: Chroma, repository: int, model: str) -> None:
        self.reused = 0
        self.embedded = 0
        self.fault = ""
        self._chroma = chroma
        # A collection holds vectors of one length.
        self._name = _prefix(repository) + hashlib.sha256(model.encode()).hexdigest()[:12]
        self._collection = ""

    def get(self, kind: str, keys: Iterable[str]) -> dict[str, bytes]:
        wanted = sorted(set(keys))
        found: dict[str, bytes] = {}
        for start in range(0, len(wanted), _BATCH):
            if records := self._ask("get", _Records, ids=wanted[start : start + _BATCH], include=["embeddings"]):
                found |= {
                    key: array("f", vector).tobytes()
                    for key, vector in zip(records.ids, records.embeddings, strict=False)
                }
        self.reused += len(found)
        return found

    def put(self, kind: str, values: Mapping[str, bytes]) -> None:
        self.embedded += len(values)
        keys = list(values)
        for start in range(0, len(keys), _BATCH):
            batch = keys[start : start + _BATCH]
            self._ask("upsert", dict, ids=batch, embeddings=[array("f", values[key]).tolist() for key in batch])

    def _ask(self, operation: str, shape: type[T], **body: Any) -> T | None:
        if self.fault:
            return None
        try:
            if not self._collection:
                wanted = {"name": self._name, "get_or_create": True}
                self._collection = self._chroma.ask("POST", "", _Collection, wanted).id
            return self._chroma.ask("POST", f"/{self._collection}/{operation}", shape, body)
        except ChromaError as error:
            self.fault = str(error)
            return None


def _prefix(repository: int) -> str:
    return f"reviewbot-{repository}-"
