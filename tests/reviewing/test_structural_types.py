"""Proofs about TypeScript's unions and computed types."""

import pytest

from tests.support.reviews import check_review

STRICT = """
    #- tsconfig.json
    { "compilerOptions": { "strict": true } }
"""
NULLABLE = """
    #- shop.ts
    export interface Owner { name: string }
    export interface Bill {
    -     owner: Owner;
    +     owner?: Owner;
    }
    - export function find(id: number): Bill { return null!; }
    + export function find(id: number): Bill | undefined { return undefined; }
    - export async function load(): Promise<Bill> { return null!; }
    + export async function load(): Promise<Maybe<Bill>> { return null; }
    export type Maybe<T> = T | null;
    export function greet(owner: Owner) {}
    export function wave(owner?: Owner) {}
"""

SAMPLES = {
    "a value that may now be null": STRICT
    + NULLABLE
    + """
    #- till.ts
    import { Bill, Owner, find, greet, load, wave } from "./shop";
    export function named(bill: Bill) {
        bill.owner.name;                        // breaks [possibly-null]: uses `name` on a value that can now be
        bill.owner.name.trim();                 // breaks [possibly-null]
    }
    export async function found() {
        find(1).owner;                          // breaks [possibly-null]
        const bill = await load();
        bill.owner;                             // breaks [possibly-null]
        find(2)?.owner;
        find(3)!.owner;
    }
    export function passed(bill: Bill) {
        greet(bill.owner);                      // breaks [wrong-type]: `Owner | null or undefined`
    }
    export function optional(bill: Bill) { wave(bill.owner); }
    export function returned({ owner }: Bill): Owner {
        return owner;                           // breaks [wrong-type]
    }
    export function written(bill: Bill): { by: Owner } {
        return { by: bill.owner };              // breaks [wrong-type]
    }
    """,
    "null that the code has ruled out": STRICT
    + NULLABLE
    + """
    #- till.ts
    import { Bill, Owner, find, greet } from "./shop";
    declare function isOwned(bill: Bill): bill is Bill & { owner: Owner };
    declare function sure(value: unknown): asserts value;
    declare function settle(bill: Bill): asserts bill is Required<Bill>;
    declare const nobody: Owner;
    export function early(bill: Bill) { if (!bill.owner) return; bill.owner.name; greet(bill.owner); }
    export function both(bill: Bill) { return bill.owner && bill.owner.name; }
    export function chained(bill: Bill) { return bill.owner?.name === "a" ? bill.owner.name : ""; }
    export function typed(bill: Bill) { if (typeof bill.owner === "object") greet(bill.owner); }
    export function guarded(bill: Bill) { if (isOwned(bill)) bill.owner.name; }
    export function asserted(bill: Bill) { sure(bill.owner); bill.owner.name; }
    export function settled(bill: Bill) { settle(bill); bill.owner.name; }
    export function assigned(bill: Bill) { bill.owner ??= nobody; bill.owner.name; }
    export function defaulted({ owner = nobody }: Bill) { owner.name; greet(owner); }
    export function copied(bill: Bill) { if (bill.owner) { const { owner } = bill; owner.name; } }
    export function required(bill: Required<Bill>) { bill.owner.name; }
    export function joined(bill: Bill & { owner: Owner }) { bill.owner.name; }
    export function otherwise(bill: Bill) { greet(bill.owner ?? nobody); }
    export function replaced() { let bill = find(1); bill = { owner: nobody }; bill.owner; }
    export interface Page extends Bill { isOwned(): this is { owner: Owner } }
    export function itself(page: Page) { if (page.isOwned()) page.owner.name; }
    export function excused(bill: Bill): Owner {
        // @ts-ignore
        return bill.owner;
    }
    """,
    "null where the compiler is not strict": STRICT.replace("true", 'true, "strictNullChecks": false')
    + NULLABLE
    + """
    #- till.ts
    import { Bill, greet } from "./shop";
    export function named(bill: Bill) { bill.owner.name; }
    export function passed(bill: Bill) { greet(bill.owner); }
    """,
    "a parameter that no longer takes null": STRICT
    + """
    #- shop.ts
    - export function pay(note: string | null) {}
    + export function pay(note: string) {}
    - export function fold(total: number | undefined, step: number) {}
    + export function fold(total: number = 0, step: number) {}
    - export function tag(note: unknown) {}
    + export function tag<T>(note: T extends number ? number : undefined) {}
    #- till.ts
    import { fold, pay, tag } from "./shop";
    export function ring(note?: string, other: string | undefined = "") {
        pay(null);                              // breaks [wrong-type]
        pay(other);
        fold(undefined, 1);
        tag(undefined);
    }
    """,
    "a union gains an option": """
    #- shop.ts
    export interface Options {
    -     watched?: string[];
    +     watched?: string[] | "all";
    -     size: number;
    +     size: number | "auto";
    }
    export function grow(size: number) {}
    #- till.ts
    import { Options, grow } from "./shop";
    export function watch(options: Options) {
        const { watched } = options;
        if (!watched) return;
        watched.some((name) => name);           // breaks [not-narrowed]: can now be `'all'`, which lacks it
    }
    export function count(options: Options) { return options.watched?.length; }
    export function listed({ watched }: Options) { if (Array.isArray(watched)) watched.some((name) => name); }
    + export function other({ watched }: Options) { if (watched !== "all") watched?.some((name) => name); }
    export function sized(options: Options) {
        grow(options.size);                     // breaks [wrong-type]
    }
    export function fixed(options: Options) { if (typeof options.size === "number") grow(options.size); }
    """,
    "a union loses a constant": """
    #- shop.ts
    - export type State = "open" | "paid" | "void";
    + export type State = "open" | "paid";
    - export type Action = { type: "add"; count: number } | { type: "drop" } | { type: "clear" };
    + export type Action = { type: "add"; count: number } | { type: "clear" };
    - export type Colour = "red" | "blue" | (string & {});
    + export type Colour = "red" | (string & {});
    export interface Bill { state: State }
    export function send(action: Action) {}
    #- till.ts
    import { Action, Bill, Colour, State, send } from "./shop";
    export function ring(bill: Bill, action: Action, colour: Colour): State {
        if (bill.state === "void") {}           // breaks [wrong-operand]
        if (bill.state === "paid" || colour === "blue") {}
        switch (action.type) {
            case "add": break;
            case "drop": break;                 // breaks [wrong-operand]
        }
        send({ type: "drop" });                 // breaks [wrong-type]
        send({ type: "add", count: 1 });
        bill.state = "void";                    // breaks [wrong-type]
        return "void";                          // breaks [wrong-type]
    }
    """,
    "keys and indexed types": """
    #- shop.ts
    export interface Plugins {
    -     maps: { wrap(): void };
        patches: {
            apply(): void;
    -         undo(): void;
    +         merge(): void;
        };
    +     sets: { wrap(): void };
    }
    export declare function get<K extends keyof Plugins>(key: K): Exclude<Plugins[K], undefined>;
    export declare function put<K extends keyof Plugins>(key: K, plugin: Plugins[K]): void;
    export interface Events {
        open: 1;
    -     shut: 2;
    }
    export declare function emit(name: keyof Events): void;
    #- more.ts
    import "./shop";
    declare module "./shop" { interface Events { shut: 2 } }
    #- till.ts
    import { Plugins, emit, get, put } from "./shop";
    export function ring() {
        get("maps");                            // breaks [wrong-type]
        get("patches").undo();                  // breaks [missing-member]
        get("patches").apply();
        emit("shut");
    }
    export const names: Record<keyof Omit<Plugins, "maps" | "sets">, 1> = { patches: 1 };
    export const others: Record<Exclude<keyof Plugins, "maps" | "sets">, 1> = { patches: 1 };
    export const kept: Record<Exclude<keyof Plugins, "maps">, 1> = { patches: 1 };     // breaks [missing-field]: `sets`
    export function install(patches: { apply(): void; undo(): void }) {
        put("patches", patches);                // breaks [missing-field]: `merge`
    }
    """,
    "the keys of a variable's type": """
    #- shop.ts
    const plugins: {
    -     maps?: { wrap(): void };
        patches?: { apply(): void };
    } = {};
    type Plugins = typeof plugins;
    export declare function has<K extends keyof Plugins>(key: K): boolean;
    #- till.ts
    import { has } from "./shop";
    export function ring() {
        has("maps");                            // breaks [wrong-type]
        has("patches");
    }
    """,
    "a conditional type chosen by a constant": """
    #- shop.ts
    export type Options = { secure?: boolean; domain?: string };
    + type Limits<Name> = Name extends `__Host-${string}` ? Options & { secure: true; domain?: never } : Options;
    - export function bake(name: string, options: Options) {}
    + export function bake<Name extends string>(name: Name, options: Limits<Name>) {}
    #- till.ts
    import { bake } from "./shop";
    export function ring(name: string) {
        bake("__Host-a", {});                               // breaks [missing-field]: `secure`
        bake("__Host-a", { secure: false });                // breaks [wrong-type]
        bake("__Host-a", { secure: true, domain: "a" });    // breaks [wrong-type]
        bake("__Host-a", { secure: true });
        bake("plain", { domain: "a" });
        bake(name, {});
    }
    """,
    "what a promise or an array holds": """
    #- shop.ts
    export interface Bill { total: number }
    export interface Line { price: number }
    export class Query<T> {
    -     async run(): Promise<void> {}
    +     async run(): Promise<T | undefined> { return undefined; }
    }
    - export declare function list(): Promise<Bill[]>;
    + export declare function list(): Promise<Line[]>;
    - export declare function open(): Promise<Bill>;
    + export declare function open(): Promise<Bill & Line>;
    - export declare function add(bills: Bill[]): void;
    + export declare function add(lines: Line[]): void;
    #- till.ts
    import { Bill, Query, add, list, open } from "./shop";
    export async function run<R>(query: Query<R>): Promise<void> {
        return query.run();                     // breaks [wrong-type]
    }
    export async function waited<R>(query: Query<R>): Promise<void> { await query.run(); }
    export function bills(): Promise<Bill[]> {
        return list();                          // breaks [missing-field]: `total`
    }
    export async function bill(): Promise<Bill> { return open(); }
    export function ring(bill: Bill, all: Bill[]) {
        add(all);                               // breaks [missing-field]: `price`
        add([bill]);                            // breaks [missing-field]: `price`
        add([]);
    }
    """,
    "places that take more than they seem to": STRICT
    + """
    #- shop.tsx
    import { Component } from "react";
    export interface Bill { total: number }
    + export class Till { last?: Bill = undefined }
    + export class Frame extends Component<{ retry: boolean }> { constructor(props: { size?: 1 }) { super(props); } }
    + export const frame = <Frame retry={true} />;
    + declare function count(all: unknown[]): number;
    + export const methods = { size() { return count(this); } } as any;
    + declare function keep<T>(value: T): T;
    + keep({ inner: { size: 1 } }).inner.size = 2;
    + export class Price { get cents(): number { return 1; } set cents(value: number | string) {} }
    + export function reset(price: Price) { price.cents = "0"; }
    + declare function isNamed(value: unknown): value is { name: string };
    + declare function pay(bill: Bill): Promise<string>;
    + export function named(bill: Bill | { total: 1 }) { if (isNamed(bill)) pay(bill); }
    + type Filled<T, K extends keyof T> = T & { [key in K]: {} };
    + declare function filled(): Filled<{ bill?: Bill }, "bill">;
    + export const total = () => pay(filled().bill);
    + declare function lists(): { items: any[] }[];
    + export const first = () => pay(lists().flatMap((list) => list.items)[0]);
    + interface Later<T> { then(next: (value: T) => void): void }
    + declare function later<T>(): Later<T>;
    + export async function done(): Promise<void> { return later<void>(); }
    + export async function paid(): Promise<Bill> { return later<Bill>(); }
    + declare function byNumber(): Record<number, Bill>;
    + export function byName(): Record<string, Bill> { return byNumber(); }
    + declare class Store<T> { constructor(first: T); set<K extends keyof T>(key: K, value: T[K]): void }
    + new Store({ mode: "dark" }).set("mode", "light");
    + enum Unit { Cent = "cent" }
    + export function loud(unit: Unit | "each") { return unit.toUpperCase(); }
    #- globals.d.ts
    + declare namespace Cypress { interface Chainable { logIn(): Chainable<string> } }
    """,
    "a type becomes callable": """
    #- shop.ts
    export type Component = { (props: object): string; label?: string };
    - export interface Context { values: number[] }
    + export interface Context extends Component { values: number[] }
    export const contexts: Context[] = [];
    #- till.ts
    import { Context, contexts } from "./shop";
    export function create(): Context {
        const context = { values: [1] };
        contexts.push(context);                 // breaks [missing-field]
        return context;                         // breaks [missing-field]: lacks `(…)`
    }
    export function callable(): Context { return Object.assign(() => "", { values: [1] }); }
    """,
    "a literal around a value that may be `any`": STRICT
    + """
    #- card.tsx
    - export interface Props { id?: string; extra?: number }
    + export interface Props { id: string }
    export function Card(props: Props) { return null; }
    export function save(props: Props) {}
    export function saveAll(all: Props[]) {}
    #- page.tsx
    import { Card, Props, save, saveAll } from "./card";
    export function page(loose: any, typed: Props) {
        <Card {...typed} extra={1} />;          // breaks [unknown-field]
        <Card {...loose} extra={1} />;
        save({ ...typed, extra: 1 });           // breaks [unknown-field]
        save({ ...loose, extra: 1 });
        saveAll([typed, {}]);                   // breaks [missing-field]
        saveAll([loose, {}]);
        const written: Props[] = [{}];          // breaks [missing-field]
        const mixed: Props[] = [loose, {}];
        const spread: Props[] = [...loose, {}];
    }
    """,
}


@pytest.mark.parametrize("title", SAMPLES)
def test_structural_types(title):
    check_review(SAMPLES[title])
