"""Keys of dictionaries and of configuration: read with no writer left, or configured with no reader left."""

import re
from typing import Final

from reviewbot.reviewing.leftovers.hits import Hit, either, written
from reviewbot.reviewing.leftovers.kind import Kind
from reviewbot.reviewing.places import CONFIGS, TEMPLATES

_NAME = r"(?<![\w-])(?:[A-Za-z][A-Za-z0-9]*(?:[-_][A-Za-z0-9]+)+|[a-z]+(?:[A-Z][a-z0-9]+)+)(?![\w-])"
_OF_TOOLS = re.compile(
    r"(?:^|/)(?:\.|(?:app|manifest|package)\.json|pyproject\.toml|Cargo\.toml|[jt]sconfig)|(?i:openapi|swagger|schema)"
)

_is_configured = written(r"^\s*(?:-\s+)?Q?§Q?\s*[:=]", within=CONFIGS)
_is_entry = written(r"(?:^|[{,])\s*Q§Q\s*:", r"\[Q§Q\]\s*=[^=]", r"\.setdefault\(\s*Q§Q")
_is_indexed = written(r"[\w\])]\[Q§Q\](?!\s*=[^=])")
_is_looked_up = either(_is_indexed, written(r"(?i:\.get_?(?:int|bool|boolean|float|string)?)\((?:Q\w+Q,\s*)?Q§Q"))
_is_header = written(r"(?i:headers?)(?:\(\))?(?:\[|\.[gG]et\()Q§Q")
_is_optional_setting = written(r"(?i:config|settings|options)\.get\(\s*Q§Q")
"""Whoever runs the program may give it, whatever the code writes."""
is_rendered: Final = written(r"\{[{%](?:(?![%}]\})[^\"'])*(?<![\w|-])§(?!\s*=[^=])", within=TEMPLATES)
_is_bound_in_template = written(r"\b(?:as|for|set|block|macro)\s+(?:\w+,\s*)*§")


def _is_setting(hit: Hit) -> bool:
    return _is_configured(hit) and not _OF_TOOLS.search(hit.path)


def _is_read(hit: Hit) -> bool:
    return _is_indexed(hit) or (is_rendered(hit) and not _is_bound_in_template(hit))


def _may_supply(entry: Hit, use: Hit) -> bool:
    """Return whether a read may have rested on an entry. One whose file only copies the key has it from elsewhere."""
    quoted = rf"""["']{re.escape(entry.name)}["']"""
    is_copied = any(re.search(rf"{quoted}\s*:.*\[{quoted}\]", line) for line in entry.lines if entry.name in line)
    return not is_copied and (_is_setting(entry) or not _is_optional_setting(use))


KINDS: Final = (
    Kind(
        "key",
        _NAME,
        clue=r"""["']\s*[:\]]|setdefault|^\s*(?:- +)?[\w-]+\s*[:=]""",
        defines=either(_is_entry, _is_setting),
        uses=either(_is_read, written(r"\.get\(\s*Q§Q\s*\)")),
        summary="is no longer written",
        verb="reads",
        belongs=_may_supply,
    ),
    Kind(
        "config key",
        _NAME,
        clue=r"""\[["']|\.[gG]et""",
        defines=lambda hit: _is_looked_up(hit) and not _is_header(hit),
        uses=_is_setting,
        summary="is no longer read",
        verb="sets",
        documents=written(r"^\s*Q?§Q?\s*[:=]"),
    ),
)
