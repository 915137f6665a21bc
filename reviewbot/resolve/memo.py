"""Remembers answers that depend on each other in cycles, so that no answer depends on the order of the questions.

Every answer is the one that its question gets when asked first. Inside a cycle the question already under way
contributes a neutral value, and what is worked out from that lasts only until the cycle closes. The question that
closes it is kept together with the cycle's members, and is worked out afresh whenever one of those is under way.
"""

from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeVar

_T = TypeVar("_T")
_Key = TypeVar("_Key", contravariant=True)
_DEEPEST = 100
_CLEAR = _DEEPEST + 1


class Table(Protocol[_Key, _T]):
    """Kept answers: look one up and, failing that, work it out and store it. `Resolver.table` makes each."""

    def get(self, key: _Key, /) -> _T | None: ...

    def __setitem__(self, key: _Key, value: _T, /) -> None: ...


class Memo:
    def __init__(self, table: Callable[[], Table[Any, Any]] = dict) -> None:
        self.cuts = 0
        """Rises whenever an answer from a cycle is used. Whoever sees it rise must not keep what they worked out."""
        self._settled: Table[Hashable, Any] = table()
        self._cyclic: Table[Hashable, tuple[Any, frozenset[Hashable]]] = table()
        self._provisional: dict[Hashable, tuple[Any, int]] = {}
        self._active: dict[Hashable, int] = {}
        self._lowest = _CLEAR
        """The depth of the outermost question under way on which the current answer depends."""

    def answer(self, key: Hashable, neutral: _T, too_deep: _T, work: Callable[..., _T], *arguments: Any) -> _T:
        result: _T | None = self._settled.get(key)
        if result is not None:
            return result
        if key in self._active:
            return self._cut(neutral, self._active[key])
        if key in self._provisional:
            provisional: tuple[_T, int] = self._provisional[key]
            return self._cut(*provisional)
        if (cyclic := self._cyclic.get(key)) and cyclic[1].isdisjoint(self._active):
            kept: _T = cyclic[0]
            return self._cut(kept, _CLEAR)
        if len(self._active) >= _DEEPEST:
            return self._cut(too_deep, 0)
        return self._work_out(key, work, arguments)

    def abandon(self) -> None:
        """Forget the questions under way, after an exception ended them."""
        self._active.clear()
        self._provisional.clear()
        self._lowest = _CLEAR

    def _cut(self, value: _T, depth: int) -> _T:
        self.cuts += 1
        self._lowest = min(self._lowest, depth)
        return value

    def _work_out(self, key: Hashable, work: Callable[..., _T], arguments: tuple[Any, ...]) -> _T:
        depth = self._active[key] = len(self._active)
        outer_lowest, outer_cuts, outer_provisional = self._lowest, self.cuts, len(self._provisional)
        self._lowest = _CLEAR
        result = work(*arguments)
        lowest, self._lowest = self._lowest, outer_lowest
        del self._active[key]
        if lowest == _CLEAR:
            self._settled[key] = result
            self.cuts = outer_cuts
        elif lowest < depth:
            self._provisional[key] = result, lowest
            self._lowest = min(outer_lowest, lowest)
        else:
            members = [self._provisional.popitem()[0] for _ in range(len(self._provisional) - outer_provisional)]
            self._cyclic[key] = result, frozenset(members)
        return result
