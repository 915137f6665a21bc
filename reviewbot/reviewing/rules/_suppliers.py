"""Whether anything can supply a name that the change removed from a type or module with computed members."""

import re
from collections import Counter

from reviewbot.facts import NONE, Flag, Member, Name, Role
from reviewbot.languages.traits import Hook
from reviewbot.resolve.semantics import (
    UNKNOWN,
    UNSEEN_MEANING,
    Ancestor,
    Def,
    Doubt,
    Evidence,
    Instance,
    Meaning,
    ModuleValue,
    Semantics,
    Value,
    doubt,
    is_open,
    members_of,
    options,
)
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.rule import SiteChange
from reviewbot.reviewing.spelling import label


def nothing_supplies(change: SiteChange, gone: Def) -> bool:
    """Return whether a definition that a site certainly reached is gone for good.

    Code that sets members by computed names has to get each name from somewhere: the repository must spell it, or
    the change must add a part of it. That does not hold for a library's base class, or for a hook that delegates.
    """
    code, source = change.comparison.new, change.now.source
    if source.traits.checks.checks_types or type(change.now.subject) is not Member:
        return False
    holders = _searched_holders(change, gone)
    if holders is None or not all(_has_fixed_hooks(change.comparison, holder) for holder in holders):
        return False
    is_computed = any(holder.has(Flag.OPEN) for holder in holders) and _adds_part_of(change.comparison, gone.name)
    return not is_computed and not _is_spelled(code, change, gone.name)


def gains_unread_base(comparison: Comparison, holder: Def) -> bool:
    """Return whether the change gives an existing type a base, a derive or a `Deref` that cannot be read."""
    before = comparison.old.type_of(holder)
    if not before or not (after := comparison.pairing.in_head(before)):
        return False
    old, new = (
        Counter(base.external and base.external.name for base in code.lineage(Instance(own)) if not base.definition)
        for code, own in ((comparison.old, before), (comparison.new, after))
    )
    return bool(new - old)


def possible_supplier(change: SiteChange) -> Doubt:
    """Name what keeps a site's receiver from being known in full: a base, a class's own code, or a module's."""
    code = change.comparison.new
    for receiver in options(code.receiver(change.now)):
        if type(receiver) is ModuleValue and receiver.module.files:
            return doubt("`{}` may get it from code that cannot be read", receiver.module.files[0])
        lineage = code.lineage(receiver)
        if (own := lineage[0].definition if lineage else None) and (unread := next(filter(is_open, lineage), None)):
            return doubt_about_ancestor(own, unread)
    return doubt("code that cannot be read may supply it")


def doubt_about_ancestor(own: Def, ancestor: Ancestor) -> Doubt:
    """Word the doubt that a type's open ancestor leaves about a lost member."""
    base = ancestor.definition
    if base and base.has(Flag.DAMAGED):
        return doubt("a syntax error in {} may hide it", label(base))
    if base and not base.source.in_prelude:
        return doubt("{} may supply it at run time", label(base))
    if name := base.name if base else ancestor.external.name if ancestor.external else "":
        return doubt("the base `{}` cannot be read, and may supply it", name.lstrip("_"))
    return doubt("a base of {} that cannot be read may supply it", label(own))


def _searched_holders(change: SiteChange, gone: Def) -> list[Def] | None:
    """Return the types or modules in which the site's name is now looked for. None if one cannot be read."""
    comparison, now, then = change.comparison, change.now, change.then
    code = comparison.new
    receivers = options(code.receiver(now))
    if then.resolution.doubt:
        # The site fails for the receiver that is known, and a name of several words is hardly an unknown one's too.
        receivers = tuple(receiver for receiver in receivers if receiver is not UNKNOWN)
        if not receivers or then.resolution.doubt is not UNSEEN_MEANING or "_" not in gone.name.strip("_"):
            return None
    if all(type(receiver) is ModuleValue for receiver in receivers):
        files = [file for module in receivers if type(module) is ModuleValue for file in code.module_files(module)]
        is_unlisted = not files or any(file.facts.wildcards or file.in_prelude for file in files)
        return None if is_unlisted else [file.definitions[0] for file in files]
    own = gone.holder and comparison.pairing.in_head(gone.holder)
    if then.resolution.evidence is Evidence.INTERNAL_NAME and own:
        receivers = (Instance(own),)
    lineage = [ancestor for receiver in receivers for ancestor in code.lineage(receiver)]
    typed = [ancestor for receiver in receivers if own in _types(code, receiver) for ancestor in code.lineage(receiver)]
    if not typed or any(not ancestor.definition for ancestor in lineage):
        return None
    if any(ancestor.definition and ancestor.definition.source.in_prelude and is_open(ancestor) for ancestor in typed):
        return None
    return [
        ancestor.definition for ancestor in lineage if ancestor.definition and not ancestor.definition.source.in_prelude
    ]


def _types(code: Semantics, receiver: Value) -> list[Def | None]:
    return [ancestor.definition for ancestor in code.lineage(receiver)]


def _has_fixed_hooks(comparison: Comparison, holder: Def) -> bool:
    """Return whether a holder computes members only as it did in the base, and hands no look-up on."""
    earlier, edit = comparison.pairing.in_base(holder), comparison.edits.of(holder)
    if not earlier or holder.has(Flag.DAMAGED) or holder.has(Flag.OPEN) != earlier.has(Flag.OPEN):
        return False
    if (edit and edit.alters_code and holder.index) or holder.data.decorators or holder.data.metaclasses:
        return False
    members = holder.source.traits.members
    adding = {name for name, effect in members.hooks.items() if Hook.MEMBERS in effect} | members.fallbacks
    for name in adding.intersection(holder.members):
        hooks = members_of(holder, name)
        if any(map(comparison.edits.of, hooks)) or not hooks:
            return False
        if name in members.fallbacks and not all(_answers_fixed_names(comparison.new, hook) for hook in hooks):
            return False
    return True


def _answers_fixed_names(code: Semantics, hook: Def) -> bool:
    """Return whether a fallback is only for type checkers, or gives only definitions that it names, and else fails."""
    source, returns = hook.source, hook.data.returns
    return hook.has(Flag.TYPE_CHECK_ONLY) or (
        bool(hook.data.raises)
        and all(
            returned != NONE
            and type(source.expressions[returned]) is Name
            and _is_fixed(code.meaning(source, returned))
            for returned in returns
        )
    )


def _is_fixed(meaning: Meaning) -> bool:
    return meaning.imported or bool(meaning.definitions)


def _is_spelled(code: Semantics, change: SiteChange, name: str) -> bool:
    """Return whether code defines or assigns the name, or has it as a string, a keyword or a key."""
    source = change.now.source
    supplied = re.compile(rf"""["'.]{re.escape(name)}["']|(?<![\w.]){re.escape(name)}\s*[=:](?!=)""")
    return (
        bool(code.symbols_named(name, source))
        or any(True for _ in code.usages_named(name, source, [Role.WRITE]))
        or any(supplied.search(text) for _, text in code.texts_with(name))
    )


def _adds_part_of(comparison: Comparison, name: str) -> bool:
    """Return whether the change writes a string from which the name may be put together."""
    pairing = comparison.pairing
    texts = (pairing.added_text(source.path) for source in pairing.sources)
    pieces = (piece.strip("_") for text in texts for piece in re.findall(r"""["'}](\w{3,})(?=["'{%])""", text))
    return any(piece and f"_{piece}_" in f"_{name}_" for piece in pieces)
