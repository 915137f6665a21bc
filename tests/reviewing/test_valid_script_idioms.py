"""Valid TypeScript and JavaScript that resembles a fault. Each sample has a real fault of the same sort too."""

import pytest

from tests.support.reviews import check_review

PETS = """
    #- pets.ts
    class Pet { name = ""; isDog(): this is Dog { return true; } }
    class Dog extends Pet { bark() {} }
    const allDogs = (pets: Pet[]): pets is Dog[] => true;
"""
SAMPLES = {
    "a union becomes an enum": """
    #- size.ts
    - export type Size = "s" | "m";
    + export enum Size { S = "s", M = "m" }
    - export type Box = string;
    + export interface Box { size: Size }
    #- label.ts
    import { Box, Size } from "./size";
    export const loud = (size: Size) => size.toUpperCase();
    export const lost = (box: Box) => box.toUpperCase();  # breaks [missing-member]
    """,
    "a test narrows what is taken apart later": PETS
    + """
    + function a(props: { pet: Pet }) { if (!(props.pet instanceof Dog)) return; const { pet } = props; pet.bark(); }
    + function b(pets: Pet[]) { if (pets[0] instanceof Dog) pets[0].bark(); }
    + function c(pets: Pet[]) { if (pets[0].isDog()) pets[0].bark(); }
    + function d(pets: Pet[]) { if (allDogs(pets)) for (const pet of pets) pet.bark(); }
    + function e(pets: Pet[]) { if (pets.every((pet) => pet.isDog())) pets.forEach((pet) => pet.bark()); }
    + function f(pets: Pet[]) { pets[0].bark(); }  # breaks [missing-member]
    """,
    "a required key is tested for": """
    #- config.js
    - module.exports = { host: "a", port: 1, start() {} };
    + module.exports = { host: "a" };
    #- server.js
    const { port } = require("./config");
    const { start } = require("./config");      # breaks [missing-name]
    console.log(port || 3000);
    """,
    "a file is required if it exists": """
    #- server.js
    const fs = require("fs");
    + require("./lost");                        # breaks [missing-module]
    + if (fs.existsSync("local.js")) { require("./local"); }
    """,
    "another module attaches a function": """
    #- state.js
    module.exports = { ready: false };
    #- boot.js
    const state = require("./state");
    state.log = () => 1;
    function flush() {}
    #- main.js
    const state = require("./state");
    + state.log();
    + state.flush();                            # breaks [missing-name]
    """,
    "a function is replaced": """
    #- read.js
    const { promisify } = require("util");
    function read(done) { done(null, 1); }
    function write(done) { done(null, 1); }
    read = promisify(read);
    + read().then(() => {});
    + write().then(() => {});                   # breaks [no-longer-async]
    """,
    "a jest mock stands for a class": """
    #- player.js
    export class Player { play() {} }
    #- player.test.js
    import { Player } from "./player";
    + Player.mockClear();
    + Player.clearAll();                        # breaks [missing-member]
    """,
    "the change leaves a member to a new base from a library": """
    #- props.ts
    import { HTMLAttributes } from "react";
    - export interface Props { className?: string; size: number }
    + export interface Props extends HTMLAttributes<HTMLElement> { size: number }
    - export interface Boxed extends HTMLAttributes<HTMLElement> { big: boolean; size: number }
    + export interface Boxed extends HTMLAttributes<HTMLElement> { size: number }
    #- view.ts
    import { Boxed, Props } from "./props";
    export const named = (props: Props) => props.className;  # affected
    export const big = (props: Boxed) => props.big;  # likely
    """,
    "a mapped type has more than its parameter's bound": """
    #- rows.ts
    interface User { id: number; name: string }
    function patch<T extends { id: number }>(row: T, changes: Partial<T>) {}
    function fixed(changes: Partial<{ id: number }>) {}
    + export function rename(user: User) { patch(user, { name: "x" }); }
    + fixed({ name: "x" });                     # breaks [unknown-field]
    """,
    "a type leaves out members": """
    #- users.ts
    export interface User { id: number; password: string }
    interface Options { url: string; method: string; [key: string]: unknown }
    class Service { private db = ""; run() {} stop() {} }
    + class Shown implements Omit<User, "password"> { id = 1; }
    + class Blank implements Omit<User, "password"> { name = ""; }  # breaks [unimplemented]
    + const fake: Omit<Service, "stop"> = { run() {} };
    + const idle: Omit<Service, "stop"> = {};   # breaks [missing-field]
    + const none: Omit<Options, "url"> = {};
    """,
    "a declared receiver is given to a literal's method": """
    #- plugins.ts
    interface Context { warn(text: string): void }
    interface Plugin { setup(this: Context): void }
    + export const plugin: Plugin = { setup() { this.warn("x"); } };
    + export const warned = (other: Plugin) => other.warn("x");  # breaks [missing-member]
    """,
    "a component's function becomes global, or goes to a mixin": """
    #- package.json
    { "dependencies": { "vue": "3" } }
    #- main.js
    + app.config.globalProperties.money = (sum) => sum;
    #- mixin.js
    + export default { methods: { load() { return 1; } } };
    #- Price.vue
    <script setup>
    - function money(sum) { return sum; }
    - function date(day) { return day; }
    </script>
    <template>
      {{ money(1) }}                            # affected
      {{ date(1) }}                             # breaks [missing-name]
    </template>
    #- List.vue
    <script>
    + import mixin from "./mixin";
    export default {
    +   mixins: [mixin],
      methods: {
    -     load() { return 1; },
        reload() { return this.load(); },       # affected
      },
    };
    </script>
    """,
    "a later part of a merged object replaces a default": """
    #- log.js
    export class Quiet {
    -   flush() {}
      write() {}
    }
    #- use.js
    import { Quiet } from "./log.js";
    export function run(given) {
      const options = { log: new Quiet(), ...given }, fixed = { log: new Quiet() };
      options.log.flush();                                    // likely [missing-member]: another of the merged objects
      Object.assign({}, fixed, given).log.flush();
      fixed.log.flush();                                      // breaks [missing-member]
    }
    """,
    "a script's collections and placeholders hold more than they start with": """
    #- use.js
    class Cat { constructor() { this.kind = 1; } }
    const store = { cached: false };
    function load() { store.cached ||= Promise.resolve(1); return store.cached; }
    function all(ids) { return [1, 2].reduce(async (done, id) => [...(await done), id], []); }
    + load().then(all);
    + all().then(load);
    + [new Cat()].concat([new Date()])[1].getFullYear();
    + const ready = new Map([["port", 80], ["ready", () => 1]]).get("ready");
    + ready();
    + new Cat().getFullYear();                                // breaks [missing-member]
    """,
    "a standard type stands for more than its stub shows": """
    #- use.ts
    class User { id = 1; go() {} }
    declare function load(): Promise<User>;
    declare function count(): Generator<User, Error>;
    class Pool { constructor(size: number) {} }
    class Lazy { then(ok: (user: User) => void) { ok(new User()); } }
    + class Fake implements Pool {}
    + export const fake = new Fake();
    + export const config: { host: string } = ["a"].reduce<any>((all, key) => all, {});
    + export const like: ArrayLike<string> = { length: 1, 0: "a" };
    + export const later: PromiseLike<User> = { then: (ok, no) => load().then(ok, no) };
    + export async function run() {
    +   (await load().then((user) => user, (error) => error)).message;
    +   count().next().value.message;
    +   (await new Lazy()).go();
    +   (await load().then((user) => user)).message;          // breaks [missing-member]
    + }
    """,
    "a variable is returned where it can only be null": """
    #- use.ts
    + export function text(value: number | null): string | null {
    +   if (value != null) return "some";
    +   return value ?? null;
    + }
    + export function count(): string { return 1; }           // breaks [wrong-type]
    """,
    "a parameter's type is inferred, and may be void": """
    #- modals.ts
    type Props<M> = M extends (props: infer P) => void ? P : never;
    export const opener = <M>(modal: M) => ({ open: (props: Props<M>) => {}, name: (text: string) => {} });
    + const { open, name } = opener((props: void) => {});
    + open();
    + name();                                                 // breaks [missing-argument]
    """,
    "a bundle's module is handed a loader of its own": """
    #- theme.js
    + define("theme", function (require, exports) { exports.css = require("./theme-css"); });
    + require("./absent");                                    // breaks [missing-module]
    """,
    "a method is asked for its own members": """
    #- diff.js
    export class Diff {
      test() {}
    +   cached() { return this.test.hasOwnProperty("result"); }
    +   first() { return this.test.trim(); }                  // breaks [now-a-method]
    }
    """,
    "a script adds to a library's generic interface": """
    #- commands.ts
    + declare namespace Cypress { interface Chainable { logIn(): Chainable<Window> } }
    #- own.ts
    + export namespace Own { export interface Step { next(): Step<Window> } }  // breaks [type-argument-count]
    """,
    "a spy reaches a private member through a cast": """
    #- service.ts
    export class Service { private notify() {} }
    #- service.spec.ts
    import { Service } from "./service";
    const service = new Service();
    + jest.spyOn(service as typeof service & { notify: () => void }, "notify");
    + service.notify();                                       // breaks [not-visible]
    """,
    "an interface gives a class more overloads": """
    #- api.ts
    import { EventEmitter } from "events";
    export interface Plain { on(event: "stop", listener: () => void): this }
    export declare interface Api { on(event: "add", listener: (rows: string[]) => void): this }
    export class Api extends EventEmitter implements Plain {}
    + export const add = (api: Api) => api.on("add", (rows: string[]) => {});
    + export const stop = (api: Plain) => api.on("stop");     // breaks [missing-argument]
    """,
    "declarations stand beside a folder of the same name": """
    #- components.d.ts
    export interface Known {}
    #- components/index.ts
    export default 1;
    #- index.ts
    + import components from "./components";
    + import { absent } from "./components";                  // breaks [missing-name]
    """,
}


@pytest.mark.parametrize("title", SAMPLES)
def test_valid_idiom(title):
    check_review(SAMPLES[title])
