"""The whole graph as nodes and edges, one file at a time."""

from collections.abc import Iterator, Mapping

from reviewbot.facts import Call, Kind, Role
from reviewbot.graph.graph import Graph, Usage
from reviewbot.graph.model import MODULE_PREFIX, Edge, EdgeType, FileNode, ModuleNode, Node, SymbolNode
from reviewbot.resolve.resolution import CONFIDENT, Evidence
from reviewbot.resolve.source import Def, Source

_EDGE_TYPES: dict[Role, EdgeType] = {
    Role.CALL: "CALLS",
    Role.REFERENCE: "REFERENCES",
    Role.WRITE: "REFERENCES",
    Role.IMPORT: "IMPORTS",
    Role.INHERIT: "INHERITS",
}
_BUILT = frozenset({Kind.CLASS, Kind.INTERFACE, Kind.ENUM, Kind.ALIAS, Kind.VARIANT})
_SYNTAX = "syntax"
_HIERARCHY = "hierarchy"
_HIERARCHY_CONFIDENCE = 0.85


def export(graph: Graph, blobs: Mapping[str, str]) -> Iterator[Node | Edge]:
    modules: set[str] = set()
    for source in graph.resolver.sources(graph.files.sources):
        yield from nodes_of(source, blobs[source.path])
        for edge in edges_of(graph, source):
            if edge.target_line is None and edge.target.startswith(MODULE_PREFIX) and edge.target not in modules:
                modules.add(edge.target)
                yield ModuleNode(edge.target, edge.target.removeprefix(MODULE_PREFIX))
            yield edge


def nodes_of(source: Source, blob: str) -> Iterator[Node]:
    yield FileNode(source.path, source.path, source.language.name, blob)
    for definitions in symbols_by_name(source).values():
        yield symbol_node(definitions)


def symbol_node(definitions: list[Def]) -> SymbolNode:
    """The node of the definitions that share one ID."""
    first = definitions[0]
    last_line = max(definition.data.end_line for definition in definitions)
    kind = first.kind.name.lower()
    return SymbolNode(
        first.id, first.path, first.name, first.qualified_name, kind, first.data.start_line, last_line,
        first.data.signature,
    )  # fmt: skip


def edges_of(graph: Graph, source: Source) -> Iterator[Edge]:
    """The edges that start in one file."""
    for definitions in symbols_by_name(source).values():
        yield _structure_edge(graph, definitions[0])
        for definition in definitions:
            yield from override_edges(graph, definition)
    for usage in () if graph.files.is_generated(source.path) else graph.usages(source):
        if usage.resolution.evidence:
            yield from usage_edges(usage)


def _structure_edge(graph: Graph, definition: Def) -> Edge:
    """A file DEFINES what stands at its top, and a symbol CONTAINS its members, wherever they are written."""
    parent, line = definition.parent, definition.data.line
    if parent and parent.kind is Kind.EXTENSION:
        extended = graph.resolver.hierarchy.type_of(parent)
        parent = extended if extended and not extended.source.in_prelude else parent
    holder = parent.symbol if parent else None
    kind: EdgeType = "CONTAINS" if holder and holder.index else "DEFINES"
    start = holder.id if holder and holder.index else definition.path
    return Edge(kind, start, definition.id, definition.path, line, line, 1.0, False, _SYNTAX, definition.data.column)


def override_edges(graph: Graph, member: Def) -> Iterator[Edge]:
    data = member.data
    for base in graph.resolver.overrides.overridden(member):
        if not base.source.in_prelude:
            yield Edge(
                "OVERRIDES", member.id, base.id, member.path, data.line, base.data.line,
                _HIERARCHY_CONFIDENCE, False, _HIERARCHY, data.column,
            )  # fmt: skip


def usage_edges(usage: Usage) -> Iterator[Edge]:
    """One edge for each target of a site, and a reference to each symbol that it names on the way."""
    source, site, resolution = usage
    kind, caller = _edge_type(usage), usage.caller.id
    confidence = round(resolution.confidence, 4)
    ambiguous, evidence = confidence < CONFIDENT, str(resolution.evidence or Evidence.IMPORT)
    path, line, column = source.path, site.line, site.column
    if resolution.module:
        yield Edge(
            kind, caller, MODULE_PREFIX + resolution.module.key, path, line, None, confidence, False, evidence, column
        )
    for target in resolution.targets:
        yield Edge(kind, caller, target.id, path, line, target.data.line, confidence, ambiguous, evidence, column)
    for passed in resolution.through:
        yield Edge(
            "REFERENCES", caller, passed.id, path, line, passed.data.line, confidence, ambiguous, evidence, column
        )


def _edge_type(usage: Usage) -> EdgeType:
    """A struct literal or a conversion names a type and calls nothing."""
    call, rules = usage.source.expressions[usage.site.expression], usage.source.rules
    if usage.site.role is Role.CALL and type(call) is Call:
        builds = call.fields or rules.calling_type_converts
        if builds and all(target.kind in _BUILT for target in usage.resolution.targets) and not rules.structural_types:
            return "REFERENCES"
    return _EDGE_TYPES[usage.site.role]


def symbols_by_name(source: Source) -> dict[str, list[Def]]:
    """By qualified name: the definitions that make up each node."""
    grouped: dict[str, list[Def]] = {}
    for definition in source.definitions:
        if definition.is_symbol:
            grouped.setdefault(definition.qualified_name, []).append(definition)
    return grouped
