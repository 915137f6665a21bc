"""Finds the uses of the keys that an edit to a file takes away, also by changing a prefix in another file."""

from collections.abc import Iterator

from reviewbot.facts import KeySpace
from reviewbot.resolve.source import Source
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place


def suspects(comparison: Comparison, edit: Edit) -> Iterator[Place]:
    sources = [version.source for version in (edit.before, edit.after) if version]
    old, new = comparison.base.resolver.keys, comparison.head.resolver.keys
    for space in _spaces(sources):
        if space.words:
            before, after = old.providers(space), new.providers(space)
        else:
            before = list(old.provided_in(edit.before.source, space)) if edit.before else []
            after = list(new.provided_in(edit.after.source, space)) if edit.after else []
        kept = {provider.key for provider in after}
        for key in dict.fromkeys(provider.key for provider in before if provider.key not in kept):
            yield from new.sites_near(key)


def _spaces(sources: list[Source]) -> list[KeySpace]:
    provided = [entry.key.space for source in sources for entry in source.provided]
    return list(dict.fromkeys([*provided, *(mount.space for source in sources for mount in source.mounts)]))
