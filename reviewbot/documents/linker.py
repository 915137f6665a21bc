"""Resolves a citation to symbols in one snapshot. Where several fit equally well, the link is not exact."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from msgspec.structs import replace

from reviewbot.documents.model import Citation, Form, Sort, Words, Written
from reviewbot.documents.places import LinkableFiles, dotted
from reviewbot.facts import Kind, Passing, Space
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.meaning import Meaning
from reviewbot.resolve.memo import Table
from reviewbot.resolve.source import CALLABLES, TYPES, Def
from reviewbot.resolve.values import Instance, ModuleValue, Type
from reviewbot.reviewing.diff.edits import is_local
from reviewbot.reviewing.vocabulary import as_type, is_common, is_distinctive, words_of

_NAMED_TYPES = TYPES | {Kind.ALIAS}
_DATA = frozenset({Kind.FIELD, Kind.PROPERTY, Kind.VARIANT})
_MOST_RELATIVES = 30
_SPACES = (Space.VALUE | Space.METHOD, Space.TYPE, Space.MACRO)


class Link(NamedTuple):
    targets: tuple[Def, ...] = ()
    exact: bool = False
    unseen: bool = False
    """Something that cannot be read, such as a `__getattr__`, may supply the name."""
    dynamic: bool = False
    """The unreadable supplier is in the repository, rather than an import from outside it."""


NO_LINK: Final = Link()


class Linker:
    def __init__(self, graph: Graph, sample_folder: str = "") -> None:
        self._graph, self._resolver = graph, graph.resolver
        self._linkable = LinkableFiles(graph, sample_folder)
        self._paths: Table[tuple[Words, bool], Link] = graph.resolver.lasting_table()
        self._links: Table[Citation, Link] = graph.resolver.lasting_table()
        self._named: dict[str, list[Def]] = {}

    def link(self, citation: Citation) -> Link:
        anywhere = replace(citation, line=0, column=0, arguments=None)
        if (link := self._links.get(anywhere)) is None:
            link = self._links[anywhere] = self._link(anywhere)
        return link

    def _link(self, citation: Citation) -> Link:
        link = self._by_path(citation)
        if not link.targets and not link.unseen:
            link = self._link_member_of_variable(citation) if citation.qualifiers else self._link_bare_name(citation)
        targets = tuple(target for target in link.targets if _fits(citation, target))
        return link._replace(targets=targets, exact=link.exact and bool(targets))

    def is_parameter(self, name: str) -> bool:
        """Return whether some function has a parameter of this name, which the bare name may mean instead."""
        return any(
            parameter.name == name
            for source in self._linkable.sources_with(name)
            for definition in source.facts.definitions
            for parameter in definition.parameters
        )

    def is_defined(self, name: str) -> bool:
        return bool(self._symbols(name))

    def has_moved(self, old: Def) -> bool:
        """Return whether a definition of another snapshot is now in a different file."""
        return any(
            symbol.qualified_name == old.qualified_name and symbol.path != old.path
            for symbol in self._symbols(old.name)
        )

    def is_inherited(self, old: Def) -> bool:
        """Return whether a type now inherits what was its own member in another snapshot."""
        owners = (
            [owner for owner in self._graph.definitions(old.holder.id) if owner.kind in TYPES] if old.holder else []
        )
        return any(
            member.holder is not owner
            for owner in owners
            for member in self._resolver.members.find(Instance(owner), old.name, _SPACES[0]).definitions
        )

    # ---- Qualified names

    def _by_path(self, citation: Citation) -> Link:
        """Resolve a dotted path, first within the type and module that the text describes, as Sphinx does."""
        path = (*citation.qualifiers, citation.name)
        if citation.qualifiers == ("",) and citation.sort == "member" and citation.owner:
            return self._path((*citation.owner, citation.name), whole=False)
        if "" in path:
            return NO_LINK
        if citation.imported:
            return self._path(path, whole=True)
        unscoped = NO_LINK
        for scope in _scopes(citation):
            link = self._path((*scope, *path), whole=False)
            if link.targets:
                return link
            unscoped = unscoped if scope else link
        return unscoped

    def _path(self, path: Words, *, whole: bool) -> Link:
        if (link := self._paths.get((path, whole))) is None:
            meanings = list(self._meanings(path, whole)) if path[1:] else []
            found = [
                definition for meaning in meanings for definition in meaning.definitions if _is_citable(definition)
            ]
            if not found and not whole and len(path) == 2 and not self._is_only_a_module(path[0]):
                found = self._declared(*path)
            found = found or [self._file(module) for module in self._linkable.modules(path, whole=whole)]
            unseen = [] if found else [meaning for meaning in meanings if meaning.exists]
            is_dynamic = all(meaning.unknown and not (meaning.imported or meaning.external) for meaning in unseen)
            link = self._choose(found)._replace(unseen=bool(unseen), dynamic=is_dynamic)
            self._paths[path, whole] = link
        return link

    def _meanings(self, path: Words, whole: bool) -> Iterator[Meaning]:
        above, name = path[:-1], path[-1]
        for module in self._linkable.modules(above, whole=whole, member=name):
            file = module.module.key
            for space in _SPACES:
                meaning = self._resolver.modules.bound_member(module, name, space)
                # `app.request` does not mean whatever some `app.py` happens to import.
                is_stem = file.rpartition("/")[2].startswith(f"{above[-1]}.")
                if whole or above[1:] or not is_stem or not meaning.imported or is_distinctive(name):
                    yield meaning
        if above[1:]:
            owners: Sequence[Def] = self._path(above, whole=whole).targets
        elif whole or not above[0].lstrip("_")[:1].isupper() or self._declared(above[0], name):
            owners = ()
        else:
            owners = self._symbols(above[0])
        for owner in owners:
            if owner.kind in TYPES:
                yield from (self._resolver.members.find(Type(Instance(owner)), name, space) for space in _SPACES)
            elif owner.kind is Kind.NAMESPACE:
                yield from (self._resolver.modules.namespace_member(owner, name, space) for space in _SPACES)

    def _is_only_a_module(self, name: str) -> bool:
        """Return whether a lower-case name is a module's. Searching for a type of that name would be slow."""
        return name.islower() and bool(self._linkable.modules((name,), whole=False))

    def _declared(self, owner: str, name: str) -> list[Def]:
        """Return the members written inside types of that name. This reads fewer files than finding the type."""
        return [
            member
            for source in self._linkable.sources_with(owner, name)
            for member in source.symbols.get(name, ())
            if member.parent and member.parent.name == owner and _is_citable(member)
        ]

    def _file(self, module: ModuleValue) -> Def:
        source = self._resolver.source(module.module.key)
        assert source
        return source.definitions[0]

    # ---- Names with no path

    def _link_bare_name(self, citation: Citation) -> Link:
        name, form = citation.name, citation.form
        distinctive = is_distinctive(name)
        if citation.imported or name.startswith("__") or (is_common(name) and not distinctive):
            return NO_LINK
        found = self._symbols(name)
        if not citation.last:
            found = [symbol for symbol in found if symbol.kind not in CALLABLES]
        if not distinctive and form in (Form.SPAN, Form.PROSE) and self._is_also_a_word(citation, found):
            return NO_LINK
        if form is Form.BLOCK or (not distinctive and citation.sort != "member"):
            found = [symbol for symbol in found if not symbol.holder]
        if form is Form.PROSE and name[0].isupper() and "_" not in name:
            # A field is often named for a product, such as SQLite, and prose means the product.
            found = [symbol for symbol in found if symbol.kind not in _DATA]
        if not distinctive and form is not Form.ROLE:
            found = [
                symbol
                for symbol in found
                if symbol.kind in _NAMED_TYPES or (citation.called and symbol.kind in CALLABLES)
            ]
        link = self._choose([symbol for symbol in found if _fits(citation, symbol)])
        if link.exact and not citation.called and link.targets[0].kind not in _NAMED_TYPES and form is not Form.ROLE:
            kind = link.targets[0].kind
            is_convention = kind is Kind.VARIABLE and self._linkable.is_defined_in_samples(name)
            return link._replace(exact=kind not in _DATA and not is_convention and not self.is_parameter(name))
        return link._replace(exact=link.exact and (distinctive or citation.sort != "member"))

    @staticmethod
    def _is_also_a_word(citation: Citation, found: Sequence[Def]) -> bool:
        """Return whether a name has a second reading: `XML` as the format, or `render()` as a method."""
        if citation.called:
            return (
                citation.last
                and not any(symbol.kind in TYPES for symbol in found)
                and any(symbol.holder for symbol in found)
            )
        return citation.last and citation.name.isupper()

    def _link_member_of_variable(self, citation: Citation) -> Link:
        """Resolve a member of a variable, as in `gateway.charge`, guessing the type from the variable's name."""
        name, qualifiers = citation.name, citation.qualifiers
        receiver = qualifiers[-1]
        if name.startswith("__") or receiver[:1].isupper() or not (receiver or is_distinctive(name)):
            return NO_LINK
        if "" not in qualifiers and (citation.imported or qualifiers[1:]):
            holders = self._path(qualifiers, whole=citation.imported).targets
            if any(holder.kind is Kind.MODULE for holder in holders) or (citation.imported and not holders):
                return NO_LINK
        words = words_of(receiver)
        if words and (namesakes := self._declared(as_type(receiver), name)):
            link = self._choose(namesakes)
            return link._replace(exact=link.exact and (is_distinctive(name) or not is_common(name)))
        if not is_distinctive(name):
            return NO_LINK
        link = self._choose([symbol for symbol in self._symbols(name) if symbol.holder])
        owners = {word for target in link.targets if target.holder for word in words_of(target.holder.name)}
        return link._replace(exact=link.exact and (len(words_of(name)) > 2 or not owners.isdisjoint(words[-1:])))

    def _symbols(self, name: str) -> list[Def]:
        if name not in self._named:
            found = (symbol for source in self._linkable.sources_with(name) for symbol in source.symbols.get(name, ()))
            self._named[name] = [
                symbol for symbol in found if _is_citable(symbol) and symbol.kind not in (Kind.CONSTRUCTOR, Kind.KEY)
            ]
        return self._named[name]

    def _choose(self, found: Iterable[Def]) -> Link:
        """Make a link, which is exact if the targets are overloads or stubs of one symbol, or overrides of it."""
        targets = tuple(dict.fromkeys(found))
        if (
            len(_identities(targets)) > 1
            and len(targets) <= _MOST_RELATIVES
            and all(target.holder for target in targets)
        ):
            overridden = self._resolver.overrides.overridden
            roots = tuple(target for target in targets if not any(base in targets for base in overridden(target)))
            targets = roots if len(_identities(roots)) == 1 else targets
        return Link(targets, len(_identities(targets)) == 1)


def _scopes(citation: Citation) -> Iterator[Words]:
    """Yield the prefixes to try before a citation's path. A plain word is not looked up in the module."""
    module, owner, name = citation.module, citation.owner, citation.name
    is_code = citation.form is Form.ROLE or is_distinctive(name) or bool(citation.qualifiers) or name[0].isupper()
    is_member = citation.form is Form.ROLE or citation.called or is_distinctive(name)
    if owner and is_member and not citation.qualifiers and citation.sort not in ("function", "module"):
        yield from dict.fromkeys(((*module, *owner), owner))
    if module and (is_code or citation.called):
        yield module
    if citation.qualifiers or citation.sort == "module":
        yield ()


def _fits(citation: Citation, target: Def) -> bool:
    if citation.own is not None and not (citation.own and lists_parameters(citation.own, target)):
        return False
    if target.kind is Kind.MODULE:
        is_path = citation.imported or citation.form is Form.ROLE or len(citation.qualifiers) > 1
        is_whole = dotted(target.path) == (*citation.qualifiers, citation.name)
        return citation.last and not citation.called and citation.sort in ("", "module") and (is_path or is_whole)
    return bool(citation.qualifiers) or _is_of_sort(target, citation.sort)


def _is_of_sort(target: Def, sort: Sort) -> bool:
    if sort == "type":
        return target.kind in _NAMED_TYPES or target.kind is Kind.VARIABLE
    return sort != "module" and (sort not in ("function", "value") or not target.holder)


def lists_parameters(written: Sequence[Written], function: Def) -> bool:
    """Return whether these are the function's parameters, by name and in order."""
    names = [parameter.name for parameter in function.data.parameters if parameter.passing is not Passing.RECEIVER]
    listed = [argument.words for argument in written if argument.words[-1:] not in (("self",), ("cls",))]
    return len(names) == len(listed) and all(name in words for name, words in zip(names, listed, strict=True))


def _is_citable(definition: Def) -> bool:
    return definition.is_symbol and not definition.source.in_prelude and not _is_inside_a_function(definition)


def _is_inside_a_function(definition: Def) -> bool:
    return is_local(definition) and not (definition.kind is Kind.FIELD and definition.holder)


def _identities(definitions: Iterable[Def]) -> set[tuple[str, str]]:
    return {
        (
            definition.path.rpartition("/")[0] + definition.path.rpartition("/")[2].partition(".")[0],
            definition.qualified_name,
        )
        for definition in definitions
    }
