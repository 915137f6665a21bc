"""A review as one Markdown text: in full for the check run and `--format markdown`, and as the short summary."""

from collections.abc import Collection

from reviewbot.render import comment, elsewhere
from reviewbot.render.escape import code, fence, folded, prose, table
from reviewbot.render.fixes import patch_section
from reviewbot.render.links import Links
from reviewbot.render.mermaid import picture
from reviewbot.render.outcome import blocking_gaps
from reviewbot.render.select import for_posting, without_comment, without_redundant_routes
from reviewbot.render.wording import by_line, count_callers, name_of, plural, tally, what_changed, what_was_checked
from reviewbot.reviewing.model import Gap, Mention, Review
from reviewbot.reviewing.selection import Impact, impacts, overall, worth_a_comment

_OPEN_ROWS = 10
_LONGEST_COMMAND = 2_000
_NAMES_A_LINE = 3
_RUN_NOTES = "\n<br><sub>"


def render(review: Review, links: Links | None = None, *, publish_ingested: bool = False) -> str:
    """Return the whole review, within the size of a comment."""
    links = links or Links()
    found = impacts(review)
    breaks, mixed = overall(review).breaks, sum(bool(impact.breaks) for impact in found) > 1

    def write(rows: int) -> str:
        blocks = [
            f"### reviewbot: {title(review)}",
            *_incomplete(review, rows),
            *_symbols(found, review, links, rows),
            *comment.listing("**Broken callers**", breaks, links, rows, shown=_OPEN_ROWS, name_changed=mixed),
            *patch_section(review, breaks),
            *_elsewhere(review, links, rows),
            *_details(found, links, rows),
            *_upgrades(review, rows),
            *_tests(review, rows),
            *_mentions(review, links, rows, publish_ingested),
            *_accepted(review, links, rows),
            *_bullets("Not seen", [_gap(gap) for gap in review.gaps if not gap.hides], rows),
            *_picture([impact for impact in found if not impact.new_fault]),
            _footer(review, rows),
        ]
        return "\n\n".join(blocks) + "\n"

    return comment.fit(write)


def summary(
    review: Review, links: Links | None = None, *, inline: Collection[str] = (), publish_ingested: bool = False
) -> str:
    """Return the summary comment: the verdict, what broke and what could not be seen.

    The symbols in `inline` have comments of their own. What another's comment would have said is given here.
    """
    links = links or Links()
    wanted, unplaced = worth_a_comment(review, lambda impact: impact.key in inline), without_comment(review, inline)
    broken = [_broken_line(impact, links) for impact in wanted if impact.breaks and impact.key in inline]
    news = [_gap(gap) for gap in review.gaps if not gap.hides and not gap.routine]

    def write(rows: int) -> str:
        blocks = [
            f"**reviewbot: {_verdict(review, wanted)}**",
            *_incomplete(review, rows),
            *([_list(broken, min(rows, _OPEN_ROWS))] if broken else []),
            *(block for impact in unplaced[:rows] for block in _in_place_of_comment(impact, links, max(1, rows // 5))),
            *comment.left_out(len(unplaced), rows),
            *patch_section(review, [finding for impact in unplaced for finding in impact.breaks]),
            *_elsewhere(review, links, rows),
            *_mentions(review, links, rows, publish_ingested, with_current=False),
            *_accepted(review, links, rows),
            *_bullets("Not seen", news, rows),
        ]
        return "\n\n".join(blocks) + "\n"

    return comment.fit(write)


def _verdict(review: Review, wanted: list[Impact]) -> str:
    """Return the counts of what the comments speak of."""
    total = overall(review)
    concerned = [finding for impact in wanted for finding in impact.concerned]
    parts = ["the review is incomplete"] if blocking_gaps(review) else []
    parts += tally(Impact("", None, total.breaks, total.likely, concerned))
    return " · ".join(parts + elsewhere.tally(review)) or "no breaks found"


def _broken_line(impact: Impact, links: Links) -> str:
    places = list(dict.fromkeys(links.place(site.path, site.line, site.commit) for site in impact.breaks))
    more = f" and {len(places) - _NAMES_A_LINE:,} more" if len(places) > _NAMES_A_LINE else ""
    change = f"{code(name_of(impact.symbol))} {prose(what_changed(impact))}"
    change += f", with {len(impact.repeats):,} more like it" * bool(impact.repeats)
    return f"{change}{' at' if impact.new_fault else ', which breaks'} {', '.join(places[:_NAMES_A_LINE])}{more}"


def _in_place_of_comment(impact: Impact, links: Links, rows: int) -> list[str]:
    sections = comment.sections(impact, links, rows)
    if impact.breaks or impact.likely:
        return [comment.headline(impact), *sections]
    callers = plural(count_callers(impact.concerned), "affected caller")
    return [comment.headline(impact), folded(callers, "\n\n".join(sections))]


def without_run_notes(text: str) -> str:
    """Return a report without its notices, such as what Claude cost, which differ between two reviews of one head."""
    before, notes, rest = text.strip().rpartition(_RUN_NOTES)
    return before if notes and "\n" not in rest else text.strip()


def title(review: Review) -> str:
    """Return the verdict in a line of our own words."""
    incomplete = ["the review is incomplete"] if blocking_gaps(review) else []
    if parts := incomplete + tally(overall(review)) + elsewhere.tally(review):
        return " · ".join(parts)
    if any(finding.suppressed for finding in review.findings):
        return "every finding is suppressed"
    return "no affected callers in what could be seen" if review.gaps else "no affected callers found"


def _incomplete(review: Review, rows: int) -> list[str]:
    gaps = blocking_gaps(review)
    items = [f"{_gap(gap)}. {prose(gap.remedy)}" for gap in gaps]
    return ["**Could not be reviewed**", _list(items, min(rows, _OPEN_ROWS))] if gaps else []


def _gap(gap: Gap) -> str:
    return f"{code(gap.path)}: {prose(gap.reason)}"


def _symbols(found: list[Impact], review: Review, links: Links, rows: int) -> list[str]:
    if not found:
        return []
    header = ["Changed symbol", "Change", "Callers"]
    lines = [_symbol_row(impact, review, links) for impact in found[:rows]]
    blocks = [table(header, lines[:_OPEN_ROWS])]
    rest = comment.left_out(len(found), rows)
    if len(lines) > _OPEN_ROWS:
        hidden = "\n\n".join([table(header, lines[_OPEN_ROWS:]), *rest])
        return [*blocks, folded(plural(len(found) - _OPEN_ROWS, "more symbol"), hidden)]
    return blocks + rest


def _symbol_row(impact: Impact, review: Review, links: Links) -> list[str]:
    name = code(name_of(impact.symbol))
    if impact.change:
        anchor = impact.change.anchor
        name += "<br>" + links.place(anchor.path, anchor.line, review.base if anchor.side == "base" else None)
    kinds = {
        "**{:,} broken**": impact.breaks,
        "{:,} likely broken": impact.likely,
        "{:,} affected": without_redundant_routes(impact.affected, impact),
        "{:,} ambiguous": impact.ambiguous,
    }
    counts = [kind.format(count_callers(findings)) for kind, findings in kinds.items() if findings]
    return [name, prose(what_changed(impact)), "<br>".join(counts).replace(" ", "&nbsp;")]


def _details(found: list[Impact], links: Links, rows: int) -> list[str]:
    unlisted = [impact for impact in found if impact.likely or impact.affected or impact.ambiguous]
    if not unlisted:
        return []
    blocks = []
    for impact in unlisted[:rows]:
        blocks.append(f"#### {code(name_of(impact.symbol))} {prose(what_changed(impact))}")
        blocks += comment.unproven_sections(impact, links, max(1, rows // 3))
    blocks += comment.left_out(len(unlisted), rows)
    return [folded(f"Callers of {plural(len(unlisted), 'changed symbol')}", "\n\n".join(blocks))]


def _elsewhere(review: Review, links: Links, rows: int) -> list[str]:
    sections = {
        "**Other repositories**, once they take this change": elsewhere.dependent_items(review),
        "**Other open pull requests**, once both are merged": elsewhere.collision_items(review, links),
    }
    shown = min(rows, 2 * _OPEN_ROWS)
    return [block for heading, items in sections.items() if items for block in (heading, _list(items, shown))]


def _upgrades(review: Review, rows: int) -> list[str]:
    return _bullets("Upgrades", [prose(what_was_checked(upgrade)) for upgrade in review.upgrades], rows)


def _tests(review: Review, rows: int) -> list[str]:
    cut = [] if review.tests_complete else ["The search for tests was cut short: `reviewbot tests` may find more."]
    return _tests_found(review, rows) + cut


def _tests_found(review: Review, rows: int) -> list[str]:
    tests = list(dict.fromkeys(test.symbol for test in review.tests))
    if not tests and not review.test_commands:
        return []
    heading = "Tests that reach these changes"
    # A command that is cut short would run the wrong tests, so it is shown whole or not at all.
    commands = [command for command in review.test_commands if len(command) <= _LONGEST_COMMAND][:rows]
    if not commands:
        return _bullets(heading, [code(test) for test in tests], rows)
    script = fence("\n".join(commands), "sh")
    return [
        f"**{heading}** ({len(tests):,})" if tests else f"**{heading}**",
        script,
        *comment.left_out(len(review.test_commands), len(commands)),
    ]


def _mentions(
    review: Review, links: Links, rows: int, publish_ingested: bool, *, with_current: bool = True
) -> list[str]:
    public = for_posting(review, publish_ingested=publish_ingested).mentions
    stale = _lines([mention for mention in public if mention.stale], links)
    outside = _lines([mention for mention in public if not mention.stale and mention.ingested], links)
    current = _lines([mention for mention in public if not mention.stale and not mention.ingested], links)
    blocks = _bullets("Still describes the old form", stale, rows) + _bullets("In ingested documents", outside, rows)
    if current and with_current:
        blocks.append(folded(f"{plural(len(current), 'mention')} in the docs", _list(current, rows)))
    if withheld := len(review.mentions) - len(public):
        blocks.append(f"Not shown: {plural(withheld, 'mention')} in ingested documents, which may be private.")
    return blocks


def _lines(mentions: list[Mention], links: Links) -> list[str]:
    return [_line(mention, names, links) for mention, names in by_line(mentions)]


def _line(mention: Mention, names: list[str], links: Links) -> str:
    # An ingested document is not in the repository, so no permalink leads to it.
    place = (Links() if mention.ingested else links).place(mention.path, mention.line)
    quotation = f": {code(mention.text, 120)}" if mention.text else ""
    return f"{place} on {', '.join(map(code, names[:_NAMES_A_LINE]))}{quotation}"


def _accepted(review: Review, links: Links, rows: int) -> list[str]:
    blocks = []
    if suppressed := [finding for finding in review.findings if finding.suppressed]:
        breaks = sum(finding.verdict == "breaks" for finding in suppressed)
        blocks.append(f"**Suppressed:** {plural(len(suppressed), 'finding')}, with {plural(breaks, 'break')}.")
    markers = [links.place(marker.path, marker.line) for marker in review.markers]
    return blocks + _bullets("New <code>reviewbot: ignore</code> markers", markers, rows)


def _picture(found: list[Impact]) -> list[str]:
    if not found:
        return []
    source, undrawn = picture(found)
    caption = "Arrows lead from callers to the changed symbols, in blue."
    if undrawn:
        caption += f" Not drawn: {plural(undrawn, 'finding')}."
    return [folded("Who calls what", f"{fence(source, 'mermaid')}\n\n{caption}")]


def _footer(review: Review, rows: int) -> str:
    head = code(review.head[:10]) if review.head else "the working tree"
    scope = f"{plural(len(review.changes), 'symbol')} changed between {code(review.base[:10])} and {head}."
    notes = " ".join(prose(notice) for notice in review.notices[:rows])
    return f"<sub>{scope}</sub>" + (f"{_RUN_NOTES}{notes}</sub>" if notes else "")


def _bullets(heading: str, items: list[str], rows: int) -> list[str]:
    if len(items) > 5:
        return [folded(f"<b>{heading}</b>: {len(items):,}", _list(items, rows))]
    return [f"**{heading}**", _list(items, rows)] if items else []


def _list(items: list[str], rows: int) -> str:
    return "\n\n".join(["\n".join(f"- {item}" for item in items[:rows]), *comment.left_out(len(items), rows)])
