"""Valid Python that resembles a fault. Each sample has a real fault of the same sort too."""

import pytest

from tests.support.reviews import check_review

SAMPLES = {
    "a mock has members of its own, and takes any assignment": """
    #- client.py
    class Client:
        def __init__(self): ...
        @property
        def connected(self): return True
    #- test_client.py
    from unittest.mock import Mock
    from client import Client
    def mocked() -> Client: return Mock(spec=Client)
    + def test_mocked():
    +     mocked().reset_mock()
    +     mocked().connected = False
    +     mocked().reset_all()                  # breaks [missing-member]
    +     Client().connected = False            # breaks [read-only]
    """,
    "a record declares a base's field again": """
    #- events.py
    import attrs
    from dataclasses import dataclass, field
    from typing import ClassVar
    @dataclass
    class Event:
        kind: str
        number: int
        retries: int = 3
    @dataclass
    class Click(Event):
        kind: str = field(default="click", init=False)
    @dataclass
    class Drag(Event):
        kind: ClassVar[str] = "drag"
        retries: int
    @attrs.define
    class Task:
        kind: str
        number: int
    @attrs.define
    class Chore(Task):
        kind: str = "chore"
    + Click(1)
    + Drag(number=1)
    + Chore(1)
    + Click()                                   # breaks [missing-argument]
    + Drag(1, kind="drag")                      # breaks [unknown-keyword]
    """,
    "a property takes the place of a record's field": """
    #- items.py
    from dataclasses import dataclass
    @dataclass
    class Item:
        name: str
        @property
        def name(self): return self._name
        @name.setter
        def name(self, name): self._name = name
    + Item(name="a")
    + Item(name="a", size=1)                    # breaks [unknown-keyword]
    """,
    "a relation is assigned after its class": """
    #- models.py
    from sqlalchemy import Column, Integer
    from sqlalchemy.orm import DeclarativeBase, relationship
    class Base(DeclarativeBase): ...
    class User(Base):
        id = Column(Integer, primary_key=True)
    User.posts = relationship("Post")
    + User(posts=[])
    + User(pages=[])                            # breaks [unknown-keyword]
    """,
    "a test provokes an error, or switches it off": """
    #- shapes.py
    import abc
    class Shape(abc.ABC):
        @abc.abstractmethod
        def area(self): ...
    def scale(factor): ...
    #- test_provoked.py
    import shapes
    + def test_provoked(case, monkeypatch):
    +     case.assertRaises(TypeError, lambda: shapes.scale())
    +     shapes.Shape()                        # breaks [unimplemented]
    +     monkeypatch.setattr(shapes, "extra", 1, raising=False)
    +     shapes.extra
    #- test_patched.py
    from unittest.mock import patch
    import shapes
    + @patch.multiple(shapes.Shape, __abstractmethods__=set())
    + def test_patched(): shapes.Shape()
    """,
    "a subclass names another class to construct": """
    #- factories.py
    class Plain:
        def __init__(self): ...
    class Rich(Plain):
        def __init__(self, size): ...
    class Factory:
        made = Plain
        fixed = Plain
    +     def make(self): return self.made(1)
    +     def fail(self): return self.fixed(1)  # breaks [surplus-argument]
    class RichFactory(Factory):
        made = Rich
    """,
    "a slot takes the place of a base's property": """
    #- plugins.py
    class Plugin:
        @property
        def name(self): ...
    class Slotted(Plugin):
        __slots__ = ("name",)
    +     def __init__(self): self.name = "a"
    class Bare(Plugin):
        pass
    +     def __init__(self): self.name = "a"   # breaks [read-only]
    """,
    "a class imports a function as a method": """
    #- helpers.py
    def send(self, text): ...
    #- client.py
    class Client:
        from helpers import send
    + Client().send("a")
    + Client.send("a")                          # breaks [missing-argument]
    """,
    "a fixture is made by a call": """
    #- conftest.py
    import pytest
    - @pytest.fixture
    - def three(): return 3
    - @pytest.fixture
    - def four(): return 4
    + three = pytest.fixture(lambda: 3)
    #- test_sum.py
    def test_three(three): ...                  # affected
    def test_four(four): ...                    # breaks [missing-name]
    """,
    "the change adds a decorator that keeps callers working": """
    #- store.py
    from asgiref.sync import sync_to_async
    - async def load(): return 1
    + @sync_to_async
    + def load(): return 1
    - async def save(): return 1
    + def save(): return 1
    #- views.py
    from store import load, save
    async def view():
        await load()                            # affected
        await save()                            # breaks [no-longer-async]
    """,
    "a field's choices give the method that was written out": """
    #- models.py
    from django.db import models
    class Book(models.Model):
        kind = models.CharField(choices=[])
    -     def get_kind_display(self): ...
    -     def get_size_display(self): ...
    #- views.py
    from models import Book
    Book().get_kind_display()                   # affected
    Book().get_size_display()                   # likely
    """,
    "results of several types are gathered": """
    #- jobs.py
    import asyncio
    class Account:
        def __init__(self): self.joined = 0
    class Invoice:
        def __init__(self): self.created = 0
    async def account() -> Account: return Account()
    async def invoice() -> Invoice: return Invoice()
    + async def main():
    +     first, second = await asyncio.gather(account(), invoice())
    +     print(second.created)
    +     print((await invoice()).paid)                # breaks [missing-member]
    """,
    "other code replaces a field or a method": """
    #- button.py
    class Button:
        def __init__(self):
            self.handler = self.ignore
            self.fixed = self.ignore
        def ignore(self): ...
        def draw(self): ...
    +     def click(self): self.handler("event")
    +     def press(self): self.fixed("event")  # breaks [surplus-argument]
    Button().handler = print
    #- screen.py
    from button import Button
    + button = Button()
    + button.draw = lambda *sizes: None
    + button.draw(1)
    """,
    "a generator declares only what it yields": """
    #- db.py
    class Session:
        def __init__(self): ...
    def sessions() -> Session:
        yield Session()
    def session() -> Session:
        return Session()
    + sessions().close()
    + session().close()                         # breaks [missing-member]
    """,
    "a decorator adds a key": """
    #- jobs.py
    def timed(function):
        def wrapper(*args, **kwargs):
            result = function(*args, **kwargs)
            result["elapsed"] = 1
            return result
        return wrapper
    @timed
    def run(): return {"ok": True}
    def plain(): return {"ok": True}
    + def f(): return run()["elapsed"]
    + def g(): return plain()["elapsed"]        # breaks [missing-key]
    """,
    "a hook is awaited if it is async": """
    #- hooks.py
    import inspect
    class Hooks:
        def on_event(self): pass
    +     async def fire(self):
    +         if inspect.iscoroutinefunction(self.on_event): await self.on_event()
    +     async def force(self): await self.on_event()  # breaks [no-longer-async]
    """,
    "a module stays under its old name": """
    #- shop/__init__.py
    #- compat.py
    import sys
    from shop import text
    + sys.modules["shop.legacy"] = text
    #- shop/text.py
    #- shop/legacy.py
    - x = 1
    #- shop/older.py
    - y = 2
    #- main.py
    import shop.legacy                          # affected
    import shop.older                           # breaks [missing-module]
    """,
    "a renamed method keeps its old name as an alias": """
    #- api.py
    class Api:
    -     def fetch(self, key): return key
    +     def get(self, key): return key
    +     fetch = get
    #- use.py
    from api import Api
    Api().fetch("k")                            # affected
    + Api().get()                               # breaks [missing-argument]
    """,
    "a collection is joined, added to, sliced or given a default": """
    #- zoo.py
    class Cat:
        def __init__(self): self.kind = "cat"
    class Dog:
        def __init__(self): self.kind = "dog"
        def bark(self): ...
    def cats() -> list[Cat]: return [Cat()]
    def dogs() -> list[Dog]: return [Dog()]
    def by_name() -> dict[str, Cat]: return {}
    #- use.py
    from zoo import Cat, Dog, by_name, cats, dogs
    + def joined(): return (cats() + dogs())[-1].bark()
    + def extended():
    +     both = cats()
    +     both.extend(dogs())
    +     both[-1].bark()
    + def defaulted(): return by_name().get("x", Dog()).bark(), next(iter(cats()), Dog()).bark()
    + def sliced(items: list[Cat], window: slice): return items[window].reverse(), items[slice(1)].reverse()
    + COMMANDS = {"list": cats}
    + def run(name): return COMMANDS[name](1, 2)
    + def first(): return cats()[0].bark()      # breaks [missing-member]
    """,
    "a subclass, a keyword or a decorator gives another value": """
    #- zoo.py
    class Cat:
        def __init__(self): self.kind = "cat"
    class Dog:
        def __init__(self): self.kind = "dog"
        def bark(self): ...
    def cats() -> list[Cat]: return [Cat()]
    def dogs() -> list[Dog]: return [Dog()]
    def by_name() -> dict[str, Cat]: return {}
    #- use.py
    from zoo import Cat, Dog, by_name, cats, dogs
    + class View:
    +     helper_class = Cat
    +     def __init__(self):
    +         self.helper = self.helper_class()
    +         self.pet = Cat()
    + class DogView(View):
    +     helper_class = Dog
    +     def go(self): self.helper.bark()
    +     def stop(self): self.pet.bark()       # breaks [missing-member]
    + class Kitten(Cat): ...
    + class Shelter:
    +     kind = Cat
    +     def visit(self): self.kind().bark()   # breaks [missing-member]
    + class Nursery(Shelter):
    +     kind = Kitten
    + class Job:
    +     helper = Cat()
    +     def __init__(self, **options): self.__dict__.update(options)
    + def job(): Job(helper=Dog()).helper.bark()
    + def as_dog(function): return lambda: Dog()
    + @as_dog
    + def make() -> Cat: return Cat()
    + def made(): make().bark()
    + class lazy:
    +     def __init__(self, getter): self.getter = getter
    +     def __get__(self, owner, kind): return self.getter(owner)
    + class App:
    +     @lazy
    +     def dog(self): return Dog()
    + def app(): App().dog.bark()
    """,
    "a type is tested or assigned in a way that is not followed": """
    #- zoo.py
    class Cat:
        def __init__(self): self.kind = "cat"
    class Dog:
        def __init__(self): self.kind = "dog"
        def bark(self): ...
    def cats() -> list[Cat]: return [Cat()]
    def dogs() -> list[Dog]: return [Dog()]
    def by_name() -> dict[str, Cat]: return {}
    #- use.py
    from zoo import Cat, Dog, by_name, cats, dogs
    + def item(pets: list[Cat]):
    +     if isinstance(pets[0], Dog): pets[0].bark()
    + def flag(pet: Cat, other: Cat):
    +     is_dog = isinstance(pet, Dog)
    +     if is_dog: pet.bark()
    +     other.bark()                          # breaks [missing-member]
    + def late():
    +     pet = Cat()
    +     def speak(): pet.bark()
    +     pet = Dog()
    +     speak()
    + class Limit:
    +     seconds = 10
    +     def get(self): return self.seconds() if callable(self.seconds) else self.seconds
    + class Oops(Exception): ...
    + def grouped():
    +     try: late()
    +     except* Oops as group: print(group.exceptions)
    """,
    "a test case becomes a mixin": """
    #- test_shop.py
    from unittest import TestCase
    - class Checks(TestCase):
    + class Checks:
        def test_total(self): self.assertEqual(1, 1)  # affected [missing-member]: each subclass has a base
    + class TestShop(TestCase, Checks): ...
    - class TestCart(TestCase):
    + class TestCart:
        def test_total(self): self.assertEqual(1, 1)  # breaks [missing-member]
    """,
    "a class holds a plain function": """
    #- jobs.py
    from library import QuerySet
    class Jobs:
        def __init__(self): ...
    +     def close(rows: QuerySet[int]): rows.exclude()
    +     def open(self): self.exclude()        # breaks [missing-member]
    """,
    "a module runs other files in its own namespace": """
    #- split.py
    from split_settings.tools import include
    include("base.py")
    #- plain.py
    from library import include
    include("base.py")
    #- base.py
    AUDIT = True
    #- use.py
    import plain, split
    + print(split.AUDIT)
    + print(plain.AUDIT)                        # breaks [missing-name]
    """,
    "a refused call is repeated for an older signature": """
    #- hooks.py
    def incoming(path, payload): ...
    def report(error): ...
    + def run(payload):
    +     try:
    +         incoming(path="", payload=payload)
    +     except TypeError:
    +         incoming(payload=payload)
    +         report()                          # breaks [missing-argument]
    """,
    "a callee may be a library's": """
    #- proxy.py
    import library
    def make(address): ...
    + def connect(is_web):
    +     if is_web:
    +         build = library.Proxy
    +     else:
    +         build = make
    +     if is_web:
    +         build("a", transport=1)
    +     make("a", transport=1)                # breaks [unknown-keyword]
    """,
    "a base is some value's class, or is only described": """
    #- tables.py
    from abc import ABC, abstractmethod
    from typing import TYPE_CHECKING
    from library import make
    class Table(ABC):
        def __init__(self): ...
        def register(self, name): ...
    class Codec(ABC):
        @abstractmethod
        def encode(self): ...
    Declared: type[Table] = make()
    if TYPE_CHECKING:
        Told = Table
    else:
        Told = make()
    class First(Declared): ...
    class Second(Told): ...
    class Third(Table): ...
    + def build(codec: Codec):
    +     class Same(type(codec)): ...
    +     Same()
    +     Declared.register("a")
    +     First(size=1)
    +     Second(size=1)
    +     Third(size=1)                         # breaks [unknown-keyword]
    """,
    "a fixture overrides one that asks for more": """
    #- test_helpers.py
    import pytest
    class Helper:
        @pytest.fixture(autouse=True)
    -     def setup(self): ...
    +     def setup(self, request): ...
    -     def load(self): ...
    +     def load(self, request): ...
    class TestRows(Helper):
        @pytest.fixture(autouse=True)
        def setup(self): ...
        def load(self): ...                     # breaks [override-left-behind]
    """,
    "an interface's method has no receiver, and only raises": """
    #- props.py
    from zope.interface import Interface
    class IProperties(Interface):
        def render(value):
            raise NotImplementedError
    + def show(props: IProperties):
    +     props.render(1)
    +     props.render(1, 2)                    # breaks [surplus-argument]
    """,
    "a value is called after a test, or out of a table": """
    #- build.py
    class Build:
        workdir = "build"
        name = "build"
        kinds: "dict[str, Build]" = {}
    + def place(build: Build):
    +     if callable(build.workdir):
    +         build.workdir(1)
    +     build.kinds["a"]()
    +     build.name(1)                         # breaks [not-callable]
    """,
    "a related manager is called": """
    #- app/models.py
    from django.db import models
    class Item(models.Model):
        group = models.ForeignKey("Group", related_name="items")
    class Group(models.Model):
        title = "a"
    +     def every(self): return self.items(manager="all_objects")
    +     def named(self): return self.title(1) # breaks [not-callable]
    """,
    "a test expects an inner function to fail, and a linter is silenced": """
    #- test_target.py
    from unittest import TestCase
    def make(size): ...
    + settings = get_config()  # noqa
    + class MakeTest(TestCase):
    +     def test_refuses(self):
    +         def call(): make()
    +         self.assertRaises(TypeError, call)
    +     def test_takes(self):
    +         def call(): make()                # breaks [missing-argument]
    """,
    "a tool keeps a fake of a library": """
    #- tools/fake-dbus/dbus/__init__.py
    class Bus: ...
    #- tools/fake-dbus/setup.py
    name = 1
    #- tools/own/wire/__init__.py
    class Bus: ...
    #- tools/own/setup.py
    name = 1
    #- share/mark.py
    import dbus, wire
    + dbus.Bus().get_object()
    + wire.Bus().get_object()                   # breaks [missing-member]
    """,
    "a test hands product code a double, and IPython supplies a name": """
    #- ha.py
    class Tags:
        @property
        def paused(self): ...
    class Ha:
        def __init__(self, tags: Tags):
            self.tags = tags
    + shell = get_ipython()
    #- test_ha.py
    from ha import Ha, Tags
    + def test_pause(double):
    +     Ha(double).tags.paused = True
    +     Tags().paused = True                  # breaks [read-only]
    """,
}


@pytest.mark.parametrize("title", SAMPLES)
def test_valid_idiom(title):
    check_review(SAMPLES[title])
