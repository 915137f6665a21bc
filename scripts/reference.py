"""Write the pages of docs/ that are made from the source: the JSON Schemas and the list of rules."""

import json
from collections.abc import Iterable
from pathlib import Path

import msgspec

from reviewbot.config import Policy, Settings
from reviewbot.reviewing.model import Review
from reviewbot.reviewing.rule import Rule
from reviewbot.reviewing.rules import behaviour_rules, break_rules, manual_text
from reviewbot.reviewing.rules.leftover_name import LeftoverName

DOCS = Path(__file__).resolve().parent.parent / "docs"
_RULES_PAGE = """\
<!-- `make docs` writes this page from reviewbot/reviewing/rules/. -->
# Rules

A finding's `rule` names its way to break, or the change in behaviour that it relies on.

## Ways to break

Types are proved wrong only in compiled languages, and only where both are certain. Argument count never breaks plain
JavaScript. Languages read through a tags query never break.

{breaks}

## Changes in behaviour

These callers stay `affected`. One that relies on what changed gets the rule and ranks higher. For the others the
reason says why they do not, such as "passes its own `timeout`".

{behaviour}
"""


def pages() -> dict[str, str]:
    """Return the text of each page, by its path in docs/."""
    types = {"report": Review, "config": Policy, "user-config": Settings}
    schemas = {f"schemas/{name}.schema.json": _schema(described) for name, described in types.items()}
    breaks = _table(["Rule", "The site", "It does not break if"], break_rules())
    behaviour = _table(["Rule", "The caller"], [*behaviour_rules(), LeftoverName])
    return schemas | {"rules.md": _RULES_PAGE.format(breaks=breaks, behaviour=behaviour)}


def _schema(described: type) -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(described)}
    return json.dumps(schema, indent=2) + "\n"


def _table(header: list[str], rules: Iterable[type[Rule]]) -> str:
    rows = [[f"`{rule.name}`", *(text.removesuffix(".") for text in manual_text(rule)), ""] for rule in rules]
    return "\n".join(f"| {' | '.join(row[: len(header)])} |" for row in (header, ["---"] * len(header), *rows))


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text, encoding="utf-8")
