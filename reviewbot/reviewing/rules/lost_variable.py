import re
from posixpath import basename
from typing import Self

from reviewbot.facts import COMPUTED, NONE, Key
from reviewbot.resolve.semantics import CALLABLES, Def, Doubt, Odds
from reviewbot.reviewing.rule import BreakRule, SiteChange
from reviewbot.reviewing.spelling import label


class LostVariable(BreakRule, frozen=True):
    """Reads a template variable that a view or a context processor no longer passes.

    It is at most `likely_breaks`, since a template reads a missing variable as nothing.
    """

    name = "lost-variable"

    variable: str
    passer: Def

    @classmethod
    def check_change(cls, change: SiteChange) -> Self | None:
        key = change.now.subject
        if type(key) is not Key or not key.space.is_scoped:
            return None
        faults = [fault for old in change.then.resolution.targets if (fault := cls._for_provider(change, key, old))]
        return min(faults, key=lambda fault: not fault.doubt or fault.doubt.odds is not Odds.LIKELY, default=None)

    @classmethod
    def _for_provider(cls, change: SiteChange, key: Key, old: Def) -> Self | None:
        """Return the fault if the code that held a provider still renders the template, and passes no such key."""
        passer = next(outer for outer in old.outward() if outer.data.parent <= 0 and outer is not old)
        others = change.now.resolution.targets
        if _is_for_all(old):
            return None if others or not _was_registered(change, passer) else cls(key.name, passer, doubt=Doubt(""))
        later = change.comparison.pairing.in_head(passer)
        passed = change.comparison.new.keys_passed(later, key.space, change.now.source) if later else []
        if not later or not passed or key.name in passed or any(map(_is_for_all, others)):
            return None
        moved = change.comparison.pairing.in_head(old)
        if any(_is_new_in_a_template(change, other) for other in others):
            return None
        if moved and moved.name == old.name and moved.id != old.id and later in moved.outward():
            return None  # Another of its methods now gathers it.
        if COMPUTED in passed or later.source.language.is_template:
            is_option = later.source.language.is_template and _is_tested(change, key.name)
            odds = Odds.REMOTE if is_option or _is_still_written(change, key.name, later) else Odds.POSSIBLE
            why = Doubt("it is passed more than can be read", odds=odds)
            return None if others else cls(key.name, later, doubt=why)
        if _is_optional(change, later):
            return cls(key.name, later, doubt=Doubt("other pages use this template without it", odds=Odds.REMOTE))
        return cls(key.name, later, doubt=Doubt(""))

    def explain(self) -> str:
        return f"reads `{self.variable}`, which {label(self.passer)} no longer passes"


def _was_registered(change: SiteChange, passer: Def) -> bool:
    """Return whether what looks like a context processor was one: it is decorated, or a dotted path names it."""
    listed = re.compile(rf"""\.{re.escape(passer.name)}["']""")
    texts = (text for _, text in change.old.texts_with(passer.name))
    return passer.kind not in CALLABLES or bool(passer.data.decorators) or any(map(listed.search, texts))


def _is_new_in_a_template(change: SiteChange, provider: Def) -> bool:
    """Return whether the change makes a template hand on a variable of its own, as from a loop to what it includes."""
    return provider.source.language.is_template and change.comparison.pairing.writes(provider.path, provider.data.line)


def _is_still_written(change: SiteChange, name: str, passer: Def) -> bool:
    """Return whether the name is a key or a keyword in the passer, or in new code, as where a helper now gathers it."""
    pairing, key = change.comparison.pairing, re.compile(rf"""(?<![\w.]){re.escape(name)}(?:["']\s*[:\]]|=)""")
    written = (source.path for source in pairing.sources if not source.language.is_template)
    texts = [pairing.head.text(passer.path, passer.data.start, passer.data.end), *map(pairing.added_text, written)]
    return any(key.search(text) for text in texts if name in text)


def _is_tested(change: SiteChange, name: str) -> bool:
    """Return whether the reading template asks if it was given a variable, as a part does with its options."""
    text = change.comparison.pairing.head.text(change.now.source.path)
    return bool(re.search(rf"\{{%-?\s*if {re.escape(name)}\s*-?%\}}", text))


def _is_optional(change: SiteChange, passer: Def) -> bool:
    """Return whether the template is a layout or a part that far more pages use than pass it the variable."""
    name, comparison = basename(change.now.source.path), change.comparison
    if name in comparison.pairing.head.text(passer.path, passer.data.start, passer.data.end):
        return False
    pages = sum(name in text for _, text in comparison.new.texts_with(re.split(r"\W", name)[0]))
    return pages > 2 * (len(change.now.resolution.targets) + 1)


def _is_for_all(provider: Def) -> bool:
    return any(entry.definition == provider.index and entry.group == NONE for entry in provider.source.provided)
