import re
from collections.abc import Iterator
from math import prod
from typing import Self

from reviewbot.facts import Flag, Kind, Space
from reviewbot.resolve.semantics import Def, Semantics, Source, Usage, Valid
from reviewbot.reviewing.bodies.idioms import number_in
from reviewbot.reviewing.bodies.outcome import is_other_scale
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import are_functions
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.rules._values import changed_value, differ, from_to, spelled_out

_QUALIFIER = re.compile(r"""(?<![\w"'/.-])(?:[a-z_]\w*\.)+(?=[A-Za-z_])""")
_CONSTANT_OF_A_TYPE = re.compile(r"(?:\w+\.)+[A-Z_]+")
_MESSAGE = re.compile(r"""["'][A-Z][a-z]+ [^A-Z].*["']""")
_EMPTY = re.compile(
    r"None|''|\"\"|\[\]|(?:set|frozenset)?\(\)|\{\}|.*\(default_factory=(?:list|dict|set|lambda: *(?:\[\]|\{\}))\)"
)
_LIMIT = re.compile(r"(?i)timeout|delay|sleep|interval|expir|retr|attempt|ttl|limit|max|batch|chunk|workers")


class DefaultChanged(BehaviourRule, frozen=True):
    """Leaves out a parameter or record field whose default changed."""

    name = "default-changed"
    order = 30

    parameter: str
    old: str
    new: str
    slot: int | None = None
    """For a property of a parameter that is taken apart in the signature, the position of that parameter."""
    field: Def | None = None
    """The record's field, where it is one."""
    is_filled_in_body: bool = False
    """One default is null or unwritten and the body was edited, as when that makes the other default itself."""

    @classmethod
    def detect(cls, comparison: Comparison, before: Def, after: Def) -> Iterator[Self]:
        if (
            after.kind is Kind.FIELD
            and after.has(Flag.PARAMETER)
            and (texts := changed_value(comparison, before, after))
        ):
            yield cls(after.name, *texts, field=after)
        if not are_functions(before, after):
            return

        def is_new(was: str, now: str) -> bool:
            pairing = comparison.pairing
            followed = re.sub(r"\w+", lambda word: comparison.edits.renamed.get(word[0], word[0]), was)
            return (
                differ(was, now)
                and differ(followed, now)
                and differ(
                    spelled_out(comparison.old, pairing.base, before, was),
                    spelled_out(comparison.new, pairing.head, after, now),
                )
            )

        edit, defaults = comparison.edits.of(after), {own.name: own.default for own in before.data.parameters}
        for parameter in after.data.parameters:
            was, now = defaults.get(parameter.name), parameter.default
            if was is not None and now is not None and is_new(was, now) and not _is_only_requalified(was, now):
                is_null = not {was, now}.isdisjoint(("", after.source.traits.names.null_name))
                yield cls(parameter.name, was, now, is_filled_in_body=bool(is_null and edit and "body" in edit.kinds))
        for slot, (old, new) in enumerate(zip(before.data.parameters, after.data.parameters, strict=False)):
            earlier = dict(old.property_defaults)
            for name, text in new.property_defaults:
                if is_new(earlier.get(name, text), text):
                    yield cls(name, earlier[name], text, slot)

    def summary(self) -> str:
        if not self.field and not self.new:
            return f"no longer has a default for `{self.parameter}`"
        return f"has a new default{'' if self.field else f' for `{self.parameter}`'}{from_to(self.old, self.new)}"

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        valid = comparison.new.binding(usage)
        if not valid or (self.field and usage.resolution.uses(self.field)):
            return None
        is_passed = self._is_passed(comparison.new, usage, valid)
        if is_passed:
            return Note(f"passes its own `{self.parameter}`")
        relies = "may rely" if is_passed is None else "relies"
        reason = f"{relies} on the default of `{self.parameter}`{from_to(self.old, self.new)}"
        return Note(reason, relies=True, is_faint=is_passed is None or self._is_slight(usage.source), is_weak=True)

    def _is_slight(self, source: Source) -> bool:
        """Return whether the default is only reworded, named, tuned, as empty as it was, or computed in a new way."""
        if self.field and self.new == source.traits.names.null_name:
            return True  # That concerns those who read the field, not those who leave it out.
        member = self.new.rpartition(".")[2]
        if member != self.new and member.lower() == self.old.strip("'\"").lower():
            return True  # As `"error"` and `Level.ERROR`.
        texts = self.old, self.new
        is_false = self.old in ("", source.traits.names.null_name) and self.new.lower() == "false"
        callees = {text.partition("(")[0] if "(" in text[1:] else "" for text in texts}
        is_untold = callees != {""} and (len(callees) > 1 or not from_to(*texts))
        is_alike = self.is_filled_in_body or is_false or all(map(_EMPTY.fullmatch, texts)) or self._is_tuned
        return is_alike or is_untold or all(map(_MESSAGE.fullmatch, texts))

    @property
    def _is_tuned(self) -> bool:
        """Return whether a number is only respelled, or is a limit that moves without a change of scale."""
        old, new = _product(self.old), _product(self.new)
        if old is None or new is None:
            return False
        return old == new or (bool(_LIMIT.search(self.parameter)) and not is_other_scale(old, new))

    def _is_passed(self, code: Semantics, usage: Usage, valid: Valid) -> bool | None:
        """Return whether the call gives its own value, or None if that cannot be told."""
        for at, slot in valid.filled:
            if self.slot is None and valid.signature.slots[slot].parameter.name == self.parameter:
                return True
            if slot == self.slot and usage.call:
                passed = code.value(usage.source, usage.call.arguments[at].value)
                meaning = code.member(passed, self.parameter, Space.VALUE)
                if meaning.hits and not any(field.has(Flag.OPTIONAL) for field in meaning.definitions):
                    return True
                return False if meaning.missing else None
        return None if valid.spread else False


def _product(text: str) -> float | None:
    """Return the value of a number or of a product of numbers, or None."""
    factors = [number_in(factor.strip("() ")) for factor in text.split("*")]
    return None if None in factors else prod(factor or 0 for factor in factors)


def _is_only_requalified(old: str, new: str) -> bool:
    """Return whether one text is the other with its names taken from their modules, as when an import changes."""
    if _CONSTANT_OF_A_TYPE.fullmatch(old) and _CONSTANT_OF_A_TYPE.fullmatch(new):
        return old.rpartition(".")[2] == new.rpartition(".")[2]
    pairs = (old, new), (new, old), (old, new.lower()), (new, old.lower())  # As `timezone.utc` and `UTC`.
    return any("." in long and not differ(_QUALIFIER.sub("", long), short) for long, short in pairs)
