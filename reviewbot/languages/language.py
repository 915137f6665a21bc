"""The parts of a language, and the view of a snapshot that its module map reads."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple, Protocol

from msgspec import Struct

from reviewbot.facts import FileFacts
from reviewbot.languages.traits import LanguageTraits

if TYPE_CHECKING:
    from re import Pattern

    from tree_sitter import Node, Tree

    from reviewbot.languages.bodies import BodySyntax, Part, Span
    from reviewbot.languages.fingerprints import Extent, Fingerprint
    from reviewbot.languages.framework import Frameworks
    from reviewbot.languages.packed import Facts
    from reviewbot.languages.running import Command, TestCase
    from reviewbot.languages.writing import Writer

PROPS: Final = "$props"
"""The interface that holds the props of a component in a file of its own."""
PRELUDE: Final = "<prelude>/"
"""A prelude's file has the path `<prelude>/FAMILY/NAME`. `Files.facts` and `Files.language` answer for it."""


class Files(Protocol):
    """One snapshot of a repository, parsed on demand."""

    @property
    def paths(self) -> Collection[str]:
        """Return every regular file, in a collection with quick membership."""

    @property
    def sources(self) -> Collection[str]:
        """Return the paths in a language that we read, less vendored and ignored ones, with quick membership."""

    @property
    def problems(self) -> Mapping[str, str]:
        """Return the files that were wanted and could not be read, and why."""

    def why_unread(self, path: str) -> str | None:
        """Return why a change to a file in a language that we read cannot be reviewed, or None if it can."""

    def read(self, path: str) -> str | None:
        """Return the file's text with LF line ends, or None if it is absent, binary or too large."""

    def lines(self, path: str) -> Sequence[str]:
        """Return the file's lines, blank where it cannot be read. The latest are cached."""

    def language(self, path: str) -> Language | None: ...

    def facts(self, path: str) -> Facts | None:
        """Return a file's facts, or None if it is absent, skipped or unreadable. One blob gives one object."""

    def is_generated(self, path: str) -> bool:
        """Return whether a file is generated. Its definitions can be used, but its sites are not reported."""

    def fingerprints(self, wanted: Mapping[str, list[Extent]]) -> Mapping[str, Sequence[Fingerprint]]:
        """Return each extent's fingerprint, by path. A file that cannot be parsed is left out, as a problem."""

    def bodies(self, wanted: Mapping[str, list[Span]]) -> Mapping[str, Sequence[Part]]:
        """Return, by path, the code in each span. A file that cannot be parsed for them is left out."""

    def prefetch(self, paths: Iterable[str]) -> None:
        """Make these files' facts ready together, which is quicker than one by one."""

    def containing(self, word: str) -> Collection[str]:
        """Return the sources that hold this identifier, and perhaps a few more, with quick membership."""

    def leads_outside(self, importer: str, names: Sequence[str]) -> bool:
        """Return whether a module's path, given by its parts, passes through a link or a submodule."""

    def may_supply(self, names: Sequence[str]) -> bool:
        """Return whether a module with no file, given by the parts of its path, may come from what is not read.

        That is a link or a submodule on the way, or a build, for which some file that is no source would name it.
        """

    def unread_containing(self, word: str, family: str) -> Mapping[str, str]:
        """Return the files that hold this identifier and are not searched for a family's callers, each with why."""


class Origin(Enum):
    REPOSITORY = auto()
    PRELUDE = auto()
    """Outside the repository, with stubs for some of its names."""
    EXTERNAL = auto()
    MISSING = auto()
    """It can only be the repository's, and no such module exists."""


class Module(NamedTuple):
    key: str
    """Unique within the family. For a module from outside, the name that people know it by."""
    origin: Origin
    files: tuple[str, ...] = ()
    """The files whose exports are its members."""
    name: str = ""
    """What it calls itself, where an import binds that name."""


class Distribution(NamedTuple):
    """What other projects install to get a file."""

    name: str
    """As their manifests have it. Empty if no manifest here names it."""
    word: str
    """An identifier that each file which imports from it holds."""


class ModuleMap(ABC):
    """How one family's files find each other in one snapshot. It should do its work lazily."""

    earlier: Files | None = None
    """In a review's head, the base. What only the repository supplied there is missing, not external, once it goes."""
    frameworks: Frameworks = ()

    def __init__(self, files: Files) -> None:
        self.files = files

    @abstractmethod
    def resolve(self, importer: str, specifier: str) -> Module:
        """Return the module that a `ModuleRef` in this file means."""

    @abstractmethod
    def surroundings(self, path: str, space: int) -> Sequence[Module]:
        """Return the modules whose names a file sees with no import, nearest first, the prelude's globals last.

        Those of the repository come before the file's wildcards, as a package's other files do.
        """

    @abstractmethod
    def importers(self, path: str) -> Collection[str]:
        """Return every source that may import this file's module, without parsing. Extra ones do no harm."""

    def offered(self, importer: str, specifier: str) -> Module | None:
        """Return the module that a file of another project gets for a specifier, once these files are installed.

        It is None if the specifier names none of their packages. `importer` is a path of that other project.
        """
        return None

    def leaving_import(self, module: Module, child: Module) -> tuple[str, str] | None:
        """Return the importer and specifier to put to `offered`, where an external `child` is another package."""
        return None

    def distribution(self, path: str) -> Distribution | None:
        """Return what ships a file to other projects, if anything does."""
        return None

    def required(self, importer: str, name: str) -> str | None:
        """Return the version of a distribution that a file's project asks for: "" for any, None if it does not ask."""
        return None

    def may_have(self, importer: str, module: Module, name: str) -> bool:
        """Return whether what an importer gets may have a name that the module's files lack, or be another module."""
        return False

    def may_gain_files(self, path: str) -> bool:
        """Return whether a build may add files that git ignores to this file's package."""
        return False

    def is_stray(self, path: str) -> bool:
        """Return whether no build takes in a file, as with a snippet that a document or a test quotes."""
        return False

    def is_stub(self, path: str) -> bool:
        """Return whether a file only describes code, which may have more than it says."""
        return False

    def exports_unlisted(self, path: str) -> bool:
        """Return whether other files can import the declarations that a file does not mark as exported."""
        return False

    def may_be_fragment(self, path: str) -> bool:
        """Return whether a file may be run inside other code, which gives it names that it does not import."""
        return False

    def has_submodule(self, path: str, name: str) -> bool:
        """Return whether importing some module binds it under this name in the file's own scope."""
        return False

    def may_import(self, user: str, path: str) -> bool:
        """Return whether one of a file's `importers` still may be one once its text is read, though not parsed."""
        return True

    def may_hold_module(self, user: str, path: str) -> bool:
        """Return whether an importer may bind a file's module itself, and so offer it to its own importers."""
        return True

    def child(self, module: Module, name: str) -> Module | None:
        """Return the submodule that is a member of a module without a binding for it."""
        return None

    def may_be_supplied(self, path: str, name: str) -> bool:
        """Return whether a build tool may give a file a bare name or a module that the repository lacks."""
        return False

    def checks_null(self, path: str) -> bool:
        """Return whether the project has its compiler keep null out of the types that do not list it."""
        return False

    def is_unchecked(self, path: str) -> bool:
        """Return whether the project keeps its compiler from checking a file, so that a wrong type fails nothing."""
        return False

    def may_be_shadowed(self, importer: str, path: str) -> bool:
        """Return whether an importer may, by its own code, get another module in place of this one."""
        return False

    def checks_templates(self, path: str) -> bool:
        """Return whether the project has a compiler hold this file's markup to the declared types."""
        return False

    def supplier(self, module: Module, space: int) -> Module | None:
        """Return further files whose names in one namespace are a module's members, such as exported macros."""
        return None

    def extenders(self, path: str) -> Collection[str] | None:
        """Return the files that may extend a type defined in this one. None means any of the family."""
        return None

    def paths_ending(self, name: str) -> list[str]:
        """Return the files whose path is this one, or ends in a slash and this one."""
        alike = self._by_file_name.get(name.rpartition("/")[2], ())
        return sorted(path for path in alike if f"/{path}".endswith(f"/{name}"))

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.files.paths:
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    def project(self, path: str) -> str:
        """Return the folder of the unit that this file is built in: its crate, Go module or package."""
        return ""

    def shares_package(self, user: str, definer: str) -> bool:
        """Return whether one file may use another's names of `PACKAGE` visibility."""
        return True

    def configures(self, path: str) -> bool:
        """Return whether a change to this file can alter what specifiers mean in other files."""
        return False

    def layout(self, manifest: str) -> Sequence[str] | None:
        """Return all that a manifest says of where the repository's modules lie, or None if that is not told apart."""
        return None

    def writer(self, path: str) -> Writer:
        """Return what edits a file's names and imports. Few reviews need one, so it is imported on demand."""
        from reviewbot.languages.writing import Writer

        return Writer(self.files, path)

    def brings_outside_code(self, path: str, added: str) -> bool:
        """Return whether lines that a file gains may supply names which the repository's own sources no longer do."""
        return False

    def manifest_error(self, path: str) -> str:
        """Return why a file that `configures` imports cannot be parsed, or "" if it can."""
        return ""


class Layout(Struct, frozen=True):
    """Which differences between two syntax trees are no change to the code."""

    ignored: frozenset[str] = frozenset()
    """Node types that say nothing which the tree's shape does not: commas, semicolons, quotes. Comments always are."""
    transparent: frozenset[str] = frozenset()
    """Node types that only wrap their named children, as parentheses do."""
    canonical: Callable[[Node], bytes | None] | None = None
    """What stands for a whole named node: b"" for a docstring, one spelling for a string. None to look inside it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    """One dialect. The dialects of a family, such as TypeScript and JSX, import each other."""

    name: str
    family: str
    traits: LanguageTraits
    parse: Callable[[bytes], Tree]
    """From UTF-8 with LF line ends. It may repair what the grammar rejects, keeping every position."""
    extract: Callable[..., FileFacts]
    """From a tree and its source. A family that has frameworks also takes them, as `frameworks`."""
    modules: Callable[[Files], ModuleMap]
    is_test_file: Callable[[str], bool]
    other_traits: Mapping[str, LanguageTraits] = field(default_factory=dict)
    """Those of a file whose facts name another dialect, as a component's script may."""
    searched_text: Callable[[bytes], bytes] | None = None
    """Gives the text that stands for a file in word searches, where its sites spell names that it does not hold."""
    test_commands: Callable[[list[TestCase], Files], Iterable[Command]] | None = None
    is_code: bool = True
    """False for a language of documents."""
    is_template: bool = False
    """Its family's code renders it, and never names what it defines. Another family may render such a file too."""
    docstring: Pattern[str] | None = None
    """Matches a string that documents the body which it opens, with the text as its last group."""
    standard_modules: Collection[str] | None = None
    """The standard library's top-level modules, where the prelude does not list them all."""
    manifest_names_package: bool = True
    """Documents spell a module's path from the name in its manifest, rather than from its folders."""
    folder_is_module: bool = False
    file_named_after_type: bool = False
    """A top-level type must be in the file of its name."""
    special_names: str = ""
    """A pattern for the names that the language, its runtime or its standard library gives a meaning of its own,
    beyond the grammar's keywords. `rename` treats them with caution."""
    layout: Layout = field(default_factory=Layout)
    body_syntax: BodySyntax | None = None
    """Without it, two bodies are only known to differ."""
    prelude: Path | None = None
    """A folder of stubs, written in the language itself."""
