"""Decides what a review puts before a reader, and about which symbol first. The review itself keeps every finding.

A comment needs one of three grounds: a caller that breaks or likely breaks; a site that relies on something specific;
or a change of consequence to a symbol that files outside the change depend on. Of the last sort there are only a few.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from posixpath import dirname
from typing import TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from reviewbot.config import Settings
from reviewbot.reviewing.model import Anchor, Change, Finding, Review

MOST_PLAIN_COMMENTS = 2
"""How many comments of a pull request may only list affected callers."""
_OPEN_CALLERS = 5
_OPEN_GUESSES = 2
_MOST_GUESSES = 5
"""Where more sites than this may mean a symbol, its name is common and none of them is shown."""
_LEAST_CALLERS = 2
"""Whoever mends a function with one caller did it for that caller. One more is needed if all are in its own folder."""
_MOST_FILES = 40
"""Whoever edits a symbol that more files use knows that it is shared, and five of them are no sample."""
_GENERAL_RULES = frozenset({"value-changed", "result-type-changed"})
"""These hold for nearly every user of the symbol, so they single nobody out."""
_LEAST_REMOVED = 3
"""So many symbols that go from one type, file or folder have one cause."""
_BESIDE_THE_PRODUCT = re.compile(
    r"(?:^|/)_*(?:examples?|demos?|mocks?|e2e|test(?:s|ing|utils?)?|benchmarks?)_*/|\.stories\.\w+$"
)
_Key = TypeVar("_Key")


class Impact(Struct):
    """One changed symbol with the findings that nobody suppressed, each list in rank order but with tests last."""

    symbol: str
    change: Change | None
    """None where the symbol changed on the base branch, and the pull request holds only its caller."""
    breaks: list[Finding] = field(default_factory=list)
    likely: list[Finding] = field(default_factory=list)
    affected: list[Finding] = field(default_factory=list)
    ambiguous: list[Finding] = field(default_factory=list)
    repeats: list[str] = field(default_factory=list)
    """The other symbols that had the same edit. Their findings are here too."""
    new_fault: str = ""
    """Set for a fault in lines that the change writes: what tells it from others, whichever lines it is on."""

    @property
    def key(self) -> str:
        """Return what a comment is about."""
        return self.new_fault or self.symbol

    @property
    def findings(self) -> list[Finding]:
        return [*self.breaks, *self.likely, *self.affected, *self.ambiguous]

    @property
    def relying(self) -> list[Finding]:
        """Return the sites that rely on something specific that changed."""
        if self.change and self.change.minor:
            return []
        return [finding for finding in filter(_is_direct, self.affected) if is_specific(finding)]

    @property
    def suspected(self) -> list[Finding]:
        """Return the guesses that are ground enough for a comment: they would break, and their like were rewritten."""
        found = [finding for finding in filter(_is_direct, self.ambiguous) if finding.rule == "left-behind"]
        return found if len({finding.caller for finding in found}) <= _MOST_GUESSES else []

    @property
    def is_plain(self) -> bool:
        """Return whether nothing finer is known than who the callers are."""
        return not (self.breaks or self.likely or self.relying or self.suspected)

    @property
    def concerned(self) -> list[Finding]:
        """Return the valid sites that call for a look: those that rely on something, or else a shared symbol's."""
        if not self.is_plain or not self.change or self.change.minor or not self.change.consequence:
            return self.relying
        direct = list(filter(_is_direct, self.affected))
        untouched = [finding for finding in direct if not finding.in_changed_file]
        is_local = all(dirname(finding.path) == dirname(self.change.anchor.path) for finding in untouched)
        least = 1 if self.change.consequence == 2 else _LEAST_CALLERS + is_local
        callers, files = {finding.caller for finding in untouched}, {finding.path for finding in untouched}
        return direct if len(callers) >= least and len(files) <= _MOST_FILES else []

    @property
    def deserves_comment(self) -> bool:
        return not self.is_plain or bool(self.concerned)

    @property
    def open_callers(self) -> list[Finding]:
        """Return the concerned sites that a comment shows outside its fold."""
        return _first_callers(self.concerned, _OPEN_CALLERS)

    @property
    def open_guesses(self) -> list[Finding]:
        """Return the ambiguous edges that a comment shows beside its other findings."""
        guesses = [finding for finding in self.ambiguous if _is_direct(finding)]
        is_few = len({finding.caller for finding in guesses}) <= _MOST_GUESSES
        wanted = [finding for finding in guesses if self.is_plain or is_specific(finding)]
        return _first_callers(self.suspected or (wanted if is_few and self.deserves_comment else []), _OPEN_GUESSES)

    @property
    def shown(self) -> list[Finding]:
        return [*self.breaks, *self.likely, *self.open_callers, *self.open_guesses]

    @property
    def weight(self) -> tuple[bool, bool, bool, bool, int]:
        """Return a sort key: the most severe first, and among equals a symbol that only tests depend on last."""
        gravest = self.breaks or self.likely or self.concerned
        consequence = self.change.consequence if self.change and self.is_plain else 0
        is_for_tests = all(finding.in_test for finding in gravest)
        return not self.breaks, not self.likely, self.is_plain, is_for_tests, -consequence

    def add(self, finding: Finding) -> None:
        if finding.verdict == "breaks":
            self.breaks.append(finding)
        elif finding.likely_breaks:
            self.likely.append(finding)
        elif finding.verdict == "affected":
            self.affected.append(finding)
        else:
            self.ambiguous.append(finding)


class Limits(Struct, frozen=True):
    """How many inline comments a pull request may hold, over all its pushes."""

    total: int
    without_break: int

    @classmethod
    def of(cls, settings: Settings) -> "Limits":
        return cls(settings.max_comments, 0 if settings.inline_only_breaks else settings.max_comments_without_break)

    def admit(self, candidates: Iterable[tuple[_Key, Impact]]) -> list[_Key]:
        """Return the keys of the first candidates that fit."""
        admitted: list[_Key] = []
        room_without_break = self.without_break
        for key, impact in candidates:
            if len(admitted) < self.total and (impact.breaks or room_without_break > 0):
                admitted.append(key)
                room_without_break -= not impact.breaks
        return admitted


def mark_inline(review: Review, settings: Settings) -> None:
    """Set each finding's `inline`. A break that gets no comment of its own is in the summary."""
    shown = {id(finding) for impact in first_comments(review, Limits.of(settings)) for finding in impact.shown}
    for finding in review.findings:
        is_grave = finding.verdict == "breaks" or finding.likely_breaks
        finding.inline = not finding.suppressed and (is_grave or id(finding) in shown)


def first_comments(review: Review, limits: Limits) -> list[Impact]:
    """Return what a first run would comment on, in order, if the host had a position for each."""
    return limits.admit((impact, impact) for impact in worth_a_comment(review))


def worth_a_comment(review: Review, is_posted: Callable[[Impact], bool] = lambda _: False) -> list[Impact]:
    """Return an impact for each comment, the gravest first.

    Among equals one that `is_posted` comes first, or each shift in the ranking would notify people again.
    """
    found = _join_repeats([impact for impact in impacts(review) if impact.deserves_comment], is_posted)
    found.sort(key=lambda impact: (impact.weight, not is_posted(impact)))
    plain = [impact for impact in found if impact.is_plain]
    return [impact for impact in found if not impact.is_plain] + plain[:MOST_PLAIN_COMMENTS]


def impacts(review: Review) -> list[Impact]:
    """Return the symbols that have findings, by weight and then by best finding."""
    changes, by_key = causes(review), dict[str, Impact]()
    for finding in _unsuppressed(review):
        change = changes.get(finding.changed)
        impact = impact_of(finding, change)
        by_key.setdefault(impact.key, impact).add(finding)
    return sorted(by_key.values(), key=lambda impact: impact.weight)


def causes(review: Review) -> dict[str, Change]:
    """Return the change that a comment names for each symbol. For a member that goes with its type, the type's."""
    changes = {change.old_symbol: change for change in review.changes if change.old_symbol}
    # Overloads share an ID, and the first stands for them all.
    changes |= {change.symbol: change for change in reversed(review.changes)}

    def cause(change: Change) -> Change:
        path, _, name = (change.old_symbol or change.symbol).partition("::")
        outer = changes.get(f"{path}::{name.rpartition('.')[0]}")
        is_gone = outer and (outer.kinds == ["removed"] or outer.old_symbol)
        is_carried = change.kinds == ["moved"] or (outer and change.kinds == outer.kinds == ["removed"])
        return cause(outer) if outer and is_gone and is_carried else change

    return {symbol: cause(change) for symbol, change in changes.items()}


def impact_of(finding: Finding, change: Change | None) -> Impact:
    """Return the empty impact to which a finding belongs. A fault in new code has its own, anchored at its line."""
    if not finding.in_new_code or not change:
        return Impact(change.symbol if change else finding.changed, change)
    line = Anchor(finding.path, finding.line)
    written = replace(change, summary="has new code that is invalid", anchor=line, new_lines=None)
    # A missing name's import and its uses differ only in their verb, and what one place lacks has one cause.
    names = finding.reason.split("`")[1::2] or [finding.caller]
    names = names[1:][-1:] if finding.rule in ("missing-name", "missing-member") else names
    place = "" if names and "`" in finding.reason else finding.path  # One misuse is one fault, in however many files.
    return Impact(change.symbol, written, new_fault=" ".join([place, finding.rule or "", *names]))


def overall(review: Review) -> Impact:
    """Return the findings of every symbol together."""
    total = Impact("", None)
    for finding in _unsuppressed(review):
        total.add(finding)
    return total


def in_dependents(review: Review) -> list[Finding]:
    """Return the sites in other repositories that break, or likely do. No `Impact` holds such a site."""
    found = (finding for finding in review.findings if finding.repository is not None and not finding.suppressed)
    return [finding for finding in found if finding.verdict == "breaks" or finding.likely_breaks]


def _join_repeats(found: list[Impact], is_posted: Callable[[Impact], bool]) -> list[Impact]:
    """Make one impact of those that had the same edit. One that is posted stands for them, or else the first by ID."""
    groups: dict[object, list[Impact]] = {}
    removals = Counter(map(_removed_from, found))
    for impact in found:
        owner = _removed_from(impact)
        key = (owner,) if owner and removals[owner] >= _LEAST_REMOVED else _common_edit(impact) or id(impact)
        groups.setdefault(key, []).append(impact)
    joined = []
    for group in groups.values():
        first, *others = sorted(group, key=lambda impact: (not is_posted(impact), impact.symbol))
        repeats = sorted(other.symbol for other in others)
        joined.append(Impact(first.symbol, first.change, repeats=repeats, new_fault=first.new_fault))
        sites: set[tuple[str, int]] = set()
        for impact in group:
            for finding in (finding for finding in impact.findings if (finding.path, finding.line) not in sites):
                joined[-1].add(finding)
            sites |= {(finding.path, finding.line) for finding in impact.shown}
    return joined


def _common_edit(impact: Impact) -> str:
    """Return how a change reads, unless its breaks need mending one by one. Others may read alike."""
    if not (change := impact.change):
        return ""
    is_edit = {"signature", "body"}.issuperset(change.kinds)
    is_listed = all(finding.rule in ("leftover-name", "new-variant") for finding in impact.findings)
    is_moved = change.kinds == ["moved"] and change.symbol_kind == "variable"
    if all(finding.rule == "missing-migration" for finding in impact.breaks + impact.likely) and impact.likely:
        return f"{change.anchor.path} {change.summary}"  # One migration mends them all.
    return change.summary if is_moved or ((is_edit or is_listed) and not (impact.breaks or impact.likely)) else ""


def _removed_from(impact: Impact) -> str:
    """Return the folder that lost a file, or the type or file that lost what callers need and have no fix for."""
    change, needed = impact.change, impact.breaks + impact.likely
    if change and change.symbol.endswith("::<module>") and not needed and change.kinds in (["moved"], ["removed"]):
        return f"{dirname(change.old_symbol or change.symbol)}/ {change.kinds}"
    if not change or change.kinds != ["removed"] or not needed or any(finding.fix is not None for finding in needed):
        return ""
    path, _, name = change.symbol.partition("::")
    return f"{path}::{name.rpartition('.')[0]} {change.summary}"


def _is_direct(finding: Finding) -> bool:
    """Return whether a site is product code that uses the symbol itself, and that the author has not looked at."""
    is_product = not finding.in_test and not _BESIDE_THE_PRODUCT.search(finding.path)
    return finding.hops == 1 and is_product and not (finding.in_diff or finding.incidental)


def is_specific(finding: Finding) -> bool:
    return bool(finding.opinion and finding.opinion.relies) or finding.rule not in (None, *_GENERAL_RULES)


def _first_callers(findings: list[Finding], count: int) -> list[Finding]:
    """Return the sites of the first callers. A fold around one more would save no room."""
    callers = list(dict.fromkeys(finding.caller for finding in findings))
    kept = set(callers if len(callers) == count + 1 else callers[:count])
    return [finding for finding in findings if finding.caller in kept]


def _unsuppressed(review: Review) -> list[Finding]:
    """Return this repository's unsuppressed findings, tests last, so that they do not fill a shortened list."""
    own = (finding for finding in review.findings if not finding.suppressed and finding.repository is None)
    return sorted(own, key=lambda finding: finding.in_test)
