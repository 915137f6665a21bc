from tests.support.reviews import check_review


def test_a_default_changes():
    check_review("""
        #- a.ts
        - export function get(url: string, timeout = 30) {}
        + export function get(url: string, timeout = 5) {}
        - export function put({ url, retries = 3 }: { url: string; retries?: number }) {}
        + export function put({ url, retries = 0 }: { url: string; retries?: number }) {}
        #- button.jsx
        - export const Button = ({ size = 'small' }) => null
        + export const Button = ({ size = 'large' }) => null
        #- use.tsx
        import { get, put } from './a'
        import { Button } from './button'
        get('a')  // affected [default-changed]: now `5`, was `30`
        get('a', 1)  // affected: passes its own `timeout`
        put({ url: 'a' })  // affected [default-changed]: relies on the default of `retries`
        put({ url: 'a', retries: 1 })  // affected: passes its own `retries`
        put(options())  // affected [default-changed]: may rely
        const a = <Button />  // affected [default-changed]: `size`
        const b = <Button size="small" />  // affected: passes its own `size`
    """)


def test_parameters_swap_places():
    check_review("""
        #- a.js
        - export function move(from, to) {}
        + export function move(to, from) {}
        #- use.js
        import { move } from './a.js'
        move('a', 'b')  // affected [parameters-reordered]: passes `from` by position, where `to` now stands
        - move('c', 'd')
        + move('d', 'c')  // affected: calls it
    """)


def test_a_new_exception():
    check_review("""
        #- a.ts
        export function parse(text: string) {
        +   if (!text) throw new SyntaxError('empty')
        }
        export async function send(text: string) {
        +   if (!text) throw TypeError('empty')
        }
        #- use.ts
        import { parse, send } from './a'
        export async function use() {
          parse('')  // affected [new-exception]: does not catch `SyntaxError`
          try { parse('') } catch {}  // affected: catches `SyntaxError`
          try { parse('') } finally {}  // affected [new-exception]
          try { later(() => parse('')) } catch {}  // affected [new-exception]
          await send('')  // affected [new-exception]: does not catch `TypeError`
          try { await send('') } catch {}  // affected: catches `TypeError`
          send('').then(() => {}).catch(() => {})  // affected: catches `TypeError`
        }
    """)


def test_a_result_that_may_be_null():
    check_review("""
        #- a.ts
        - export function find(id: string): { name: string } { return { name: id } }
        + export function find(id: string): { name: string } | null { return id ? { name: id } : null }
        - export async function load(id: string): Promise<User> { return cache[id] }
        + export async function load(id: string): Promise<User | undefined> { return cache[id] }
        #- use.ts
        import { find, load } from './a'
        export async function use() {
          find('a').name  // affected [may-return-null]: uses the result unchecked
          find('a')?.name  // affected: checks the result
          const found = find('a')  // affected: checks the result
          if (found) found.name
          const user = await load('a')  // affected [may-return-null]: uses the result unchecked
          user.name
          const other = await load('a')  // affected: checks the result
          if (!other) return
        }
    """)


def test_a_constant_and_an_enum():
    check_review("""
        #- a.ts
        - export const LIMIT = 10
        + export const LIMIT = 20
        export enum Mode {
          Fast,
          Slow,
        +   Idle,
        }
        #- use.ts
        import { LIMIT, Mode } from './a'
        export const full = (count: number) => count > LIMIT  // affected [value-changed]: now `20`, was `10`
        export function speed(mode: Mode) {
          switch (mode) {
            case Mode.Fast: return 2  // affected [new-variant]: not the new `Idle`
            case Mode.Slow: return 1
          }
        }
        export const isFast = (mode: Mode) => mode === Mode.Fast  // nothing
    """)


def test_a_promise_that_nobody_awaits():
    check_review("""
        #- a.ts
        - export function save() {}
        + export async function save() {}
        - export const allowed = () => true
        + export const allowed = async () => true
        #- use.ts
        import { allowed, save } from './a'
        export async function use() {
          save()  // affected [not-awaited]
          await save()  // affected: awaits it
          if (allowed()) {}  // affected [not-awaited]
          await Promise.all([save()])  // affected: awaits it
          save().then(() => {})  // affected: awaits it
        }
    """)


def test_the_body_behind_overloads_reaches_their_callers():
    check_review("""
        #- a.ts
        export function span(a: number): number
        export function span(a: string): number
        - export function span(a: any) { return 1 }
        + export function span(a: any) { return 2 }
        #- use.ts
        import { span } from './a'
        span(1)  // affected
    """)
