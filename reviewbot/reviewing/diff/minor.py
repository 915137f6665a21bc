"""Edits whose callers are listed, but which nobody would want a comment on unless one breaks."""

import re

from reviewbot.facts import Kind
from reviewbot.resolve.source import Def
from reviewbot.reviewing.diff.edits import FUNCTIONS, VERSION, Edit
from reviewbot.reviewing.diff.pairing import Pairing, Side
from reviewbot.reviewing.spelling import spell

_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_MESSAGE = re.compile(
    rf"(?i)((?:error|errorf|exception|warning|warn|panic!?|bail!|log\w*(?:\.|::)\w+!?|errors\.new)\()"
    rf"((?:\s*f?(?:{_STRING}))+)"
)
"""The text that something which raises or logs is given first."""
_PLACEHOLDER = re.compile(r"\{[^{}]*\}")


def is_minor(pairing: Pairing, edit: Edit) -> bool:
    before, after = edit.before, edit.after
    if edit.definition.source.language.is_test_file(edit.definition.path):
        return True
    if not before or not after or edit.removes_old_name:
        return False
    if after.kind is Kind.VARIABLE and after.name.startswith("__") and after.name.endswith("__"):
        return True
    return _is_new_version(pairing, before, after) or is_rewording(pairing, edit) or _is_annotation(edit, before, after)


def is_rewording(pairing: Pairing, edit: Edit) -> bool:
    """Return whether only the words of an error's or a log's message differ."""
    before, after = edit.before, edit.after
    if not before or not after or after.kind not in FUNCTIONS or edit.kinds != ["body"]:
        return False
    return _without_messages(pairing.base, before) == _without_messages(pairing.head, after)


def _without_messages(side: Side, function: Def) -> str:
    return _MESSAGE.sub(lambda found: found[1] + "".join(_PLACEHOLDER.findall(found[2])), _body(side, function))


def _is_new_version(pairing: Pairing, before: Def, after: Def) -> bool:
    if after.kind not in (Kind.VARIABLE, Kind.FIELD) or after.name.strip("_").lower() != "version":
        return False
    old, new = _body(pairing.base, before), _body(pairing.head, after)
    return old != new and VERSION.sub("", old) == VERSION.sub("", new)


def _is_annotation(edit: Edit, before: Def, after: Def) -> bool:
    """Return whether only types changed, in a language where no compiler reads them."""
    if after.source.traits.checks.checks_types or before.kind is not after.kind:
        return False
    if after.kind is Kind.ALIAS:
        return not after.source.spelling(after.data.type)
    return after.kind in FUNCTIONS and edit.kinds == ["signature"] and _untyped(before) == _untyped(after)


def _untyped(function: Def) -> object:
    data = function.data
    parameters = [(parameter.name, parameter.passing, parameter.default) for parameter in data.parameters]
    return data.flags, parameters, [spell(function.source, decorator) for decorator in data.decorators]


def _body(side: Side, definition: Def) -> str:
    return side.text(definition.path, definition.data.body_start, definition.data.end)
