"""What a rule is. Each subclass lives in a file of its own in `rules/`, and is found there by its `name`.

A rule's docstring is its text in the manual: a first paragraph about the site, and perhaps a second about exceptions.
An instance is one occurrence, held as data in the subclass's fields until it is worded.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from msgspec import Struct

from reviewbot.facts import Role
from reviewbot.languages.traits import Hook
from reviewbot.resolve.semantics import Def, Doubt, Semantics, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.spelling import timeless
from reviewbot.text import Replacement

if TYPE_CHECKING:
    from reviewbot.languages.writing import Move, Writer


class SiteChange(NamedTuple):
    """One site in both snapshots, with the edit that is held responsible for it."""

    comparison: Comparison
    edit: Edit
    now: Usage
    then: Usage
    old: Semantics
    """The code in which `then` was resolved: the base or, for a new site, the base with the site's file put in."""


class Repair(NamedTuple):
    """A rule's proposal for one file. It is offered only if the code is then found to be mended."""

    replacements: Sequence[Replacement] = ()
    moves: Sequence[Move] = ()
    """The file's language turns these into edits of imports and qualifiers."""
    target: Def | None = None
    """What the site must then mean. A file's repairs with one target stand or fall together."""
    is_guess: bool = False
    """Another repair might be the right one. It is then only suggested, and `--fix` does not write it."""


class Rule(Struct, frozen=True):
    name: ClassVar[str]


class Stage(IntEnum):
    """Of a site's faults, the one at the earliest stage is reported."""

    NAME = 0
    ARGUMENTS = 1
    USE = 2
    RESULT = 3


class BreakRule(Rule, frozen=True, kw_only=True):
    """A way in which a site can be invalid. An instance is a fault.

    Most rules define only `check` or `check_target`, which look at one snapshot, and `explain`. The review asks them of
    both snapshots, and `verdict.decide` alone says whether the site breaks.
    """

    roles: ClassVar[frozenset[Role]] = frozenset(Role)
    """The sites that it checks."""
    about_arguments: ClassVar[bool] = False
    """Such faults are one kind: a call that had one in the base is not blamed for another."""
    about_types: ClassVar[bool] = False
    """The code may run as it should, so the fault stops only a compiler."""
    rests_on_result: ClassVar[bool] = False
    """The fault depends on what the target returns, so the way to that must be understood too."""
    rests_on_hooks: ClassVar[Hook] = Hook(0)
    """What else about the class that it uses must not be changed at run time, for the fault to be proved."""

    doubt: Doubt | None = None
    """The one unknown that keeps this fault from being a proof."""

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterable[Place]:
        """Return the sites of the head that an edit may give this fault, beyond the edited symbol's own users."""
        return ()

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        """Return the site's fault in one snapshot."""
        return None

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        """Return the site's fault if it means this target. It counts if every possible target gives one."""
        return None

    @classmethod
    def check_change(cls, change: SiteChange) -> Self | None:
        """Return what shows only when a site with no other fault is compared with its version in the base."""
        return None

    @classmethod
    def check_declarations(cls, comparison: Comparison, edit: Edit) -> Iterable[tuple[Def, Self]]:
        """Return the head's declarations that an edit has made invalid, each with its fault."""
        return ()

    @classmethod
    def check_definition(cls, code: Semantics, definition: Def) -> Self | None:
        """Return the fault, with any doubt, of a declaration in one snapshot. It is asked of those that are new."""
        return None

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        """Return whether the fault is proved at a site that the change writes, which no earlier version bears out."""
        return True

    def repeats(self, earlier: BreakRule) -> bool:
        """Return whether this is a fault that the base had, or a part of it."""
        return earlier.name == self.name and set(self.names_at_fault) <= set(earlier.names_at_fault)

    def refine(self, change: SiteChange) -> BreakRule | None:
        """Correct a fault that `check` or `check_target` found, using both snapshots. None withdraws it."""
        return self

    def blame(self, comparison: Comparison, edit: Edit) -> Edit:
        """Return the edit that the finding is about, given the one to the site's target."""
        return edit

    def fix(self, change: SiteChange, writer: Writer) -> Repair | None:
        """Propose the repair of a site that breaks, if it has only one. `writer` edits the site's file."""
        return None

    def fix_new(self, code: Semantics, usage: Usage, writer: Writer) -> Repair | None:
        """Propose what a site that the change writes was meant to say."""
        return None

    def fix_declaration(self, comparison: Comparison, declaration: Def, writer: Writer) -> Repair | None:
        """Propose the same for a fault that `check_declarations` found."""
        return None

    def explain(self) -> str:
        """Word the fault in the caller's terms: "passes no `currency`, which is now required"."""
        raise NotImplementedError

    def explain_new(self) -> str:
        """Word the fault for a line that the change writes: "passes no `currency`, which is required"."""
        return timeless(self.explain())

    @property
    def names_at_fault(self) -> tuple[str, ...]:
        """Return what tells this fault from another of its kind at the same site."""
        return ()

    @property
    def stage(self) -> Stage:
        return Stage.USE

    @property
    def supports_guess(self) -> bool:
        """Return whether a guessed site with this fault is a likely break."""
        return not self.doubt


class Note(NamedTuple):
    """What one caller has to do with a change in behaviour."""

    reason: str
    relies: bool = False
    is_faint: bool = False
    """It relies on the change in a way that is mostly meant, and so is no ground for a comment."""
    is_weak: bool = False
    """Nothing shows that it needs the old behaviour. That is a ground only if no test shows the new one to be meant."""

    def is_incidental(self, comparison: Comparison) -> bool:
        return self.is_faint or not self.relies or (self.is_weak and comparison.edits.touch_tests)


class BehaviourRule(Rule, frozen=True):
    """A way in which a valid site can rely on what changed. An instance is one such change to a definition."""

    lies_in_body: ClassVar[bool] = False
    """A caller that runs none of the changed code is not concerned."""
    is_new_failure: ClassVar[bool] = False
    """It throws or gives null. A caller whose arguments or earlier test rule that out is not concerned."""
    order: ClassVar[int] = 50
    """Where a caller relies on several changes, the lowest is reported."""

    @classmethod
    def detect(cls, comparison: Comparison, before: Def, after: Def) -> Iterable[Self]:
        """Return the changes of this kind between two versions of a definition."""
        return ()

    @classmethod
    def detect_added(cls, comparison: Comparison, added: Def) -> Iterable[tuple[Usage, Self]]:
        """Return the sites that a new definition concerns though they do not use it, each with its change."""
        return ()

    @classmethod
    def check_change(cls, change: SiteChange) -> Self | None:
        """Return what shows only when a site with no other fault is compared with its version in the base."""
        return None

    def summary(self) -> str:
        """Word the change to follow the symbol's name: "is now async"."""
        return ""

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        """Say whether and how a site relies on the change. None if the change has nothing to do with it."""
        raise NotImplementedError
