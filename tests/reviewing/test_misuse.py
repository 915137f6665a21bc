"""Targets that still take the arguments, but are no longer what their users take them for."""

import pytest

from tests.support.reviews import check_review


def test_now_async():
    check_review("""
        #- users.py
        - def load(): return {}
        + async def load(): return {}
        #- page.py
        import asyncio
        from users import load
        def page():
            load()["name"]              # breaks [now-async]
            user = load()               # breaks [now-async]
            user.get("name")
            load()                      # affected [not-awaited]
            asyncio.run(load())         # affected
            load().close()              # affected
    """)


def test_no_longer_async():
    check_review("""
        #- users.py
        async def fetch(): ...
        - async def load(store): return store.user
        + def load(store): return store.user
        - async def save(): return await fetch()
        + def save(): return fetch()
        - async def wait(loop): await loop.sleep()
        + def wait(loop): return loop.sleep()
        #- page.py
        from users import load, save, wait
        async def page():
            await load(1)               # breaks [no-longer-async]
            await save()                # affected
            await wait(1)               # likely [no-longer-async]
    """)


def test_awaiting_a_plain_value_is_no_error_in_typescript():
    check_review("""
        #- users.ts
        - export async function load() { return 1; }
        + export function load() { return 1; }
        #- page.ts
        import { load } from "./users";
        await load();                   // affected
    """)


def test_not_callable():
    check_review("""
        #- shape.py
        def helper(): ...
        class Shape:
        +     @property
            def area(self): return self.size
        -     def draw(self): ...
        +     @property
        +     def draw(self): return helper
        #- page.py
        from shape import Shape
        Shape().area()                  # breaks [not-callable]: now a property
        Shape().draw()                  # affected
    """)


def test_now_a_method():
    check_review("""
        #- shape.py
        class Shape:
        -     @property
            def area(self): return 1
        #- page.py
        from shape import Shape
        Shape().area * 2                # breaks [now-a-method]
        print(Shape().area)             # likely [now-a-method]
        #- fixed.py
        from shape import Shape
        - Shape().area * 2
        + Shape().area() * 2            # affected
    """)


def test_read_only():
    check_review("""
        #- shape.py
        from functools import cached_property
        class Shape:
        -     area = 0
        -     edge = 0
        +     @property
        +     def area(self): return 1
        +     @cached_property
        +     def edge(self): return 1
        #- page.py
        from shape import Shape
        Shape().area = 2                # breaks [read-only]
        Shape().edge = 2                # affected
    """)


def test_needs_instance():
    check_review("""
        #- Clock.java
        class Clock {
        -     static int now() { return 0; }
        +     int now() { return 0; }
        }
        #- Job.java
        class Job {
            void run(Clock clock) {
                Clock.now();            // breaks [needs-instance]
                clock.now();            // affected
            }
        }
    """)


def test_result_count():
    check_review("""
        #- span.py
        - def span(): return 1, 2
        + def span(): return 1, 2, 3
        #- page.py
        from span import span
        first, last = span()            # breaks [result-count]: takes 2 results from `span`, which now gives 3
        first, *rest = span()           # affected
        both = span()                   # affected
    """)


def test_a_result_that_is_gone_cannot_be_assigned():
    check_review("""
        #- Clock.java
        class Clock {
        -     static int tick() { return 0; }
        +     static void tick() {}
        }
        #- Job.java
        class Job {
            void run() {
                int count = Clock.tick();   // breaks [result-count]
                Clock.tick();               // affected
            }
        }
    """)


def test_a_result_of_another_type_cannot_be_assigned():
    check_review("""
        #- clock.ts
        - export function now(): number { return 0; }
        + export function now(): string { return ""; }
        #- job.ts
        import { now } from "./clock";
        const at: number = now();       // breaks [wrong-type]
        const shown = now();            // affected [result-type-changed]
    """)


@pytest.mark.parametrize(
    ("wrapper", "verdict"),
    [
        ("def wrapper(*args, **kwargs): return function(*args, **kwargs)", "breaks [now-async]"),
        (
            "def wrapper(*args, **kwargs): result = function(*args, **kwargs); log(); return result",
            "breaks [now-async]",
        ),
        ("async def wrapper(*args, **kwargs): return await function(*args, **kwargs)", "breaks [now-async]"),
        ("def wrapper(*args, **kwargs): return as_deferred(function(*args, **kwargs))", "affected [now-async]"),
    ],
)
def test_a_decorator_that_passes_arguments_on_may_still_change_the_result(wrapper, verdict):
    check_review(f"""
        #- jobs.py
        def adapt(function):
            {wrapper}
            return wrapper
        - def start(): return make()
        + @adapt
        + async def start(): return make()
        #- use.py
        from jobs import start
        start().add_callback(print)  # {verdict}
    """)


def test_function_that_declares_an_awaitable_may_still_be_awaited():
    check_review("""
        #- a.py
        from collections.abc import Awaitable, Coroutine
        - async def receive(): ...
        - async def send(): ...
        - async def size(): ...
        + def receive() -> Awaitable[bytes]: raise NotImplementedError
        + def send() -> Coroutine[None, None, int]: raise NotImplementedError
        + def size() -> int: raise NotImplementedError
        #- b.py
        from a import receive, send, size
        async def main():
            await receive()  # affected
            await send()     # affected
            await size()     # breaks [no-longer-async]
    """)


def test_python_runs_the_implementation_and_not_its_overloads():
    check_review("""
        #- a.py
        from typing import overload
        class File:
        -     async def open(self, *args): ...
        -     def seek(self, offset, whence): ...
        +     @overload
        +     def open(self, mode: str): ...
        +     @overload
        +     def open(self, mode: bytes): ...
        +     async def open(self, *args): ...
        +     @overload
        +     def seek(self, offset: int): ...
        +     @overload
        +     def seek(self, offset: str): ...
        +     def seek(self, offset): ...
        #- b.py
        from a import File
        async def main(file: File):
            await file.open("w")    # nothing
            await file.open("w", 1) # affected: what a type checker is told
            file.seek(0, 1)         # breaks [surplus-argument]
    """)


def test_what_is_written_only_for_type_checkers_proves_nothing():
    check_review("""
        #- a.py
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
        -     def home(): ...
        -     async def stat(): ...
        +     def home(self): ...
        +     def stat() -> int: ...
        #- b.py
        import a
        async def main():
            a.home()        # likely
            await a.stat()  # likely
    """)


def test_member_that_a_test_has_set_to_a_mock_takes_anything():
    check_review("""
        #- a.py
        class Codec:
        +     @property
        +     def ready(self): return True
        -     ready = True
        class Buffer:
            def __init__(self):
                self.codec = Codec()
        #- test_a.py
        from unittest import mock
        from a import Buffer
        def test_it():
            real, one, other = Buffer(), Buffer(), Buffer()
            double = mock.MagicMock()
            one.codec = mock.Mock()
            other.codec = double
            real.codec.ready = False  # likely [read-only]: other code gives `Buffer.codec` a value of its own
            one.codec.ready = False
            other.codec.ready = False
    """)


def test_property_that_starts_as_a_constant_may_be_assigned_to():
    check_review("""
        #- site.ts
        - export const site = { title: 'Shop' }
        + export const TITLE = 'Shop'
        + export const site = { title: TITLE }
        #- page.ts
        import { site } from './site'
        site.title = 'Other'
    """)


@pytest.mark.parametrize(
    "declaration",
    [
        "@dataclass(frozen=True)\n        + class Point:",
        "@attrs.frozen\n        + class Point:",
        "class Point(NamedTuple):",
    ],
)
def test_a_frozen_record_refuses_assignments(declaration):
    check_review(f"""
        #- shapes.py
        import attrs
        from dataclasses import dataclass
        from typing import NamedTuple
        - @dataclass
        - class Point:
        + {declaration}
            x: int
        #- moves.py
        from shapes import Point
        def move(point: Point):
            point.x = 0                 # breaks [read-only]: assigns to `Point.x`, which is now read-only
            return point.x
    """)
