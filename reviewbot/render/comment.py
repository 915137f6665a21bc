"""The review comment about one changed symbol: the verdict, the broken callers, and then the rest, mostly folded."""

from collections.abc import Callable

from reviewbot.render.escape import code, fence, folded, one_line, prose, table
from reviewbot.render.links import Links
from reviewbot.render.select import Impact
from reviewbot.render.wording import name_of, tally, what_changed
from reviewbot.review.model import Finding, Opinion

MOST_BYTES = 60_000
"""GitHub refuses 65,536 characters. This leaves room for a marker, whichever way it counts."""

_SNIPPETS = 3
_OPEN_ROWS = 5
_CANDIDATES = 3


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
    # Callers that the author has not seen come before those in the diff.
    affected = sorted(impact.affected, key=lambda finding: finding.in_diff)
    return [
        *listing("**Likely to break**, but not proven", impact.likely, links, rows),
        *listing("**Affected callers**, most related first", affected, links, rows),
        *listing("**Ambiguous edges**: that these reach the change is a guess", impact.ambiguous, links, rows),
    ]


def listing(title: str, findings: list[Finding], links: Links, rows: int, shown: int = _OPEN_ROWS) -> list[str]:
    """A titled table of the first findings, with the others folded below it."""
    if not findings:
        return []
    shown = min(shown, rows)
    blocks = [title, _table(findings[:shown], links)]
    if len(findings) > shown:
        hidden = [_table(findings[shown:rows], links)] if rows > shown else []
        blocks.append(folded(f"{len(findings) - shown:,} more", "\n\n".join(hidden + left_out(len(findings), rows))))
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


def _table(findings: list[Finding], links: Links) -> str:
    rows = [
        [_caller(finding), links.place(finding.path, finding.line, finding.commit), _why(finding)]
        for finding in findings
    ]
    return table(["Caller", "Where", "Why"], rows)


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
    view = "relies on what changed" if opinion.relies else "does not rely on what changed"
    if opinion.line:
        view += f" (line {opinion.line})"
    if opinion.candidate:
        view += f", and means {code(opinion.candidate)}"
    return f"**Claude's opinion** ({code(opinion.model, 40)}): it {view}. {prose(opinion.why)}"
