"""What the attributes before an item say about it."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct, field
from tree_sitter import Node

from reviewbot.facts import Flag
from reviewbot.languages.rust.nodes import COMMENTS, first_named

INERT = frozenset({"allow", "cold", "deny", "doc", "expect", "forbid", "inline", "must_use", "rustfmt", "warn"})
"""Attributes that change nothing that a program does."""
_KEEP_THE_ITEM = INERT | {
    "allow_internal_unstable", "async_recursion", "async_trait", "automatically_derived", "cfg", "cfg_attr", "clippy",
    "coverage", "default", "deprecated", "derive", "diagnostic", "export_name", "ignore", "instrument", "link",
    "link_name", "link_section", "macro_export", "macro_use", "no_mangle", "non_exhaustive", "path", "repr", "serde",
    "should_panic", "stable", "target_feature", "tracing", "track_caller", "unsafe", "unstable", "used",
}  # fmt: skip
_TESTS = frozenset({"test", "bench", "rstest", "test_case", "quickcheck", "proptest", "wasm_bindgen_test"})
PLAIN_DERIVES = frozenset({
    "Clone", "Copy", "Debug", "Default", "Deserialize", "Display", "Eq", "Error", "From", "Hash", "Into",
    "IntoStaticStr", "Ord", "PartialEq", "PartialOrd", "Serialize",
})  # fmt: skip
"""Derives whose members the prelude has."""
_MEMBER_DERIVES = PLAIN_DERIVES | {
    "Arbitrary", "Args", "AsRefStr", "Component", "Deref", "DerefMut", "Diagnostic", "EnumString", "JsonSchema",
    "Parser", "Pod", "Resource", "Subcommand", "ValueEnum", "Zeroable",
}  # fmt: skip
"""Derives that are known to define no item beside their type, as a builder or an enum of kinds would be."""

_SERDE_FUNCTIONS = frozenset({b"default", b"deserialize_with", b"getter", b"serialize_with", b"skip_serializing_if"})
_NAME = re.compile(r"#!?\s*\[\s*(?:::)?([\w:]*)")
_DERIVE = re.compile(r"\bderive\s*\(([^)]*)\)")
_DERIVE_NAME = re.compile(r"\(\s*(\w+)")
_PATH = re.compile(r'\bpath\s*=\s*r?#*"([^"]*)"')
_ONLY_IN_TESTS = re.compile(rb"\bcfg\(\s*(?:all\((?:[^()]*,)?\s*)?test\s*[,)]")
_LAST_SEGMENT = re.compile(r"(\w+)\s*(?:,|$)")


class Attributes(Struct):
    first: Node | None = None
    flags: int = 0
    macros: list[Node] = field(default_factory=list)
    """The paths of attribute macros, which may rewrite the item."""
    paths: list[str] = field(default_factory=list)
    """Each `path = "..."`, with "" among them where all are conditional."""
    derives: list[str] = field(default_factory=list)
    named_functions: list[Node] = field(default_factory=list)
    """The strings in which serde is given a function's path."""
    defines_macro: str | None = None
    """The function is a procedural macro. A derive has a name of its own, and any other has none."""
    has_conditional: bool = False
    """One of them is a `cfg_attr`, which may hold a macro."""
    is_for_tests: bool = False
    macro_use: bool = False
    macro_export: bool = False
    starts_runtime: bool = False
    """`#[tokio::main]` and its like turn an `async fn` into a plain one."""

    @property
    def may_define_names(self) -> bool:
        # `Parser` is clap's, or with a grammar pest's, which defines `Rule`.
        has_grammar = any(path.text in (b"grammar", b"grammar_inline") for path in self.macros)
        return has_grammar or not _MEMBER_DERIVES.issuperset(self.derives)


NO_ATTRIBUTES = Attributes()


def with_attributes(nodes: Iterable[Node]) -> Iterator[tuple[Node, Attributes]]:
    """Yield each node with the attributes before it, which the grammar makes its siblings."""
    attributes = NO_ATTRIBUTES
    for node in nodes:
        kind = node.type
        if kind == "attribute_item":
            if attributes is NO_ATTRIBUTES:
                attributes = Attributes(node)
            _read(node, attributes)
        elif kind not in COMMENTS:
            yield node, attributes
            attributes = NO_ATTRIBUTES


def attribute_name(node: Node) -> list[str]:
    """Return the segments of the path that an attribute starts with."""
    match = _NAME.match((node.text or b"")[:200].decode(errors="replace"))
    return match[1].split("::") if match else [""]


def _read(node: Node, attributes: Attributes) -> None:
    segments = attribute_name(node)
    name = segments[0]
    if name in INERT:
        return
    if name in ("derive", "cfg_attr", "path"):
        _read_arguments(name, (node.text or b"").decode(errors="replace"), attributes)
    elif name == "serde":
        attributes.named_functions += _serde_functions(node)
    elif name == "cfg":
        attributes.flags |= Flag.CONDITIONAL
        attributes.is_for_tests |= _ONLY_IN_TESTS.search(node.text or b"") is not None
    elif name.startswith("proc_macro") and name != "proc_macro_error":
        derive = _DERIVE_NAME.search((node.text or b"").decode(errors="replace"))
        attributes.defines_macro = derive[1] if derive else ""
    elif name == "macro_use":
        attributes.macro_use = True
    elif name == "macro_export":
        attributes.macro_export = True
    elif segments[-1] in _TESTS:
        attributes.flags |= Flag.TEST
    elif segments[-1] == "main":
        attributes.starts_runtime = True
    elif segments == ["reviewbot", "closed"]:
        attributes.flags |= Flag.CLOSED
    elif name not in _KEEP_THE_ITEM and (inner := first_named(node)) and (path := first_named(inner)):
        attributes.macros.append(path)


def _serde_functions(node: Node) -> list[Node]:
    attribute = first_named(node)
    arguments = attribute and attribute.child_by_field_name("arguments")
    tokens = arguments.children if arguments else []
    return [
        content
        for key, text in zip(tokens, tokens[2:], strict=False)
        if key.text in _SERDE_FUNCTIONS and text.type == "string_literal" and (content := first_named(text))
    ]


def _read_arguments(name: str, text: str, attributes: Attributes) -> None:
    for derived in _DERIVE.findall(text):
        attributes.derives += _LAST_SEGMENT.findall(derived.strip())
    if name == "path":
        attributes.paths = _PATH.findall(text)
    elif name == "cfg_attr":
        attributes.has_conditional = True
        attributes.macro_use |= "macro_use" in text
        if paths := _PATH.findall(text):
            attributes.paths = [*(attributes.paths or [""]), *paths]
