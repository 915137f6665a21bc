from tests.support.calls import check_calls
from tests.support.reviews import check_review


def test_svelte_blocks_bind_names_and_hold_calls():
    check_calls("""
        #- package.json
        {}
        #- src/lib/money.ts
        export function asEuros(cents: number) {}
        #- src/routes/+page.svelte
        <script lang="ts">
          import { asEuros } from "$lib/money"
        </script>
        {#if asEuros(1)}  // -> src/lib/money.ts::asEuros
          <b title="a {asEuros("}")}" />  // -> src/lib/money.ts::asEuros
        {:else}
          {#each all as asEuros, at (at)}{asEuros(2)}{/each}  // -> nothing
          {@const shown = asEuros(3)}  // -> src/lib/money.ts::asEuros
          {#await later then asEuros}{asEuros(4)}{/await}  // -> nothing
          <a on:click={() => { asEuros(5) }} />  // -> src/lib/money.ts::asEuros
        {/if}
    """)


def test_svelte_props_stores_and_reactive_names():
    check_review("""
        #- stores.ts
        - export const cart = writable([])
        + export const basket = writable([])
        #- Old.svelte
        <script lang="ts">
          export let label = ""
        + export let total: number
        - let doubled = 2
        + $: doubled = total * 2
        </script>
        {doubled}
        #- New.svelte
        <script lang="ts">
        - let { label }: { label?: string } = $props()
        + let { total, children }: { total: number; children: any } = $props()
        </script>
        #- Shop.svelte
        <script lang="ts">
          import New from "./New.svelte"
        + import type { PageData } from "./$types"
          import Old from "./Old.svelte"
          import { cart } from "./stores"  // breaks [missing-name]
        </script>
        {$cart.length}  // breaks [missing-name]
        <Old />  // breaks [missing-field]: `total`
        <Old bind:total />
        <New {total}>a</New>  // affected
        <New total={1} />  // breaks [missing-field]: `children`
    """)


def test_astro_reads_frontmatter_scripts_and_markup_inside_expressions():
    check_review("""
        #- package.json
        {"devDependencies": {"@astrojs/check": "1"}}
        #- pens.ts
        export interface Pen {
        -     name: string
        +     title: string
        }
        export declare const pens: Pen[]
        - export function track() {}
        #- Card.astro
        ---
        interface Props {
            label: string
        +     size: number
        }
        const Tag = "b"
        ---
        + <Tag>{Astro.props.label}</Tag>
        #- index.astro
        ---
        import Card from "./Card.astro"
        import { pens } from "./pens"
        ---
        {pens.map((pen) => (
          <br><p>It's {pen.name}</p>  // breaks [missing-member]
          <Card label="a" client:load />  // breaks [missing-field]
          <Card label="a" size={1} />
        ))}
        <script>
          import { track } from "./pens"  // breaks [missing-name]
        </script>
    """)
