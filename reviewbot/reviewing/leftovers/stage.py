"""Runs each search for leftovers, and adds what they find to a review."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from reviewbot.config import Settings
from reviewbot.errors import ReviewbotError
from reviewbot.facts import MODULE_NAME
from reviewbot.reviewing import verdict
from reviewbot.reviewing.changes import lines_of
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.leftovers import (
    commands,
    dotted,
    kind,
    package_exports,
    runtimes,
    sweeps,
    symbols,
    tables,
    translations,
)
from reviewbot.reviewing.leftovers.gone import Gone, Leftover
from reviewbot.reviewing.leftovers.hits import Hit
from reviewbot.reviewing.leftovers.kinds import KINDS
from reviewbot.reviewing.leftovers.paths import Paths
from reviewbot.reviewing.leftovers.search import Search, TooCommonError
from reviewbot.reviewing.model import Change, Finding, Gap, Mention, Review
from reviewbot.reviewing.places import Place
from reviewbot.reviewing.rule import BreakRule
from reviewbot.reviewing.suppression import lines_for_marker

_Find = Callable[[], list[Leftover]]
_CONFIDENCE = 0.8
_MOST_NAMES = 2000
_LONGEST_CODE = 300
_MARKER = re.compile(r"reviewbot:\s*ignore\b", re.IGNORECASE)
_LEAVES_OUT = re.compile(r"""(?im)^\s*["']?[\w-]*(?:exclude|ignore|skip|omit)[\w-]*["']?\s*[:=]""")
_COMMENTED_OUT = re.compile(
    r" := |^\W*return [\w.]+[,(]|(?:[({]|\);)\s*$|^\W*[\w.]+\(.*\)\s*$|\w\(\); //|^\W*import .*[\"'];?\s*$"
)
_LISTS_CHANGES = re.compile(r"(?m)^[\s*-]*(?:Added|Changed|Removed|Renamed):?\n(?:\s*[*-] .*\n)*\Z")
_LONGEST_LIST = 50
_ABOUT_THE_PAST = re.compile(
    r"(?i)renam|remov|replac|deprecat|former|previous|instead|no longer|used to|legacy|obsolete|\b(?:was|were|old)\b"
    r"|\b(?:based on|adapted|copied|derived|(?:taken|migrated|moved|ported|extracted) from)\b"
)


def add_leftovers(review: Review, search: Search, comparison: Comparison, settings: Settings) -> None:
    """Add a finding for each line of code that keeps an old name, and a stale mention for each line of prose."""
    report = _Report(review, search, comparison, settings)
    try:
        review.gaps += _run(_searches(search, comparison), report, search.changed[0].path)
    except ReviewbotError:
        raise
    except Exception as error:
        comparison.base.resolver.memo.abandon()
        comparison.head.resolver.memo.abandon()
        reason = f"a bug in reviewbot cut short the search for leftover names ({error!r:.200})"
        review.gaps.append(Gap(search.changed[0].path, reason, cause="bug", hides="breaks", remedy="Please report it."))
    report.finish()


def _run(searches: Iterator[_Find], report: "_Report", path: str) -> list[Gap]:
    """Run the first searches, and return a gap if there were more."""
    for find in islice(searches, _MOST_NAMES):
        try:
            leftovers = find()
        except TooCommonError:
            continue
        for leftover in leftovers:
            report.add(leftover)
    reason = f"only {_MOST_NAMES:,} of the names that the change removes were searched for in other text"
    return [Gap(path, reason, routine=True, cause="limit")] if next(searches, None) else []


def _searches(search: Search, comparison: Comparison) -> Iterator[_Find]:
    """Yield a search for each name that is gone, the surest first."""
    paths = Paths(search, comparison.head)
    yield from (partial(paths.leftovers, removal) for removal in paths.removals())
    yield from (partial(dotted.leftovers, search, comparison, lost) for lost in dotted.lost(comparison))
    yield from (partial(tables.leftovers, search, drop) for drop in tables.dropped(search, comparison))
    yield from (partial(symbols.leftovers, search, comparison, edit) for edit in symbols.removed(comparison))
    yield from (partial(translations.leftovers, search, lost) for lost in translations.lost(search))
    yield from (partial(package_exports.leftovers, search, gone) for gone in package_exports.lost(search))
    yield from (partial(commands.leftovers, search, path) for path in commands.lost(search))
    yield from (partial(runtimes.leftovers, search, raised) for raised in runtimes.raised(search))
    for sort in KINDS:
        removed = kind.removed_definitions(search, sort)
        yield from (partial(kind.leftovers, search, comparison, sort, hit) for hit in removed)
    yield from (partial(sweeps.leftovers, search, sweep) for sweep in sweeps.sweeps(search))


class _Report:
    def __init__(self, review: Review, search: Search, comparison: Comparison, settings: Settings) -> None:
        self._review, self._search, self._comparison, self._settings = review, search, comparison, settings
        self._changes = {change.symbol: change for change in review.changes}
        self._taken = {
            (found.path, found.line) for found in review.findings if found.rule and found.verdict != "ambiguous"
        }
        """The lines of which something is already said."""
        self._settled = {(found.path, found.line) for found in review.findings if found.verdict == "breaks"}
        """Those of them to which not even a proof adds anything."""
        self._findings: list[Finding] = []
        self._names: dict[str, set[str]] = {}
        """By path, the words that are reported in it."""

    def add(self, leftover: Leftover) -> None:
        gone, hit, rule = leftover
        place, is_proof = (hit.path, hit.line), isinstance(rule, BreakRule) and not rule.doubt
        if place in (self._settled if is_proof else self._taken) or (hit.is_remark and not self._is_stale(leftover)):
            return
        self._taken.add(place)
        self._settled.add(place)
        self._names.setdefault(hit.path, set()).update(re.findall(r"\w+", hit.name))
        symbol = self._change_for(gone).symbol
        if hit.is_remark:
            text = hit.text.strip()[:_LONGEST_CODE]
            self._review.mentions.append(Mention(path=hit.path, line=hit.line, changed=symbol, stale=True, text=text))
        else:
            self._findings.append(self._finding(leftover, symbol))

    def finish(self) -> None:
        """Put the findings in place of the vaguer ones on their lines, and of the gaps that only say the same."""
        review = self._review
        places = {(found.changed, found.path, found.line) for found in self._findings}
        kept = [found for found in review.findings if (found.changed, found.path, found.line) not in places]
        review.findings = kept + self._findings
        review.gaps = [gap for gap in review.gaps if not self._is_answered(gap)]

    def _is_answered(self, gap: Gap) -> bool:
        held = re.match(r"holds (.*), and was not (?:read|parsed)", gap.reason)
        return bool(held and not gap.hides and {*re.findall(r"`(.+?)`", held[1])} <= self._names.get(gap.path, set()))

    def _is_stale(self, leftover: Leftover) -> bool:
        gone, hit, _ = leftover
        if hit.place in (Place.TEST, Place.PATTERNS):
            return False  # Nobody goes back to mend such a remark.
        is_prose = hit.place is Place.PROSE
        if (is_prose and gone.is_symbol) or (not is_prose and _COMMENTED_OUT.search(hit.text)):
            return False
        above = hit.around(_LONGEST_LIST).removesuffix(hit.text)
        if hit.follows(r"(?i:\byour) (?:\w+ )?\W*") or _LISTS_CHANGES.search(above):
            return False  # It is the reader's own, or stands in a list of a release's changes.
        is_accepted = self._settings.ignores_path(hit.path) or self._search.is_added(hit)
        return not is_accepted and not _ABOUT_THE_PAST.search(hit.around(1).replace(hit.name, ""))

    def _change_for(self, gone: Gone) -> Change:
        symbol = gone.symbol
        known = self._changes.get(symbol)
        if known and not gone.is_symbol and {"removed", "moved", "renamed"}.isdisjoint(known.kinds):
            # A variable is often named after the key that it is read from.
            path, _, name = symbol.partition("::")
            symbol = f'{path}::"{name}"'
        if symbol not in self._changes:
            anchor = gone.anchor
            is_moved = symbol.partition("::")[0] != anchor.path
            lines = anchor.line, anchor.line
            self._changes[symbol] = Change(
                symbol=symbol,
                kinds=["moved" if is_moved else "removed"],
                symbol_kind=gone.kind,
                summary=gone.summary,
                anchor=anchor,
                old_symbol=f"{anchor.path}::{symbol.partition('::')[2]}" if is_moved else None,
                old_lines=lines if anchor.side == "base" else None,
            )
            self._review.changes.append(self._changes[symbol])
        return self._changes[symbol]

    def _finding(self, leftover: Leftover, symbol: str) -> Finding:
        _, hit, rule = leftover
        fault = rule if isinstance(rule, BreakRule) else None
        decision = verdict.decide(_CONFIDENCE, fault)
        doubt = f", but {fault.doubt}" if fault and fault.doubt else ""
        source = self._comparison.head.source(hit.path) if hit.path in self._search.head.sources else None
        around = [
            definition
            for definition in (source.definitions if source else ())
            if definition.is_symbol and definition.data.start_line <= hit.line <= definition.data.end_line
        ]
        return Finding(
            verdict=decision.verdict,
            changed=symbol,
            caller=around[-1].id if around else f"{hit.path}::{MODULE_NAME}",
            path=hit.path,
            line=hit.line,
            confidence=_CONFIDENCE,
            likely_breaks=decision.likely_breaks,
            suppressed=self._is_suppressed(hit, symbol),
            commit=self._review.head,
            reason=rule.explain() + doubt,
            rule=rule.name,
            code=_without_value(hit)[:_LONGEST_CODE],
            caller_lines=lines_of(around[-1]) if around else (hit.line, hit.line),
            in_diff=self._search.is_added(hit),
            in_changed_file=any(change.new_path == hit.path for change in self._search.changed),
            in_test=hit.place is Place.TEST,
            # To ignore what is not there does no harm, unless it has only moved.
            incidental=_is_ignored(hit) and "moved" not in self._changes[symbol].kinds,
        )

    def _is_suppressed(self, hit: Hit, symbol: str) -> bool:
        settings = self._settings

        def text(line: int) -> str:
            return "".join(hit.lines[line - 1 : line]).strip()

        lines = lines_for_marker(text, hit.line, hit.line) if settings.allow_markers else ()
        is_marked = any(_MARKER.search(text(line)) for line in lines)
        return is_marked or settings.ignores_path(hit.path) or settings.ignores_symbol(symbol)


def _is_ignored(hit: Hit) -> bool:
    """Return whether a name stands in an ignore file, or in a setting that lists what a tool is to leave out."""
    return hit.path.endswith(("ignore", ".gitattributes")) or bool(
        _LEAVES_OUT.search("\n".join(hit.nesting.split("\n")[:2]))
    )


def _without_value(hit: Hit) -> str:
    """Return a hit's line up to the value that it gives the name, which may be a secret."""
    assignment = re.match(r"""["'\]]*\s*[:?]?[:=](?![:=])\s*(?=\S)""", hit.after)
    return f"{hit.text[: hit.end]}{assignment[0]}…".strip() if assignment and "/" not in hit.name else hit.text.strip()
