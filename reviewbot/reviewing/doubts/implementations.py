"""Where any file or library may give a type methods: whether a name may mean another than the one that was found."""

from collections.abc import Iterator

from reviewbot.facts import NONE, Apply, Binder, Flag, Kind, Member, Name
from reviewbot.resolve.demands import parts_of
from reviewbot.resolve.doubt import Doubt, Odds, doubt
from reviewbot.resolve.obligations import members_of
from reviewbot.resolve.resolution import Usage
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import External, Instance, Type, Value, Variable, options
from reviewbot.reviewing.rule import BreakRule, Stage

_MOST_EXPRESSIONS = 60


def doubts(resolver: Resolver, usage: Usage, fault: BreakRule) -> Iterator[Doubt]:
    """Yield the doubts about each member that a site uses, or from which its values come."""
    source = usage.source
    for index, member in _members_behind(resolver, usage):
        owner = resolver.evaluator.value(source, member.owner)
        methods = [
            found for found in resolver.evaluator.meaning(source, index).definitions if found.kind is Kind.METHOD
        ]
        is_subject = index == source.subject(usage.site)
        for subject in options(owner.of if type(owner) is Type else owner):
            subject = resolver.generics.concrete(subject)
            unplaced = _unplaced_extensions(resolver, subject.type) if type(subject) is Instance else []
            has_name = any(member.name in extension.members for extension in unplaced)
            if has_name or (not methods and any(_implements_own(resolver, extension) for extension in unplaced)):
                odds = Odds.MEANT if has_name and is_subject and not methods else Odds.LIKELY
                yield Doubt("an implementation that cannot be placed may supply `{}`", (member.name,), odds)
            for method in () if is_subject and fault.stage is Stage.NAME else methods:
                is_pointer = type(owner) is not Type or (type(subject) is Instance and subject.type.source.in_prelude)
                is_passed_over = is_pointer and method.has(Flag.STATIC) and _delegates(resolver, subject)
                is_passed_over = is_passed_over or (type(owner) is not Type and _has_rival(resolver, subject, method))
                is_passed_over = is_passed_over or _hides_copy(resolver, subject, method)
                if is_passed_over or _may_be_outsiders_own(resolver, usage, subject, method):
                    odds = Odds.REMOTE if fault.about_types else Odds.LIKELY  # Then the type at fault is a guess.
                    yield Doubt("`{}` may be another method of that name", (member.name,), odds)
                if not is_subject and _result_varies(resolver, method):
                    yield doubt("another implementation of `{}` may give another type", member.name)


def _members_behind(resolver: Resolver, usage: Usage) -> Iterator[tuple[int, Member]]:
    source, pending = usage.source, [usage.site.expression]
    for index in pending:
        if index == NONE or len(pending) > _MOST_EXPRESSIONS:
            continue
        expression = source.expressions[index]
        if type(expression) is Member and expression.owner != NONE:
            yield index, expression
        elif type(expression) is Name:
            pending += [
                binding.value
                for hit in resolver.evaluator.meaning(source, index).hits
                for binding in hit.bindings
                if hit.source is source and binding.binder is Binder.VARIABLE and binding.type == NONE
            ]
        pending += parts_of(expression)


def _unplaced_extensions(resolver: Resolver, own: Def) -> list[Def]:
    """Return the extensions with a type's name whose type is lost, as in a file that only a macro loads."""
    return [
        extension
        for source in (() if own.source.in_prelude else resolver.sources_containing(own.name, own.source))
        for extension in source.extensions
        if extension.name == own.name
        and not resolver.hierarchy.type_of(extension)
        and source.modules.project(source.path) == own.source.modules.project(own.path)
    ]


def _implements_own(resolver: Resolver, extension: Def) -> bool:
    """Return whether an extension may bring an interface's default methods."""
    return any(not base or not base.source.in_prelude for base in _interfaces(resolver, extension))


def _interfaces(resolver: Resolver, holder: Def) -> list[Def | None]:
    if holder.kind is Kind.INTERFACE:
        return [holder]
    bases = holder.data.bases[:1] if holder.kind is Kind.EXTENSION else []
    return [resolver.exact_types.pattern(holder.source, base.type).definition for base in bases]


def _has_rival(resolver: Resolver, subject: Value, method: Def) -> bool:
    """Return whether an interface gives a type a namesake of its own method. The receiver's pointers then choose."""
    holder = method.holder
    if not holder or holder.kind is not Kind.EXTENSION or holder.data.bases or type(subject) is not Instance:
        return False
    extensions = resolver.hierarchy.extensions(subject.type)
    return any(other.data.bases and method.name in other.members for other in extensions)


def _hides_copy(resolver: Resolver, subject: Value, method: Def) -> bool:
    """Return whether a standard method that gives another type has the name of one by which any value copies itself."""
    root = resolver.hierarchy.root(method.source)
    if not root or not method.source.in_prelude or type(subject) is not Instance:
        return False
    result = resolver.calls.declared_result
    is_copy = any(result(blanket) == Variable(root) for blanket in members_of(root, method.name))
    return is_copy and type(given := result(method)) is Instance and given.type is not subject.type


def _delegates(resolver: Resolver, subject: Value) -> bool:
    return any(ancestor.delegation for ancestor in resolver.hierarchy.lineage_of(subject))


def _may_be_outsiders_own(resolver: Resolver, usage: Usage, subject: Value, method: Def) -> bool:
    """Return whether a library's type may have a method of the name that the repository's interface gives it.

    The signs are a file that never names the interface, and a method that would otherwise call itself.
    """
    is_outsider = type(subject) is External or (type(subject) is Instance and subject.type.source.in_prelude)
    if not is_outsider or method.source.in_prelude or not method.holder:
        return False
    return method in usage.caller.outward() or any(
        interface and not _may_be_in_scope(usage.source, interface)
        for interface in _interfaces(resolver, method.holder)
    )


def _may_be_in_scope(source: Source, interface: Def) -> bool:
    return interface.source is source or interface.name in source.sites or bool(source.wildcards.get(0))


def _result_varies(resolver: Resolver, method: Def) -> bool:
    """Return whether a method is of a generic interface, so that the place of its result may choose another."""
    holder = method.holder
    if (
        not holder
        or method.has(Flag.STATIC)
        or method.source.in_prelude
        or not resolver.exact_fit.may_have_twins(method)
    ):
        return False
    return any(base.type != NONE and type(holder.source.expressions[base.type]) is Apply for base in holder.data.bases)
