"""Compares one symbol in two snapshots: its text, its syntax tree, its users and its uses."""

from collections import Counter
from collections.abc import Callable, Iterable
from difflib import unified_diff

from reviewbot.git.diff import changed_files
from reviewbot.queries.answers import LIMIT, Difference, Link
from reviewbot.queries.naming import symbol_named, symbols_named
from reviewbot.queries.syntax import syntax_changes
from reviewbot.queries.walks import PLAUSIBLE, USES, listing
from reviewbot.queries.workspace import View
from reviewbot.resolve.graph.export import symbol_node
from reviewbot.resolve.graph.model import Edge
from reviewbot.resolve.source import Def
from reviewbot.reviewing.diff.pairing import Pairing

_LINES_PER_ENTRY = 8
"""How many lines of the diff are shown for each entry that the limit allows."""


def diff(base: View, head: View, symbol: str, *, limit: int = LIMIT) -> Difference:
    """Compare a symbol, looked up in the head or else in the base. A rename or move is followed."""
    named_in = base if not symbols_named(head, symbol) and symbols_named(base, symbol) else head
    subject = symbol_named(named_in, symbol).id
    old, new = base.graph.definitions(subject), head.graph.definitions(subject)
    if (old or new) and not (old and new):
        old, new = _paired(base, head, old, new)
    was, now = (side[0].id if side else "" for side in (old, new))
    body = list(unified_diff(_text(base, old), _text(head, new), was or "/dev/null", now or "/dev/null", lineterm=""))
    syntax = syntax_changes(base, old, head, new) if old and new else []

    def far_end(edge: Edge) -> tuple[str, ...]:
        return edge.type, *("" if end in (was, now) else end for end in (edge.source, edge.target))

    users = list(base.links.into(was, USES, PLAUSIBLE)), list(head.links.into(now, USES, PLAUSIBLE))
    uses = list(base.links.out_of(was, USES, PLAUSIBLE)), list(head.links.out_of(now, USES, PLAUSIBLE))
    lists = [
        listing(view, subject, _unmatched_edges(view, own, other_view, other, far_end), limit)
        for before, after in (users, uses)
        for view, own, other_view, other in ((head, after, base, before), (base, before, head, after))
    ]
    links: list[list[Link]] = [listed.edges for listed in lists]
    answer = Difference(
        base=base.snapshot.commit,
        old=symbol_node(old) if old else None,
        new=symbol_node(new) if new else None,
        body="\n".join(body[: limit * _LINES_PER_ENTRY]),
        syntax=syntax[:limit],
        references_added=links[0],
        references_removed=links[1],
        uses_added=links[2],
        uses_removed=links[3],
        truncated=len(body) > limit * _LINES_PER_ENTRY
        or len(syntax) > limit
        or any(listed.truncated for listed in lists),
    )
    return head.with_commit_and_gaps(base.with_commit_and_gaps(answer))


def base_of(head: View, ref: str | None, as_of: str | None) -> View:
    """Return the view to compare with. By default it is the head's merge base with the default branch."""
    repo, tip = head.workspace.repo, head.snapshot.commit or "HEAD"
    return head.workspace.view(ref or (tip if as_of else repo.merge_base(repo.default_branch(), tip)), as_of)


def _paired(base: View, head: View, old: list[Def], new: list[Def]) -> tuple[list[Def], list[Def]]:
    known = (old or new)[0]
    holders = {known.path, *base.files.containing(known.name), *head.files.containing(known.name)}
    changed = [change for change in changed_files(base.snapshot, head.snapshot) if not holders.isdisjoint(change[:2])]
    pairing = Pairing(base.graph, head.graph, changed)
    if old:
        other = pairing.in_head(known)
        return old, head.graph.definitions(other.id) if other else []
    other = pairing.in_base(known)
    return base.graph.definitions(other.id) if other else [], new


def _text(view: View, definitions: list[Def]) -> list[str]:
    spans = ((definition.path, definition.data.start_line, definition.data.end_line) for definition in definitions)
    return [line for path, first, last in spans for line in view.lines(path)[first - 1 : last]]


def _unmatched_edges(
    view: View, edges: list[Edge], other_view: View, others: list[Edge], key: Callable[[Edge], tuple[str, ...]]
) -> Iterable[Edge]:
    """Yield the edges that the other side lacks. Lines move, so edges are matched by their ends and text."""
    surplus = Counter(map(key, edges)) - Counter(map(key, others))
    same = {(key(edge), other_view.quote(edge.path, edge.line)) for edge in others if key(edge) in surplus}
    unmatched = [edge for edge in edges if key(edge) in surplus]
    for edge in sorted(unmatched, key=lambda edge: (key(edge), view.quote(edge.path, edge.line)) in same):
        if surplus[key(edge)]:
            surplus[key(edge)] -= 1
            yield edge
