"""Nodes and edges worked out on demand, for questions that need only a few files."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Protocol

from reviewbot.documents.model import INGESTED
from reviewbot.git.snapshot import Snapshot
from reviewbot.resolve.graph.export import nodes_of, override_edges, symbol_node, usage_edges
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.graph.model import MODULE_PREFIX, Edge, EdgeType, ModuleNode, Node, SymbolNode
from reviewbot.resolve.source import Def
from reviewbot.text import normalise

if TYPE_CHECKING:
    from reviewbot.documents.library import Library


class GraphReader(Protocol):
    """What `LiveGraph` and `StoredGraph` both answer."""

    @property
    def gaps(self) -> dict[str, str]: ...

    def node(self, node_id: str) -> Node | None: ...

    def symbols_in(self, path: str) -> list[SymbolNode]: ...

    def symbols_named(self, name: str) -> list[SymbolNode]: ...

    def symbols_holding(self, fragment: str) -> list[SymbolNode]: ...

    def into(self, node_id: str, types: Collection[EdgeType], least: float = 0.0) -> Iterable[Edge]: ...

    def out_of(self, node_id: str, types: Collection[EdgeType], least: float = 0.0) -> Iterable[Edge]: ...


class LiveGraph:
    """Resolves the edges of sites, overrides and mentions when they are asked for."""

    def __init__(self, graph: Graph, snapshot: Snapshot, library: Callable[[], Library]) -> None:
        self._library = library
        self._graph = graph
        self._snapshot = snapshot

    @property
    def gaps(self) -> dict[str, str]:
        return dict.fromkeys(self._graph.resolver.too_deep, "nested too deeply")

    def node(self, node_id: str) -> Node | None:
        if definitions := self._graph.definitions(node_id):
            return symbol_node(definitions)
        if node_id.startswith(MODULE_PREFIX):
            return ModuleNode(node_id, node_id.removeprefix(MODULE_PREFIX))
        nodes = self._document_nodes(node_id.partition("::")[0]) or self._nodes_in([node_id])
        return next((node for node in nodes if node.id == node_id), None)

    def symbols_in(self, path: str) -> list[SymbolNode]:
        sections = [node for node in self._document_nodes(path) if isinstance(node, SymbolNode)]
        return sections or self._symbols_in([path])

    def symbols_named(self, name: str) -> list[SymbolNode]:
        files = self._graph.files
        paths = {*files.containing(name.lstrip("#")), *files.containing(name.lower())}
        sources = self._graph.resolver.sources(paths)
        ids = dict.fromkeys(found.id for source in sources for found in source.symbols.get(name, ()))
        return [symbol_node(self._graph.definitions(symbol)) for symbol in ids]

    def symbols_holding(self, fragment: str) -> list[SymbolNode]:
        """Return the symbols whose name contains this text, in any case. Only files with it are parsed."""
        fragment, paths = fragment.lower(), self._graph.files.sources
        if fragment and fragment.isascii():
            needle = fragment.encode()
            texts = self._snapshot.read_many(paths)
            paths = [path for path, data in texts if needle in (normalise(data) or b"").lower()]
        return [symbol for symbol in self._symbols_in(paths) if fragment in symbol.name.lower()]

    def into(self, node_id: str, types: Collection[EdgeType], least: float = 0.0) -> Iterable[Edge]:
        graph, edges = self._graph, list[Edge]()
        for definition in graph.definitions(node_id):
            if "MENTIONS" in types:
                from reviewbot.documents.edges import to_symbol

                edges += to_symbol(self._library(), definition)
            if not set(types) <= {"OVERRIDES", "MENTIONS"}:
                edges += (edge for usage in graph.users(definition) for edge in usage_edges(*usage))
            if "OVERRIDES" in types:
                overriders = graph.resolver.overrides.overriders(definition)
                edges += (edge for overrider in overriders for edge in override_edges(graph, overrider))
        return _chosen((edge for edge in edges if edge.target == node_id), types, least)

    def out_of(self, node_id: str, types: Collection[EdgeType], least: float = 0.0) -> Iterable[Edge]:
        definitions = self._graph.definitions(node_id)
        return _chosen(
            (edge for definition in definitions for edge in self._edges_from(definition, types)), types, least
        )

    def _edges_from(self, definition: Def, types: Collection[EdgeType]) -> Iterator[Edge]:
        graph = self._graph
        yield from override_edges(graph, definition)
        if set(types) != {"OVERRIDES"} and not graph.files.is_generated(definition.path):
            source = definition.source
            own = source.sites_by_symbol.get(definition, ())
            for usage in (graph.usage(source, site) for site in own):
                if usage.resolution.evidence:
                    yield from usage_edges(*usage)

    def _document_nodes(self, path: str) -> list[Node]:
        """Return the nodes of a document that is not a source, such as reStructuredText or an ingested file."""
        if path in self._graph.files.sources or not (path in self._snapshot.blobs or path.startswith(INGESTED)):
            return []
        from reviewbot.documents import edges

        library = self._library()
        sections = library.outline(document).sections if (document := library.documents.get(path)) else []
        ids = dict.fromkeys([path, *(f"{path}::{section.qualified_name}" for section in sections)])
        return [node for node_id in ids if (node := edges.node(library, node_id))]

    def _symbols_in(self, paths: Iterable[str]) -> list[SymbolNode]:
        return [node for node in self._nodes_in(paths) if isinstance(node, SymbolNode)]

    def _nodes_in(self, paths: Iterable[str]) -> Iterator[Node]:
        blobs = self._snapshot.blobs
        for source in self._graph.resolver.sources(path for path in paths if path in blobs):
            yield from nodes_of(source, blobs[source.path])


def edge_order(edge: Edge) -> tuple[float, str, int, int, str, str, str, int]:
    return (
        -edge.confidence, edge.path, edge.line, edge.column, edge.type, edge.source, edge.target, edge.target_line or 0
    )  # fmt: skip


def _chosen(edges: Iterable[Edge], types: Collection[EdgeType], least: float) -> list[Edge]:
    return sorted({edge for edge in edges if edge.type in types and edge.confidence >= least}, key=edge_order)
