"""Valid code that resembles a fault. Each sample has it as new lines, beside a real fault of the same sort."""

import pytest

from tests.support.reviews import check_review

CRATE = """
    #- Cargo.toml
    [package]
    name = "zoo"
    edition = "2021"
"""

SAMPLES = {
    "a declaration file exports all that it declares": """
    #- types.d.ts
    import { Base } from "library";
    interface Channel { name: string }
    export type Message = string;
    #- listed.d.ts
    interface Hidden { name: string }
    export {};
    #- view.ts
    + import { Channel } from "./types";
    + import { Base } from "./types";           # breaks [missing-name]
    + import { Hidden } from "./listed";        # breaks [missing-name]
    + export let all: [Channel];
    """,
    "a stub may describe only part of a compiled module": """
    #- zoo/__init__.py
    #- zoo/fast.pyi
    class Table:
        def __init__(self) -> None: ...
    #- zoo/slow.py
    class Table:
        def __init__(self) -> None: ...
    #- zoo/job.py
    from zoo import fast, slow
    + fast.Table(usable=1)
    + fast.Table().clear()
    + fast.workers()
    + slow.workers()                            # breaks [missing-name]
    """,
    "a mixin builds whichever class it is part of": """
    #- keys.py
    class Stored:
        def __init__(self, place): ...
    class Flexible:
        @classmethod
        def detect(cls, place):
    +         return cls(place)
    class Key(Stored, Flexible): ...
    class Alone:
        @classmethod
        def detect(cls, place):
    +         return cls(place)                 # breaks [surplus-argument]
    """,
    "a function may take more than its variable's annotation says": """
    #- space.py
    from collections.abc import Callable
    make: Callable[[], dict] = library.maker()
    def build(): ...
    + make(1)
    + build(1)                                  # breaks [surplus-argument]
    """,
    "a decorator gives a method members": """
    #- names.py
    from functools import cache
    class Names:
        @cache
        def servers(self): ...
        def hosts(self): ...
        def configure(self):
    +         self.servers.cache_clear()
    +         self.hosts.cache_clear()          # breaks [now-a-method]
    """,
    "every function has some members": """
    #- store.ts
    interface Getters { count(): number }
    export function title(getters: Getters) {
    +     getters.count.toString();
    +     getters.count.toFixed();              # breaks [now-a-method]
    }
    """,
    "an awaited promise may give a function": """
    #- search.js
    let search;
    const limit = 1;
    async function start() { search = await new Promise((resolve) => resolve(window.search)); }
    + function run() { search("a"); }
    + function fail() { limit("a"); }           # breaks [not-callable]
    """,
    "a variable with no first value has no type in a closure": """
    #- style.ts
    interface Style { color?: string }
    export function parse(all: Style[]) {
        let color;
        const size = 1;
    +     const emit = () => all.push({ color });
    +     const fail = () => all.push({ color: size });     # breaks [wrong-type]
        color = Number("1");
    }
    """,
    "joined text is as its left side": CRATE
    + """
    #- src/lib.rs
    + fn join(start: String, end: &str) -> String { start + end }
    + fn line(start: String) -> String { start + "." }
    + fn count(start: String) -> u32 { start + "." }        # breaks [wrong-type]
    """,
    "each build has its own wildcard": CRATE
    + """
    #- src/lib.rs
    mod unix { pub struct Pty; impl Pty { pub fn file(&self) {} } pub fn open() -> Pty { Pty } }
    mod windows { pub struct Pty; pub fn open() -> Pty { Pty } }
    #[cfg(unix)]
    pub use unix::*;
    #[cfg(windows)]
    pub use windows::*;
    + fn run() { open().file(); }
    + fn fail() { open().close(); }             # breaks [missing-member]
    """,
    "an implementation for every type within several bounds": CRATE
    + """
    #- src/lib.rs
    use serde::Deserialize;
    pub trait Load { fn load() -> Self; }
    impl<'a, T: Deserialize<'a> + Default> Load for T { fn load() -> Self { T::default() } }
    #[derive(Default, Deserialize)]
    struct Config { size: u32 }
    + fn run() { Config::load(); }
    + fn fail() { Config::save(); }             # breaks [missing-member]
    """,
    "an attribute on a trait may define a type": CRATE
    + """
    #- src/lib.rs
    mod battery;
    + fn fail() { MockClock::new(); }           # breaks [missing-name]
    #- src/battery.rs
    #[cfg_attr(test, automock)]
    pub trait Battery { fn level(&self) -> u32; }
    + fn run() { MockBattery::new(); }
    """,
    "a package may have a `new` of its own": """
    #- go.mod
    module zoo
    #- term.go
    package zoo
    func new(input *int, size int) int { return size }
    + func run() int { return new(nil, 1) }
    + func fail() int { return new(nil) }       # breaks [missing-argument]
    """,
    "a conversion to a pointer, dereferenced": """
    #- go.mod
    module zoo
    #- chars.go
    package zoo
    import "unsafe"
    + func bytes(p unsafe.Pointer) []byte { return *(*[]byte)(p) }
    + func fail(p unsafe.Pointer) []byte { return (*[]byte)(p) }    # breaks [wrong-type]
    """,
    "tests share a module's exported macros": CRATE
    + """
    #- src/lib.rs
    #- tests/common.rs
    #[macro_export]
    macro_rules! exists { ($path:expr) => { true }; }
    #- tests/site.rs
    mod common;
    + fn run() { exists!("a"); }
    + fn fail() { contains!("a"); }             # breaks [missing-name]
    """,
    "an associated type, and a pointer's own constructor": CRATE
    + """
    #- src/lib.rs
    use std::rc::Rc;
    pub trait Job { type Progress: Clone + Send; }
    pub struct Percent { pub done: u8 }
    pub struct Scan;
    impl Job for Scan { type Progress = Percent; }
    pub struct Runner<J: Job> { job: J }
    impl<J: Job> Runner<J> { pub fn progress(&self) -> Option<J::Progress> { None } }
    pub struct Theme;
    impl Default for Theme { fn default() -> Self { Theme } }
    pub type Shared = Rc<Theme>;
    pub struct List { theme: Shared }
    + fn done(runner: Runner<Scan>) -> Option<u8> { runner.progress().map(|p| p.done) }
    + fn list() -> List { List { theme: Shared::default() } }
    + fn fail() -> List { List { theme: Theme::default() } }        # breaks [wrong-type]
    """,
    "a caught promise may give what its handler does": """
    #- search.ts
    interface Results { rows: string[] }
    declare function search(): Promise<Results>;
    export async function run() {
        const failure = await search().catch((error) => error);
        const found = await search();
    +     failure.message;
    +     found.message;                        # breaks [missing-member]
    }
    """,
    "TypeScript does not check what `require` gives": """
    #- hooks.ts
    export function call(name: string, context: object) {}
    export class Pad { private head = 0; }
    #- admin.ts
    import { call } from "./hooks";
    const hooks = require("./hooks");
    const Pad = require("./hooks").Pad;
    + hooks.call("load");
    + hooks[process.argv[0]]();
    + new Pad().head;
    + hooks.run();                              # breaks [missing-name]
    + call("load");                             # breaks [missing-argument]
    """,
    "no config includes the file": """
    #- tsconfig.json
    { "include": ["./lib/**/*"] }
    #- lib/send.ts
    export function send(text: string) {}
    + send(1);                                  # breaks [wrong-type]
    #- test/send.test.ts
    import { send } from "../lib/send";
    + send(1);
    """,
    "a member of a CommonJS module's receiver": """
    #- render.js
    const links = require("./links");
    module.exports = {
      async render() {
    +     await this.page.query("links");
    +     await links.page.query("links");      # breaks [missing-name]
      },
    };
    #- links.js
    module.exports = { count() {} };
    """,
    "JavaScript runs a package's code, and not its declarations": """
    #- package.json
    { "name": "zoo", "main": "index.js", "types": "types/index.d.ts" }
    #- index.js
    module.exports = { start() {}, kill() {} };
    #- types/index.d.ts
    export function start(): void;
    #- lib/run.js
    const zoo = require("..");
    const described = require("../types");
    + zoo.kill();
    + described.kill();
    + zoo.scale();                              # breaks [missing-name]
    """,
    "a module that a build writes into another root": """
    #- .gitignore
    /.router/
    #- app/tsconfig.json
    { "compilerOptions": { "rootDirs": ["src", "../.router/types"] } }
    #- app/src/page.ts
    + import type { Route } from "./routes/page";
    #- app/lib/page.ts
    + import type { Route } from "./routes/page";   # breaks [missing-module]
    """,
    "the place of a call's result may fix its callback's parameter": """
    #- api.ts
    declare function guarded<T extends { headers: string }>(run: (args: T & { req: 1 }) => void): (args: T) => void;
    declare function plain(handler: (args: { headers: string }) => void): void;
    + export const list: (args: { headers: string; query: string }) => void = guarded((args) => { args.query; });
    + plain((args) => { args.query; });         # breaks [missing-member]
    """,
    "a dependency adds to a namespace package with a module of its name": """
    #- pyproject.toml
    [project]
    dependencies = ["zoo-core"]
    #- src/zoo/zoo.py
    #- src/zoo/pens/__init__.py
    #- src/zoo/pens/plan.py
    + from zoo.core.keys import load
    + from zoo.pens.gone import save            # breaks [missing-module]
    """,
    "another crate's macro defines the name that it is given": CRATE
    + """
    [dependencies]
    patterns = "1"
    #- src/lib.rs
    use patterns::static_regex;
    + fn run() {
    +     static_regex!(LINK, "a");
    +     LINK.is_match("a");
    +     assert_eq!(LIMIT, 1);                 # breaks [missing-name]
    + }
    """,
    "a slice's last item, and a trait's namesake of a method": CRATE
    + """
    #- src/lib.rs
    use ratatui::Styled;
    pub struct Axis;
    impl Axis { pub fn style(self, style: u8) -> Axis { self } pub fn title(&self, text: u8) {} }
    impl Styled for Axis { fn style(&self) -> u8 { 1 } }
    + fn last(all: &Vec<Axis>) -> (&Axis, &[Axis]) { all.split_last().unwrap() }
    + fn run(axis: &Axis) { axis.style(); }
    + fn fail(axis: &Axis) { axis.title(); }    # breaks [missing-argument]
    """,
    "an attribute macro defines a type with its function's name": CRATE
    + """
    #- src/joins.rs
    #[diesel::dsl::auto_type]
    pub fn with_keeper() -> u8 { 1 }
    pub fn plain() -> u8 { 1 }
    #- src/lib.rs
    mod joins;
    use crate::joins::{plain, with_keeper};
    + fn run() { let join: with_keeper = with_keeper(); }
    + fn make() { joins::with_keeper::default(); }
    + fn fail() { let join: plain = plain(); }    # breaks [missing-name]
    """,
    "a namespace package has a namesake of a standard module": """
    #- plugins/types.py
    KINDS = 1
    #- app.py
    import plugins.play
    #- plugins/play.py
    + from types import SimpleNamespace
    + from plugins.types import SIZES           # breaks [missing-name]
    """,
    "the base gets away with the name at the start of a longer chain": """
    #- admin.js
    export const one = 1;
    #- keys.js
    import lodash from "lodash";
    import admin from "./admin";
    export function bind() {
      const own = lodash(admin.Browser);
    +   admin.Browser.Events.trigger(own);
    }
    + import { two } from "./admin";            # breaks [missing-name]
    + console.log(two);                         # breaks [missing-name]
    """,
    "a file that no build takes has its own methods": """
    #- go.mod
    module example.com/zoo
    #- plugin/main.go
    //go:build ignore

    package main
    type Plugin struct{}
    func (p *Plugin) Name() string { return "a" }
    + func run(p *Plugin) string { return p.Name() }
    + func fail(p *Plugin) string { return p.Title() }    // breaks [missing-member]
    """,
    "a plugin imports the package that it is named after": """
    #- plugins/titlecase.py
    + from titlecase import titlecase
    + def run(): return titlecase("a")
    + run(1)                                    # breaks [surplus-argument]
    """,
    "an unknown macro publishes its function, and defines a mock beside a glob": CRATE
    + """
    #- src/functions.rs
    diesel::define_sql_function!(fn lower(x: u8) -> u8;);
    #- src/plain.rs
    fn own() {}
    #- src/lib.rs
    mod functions;
    mod plain;
    + fn run() { functions::lower(1); }
    + fn fail() { plain::own(); }               # breaks [not-visible]
    trait Source { fn read(&self); }
    mod tests {
        use super::*;
        mockall::mock! { Source {} impl Source for Source { fn read(&self); } }
    +     fn make() -> Vec<MockSource> { vec![MockSource::new()] }
    }
    """,
    "a base that cannot be read has a static namesake of a method": """
    #- key.js
    const { Model } = require("sequelize");
    class Key extends Model { update(values) {} }
    class Plain { update(values) {} }
    + Key.update({});
    + Plain.update({});                         # breaks [needs-instance]
    """,
    "a class keeps its own members after a test of what it derives from": """
    #- users.py
    class Base:
        def __init__(self): ...
    class User:
        def __init__(self): ...
        @classmethod
        def find(cls): ...
    assert issubclass(User, Base)
    + User.find()
    + def later(): User.find()
    + Base.find()                               # breaks [missing-member]
    """,
    "a part of an intersection that cannot be read adds to a member": """
    #- request.ts
    import { Request } from "fastify";
    interface State { user: number }
    type WithSession = Request & { session: State };
    + export function end(request: WithSession) { request.session.destroy(); }
    + export function fail(request: { session: State }) { request.session.destroy(); }    # breaks [missing-member]
    """,
    "a library's static import has another overload, and a list has two of one name": """
    #- zoo/Rules.java
    package zoo;
    public class Rules { public static int not(Rules rule) { return 1; } }
    #- zoo/Check.java
    package zoo;
    import static zoo.Rules.*;
    import static org.hamcrest.Matchers.*;
    abstract class Check implements java.util.List<Object> {
    +     void run() { not("a"); }
    +     void fail() { Rules.not("a"); }       // breaks [wrong-type]
    +     @Override public java.util.ListIterator<Object> listIterator(int index) { return null; }
    }
    """,
    "a directive above a child takes the only error that its element gets": """
    #- help.tsx
    export function Help(props: { children: null }) { return null; }
    #- page.tsx
    import { Help } from "./help";
    + export const excused = <Help side="top">
    +   {/* @ts-expect-error */}
    +   <b />
    + </Help>;
    + export const wrong = <Help side="top" children={null} />;     # breaks [unknown-field]
    """,
    "an accumulator has the type that its callback declares": """
    #- rules.ts
    export const loose = (all: string[]) => all.reduce((sum: any, text: string) => sum, {});
    export const plain = (all: string[]) => ({});
    #- list.ts
    import { loose, plain } from "./rules";
    + export const named: { first: string } = loose([]);
    + export const wrong: { first: string } = plain([]);      # breaks [missing-field]
    """,
    "a variable that fails a test which its type always passes fits anything": """
    #- rows.ts
    export interface Row { id: string }
    export class Batch { size = 0 }
    export function show(row: Row) {}
    #- page.ts
    import { Batch, Row, show } from "./rows";
    + export function list(rows: Row[]) {
    +   if (Array.isArray(rows)) return;
    +   show(rows);
    + }
    + export function batch(batch: Batch) {
    +   if (!(batch instanceof Batch)) show(batch);
    + }
    + export function wrong(rows: Row[]) {
    +   show(rows);                             # breaks [missing-field]
    + }
    """,
    "a build adds to a package the files that git ignores": """
    #- go.mod
    module zoo
    #- .gitignore
    api/generated_*.go
    #- api/root.go
    package api
    type Root struct{}
    + func (r Root) Merge(input MergeInput) { r.generated() }
    #- main.go
    package main
    import "zoo/api"
    var root api.Root
    + var input api.MergeInput
    + var wrong MergeInput                      // breaks [missing-name]
    """,
    "a constructor calls another after its own statements": """
    #- zoo/Base.java
    package zoo;
    class Base { Base(int size) {} }
    #- zoo/Pen.java
    package zoo;
    class Pen extends Base {
        Pen(int size) { super(size); }
    +     Pen(String text) {
    +         int size = text.length();
    +         this(size);
    +     }
    +     Pen(long size) {
    +         int small = (int) size;
    +         super(small, small);              // breaks [surplus-argument]
    +     }
    }
    """,
    "an annotation that is never run may name anything": """
    #- quoted.py
    import os
    + def first(process: "Process") -> list["Process"]: ...
    + def second(process: Process): ...         # breaks [missing-name]
    #- deferred.py
    from __future__ import annotations
    + def third(size: list[Size]) -> Size:
    +     return Size()                         # breaks [missing-name]
    """,
    "a dataclass of pydantic's takes other keywords unless it forbids them": """
    #- entities.py
    from pydantic import ConfigDict
    from pydantic.dataclasses import dataclass
    @dataclass(config=ConfigDict(extra="allow"))
    class Open:
        name: str
    @dataclass
    class Plain:
        name: str
    @dataclass(config=ConfigDict(extra="forbid"))
    class Closed:
        name: str
    + Open("a", token=1).token
    + Plain("a", token=1)
    + Closed("a", token=1)                      # breaks [unknown-keyword]
    + Plain()                                   # breaks [missing-argument]
    """,
    "the grammar groups an assertion and a tag's type wrongly": """
    #- tsconfig.json
    {"compilerOptions": {"strict": true}}
    #- types.ts
    export interface Props { size: number; rows?: string[]; close?: () => void }
    export function mark(isLast: boolean) {}
    #- page.ts
    import styled from "styled-components";
    import { Props, mark } from "./types";
    + export const Ring = styled.div<Props>`width: 1px;`;
    + export const last = (at: number, props: Props) => mark(at === props.rows!.length - 1);
    + export const first = (props: Props) => [props.rows![0], props.close!(), !props.rows!.length];
    + export const wrong = (props: Props) => mark(props.rows!.length - 1);      # breaks [wrong-type]
    """,
    "a test for an array gives a value an array's members": """
    #- rules.ts
    export interface Rule { name: string }
    + export const any = (rule: Rule) => Array.isArray(rule) && rule.length > 0;
    + export const wrong = (rule: Rule) => rule.length;                         # breaks [missing-member]
    """,
    "no compiler reads a skipped declaration file": """
    #- tsconfig.json
    {"compilerOptions": {"skipLibCheck": true}}
    #- src/types.d.ts
    + import { Network } from "./network";
    export {};
    #- src/main.ts
    + import "./network";                       # breaks [missing-module]
    export {};
    """,
    "a case of a switch gives a lambda": """
    #- zoo/Serde.java
    package zoo;
    import java.util.function.UnaryOperator;
    class Serde {
        interface Serializer { int size(String text); }
    +     Serializer of(int kind) { return switch (kind) { case ONE -> input -> input.length(); default -> null; }; }
    +     UnaryOperator<String> same() { return UnaryOperator.identity(); }
    +     Serializer wrong() { return "a"; }        // breaks [wrong-type]
        static final int ONE = 1;
    }
    """,
    "code adds names to the built-ins, and a named tuple's fields may be unread": """
    #- setup.py
    import builtins, gettext
    gettext.install("zoo")
    builtins.__dict__["T"] = str
    #- page.py
    from typing import NamedTuple
    Pair = NamedTuple("Pair", left=int)
    + print(_("a"), T("a"), Pair(1))
    + print(TT("a"))                            # breaks [missing-name]
    """,
    "arguments of several types, and a reference to overloads": """
    #- Zoo.java
    import java.util.*;
    interface Animal { Animal mate(); }
    class Cat implements Animal { public Animal mate() { return this; } }
    class Dog implements Animal { public Animal mate() { return this; } }
    class Zoo {
      Cat feed(Cat cat) { return cat; }
      Dog feed(Dog dog) { return dog; }
      Cat swap(Dog dog) { return null; }
      void keep(List<Dog> dogs) {}
    +   void any() { var one = Map.of(1, new Cat(), 2, new Dog()).get(1); one = one.mate(); }
    +   void cats() { var one = Map.of(1, new Cat(), 2, new Cat()).get(1); one = one.mate(); }  # breaks [wrong-type]
    +   void fed(List<Dog> dogs) { keep(dogs.stream().map(this::feed).toList()); }
    +   void swapped(List<Dog> dogs) { keep(dogs.stream().map(this::swap).toList()); }  # breaks [wrong-type]
    }
    """,
    "an attribute macro may change a function's result": CRATE
    + """
    [dependencies]
    bon = "3"
    #- src/lib.rs
    pub struct Issue;
    #[bon::builder]
    pub fn issue() -> Issue { Issue }
    pub fn plain() -> Issue { Issue }
    + fn run() { issue().call(); }
    + fn fail() { plain().call(); }             # breaks [missing-member]
    """,
    "a loader gives an AMD module or a script its exports": """
    #- admin.js
    define(["a"], function (a) { require("b"); return window.admin; });
    #- legacy.js
    var legacy = {};
    #- plain.js
    export const one = 1;
    #- keys.js
    + import admin from "./admin";
    + import legacy from "./legacy";
    + import plain from "./plain";              # breaks [missing-name]
    + console.log(admin, legacy);
    + console.log(plain);                       # breaks [missing-name]
    """,
}


@pytest.mark.parametrize("title", SAMPLES)
def test_valid_idiom(title):
    check_review(SAMPLES[title])
