"""Code as text: expressions that can be compared between snapshots, and phrases for people."""

import re
from collections.abc import Iterable

from reviewbot import facts
from reviewbot.facts import NONE, Kind, Role
from reviewbot.resolve.source import Def, Source

_DEEPEST = 12
_MOST_NAMED = 3
_VERBS = {
    Role.CALL: "calls",
    Role.REFERENCE: "uses",
    Role.WRITE: "assigns to",
    Role.IMPORT: "imports",
    Role.INHERIT: "extends",
    Role.DEMAND: "uses",
}
_TIMELESS = {
    r"\b(is|are) no longer ": r"\1 not ",
    r"\bno longer has\b": "does not have",
    r"\bno longer (\w+?)(?:(?<=ch|sh|ss)e)?s\b": r"does not \1",
    r"\bis gone\b": "does not exist",
    r"\b(?:now|still) ": "",
}


def spell(source: Source, index: int, depth: int = 0) -> str:
    """Return an expression as text without positions, so that two that are written alike compare equal."""
    if index == NONE or depth > _DEEPEST:
        return "?"
    return source.facts.marks.get(index, "") + _spell_unmarked(source, source.expressions[index], depth + 1)


def _spell_unmarked(source: Source, written: facts.Expression, depth: int) -> str:
    # These three are most of all expressions, and a pattern is several times slower to match.
    if type(written) is facts.Name:
        return written.name
    if type(written) is facts.Member:
        return f"{spell(source, written.owner, depth)}.{written.name}"
    if type(written) is facts.Call:
        passed = [f"{'*' * each.spread}{each.keyword}={spell(source, each.value, depth)}" for each in written.arguments]
        return f"{spell(source, written.callee, depth)}({','.join(passed)})"
    match written:
        case facts.ModuleRef(specifier=name):
            return name
        case facts.Literal(type=name):
            return f"<{name}>"
        case facts.InstanceOf(type=inner) | facts.TypeOf(value=inner) | facts.Otherwise(first=inner):
            return spell(source, inner, depth)
        case facts.Key(name=name, variant=variant):
            return f"{variant}'{name}'"
        case facts.Apply(generic=generic, arguments=items):
            return f"{spell(source, generic, depth)}[{_spell_each(source, items, depth)}]"
        case facts.Tuple(items=items):
            return f"({_spell_each(source, items, depth)})"
        case facts.Computed(operator=operator, operands=items):
            return f"{operator.name}({_spell_each(source, items, depth)})"
        case facts.Union(options=items):
            return _spell_each(source, items, depth, "|")
        case facts.Demand(need=need, value=value, name=name):
            return f"{need.name} {name} {spell(source, value, depth)}"
    return type(written).__name__


def _spell_each(source: Source, indexes: Iterable[int], depth: int, separator: str = ",") -> str:
    return separator.join([spell(source, index, depth) for index in indexes])


def quoted(names: Iterable[str], conjunction: str = "and") -> str:
    """Return names as a phrase: "`a`, `b` and `c`"."""
    items = [f"`{name}`" for name in dict.fromkeys(names)]
    if len(items) > _MOST_NAMED + 1:
        items[_MOST_NAMED:] = [f"{len(items) - _MOST_NAMED} more"]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def label(definition: Def) -> str:
    """Return a symbol's name in a sentence. Code outside any definition goes by its file."""
    if definition.kind is Kind.KEY:
        return f"`{definition.name}`"
    return f"`{definition.path if definition.kind is Kind.MODULE else definition.qualified_name}`"


def verb(role: Role) -> str:
    return _VERBS[role]


def timeless(reason: str) -> str:
    """Return a reason without the words that speak of a change: "no longer takes" becomes "does not take"."""
    for pattern, replacement in _TIMELESS.items():
        reason = re.sub(pattern, replacement, reason)
    return reason


def with_article(name: str) -> str:
    """Return a name after "a" or "an". A first `U` is mostly spoken as in `User`."""
    return f"{'an' if name[:1].lower() in tuple('aeio') else 'a'} `{name}`"


def counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"
