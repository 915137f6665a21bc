"""Plan the fewest edits that bring the existing inline comments in line with a review. No I/O happens here."""

from collections.abc import Callable
from dataclasses import dataclass, field

from reviewbot.hosts.anchors import Diff
from reviewbot.hosts.host import Comment, Position, Thread
from reviewbot.hosts.markers import Marker, key_of, read_marker
from reviewbot.hosts.suggestions import suggestions_of
from reviewbot.render import comment
from reviewbot.render.escape import code
from reviewbot.render.fixes import patch_section
from reviewbot.render.links import Links, url_path
from reviewbot.reviewing.model import Finding, Review
from reviewbot.reviewing.selection import Impact, Limits, causes, impact_of, worth_a_comment

_MayStayOpen = Callable[[list[Finding]], bool]


@dataclass
class Plan:
    create: list[Thread] = field(default_factory=list)
    edit: dict[Comment, tuple[str, bool]] = field(default_factory=dict)
    """Each new body, and whether its thread is to be resolved."""
    delete: list[Comment] = field(default_factory=list)
    inline: set[str] = field(default_factory=set)
    """The symbols that have a comment once the plan is carried out."""

    def update(self, thread: Comment, body: str, *, resolved: bool) -> None:
        if body != thread.body or thread.resolved not in (None, resolved):
            self.edit[thread] = body, resolved


def plan_threads(
    review: Review, comments: list[Comment], limits: Limits, links: Links, diff: Diff, may_stay_open: _MayStayOpen
) -> Plan:
    threads = [thread for thread in comments if not _is_suggestion(thread)]
    existing = _by_key(threads)
    current: dict[str, Impact] = {}
    for impact in worth_a_comment(review, lambda impact: key_of(impact) in existing):
        current.setdefault(key_of(impact), impact)
    kept = [thread for thread in threads if thread.touched]
    chosen = _choose(current, existing, kept, limits, diff.position)
    new = {key: where for key, where in chosen.items() if where}
    live = [
        thread
        for thread in threads
        if _key(thread) in current and (thread.touched or (_key(thread) in chosen and existing[_key(thread)] is thread))
    ]
    lines = {(where.new_path, where.new_line) for where in new.values()} | {
        (thread.path, thread.line) for thread in live
    }
    suggesting = _Suggesting(review, [thread for thread in comments if _is_suggestion(thread)], lines)
    plan = suggesting.plan(limits.total - len(kept) - len(chosen), diff, may_stay_open)

    def body(key: str, path: str, line: int | None) -> str:
        plan.inline.add(current[key].key)
        return Marker("symbol", key).stamp(
            comment.render(current[key], links, suggesting.blocks(current[key], path, line))
        )

    plan.create[:0] = [
        Thread(where, body(key, where.new_path, where.new_line), not may_stay_open(current[key].findings))
        for key, where in new.items()
    ]
    for thread in threads:
        if thread in live:
            is_open = may_stay_open(current[_key(thread)].findings)
            plan.update(thread, body(_key(thread), thread.path, thread.line), resolved=not is_open)
        elif thread.touched:
            plan.update(thread, _closed_body(thread, review), resolved=True)
        else:
            plan.delete.append(thread)
    return plan


class _Suggesting:
    """Puts each suggestion in the symbol's comment that is on its line, or else in a thread of its own."""

    def __init__(self, review: Review, threads: list[Comment], commented: set[tuple[str, int | None]]) -> None:
        self._review, self._threads = review, threads
        self._all = suggestions_of(review)
        self._shown = [suggestion for suggestion in self._all if (suggestion.path, suggestion.line) in commented]

    def plan(self, room: int, diff: Diff, may_stay_open: _MayStayOpen) -> Plan:
        plan, existing = Plan(), _by_key(self._threads)
        needed: list[Comment] = []
        apart = [suggestion for suggestion in self._all if suggestion not in self._shown]
        for suggestion in sorted(apart, key=lambda suggestion: suggestion.key not in existing):
            thread = existing.get(suggestion.key)
            if len(needed) + len(plan.create) >= room:
                break
            if thread and (
                thread.touched or thread.line == suggestion.line or not diff.line(suggestion.path, suggestion.line)
            ):
                needed.append(thread)
                plan.update(thread, suggestion.body, resolved=not may_stay_open([suggestion.finding]))
            elif where := diff.line(suggestion.path, suggestion.line):
                plan.create.append(Thread(where, suggestion.body, not may_stay_open([suggestion.finding])))
            else:
                continue
            self._shown.append(suggestion)
        for thread in (thread for thread in self._threads if thread not in needed):
            if thread.touched:
                plan.update(thread, thread.body, resolved=True)
            else:
                plan.delete.append(thread)
        return plan

    def blocks(self, impact: Impact, path: str, line: int | None) -> list[str]:
        """Return the end of a symbol's comment on this line: any suggestion for it, and the patch for the rest."""
        unshown = {suggestion.fix for suggestion in self._all if suggestion not in self._shown}
        suggested = {suggestion.fix for suggestion in self._shown} - unshown
        own = [suggestion.block for suggestion in self._shown if (suggestion.path, suggestion.line) == (path, line)]
        return [*own, *patch_section(self._review, impact.breaks, suggested)]


def _choose(
    current: dict[str, Impact],
    existing: dict[str, Comment],
    kept: list[Comment],
    limits: Limits,
    place: Callable[[Impact], Position | None],
) -> dict[str, Position | None]:
    """Choose the keys that fit the limits beside the `kept` threads. Each that needs a new comment has a position."""
    kept_without_break = sum(_key(thread) in current and not current[_key(thread)].breaks for thread in kept)
    room = Limits(limits.total - len(kept), limits.without_break - kept_without_break)
    taken = {_key(thread) for thread in kept}
    positions = {key: None if key in existing else place(impact) for key, impact in current.items() if key not in taken}
    placed = ((key, current[key]) for key, where in positions.items() if where or key in existing)
    return {key: positions[key] for key in room.admit(placed)}


def _key(thread: Comment) -> str:
    marker = read_marker(thread.body)
    return marker.value if marker else ""


def _by_key(threads: list[Comment]) -> dict[str, Comment]:
    """Of two threads with one key, a person's comes first, and then the older."""
    return {_key(thread): thread for thread in sorted(threads, key=lambda thread: (thread.touched, -thread.id))}


def _is_suggestion(thread: Comment) -> bool:
    return read_marker(thread.body) == Marker("suggestion", _key(thread))


def _closed_body(thread: Comment, review: Review) -> str:
    """Return the body of a thread whose finding is gone. Its headline stays, so that the replies still make sense."""
    marker = Marker("fixed", _key(thread))
    if read_marker(thread.body) == marker:
        return thread.body
    headline = "".join(thread.body.split("\n")[1:2]).strip()
    return marker.stamp(f"{_why_gone(thread, review)} as of {code((review.head or '')[:10])}.\n\n~~{headline}~~")


def _why_gone(thread: Comment, review: Review) -> str:
    """Say why a finding is gone. It may have been suppressed or its file unread, and neither is a fix."""
    changes, breaks = causes(review), (finding for finding in review.findings if finding.verdict == "breaks")
    own = [finding for finding in breaks if key_of(impact_of(finding, changes.get(finding.changed))) == _key(thread)]
    if own:
        is_accepted = all(finding.suppressed for finding in own)
        return "**Accepted**: the break is suppressed" if is_accepted else "**Still breaks**, and is in another comment"
    if any(gap.path == thread.path or f"/{url_path(gap.path)}#L" in thread.body for gap in review.gaps):
        return "**No longer found**, though a file that it concerns was not fully seen,"
    return "**Fixed**"
