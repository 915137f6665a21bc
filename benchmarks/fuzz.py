"""Fuzz one extractor, or the readers of config, with atheris. It is not part of CI.

    pip install atheris
    python -m benchmarks.fuzz TARGET CORPUS [libFuzzer's options, such as -max_total_time=60]

TARGET is a file's name, such as `a.py`, `tsconfig.json` or `.reviewbot.toml`. CORPUS is a folder of such files to
start from. A source is reviewed against its own first half, so the resolver and the proofs run too.
"""

import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["reviewbot"]):
    from reviewbot.config import load_settings
    from reviewbot.errors import ConfigError
    from reviewbot.languages.registry import PACKAGES, language_named, language_of
    from reviewbot.resolve.graph.export import edges_of
    from reviewbot.resolve.graph.graph import Graph
    from reviewbot.text import decode
    from tests.support import memory
    from tests.support.reviews import analyse_texts

    for dialect in PACKAGES:
        language_named(dialect)

_IMPORTERS = {
    "app/a.py": "import b\nfrom app import c\n",
    "src/a.ts": "import 'b'\nimport '@/b'\nimport '#b'\nimport 'b/c'\n",
    "a.go": 'package a\nimport "example.com/b"\nvar c = b.C\n',
    "src/lib.rs": "use b::c;\nuse crate::d;\n",
    "src/main/java/A.java": "import b.C;\nclass A {}\n",
}
"""A manifest is read only when some import needs it."""


def run(name, data):
    if name in (".reviewbot.toml", "pyproject.toml"):
        with suppress(ConfigError):
            load_settings({name: data}.get, environ={})
    if (text := decode(data)) is None:
        return
    head = {name: text} if language_of(name) else {**_IMPORTERS, name: text}
    graph = Graph(memory.MemoryFiles(head))
    for source in graph.resolver.sources(graph.files.sources):
        edges_of(graph, source)
    half = head | {name: text[: len(text) // 2]}
    analyse_texts(half, head)
    analyse_texts(head, half)


if __name__ == "__main__":
    target = sys.argv.pop(1)
    atheris.Setup(sys.argv, lambda data: run(target, data))
    atheris.Fuzz()
