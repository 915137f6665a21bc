"""Two versions of one function or value, compared as a whole and as each caller runs them."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal

from reviewbot.facts import NONE, Defined, Flag, Kind, Member, Passing, Role
from reviewbot.facts import Literal as LiteralValue
from reviewbot.languages.bodies import EMPTY, BodySyntax, Part, Shape, constant_of
from reviewbot.resolve.semantics import Def, Semantics, Source, Status, Usage
from reviewbot.reviewing.bodies.describe import (
    Description,
    Difference,
    describe,
    differences,
    only_adds_items,
    only_respells,
    quoter,
)
from reviewbot.reviewing.bodies.idioms import plain
from reviewbot.reviewing.bodies.normal import (
    Helper,
    canonical,
    following,
    with_helpers_inlined,
    with_keywords_following,
    with_strings_following,
    without_invisible,
)
from reviewbot.reviewing.bodies.outcome import Outcome, is_rescaled
from reviewbot.reviewing.bodies.parts import (
    assigned,
    contains,
    last_name,
    rewrite,
    substitute,
    variables,
    without_await,
)
from reviewbot.reviewing.bodies.specialise import VARIANT, specialise
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import FUNCTIONS, outermost_function, renamed_parameters
from reviewbot.reviewing.diff.pairing import Side

_MOST_HELPERS = 3
_LONGEST_HELPER = 60
_NESTED_PATTERN = re.compile(r":\s*[{\[]")
_ENUM_MEMBER = re.compile(r"(?:\w+\.)*[A-Z]\w*\.([A-Z]\w*)")
_Arguments = tuple[tuple[str, str | None], ...]
"""Each parameter that a call may fill, with its constant if it has one."""


class Version:
    """One side's function or value."""

    def __init__(self, code: Semantics, side: Side, definition: Def, body: Part) -> None:
        self.code, self.side, self.definition = code, side, definition
        self.has_markup = contains(body, Shape.MARKUP)
        self.body = _with_own_type_named(code, definition, without_invisible(body))
        self.parameters = [
            parameter for parameter in definition.data.parameters if parameter.passing is not Passing.RECEIVER
        ]
        self.properties = dict(_properties(definition))
        """The variables that take a parameter apart in the signature, each with its position and key."""
        self.defaults = {parameter.name: _default(parameter.default) for parameter in self.parameters}
        for name, (position, key) in self.properties.items():
            self.defaults[name] = _default(dict(definition.data.parameters[position].property_defaults).get(key, ""))
        names = variables(definition)
        self.locals = set(names) - self.defaults.keys()
        self.reassigned = {name for name in self.defaults if names.count(name) > 1} | set(assigned(self.body))

    def text(self, part: Part) -> str:
        return self.side.text(self.definition.path, part.start, part.end)

    def helpers(self, other: "Version") -> Iterator[Def]:
        """Yield the small functions and constants that this version uses and the other does not name."""
        named = {part.text for part in other.body.walk()}
        own, source = {part.text for part in self.body.walk()} - named, self.definition.source
        for site in self.definition.sites:
            if site.role in (Role.CALL, Role.REFERENCE) and source.spelling(source.subject(site)) in own:
                resolution = self.code.usage(source, site).resolution
                for target in resolution.targets[:1] if resolution.status is Status.FOUND else ():
                    is_code = target.kind in FUNCTIONS | {Kind.VARIABLE} or target.has(Flag.CONSTANT)
                    is_small = target.data.end_line - target.data.start_line <= _LONGEST_HELPER
                    if is_code and is_small and not target.data.decorators and target is not self.definition:
                        yield target


class BodyComparison:
    def __init__(self, comparison: Comparison, old: Version, new: Version, syntax: BodySyntax) -> None:
        self._comparison, self._old, self._new, self._syntax = comparison, old, new, syntax
        self._seen: dict[_Arguments, bool] = {}
        renamed, moved = comparison.edits.renamed, comparison.edits.moved
        self._renamed_parameters = {
            was: now
            for was, now in renamed_parameters(old.definition, new.definition).items()
            if was not in new.properties and now not in old.properties
        }
        old.body = substitute(old.body, {was: Part(Shape.NAME, now) for was, now in self._renamed_parameters.items()})
        old.body = with_keywords_following(old.body, comparison.edits.renamed_parameters)
        old.body, new.body = following(old.body, renamed, moved), following(new.body, renamed, moved)

    @classmethod
    def of(cls, comparison: Comparison, before: Def, after: Def) -> "BodyComparison | None":
        """Return None where a version has no tree, or a constant's place in a list changes its value."""
        old, new, syntax = comparison.old.body(before), comparison.new.body(after), after.source.language.body_syntax
        if old is None or new is None or syntax is None or before.data.implied_value != after.data.implied_value:
            return None
        pairing = comparison.pairing
        versions = Version(comparison.old, pairing.base, before, old), Version(comparison.new, pairing.head, after, new)
        return cls(comparison, *versions, syntax)

    @cached_property
    def is_same(self) -> bool:
        """Return whether the two do the same, whatever they are passed."""
        return not self._differ(tuple((name, None) for name in self._new.defaults))

    @cached_property
    def description(self) -> Description:
        is_value = self._new.definition.kind not in FUNCTIONS
        told = describe(self._differences, self._old.text, self._new.text, is_value=is_value)
        condition = quoter(self._new.text)(self._branch_test) if told.is_whole and self._branch_test else ""
        return told._replace(phrase=f"{told.phrase}, when {condition}") if condition else told

    @cached_property
    def alters_only_result(self) -> bool:
        """Return whether it does as before, and only returns something else."""
        return all(
            (old.shape is new.shape is Shape.RETURN and not contains(old, Shape.CALL) and not contains(new, Shape.CALL))
            or (not is_condition and self._outcome.alters_result(Difference(old, new)))
            for old, new, is_condition in self._differences
        )

    @property
    def consequence(self) -> Literal[0, 1, 2]:
        """Return how much the edit says to a caller, given those that `is_seen_by` was asked about."""
        if not self._can_be_told:
            return 0
        if self._new.definition.kind not in FUNCTIONS:
            return 1 if is_rescaled(self._old.body, self._new.body) else 0
        if self._comparison.edits.touch_tests and not any(map(self._outcome.alters_number, self._differences)):
            return 0  # The tests show that it is meant. Only a number may still be wrong for some caller.
        has_new_option = len(self._new.defaults) > len(self._old.defaults)
        is_for_some_callers = len(set(self._seen.values())) > 1 and not has_new_option
        if is_for_some_callers and any(map(self._outcome.reaches_caller, self._differences)):
            return 2
        return 1 if self._alters_outcome else 0

    @property
    def may_have_consequence(self) -> bool:
        """Return whether any callers could give it one. An argument counts only if it is read before a difference."""
        if not self._can_be_told or self.consequence:
            return self._can_be_told
        old, new, _ = self._differences[0]
        version, end = (self._old, old.end) if new == EMPTY else (self._new, new.end)
        names = (part for part in version.body.walk() if part.shape is Shape.NAME and part.start < end)
        return any(name.text in self._new.defaults for name in names)

    @property
    def new_failure_condition(self) -> str:
        """Return the test behind which the one new `raise` stands, quoted, or ""."""
        return quoter(self._new.text)(self._failure_test) if self._failure_test else ""

    def is_failure_ruled_out(self, usage: Usage) -> bool:
        """Return whether the one new `raise` stands behind a flag that the caller has tested before its call."""
        flag = _flag(self._failure_test) if self._failure_test else ""
        if not flag or flag in self._new.defaults or not usage.caller.sites_spelling(flag):
            return False
        body = self._comparison.new.body(outermost_function(usage.caller)) or EMPTY
        tests = (part.parts[0] for part in body.walk() if part.shape is Shape.IF and part.start < usage.site.start)
        return flag in map(_flag, tests)

    @cached_property
    def fails_only_for_null(self) -> bool:
        """Return whether each new failure is for a null that made the old version crash, or hands a null back."""
        owners = {last_name(part.parts[0]) for part in self._old.body.walk() if part.shape is Shape.MEMBER}

        def without_guard(part: Part) -> Part:
            name = _tested_for_null(part.parts[0]) if part.shape is Shape.IF else ""
            is_echo = name in self._new.defaults and _failures(part.parts[1]) == {"null"}
            is_negation = part.shape is Shape.IF and part.parts[0].shape is Shape.NOT
            return (
                part.parts[2] if is_echo or (_flag(part.parts[0]) if is_negation else name) in owners - {""} else part
            )

        old = _failures(self._old.body)
        return not _failures(self._new.body) <= old and _failures(rewrite(self._new.body, without_guard)) <= old

    def avoids_new_failures(self, usage: Usage) -> bool:
        """Return whether the new version can fail in new ways, but not with a call's literals and the defaults."""
        arguments = self._arguments(usage)
        if arguments is None or not _failures(self._new.body) - _failures(self._old.body):
            return False
        old, new = (self._run(version, version.body, dict(arguments)) for version in (self._old, self._new))
        return _failures(new) <= _failures(old)

    def uses_differently(self, parameter: str) -> bool:
        """Return whether code that reads a parameter differs, by more than the parameter's name."""
        sides = (side for difference in self._differences for side in (difference.old, difference.new))
        return not self.is_same and any(Part(Shape.NAME, parameter) in side.walk() for side in sides)

    def is_seen_by(self, usage: Usage) -> bool:
        """Return whether a site may run code that differs, given its literal arguments and the defaults."""
        if self.is_same:
            return False
        arguments = self._arguments(usage)
        if arguments is not None and arguments not in self._seen:
            self._seen[arguments] = self._differ(arguments)
        return arguments is None or self._seen[arguments]

    @cached_property
    def _can_be_told(self) -> bool:
        """Return whether a phrase tells the edit. What a component draws, or a table holds, is its own."""
        if self.is_same or self._old.has_markup or self._new.has_markup:
            return False
        is_idle = all(only_adds_items(each) or only_respells(each) for each in self._differences)
        return self.description.is_whole and not is_idle and not self._only_swaps_idioms

    @property
    def _only_swaps_idioms(self) -> bool:
        """Return whether the two differ only in idioms and renamed names in strings, if new options are left alone."""
        passed = {self._renamed_parameters.get(name, name): None for name in self._old.defaults}
        old, new = (
            plain(self._run(version, with_strings_following(version.body, self._comparison.edits.renamed), passed))
            for version in (self._old, self._new)
        )
        return old == new

    @cached_property
    def _differences(self) -> list[Difference]:
        return list(differences(self._old.body, self._new.body))

    @cached_property
    def _branch_test(self) -> Part | None:
        """Return the test of the one `if` in whose first branch a statement is replaced, if that is the whole edit."""
        (old, new, is_condition), *others = self._differences or [Difference(EMPTY, EMPTY)]
        if others or is_condition or EMPTY in (old, new):
            return None
        branches = (part for part in self._new.body.walk() if part.shape is Shape.IF and part.start < new.start)
        around = [part for part in branches if any(inner is new for inner in part.walk())]
        is_first = len(around) == 1 and any(inner is new for inner in around[0].parts[1].statements)
        return around[0].parts[0] if is_first else None

    @cached_property
    def _failure_test(self) -> Part | None:
        added = [new for old, new, _ in self._differences if old == EMPTY and contains(new, Shape.RAISE)]
        if len(added) != 1 or added[0].shape is not Shape.IF or added[0].parts[2] != EMPTY:
            return None
        condition, then, _ = added[0].parts
        return condition if then.statements[-1].shape is Shape.RAISE else None

    @cached_property
    def _outcome(self) -> Outcome:
        old, new = self._old, self._new
        names = {*old.defaults, *old.locals, *new.defaults, *new.locals}
        return Outcome((old.code, old.definition), (new.code, new.definition), new.body, names)

    @cached_property
    def _alters_outcome(self) -> bool:
        return any(all(map(test, self._differences)) for test in (self._outcome.alters_result, self._loses_effect))

    def _loses_effect(self, difference: Difference) -> bool:
        """Return whether a call of code that remains is taken out, and not written into other product code instead."""
        if not any(map(self._comparison.pairing.in_head, self._outcome.dropped_callees(difference))):
            return False
        name = last_name(without_await(difference.old))
        return not re.search(rf"\b{re.escape(name)}\(", self._comparison.pairing.added_product_text)

    def _differ(self, arguments: _Arguments) -> bool:
        passed = dict(arguments)
        if self._run(self._old, self._old.body, passed) == self._run(self._new, self._new.body, passed):
            return False
        old, new = self._inlined
        is_unaltered = old is self._old.body and new is self._new.body
        return is_unaltered or self._run(self._old, old, passed) != self._run(self._new, new, passed)

    def _run(self, version: Version, body: Part, passed: Mapping[str, str | None]) -> Part:
        defaults = {self._renamed_parameters.get(name, name): value for name, value in version.defaults.items()}
        values = {name: passed.get(name, default) for name, default in defaults.items()}
        known = {name: value for name, value in values.items() if value is not None and name not in version.reassigned}
        earlier = {*self._old.defaults, *self._renamed_parameters.values()}
        added = [name for name in defaults if name not in passed and name not in earlier]
        return canonical(specialise(body, known, added, self._syntax), version.locals)

    @cached_property
    def _inlined(self) -> tuple[Part, Part]:
        return self._with_helpers(self._old, self._new), self._with_helpers(self._new, self._old)

    def _with_helpers(self, version: Version, other: Version) -> Part:
        """Inline what was extracted or inlined. Code that the change leaves in another file is not read for that."""
        edits = self._comparison.edits
        near = [
            helper
            for helper in dict.fromkeys(version.helpers(other))
            if helper.source is version.definition.source or edits.of(helper)
        ]
        helpers = {}
        version.code.prefetch_bodies(near[:_MOST_HELPERS])
        for helper in near[:_MOST_HELPERS]:
            if (body := version.code.body(helper)) and body != EMPTY:
                own = Version(version.code, version.side, helper, body)
                names = [parameter.name for parameter in own.parameters] if helper.kind in FUNCTIONS else None
                helpers[helper.name] = Helper(None if helper.kind is Kind.PROPERTY else names, own.body)
                version.locals |= own.locals
        return with_helpers_inlined(version.body, helpers)

    def _arguments(self, usage: Usage) -> _Arguments | None:
        """Return what a call passes, or None if the site is no call that is understood."""
        code, call, new = self._comparison.new, usage.call, self._new
        valid = code.binding_by_place(usage) if new.defaults else None
        if not call or not valid or usage.has_spread:
            return None
        passed: dict[str, str | None] = {}
        for at, slot in valid.filled:
            parameter, argument = valid.signature.slots[slot].parameter, call.arguments[at]
            # A call through a base names the base's parameters, which an override may have renamed.
            if parameter.name not in new.defaults and parameter.passing is not Passing.RECEIVER:
                return None
            span = argument.start + argument.value_offset, argument.start + argument.length
            constant = constant_of(self._comparison.pairing.head.text(usage.source.path, *span))
            constant = None if constant == "undefined" else constant or _variant(code, usage.source, argument.value)
            passed[parameter.name] = constant if parameter.passing < Passing.REST else None
            keys = {name: key for name, (position, key) in new.properties.items() if position == slot}
            passed |= _properties_passed(usage.source, argument.value, keys)
        return tuple(passed.items())


def _with_own_type_named(code: Semantics, member: Def, body: Part) -> Part:
    """Spell out the type that `Self` means. A static method's receiver means it too, unless it has subtypes."""
    holder = member.holder
    if not holder or not holder.name:
        return body
    body = following(body, {"Self": holder.name}, ())
    receivers = [parameter.name for parameter in member.data.parameters if parameter.passing is Passing.RECEIVER]
    if member.has(Flag.CLASS_BOUND):
        words = receivers
    else:
        words = ["this"] if member.has(Flag.STATIC) and holder.kind is Kind.CLASS else []

    def named(part: Part) -> Part:
        is_receiver = part.shape in (Shape.NAME, Shape.TOKEN) and part.text in words
        return Part(Shape.NAME, holder.name, (), part.start, part.end) if is_receiver else part

    spelled = rewrite(body, named) if words else body
    return body if spelled == body or code.subtypes(holder) else spelled


def _failures(body: Part) -> set[str]:
    """Return the names of what a body throws, and "null" if it returns that."""
    exits = [part for part in body.walk(into_functions=False) if part.shape in (Shape.RETURN, Shape.RAISE)]
    thrown = {last_name(value) for part in exits if part.shape is Shape.RAISE for value in part.parts[:1]}
    return thrown | {"null" for part in exits if Part(Shape.CONSTANT, "null") in part.parts}


def _tested_for_null(test: Part) -> str:
    is_null_test = test.shape is Shape.BINARY and test.text in ("is", "==", "===") and test.parts[1].text == "null"
    return last_name(test.parts[0]) if is_null_test else ""


def _flag(test: Part) -> str:
    """Return the last name of a test that only reads or sets a variable or member, or negates that, else ""."""
    if test.shape in (Shape.NOT, Shape.MEMBER):
        return _flag(test.parts[-1])
    if test.shape in (Shape.ASSIGN, Shape.UPDATE):
        return _flag(test.parts[0])
    return test.text if test.shape in (Shape.NAME, Shape.TOKEN) else ""


def _default(text: str | None) -> str | None:
    if text == "":
        return "undefined"
    member = _ENUM_MEMBER.fullmatch(text or "")
    return VARIANT + member[1] if member else constant_of(text or "")


def _variant(code: Semantics, source: Source, expression: int) -> str | None:
    """Return the constant for an argument that names a member of an enum."""
    for named in code.meaning(source, expression).definitions[:1] if source.spelling(expression) else ():
        is_typed_constant = source.traits.types.constants_form_enums and named.has(Flag.CONSTANT)
        if named.kind is Kind.VARIANT or (is_typed_constant and named.data.type != NONE):
            return VARIANT + named.name
    return None


def _properties(function: Def) -> Iterator[tuple[str, tuple[int, str]]]:
    expressions = function.source.expressions
    for position, parameter in enumerate(function.data.parameters):
        is_flat_pattern = parameter.name.startswith("{") and not _NESTED_PATTERN.search(parameter.name)
        for name in re.findall(r"\w+", parameter.name) if is_flat_pattern else ():
            for binding in function.members.get(name, [])[:1]:
                if binding.value != NONE and type(value := expressions[binding.value]) is Member:
                    yield name, (position, value.name)


def _properties_passed(source: Source, expression: int, keys: Mapping[str, str]) -> dict[str, str | None]:
    """Return which of the variables in `keys` an argument may fill. Only an object written out leaves any unfilled."""
    value = source.expressions[expression] if keys and expression != NONE else None
    written = source.definitions[value.definition] if type(value) is Defined else None
    if not written or written.kind is not Kind.OBJECT or written.data.bases or written.has(Flag.OPEN):
        return dict.fromkeys(keys)
    values = {name: written.members[key][0].value for name, key in keys.items() if key in written.members}
    literals = {name: source.expressions[index] if index != NONE else None for name, index in values.items()}
    return {
        name: constant_of(literal.constant) if type(literal) is LiteralValue else None
        for name, literal in literals.items()
    }
