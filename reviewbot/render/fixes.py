"""Fixes for a reader: a folded patch, a suggestion for one line, and the command that writes them."""

from collections.abc import Collection

from reviewbot.render.escape import code, fence, folded, is_verbatim
from reviewbot.render.wording import plural
from reviewbot.reviewing.model import Finding, Review

_MOST_PATCH_BYTES = 12_000


def patch_section(review: Review, breaks: list[Finding], suggested: Collection[int] = ()) -> list[str]:
    """Return the folded patch for these breaks, less the fixes whose every line has a suggestion."""
    mended = [finding for finding in mendable(review, breaks) if finding.fix not in suggested]
    if not mended:
        return []
    patch = "".join(review.fixes[index].patch for index in sorted({finding.fix or 0 for finding in mended}))
    blocks = [f"On this branch, run {code(f'reviewbot local --base {review.base[:12]} --fix')}."]
    if len(patch.encode()) <= _MOST_PATCH_BYTES and is_verbatim(patch):
        blocks.append(fence(patch.removesuffix("\n"), "diff"))
    else:
        blocks.append("With `--diff` in place of `--fix`, it prints the patch.")
    return [folded(f"Fix for {plural(len(mended), 'line')}", "\n\n".join(blocks))]


def suggestion_block(lines: list[str], others: int) -> str:
    """Return what replaces the line that a comment is on. `others` counts the file's further lines to change."""
    block = fence("\n".join(lines), "suggestion") if lines else "```suggestion\n```"
    return block + (f"\n\nIt goes with edits to {plural(others, 'other line')} of this file." if others else "")


def mendable(review: Review, findings: list[Finding]) -> list[Finding]:
    """Return the findings that `--fix` mends."""
    return [finding for finding in findings if finding.fix is not None and review.fixes[finding.fix].safe]
