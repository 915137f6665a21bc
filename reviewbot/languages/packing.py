"""From an extractor's facts to their packed form."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import attrgetter

from msgspec import Raw
from msgspec.msgpack import Encoder, encode
from msgspec.structs import replace
from zstandard import ZstdCompressor

from reviewbot.facts import (
    NONE,
    NOT_SYMBOLS,
    Apply,
    Binder,
    Binding,
    FileFacts,
    Key,
    Kind,
    Member,
    ModuleRef,
    Name,
    Role,
    ScopeKind,
)
from reviewbot.languages.packed import EDGE, PIECE, Alias, Packed, PackedCode, Pieces
from reviewbot.languages.spelling import Speller

_ENCODER = Encoder()
_SPELLING = frozenset({Name, Member, Apply, ModuleRef})


def pack(facts: FileFacts) -> bytes:
    speller = Speller(facts.expressions)
    bound: list[dict[str, list[Binding]]] = [{} for _ in facts.scopes]
    places = {}
    for binding in sorted(facts.bindings, key=attrgetter("start")):
        same_name = bound[binding.scope].setdefault(binding.name, [])
        places[id(binding)] = len(same_name)
        same_name.append(binding)
    importing = Role.IMPORT
    code = PackedCode(
        scopes=Raw(encode(facts.scopes)),
        expressions=_pieces(facts.expressions),
        sites=_pieces(facts.sites),
        bindings=_encode_separately(bound),
        spelled=Raw(encode(_spelled(facts, speller))),
        owners=_numbers(map(attrgetter("owner"), facts.sites)),
        lines=_numbers(map(attrgetter("line"), facts.sites)),
        imports=[index for index, site in enumerate(facts.sites) if site.role is importing],
        outer_scopes=_outer_scopes(facts),
        demands=Raw(encode(facts.demands)),
        marks=Raw(encode(facts.marks)),
    )
    extension = Kind.EXTENSION
    return _compressed(
        Packed(
            rest=replace(facts, definitions=[], scopes=[], bindings=[], expressions=[], sites=[], demands=[], marks={}),
            counts=(len(facts.definitions), len(facts.expressions), len(facts.sites)),
            definitions=_pieces(facts.definitions),
            symbols=Raw(encode(_symbols(facts))),
            aliases=Raw(encode(_aliases(facts, speller, places))),
            derived=Raw(encode(_derived(facts, speller))),
            extensions=[index for index, definition in enumerate(facts.definitions) if definition.kind is extension],
            code=memoryview(_compressed(code)),
        )
    )


def _compressed(packed: Packed | PackedCode) -> bytes:
    """Return the encoded form. Compression nearly halves the cache, and its checksum shows up a damaged entry."""
    return ZstdCompressor(level=-1, write_checksum=True).compress(encode(packed))


def _pieces(records: Sequence[object]) -> Pieces:
    return _encode_separately([records[at : at + PIECE] for at in range(0, len(records), PIECE)])


def _encode_separately(values: Sequence[object]) -> Pieces:
    encoded = list(map(_ENCODER.encode, values))
    return Pieces(memoryview(b"".join(encoded)), _numbers(accumulate(map(len, encoded), initial=0)))


def _numbers(numbers: Iterable[int]) -> memoryview:
    return memoryview(array(EDGE, numbers).tobytes())


def _outer_scopes(facts: FileFacts) -> list[int]:
    of_module, importing = ScopeKind.MODULE, Binder.IMPORT
    found = {index for index, scope in enumerate(facts.scopes) if scope.kind is of_module or index == facts.exports}
    return sorted(found.union(binding.scope for binding in facts.bindings if binding.binder is importing))


def _symbols(facts: FileFacts) -> dict[str, list[int]]:
    table = defaultdict(list)
    for index, definition in enumerate(facts.definitions[1:], 1):
        if definition.name and definition.kind not in NOT_SYMBOLS:
            table[definition.name].append(index)
    return table


def _spelled(facts: FileFacts, speller: Speller) -> dict[str, list[int]]:
    table, expressions = defaultdict(list), facts.expressions
    for index, site in enumerate(facts.sites):
        written = expressions[site.expression]
        if type(written) is Member or type(written) is Name:
            table[written.name].append(index)
        elif type(written) is Key:
            table[written.space.label].append(index)
        else:
            table[speller.spelling(speller.subject(site))].append(index)
    return table


def _aliases(facts: FileFacts, speller: Speller, places: dict[int, int]) -> dict[str, list[Alias]]:
    """Return the bindings that hold only a name."""
    table, expressions, definitions = defaultdict(list), facts.expressions, facts.definitions
    defining, alias = Binder.DEFINITION, Kind.ALIAS
    for binding in facts.bindings:
        index = binding.value
        if binding.binder is defining and definitions[binding.definition].kind is alias:
            index = definitions[binding.definition].type
        if index != NONE and type(expressions[index]) in _SPELLING:
            index = speller.without_type_arguments(index)
            if (name := speller.spelling(index)) or (index != NONE and type(expressions[index]) is ModuleRef):
                table[name].append((binding.scope, binding.name, places[id(binding)], index))
    return table


def _derived(facts: FileFacts, speller: Speller) -> list[tuple[int, list[str]]]:
    return [
        (index, [speller.spelling(speller.without_type_arguments(base.type)) for base in definition.bases])
        for index, definition in enumerate(facts.definitions)
        if definition.bases and definition.kind is not Kind.OBJECT
    ]
