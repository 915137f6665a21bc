"""Says whether the code itself shows that a call with the same arguments now comes out differently.

Most edits do not. One that swaps a helper, hands an inner call more, guards a new case or spells the same thing in
another way may well change nothing for today's callers, and a list of them would tell its author nothing.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import pairwise
from math import prod

from reviewbot.facts import Role
from reviewbot.languages.bodies import EMPTY, Part, Shape
from reviewbot.resolve.semantics import Def, Semantics, Status
from reviewbot.reviewing.bodies.describe import Difference, narrowed
from reviewbot.reviewing.bodies.parts import chain, contains, is_number, is_string, last_name, returns, without_await
from reviewbot.reviewing.spelling import spell

_ARITHMETIC = frozenset({"+", "-", "*", "/", "//", "%", "**", "<<", ">>"})
_FALLBACKS = frozenset({"and", "or", "&&", "||", "??", "?.", "null", "undefined"})
_LOOSE = {"===": "==", "is": "==", "!==": "!=", "is not": "!="}
_HOLDERS = (Shape.FUNCTION, Shape.MAPPING, Shape.MARKUP)
"""What is inside these concerns only some uses of the result."""
_OUTCOMES = (Shape.RETURN, Shape.RAISE, Shape.ASSIGN, Shape.UPDATE, Shape.CASE)
_LEAST_RESCALING = 60
_UPKEEP = re.compile(r"\w{2} +[^\W\d_]|://|\d\.\d+\.\d|^\"#[\da-fA-F]{3,8}$|^\"(?i:utf-?8)$|\\[dwsb.]")
"""Matches words, an address, a version, a colour, an encoding or a pattern, which change with no new meaning."""
_CONTRASTS = [
    {*names.split()}
    for names in (
        "floor ceil round trunc int", "min max", "any all", "some every", "lower upper", "tolowercase touppercase",
        "tolower toupper", "to_lowercase to_uppercase", "now utcnow", "first last", "append extend", "split rsplit",
        "startswith endswith", "hasprefix hassuffix", "starts_with ends_with", "sorted reversed set",
        "unix unixmilli unixnano", "md5 sha1 sha256 sha512", "find findall match search fullmatch",
    )
]  # fmt: skip
"""Standard functions that do different things. Any other pair may be a function and its successor."""
_SHAPED_BY_OPTIONS = frozenset({"round", "sorted", "range", "sum", "enumerate"})
"""Other built-ins gain an argument to spell out its default, or to get past an error."""


class Outcome:
    """What the differences between two versions of a function do to its result and its effects."""

    def __init__(
        self, old: tuple[Semantics, Def], new: tuple[Semantics, Def], body: Part, variables: Collection[str]
    ) -> None:
        """`body` is the new one, and `variables` are the parameters and local variables of both."""
        self._versions, self._body, self._variables = (old, new), body, variables
        self._code, self._function = new

    def reaches_caller(self, difference: Difference) -> bool:
        """Return whether a difference is more than a new call, or a write to a variable that leads to no result."""
        statement = difference.old if difference.new == EMPTY else difference.new
        if difference.old == EMPTY and not any(part.shape in _OUTCOMES for part in statement.walk()):
            return False
        if self._swaps_helper(difference) or self._is_tuned_limit(difference) or _passes_more_or_less(difference):
            return False
        if EMPTY not in difference[:2] and any(map(self._obscures, _differing(*difference[:2]))):
            return False
        if statement.shape not in (Shape.ASSIGN, Shape.UPDATE):
            return True
        written = next((part for part in statement.parts[0].walk() if part.shape is Shape.NAME), EMPTY)
        is_argument = any(parameter.name == written.text for parameter in self._function.data.parameters)
        return written.text not in self._variables or is_argument or written in self._results

    def alters_result(self, difference: Difference) -> bool:
        """Return whether a returned value, a variable in one, or the test before an exit is worked out differently."""
        old, new, is_condition = difference
        if is_condition:
            is_deciding = self._decides(new, (Shape.RETURN, Shape.RAISE)) and not self._is_tuned_limit(difference)
            return is_deciding and self._recomputes(old, new)
        statement = old if new == EMPTY else new
        sets_result = statement.shape in (Shape.ASSIGN, Shape.UPDATE) and statement.parts[0] in self._results
        if EMPTY not in (old, new):
            return (sets_result or new in returns(self._body)) and self._recomputes(old, new)
        if sets_result and statement.shape is Shape.UPDATE:
            return all(self._is_standard(part) for part in statement.walk() if part.shape is Shape.CALL)
        # A step that reworks a variable, as `text = text.strip()` does. For a new type, that only converts it.
        reworks = sets_result and statement.parts[0] in statement.parts[1].walk()
        return reworks and not self._has_new_type(statement.parts[0].text) and self._recomputes(*statement.parts)

    def alters_number(self, difference: Difference) -> bool:
        """Return whether the result is worked out by other arithmetic, or from another number."""
        if EMPTY in difference[:2] or difference.is_condition or not self.alters_result(difference):
            return False
        steps = list(narrowed(difference.old, difference.new))
        return any(map(is_number, steps[-1])) or any(map(_is_arithmetic, [*_differing(*steps[-1]), *steps[-1]]))

    def dropped_callees(self, difference: Difference) -> list[Def]:
        """Return the project's own code that a statement called, if no such call is left."""
        call = without_await(difference.old)
        if difference.new != EMPTY or call.shape is not Shape.CALL:
            return []
        name = last_name(call)
        return [] if any(part.text == name for part in self._body.walk()) else list(self._own_targets(name))

    @cached_property
    def _results(self) -> set[Part]:
        """Return the variables from which the result is worked out, in code that is understood."""
        writes = [part for part in self._body.walk() if part.shape in (Shape.ASSIGN, Shape.UPDATE) and part.parts]
        found: set[Part] = set()
        pending = returns(self._body)
        while pending:
            part = pending.pop()
            if part.shape is Shape.NAME and part.text in self._variables and part not in found:
                found.add(part)
                pending += [value for write in writes if write.parts[0] == part for value in write.parts[1:]]
            pending += part.parts[:1] if part.shape is Shape.CALL and not self._is_standard(part) else part.parts
        return found

    def _is_tuned_limit(self, difference: Difference) -> bool:
        """Return whether only a number differs in the test before a `raise`. It is moved for the callers' sake."""
        *_, numbers = narrowed(difference.old, difference.new)
        return all(map(is_number, numbers)) and self._decides(difference.new, (Shape.RAISE,))

    def _swaps_helper(self, difference: Difference) -> bool:
        """Return whether a library's call gives way to one of the project's own, which is likely to do the same."""
        *_, (old, new) = narrowed(difference.old, difference.new)
        is_swap = old.shape is new.shape is Shape.CALL and last_name(old) != last_name(new)
        return is_swap and self._is_own(last_name(new)) and not self._is_own(last_name(old))

    def _has_new_type(self, name: str) -> bool:
        """Return whether the two versions declare different types for a parameter."""
        declared = {
            spell(function.source, parameter.type)
            for _, function in self._versions
            for parameter in function.data.parameters
            if parameter.name == name
        }
        return len(declared) > 1

    def _decides(self, condition: Part, exits: tuple[Shape, ...]) -> bool:
        branches = (
            part.parts[1] for part in self._body.walk() if part.shape is Shape.IF and part.parts[0] == condition
        )
        return any(last.shape in exits for branch in branches for last in branch.statements[-1:])

    def _recomputes(self, old: Part, new: Part) -> bool:
        steps = list(narrowed(old, new))
        for (was, outer), (_, inner) in pairwise(steps):
            if outer.shape is Shape.CALL and last_name(was) != last_name(outer):
                return self._is_other_function(was, outer)
            # A method that is called on the changed value works on it. What a function makes of it may be unknown.
            is_argument = outer.shape is Shape.CALL and inner is not outer.parts[0]
            if outer.shape in _HOLDERS or (is_argument and not self._is_standard(outer)):
                return False
        differing, around = _differing(old, new), [outer for _, outer in steps[:-1]]
        if any(map(self._obscures, differing)) or (around and _moves_a_bound(around[-1], *steps[-1])):
            return False
        has_text = any(map(is_string, [*old.walk(), *new.walk()]))
        if not has_text and any(map(_is_arithmetic, [*around, *differing])):
            return True
        is_member = bool(around) and around[-1].shape is Shape.MEMBER
        return (steps[-1][1].shape is Shape.TOKEN and not is_member) or self._is_other_value(*steps[-1], differing)

    def _obscures(self, part: Part) -> bool:
        """Return whether a part that only one version has is unknown code, a message, or care for a special case."""
        if part.shape is Shape.CALL:
            return not self._is_standard(part)
        return part.shape in (*_HOLDERS, Shape.IF) or part.text in _FALLBACKS or bool(_UPKEEP.search(part.text))

    def _is_other_function(self, old: Part, new: Part) -> bool:
        """Return whether a standard function gave way to one that is known to do something else, or gained a step."""
        names = {last_name(old).lower(), last_name(new).lower()}
        is_contrast = len(names) > 1 and any(names <= contrast for contrast in _CONTRASTS)
        return (
            (is_contrast or old in new.walk() or new in old.walk())
            and self._is_standard(old)
            and self._is_standard(new)
        )

    def _is_other_value(self, before: Part, after: Part, differing: list[Part]) -> bool:
        """Return whether two expressions differ in a way that is seldom only another spelling."""
        shape = after.shape if before.shape is after.shape else None
        if shape is Shape.CONSTANT:
            return True
        if shape is Shape.BINARY and before.parts == after.parts:
            return _LOOSE.get(before.text, before.text) != _LOOSE.get(after.text, after.text)
        if before in after.walk() or after in before.walk():
            if any(part.text == "+" for part in differing) and any(map(is_string, differing)):
                return False  # A text that gains or loses a piece is used as it was.
            return any(part.shape in (Shape.CALL, Shape.BINARY, Shape.NOT) or part.text == "-" for part in differing)
        # Other arguments count only for a built-in that makes the whole result, such as `round` or `sorted`.
        if shape is not Shape.CALL or before.parts[0] != after.parts[0]:
            return False
        if len(before.parts) != len(after.parts) and last_name(after) not in _SHAPED_BY_OPTIONS:
            return False
        return after.parts[0].shape is Shape.NAME and any(part.parts == (after,) for part in returns(self._body))

    def _is_standard(self, call: Part) -> bool:
        """Return whether a call is of a built-in, of a library's plain function, or of a method on an argument."""
        callee, names, source = call.parts[0], chain(call), self._function.source
        if not names or self._is_own(names[-1]):
            return False
        if callee.shape is Shape.NAME:
            return callee.text not in self._variables and self._code.is_builtin(callee.text, source)
        if contains(call, Shape.PAIR):
            return False
        if names[0] in self._variables:
            is_plain = any(parameter.name == names[0] for parameter in self._function.data.parameters)
        else:
            is_plain = len(names) == 2 and callee.parts[0].shape is Shape.NAME and not self._is_own(names[0])
        return is_plain or self._code.is_builtin_member(names[-1], source)

    def _is_own(self, name: str) -> bool:
        """Return whether either version uses something of the repository's by this name."""
        return any(self._own_targets(name))

    def _own_targets(self, name: str) -> Iterator[Def]:
        found = (
            code.usage(function.source, site).resolution
            for code, function in self._versions
            for site in function.sites_spelling(name)
            if site.role is not Role.WRITE
        )
        targets = (each.targets[0] for each in found if each.status is Status.FOUND)
        return (target for target in targets if not target.source.in_prelude)


def _differing(old: Part, new: Part) -> list[Part]:
    """Return what only one of two expressions has, within the smallest parts that hold their difference."""
    *_, smallest = narrowed(old, new)
    before, after = (Counter(side.walk()) for side in smallest)
    return [*(before - after), *(after - before)]


def _moves_a_bound(around: Part, old: Part, new: Part) -> bool:
    """Return whether only the number differs at which a value is capped or cut off."""
    is_bound = last_name(around).lower() in ("min", "max") or around.text == "slice"
    return is_bound and is_number(old) and is_number(new)


def _passes_more_or_less(difference: Difference) -> bool:
    """Return whether an inner call only gains or loses a named argument."""
    *_, (old, new) = narrowed(difference.old, difference.new)
    differing = set(old.parts) ^ set(new.parts)
    is_call = old.shape is new.shape is Shape.CALL and len(old.parts) != len(new.parts)
    return is_call and all(part.shape is Shape.PAIR for part in differing)


def is_rescaled(old: Part, new: Part) -> bool:
    """Return whether a variable's number is so far from the old one that its unit may have changed.

    A number that is only tuned is changed for the very sake of its readers.
    """
    return is_other_scale(_magnitude(old), _magnitude(new))


def is_other_scale(old: float, new: float) -> bool:
    small, large = sorted(map(abs, (old, new)))
    return small > 0 and large >= small * _LEAST_RESCALING


def _magnitude(value: Part) -> float:
    """Return the size of a number or of a product of numbers, and 0 for anything else."""
    if value.shape is Shape.RETURN or (value.shape is Shape.BINARY and value.text == "*"):
        return prod(map(_magnitude, value.parts))
    return abs(float(value.text)) if is_number(value) else 0


def _is_arithmetic(part: Part) -> bool:
    return part.shape is Shape.BINARY and part.text in _ARITHMETIC
