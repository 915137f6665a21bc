"""Whether code may change an object in a way that the resolver does not follow.

Reading, calling and assigning a member by its name are understood, and so is passing the object to a function that
does only those things. Anything that an extractor lists as `altered` is not.
"""

from collections.abc import Callable, Iterator

from reviewbot.facts import NONE, Call, InstanceOf, Kind, Member, Name, Passing, Role, Site, TypeOf
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.resolve.values import External, Function, ModuleValue, Type, options

_DEEPEST_CALL = 3


def changes_variable(resolver: Resolver, source: Source, index: int) -> bool:
    """Return whether what an expression names may be changed, in this file or in the one that binds it."""
    named = source.expressions[index]
    assert isinstance(named, (Name, Member))
    hits = resolver.evaluator.meaning(source, index, narrowed=False).hits
    bindings = {id(binding) for hit in hits for binding in hit.bindings}
    if any(found.kind in (Kind.CLASS, Kind.ENUM) for hit in hits for found in hit.definitions) or any(
        parameter.name == named.name and parameter.passing is Passing.RECEIVER
        for hit in hits
        for binding in hit.bindings
        if (function := hit.source.facts.scopes[binding.scope].definition) != NONE
        for parameter in hit.source.definitions[function].data.parameters[:1]
    ):
        return False  # A class and its receiver are judged with the class, by what the proof needs of them.
    names = {named.name, *(binding.name for hit in hits for binding in hit.bindings)}
    is_local = not hits or any(bound.definition == NONE for hit in hits for bound in hit.bindings)

    def is_changed_in(file: Source) -> bool:
        def is_object(other: int) -> bool:
            if file.spelling(other) not in names:
                return False
            found = resolver.evaluator.meaning(file, other, narrowed=False).hits
            return not hits or any(id(binding) in bindings for hit in found for binding in hit.bindings)

        # Only a local variable is passed to a call with no site of its own.
        is_read = any(site.role is Role.REFERENCE for name in names for site in file.sites.get(name, ()))
        calls = file.facts.sites if is_read or is_local else ()
        return any(map(is_object, file.facts.altered)) or any(
            call_changes(resolver, file, site, is_object, strict=False) for site in calls
        )

    return any(is_changed_in(file) for file in {source, *(hit.source for hit in hits)} if not file.in_prelude)


def call_changes(
    resolver: Resolver, source: Source, site: Site, is_object: Callable[[int], bool], *, strict: bool, depth: int = 0
) -> bool:
    """Return whether a call is given the object and may change it.

    If `strict`, so may any callee that cannot be read.
    """
    call = source.expressions[site.expression]
    if site.role is not Role.CALL or type(call) is not Call:
        return False
    for position, argument in enumerate(call.arguments):
        if argument.value == NONE or not is_object(argument.value) or _names_member(source, argument.value):
            continue
        functions = list(_called(resolver, source, site, call))
        is_unread = (
            _renames_builtin(resolver, source, call, functions) if functions else _is_unread(resolver, source, call)
        )
        if strict and is_unread:
            return True
        for function, skipped in functions:
            parameters = function.data.parameters[skipped:]
            name = argument.keyword or (parameters[min(position, len(parameters) - 1)].name if parameters else "")
            if changes_parameter(resolver, function, name, strict=strict, depth=depth + 1):
                return True
    return False


def changes_parameter(resolver: Resolver, function: Def, name: str, *, strict: bool, depth: int = 0) -> bool:
    """Return whether a function may change what it is passed, under that parameter's name or a local alias."""
    source = function.source
    if source.in_prelude or depth > _DEEPEST_CALL:
        return False
    names = {name} | {
        alias
        for alias, bindings in function.members.items()
        if any(source.spelling(object_behind(source, binding.value)) == name for binding in bindings)
    }

    def is_object(index: int) -> bool:
        index = object_behind(source, index)
        written = source.expressions[index] if index != NONE else None
        is_inside = type(written) is Name and function.data.start <= written.position < function.data.end
        return is_inside and source.spelling(index) in names

    return any(map(is_object, source.facts.altered)) or any(
        call_changes(resolver, source, site, is_object, strict=strict, depth=depth) for site in function.sites
    )


def object_behind(source: Source, index: int) -> int:
    """Return an expression without the steps to its class or prototype, whose members it shares."""
    while index != NONE and isinstance(step := source.expressions[index], (InstanceOf, TypeOf)):
        index = step.type if isinstance(step, InstanceOf) else step.value
    return index


def _called(resolver: Resolver, source: Source, site: Site, call: Call) -> Iterator[tuple[Def, int]]:
    """Yield each function that a call may run, with how many of its first parameters the call does not fill."""
    callees = resolver.calls.callees(source, call, resolver.evaluator.value(source, call.callee))
    for signature in (signature for callee in callees for signature in callee.signatures):
        for function in signature.definition.implementations:
            yield function, max(0, len(signature.definition.data.parameters) - len(signature.slots))
    for guess in () if callees else resolver.resolve(source, site).targets:
        if guess.kind in CALLABLES:
            yield guess, sum(parameter.passing is Passing.RECEIVER for parameter in guess.data.parameters)


def _names_member(source: Source, argument: int) -> bool:
    """Return whether the extractor knows which member of this argument the call is about, as for a test's patch."""
    return any(type(member) is Member and member.owner == argument for member in source.expressions)


def _renames_builtin(resolver: Resolver, source: Source, call: Call, functions: list[tuple[Def, int]]) -> bool:
    """Return whether a call reaches a built-in under another name. Extractors know built-ins only by their own."""
    is_builtin = any(function.source.in_prelude and function.kind in CALLABLES for function, _ in functions)
    return is_builtin and any(not hit.source.in_prelude for hit in resolver.evaluator.meaning(source, call.callee).hits)


def _is_unread(resolver: Resolver, source: Source, call: Call) -> bool:
    """Return whether a callee's code cannot be read.

    An unresolved method is taken for a container's, such as `append`, unless a library or function owns it.
    """
    callee = source.expressions[call.callee] if call.callee != NONE else None
    if type(callee) is not Member:
        return type(resolver.evaluator.value(source, call.callee)) is not Type
    owners = options(resolver.evaluator.value(source, callee.owner))
    is_imported = resolver.evaluator.meaning(source, callee.owner).imported
    return is_imported or any(
        isinstance(owner, (Function, ModuleValue)) or (type(owner) is External and owner.name) for owner in owners
    )
