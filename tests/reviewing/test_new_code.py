"""Lines that the change writes are checked against what they use, also where that has not changed."""

import pytest

from reviewbot.hosts.markers import key_of
from reviewbot.resolve.graph.graph import Graph
from reviewbot.reviewing.fixes.offering import offer_fixes
from reviewbot.reviewing.model import Anchor, Review
from reviewbot.reviewing.selection import worth_a_comment
from reviewbot.reviewing.spelling import timeless
from tests.support.memory import MemoryFiles
from tests.support.reviews import analyse_texts, check_review, check_whole_review

STORE = """
        #- zoo/__init__.py
        #- zoo/store.py
        class Store:
            def __init__(self, db, *, site=None):
                self.db = db
            def save(self, item): ...
            @property
            def size(self):
                return 1
"""


def test_python_sites_are_checked_with_every_rule():
    check_review(f"""{STORE}
        #- zoo/job.py
        from zoo.store import Store
        + from zoo.store import Shop          # breaks [missing-name]: which `zoo/store.py` does not have
        + import zoo.shed                     # breaks [missing-module]: which does not exist
        def sweep(db):
        -     store = Store(db)
        +     store = Store(db, keeper=None)  # breaks [unknown-keyword]: which `Store.__init__` does not take
        +     store.save()                    # breaks [missing-argument]: passes no `item`, which is required
        +     store.save(1, 2)                # breaks [surplus-argument]: more than `Store.save` takes
        +     store.safe(1)                   # breaks [missing-member]: which `Store` does not have
        +     store.size = 2                  # breaks [read-only]: which is read-only
        +     store.size()                    # breaks [not-callable]
        +     json.dumps(1)                   # breaks [missing-name]
        +     store.save(item=1)              # nothing
    """)


def test_a_call_is_written_when_only_a_line_of_its_arguments_is():
    check_review(f"""{STORE}
        #- zoo/job.py
        from zoo.store import Store
        Store(  # breaks [missing-argument]
        -     1,
            site=2,
        )
        Store(  # breaks [unknown-keyword]
            1,
        +     keeper=2,
        )
    """)


def test_a_fault_of_the_base_is_not_blamed_when_it_is_reformatted_or_moved():
    check_review(f"""{STORE}
        #- zoo/old.py -> zoo/new.py
        from zoo.store import Store
        def first(db):
        -     Store(db, keeper=1)
        +     Store(
        +         db, keeper=2)
        -     Store(db).save()
        -     Store(db, owner=1)
        +     Store(db, owner=1, guard=2)  # breaks [unknown-keyword]
        #- zoo/other.py
        from zoo.store import Store
        + def second(database):
        +     Store(database).save()
    """)


def test_a_copy_of_an_invalid_call_is_blamed_but_a_name_that_the_base_does_without_is_not():
    check_review(f"""{STORE}
        #- zoo/job.py
        from zoo.store import Store
        def first(db):
            Store(db, keeper=1).flush()
        #- zoo/other.py
        + from zoo.store import Store
        + Store(1, keeper=1)  # breaks [unknown-keyword]
        + Store(1).flush()
    """)


VALID = {
    "mixin": "class Paged:\n    def page(self): return self.request",
    "set by name": "s = Store(1)\npatch(s, 'extra', 1)\ndef read(store: Store): return store.extra",
    "silenced": "Store(1, keeper=1)  # type: ignore",
    "setter": "class A:\n    @property\n    def s(self) -> Store: ...\n    @s.setter\n    def s(self, new): ...",
    "borrowed method": "class Fake:\n    save = Store.save\nFake().save(1)",
    "wider override": "class Big(Store):\n    def save(self, item, fast=0): ...\ndef go(s: Store): s.save(1, fast=1)",
    "replaced property": "Store.size = 3",
    "no ABCMeta": "import abc\nclass A(Store):\n    @abc.abstractmethod\n    def run(self): ...\nA(1)",
    "narrowed": "from lib import Failure\ndef go(s: Store | Failure):\n    assert isinstance(s, (Store, Failure))\n"
    "    if isinstance(s, Store): return\n    s.check()",
    "folder named after a library": "from alembic import op\nfrom alembic.config import Config",
    "package off the path": "from setuptools import setup\nimport setuptools.command",
    "built module": "from zoo._speedups import fast",
}


@pytest.mark.parametrize("text", VALID.values(), ids=VALID)
def test_valid_python_is_no_break(text):
    base = {
        "zoo/__init__.py": "",
        "zoo/store.py": "class Store:\n    def __init__(self, db): ...\n    def save(self, item): ...\n"
        "    @property\n    def size(self): return 1\n",
        "alembic/env.py": "",
        "recipes/setuptools/__init__.py": "",
        "Makefile": "zoo/_speedups.so:\n",
    }
    head = base | {"zoo/job.py": f"from zoo.store import Store\nfrom lib import patch\n{text}\nStore()\n"}
    broken = [finding.code for finding in analyse_texts(base, head).findings if finding.verdict == "breaks"]
    assert broken == ["Store()"]


def test_a_test_may_patch_a_function_pass_a_double_or_use_the_fixture_of_a_plugin():
    check_review(f"""{STORE}
        #- tests/test_store.py
        + from unittest import mock
        + import zoo.store
        + class FakeStore:
        +     saved = []
        + def check(store: zoo.store.Store):
        +     assert store.saved
        + def test_save(browser):
        +     mock.patch("zoo.store.open")
        +     with mock.patch("zoo.store.Store.save"):
        +         zoo.store.Store(1).save()
    """)


def test_a_script_that_gets_names_from_elsewhere_may_use_more():
    check_review("""
        #- conf.py
        tags.add(1)
        + app.run()
        #- tool.py
        print(1)
        + app.run()  # breaks [missing-name]
    """)


def test_javascript_imports_and_members_are_checked_but_globals_and_mixins_are_not():
    check_review("""
        #- cart.js
        import lib from "lib";
        export class Cart { add() {} }
        export const events = { emit() {} };
        #- page.js
        import { Cart } from "./cart.js";
        + import { total } from "./cart.js";  // breaks [missing-name]
        + import { tax } from "./tax.js";     // breaks [missing-module]
        + total();                            // breaks [missing-name]
        + new Cart().addd();                  // breaks [missing-member]
        + new Cart().emit();
        + jQuery("a");
    """)


def test_new_declarations_are_checked_where_a_compiler_would():
    check_review("""
        #- src/Shape.java
        public interface Shape { int area(); }
        #- src/Dot.java
        + import com.acme.generated.Proto;
        + public class Dot implements Shape {  // breaks [unimplemented]
        +     @Override public int aera() { return 0; }  // breaks [override-left-behind]: no base has such a member
        +     Generated made;
        + }
        #- src/Box.java
        + public class Box implements Shape {
        +     @Override public int area() { return new Box().area(1); }  // breaks [surplus-argument]
        + }
    """)


def test_typescript_functions_and_enums_have_their_built_in_members():
    check_review("""
        #- kinds.ts
        export enum Kind { Big = "big" }
        export interface Render { (options: unknown): void; cached: boolean }
        export interface Props { size: number }
        #- use.ts
        import { Kind, Props, Render } from "./kinds";
        + export function draw(kind: Kind, render: Render, props: Props) {
        +     kind.startsWith("b");
        +     render.bind(null);
        +     render({ twice() { return this.size * 2; } });
        +     Kind.Small;  // breaks [missing-member]
        +     props.sise;  // breaks [missing-member]
        + }
    """)


def test_each_fault_has_a_comment_on_its_own_line_which_keeps_its_key_when_it_moves():
    def comments(padding):
        base = {"pay.py": "def charge(card): ...\n", "job.py": "import pay\ndef run():\n    pass\n"}
        body = f"import pay\ndef run():\n{padding}    pay.charge()\n    pay.charge(1, tip=2)\n"
        analysis = analyse_texts(base, base | {"job.py": body})
        return worth_a_comment(Review(base="", head=None, changes=analysis.changes, findings=analysis.findings))

    first, moved = comments(""), comments("    print(1)\n")
    assert [impact.change.anchor for impact in moved] == [Anchor("job.py", 4), Anchor("job.py", 5)]
    assert [*map(key_of, first)] == [*map(key_of, moved)]
    assert len({*map(key_of, first)}) == 2


@pytest.mark.parametrize(
    ("reason", "expected"),
    [
        ("passes a value that no longer fits `now`", "passes a value that does not fit `now`"),
        ("uses `a`, which no longer matches", "uses `a`, which does not match"),
        ("uses `a`, which is no longer visible from here", "uses `a`, which is not visible from here"),
    ],
)
def test_a_reason_for_new_code_speaks_of_no_change(reason, expected):
    assert timeless(reason) == expected


@pytest.mark.parametrize(
    ("written", "suggested"),
    [
        ("pay.charge(1, curency=2)", ["currency"]),
        ("pay.chrage(1)", ["charge"]),
        ("pay.Card().expierd()", ["expired"]),
        ("from pay import chrage\nchrage(1)", ["charge", "charge"]),
        ("pay.charge(1, colour=2)", []),
        ("pay.chrage()", []),
    ],
)
def test_a_near_name_is_suggested_if_it_makes_the_line_valid(written, suggested):
    library = "def charge(card, currency=0): ...\nclass Card:\n    def expired(self): ...\n"
    base = {"pay.py": library, "job.py": "import pay\n"}
    head = base | {"job.py": f"import pay\n{written}\n"}
    analysis = analyse_texts(base, head)
    assert analysis.findings
    fixes = offer_fixes(analysis, lambda texts: Graph(MemoryFiles(head | {"job.py": texts["job.py"].decode()})))
    assert [edit.text for fix in fixes for edit in fix.edits] == suggested
    assert not any(fix.safe for fix in fixes)


def test_no_one_of_several_possible_types_fixes_a_type_argument():
    check_review("""
        #- atom.ts
        export interface Atom<V> { read: () => V }
        export interface Writable<V> extends Atom<V> { write: (value: V) => void }
        export function split(all: Atom<string>): Atom<Atom<number>>
        export function split(all: Atom<number>): Atom<Writable<number>>
        export function split(all: any): any { return all }
        export function get<V>(atom: Atom<V>): V { return atom.read() }
        export function set<V>(atom: Writable<V>, value: V) {}
        #- use.ts
        import { made } from 'outside'
        import { Atom, get, set, split } from './atom'
        export function run(fixed: Atom<Atom<number>>) {
        +   set(get(split(made)), 2)  // nothing
        +   set(get(fixed), 2)        // breaks [missing-field]
        }
    """)


def test_a_member_of_an_intersected_union_has_the_type_of_any_option():
    check_review("""
        #- shapes.ts
        type Base = { id: string }
        type Box = Base & { kind: 'box' }
        type Line = Base & Readonly<{ kind: 'line' }>
        type Live<T> = T & { gone: false }
        type Kind = Live<Box | Line>['kind']
        function draw(options: { kind: 'line' }) {}
        + export function guess(): Kind { return 'line' }      // nothing
        + export function first(): Kind { return 'box' }       // nothing
        + export function wrong(): Box['kind'] { return 'line' }  // breaks [wrong-type]
        + export const show = (it: { kind: Kind }) => it.kind === 'line' && draw({ kind: it.kind })  // nothing
    """)


def test_types_are_not_checked_in_new_lines_of_a_file_that_the_compiler_is_kept_from():
    check_review("""
        #- tsconfig.json
        { "include": ["src"], "exclude": ["src/**/__tests__", "**/*.spec.ts"] }
        #- tsconfig.spec.json
        { "include": ["src/**/*.spec.ts"] }
        #- src/bill.ts
        export interface Bill { id: number; total: number }
        #- src/__tests__/bill.ts
        import { Bill } from '../bill'
        + import { pay } from '../bill'                    // breaks [missing-name]
        + export const bill = (): Bill => ({ id: 1 })      // nothing
        #- src/bill.spec.ts
        import { Bill } from './bill'
        + export const bill = (): Bill => ({ id: 1 })      // breaks [missing-field]
    """)


def test_names_that_one_module_lacks_share_a_comment(repo):
    review = check_whole_review(repo, """
        #- shop.ts
        export interface Bill { id: number }
        #- till.ts
        + import { Item, Place } from './shop'      // breaks [missing-name]
        + export let item: Item                     // breaks [missing-name]
        + export let place: Place                   // breaks [missing-name]
    """)  # fmt: skip
    assert len(worth_a_comment(review)) == 1


def test_python_that_only_looks_wrong_is_not_blamed():
    analysis = check_review("""
        #- app.py
        from zope.interface import Interface
        try:
            from flask_dance import Consumer
        except ImportError:
            Consumer = BaseException
        class Login(Consumer):
            pass
        class Clock:
            def start():
                return 1
        class Users(Interface):
            def find(name):
                'Return the user.'
        class SortedMixin:
            def __init__(self):
                self.order = []
        +     def rows(self):
        +         return self.unsorted_rows()
        + def run(users: Users):
        +     return Login(provider="a"), Clock.start(), users.find("a")
        + Clock.start(1)        # breaks [surplus-argument]
    """)
    assert len(analysis.findings) == 1


def test_overloads_that_differ_by_a_literal_may_each_give_the_result():
    analysis = check_review("""
        #- app.py
        from enum import Enum
        from typing import Literal, overload
        class Sort(Enum):
            TEXT = 1
            NUMBER = 2
        class Text:
            def __init__(self): self.words = []
        class Number:
            def __init__(self): self.least = 0
        @overload
        def find(sort: Literal[Sort.TEXT]) -> Text: ...
        @overload
        def find(sort: Literal[Sort.NUMBER]) -> Number: ...
        def find(sort): ...
        + least = find(Sort.NUMBER).least
    """)
    assert not analysis.findings


def test_super_and_a_member_that_an_outside_type_may_replace_prove_nothing():
    analysis = check_review("""
        #- a.ts
        import { Outside } from 'outside'
        interface Own { size: string }
        function grow(by: number) {}
        class Base { static make(size: number) {} make() {} }
        + export function f(props: Omit<Own, keyof Outside> & Outside) { grow(props.size) }
        + export class Sub extends Base { make() { super.make() } static make(size: number) { super.make(size) } }
        + export function g(props: Own) { grow(props.size) }    // breaks [wrong-type]
    """)
    assert len(analysis.findings) == 1


VALID = {
    "a component as a type": """
        #- List.svelte
        <script lang="ts">export function refresh() {}</script>
        #- Page.svelte
        <script lang="ts">
        import List from './List.svelte'
        + let list: List
        </script>
    """,
    "a prop with a default": """
        #- tsconfig.json
        { "compilerOptions": { "strict": true } }
        #- Table.vue
        <script setup lang="ts">
        interface Props { shown?: { id: boolean } }
        const props = withDefaults(defineProps<Props>(), { shown: () => ({ id: true }) })
        + const hasId = props.shown.id
        </script>
    """,
    "a type that a comment declares": """
        #- entries.mjs
        /** @typedef {{ name: string }} Entry */
        export const all = []
        #- use.ts
        + import { Entry } from './entries.mjs'
        + export let first: Entry
    """,
    "a test's sample": """
        #- shop.ts
        export function pay() {}
        #- __testfixtures__/before.ts
        + import { pay } from '../shop'
        + export function run() { pay(1) }
    """,
    "a variable named using": """
        #- a.tsx
        export function Row(on: boolean) {
        +   const using = on
        +   return cx({ a: using && on }, using ? <b /> : null)
        }
        function cx(...parts: any[]) {}
    """,
}


@pytest.mark.parametrize("title", VALID)
def test_valid_new_code_has_no_finding_or_gap(title):
    analysis = check_review(VALID[title])
    assert analysis.changes
    assert not analysis.gaps


def test_a_class_has_the_members_of_every_class():
    check_review("""
        #- mail.ts
        export class Mailer {}
        + log(Mailer.name, Mailer.length);
        + log(Mailer.title);                    # breaks [missing-member]
        + log(new Mailer().name);               # breaks [missing-member]
    """)


def test_a_state_made_by_a_function_of_unknown_result_is_no_function():
    check_review("""
        #- view.tsx
        import { useState } from "react";
        function show(isWide: boolean) {}
        export function View() {
            const [stored] = useState(() => JSON.parse(read()));
            const [text] = useState(() => "wide");
        +     show(stored);
        +     show(text);                       # breaks [wrong-type]
        }
    """)


def test_javascript_may_call_a_module_on_another_receiver_and_replace_an_empty_object():
    check_review("""
        #- action.js
        module.exports = {
          async run() {
        +     return this.incomingRequest;
          },
        };
        #- view.jsx
        import { useState } from "react";
        export function View() {
          const [chosen] = useState({});
        +   chosen.eachChosenItem();
        }
    """)


def test_the_keys_of_a_named_map_are_no_fields():
    check_review("""
        #- go.mod
        module zoo
        #- roles.go
        package zoo
        const Keeper = "keeper"
        type Staff map[string]int
        type Crew Staff
        type Pen struct{ Staff }
        #- plan.go
        package zoo
        func plan(role string) {
        +     use(Staff{Keeper: 1, role: 2}, Crew{Keeper: 1})
        +     use(Pen{Keeper: 1})               # breaks [missing-member]
        }
        func use(all ...any) {}
    """)


def test_a_literal_may_set_a_field_once_for_each_build():
    check_review("""
        #- Cargo.toml
        [package]
        name = "zoo"
        edition = "2021"
        #- src/lib.rs
        struct Build { mode: u8 }
        + fn chosen() -> Build { Build { #[cfg(test)] mode: 1, #[cfg(not(test))] mode: 2 } }
        + fn twice() -> Build { Build { mode: 1, mode: 2 } }    # breaks [duplicate-argument]
    """)


def test_a_collection_with_no_declared_type_may_hold_more_than_it_started_with():
    check_review(f"""{STORE}
        #- zoo/job.py
        from zoo.store import Store
        def run(other, declared: list[Store]):
            named, listed = {{"own": Store(1)}}, [Store(1)]
            named["other"] = other
            listed.append(other)
        +     named.get("other").close()
        +     named["other"].close()
        +     for each in listed: each.close()
        +     for each in declared: each.close()    # breaks [missing-member]
    """)
