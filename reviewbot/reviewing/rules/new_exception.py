from collections.abc import Iterator

from reviewbot.facts import PANIC, Role, Use
from reviewbot.resolve.semantics import Def, Semantics, Usage, handling
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import are_functions
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.spelling import quoted


class NewException(BehaviourRule, frozen=True):
    """Does not catch an exception that the function now raises itself, or recover from its new panic. In Go and Rust,
    drops or unwraps its new error, or tells only the old ones apart."""

    name = "new-exception"

    @classmethod
    def detect(cls, comparison: Comparison, before: Def, after: Def) -> Iterator["NewException"]:
        if not are_functions(before, after):
            return
        old = before.data
        new = [name for name in after.data.raises if name and name not in (PANIC, *old.raises)]
        catchers = {name: _catchers(comparison.new, after, name) for name in new}
        # A caller that was ready for the old exception is ready for a kind of it.
        if raised := {name: names for name, names in catchers.items() if names.isdisjoint(old.raises)}:
            yield _Raises(after, raised)
        failures = [name for name in after.data.failures if name and name not in old.failures]
        if failures or (after.data.failures and not old.failures):
            yield _Fails(old.failures, failures)
        if PANIC in after.data.raises and PANIC not in old.raises:
            yield _Panics()


class _Raises(NewException, frozen=True):
    function: Def
    raised: dict[str, set[str]]
    """For each new exception, the names under which it is caught."""

    def summary(self) -> str:
        return f"now raises {quoted(self.raised)}"

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        source, site, _ = usage
        if not usage.runs(self.function):
            return None
        # A future that is dropped or returned fails after the handlers around its call have been left.
        is_left = self.function.is_async and site.use in (Use.DISCARDED, Use.RETURNED)
        catches = () if is_left and self.function.source.traits.calls.futures_run_unawaited else site.catches
        if not (uncaught := [name for name, catchers in self.raised.items() if catchers.isdisjoint(catches)]):
            return Note(f"catches {quoted(self.raised)}")
        declared = source.definitions[site.owner].data.raises if source.traits.checks.checks_types else ()
        if not (uncaught := [name for name in uncaught if self.raised[name].isdisjoint(declared)]):
            return Note(f"lets {quoted(self.raised)} out, as its own callers expect")
        only = f", only {quoted(catches)}" if catches else ""
        return Note(f"does not catch {quoted(uncaught, 'or')}{only}", relies=True)


class _Fails(NewException, frozen=True):
    """An error that is a result. A caller that checks for any error is ready for it, unless it tells errors apart."""

    old: list[str]
    new: list[str]

    def summary(self) -> str:
        return f"can now fail with {quoted(self.new, 'or')}" if self.new else "can now fail"

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        if usage.site.role is not Role.CALL:
            return None
        if handling(usage.source, usage.site).unhandled:
            return Note(f"does not handle the error, and it {self.summary()}", relies=True)
        told_apart = [name for name in self.old if _tests_for(usage.caller, name)]
        lacking = [name for name in self.new if not _tests_for(usage.caller, name)]
        if told_apart and lacking:
            return Note(f"handles {quoted(told_apart)}, but not the new {quoted(lacking, 'or')}", relies=True)
        return Note("takes the error, to check it or pass it on")


class _Panics(NewException, frozen=True):
    def summary(self) -> str:
        return "can now panic"

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        if usage.site.role is not Role.CALL:
            return None
        if usage.site.catches:
            return Note("recovers from a panic")
        return Note("does not recover from a panic, and it can now panic", relies=True)


def _catchers(code: Semantics, function: Def, name: str) -> set[str]:
    """Return the names under which an exception is caught: its own and those of its bases."""
    lineage = code.lineage(code.value_named(function, name))
    return {"*", name, *(base.name for ancestor in lineage if (base := ancestor.definition or ancestor.external))}


def _tests_for(function: Def, error: str) -> bool:
    """Return whether a function names an error, other than to fail with it itself."""
    return bool(error and error not in function.data.failures and function.sites_spelling(error))
