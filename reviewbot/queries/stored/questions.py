"""Encodes look-ups in a module map or the word index, so that they can be repeated on another snapshot."""

from collections.abc import Collection, Sequence
from hashlib import blake2b
from typing import Any, Final

import msgspec

from reviewbot.languages.language import Files, Module, ModuleMap

WORDS: Final = "<words>"
Question = tuple[str, str, tuple[Any, ...]]
"""A family, a method of its module map and the arguments; or `WORDS`, nothing and a word."""


def encoded(question: Question) -> bytes:
    return msgspec.json.encode(question)


def fingerprint(answer: object) -> int:
    if isinstance(answer, Collection) and not isinstance(answer, Sequence):
        answer = sorted(answer)
    return int.from_bytes(blake2b(msgspec.json.encode(answer), digest_size=7).digest())


class Answerer:
    def __init__(self, files: Files, unreadable: Collection[str]) -> None:
        self._files = files
        self._unreadable = unreadable
        self._maps: dict[str, ModuleMap | None] = {}

    def answer(self, question: bytes) -> int:
        """Return the fingerprint of this snapshot's answer."""
        family, method, arguments = msgspec.json.decode(question)
        if family == WORDS:
            return fingerprint([(path, path in self._unreadable) for path in self._files.containing(arguments[0])])
        if (modules := self._map(family)) is None:
            return -1
        arguments = [
            msgspec.convert(argument, Module) if isinstance(argument, list) else argument for argument in arguments
        ]
        return fingerprint(getattr(modules, method)(*arguments))

    def _map(self, family: str) -> ModuleMap | None:
        if family not in self._maps:
            languages = (self._files.language(path) for path in self._files.sources)
            language = next((found for found in languages if found and found.family == family), None)
            self._maps[family] = language.modules(self._files) if language else None
        return self._maps[family]
