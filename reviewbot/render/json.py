"""The review as the JSON report. `docs/schemas/report.schema.json` describes it."""

import msgspec

from reviewbot.reviewing.model import Review


def render(review: Review) -> bytes:
    """It can run to many megabytes, so it stays in UTF-8."""
    return msgspec.json.format(msgspec.json.encode(review), indent=2) + b"\n"
