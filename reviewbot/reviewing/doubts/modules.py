"""What may give a module a name that none of its statements binds."""

from collections.abc import Iterator

from reviewbot.facts import NONE, Call, Kind, Member, Name, Role, Site, Space, Use
from reviewbot.resolve.doubt import Doubt, Odds, doubt
from reviewbot.resolve.resolution import Status, Usage
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.resolve.values import ModuleValue, options
from reviewbot.reviewing.spelling import label

_DEEPEST_CALL = 2


def doubts(resolver: Resolver, usage: Usage) -> Iterator[Doubt]:
    """Yield why a name that is missing from a module, or from the site's own file, may be there at run time."""
    source, site, resolution = usage
    missing = resolution.missing
    if missing and missing.is_module and _is_registered(resolver, source, missing.name):
        yield Doubt("other code registers a module under that name", odds=Odds.MEANT)
    if not missing or missing.is_module:
        return
    subject = source.subject(site)
    if type(source.expressions[subject]) is Name and source.modules.has_submodule(source.path, missing.name):
        yield doubt("importing the submodule `{}` binds that name", missing.name)
    if type(source.expressions[subject]) is Name and _is_made_by_a_write(resolver, source, missing.name):
        yield doubt("an assignment may make `{}` a global", missing.name)
    if _is_injected_variable(resolver, usage, missing.name):
        yield Doubt("the variable `{}` may hold it", (missing.name,), Odds.POSSIBLE)
    searched = list(dict.fromkeys(_searched(resolver, source, subject, set())))
    yield from module_doubts(resolver, source, missing.name, searched)


def macro_doubts(resolver: Resolver, usage: Usage) -> Iterator[Doubt]:
    """Yield a doubt about a missing type whose name is that of a function with a macro, which may define it."""
    missing, written = usage.resolution.missing, usage.subject
    if not missing or not isinstance(written, (Name, Member)) or usage.site.role is Role.IMPORT:
        return
    is_type = written.space & Space.TYPE or written.name != missing.name
    named = resolver.search.named(missing.name, usage.source) if is_type else ()
    if any(own.kind is Kind.FUNCTION and own.data.decorators for own in named):
        yield doubt("a macro on the function `{}` may define a type of that name", missing.name)


def module_doubts(resolver: Resolver, like: Source, name: str, searched: list[Source]) -> Iterator[Doubt]:
    """Yield why one of these modules may have a name at run time that it does not bind."""
    if _is_assigned(resolver, like, name, searched):
        yield doubt("other code assigns `{}` to a module", name)
    for module in searched:
        for running in _run_on_import(resolver, module):
            yield (
                doubt("{} may add names to a module", label(running))
                if running.index
                else doubt("the module may add names itself")
            )
        for holder in (member.holder for member in module.symbols.get(name, ())):
            if holder and holder.parent is module.definitions[0] and resolver.decorators.unreadable(holder):
                yield doubt("a decorator of {} may put its members in the module", label(holder))


def _is_registered(resolver: Resolver, like: Source, module: str) -> bool:
    """Return whether some code writes a module's name as a key of the table of modules."""
    entries = [f"{table}[{quote}{module}{quote}] =" for table in like.traits.names.namespace_handles for quote in "'\""]
    texts = (resolver.files.read(path) or "" for path in resolver.files.containing(module) if entries)
    return any(entry in text for text in texts for entry in entries)


def _is_injected_variable(resolver: Resolver, usage: Usage, name: str) -> bool:
    """Return whether a test asks for a name that some test file assigns the result of a call to."""
    if type(usage.subject) is not Name or usage.subject.space != Space.INJECTED:
        return False
    return any(
        found.kind is Kind.VARIABLE
        and found.data.value != NONE
        and type(found.source.expressions[found.data.value]) is Call
        for found in resolver.search.named(name, usage.source)
        if found.source.in_test
    )


def _is_made_by_a_write(resolver: Resolver, like: Source, name: str) -> bool:
    """Return whether some code sets the name on the global object, or where it is missing and that is no error."""

    def makes_global(source: Source, site: Site) -> bool:
        if type(written := source.expressions[site.expression]) is Member:
            return source.spelling(written.owner) in source.traits.names.global_objects
        return (
            site.guarded and type(written) is Name and not resolver.evaluator.meaning(source, site.expression).is_found
        )

    return any(
        site.role is Role.WRITE and makes_global(source, site)
        for source in resolver.sources_containing(name, like)
        for site in source.sites.get(name, ())
    )


def _is_assigned(resolver: Resolver, like: Source, name: str, searched: list[Source]) -> bool:
    """Return whether the name is set on one of these modules, or by one of them on an object that is not known."""
    for source in resolver.sources_containing(name, like):
        for site in () if source.in_test else source.sites.get(name, ()):
            if site.role is Role.WRITE and type(member := source.expressions[site.expression]) is Member:
                files = _files(resolver, source, member.owner)
                is_unknown = not files and resolver.resolve(source, site).status is not Status.FOUND
                if any(file in searched for file in files) or (is_unknown and source in searched):
                    return True
    return False


def _searched(resolver: Resolver, source: Source, index: int, seen: set[tuple[Source, int]]) -> Iterator[Source]:
    """Yield the files in which an expression's name is looked for, through imports and wildcards."""
    if index == NONE or (source, index) in seen:
        return
    seen.add((source, index))
    written = source.expressions[index]
    if not isinstance(written, (Name, Member)):
        return
    pending = _files(resolver, source, written.owner) if isinstance(written, Member) else [source]
    for file in pending:
        imports = [
            binding.value
            for scope in (0, file.facts.exports, written.scope if isinstance(written, Name) and file is source else 0)
            for binding in file.bindings[scope].get(written.name, ())
        ]
        yield from () if imports else [file]
        for imported in imports:
            yield from _searched(resolver, file, imported, seen)
        for wildcard in file.facts.wildcards:
            pending += [other for other in _files(resolver, file, wildcard.source) if other not in pending]


def _files(resolver: Resolver, source: Source, index: int) -> list[Source]:
    values = options(resolver.evaluator.value(source, index))
    paths = [path for value in values if type(value) is ModuleValue for path in value.module.files]
    return [file for file in resolver.sources(paths) if not file.in_prelude]


def _run_on_import(resolver: Resolver, module: Source) -> Iterator[Def]:
    """Yield the module and the functions that its top level calls, if they access a module's namespace."""
    if not module.traits.names.namespace_handles:
        return
    top = [site for site in module.facts.sites if _is_top_level(module, site)]
    level = [(module.definitions[0], top)]
    seen: set[Def] = set()
    for _ in range(_DEEPEST_CALL + 1):
        yield from (owner for owner, sites in level if any(_accesses_namespace(owner.source, site) for site in sites))
        called = {
            target: None
            for owner, sites in level
            for site in sites
            if site.role is Role.CALL or _decorates(owner.source, site)
            if (resolution := resolver.resolve(owner.source, site)).status is Status.FOUND
            for target in resolution.targets
            if target.kind in CALLABLES and not target.source.in_prelude and target not in seen
        }
        seen.update(called)
        level = [(function, function.sites) for function in called]


def _is_top_level(source: Source, site: Site) -> bool:
    around = source.definitions[site.owner].outward()
    return _decorates(source, site) or not any(outer.kind in CALLABLES | {Kind.PROPERTY} for outer in around)


def _decorates(source: Source, site: Site) -> bool:
    return site.expression in source.definitions[site.owner].data.decorators


def _accesses_namespace(source: Source, site: Site) -> bool:
    """Return whether a site accesses a module's namespace. A membership test or an import does not."""
    subject = source.subject(site)
    if site.role is Role.IMPORT or source.spelling(subject) not in source.traits.names.namespace_handles:
        return False
    written = source.expressions[subject]
    if source.traits.names.namespace_handles[source.spelling(subject)] == "":
        return True
    owner = source.spelling(written.owner) if type(written) is Member else ""
    is_call = type(source.expressions[site.expression]) is Call
    is_handle = owner in ("", source.traits.names.namespace_handles[source.spelling(subject)])
    return is_handle and not is_call and site.use is Use.DEREFERENCED
