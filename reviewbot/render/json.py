"""The review as the JSON report. `docs/schemas/report.schema.json` describes it."""

import msgspec

from reviewbot.reviewing.model import Review


def render(review: Review) -> bytes:
    """Return the report as UTF-8 bytes, since it can run to many megabytes."""
    return msgspec.json.format(msgspec.json.encode(review), indent=2) + b"\n"
