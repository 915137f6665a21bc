"""Plan the fewest edits that bring the existing inline comments in line with a review. No I/O happens here."""

from collections.abc import Callable
from dataclasses import dataclass, field

from reviewbot.hosts.host import Comment, Position
from reviewbot.hosts.markers import Marker, key_of, read_marker
from reviewbot.render import comment
from reviewbot.render.escape import code
from reviewbot.render.links import Links, url_path
from reviewbot.reviewing.model import Review
from reviewbot.reviewing.selection import Impact, Limits, worth_a_comment


@dataclass
class Plan:
    create: list[tuple[Position, str]] = field(default_factory=list)
    edit: dict[Comment, str] = field(default_factory=dict)
    delete: list[Comment] = field(default_factory=list)
    inline: set[str] = field(default_factory=set)
    """The symbols that have a comment once the plan is carried out."""


def plan_threads(
    review: Review, threads: list[Comment], limits: Limits, links: Links, place: Callable[[Impact], Position | None]
) -> Plan:
    # Of two threads on one symbol, a person's comes first, and then the older.
    existing = {_key(thread): thread for thread in sorted(threads, key=lambda thread: (thread.touched, -thread.id))}
    current: dict[str, Impact] = {}
    for impact in worth_a_comment(review, lambda impact: key_of(impact) in existing):
        current.setdefault(key_of(impact), impact)
    kept = [thread for thread in threads if thread.touched]
    chosen = _choose(current, existing, kept, limits, place)

    plan = Plan(inline={current[key].symbol for key in chosen})
    plan.create = [(where, _body(key, current[key], links)) for key, where in chosen.items() if where]
    for thread in threads:
        if _key(thread) in current and (
            thread.touched or (_key(thread) in chosen and existing[_key(thread)] is thread)
        ):
            body = _body(_key(thread), current[_key(thread)], links)
            plan.inline.add(current[_key(thread)].symbol)
        elif thread.touched:
            body = _closed_body(thread, review)
        else:
            plan.delete.append(thread)
            continue
        if body != thread.body:
            plan.edit[thread] = body
    return plan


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


def _body(key: str, impact: Impact, links: Links) -> str:
    return Marker("symbol", key).stamp(comment.render(impact, links))


def _closed_body(thread: Comment, review: Review) -> str:
    """Return the body of a thread whose finding is gone. Its headline stays, so that the replies still make sense."""
    marker = Marker("fixed", _key(thread))
    if read_marker(thread.body) == marker:
        return thread.body
    headline = "".join(thread.body.split("\n")[1:2]).strip()
    return marker.stamp(f"{_why_gone(thread, review)} as of {code((review.head or '')[:10])}.\n\n~~{headline}~~")


def _why_gone(thread: Comment, review: Review) -> str:
    """Say why a finding is gone. It may have been suppressed or its file unread, and neither is a fix."""
    accepted = {finding.changed for finding in review.findings if finding.suppressed and finding.verdict == "breaks"}
    changes = {change.symbol: change for change in review.changes}
    if any(key_of(Impact(symbol, changes.get(symbol))) == _key(thread) for symbol in accepted):
        return "**Accepted**: the break is suppressed"
    if any(gap.path == thread.path or f"/{url_path(gap.path)}#L" in thread.body for gap in review.gaps):
        return "**No longer found**, though a file that it concerns was not fully seen,"
    return "**Fixed**"
