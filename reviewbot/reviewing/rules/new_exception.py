import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain

from reviewbot.facts import PANIC, Flag, Kind, Passing, Role, Use
from reviewbot.languages.bodies import Part, Shape
from reviewbot.resolve.semantics import Def, Semantics, Status, Usage, handling
from reviewbot.reviewing.bodies.parts import contains
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import FUNCTIONS, are_functions, outermost_function
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.spelling import quoted, spell

_MOST_STEPS = 3
_MOST_CALLERS = 8
_MOST_SEARCHED_FILES = 25
_FILES_WITH_A_USUAL_EXCEPTION = 10
_SYSTEM_ERRORS = frozenset({"OSError", "IOError", "EnvironmentError"})
"""Names for one class."""
_MISUSE = frozenset({"AssertionError", "TypeError", "IllegalStateException"})
"""These report a fault in the calling code, which is mended and not handled."""
_SAYS_MISUSE = re.compile(r"\bnever\b|(?i:unreachable|(?:used|called) (?:within|inside)|before (?:access|call|us)ing)")
_COMPARES = re.compile(r"\b(?:Is|As|case|let|matches)\b|[=!]=|=>")
_TRY = re.compile(r"\btry\s*[:{]")
_COMMAND = re.compile(r"(?:\w+\.)*command\b")
_RESPONSE = re.compile(
    r"Http(?:Exception|404)|HTTPException|APIException|BadRequest|Forbidden|Unauthorized|NotFoundException"
)
"""A web framework answers a request with such an exception."""


class NewException(BehaviourRule, frozen=True):
    """Lets out an exception that the function now raises itself, on a path with no handler, or catches only the one
    that it replaces. In Go and Rust, drops or unwraps its new error, tells only the old ones apart, or does not recover
    from its new panic."""

    name = "new-exception"
    lies_in_body = is_new_failure = True

    @classmethod
    def detect(cls, comparison: Comparison, before: Def, after: Def) -> Iterator["NewException"]:
        if not are_functions(before, after):
            return
        old = before.data
        new = [name for name in after.data.raises if name and name not in (PANIC, *old.raises)]
        catchers = {name: _catchers(comparison.new, after, name) for name in new}
        # A caller that was ready for the old exception is ready for a kind of it.
        if raised := {name: names for name, names in catchers.items() if names.isdisjoint(old.raises)}:
            earlier = {name: _catchers(comparison.old, before, name) for name in old.raises if name and name != PANIC}
            kept = {*after.data.raises, *(_raised_by_new_callees(comparison.new, before, after) if earlier else ())}
            lost = {name: names for name, names in earlier.items() if name not in kept}
            if not lost or not _say_unimplemented(lost):
                is_respelled = all(_failed_so_before(comparison, before, after, name) for name in raised)
                by_argument = cache(partial(_by_argument, comparison, after))
                is_caught = cache(partial(_is_caught_by_name, comparison.new, after, set(raised)))
                yield _Raises(after, raised, lost, earlier, is_respelled, by_argument, is_caught)
        failures = [name for name in after.data.failures if name and name not in old.failures]
        if failures or (after.data.failures and not old.failures):
            yield _Fails(old.failures, failures)
        if PANIC in after.data.raises and PANIC not in old.raises:
            is_usual = any(PANIC in other.data.raises for other in before.source.definitions)
            yield _Panics(after, is_usual or _only_checks_itself(comparison.new, after))


class _Raises(NewException, frozen=True):
    function: Def
    raised: dict[str, set[str]]
    """For each new exception, the names under which it is caught."""
    replaced: dict[str, set[str]]
    """The same for each that it no longer raises."""
    earlier: dict[str, set[str]]
    """The same for all that it raised before."""
    is_respelled: bool
    """It could already fail in these ways, without saying so."""
    by_argument: Callable[[], set[str]]
    """Gives the exceptions that it raises for what callers pass."""
    is_caught_elsewhere: Callable[[], bool]
    """Says whether some path up its callers names one of the new exceptions, and so shows that they need handling."""

    def summary(self) -> str:
        return f"now raises {quoted(self.raised)}" + (f" where it raised {quoted(self.replaced)}" * bool(self.replaced))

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
        new = [self.raised[name] for name in uncaught]
        only = f", only {quoted(catches)}" if catches else ""
        paths = [[*catches, *handlers] for handlers in _handlers_above(comparison.new, usage.caller)]
        escapes = [caught for caught in paths if any(catchers.isdisjoint(caught) for catchers in new)]
        if not escapes:
            return Note(f"lets {quoted(uncaught)} out to callers that catch it")
        if not self.replaced:
            is_faint = self.is_respelled or self._is_meant(comparison.new, usage, uncaught) or self._is_no_news(escapes)
            is_careful = any(escapes) or handling(source, site).tested
            is_faint = is_faint or (not is_careful and self.by_argument().isdisjoint(uncaught))
            reason = f"does not catch {quoted(uncaught, 'or')}{only}"
            return Note(reason, relies=True, is_faint=is_faint, is_weak=not is_faint and not self.is_caught_elsewhere())
        old = set().union(*self.replaced.values())
        if not (stale := [name for caught in escapes for name in caught if name in old]):
            return Note(f"catches neither {quoted(self.replaced, 'nor')} nor {quoted(uncaught, 'nor')}")
        where = only if stale[0] in catches else f", and a caller above it catches only {quoted(stale)}"
        return Note(f"does not catch {quoted(uncaught, 'or')}{where}", relies=True)

    def _is_meant(self, code: Semantics, usage: Usage, names: list[str]) -> bool:
        """Return whether the exceptions are evidently meant to pass through a site."""
        source, site, resolution = usage
        is_entry = source.definitions[site.owner].kind in (Kind.MODULE, Kind.VARIABLE) or _is_command(usage.caller)
        if not site.catches and (source is self.function.source or is_entry):
            return True
        if self.function.has(Flag.GENERATOR) and not handling(source, site).dereferenced:
            return True  # It fails where it is iterated.
        if site in usage.caller.super_sites or _is_placeholder(code, self.function, names):
            return True
        bases = [] if self.function in resolution.targets else resolution.targets
        others = [other for base in bases for other in (base, *code.overriders(base)) if other is not self.function]
        return all(
            _is_usual(code, self.function, name, by_base=not site.catches)
            or any(name in other.data.raises for other in others)
            for name in names
        )

    def _is_no_news(self, escapes: list[list[str]]) -> bool:
        """Return whether the exceptions that it already raised escape on all these paths too."""
        return bool(self.earlier) and set().union(*self.earlier.values()).isdisjoint(chain(*escapes))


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
            is_closing = usage.source.spelling(usage.source.subject(usage.site)) == "Close"  # That is the custom.
            return Note(f"does not handle the error, and it {self.summary()}", relies=True, is_faint=is_closing)
        told_apart = [name for name in self.old if _tests_for(comparison, usage.caller, name)]
        lacking = [name for name in self.new if not _tests_for(comparison, usage.caller, name)]
        if told_apart and lacking:
            return Note(f"handles {quoted(told_apart)}, but not the new {quoted(lacking, 'or')}", relies=True)
        return Note("takes the error, to check it or pass it on")


class _Panics(NewException, frozen=True):
    function: Def
    is_usual: bool
    """Other code of its file panics already, or this only checks the function's own work."""

    def summary(self) -> str:
        return "can now panic"

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        if usage.site.role is not Role.CALL:
            return None
        if usage.site.catches:
            return Note("recovers from a panic")
        return Note(
            "does not recover from the panic that it can now cause",
            relies=True,
            is_faint=self.is_usual or usage.source is self.function.source or _is_command(usage.caller),
            is_weak=True,
        )


def _by_argument(comparison: Comparison, function: Def) -> set[str]:
    """Return the exceptions whose `raise` stands behind no test, or one of what callers already pass.

    A check of the function's own state or surroundings gives a caller nothing to mend.
    """
    before, body = comparison.pairing.in_base(function), comparison.new.body(function)
    if not before or not body:
        return set(function.data.raises)
    passed = {Part(Shape.NAME, own.name) for own in before.data.parameters if own.passing is not Passing.RECEIVER}
    guards = [part for part in body.walk() if part.shape in (Shape.IF, Shape.SWITCH)]
    names: set[str] = set()
    for part in (part for part in body.walk() if part.shape is Shape.RAISE):
        tests = [guard.parts[0] for guard in guards if any(inner is part for inner in guard.walk())]
        is_always = not tests and not contains(body, Shape.RETURN)  # After a `return`, it is for a case left over.
        if is_always or any(not passed.isdisjoint(test.walk()) for test in tests):
            names.update(inner.text for inner in part.walk())
    return names


def _is_caught_by_name(code: Semantics, function: Def, names: set[str]) -> bool:
    return any(not names.isdisjoint(caught) for caught in _handlers_above(code, function))


def _raised_by_new_callees(code: Semantics, before: Def, caller: Def, steps: int = _MOST_STEPS) -> Iterator[str]:
    """Yield what escapes from the functions that `before` did not call, as when a `raise` moves into a helper."""
    source = caller.source
    for site in caller.sites if steps else ():
        if site.role is Role.CALL and not before.sites_spelling(source.spelling(source.subject(site))):
            for callee in code.usage(source, site).resolution.targets[:1]:
                deeper = _raised_by_new_callees(code, before, callee, steps - 1) if callee.source is source else ()
                yield from (name for name in (*callee.data.raises, *deeper) if {name, "*"}.isdisjoint(site.catches))


def _failed_so_before(comparison: Comparison, before: Def, after: Def, name: str) -> bool:
    """Return whether a new `raise` only spells out an assertion, a failed look-up, or an error that passed through."""
    old, new = (
        side.text(version.path, version.data.body_start, version.data.end)
        for side, version in ((comparison.pairing.base, before), (comparison.pairing.head, after))
    )
    was_caught, is_caught = (
        {caught for site in version.sites for caught in site.catches} for version in (before, after)
    )
    if old.count("assert ") > new.count("assert ") or not {name, "*"}.isdisjoint(is_caught - was_caught):
        return True
    if "*" in is_caught and len(_TRY.findall(new)) > len(_TRY.findall(old)):
        return True
    if name in _MISUSE or _SAYS_MISUSE.search(new):
        return True
    is_look_up = name in ("KeyError", "IndexError") and bool(re.search(r"\w\[", old))
    return is_look_up or (name not in was_caught and bool(before.sites_spelling(name)))


def _only_checks_itself(code: Semantics, function: Def) -> bool:
    """Return whether a panic is for a case that no arm takes, or tests a variable of the function's and no error."""
    body, parameters = code.body(function), {parameter.name for parameter in function.data.parameters}
    fallbacks = (part for part in (body.walk() if body else ()) if part.shape is Shape.CASE and not part.parts[0].parts)
    if any(part.text == "panic" for fallback in fallbacks for part in fallback.walk()):
        return True
    guards = [part for part in (body.walk() if body else ()) if part.shape is Shape.IF]
    tests = [guard.parts[0] for guard in guards if "panic" in (each.text for each in guard.parts[1].walk())]
    names = {part.text for test in tests for part in test.walk() if part.shape is Shape.NAME}
    is_own = not names.isdisjoint(binding.name for binding in function.local_bindings)
    return is_own and names.isdisjoint({*parameters, "err", "ok"})


def _handlers_above(code: Semantics, caller: Def, seen: tuple[Def, ...] = ()) -> Iterator[tuple[str, ...]]:
    """Yield what is caught on each path up the callers in product code. A path ends where it is not followed."""
    function = outermost_function(caller)
    is_followed = function is caller and function.kind in FUNCTIONS and len(seen) < _MOST_STEPS and function not in seen
    users = code.users(function) if is_followed and code.files_holding(function.name) <= _MOST_SEARCHED_FILES else []
    users = [
        usage
        for usage in users
        if usage.resolution.status is Status.FOUND and usage.site.role is not Role.IMPORT and not usage.source.in_test
    ]
    if not users or len(users) > _MOST_CALLERS or not all(usage.runs(function) for usage in users):
        yield ()
        return
    for usage in users:
        for handlers in _handlers_above(code, usage.caller, (*seen, function)):
            yield *usage.site.catches, *handlers


def _is_command(function: Def) -> bool:
    """Return whether a function is where a program starts, so that an exception is how it refuses its input."""
    decorators = (spell(function.source, decorator) for decorator in function.data.decorators)
    return function.name == "main" or any(map(_COMMAND.match, decorators))


def _is_placeholder(code: Semantics, function: Def, names: list[str]) -> bool:
    """Return whether a method only says that it is for subtypes to implement."""
    return _say_unimplemented(names) and bool(code.overriders(function))


def _say_unimplemented(exceptions: Iterable[str]) -> bool:
    return all(name.startswith(("NotImplemented", "Unsupported")) for name in exceptions)


def _is_usual(code: Semantics, function: Def, name: str, *, by_base: bool) -> bool:
    """Return whether an exception is how a framework or the project ordinarily fails, and is handled far away.

    With `by_base`, a kind of such an exception is one too.
    """
    lineage = code.lineage(code.value_named(function, name))
    built_in = {own.name for ancestor in lineage if (own := ancestor.definition) and own.source.in_prelude}
    names = _catchers(code, function, name) - {"*"} if by_base else {name}
    if any(ancestor.external and _RESPONSE.match(ancestor.external.name) for ancestor in lineage):
        return True
    return any(code.files_holding(own) > _FILES_WITH_A_USUAL_EXCEPTION for own in names - built_in)


def _catchers(code: Semantics, function: Def, name: str) -> set[str]:
    """Return the names under which an exception is caught: its own and those of its bases."""
    lineage = code.lineage(code.value_named(function, name))
    names = {"*", name, *(base.name for ancestor in lineage if (base := ancestor.definition or ancestor.external))}
    return names if names.isdisjoint(_SYSTEM_ERRORS) else names | _SYSTEM_ERRORS


def _tests_for(comparison: Comparison, function: Def, error: str) -> bool:
    """Return whether a function names an error, other than to fail with it or to make one."""
    sites = function.sites_spelling(error) if error and error not in function.data.failures else ()
    line = partial(comparison.pairing.head.line, function.path)
    return any(site.role is not Role.CALL or _COMPARES.search(line(site.line)) for site in sites)
