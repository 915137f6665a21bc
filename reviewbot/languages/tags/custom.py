"""Languages that users add: by a pack grammar and a query in config, or by a package's entry point."""

# ruff: noqa: SIM905

from collections.abc import Callable
from difflib import get_close_matches
from functools import cache, partial
from typing import Final, NamedTuple

import tree_sitter
from tree_sitter import Query, QueryError

from reviewbot.errors import ConfigError
from reviewbot.languages.language import Language
from reviewbot.languages.tags.extract import KINDS, ROLES
from reviewbot.languages.tags.language import pack_grammar, tagged_language

GRAMMARS: Final = frozenset(
    """ada apex clojure cmake commonlisp cuda d dart elisp elixir elm erlang fennel fish fortran fsharp gdscript gleam
    glsl graphql groovy hack haskell haxe hcl hlsl jsonnet julia lua luau make matlab nim nix objc ocaml odin pascal
    perl powershell prisma proto puppet purescript r racket rego scheme scss solidity starlark tcl terraform thrift v
    verilog vhdl vim wgsl zig bash c cpp csharp kotlin php ruby scala swift""".split()
)
"""What config may name. It leaves out the pack's data formats, and `cobol`, whose parser can loop for ever."""
_LONGEST_QUERY = 20_000


class Plugin(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    package: str
    """With its version."""
    query: str
    load: Callable[[], Language]


@cache
def configured_language(grammar: str, query: str) -> Language:
    """Return the language of a `languages` entry. It names an installed grammar, never a library."""
    if grammar not in GRAMMARS:
        near = get_close_matches(grammar[:80], sorted(GRAMMARS), n=1)
        raise ConfigError(
            f"`languages` names the grammar `{grammar[:80]}`, which is not one that config may use.",
            f"Did you mean `{near[0]}`?" if near else "`reviewbot languages --grammars` lists them.",
        )
    return _checked_language(grammar, partial(pack_grammar, grammar), query)


def plugins(group: str) -> tuple[Plugin, ...]:
    """Load the entry points. Each names an object with `suffixes`, `query` and a function `grammar`."""
    from importlib.metadata import entry_points

    found = []
    for point in sorted(entry_points(group=group), key=lambda point: point.name):
        package = f"{point.dist.name} {point.dist.version}" if point.dist else point.value
        try:
            offer = point.load()
            suffixes = (offer.suffixes,) if isinstance(offer.suffixes, str) else tuple(map(str, offer.suffixes))
            load = cache(partial(_checked_language, point.name, partial(_as_grammar, offer.grammar), offer.query))
            found.append(Plugin(point.name, suffixes, package, offer.query, load))
        except Exception as error:  # Another package's code may raise anything.
            raise ConfigError(
                f"The language `{point.name}`, from {package}, cannot be loaded: {error}.",
                "Upgrade or uninstall that package.",
            ) from None
    return tuple(found)


def _as_grammar(provide: Callable[[], object]) -> tree_sitter.Language:
    """Return a grammar from a wheel's pointer, or from the language pack's `Language`."""
    grammar = provide()
    return grammar if isinstance(grammar, tree_sitter.Language) else tree_sitter.Language(grammar)


def _checked_language(name: str, grammar: Callable[[], tree_sitter.Language], query: str) -> Language:
    if len(query) > _LONGEST_QUERY:
        raise ConfigError(f"The query for `{name}` is over {_LONGEST_QUERY:,} characters long.", "Keep only its tags.")
    try:
        loaded = grammar()
    except Exception as error:  # Another package's code may raise anything.
        raise ConfigError(f"The grammar for `{name}` cannot be loaded: {error}.", "Reinstall its package.") from None
    try:
        compiled = Query(loaded, query)
    except QueryError as error:
        raise ConfigError(f"The query for `{name}` is wrong: {error}.", "Use the grammar's own node names.") from None
    captures = {compiled.capture_name(index) for index in range(compiled.capture_count)}
    if "name" not in captures or captures.isdisjoint([*KINDS, *ROLES]):
        raise ConfigError(
            f"The query for `{name}` tags nothing.",
            "Capture a name as @name, and the node around it as, say, @definition.function or @reference.call.",
        )
    return tagged_language(name, grammar, query)
