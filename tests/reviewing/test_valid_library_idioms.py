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
}


@pytest.mark.parametrize("title", SAMPLES)
def test_valid_idiom(title):
    check_review(SAMPLES[title])
