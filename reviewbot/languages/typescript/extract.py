"""The facts of one TypeScript or JavaScript file."""

import re
from collections.abc import Callable

from tree_sitter import Tree

from reviewbot.facts import NONE, Call, FileFacts, Flag, Kind, Member, Name, Role, This
from reviewbot.languages.framework import Frameworks
from reviewbot.languages.typescript import jsdoc
from reviewbot.languages.typescript.calls import CALLS
from reviewbot.languages.typescript.commonjs import finish_commonjs
from reviewbot.languages.typescript.declarations import DECLARATIONS, define_assigned_fields, merge_declarations
from reviewbot.languages.typescript.expressions import EXPRESSIONS
from reviewbot.languages.typescript.functions import function_type
from reviewbot.languages.typescript.imports import IMPORTS
from reviewbot.languages.typescript.members import object_type
from reviewbot.languages.typescript.objects import OBJECTS
from reviewbot.languages.typescript.statements import STATEMENTS
from reviewbot.languages.typescript.types import TYPES
from reviewbot.languages.typescript.variables import VARIABLES, bind_assigned_values
from reviewbot.languages.typescript.walker import Walker

_HANDLERS = CALLS | DECLARATIONS | EXPRESSIONS | IMPORTS | OBJECTS | STATEMENTS | VARIABLES
_TYPES = TYPES | {"object_type": object_type, "function_type": function_type, "constructor_type": function_type}
# A directive applies to the next line that is neither blank nor a comment.
_DIRECTIVE = re.compile(rb"(?://|/\*)[/*\s]{0,9}@ts-(?:ignore|expect-error)[^\n]*\n(?:[ \t]*(?://[^\n]*)?\n)*")
_UNCHECKED_FILE = re.compile(rb"^//+[ \t]*@ts-nocheck", re.MULTILINE)
_STRICT = re.compile(rb"""["']use strict["']|^[ \t]*(?:import|export)\b(?!\s*\()""", re.MULTILINE)


def extract(
    tree: Tree, source: bytes, frameworks: Frameworks = (), *, typed: bool, then: Callable[[Walker], None] | None = None
) -> FileFacts:
    """Return a file's facts. `then` lowers any code that the tree does not hold, such as a template's."""
    walker = Walker(tree, source, typed, _HANDLERS, _TYPES)
    walker.start_frameworks(frameworks)
    walker.unchecked_lines = _unchecked_lines(source)
    if walker.has_jsdoc:
        jsdoc.bind_imported_types(walker)
    walker.visit(walker.root)
    if then:
        then(walker)
    bind_assigned_values(walker)
    define_assigned_fields(walker)
    merge_declarations(walker)
    finish_commonjs(walker)
    _guard_unchecked_sites(walker)
    _guard_probed_sites(walker)
    _guard_optional_imports(walker)
    _guard_implicit_globals(walker)
    if not walker.facts.exports:
        _open_globals(walker)
    return walker.finish()


def _unchecked_lines(source: bytes) -> set[int]:
    lines, line, position = set(), 1, 0
    for match in _DIRECTIVE.finditer(source) if b"@ts-" in source else ():
        line += source.count(b"\n", position, match.end())
        position = match.end()
        lines.add(line)
    return lines


def _guard_unchecked_sites(walker: Walker) -> None:
    if not walker.typed or b"@ts-" not in walker.source:
        return
    whole_file = _UNCHECKED_FILE.search(walker.source)
    for site in (*walker.facts.sites, *walker.facts.demands):
        if site.line in walker.unchecked_lines or (whole_file and site.role is not Role.IMPORT):
            site.guarded = True


def _guard_probed_sites(walker: Walker) -> None:
    """Guard the members that the code tests for: `"close" in api` or, in JavaScript, `if (api.close)`."""

    def spelling(index: int) -> tuple[str, str] | None:
        expression = walker.expressions[index]
        if type(expression) is Call:
            expression = walker.expressions[expression.callee]
        if type(expression) is not Member:
            return None
        owner = walker.expressions[expression.owner] if expression.owner >= 0 else None
        named = owner.name if isinstance(owner, Name | Member) else "this" if type(owner) is This else ""
        return named, expression.name

    tested = () if walker.typed else walker.facts.tested
    probed = walker.probed | {spelling(index) for index in tested if type(walker.expressions[index]) is Member}
    for site in walker.facts.sites if probed else ():
        if site.expression >= 0 and spelling(site.expression) in probed:
            site.guarded = True


def _guard_optional_imports(walker: Walker) -> None:
    """Guard what JavaScript takes from `require` and tests for. Unlike an `import`, it may be absent."""
    tested = (walker.expressions[index] for index in walker.facts.tested if not walker.typed)
    names = {name.name for name in tested if type(name) is Name} & walker.loaded.keys()
    members = {walker.loaded[name] for name in names} - {NONE}
    for site in walker.facts.sites if members else ():
        site.guarded |= site.expression in members and type(walker.expressions[site.expression]) is Member


def _guard_implicit_globals(walker: Walker) -> None:
    """Guard the writes to names in JavaScript that is not strict, where a write makes a global of a missing name."""
    if walker.typed or not walker.assignments or _STRICT.search(walker.source):
        return
    for site in walker.facts.sites:
        site.guarded |= site.role is Role.WRITE and type(walker.expressions[site.expression]) is Name


def _open_globals(walker: Walker) -> None:
    """Mark a script's interfaces and namespaces as open, since they merge with any of the same name."""
    for definition in walker.definitions:
        is_interface = definition.kind is Kind.INTERFACE and definition.signature.startswith("interface")
        is_global = definition.parent == 0 or walker.definitions[definition.parent].kind is Kind.NAMESPACE
        if is_global and (is_interface or definition.kind is Kind.NAMESPACE):
            definition.flags |= Flag.OPEN
