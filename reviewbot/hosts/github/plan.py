"""From a review and the comments that already stand, the fewest edits that make them true. No I/O happens here."""

from collections.abc import Callable
from dataclasses import dataclass, field

from reviewbot.config import Settings
from reviewbot.hosts.github.anchors import Place
from reviewbot.hosts.github.markers import Marker, key_of, read_marker
from reviewbot.render import comment
from reviewbot.render.escape import code
from reviewbot.render.links import Links, url_path
from reviewbot.render.select import Impact, impacts
from reviewbot.reviewing.model import Review


@dataclass(frozen=True)
class Limits:
    """How many inline comments a pull request may hold, over all its pushes."""

    total: int
    without_break: int

    @classmethod
    def of(cls, settings: Settings) -> "Limits":
        return cls(settings.max_comments, 0 if settings.inline_only_breaks else settings.max_comments_without_break)


@dataclass(frozen=True)
class Thread:
    """An inline comment of ours."""

    id: int
    key: str
    path: str
    body: str
    touched: bool
    """A person replied to it or resolved it, so it is never deleted."""


@dataclass
class Plan:
    create: list[tuple[Place, str]] = field(default_factory=list)
    edit: dict[int, str] = field(default_factory=dict)
    delete: list[int] = field(default_factory=list)
    inline: set[str] = field(default_factory=set)
    """The symbols that have a comment once the plan is carried out."""


def plan_threads(
    review: Review, threads: list[Thread], limits: Limits, links: Links, place: Callable[[Impact], Place | None]
) -> Plan:
    current = _deserving(review)
    # Of two threads on one symbol, a person's comes first, and then the older.
    standing = {thread.key: thread for thread in sorted(threads, key=lambda thread: (thread.touched, -thread.id))}
    kept = [thread for thread in threads if thread.touched]
    chosen = _choose(current, standing, kept, limits, place)

    plan = Plan(inline={current[key].symbol for key in chosen})
    plan.create = [(where, _body(key, current[key], links)) for key, where in chosen.items() if where]
    for thread in threads:
        if thread.key in current and (thread.touched or (thread.key in chosen and standing[thread.key] is thread)):
            body = _body(thread.key, current[thread.key], links)
            plan.inline.add(current[thread.key].symbol)
        elif thread.touched:
            body = _settled(thread, review)
        else:
            plan.delete.append(thread.id)
            continue
        if body != thread.body:
            plan.edit[thread.id] = body
    return plan


def first_comments(review: Review, limits: Limits) -> list[Impact]:
    """The symbols that a first run would comment on, in order, if GitHub had a place for each."""
    current = _deserving(review)
    return [current[key] for key in _choose(current, {}, [], limits, lambda impact: Place("", 1, "RIGHT"))]


def _deserving(review: Review) -> dict[str, Impact]:
    by_key: dict[str, Impact] = {}
    for impact in impacts(review):
        if impact.deserves_comment:
            by_key.setdefault(key_of(impact), impact)
    return by_key


def _choose(
    current: dict[str, Impact],
    standing: dict[str, Thread],
    kept: list[Thread],
    limits: Limits,
    place: Callable[[Impact], Place | None],
) -> dict[str, Place | None]:
    """The keys that get the room which people's threads leave, each with its place if it needs a new comment."""
    room = limits.total - len(kept)
    room_without_break = limits.without_break - sum(
        thread.key in current and not current[thread.key].breaks for thread in kept
    )
    wanted = current.keys() - {thread.key for thread in kept}
    chosen: dict[str, Place | None] = {}
    # Among equals a comment that stands keeps its room, or each shift in the ranking would notify people again.
    for key in sorted(current, key=lambda key: (current[key].weight, key not in standing)):
        impact = current[key]
        if key not in wanted or len(chosen) >= room or (not impact.breaks and room_without_break <= 0):
            continue
        where = None if key in standing else place(impact)
        if where or key in standing:
            chosen[key] = where
            room_without_break -= not impact.breaks
    return chosen


def _body(key: str, impact: Impact, links: Links) -> str:
    return Marker("symbol", key).stamp(comment.render(impact, links))


def _settled(thread: Thread, review: Review) -> str:
    """The old headline stays, struck through, so that the replies below it still make sense."""
    marker = Marker("fixed", thread.key)
    if read_marker(thread.body) == marker:
        return thread.body
    headline = "".join(thread.body.split("\n")[1:2]).strip()
    return marker.stamp(f"{_outcome(thread, review)} as of {code((review.head or '')[:10])}.\n\n~~{headline}~~")


def _outcome(thread: Thread, review: Review) -> str:
    """A finding also leaves when it is suppressed or when its file cannot be read, and neither is a fix."""
    accepted = {finding.changed for finding in review.findings if finding.suppressed and finding.verdict == "breaks"}
    changes = {change.symbol: change for change in review.changes}
    if any(key_of(Impact(symbol, changes.get(symbol))) == thread.key for symbol in accepted):
        return "**Accepted**: the break is suppressed"
    if any(gap.path == thread.path or f"/{url_path(gap.path)}#L" in thread.body for gap in review.gaps):
        return "**No longer found**, though a file that it concerns was not fully seen,"
    return "**Fixed**"
