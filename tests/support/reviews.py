"""Review tests: small programs that show an edit and its verdicts together."""

import re

from reviewbot.config import Settings
from reviewbot.git.diff import FileChange
from reviewbot.resolve.graph.graph import Graph
from reviewbot.reviewing.analysis import analyse
from tests.support.memory import MemoryFiles, split_files

_ANSWER = re.compile(
    r"[ \t]+(?:#|//|--) (?P<verdict>breaks|likely|affected|ambiguous|nothing)"
    r"(?: \[(?P<rule>[a-z-]+)\])?(?:: (?P<reason>.+))?$"
)
_GRAVITY = ["nothing", "ambiguous", "affected", "likely", "breaks"]


def check_review(text, **settings):
    """Review an edit in any language, check the verdicts written in it, and give the analysis.

    Each file follows a line `#- path`, or `#- old -> new` if it is renamed. A line that starts with `- ` is only in
    the base and one with `+ ` only in the head; the rest of such a line is indented as the others are. A file with
    only one of those sorts of line is deleted or added.

    A line of the head may end in a comment `VERDICT [rule]: reason`, of which the rule and the reason (any part of it)
    are optional. The verdict is that of the line's gravest finding: `breaks`, `likely` (for `likely_breaks`),
    `affected`, `ambiguous` or `nothing`. No line without such a comment may break.
    """
    base, head, renamed, answers = _parse(text)
    analysis = analyse_texts(base, head, renamed, **settings)
    by_line = {}
    for finding in analysis.findings:
        by_line.setdefault((finding.path, finding.line), []).append(finding)
    wrong = []
    for place in sorted(answers.keys() | by_line.keys()):
        found, answer = by_line.get(place, []), answers.get(place)
        verdict = max(map(_verdict, found), key=_GRAVITY.index, default="nothing")
        if not (_agrees(answer, verdict, found) if answer else verdict != "breaks"):
            said = [f"{_verdict(one)} [{one.rule}]: {one.reason}" for one in found] or "nothing"
            wrong.append(f"{place[0]}:{place[1]}: expected {answer[0].strip() if answer else 'no break'}, got {said}")
    assert not wrong, "\n".join(wrong)
    return analysis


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
    base, head, renamed, answers = {}, {}, {}, {}
    for title, content in split_files(text).items():
        old_path, _, new_path = title.partition(" -> ")
        if new_path:
            renamed[new_path] = old_path
        path, old, new = new_path or old_path, [], []
        for line in content.splitlines():
            sign, line = (line[0], line[2:]) if line[:2] in ("- ", "+ ", "-", "+") else ("", line)
            if answer := _ANSWER.search(line):
                assert sign != "-", f"a line that the head lacks has no verdict: {line}"
                line, answers[path, len(new) + 1] = line[: answer.start()], answer
            old += [] if sign == "+" else [f"{line}\n"]
            new += [] if sign == "-" else [f"{line}\n"]
        was, is_now = "".join(old), "".join(new)
        if was.strip() or not is_now.strip():
            base[old_path] = was
        if is_now.strip() or not was.strip():
            head[path] = is_now
    return base, head, renamed, answers


def _verdict(finding):
    return "likely" if finding.likely_breaks else finding.verdict


def _agrees(answer, verdict, findings):
    gravest = [finding for finding in findings if _verdict(finding) == verdict]
    return answer["verdict"] == verdict and (
        not gravest
        or any(answer["rule"] in (None, one.rule) and (answer["reason"] or "") in one.reason for one in gravest)
    )
