from typing import Self

from reviewbot.resolve.semantics import Semantics, Usage
from reviewbot.reviewing.rule import SiteChange
from reviewbot.reviewing.rules._missing import MissingRule, lost_target


class MissingName(MissingRule, frozen=True):
    """Imports or uses a name that is gone or no longer exported.

    The module has `__getattr__`, a wildcard from outside, or a syntax error.
    """

    name = "missing-name"

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        missing = usage.resolution.missing
        return cls.for_missing(code, usage, missing) if missing and not missing.type and not missing.is_module else None

    @classmethod
    def check_change(cls, change: SiteChange) -> Self | None:
        gone = lost_target(change)
        return cls.for_lost_target(change, gone) if gone and not gone.holder else None
