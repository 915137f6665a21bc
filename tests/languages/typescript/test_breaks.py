from tests.support.reviews import check_review


def test_argument_count():
    check_review("""
        #- pay.ts
        - export function charge(card: string) {}
        + export function charge(card: string, currency: string | undefined) {}
        - export const refund = (card: string, reason: string) => {}
        + export const refund = (card: string) => {}
        - export function hold(card: string) {}
        + export function hold(card: string, done: void, a?: string, b = 1, ...c: string[]) {}
        #- job.ts
        import { charge, hold, refund } from './pay'
        charge('a')  // breaks [missing-argument]: `currency`
        charge(...(['a'] as any as [string, string]))  // affected
        refund('a', 'b')  // breaks [surplus-argument]
        hold('a')  // affected
        // @ts-expect-error
        charge('b')  // affected
        #- plain.js
        import { charge } from './pay'
        charge('a')  // affected
    """)


def test_argument_count_is_free_in_javascript():
    check_review("""
        #- words.js
        - export function greet(name, loud) {}
        + export function greet(name) {}
        #- door.ts
        import { greet } from './words.js'
        greet('a', true)  // affected
    """)


def test_any_overload_will_do_but_not_the_implementation():
    check_review("""
        #- range.ts
        - export function span(a: number, b?: number, c?: number) {}
        + export function span(a: number, b: number): void
        + export function span(a: number): void
        + export function span(a: number, b?: number, c?: number) {}
        #- use.ts
        import { span } from './range'
        span(1)  // nothing
        span(1, 2, 3)  // breaks [surplus-argument]
    """)


def test_callers_see_the_declared_type_of_a_function_in_a_variable():
    check_review("""
        #- a.ts
        - type Strict = (a: string) => void
        + type Strict = (a: string, b: string) => void
        export const strict: Strict = () => {}
        - export const loose: (a: string) => void = (a) => {}
        + export const loose: (a: string) => void = () => {}
        #- use.ts
        import { loose, strict } from './a'
        strict('a')  // breaks [missing-argument]
        loose('a')  // affected
    """)


def test_constructors_through_new_super_and_inheritance():
    check_review("""
        #- a.ts
        export class Failure {
        -   constructor(readonly message: string) {}
        +   constructor(readonly message: string, readonly status: number) {}
        }
        #- use.ts
        import { Failure } from './a'
        class Same extends Failure {}
        class Own extends Failure { constructor() { super('a') } }  // breaks [missing-argument]
        new Same('a')  // breaks [missing-argument]
        new Own()
    """)


def test_lost_exports_and_modules():
    check_review("""
        #- a.ts
        - export function hidden() {}
        + function hidden() {}
        - export default function main() {}
        + export function main() {}
        - export function moved() {}
        + export * from './moved'
        - export interface Options {}
        #- moved.ts
        + export function moved() {}
        #- gone.ts
        - export {}
        #- use.ts
        import { hidden } from './a'  // breaks [missing-name]
        import main from './a'  // breaks [missing-name]
        import type { Options } from './a'  // breaks [missing-name]
        import { moved } from './a'
        import './gone'  // breaks [missing-module]
        hidden()  // breaks [missing-name]
        moved()
    """)


def test_a_changed_alias_loses_a_module():
    check_review("""
        #- tsconfig.json
        - {"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}
        + {"compilerOptions": {"paths": {"@/*": ["./app/*"]}}}
        #- src/a.ts
        export const a = 1
        #- use.ts
        import { a } from '@/a'  // breaks [missing-module]
    """)


def test_a_doubled_slash_under_an_alias_is_one():
    check_review("""
        #- tsconfig.json
        {"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}
        #- src/hooks/a.ts
        export const a = 1
        #- use.ts
        export const b = 2
        + import { a } from '@/hooks//a'  // nothing
    """)


def test_a_star_from_outside_may_supply_a_lost_name():
    check_review("""
        #- a.ts
        - export function debounce() {}
        + export * from 'lodash'
        #- use.ts
        import { debounce } from './a'
        debounce()  // affected
    """)


def test_a_lost_import_that_is_also_a_global_does_not_break():
    check_review("""
        #- a.ts
        export function fetch() {}
        - export function helper() {}
        #- use.ts
        - import { fetch, helper } from './a'
        + export {}
        fetch()
        helper()  // breaks [missing-name]
    """)


def test_commonjs_exports():
    check_review("""
        #- mime.js
        function lookup() {}
        function charset() {}
        - module.exports = { lookup, charset }
        + module.exports = { charset }
        #- open.js
        - exports.late = () => {}
        + Object.assign(exports, make())
        #- use.js
        const mime = require('./mime')
        mime.lookup()  // breaks [missing-name]
        mime.charset()
        require('./open').late()  // affected [missing-name]
        #- careful.js
        const mime = require('./mime')
        if (mime.lookup) mime.lookup()  // affected
    """)


def test_lost_members():
    check_review("""
        #- a.ts
        export class Store {
        -   read() {}
        -   static open() {}
        +   open() {}
        }
        export enum Mode {
        -   Fast,
          Slow,
        }
        export const limits = {
        -   most: 1,
          least: 0,
        }
        export interface Bag {
        -   known: number
          [key: string]: number
        }
        #- use.ts
        import { Bag, Mode, Store, limits } from './a'
        export function use(store: Store, bag: Bag, loose: any) {
          store.read()  // breaks [missing-member]
          Store.open()  // breaks [needs-instance]
          Mode.Fast  // breaks [missing-member]
          const { most } = limits  // breaks [missing-member]
          ;(store as any).read()
          bag.known
        }
    """)


def test_reduced_visibility():
    check_review("""
        #- a.ts
        export class Store {
        -   read() {}
        +   private read() {}
        -   write() {}
        +   protected write() {}
          own() { this.read() }
        }
        #- use.ts
        import { Store } from './a'
        new Store().read()  // breaks [not-visible]
        new Store()['read']()
        new Store().write()  // breaks [not-visible]
        class Sub extends Store { run() { this.write() } }
    """)


def test_required_and_surplus_props():
    check_review("""
        #- ui.tsx
        import React from 'react'
        export interface Props {
        -   title?: string
        +   title: string
        -   size?: number
        }
        export const Card = (props: Props) => null
        export const Wrapped = React.memo(Card)
        export const Typed: React.FC<Props> = () => null
        export const Loose = (props: Partial<Props>) => null
        export const Titled = (props: Omit<Props, 'title'>) => null
        export class Old extends React.Component<Props> {}
        #- page.tsx
        import { Card, Loose, Old, Titled, Typed, Wrapped } from './ui'
        declare const unknown: any
        const a = <Card />  // breaks [missing-field]: `title`
        const b = <Card title="a" size={1} />  // breaks [unknown-field]: `size`
        const c = <Card title="a" key="k" data-id="1">text</Card>
        const d = <Card {...{ title: 'a', size: 1 }} />
        const e = <Card {...unknown} />
        const f = <Wrapped />  // breaks [missing-field]
        const g = <Typed />  // breaks [missing-field]
        const h = <Loose />
        const i = <Titled />
        const j = <Old />  // breaks [missing-field]
    """)


def test_props_written_in_the_signature_and_children():
    check_review("""
        #- ui.tsx
        - export function Card(props: { children?: string }) {}
        + export function Card(props: { children: string }) {}
        - export function Rule(props: { wide?: boolean }) {}
        + export function Rule() {}
        #- page.tsx
        import { Card, Rule } from './ui'
        const a = <Card />  // breaks [missing-field]: `children`
        const b = <Card>text</Card>  // affected
        const c = <Rule />  // affected
    """)


def test_default_props_supply_a_required_prop():
    check_review("""
        #- ui.tsx
        - export function Card(props: {}) {}
        + export function Card(props: { title: string }) {}
        + Card.defaultProps = { title: 'a' }
        #- page.tsx
        import { Card } from './ui'
        const a = <Card />  // affected
    """)


def test_a_new_required_field_breaks_typed_literals():
    check_review("""
        #- a.ts
        export type User = {
          name: string
        +   age: number
        }
        export function save(user: User) {}
        #- use.ts
        import { User, save } from './a'
        save({ name: 'a' })  // breaks [missing-field]: `age`
        const one: User = { name: 'a' }  // breaks [missing-field]
        const many: User[] = [{ name: 'a' }]  // breaks [missing-field]
        const checked = { name: 'a' } satisfies User  // breaks [missing-field]
        async function load(): Promise<User> { return { name: 'a' } }  // breaks [missing-field]
        const cast = { name: 'a' } as User
        const copy = (user: User): User => ({ ...user, name: 'b' })
    """)


def test_argument_types_that_are_certainly_wrong():
    check_review("""
        #- a.ts
        - export function wait(time: string) {}
        + export function wait(time: number) {}
        - export function wider(time: string) {}
        + export function wider(time: string | number) {}
        - export type Tone = 'info' | 'warning' | 'error'
        + export type Tone = "info" | "error"
        export function show(tone: Tone, options?: { tone: Tone }) {}
        #- use.ts
        import { Tone, show, wait, wider } from './a'
        wait('1')  // breaks [wrong-type]
        wait('1' as any)  // affected
        wider('1')  // affected
        show('warning')  // breaks [wrong-type]
        show('info', { tone: 'warning' })  // breaks [wrong-type]
        show('info')
        export const relay = (tone: Tone) => show(tone)
    """)


def test_implementers_and_overrides():
    check_review("""
        #- a.ts
        export interface Port {
        +   close(): void
        +   flush?(): void
        }
        export class Base {
        -   run() {}
        }
        #- use.ts
        import { Base, Port } from './a'
        class Lacking implements Port {}  // breaks [unimplemented]: `Port.close`
        class Field implements Port { close = () => {} }
        class Marked extends Base {
          override run() {}  // breaks [override-left-behind]
        }
        class Unmarked extends Base { run() {} }
    """)


def test_a_function_that_turns_async():
    check_review("""
        #- a.ts
        - export function load() { return { id: 1 } }
        + export async function load() { return { id: 1 } }
        - export async function count() { return 1 }
        + export function count() { return 1 }
        #- use.ts
        import { count, load } from './a'
        export async function use() {
          load().id  // breaks [now-async]
          await load()  // affected
          await count()  // affected
          count().then(() => {})  // breaks [no-longer-async]
        }
    """)


def test_a_global_that_moves_into_a_source_file_still_exists():
    check_review("""
        #- globals.d.ts
        - declare function track(event: string): void
        - declare const VERSION: string
        - declare const BUILD: string
        #- setup.ts
        export {}
        + declare global {
        +   function track(event: string): void
        +   const VERSION: string
        + }
        #- use.ts
        export function use() {
          track(VERSION)
          track(BUILD)  // breaks [missing-name]: `BUILD`
        }
    """)


def test_a_default_with_and_may_be_either_operand():
    check_review("""
        #- a.ts
        declare const dark: boolean
        - export function paint(colour: any) {}
        + export function paint(colour = dark && 'black') {}
        - export function fill(colour: any) {}
        + export function fill(colour = 'black') {}
        paint(false)  // affected
        fill(false)  // breaks [wrong-type]
    """)


def test_new_last_parameter_may_be_left_out_however_its_type_spells_void():
    check_review("""
        #- a.ts
        type Nothing = void
        export class Box<T> {
        -   put() {}
        +   put(item: T) {}
        }
        - export function f() {}
        - export function g() {}
        - export function h() {}
        + export function f(x: (void)) {}
        + export function g(x: Nothing, y?: number) {}
        + export function h(x: Nothing, y: number) {}
        #- b.ts
        import { Box, f, g, h } from './a'
        f()                     // affected
        g()                     // affected
        h()                     // breaks [missing-argument]
        export function use(empty: Box<void>, full: Box<number>) {
          empty.put()           // affected
          full.put()            // breaks [missing-argument]
        }
    """)
