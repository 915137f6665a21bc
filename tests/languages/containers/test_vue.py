import pytest

from tests.support.calls import check_calls
from tests.support.fixes import check_fixes
from tests.support.memory import MemoryFiles
from tests.support.reviews import check_review


def test_a_template_calls_what_its_script_imports():
    check_calls("""
        #- money.ts
        export function asEuros(cents: number) {}
        #- Fare.vue
        <template>
          <b :title="asEuros(1)">  // -> money.ts::asEuros
            {{ asEuros(2) | upper }}  // -> money.ts::asEuros
            <i v-for="asEuros in all" @click="asEuros(3); shut()" />  // -> nothing
            <pre v-pre>{{ asEuros(4) }}</pre>  // -> nothing
            <!-- {{ asEuros(5) }} -->  // -> nothing
          </b>
        </template>
        <script setup lang="ts">
        import { asEuros } from "./money"
        </script>
    """)


def test_refs_loops_and_props_carry_types_into_the_template():
    check_review("""
        #- package.json
        {"devDependencies": {"vue-tsc": "3"}}
        #- types.ts
        export interface Pen {
        -     name: string
        +     title: string
            size: number
        }
        #- Pens.vue
        <script setup lang="ts">
        import { ref } from "vue"
        import type { Pen } from "./types"
        const props = defineProps<{ pens: Pen[] }>()
        const chosen = ref<Pen>()
        props.pens[0].name  // breaks [missing-member]
        </script>
        <template>
          <p v-for="(pen, at) in pens" :key="at">
            {{ pen.name }}  // breaks [missing-member]
            {{ pen.size }}  // nothing
          </p>
          {{ chosen?.name }}  // breaks [missing-member]
        </template>
    """)


def test_a_parent_must_pass_a_new_required_prop_and_is_told_of_a_lost_one():
    check_review("""
        #- PayForm.vue
        <script setup lang="ts">
        interface Props {
        -     maxTotal?: number
        +     currency: string
        +     rounding: number
        }
        - defineProps<Props>()
        + withDefaults(defineProps<Props>(), {})
        </script>
        #- Tip.vue
        <script setup lang="ts">
        - const { rate } = defineProps<{ rate: number }>()
        + const { rate, step = 1 } = defineProps<{ rate: number; step: number }>()
        </script>
        #- Till.vue
        <script setup lang="ts">
        - defineProps<{ open: boolean }>()
        + defineProps<{ open: boolean; clerkName: string }>()
        </script>
        #- Shop.vue
        <script setup lang="ts">
        import PayForm from "./PayForm.vue"
        import Till from "./Till.vue"
        import Tip from "./Tip.vue"
        </script>
        <template>
          <Till open />  // breaks [missing-field]: `clerkName`
          <Till open clerk-name="a" class="wide" />  // affected
          <Till v-bind="$attrs" />  // affected
          <Tip :rate="1" />  // affected
          <pay-form
            :max-total="3"  // likely [missing-member]
          />
        </template>
    """)


def test_options_give_the_template_its_names():
    check_review("""
        #- Chips.vue
        <template>
          {{ shorten(title) }}  // breaks [missing-name]
          {{ count }}  // breaks [missing-name]
          {{ limit }}  // breaks [missing-name]
          {{ total }}  // nothing
          {{ $t("more") }}  // unresolved
        </template>
        <script lang="ts">
        import { defineComponent, reactive, toRefs } from "vue"
        export default defineComponent({
        -     props: { title: String, limit: Number },
        +     props: { title: String },
            computed: { total() { return 1 } },
            setup() {
        -         const state = reactive({ count: 0 })
        +         const state = reactive({ size: 0 })
                function shorten(text: string) {}
        -         return { ...toRefs(state), shorten }
        +         return { ...toRefs(state) }
            },
        })
        </script>
    """)


def test_a_new_line_may_assign_to_a_ref_and_use_a_generic_objects_members():
    check_review("""
        #- Door.vue
        <script setup lang="ts">
        import { reactive, ref } from "vue"
        const open = ref(false)
        const copy = <T extends { id?: number }>(given: T) => reactive({ ...given })
        + copy({ name: "a" }).name.length
        </script>
        + <template><a @click="open = true" /></template>
    """)


def test_a_fix_renames_the_template_with_the_import_or_leaves_both():
    check_fixes("""
        #- money.ts
        - export function asEuros(cents: number) { return cents / 100 }
        + export function euros(cents: number) { return cents / 100 }
        #- Fare.vue
        <script setup lang="ts">
        < import { asEuros } from "./money"
        > import { euros } from "./money"
        </script>
        < <template>{{ asEuros(1) }}</template>
        > <template>{{ euros(1) }}</template>
        #- Fare.svelte
        <script lang="ts">
        import { asEuros } from "./money"
        </script>
        <Price {asEuros} />
    """)


def test_a_mixin_may_supply_what_the_options_lose():
    check_review("""
        #- Chips.vue
        <template>
          {{ shorten() }}  // likely
        </template>
        <script>
        export default {
            mixins: [texts],
        -     methods: { shorten() {} },
        +     methods: {},
        }
        </script>
    """)


def test_a_plain_script_is_held_to_javascripts_rules():
    check_review("""
        #- pay.ts
        - export function pay(card: string) {}
        + export function pay(card: string, total: number) {}
        #- Plain.vue
        <script setup>
        import { pay } from "./pay"
        pay("a")  // affected
        </script>
        #- Typed.vue
        <script setup lang="ts">
        import { pay } from "./pay"
        pay("a")  // breaks [missing-argument]
        </script>
    """)


def test_nuxt_supplies_aliases_components_and_composables():
    check_review("""
        #- web/nuxt.config.ts
        export default defineNuxtConfig({})
        #- web/app/lib/pay.ts
        - export function pay() {}
        + export function charge() {}
        #- web/app/composables/cart.ts
        - export function useCart() {}
        - export function useTill() {}
        + export function useCart(id: string) {}
        #- web/app/components/shop/ShopTill.vue
        <script setup lang="ts">
        - defineProps<{ open?: boolean }>()
        + defineProps<{ open: boolean }>()
        </script>
        #- web/app/components/base/Sign.vue
        - <template><b /></template>
        #- web/app/pages/index.vue
        <script setup lang="ts">
        - import { useRoute } from "vue-router"
        import { pay } from "~/lib/pay"  // breaks [missing-name]
        useCart()  // breaks [missing-argument]
        useTill()  // likely [missing-name]: a package or a macro may supply it
        useRoute()  // unresolved
        </script>
        <template>
          <shop-till />  // breaks [missing-field]
          <LazyShopTill />  // breaks [missing-field]
          <BaseSign />  // likely
          <Sign />  // unresolved
        </template>
    """)


@pytest.mark.parametrize(
    ("template", "errors"),
    [
        ('<a v-if="a &amp;&amp; b &lt; 2" #[name]="{ c = 1 }" @x="" :y v-z.m />', []),
        ('<a @click="if (a) b()\n c()" v-for="{ id }, at of 3" :b="{ a: `}}` }">{{ "}}" }}</a>', []),
        ("<ul><li>a < b <li>{{ a as B }}</ul><br>", []),
        ('<a\n:b="1 +" />', [2]),
    ],
)
def test_only_a_real_error_in_a_template_is_one(template, errors):
    text = f'<template>{template}</template>\n<i18n>{{{{ "a": "<b>" }}}}</i18n><style>a {{}}</style>'
    assert MemoryFiles({"A.vue": text}).facts("A.vue").errors == errors


def test_a_generic_composable_keeps_its_type_argument_in_a_shorthand_property():
    check_review("""
        #- factory.ts
        import { Ref } from "vue";
        export type Bound = { id?: string };
        export const useStore = function<T extends Bound>(store: Ref<T[]>) {
          return { store };
        }
        #- tags.ts
        import { ref, Ref } from "vue";
        import { useStore } from "./factory";
        interface Tag { name: string }
        const store: Ref<Tag[]> = ref([]);
        - export function useTags() { return { store }; }
        + export function useTags() { return useStore<Tag>(store); }
        #- app.ts
        import { useTags } from "./tags";
        useTags().store.value.find((item) => item.name);  // affected
    """)


def test_nuxt_drops_repeated_words_and_has_an_alias_for_the_server():
    check_review("""
        #- nuxt.config.ts
        export default defineNuxtConfig({})
        #- components/user-profile/ProfileCard.vue
        <script setup lang="ts">
        - defineProps<{ open?: boolean }>()
        + defineProps<{ open: boolean }>()
        </script>
        #- pages/index.vue
        <script setup lang="ts">
        const title = "Till"
        </script>
        <template>
          <UserProfileCard />  // breaks [missing-field]
        </template>
        #- server/lib/pay.ts
        - export function pay() {}
        + export function charge() {}
        #- server/api/till.ts
        import { pay } from "#server/lib/pay"  // breaks [missing-name]
    """)


def test_nuxt_supplies_shared_types_and_the_servers_nested_utilities():
    check_calls("""
        #- nuxt.config.ts
        export default defineNuxtConfig({})
        #- shared/types/till.ts
        export class Till {}
        #- shared/types/deep/shelf.ts
        export class Shelf {}
        #- server/utils/money/pay.ts
        export function pay() {}
        #- server/api/till.ts
        pay()           // -> server/utils/money/pay.ts::pay
        #- pages/index.vue
        <script setup lang="ts">
        new Till()      // -> shared/types/till.ts::Till
        new Shelf()     // -> nothing
        pay()           // -> nothing
        </script>
    """)


def test_an_edited_default_of_a_prop_leaves_no_gap():
    analysis = check_review("""
        #- Filter.vue
        <script setup lang="ts">
        const props = withDefaults(defineProps<{ items?: string[] }>(), {
        -     items: () => [],
        +     items: () => ["all"],
        })
        </script>
        #- list.ts
        - export interface Listing { items(): string[] }
        + export interface Listing { items(all: boolean): string[] }
    """)
    assert not analysis.gaps
