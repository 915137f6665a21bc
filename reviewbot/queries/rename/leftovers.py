"""Accounts for every occurrence of the old name that a rename does not edit.

An occurrence in code counts as a possible use unless it is shown to mean something else. So a construct that the graph
does not record makes the rename stop, instead of leaving broken code.
"""

import re
from collections.abc import Iterator

from reviewbot.facts import NONE, Kind, Scope, ScopeKind
from reviewbot.languages.name_nodes import enclosing, is_key, is_shorthand
from reviewbot.queries.answers import LeftAlone, WhyLeft
from reviewbot.queries.occurrences import lines_matching
from reviewbot.queries.rename.sites import Sites
from reviewbot.queries.rename.tokens import Position
from reviewbot.queries.workspace import View, shortened
from reviewbot.resolve.resolution import CONFIDENT, Status
from reviewbot.resolve.source import Source

POSSIBLE_USES: tuple[WhyLeft, ...] = ("guessed", "unresolved")
_ORDER = (*POSSIBLE_USES, "unread", "text")


def leftovers(view: View, sites: Sites) -> list[LeftAlone]:
    """Return the lines that keep the old name and are not known to mean something else, likeliest uses first."""
    family, found = sites.family[0].source.language.family, []
    name = re.escape(sites.old)
    use = re.compile(rf"\bimport\b|\b{name}\(|<{name}\b")
    files: dict[str, _File | None] = {}
    for path, line, text in lines_matching(view, sites.tokens.pattern, everywhere=True):
        language = view.files.language(path)
        why: WhyLeft | None = "text"
        if language and language.family == family:
            if path not in files:
                source = view.graph.source(path)
                files[path] = _File(view, sites, source) if source else None
            file = files[path]
            why = file.why_left(line) if file else "unresolved" if path in view.files.problems else "unread"
        elif _may_be_unread_code(view, path) and use.search(text):
            why = "unresolved"
        if why:
            found.append(LeftAlone(path=path, line=line, why=why, code=shortened(text)))
    return sorted(found, key=lambda left: (_ORDER.index(left.why), left.path, left.line))


def _may_be_unread_code(view: View, path: str) -> bool:
    """Return whether a file may be code whose uses are not resolved, as in a language that is not read."""
    if language := view.files.language(path):
        return language.is_code and not language.traits.checks.proves_breaks and path in view.files.sources
    return not (view.workspace.settings.excludes(path) or path.endswith(".txt") or path in view.library.documents)


class _File:
    def __init__(self, view: View, sites: Sites, source: Source) -> None:
        self._view, self._sites, self._source = view, sites, source
        self._old, self._tokens = sites.old, sites.tokens
        self._site_at = {(site.line, site.column): site for site in source.sites.get(self._old, ())}
        self._settled = {*sites.edits.get(source.path, ()), *self._other_definitions(), *self._other_keywords()}
        scopes = [source.facts.scopes[binding.scope] for binding in source.facts.bindings if binding.name == self._old]
        local = [scope for scope in scopes if scope.kind in (ScopeKind.FUNCTION, ScopeKind.BLOCK)]
        self._functions_with_local = [self._function_around(scope) for scope in local]

    def why_left(self, line: int) -> WhyLeft | None:
        positions = set(self._tokens.on_lines(self._source.path, line, line)) - self._settled
        return min(filter(None, map(self._classify, positions)), key=_ORDER.index, default=None)

    def _classify(self, position: Position) -> WhyLeft | None:
        if (self._source.path, position) in self._sites.guessed:
            return "guessed"
        node, is_member = self._tokens.node(self._source, position), self._sites.is_member
        if site := self._site_at.get(position):
            resolution = self._view.graph.usage(self._source, site).resolution
            if any(map(resolution.uses, self._sites.family)):
                return "unresolved"
            if resolution.status is not Status.UNKNOWN:
                return None
        if "comment" in node.type or node.type in ("jsx_text", "regex_pattern"):
            return "text"
        if "string" in node.type:
            return "unresolved" if self._is_named_by_string(position) else "text"
        if is_key(node) and (is_member or not is_shorthand(node)):
            return "unresolved" if is_member else None
        if enclosing(node, "jsx_closing_element") and not is_member:
            return None  # Its opening tag is accounted for.
        if enclosing(node, "global_statement") and self._source.path in self._sites.edits:
            return "unresolved"
        offset = self._tokens.offset(self._source, position)
        return None if any(start <= offset < end for start, end in self._functions_with_local) else "unresolved"

    def _is_named_by_string(self, position: Position) -> bool:
        """Return whether a string is the name, a path that ends in it, or a format string that reads it."""
        text = self._view.lines(self._source.path)[position[0] - 1].encode()
        before, after = text[: position[1]], text[position[1] + len(self._old.encode()) :]
        if not self._sites.is_member and before.endswith(b"{") and after.startswith((b"}", b":")):
            return True
        if not after.startswith((b'"', b"'")) or not (start := re.search(rb"[\"'](?:\w[\w.:]*[.:])?$", before)):
            return False
        if self._sites.is_member or not self._source.traits.checks.checks_types:
            return True
        # In compiled code, a title or a label is far commoner than a look-up such as `api["name"]`.
        is_look_up = before[: start.start()].rstrip().endswith((b"[", b",")) or len(start[0]) > 1
        return is_look_up or bool(enclosing(self._tokens.node(self._source, position), "attribute", "literal_type"))

    def _other_definitions(self) -> Iterator[Position]:
        """Yield the definitions of that name, except properties of literals, which may be fitted to our type."""
        for definition in self._source.definitions:
            is_property = definition.holder is not None and (definition.holder.kind is Kind.OBJECT)
            if definition.name == self._old and not (is_property and self._sites.is_member):
                yield definition.data.line, definition.data.column

    def _other_keywords(self) -> Iterator[Position]:
        """Yield the keywords of that name in calls whose callee is known. The proof checks that those still fit."""
        for site in self._source.facts.sites if self._sites.is_member else ():
            position = self._sites.keyword_position(self._source, site)
            if position and self._view.graph.usage(self._source, site).resolution.confidence >= CONFIDENT:
                yield position

    def _function_around(self, scope: Scope) -> tuple[int, int]:
        while scope.definition == NONE:
            scope = self._source.facts.scopes[scope.parent]
        data = self._source.facts.definitions[scope.definition]
        return data.start, data.end
