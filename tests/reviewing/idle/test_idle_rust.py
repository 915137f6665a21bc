"""Rust methods and manifests that seem lost, captured or spoilt, and are not."""

import pytest

from tests.support.shown import local_report, shown

_CRATE = {"Cargo.toml": '[package]\nname = "p"\n'}
_TRAIT = "pub trait {0}Ext {{ fn fill(&self); }}\nimpl {0}Ext for Vec<{1}> {{ fn fill(&self) {{}} }}\n"


def test_a_new_trait_takes_no_call_from_an_imported_one(repo):
    user = "use crate::url::UrlExt;\npub fn f(items: Vec<u8>) { items.fill(); }\n"
    base = {"src/lib.rs": "mod path;\nmod url;\nmod b;\n", "src/url.rs": _TRAIT.format("Url", "u8"), "src/b.rs": user}
    assert shown(repo, _CRATE | base | {"src/path.rs": "\n"}, {"src/path.rs": _TRAIT.format("Path", "u16")}) == []


def test_a_new_trait_takes_no_call_from_a_standard_type(repo):
    text = "use std::path::Path;\npub trait Place { %s }\nimpl Place for &Path { %s }\n"
    user = "use std::path::Path;\npub fn f(path: &Path) -> bool { path.has_root() }\n"
    base = {"src/lib.rs": "mod a;\nmod b;\n", "src/a.rs": text % ("", ""), "src/b.rs": user}
    head = {"src/a.rs": text % ("fn has_root(self) -> bool;", "fn has_root(self) -> bool { true }")}
    assert shown(repo, _CRATE | base, head) == []


@pytest.mark.parametrize(("name", "is_shown"), [("request", False), ("other", True)])
def test_a_method_may_move_to_a_file_that_a_macro_loads(repo, name, is_shown):
    own = "pub struct Term;\nimpl Term { %s }\n"
    base = {
        "src/lib.rs": "mod a;\nmod b;\nlib::modules!(probe);\n",
        "src/a.rs": own % "pub fn request(&self) {}",
        "src/b.rs": "use crate::a::Term;\npub fn f(term: Term) { term.request(); }\n",
    }
    head = {"src/a.rs": own % "", "src/probe.rs": f"use crate::Term;\nimpl Term {{ pub fn {name}(&self) {{}} }}\n"}
    assert shown(repo, _CRATE | base, head) == ["src/b.rs"] * is_shown


@pytest.mark.parametrize(("derive", "is_shown"), [("strum::EnumIs", False), ("Clone", True)])
def test_a_new_derive_may_write_a_removed_method(repo, derive, is_shown):
    text = "mod b;\n#[derive(%s)]\npub enum Mode { Unset }\nimpl Mode { %s }\n"
    user = "use crate::Mode;\npub fn f() { lib::add(|mode| mode.is_unset()); }\n"
    base = {"src/lib.rs": text % ("Debug", "pub fn is_unset(&self) -> bool { true }"), "src/b.rs": user}
    assert shown(repo, _CRATE | base, {"src/lib.rs": text % (derive, "")}) == ["src/b.rs"] * is_shown


@pytest.mark.parametrize(("name", "is_shown"), [("Error", False), ("Ticket", True)])
def test_a_common_name_of_a_type_ties_no_call_to_it(repo, name, is_shown):
    text = f"mod b;\npub struct {name};\nimpl {name} {{ %s }}\n"
    user = f"// Gives an {name}.\npub fn f() {{ lib::each(|entry| entry.into_text()); }}\n"
    base = {"src/lib.rs": text % "pub fn into_text(self) {}", "src/b.rs": user}
    assert shown(repo, _CRATE | base, {"src/lib.rs": text % ""}) == ["src/b.rs"] * is_shown


def test_a_manifest_may_have_an_inline_table_of_several_lines(repo):
    repo.commit(_CRATE | {"src/lib.rs": "\n"})
    repo.write({"Cargo.toml": _CRATE["Cargo.toml"] + '[dependencies]\nlog = {\n  version = "1",\n}\n'})
    assert [gap for gap in local_report(repo)["gaps"] if "parsed" in gap["reason"]] == []


@pytest.mark.parametrize(
    ("code", "is_shown"),
    [
        ("fn f(k: u8) { match k { key!(Esc) => {}, _ => {} } }", False),
        ("fn f(k: u8) { match k { Esc => {}, _ => {} } }", True),
        ("fn f() {\n    events! {\n        Open { a: u8 }\n        Shut { b: u8 }\n    }\n    let _: Shut;\n}", False),
        ("const SIZE: usize = 2;\ntype Text = std::array::IntoIter<u8, SIZE>;", False),
        ("type Text = std::array::IntoIter<u8, SIZE>;", True),
    ],
)
def test_a_macro_or_a_constant_may_give_a_name_its_meaning(repo, code, is_shown):
    manifest = '[package]\nname = "a"\nedition = "2021"\n[dependencies]\nlibrary = "1"\n'
    base = {"Cargo.toml": manifest, "src/lib.rs": "use library::{events, key};\n"}
    assert shown(repo, base, {"src/lib.rs": f"{base['src/lib.rs']}{code}\n"}) == ["src/lib.rs"] * is_shown


@pytest.mark.parametrize(("kind", "is_shown"), [("DashMap", False), ("IndexMap", True)])
def test_a_concurrent_map_hands_out_guards(repo, kind, is_shown):
    manifest = '[package]\nname = "a"\nedition = "2021"\n[dependencies]\nmaps = "1"\n'
    pool = f"pub struct Host;\npub struct Pool {{ hosts: maps::{kind}<u8, Host> }}\n"
    head = {"src/lib.rs": pool + "fn f(pool: Pool) { pool.hosts.entry(1).or_default().value(); }\n"}
    assert shown(repo, {"Cargo.toml": manifest, "src/lib.rs": pool}, head) == ["src/lib.rs"] * is_shown


def test_an_old_call_does_not_mean_a_new_getter(repo):
    config = "pub struct Config { %s require_https: bool }\n"
    use = "pub fn f(config: crate::Config) { library::builder(config).require_https(true); }\n"
    manifest = '[package]\nname = "a"\nedition = "2021"\n[dependencies]\nlibrary = "1"\n'
    base = {"Cargo.toml": manifest, "src/lib.rs": "mod client;\n" + config % "pub", "src/client.rs": use}
    getter = "impl Config { pub fn require_https(&self) -> bool { true } }\n"
    assert shown(repo, base, {"src/lib.rs": "mod client;\n" + config % "" + getter}) == []
