"""Sentences that comments, annotations and SARIF share. They are plain text, with code between backticks."""

import re

from reviewbot.reviewing.model import Finding, Mention, Opinion, Upgrade
from reviewbot.reviewing.selection import Impact

_KEY_SPACE = re.compile(r"^(?:[\w$]+\.)*[a-z][a-z-]*:(?!:)")
"""What stands before a key's own name in its ID."""
_UNNAMED = re.compile(r"(.+)\.(?:[cm]?[jt]sx?|vue|svelte|astro)::(?:default|\$props)(\..+)?")
"""A default export, or a component's props. People know these by their file."""


def name_of(symbol: str) -> str:
    """Return a symbol's qualified name, or the file's name for code that has none of its own."""
    path, _, name = symbol.partition("::")
    name, file = _KEY_SPACE.sub("", name), path.rpartition("/")[2]
    if unnamed := _UNNAMED.fullmatch(f"{file}::{name}"):
        return unnamed[1] + unnamed[2] if unnamed[2] else file
    return file if name == "<module>" else name or path


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def count_callers(findings: list[Finding]) -> int:
    return len({finding.caller for finding in findings})


def what_changed(impact: Impact) -> str:
    """Return what follows the symbol's name in a sentence."""
    is_from_base = bool(impact.breaks) and all(finding.after_merge and finding.in_diff for finding in impact.breaks)
    return impact.change.summary if impact.change and not is_from_base else "changed on the base branch"


def what_was_checked(upgrade: Upgrade) -> str:
    return f"`{upgrade.package}` from {upgrade.old} to {upgrade.new}: {plural(upgrade.uses, 'use')} checked"


def tally(impact: Impact) -> list[str]:
    """Return the callers of each kind that has any, the gravest first."""
    parts = []
    if broken := count_callers(impact.breaks):
        phrase = f"{plural(broken, 'caller')} {'breaks' if broken == 1 else 'break'}"
        if len(impact.breaks) > broken:
            phrase += f" in {len(impact.breaks):,} places"
        if all(finding.after_merge for finding in impact.breaks):
            phrase += " after the merge"
        parts.append(phrase)
    if likely := count_callers(impact.likely):
        parts.append(f"{plural(likely, 'caller')} likely {'breaks' if likely == 1 else 'break'}")
    if affected := count_callers(impact.affected):
        parts.append(plural(affected, "affected caller"))
    if ambiguous := count_callers(impact.ambiguous):
        parts.append(plural(ambiguous, "ambiguous caller"))
    return parts


def by_line(mentions: list[Mention]) -> list[tuple[Mention, list[str]]]:
    """Return each line of a document once, with the names of the changed symbols that it speaks of."""
    lines: dict[tuple[str, int], tuple[Mention, list[str]]] = {}
    for mention in mentions:
        _, names = lines.setdefault((mention.path, mention.line), (mention, []))
        if (name := name_of(mention.changed)) not in names:
            names.append(name)
    return list(lines.values())


def view_of(opinion: Opinion) -> str:
    view = "relies on what changed" if opinion.relies else "does not rely on what changed"
    return f"{view} (line {opinion.line})" if opinion.line else view


def explain(finding: Finding, impact: Impact) -> str:
    """Return a finding's text for a reader who is at its site and cannot see the change."""
    if finding.in_new_code:
        return f"`{name_of(finding.caller)}` {finding.reason}."
    sentences = [
        f"`{name_of(impact.symbol)}` {what_changed(impact)}.",
        f"`{name_of(finding.caller)}`: {finding.reason.rstrip('.')}.",
    ]
    if finding.after_merge:
        sentences.append("It breaks only once the two branches are merged.")
    elif finding.likely_breaks:
        sentences.append("This is likely, not proven.")
    elif finding.verdict == "ambiguous":
        sentences.append("That it reaches the change is a guess.")
    return " ".join(sentences)
