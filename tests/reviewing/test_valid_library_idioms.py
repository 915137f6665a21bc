"""Valid uses of libraries and build setups that resemble a fault. Each sample has a real fault of the same sort too."""

import pytest

from tests.reviewing.test_valid_idioms import CRATE
from tests.support.reviews import check_review

SAMPLES = {
    "a nearer config that is not strict reaches a file through imports": """
    #- tsconfig.json
    { "compilerOptions": { "strict": true } }
    #- shop/tsconfig.app.json
    { "extends": "../tsconfig.json", "compilerOptions": { "strict": false }, "include": ["*.d.ts"] }
    #- lib.ts
    export function send(text: string) {}
    + send(null);                               # breaks [wrong-type]
    #- shop/cart.ts
    import { send } from "../lib";
    + send(null);
    """,
    "a log's field has a dotted name": CRATE
    + """
    [dependencies]
    tracing = "0.1"
    #- src/lib.rs
    pub struct Mail { id: u8 }
    + fn sent(mail: Mail) { tracing::info!(mail.size = %mail.id, worker.name = 1, "sent"); }
    + fn lost(mail: Mail) { tracing::info!(mail.size = %mail.size, "lost"); }  # breaks [missing-member]
    """,
    "a macro is exported from a private module of its name": CRATE
    + """
    #- src/lib.rs
    mod listed;
    mod hidden;
    #- src/listed.rs
    #[macro_export]
    macro_rules! listed { () => {}; }
    #- src/hidden.rs
    #- src/main.rs
    fn main() {}
    + use zoo::listed;
    + use zoo::hidden;                          # breaks [not-visible]
    """,
    "neither Spring's Value nor a nested type's annotation makes a constructor": """
    #- Sender.java
    import lombok.*;
    import org.springframework.beans.factory.annotation.Value;
    @Data
    class Sender {
      private final String host;
      @Value("port") private int port;
      @AllArgsConstructor static class State { int sent; }
    +   Sender copy() { return new Sender(host); }
    +   Sender blank() { return new Sender(); }  # breaks [missing-argument]
    }
    """,
    "an anonymous class infers its base's type arguments": """
    #- Queue.java
    interface Message {}
    class Mail implements Message {}
    interface Producer<T extends Message> { void send(T message); }
    class Queue {
    +   Producer<Mail> mails = new Producer<>() {
    +     @Override public void send(Mail mail) {}
    +     @Override public void close() {}      # breaks [override-left-behind]
    +   };
    }
    """,
    "a component's props are one of several shapes": """
    #- package.json
    { "devDependencies": { "svelte-check": "4" } }
    #- Tip.svelte
    <script lang="ts">
      interface Short { text: string; children?: never }
      interface Long { text?: never; children: unknown }
      type Props = Short | Long;
      let { text, children }: Props = $props();
    </script>
    #- Label.svelte
    <script lang="ts">
      let { text }: { text: string } = $props();
    </script>
    #- Page.svelte
    <script lang="ts">
      import Tip from "./Tip.svelte";
      import Label from "./Label.svelte";
    </script>
    + <Tip>Hello</Tip>
    + <Label />                                 # breaks [missing-field]
    """,
    "a variable with no type and no value is assigned in another function": """
    #- bucket.ts
    function count(size: number) {}
    let bucket;
    let fixed: { items: number[]; name: string };
    beforeEach(() => { bucket = { items: [], name: "a" }; });
    + it("a", () => { bucket.items = { id: 1 }; });
    + it("c", () => { count(bucket.name); });
    + it("d", () => { count(fixed.name); });    # breaks [wrong-type]
    + it("b", () => { fixed.items = { id: 1 }; });  # breaks [missing-field]
    """,
    "an enum is indexed and called": """
    #- colours.py
    import enum
    class Labelled(enum.Enum):
        def label(self): ...
    +     @classmethod
    +     def label_of(cls, name): return cls[name].label()
    class Planet(Labelled):
        EARTH = (1, 2)
        def __init__(self, mass, radius): ...
    class Registry:
        def __class_getitem__(cls, key): ...
        def run(self): ...
    + Planet["EARTH"].label()
    + Planet((1, 2)).label()
    + Labelled("Made", "A B").A
    + Registry["a"].run()
    + Planet["EARTH"].label(1)                  # breaks [surplus-argument]
    + Registry.run()                            # breaks [missing-argument]
    """,
    "the runtime gives a class special members": """
    #- box.py
    from dataclasses import dataclass
    @dataclass
    class Box:
        size: int
    + Box.__dataclass_fields__
    + Box.fields                                # breaks [missing-member]
    """,
    "a library copies functions onto a class": """
    #- query.js
    import { extend } from "lodash";
    export class Query { save() {} }
    export class Plain { save() {} }
    extend(Query, { save(query) {} });
    + Query.save(new Query());
    + Plain.save();                             # breaks [needs-instance]
    """,
    "an untyped constant takes the type of its other operand": """
    #- go.mod
    module zoo
    #- events.go
    package zoo
    type Event int64
    const Noisy Event = 1
    const All = 255
    + func mask(more Event) Event { chosen := All &^ Noisy; chosen |= more; return chosen }
    + func name() string { return All &^ Noisy }  # breaks [wrong-type]
    """,
    "Java's collections, collectors and writers have more than their stubs repeat": """
    #- A.java
    import java.io.*;
    import java.util.*;
    import java.util.stream.*;
    class A {
      interface Sized { int size(); }
      interface Weighed { int weight(); }
    + class Names extends ArrayList<String> implements Sized {}
    + class Loads extends ArrayList<String> implements Weighed {}      // breaks [unimplemented]
    + PrintWriter line(PrintWriter out) { return out.append("x"); }
    + TreeMap<String, String> sorted(List<String> all) {
    +   return all.stream().collect(Collectors.toMap(n -> n, n -> n, (a, b) -> a, TreeMap::new));
    + }
    }
    """,
    "Rust slices by a range, and copies or borrows any value": """
    #- src/lib.rs
    use std::{borrow::Borrow, cell::UnsafeCell, ops::Range, pin::Pin, sync::Arc};
    pub struct User { id: u32 }
    + pub fn rest(all: &[User]) -> usize { all.get(1..).unwrap().len() }
    + pub fn page(all: &[User], range: Range<usize>) -> usize { all[range].len() }
    + pub fn name(name: &Arc<str>) -> Arc<str> { name.to_owned() }
    + pub fn pin(user: &Pin<Box<User>>) -> Pin<Box<User>> { user.clone() }
    + pub fn id(user: Arc<User>) -> u32 { let user: &User = user.borrow(); user.id }
    + pub fn raw(cell: &UnsafeCell<User>) -> User { unsafe { cell.get().read() } }
    + pub fn one(all: &[User]) -> usize { all[0].len() }               // breaks [missing-member]
    """,
    "Go names a standard function's type arguments": """
    #- go.mod
    module a
    #- a.go
    package a
    import "slices"
    + func top(ids []int) int { return slices.Max[[]int](ids) }
    + func name(ids []int) string { return slices.Max(ids) }           // breaks [wrong-type]
    """,
}


@pytest.mark.parametrize("title", SAMPLES)
def test_valid_idiom(title):
    check_review(SAMPLES[title])
