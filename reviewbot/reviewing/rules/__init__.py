"""The rules, one to a file. A file whose name starts with `_` holds what several rules share."""

from functools import cache
from importlib import import_module
from inspect import cleandoc
from pkgutil import iter_modules

from reviewbot.reviewing.rule import BehaviourRule, BreakRule, Rule


@cache
def all_rules() -> tuple[type[Rule], ...]:
    """Return every rule that a file of this package defines, in order of name."""
    modules = [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)]
    classes = {value for module in modules for value in vars(module).values() if isinstance(value, type)}
    rules = (value for value in classes if issubclass(value, Rule) and "name" in vars(value))
    return tuple(sorted(rules, key=lambda rule: rule.name))


@cache
def break_rules() -> tuple[type[BreakRule], ...]:
    return tuple(rule for rule in all_rules() if issubclass(rule, BreakRule))


@cache
def behaviour_rules() -> tuple[type[BehaviourRule], ...]:
    rules = (rule for rule in all_rules() if issubclass(rule, BehaviourRule))
    return tuple(sorted(rules, key=lambda rule: rule.order))


def manual_text(rule: type[Rule]) -> list[str]:
    """Return the paragraphs of a rule's docstring, each on one line."""
    return [" ".join(paragraph.split()) for paragraph in cleandoc(rule.__doc__ or "").split("\n\n")]
