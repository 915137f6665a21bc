"""Breaks that travel through a type with no name, and the valid code that resembles them."""

from tests.support.reviews import check_review


def test_a_result_that_loses_a_property():
    check_review("""
        #- a.ts
        - export function useCart() { return { items: [], total: 0 } }
        + export function useCart() { return { items: [] } }
        - export async function load() { return { page: { next: 1, last: 2 } } }
        + export async function load() { return { page: { last: 2 } } }
        - export declare function size(): { width: number; height: number }
        + export declare function size(): { width: number }
        #- use.ts
        import { load, size, useCart } from './a'
        export async function use() {
          const { total } = useCart()  // breaks [missing-member]: `total`
          const { items } = useCart()  // affected
          const { page } = await load()
          page.next  // breaks [missing-member]
          page.last
          size().height  // breaks [missing-member]
          size().width  // affected
        }
    """)


def test_props_of_wrapped_components():
    check_review("""
        #- card.tsx
        import { memo } from 'react'
        - function Card(props: { title?: string }) { return null }
        + function Card(props: { title: string }) { return null }
        export default memo(Card)
        #- field.tsx
        import React from 'react'
        - export const Field = React.forwardRef((props: { label?: string }, ref) => null)
        + export const Field = React.forwardRef((props: { label: string }, ref) => null)
        - export const Typed: React.FC<{ size?: number }> = () => null
        + export const Typed: React.FC<{ size: number }> = () => null
        #- page.tsx
        import Card from './card'
        import { Field, Typed } from './field'
        const a = <Card />  // breaks [missing-field]: `title`
        const b = <Card title="a" />
        const c = <Field />  // breaks [missing-field]: `label`
        const d = <Field label="a" ref={null} />  // affected
        const e = <Typed />  // breaks [missing-field]: `size`
    """)


def test_default_props_supply_a_prop_that_another_file_requires():
    check_review("""
        #- types.ts
        export interface CardProps {
        +   title: string
        }
        #- card.tsx
        import { CardProps } from './types'
        export function Card(props: CardProps) {}
        Card.defaultProps = { title: 'a' }
        #- page.tsx
        import { Card } from './card'
        const a = <Card />  // nothing
    """)


def test_a_renamed_literal_type():
    check_review("""
        #- a.ts
        - export type Tone = 'info' | 'warn'
        + export type Tone = 'info' | 'warning'
        export function show(tone: Tone) {}
        #- use.ts
        import { show } from './a'
        show('warn')  // breaks [wrong-type]: `'warn'`
        show("info")  // nothing
        export const relay = (tone: string) => tone === 'info' && show(tone)  // nothing
    """)


def test_each_option_of_a_union_inside_an_intersection_will_do():
    check_review("""
        #- a.ts
        - export function copy(options: { id: number; kind: string }) {}
        + export function copy(options: { id: number } & ({ kind: 'all' } | { kind: 'some'; count: number })) {}
        #- use.ts
        import { copy } from './a'
        copy({ id: 1, kind: 'all' })  // affected
        copy({ id: 1, kind: 'some', count: 2 })  // affected
        copy({ kind: 'all', id: 1 } as const)  // affected
    """)


def test_a_narrowed_value_keeps_what_it_had_and_gains_what_was_tested():
    check_review("""
        #- a.ts
        export class Shape {
        -   radius() {}
        -   legacy?: number
          area() {}
        }
        export class Circle extends Shape {
        +   radius() {}
        }
        export interface Named { name: string }
        export declare function isShape(value: unknown): value is Shape
        export declare function isCircle(value: unknown): value is Circle
        export declare function isA(kind: string, value: unknown): value is Circle
        export declare function requireCircle(value: unknown): asserts value is Circle
        #- use.ts
        import { Circle, Shape, isA, isCircle, isShape, requireCircle } from './a'
        export function use(circle: Circle, a: Shape, b: Shape, c: Shape, d: Shape, e: Shape) {
          if (isShape(circle)) circle.radius()
          if (circle instanceof Shape) circle.radius()
          const isRound = isCircle(a)
          if (isRound) a.radius()
          if ('legacy' in b) b.legacy
          if (isA('circle', c)) c.radius()
          switch (true) {
            case e instanceof Circle: e.radius()
          }
          d.radius()  // breaks [missing-member]
          requireCircle(d)
          d.radius()
        }
    """)


def test_a_type_may_look_up_a_private_member_but_not_a_lost_one():
    check_review("""
        #- a.ts
        export class Store {
        -   read() {}
        +   private read() {}
        -   write() {}
        }
        #- use.ts
        import { Store } from './a'
        type Read = Store['read']  // affected
        type Write = Store['write']  // breaks [missing-member]
    """)


def test_a_computed_member_and_a_defaulted_pattern_ask_for_nothing():
    check_review("""
        #- a.ts
        export class Log {
        -   static [level: string]: any
          static info() {}
        }
        - export function draw({ scale = 1 }: { scale?: number } = {}) {}
        + export function draw({ scale = 1 } = {}) {}
        export const write = (level: 'info') => Log[level]()
        #- use.ts
        import { draw } from './a'
        draw({ scale: 2 })  // affected
    """)


def test_a_name_of_the_platform_needs_no_import():
    check_review("""
        #- use.ts
        - import { FileSystemFileHandle, HTMLMeterElement, devicePixelRatio, UserEvent } from 'ponyfill'
        export let handle: FileSystemFileHandle, meter: HTMLMeterElement, ratio = devicePixelRatio
        export let event: UserEvent  // breaks [missing-name]
    """)


def test_each_use_of_a_moved_module_breaks():
    check_review("""
        #- node.ts -> tree/node.ts
        export class Node<T> {}
        export class Leaf {}
        #- use.ts
        import { Leaf, Node } from './node'  // breaks [missing-module]
        new Node()  // breaks [missing-module]
        new Leaf()  // breaks [missing-module]
    """)


def test_a_member_that_moves_to_an_augmentation_is_not_lost():
    check_review("""
        #- context.ts
        export class Context {
        -   render?: () => void
        -   user?: string
        -   gone?: string
        }
        #- views.ts
        + export {}
        + declare module './context' { interface Context { render?: () => void } }
        + declare module 'published-name' { interface Context { user?: string } }
        + declare module './use' { interface Context { gone?: string } }
        #- use.ts
        import { Context } from './context'
        export function use(context: Context) {
          context.render = () => {}
          context.user
          context.gone  // breaks [missing-member]
        }
    """)


def test_the_type_of_a_path():
    check_review("""
        #- a.ts
        - export const theme = { colors: { red: 1, blue: 2 } }
        + export const theme = { colors: { red: 1 } }
        #- use.ts
        import { theme } from './a'
        type Red = typeof theme.colors.red
        type Blue = typeof theme.colors.blue  // breaks [missing-member]
    """)


def test_a_bound_is_only_the_least_that_a_result_has():
    check_review("""
        #- a.ts
        export interface Some { id: number }
        export interface Schema extends Some { parse(): void }
        export function compile<T extends Some>(schema: T): T { return schema }
        - export function run(schema: Some) {}
        + export function run(schema: Schema) {}
        #- use.ts
        import { compile, run, Some } from './a'
        export function use(vague: any, some: Some) {
          run(compile(vague))  // affected
          run(compile(some))  // breaks [missing-field]
        }
    """)
