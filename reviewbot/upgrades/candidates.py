"""Finds the moves of packages that the repository imports. Only those are fetched."""

import re
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from reviewbot.git.snapshot import Snapshot
from reviewbot.languages.language import Origin
from reviewbot.resolve.graph.graph import Graph
from reviewbot.text import decode
from reviewbot.upgrades.ecosystem import Ecosystem
from reviewbot.upgrades.moves import Move, find_moves
from reviewbot.upgrades.privacy import Privacy


class Candidate(NamedTuple):
    ecosystem: Ecosystem
    move: Move
    importers: list[str]
    specifiers: set[str]
    """Those by which the importers seem to name the package."""
    manifests: list[str]
    """The ecosystem's changed files."""

    @property
    def priority(self) -> tuple[int, int, str]:
        """Return a sort key: major upgrades first, and then those with the most importers."""
        old, new = (re.findall(r"\d+", pin.version or pin.range) for pin in (self.move.old, self.move.new))
        shared = next((at for at, (was, now) in enumerate(zip(old, new, strict=False)) if was != now), len(old))
        return shared - (shared > 0 and old[0] == "0"), -len(self.importers), self.move.new.name


def find_candidates(
    name: str, manifests: list[str], base: Snapshot, head: Snapshot, graph: Graph, root: Path | None
) -> list[Candidate]:
    """Return the candidates of the ecosystem of this name. `graph` is the head's, and `root` the working tree."""
    ecosystem: Ecosystem = import_module(f"{__package__}.{name}").ECOSYSTEM
    earlier, pins = ecosystem.pins(base), ecosystem.pins(head)
    moves, privacy = find_moves(ecosystem, earlier, pins, manifests), Privacy(ecosystem, earlier, pins, root)
    holders = _holders(ecosystem, head, graph) if moves else {}
    found = []
    for move in moves:
        pinned = {package for folder in move.folders for package in pins.at(folder)}
        imports = [
            (path, specifier)
            for specifier, paths in holders.items()
            if ecosystem.supplies(move.new.name, specifier, pinned)
            for path in paths
            if _is_external(graph, path, specifier) and move.governs(path, pins)
        ]
        if imports:
            importers, specifiers = sorted({path for path, _ in imports}), {specifier for _, specifier in imports}
            move.private_by = privacy.private_by(move)
            found.append(Candidate(ecosystem, move, importers, specifiers, manifests))
    return found


def _holders(ecosystem: Ecosystem, head: Snapshot, graph: Graph) -> dict[str, list[str]]:
    """Return, for each specifier in the sources of an ecosystem's languages, the files that hold it."""
    languages = {path: graph.files.language(path) for path in graph.files.sources}
    paths = [path for path, language in languages.items() if language and language.family == ecosystem.family]
    found: dict[str, list[str]] = {}
    for path, data in head.read_many(paths):
        for specifier in ecosystem.specifiers(decode(data) or ""):
            found.setdefault(specifier, []).append(path)
    return found


def _is_external(graph: Graph, path: str, specifier: str) -> bool:
    language = graph.files.language(path)
    origin = graph.resolver.module_map(language).resolve(path, specifier).origin if language else None
    return origin in (Origin.EXTERNAL, Origin.PRELUDE) and not graph.files.is_generated(path)
