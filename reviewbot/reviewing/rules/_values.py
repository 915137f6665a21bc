"""Compares, quotes and classifies values and defaults as they are written."""

import re

from reviewbot.facts import NONE, Apply, Kind, Literal, Tuple, Union
from reviewbot.resolve.semantics import Def, Semantics, Source
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.pairing import Side

_LONGEST_VALUE = 40
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|[^\s(),]')
"""A whole string, or a character outside strings that a formatter neither adds nor removes."""


def changed_value(comparison: Comparison, before: Def, after: Def) -> tuple[str, str] | None:
    """Return the old and the new text of a variable's, field's or variant's value, if that changed."""
    edit, pairing = comparison.edits.of(after), comparison.pairing
    holds_value = after.kind in (Kind.VARIABLE, Kind.FIELD, Kind.VARIANT) and before.kind is after.kind
    if not holds_value or not edit or "body" not in edit.kinds:
        return None
    return _value_text(pairing.base, before), _value_text(pairing.head, after)


def differ(old: str, new: str) -> bool:
    """Return whether two pieces of code differ in more than what a formatter may change."""
    return _TOKEN.findall(old.replace("'", '"')) != _TOKEN.findall(new.replace("'", '"'))


def spelled_out(code: Semantics, side: Side, function: Def, default: str) -> str:
    """Return the text of the value that a default names, or else the default.

    The name means a variable of the function's own file or, if it is in capitals, the only value that goes by it.
    """
    named = function.source.symbols.get(default, [])
    if default.isupper() and default.isidentifier() and not named:
        named = code.symbols_named(default, function.source)
    values = {_value_text(side, own) for own in named if own.kind is Kind.VARIABLE and own.data.parent == 0}
    return (len(values) == 1 and values.pop()) or default


def from_to(old: str, new: str) -> str:
    """Return " (now `2`, was `1`)", or "" if either is too long to quote."""
    is_quotable = all(0 < len(text) <= _LONGEST_VALUE and not set(text) & set("`\n") for text in (old, new))
    return f" (now `{new}`, was `{old}`)" if is_quotable else ""


def is_null(source: Source, index: int) -> bool:
    """Return whether a value or a type is written as null, or has that among its options."""
    expression = source.expressions[index] if index != NONE else None
    if type(expression) is Union:
        # An option that is tested, as the left side of `or` is, gives way when it is null.
        return any(is_null(source, option) for option in expression.options if option not in source.facts.tested)
    if type(expression) is Tuple and source.traits.calls.several_results:
        return all(is_null(source, item) for item in (*expression.items[:1], *expression.items[-1:]))
    if type(expression) is Apply and source.spelling(expression.generic) == source.traits.types.future_type != "":
        return any(is_null(source, argument) for argument in expression.arguments[-1:])
    if type(expression) is Literal:
        return not expression.type
    return source.spelling(index) == source.traits.names.null_name


def _value_text(side: Side, variable: Def) -> str:
    data = variable.data
    return data.implied_value or side.text(variable.path, data.body_start, data.end).strip().strip("=;, ")
