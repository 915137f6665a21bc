"""Each way in which a Python caller can break, beside the near misses that must not."""

from tests.support.reviews import check_review


def test_each_call_is_bound_on_its_own():
    check_review("""
        #- a.py
        - def find(term, limit=10, order=None): ...
        + def find(phrase, /, *, limit=10): ...
        #- job.py
        from a import find
        find("tea", limit=3)        # affected
        find(term="tea")            # breaks [unknown-keyword]
        find("tea", 3)              # breaks [keyword-only]
        find("tea", order=1)        # breaks [unknown-keyword]: `order`
        find(*words)                # affected
        find(*words.split())        # affected
        find()                      # affected
    """)


def test_typed_receivers_break_and_others_are_guesses():
    check_review("""
        #- a.py
        class Room:
        -     def book(self): ...
        +     def book(self, nights): ...
        #- job.py
        from a import Room
        class Desk:
            def __init__(self, room: "Room | None"):
                self.room = room
            def open(self):
                self.room.book()    # breaks [missing-argument]: `nights`
        def converted(room: Room | str):
            if isinstance(room, str):
                room = Room()
            room.book()             # breaks [missing-argument]
        def checked(room):
            if not isinstance(room, Room):
                room = Room()
            room.book()             # breaks [missing-argument]
        def unknown(room):
            room.book()             # likely
        def outside(rooms: list):
            rooms.book()            # unresolved
    """)


def test_receivers_are_filled_as_python_fills_them():
    check_review("""
        #- a.py
        class Ruler:
        -     def inches(self, cm): ...
        +     @staticmethod
        +     def inches(cm): ...
        -     def __new__(cls, unit): return super().__new__(cls)
        +     def __new__(cls, unit, scale=1): return super().__new__(cls)
        #- job.py
        from a import Ruler
        ruler = Ruler("cm")
        ruler.inches(1)             # affected
        Ruler.inches(ruler, 1)      # breaks [surplus-argument]
        class Tape(Ruler):
            def __new__(cls):
                return super().__new__(cls, "cm")  # affected
    """)


def test_constructors_are_inherited():
    check_review("""
        #- a.py
        class Job:
        -     def __init__(self, name): ...
        +     def __init__(self, name, queue): ...
        #- job.py
        from a import Job
        class Cleanup(Job):
            @classmethod
            def daily(cls):
                return cls("day")           # breaks [missing-argument]
        class Backup(Job):
            def __init__(self):
                super().__init__("backup")  # breaks [missing-argument]
                Job.__init__(self, "b")     # breaks [missing-argument]
        Cleanup("tmp")                      # breaks [missing-argument]
    """)


def test_dataclass_fields_are_parameters():
    check_review("""
        #- a.py
        from dataclasses import KW_ONLY, dataclass, field
        from typing import ClassVar
        @dataclass
        class Parcel:
            address: str
        +     grams: int = field(repr=False)
        @dataclass
        class Letter:
            address: str
        +     rate: ClassVar[int]
        +     stamp: str = field(init=False)
        +     pages: list = field(default_factory=list)
        @dataclass
        class Card:
        +     _: KW_ONLY
            text: str
        #- job.py
        from a import Card, Letter, Parcel
        Parcel("1 High St")     # breaks [missing-argument]: `grams`
        Letter("1 High St")     # affected
        Card("hello")           # breaks [keyword-only]
        Card(text="hello")      # affected
    """)


def test_attrs_strips_underscores_and_takes_defaults_from_methods():
    check_review("""
        #- a.py
        import attr, attrs
        @attrs.define
        class Key:
        -     secret: str
        +     _secret: str
        +     size: int = attrs.field()
        +     @size.default
        +     def _size(self): return 1
        @attr.s
        class Lock:
            key = attr.ib()
        +     note: str
        +     pins = attr.ib()
        #- job.py
        from a import Key, Lock
        Key(secret="a")         # affected
        Lock(1)                 # breaks [missing-argument]: passes no `pins`, which is
    """)


def test_named_tuples_in_every_spelling():
    check_review("""
        #- a.py
        from collections import namedtuple
        from typing import NamedTuple
        - Point = namedtuple("Point", "x y")
        + Point = namedtuple("Point", "x, z, t", defaults=[0])
        - class Size(NamedTuple("Size", [("width", int)])): ...
        + class Size(NamedTuple("Size", [("width", int), ("height", int)])): ...
        class Span(NamedTuple):
            start: int
        +     end: int
        #- job.py
        from a import Point, Size, Span
        point = Point(1, 2)     # affected
        Point(x=1, y=2)         # breaks [unknown-keyword]
        point.y                 # breaks [missing-member]
        Size(1)                 # breaks [missing-argument]: `height`
        Span(1)                 # breaks [missing-argument]: `end`
    """)


def test_an_enum_is_called_with_a_value_whatever_its_constructor_takes():
    check_review("""
        #- a.py
        import enum
        class Color(enum.Enum):
            RED = 1
        -     BLUE = 2
        -     def __init__(self, code): ...
        +     def __init__(self, code, shade): ...
        #- job.py
        from a import Color
        Color(1)
        Color.BLUE              # breaks [missing-member]
    """)


def test_only_a_decorator_that_passes_arguments_on_allows_a_proof():
    check_review("""
        #- wrap.py
        import functools
        def logged(function):
            @functools.wraps(function)
            def wrapper(*args, **kwargs):
                return function(*args, **kwargs)
            return wrapper
        def connected(function):
            return lambda *args, **kwargs: function("db", *args, **kwargs)
        #- a.py
        import click, contextlib, functools
        from wrap import connected, logged
        @logged
        - def one(): ...
        + def one(x): ...
        @functools.lru_cache
        - def two(): ...
        + def two(x): ...
        @functools.lru_cache(maxsize=2)
        - def three(): ...
        + def three(x): ...
        @contextlib.contextmanager
        - def four(): yield
        + def four(x): yield
        - def five(): ...
        + @connected
        + def five(db): ...
        @click.command()
        - def six(): ...
        + def six(x): ...
        #- job.py
        import a
        a.one()     # breaks [missing-argument]
        a.two()     # breaks [missing-argument]
        a.three()   # breaks [missing-argument]
        a.four()    # breaks [missing-argument]
        a.five()    # affected [missing-argument]
        a.six()     # likely
    """)


def test_code_that_expects_a_failure_does_not_break():
    check_review("""
        #- a.py
        - def gone(): ...
        - def send(): ...
        + def send(to): ...
        #- optional.py
        try:
            from a import gone      # affected
        except ImportError:
            gone = None
        #- required.py
        try:
            from a import gone      # breaks [missing-name]
        except ImportError as error:
            raise RuntimeError("install it") from error
        #- job.py
        import a, contextlib, pytest
        def probe():
            if hasattr(a, "gone"):
                a.gone()            # affected
        def expect():
            with pytest.raises(TypeError):
                a.send()            # affected
            with pytest.raises(ValueError):
                a.send()            # breaks [missing-argument]
            with contextlib.suppress(AttributeError):
                a.gone()            # affected
            try:
                a.send()            # breaks [missing-argument]
            except Exception:
                pass
            getattr(a, "gone", 1)   # affected
            getattr(a, "gone")      # breaks [missing-name]
            a.send()  # type: ignore[call-arg]  # affected
    """)


def test_a_name_is_gone_only_from_a_closed_world():
    check_review("""
        #- served.py
        - def old(): ...
        + def __getattr__(name): ...
        #- filled.py
        - def old(): ...
        + globals().update(load())
        #- read.py
        - def old(): ...
        + names = globals().get("x"), globals()["y"]
        #- a.py
        import abc, typing, outside
        class Closed(abc.ABC, typing.Generic[typing.AnyStr], ValueError):
            kept = 1
        -     def old(self): ...
        class Set:
            def __init__(self, name): setattr(self, name, 1)
        -     def old(self): ...
        class Made(metaclass=outside.Meta):
            kept = 1
        -     def old(self): ...
        class Derived(outside.Base):
            kept = 1
        -     def old(self): ...
        #- job.py
        import a, filled, read, served
        served.old()
        filled.old()
        read.old()          # breaks [missing-name]
        a.Closed().old()    # breaks [missing-member]
        a.Set("x").old()    # breaks [missing-member]
        a.Made().old()
        a.Derived().old()
    """)


def test_a_field_that_is_no_longer_assigned():
    check_review("""
        #- a.py
        class Order:
            def __init__(self):
        -         self.total = 0
        -         self.note = ""
        +         object.__setattr__(self, "note", "")
        #- job.py
        from a import Order
        Order().total       # breaks [missing-member]
        Order().note
    """)


def test_moves_and_renamed_modules():
    check_review("""
        #- p/__init__.py
        #- p/misc.py -> p/dates.py
        def due(): ...
        #- p/util.py
        - def kept(): ...
        - def lost(): ...
        + from .angles import kept
        #- p/angles.py
        + def kept(): ...
        + def lost(): ...
        #- job.py
        from importlib import import_module
        from unittest import mock
        import_module("p.misc")         # breaks [missing-module]
        from p.misc import due          # breaks [missing-module]
        from p import misc              # breaks [missing-name]
        from p.util import kept
        from p.util import lost         # breaks [missing-name]
        mock.patch("p.util.lost")       # breaks [missing-name]
        mock.patch("p.util.lost", create=True)  # affected
    """)


def test_a_top_level_module_is_renamed():
    check_review("""
        #- helpers.py -> support.py
        def due(): ...
        #- job.py
        import helpers          # breaks [missing-module]
        helpers.due()           # breaks [missing-module]
    """)


def test_a_module_that_becomes_a_dependency_is_not_missing():
    check_review("""
        #- six.py
        - def b(text): ...
        #- requirements.txt
        click
        + six==1.16
        #- job.py
        import six
        six.b("a")
    """)


def test_async_and_back():
    check_review("""
        #- a.py
        - def profile(): return {}
        + async def profile(): return {}
        - async def quota(): return {}
        + def quota(): return {}
        from twisted.internet import defer
        - async def fetch(): return 1
        + @defer.inlineCallbacks
        + def fetch(): yield 1
        #- job.py
        import asyncio, a
        async def page():
            a.profile()["name"]         # breaks [now-async]
            asyncio.run(a.profile())    # affected
            await a.quota()             # breaks [no-longer-async]
            await a.fetch()
    """)


def test_property_and_back():
    check_review("""
        #- a.py
        import functools
        class Box:
        +     @property
            def size(self): return 1
        -     @property
            def items(self): return []
        -     weight = 1
        +     @functools.cached_property
        +     def weight(self): return 1
        #- job.py
        from a import Box
        box = Box()
        box.size()          # breaks [not-callable]
        box.items[0]        # breaks [now-a-method]
        box.weight = 2
    """)


def test_a_result_changes_length():
    check_review("""
        #- a.py
        - def split(): return 1, 2
        + def split(): return 1, 2, 3
        #- job.py
        from a import split
        a, b = split()      # breaks [result-count]
        a, *b = split()     # affected
    """)


def test_abstract_methods_bind_only_under_abcmeta():
    check_review("""
        #- a.py
        from abc import ABC, abstractmethod
        class Strict(ABC):
            kept = 1
        +     @abstractmethod
        +     def suffix(self): ...
        class Loose:
            kept = 1
        +     @abstractmethod
        +     def suffix(self): ...
        #- job.py
        from a import Loose, Strict
        class Csv(Strict): ...
        class Xml(Strict):
            suffix = ".xml"
        class Text(Loose): ...
        Csv()       # breaks [unimplemented]: `suffix`
        Xml()
        Text()
    """)


def test_an_override_is_left_behind():
    check_review("""
        #- a.py
        class Base:
        -     def run(self): ...
        +     def run(self, clock): ...
        #- job.py
        from a import Base
        class Old(Base):
            def run(self): ...              # breaks [override-left-behind]
        class Any(Base):
            def run(self, *args, **kwargs): ...
    """)


def test_a_fixture_is_gone_unless_something_else_supplies_it():
    check_review("""
        #- conftest.py
        import pytest
        - @pytest.fixture
        - def basket(): ...
        - @pytest.fixture
        - def event_loop(): ...
        - @pytest.fixture
        - def browser_name(): ...
        + def pytest_generate_tests(metafunc):
        +     metafunc.parametrize("browser_name", ["a"])
        #- test_a.py
        def test_one(basket): ...       # breaks [missing-name]
        def test_two(event_loop): ...
        def test_three(browser_name): ...
    """)
