from tests.support.calls import check_calls

SHAPES = """
        #- shapes.ts
        export class Shape { area() { return 0 } isCircle(): this is Circle { return true } }
        export class Circle extends Shape { radius() { return 1 } }
        export class Other { area() { return 0 } radius() { return 1 } }
        export function isCircle(shape: Shape): shape is Circle { return true }
"""


def test_receivers_take_their_types_from_declarations_and_results():
    check_calls(
        SHAPES
        + """
        #- use.ts
        import { Shape } from './shapes'
        const make = () => new Shape()
        async function later() { return make() }
        class Holder {
          constructor(private readonly held: Shape) {}
          get shown() { return this.held }
          run = () => this.shown.area()  // -> shapes.ts::Shape.area
        }
        export async function use({ one }: { one?: Shape }, [two]: [Shape], loose: any, ...rest: Shape[]) {
          one?.area()  // -> shapes.ts::Shape.area
          two.area()  // -> shapes.ts::Shape.area
          rest[0].area()  // -> shapes.ts::Shape.area
          const three = await later()
          three!.area()  // -> shapes.ts::Shape.area
          ;(loose as Shape).area()  // -> shapes.ts::Shape.area
          loose.area()  // -> ?shapes.ts::Shape.area, ?shapes.ts::Other.area
          let four
          four = make()
          four.area()  // -> shapes.ts::Shape.area
          document.body.area()  // -> nothing
        }
    """
    )


def test_containers_and_callbacks_carry_types():
    check_calls(
        SHAPES
        + """
        #- use.ts
        import { Shape, isCircle } from './shapes'
        function each<T>(items: T[], options: { visit: (item: T) => void }) {}
        export async function use(all: Shape[], byName: Map<string, Shape>, table: Record<string, Shape>, key: string) {
          for (const shape of all) shape.area()  // -> shapes.ts::Shape.area
          for (const [, shape] of byName) shape.area()  // -> shapes.ts::Shape.area
          all.map((shape) => ({ shape })).forEach(({ shape }) => shape.area())  // -> shapes.ts::Shape.area
          all.filter(isCircle)[0].radius()  // -> shapes.ts::Circle.radius
          byName.get(key)?.area()  // -> shapes.ts::Shape.area
          table[key].area()  // -> shapes.ts::Shape.area
          Object.values(table).some((shape) => shape.area())  // -> shapes.ts::Shape.area
          Promise.resolve(all[0]).then((shape) => shape.area())  // -> shapes.ts::Shape.area
          each(all, {
            visit: (shape) => shape.area(),  // -> shapes.ts::Shape.area
          })
        }
    """
    )


def test_utility_types_keep_their_members():
    check_calls(
        SHAPES
        + """
        #- use.ts
        import { Shape } from './shapes'
        interface Scene { shape: Shape; name: string }
        declare function make(): Shape
        export function use(a: Partial<Scene>, b: Omit<Scene, 'name'>, c: Scene['shape'], d: ReturnType<typeof make>) {
          a.shape?.area()  // -> shapes.ts::Shape.area
          b.shape.area()  // -> shapes.ts::Shape.area
          c.area()  // -> shapes.ts::Shape.area
          d.area()  // -> shapes.ts::Shape.area
        }
        export const both = (e: Readonly<Scene> & { more: 1 }) => e.shape.area()  // -> shapes.ts::Shape.area
        export const far = (f: import('./shapes').Shape[]) => f[0].area()  // -> shapes.ts::Shape.area
    """
    )


def test_conditions_narrow():
    check_calls(
        SHAPES
        + """
        #- use.ts
        import { Circle, Shape, isCircle } from './shapes'
        export function use(a: Shape, b: Shape, c: Shape, scene: { main: Shape }) {
          if (a instanceof Circle) a.radius()  // -> shapes.ts::Circle.radius
          a.radius()  // -> nothing
          a.isCircle() &&
            a.radius()  // -> shapes.ts::Circle.radius
          if (scene.main instanceof Circle) scene.main.radius()  // -> shapes.ts::Circle.radius
          if (!isCircle(b) || !c) return
          b.radius()  // -> shapes.ts::Circle.radius
          if (Boolean(c)) c.area()  // -> shapes.ts::Shape.area
          invariant(isCircle(c))
          c.radius()  // -> shapes.ts::Circle.radius
        }
    """
    )


def test_inner_names_hide_outer_ones():
    check_calls("""
        #- a.ts
        export function run() {}
        export function parameter(run: () => void) { run() }  // -> nothing
        export function hoisted() { run(); { var run } }  // -> nothing
        export function block() { { const run = 1 } run() }  // -> a.ts::run
        export function caught() { try {} catch (run) { run() } }  // -> nothing
        export const object = { run() {}, other() { run() } }  // -> a.ts::run
        export class Job { run() {} other() { run() } }  // -> a.ts::run
    """)


def test_a_call_goes_to_the_overload_that_takes_it():
    check_calls("""
        #- a.ts
        export function open(path: string): void
        export function open(handle: number, mode: 'read'): void
        export function open(handle: number, mode: 'write'): void
        export function open(target: any, mode?: string) {}
        open('a')  // -> a.ts::open@1
        open(1, 'read')  // -> a.ts::open@2
        open(1, 'write')  // -> a.ts::open@3
    """)


def test_objects_namespaces_and_callable_members():
    check_calls("""
        #- a.ts
        function sign() {}
        export const api = { sign, get() { this.put() }, put: () => {} }  // -> a.ts::api.put
        export namespace Outer.Inner { export function deep() {} }
        interface Send { (text: string): void }
        interface Channel { send: Send }
        interface Channel { close(): void }
        class Base { constructor() {} static make() {} #own() {} run() { this.#own() } }  // -> a.ts::Base.#own
        class Sub extends Base {
          constructor() { super() }  // -> a.ts::Base.constructor
          run() { super.run() }  // -> a.ts::Base.run
        }
        class Failure extends Error { constructor() { super() } }  // -> nothing
        api.sign()  // -> a.ts::sign
        Outer.Inner.deep()  // -> a.ts::Outer.Inner.deep
        Sub.make()  // -> a.ts::Base.make
        declare const channel: Channel
        channel.send('a')  // -> a.ts::Channel.send
        channel.close()  // -> a.ts::Channel.close
    """)


def test_elements_call_their_components():
    check_calls(
        SHAPES
        + """
        #- ui.tsx
        import React, { createContext, forwardRef, memo, useContext, useRef, useState } from 'react'
        import { Shape } from './shapes'
        export const Plain = () => <b />
        export const Wrapped = memo(forwardRef<HTMLElement, { shape: Shape }>(({ shape }, ref) =>
          shape.area()))  // -> shapes.ts::Shape.area
        export const List: React.FC<{ render: (shape: Shape) => unknown }> = () => null
        export const Menu = { Plain }
        const Current = createContext<Shape | null>(null)
        function b() {}
        export function Page() {
          const [shape] = useState(() => new Shape())
          shape.area()  // -> shapes.ts::Shape.area
          useContext(Current)?.area()  // -> shapes.ts::Shape.area
          useRef<Shape>().current.area()  // -> shapes.ts::Shape.area
          const plain = <Menu.Plain />  // -> ui.tsx::Plain
          const wrapped = <Wrapped shape={shape} />  // -> ui.tsx::Wrapped
          const tag = <b>a & b</b>  // -> nothing
          return <List render={(each) => each.area()} />  // -> ui.tsx::List, shapes.ts::Shape.area
        }
    """
    )


def test_javascript_has_fields_prototypes_and_jsdoc():
    check_calls(
        SHAPES
        + """
        #- use.js
        import { Shape } from './shapes'
        class Scene {
          constructor() { this.shape = new Shape(); this.draw = this.draw.bind(this) }
          draw() { this.shape.area() }  // -> shapes.ts::Shape.area
        }
        function Queue() {}
        Queue.prototype.push = function () { this.grow() }  // -> use.js::Queue.grow
        Queue.prototype.grow = function () {}
        const queue = new Queue()  // -> use.js::Queue
        queue.push()  // -> use.js::Queue.push
        /**
         * @param {Shape[]} all
         * @param {import('./shapes').Other} [other]
         * @param {Scene} scene
         */
        export function use(all, other, scene) {
          all[0].area()  // -> shapes.ts::Shape.area
          other.area()  // -> shapes.ts::Other.area
          scene.draw()  // -> use.js::Scene.draw
        }
    """
    )


def test_nested_overloaded_calls_over_a_recursive_type_are_resolved():
    overloads = "".join(f"export function h(tag: Tag{n}, children?: Child): Child\n        " for n in range(8))
    check_calls(f"""
        #- a.ts
        type Child = string | Child[] | {{ inner: Child }}
        {overloads}export function h(tag, children) {{}}
        {"h(tag, [" * 20}{"])" * 20}  // -> a.ts::h
    """)


def test_an_assignment_ends_a_narrowing_for_the_rest_of_its_block():
    check_calls("""
        #- a.ts
        interface Shape { draw(): void }
        class Dot implements Shape { draw() {} }
        export function plain(shape: Shape, other: Shape, swap: boolean) {
          if (!(shape instanceof Dot)) return
          if (swap) {
            shape.draw()  // -> a.ts::Dot.draw
            shape = other
            shape.draw()  // -> a.ts::Shape.draw
            return
          }
          shape.draw()  // -> a.ts::Dot.draw
        }
        export function held(box: { shape: Shape }, other: Shape) {
          if (box.shape instanceof Dot) {
            box.shape.draw()  // -> a.ts::Dot.draw
            box.shape = other
            box.shape.draw()  // -> a.ts::Shape.draw
          }
        }
    """)


def test_a_loop_variable_declared_with_var_outlives_its_loop():
    check_calls("""
        #- a.ts
        export function step() {}
        export function hoisted(steps: (() => void)[]) {
          for (var step of steps) {}
          step()  // -> nothing
        }
        export function scoped(steps: (() => void)[]) {
          for (const step of steps) {}
          step()  // -> a.ts::step
        }
    """)
