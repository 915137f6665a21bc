"""Command-line flags that a program no longer takes."""

import re
from pathlib import PurePosixPath
from typing import Final

from reviewbot.reviewing.leftovers.hits import Hit, written
from reviewbot.reviewing.leftovers.kind import Kind

_ENTRY_FILES = frozenset({"main", "__main__", "__init__", "cli", "index", "args", "options", "flags", "root"})
_SOURCE_FOLDERS = frozenset({"src", "lib", "bin", "cmd", "cli"})
_OPTION_CALL = r"(?i:add_?argument|option|addopt\w*)\("

_declared = written(
    rf"{_OPTION_CALL}[^)]*Q(?:-\w,\s*)?--§",
    r"^\s*(?:-[\w-]+\s*\|\s*)*--§(?:=\*)?(?:\s*\|\s*-[\w-]+)*\)",
    r"(?i:flags?(?:\(\))?|fs)\.[A-Z]\w+\((?:&[\w.]+,\s*)?\"§\",",
    r"\blong(?:\s*=\s*|\()\"§\"",
)
_starts_line = written(r"^\s*(?:Q-\wQ,\s*)?Q--§Q,")
_passed = written(r"(?<![\w-])--§")


def _defines(hit: Hit) -> bool:
    return _declared(hit) or (_starts_line(hit) and bool(re.search(_OPTION_CALL, hit.around(2))))


def _runs_the_program(definition: Hit, use: Hit) -> bool:
    """Return whether a command names the program before its flag, since other programs have flags of the same name."""
    path = PurePosixPath(definition.path)
    names = [path.stem, *reversed(path.parent.parts)]
    program = next((name for name in names if name not in _ENTRY_FILES | _SOURCE_FOLDERS), path.stem)
    before = use.command.removesuffix(use.text[use.start :])
    return bool(re.search(rf"(?<![\w-]){re.escape(program).replace('_', '[-_]')}(?![\w/-])", before))


KINDS: Final = (
    Kind(
        "flag",
        r"\b[a-z][\w-]+",
        clue=r"--\w|[fF]lag|fs\.|long",
        defines=_defines,
        uses=_passed,
        summary="is no longer an option",
        verb="passes",
        keeps=lambda _: False,
        documents=_passed,
        belongs=_runs_the_program,
        prefix="--",
    ),
)
