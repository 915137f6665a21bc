"""From a site to the definitions that it uses.

A site uses only what it *spells*: a definition's name, or a chain of plain aliases that ends in one. A function that
merely flows to a place, as a callback does, is used where it is named. That is what lets a word search find every
user of a symbol.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from reviewbot.facts import NONE, Binder, Call, Flag, Key, Kind, Member, ModuleRef, Name, Role, Site, Space, Super, This
from reviewbot.languages.language import Origin
from reviewbot.languages.traits import Overloading
from reviewbot.resolve.meaning import Hit, Meaning, merge
from reviewbot.resolve.memo import Table
from reviewbot.resolve.resolution import OUTSIDE, UNRESOLVED, Evidence, Resolution, Status, guessed
from reviewbot.resolve.signatures import Callee
from reviewbot.resolve.source import CALLABLES, TYPES, Def, Source
from reviewbot.resolve.values import Bases, Instance, ModuleValue, Namespace, Type, Value, Variable, options

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver

MOST_NAMESAKES_OF_A_REFERENCE = 8
"""A call on an unknown receiver lists every namesake. A bare read of a name that more share says nothing."""
_LONGEST_ALIAS_CHAIN = 6
_SHORTEST_OWN_NAME = 14
_CALLED = CALLABLES | TYPES | {Kind.VARIANT}
# Python 3.11 is slow to take a member from an enum, and these are needed for every site.
_CALL, _IMPORT, _FOUND = Role.CALL, Role.IMPORT, Status.FOUND


class Sites:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._evaluator = resolver.evaluator
        self._guesses: Table[Hashable, Resolution] = resolver.lasting_table()
        self._supplied: Table[Hashable, tuple[Def, ...]] = resolver.lasting_table()
        self._targets: Table[Hashable, Resolution] = resolver.table()
        """What follows from a meaning wherever it is met. The evidence is each site's own, and is left out."""

    def resolve(self, source: Source, site: Site) -> Resolution:
        subject, role = source.subject(site), site.role
        if subject == NONE:
            return UNRESOLVED
        if type(key := source.expressions[site.expression]) is Key:
            return self._resolver.keys.resolve(source, key)
        meaning = self._evaluator.meaning(source, subject, narrowed=False)
        if role is _IMPORT:
            return self._resolve_import(source, subject, meaning)
        if type(key) is Call and key.queued and not any(task.has(Flag.TASK) for task in meaning.definitions):
            return UNRESOLVED
        if meaning.missing:
            return self._resolve_missing(meaning, source.expressions[subject])
        if role is _CALL and type(call := source.expressions[site.expression]) is Call:
            found = self._resolve_call(source, call, meaning)
        elif (kept := self._targets.get((meaning, role))) is None:
            found = self._targets[meaning, role] = _found(_accessors_for_role(meaning.definitions, role))
        else:
            found = kept
        if found is not UNRESOLVED:
            return self._with_evidence(source, subject, meaning, found)
        if meaning.unknown:
            return self._guess(source, subject, role)
        return OUTSIDE if meaning.external else found

    def _with_evidence(self, source: Source, subject: int, meaning: Meaning, found: Resolution) -> Resolution:
        if found.status is not _FOUND:
            return found
        evidence = self._evidence(source, subject, meaning, found.targets[0])
        if (
            source.traits.names.guess_names
            and not source.traits.checks.proves_breaks
            and evidence is not Evidence.SAME_FILE
        ):
            return guessed(found.targets)
        return Resolution(_FOUND, found.targets, evidence, found.through, meaning.doubt, gate=meaning.gate)

    def _evidence(self, source: Source, subject: int, meaning: Meaning, target: Def) -> Evidence:
        expression = source.expressions[subject]
        if type(expression) is not Member:
            if meaning.imported or type(expression) is ModuleRef:
                return Evidence.IMPORT
            if type(expression) is not Name or (target.source is not source and target.holder):
                return Evidence.SELF
            return Evidence.SAME_FILE if target.source is source else Evidence.SAME_PACKAGE
        written = source.expressions[expression.owner] if expression.owner != NONE else None
        owner = self._evaluator.value(source, expression.owner)
        if isinstance(owner, (ModuleValue, Namespace)):
            return Evidence.IMPORT if type(written) is ModuleRef else Evidence.MODULE_ATTRIBUTE
        if isinstance(written, (This, Super)) or _is_receiver(owner):
            return Evidence.SELF
        return Evidence.DECLARED_TYPE if self._is_declared(source, expression.owner) else Evidence.INFERRED_TYPE

    def _is_declared(self, source: Source, index: int) -> bool:
        """Return whether the code names this expression's type: as a type, a construction or a declaration."""
        expression = source.expressions[index] if index != NONE else None
        if type(expression) is Call:
            return type(self._evaluator.value(source, expression.callee)) is Type
        if type(self._evaluator.value(source, index)) is Type:
            return True
        return isinstance(expression, (Name, Member)) and any(
            binding.type != NONE
            or (
                binding.value != NONE
                and type(hit.source.expressions[binding.value]) is Call
                and self._is_declared(hit.source, binding.value)
            )
            for hit in self._evaluator.meaning(source, index).hits
            for binding in hit.bindings
        )

    # ---- Imports

    def _resolve_import(self, source: Source, subject: int, meaning: Meaning) -> Resolution:
        if type(source.expressions[subject]) is not ModuleRef:
            meaning = self._in_any_namespace(source, subject, meaning)
        if meaning.missing:
            return Resolution(Status.MISSING, missing=meaning.missing)
        targets = meaning.definitions
        for value in meaning.values:
            if type(value) is ModuleValue and value.module.origin is Origin.REPOSITORY:
                files = value.module.files
                # A package of many files is no one file's definition; its members' users are found by name.
                if len(files) == 1 and (imported := self._resolver.source(files[0])):
                    targets.append(imported.definitions[0])
        found = self._with_evidence(source, subject, meaning, _found(targets))
        if found.targets:
            return found
        root = subject
        while type(member := source.expressions[root]) is Member and member.owner != NONE:
            root = member.owner
        module = self._evaluator.value(source, root)
        if type(module) is ModuleValue and module.module.origin is not Origin.REPOSITORY:
            return Resolution(Status.EXTERNAL, evidence=Evidence.IMPORT, module=module.module)
        return OUTSIDE if meaning.external else found

    def _in_any_namespace(self, source: Source, subject: int, own: Meaning) -> Meaning:
        """Return an import's meaning in its own namespace or, failing that, in any other."""
        return own if own.is_found else self._evaluator.meaning(source, subject, Space.ANY & ~Space.INJECTED)

    # ---- Calls

    def builds_own_type(self, source: Source, site: Site) -> bool:
        """Return whether a site may construct a type without spelling it.

        Unlike resolving it, this searches for nothing.
        """
        call = source.expressions[site.expression]
        if site.role is not Role.CALL or type(call) is not Call:
            return False
        try:
            return _is_own_type(self._evaluator.value(source, call.callee))
        except RecursionError:
            self._resolver.memo.abandon()
            return True

    def _resolve_call(self, source: Source, call: Call, meaning: Meaning) -> Resolution:
        if type(source.expressions[call.callee]) is Member:
            value = self._resolver.bindings.value(meaning)
        else:
            value = self._evaluator.value(source, call.callee)
        key = meaning, value, call.fields, source.language
        if (found := self._targets.get(key)) is None:
            found, holds_for_any_arguments = self._called(source, call, meaning, value)
            if holds_for_any_arguments:
                self._targets[key] = found
        return found

    def _called(self, source: Source, call: Call, meaning: Meaning, value: Value) -> tuple[Resolution, bool]:
        named, through = self.follow_aliases(source, meaning)
        definitions = named.definitions
        is_spelled = any(definition.kind in _CALLED or definition.kind is Kind.ALIAS for definition in definitions)
        if not is_spelled and not _is_own_type(value):
            return _found(definitions, through), True
        targets: list[Def] = []
        uncertain = False
        callees = self._resolver.calls.callees(source, call, value)
        for callee in callees:
            chosen, is_guess = self._choose(source, call, callee, is_super=type(value) is Bases)
            targets += chosen
            uncertain = uncertain or is_guess
        spelled = [definition for definition in definitions if definition.kind not in CALLABLES]
        if is_spelled:
            targets = [
                definition
                for definition in targets
                if definition in definitions or definition.kind not in CALLABLES or spelled
            ]
        bodies = [
            definition
            for definition in definitions
            if definition.kind in CALLABLES and not definition.has(Flag.OVERLOAD)
        ]
        behind = bodies if any(definition.has(Flag.OVERLOAD) for definition in targets) else []
        found = _found(targets or definitions, (*through, *spelled, *behind))
        if uncertain and found.targets:
            found = guessed(found.targets, found.through)
        return found, all(callee.is_plain or not callee.signatures for callee in callees)

    def _choose(self, source: Source, call: Call, callee: Callee, *, is_super: bool) -> tuple[list[Def], bool]:
        """Return the definitions that a call of this callee means, and whether that is a guess."""
        every = [signature.definition for signature in callee.signatures]
        chosen = [signature.definition for signature in self._resolver.overloads.choose(source, call, callee)]
        made = self._resolver.generics.concrete(callee.constructs) if callee.constructs else None
        if type(made) is Instance and all(definition.source.in_prelude for definition in chosen or every):
            return (chosen or self._anonymous_class_interface(made.type)) if is_super else [made.type], False
        if all(definition.has(Flag.CONDITIONAL) and not definition.has(Flag.OVERLOAD) for definition in every):
            return every, False
        if not chosen:
            return every, source.traits.calls.overloading is Overloading.MOST_SPECIFIC and not callee.complete
        if all(definition.has(Flag.OVERLOAD) for definition in chosen):
            return chosen[:1], False
        return chosen, len(chosen) > 1 and not any(definition.has(Flag.CONDITIONAL) for definition in chosen)

    def _anonymous_class_interface(self, own: Def) -> list[Def]:
        """Return the interface that an unnamed class implements, which stands in for its constructor."""
        bases = [] if own.name else self._resolver.hierarchy.supertypes(own)
        return [base for base in bases[:1] if base.kind is Kind.INTERFACE]

    def follow_aliases(self, source: Source, meaning: Meaning, depth: int = 0) -> tuple[Meaning, tuple[Def, ...]]:
        """Return what a called name stands for, past variables that only hold another name, and those variables."""
        default = source.traits.names.default_export
        if default and (modules := [value for value in meaning.values if type(value) is ModuleValue]):
            meaning = merge([self._resolver.modules.member(module, default, Space.VALUE) for module in modules])
        if depth > _LONGEST_ALIAS_CHAIN or not meaning.hits or not all(map(_is_alias, meaning.hits)):
            return meaning, ()
        further, through = [], list(meaning.definitions)
        for hit in meaning.hits:
            for binding in hit.bindings:
                named = hit.source.without_type_arguments(binding.value)
                next_meaning = self._evaluator.meaning(hit.source, named, narrowed=False)
                behind, passed = self.follow_aliases(hit.source, next_meaning, depth + 1)
                further.append(behind)
                through += passed
        behind = merge(further)
        if any(definition.kind in _CALLED for definition in behind.definitions):
            return behind, tuple(through)
        return meaning, ()

    # ---- What is not found

    def lacks_member(self, source: Source, site: Site) -> bool:
        """Return whether a site names a member that its receiver's own type lacks."""
        subject = source.subject(site)
        if subject == NONE or type(source.expressions[subject]) is not Member:
            return False
        try:
            return (
                self._evaluator.meaning(source, subject, narrowed=False).missing is not None
                and site.role is not _IMPORT
            )
        except RecursionError:
            self._resolver.memo.abandon()
            return False

    def _resolve_missing(self, meaning: Meaning, expression: object) -> Resolution:
        missing = meaning.missing
        assert missing
        supplied: tuple[Def, ...] = ()
        if missing.type and missing.type.source.traits.members.dynamic_members and type(expression) is Member:
            supplied = self._in_subtypes(missing.type, missing.name, expression.space)
        if supplied:
            return guessed(supplied)
        return Resolution(Status.MISSING, missing=missing)

    def _in_subtypes(self, own: Def, name: str, space: int) -> tuple[Def, ...]:
        if (found := self._supplied.get((own, name, space))) is None:
            supplied = (
                definition
                for subtype in self._resolver.search.subtypes(own)
                for definition in self._resolver.members.find(Instance(subtype), name, space).definitions[:1]
                if not definition.source.in_prelude
            )
            found = self._supplied[own, name, space] = tuple(dict.fromkeys(supplied))
        return found

    def _guess(self, source: Source, subject: int, role: Role) -> Resolution:
        """Return every symbol of the site's name. Nothing is known of its receiver, so none is preferred."""
        expression = source.expressions[subject]
        is_bare = type(expression) is Name
        if not isinstance(expression, (Name, Member)) or (is_bare and not source.traits.names.guess_names):
            return UNRESOLVED
        if self._resolver.is_common(expression.name, source):
            return UNRESOLVED
        if expression.space & Space.QUOTED:
            is_query = expression.space & Space.QUERY and role is Role.REFERENCE
            return self._guess_stored(source, expression.name) if is_query else UNRESOLVED
        if expression.name in source.traits.members.constructors:
            return UNRESOLVED  # Nearly every type has one, so the name says nothing.
        if type(expression) is Member and self._is_inherited_by_test(source, expression.owner):
            return OUTSIDE
        key = source.language.name, expression.name, role is _CALL, is_bare
        if (guess := self._guesses.get(key)) is None:
            guess = self._guesses[key] = guessed(self._namesakes(source, expression.name, role is _CALL, is_bare))
        prefix = source.traits.members.internal_prefix
        if role is _CALL and prefix and expression.name.startswith(prefix):
            # A test's double stands in for the method, and only a test means the double itself.
            own = tuple(namesake for namesake in guess.targets if source.in_test or not namesake.source.in_test)
            if len(own) == 1 and self._is_internal(own[0]):
                return Resolution(_FOUND, own, Evidence.INTERNAL_NAME)
        return guess

    def _is_internal(self, method: Def) -> bool:
        """Return whether a method's name can hardly be another project's too. An override may copy one."""
        source, name, prefix = method.source, method.name, method.source.traits.members.internal_prefix
        if not prefix or not name.startswith(prefix) or name.startswith(prefix * 2) or len(name) < _SHORTEST_OWN_NAME:
            return False
        if method.kind is not Kind.METHOD or method.has(Flag.OVERRIDE) or source.in_test:
            return False
        owners = (source.expressions[source.subject(site)] for site in method.sites_spelling(name))
        return not any(type(used) is Member and type(source.expressions[used.owner]) is Super for used in owners)

    def _is_inherited_by_test(self, source: Source, receiver: int) -> bool:
        """Return whether a receiver is what a test case inherits from outside, such as its client.

        Elsewhere an inherited member may well hold one of the repository's objects, as a view's `object` does.
        """
        if not source.in_test:
            return False
        member = source.expressions[receiver] if receiver != NONE else None
        if type(member) is not Member or not _is_receiver(self._evaluator.value(source, member.owner)):
            return False
        meaning = self._evaluator.meaning(source, receiver)
        return meaning.external and not meaning.hits

    def _guess_stored(self, source: Source, name: str) -> Resolution:
        """Return the field that a query on an unknown model may name, if only one model has such a field."""
        if (guess := self._guesses.get(key := (source.language.name, name))) is None:
            named = self._resolver.search.named(name, source)
            fields = tuple(field for field in named if field.kind is Kind.FIELD and field.has(Flag.STORED))
            guess = self._guesses[key] = guessed(fields) if len(fields) == 1 else UNRESOLVED
        return guess

    def _namesakes(self, source: Source, name: str, is_called: bool, is_bare: bool) -> tuple[Def, ...]:
        traits = source.traits
        found = [
            definition
            for definition in self._resolver.search.named(name, source)
            if definition.holder
            or ((traits.members.dynamic_members or traits.names.guess_names) and _is_global(definition))
            if not (definition.is_test and not definition.source.traits.names.tests_by_name)
        ]
        if is_called:
            found = [definition for definition in found if definition.kind in _CALLED] or found
        elif not is_bare:
            found = [definition for definition in found if definition.holder] or found
        if traits.calls.overloading is not Overloading.MOST_SPECIFIC:
            found = list(
                {definition.id: definition for definition in found if not definition.has(Flag.SETTER)}.values()
            )
        return tuple(found) if is_called or len(found) <= MOST_NAMESAKES_OF_A_REFERENCE else ()


def _found(targets: list[Def], through: tuple[Def, ...] = ()) -> Resolution:
    own = tuple(
        dict.fromkeys(
            [definition for definition in targets if definition.is_symbol and not definition.source.in_prelude]
        )
    )
    through = tuple(
        [
            definition
            for definition in through
            if definition.is_symbol and not definition.source.in_prelude and definition not in own
        ]
    )
    if not own and not through:
        return OUTSIDE if any(target.source.in_prelude for target in targets) else UNRESOLVED
    return Resolution(_FOUND, own or through, through=through if own else ())


def _accessors_for_role(definitions: list[Def], role: Role) -> list[Def]:
    """Return a property's setter for a write, and its getter for a read."""
    if len(definitions) < 2:
        return definitions
    fitting = [
        definition for definition in definitions if definition.has(Flag.SETTER) == (role is Role.WRITE)
    ] or definitions
    return [definition for definition in fitting if not definition.has(Flag.OVERLOAD)] or fitting[:1]


def _is_alias(hit: Hit) -> bool:
    source = hit.source
    return (
        not source.traits.checks.checks_types
        and all(
            binding.binder is Binder.VARIABLE and source.spelling(source.without_type_arguments(binding.value))
            for binding in hit.bindings
        )
    ) or all(
        binding.binder is Binder.VARIABLE
        and binding.definition == binding.type == NONE
        and source.spelling(binding.value)
        for binding in hit.bindings
    )


def _is_receiver(value: Value) -> bool:
    subject = value.of if type(value) is Type else value
    return type(subject) is Bases or (type(subject) is Variable and subject.parameter.kind is not Kind.TYPE_PARAMETER)


def _is_own_type(value: Value) -> bool:
    """Return whether a value is the enclosing type without its name, as in `cls()`, `Self {}` and `super()`."""
    return any(isinstance(option, (Type, Bases)) and _is_receiver(option) for option in options(value))


def _is_global(definition: Def) -> bool:
    parent = definition.parent
    return parent is not None and parent.kind in (Kind.MODULE, Kind.NAMESPACE)
