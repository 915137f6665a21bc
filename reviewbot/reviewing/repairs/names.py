"""Repairs a site whose name was renamed or moved."""

from collections.abc import Iterator
from posixpath import dirname

from reviewbot.facts import Binder, Kind, Member, ModuleRef, Name, Role, Space
from reviewbot.languages.writing import Move, Writer
from reviewbot.resolve.semantics import Def, Instance, ModuleValue, Semantics, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.repairs.successors import successor
from reviewbot.reviewing.rule import Repair, SiteChange
from reviewbot.text import Lines, Replacement


def follow(change: SiteChange, writer: Writer) -> Repair | None:
    """Return the repair of a missing name. None also for a use that only follows an import, which has its own."""
    comparison, now, then = change.comparison, change.now, change.then
    site = now.site
    start = site.start + site.name_offset
    if _names_a_module(then):
        found = _module_move(comparison, now, then) if site.role is Role.IMPORT else None
        return Repair(moves=[found]) if found and not _is_provider_broken(comparison.new, now) else None
    old = writer.source[start : start + site.name_length].decode()
    if type(now.subject) is Name and _is_imported(now, old):
        return None
    used = (*then.resolution.through, *then.resolution.targets)
    before = next((definition for definition in used if definition.name == old), None)
    if not old and used and site.role is Role.IMPORT:
        # A default import spells no name, so it can follow only its whole file.
        module = comparison.pairing.in_head(used[0].source.definitions[0])
        return Repair(moves=[Move(start, "", used[0].path, module.path)]) if module else None
    if not before or not (after := successor(comparison, before)):
        return None
    is_moved = _needs_move(change, before, after)
    if is_moved and "identifier" not in writer.node(start).type:
        return None  # A path in a string is not written as an import is.
    edits = [] if is_moved or after.name == old else list(respell(now, writer, after.name))
    if after.name != old and site.role is Role.IMPORT:
        if (uses := _rebound(comparison.new, now, writer, after.name)) is None:
            return None
        edits += [edit for edit in uses if not is_moved or not _is_alias(writer, start + site.name_length, edit)]
    outer = tuple(after.qualified_name.split(".")[:-1])
    moves = [Move(start, after.name, before.path, after.path, outer)] if is_moved else []
    return Repair(edits, moves, after) if edits or moves else None


def respell(usage: Usage, writer: Writer, name: str) -> Iterator[Replacement]:
    """Put another name at a site."""
    start, length = usage.site.start + usage.site.name_offset, usage.site.name_length
    node = writer.node(start)
    if (node.start_byte, node.end_byte) == (start, start + length):
        yield from writer.respell(node, name, is_member=type(usage.subject) is Member)
    elif length:
        yield Replacement(start, start + length, name)


def rename_override(comparison: Comparison, override: Def, before: Def, writer: Writer) -> Repair | None:
    """Give an override the new name of the member that it overrode, and its users in the same file too."""
    after, edit = successor(comparison, before), comparison.edits.of(before)
    if not after or after.name == override.name or (edit and "signature" in edit.kinds):
        return None
    if override.parent and after.name in override.parent.members:
        return None
    start = Lines(writer.source).starts[override.data.line - 1]
    edits = [writer.replace(writer.node(start + override.data.column), after.name)]
    for site in override.source.sites.get(override.name, ()):
        if (usage := comparison.new.usage(override.source, site)).resolution.targets == (override,):
            edits += respell(usage, writer, after.name)
    return Repair(edits, target=after)


def _names_a_module(usage: Usage) -> bool:
    targets = usage.resolution.targets
    return type(usage.subject) is ModuleRef or (bool(targets) and targets[0].kind is Kind.MODULE)


def _module_move(comparison: Comparison, now: Usage, then: Usage) -> Move | None:
    """Return where a module has gone: where its files have, or else all that this file used of it."""
    pairing, source, files = comparison.pairing, now.source, then.resolution.targets
    moved = [later for file in files if (later := pairing.in_head(file))]
    if len(moved) < len(files) or len({dirname(later.path) for later in moved}) > 1:
        usages = (comparison.new.usage(source, site) for site in source.facts.sites if site is not now.site)
        broken = (usage for usage in usages if usage.resolution.missing == now.resolution.missing)
        earlier = filter(None, (comparison.sites.earlier(*usage.place) for usage in broken))
        used = [target for usage in earlier for target in usage.resolution.targets if target.index]
        moved = [later for target in used if (later := successor(comparison, target))]
    places = {dirname(later.path) if source.language.folder_is_module else later.path for later in moved}
    if len(places) != 1 or not files:
        return None
    return Move(now.site.start + now.site.name_offset, "", files[0].path, moved[0].path)


def _needs_move(change: SiteChange, before: Def, after: Def) -> bool:
    """Return whether the site must say where the definition is, and not only what it is called."""
    code, now = change.comparison.new, change.now
    source, site, _ = now
    if site.role is not Role.IMPORT and (after.holder or _follows_a_module(change, before)):
        return False
    if type(change.old.receiver(change.then)) is Instance:
        return False  # An object passes the name on, and it is that object's file which must follow it.
    if type(now.subject) is Member:
        reached = code.member(code.receiver(now), after.name, Space.ANY).definitions
        return all(other.id != after.id for other in reached) and not _is_provider_broken(code, now)
    if (missing := now.resolution.missing) and (missing.is_module or source.bindings[0].get(before.name)):
        return False
    if source.language.folder_is_module and dirname(source.path) == dirname(after.path):
        return False
    is_in_reach = before.path == after.path and change.then.source.path == source.path
    return source.path != after.path and not is_in_reach and not _has_broken_wildcard(code, now, source.path)


def _follows_a_module(change: SiteChange, before: Def) -> bool:
    """Return whether a use is missing only since an import's whole module is, and that import can be mended."""
    comparison, (source, _, resolution) = change.comparison, change.now
    for site in source.facts.import_sites:
        now, then = comparison.new.usage(source, site), comparison.sites.earlier(source, site)
        if now.resolution.missing and then and _names_a_module(then):
            is_its = (
                now.resolution.missing == resolution.missing or before.source.definitions[0] in then.resolution.targets
            )
            if is_its and _module_move(comparison, now, then):
                return True
    return False


def _is_provider_broken(code: Semantics, usage: Usage) -> bool:
    """Return whether the module that a site asks still passes the name on, by an import that is itself broken."""
    owner, subject = code.receiver(usage), usage.subject
    if type(owner) is not ModuleValue or type(subject) is not Member:
        return False
    return any(
        subject.name in provider.bindings[provider.facts.exports] or _has_broken_wildcard(code, usage, path)
        for path in owner.module.files
        if (provider := code.source(path)) and provider.traits.names.reexports_imports
    )


def _has_broken_wildcard(code: Semantics, usage: Usage, path: str) -> bool:
    source = code.source(path)
    wildcards = [wildcard for wildcard in source.facts.wildcards if not wildcard.as_package] if source else []
    missing = [code.meaning(source, wildcard.source).missing for wildcard in wildcards if source]
    return any(gone and gone == usage.resolution.missing for gone in missing)


def _is_imported(usage: Usage, name: str) -> bool:
    source = usage.source
    return any(
        binding.name == name and binding.binder is Binder.IMPORT and type(source.expressions[binding.value]) is not Name
        for binding in source.facts.bindings
        if binding.value >= 0
    )


def _rebound(code: Semantics, usage: Usage, writer: Writer, new: str) -> list[Replacement] | None:
    """Return the edits to the uses of a name that an import renames. None if that is not safe."""
    source, site, resolution = usage
    end = site.start + site.name_offset + site.name_length
    old = writer.source[site.start + site.name_offset : end].decode()
    if not any(binding.name == old and binding.value == site.expression for binding in source.facts.bindings):
        return []
    is_formatted = any(
        "string" in node.type and writer.source[start - 1 : start] == b"{" for start, node in writer.occurrences(old)
    )
    if writer.is_taken(new) or is_formatted:
        return None
    alias = [writer.replace(node, new) for _, node in writer.occurrences(old, end, writer.line_end(end))][:1]
    alias = [edit for edit in alias if _is_alias(writer, end, edit)]
    # Markup has no syntax tree here, and a name in it that stands alone may also be a key, a prop or a tag.
    in_markup = [use.start + use.name_offset + use.name_length for use in source.sites.get(old, ()) if use.in_template]
    if not all(writer.source.startswith((b"(", b"."), after) for after in in_markup):
        return None
    if (edits := None if in_markup else writer.rebind(old, new)) is None:
        usages = [code.usage(source, other) for other in source.sites.get(old, ()) if other.role is not Role.IMPORT]
        bare = [
            other for other in usages if type(other.subject) is Name and other.resolution.missing == resolution.missing
        ]
        edits = [edit for other in bare for edit in respell(other, writer, new)] + list(writer.relisted(old, new))
    return [edit for edit in (*alias, *edits) if edit.end != end]


def _is_alias(writer: Writer, name_end: int, edit: Replacement) -> bool:
    """Return whether an edit is to the second name of `name as name`."""
    return writer.source[name_end : edit.start].split() == [b"as"]
