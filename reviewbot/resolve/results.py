"""What a caller does with a call's result: at once, or through the one local variable that holds it."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from reviewbot.facts import NONE, Apply, Binder, Binding, Call, Member, Name, Otherwise, Role, Site, Use
from reviewbot.languages.spelling import Speller
from reviewbot.resolve.scopes import without_narrowing
from reviewbot.resolve.source import Source


class Handling(NamedTuple):
    members: tuple[str, ...] = ()
    """The members that are read from it."""
    dereferenced: bool = False
    called: bool = False
    """One of those members is called."""
    tested: bool = False
    unhandled: bool = False
    """An error in it is thrown away, or is asserted not to be there."""
    escapes: bool = False
    """Its variable is also used in some way that is not understood, perhaps awaited."""


def handling(source: Source, site: Site) -> Handling:
    table = _table(source)
    result = table.uses.awaited.get(site.expression, site.expression) if site.use is Use.AWAITED else site.expression
    direct = site.use is Use.DEREFERENCED or (result != site.expression and result in table.members)
    reads = [result] if direct else _reads(source, table, result)
    members = [member for read in reads for member in table.members.get(read, ())]
    indexed = [read for read in reads if read in table.uses.indexed]
    tested = any(read in table.tested for read in (result, *(reads or _next_read(table, result))))
    return Handling(
        members=tuple(source.spelling(source.subject(member)) for member in members),
        dereferenced=direct or bool(members or indexed),
        called=any(member.role is Role.CALL for member in members),
        tested=tested,
        unhandled=site.use is Use.DISCARDED
        or any(read in source.facts.unhandled for read in (site.expression, *reads)),
        escapes=not direct and any(read not in table.members and read not in indexed for read in reads),
    )


def may_be_dereferenced(source: Source, site: Site) -> bool:
    """Return False if a result is neither dereferenced nor kept by its function. It spares reading the whole file."""
    kept = (binding.value for named in source.definitions[site.owner].members.values() for binding in named)
    return site.use in (Use.DEREFERENCED, Use.AWAITED) or site.expression in kept


def is_chained_on(source: Source, site: Site) -> bool:
    """Return whether the result is at once treated as a future, through one of its members."""
    return site.use is Use.DEREFERENCED and not source.traits.members.future_members.isdisjoint(
        handling(source, site).members
    )


def is_tested(source: Source, expression: int) -> bool:
    """Return whether the code asks if this very expression is there."""
    return expression in _table(source).tested


def names_spelling(source: Source, name: str) -> list[tuple[int, Name]]:
    """Return the bare uses of a name, with their indexes. Those of a local variable have no site."""
    return _table(source).uses.names.get(name, [])


def has_members_taken(source: Source, expression: int) -> bool:
    return expression in _table(source).members


def receivers(source: Source, expression: int) -> list[Binding]:
    """Return the variables that are assigned exactly this expression."""
    return _table(source).holders.get(expression, [])


class _Uses(NamedTuple):
    indexed: set[int]
    names: dict[str, list[tuple[int, Name]]]
    awaited: dict[int, int]
    """For an expression that need not be a future, what awaiting it gives."""
    first_items: dict[int, list[int]]
    """For an expression, those that take the first of its several results."""


class _Table:
    """What one file does with its expressions. Each part reads other records, so it is made on first need."""

    def __init__(self, source: Source) -> None:
        self._facts, self._index_member = source.facts, source.traits.members.index_member
        self._speller = Speller(source.expressions)  # The table may not hold its source, which is its weak key.
        self.tested = set(source.facts.tested)

    @cached_property
    def members(self) -> dict[int, list[Site]]:
        """Return, for an expression, the sites of its members."""
        found, expressions = defaultdict(list), self._facts.expressions
        for site in self._facts.sites:
            subject = self._speller.subject(site)
            if subject != NONE and type(member := expressions[subject]) is Member:
                found[member.owner].append(site)
        return found

    @cached_property
    def holders(self) -> dict[int, list[Binding]]:
        found, variable = defaultdict(list), Binder.VARIABLE
        for binding in self._facts.bindings:
            if binding.binder is variable:
                found[binding.value].append(binding)
        return found

    @cached_property
    def uses(self) -> _Uses:
        uses = _Uses(set(), defaultdict(list), {}, defaultdict(list))
        for index, expression in enumerate(self._facts.expressions):
            if type(expression) is Name:
                uses.names[expression.name].append((index, expression))
            elif type(expression) is Member and expression.name == "0":
                uses.first_items[expression.owner].append(index)
            elif type(expression) is Otherwise:
                uses.awaited.setdefault(expression.second, index)
            elif type(expression) is Apply:
                uses.indexed.add(expression.generic)
            elif type(expression) is Call and self._speller.spelling(expression.callee) == self._index_member != "":
                uses.indexed.add(getattr(self._facts.expressions[expression.callee], "owner", NONE))
        return uses


_TABLES: WeakKeyDictionary[Source, _Table] = WeakKeyDictionary()


def _table(source: Source) -> _Table:
    if (table := _TABLES.get(source)) is None:
        table = _TABLES[source] = _Table(source)
    return table


def _reads(source: Source, table: _Table, expression: int) -> list[int]:
    """Return where the local variable that holds a value is read, if nothing else is ever assigned to it."""
    firsts = table.uses.first_items.get(expression, ()) if source.traits.calls.several_results else ()
    holders = table.holders.get(expression) or [bound for first in firsts for bound in table.holders.get(first, ())]
    if len(holders) != 1 or (variable := holders[0]).definition != NONE:
        return []
    return [
        index
        for index, name in table.uses.names.get(variable.name, ())
        if name.position >= variable.start and _only_binding(source, name) is variable
    ]


def _next_read(table: _Table, expression: int) -> list[int]:
    """Return the first read of a variable after it is given a value, whatever else is assigned to it."""
    later = (
        (name.position, index)
        for variable in table.holders.get(expression, ())
        for index, name in table.uses.names.get(variable.name, ())
        if name.position >= variable.start and name.scope == variable.scope
    )
    return [index for _, index in sorted(later)[:1]]


def _only_binding(source: Source, name: Name) -> Binding | None:
    scope = name.scope
    while scope != NONE:
        bindings = source.bindings[scope].get(name.name, ())
        if found := without_narrowing(bindings):
            return found[0] if len(found) == 1 else None
        scope = source.facts.scopes[scope].parent
    return None
