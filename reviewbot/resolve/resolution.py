"""The result of resolving one site, and the kinds of evidence that set its confidence."""

from enum import Enum, StrEnum, auto
from typing import Final, NamedTuple

from msgspec import Struct

from reviewbot.facts import NONE, Call, Demand, Expression, Kind, Role, Site, Visibility
from reviewbot.languages.language import Module
from reviewbot.resolve.doubt import Doubt
from reviewbot.resolve.meaning import Missing
from reviewbot.resolve.source import Def, Source

CONFIDENT: Final = 0.8
"""Below this an edge is a guess."""


class Status(Enum):
    FOUND = auto()
    GUESSED = auto()
    """The targets are candidates, and none is preferred."""
    MISSING = auto()
    EXTERNAL = auto()
    UNKNOWN = auto()
    """Also a local variable, which is no symbol."""


class Evidence(StrEnum):
    SAME_FILE = "same-file"
    IMPORT = "import"
    SAME_PACKAGE = "same-package"
    DECLARED_TYPE = "declared-type"
    SELF = "self"
    MODULE_ATTRIBUTE = "module-attribute"
    INFERRED_TYPE = "inferred-type"
    KEY = "key"
    """A string names it, as a framework reads that string."""
    INTERNAL_NAME = "internal-name"
    """Only one method has the name, which is long and marked as the project's own."""
    ONLY_NAME = "only-name"
    SHARED_NAME = "shared-name"
    INDEX = "index"
    """A compiler's index says so."""


_CONFIDENCE = {
    Evidence.INDEX: 1.0,
    Evidence.SAME_FILE: 0.95,
    Evidence.IMPORT: 0.9,
    Evidence.SAME_PACKAGE: 0.9,
    Evidence.DECLARED_TYPE: 0.85,
    Evidence.KEY: 0.85,
    Evidence.SELF: 0.8,
    Evidence.MODULE_ATTRIBUTE: 0.8,
    Evidence.INFERRED_TYPE: 0.8,
    Evidence.INTERNAL_NAME: 0.8,
    Evidence.ONLY_NAME: 0.5,
}
"""A shared name's depends on how many share it."""


class Resolution(Struct, frozen=True):
    status: Status
    targets: tuple[Def, ...] = ()
    """What the site uses: for a construction the constructor, where the repository has one. Several that are found
    are the options of a union or variants of one definition. An imported module is its files' definition 0."""
    evidence: Evidence | None = None
    through: tuple[Def, ...] = ()
    """What it names on the way: the class that it constructs, a variable that holds the target, the
    implementation behind an overload."""
    doubt: Doubt | None = None
    """Why a site that is found might still mean something else, so that nothing can be proved of it."""
    missing: Missing | None = None
    module: Module | None = None
    """The module from outside the repository that an import names."""
    gate: tuple[str, Visibility] | None = None

    @property
    def confidence(self) -> float:
        return (_CONFIDENCE.get(self.evidence) or 1 / len(self.targets)) if self.evidence else 0.0

    def uses(self, definition: Def) -> bool:
        return definition in self.targets or definition in self.through or any(map(definition.implements, self.targets))


class Usage(NamedTuple):
    """A site, and what it was found to use."""

    source: Source
    site: Site
    resolution: Resolution

    @property
    def place(self) -> tuple[Source, Site]:
        return self.source, self.site

    @property
    def caller(self) -> Def:
        return self.source.definitions[self.site.owner].symbol

    @property
    def subject(self) -> Expression | None:
        """Return the name or member that the site spells. For a call it is the callee."""
        index = self.source.subject(self.site)
        return None if index == NONE else self.source.expressions[index]

    @property
    def call(self) -> Call | None:
        site = self.site
        call = self.source.expressions[site.expression] if site.role is Role.CALL and site.expression != NONE else None
        return call if type(call) is Call else None

    @property
    def demand(self) -> Demand | None:
        demand = self.source.expressions[self.site.expression] if self.site.role is Role.DEMAND else None
        return demand if type(demand) is Demand else None

    @property
    def has_spread(self) -> bool:
        call = self.call
        return call is not None and any(argument.spread for argument in call.arguments)

    def runs(self, function: Def) -> bool:
        """Return whether the site calls a function, or reads it if it is a property."""
        return self.site.role is (Role.REFERENCE if function.kind is Kind.PROPERTY else Role.CALL)


UNRESOLVED: Final = Resolution(Status.UNKNOWN)
OUTSIDE: Final = Resolution(Status.EXTERNAL)


def guessed(candidates: tuple[Def, ...], through: tuple[Def, ...] = ()) -> Resolution:
    if not candidates:
        return UNRESOLVED
    evidence = Evidence.ONLY_NAME if len(candidates) == 1 else Evidence.SHARED_NAME
    return Resolution(Status.GUESSED, candidates, evidence, through)
