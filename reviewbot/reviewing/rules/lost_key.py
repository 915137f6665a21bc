from typing import Self

from reviewbot.facts import COMPUTED, Key, Role
from reviewbot.resolve.semantics import Semantics, Usage, doubt
from reviewbot.reviewing.rule import BreakRule, Stage


class LostKey(BreakRule, frozen=True):
    """Names a route, a template or another key that nothing provides any more.

    A library, or code that computes a name, may provide it.
    """

    name = "lost-key"
    roles = frozenset({Role.REFERENCE, Role.CALL})

    key: Key

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        key = usage.subject
        if type(key) is not Key or usage.resolution.targets or key.space.is_scoped:
            return None
        if COMPUTED in key.name:
            return cls(key, doubt=doubt("part of the name is computed"))
        if other := code.possible_provider(usage.source, key):
            return cls(key, doubt=doubt("`{}` may provide it under a name that cannot be read", other))
        why = key.doubt or key.space.doubt
        return cls(key, doubt=doubt(why) if why else None)

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        return False  # Only the base can show that the key was the repository's.

    def explain(self) -> str:
        name = f"{self.key.variant} {self.key.name}".strip().replace(COMPUTED, "…")
        return f"uses the {self.key.space.name} `{name}`, which no longer exists"

    @property
    def stage(self) -> Stage:
        return Stage.NAME
