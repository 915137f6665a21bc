"""Types written in `# type:` comments. They give values their types, but nothing runs them, so they hold no sites."""

import re

from tree_sitter import Node, Range

from reviewbot.facts import NONE, Definition, Passing
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.python.annotations import lower_annotation
from reviewbot.languages.python.parsing import parse_within
from reviewbot.languages.python.state import State, WrittenParameter, colon_before

_AFTER_A_NAME = re.compile(rb"[ \t]*(?:,[ \t]*)?# *type: *(?! |ignore\b)([^#\n]{1,1000})")
_AFTER_A_HEADER = re.compile(rb"\s*(?:# *type: *ignore\b.*\s+)?# *(type): *(\([^#\n]{0,1000}\)) *-> *([^#\n]{1,1000})")


def type_after(state: State, node: Node) -> Node | None:
    """Return the type in the comment that follows an assignment or a parameter."""
    match = _AFTER_A_NAME.match(state.source, node.end_byte)
    return _parse(state, node, match, 1) if match else None


def lower_comment(state: State, written: Node | None) -> int:
    count = len(state.facts.sites)
    lowered = lower_annotation(state, written)
    del state.facts.sites[count:]
    return lowered


def read_signature(state: State, definition: Definition, written: list[WrittenParameter], body: Node | None) -> None:
    """Read `# type: (int, str) -> bool` under a header. It may omit the receiver, and annotations win."""
    colon = colon_before(body)
    match = _AFTER_A_HEADER.match(state.source, colon.end_byte) if colon else None
    if not colon or not match:
        return
    # With the word before them, the parameters read as a call, in which `*` and `**` are allowed.
    call = _parse(state, colon, match, 1, 2)
    types = parts(call.child_by_field_name("arguments")) if call else []
    parameters = [entry.parameter for entry in written]
    if len(parameters) > len(types) and parameters[0].passing is Passing.RECEIVER:
        del parameters[0]
    for parameter, node in zip(parameters, types, strict=True) if len(parameters) == len(types) else ():
        if parameter.type == NONE and node.type != "ellipsis":
            parameter.type = lower_comment(state, first_part(node) if node.type.endswith("_splat") else node)
    if definition.type == NONE:
        definition.type = lower_comment(state, _parse(state, colon, match, 3))


def _parse(state: State, before: Node, match: re.Match[bytes], *groups: int) -> Node | None:
    source, ranges = state.source, []
    for start, end in map(match.span, groups):
        row = before.end_point[0] + source.count(b"\n", before.end_byte, start)
        column = start - source.rfind(b"\n", 0, start) - 1
        ranges.append(Range((row, column), (row, column + end - start), start, end))
    return parse_within(source, *ranges)
