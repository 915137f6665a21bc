"""Types that are written in comments."""

import pytest

from tests.languages.python.test_types import check
from tests.support.reviews import check_review


@pytest.mark.parametrize(
    "header",
    [
        "def visit(x, n):  # type: (Room, int) -> None",
        "def visit(x, n):\n    # type: (t.Optional['Room'], t.Dict[str, int]) -> None  # noqa",
        "def visit(x, n):  # type: ignore[override]\n    #type:(Room,int)->None",
        "def visit(n, x=None, *rest, **named):\n    # type: (int, Room, *Table, **Table) -> None",
        "def visit(\n    n,  # type: Table\n    x,  # type: Room\n):\n    # type: (...) -> None",
        "def visit(\n    n,\n    x=None  # type: Room\n):",
        "def visit(x: Room, n):\n    # type: (Table, int) -> None",
    ],
)
def test_parameter_has_the_type_in_its_comment(header):
    check(f"{header}\n    x.book()  # -> ROOM\n")


@pytest.mark.parametrize(
    "header",
    [
        "def visit(x, n):  # type: (Room) -> None",
        "def visit(x):  # type: (...) -> Room",
        "def visit(x):  # type: (Room -> None",
        "def visit(x):  # the type: (Room) -> None",
        "def visit(\n    x,  # type: ignore\n):",
        "def visit(\n    x, n,  # type: Room\n):",
        "def visit(x):\n    pass\n    # type: (Room) -> None",
    ],
)
def test_comment_that_does_not_fit_gives_no_type(header):
    check(f"{header}\n    x.book()  # -> GUESS\n")


def test_method_may_leave_out_its_receiver():
    check("""
        class Host:
            def seat(self, x):
                # type: (Room) -> Table
                x.book()  # -> ROOM
            def move(self, x, *rest):
                # type: (Host, Room, *Table) -> None
                x.book()  # -> ROOM
                rest[0].book()  # -> TABLE
                found = self.seat(x)  # -> desk.py::Host.seat
                found.book()  # -> TABLE
    """)


def test_variable_and_field_have_the_type_in_their_comments():
    check("""
        free = []  # type: t.List[Room]
        class Host:
            first = None  # type: Table
            def __init__(self, load):
                self.last = None  # type: t.Optional[Room]
                loose = Room  # type: t.Any
                local = load()  # type: Table
                local.book()  # -> TABLE
                loose.book()  # -> GUESS
            def close(self):
                self.first.book()  # -> TABLE
                self.last.book()  # -> ROOM
                free[0].book()  # -> ROOM
    """)


def test_comment_proves_a_break_but_is_never_one_itself():
    check_review("""
        #- rooms.py
        class Room:
        -     def book(self): ...
        +     def book(self, guest): ...
        - class Suite: ...
        #- desk.py
        import rooms
        def visit(room, suite):
            # type: (rooms.Room, rooms.Suite) -> None
            room.book()  # breaks [missing-argument]: passes no `guest`
    """)


def test_comment_makes_no_field_of_a_dataclass():
    check_review("""
        #- rooms.py
        from dataclasses import dataclass
        @dataclass
        class Room:
            number: int
        -     floor: int = 0
        +     floor = 0  # type: int
        #- desk.py
        from rooms import Room
        Room(1, 2)  # breaks [surplus-argument]
        Room(1)
    """)
