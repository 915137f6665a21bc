from tests.support.reviews import check_review


def test_wrappers_keep_a_components_props():
    check_review("""
        #- Badge.tsx
        import { observer } from "mobx-react"
        import { forwardRef, memo } from "react"
        import styled from "styled-components"
        - type Props = { text: string }
        + type Props = { text: string; size: number }
        export default function Badge(props: Props) {}
        export const Watched = memo(observer(Badge))
        export const Held = observer(forwardRef<Element, Props>((props, ref) => null))
        export const Red = styled(Badge)<{ $deep?: boolean }>`color: red`
        export const Sized = styled(Badge).attrs({ size: 1 })`color: red`
        #- Wall.tsx
        import { lazy } from "react"
        import { Held, Red, Sized, Watched } from "./Badge"
        const Later = lazy(() => import("./Badge"))
        const a = <Watched text="a" />  // breaks [missing-field]
        const b = <Held text="a" />  // breaks [missing-field]
        const c = <Red text="a" $deep />  // breaks [missing-field]
        const d = <Later text="a" />  // breaks [missing-field]
        const e = <Red as="a" text="a" />
        const f = <Sized text="a" />
        const g = <Red text="a" size={1} theme={{}} />
    """)


def test_props_with_children_reach_a_default_export_through_a_barrel():
    check_review("""
        #- ui/Badge.tsx
        import * as React from "react"
        - type Props = React.PropsWithChildren<{ text: string }>
        + type Props = React.PropsWithChildren<{ text: string; size: number }>
        function Badge({ children }: Props) {}
        export default React.memo(Badge)
        #- ui/index.ts
        import Badge from "./Badge"
        export { Badge }
        #- Wall.tsx
        import { Badge } from "./ui"
        const a = <Badge text="a">b</Badge>  // breaks [missing-field]
    """)


def test_a_lazy_import_needs_the_default_export():
    check_review("""
        #- Page.tsx
        - export default function Page() {}
        + export function Page() {}
        #- App.tsx
        import * as React from "react"
        const Page = React.lazy(() => import("./Page"))  // breaks [missing-name]
        const Named = React.lazy(() => import("./Page").then(pick))
        router.lazy(() => import("./Page"))
    """)


def test_zod_keys_are_the_fields_of_inferred_types():
    check_review("""
        #- schema.ts
        import { z } from "zod"
        const Base = z.object({ id: z.string() })
        export const Visit = Base.extend({
            body: z.object({
        -         day: z.string().optional(),
        +         date: z.string().optional(),
                adults: z.number(),
            }).refine(check),
        })
        export type Visit = z.infer<typeof Visit>
        export const Note = z.object({
        +     text: z.string().min(1),
        +     tag: z.string().default(""),
        +     other: Base,
        })
        export const Loose = z.object({
        -     gone: z.string(),
        }).passthrough()
        #- use.ts
        import { z } from "zod"
        import { Loose, Note, Visit } from "./schema"
        export function plan(visit: Visit) {
            const { day } = visit.body  // breaks [missing-member]
            visit.body.adults  // nothing
            visit.id  // nothing
        }
        Visit.parse(1).body.day  // breaks [missing-member]
        Loose.parse(1).gone
        const note: z.infer<typeof Note> = {}  // breaks [missing-field]: `text`
    """)


def test_sequelize_options_name_attributes():
    check_review("""
        #- Pass.ts
        import { Column, Model } from "sequelize-typescript"
        export class Pass extends Model {
        -     @Column voidedAt: Date
        +     @Column endedAt: Date
        }
        export class Plain {
        -     voidedAt = 1
            static create(options: any) {}
        }
        #- use.ts
        import { Pass, Plain } from "./Pass"
        Pass.scope("a").findOne({ where: { [Op.or]: [{ voidedAt: null }] } })  // likely [missing-member]
        Pass.findAll({ order: [["voidedAt", "ASC"]] })  // likely [missing-member]
        Pass.findAll({ attributes: { exclude: ["voidedAt"] } })  // likely [missing-member]
        Pass.update({ voidedAt: null }, {})  // likely [missing-member]
        Other.findAll({ include: [{ model: Pass, where: { voidedAt: 1 } }] })  // likely [missing-member]
        const found = async () => (await Pass.findByPk(1)).voidedAt  // likely [missing-member]
        Pass.findAll({ where: { data: { voidedAt: 1 } } })  // nothing
        Plain.create({ voidedAt: 1 })  // nothing
    """)


def test_sequelize_attributes_may_be_declared_in_a_call():
    check_review("""
        #- models.js
        import { DataTypes, Model } from "sequelize"
        export class Pass extends Model {}
        - Pass.init({ voidedAt: DataTypes.DATE })
        + Pass.init({ endedAt: DataTypes.DATE })
        - export const Gate = db.define("gate", { opens: DataTypes.TIME })
        + export const Gate = db.define("gate", { shuts: DataTypes.TIME })
        #- use.js
        import { Gate, Pass } from "./models"
        Pass.findAll({ where: { voidedAt: null } })  // likely [missing-member]
        Gate.findAll({ where: { opens: 9 } })  // likely [missing-member]
    """)


def test_a_styled_component_that_the_grammar_reads_as_a_comparison_is_no_break():
    check_review("""
        #- Bar.tsx
        import styled from "styled-components"
        export function Header(props: { title: string }) {}
        + const Faded = styled(Header)<FadedProps>`opacity: 0`
        + const a = <Faded title="a" />
    """)
