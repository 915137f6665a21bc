"""Valid code that the change adds, each sample beside a near miss that does break."""

import pytest

from tests.support.shown import shown

_JAVA = {
    "Maker.java": "interface Maker { byte[] make(String text); }",
    "Handler.java": "interface Handler<V> { V take(java.sql.ResultSet row); }",
    "Query.java": "class Query { <V> java.util.List<V> get(Class<V> type) {} <V> V get(Handler<V> handler) {} }",
    "Spec.java": """class Spec {
        interface Config {}
        static class Plain implements Config {}
        interface Check<T extends Config> { void check(T config); }
        static <T extends Config> void of(T first, Check<T> check) {}
    }""",
    "shop/Id.java": "package shop; public record Id(int number) {}",
    "shop/Store.java": """package shop;
        import java.util.function.Predicate;
        public class Store {
            @lombok.Getter private String name;
            private String getName(int slot) {}
            public void put(Id id) {}
            void put(int slot) {}
            public void retry(java.util.List<String> names) {}
            public void retry(Predicate<Boolean> test) {}
            public interface Counter { boolean test(int size); }
            public void count(Counter test) {}
        }""",
}
_GO = {
    "b.go": "package m\n\ntype Message *Set\n\ntype Other struct{}\n\nvar steps []func(int, int)\n\n"
    "func show(set *Set) {}\n",
    "go.mod": "module m\n",
    "a.go": "package m\n\ntype list = []any\n\ntype Set struct{}\n\nfunc (Set) All(yield func(int) bool) {}\n",
}


@pytest.mark.parametrize(
    ("valid", "invalid"),
    [
        ("Maker m = switch (k) { case A -> text ->\n bytes(); };", "Maker m = switch (k) { case A -> bytes(); };"),
        ("Boolean b = query.get(java.sql.ResultSet::next);", "Boolean b = query.get(Boolean.class);"),
        ("store.put(any());", "store.put(1);"),
        ("store.retry(done -> !done);", "store.count(done -> !done);"),
        ("store.getName();", "store.getName(1);"),
        ("Spec.of(new GeneratedFeed(), c -> c.getUrl());", "Spec.of(new Spec.Plain(), c -> c.getUrl());"),
    ],
)
def test_java(repo, valid, invalid):
    text = "import static org.mockito.Mockito.any;\nclass Use { enum K { A } byte[] bytes() {}\n"
    text += "void f(K k, Query query, shop.Store store) {\n%s\n} }\n"
    assert shown(repo, _JAVA, {"Use.java": text % valid, "Wrong.java": text.replace("Use", "Wrong") % invalid}) == [
        "Wrong.java"
    ]


@pytest.mark.parametrize(
    ("valid", "invalid"),
    [
        ("_ = list{1, 2}", "_ = Set{1, 2}"),
        ("for range set.All {\n}", "_ = set.All.size"),
        ("var at struct{ n int }\nsteps[at.n](1, 2)", "steps[at.n](1, 2)"),
        ("show(Message(&set))", "show(Other{})"),
    ],
)
def test_go(repo, valid, invalid):
    text = "package m\n\nfunc %s(set Set) {\n%s\n}\n"
    assert shown(repo, _GO, {"use.go": text % ("f", valid), "wrong.go": text % ("g", invalid)}) == ["wrong.go"]


@pytest.mark.parametrize(("name", "expected"), [("$imports", []), ("imports", ["a.test.js"])])
def test_a_plugin_may_give_a_module_a_name_for_its_tests(repo, name, expected):
    test = f'import {{ {name} }} from "./a";\n{name}.mock();\n'
    assert shown(repo, {"a.js": "export const size = 1;\n"}, {"a.test.js": test}) == expected


@pytest.mark.parametrize(
    ("beside", "expected"), [("ci/ipsilon/b.py", []), ("ci/ipsilon/__init__.py", ["ci/ipsilon/a.py"])]
)
def test_an_installed_package_wins_over_a_bare_folder_at_any_depth(repo, beside, expected):
    assert (
        shown(repo, {beside: "x = 1\n"}, {"ci/ipsilon/a.py": "import ipsilon\nipsilon.root.sites.clear()\n"})
        == expected
    )


@pytest.mark.parametrize(("name", "expected"), [("Query", []), ("Other", ["Use.java"])])
def test_an_override_may_fill_the_type_parameter_of_a_librarys_type(repo, name, expected):
    base = {"Dao.java": "import lib.Query;\nclass Dao<E> { void run(Query<E> query) {} }\n"}
    heir = f"import lib.{name};\nclass Use extends Dao<String> {{ @Override void run({name}<String> query) {{}} }}\n"
    assert shown(repo, base, {"Use.java": heir}) == expected


@pytest.mark.parametrize(("passed", "expected"), [("Tag", []), ("Book", ["use.py"])])
def test_python_chooses_an_overload_by_the_class_that_is_passed(repo, passed, expected):
    library = (
        "from typing import overload\nclass Book:\n    def run(self, text): ...\nclass Tag:\n    def run(self): ...\n"
    )
    library += "".join(f"@overload\ndef make(kind: type[{name}]) -> {name}: ...\n" for name in ("Book", "Tag"))
    user = f"from a import make, {passed}\nmake({passed}).run()\n"
    assert shown(repo, {"a.py": f"{library}def make(kind): ...\n"}, {"use.py": user}) == expected


@pytest.mark.parametrize(("entry", "expected"), [("entry", []), ("src", ["web/use.ts"])])
def test_a_packages_source_is_where_its_bundler_starts(repo, entry, expected):
    base = {
        "package.json": '{"workspaces": ["api", "web"]}',
        "api/package.json": '{"name": "api", "main": "./dist/index.js"}',
        "api/vite.config.ts": f'export default {{ entry: ["./{entry}/index.ts"] }};\n',
        "api/src/index.ts": "export const raw = 1;\n",
        "api/entry/index.ts": "export const client = 1;\n",
        "web/package.json": '{"name": "web", "dependencies": {"api": "*"}}',
    }
    assert shown(repo, base, {"web/use.ts": 'import { client } from "api";\nconsole.log(client);\n'}) == expected


_ITEM = '<script setup lang="ts">\n%s\ndefineProps<{ active?: (size: number) => void }>();\n%s\n</script>\n'
_TYPED_VUE = {
    "package.json": '{"devDependencies": {"vue": "3", "vue-tsc": "2"}}',
    "a.ts": "export function active() {}\n",
}


@pytest.mark.parametrize(("script", "expected"), [('import { active } from "./a";', []), ("", ["Item.vue"])])
def test_a_vue_template_sees_the_scripts_name_before_a_prop(repo, script, expected):
    item = _ITEM % (script, "") + "<template>{{ active() }}</template>\n"
    assert shown(repo, _TYPED_VUE, {"Item.vue": item}) == expected


@pytest.mark.parametrize(("imported", "expected"), [("Item.vue", []), ("plain", ["use.tsx"])])
def test_jsx_may_listen_for_what_a_vue_component_emits(repo, imported, expected):
    base = {
        "Item.vue": _ITEM % ("", 'defineEmits<{ (event: "select"): void }>();'),
        "plain.tsx": "export default function Item(props: { size?: number }) {}\n",
    }
    user = f'import Item from "./{imported}";\nexport const row = <Item onSelect={{() => 1}} />;\n'
    assert shown(repo, _TYPED_VUE | base, {"use.tsx": user}) == expected


@pytest.mark.parametrize(("nested", "expected"), [("ShopBuilder", []), ("Other", ["Shop.java"])])
def test_lombok_fills_in_a_builder_that_is_written_in_part(repo, nested, expected):
    text = "import lombok.experimental.SuperBuilder;\n@SuperBuilder class Shop {\n"
    text += f"  int size;\n  static class {nested} {{}}\n"
    assert shown(repo, {"a.txt": ""}, {"Shop.java": f"{text}  Shop({nested} b) {{ size = b.size; }}\n}}\n"}) == expected


_IDS = "pub struct Id;\npub mod login { use super::Id; }\n#[component(Page)]\nfn page() {}\n"


@pytest.mark.parametrize(
    ("valid", "invalid"),
    [
        ("use crate::ids::Id;\nfn f() { use crate::ids::login::*; let _ = Id; }", "use crate::ids::login::Id;"),
        ("fn f(page: crate::ids::Page) {}", "fn f(page: crate::ids::component) {}"),
    ],
)
def test_rust(repo, valid, invalid):
    base = {"Cargo.toml": '[package]\nname = "a"\nedition = "2021"\n', "src/lib.rs": "mod ids;\n", "src/ids.rs": _IDS}
    head = {"src/lib.rs": "mod ids;\nmod right;\nmod wrong;\n", "src/right.rs": valid, "src/wrong.rs": invalid}
    assert shown(repo, base, head) == ["src/wrong.rs"]
