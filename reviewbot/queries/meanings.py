"""Resolves the names on one line of a source."""

import re

from reviewbot.queries.answers import Meant
from reviewbot.queries.workspace import View
from reviewbot.resolve.graph.export import usage_edges

_NAME = re.compile(r"#?[\w$]+")


def meanings_at(view: View, path: str, line: int, column: int | None) -> list[Meant]:
    if not (source := view.graph.source(path)):
        return []
    names = names_at(view, path, line, column)
    found: dict[tuple[int, str, int | None], Meant] = {}
    for definition in list(source.definitions)[1:]:
        is_here = definition.is_symbol and definition.data.line == line and definition.data.column in names
        if is_here and (node := view.live.node(definition.id)):
            meant = Meant(
                name=definition.name, node=node, line=line, confidence=1.0, ambiguous=False, evidence="syntax"
            )
            found[definition.data.column, definition.id, line] = meant
    for site in source.facts.sites:
        if site.line != line or site.column not in names:
            continue
        usage = view.graph.usage(source, site)
        edges = usage_edges(*usage) if usage.resolution.evidence else []
        # What is spelled comes first: the class, and then the constructor that its call runs.
        for edge in sorted(edges, key=lambda edge: not edge.target.endswith(names[site.column])):
            if node := view.live.node(edge.target):
                found[site.column, edge.target, edge.target_line] = Meant(
                    name=names[site.column], node=node, line=edge.target_line, confidence=edge.confidence,
                    ambiguous=edge.ambiguous, evidence=edge.evidence,
                )  # fmt: skip
    return [found[key] for key in sorted(found, key=lambda key: (found[key].ambiguous, key[0]))]


def names_at(view: View, path: str, line: int, column: int | None) -> dict[int, str]:
    """Return the names on a line by their start byte. A column counts characters from 1, and may be just past one."""
    text = view.lines(path)[line - 1]
    names: dict[int, str] = {}
    for match in _NAME.finditer(text):
        if column is None or match.start() <= column - 1 <= match.end():
            start = len(text[: match.start()].encode())
            names[start] = match[0]
            # The site of an import may start at its opening quote or its dots.
            for back in range(1, match.start() - len(text[: match.start()].rstrip("\"'`./@")) + 1):
                names.setdefault(start - back, match[0])
    return names
