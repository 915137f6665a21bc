"""Names that a keyword declares in a file that no parser reads: macros, mixins, and variables of style sheets."""

import re
from typing import Final

from reviewbot.reviewing.leftovers.hits import Hit, written
from reviewbot.reviewing.leftovers.kind import Kind
from reviewbot.reviewing.places import STYLES

_COMPOUND = r"\b[A-Za-z][A-Za-z0-9]*(?:[-_]+[A-Za-z0-9]+)+\b|\b[a-z]+(?:[A-Z][a-z0-9]+)+\b"
_THEMED = re.compile(r"(?:ant|bs|bulma|chakra|el|ifm|ion|mantine|mat|mdc?|mui|pf|pico|radix|sl|tw|vp)-")
"""How libraries begin their style variables. A project only overrides those, and the library still defines them."""
_is_of_template = written(r"\{%-?\s*macro\s+§")
_is_called_or_imported = written(r"§\s*\(", r"\bimport\b.*§", r"^\s*§,?\s*$")


def _may_expand(macro: Hit, use: Hit) -> bool:
    """Return whether a use is in the macro's language, and is no variable of a template."""
    is_alike = macro.path.rpartition(".")[2] == use.path.rpartition(".")[2] or "define" in use.text
    return is_alike and (not _is_of_template(macro) or _is_called_or_imported(use))


KINDS: Final = (
    Kind(
        "macro",
        _COMPOUND,
        clue="macro|define|%global|@mixin|@function",
        defines=written(
            r"\{%-?\s*macro\s+§", r"\{\{-?\s*define\s+Q§Q", r"^\s*(?:%define|%global|@mixin|@function|define)\s+§"
        ),
        uses=lambda _: True,
        summary="is no longer defined",
        verb="uses",
        belongs=_may_expand,
    ),
    Kind(
        "style variable",
        r"\b[A-Za-z][\w-]*\w",
        clue=r"--\w",
        defines=written(r"(?<![\w(-])--§Q?\s*[:,]"),
        uses=written(r"var\(\s*--§\s*\)"),
        summary="is no longer defined",
        verb="uses",
        keeps=written(r"(?<!var\()--§"),
        belongs=lambda variable, _: not written(r"!important")(variable) and not _THEMED.match(variable.name),
        beside=("var",),
        mark="--",
        prefix="--",
    ),
    Kind(
        "style variable",
        _COMPOUND,
        clue=r"^\s*\$",
        defines=written(r"^\s*\$§\s*:", within=STYLES),
        uses=written(r"\$§(?!\s*:)", within=STYLES),
        summary="is no longer defined",
        verb="uses",
        keeps=written(r"(?:@mixin|@function|@each|@for)\b.*\$§"),
        prefix="$",
    ),
)
