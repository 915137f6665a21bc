"""What changed in behaviour is said of the symbol, and then of each caller."""

import pytest

from tests.support.reviews import check_review, summaries

_GO = "#- go.mod\nmodule example.com/shop\n"
_RUST = '#- Cargo.toml\n[package]\nname = "shop"\n'


def test_default_changed():
    analysis = check_review("""
        #- net.py
        - def get(url, timeout=30, mode='a'): ...
        + def get(url, timeout=5, mode="a"): ...
        get(1)                      # affected [default-changed]: default of `timeout` (now `5`, was `30`)
        get(1, 9)                   # affected: passes its own `timeout`
    """)
    assert summaries(analysis) == {"net.py::get": "has a new default for `timeout` (now `5`, was `30`)"}
    assert [finding.rule for finding in analysis.findings] == ["default-changed", None]


def test_a_comma_or_a_space_inside_a_default_string_is_no_formatting():
    check_review("""
        #- rows.py
        - def split(line, separator=","): ...
        + def split(line, separator=" "): ...
        - def strip(line, marks=('a', 'b')): ...
        + def strip(line, marks=("a","b",)): ...
        split("a")                  # affected [default-changed]: default of `separator`
        strip("a")
    """)


def test_default_changed_in_typescript_and_in_a_record():
    check_review("""
        #- net.ts
        - export function get(timeout = 30) {}
        + export function get(timeout = 5) {}
        get();                      // affected [default-changed]
        get(9);                     // affected: passes its own
        #- options.py
        from dataclasses import dataclass
        @dataclass
        class Options:
        -     timeout: int = 30
        +     timeout: int = 5
        Options()                   # affected [default-changed]
        Options(timeout=1)          # affected: passes its own `timeout`
    """)


def test_parameters_reordered():
    analysis = check_review("""
        #- grid.py
        - def cell(row, column): ...
        + def cell(column, row): ...
        cell(1, 2)                  # affected [parameters-reordered]: passes `row` by position, where `column` now
        cell(row=1, column=2)       # affected: calls it
        - cell(3, 4)
        + cell(4, 3)                # affected: calls it
    """)
    assert summaries(analysis) == {"grid.py::cell": "takes `column` and `row` in another order"}


@pytest.mark.parametrize(
    "text",
    [
        _GO + "#- a.go\npackage a\n- func cell(row, column int) {}\n+ func cell(column, row int) {}\n"
        "func run() { cell(1, 2) } // affected [parameters-reordered]\n",
        _RUST + "#- src/lib.rs\n- fn cell(row: u8, column: u8) {}\n+ fn cell(column: u8, row: u8) {}\n"
        "fn run() { cell(1, 2) } // affected [parameters-reordered]\n",
        "#- A.java\nclass A {\n- void cell(int row, int column) {}\n+ void cell(int column, int row) {}\n"
        "void run() { cell(1, 2); } // affected [parameters-reordered]\n}\n",
    ],
    ids=["go", "rust", "java"],
)
def test_parameters_reordered_in_compiled_languages(text):
    check_review(text)


def test_new_exception():
    analysis = check_review("""
        #- net.py
        class NetError(Exception): ...
        class Slow(NetError): ...
        def get(late):
        +     if late:
        +         raise Slow()
            return 1
        def run():
            get(1)                  # affected [new-exception]: does not catch `Slow`
            try:
                get(2)              # affected [new-exception]: only `KeyError`
            except KeyError:
                pass
            try:
                get(3)              # affected: catches `Slow`
            except NetError:
                pass
    """)
    assert summaries(analysis) == {"net.py::get": "now raises `Slow` when `late`"}


def test_new_exception_in_java_and_typescript():
    check_review("""
        #- Net.java
        class Net {
            void get(boolean late) {
        +         if (late) throw new IllegalStateException();
            }
            void run() {
                get(true);                                              // affected [new-exception]
                try { get(true); } catch (RuntimeException error) {}    // affected: catches
            }
        }
        #- net.ts
        function get(late: boolean) {
        +   if (late) throw new RangeError();
        }
        get(true);                      // affected [new-exception]
        try { get(true); } catch {}     // affected: catches
    """)


def test_may_return_null():
    analysis = check_review("""
        #- users.py
        def find(key):
        +     if not key:
        +         return None
            return key
        def run():
            find(0).name            # affected [may-return-null]: uses the result unchecked, and it can now be `None`
            user = find(0)          # affected [may-return-null]: uses the result unchecked
            user.name
            other = find(0)         # affected: checks the result
            if other is not None:
                other.name
            find(0)                 # affected: does not use the result
    """)
    assert summaries(analysis) == {"users.py::find": "can now return `None`"}


def test_a_null_that_gives_way_to_another_value_is_not_returned():
    analysis = check_review("""
        #- editor.py
        def command(own):
        -     return "vi"
        +     return (own.name if own else None) or "vi"
        #- editor.js
        export function command(own) {
        -   return "vi";
        +   return (own ? own.name : null) ?? "vi";
        }
    """)
    assert not any("can now return" in summary for summary in summaries(analysis).values())


def test_may_return_null_in_other_languages():
    check_review("""
        #- go.mod
        module example.com/shop
        #- users.go
        package shop
        type User struct{ Name string }
        func Find(key int) (*User, error) {
        +     if key == 0 { return nil, nil }
            return &User{}, nil
        }
        func Load(key int, failure error) (*User, error) {
        +     if key == 0 { return nil, failure }
            return &User{}, nil
        }
        func run() string {
            user, _ := Find(0)          // affected [may-return-null]: `nil`
            other, _ := Load(0, nil)    // affected [new-exception]
            return user.Name + other.Name
        }
        #- Users.java
        class Users {
            String find(int key) {
        +         if (key == 0) return null;
                return "a";
            }
            int run() { return find(0).length(); }      // affected [may-return-null]
        }
        #- users.ts
        function find(key: number) {
        +   if (!key) return null;
          return "a";
        }
        find(0).length;                 // affected [may-return-null]
        find(0)?.length;                // affected: checks the result
    """)


def test_a_rust_result_that_becomes_optional():
    check_review(
        _RUST + "#- src/lib.rs\nmod job;\n- fn find() -> u8 { 1 }\n+ fn find() -> Option<u8> { None }\n"
        "#- src/job.rs\nfn run() { let _found = crate::find(); } // affected [result-type-changed]\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        "#- a.py\n- LIMIT = 3\n+ LIMIT = 5\nprint(LIMIT) # {}\n",
        "#- a.ts\n- const LIMIT = 3;\n+ const LIMIT = 5;\nconsole.log(LIMIT); // {}\n",
        _GO + "#- a.go\npackage a\n- const LIMIT = 3\n+ const LIMIT = 5\nvar twice = 2 * LIMIT // {}\n",
        _RUST + "#- src/lib.rs\n- const LIMIT: u8 = 3;\n+ const LIMIT: u8 = 5;\nstatic TWICE: u8 = 2 * LIMIT; // {}\n",
        "#- A.java\nclass A [\n- static final int LIMIT = 3;\n+ static final int LIMIT = 5;\nint b = LIMIT; // {}\n]\n",
    ],
    ids=["python", "typescript", "go", "rust", "java"],
)
def test_value_changed(text):
    text = text.replace("A [", "A {").replace("\n]\n", "\n}\n")
    analysis = check_review(text.replace("{}", "affected [value-changed]: (now `5`, was `3`)"))
    assert list(summaries(analysis).values()) == ["has a new value (now `5`, was `3`)"]


def test_new_variant():
    check_review("""
        #- state.py
        from enum import Enum
        class State(Enum):
            OPEN = 1
            SHUT = 2
        +     AJAR = 3
        def show(state):
            if state is State.OPEN:         # affected [new-variant]: handles `OPEN` and `SHUT`, but not the new `AJAR`
                return 1
            return state is State.SHUT
        def close():
            return State.SHUT               # nothing
    """)


@pytest.mark.parametrize(
    "text",
    [
        "#- a.ts\nenum S {\nA,\nB,\n+ C,\n}\nconst show = (s: S) => s === S.A || s === S.B; // {}\n",
        _GO + "#- a.go\npackage a\ntype S int\nconst (\nA S = iota\nB\n+ C\n)\n"
        "func show(s S) bool { return s == A || s == B } // {}\n",
        _RUST + "#- src/lib.rs\nenum S {\nA,\nB,\n+ C,\n}\n"
        "fn show(s: S) { match s { S::A => (), S::B => (), _ => () } } // {}\n",
        "#- S.java\nenum S {\nA,\nB,\n+ C,\n}\nclass U { void show(S s) { switch (s) { case A: case B: } } } // {}\n",
    ],
    ids=["typescript", "go", "rust", "java"],
)
def test_new_variant_in_other_languages(text):
    check_review(text.replace("// {}", "// affected [new-variant]"))


def test_not_awaited():
    check_review("""
        #- store.ts
        - function save() {}
        + async function save() {}
        async function run() {
          save();                   // affected [not-awaited]: does not await it
          await save();             // affected: awaits it
        }
    """)


def test_a_returned_key_that_is_gone():
    check_review("""
        #- sums.py
        def sums(rows):
        -     return {"total": sum(rows), "count": len(rows)}
        +     return {"amount": sum(rows), "count": len(rows)}
        def header(rows):
            return sums(rows)["total"]          # breaks [missing-key]: reads the key `total`
        def lenient(rows):
            return sums(rows).get("total")      # affected [key-dropped]
        def careful(rows):
            found = sums(rows)                  # affected [key-dropped]
            return found["total"] if "total" in found else 0
        def badge(rows):
            return sums(rows)["count"]          # affected: reads only `count`
    """)


def test_a_list_that_becomes_a_generator():
    check_review("""
        #- scan.py
        def names(rows):
        -     return list(rows)
        +     yield from rows
        def count(rows):
            return len(names(rows))             # breaks [not-a-list]: calls `len` on
        def own_len(rows, len):
            return len(names(rows))             # affected: reads the result once
        def twice(rows):
            found = names(rows)                 # affected [now-lazy]: more than once
            return min(found), max(found)
    """)


def test_a_parameter_that_is_replaced_and_one_that_is_only_renamed():
    check_review("""
        #- clock.py
        - def wait(seconds): sleep(seconds)
        + def wait(millis): sleep(millis / 1000)
        - def rest(s): sleep(s)
        + def rest(seconds): sleep(seconds)
        #- job.py
        from clock import rest, wait
        wait(5)                                 # affected [parameter-replaced]: as `millis`
        rest(5)                                 # affected: runs nothing that changed
    """)


def test_a_call_that_is_left_behind():
    check_review("""
        #- sizes.py
        - def size() -> int: return 1
        + def size() -> tuple[int, bool]: return 1, True
        #- first.py
        from sizes import size
        - def first(): return size()
        + def first(): return size()[0]
        #- second.py
        from sizes import size
        def second(): return str(size())        # affected [left-behind]: rewrites 1 other call
    """)


def test_a_field_that_becomes_a_pointer():
    check_review("""
        #- note.go
        package p
        type Prefs struct{ Size int }
        type Note struct {
        -     Prefs Prefs
        +     Prefs *Prefs
        }
        func Size(n Note) int { return n.Prefs.Size }   // affected [now-a-pointer]
    """)


def test_an_interface_that_becomes_an_inferred_type_is_no_likely_break():
    check_review("""
        #- message.ts
        import { z } from "zod";
        - export interface Message { event?: string }
        + export const Schema = z.object({ event: z.string() });
        + export type Message = z.infer<typeof Schema>;
        export function read(message: Message) {
          return message.event;                 // affected
        }
    """)


def test_a_future_that_is_passed_to_a_runner_is_awaited():
    check_review("""
        #- links.py
        - def link(): ...
        + async def link(): ...
        #- views.py
        import asyncio
        from links import link
        asyncio.run(link())     # affected: awaits it
        print(link())           # affected [not-awaited]
    """)
