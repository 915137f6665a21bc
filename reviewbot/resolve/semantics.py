"""The one front through which rules ask what the code of a snapshot means.

It also exports the types that its answers are made of, so that a rule imports nothing else from the resolver.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from reviewbot.facts import NONE, Argument, Call, Demand, Flag, Key, KeySpace, Kind, Member, Name, Site, Space
from reviewbot.languages.bodies import Part
from reviewbot.languages.language import Origin
from reviewbot.resolve import bounds, demands, dispatch, obligations, records
from reviewbot.resolve.arguments import Fit, Invalid, Problem, Undecided, Valid, bind
from reviewbot.resolve.compatibility import describe
from reviewbot.resolve.demands import Clash
from reviewbot.resolve.doubt import TYPE_CHECK_ONLY, UNSEEN_MEANING, Doubt, Odds, doubt
from reviewbot.resolve.exact import interfaces
from reviewbot.resolve.exact.narrowing import Lost, lost_before
from reviewbot.resolve.exact.types import Exact
from reviewbot.resolve.exact.unions import Declared
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.hierarchy import Ancestor, is_open
from reviewbot.resolve.match import REFUSED, Match
from reviewbot.resolve.meaning import Meaning, Missing
from reviewbot.resolve.modules import steps_of
from reviewbot.resolve.obligations import members_of
from reviewbot.resolve.overloads import accepted
from reviewbot.resolve.resolution import Evidence, Status, Usage
from reviewbot.resolve.results import handling, is_chained_on, is_tested, may_be_dereferenced, names_spelling, receivers
from reviewbot.resolve.signatures import Callee, Signature, Slot
from reviewbot.resolve.source import CALLABLES, TYPES, Def, Source
from reviewbot.resolve.values import (
    NULL,
    UNKNOWN,
    External,
    Function,
    Instance,
    ModuleValue,
    Type,
    Value,
    instance_of,
    options,
)
from reviewbot.resolve.values import Sequence as TupleValue

__all__ = [
    "CALLABLES",
    "NULL",
    "TYPES",
    "TYPE_CHECK_ONLY",
    "UNKNOWN",
    "UNSEEN_MEANING",
    "Ancestor",
    "Clash",
    "Def",
    "Doubt",
    "Evidence",
    "Exact",
    "External",
    "Instance",
    "Invalid",
    "Meaning",
    "Missing",
    "ModuleValue",
    "Odds",
    "Problem",
    "Semantics",
    "Signature",
    "Slot",
    "Source",
    "Status",
    "TupleValue",
    "Type",
    "Usage",
    "Valid",
    "Value",
    "bind",
    "describe",
    "doubt",
    "handling",
    "is_chained_on",
    "is_open",
    "is_tested",
    "may_be_dereferenced",
    "members_of",
    "names_spelling",
    "options",
    "receivers",
]  # fmt: skip


class Semantics:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._resolver = graph.resolver
        self._last_fit: tuple[Site, Source, Fit] | None = None
        self._bodies: dict[Def, Part | None] = {}

    # ---- Bodies

    def body(self, definition: Def) -> Part | None:
        """Return a function's code or a variable's value, or None if there is no tree for it. It costs a parse."""
        self.prefetch_bodies([definition])
        return self._bodies[definition]

    def prefetch_bodies(self, definitions: Iterable[Def]) -> None:
        """Get these bodies together, which parses each file once."""
        by_path: dict[str, list[Def]] = {}
        for definition in definitions:
            if definition not in self._bodies:
                self._bodies[definition] = None
                if definition.source.language.body_syntax and not definition.has(Flag.DAMAGED):
                    by_path.setdefault(definition.path, []).append(definition)
        spans = {path: [(own.data.body_start, own.data.end) for own in wanted] for path, wanted in by_path.items()}
        for path, bodies in self._graph.files.bodies(spans).items() if spans else ():
            self._bodies.update(zip(by_path[path], bodies, strict=False))

    def body_text(self, definition: Def) -> str:
        text = (self._graph.files.read(definition.path) or "").encode(errors="replace")
        return text[definition.data.body_start : definition.data.end].decode(errors="replace")

    def source(self, path: str) -> Source | None:
        return self._graph.source(path)

    # ---- Sites

    def usage(self, source: Source, site: Site) -> Usage:
        """Resolve a site."""
        return self._graph.usage(source, site)

    def users(self, definition: Def) -> list[Usage]:
        """Return every site that uses a definition, or may."""
        return self._graph.users(definition)

    def users_of_several(self, definitions: Sequence[Def], least: float) -> dict[Def, list[Usage]]:
        """Return the users of each definition, but only in the files that hold at least so many of their names."""
        held = Counter(path for each in definitions for path in self._graph.files.containing(each.name))
        paths = [path for path, count in held.items() if count >= least]
        search = self._resolver.search
        return {
            each: self._graph.users_among(search.all_spelling(each.name, each.source, paths), each)
            for each in definitions
        }

    def files_holding(self, word: str) -> int:
        """Return how many sources hold a word, which is about what `users` would have to read."""
        return len(self._graph.files.containing(word))

    def usages_named(self, name: str, like: Source, roles: Iterable[int]) -> Iterator[Usage]:
        """Yield the sites with one of these roles that spell a name, in all of a file's family of languages."""
        for source in self._resolver.sources_containing(name, like):
            yield from (self.usage(source, site) for site in source.sites.get(name, ()) if site.role in roles)

    def texts_with(self, word: str) -> Iterator[tuple[str, str]]:
        """Yield the path and text of each source that may hold a word."""
        files = self._graph.files
        return ((path, files.read(path) or "") for path in files.containing(word))

    def may_be_narrowed(self, usage: Usage) -> bool:
        """Return whether earlier code may have shown a member's owner to be of a narrower type than it has."""
        member = usage.subject
        return (
            type(member) is Member
            and member.owner != NONE
            and Lost.SUPERTYPE in lost_before(usage.source, member.owner)
        )

    def may_supply_module(self, specifier: str) -> bool:
        """Return whether a link, a submodule or a build may hold a module that has no file."""
        return self._graph.files.may_supply(steps_of(specifier))

    def symbols_named(self, name: str, like: Source) -> list[Def]:
        """Return the symbols of a name, in all of a file's family of languages."""
        return self._resolver.search.named(name, like)

    def is_literal_member(self, name: str, like: Source) -> bool:
        """Return whether an object that product code writes out has a member of this name."""
        return any(
            own.kind is Kind.OBJECT and own.data.scope != NONE and name in source.bindings[own.data.scope]
            for source in self._resolver.sources_containing(name, like)
            if not source.in_test
            for own in source.definitions
        )

    def hidden_target(self, usage: Usage) -> Def | None:
        """Return the target that the site may not use from where it stands."""
        hidden = self._resolver.fitting.hidden(*usage)
        return hidden[0] if hidden else None

    def possible_provider(self, source: Source, key: Key) -> str | None:
        """Return a file that may provide a key, under a name that cannot be read in full."""
        return self._resolver.keys.possible_provider(source, key)

    def possible_routes(self, key: Key) -> dict[Key, str]:
        """Return the routes that may serve a request under a path that cannot be read in full, with their files."""
        return {route.key: route.definition.path for route in self._resolver.keys.possible_routes(key)}

    def keys_matched(self, source: Source, key: Key) -> list[Key]:
        """Return the full keys of the providers that a use means."""
        return [provider.key for provider in self._resolver.keys.matches(source, key)]

    def keys_passed(self, holder: Def, space: KeySpace, receiver: Source) -> list[str]:
        """Return the names of the scoped keys that the code in a definition passes to a file."""
        keys = self._resolver.keys
        return [
            provider.key.name
            for provider in keys.provided_in(holder.source, space)
            if holder in provider.definition.outward() and receiver.path in keys.scope(provider)
        ]

    # ---- Expressions

    def meaning(self, source: Source, expression: int, *, narrowed: bool = True) -> Meaning:
        """Return the bindings and definitions that a name or member stands for."""
        return self._resolver.evaluator.meaning(source, expression, narrowed=narrowed)

    def value(self, source: Source, expression: int) -> Value:
        """Return what an expression evaluates to: an instance, a type, a function, a module, or several options."""
        return self._resolver.evaluator.value(source, expression)

    def instance(self, source: Source, type_expression: int) -> Value:
        """Return a value of the type that an expression names."""
        return self._resolver.evaluator.instance(source, type_expression)

    def receiver(self, usage: Usage) -> Value:
        """Return the value whose member the site uses. It is unknown for a bare name."""
        subject = usage.subject
        return self.value(usage.source, subject.owner) if type(subject) is Member else UNKNOWN

    def module_files(self, module: ModuleValue) -> list[Source]:
        return self._resolver.sources(module.module.files)

    def concrete(self, value: Value) -> Value:
        """Replace a type parameter, or `self`, by its bound."""
        return self._resolver.generics.concrete(value)

    def value_named(self, function: Def, name: str) -> Value:
        """Return what a name means in a function, or else at the top of its file."""
        source = function.source
        if spelled := function.sites_spelling(name):
            return self.value(source, source.subject(spelled[0]))
        return self._resolver.bindings.value(
            self._resolver.names.find(source, Name(name, 0, function.data.end), Space.ANY)
        )

    def mismatch(self, expected: Value, actual: Value, where: Source, *, fresh: bool = False) -> Match | None:
        """Return why a value certainly does not fit a type. A `fresh` object literal may have no extra fields."""
        match = self._resolver.compatibility.match(expected, actual, where, fresh=fresh)
        return match if match.cost == REFUSED else None

    def has_dotted_path(self, like: Source, names: Sequence[str]) -> bool | None:
        """Return whether an absolute dotted path exists in the repository, seen from a file. None if it is unknown."""
        modules = self._resolver.module_map(like.language)
        meaning = self._resolver.modules.meaning_of(modules.resolve(like.path, names[0]), modules, names[0])
        for name in names[1:]:
            if meaning.missing:
                break
            owner = self._resolver.bindings.value(meaning)
            if type(owner) is ModuleValue and owner.module.origin is not Origin.REPOSITORY:
                return None
            meaning = self.member(owner, name, Space.ANY)
        return False if meaning.missing else (meaning.is_found or meaning.imported) or None

    def clash(self, source: Source, demand: Demand) -> Clash | None:
        """Return why a value's type certainly does not meet what its place demands."""
        return demands.clash(self._resolver, source, demand)

    def comes_from_missing(self, source: Source, expression: int) -> bool:
        """Return whether a value is taken, through calls, members and variables, from a name that is missing."""
        return demands.comes_from_missing(self._resolver, source, expression)

    def origins(self, source: Source, site: Site) -> Iterator[Def]:
        """Yield the definitions from which the parts of a site take their types, nearest first."""
        return demands.origins(self._resolver, source, [site.expression, *(site.type_arguments or ())])

    # ---- Exact types, where the language has `marks_pointers`

    def exact(self, source: Source, expression: int) -> Exact:
        """Return a value's type as it is declared."""
        return self._resolver.exact_values.of(source, expression)

    def exact_type(self, source: Source, type_expression: int) -> Exact:
        return self._resolver.exact_types.of(source, type_expression)

    def may_delegate(self, exact: Exact) -> bool:
        return self._resolver.exact_fit.may_delegate(exact)

    def lacking_standard(self, exact: Exact, interface: str) -> Def | None:
        """Return the repository's type that keeps this one from implementing a prelude's interface."""
        return interfaces.lacking_standard(self._resolver, exact, interface)

    # ---- Declared unions, where types are structural

    def declared(self, source: Source, expression: int) -> Declared:
        """Return the options that a value certainly has where it stands, null among them."""
        return self._resolver.unions.of_value(source, expression)

    def option_without(self, source: Source, member: Member) -> Value | None:
        """Return an option of a member's owner that lacks the member, where another has it."""
        is_checked = source.traits.types.structural_types and source.traits.checks.checks_types
        return self._resolver.unions.without_member(source, member) if is_checked else None

    # ---- Types

    def type_parameters(self, generic: Def) -> tuple[Def, ...]:
        return self._resolver.generics.parameters(generic)

    def unmet_bound(self, usage: Usage) -> Clash | None:
        """Return a type argument of the site, written or inferred, that does not meet its bound."""
        return bounds.unmet(self._resolver, usage, self.binding(usage) if usage.resolution.targets else None)

    def member(self, owner: Value, name: str, space: int = Space.MEMBER) -> Meaning:
        return self._resolver.members.find(owner, name, space)

    def lacks_member(self, owner: Instance, name: str) -> bool:
        """Return whether a value certainly lacks a member, also where its type is the prelude's."""
        return self._resolver.structures.lacks(owner, name)

    def lacking_keys(self, keyed: Instance, own: Def) -> tuple[str, ...]:
        """Return the keys of a prelude's keyed type for which a class that implements it has no member."""
        return self._resolver.structures.unimplemented_keys(keyed, own)

    def members(self, own: Def) -> dict[str, Def]:
        """Return a type's members by name, inherited ones too."""
        return self._resolver.members.named(Instance(own))

    def lineage(self, value: Value) -> Sequence[Ancestor]:
        """Return the type of an instance, or the type itself, and its bases in the order of look-up."""
        return self._resolver.hierarchy.lineage_of(instance_of(value) if type(value) is not Instance else value)

    def supertypes(self, own: Def) -> list[Def]:
        return self._resolver.hierarchy.supertypes(own)

    def subtypes(self, own: Def) -> list[Def]:
        return self._resolver.search.subtypes(own)

    def type_of(self, holder: Def) -> Def | None:
        """Return the type that an extension extends, and otherwise the holder itself."""
        return self._resolver.hierarchy.type_of(holder)

    def is_closed(self, value: Instance) -> bool:
        """Return whether every member of a value is known."""
        return self._resolver.hierarchy.is_closed(value)

    def root_type(self, like: Source) -> Def | None:
        """Return the type from which every class of a file's language descends."""
        return self._resolver.hierarchy.root(like)

    def is_plain(self, value: Value) -> bool:
        """Return whether a value has no unseen way to be called or awaited."""
        if type(value) is not Instance:
            return value is NULL or type(value) is TupleValue
        if value.type.source.in_prelude:
            return value.type.kind is Kind.CLASS and value.type is not self.root_type(value.type.source)
        return value.type.kind is not Kind.INTERFACE and self.is_closed(value)

    def is_builtin(self, name: str, like: Source) -> bool:
        """Return whether every file of a language sees a name with no import."""
        around = (ModuleValue(module, like.modules) for module in like.modules.surroundings(like.path, Space.VALUE))
        return any(self._resolver.modules.bound_member(module, name, Space.VALUE).exists for module in around)

    def is_builtin_member(self, name: str, like: Source) -> bool:
        """Return whether one of the language's own types has a member of this name."""
        around = like.modules.surroundings(like.path, Space.VALUE)
        paths = (path for module in around if module.origin is Origin.PRELUDE for path in module.files)
        return any(member.holder for stub in self._resolver.sources(paths) for member in stub.symbols.get(name, ()))

    # ---- Inheritance

    def overridden(self, member: Def) -> list[Def]:
        return self._resolver.overrides.overridden(member)

    def overriders(self, member: Def) -> list[Def]:
        return self._resolver.overrides.overriders(member)

    def may_dispatch_to(self, usage: Usage, override: Def) -> bool:
        return dispatch.may_dispatch_to(self._resolver, usage, override)

    def implementers(self, supertype: Def) -> Iterator[Def]:
        """Yield the types and extensions that declare a type as their base, however far down."""
        return obligations.implementers(self._resolver, supertype)

    def unimplemented(self, holder: Def) -> tuple[list[Def], Doubt | None]:
        """Return the abstract members that a type or an extension lacks, and any doubt about that."""
        return obligations.unimplemented(self._resolver, holder)

    def abstract_methods(self, interface: Def) -> list[Def]:
        return [method.definitions[0] for method in self._resolver.calls.abstract_methods(Instance(interface))]

    # ---- Calls

    def binding(self, usage: Usage) -> Valid | None:
        """Return which parameter each argument fills, if the site is a call that its target accepts."""
        return accepted(self._fit(usage)) if usage.call else None

    def binding_by_place(self, usage: Usage) -> Valid | None:
        """Return the same for a call that is known to be valid. Types are compared only to choose an overload."""
        source, call, resolver = usage.source, usage.call, self._resolver
        callees = resolver.calls.callees(source, call, self.value(source, call.callee)) if call else []
        if not call or len(callees) != 1 or not callees[0].is_plain:
            return self.binding(usage)
        return accepted(resolver.overloads.bind(source, call, callees[0].signatures[0]))

    def is_certainly_accepted(self, usage: Usage) -> bool:
        return type(self._fit(usage)) is Valid

    def refusal(self, usage: Usage) -> tuple[Invalid, Doubt | None] | None:
        """Return why a call's arguments do not fit its target, and any doubt about that."""
        fit = self._fit(usage)
        refusal, why = (fit.otherwise, fit.why) if type(fit) is Undecided else (fit, None)
        return (refusal, why) if type(refusal) is Invalid else None

    def callees(self, source: Source, call: Call) -> list[Callee]:
        return self._resolver.calls.callees(source, call, self.value(source, call.callee))

    def as_function(self, value: Value) -> Function | None:
        return self._resolver.calls.as_function(value)

    def is_callable(self, value: Value, where: Source) -> bool:
        return bool(self._resolver.signatures.callees(value, where) or self.as_function(value))

    def signature(self, member: Def) -> Signature:
        """Return a function's signature, or a method's as a call on an instance sees it."""
        return obligations.bound_signature(self._resolver, member)

    def inherited_signature(self, member: Def, heir: Def) -> Signature:
        """Return a method's signature with the type arguments that a subtype gives to its owner."""
        given = (
            ancestor.arguments for ancestor in self.lineage(Instance(heir)) if ancestor.definition is member.holder
        )
        return obligations.bound_signature(self._resolver, member, next(given, ()))

    def is_made_from_fields(self, own: Def) -> bool:
        """Return whether a library's base class gives a type a constructor that takes its fields."""
        return records.is_made_from_fields(self._resolver, own)

    def takes(self, function: Def, arguments: Sequence[Argument]) -> bool:
        """Return whether a function may take these arguments, by their count and names."""
        return type(bind(self.signature(function), arguments)) is not Invalid

    def parameter_type(self, signature: Signature, position: int) -> Value:
        return self._resolver.overloads.expected(signature, position)

    def declared_result(self, function: Def) -> Value:
        return self._resolver.calls.declared_result(function)

    def results(self, function: Def) -> tuple[Value, ...]:
        """Return what a function may give. Where no compiler checks its declared type, that is what it returns."""
        source, data = function.source, function.data
        if data.type != NONE and (source.traits.checks.checks_types or not data.returns):
            return options(self.instance(source, data.type))
        if function.has(Flag.GENERATOR):
            return options(self.declared_result(function))
        return tuple(option for returned in data.returns for option in options(self.value(source, returned))) or (NULL,)

    def unreadable_decorator(self, function: Def, *, of_result: bool = False) -> str | None:
        """Return the name of a decorator that may change what a function takes or, `of_result`, what it gives."""
        return (self._resolver.result_decorators if of_result else self._resolver.decorators).unreadable(function)

    def _fit(self, usage: Usage) -> Fit:
        """Fit a call's arguments. The last answer is kept, since each rule about arguments asks in turn."""
        if not self._last_fit or self._last_fit[0] is not usage.site or self._last_fit[1] is not usage.source:
            self._last_fit = usage.site, usage.source, self._resolver.fitting.fit(*usage)
        return self._last_fit[2]
