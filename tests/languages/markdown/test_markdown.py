from reviewbot.resolve.graph.graph import Graph
from tests.support.memory import MemoryFiles, all_fingerprints

PAGE = """---
title: none
---
# Install `reviewbot` #
text

## On [Linux](linux.md) {#linux}
```sh
# a comment
```
> # Quoted

Use
===
#
### Deep"""


def test_headings_are_nested_symbols_that_span_their_text():
    _, *sections = Graph(MemoryFiles({"a.md": PAGE})).resolver.source("a.md").definitions
    assert [(each.qualified_name, each.data.start_line, each.data.end_line) for each in sections] == [
        ("Install reviewbot", 4, 12),
        ("Install reviewbot.On Linux", 7, 12),
        ("Use", 13, 16),
        ("Use.Deep", 16, 16),
    ]


def test_reflowed_text_is_no_change():
    files = MemoryFiles({"a.md": "# A\none two\n", "b.md": "# A\n\none\ntwo\n", "c.md": "# A\none too\n"})
    assert all_fingerprints(files, "a.md") == all_fingerprints(files, "b.md") != all_fingerprints(files, "c.md")
