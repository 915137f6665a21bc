"""Valid code that the change adds, each sample beside a near miss that does break."""

import pytest

from tests.support.shown import shown

_JAVA = {
    "Maker.java": "interface Maker { byte[] make(String text); }",
    "Handler.java": "interface Handler<V> { V take(java.sql.ResultSet row); }",
    "Query.java": "class Query { <V> java.util.List<V> get(Class<V> type) {} <V> V get(Handler<V> handler) {} }",
    "shop/Id.java": "package shop; public record Id(int number) {}",
    "shop/Store.java": "package shop; public class Store { public void put(Id id) {} void put(int slot) {} }",
}
_GO = {
    "go.mod": "module m\n",
    "a.go": "package m\n\ntype list = []any\n\ntype Set struct{}\n\nfunc (Set) All(yield func(int) bool) {}\n",
}


@pytest.mark.parametrize(
    ("valid", "invalid"),
    [
        ("Maker m = switch (k) { case A -> text ->\n bytes(); };", "Maker m = switch (k) { case A -> bytes(); };"),
        ("Boolean b = query.get(java.sql.ResultSet::next);", "Boolean b = query.get(Boolean.class);"),
        ("store.put(any());", "store.put(1);"),
    ],
)
def test_java(repo, valid, invalid):
    text = "import static org.mockito.Mockito.any;\nclass Use { enum K { A } byte[] bytes() {}\n"
    text += "void f(K k, Query query, shop.Store store) {\n%s\n} }\n"
    assert shown(repo, _JAVA, {"Use.java": text % valid, "Wrong.java": text.replace("Use", "Wrong") % invalid}) == [
        "Wrong.java"
    ]


@pytest.mark.parametrize(
    ("valid", "invalid"), [("_ = list{1, 2}", "_ = Set{1, 2}"), ("for range set.All {\n}", "_ = set.All.size")]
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
