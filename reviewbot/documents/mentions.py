"""Finds the lines of documents that mention what a change touches, and marks the stale ones.

A line is stale by the same test as a broken caller: it was right against the base, and is wrong against the head.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from posixpath import basename

from reviewbot.documents.library import Library
from reviewbot.documents.model import Citation, Document, Form
from reviewbot.facts import Kind
from reviewbot.git.diff import FileChange
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.source import CALLABLES, TYPES, Def
from reviewbot.reviewing.model import Change, Mention
from reviewbot.reviewing.places import Place, place_of
from reviewbot.reviewing.vocabulary import is_a_record, is_about_the_past, is_distinctive, words_of

_LONGEST_TEXT = 300
_MOST_CURRENT_PAGES = 30
"""If more of the repository's pages than this hold a name, those that cannot be stale are not listed."""
_CHANGE_WORDS = re.compile(
    r"renam|remov|replac|deprecat|former|previous|instead|no longer|used to|\b(?:was|were|now|old)\b", re.I
)
_DEPRECATED = re.compile("deprecate|deprecation_?warning", re.IGNORECASE)
_ALIAS = re.compile(r"= *(?:\w+\.)*([\w$]+);? *(?:(?:#|//).*)?\Z")
_LONGEST_ALIAS = 20
_REMOVES_OLD_NAME = frozenset({"removed", "renamed", "moved"})


def find_mentions(library: Library, base: Graph, changes: Sequence[Change], files: list[FileChange]) -> list[Mention]:
    """Return the stale mentions, then one mention for each other section, ingested documents first."""
    new_names = {_name_of(change) for change in changes if not {"added", "renamed"}.isdisjoint(change.kinds)}
    finder = _Finder(library, base, files, new_names)
    subjects = [
        change
        for change in changes
        if change.symbol_kind != "section" and change.kinds != ["added"] and library.documents
    ]
    for change in subjects:
        finder.search(change)
    finder.follow(subjects)
    return finder.mentions()


def with_leftovers(library: Library, mentions: list[Mention], leftovers: list[Mention]) -> list[Mention]:
    """Add the lines that keep an old name, unless they are already stale or lie in a section about the past."""
    stale = [mention for mention in mentions if mention.stale]
    known = {(mention.path, mention.line) for mention in stale}
    for mention in leftovers:
        document = library.documents.get(mention.path)
        is_past = document and library.outline(document).section_at(mention.line).past
        if not is_past and (mention.path, mention.line) not in known:
            stale.append(mention)
    return stale + [mention for mention in mentions if not mention.stale]


class _Finder:
    def __init__(self, library: Library, base: Graph, files: list[FileChange], new_names: set[str]) -> None:
        self._new_names = {name for name in new_names if not name.startswith("_")}
        """The public names that the change adds."""
        self._library, self._base, self._head, self._files = library, base, library.graph, files
        self._stale: set[tuple[Document, int, str]] = set()
        self._current: dict[tuple[Document, int, str], int] = {}
        """The first line of each section, by the line at which the section starts."""
        self._old_lines: dict[str, set[str]] = {}

    def search(self, change: Change) -> None:
        before, after = self._before(change), self._head.definitions(change.symbol)
        if not before:
            return
        if before[0].kind is Kind.MODULE:
            if not _REMOVES_OLD_NAME.isdisjoint(change.kinds):
                self._search_module(change, before[0])
            return
        if not _REMOVES_OLD_NAME.isdisjoint(change.kinds) or any(map(self._is_compatibility_alias, after)):
            self._search_old_name(change, before)
        if after:
            self._search_present(change, before, after)

    def follow(self, changes: Sequence[Change]) -> None:
        if not changes or not any(document.ingested for document in self._library.documents.values()):
            return
        from reviewbot.documents.renames import RenameTracker

        symbols = {change.old_symbol or change.symbol: change for change in changes if change.symbol_kind != "module"}
        paths = {symbol.partition("::")[0] for symbol in symbols}
        following = RenameTracker(self._library, self._base)
        for document, citation, target in following.anchored(paths=paths):
            if change := symbols.get(target.id):
                section = self._library.outline(document).section_at(citation.line)
                is_noted = (document, section.line, change.symbol) in self._current
                if not is_noted and not following.is_linked(document, citation):
                    self._note(document, citation.line, change)

    def mentions(self) -> list[Mention]:
        outline = self._library.outline
        covered = {
            (document, outline(document).section_at(line).line, symbol) for document, line, symbol in self._stale
        }
        current = [(key[0], line, key[2]) for key, line in self._current.items() if key not in covered]
        current.sort(key=lambda place: (not place[0].ingested, place))
        return [
            Mention(
                path=document.name,
                line=line,
                changed=symbol,
                stale=(document, line, symbol) in self._stale,
                ingested=document.ingested,
                text=self._library.line(document.id, line)[:_LONGEST_TEXT],
            )
            for document, line, symbol in (*sorted(self._stale), *current)
        ]

    # ---- Names that are gone

    def _search_old_name(self, change: Change, before: list[Def]) -> None:
        """Check citations of a name that is gone, and of a removed type's members, which have no change."""
        if self._only_its_type_was_renamed(change, first := before[0]):
            return
        members = [
            member
            for member in first.source.definitions
            if member.parent is first and member.is_symbol and member.holder
        ]
        gone = [*before, *(members if "removed" in change.kinds else ())]
        for name in dict.fromkeys(symbol.name for symbol in gone if symbol is first or is_distinctive(symbol.name)):
            for document, citation in self._citing(name):
                self._check_old_name(document, citation, change, gone)

    def _search_module(self, change: Change, module: Def) -> None:
        from reviewbot.documents.places import dotted

        for name in dotted(module.path)[-1:]:
            for document, outline in self._library.outlines(self._holding(name)).items():
                for citation in outline.citations():
                    # A name that gets its module from a `currentmodule` line is fixed by editing that line.
                    if name in (citation.name, *citation.qualifiers[-1:]) and name in self._text(document, citation):
                        self._check_old_name(document, citation, change, list(module.source.definitions))

    def _check_old_name(self, document: Document, citation: Citation, change: Change, gone: Sequence[Def]) -> None:
        was = self._library.link(document, citation, self._base)
        if not any(target in gone for target in was.targets):
            return
        name, linker, old = citation.name, self._library.linker(document), was.targets[0]
        if citation.borrowed and not old.holder and old.kind is not Kind.MODULE and linker.has_moved(old):
            return  # It is mended with the import above it.
        if old.holder and not citation.declares and linker.is_inherited(old):
            return
        now = self._library.link(document, citation)
        # A `__getattr__` may load a name that has moved. If the name is defined nowhere, it is gone.
        may_remain = now.unseen and (not now.dynamic or linker.is_defined(name))
        is_gone = all(map(self._is_compatibility_alias, now.targets)) and not may_remain
        # A name that could mean several things is still stale once it can mean none.
        if is_gone and (was.exact or (is_distinctive(name) and not linker.is_parameter(name))):
            is_history = citation.past or self._describes_change(document, citation, change)
            is_foreign = _links_outside(self._text(document, citation), name) or self._names_another(citation, old)
            is_foreign = is_foreign or self._may_mean_other_language(citation, old)
            is_foreign = is_foreign or self._is_the_documents_own(document, citation, old)
            is_foreign = is_foreign or (
                (citation.qualifiers in ((), ("self",), ("this",)) or not was.exact)
                and not citation.declares
                and self._is_still_in_use(old)
            )
            self._note(document, citation.line, change, stale=not is_history and not is_foreign)

    def _names_another(self, citation: Citation, old: Def) -> bool:
        """Return whether a bare name may be that of the symbol's module, or of a setting that code still asks for."""
        if citation.qualifiers or old.holder or not old.index:
            return False
        files, name = self._head.files, old.name
        if old.path in files.paths and basename(old.path).partition(".")[0] == name:
            return True
        return name.isupper() and any(f'"{name}"' in (files.read(path) or "") for path in files.containing(name))

    def _is_the_documents_own(self, document: Document, citation: Citation, old: Def) -> bool:
        """Return whether the document defines a name that other code has too, or has it as a word in a block."""
        if citation.qualifiers or old.holder:
            return False
        is_defined = citation.own is not None and self._library.linker(document).is_defined(citation.name)
        words = rf"\b{re.escape(citation.name)}(?:(?: [a-z]+){{2}}| [A-Z][a-z]+ )"
        is_in_words = re.search(words, self._text(document, citation))
        return is_defined or (citation.form is Form.BLOCK and bool(is_in_words) and not is_distinctive(citation.name))

    def _may_mean_other_language(self, citation: Citation, old: Def) -> bool:
        """Return whether a member's receiver says nothing of its type, while another language's code has the name."""
        if not old.holder or not citation.qualifiers:
            return False
        is_named = not set(words_of(citation.qualifiers[-1])).isdisjoint(words_of(old.holder.name))
        paths = (path for path in self._head.files.containing(old.name) if path in self._head.files.sources)
        sources, family = filter(None, map(self._head.source, paths)), old.source.language.family
        return not is_named and any(own.language.family != family and own.sites.get(old.name) for own in sources)

    def _is_still_in_use(self, old: Def) -> bool:
        """Return whether code still uses a member's or variable's name where it is not missing, or has it as a key."""
        resolver, quoted = self._head.resolver, re.compile(rf"""["']{re.escape(old.name)}["']""")
        is_reusable = old.holder or old.kind is Kind.VARIABLE or old.data.parent > 0
        sources = list(resolver.sources_containing(old.name, old.source)) if is_reusable else []
        uses = (resolver.resolve(source, site) for source in sources for site in source.sites.get(old.name, ()))
        texts = (
            resolver.files.read(own.path) or "" for own in sources if old.holder and place_of(own.path) is Place.CODE
        )
        return any(not use.missing for use in uses) or any(map(quoted.search, texts))

    def _is_compatibility_alias(self, definition: Def) -> bool:
        """Return whether the change turns a definition into an alias or a deprecated wrapper of a new name."""
        if not self._new_names or definition.data.end_line - definition.data.start_line > _LONGEST_ALIAS:
            return False
        text = self._source(definition, self._head)
        successors = self._new_names.intersection(re.findall(r"[\w$]+", text)) - {definition.name}
        if not successors or not (before := self._base.definitions(definition.id)):
            return False
        if _DEPRECATED.search(text):
            return not any(_DEPRECATED.search(self._source(old, self._base)) for old in before)
        alias = _ALIAS.search(text) if definition.kind in (Kind.VARIABLE, Kind.ALIAS, Kind.FIELD) else None
        return bool(alias and alias[1] in successors) and before[0].kind in CALLABLES | TYPES

    def _only_its_type_was_renamed(self, change: Change, old: Def) -> bool:
        """Return whether a member's ID changed only because its type was renamed."""
        if not old.holder or "removed" in change.kinds or old.name != _name_of(change):
            return False
        return all(
            holder.kind not in TYPES or self._is_compatibility_alias(holder)
            for holder in self._head.definitions(old.holder.id)
        )

    def _describes_change(self, document: Document, citation: Citation, change: Change) -> bool:
        """Return whether a line describes the change: the change wrote it, or it gives both names."""
        text, new_name = self._text(document, citation), _name_of(change)
        if "renamed" in change.kinds and any(
            other.line == citation.line for other in self._library.outline(document).citing(new_name)
        ):
            return True
        if document.id not in self._edited or citation.form is Form.BLOCK or citation.declares:
            return False
        if document.id not in self._old_lines:
            old = self._base.files.lines(self._edited[document.id] or "")
            self._old_lines[document.id] = {line.strip() for line in old}
        return text not in self._old_lines[document.id] and bool(_CHANGE_WORDS.search(text))

    # ---- Names that remain

    def _search_present(self, change: Change, before: list[Def], after: list[Def]) -> None:
        """Check citations of a symbol that still exists. A constructor is cited by its type's name."""
        first = after[0]
        is_constructor = first.kind is Kind.CONSTRUCTOR
        named = first.holder if is_constructor and first.holder else first
        signature_changed = "signature" in change.kinds and first.kind in CALLABLES and before[0].kind in CALLABLES
        is_plain_member = bool(named.holder) and not is_distinctive(named.name) and not signature_changed
        owner = named.holder.name if named.holder and is_plain_member else ""
        for document, citation in self._citing(named.name, owner, may_be_stale=signature_changed):
            if is_constructor and not (citation.called or citation.declares):
                continue
            link = self._library.link(document, citation)
            if link.exact and any(target.id == named.id for target in link.targets):
                self._note(document, citation.line, change)
            elif not (signature_changed and citation.own):
                continue
            if signature_changed:
                self._check_signature(document, citation, change, before, after)

    def _check_signature(
        self, document: Document, citation: Citation, change: Change, before: list[Def], after: list[Def]
    ) -> None:
        from reviewbot.documents import signatures

        if citation.own and not any(
            target in before for target in self._library.link(document, citation, self._base).targets
        ):
            return
        lines = [line] if (line := signatures.outdated_line(citation, before, after)) else []
        described = self._description(document, citation)
        lost = signatures.lost_parameters(before, after)
        lines += signatures.parameter_lines(self._library.lines(document.id), *described, lost)
        for line in lines:
            self._note(document, line, change, stale=not citation.past)

    def _description(self, document: Document, citation: Citation) -> tuple[int, int]:
        """Return the lines that describe what a heading or directive names, or else the citation's own line."""
        outline = self._library.outline(document)
        section = outline.section_at(citation.line)
        if citation.declares and citation.form is Form.ROLE:
            later = (other.line - 1 for other in outline.citations() if other.declares and other.line > citation.line)
            return citation.line, min(next(later, section.last_own_line), section.last_own_line)
        is_heading = section.parent >= 0 and section.line == citation.line
        return citation.line, section.last_own_line if is_heading else citation.line

    # ---- Searching and noting

    def _before(self, change: Change) -> list[Def]:
        return self._base.definitions(change.old_symbol or change.symbol)

    def _holding(self, word: str) -> list[Document]:
        return [
            document
            for document in self._library.containing(word)
            if document.ingested or not is_about_the_past(document.id)
        ]

    def _citing(self, name: str, owner: str = "", *, may_be_stale: bool = True) -> Iterator[tuple[Document, Citation]]:
        """Yield a name's citations. With `owner`, yield only those near that type's name, since `get` is common."""
        documents = self._holding(name)
        if owner and documents:
            near = {*self._holding(owner), *self._holding(_as_variable(owner))}
            documents = [document for document in documents if document in near]
        if not may_be_stale and sum(not document.ingested for document in documents) > _MOST_CURRENT_PAGES:
            documents = [document for document in documents if document.ingested]
        for document, citation in self._library.citing(name, documents):
            around = (*citation.module[-1:], *citation.owner[-1:], *citation.qualifiers[-1:])
            if not owner or _as_variable(owner) in map(_as_variable, around):
                yield document, citation

    def _note(self, document: Document, line: int, change: Change, *, stale: bool = False) -> None:
        """Record a mention. An ingested document cannot be edited, so it is never stale."""
        section = self._library.outline(document).section_at(line)
        if section.past and not document.ingested:
            return
        if stale and not document.ingested and not is_a_record(document.id):
            self._stale.add((document, line, change.symbol))
        else:
            key = document, section.line, change.symbol
            self._current[key] = min(line, self._current.get(key, line))

    def _text(self, document: Document, citation: Citation) -> str:
        return self._library.line(document.id, citation.line)

    def _source(self, definition: Def, graph: Graph) -> str:
        """Return a definition's text, with the comments and decorators above it."""
        lines, start = graph.files.lines(definition.path), definition.data.start_line - 1
        while 0 < start <= len(lines) and lines[start - 1].lstrip().startswith(("#", "/", "*", "@")):
            start -= 1
        return "\n".join(lines[start : definition.data.end_line])

    @cached_property
    def _edited(self) -> dict[str | None, str | None]:
        return {change.new_path: change.old_path for change in self._files}


def _links_outside(line: str, name: str) -> bool:
    """Return whether a name is the text of a link to a web page, and so is probably another project's."""
    name = re.escape(name)
    return bool(re.search(rf"\[[`*\w.]*\b{name}[`*()]*\]\(https?://|`[\w.]*\b{name} <https?://", line))


def _name_of(change: Change) -> str:
    return change.symbol.rpartition("::")[2].rpartition(".")[2]


def _as_variable(name: str) -> str:
    return "_".join(words_of(name))
