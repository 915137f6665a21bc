"""Says what a definition or a parameter has become, where that is certain enough to edit code by.

Pairing goes by likeness, which is enough for wording. A removed `is_even` is much like an added `is_odd`.
"""

import re
from difflib import SequenceMatcher
from weakref import WeakKeyDictionary

from reviewbot.facts import Kind, Role
from reviewbot.resolve.semantics import Def
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import CONTAINERS
from reviewbot.reviewing.diff.pairing import Pairing, Side

_TOKEN = re.compile(r"\w+|\S")
_LONG = 40
"""With this many tokens, a definition that is nearly the same is no coincidence."""
_NEARLY = 0.85
_CONTEXT = 2
_known: WeakKeyDictionary[Comparison, dict[Def, Def | None]] = WeakKeyDictionary()


def successor(comparison: Comparison, before: Def) -> Def | None:
    """Return a definition of the base as the head has it, under whatever name and in whatever file."""
    known = _known.setdefault(comparison, {})
    if before not in known:
        known[before] = _successor(comparison, before)
    return known[before]


def is_renamed_parameter(pairing: Pairing, before: Def, after: Def, old: str, new: str) -> bool:
    """Return whether a function uses one name where it used the other, or the change's own calls say so."""
    masked = _parameters(before) ^ _parameters(after)
    was, now = _contexts(pairing.base, before, old, masked), _contexts(pairing.head, after, new, masked)
    if was == now or 2 * len(was & now) >= min(len(was), len(now)) > 0:
        return True
    return _is_followed(pairing, before, old, new)


def keeps_uses(pairing: Pairing, before: Def, after: Def, old: str, new: str) -> bool:
    """Return whether a function still does all that it did with a parameter, such as testing it for its default."""
    masked = _parameters(before) ^ _parameters(after)
    return _contexts(pairing.base, before, old, masked) <= _contexts(pairing.head, after, new, masked)


def _successor(comparison: Comparison, before: Def) -> Def | None:
    pairing = comparison.pairing
    after = pairing.in_head(before)
    if after and after.name == before.name:
        return after
    holder = pairing.in_head(before.parent.symbol) if before.parent else None
    fresh = [
        edit.after
        for edit in comparison.edits.all
        if edit.after and edit.after.kind is before.kind and ("added" in edit.kinds or "renamed" in edit.kinds)
        if edit.after is after or (edit.after.parent and edit.after.parent.symbol is holder)
    ]
    followed = [
        other for other in fresh if _is_followed(pairing, before, before.name, other.name, imports=other is after)
    ]
    if followed:
        return followed[0] if len({other.id for other in followed}) == 1 else None
    alike = [other for other in fresh if _is_alike(comparison, before, other)]
    if before.kind in (Kind.FIELD, Kind.VARIANT) or len(alike) > 1:
        # So little is written that only its place tells one from another.
        alike = [other for other in alike if _neighbours(before) == _neighbours(other)]
    return alike[0] if len(alike) == 1 else None


def _is_alike(comparison: Comparison, before: Def, after: Def) -> bool:
    edit, pairing = comparison.edits.of(before), comparison.pairing
    is_paired = bool(edit and edit.after is after)
    if edit and is_paired and not edit.alters_code and before.kind not in CONTAINERS:
        return True
    old, new = _tokens(pairing.base, before), _tokens(pairing.head, after)
    old = [after.name if token == before.name else token for token in old]
    new = [after.name if token == before.name else token for token in new]
    return old == new or (is_paired and len(old) >= _LONG and SequenceMatcher(None, old, new).ratio() >= _NEARLY)


def _is_followed(pairing: Pairing, before: Def, old: str, new: str, *, imports: bool = False) -> bool:
    """Return whether the change itself puts one name for the other on a line that uses it, and alters nothing else.

    An import says little by itself, since it changes in the same way when one thing goes and another comes.
    """
    word = re.compile(rf"(?<![\w$]){re.escape(old)}(?![\w$])")
    holders = pairing.base.files.containing(old)
    for old_path, new_path in pairing.changed:
        if not old_path or not new_path or old_path not in holders or new not in pairing.head.text(new_path):
            continue
        source = pairing.base.graph.source(old_path)
        lines = pairing.lines(new_path)
        added = {pairing.head.line(new_path, line).rstrip(",") for line in lines.added}
        names = (before.name, before.holder.name) if before.holder and before.name != old else (before.name,)
        for site in (site for name in names for site in source.sites.get(name, ())) if source else ():
            if site.role is Role.IMPORT and not imports:
                continue
            text = pairing.base.line(old_path, site.line).rstrip(",")
            is_respelled = site.line in lines.removed and word.search(text) and word.sub(new, text) in added
            if is_respelled and source and pairing.base.graph.usage(source, site).resolution.uses(before):
                return True
    return False


def _tokens(side: Side, definition: Def, start: int | None = None) -> list[str]:
    return _TOKEN.findall(side.text(definition.path, start or definition.data.start, definition.data.end))


def _contexts(side: Side, function: Def, name: str, masked: set[str]) -> set[tuple[str, ...]]:
    """Return the tokens around each use of a name in a body."""
    tokens = _tokens(side, function, function.data.body_start)
    blanked = ["" if token in masked else token for token in tokens]
    places = (at for at, token in enumerate(tokens) if token == name)
    return {tuple(blanked[max(at - _CONTEXT, 0) : at + _CONTEXT + 1]) for at in places}


def _parameters(function: Def) -> set[str]:
    return {parameter.name for parameter in function.data.parameters}


def _neighbours(definition: Def) -> tuple[int, int]:
    """Return how many definitions of its kind stand before it in its parent, and how many in all."""
    siblings = [
        other
        for other in definition.source.definitions
        if other.data.parent == definition.data.parent and other.kind is definition.kind
    ]
    return siblings.index(definition), len(siblings)
