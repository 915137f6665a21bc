"""Overrides that are left behind, and abstract members that a type lacks."""

from tests.support.reviews import check_review


def test_override_left_behind_by_a_required_parameter():
    check_review("""
        #- job.py
        class Job:
        -     def run(self): ...
        +     def run(self, queue): ...
        #- kinds.py
        from job import Job
        class Backup(Job):
            def run(self): ...                  # breaks [override-left-behind]: does not take `queue`
        class Cleanup(Job):
            def run(self, *args, **kwargs): ... # nothing
        class Report(Job):
        -     def run(self): ...
        +     def run(self, queue): ...         # nothing
    """)


def test_an_optional_parameter_leaves_an_override_behind_only_once_a_call_passes_it():
    check_review("""
        #- job.py
        class Job:
        -     def run(self): ...
        +     def run(self, fast=False): ...
        -     def stop(self): ...
        +     def stop(self, fast=False): ...
            def start(self):
        -         self.run()
        +         self.run(fast=True)
        #- kinds.py
        from job import Job
        class Backup(Job):
            def run(self): ...                  # breaks [override-left-behind]
            def stop(self): ...                 # affected [override-left-behind]
    """)


def test_an_override_that_never_matched_is_not_blamed():
    check_review("""
        #- job.py
        class Job:
        -     def run(self, queue): ...
        +     def run(self, queue, fast): ...
        #- kinds.py
        from job import Job
        class Backup(Job):
            def run(self): ...                  # nothing
    """)


def test_an_override_of_a_renamed_method_is_no_longer_called():
    check_review("""
        #- job.py
        class Job:
        -     def before(self): return self.prepare_everything()
        +     def on_start(self): return self.prepare_everything()
        #- kinds.py
        from job import Job
        class Backup(Job):
            def before(self): ...               # affected [override-left-behind]: which is gone
    """)


def test_a_declared_override_must_override():
    check_review("""
        #- Job.java
        class Job {
        -     void run() {}
        +     void run(int times) {}
        }
        #- Backup.java
        class Backup extends Job {
            @Override void run() {}             // breaks [override-left-behind]
        }
        #- Cleanup.java
        class Cleanup extends Job {
            void run() {}                       // affected [override-left-behind]
        }
    """)


def test_a_typescript_override_may_take_fewer_parameters_but_not_more():
    check_review("""
        #- job.ts
        export class Job {
        -   run(queue: string) {}
        +   run(queue: string, fast: boolean) {}
        -   stop(queue: string) {}
        +   stop() {}
        }
        #- backup.ts
        import { Job } from "./job";
        class Backup extends Job {
          run(queue: string) {}                 // nothing
          stop(queue: string) {}                // breaks [override-left-behind]
        }
    """)


def test_unimplemented_fails_on_construction_in_python():
    check_review("""
        #- base.py
        from abc import ABC, abstractmethod
        class Exporter(ABC):
            pass
        +     @abstractmethod
        +     def suffix(self): ...
        #- kinds.py
        from base import Exporter
        class Csv(Exporter): ...                # affected [unimplemented]
        class Xml(Exporter):                    # nothing
            suffix = ".xml"
        Csv()                                   # breaks [unimplemented]: does not implement `suffix`
        Xml()                                   # nothing
    """)


def test_abstractmethod_binds_nobody_without_the_metaclass():
    check_review("""
        #- base.py
        from abc import abstractmethod
        class Exporter:
            pass
        +     @abstractmethod
        +     def suffix(self): ...
        #- kinds.py
        from base import Exporter
        class Csv(Exporter): ...
        Csv()                                   # nothing
    """)


def test_unimplemented_fails_at_the_declaration_in_java():
    check_review("""
        #- Store.java
        interface Store {
        +     void put(int value);
        +     default void clear() {}
        }
        #- Kinds.java
        class Memory implements Store {}            // breaks [unimplemented]: `Store.put`
        abstract class Partial implements Store {}  // nothing
        class Disk extends Partial {                // nothing
            public void put(int value) {}
        }
        class Tape extends Partial {                // breaks [unimplemented]
            public void put(String value) {}
        }
    """)


def test_now_final():
    check_review("""
        #- Job.java
        - class Job {}
        + final class Job {}
        class Backup extends Job {}             // breaks [now-final]
        class Plan { Job job; }                 // nothing
    """)


def test_a_trait_binds_each_impl():
    check_review("""
        #- Cargo.toml
        [package]
        name = "shop"
        #- src/lib.rs
        mod kinds;
        pub trait Store {
        -     fn get(&self) -> u32;
        +     fn get(&self, key: u32) -> u32;
        }
        pub trait Named {
        +     fn name(&self) -> u32;
        +     fn title(&self) -> u32 { 0 }
        }
        #- src/kinds.rs
        use crate::{Named, Store};
        struct Memory;
        impl Store for Memory {                 // nothing
            fn get(&self) -> u32 { 0 }          // breaks [override-left-behind]
        }
        impl Named for Memory {}                // breaks [unimplemented]: `Named.name`
        impl Named for u8 {}                    // breaks [unimplemented]
    """)


def test_removing_an_implementation_breaks_its_type():
    check_review("""
        #- store.ts
        export interface Store { put(): void; clear?(): void }
        #- kinds.ts
        import { Store } from "./store";
        class Memory implements Store {         // breaks [unimplemented]
        -   put() {}
        }
        class Disk implements Store {           // nothing
          put() {}
        -   clear() {}
        }
    """)


def test_impl_that_turns_to_a_trait_from_outside_is_not_left_behind():
    check_review("""
        #- Cargo.toml
        [package]
        name = "a"
        [dependencies]
        tower = "0.5"
        #- src/lib.rs
        mod hello;
        pub trait Service: Send {
        -     fn call(&self);
        +     fn run(&self) {}
        }
        #- src/hello.rs
        struct Hello;
        - impl crate::Service for Hello {
        + impl tower::Service for Hello {
            fn call(&self) {}
        }
        struct Other;
        impl crate::Service for Other {
            fn call(&self) {}  // breaks [override-left-behind]
        }
    """)


def test_a_member_lost_with_a_base_is_blamed_on_the_class():
    analysis = check_review("""
        #- app.py
        class Logs:
            def capture(self): ...
        class Helper:
            def __init__(self): ...
        class Scan:
        -     def start(self): ...
        +     def start(self, lib) -> None: ...
        #- check.py
        from app import Helper, Logs, Scan
        - class Check(Logs):
        + class Check(Helper):
            def run(self):
                self.capture()                  # breaks [missing-member]
        -         Scan().start()
        +         Scan().start(1)
    """)
    assert {found.changed for found in analysis.findings if found.verdict == "breaks"} == {"check.py::Check"}
