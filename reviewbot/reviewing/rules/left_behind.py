from collections.abc import Iterator
from typing import Self

from reviewbot.facts import NONE, Member, Role, Use
from reviewbot.resolve.semantics import Def, Status, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import are_functions, outermost_function
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.spelling import counted, spell


class LeftBehind(BehaviourRule, frozen=True):
    """Is as it was, though the change rewrote most other calls, and no compiler checks it: it uses a result that has a
    new type and new code behind it, or may be passing a keyword that is gone."""

    name = "left-behind"
    order = 55

    function: Def
    rewritten: int
    has_new_result: bool
    lost: frozenset[str]

    @classmethod
    def detect(cls, comparison: Comparison, before: Def, after: Def) -> Iterator[Self]:
        if not are_functions(before, after) or after.source.traits.checks.checks_types or after.is_test:
            return
        edit, types = comparison.edits.of(after), (before.data.type, after.data.type)
        old, new = (spell(version.source, version.data.type).lower() for version in (before, after))
        is_retyped = NONE not in types and old != new  # `List` and `list` are one type.
        takes_the_same = [own.name for own in before.data.parameters] == [own.name for own in after.data.parameters]
        # With other parameters, the calls may have been rewritten for those.
        has_new_result = is_retyped and takes_the_same and bool(edit and "body" in edit.kinds)
        lost = {own.name for own in before.data.parameters} - {own.name for own in after.data.parameters}
        body = comparison.pairing.head.text(after.path, after.data.body_start, after.data.end) if lost else ""
        lost = {name for name in lost if f'"{name}"' not in body and f"'{name}'" not in body}  # Or it is read by name.
        if not has_new_result and not lost:
            return
        calls = [
            usage for usage in comparison.new.users(after) if usage.site.role is Role.CALL and not usage.source.in_test
        ]
        old_calls = [usage for usage in calls if _called_before(comparison, usage, before)]
        rewritten = sum(_is_rewritten(comparison, usage) for usage in old_calls)
        if rewritten and rewritten * 2 >= len(old_calls):
            yield cls(after, rewritten, has_new_result, frozenset(lost))

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        if not (call := usage.call) or _is_rewritten(comparison, usage):
            return None
        if usage.resolution.status is Status.GUESSED and not _is_named_after(usage, self.function.holder):
            return None
        others = f"though this change rewrites {counted(self.rewritten, 'other call')}"
        if passed := [argument.keyword for argument in call.arguments if argument.keyword in self.lost]:
            return Note(f"still passes `{passed[0]}`, {others}", relies=True)
        is_future = self.function.is_async and usage.site.use is Use.OTHER  # What becomes of its result is not seen.
        if self.has_new_result and usage.site.use is not Use.DISCARDED and not is_future:
            return Note(f"uses the result as before, {others}", relies=True)
        return None


def _called_before(comparison: Comparison, usage: Usage, function: Def) -> bool:
    """Return whether a site's caller already used the function. Otherwise the call is new, and not rewritten."""
    earlier = comparison.pairing.in_base(outermost_function(usage.caller))
    written = usage.source.spelling(usage.source.subject(usage.site))  # An alias, or a constructor's class.
    return bool(earlier and (earlier.sites_spelling(written) or earlier.sites_spelling(function.name)))


def _is_named_after(usage: Usage, holder: Def | None) -> bool:
    """Return whether a site's receiver has a type's name, as `user_service` has that of `DatabaseUserService`."""
    subject = usage.subject
    name = usage.source.spelling(subject.owner).replace("_", "").lower() if type(subject) is Member else ""
    return bool(name and holder and holder.name.lower().endswith(name))


def _is_rewritten(comparison: Comparison, usage: Usage) -> bool:
    """Return whether the change edits a call, or the line before it, which may take its result."""
    source, site, _ = usage
    if source.path not in comparison.pairing.old_paths:
        return False
    length = comparison.pairing.head.text(source.path, site.start, site.start + site.closing).count("\n")
    first, last = site.line - 1, site.line + length
    return any(
        hunk.new.start <= last and (hunk.new.stop > first if hunk.new else hunk.new.start > site.line)
        for hunk in comparison.pairing.lines(source.path).hunks
    )
