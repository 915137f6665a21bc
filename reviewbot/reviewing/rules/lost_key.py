from posixpath import dirname
from typing import Self

from msgspec.structs import replace

from reviewbot.facts import COMPUTED, NONE, Flag, Key, Role
from reviewbot.languages.url_keys import END, REST, parameters
from reviewbot.resolve.semantics import Def, Doubt, Odds, Semantics, Source, Usage, doubt
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.rule import BreakRule, SiteChange, Stage


class LostKey(BreakRule, frozen=True):
    """Names a route, a template or another key that nothing provides any more.

    A library, or code that computes a name, may provide it. Another server may answer an HTTP request.
    """

    name = "lost-key"
    roles = frozenset({Role.REFERENCE, Role.CALL})

    key: Key
    provider: Def | None = None
    """What the site reached in the base."""

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        key = usage.subject
        if type(key) is not Key or usage.resolution.targets or key.space.is_scoped:
            return None
        if key.space.is_url:
            return None if key.member else cls(key, doubt=_doubt_about_request(key))
        if COMPUTED in key.name:
            return cls(key, doubt=doubt("part of the name is computed"))
        if other := code.possible_provider(usage.source, key):
            return cls(key, doubt=doubt("`{}` may provide it under a name that cannot be read", other))
        why = key.doubt or key.space.doubt
        return cls(key, doubt=doubt(why) if why else None)

    def refine(self, change: SiteChange) -> Self:
        """Doubt a lost key that may only have moved to where its name cannot be read."""
        fault = replace(self, provider=next(iter(change.then.resolution.targets), None))
        if not self.key.space.is_url:
            if fault.provider and self._gains_computed_names(change, fault.provider):
                why = Doubt("`{}` now provides more names that cannot be read", (fault.provider.path,), Odds.MEANT)
                return replace(fault, doubt=why)
            if not fault.doubt and (other := self._unprovided_beside(change)):
                why = Doubt("this file also uses `{}`, which comes from elsewhere", (other,), Odds.MEANT)
                return replace(fault, doubt=why)
            provider = change.comparison.new.possible_provider(change.now.source, self.key)
            is_changed = any(provider == path for _, path in change.comparison.pairing.changed)
            is_new = provider and is_changed and provider != change.old.possible_provider(change.then.source, self.key)
            return replace(fault, doubt=replace(fault.doubt, odds=Odds.MEANT)) if is_new and fault.doubt else fault
        if fault.provider and _may_inherit_routes(change.comparison, fault.provider):
            return replace(fault, doubt=Doubt("a base that cannot be read may declare it", odds=Odds.MEANT))
        old, new = change.old.possible_routes(self.key), change.comparison.new.possible_routes(self.key)
        for route, path in new.items():
            if route not in old or COMPUTED in route.name:
                why = Doubt("`{}` may serve it under a path that cannot be read", (path,), Odds.POSSIBLE)
                return replace(fault, doubt=why)
        return fault

    def _unprovided_beside(self, change: SiteChange) -> str:
        """Return a name in the key's folder that the site's file used in the base, though nothing there provided it."""
        source, folder = change.then.source, dirname(self.key.name)
        for site in source.facts.sites if folder and self.key.space.folders else ():
            key = source.expressions[site.expression] if site.expression != NONE else None
            is_beside = type(key) is Key and key.space == self.key.space and dirname(key.name) == folder
            if is_beside and (fault := self.check(change.old, change.old.usage(source, site))) and not fault.doubt:
                return fault.key.name
        return ""

    def _gains_computed_names(self, change: SiteChange, provider: Def) -> bool:
        """Return whether the file that provided the key now provides more keys of its sort under computed names."""

        def count(source: Source | None) -> int:
            keys = (provided.key for provided in source.provided) if source else ()
            return sum(key.space == self.key.space and COMPUTED in key.name for key in keys)

        return count(change.comparison.new.source(provider.path)) > count(provider.source)

    @classmethod
    def check_change(cls, change: SiteChange) -> Self | None:
        """Find a request whose route is gone, and though it still fits some route."""
        key, now, comparison = change.now.subject, change.now, change.comparison
        if type(key) is not Key or not key.space.is_url or key.member or key != change.then.subject:
            return None
        was, taken = change.old.keys_matched(change.then.source, key), comparison.new.keys_matched(now.source, key)
        if not was or not taken:
            return None
        provider = next(iter(change.then.resolution.targets), None)
        if was[0].name != taken[0].name and was[0].name.endswith(taken[0].name) and COMPUTED not in was[0].name:
            why = Doubt("it has lost only its prefix, and so may the client", odds=Odds.POSSIBLE)
            return cls(key, provider, doubt=why)
        if _looseness(taken[0]) <= _looseness(was[0]):
            return None
        if not change.old.keys_matched(change.then.source, taken[0]):
            return None  # It may have been written to take the other's place.
        odds = Odds.POSSIBLE if key.doubt or REST in taken[0].name else Odds.LIKELY  # A catch-all may pass it on.
        return cls(key, provider, doubt=Doubt("`{}` now gets the request", (taken[0].name.removesuffix(END),), odds))

    def blame(self, comparison: Comparison, edit: Edit) -> Edit:
        """Blame the route if it was edited, or a router whose own prefix changed, rather than their file."""
        after = edit.after
        if not after or after.index or not self.key.space.is_url:
            return edit
        if self.provider and self.provider.path == after.path and (own := comparison.edits.of(self.provider)):
            return own
        routers = {after.source.spelling(mount.group) for mount in after.source.mounts if mount.is_own}
        edits = [comparison.edits.of(found) for name in routers for found in after.source.symbols.get(name, ())]
        changed = list(filter(None, edits))
        return changed[0] if len(changed) == 1 else edit

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        return False  # Only the base can show that the key was the repository's.

    def explain(self) -> str:
        return f"uses {self.described}, which no longer exists"

    @property
    def described(self) -> str:
        written = self.key.name.removeprefix(COMPUTED) if self.key.space.is_url else self.key.name
        name = f"{self.key.variant} {written}".strip().replace(COMPUTED, "…")
        return f"the {self.key.space.name} `{name}`"

    @property
    def stage(self) -> Stage:
        return Stage.NAME


def _may_inherit_routes(comparison: Comparison, route: Def) -> bool:
    """Return whether the change gives a route's file more methods that override a base which cannot be read."""

    def count(code: Semantics, source: Source | None) -> int:
        methods = (own for own in (source.definitions if source else ()) if own.has(Flag.OVERRIDE))
        return sum(not code.overridden(method) for method in methods)

    later = comparison.new.source(comparison.pairing.new_paths.get(route.path) or route.path)
    return count(comparison.new, later) > count(comparison.old, route.source)


def _looseness(route: Key) -> tuple[int, ...]:
    return (1, -route.name.count("/")) if REST in route.name else (0, parameters(route.name))


def _doubt_about_request(key: Key) -> Doubt:
    return Doubt(key.doubt, odds=Odds.POSSIBLE) if key.doubt else doubt(key.space.doubt)
