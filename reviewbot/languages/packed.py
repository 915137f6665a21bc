"""A file's facts as they are cached and read: in small pieces, with the tables that lead to the right piece."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Final

from msgspec import Raw, Struct
from msgspec.msgpack import Decoder

from reviewbot.facts import NONE, Binding, Definition, Expression, FileFacts, Site
from reviewbot.languages.records import ByName, Filled, Records, lazy_records

PIECE: Final = 8
"""How many records are decoded together."""
EDGE: Final = "I"
Alias = tuple[int, str, int, int]
"""A binding's scope, name and place among those of its name there, and the expression that spells what it holds."""


class Pieces(Struct, array_like=True, gc=False):
    """Values that are encoded one after another, so that each can be decoded alone."""

    count: int
    """Of the records in them."""
    data: memoryview
    edges: memoryview
    """Where each starts, and where the last ends, as an array of `EDGE`."""


class Packed(Struct, array_like=True, gc=False):
    rest: FileFacts
    """Without its definitions, bindings, expressions and sites."""
    definitions: Pieces
    expressions: Pieces
    sites: Pieces
    bindings: Pieces
    """For each scope, its bindings by name, in order of their start."""
    symbols: Raw
    """The indexes of the definitions that are symbols, by name."""
    spelled: Raw
    """The indexes of the sites, by the name that they spell."""
    aliases: Raw
    """Each `Alias`, by the name that it holds. A module's is ""."""
    derived: Raw
    """The index of each type that has bases, with the names that those spell."""
    extensions: list[int]
    demands: Raw
    marks: Raw


_PACKED = Decoder(Packed)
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
        self._packed = packed = _PACKED.decode(data)
        rest = packed.rest
        self.definitions: Records[Definition] = _records(packed.definitions, _DEFINITIONS)
        self.expressions: Records[Expression] = _records(packed.expressions, _EXPRESSIONS)
        self.sites: Records[Site] = _records(packed.sites, _SITES)
        self.bound: Filled[int, dict[str, list[Binding]]] = Filled(_Unpacker(packed.bindings, _BINDINGS).whole)
        self.bound[NONE] = {}
        """By scope, then by name, in order of their start."""
        self.scopes, self.wildcards, self.extensions = rest.scopes, rest.wildcards, packed.extensions
        self.exports, self.starred, self.package = rest.exports, rest.starred, rest.package
        self.altered, self.provided, self.mounts = rest.altered, rest.provided, rest.mounts
        self.dialect = rest.dialect
        self.tested, self.unhandled, self.errors, self.markers = rest.tested, rest.unhandled, rest.errors, rest.markers

    @cached_property
    def bindings(self) -> list[Binding]:
        """Return all bindings, scope by scope."""
        return [
            binding for scope in range(len(self.scopes)) for named in self.bound[scope].values() for binding in named
        ]

    @cached_property
    def demands(self) -> list[Site]:
        return _SITES.decode(self._packed.demands)

    @cached_property
    def marks(self) -> dict[int, str]:
        return _MARKS.decode(self._packed.marks)

    @cached_property
    def symbols(self) -> dict[str, tuple[int, ...]]:
        return _INDEXES.decode(self._packed.symbols)

    @cached_property
    def spelled(self) -> ByName[Site]:
        return ByName(_INDEXES.decode(self._packed.spelled), self.sites.__getitem__)

    @cached_property
    def aliases(self) -> ByName[tuple[Binding, int]]:
        bound = self.bound
        return ByName(_ALIASES.decode(self._packed.aliases), lambda at: (bound[at[0]][at[1]][at[2]], at[3]))

    @cached_property
    def derived(self) -> list[tuple[int, tuple[str, ...]]]:
        return _DERIVED.decode(self._packed.derived)


def _records(packed: Pieces, decoder: Decoder[list[Any]]) -> Records[Any]:
    return lazy_records(packed.count, _Unpacker(packed, decoder).around)


class _Unpacker:
    __slots__ = ("_data", "_decode", "_edges")

    def __init__(self, packed: Pieces, decoder: Decoder[Any]) -> None:
        self._data, self._edges, self._decode = packed.data, packed.edges.cast(EDGE), decoder.decode

    def whole(self, number: int) -> Any:
        return self._decode(self._data[self._edges[number] : self._edges[number + 1]])

    def around(self, index: int) -> Iterator[tuple[int, Any]]:
        return enumerate(self.whole(index // PIECE), index - index % PIECE)
