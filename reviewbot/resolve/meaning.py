"""What a name or a member leads to: the bindings found, before anything is evaluated."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from msgspec import Struct

from reviewbot.facts import NONE, Binding, Visibility
from reviewbot.resolve.doubt import UNSEEN_MEANING, Doubt
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import UNKNOWN, External, Substitution, Value


class Hit(Struct):
    """Bindings of one name in one scope. None is an import: those have been followed."""

    source: Source
    bindings: Sequence[Binding]
    arguments: Substitution = ()
    through: Value | None = None
    """The instance or type of which it is a member."""
    fallback: Hit | None = None
    """A base's declaration of the same field, which says more than an assignment of something unknown."""

    @property
    def definitions(self) -> list[Def]:
        known = self.source.definitions
        return [known[binding.definition] for binding in self.bindings if binding.definition != NONE]


class Missing(Struct, frozen=True):
    """Proof that a name does not exist, in a place all of whose names are known."""

    name: str
    owner: str = ""
    """The type or module that lacks it; empty for a bare name."""
    is_module: bool = False
    """What is missing is a whole module, and `name` its specifier."""
    type: Def | None = None
    """The type that lacks it."""


class Meaning(Struct, eq=False):
    """Most are kept and handed out again, so what follows from one is remembered by its identity."""

    hits: tuple[Hit, ...] = ()
    values: tuple[Value, ...] = ()
    """What else it may be, with no binding to show for it: a module, something external, something unknown."""
    missing: Missing | None = None
    doubt: Doubt | None = None
    """Why it might be something other than its hits."""
    imported: bool = False
    external: bool = False
    """It may be a name from outside the repository."""
    unknown: bool = False
    """It may be a member of a receiver of which nothing is known."""
    gate: tuple[str, Visibility] | None = None
    """The path and visibility of a re-export on the way that is not public."""

    @property
    def exists(self) -> bool:
        return bool(self.hits or self.values)

    @property
    def is_found(self) -> bool:
        """Return whether it has a binding, or a value that is neither external nor unknown."""
        return bool(self.hits) or (bool(self.values) and not (self.external or self.unknown))

    @property
    def definitions(self) -> list[Def]:
        return [definition for hit in self.hits for definition in hit.definitions]


NO_MEANING: Final = Meaning()
UNKNOWN_MEANING: Final = Meaning(values=(UNKNOWN,), unknown=True)


@lru_cache(maxsize=4096)
def outside(name: str) -> Meaning:
    return Meaning(values=(External(name),), external=True)


def merge(meanings: Sequence[Meaning]) -> Meaning:
    """Return a meaning that may be any of these. It is missing only if all are."""
    if len(meanings) == 1:
        return meanings[0]
    existing = [meaning for meaning in meanings if meaning.exists]
    if not existing:
        return next((meaning for meaning in meanings if meaning.missing), NO_MEANING)
    doubt = next((meaning.doubt for meaning in existing if meaning.doubt), None)
    if any(meaning.external or meaning.unknown for meaning in existing):
        doubt = doubt or UNSEEN_MEANING
    return Meaning(
        hits=tuple([hit for meaning in existing for hit in meaning.hits]),
        values=tuple([value for meaning in existing for value in meaning.values]),
        doubt=doubt,
        imported=any(meaning.imported for meaning in existing),
        external=any(meaning.external for meaning in existing),
        unknown=any(meaning.unknown for meaning in existing),
    )
