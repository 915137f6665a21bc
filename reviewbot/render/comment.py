"""The review comment about one changed symbol: the verdict, the broken callers, and then the rest, mostly folded."""

from collections.abc import Callable

from reviewbot.render.escape import code, fence, folded, one_line, prose, table
from reviewbot.render.links import Links
from reviewbot.render.select import Impact
from reviewbot.render.wording import name_of, tally, view_of, what_changed
from reviewbot.review.model import Finding, Opinion

MOST_BYTES = 60_000
"""GitHub refuses 65,536 characters. This leaves room for a marker, whichever way it counts."""

_SNIPPETS = 3
_OPEN_ROWS = 5
_CANDIDATES = 3
_MORE_LINES = 4


def render(impact: Impact, links: Links) -> str:
    return fit(lambda rows: "\n\n".join([headline(impact), *sections(impact, links, rows)]))


def fit(write: Callable[[int], str]) -> str:
    """The fullest text that GitHub takes. `write` is told how many rows a list may have, and one row always fits."""
    for rows in (50, 30, 20, 10, 5, 3, 2):
        if len((text := write(rows)).encode()) <= MOST_BYTES:
            return text
    return write(1)


def headline(impact: Impact) -> str:
    verdict = f" {tally(impact)[0]}." if impact.breaks or impact.likely else ""
    return f"**{code(name_of(impact.symbol))} {prose(what_changed(impact))}.{verdict}**"


def sections(impact: Impact, links: Links, rows: int) -> list[str]:
    snippets = impact.breaks[: min(rows, _SNIPPETS)]
    return [
        *(_snippet(finding, links) for finding in snippets),
        *listing("**Also broken**", impact.breaks[len(snippets) :], links, rows),
        *unproven_sections(impact, links, rows),
    ]


def unproven_sections(impact: Impact, links: Links, rows: int) -> list[str]:
    unseen = [finding for finding in impact.affected if not finding.in_diff]
    edited = _by_caller([finding for finding in impact.affected if finding.in_diff])
    title = "Affected callers that this change edits"
    return [
        *listing("**Likely to break**, but not proven", impact.likely, links, rows),
        *listing("**Affected callers**, most related first", unseen, links, rows),
        *listing("**Ambiguous edges**: that these reach the change is a guess", impact.ambiguous, links, rows),
        *([_folded_table(title, edited, links, rows)] if edited else []),
    ]


def listing(
    title: str, findings: list[Finding], links: Links, rows: int, *, shown: int = _OPEN_ROWS, name_changed: bool = False
) -> list[str]:
    """A titled table of the first findings, with the others folded below it. `name_changed`: they mix symbols."""
    if not findings:
        return []
    groups, shown = _by_caller(findings), min(shown, rows)
    blocks = [title, _table(groups[:shown], links, name_changed)]
    if len(groups) > shown:
        blocks.append(_folded_table(f"{len(groups) - shown:,} more", groups[shown:], links, rows - shown, name_changed))
    return blocks


def left_out(total: int, listed: int) -> list[str]:
    return [f"{total - listed:,} more are in the JSON report (`--format json`)."] if total > listed else []


def _snippet(finding: Finding, links: Links) -> str:
    sentence = f"{_caller(finding)}: {_why(finding)}"
    # GitHub turns a permalink into a snippet only where it stands bare in a paragraph of its own.
    if permalink := links.permalink(finding.path, finding.line, finding.commit):
        return f"{sentence}\n\n{permalink}"
    source = f"\n\n{fence(one_line(finding.code, 200))}" if finding.code else ""
    return f"{links.place(finding.path, finding.line)} in {sentence}{source}"


def _by_caller(findings: list[Finding]) -> list[list[Finding]]:
    """The sites of which the same would be said share a row."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        said = (finding.reason, tuple(finding.chain), tuple(finding.candidates), repr(finding.opinion))
        groups.setdefault((finding.changed, finding.caller, finding.commit, said), []).append(finding)
    return list(groups.values())


def _folded_table(title: str, groups: list[list[Finding]], links: Links, rows: int, name_changed: bool = False) -> str:
    listed = [_table(groups[:rows], links, name_changed)] if rows else []
    return folded(title, "\n\n".join(listed + left_out(len(groups), rows)))


def _table(groups: list[list[Finding]], links: Links, name_changed: bool) -> str:
    """Neither a name nor a path can wrap, so they share a column and leave the width to the reason."""
    rows = []
    for sites in groups:
        subject = f"{code(name_of(sites[0].changed))}: " if name_changed else ""
        rows.append([f"{_caller(sites[0])}<br>{_places(sites, links)}", subject + _why(sites[0])])
    return table(["Caller", "Why"], rows)


def _places(sites: list[Finding], links: Links) -> str:
    path, commit = sites[0].path, sites[0].commit
    first, *others = sorted({site.line for site in sites})
    places = [links.place(path, first, commit), *(links.line(path, line, commit) for line in others[:_MORE_LINES])]
    return ", ".join(places) + (f" and {len(others) - _MORE_LINES:,} more" if len(others) > _MORE_LINES else "")


def _caller(finding: Finding) -> str:
    notes = [note for note, holds in [("test", finding.in_test), ("edited here", finding.in_diff)] if holds]
    return code(name_of(finding.caller)) + (f" ({', '.join(notes)})" if notes else "")


def _why(finding: Finding) -> str:
    parts = [prose(finding.reason.rstrip("."))]
    if finding.after_merge:
        commit = f" (this line is in {code(finding.commit[:10])})" if finding.commit else ""
        parts.append(f"only **after the merge**{commit}")
    if steps := _not_named_in(finding.reason, finding.chain):
        parts.append("through " + " → ".join(code(name_of(symbol)) for symbol in steps[:_CANDIDATES]))
    if finding.candidates:
        parts.append(_candidates(finding))
    why = "; ".join(part for part in parts if part)
    return f"{why}<br>{_opinion(finding.opinion)}" if finding.opinion else why


def _not_named_in(reason: str, symbols: list[str]) -> list[str]:
    return [symbol for symbol in symbols if f"`{name_of(symbol)}`" not in reason and symbol not in reason]


def _candidates(finding: Finding) -> str:
    others = [symbol for symbol in finding.candidates if symbol not in finding.reason]
    if not others:
        return ""
    site = code(finding.code, 80) if finding.code else "it"
    rest = f" or {len(others) - _CANDIDATES:,} more" if len(others) > _CANDIDATES else ""
    return f"{site} may instead mean {' or '.join(code(symbol) for symbol in others[:_CANDIDATES])}{rest}"


def _opinion(opinion: Opinion) -> str:
    view = view_of(opinion)
    if opinion.candidate:
        view += f", and means {code(opinion.candidate)}"
    return f"**Claude's opinion** ({code(opinion.model, 40)}): it {view}. {prose(opinion.why)}"
