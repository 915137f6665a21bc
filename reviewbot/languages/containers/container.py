"""The seam for code inside other files. docs/extending.md says how to add a container."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import ClassVar

from tree_sitter import Tree

from reviewbot.facts import FileFacts
from reviewbot.languages.framework import Frameworks
from reviewbot.languages.language import Language
from reviewbot.languages.registry import language_named


class Container(ABC):
    """One type of file. The parser is shown only its code, in place, so every position is the file's own."""

    name: ClassVar[str]
    host: ClassVar[str]
    """The dialect of its code, whose family it joins."""

    @abstractmethod
    def parse(self, source: bytes) -> Tree: ...

    @abstractmethod
    def extract(self, tree: Tree, source: bytes, frameworks: Frameworks = ()) -> FileFacts: ...

    def searched_text(self, source: bytes) -> bytes:
        """Return a text that holds every name which the file's sites spell. The registry lists who overrides this."""
        return source

    def language(self) -> Language:
        return replace(
            language_named(self.host),
            name=self.name,
            parse=self.parse,
            extract=self.extract,
            searched_text=self.searched_text,
        )


def blanked(source: bytes) -> bytearray:
    """Return spaces in place of everything but the line ends."""
    return bytearray(source.translate(b" " * 10 + b"\n" + b" " * 245))
