"""Relates the arguments of a call to the parameters that they filled, and to those that they must fill now."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from reviewbot.facts import NONE, Argument, Parameter, Passing, Site
from reviewbot.languages.writing import Writer
from reviewbot.resolve.semantics import Signature, Slot
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.rule import SiteChange
from reviewbot.reviewing.spelling import spell
from reviewbot.text import Replacement


class Rebinding(Struct, frozen=True):
    site: Site
    writer: Writer
    parameters: list[Parameter]
    """The head's."""
    passed: list[tuple[Argument, Parameter, Parameter]]
    """Each argument, with its parameter in the base and in the head."""
    omitted: list[tuple[Parameter, Parameter]]
    """The parameters that it passes nothing for, and for which the old default still means what it did."""

    @classmethod
    def of(cls, change: SiteChange, signature: Signature, writer: Writer) -> Rebinding | None:
        """Return None unless every argument is written out, and has a parameter that is certainly the one it had."""
        source, site, _ = now = change.now
        old = change.old.binding(change.then)
        is_same = spell(source, site.expression) == spell(change.then.source, change.then.site.expression)
        if not old or not now.call or not is_same or now.has_spread or not site.closing:
            return None
        parameters = [slot.parameter for slot in signature.slots]
        later = [_later(change.comparison, old.signature, signature, at) for at in range(len(old.signature.slots))]
        filled, passed = dict(old.filled), []
        for index, argument in enumerate(now.call.arguments):
            if index not in filled or not argument.length or (at := later[filled[index]]) is None:
                return None
            if not argument.keyword and parameters[at].passing is not Passing.KEYWORD and at != filled[index]:
                return None
            passed.append((argument, old.signature.slots[filled[index]].parameter, parameters[at]))
        omitted = [
            (_with_default(change.comparison, slot), parameters[at])
            for index, (slot, at) in enumerate(zip(old.signature.slots, later, strict=True))
            if at is not None and index not in filled.values()
            if _takes_the_same(change.comparison, old.signature, slot, signature, signature.slots[at])
        ]
        return cls(site, writer, parameters, [entry for entry in passed if entry[2].passing < Passing.REST], omitted)

    def text(self, argument: Argument) -> str:
        return self.writer.source[argument.start : argument.start + argument.length].decode()

    def in_own_quotes(self, literal: str) -> str:
        """Return a plain string in the other kind of quotes, if the file uses only those."""
        quote, inside = literal[0], literal[1:-1]
        other = {"'": '"', '"': "'"}.get(quote)
        code = self.writer.source.decode().replace('"""', "")
        is_plain = not any(mark in inside for mark in "'\"\\")
        return f"{other}{inside}{other}" if other and is_plain and other in code and quote not in code else literal

    def appended(self, arguments: list[str]) -> Iterator[Replacement]:
        """Add arguments at the end: on lines of their own if the last has one."""
        if not arguments:
            return
        writer, closing = self.writer, self.site.start + self.site.closing
        brackets = writer.node(closing).parent
        written = [node for node in brackets.children[:-1] if "comment" not in node.type] if brackets else []
        if not written:
            return
        last = written[-2] if written[-1].type == "," else written[-1]
        indent = writer.source[writer.line_start(last.start_byte) : last.start_byte].decode()
        is_spread_out = not indent.strip() and writer.line_end(last.end_byte) < closing
        if is_spread_out and last != written[-1]:
            yield from writer.line_after(last, f"\n{indent}".join(f"{argument}," for argument in arguments))
        elif last.type == "(":
            yield Replacement(last.end_byte, last.end_byte, ", ".join(arguments))
        else:
            separator = f",\n{indent}" if is_spread_out else ", "
            yield Replacement(last.end_byte, last.end_byte, "".join(separator + argument for argument in arguments))


def _with_default(comparison: Comparison, old: Slot) -> Parameter:
    """Return a parameter of the base. One that is made from a field has that field's value as its default."""
    if not (field := old.field):
        return old.parameter
    value = comparison.pairing.base.text(field.path, field.data.body_start, field.data.end)
    return replace(old.parameter, default=value.lstrip("= "))


def _takes_the_same(comparison: Comparison, old: Signature, was: Slot, new: Signature, now: Slot) -> bool:
    """Return whether a parameter has its old type and its old uses."""
    from reviewbot.reviewing.repairs.successors import keeps_uses

    if spell(was.source, was.parameter.type) != spell(now.source, now.parameter.type):
        return False
    names = was.parameter.name, now.parameter.name
    return bool(was.field) or keeps_uses(comparison.pairing, old.definition, new.definition, *names)


def _later(comparison: Comparison, old: Signature, new: Signature, at: int) -> int | None:
    """Return the index in the new signature of an old parameter: that of its name, or of its new name."""
    from reviewbot.reviewing.repairs.successors import is_renamed_parameter, successor

    was = old.slots[at]
    names = [slot.parameter.name for slot in new.slots]
    if was.parameter.name in names:
        return names.index(was.parameter.name)
    if was.field:
        field = successor(comparison, was.field)
        return names.index(field.name) if field and field.name in names else None
    old_names, fitting = {slot.parameter.name for slot in old.slots}, []
    for index, now in enumerate(new.slots):
        types = {spell(slot.source, slot.parameter.type) for slot in (was, now) if slot.parameter.type != NONE}
        is_alike = len(types) < 2 and now.parameter.default in (was.parameter.default, None)
        if now.parameter.name not in old_names and is_alike and now.parameter.passing < Passing.REST:
            pair = was.parameter.name, now.parameter.name
            if is_renamed_parameter(comparison.pairing, old.definition, new.definition, *pair):
                fitting.append(index)
    return fitting[0] if len(fitting) == 1 else at if at in fitting and len(old.slots) == len(new.slots) else None
