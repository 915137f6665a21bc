from typing import ClassVar, Self

from reviewbot.facts import Mark, Member, Need, Role
from reviewbot.resolve.semantics import Def, Exact, Semantics, Type, Usage, doubt
from reviewbot.reviewing.rules._demands import TracedRule
from reviewbot.reviewing.spelling import label


class MissingTrait(TracedRule, frozen=True):
    """Clones, compares, formats or derives over a Rust type that has lost the trait for that.

    A macro may implement it, or a reference is cloned.
    """

    name = "missing-trait"
    roles: ClassVar[frozenset[Role]] = frozenset({Role.CALL, Role.DEMAND})

    own: Def
    trait: str

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        source, demand = usage.source, usage.demand
        if not source.traits.types.derived_members:
            return None
        if not demand:
            return cls._check_derived_member(code, usage)
        if demand.need is Need.OPERAND:
            needed = source.traits.types.operator_interfaces.get(demand.name, "").split()
        else:
            needed = demand.name.split() if demand.need is Need.IMPLEMENT else []
        exact = code.exact(source, demand.value) if needed else None
        for trait in needed:
            # A reference can be copied whatever it refers to, and has the other traits of its target.
            is_own = exact and (not exact.pointers or trait not in ("Clone", "Copy", "Default"))
            if exact and is_own and (own := code.lacking_standard(exact, trait)):
                return cls(own, trait)
        return None

    @classmethod
    def _check_derived_member(cls, code: Semantics, usage: Usage) -> Self | None:
        source, member = usage.source, usage.subject
        if type(member) is not Member or not (trait := source.traits.types.derived_members.get(member.name)):
            return None
        if usage.resolution.targets:
            return None
        is_static = type(code.receiver(usage)) is Type
        exact: Exact = (code.exact_type if is_static else code.exact)(source, member.owner)
        own = code.lacking_standard(exact, trait)
        if not own or (exact.definition is own and code.may_delegate(exact)) or exact.pointers == Mark.LOOSE:
            return None
        is_reference = trait == "Clone" and exact.pointers
        return cls(own, trait, doubt=doubt("it may mean to copy the reference") if is_reference else None)

    def explain(self) -> str:
        return f"needs `{self.trait}`, which {label(self.own)} no longer implements"
