"""How a Python receiver gets its type."""

import textwrap

import pytest

from tests.support.calls import check_calls

ROOMS = """\
#- rooms.py
class Room:
    def book(self): ...
class Table:
    def book(self): ...
#- desk.py
import typing as t
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from rooms import Room, Table
"""


def check(code):
    code = (
        textwrap.dedent(code)
        .replace("-> ROOM", "-> rooms.py::Room.book")
        .replace("-> TABLE", "-> rooms.py::Table.book")
    )
    check_calls(ROOMS + code.replace("-> GUESS", "-> ?rooms.py::Room.book, ?rooms.py::Table.book"))


@pytest.mark.parametrize(
    ("annotation", "receiver"),
    [
        ("Room", "x"),
        ("'Room'", "x"),
        ("'t.Optional[Room]'", "x"),
        ("Room | None", "x"),
        ("t.Union[None, 'Room']", "x"),
        ("t.Annotated[Room, Table]", "x"),
        ("type[Room]", "x()"),
        ("t.Type['Room']", "x()"),
        ("Callable[[int], Room]", "x(1)"),
        ("t.Callable[..., Room]", "x(1, 2)"),
        ("list[Room]", "x[0]"),
        ("t.List[Room]", "x[1:][-1]"),
        ("tuple[Table, Room]", "x[1]"),
        ("tuple[Room, ...]", "x[3]"),
        ("dict[str, list[Room]]", "x.get('a').pop()"),
        ("Mapping[Table, Room]", "next(iter(x.values()))"),
        ("defaultdict[str, deque[Room]]", "x['a'].popleft()"),
        ("Iterator[Room]", "sorted(x)[0]"),
        ("t.Any", "t.cast('Room', x)"),
    ],
)
def test_annotations_name_the_receiver(annotation, receiver):
    check(f"def f(x: {annotation}): {receiver}.book()  # -> ROOM")


@pytest.mark.parametrize("annotation", ["t.Any", "object", "'not a type'", "t.Callable"])
def test_an_annotation_that_says_nothing_leaves_a_guess(annotation):
    check(f"def f(x: {annotation}): x.book()  # -> GUESS")


def test_values_from_outside_get_no_guess():
    check("""
        import pathlib
        def f(path: pathlib.Path, name: t.Literal["a"]):
            path.book()     # -> nothing
            name.book()     # -> nothing
            "".book()       # -> nothing
    """)


def test_aliases_and_new_types():
    check("""
        Rooms = list[Room]
        Maybe = Room | None
        Later: t.TypeAlias = "Room"
        Suite = t.NewType("Suite", Room)
        type Pair[T] = tuple[T, Table]
        def f(a: Rooms, b: Maybe, c: Later, d: Suite, e: Pair[Room]):
            a[0].book()     # -> ROOM
            b.book()        # -> ROOM
            c.book()        # -> ROOM
            d.book()        # -> ROOM
            e[0].book()     # -> ROOM
    """)


def test_generics_in_both_spellings():
    check("""
        T = t.TypeVar("T")
        R = t.TypeVar("R", bound=Room)
        class Old(t.Generic[T]):
            def __init__(self, item: T): self.item = item
        class New[U = Table]:
            def get(self) -> U: ...
        class Sub(Old[Table]): ...
        def first(items: list[T]) -> T: ...
        def last[V](items: list[V]) -> V: ...
        def f(new: New[Room], sub: Sub, bounded: R, rooms: list[Room]):
            old = Old(bounded)
            old.item.book()     # -> ROOM
            got = new.get()
            got.book()          # -> ROOM
            sub.item.book()     # -> TABLE
            one, other = first(rooms), last(rooms)
            one.book()          # -> ROOM
            other.book()        # -> ROOM
    """)


def test_loops_unpacking_and_lambdas():
    check("""
        def f(rooms: list[Room], tables: dict[str, Table], *more: Room, **named: Table):
            for number, (room, table) in enumerate(zip(rooms, tables.values())):
                room.book()                                     # -> ROOM
                table.book()                                    # -> TABLE
            {key: table.book() for key, table in tables.items()}  # -> TABLE
            one, other = rooms
            other.book()                                        # -> ROOM
            sorted(rooms, key=lambda room: room.book())         # -> ROOM
            more[0].book()                                      # -> ROOM
            named["a"].book()                                   # -> TABLE
    """)


def test_results_of_generators_coroutines_and_context_managers():
    check("""
        from contextlib import asynccontextmanager, contextmanager
        def each(): yield Room()
        async def later(): return Table()
        async def stream(): yield Room()
        @contextmanager
        def held() -> Iterator[Room]: yield unknown
        @asynccontextmanager
        async def laid(): yield Table()
        async def f():
            for a in each():
                a.book()            # -> ROOM
            b = await later()
            b.book()                # -> TABLE
            async for c in stream():
                c.book()            # -> ROOM
            with held() as d:
                d.book()            # -> ROOM
            async with laid() as e:
                e.book()            # -> TABLE
    """)


def test_checks_narrow_only_where_they_hold():
    check("""
        def branch(x):
            if isinstance(x, Room):
                x.book()                            # -> ROOM
            elif type(x) is Table:
                x.book()                            # -> TABLE
            x.book()                                # -> GUESS
        def early_exit(x):
            if not isinstance(x, Room):
                x.book()                            # -> GUESS
                return
            x.book()                                # -> ROOM
        def operators(x, y):
            isinstance(x, Room) and x.book()        # -> ROOM
            isinstance(x, Room) or x.book()         # -> GUESS
            assert isinstance(y.seat, Table)
            y.seat.book()                           # -> TABLE
        def matched(x):
            match x:
                case Room():
                    x.book()                        # -> ROOM
                case [Table() as table]:
                    table.book()                    # -> TABLE
    """)


def test_a_failed_check_leaves_the_other_options():
    check("""
        def f(x: Room | str, y: Room | Table):
            if isinstance(x, str):
                return
            x.book()        # -> ROOM
            if not isinstance(y, Room):
                y.book()    # -> TABLE
    """)


def test_fields_and_properties():
    check("""
        from functools import cached_property
        class Desk:
            declared: Room
            def __init__(self, table: Table, anything):
                self.table = table
                self.declared = anything
                self.late = None
            def open(self):
                self.late = Room()
            @property
            def room(self): return self.late
            @room.setter
            def room(self, value): ...
            @cached_property
            def spare(self) -> Table: ...
            def use(self):
                self.table.book()       # -> TABLE
                self.declared.book()    # -> ROOM
                self.room.book()        # -> ROOM
                self.spare.book()       # -> TABLE
                getattr(self, "late").book()  # -> ROOM
    """)


def test_a_field_does_not_hide_the_type_of_the_same_name():
    check("""
        class Plan:
            def list(self) -> list[Room]: ...
            Table: Table
            def nested(self) -> "Inner": ...
            class Inner(Room): ...
        def f(plan: Plan):
            rooms, inner = plan.list(), plan.nested()
            rooms[0].book()     # -> ROOM
            plan.Table.book()   # -> TABLE
            inner.book()        # -> ROOM
    """)


def test_self_type_super_and_method_order():
    check_calls("""
        #- a.py
        from typing import Self
        class Base:
            @classmethod
            def make(cls) -> Self: return cls()     # -> a.py::Base
            def run(self): ...
        class Left(Base): ...
        class Right(Base):
            def run(self): ...
        class Both(Left, Right):
            def go(self):
                super().run()                       # -> a.py::Right.run
                super(Both, self).run()             # -> a.py::Right.run
                type(self).make()                   # -> a.py::Base.make
                self.__class__.make()               # -> a.py::Base.make
        both = Both.make()
        both.go()                                   # -> a.py::Both.go
    """)


def test_named_tuples_and_enums():
    check("""
        import enum
        class Seating(t.NamedTuple):
            room: Room
            table: Table
        class Size(enum.Enum):
            SMALL = 1
            def book(self): ...
        def f(seating: Seating):
            _, table = seating
            table.book()            # -> TABLE
            seating.room.book()     # -> ROOM
            Size.SMALL.book()       # -> desk.py::Size.book
    """)
