"""Resolution tests: small programs with the answer beside the question."""

import re
from collections import defaultdict

from reviewbot.resolve.graph.export import export, usage_edges
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.graph.model import Edge
from tests.support.memory import MemoryFiles, split_files

_ANSWER = re.compile(r"[ \t]*(?:#|//|--) -> (.+)$", re.MULTILINE)
_FROM_SITES = {"CALLS", "REFERENCES", "IMPORTS", "INHERITS"}


def check_calls(text, kind="CALLS"):
    """Check the edges of one kind from each line that ends in a comment `-> ANSWER`.

    The answer is `nothing`, or targets with commas between them. A target is a symbol's ID, with `?` before it if the
    edge is a guess, and with `@LINE` after it to tell overloads apart. Every program also has to show that the users
    of each symbol are exactly the export's edges to it.
    """
    annotated = split_files(text)
    texts = {path: _ANSWER.sub("", content) for path, content in annotated.items()}
    rows = export(Graph(MemoryFiles(texts)), dict.fromkeys(texts, ""))
    edges = [row for row in rows if isinstance(row, Edge)]
    expected, actual = {}, {}
    for path, content in annotated.items():
        for number, line in enumerate(content.split("\n"), 1):
            if match := _ANSWER.search(line):
                answer = match[1].strip()
                here = [edge for edge in edges if (_kind(edge), edge.path, edge.line) == (kind, path, number)]
                place = f"{path}:{number} {line[: match.start()].strip()}"
                expected[place] = set() if answer == "nothing" else set(answer.split(", "))
                actual[place] = {_spelled(edge, expected[place]) for edge in here}
    assert expected, "no line has an answer"
    wrong = [
        f"{at}: expected {sorted(expected[at])}, got {sorted(actual[at])}"
        for at in expected
        if expected[at] != actual[at]
    ]
    assert not wrong, "\n".join(wrong)
    check_users_equal_export(Graph(MemoryFiles(texts)), edges)


def check_users_equal_export(graph, edges):
    exported = defaultdict(set)
    for edge in edges:
        if edge.type in _FROM_SITES:
            exported[edge.target, edge.target_line].add(edge)
    for source in reversed(graph.resolver.sources(graph.files.sources)):
        found = defaultdict(set)
        for definition in source.definitions:
            if definition.is_symbol:
                key = definition.id, definition.data.line
                users = (edge for usage in graph.users(definition) for edge in usage_edges(*usage))
                found[key] |= {edge for edge in users if (edge.target, edge.target_line) == key}
        for key, users in found.items():
            assert users == exported[key], f"the users of {key} differ from the export by {users ^ exported[key]}"


def _kind(edge):
    """Count a request as a call of its route, as `callers` does."""
    return "CALLS" if edge.evidence == "route" else edge.type


def _spelled(edge, expected):
    plain = f"{'?' * edge.ambiguous}{edge.target}"
    return f"{plain}@{edge.target_line}" if any(one.startswith(f"{plain}@") for one in expected) else plain
