"""The review comment about one changed symbol: the verdict, the broken callers, and then the rest, mostly folded."""

from collections.abc import Callable, Sequence

from reviewbot.render.escape import code, fence, folded, one_line, prose, table
from reviewbot.render.links import Links, tail
from reviewbot.render.select import without_redundant_routes
from reviewbot.render.wording import count_callers, name_of, plural, tally, view_of, what_changed
from reviewbot.reviewing.model import Finding, Opinion
from reviewbot.reviewing.selection import Impact

MOST_BYTES = 60_000
"""GitHub refuses 65,536 characters. This leaves room for a marker, whichever way it counts."""

_SNIPPETS = 3
_OPEN_ROWS = 5
_OPEN_GUESSES = 2
_FOLDED_CALLERS = 10
_NAMED_REPEATS = 3
_LONGEST_CODE = 70
_CANDIDATES = 2
_STEPS = 3
_MORE_LINES = 4


def render(impact: Impact, links: Links, fixes: Sequence[str] = ()) -> str:
    """Return the comment, which ends with the blocks in `fixes`."""
    return fit(lambda rows: "\n\n".join([headline(impact), *sections(impact, links, rows), *fixes]))


def fit(write: Callable[[int], str]) -> str:
    """Return the fullest text that GitHub takes.

    `write` is told how many rows a list may have, and one row always fits.
    """
    for rows in (50, 30, 20, 10, 5, 3, 2):
        if len((text := write(rows)).encode()) <= MOST_BYTES:
            return text
    return write(1)


def headline(impact: Impact) -> str:
    verdict = f" {tally(impact)[0]}." if (impact.breaks or impact.likely) and not impact.new_fault else ""
    lead = " Affected callers, most related first:" if impact.is_plain and count_callers(impact.concerned) > 1 else ""
    return f"**{code(name_of(impact.symbol))} {prose(what_changed(impact))}.{verdict}**{_repeats(impact)}{lead}"


def sections(impact: Impact, links: Links, rows: int) -> list[str]:
    groups, shown = _by_caller(impact.breaks), min(rows, _SNIPPETS)
    return [
        *(_snippet(sites, links) for sites in groups[:shown]),
        *listing("**Also broken**", [finding for sites in groups[shown:] for finding in sites], links, rows),
        *unbroken_sections(impact, links, rows),
    ]


def unbroken_sections(impact: Impact, links: Links, rows: int) -> list[str]:
    """Return the selected findings that are no proven breaks, and then the other direct callers, folded."""
    mixed = bool(impact.repeats)
    callers = [f"- {_row(sites, links, mixed)}" for sites in _by_caller(impact.open_callers)[:rows]]
    guesses = [f"**Ambiguous edge:** {_row(sites, links, mixed)}" for sites in _by_caller(impact.open_guesses)[:rows]]
    return [
        *listing("**Likely to break**, but not proven", impact.likely, links, rows),
        *(["**Also affected**"] if callers and (impact.breaks or impact.likely) else []),
        *(["\n".join(callers)] if callers else []),
        *guesses,
        *_other_callers(impact, links, rows),
    ]


def _repeats(impact: Impact) -> str:
    names = [code(name_of(symbol)) for symbol in impact.repeats[:_NAMED_REPEATS]]
    more = f" and {len(impact.repeats) - len(names):,} more" if len(impact.repeats) > len(names) else ""
    return f" The same goes for {', '.join(names)}{more}." if names else ""


def _row(sites: list[Finding], links: Links, name_changed: bool) -> str:
    """Return a sentence about one caller. A site outside any definition, as in a config file, goes by its place."""
    first = min(sites, key=lambda site: site.line)
    places = _places(sites, links)
    is_named = "::" in first.caller and not first.caller.endswith("::<module>")
    subject = f"{_caller(first)} ({places})" if is_named else places
    why, name = _why(first, with_code=first.verdict == "ambiguous", code_last=True), code(name_of(first.changed))
    about = f", for {name}," if name_changed and name not in why else ""
    return f"{subject}{about} {why}"


def _other_callers(impact: Impact, links: Links, rows: int) -> list[str]:
    """Fold the direct callers in product code that are neither shown nor edited, under a phrase that counts them."""
    shown = {finding.caller for finding in impact.shown}
    concerned = [finding for finding in impact.concerned if finding.caller not in shown]
    named = shown | {finding.caller for finding in concerned}
    rest = [
        finding
        for finding in impact.affected
        if finding.hops == 1 and not (finding.in_test or finding.in_diff) and finding.caller not in named
    ]
    counts = [f"{count_callers(concerned):,} more"] if concerned else []
    if rest:
        why = "" if impact.is_plain else ", with no sign of relying on it"
        counts.append(plural(count_callers(rest), "other caller") + why)
    groups = _by_caller(concerned + rest)
    title, rows = ", and ".join(counts), min(rows, _FOLDED_CALLERS)
    return [_folded_table(title, groups, links, rows, bool(impact.repeats))] if groups else []


def unproven_sections(impact: Impact, links: Links, rows: int) -> list[str]:
    """Return all of a symbol's findings that are no proven breaks, for the full report."""
    affected = without_redundant_routes(impact.affected, impact)
    unseen = [finding for finding in affected if not finding.in_diff]
    edited = _by_caller([finding for finding in affected if finding.in_diff])
    guesses = without_redundant_routes(impact.ambiguous, impact)
    title = "Affected callers that this change edits"
    return [
        *listing("**Likely to break**, but not proven", impact.likely, links, rows),
        *listing("**Affected callers**, most related first", unseen, links, rows),
        *listing(
            "**Ambiguous edges**: that these reach the change is a guess", guesses, links, rows, shown=_OPEN_GUESSES
        ),
        *([_folded_table(title, edited, links, rows)] if edited else []),
    ]


def listing(
    title: str, findings: list[Finding], links: Links, rows: int, *, shown: int = _OPEN_ROWS, name_changed: bool = False
) -> list[str]:
    """Return a titled table of the first findings, with the others folded below it.

    `name_changed`: they mix symbols.
    """
    if not findings:
        return []
    groups = _by_caller(findings)
    # A fold around one row saves no room.
    shown = min(shown + (len(groups) == shown + 1), rows)
    blocks = [title, _table(groups[:shown], links, name_changed)]
    if len(groups) > shown:
        blocks.append(_folded_table(f"{len(groups) - shown:,} more", groups[shown:], links, rows - shown, name_changed))
    return blocks


def left_out(total: int, listed: int) -> list[str]:
    return [f"{total - listed:,} more are in the JSON report (`--format json`)."] if total > listed else []


def _snippet(sites: list[Finding], links: Links) -> str:
    finding = min(sites, key=lambda site: site.line)
    lines = _further_lines(sites, links)
    also = f" (also on {'line' if len(lines) == 1 else 'lines'} {', '.join(lines)})" if lines else ""
    sentence = f"{_caller(finding)}{also}: {_why(finding)}"
    # GitHub turns a permalink into a snippet only where it stands bare in a paragraph of its own.
    if links.embeds and (permalink := links.permalink(finding.path, finding.line, finding.commit)):
        return f"{sentence}\n\n{permalink}"
    source = f"\n\n{fence(one_line(finding.code, 200))}" if finding.code else ""
    return f"{links.place(finding.path, finding.line, finding.commit)} in {sentence}{source}"


def _by_caller(findings: list[Finding]) -> list[list[Finding]]:
    """Group the findings that would have the same row."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        said = (finding.reason, tuple(finding.chain), tuple(finding.candidates), repr(finding.opinion))
        groups.setdefault((finding.changed, finding.caller, finding.commit, said), []).append(finding)
    return list(groups.values())


def _folded_table(title: str, groups: list[list[Finding]], links: Links, rows: int, name_changed: bool = False) -> str:
    listed = [_table(groups[:rows], links, name_changed)] if rows else []
    return folded(title, "\n\n".join(listed + left_out(len(groups), rows)))


def _table(groups: list[list[Finding]], links: Links, name_changed: bool) -> str:
    """Return a table of callers. Names and paths cannot wrap, so they share a column and leave room for the reason."""
    rows = []
    for sites in groups:
        subject = f"{code(name_of(sites[0].changed))}: " if name_changed else ""
        first = min(sites, key=lambda site: site.line)
        places = _places(sites, links)
        rows.append([f"{_caller(first)}<br>{places}", subject + _why(first, with_code=first.hops == 1)])
    return table(["Caller", "Why"], rows)


def _places(sites: list[Finding], links: Links) -> str:
    first = min(sites, key=lambda site: site.line)
    return ", ".join([links.place(first.path, first.line, first.commit), *_further_lines(sites, links)])


def _further_lines(sites: list[Finding], links: Links) -> list[str]:
    _, *others = sorted({site.line for site in sites})
    lines = [links.line(sites[0].path, line, sites[0].commit) for line in others[:_MORE_LINES]]
    return lines + ([f"and {len(others) - _MORE_LINES:,} more"] if len(others) > _MORE_LINES else [])


def _caller(finding: Finding) -> str:
    notes = [note for note, holds in [("test", finding.in_test), ("edited here", finding.in_diff)] if holds]
    return code(name_of(finding.caller)) + (f" ({', '.join(notes)})" if notes else "")


def _why(finding: Finding, *, with_code: bool = False, code_last: bool = False) -> str:
    parts = [prose(finding.reason.rstrip("."))]
    if finding.after_merge:
        commit = f" (this line is in {code(finding.commit[:10])})" if finding.commit else ""
        parts.append(f"only **after the merge**{commit}")
    if steps := _not_named_in(finding.reason, finding.chain):
        parts.append("through " + " → ".join(code(name_of(symbol)) for symbol in steps[:_STEPS]))
    if finding.candidates:
        parts.append(_candidates(finding))
    lines = [code(finding.code, _LONGEST_CODE)] if with_code and finding.code else []
    lines.insert(0 if code_last else len(lines), "; ".join(part for part in parts if part))
    if finding.opinion:
        lines.append(_opinion(finding.opinion))
    return "<br>".join(lines)


def _not_named_in(reason: str, symbols: list[str]) -> list[str]:
    return [symbol for symbol in symbols if f"`{name_of(symbol)}`" not in reason and symbol not in reason]


def _candidates(finding: Finding) -> str:
    others = [symbol for symbol in finding.candidates if symbol not in finding.reason]
    if not others:
        return ""
    rest = f" or {len(others) - _CANDIDATES:,} more" if len(others) > _CANDIDATES else ""
    return f"it could also be {' or '.join(map(_candidate, others[:_CANDIDATES]))}{rest}"


def _candidate(symbol: str) -> str:
    """Return a short name for a symbol. A whole ID cannot wrap, and would push its table off the page."""
    name = ".".join(name_of(symbol).split(".")[-2:])
    return f"{code(name)} in {code(tail(symbol.partition('::')[0], 40))}"


def _opinion(opinion: Opinion) -> str:
    view = view_of(opinion)
    if opinion.candidate:
        view += f", and means {_candidate(opinion.candidate)}"
    return f"**Claude's opinion** ({code(opinion.model, 40)}): it {view}. {prose(opinion.why)}"
