"""Who imports a module: one from outside the repository, or one of its files."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from reviewbot.facts import NONE, Member, ModuleRef, Site
from reviewbot.languages.language import Module, Origin
from reviewbot.queries.answers import LIMIT, Links
from reviewbot.queries.naming import checked
from reviewbot.queries.walks import listing
from reviewbot.queries.workspace import View
from reviewbot.resolve.graph.model import MODULE_PREFIX, Edge
from reviewbot.resolve.resolution import Evidence, Usage
from reviewbot.resolve.source import Source

_CONFIDENCE = 0.9


def importers(view: View, module: str, *, limit: int = LIMIT) -> Links:
    """List the imports of a module or its submodules, with one edge for each line."""
    name = checked(module).removeprefix(MODULE_PREFIX)
    if own := view.graph.source(name):
        imports = _imports(view, own.modules.importers(name))
        edges = [_edge(usage, name) for usage, found, _ in imports if name in found.files or _uses(usage, own)]
        return view.with_commit_and_gaps(listing(view, name, _once_a_line(edges), limit))
    words = re.findall(r"\w+", name)
    edges, seen = [], set()
    for usage, found, written in _imports(view, view.files.containing(words[0]) if words else ()):
        seen.add(found.key)
        if any(_is_within(spelling, name) for spelling in (found.key, *written)):
            outside = found.origin is not Origin.REPOSITORY
            edges.append(_edge(usage, MODULE_PREFIX + found.key if outside else found.key))
    answer = listing(view, MODULE_PREFIX + name, _once_a_line(edges), limit)
    if not edges:
        seen = seen or {found.key for _, found, _ in _imports(view, view.files.sources)}
        if near := get_close_matches(name, seen, n=5):
            answer.notices.append(f"Nothing imports `{name}`. Near names: {', '.join(near)}")
    return view.with_commit_and_gaps(answer)


def _imports(view: View, paths: Iterable[str]) -> Iterator[tuple[Usage, Module, list[str]]]:
    """Yield each import, with its module and the full spellings of what it imports."""
    for source in view.graph.resolver.sources(paths):
        for site in source.facts.import_sites:
            if steps := _steps(source, site):
                module = source.modules.resolve(source.path, steps[0])
                yield view.graph.usage(source, site), module, [".".join(steps), "::".join([module.key, *steps[1:]])]


def _steps(source: Source, site: Site) -> list[str]:
    index, names = source.subject(site), list[str]()
    while index != NONE and type(member := source.expressions[index]) is Member:
        index, names = member.owner, [member.name, *names]
    root = source.expressions[index] if index != NONE else None
    return [root.specifier, *names] if type(root) is ModuleRef else []


def _uses(usage: Usage, source: Source) -> bool:
    return any(target.source is source for target in usage.resolution.targets)


def _is_within(spelling: str, name: str) -> bool:
    spelling = spelling.removeprefix("node:")
    return spelling == name or spelling.startswith((f"{name}.", f"{name}/", f"{name}::"))


def _edge(usage: Usage, target: str) -> Edge:
    source, site, _ = usage
    return Edge(
        "IMPORTS", usage.caller.id, target, source.path, site.line, None, _CONFIDENCE, False, str(Evidence.IMPORT),
        site.column,
    )  # fmt: skip


def _once_a_line(edges: list[Edge]) -> list[Edge]:
    return list({(edge.path, edge.line, edge.target): edge for edge in reversed(edges)}.values())
