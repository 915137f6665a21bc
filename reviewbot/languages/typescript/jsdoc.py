"""The types that JavaScript writes in JSDoc comments: plain and imported names, unions, arrays and promises."""

import re

from tree_sitter import Node

from reviewbot.facts import NONE, Apply, Binder, Definition, Member, ModuleRef, Name, Space
from reviewbot.languages.typescript.walker import Walker

_TYPE = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_PARAMETER = re.compile(rf"@param\s+{_TYPE}\s+\[?([\w$.]+)")
_RESULT = re.compile(rf"@returns?\s+{_TYPE}")
_VARIABLE = re.compile(rf"@type\s+{_TYPE}")
_ALIAS = re.compile(rb"@typedef\s+\{\s*(import\([^(){}]*\)[\w$.]*)\s*\}\s+([\w$]+)")
_IMPORT = re.compile(rb"""@import\s+\{([^{}]*)\}\s+from\s+["']([^"'\n]+)["']""")
_NAME = re.compile(r"""(?:import\(["']([^"']+)["']\)\.?)?([\w$.]*)(?:\.?<([^<>]*(?:<[^<>]*>)?)>)?""")
_PRIMITIVES = {"string": "String", "number": "Number", "boolean": "Boolean"}
_UNKNOWN = {"any", "unknown", "object", "Object", "Function", "function"}
_WRAPPERS = frozenset(
    {"export_statement", "lexical_declaration", "variable_declaration", "expression_statement", "assignment_expression"}
)
_LONGEST_TYPE = 200


def bind_imported_types(walker: Walker) -> None:
    """Bind the types of `@import {A} from "a"` and `@typedef {import("a").A} A` for the whole file."""
    for match in _ALIAS.finditer(walker.source):
        target, name = (part.decode(errors="replace") for part in match.groups())
        walker.bind(name, Binder.IMPORT, Space.TYPE, value=_type(walker, target, 0))
    for match in _IMPORT.finditer(walker.source):
        names, specifier = (part.decode(errors="replace") for part in match.groups())
        module = walker.add(ModuleRef(specifier))
        for words in filter(None, (re.findall(r"[\w$]+", item) for item in names.split(","))):
            walker.bind(words[-1], Binder.IMPORT, Space.TYPE, value=walker.add(Member(module, words[0], Space.TYPE)))


def annotate_function(walker: Walker, function: Definition, node: Node) -> None:
    """Give types to the parameters, which must be bound by now, and to the result."""
    if not (comment := _comment(walker, node)):
        return
    for written, name in _PARAMETER.findall(comment):
        if binding := walker.declared.get((walker.scope, name)):
            binding.type = _type(walker, written, node.start_byte)
    if result := _RESULT.search(comment):
        function.type = _type(walker, result[1], node.start_byte)


def variable_type(walker: Walker, node: Node) -> int:
    match = _VARIABLE.search(_comment(walker, node))
    return _type(walker, match[1], node.start_byte) if match else NONE


def _comment(walker: Walker, node: Node) -> str:
    if not walker.has_jsdoc:
        return ""
    while (parent := node.parent) and parent.type in _WRAPPERS and parent.named_child(0) == node:
        node = parent
    comment = node.prev_named_sibling
    return walker.text(comment) if comment and walker.source.startswith(b"/**", comment.start_byte) else ""


def _type(walker: Walker, text: str, position: int) -> int:
    text = text.strip().strip("?!=")
    if len(text) > _LONGEST_TYPE:
        return NONE
    if "|" in text and not any(bracket in text for bracket in "<{") and not text.endswith(")[]"):
        return walker.either([_type(walker, option, position) for option in text.strip("()").split("|")])
    if text.endswith("[]"):
        return walker.generic("Array", _type(walker, text[:-2], position))
    if text in ("null", "undefined", "void"):
        return walker.literal()
    if text in _PRIMITIVES:
        return walker.builtin(_PRIMITIVES[text])
    if not text or text in _UNKNOWN or not (match := _NAME.fullmatch(text)):
        return NONE
    specifier, dotted, arguments = match.groups()
    names = dotted.strip(".").split(".")
    space = Space.TYPE | Space.VALUE
    type_ = walker.add(ModuleRef(specifier) if specifier else Name(names.pop(0), walker.scope, position, space))
    for name in names:
        type_ = walker.add(Member(type_, name or "default", space))
    if arguments:
        return walker.add(Apply(type_, [_type(walker, argument, position) for argument in arguments.split(",")]))
    return type_
