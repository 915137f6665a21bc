"""Says in a phrase, from the code, how two bodies differ."""

import re
from collections.abc import Callable, Iterator, Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

from reviewbot.languages.bodies import EMPTY, Part, Shape
from reviewbot.reviewing.bodies.idioms import plain
from reviewbot.reviewing.bodies.parts import chain, contains, last_name, without_await
from reviewbot.reviewing.spelling import quoted

_LONGEST_QUOTE = 60
_MOST_PHRASES = 2
_LONGEST_PAIR = 160
_MOST_STATEMENTS = 4
"""Where more statements than this differ, no phrase is true to the edit."""
_EXITS = (Shape.RETURN, Shape.RAISE)
_LINE_BREAK = re.compile(r"(?P<tight>(?<=\()\s*\n\s*|,?\s*\n\s*(?=\))|\s*\n\s*(?=\.))|\s*\n\s*")
Text = Callable[[Part], str]


class Difference(NamedTuple):
    """A statement or a condition in both versions. One that was added or removed is `EMPTY` in the other."""

    old: Part
    new: Part
    is_condition: bool = False


class Description(NamedTuple):
    phrase: str
    is_whole: bool
    """The phrase tells the whole of a small edit."""


def differences(old: Part, new: Part) -> Iterator[Difference]:
    """Yield the smallest statements and conditions that differ."""
    olds, news = old.statements, new.statements
    for action, old_start, old_end, new_start, new_end in SequenceMatcher(None, olds, news, False).get_opcodes():
        gone, come = list(olds[old_start:old_end]), list(news[new_start:new_end])
        for statement in () if action == "equal" else gone:
            partner = next((other for other in come if _correspond(statement, other, len(gone) == len(come))), None)
            if partner:
                come.remove(partner)
            yield from _within(statement, partner) if partner else [Difference(statement, EMPTY)]
        yield from (Difference(EMPTY, statement) for statement in come if action != "equal")


def describe(found: list[Difference], old_text: Text, new_text: Text, *, is_value: bool) -> Description:
    """Word the differences to follow the symbol's name. `is_value`: it is a variable, not a function."""
    added = {new.parts[0]: new.parts[1] for old, new, _ in found if old == EMPTY and new.shape is Shape.ASSIGN}
    replaced = (list(narrowed(old, new))[-1][1] for old, new, _ in found if EMPTY not in (old, new))
    # A new variable that only takes an expression's place is spoken of by its value.
    named = {name: added[name] for name in replaced if name in added}
    found = [
        each
        for each in found
        if each.old != EMPTY or each.new.shape is not Shape.ASSIGN or each.new.parts[0] not in named
    ]
    wording = _Wording(old_text, new_text, is_value, named)
    phrases = ["" if _was_moved(each, found) else wording.phrase(each) for each in sorted(found, key=_least_telling)]
    told = list(dict.fromkeys(filter(None, phrases)))
    if (
        told
        and all(phrases)
        and len(told) <= _MOST_PHRASES
        and (len(told) == 1 or sum(map(len, told)) <= _LONGEST_PAIR)
    ):
        return Description(", and ".join(told), True)
    if told and len(found) <= _MOST_STATEMENTS:
        return Description(f"{told[0]}, among other edits", False)
    old, new = _called([difference.old for difference in found]), _called([difference.new for difference in found])
    gained, lost = [name for name in new if name not in old], [name for name in old if name not in new]
    calls = [f"now calls {quoted(gained)}"] * bool(gained) + [f"no longer calls {quoted(lost, 'or')}"] * bool(lost)
    return Description(", and ".join(calls), False)


def only_adds_items(difference: Difference) -> bool:
    """Return whether a difference is a new case, or new items in a mapping or a list. Old callers use none of them."""
    if difference.old == EMPTY:
        return difference.new.shape is Shape.CASE
    *_, (old, new) = narrowed(difference.old, difference.new)
    is_collection = old.shape is new.shape and (new.shape is Shape.MAPPING or new.text in ("[", "{"))
    return is_collection and set(old.parts) < set(new.parts)


def only_respells(difference: Difference) -> bool:
    """Return whether a name only gains or loses its qualifier, or a value a step that converts or tidies it."""
    old, new, _ = difference
    if old == EMPTY and new.shape is Shape.ASSIGN:
        old, new = new.parts[:2]
    *_, (old, new) = narrowed(old, new)
    if {old.shape, new.shape} == {Shape.NAME, Shape.MEMBER} and last_name(old) == last_name(new):
        return True
    return plain(old) == plain(new)


def _was_moved(difference: Difference, found: list[Difference]) -> bool:
    """Return whether a statement that seems added or removed is part of another in the other version."""
    if difference.old == EMPTY:
        return any(difference.new in other.old.walk() for other in found)
    return difference.new == EMPTY and any(difference.old in other.new.walk() for other in found)


def _correspond(old: Part, new: Part, is_balanced: bool) -> bool:
    if old.shape is not new.shape:
        return False
    if old.shape in (Shape.ASSIGN, Shape.CALL):
        return old.parts[0] == new.parts[0] or (is_balanced and old.parts[1:] == new.parts[1:])
    if old.shape is Shape.IF:
        return old.parts[0] == new.parts[0] or old.parts[1] == new.parts[1]
    return old.text == new.text


def _within(old: Part, new: Part) -> Iterator[Difference]:
    if old == new:
        return
    pairs = [pair for pair in zip(old.parts, new.parts, strict=False) if pair[0] != pair[1]]
    is_compound = old.shape in (Shape.IF, Shape.SWITCH, Shape.CASE, Shape.LOOP, Shape.OTHER)
    if old.shape is Shape.SWITCH and old.parts[0] == new.parts[0]:
        yield from differences(Part(Shape.BLOCK, "", old.parts[1:]), Part(Shape.BLOCK, "", new.parts[1:]))
    elif is_compound and len(old.parts) == len(new.parts):
        for before, after in pairs:
            is_condition = old.shape is Shape.IF and before is old.parts[0]
            yield from [Difference(before, after, True)] if is_condition else differences(before, after)
    else:
        yield Difference(old, new)


def _least_telling(difference: Difference) -> tuple[bool, bool]:
    shapes = {part.shape for side in (difference.old, difference.new) for part in side.walk(into_functions=False)}
    return shapes.isdisjoint(_EXITS), not difference.is_condition


def _called(statements: list[Part]) -> list[str]:
    calls = (part for statement in statements for part in statement.walk() if part.shape is Shape.CALL)
    return list(dict.fromkeys(filter(None, map(last_name, calls))))


def narrowed(old: Part, new: Part) -> Iterator[tuple[Part, Part]]:
    """Yield two expressions, and then the ever smaller parts of them that hold the whole difference."""
    yield old, new
    if (old.shape, old.text, len(old.parts)) == (new.shape, new.text, len(new.parts)):
        pairs = [pair for pair in zip(old.parts, new.parts, strict=True) if pair[0] != pair[1]]
        yield from narrowed(*pairs[0]) if len(pairs) == 1 else ()


class _Wording:
    def __init__(self, old_text: Text, new_text: Text, is_value: bool, named: Mapping[Part, Part]) -> None:
        self._named = named
        self._old, self._new, self._is_value = quoter(old_text), quoter(new_text), is_value

    def phrase(self, difference: Difference) -> str:
        """Return one difference in words, or "" if its code is too long to quote."""
        old, new, is_condition = difference
        if EMPTY in (old, new):
            action = self._action(new, self._new) if old == EMPTY else self._action(old, self._old)
            return action and f"{'now' if old == EMPTY else 'no longer'} {action}"
        if is_condition:
            return self._replacement("now tests", old, new, " in a condition")
        if new.shape is Shape.RETURN and old.parts and new.parts:
            verb, where = ("is now", "") if self._is_value else ("now returns", " in its result")
            return self._replacement(verb, old.parts[0], new.parts[0], where)
        if new.shape is Shape.ASSIGN and old.parts[0] == new.parts[0] and (target := self._new(new.parts[0])):
            return self._replacement(f"now sets {target} to", old.parts[1], new.parts[1], f" for {target}")
        return self._replacement("now runs", old, new, "")

    def _replacement(self, verb: str, old: Part, new: Part, where: str) -> str:
        steps = list(narrowed(old, new))
        before, after = steps[-1]
        if after in self._named:
            was, now = self._old(before), self._new(self._named[after])
            return f"now uses {now}{where}, not {was}" if was and now and was != now else ""
        for depth, (before, after) in enumerate(steps):
            if items := self._items(before, after, where):
                return items
            if (was := self._old(before)) and (now := self._new(after)) and was != now:
                return f"now uses {now}{where}, not {was}" if depth else f"{verb} {now}, not {was}"
        return ""

    def _items(self, old: Part, new: Part, where: str) -> str:
        """Word a call that only gained or lost arguments, or a collection that only gained or lost items."""
        is_call = new.shape is Shape.CALL and old.parts[:1] == new.parts[:1]
        if old.shape is not new.shape or not (is_call or new.shape in (Shape.MAPPING, Shape.SEQUENCE)):
            return ""
        gained = [self._new(item) for item in new.parts if item not in old.parts]
        lost = [self._old(item) for item in old.parts if item not in new.parts]
        items = gained or lost
        if bool(gained) == bool(lost) or not all(items) or len(items) > _MOST_PHRASES:
            return ""
        listed, when = " and ".join(items), "now" if gained else "no longer"
        return f"{when} passes {listed} to `{last_name(new)}`" if is_call else f"{when} has {listed}{where}"

    def _action(self, statement: Part, quote: Text) -> str:
        """Say what a statement does, in words that follow "now" or "no longer"."""
        statement = without_await(statement)
        parts = statement.parts
        match statement.shape:
            case Shape.RETURN:
                return (value := quote(parts[0])) and f"returns {value}" if parts else "returns early"
            case Shape.RAISE if parts and chain(parts[0]):
                return f"raises `{last_name(parts[0])}`"
            case Shape.CALL:
                code = quote(statement) or quote(parts[0])
                return code and f"calls {code}"
            case Shape.ASSIGN if (target := quote(parts[0])) and (value := quote(parts[1])):
                return f"sets {target} to {value}"
            case Shape.IF if parts[2] == EMPTY and len(parts[1].statements) == 1 and not contains(parts[1], Shape.IF):
                action, condition = self._action(parts[1], quote), quote(parts[0])
                return f"{action} when {condition}" if action and condition else ""
            case Shape.CASE if parts[0].parts and all(labels := [quote(label) for label in parts[0].parts[:3]]):
                return f"has a case for {' and '.join(labels)}"
            case Shape.UPDATE if code := quote(statement):
                return f"runs {code}"
        return ""


def quoter(text_of: Text) -> Text:
    def quote(part: Part) -> str:
        text = _LINE_BREAK.sub(lambda found: "" if found["tight"] is not None else " ", text_of(part)).strip(" ;")
        return f"`{text}`" if 0 < len(text) <= _LONGEST_QUOTE and "`" not in text else ""

    return quote
