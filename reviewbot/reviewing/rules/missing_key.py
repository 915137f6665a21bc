from typing import Self

from reviewbot.facts import COMPUTED, Key, Role
from reviewbot.resolve.semantics import Semantics, Usage, doubt
from reviewbot.reviewing.rule import BreakRule, Stage


class MissingKey(BreakRule, frozen=True):
    """Names a route, a template or another key that nothing provides any more.

    A library, or code that computes a name, may provide it.
    """

    name = "missing-key"
    roles = frozenset({Role.REFERENCE, Role.CALL})

    key: Key

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        key = usage.subject
        if type(key) is not Key or usage.resolution.targets:
            return None
        if COMPUTED in key.name:
            return cls(key, doubt=doubt("part of the name is computed"))
        if other := code.possible_provider(key):
            return cls(key, doubt=doubt("`{}` provides some whose names cannot be read", other.path))
        return cls(key, doubt=doubt(key.space.doubt) if key.space.doubt else None)

    def explain(self) -> str:
        name = f"{self.key.variant} {self.key.name}".strip().replace(COMPUTED, "…")
        return f"uses the {self.key.space.name} `{name}`, which no longer exists"

    @property
    def stage(self) -> Stage:
        return Stage.NAME
