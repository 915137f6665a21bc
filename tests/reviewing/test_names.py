"""Names, members and modules that are gone, also where no definition changed."""

import pytest

from tests.support.reviews import check_review


def test_missing_name_breaks_the_import_and_each_use():
    analysis = check_review("""
        #- pay.py
        - def charge(card): return card.bill()
        + def collect(card): return card.bill()
        def refund(card): ...
        #- job.py
        from pay import charge as take      # breaks [missing-name]: imports `charge`, which `pay.py` no longer has
        from pay import refund              # nothing
        import pay
        take(1)                             # breaks [missing-name]
        pay.charge(1)                       # breaks [missing-name]
    """)
    assert {finding.changed for finding in analysis.findings} == {"pay.py::collect"}


def test_missing_member_needs_every_base_to_be_known():
    check_review("""
        #- pay.py
        from vendor import Client
        class Plain:
            pass
        -     def charge(self): ...
        class Wrapped(Client):
        -     def send(self): ...
        -     def close(self): super().close()
            pass
        #- job.py
        from pay import Plain, Wrapped
        Plain().charge()            # breaks [missing-member]: which `Plain` no longer has
        Wrapped().send()            # likely [missing-member]
        Wrapped().close()           # affected
    """)


def test_a_member_that_other_code_attaches_is_not_proved_missing():
    check_review("""
        #- pay.py
        class Card:
            def __init__(self):
                self.number = 1
        -         self.owner = None
        -         self.limit = 0
        #- job.py
        from pay import Card
        def adopt(thing):
            thing.owner = 1
        Card().owner                # likely
        Card().limit                # breaks [missing-member]
        def reset(card: Card):
            card.number = 2         # nothing
    """)


def test_missing_module():
    check_review("""
        #- shop/__init__.py
        #- shop/misc.py -> shop/dates.py
        def due(day): ...
        #- shop/loans.py
        import shop.misc                # breaks [missing-module]
        from shop import misc           # breaks [missing-name]
        from shop.misc import due       # breaks [missing-module]
        due(1)                          # breaks [missing-module]
        misc.due(1)                     # breaks [missing-name]
        #- shop/fixed.py
        - from shop.misc import due
        + from shop.dates import due    # nothing
        due(1)                          # nothing
    """)


def test_a_guarded_import_also_guards_the_uses_of_its_name():
    check_review("""
        #- fast.py
        - def pack(): ...
        def unpack(): ...
        #- job.py
        try:
            from fast import pack       # affected: ready for that to fail
        except ImportError:
            pass
        def save():
            pack()                      # affected
    """)


def test_catching_only_a_missing_module_does_not_guard_a_missing_name():
    check_review("""
        #- fast.py
        - def pack(): ...
        def unpack(): ...
        #- job.py
        try:
            from fast import pack       # breaks [missing-name]
        except ModuleNotFoundError:
            pass
        #- other.py
        try:
            from fast import pack       # affected: ready for that to fail
        except (ModuleNotFoundError, ImportError):
            pass
    """)


def test_not_visible():
    check_review("""
        #- pay/Gateway.java
        package pay;
        public class Gateway {
        -     public static void charge() {}
        +     static void charge() {}
        }
        #- pay/Retry.java
        package pay;
        class Retry { void run() { Gateway.charge(); } }        // affected
        #- web/Checkout.java
        package web;
        import pay.Gateway;
        class Checkout { void run() { Gateway.charge(); } }     // breaks [not-visible]
    """)


def test_a_dropped_export_keyword_breaks_importers():
    check_review("""
        #- pay.ts
        - export function charge() {}
        + function charge() {}
        export function retry() { charge(); }
        #- job.ts
        import { charge } from "./pay";     // breaks [missing-name]
        charge();                           // breaks [missing-name]
    """)


def test_a_dropped_reexport_breaks_only_those_who_went_through_it():
    analysis = check_review("""
        #- pay/core.py
        def charge(): ...
        #- pay/__init__.py
        - from .core import charge
        + pass
        #- api.py
        from pay import charge as bill      # breaks [missing-name]
        #- job.py
        import pay
        from api import bill                # breaks [missing-name]
        from pay.core import charge         # nothing
        pay.charge()                        # breaks [missing-name]
        bill()                              # breaks [missing-name]
        charge()                            # nothing
    """)
    assert [change.symbol for change in analysis.changes] == ["pay/__init__.py::<module>"]


def test_a_dropped_wildcard_is_followed_through_further_wildcards():
    check_review("""
        #- kit/slug.ts
        export function slug() {}
        #- kit/trim.ts
        export function trim() {}
        #- kit/index.ts
        - export * from "./slug";
        export * from "./trim";
        #- all.ts
        export * from "./kit";
        #- post.ts
        import { slug } from "./all";       // breaks [missing-name]
        import { trim } from "./all";       // nothing
    """)


def test_a_name_left_out_of_all_is_lost_to_star_imports():
    check_review("""
        #- pay.py
        - __all__ = ["charge", "refund"]
        + __all__ = ["refund"]
        def charge(): ...
        def refund(): ...
        #- job.py
        from pay import *
        charge()                    # breaks [missing-name]
        refund()                    # nothing
    """)


def test_an_import_removed_while_still_in_use():
    check_review("""
        #- job.py
        - import os
        - import sys
        def where():
            return os.getcwd()      # breaks [missing-name]
    """)


def test_a_swapped_base_takes_its_members_along():
    analysis = check_review("""
        #- kinds.py
        class Timed:
            def elapsed(self): ...
            def name(self): ...
        class Plain:
            def name(self): ...
        #- job.py
        from kinds import Plain, Timed
        - class Job(Timed): ...
        + class Job(Plain): ...
        #- run.py
        from job import Job
        from kinds import Timed
        def run(job: Job):
            job.elapsed()           # breaks [missing-member]
            job.name()              # affected [new-target]: `Plain.name` instead of `Timed.name`
        Timed().elapsed()           # nothing
    """)
    assert {finding.changed for finding in analysis.findings} == {"job.py::Job"}


def test_a_changed_result_type_breaks_a_site_that_names_neither_type():
    analysis = check_review("""
        #- kinds.py
        class Car:
            def drive(self): ...
            def stop(self): ...
        class Boat:
            def stop(self): ...
        #- make.py
        from kinds import Boat, Car
        def make():
        -     return Car()
        +     return Boat()
        def usual():
            return make()
        #- trip.py
        from make import usual
        def trip():
            vehicle = usual()
            vehicle.drive()         # breaks [missing-member]
            vehicle.stop()          # affected [new-target]
    """)
    assert {finding.changed for finding in analysis.findings} == {"make.py::make"}


def test_a_changed_field_type_breaks_its_readers():
    check_review("""
        #- go.mod
        module example.com/shop
        #- kinds.go
        package shop
        type Disk struct{}
        func (Disk) Sync() {}
        type Memory struct{}
        type App struct {
        -     store Disk
        +     store Memory
        }
        #- run.go
        package shop
        func run(app App) {
            kept := app.store       // affected
            kept.Sync()             // breaks [missing-member]
        }
    """)


def test_an_added_override_captures_old_calls():
    check_review("""
        #- job.py
        class Job:
            def run(self, fast=False): ...
        class Backup(Job):
            pass
        +     def run(self): ...
        class Cleanup(Job): ...
        #- plan.py
        from job import Backup, Cleanup
        def plan(backup: Backup, cleanup: Cleanup):
            backup.run(fast=True)   # breaks [unknown-keyword]
            backup.run()            # affected [new-target]
            cleanup.run(fast=True)  # nothing
    """)


def test_an_added_module_captures_old_imports():
    check_review("""
        #- dates/index.ts
        export function due() {}
        #- dates.ts
        + export function late() {}
        #- job.ts
        import { due } from "./dates";      // breaks [missing-name]
    """)


def test_a_changed_module_map_breaks_the_imports_that_it_served():
    analysis = check_review("""
        #- tsconfig.json
        - {"compilerOptions": {"paths": {"@core/*": ["./core/*"]}}}
        + {"compilerOptions": {"paths": {"@core/*": ["./next/*"]}}}
        #- core/ids.ts
        export function next() {}
        #- next/ids.ts
        export function fresh() {}
        #- job.ts
        import { next } from "@core/ids";           // breaks [missing-name]
        import { next as own } from "./core/ids";   // nothing
    """)
    assert [change.symbol for change in analysis.changes] == ["tsconfig.json::<module>"]


def test_javascript_breaks_only_where_a_missing_member_is_used():
    check_review("""
        #- mime.js
        function lookup() {}
        - module.exports = { lookup, usual: 1 };
        + module.exports = { usual: 1 };
        #- job.js
        const mime = require("./mime");
        const kept = mime.lookup;       // likely
        mime.lookup();                  // breaks [missing-name]
    """)


def test_class_whose_new_declares_another_result_gives_that():
    check_review("""
        #- a.py
        class Sender:
            def send(self): ...
        class Receiver:
            def receive(self): ...
        - def channel() -> tuple[Sender, Receiver]: ...
        - def pair() -> tuple[Sender, Receiver]: ...
        - def single() -> Sender: ...
        - def own() -> Sender: ...
        + class channel:
        +     def __new__(cls) -> tuple[Sender, Receiver]: ...
        + class pair(tuple[Sender, Receiver]): ...
        + class single:
        +     def __new__(cls) -> Sender: ...
        + class own:
        +     def __new__(cls) -> "own": ...
        #- b.py
        from a import channel, own, pair, single
        def use():
            _, first = channel()
            _, second = pair()
            first.receive()
            second.receive()
            single().send()
            own().send()  # breaks [missing-member]
    """)


def test_value_newly_typed_as_a_protocol_keeps_its_other_members():
    check_review("""
        #- a.py
        import ffi
        from typing import Protocol, cast
        class Kernel(Protocol):
            def open(self): ...
        -     def close(self): ...
        - kernel = ffi.load()
        + kernel = cast(Kernel, ffi.load())
        #- b.py
        from a import Kernel, kernel
        def use(typed: Kernel):
            kernel.wait()  # likely: a protocol lists only some
            typed.close()  # breaks [missing-member]
    """)


@pytest.mark.parametrize(
    "sample",
    [
        """
        #- a.py
        - def f(row, config):
        + def f(row):
        -     import json
        -     size, limit = 1, 2
        +     size = 1
            print(size, row)
            print(limit)            # breaks [missing-name]: uses `limit`, which no longer exists
            json.dumps(1)           # breaks [missing-name]
            return config.limit     # breaks [missing-name]
        """,
        """
        #- a.ts
        import { memo } from "react";
        - export function f(row: number, config: number) {
        + export function f(row: number) {
            console.log(row);
            return config;          // breaks [missing-name]
        }
        export const wrapped = memo(() => {
        -     const size = 1;
            return size;            // breaks [missing-name]
        });
        """,
        """
        #- a.go
        package a
        func f(row int) int {
        -     config := 1
        +     println(row)
            return config           // breaks [missing-name]
        }
        """,
    ],
    ids=["python", "typescript", "go"],
)
def test_a_function_still_uses_a_name_that_it_no_longer_binds(sample):
    check_review(sample)
