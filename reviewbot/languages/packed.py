"""A file's facts as they are cached and read: in small pieces, with the tables that lead to the right piece."""

import struct
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Final, TypeVar

from msgspec import Raw, Struct
from msgspec.msgpack import Decoder
from zstandard import decompress

from reviewbot.facts import NONE, Binding, Definition, Expression, FileFacts, Scope, Site
from reviewbot.languages.records import Filled, Indexed, Records, lazy_records

PIECE: Final = 8
"""How many records are decoded together."""
EDGE: Final = "I"
_TWO_EDGES = struct.Struct(EDGE * 2)
_Record = TypeVar("_Record")
Alias = tuple[int, str, int, int]
"""A binding's scope, name and place among those of its name there, and the expression that spells what it holds."""


class Pieces(Struct, array_like=True, gc=False):
    """Values that are encoded one after another, so that each can be decoded alone."""

    data: memoryview
    edges: memoryview
    """Where each starts, and where the last ends, as an array of `EDGE`."""


class Packed(Struct, array_like=True, gc=False):
    """What a search asks of every file that holds a word."""

    rest: FileFacts
    """Without the records that are packed."""
    counts: tuple[int, int, int]
    """Of the definitions, expressions and sites."""
    definitions: Pieces
    symbols: Raw
    """The indexes of the definitions that are symbols, by name."""
    aliases: Raw
    """Each `Alias`, by the name that it holds. A module's is ""."""
    derived: Raw
    """The index of each type that has bases, with the names that those spell."""
    extensions: list[int]
    code: memoryview
    """Its `PackedCode`, compressed. That is four fifths of the facts, and most files that are opened never need it."""


class PackedCode(Struct, array_like=True, gc=False):
    scopes: Raw
    expressions: Pieces
    sites: Pieces
    bindings: Pieces
    """For each scope, its bindings by name, in order of their start."""
    spelled: Raw
    """The indexes of the sites, by the name that they spell."""
    owners: memoryview
    lines: memoryview
    """Those of each site, as arrays of `EDGE`, by which a few can be chosen before any is decoded."""
    imports: list[int]
    """The indexes of the sites that import."""
    outer_scopes: list[int]
    """The scopes of modules and of exports, and those that hold an import."""
    demands: Raw
    marks: Raw


_PACKED = Decoder(Packed)
_CODE = Decoder(PackedCode)
_SCOPES = Decoder(list[Scope])
_DEFINITIONS = Decoder(list[Definition])
_EXPRESSIONS = Decoder(list[Expression])
_SITES = Decoder(list[Site])
_BINDINGS = Decoder(dict[str, list[Binding]])
_INDEXES = Decoder(dict[str, tuple[int, ...]])
_ALIASES = Decoder(dict[str, tuple[Alias, ...]])
_MARKS = Decoder(dict[int, str])
_DERIVED = Decoder(list[tuple[int, tuple[str, ...]]])


class Facts:
    """It has the fields of `FileFacts`. Each record is decoded once, so its identity can serve as a key."""

    def __init__(self, data: bytes) -> None:
        self._packed = packed = _PACKED.decode(decompress(data))
        self._code = code = _Code(packed.code)
        rest, (definitions, expressions, sites) = packed.rest, packed.counts
        self.definitions: Records[Definition] = lazy_records(
            definitions, partial(_around, packed.definitions, _DEFINITIONS)
        )
        self.expressions: Records[Expression] = lazy_records(expressions, code.expressions)
        self.sites: Records[Site] = lazy_records(sites, code.sites)
        self.bound: Filled[int, dict[str, list[Binding]]] = Filled(code.bindings)
        self.bound[NONE] = {}
        """By scope, then by name, in order of their start."""
        self.wildcards, self.extensions = rest.wildcards, packed.extensions
        self.exports, self.starred, self.package = rest.exports, rest.starred, rest.package
        self.altered, self.provided, self.mounts = rest.altered, rest.provided, rest.mounts
        self.dialect = rest.dialect
        self.tested, self.unhandled, self.errors, self.markers = rest.tested, rest.unhandled, rest.errors, rest.markers

    @cached_property
    def scopes(self) -> list[Scope]:
        return _SCOPES.decode(self._code.packed.scopes)

    @cached_property
    def bindings(self) -> list[Binding]:
        """Return all bindings, scope by scope."""
        return [
            binding for scope in range(len(self.scopes)) for named in self.bound[scope].values() for binding in named
        ]

    @property
    def outer_bindings(self) -> list[Binding]:
        """Return the bindings of the scopes that a module has, exports or imports into."""
        scopes = self._code.packed.outer_scopes
        return [binding for scope in scopes for named in self.bound[scope].values() for binding in named]

    @property
    def import_sites(self) -> list[Site]:
        return [self.sites[index] for index in self._code.packed.imports]

    @property
    def site_owners(self) -> Sequence[int]:
        return self._code.packed.owners.cast(EDGE)

    @property
    def site_lines(self) -> Sequence[int]:
        return self._code.packed.lines.cast(EDGE)

    @cached_property
    def demands(self) -> list[Site]:
        return _SITES.decode(self._code.packed.demands)

    @cached_property
    def demand_lines(self) -> Sequence[int]:
        return [demand.line for demand in self.demands]

    @cached_property
    def marks(self) -> dict[int, str]:
        return _MARKS.decode(self._code.packed.marks)

    @cached_property
    def symbols(self) -> dict[str, tuple[int, ...]]:
        return _INDEXES.decode(self._packed.symbols)

    @cached_property
    def spelled(self) -> Indexed[str, Site]:
        return Indexed(_INDEXES.decode(self._code.packed.spelled), self.sites.__getitem__)

    @cached_property
    def aliases(self) -> Indexed[str, tuple[Binding, int]]:
        bound = self.bound
        return Indexed(_ALIASES.decode(self._packed.aliases), lambda at: (bound[at[0]][at[1]][at[2]], at[3]))

    @cached_property
    def derived(self) -> list[tuple[int, tuple[str, ...]]]:
        return _DERIVED.decode(self._packed.derived)


class _Code:
    """Decompresses a file's code on first need. It is apart from `Facts` so that their records form no cycle."""

    def __init__(self, data: memoryview) -> None:
        self._data = data

    @cached_property
    def packed(self) -> PackedCode:
        return _CODE.decode(decompress(self._data))

    def expressions(self, index: int) -> Iterator[tuple[int, Expression]]:
        return _around(self.packed.expressions, _EXPRESSIONS, index)

    def sites(self, index: int) -> Iterator[tuple[int, Site]]:
        return _around(self.packed.sites, _SITES, index)

    def bindings(self, scope: int) -> dict[str, list[Binding]]:
        return _piece(self.packed.bindings, _BINDINGS, scope)


def _around(pieces: Pieces, decoder: Decoder[list[_Record]], index: int) -> Iterator[tuple[int, _Record]]:
    """Return a record and the others of its piece, each after its index."""
    return enumerate(_piece(pieces, decoder, index // PIECE), index - index % PIECE)


def _piece(pieces: Pieces, decoder: Decoder[_Record], number: int) -> _Record:
    start, end = _TWO_EDGES.unpack_from(pieces.edges, number * _TWO_EDGES.size // 2)
    return decoder.decode(pieces.data[start:end])
