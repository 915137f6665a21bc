"""A small picture of who calls what, as the source of a Mermaid flowchart."""

from itertools import pairwise, zip_longest

from reviewbot.render.escape import one_line
from reviewbot.render.select import without_redundant_routes
from reviewbot.render.wording import name_of
from reviewbot.reviewing.model import Finding
from reviewbot.reviewing.selection import Impact

MOST_NODES = 16
MOST_EDGES = 24
_MOST_CHANGED_SYMBOLS = 6
_MOST_UNBROKEN_CALLERS = 6

# Fill and text are both set, so the nodes read the same in GitHub's light and dark themes.
_STYLES = {
    "changed": "fill:#ddf4ff,stroke:#0969da,color:#1f2328,stroke-width:2px",
    "broken": "fill:#ffebe9,stroke:#cf222e,color:#1f2328",
    "caller": "fill:#f6f8fa,stroke:#8c959f,color:#1f2328",
}


def picture(impacts: list[Impact]) -> tuple[str, int]:
    """Return the flowchart, and how many findings it leaves out."""
    nodes: dict[str, str] = {}
    edges: dict[tuple[str, str], str] = {}
    changed = {impact.symbol for impact in impacts}
    drawn = 0
    for symbol, finding in _interleaved_findings(impacts[:_MOST_CHANGED_SYMBOLS]):
        path = [finding.caller, *finding.chain, symbol]
        steps = list(pairwise(path))
        if len(nodes.keys() | path) > MOST_NODES or len(edges.keys() | steps) > MOST_EDGES:
            continue
        drawn += 1
        for node in path:
            nodes.setdefault(node, "changed" if node in changed else "caller")
        if finding.verdict == "breaks":
            nodes[finding.caller] = "broken"
        for step in steps:
            edges.setdefault(step, _arrow(finding))
    return _source(nodes, edges), sum(len(impact.findings) for impact in impacts) - drawn


def _interleaved_findings(impacts: list[Impact]) -> list[tuple[str, Finding]]:
    """Return the findings to draw, breaks first. The symbols alternate, so that one does not fill the picture."""
    columns = [[(impact.symbol, finding) for finding in _findings_to_draw(impact)] for impact in impacts]
    turns = [pair for row in zip_longest(*columns) for pair in row if pair]
    return sorted(turns, key=lambda pair: (pair[1].verdict != "breaks", not pair[1].likely_breaks, pair[1].in_test))


def _findings_to_draw(impact: Impact) -> list[Finding]:
    """Return a symbol's findings to draw. Edited callers that do not break are drawn only if there are no others."""
    unbroken = without_redundant_routes(impact.affected + impact.ambiguous, impact)
    others = [finding for finding in unbroken if not finding.in_diff]
    if not (impact.breaks or impact.likely or others):
        others = unbroken
    callers = list(dict.fromkeys(finding.caller for finding in others))[:_MOST_UNBROKEN_CALLERS]
    return [*impact.breaks, *impact.likely, *(finding for finding in others if finding.caller in callers)]


def _arrow(finding: Finding) -> str:
    if finding.verdict == "breaks":
        return "==>|breaks|"
    if finding.likely_breaks:
        return "-.->|likely breaks|"
    return "-.->|guess|" if finding.verdict == "ambiguous" else "-->"


def _source(nodes: dict[str, str], edges: dict[tuple[str, str], str]) -> str:
    names = {symbol: f"n{index}" for index, symbol in enumerate(nodes)}
    return "\n".join(
        [
            "flowchart LR",
            *(f'  {names[symbol]}["{_label(symbol)}"]:::{style}' for symbol, style in nodes.items()),
            *(f"  {names[caller]} {arrow} {names[callee]}" for (caller, callee), arrow in edges.items()),
            *(f"  classDef {name} {style}" for name, style in _STYLES.items()),
        ]
    )


def _label(symbol: str) -> str:
    file_name = symbol.partition("::")[0].rpartition("/")[2]
    return "<br/>".join(_literal(line) for line in dict.fromkeys([name_of(symbol), file_name]) if line)


def _literal(text: str) -> str:
    """Escape text for a Mermaid label, in which quotes, HTML, Markdown and keywords have a meaning."""
    return "".join(letter if letter.isalnum() or letter == "." else f"#{ord(letter)};" for letter in one_line(text, 48))
