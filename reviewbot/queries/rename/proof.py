"""Checks that every use of the old and the new name means the same after a rename as before."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from reviewbot.editing.rewrite import Rewrite
from reviewbot.facts import Binder, Flag, Key, Kind, Role, Space, Visibility
from reviewbot.git.snapshot import Snapshot
from reviewbot.languages.packed import Facts
from reviewbot.queries.answers import QueryError
from reviewbot.queries.workspace import View
from reviewbot.resolve.arguments import Invalid
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.resolution import CONFIDENT, Status
from reviewbot.resolve.source import TYPES, Def
from reviewbot.resolve.values import Instance

_Meaning = tuple[str, int, object]
"""A path, a line, and what something on that line means."""


def refuse_collision(view: View, family: list[Def], new_name: str) -> None:
    """Raise if the new name is defined in the same scope, even where nothing uses either definition."""
    resolver = view.graph.resolver
    for member in family:
        source = member.source
        own = [binding for binding in source.facts.bindings if binding.definition == member.index]
        places = [(source, binding.scope, binding.space) for binding in own]
        if member.holder and (holder := resolver.hierarchy.type_of(member.holder)) and holder.kind in TYPES:
            space = own[0].space if own else Space.ANY
            relatives = [holder, *resolver.hierarchy.supertypes(holder), *resolver.search.subtypes(holder)]
            relatives += resolver.hierarchy.extensions(holder)
            places += [(relative.source, relative.data.scope, space) for relative in relatives]
        elif member.parent is source.definitions[0] and own:
            around = source.modules.surroundings(source.path, own[0].space)
            siblings = {path for module in around for path in module.files} & {*view.files.containing(new_name)}
            places += [(other, other.facts.exports, own[0].space) for other in resolver.sources(siblings)]
        for place, scope, space in places:
            if any(binding.space & space for binding in place.bindings[scope].get(new_name, ())):
                where = "a base from outside the repository" if place.in_prelude else place.path
                raise QueryError(f"`{new_name}` is taken already, in {where}.", "Choose another name.")


def doubts_about(view: View, family: list[Def], new_name: str) -> Iterator[str]:
    """Yield the reasons why the old or the new name may matter to code that the graph does not hold."""
    source, old_name = family[0].source, family[0].name
    is_keyword = source.language.parse(b"").language.id_for_node_kind(new_name, False) is not None
    for name in (old_name, new_name):
        if re.fullmatch(source.language.special_names, name) or (is_keyword and name == new_name):
            yield f"`{name}` can have a meaning of its own in {source.language.name}."
    if (
        family[0].holder
        and family[0].data.visibility is Visibility.PUBLIC
        and _may_be_matched_by_shape(view, family[0])
    ):
        yield f"Its type may be used as another type that needs `{old_name}`, without saying so."
    if family[0].has(Flag.STORED):
        yield f"`{old_name}` is kept in a database, so it needs a migration, and names that derive from it are kept."
    for member in family:
        bindings = [binding for binding in member.source.facts.bindings if binding.name == old_name]
        scopes = {binding.scope for binding in bindings if binding.definition == member.index}
        if any(binding.binder is Binder.IMPORT and binding.scope in scopes for binding in bindings):
            yield f"{member.path} also imports a `{old_name}`, which would keep its name."
    for holder in dict.fromkeys(member.holder for member in family if member.holder):
        # Where a compiler knows the base, it is the base's methods that matter, and not a field of the same name.
        is_exposed = holder.source.traits.members.dynamic_members or family[0].kind is not Kind.FIELD
        bases = view.graph.resolver.hierarchy.lineage(Instance(holder)) if holder.kind in TYPES and is_exposed else ()
        if any(base.definition is None for base in bases):
            yield f"`{holder.name}` has a base that cannot be read, which may use `{old_name}` or `{new_name}`."


def _may_be_matched_by_shape(view: View, member: Def) -> bool:
    """Return whether a member may make its type fit an interface that the type does not name, here or outside."""
    types = member.source.traits.types
    if not types.structural_types:
        return types.implicit_interfaces and member.kind is Kind.METHOD
    sources = view.graph.resolver.sources(view.files.containing(member.name))
    holders = (other.holder for source in sources for other in source.symbols.get(member.name, ()))
    return any(holder and holder.kind is Kind.INTERFACE for holder in holders)


def prove(view: View, rewrites: list[Rewrite], old: str, new: str) -> None:
    """Resolve the edited code in memory, and raise unless it parses as before and both names mean what they did."""
    objects, moves = view.snapshot.objects, {rewrite.path: rewrite.new_path for rewrite in rewrites}
    blobs = {path: blob for path, blob in view.snapshot.blobs.items() if path not in moves}
    blobs |= {rewrite.new_path: objects.add(rewrite.after) for rewrite in rewrites}
    after = Graph(view.workspace.index.files(Snapshot(objects, None, blobs)))
    for rewrite in rewrites:
        was, now = view.files.facts(rewrite.path), after.files.facts(rewrite.new_path)
        if was is None or now is None or len(now.errors) > len(was.errors):
            raise QueryError(f"With `{new}`, {rewrite.path} has a syntax error.", "Choose a name that is no keyword.")
        if _count_bound(now, (old, new)) < _count_bound(was, (old, new)):
            raise QueryError(f"`{new}` is taken already, in {rewrite.path}.", "Choose another name.")
        for before_edit, after_edit in zip(was.definitions, now.definitions, strict=False):
            if before_edit.name == old and after_edit.visibility > before_edit.visibility:
                raise QueryError(f"`{new}` would not be exported, as `{old}` is.", "Choose a name that is.")
    paths = {path for name in (old, new) for path in view.files.containing(name.lstrip("#"))} | moves.keys()
    before = Counter(_meanings(view.graph, paths, (old, new), moves))
    afterwards = Counter(_meanings(after, {moves.get(path, path) for path in paths}, (old, new), {}))
    if differing := sorted({meaning[:2] for meaning in (before - afterwards) + (afterwards - before)}):
        back = {new_path: path for path, new_path in moves.items()}
        lines = [f"{path}:{line}: {view.quote(back.get(path, path), line)}" for path, line in differing[:5]]
        raise QueryError(
            "\n  ".join([f"With `{new}` for `{old}`, these lines would mean something else:", *lines]),
            "Choose another name, or edit those lines first.",
        )


def _count_bound(facts: Facts, names: tuple[str, str]) -> int:
    """Count the distinct names in each scope. The count falls if a rename makes two of them one."""
    return len({(bound.scope, bound.space, bound.name) for bound in facts.bindings if bound.name in names})


def _meanings(graph: Graph, paths: set[str], names: tuple[str, str], moves: Mapping[str, str]) -> Iterator[_Meaning]:
    """Yield what each use and definition of these names means. A definition is identified by its line, which stays."""

    def place(definition: Def) -> tuple[str, int]:
        return moves.get(definition.path, definition.path), definition.data.line

    for source in graph.resolver.sources(paths):
        path = moves.get(source.path, source.path)
        keyed = [site for site in source.facts.sites if type(source.expressions[site.expression]) is Key]
        for site in (*(site for name in names for site in source.sites.get(name, ())), *keyed):
            resolution = graph.usage(source, site).resolution
            if graph.resolver.fitting.hidden(source, site, resolution):
                yield path, site.line, "hidden"
            if resolution.status is Status.MISSING:
                yield path, site.line, "missing"
            elif resolution.confidence >= CONFIDENT:
                yield from ((path, site.line, place(target)) for target in (*resolution.targets, *resolution.through))
        for member in (symbol for name in names for symbol in source.symbols.get(name, ())):
            yield from ((path, member.data.line, place(base)) for base in graph.resolver.overrides.overridden(member))
        for definition in (definition for name in names for definition in source.symbols.get(name, ())):
            yield path, definition.data.line, (definition.kind, definition.is_test)
        for site in source.facts.sites:
            arguments = getattr(source.expressions[site.expression], "arguments", ()) if site.role is Role.CALL else ()
            is_keyed = any(getattr(argument, "keyword", "") in names for argument in arguments)
            if is_keyed and isinstance(graph.resolver.fit(source, site), Invalid):
                yield path, site.line, "invalid"
