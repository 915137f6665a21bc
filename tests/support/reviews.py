"""Review tests: small programs that show an edit and its verdicts together."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from reviewbot import pipeline
from reviewbot.config import Settings
from reviewbot.git.diff import FileChange
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.resolution import Status
from reviewbot.reviewing.analysis import analyse
from tests.support.memory import MemoryFiles, split_files

_MARKER = re.compile(
    r"[ \t]+(?:#|//|--) (?P<verdict>breaks|likely|affected|ambiguous|nothing|unresolved)"
    r"(?: \[(?P<rule>[a-z-]+)\])?(?:: (?P<reason>.+))?$"
)
_LOWER_CASE_COMMENT = re.compile(r"\S[ \t]+(?:# ?|// ?|-- )(?!type:|reviewbot:|noqa|go:)[a-z]")
_SEVERITY = ["nothing", "ambiguous", "affected", "likely", "breaks"]
_UNRELATED_FILES = {
    ".py": "def unrelated_total():\n    return NUMBER\n",
    ".ts": "export function unrelatedTotal() { return NUMBER; }\n",
    ".tsx": "export function unrelatedTotal() { return NUMBER; }\n",
    ".js": "export function unrelatedTotal() { return NUMBER; }\n",
    ".go": "package unrelated\n\nfunc UnrelatedTotal() int { return NUMBER }\n",
    ".java": "package unrelated;\n\nclass Unrelated { int unrelatedTotal() { return NUMBER; } }\n",
    ".rs": "pub fn unrelated_total() -> i32 { NUMBER }\n",
}


class _Marker(NamedTuple):
    verdict: str
    rule: str | None
    reason: str | None
    text: str
    base_place: tuple[str, int] | None
    """Where the base has the marked line, if it does."""


def check_review(text, **settings):
    """Review an edit in any language, check the verdicts written in it, and return the analysis.

    Each file follows a line `#- path`, or `#- old -> new` if it is renamed. A line that starts with `- ` is only in
    the base and one with `+ ` only in the head; the rest of such a line is indented as the others are. A file with
    only one of those sorts of line is deleted or added.

    A line of the head may end in a marker, a comment `VERDICT [rule]: reason`. The verdict is that of the line's most
    severe finding: `breaks`, `likely` (for `likely_breaks`), `affected` or `ambiguous`. `breaks` must name its rule.
    The reason, or any part of it, is optional. No line without a marker may break.

    A line with no finding is marked `nothing`, and must use a definition of the sample in the base (in the head, if
    the line is new), so that a typing error cannot be why it is quiet. Where the point is that it does not, as with a
    local variable, a library's name or a use that was already broken, mark it `unresolved`.

    Any other comment after code must start with a capital letter or be a directive such as `type:`.

    Every sample also checks two properties: its head compared with itself gives nothing, and an edit to an unrelated
    file changes no finding.
    """
    base, head, renamed, markers = _parse(text)
    analysis = analyse_texts(base, head, renamed, **settings)
    by_line = {}
    for finding in analysis.findings:
        by_line.setdefault((finding.path, finding.line), []).append(finding)
    graphs = Graph(MemoryFiles(base)), Graph(MemoryFiles(head))
    problems = [
        f"{place[0]}:{place[1]}: {problem}"
        for place in sorted(markers.keys() | by_line.keys())
        if (problem := _problem(place, markers.get(place), by_line.get(place, []), *graphs))
    ]
    assert not problems, "\n".join(problems)
    check_self_comparison(head, **settings)
    unrelated_base, unrelated_head = unrelated_edit(base | head)
    widened = analyse_texts(base | unrelated_base, head | unrelated_head, renamed, **settings)
    assert widened.findings == analysis.findings, "an unrelated edit changed the findings"
    return analysis


def check_self_comparison(texts, **settings):
    """Check that a snapshot compared with itself has no change and no finding, even if every file is said to differ."""
    earlier = MemoryFiles(texts)
    changed = [FileChange(path, path) for path in sorted(texts)]
    analysis = analyse(Graph(earlier), Graph(MemoryFiles(texts), earlier=earlier), changed, Settings(**settings))
    assert (analysis.changes, analysis.findings) == ([], []), "a snapshot differs from itself"
    assert not [gap for gap in analysis.gaps if gap.cause == "bug"]
    return analysis


def unrelated_edit(paths):
    """Return the old and new texts of files that nothing uses, one for each language among `paths`."""
    suffixes = sorted({PurePosixPath(path).suffix for path in paths} & _UNRELATED_FILES.keys())
    return [
        {f"unrelated/Unrelated{suffix}": _UNRELATED_FILES[suffix].replace("NUMBER", number) for suffix in suffixes}
        for number in "12"
    ]


def analyse_texts(base, head, renamed=None, **settings):
    """Analyse the change between two snapshots, each a dict from path to text. `renamed` maps new paths to old."""
    renamed = renamed or {}
    changed = [FileChange(path, None) for path in base if path not in head and path not in renamed.values()]
    changed += [
        FileChange(path if path in base else renamed.get(path), path) for path in head if base.get(path) != head[path]
    ]
    changed.sort(key=lambda change: change.path)
    earlier = MemoryFiles(base)
    analysis = analyse(Graph(earlier), Graph(MemoryFiles(head), earlier=earlier), changed, Settings(**settings))
    assert not [gap for gap in analysis.gaps if gap.cause == "bug"]
    return analysis


def summaries(analysis):
    return {change.symbol: change.summary for change in analysis.changes}


def _parse(text):
    base, head, renamed, markers = {}, {}, {}, {}
    for title, content in split_files(text).items():
        old_path, _, new_path = title.partition(" -> ")
        if new_path:
            renamed[new_path] = old_path
        path, old, new = new_path or old_path, [], []
        for line in content.splitlines():
            sign, line = (line[0], line[2:]) if line[:2] in ("- ", "+ ", "-", "+") else ("", line)
            if match := _MARKER.search(line):
                assert sign != "-", f"a line that the head lacks has no verdict: {line}"
                base_place = None if sign else (old_path, len(old) + 1)
                markers[path, len(new) + 1] = _Marker(*match.groups(), line.strip(), base_place)
                line = line[: match.start()]
            assert not _LOWER_CASE_COMMENT.search(line), f"unknown marker: {line}"
            old += [] if sign == "+" else [f"{line}\n"]
            new += [] if sign == "-" else [f"{line}\n"]
        old_text, new_text = "".join(old), "".join(new)
        if old_text.strip() or not new_text.strip():
            base[old_path] = old_text
        if new_text.strip() or not old_text.strip():
            head[path] = new_text
    return base, head, renamed, markers


def _problem(place, marker, findings, base, head):
    """Return how a line's findings differ from its marker, or None."""
    verdict = max(map(_verdict, findings), key=_SEVERITY.index, default="nothing")
    got = [f"{_verdict(finding)} [{finding.rule}]: {finding.reason}" for finding in findings] or "nothing"
    if not marker:
        return f"expected no break, got {got}" if verdict == "breaks" else None
    if marker.verdict in ("nothing", "unresolved") and not findings:
        resolves = _resolves(base, *marker.base_place) if marker.base_place else _resolves(head, *place)
        if marker.verdict == "unresolved":
            return f"the line resolves, so mark it `nothing`: {marker.text}" if resolves else None
        return None if resolves else f"the line does not resolve; mend it, or mark it `unresolved`: {marker.text}"
    if marker.verdict == "breaks" and not marker.rule:
        return f"`breaks` must name its rule, as in `breaks [rule]`: {marker.text}; got {got}"
    agrees = marker.verdict == verdict and any(
        _verdict(finding) == verdict and marker.rule in (None, finding.rule) and (marker.reason or "") in finding.reason
        for finding in findings
    )
    return None if agrees else f"expected {marker.text}, got {got}"


def _resolves(graph, path, line):
    """Return whether a line uses a definition of the sample, and names nothing that is known to be missing.

    A declaration that uses nothing is judged by the line that declares its type, where the supertypes are named.
    """
    source = graph.source(path)
    sites = [site for site in source.facts.sites if site.line == line]
    declared = [definition for definition in source.definitions if definition.index and definition.data.line == line]
    if declared and not sites:
        holder = declared[0].holder
        return not holder or holder.data.line == line or _resolves(graph, path, holder.data.line)
    found, missing = set(), set()
    for site in sites:
        resolution = graph.usage(source, site).resolution
        if resolution.status is Status.MISSING:
            missing.add(site.column)
        elif any(not target.source.in_prelude for target in (*resolution.targets, *resolution.through)):
            found.add(site.column)
    # One name may be read in two ways, as the label of a Java `case` is.
    return bool(found) and missing <= found


def _verdict(finding):
    return "likely" if finding.likely_breaks else finding.verdict


def check_whole_review(repo, text, **settings):
    """Commit both sides of a sample of `check_review`'s form, run every stage, and return the review.

    The lines that have a finding with a rule must be exactly those that are marked.
    """
    base, head, _, markers = _parse(text)
    first = repo.commit({path: content.encode() for path, content in base.items()})
    repo.commit(dict.fromkeys(base.keys() - head.keys()) | {path: content.encode() for path, content in head.items()})
    with repo.open() as opened:
        review = pipeline.review(opened, first, "HEAD", Settings(embeddings=False, **settings))
    found = {(finding.path, finding.line): finding for finding in review.findings if finding.rule}
    assert {place: _verdict(finding) for place, finding in found.items()} == {
        place: marker.verdict for place, marker in markers.items()
    }
    for place, marker in markers.items():
        assert marker.rule in (None, found[place].rule)
        assert (marker.reason or "") in found[place].reason
    return review
