"""Collections whose items are made on first need. A review looks at a few records in each of very many files."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol, TypeVar, cast

_Item = TypeVar("_Item", covariant=True)
_Key = TypeVar("_Key")
_Place = TypeVar("_Place")
_Value = TypeVar("_Value")


class Records(Protocol[_Item]):
    """A list that can only be indexed and gone through."""

    def __getitem__(self, index: int, /) -> _Item: ...

    def __iter__(self) -> Iterator[_Item]: ...

    def __len__(self) -> int: ...


def lazy_records(count: int, make: Callable[[int], Iterable[tuple[int, _Value]]]) -> Records[_Value]:
    """Return records made on first need. `make` gives one and any neighbours, each after its index."""
    records = _LazyRecords()
    records.count, records.make = count, make
    return cast(Records[_Value], records)


class _LazyRecords(dict[int, Any]):
    """It is a dict underneath, so that taking a record that has been made runs no Python code."""

    __slots__ = ("count", "make")
    count: int
    make: Callable[[int], Iterable[tuple[int, Any]]]

    def __missing__(self, index: int) -> Any:
        if not 0 <= index < self.count:
            return self[range(self.count)[index]]
        self.update(self.make(index))
        return self[index]

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(self.count))

    def __len__(self) -> int:
        return self.count


class Filled(dict[_Key, _Value]):
    """It has every key. Use `[]` on it: `get` and `in` see only what has been made."""

    __slots__ = ("_make",)

    def __init__(self, make: Callable[[_Key], _Value]) -> None:
        self._make = make

    def __missing__(self, key: _Key) -> _Value:
        value = self[key] = self._make(key)
        return value


class Indexed(Mapping[_Key, list[_Value]]):
    """Records by key, from their places by key."""

    __slots__ = ("_places", "_take")

    def __init__(self, places: Mapping[_Key, Iterable[_Place]], take: Callable[[_Place], _Value]) -> None:
        self._places: Mapping[_Key, Iterable[Any]] = places
        self._take: Callable[[Any], _Value] = take

    def __getitem__(self, key: _Key) -> list[_Value]:
        return list(map(self._take, self._places[key]))

    def get(self, key: _Key, default: Any = None, /) -> Any:
        return self[key] if key in self._places else default

    def __contains__(self, key: object) -> bool:
        return key in self._places

    def __iter__(self) -> Iterator[_Key]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
