"""CommonJS: `require`, `exports.name = value` and `module.exports = value`."""

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Binder,
    Defined,
    Flag,
    Kind,
    Member,
    ModuleRef,
    Name,
    Role,
    Space,
    Use,
    Wildcard,
)
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.typescript.declarations import CLASS_SPACES, define_class
from reviewbot.languages.typescript.functions import FUNCTION_VALUES, define_function
from reviewbot.languages.typescript.walker import DEFAULT, THIS_MODULE, Walker, unwrapped

LOADERS = frozenset({"require", "jest.requireActual"})
ASYNC_LOADERS = frozenset({"import", "vi.importActual"})
_EXPORTS = ("exports", "module.exports")


def is_import(walker: Walker, node: Node | None) -> bool:
    """Return whether an expression only names a module or its member: `require("a").b`, `await import("a")`."""
    while node is not None and node.type == "member_expression":
        node = unwrapped(node.child_by_field_name("object"))
    loaders = LOADERS
    if node is not None and node.type == "await_expression":
        node, loaders = first_part(node), ASYNC_LOADERS
    if node is None or node.type != "call_expression":
        return False
    callee = node.child_by_field_name("function")
    is_short = callee is not None and callee.end_byte - callee.start_byte < 20
    return bool(callee and is_short and walker.text(callee) in loaders and specifier_argument(walker, node))


def specifier_argument(walker: Walker, call: Node) -> Node | None:
    """Return a call's first argument, if it is a string that is written out."""
    argument = first_part(call.child_by_field_name("arguments"))
    if argument is None or argument.type not in ("string", "template_string") or "${" in walker.text(argument):
        return None
    return argument


def load(walker: Walker, specifier: Node, *, optional: bool = False) -> int:
    """Record and return the module that a call loads. It is guarded if the code catches the failure, or looks first."""
    optional = optional or (not walker.at_top and walker.source.find(b"existsSync(", 0, specifier.start_byte) >= 0)
    loader = walker.declaration("require", walker.scope)
    optional = optional or bool(loader and loader.scope > 0)  # A bundle hands its modules a loader of its own.
    module = walker.add(ModuleRef(walker.text(specifier)[1:-1]))
    walker.site(Role.IMPORT, module, specifier).guarded |= optional or bool(walker.catches)
    return module


def is_shadowed(walker: Walker) -> bool:
    """Return whether `exports` is a function's own variable here."""
    variable = walker.declaration("exports", walker.scope)
    return variable is not None and variable.scope > 0


def exports_object(walker: Walker, use: Use) -> int:
    """Lower a read of `exports` or `module.exports`. Once it is passed on, other code may add to it."""
    walker.is_commonjs = True
    walker.export_scope()
    if use is not Use.DEREFERENCED:
        walker.definitions[0].flags |= Flag.OPEN
    return walker.add(ModuleRef(THIS_MODULE))


def assign_export(walker: Walker, node: Node, target: Node, source: Node) -> int | None:
    """Return the value of an assignment that exports, or None for any other."""
    if not walker.source.startswith((b"exports", b"module.exports"), target.start_byte):
        return None
    owner = target.child_by_field_name("object")
    if walker.text(target) == "module.exports":
        return _export_whole(walker, node, source)
    if walker.text(target) == "exports":
        return walker.visit(source)
    if owner is None or walker.text(owner) not in _EXPORTS or (owner.type == "identifier" and is_shadowed(walker)):
        return None
    walker.is_commonjs = True
    name = target.child_by_field_name("property")
    if name is None:
        walker.definitions[0].flags |= Flag.OPEN
        return None
    return export_value(walker, walker.text(name), name, node, source)


def _export_whole(walker: Walker, node: Node, source: Node) -> int:
    walker.is_commonjs = True
    if source.type != "object" or walker.scope != 0:
        return export_as_module(walker, node, source)
    for part in parts(source):
        key = part.child_by_field_name("key") or part.child_by_field_name("name") or part
        name = None if part.type == "spread_element" else walker.key(key)
        if name is not None:
            export_value(walker, name, key, part, part.child_by_field_name("value") or part)
        elif part.type == "spread_element":
            walker.facts.wildcards.append(Wildcard(walker.export_scope(), walker.visit(first_part(part))))
        else:
            walker.definitions[0].flags |= Flag.OPEN
            walker.visit(part)
    if (parent := node.parent) and parent.type != "expression_statement":
        walker.definitions[0].flags |= Flag.OPEN
    walker.export_scope()
    return walker.add(ModuleRef(THIS_MODULE))


def export_as_module(walker: Walker, node: Node, source: Node) -> int:
    """Record `module.exports = value` or `export = value`: the module is that value, with its members."""
    value = export_value(walker, DEFAULT, None, node, source)
    walker.facts.wildcards.append(Wildcard(walker.export_scope(), value))
    if (walker.scope != 0 or not is_import(walker, source)) and not walker.typed:
        walker.definitions[0].flags |= Flag.OPEN
    return value


def export_value(walker: Walker, name: str, at: Node | None, node: Node, source: Node) -> int:
    """Export an expression under a name. Unless it is another name, that defines a symbol."""
    inner = unwrapped(source) or source
    is_alias = inner.type in ("identifier", "shorthand_property_identifier") or is_import(walker, inner)
    if is_alias or walker.owner != 0:
        value = walker.visit(inner)
        if value != NONE and type(spelling := walker.expressions[value]) in (Name, Member, ModuleRef):
            walker.export(name, value)
            if type(spelling) is Name and walker.typed:
                spelling.space |= CLASS_SPACES
        else:
            walker.bind(name, Binder.VARIABLE, value=value).scope = walker.export_scope()
        return value
    at = at or (inner.child_by_field_name("name") if inner.type in (*FUNCTION_VALUES, "class") else None)
    index = _define_export(walker, at, node, inner)
    definition = walker.definitions[index]
    definition.name = name if at is None or at.type == "string" else definition.name
    definition.signature = walker.one_line(definition.start, definition.body_start).removesuffix(" =>")
    space = CLASS_SPACES if definition.kind is Kind.CLASS else Space.VALUE
    if definition.name == name:
        walker.bind_definition(index, space).scope = walker.export_scope()
    else:
        # The export is another spelling of its own name, which the rest of the file does not see.
        with walker.block():
            walker.bind_definition(index, space)
            walker.export(name, walker.add(Name(definition.name, walker.scope, node.end_byte, space)), space)
    return definition.value if definition.kind is Kind.VARIABLE else walker.add(Defined(index))


def _define_export(walker: Walker, name: Node | None, node: Node, value: Node) -> int:
    # Until it has a name, the definition would be no symbol, so `default` or the statement stands in.
    at = name or next((child for child in node.children if child.type == "default"), node.children[0])
    if value.type in FUNCTION_VALUES or value.type == "method_definition":
        this = walker.add(ModuleRef(THIS_MODULE)) if name and walker.is_commonjs else NONE
        return define_function(walker, Kind.FUNCTION, at, value, node, this)
    if value.type == "class":
        return define_class(walker, at, value, node)
    index = walker.define(Kind.VARIABLE, at, node, value)
    with walker.inside(index) as variable:
        variable.value = walker.visit(value)
    return index


def finish_commonjs(walker: Walker) -> None:
    """Export a CommonJS module as its own default, which is what a default import gives."""
    if walker.is_commonjs:
        scope = walker.export_scope()
        if not any(binding.scope == scope and binding.name == DEFAULT for binding in walker.facts.bindings):
            walker.export(DEFAULT, walker.add(ModuleRef(THIS_MODULE)))
