"""Edits whose callers are listed, but which nobody would want a comment on unless one breaks."""

import re

from reviewbot.facts import Kind, Passing
from reviewbot.resolve.source import Def
from reviewbot.resolve.values import Instance
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import FUNCTIONS, VERSION, Edit
from reviewbot.reviewing.diff.pairing import Pairing, Side
from reviewbot.reviewing.spelling import spell

_PINNED = re.compile(r"(?<=[A-Za-z][:@/-])[A-Za-z]{0,2}\d+(?:[.-]\d+)+")
"""A version or a date that follows a name, as in an image's tag or an address."""


def is_minor(comparison: Comparison, edit: Edit) -> bool:
    before, after = edit.before, edit.after
    if edit.definition.source.in_test:
        return True
    if not before or not after or edit.removes_old_name:
        return is_redundant_removal(comparison, edit)
    if after.kind is Kind.VARIABLE and after.name.startswith("__") and after.name.endswith("__"):
        return True
    if after.kind is Kind.VARIABLE and edit.kinds == ["body"] and _is_style(comparison.pairing.head, after):
        return True
    return _is_new_version(comparison.pairing, before, after) or _is_annotation(edit, before, after)


def inherited_instead(comparison: Comparison, edit: Edit) -> Def | None:
    """Return the member of a base that takes the place of a removed one."""
    before = edit.before
    holder = comparison.old.type_of(before.holder) if before and before.holder and not edit.after else None
    own = holder and comparison.pairing.in_head(holder)
    if not before or not own or before.kind is Kind.CONSTRUCTOR:
        return None
    found = comparison.new.member(Instance(own), before.name).definitions
    is_inherited = len(found) == 1 and found[0].holder and comparison.new.type_of(found[0].holder) is not own
    return found[0] if is_inherited and not found[0].source.in_prelude else None


def is_redundant_removal(comparison: Comparison, edit: Edit) -> bool:
    """Return whether a removed member only repeated the one that is now inherited."""
    before, inherited = edit.before, inherited_instead(comparison, edit)
    if not before or not inherited or _taken(before) != _taken(inherited):
        return False
    if spell(before.source, before.data.type) != spell(inherited.source, inherited.data.type):
        return False
    return _body(comparison.pairing.base, before).split() == _body(comparison.pairing.head, inherited).split()


def _is_style(side: Side, variable: Def) -> bool:
    """Return whether a constant is a string of CSS classes or styles, by its name."""
    is_named_so = re.search(r"(?i)(?:classes|class_?names?|styles?|css)$", variable.name)
    return bool(is_named_so and re.fullmatch(r"""[=\s]*["'`][^"'`.]* [^"'`]*["'`][;\s]*""", _body(side, variable)))


def _is_new_version(pairing: Pairing, before: Def, after: Def) -> bool:
    """Return whether only a release's number changed: the project's own, or one that a string pins."""
    if after.kind not in (Kind.VARIABLE, Kind.FIELD):
        return False
    number = VERSION if after.name.strip("_").lower() == "version" else _PINNED
    old, new = _body(pairing.base, before), _body(pairing.head, after)
    return old != new and number.sub("", old) == number.sub("", new)


def _is_annotation(edit: Edit, before: Def, after: Def) -> bool:
    """Return whether only types changed, in a language where no compiler reads them."""
    if after.source.traits.checks.checks_types or before.kind is not after.kind:
        return False
    if after.kind is Kind.ALIAS:
        return not after.source.spelling(after.data.type)
    return after.kind in FUNCTIONS and edit.kinds == ["signature"] and _untyped(before) == _untyped(after)


def _taken(member: Def) -> object:
    """Return a member's parameters, without its receiver, and its decorators."""
    parameters = [parameter for parameter in member.data.parameters if parameter.passing is not Passing.RECEIVER]
    decorators = [spell(member.source, decorator) for decorator in member.data.decorators]
    return [(parameter.name, parameter.passing, parameter.default) for parameter in parameters], decorators


def _untyped(function: Def) -> object:
    data = function.data
    parameters = [(parameter.name, parameter.passing, parameter.default) for parameter in data.parameters]
    return data.flags, parameters, [spell(function.source, decorator) for decorator in data.decorators]


def _body(side: Side, definition: Def) -> str:
    return side.text(definition.path, definition.data.body_start, definition.data.end)


def is_erased(member: Def) -> bool:
    """Return whether a member only describes a value's shape, so that no code differs by which one a site reaches."""
    return member.source.traits.types.structural_types and bool(member.parent and member.parent.kind is Kind.INTERFACE)
