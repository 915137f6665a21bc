"""Whether a type implements an interface, where only a declaration can make it do so."""

from itertools import chain

from reviewbot.facts import NONE, Flag, Kind, Mark
from reviewbot.resolve.exact.fit import is_scalar
from reviewbot.resolve.exact.types import Exact, Form
from reviewbot.resolve.obligations import implementers
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import Def
from reviewbot.resolve.values import Instance


def lacking_standard(resolver: Resolver, exact: Exact, interface: str) -> Def | None:
    """Return the repository's type that lacks a prelude's interface: this one, or one that it holds and relies on."""
    own = exact.definition
    if exact.head is Form.TUPLE or (
        own and own.source.in_prelude and interface in own.source.traits.types.inherited_from_contents.get(own.name, ())
    ):
        held = (argument for argument in exact.arguments if not argument.pointers)
        return next(filter(None, (lacking_standard(resolver, argument, interface) for argument in held)), None)
    if not own or own.source.in_prelude or own.kind is Kind.INTERFACE:
        return None
    for holder, _, delegation, external in resolver.hierarchy.lineage(Instance(own)):
        if holder and not holder.source.in_prelude and holder.has(Flag.OPEN | Flag.DAMAGED):
            return None
        if not delegation and (not (base := holder or external) or base.name in (interface, "")):
            return None
    return None if is_named_in_macro(resolver, own) else own


def lacks(resolver: Resolver, exact: Exact, interface: Def) -> Def | None:
    """Return the type that certainly does not implement an interface, if there is one."""
    if interface.source.in_prelude:
        types = interface.source.traits.types
        is_checked = interface.name in chain(types.derived_members.values(), *types.inherited_from_contents.values())
        return lacking_standard(resolver, exact, interface.name) if is_checked and not exact.pointers else None
    own = exact.definition
    if not own or own.kind is Kind.INTERFACE or exact.pointers == Mark.LOOSE or interface.has(Flag.OPEN):
        return None
    if not (is_scalar(exact) and own.name.isalnum()) and not lacking_standard(resolver, Exact(own), interface.name):
        return None
    if resolver.exact_fit.may_delegate(exact) and exact.pointers:
        return None
    for holder in implementers(resolver, interface):
        target = resolver.exact_types.of(holder.source, holder.data.type if holder.kind is Kind.EXTENSION else NONE)
        if holder.kind is Kind.EXTENSION and (not target.definition or target.definition.name == own.name):
            return None
    # A macro from elsewhere may be given the interface's name.
    naming = resolver.sources_containing(interface.name, interface.source)
    is_given_to_macro = any(source.definitions[0].has(Flag.OPEN) for source in naming)
    return None if is_given_to_macro or is_named_in_macro(resolver, interface) else own


def is_named_in_macro(resolver: Resolver, named: Def) -> bool:
    """Return whether a macro names a type, and so may write an implementation for it."""
    return any(
        definition.kind is Kind.MACRO and _spells(resolver, definition, named.name)
        for source in resolver.sources_containing(named.name, named.source)
        for definition in source.definitions
    )


def _spells(resolver: Resolver, macro: Def, name: str) -> bool:
    text = "".join(resolver.files.lines(macro.path)[macro.data.start_line - 1 : macro.data.end_line])
    return name in text
